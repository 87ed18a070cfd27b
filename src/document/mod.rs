//! Markdown files and spreadsheets as plain data: their code, and the tables printed in them.

mod blocks;
mod literate;

pub use literate::{Code, CodeBlock, tangle};
