//! Weights after a comma: `crow,3`.
//!
//! With a space, as in `crow, 3`, there is a warning, and if one such number is over 100 they all stay text.

use super::column::SYNTAX;
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::printed::cell;
use crate::printed::grid::Grid;
use crate::printed::table::{Cell, Line};
use crate::source::SourceFile;

/// After a comma and a space, a larger number is more likely a price or a year.
const HEAVIEST_AFTER_SPACE: f64 = 100.0;

/// What stands before and after a line's last comma, if that is a number.
pub fn of(line: &str) -> Option<(&str, &str)> {
    let (result, weight) = line.rsplit_once(',')?;
    let digits = weight.trim_start();
    let is_number = digits.ends_with(|last: char| last.is_ascii_digit())
        && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && digits.parse::<f64>().is_ok();
    let is_thousands =
        result.ends_with(|last: char| last.is_ascii_digit()) && weight.len() == 3 && weight == digits;
    (is_number && !is_thousands && result.contains(|letter: char| !letter.is_ascii_digit()))
        .then_some((result, weight))
}

/// Moves the weights to a column of their own, and says whether it did. A doubt either way is a warning.
pub fn split(file: &SourceFile, grid: &mut Grid) -> bool {
    let found: Vec<Option<(&str, &str)>> = grid.column(0).map(|cell| of(file.slice(cell.span))).collect();
    let weighted = || found.iter().flatten();
    let is_spaced = weighted().any(|(_, weight)| weight.starts_with(' '));
    let lacking = found.iter().position(Option::is_none);
    let count = weighted().count();
    if count < 2 || count * 2 < found.len() || (is_spaced && count * 5 < found.len() * 4) {
        return false;
    }
    let first = grid.rows[found.iter().position(Option::is_some).unwrap_or(0)].span;
    let is_heavy =
        |weight: &str| weight.trim().parse().is_ok_and(|weight: f64| weight > HEAVIEST_AFTER_SPACE);
    let has_columns =
        weighted().all(|(result, _)| result.split(',').skip(1).any(|rest| !rest.starts_with(' ')));
    if has_columns || (is_spaced && weighted().any(|(_, weight)| is_heavy(weight))) {
        let message = "every line is equally likely: the numbers after the commas are not taken for weights";
        let hint = "to roll by them, make this a `.csv` file with a column headed `Weight`";
        grid.warnings.push(Diagnostic::warning(Code::IgnoredWeights, message).at(first).hint(hint));
        return false;
    }
    if let Some(row) = lacking.map(|row| &grid.rows[row].fields[0]) {
        let message =
            format!("`{}` has no weight, unlike most of these lines, so it is given 1", excerpt(row.text()));
        let hint = "end it with a comma and a number, or with a colon if it is a title";
        grid.warnings.push(Diagnostic::warning(Code::DoubtfulWeights, message).at(row.span).hint(hint));
    } else if is_spaced {
        let message = "the number after each comma is taken for that line's weight";
        let hint =
            "if it is one, delete the space before it; if it is part of the result, put it in brackets";
        grid.warnings.push(Diagnostic::warning(Code::DoubtfulWeights, message).at(first).hint(hint));
    }
    for (row, found) in grid.rows.iter_mut().zip(found) {
        let bytes = file.range(row.span);
        row.fields = match found {
            Some((result, weight)) => [
                Cell::plain(file.span(bytes.end - weight.len()..bytes.end), weight.trim()),
                cell::read(file, bytes.start..bytes.start + result.len(), SYNTAX),
            ],
            None => [Cell::plain(row.span, "1"), row.fields[0].clone()],
        }
        .into();
    }
    let span = grid.header.span;
    grid.header = Line::of(vec![Cell::plain(span, "Weight"), Cell::blank(span)]);
    true
}
