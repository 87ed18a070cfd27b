//! What names stand for: working that out, changing it, and undoing or freeing it.

mod bindings;
pub mod journal;
mod knots;
pub mod memory;
pub mod trackers;
