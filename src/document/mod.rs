//! Markdown files and spreadsheets as plain data: their code, and the tables printed in them.
//!
//! Pipe tables, drawn tables, HTML, lists and spreadsheets each become a `Grid` of cells. `sections`
//! cuts and joins grids until each holds one table, `classify` decides its kind, and `names` names it.

mod blocks;
mod cell;
mod classify;
mod context;
mod die;
mod drawn;
mod fit;
mod grid;
mod header;
mod holes;
mod html;
mod inline;
mod key_columns;
mod keyed_items;
mod keys;
mod lists;
mod literate;
mod markdown;
mod names;
mod pipes;
mod records;
mod sections;
mod spreadsheet;
mod table;
mod weights;
mod words;

#[cfg(test)]
mod tests;

pub use die::dice_in_prose;
pub use literate::{CodeBlock, tangle};
pub use markdown::markdown_tables;
pub use spreadsheet::spreadsheet_table;
pub use table::{Cell, Content, KeyColumn, KeyRange, Keys, Kind, Piece, PrintedTable};
