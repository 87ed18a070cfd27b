//! What the tests share.

pub mod enumerate;
pub mod world;
