//! Inspiration Pad Pro.
