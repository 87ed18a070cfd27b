//! The rows of a table.

use super::{Name, Node};
use crate::source::Span;
use std::cell::OnceCell;
use std::fmt;
use std::ops::Index;

/// A table's rows. In a very long one, rows with no code in them are made only when they are needed.
#[derive(Default)]
pub struct Rows {
    first: Vec<Row>,
    later: Option<Box<LaterRows>>,
}

struct LaterRows {
    /// Of the whole table.
    count: usize,
    chunks: Vec<OnceCell<Vec<Row>>>,
    make: Box<dyn Fn(usize) -> Row>,
}

impl Rows {
    const FIRST: usize = 1_024;
    const CHUNK: usize = 64;

    /// `make` gives any row now. `make_later` must give the same for each row that `is_plain`.
    pub fn new(
        count: usize,
        is_plain: impl Fn(usize) -> bool,
        mut make: impl FnMut(usize) -> Row,
        make_later: impl Fn(usize) -> Row + 'static,
    ) -> Rows {
        let first = (0..count.min(Rows::FIRST)).map(&mut make).collect();
        let chunks = (Rows::FIRST..count).step_by(Rows::CHUNK).map(|start| {
            match start..count.min(start + Rows::CHUNK) {
                rows if rows.clone().all(&is_plain) => OnceCell::new(),
                rows => rows.map(&mut make).collect::<Vec<Row>>().into(),
            }
        });
        let later = (count > Rows::FIRST)
            .then(|| Box::new(LaterRows { count, chunks: chunks.collect(), make: Box::new(make_later) }));
        Rows { first, later }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.later.as_ref().map_or(self.first.len(), |later| later.count)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.first.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Row> {
        (0..self.len()).map(|row| &self[row])
    }

    #[cold]
    fn later(&self, row: usize) -> &Row {
        let later = self.later.as_ref().expect("a row is within its table");
        let (chunk, offset) = ((row - Rows::FIRST) / Rows::CHUNK, (row - Rows::FIRST) % Rows::CHUNK);
        let rows = row - offset..later.count.min(row - offset + Rows::CHUNK);
        &later.chunks[chunk].get_or_init(|| rows.map(&later.make).collect())[offset]
    }
}

impl Index<usize> for Rows {
    type Output = Row;

    #[inline(always)]
    fn index(&self, row: usize) -> &Row {
        self.first.get(row).unwrap_or_else(|| self.later(row))
    }
}

impl From<Vec<Row>> for Rows {
    fn from(first: Vec<Row>) -> Rows {
        Rows { first, later: None }
    }
}

impl fmt::Debug for Rows {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first.fmt(out)
    }
}

#[derive(Debug)]
pub struct Row {
    pub result: Node,
    pub span: Span,
    pub text: RowText,
}

/// How a row is shown without rolling it.
#[derive(Debug)]
pub enum RowText {
    Given(Name),
    /// In the notation of another generator.
    Foreign(Name),
    Source(Span),
}
