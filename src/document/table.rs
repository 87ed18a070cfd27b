//! A printed table, once read.

use crate::diagnostic::Diagnostic;
use crate::number::Number;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct PrintedTable {
    /// Every name that it answers to, each typeable in code. At least one is unique in its file.
    pub names: Vec<String>,
    /// Its caption and heading as typed, with and without their die.
    pub titles: Vec<String>,
    pub span: Span,
    pub kind: Kind,
    /// The headers of the result columns, with distinct slugs.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// The whole body, with its key or weight columns.
    pub data_columns: Vec<String>,
    pub data_rows: Vec<Vec<Cell>>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub span: Span,
    /// One per result column.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// With several key columns, the call names one.
    Dice(Vec<KeyColumn>),
    /// One weight per row: a number, one piece of code, or broken.
    Weighted { parameters: Vec<String>, weights: Vec<Cell> },
    /// A spreadsheet with no key or weight column.
    Equal,
    /// `keys` is the first column if it holds keys; `why` ends "… cannot be rolled: {why}".
    Data { keys: Option<Vec<Keys>>, why: String },
    /// It looks like dice, but cannot be read with certainty.
    Unreadable(Diagnostic),
}

#[derive(Clone, Debug)]
pub struct KeyColumn {
    /// The header less its die, or the die if that is all there is.
    pub name: String,
    /// As shown to users: `d66`.
    pub die: String,
    /// In our notation, without the parameters: `d6x10+d6`.
    pub dice: String,
    /// Code for the total.
    pub total: String,
    pub parameters: Vec<String>,
    pub span: Span,
    /// One per row.
    pub keys: Vec<Keys>,
}

#[derive(Clone, Debug)]
pub struct Keys {
    pub span: Span,
    /// Empty for a row that cannot be rolled.
    pub ranges: Vec<KeyRange>,
}

/// `None` is an open end. A reversed range stays reversed, so that it can be reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyRange {
    pub low: Option<i64>,
    pub high: Option<i64>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub span: Span,
    /// Plain text, with its holes as written.
    pub text: String,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// `007`, `+2` and `1,000` are text, since a number would not show as they do.
    Number(Number),
    /// An empty cell has none.
    Pieces(Vec<Piece>),
    Broken(Diagnostic),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// `start` is the offset, as in a `Span`, of the code's first byte.
    Code {
        code: String,
        start: u32,
    },
}
