//! Warnings about tables printed in documents.

use super::coverage::Coverage;
use super::written::never_chosen;
use crate::diagnostic::{Diagnostic, Severity};
use crate::dice::{self, Dice};
use crate::document::{Content, KeyColumn, Kind, PrintedTable};
use crate::source::Sources;

pub fn check(table: &PrintedTable, name: &str, sources: &Sources, found: &mut Vec<Diagnostic>) {
    found.extend(table.warnings.iter().cloned());
    let subject = format!("the table `{name}`");
    match &table.kind {
        Kind::Dice(columns) => {
            for column in columns {
                let subject = if columns.len() > 1 {
                    format!("the column `{}` of {subject}", column.name)
                } else {
                    subject.clone()
                };
                check_column(table, column, subject, sources, found);
            }
        }
        Kind::Weighted { weights, .. } => {
            // A dash is how a book says that a row is meant not to come up.
            let zeros = weights.iter().filter(|cell| {
                matches!(&cell.content, Content::Number(weight) if weight.is_zero())
                    && cell.text.contains('0')
            });
            found.extend(zeros.map(|cell| never_chosen(&subject, cell.span)));
        }
        Kind::Unreadable(why) => {
            let mut warning = why.clone().code("unreadable-table").at(table.span);
            warning.severity = Severity::Warning;
            found.push(warning);
        }
        Kind::Equal | Kind::Data { .. } => {}
    }
}

fn check_column(
    table: &PrintedTable,
    column: &KeyColumn,
    subject: String,
    sources: &Sources,
    found: &mut Vec<Diagnostic>,
) {
    let mut any_reversed = false;
    for keys in &column.keys {
        for (low, high) in
            keys.ranges.iter().filter_map(|range| range.low.zip(range.high)).filter(|(low, high)| low > high)
        {
            let warning = Diagnostic::warning(
                "reversed-range",
                format!("the key `{low}-{high}` runs backwards, so its row never comes up"),
            );
            found.push(warning.at(keys.span).hint(format!("write `{high}-{low}`")));
            any_reversed = true;
        }
    }
    let dice: Option<Dice> = dice::find_in_prose(&column.total)
        .pop()
        .filter(|_| !column.parameters.is_empty())
        .map(|(_, dice)| dice)
        .or_else(|| dice::parse(&column.total).ok());
    let is_modified = !column.parameters.is_empty() || dice.as_ref().is_some_and(|dice| !dice.is_bare());
    let coverage = Coverage {
        subject,
        header: column.span,
        dice,
        is_modified,
        rows: &column.keys,
        row_spans: table.rows.iter().map(|row| row.span).collect(),
    };
    coverage.check_overlaps(found);
    if !any_reversed {
        coverage.check_gaps(sources, found);
    }
}
