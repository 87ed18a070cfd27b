//! Rows of cells, before anything is known about what they mean.

use super::notation::keys::{self, Key};
use super::table::{Cell, Line};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::source::Span;

/// Short rows are padded and merged cells copied, so a small file could ask for a vast grid.
pub const MAX_ADDED_CELLS: usize = 100_000;

/// What a cell is when read as a key.
impl Cell {
    pub fn key(&self) -> Option<Key> {
        keys::parse(self.text())
    }

    /// Whether it is blank or dashes, as for a row that is never rolled.
    pub fn is_keyless(&self) -> bool {
        self.key().is_some_and(|key| key.ranges.is_empty())
    }

    /// The first number of its key.
    pub fn number(&self) -> Option<i64> {
        self.key()?.first()
    }

    /// Whether its key starts just after that of `earlier`.
    pub fn follows(&self, earlier: &Cell) -> bool {
        earlier.key().and_then(|key| key.last()).is_some_and(|last| self.number() == Some(last + 1))
    }
}

/// A header and a body, all of one width, which is at least 1.
#[derive(Clone, Debug)]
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
    /// Cells beyond the last column are kept in it, parted by `separator` as they were.
    pub fn new(span: Span, mut header: Line, mut rows: Vec<Line>, separator: &str) -> Grid {
        let width: usize = header.fields.len().max(1);
        rows.retain(|row| row.filled() > 0);
        let written: usize = rows.iter().map(|row| row.fields.len()).sum();
        if width.saturating_mul(rows.len()) > written * 20 + MAX_ADDED_CELLS {
            return Grid::faulty(span, too_many_cells());
        }
        let mut warnings: Vec<Diagnostic> = Vec::new();
        for line in std::iter::once(&mut header).chain(&mut rows).filter(|line| line.fields.len() != width) {
            warnings.extend(line.fields.iter().skip(width).find(|field| !field.is_blank()).map(extra_cell));
            let end = Span::new(line.span.end, line.span.end);
            line.reshape(|fields| {
                for extra in fields.split_off(width.min(fields.len())) {
                    fields[width - 1] = fields[width - 1].joined(separator, &extra);
                }
                fields.resize_with(width, || Cell::blank(end));
            });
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

    pub fn column(&self, column: usize) -> impl DoubleEndedIterator<Item = &Cell> {
        self.rows.iter().map(move |row| &row.fields[column])
    }

    /// Enough of a column to tell what it holds.
    pub fn top_of(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.column(column).take(5_000)
    }

    /// Whether at least half of what is written in a column is keys.
    pub fn is_mostly_keys(&self, column: usize) -> bool {
        let keys: usize = self.top_of(column).filter(|field| field.number().is_some()).count();
        keys > 0 && keys >= self.top_of(column).filter(|field| field.key().is_none()).count()
    }

    /// Drops the subheadings and footnotes among rows with keys: the lone cells that `is_set_apart`
    /// picks out. One after which the keys start again stays, since it may head another table.
    pub fn drop_notes(&mut self, is_set_apart: impl Fn(&Cell) -> bool) {
        let is_note = |row: &Line| -> bool {
            let first: &Cell = &row.fields[0];
            row.filled() == 1
                && first.key().is_none()
                && !first.text().starts_with(|first: char| first.is_ascii_digit())
                && is_set_apart(first)
        };
        if self.width() < 2 || !self.rows.iter().any(is_note) {
            return;
        }
        let others: Vec<&Cell> =
            self.rows.iter().filter(|row| !is_note(row)).map(|row| &row.fields[0]).collect();
        let rises =
            |pair: &[&Cell]| -> bool { pair[0].number() < pair[1].number() || pair[1].number() == Some(0) };
        if others.first().is_some_and(|first| first.number().is_some()) && others.windows(2).all(rises) {
            self.rows.retain(|row| !is_note(row));
        }
    }

    pub fn drop_blank_columns(&mut self) {
        if self.header.fields.iter().all(|title| !title.text().is_empty()) {
            return;
        }
        let is_used: Vec<bool> = (0..self.width())
            .map(|column| !self.title(column).is_empty() || !self.column(column).all(Cell::is_blank))
            .collect();
        if is_used.contains(&true) && is_used.contains(&false) {
            for line in std::iter::once(&mut self.header).chain(&mut self.rows) {
                let mut is_used = is_used.iter();
                line.reshape(|fields| fields.retain(|_| is_used.next() == Some(&true)));
            }
        }
    }
}

pub fn too_many_cells() -> Diagnostic {
    Diagnostic::limit("this table has more missing or merged cells than the limit of 100,000")
        .hint("give each row as many cells as the header has")
}

fn extra_cell(field: &Cell) -> Diagnostic {
    let message: String = format!(
        "`{}` is beyond the table's last column, so it is kept with the cell before",
        excerpt(field.text())
    );
    Diagnostic::warning(Code::ExtraCell, message).at(field.span).hint(
        "add a column to the header; or, if it belongs there, write `\\|` for a bar in Markdown, \
         or put the cell in double quotes in a spreadsheet",
    )
}

/// Whether `fields` are two or more rising keys.
pub fn is_key_row(fields: &[Cell]) -> bool {
    let fields: &[Cell] =
        &fields[..fields.iter().rposition(|field| !field.is_blank()).map_or(0, |last| last + 1)];
    let pairs = || fields.windows(2);
    fields.len() >= 2
        && fields.iter().all(|field| field.number().is_some())
        && pairs().all(|pair| pair[0].number() < pair[1].number() || pair[1].number() == Some(0))
        && pairs().filter(|pair| pair[1].follows(&pair[0])).count() * 2 >= pairs().len()
}
