//! Values as text: in holes, in prose and as code.

mod literal;
mod prose;
pub mod show;
