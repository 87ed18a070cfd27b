//! Tables written as an HTML `<table>`.

use super::blocks::line_end;
use crate::diagnostic::{Code, Diagnostic};

use crate::printed::cell::inline::{html_tokens, tag_name};
use crate::printed::cell::{self, Syntax};
use crate::printed::grid::{Grid, MAX_ADDED_CELLS, too_many_cells};
use crate::printed::interpret::context::Context;
use crate::printed::notation::die;
use crate::printed::table::{Cell, Line, unreadable};
use crate::source::{SourceFile, Span};
use html5gum::Token;
use rustc_hash::FxHashSet;
use std::ops::Range;

const STRUCTURE: [&str; 8] = ["table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"];

/// Where a table opens in a line. After prose, a row must follow, or the tag is only being spoken of.
pub fn opening(line: &str) -> Option<usize> {
    let mut tags = line.match_indices('<').map(|(at, _)| at).filter(|&at| !line[at..].starts_with("</"));
    let start: usize = tags.find(|&at| tag_name(&line[at..]) == "table")?;
    let is_in_code = || -> bool { line[..start].matches('`').count() % 2 == 1 };
    let has_rows: bool =
        tags.next().is_some_and(|at| STRUCTURE[1..].contains(&tag_name(&line[at..]).as_str()));
    (line.starts_with('<') || (has_rows && !is_in_code())).then_some(start)
}

/// A `<td>` or `<th>`, with how many places it covers.
pub struct Written {
    pub cell: Cell,
    pub is_header: bool,
    pub columns: usize,
    pub rows: usize,
}

/// Reads the table that opens at `start`. Its caption and id go into `context`.
pub fn read(file: &SourceFile, start: usize, context: &mut Context) -> Grid {
    let text: &str = &file.text;
    let mut rows: Vec<Vec<Written>> = Vec::new();
    // The last structural tag, whose content runs to the next: closing tags are optional.
    let mut open: Option<(String, Range<usize>)> = None;
    let mut at: usize = start;
    while let Some((name, tag)) = next_tag(text, at) {
        at = tag.end;
        if let Some((kind, opener)) = open.take() {
            let attributes: &str = &text[opener.clone()];
            let count = |name: &str| -> usize {
                attribute(attributes, name).and_then(|count| count.parse().ok()).unwrap_or(1).clamp(1, 1000)
            };
            let bytes: Range<usize> = opener.end..tag.start;
            match kind.as_str() {
                "table" => context.ids.extend(attribute(attributes, "id")),
                "caption" => context.add_caption(cell::read(file, bytes, Syntax::Html).text()),
                "tr" => rows.push(Vec::new()),
                "th" | "td" => {
                    let written = Written {
                        cell: cell::read(file, bytes, Syntax::Html),
                        is_header: kind == "th",
                        columns: count("colspan"),
                        rows: count("rowspan"),
                    };
                    match rows.last_mut() {
                        Some(row) => row.push(written),
                        None => rows.push(vec![written]),
                    }
                }
                _ => {}
            }
        }
        let closes: bool = text[tag.clone()].starts_with("</");
        if name == "table" && closes {
            let span: Span = file.span(start..tag.end);
            let mut grid: Grid = lay_out(rows, span).unwrap_or_else(|fault| Grid::faulty(span, fault));
            grid.warnings.extend(crowded_table(file, tag.end));
            return grid;
        }
        if name == "table" && tag.start != start {
            break;
        }
        open = (!closes).then_some((name, tag));
    }
    let span: Span = file.span(start..start + "<table".len());
    let fault: Diagnostic = unreadable("this table is not closed, or has another table inside it", span);
    Grid::faulty(span, fault.hint("end it with `</table>` before the next table starts"))
}

/// A warning for a table that opens on the line where another closed, at `end`.
fn crowded_table(file: &SourceFile, end: usize) -> Option<Diagnostic> {
    let rest: &str = file.text[end..line_end(&file.text, end)].trim_start();
    opening(rest)?;
    let warning =
        Diagnostic::warning(Code::UnreadableTable, "the table that starts on this line is not read");
    Some(warning.at(file.span(end..end)).hint("start each `<table>` on a new line"))
}

/// The name and bytes of the next tag of a table's own. Others are not read, since the code in a cell has `<` too.
fn next_tag(text: &str, from: usize) -> Option<(String, Range<usize>)> {
    let mut tags = text[from..].match_indices('<').map(|(at, _)| (tag_name(&text[from + at..]), from + at));
    let (name, at) = tags.find(|(name, _)| STRUCTURE.contains(&name.as_str()))?;
    let end = at + 1 + text[at + 1..].find(['>', '<'])?;
    Some((name, at..end + usize::from(text[end..].starts_with('>'))))
}

fn attribute(tag: &str, name: &str) -> Option<String> {
    let mut tokens = html_tokens(Some(tag).filter(|tag| tag.contains('='))?);
    let opener =
        tokens.find_map(|token| if let Token::StartTag(opener) = token { Some(opener) } else { None })?;
    Some(String::from_utf8_lossy(opener.attributes.get(name.as_bytes())?).into_owned())
}

/// Copies each merged cell into every place that it covers.
pub fn lay_out(rows: Vec<Vec<Written>>, span: Span) -> Result<Grid, Diagnostic> {
    let has_header: bool = rows.first().is_some_and(|row| row.iter().any(|written| written.is_header));
    let mut places: Vec<Vec<Option<Cell>>> = vec![Vec::new(); rows.len()];
    let is_header_row = |row: &Vec<Written>| -> bool { row.iter().all(|written| written.is_header) };
    let has_two_headers: bool = rows.len() > 2 && rows[0].len() > 1 && rows[..2].iter().all(is_header_row);
    let mut across: FxHashSet<Span> = FxHashSet::default();
    let mut added: usize = 0;
    for (top, row) in rows.iter().enumerate() {
        let mut left: usize = 0;
        for written in row {
            while places[top].get(left).is_some_and(Option::is_some) {
                left += 1;
            }
            let field: &Cell = &written.cell;
            // A cell across the whole row is a title or a note, not a value for each column.
            let columns: usize = if row.len() == 1 && left == 0 { 1 } else { written.columns };
            if columns < written.columns {
                across.insert(field.span);
            }
            for (depth, line) in places.iter_mut().skip(top).take(written.rows).enumerate() {
                let copies: usize = columns - usize::from(depth == 0);
                added += left.saturating_sub(line.len()) + copies * (1 + field.text().len() / 100);
                if added > MAX_ADDED_CELLS {
                    return Err(too_many_cells());
                }
                line.resize(line.len().max(left + columns), None);
                line[left..left + columns].fill(Some(field.clone()));
            }
            left += columns;
        }
    }
    let finish = |line: Vec<Option<Cell>>| -> Option<Line> {
        let near: Span = line.iter().flatten().next_back()?.span;
        Some(Line::of(line.into_iter().map(|field| field.unwrap_or_else(|| Cell::blank(near))).collect()))
    };
    let mut lines: Vec<Line> = places.into_iter().filter_map(finish).collect();
    let widest: usize = lines.iter().map(|line| line.fields.len()).max().unwrap_or(1);
    // HTML shows every cell, so the widest row sets the width.
    let mut header: Line =
        if has_header && !lines.is_empty() { lines.remove(0) } else { Line::blank(span, 1) };
    let blank = Cell::blank(header.span);
    header.reshape(|fields| fields.resize(widest, blank));
    if has_two_headers
        && lines.first().is_some_and(|lower| lower.fields.iter().all(|field| field.number().is_none()))
    {
        header
            .fields
            .iter_mut()
            .zip(lines.remove(0).fields)
            .for_each(|(upper, lower)| join_titles(upper, lower));
    }
    let mut grid: Grid = Grid::new(span, header, lines, " ");
    grid.drop_notes(|field| across.contains(&field.span));
    Ok(grid)
}

/// Of two rows of headers, the lower names the column, and the upper may hold the die of several.
fn join_titles(upper: &mut Cell, mut lower: Cell) {
    if lower.is_blank() || lower.span == upper.span {
        return;
    }
    if let Some(die) = die::find(upper.text()).and_then(|mut stated| stated.dice.pop())
        && die::find(lower.text()).is_none()
    {
        lower = Cell::plain(lower.span, &format!("{} ({})", lower.text(), die.with_parameters(&die.dice)));
    }
    *upper = lower;
}
