//! Tracery.
