//! Writing for other programs: JSON, and grids of cells as CSV or Markdown.

mod grid;
pub mod json;

pub use grid::{Cell, Grid, markdown_text};

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

impl Format {
    pub fn grid(self) -> Option<Grid> {
        match self {
            Format::Csv => Some(Grid::Csv),
            Format::Markdown => Some(Grid::Markdown),
            Format::Text | Format::Json => None,
        }
    }
}
