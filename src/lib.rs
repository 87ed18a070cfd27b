//! A small language for random tables, dice and text games.

pub mod chance;
pub mod diagnostic;
pub mod dice;
pub mod document;
pub mod english;
pub mod number;
pub mod source;
