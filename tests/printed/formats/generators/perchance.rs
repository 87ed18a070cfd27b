//! Perchance.
