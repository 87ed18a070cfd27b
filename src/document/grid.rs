//! Rows of cells, before anything is known about what they mean.

use super::cell;
use super::keys::{self, Key};
use super::table::Cell;
use crate::diagnostic::{Diagnostic, excerpt};
use crate::source::Span;

/// Short rows are padded and merged cells copied, so a small file could ask for a vast grid.
pub const MAX_ADDED_CELLS: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Field {
    pub cell: Cell,
    /// The cell read as a key, if it can be.
    pub key: Option<Key>,
}

impl Field {
    pub fn new(cell: Cell) -> Field {
        Field { key: keys::parse(&cell.text), cell }
    }

    pub fn blank(span: Span) -> Field {
        Field::new(cell::empty(span))
    }

    pub fn text(&self) -> &str {
        &self.cell.text
    }

    pub fn is_blank(&self) -> bool {
        self.cell.text.is_empty()
    }

    /// Whether it is blank or dashes, as for a row that is never rolled.
    pub fn is_keyless(&self) -> bool {
        self.key.as_ref().is_some_and(|key| key.ranges.is_empty())
    }

    /// The first number of its key.
    pub fn number(&self) -> Option<i64> {
        self.key.as_ref()?.first()
    }

    /// Whether its key starts just after that of `earlier`.
    pub fn follows(&self, earlier: &Field) -> bool {
        let last: Option<i64> = earlier.key.as_ref().and_then(Key::last);
        last.is_some_and(|last| self.number() == Some(last + 1))
    }
}

#[derive(Clone, Debug)]
pub struct Line {
    pub span: Span,
    pub fields: Vec<Field>,
}

impl Line {
    /// A line that is no longer than its cells.
    pub fn of(fields: Vec<Field>) -> Line {
        let spans = || fields.iter().map(|field| field.cell.span);
        let start: u32 = spans().map(|span| span.start).min().unwrap_or(0);
        Line { span: Span::new(start, spans().map(|span| span.end).max().unwrap_or(0)), fields }
    }

    pub fn blank(span: Span, width: usize) -> Line {
        Line { span, fields: vec![Field::blank(span); width] }
    }

    pub fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_blank()).count()
    }
}

/// A header and a body, all of one width, which is at least 1.
#[derive(Debug)]
pub struct Grid {
    pub span: Span,
    pub header: Line,
    pub rows: Vec<Line>,
    pub warnings: Vec<Diagnostic>,
    /// Why the cells cannot be trusted.
    pub fault: Option<Diagnostic>,
}

impl Grid {
    /// Fits the rows to the header's width, and drops blank rows and columns.
    pub fn new(span: Span, mut header: Line, mut rows: Vec<Line>) -> Grid {
        let width: usize = header.fields.len().max(1);
        rows.retain(|row| row.filled() > 0);
        let written: usize = rows.iter().map(|row| row.fields.len()).sum();
        if width.saturating_mul(rows.len()) > written * 20 + MAX_ADDED_CELLS {
            return Grid::faulty(span, too_many_cells());
        }
        let mut warnings: Vec<Diagnostic> = Vec::new();
        for line in std::iter::once(&mut header).chain(&mut rows) {
            warnings.extend(line.fields.iter().skip(width).find(|field| !field.is_blank()).map(extra_cell));
            line.fields.resize_with(width, || Field::blank(Span::new(line.span.end, line.span.end)));
        }
        let mut grid = Grid { span, header, rows, warnings, fault: None };
        grid.drop_blank_columns();
        grid
    }

    /// A grid from lines that are of one width already.
    pub fn part(span: Span, header: Line, rows: Vec<Line>) -> Grid {
        Grid { span, header, rows, warnings: Vec::new(), fault: None }
    }

    pub fn faulty(span: Span, fault: Diagnostic) -> Grid {
        Grid { fault: Some(fault.at(span)), ..Grid::part(span, Line::blank(span, 1), Vec::new()) }
    }

    pub fn width(&self) -> usize {
        self.header.fields.len()
    }

    pub fn title(&self, column: usize) -> &str {
        self.header.fields[column].text()
    }

    pub fn column(&self, column: usize) -> impl DoubleEndedIterator<Item = &Field> {
        self.rows.iter().map(move |row| &row.fields[column])
    }

    /// Whether at least half of what is written in a column is keys.
    pub fn is_mostly_keys(&self, column: usize) -> bool {
        let keys: usize = self.column(column).filter(|field| field.number().is_some()).count();
        keys > 0 && keys >= self.column(column).filter(|field| field.key.is_none()).count()
    }

    /// Drops the subheadings and footnotes among rows with keys: the lone cells that `is_set_apart`
    /// picks out. One after which the keys start again stays, since it may head another table.
    pub fn drop_notes(&mut self, is_set_apart: impl Fn(&Field) -> bool) {
        let is_note = |row: &Line| -> bool {
            let first: &Field = &row.fields[0];
            row.filled() == 1
                && first.key.is_none()
                && !first.text().starts_with(|first: char| first.is_ascii_digit())
                && is_set_apart(first)
        };
        if self.width() < 2 || !self.rows.iter().any(is_note) {
            return;
        }
        let others: Vec<&Field> =
            self.rows.iter().filter(|row| !is_note(row)).map(|row| &row.fields[0]).collect();
        let rises =
            |pair: &[&Field]| -> bool { pair[0].number() < pair[1].number() || pair[1].number() == Some(0) };
        if others.first().is_some_and(|first| first.number().is_some()) && others.windows(2).all(rises) {
            self.rows.retain(|row| !is_note(row));
        }
    }

    pub fn drop_blank_columns(&mut self) {
        let is_used: Vec<bool> = (0..self.width())
            .map(|column| !self.title(column).is_empty() || !self.column(column).all(Field::is_blank))
            .collect();
        if is_used.contains(&true) && is_used.contains(&false) {
            for line in std::iter::once(&mut self.header).chain(&mut self.rows) {
                let mut is_used = is_used.iter();
                line.fields.retain(|_| is_used.next() == Some(&true));
            }
        }
    }
}

pub fn too_many_cells() -> Diagnostic {
    Diagnostic::limit("this table has more missing or merged cells than the limit of 100,000")
        .hint("give each row as many cells as the header has")
}

fn extra_cell(field: &Field) -> Diagnostic {
    let message: String =
        format!("`{}` is beyond the table's last column, so it is left out", excerpt(field.text()));
    Diagnostic::warning("extra-cell", message).at(field.cell.span).hint(
        "add a column to the header; or, to keep it in the cell before, write `\\|` for a bar in Markdown, \
         or put the cell in double quotes in a spreadsheet",
    )
}
