//! Finding files and folders, reading them, and noticing when they change.

pub mod files;

pub mod loader;
pub mod memory;
pub mod refresh;
mod search;
pub mod vault;
