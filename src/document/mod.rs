//! Notes, spreadsheets and other tools' files as plain data: their code, and the tables printed in them.
//!
//! Each format turns its text into grids of cells, and `interpret` turns those into tables.

// Each imports only from the groups above it.
mod notation;

mod table;

mod cell;

mod grid;

mod interpret;

mod foundry;
mod markdown;
mod slips;
mod view;

mod sheet;

#[cfg(test)]
mod tests;

pub use cell::bold::bold_offsets;
pub use foundry::{foundry_tables, write as foundry_export};
pub use markdown::comments::with_empty_comments;
pub use markdown::literate::{CodeBlock, Tangled};
pub use markdown::{campaign, page, passage};
pub use markdown::{is_in_fence, markdown_tables, read_markdown, skim_markdown};
pub use notation::die::dice_in_prose;
pub use notation::follow::{Direction, directions, may_have_directions};
pub use notation::keys::KeyRange;
pub use sheet::{spreadsheet_table, text_tables, workbook_tables};
pub use slips::coverage::Coverage;
pub use table::{
    Cell, Content, KeyColumn, Keys, Kind, Line, Link, Modifiers, Outline, Piece, PrintedTable, Reference,
    Standing, View,
};
