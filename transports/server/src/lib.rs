//! Starts the chosen Transom transports for any surface.
