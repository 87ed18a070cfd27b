//! Other generators' files, which keep their own meaning.

pub mod datasworn;
pub mod ipp;
pub mod perchance;
pub mod tracery;
