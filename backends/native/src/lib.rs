//! Unmodified desktop apps, through the accessibility API of the system.
