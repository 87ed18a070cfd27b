//! The lines of one table, to a grid.

use super::blocks::{self, Block};
use super::{run_together, side_by_side, weights};
use crate::diagnostic::{Code, Diagnostic};
use crate::printed::cell::{self, Syntax};
use crate::printed::grid::Grid;
use crate::printed::interpret::context::Title;
use crate::printed::interpret::{numbering, own_keys};
use crate::printed::table::{Cell, Line, unreadable};
use crate::source::SourceFile;
use std::ops::Range;

pub const SYNTAX: Syntax = Syntax::Spreadsheet { quoted: false, decimal_comma: false };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Each line starts with a key or a percentage.
    Keyed,
    RunTogether,
    Weighted,
    Plain,
}

pub struct Column {
    pub grid: Grid,
    pub layout: Layout,
    /// Without its marks.
    pub title: Option<String>,
    pub is_mostly_keyed: bool,
}

impl Column {
    pub fn read(file: &SourceFile, block: &Block) -> Column {
        let title =
            block.has_title.then(|| blocks::bare_title(&file.text[block.lines[0].clone()]).to_owned());
        let mut grid = lines(file, block);
        let keyed = grid.column(0).filter(|cell| own_keys::starts_with_key(cell)).count();
        let is_mostly_keyed = keyed * 2 >= grid.rows.len();
        let die = title.as_deref().and_then(|title| Title::new(title).dice.into_iter().next());
        let rows = block.rows();
        let body = rows[0].start..rows[rows.len() - 1].end;
        let read = |bytes: Range<usize>| {
            let start = body.start + bytes.start;
            cell::read_at(file, &file.text[start..body.start + bytes.end].replace('\n', " "), start, SYNTAX)
        };
        let stated = die.clone().or_else(|| Title::new(file.stem()).dice.into_iter().next());
        let layout = if let Some(cut) =
            run_together::grid(&file.text[body.clone()], stated.as_ref(), grid.span, read)
        {
            grid = cut;
            Layout::RunTogether
        } else if let Some(cut) =
            side_by_side::grid(&file.text[body.clone()], stated.as_ref(), grid.span, read)
        {
            grid = cut;
            Layout::Keyed
        } else if own_keys::split(&mut grid, true)
            || split_under_title(&mut grid)
            || split_percentages(&mut grid)
        {
            if side_by_side::may_be_two_columns(&file.text[body.clone()]) {
                let warning = Diagnostic::warning(
                    Code::DieMismatch,
                    "these lines may hold two columns of rows, but each is read as one result",
                );
                grid.warnings.push(
                    warning
                        .at(grid.rows[0].span)
                        .hint("put each row on a line of its own, or a tab between the columns"),
                );
            }
            Layout::Keyed
        } else if !is_mostly_keyed && weights::split(file, &mut grid) {
            Layout::Weighted
        } else {
            if is_mostly_keyed {
                grid.fault = Some(odd_key(&grid));
            } else if let Some(die) = die.filter(|die| numbering::totals(die, rows.len()).is_none()) {
                let message = format!(
                    "these {} lines do not fit `{}`, so each is equally likely",
                    rows.len(),
                    die.dice
                );
                let warning = Diagnostic::warning(Code::DieMismatch, message).at(grid.header.span);
                grid.warnings.push(
                    warning.hint("give it one line for each roll, or start each with a key, such as `1-3.`"),
                );
            }
            Layout::Plain
        };
        Column { grid, layout, title, is_mostly_keyed }
    }
}

fn odd_key(grid: &Grid) -> Diagnostic {
    let odd = grid.column(0).find(|cell| !own_keys::starts_with_key(cell)).unwrap_or(&grid.rows[0].fields[0]);
    unreadable("most of these lines have keys, but they do not make one table", odd.span)
        .hint("start each line with a key, such as `3.` or `4-6.`, and give each roll one line")
}

/// The lines as one column, under their title.
fn lines(file: &SourceFile, block: &Block) -> Grid {
    let (lines, rows) = (&block.lines, block.rows());
    let bullet = |line: &Range<usize>| blocks::bullet(&file.text[line.clone()]);
    let has_bullets = lines[1..].iter().all(|line| bullet(line).is_some());
    let row = |line: &Range<usize>| {
        let start = line.start + bullet(line).filter(|_| has_bullets).map_or(0, str::len);
        Line::of(vec![cell::read(file, start..line.end, SYNTAX)])
    };
    let span = file.span(lines[0].start..lines[lines.len() - 1].end);
    let header = if block.has_title { row(&lines[0]) } else { Line::blank(file.span(lines[0].clone()), 1) };
    Grid::part(span, header, rows.iter().map(row).collect())
}

/// A first line with no key is a title, if all the others have one.
fn split_under_title(grid: &mut Grid) -> bool {
    let first: &Cell = &grid.rows[0].fields[0];
    let has_keys_below =
        grid.rows.get(1).is_some_and(|row| row.fields[0].text().starts_with(char::is_numeric));
    if grid.header.filled() > 0 || own_keys::starts_with_key(first) || !has_keys_below {
        return false;
    }
    let mut titled = Grid::part(grid.span, grid.rows[0].clone(), grid.rows[1..].to_vec());
    own_keys::split(&mut titled, true).then(|| *grid = titled).is_some()
}

/// Lines such as `70% rain` that add up to 100% are weighted.
fn split_percentages(grid: &mut Grid) -> bool {
    let row = |cell: &Cell| {
        let (share, rest) = cell.text().split_once('%')?;
        let result =
            cell.without_start(cell.text().len() - rest.trim_start_matches([':', ' ', '\t']).len())?;
        Some((share.parse::<f64>().ok()?, Line::of(vec![Cell::plain(cell.span, share), result])))
    };
    let Some((shares, rows)) = grid.column(0).map(row).collect::<Option<(Vec<f64>, Vec<Line>)>>() else {
        return false;
    };
    let is_whole = (shares.iter().sum::<f64>() - 100.0).abs() <= 1.0;
    if is_whole {
        grid.header.fields = [Cell::plain(grid.header.span, "Weight"), Cell::blank(grid.header.span)].into();
        grid.rows = rows;
    }
    is_whole
}
