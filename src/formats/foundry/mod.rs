//! Foundry VTT's roll tables, versions 9 to 13.

mod documents;
pub(super) mod formula;
pub(super) mod html;
mod link;
pub mod write;

use super::Document;
use super::data::tree::Node;
use super::document::Deferred;
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::number::Number;
use crate::printed::grid::Grid;
use crate::printed::interpret::context::{Context, Title};
use crate::printed::interpret::{Part, names};
use crate::printed::table::{Cell, Content, Kind, Line, Piece, PrintedTable, unreadable};
use crate::source::{SourceFile, Span};
use documents::RollTable;
use formula::Totals;
use std::rc::Rc;

/// `None` if it is some other kind of file.
pub(super) fn read(file: &SourceFile, root: &Node) -> Option<Document> {
    let documents = documents::find(root);
    if documents.is_empty() || documents.iter().any(RollTable::is_home_made) {
        return None;
    }
    let part = |document: &RollTable| {
        let headings = vec![Rc::new(Title::new(document.name()))];
        let block_ids = document.id().into_iter().map(str::to_owned).collect();
        let grid = Grid::part(document.span, Line::blank(document.span, 1), Vec::new());
        Part::new(grid, Context { headings, block_ids, ..Context::default() })
    };
    let outlines = names::assign(&documents.iter().map(part).collect::<Vec<Part>>(), file);
    let tables = documents.into_iter().map(|document| Deferred::new(move |_| table(&document)));
    Some(Document::of_deferred(outlines, tables))
}

fn table(document: &RollTable) -> PrintedTable {
    let is_weighted = document.formula().is_empty();
    let read = undrawn(document).and_then(|results| {
        if is_weighted { by_weight(document, &results) } else { by_range(document, &results) }
    });
    let (kind, rows) = read.unwrap_or_else(|fault| (Kind::Unreadable(fault), Vec::new()));
    PrintedTable {
        span: document.span,
        kind,
        columns: [if is_weighted { "Weight" } else { "Roll" }, "Result"].map(str::to_owned).into(),
        results: vec![1],
        rows,
        warnings: Vec::new(),
        as_printed: None,
    }
}

fn undrawn(document: &RollTable) -> Result<Vec<&Node>, Diagnostic> {
    if let Some(id) = document.results().iter().find(|result| !result.is_map()) {
        let fault =
            unreadable("this table has only the ids of its results, which are kept elsewhere", id.span);
        return Err(fault.hint("export it from Foundry, or unpack its compendium with `fvtt package unpack`"));
    }
    let left: Vec<&Node> = document.results().iter().filter(|result| !result["drawn"].is_true()).collect();
    match (left.is_empty(), document.results().is_empty()) {
        (false, _) => Ok(left),
        (_, true) => Err(unreadable("this table has no results", document.span).hint("add some in Foundry")),
        _ => Err(unreadable("every result of this table is marked as drawn", document.span)
            .hint("reset it in Foundry, and export it again")),
    }
}

fn by_weight(document: &RollTable, results: &[&Node]) -> Result<(Kind, Vec<Line>), Diagnostic> {
    let (mut weights, mut rows) = (Vec::new(), Vec::new());
    for result in results {
        let weight =
            if result["weight"].is_null() { Some(Number::Small(1)) } else { result["weight"].number() };
        let weight = weight.filter(|weight| !weight.is_negative()).ok_or_else(|| {
            unreadable("this result's weight is not a number from 0 up", result.span)
                .hint("write one, as in `\"weight\": 1`")
        })?;
        rows.push(Line::of(vec![Cell::plain(result.span, &weight.to_string()), cell(result, document)]));
        weights.push(Content::Number(weight));
    }
    Ok((Kind::Weighted { parameters: Vec::new(), column: 0, weights }, rows))
}

/// A total gives every result whose range holds it, so a row may have several.
fn by_range(document: &RollTable, results: &[&Node]) -> Result<(Kind, Vec<Line>), Diagnostic> {
    let range = |result: &&Node| -> Result<Totals, Diagnostic> {
        let end = |index: usize| result["range"].items().get(index)?.whole();
        end(0).zip(end(1)).ok_or_else(|| {
            unreadable("this result has no range of two whole numbers", result.span)
                .hint("write one, as in `\"range\": [1, 3]`")
        })
    };
    let stretches =
        formula::stretches(&results.iter().map(range).collect::<Result<Vec<Totals>, Diagnostic>>()?);
    let stretches = stretches.ok_or_else(|| {
        Diagnostic::limit("this table's ranges overlap more than the limit of 100,000 times")
            .at(document.span)
    })?;
    let cells: Vec<Cell> = results.iter().map(|result| cell(result, document)).collect();
    let row = |((low, high), given): &(Totals, Vec<usize>)| {
        let all = match given[..] {
            [only] => cells[only].clone(),
            _ => Cell::all_joined("\n", given.iter().map(|&index| &cells[index])),
        };
        let key = if low == high { low.to_string() } else { format!("{low}-{high}") };
        Line::of(vec![Cell::plain(all.span, &key), all])
    };
    let rows: Vec<Line> = stretches.iter().map(row).collect();
    let keys: Vec<(Totals, Span)> =
        stretches.iter().zip(&rows).map(|((totals, _), row)| (*totals, row.span)).collect();
    let has_overlaps = stretches.iter().any(|(_, given)| given.len() > 1);
    let column = formula::key_column(document.formula(), document.formula_span(), &keys, has_overlaps)?;
    Ok((Kind::Dice(vec![column]), rows))
}

/// The first of these fields that is not empty, since each version has its own.
fn first_of<'n>(result: &'n Node, keys: &[&str]) -> &'n str {
    keys.iter().map(|key| result[key].text()).find(|text| !text.is_empty()).unwrap_or_default()
}

fn cell(result: &Node, table: &RollTable) -> Cell {
    let (span, first) = (result.span, |keys: &[&str]| first_of(result, keys));
    let name = Cell::plain(span, first(&["name"]).trim());
    let words = html::read(first(&["description", "text"]), span);
    let words = if name.is_blank() { words } else { name.joined(": ", &words) };
    match first(&["type"]) {
        "" | "0" | "text" => words,
        "1" | "2" | "document" | "pack" => {
            let name = if name.is_blank() { words.text() } else { name.text() }.to_owned();
            let reference = link::reference(result, &name, words, span, table.name());
            Cell::plain(span, &name).meaning(Content::Pieces(vec![Piece::Reference(Rc::new(reference))]))
        }
        other => {
            let fault =
                Diagnostic::error(format!("a result of the type `{}` is not supported", excerpt(other)));
            Cell::plain(span, other)
                .meaning(Content::Broken(fault.code(Code::BrokenCell).at(span).hint("make it a text result")))
        }
    }
}
