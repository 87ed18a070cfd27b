//! Web pages: their tables, and their lists under a die.
//!
//! `tree` keeps the elements that a reader of the page sees, `blocks` lays them out as headings, lines, lists and
//! grids, and `walker` finds the tables among those.

mod blocks;
mod tree;
mod walker;
mod words;

use super::{Document, Reader};
use crate::diagnostic::Diagnostic;
use crate::printed::interpret::{Part, names};
use crate::printed::table::{Kind, Outline, PrintedTable, unreadable};
use crate::source::SourceFile;

pub(super) const READER: Reader = Reader {
    is_general: true,
    ..Reader::new(&["html", "htm"], |file, _| Document {
        is_stranger: true,
        yields_names: true,
        ..Document::of_tables(tables(file))
    })
};

fn tables(file: &SourceFile) -> Result<Vec<(Outline, PrintedTable)>, Diagnostic> {
    let mut parts: Vec<Part> = walker::parts(file, blocks::of(&tree::read(file)?));
    if parts.is_empty() {
        let message = format!("`{}` has no table, and no list under a die such as `d6`", file.name);
        let hint = "if a script draws its tables, copy them from the browser into a `.txt` file";
        return Err(unreadable(message, file.span(0..0)).hint(hint));
    }
    let tables: Vec<PrintedTable> = parts.iter().map(|part| part.clone().into_table(file)).collect();
    for (part, table) in parts.iter_mut().zip(&tables) {
        // A table of one column is as often a box for a monster's statistics.
        part.is_incidental |= matches!(table.kind, Kind::Data { .. } | Kind::Equal);
    }
    Ok(names::assign(&parts, file).into_iter().zip(tables).collect())
}
