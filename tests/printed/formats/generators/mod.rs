//! Other generators' files.

mod datasworn;
mod ipp;
mod perchance;
mod tracery;
