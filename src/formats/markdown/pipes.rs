//! Tables drawn with bars. They are read from the source, since a Markdown parser would drop extra
//! cells, split code at its bars and take the prose below for a row.

use super::blocks::{TextLine, line_at};
use super::surroundings::split_id;
use crate::printed::cell::{self, Syntax, hole, inline};
use crate::printed::grid::Grid;
use crate::printed::notation::header::Header;
use crate::printed::notation::keys;
use crate::printed::table::{Cell, Line};
use crate::source::SourceFile;
use std::ops::Range;

/// The table whose header is `first`, and the `^id` on its last row.
pub fn read<'a>(file: &'a SourceFile, first: TextLine<'a>, syntax: Syntax) -> Option<(Grid, Option<String>)> {
    if !first.text.contains('|') {
        return None;
    }
    let second: TextLine = line_at(&file.text, first.next)?;
    let fenced: bool = first.text.starts_with('|');
    let ruled: bool = is_rule(second.text) && second.text.contains('|');
    // A forgotten rule is forgiven where a die shows that this is a table.
    let is_bare_table =
        || -> bool { Header::read(&first_cell(first.text)).is_only_rolled() && starts_with_key(second.text) };
    if !ruled && !is_bare_table() {
        return None;
    }
    let header_width: usize = if ruled { split(second.text, false).len() } else { usize::MAX };
    let mut header: Line = row(file, first, header_width, syntax);
    if ruled && header.filled() == 0 {
        header = Line::blank(header.span, header_width);
    }
    let mut last: TextLine = if ruled { second } else { first };
    let mut rows: Vec<Line> = Vec::new();
    let mut id: Option<String> = None;
    while let Some(mut line) = next_row(&file.text, last, fenced, header.fields.len()) {
        last = line;
        if let (cells, Some(found)) = split_id(line.text)
            && cells.ends_with('|')
            && line.text[cells.len()..].trim_start().starts_with('^')
        {
            (line.text, id) = (cells, Some(found));
        }
        if !is_rule(line.text) {
            rows.push(row(file, line, header.fields.len(), syntax));
        }
    }
    Some((Grid::new(file.span(first.start..last.end()), header, rows, " | "), id))
}

/// The row after `last`. Rows that carry on past a blank or broken line still belong to the table:
/// losing them would change its die.
fn next_row<'a>(text: &'a str, last: TextLine<'a>, fenced: bool, width: usize) -> Option<TextLine<'a>> {
    let line: TextLine = line_at(text, last.next)?;
    if matches!(split_id(line.text), ("", Some(_))) {
        return None;
    }
    let after: Option<TextLine> = line_at(text, line.next);
    let is_header = |line: TextLine| -> bool {
        let is_ruled = |below: TextLine| -> bool {
            is_rule(below.text) && below.text.contains("---") && below.text.contains('|')
        };
        line_at(text, line.next).is_some_and(is_ruled)
            && (Header::read(&first_cell(line.text)).is_rolled()
                || (starts_with_key(last.text) && keys::parse(&first_cell(line.text)).is_none()))
    };
    let is_row: bool = line.text.starts_with('|')
        || (line.text.contains('|')
            && !line.text.starts_with("# ")
            && !line.text.starts_with("##")
            && (!fenced || starts_with_key(line.text) || is_shaped_like(line.text, last.text, width)));
    if is_row {
        return (is_rule(line.text) || !is_header(line)).then_some(line);
    }
    if fenced && !last.text.ends_with('|') && is_wrapped_row(text, line) {
        return Some(line);
    }
    let orphan: TextLine = after.filter(|after| {
        after.text.starts_with('|')
            && starts_with_key(after.text)
            && !line_at(text, after.next).is_some_and(|below| is_rule(below.text))
    })?;
    match line.text.as_bytes() {
        [] => Some(orphan),
        [b'#' | b'`' | b'~', ..] => None,
        _ => Some(line),
    }
}

/// Whether a line with no leading bar is a row all the same, and not the prose after the table.
fn is_shaped_like(line: &str, above: &str, width: usize) -> bool {
    let is_amount =
        |line: &str| first_cell(line).starts_with(|first: char| first.is_ascii_digit() || first == '{');
    split(line, true).len() == width && (is_amount(line) || !is_amount(above))
}

/// Whether the prose at `line` soon ends in a bar, as the rest of the row above would.
fn is_wrapped_row(text: &str, line: TextLine) -> bool {
    std::iter::successors(Some(line), |line| line_at(text, line.next))
        .take(5)
        .take_while(|line| !line.text.is_empty() && !line.text.starts_with(['|', '#']))
        .any(|line| line.text.ends_with('|'))
}

fn is_rule(line: &str) -> bool {
    line.chars().all(|mark| matches!(mark, '-' | '–' | '—' | '|' | ':' | '+' | ' ' | '\t'))
        && line.contains(['-', '–', '—'])
}

fn first_cell(line: &str) -> String {
    inline::plain(line.strip_prefix('|').unwrap_or(line).split('|').next().unwrap_or(""))
}

fn starts_with_key(line: &str) -> bool {
    line.contains('|') && keys::parse(&first_cell(line)).is_some_and(|key| !key.ranges.is_empty())
}

fn row(file: &SourceFile, line: TextLine, width: usize, syntax: Syntax) -> Line {
    let mut cells: Vec<Range<usize>> = split(line.text, false);
    // With a cell too many, a bar inside code or a link was not meant to end a cell.
    if cells.len() > width {
        cells = split(line.text, true);
    }
    let field = |bytes: Range<usize>| -> Cell {
        cell::read(file, line.start + bytes.start..line.start + bytes.end, syntax)
    };
    Line { span: file.span(line.start..line.end()), fields: cells.into_iter().map(field).collect() }
}

/// The bytes of each cell.
pub fn split(line: &str, keep_code_whole: bool) -> Vec<Range<usize>> {
    let mut cells: Vec<Range<usize>> = Vec::new();
    let mut start: usize = usize::from(line.starts_with('|'));
    let mut at: usize = start;
    // One unclosed brace ends the search for more, which keeps it linear.
    let mut braces_close: bool = true;
    while let Some(skipped) =
        line[at..].bytes().position(|byte| matches!(byte, b'|' | b'\\' | b'{' | b'`' | b'['))
    {
        at += skipped;
        let rest: &str = &line[at..];
        at += match rest.as_bytes() {
            [b'\\', b'|' | b'\\' | b'{' | b'`', ..] => 2,
            [b'|', ..] => {
                cells.push(start..at);
                start = at + 1;
                1
            }
            [b'{', ..] if keep_code_whole && braces_close => {
                let length: Option<usize> = crate::syntax::braces_length(rest);
                braces_close = length.is_some();
                length.unwrap_or(1)
            }
            [b'`', ..] if keep_code_whole => 1 + hole::length_through(&rest[1..], "`").unwrap_or(0),
            [b'[', b'[', ..] if keep_code_whole => hole::length_through(rest, "]]").unwrap_or(1),
            _ => 1,
        };
    }
    if start < line.len() {
        cells.push(start..line.len());
    }
    cells
}
