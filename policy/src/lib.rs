//! Policies for Transom: fixed grants, JWT, consent and the activity log.
