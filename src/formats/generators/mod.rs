//! Other generators' files, which keep their own meaning.

mod code;
pub mod datasworn;
pub mod ipp;
mod lists;
pub mod perchance;
pub mod tracery;
