//! What a name, an import or a link means, and why it may mean nothing.

pub mod headings;
pub mod imports;
pub mod links;
pub mod names;
mod properties;
pub mod trackers;
pub mod unknown;
