//! The chat commands that Roll20's TableExport script writes: `!import-table-item --Birds --crow --3 --`.

use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::formats::{Document, Reader};
use crate::printed::cell::hole::length_through;
use crate::printed::grid::Grid;
use crate::printed::interpret::context::{Context, Title};
use crate::printed::interpret::{Part, names, weights};
use crate::printed::notation::foreign::{self, Tool};
use crate::printed::table::{Cell, Content, Kind, Line, Piece, PrintedTable, Reference, unreadable};
use crate::source::{SourceFile, Span};
use indexmap::IndexMap;
use std::rc::Rc;

const TABLE: &str = "!import-table";
const ITEM: &str = "!import-table-item";

pub(in crate::formats) const READER: Reader = Reader {
    detect: |file| {
        file.text.contains(TABLE) && file.text.lines().any(|line| line.trim_start().starts_with(TABLE))
    },
    read: |file, _| read(file),
    ..super::READER
};

fn read(file: &SourceFile) -> Document {
    let mut grids: IndexMap<&str, Grid> = IndexMap::new();
    let mut faults = Vec::new();
    for bytes in super::written_lines(&file.text) {
        let (line, span) = (&file.text[bytes.clone()], file.span(bytes));
        if !line.starts_with(TABLE) {
            continue;
        }
        let new = || Grid::part(span, Line::blank(span, 2), Vec::new());
        match arguments(line)[..] {
            [TABLE, name, ..] => _ = grids.entry(name).or_insert_with(new),
            [ITEM, name, text, ref rest @ ..] => add(grids.entry(name).or_insert_with(new), text, rest, span),
            _ => faults.push(
                unreadable("this is not a whole command of Roll20's TableExport", span)
                    .hint("write it as `!import-table-item --Table --result --1 --`"),
            ),
        }
    }
    let part = |(name, grid): (&str, Grid)| {
        Part::new(
            grid,
            Context { headings: vec![Rc::new(Title::new(&unescaped(name)))], ..Context::default() },
        )
    };
    let parts: Vec<Part> = grids.into_iter().map(part).collect();
    let outlines = names::assign(&parts, file);
    let tables = outlines.into_iter().zip(parts.into_iter().map(|part| table(part.grid)));
    Document { faults, ..Document::of_tables(Ok(tables.collect())) }
}

/// They are parted by two dashes after a space.
fn arguments(line: &str) -> Vec<&str> {
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, _) in line.match_indices("--").filter(|&(at, _)| line[..at].ends_with(char::is_whitespace)) {
        found.push(line[start..at].trim());
        start = at + 2;
    }
    found.push(line[start..].trim());
    found
}

fn add(grid: &mut Grid, text: &str, rest: &[&str], span: Span) {
    let written = rest.first().copied().unwrap_or("");
    let digits = &written[..written.bytes().take_while(u8::is_ascii_digit).count()];
    // The script takes the digits at the start, and 1 for none or for 0.
    let weight = Some(digits.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("1");
    if weight != written && (!written.is_empty() || text.contains("--")) {
        let message = format!(
            "this item's weight is not a whole number above 0, so it is {}, as in Roll20",
            excerpt(weight)
        );
        let warning = Diagnostic::warning(Code::DoubtfulWeights, message).at(span);
        grid.warnings
            .push(warning.hint("write the weight after a space and two dashes, as in `--crow --3 --`"));
    }
    grid.span.end = span.end;
    grid.rows.push(Line::of(vec![Cell::plain(span, weight), result(&unescaped(text), span)]));
}

fn table(grid: Grid) -> PrintedTable {
    let kind = match grid.rows.is_empty() {
        true => Kind::Unreadable(
            unreadable("this table has no items", grid.span)
                .hint("add an `!import-table-item` line with just this name"),
        ),
        false => Kind::Weighted {
            parameters: Vec::new(),
            column: 0,
            weights: weights::in_column(&grid, 0, super::ORIGIN),
        },
    };
    let (columns, Grid { span, rows, warnings, .. }) =
        (vec!["Weight".to_owned(), "column-1".to_owned()], grid);
    PrintedTable { span, kind, columns, results: vec![1], rows, warnings, as_printed: None }
}

/// The script writes `[` as `<%%91%%>`, and so on, so that the chat leaves them alone.
fn unescaped(text: &str) -> String {
    let text = text.replace("[TABLEEXPORT:ESCAPE]", " --").replace("<%%-%%>", "--");
    let mut parts = text.split("<%%");
    let mut plain = parts.next().unwrap_or("").to_owned();
    for part in parts {
        match part
            .split_once("%%>")
            .and_then(|(code, rest)| Some((char::from_u32(code.parse().ok()?)?, rest)))
        {
            Some((letter, rest)) => plain.extend([letter].into_iter().chain(rest.chars())),
            None => plain.extend(["<%%", part]),
        }
    }
    plain
}

fn result(text: &str, span: Span) -> Cell {
    let cell = Cell::plain(span, if text.is_empty() { "(picture)" } else { text });
    let broken = |message: String, hint: &str| {
        Content::Broken(Diagnostic::error(message).code(Code::BrokenCell).at(span).hint(hint))
    };
    let content = match pieces(cell.text(), span) {
        _ if text.is_empty() => broken(
            "this item has no text, and its picture cannot be shown".to_owned(),
            "write what it shows after the table's name",
        ),
        Ok(pieces) if matches!(pieces[..], [Piece::Text(_)]) => return cell,
        Ok(pieces) => Content::Pieces(pieces),
        Err(written) => broken(
            format!("Roll20's `{}` cannot be rolled here", excerpt(written)),
            "only dice with arithmetic, as in `[[2d4+3]]`, and one roll on a table, as in `[[1t[Birds]]]`, can be",
        ),
    };
    cell.meaning(content)
}

/// The error is what has no equivalent here.
fn pieces(text: &str, span: Span) -> Result<Vec<Piece>, &str> {
    if let Some(at) = ["@{", "?{", "%{", "&{"].iter().find_map(|opener| text.find(opener)) {
        return Err(&text[at..at + length_through(&text[at..], "}").unwrap_or(2)]);
    }
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some(at) = rest.find("[[") {
        pieces.extend((at > 0).then(|| Piece::Text(rest[..at].to_owned())));
        rest = &rest[at..];
        let mut depth = 0;
        let end = rest.bytes().position(|byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        });
        let (written, after) = rest.split_at(end.ok_or(rest)? + 1);
        let inside = written[2..].strip_suffix("]]").ok_or(written)?;
        pieces.push(inline_roll(inside.trim(), span).ok_or(written)?);
        rest = after;
    }
    pieces.extend((!rest.is_empty()).then(|| Piece::Text(rest.to_owned())));
    Ok(pieces)
}

fn inline_roll(formula: &str, span: Span) -> Option<Piece> {
    if let Some(name) = formula.strip_prefix("1t[").and_then(|rest| rest.strip_suffix(']')) {
        let (id, otherwise) = (String::new(), Cell::blank(span));
        let reference = Reference { id, name: name.to_owned(), is_table: true, otherwise, span };
        return (!name.contains(['[', ']'])).then(|| Piece::Reference(Rc::new(reference)));
    }
    // This much means the same in Foundry. Rerolls and comparisons do not.
    let bare = ["floor", "ceil", "kh", "kl"]
        .iter()
        .fold(formula.to_lowercase(), |bare, word| bare.replace(word, ""));
    let is_common = bare.chars().all(|letter| letter.is_ascii_digit() || "d+-*/() ".contains(letter));
    is_common
        .then(|| foreign::to_code(formula, Tool::Foundry).ok())?
        .map(|code| Piece::Code { code, start: 0 })
}
