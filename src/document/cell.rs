//! A cell's source to its text, number or pieces.

use super::holes::{self, Hole, Meaning};
use super::inline::{self, LinkLabels};
use super::keys;
use super::table::{Cell, Content, Piece};
use crate::diagnostic::Diagnostic;
use crate::number::Number;
use crate::source::{SourceFile, Span};
use std::borrow::Cow;
use std::ops::Range;

/// Stands for a hole while the Markdown around it is read. Unicode assigns it to nothing.
const MARK: char = '\u{fdd0}';

/// How a cell is written down.
#[derive(Clone, Copy)]
pub enum Syntax<'a> {
    Markdown(&'a LinkLabels),
    Html,
    Spreadsheet { quoted: bool, decimal_comma: bool },
}

pub fn empty(span: Span) -> Cell {
    Cell { span, text: String::new(), content: Content::Pieces(Vec::new()) }
}

pub fn read(file: &SourceFile, bytes: Range<usize>, syntax: Syntax) -> Cell {
    read_at(file, &file.text[bytes.clone()], bytes.start, syntax)
}

/// A cell that has a part on each of several lines, with other cells' text between them.
pub fn read_wrapped(file: &SourceFile, parts: &[Range<usize>], syntax: Syntax) -> Cell {
    let start: usize = parts.first().map_or(0, |part| part.start);
    let mut alone: String = String::new();
    for part in parts {
        // Blanking what lies between keeps each piece of code in its place.
        if let Some(between) = (part.start - start - alone.len()).checked_sub(1) {
            alone.push('\n');
            alone.push_str(&" ".repeat(between));
        }
        alone.push_str(&file.text[part.clone()]);
    }
    read_at(file, &alone, start, syntax)
}

fn read_at(file: &SourceFile, padded: &str, start: usize, syntax: Syntax) -> Cell {
    let raw: &str = padded.trim();
    let start: usize = start + padded.trim_end().len() - raw.len();
    let span: Span = file.span(start..start + raw.len());
    let source: Source = Source::decode(raw, span, syntax);
    let holes: Vec<Hole> = holes::find(&source.text);
    let mut marked: String = String::with_capacity(raw.len());
    let mut done: usize = 0;
    for (index, hole) in holes.iter().enumerate() {
        push_prose(&mut marked, &source.text[done..hole.bytes.start], syntax);
        marked.push_str(&format!("{MARK}{index}{MARK}"));
        done = hole.bytes.end;
    }
    push_prose(&mut marked, &source.text[done..], syntax);
    let text: String = match syntax {
        Syntax::Markdown(labels) => inline::plain_with_links(&marked, labels),
        _ => inline::plain(&marked),
    };
    if !holes.is_empty() {
        return source.fill(&text, &holes);
    }
    let decimal_comma: bool = matches!(syntax, Syntax::Spreadsheet { decimal_comma: true, .. });
    let content: Content = match number(&text, decimal_comma) {
        Some(number) => Content::Number(number),
        None if text.is_empty() => Content::Pieces(Vec::new()),
        None => Content::Pieces(vec![Piece::Text(text.clone())]),
    };
    Cell { span, text, content }
}

/// Line breaks are kept in a spreadsheet, and elsewhere only wrap the source.
fn push_prose(marked: &mut String, prose: &str, syntax: Syntax) {
    for (index, line) in prose.split('\n').enumerate() {
        if index == 0 {
            marked.push_str(line);
        } else if matches!(syntax, Syntax::Spreadsheet { .. }) {
            marked.push_str("<br>");
            marked.push_str(line);
        } else {
            marked.truncate(marked.trim_end().len());
            marked.push(' ');
            marked.push_str(line.trim_start_matches([' ', '\t', '>']));
        }
    }
}

/// The number that `text` is, unless showing it would lose something, as with `007` or `+2`.
fn number(text: &str, decimal_comma: bool) -> Option<Number> {
    let is_numeral = |letter: char| -> bool { letter.is_numeric() || "-−.,".contains(letter) };
    if text.len() > 100 || !text.chars().all(is_numeral) || (decimal_comma && may_be_thousands(text, '.')) {
        return None;
    }
    let written: String = text
        .chars()
        .map(|letter| if decimal_comma && letter == ',' { '.' } else { keys::narrow(letter) })
        .collect();
    let has_spare_zeros: bool = written.contains('.') && !may_be_thousands(text, '.');
    let shortest: &str = match has_spare_zeros && written.ends_with('0') {
        true => written.trim_end_matches('0').trim_end_matches('.'),
        false => &written,
    };
    Number::parse(&written).ok()?.filter(|number| number.to_string() == shortest)
}

/// Whether `mark` could be grouping thousands, as in `1.250`.
pub fn may_be_thousands(text: &str, mark: char) -> bool {
    text.split_once(mark).is_some_and(|(whole, rest)| rest.len() == 3 && !matches!(whole, "" | "0"))
}

/// A cell's source with a spreadsheet's doubled quotes undone.
struct Source<'a> {
    text: Cow<'a, str>,
    /// Where in `text` a quote was doubled.
    doubled: Vec<usize>,
    span: Span,
    syntax: Syntax<'a>,
}

impl<'a> Source<'a> {
    fn decode(raw: &'a str, span: Span, syntax: Syntax<'a>) -> Source<'a> {
        if !matches!(syntax, Syntax::Spreadsheet { quoted: true, .. }) {
            return Source { text: Cow::Borrowed(raw), doubled: Vec::new(), span, syntax };
        }
        let doubled = raw.match_indices("\"\"").enumerate().map(|(earlier, (at, _))| at - earlier).collect();
        Source { text: Cow::Owned(raw.replace("\"\"", "\"")), doubled, span, syntax }
    }

    fn offset(&self, at: usize) -> u32 {
        self.span.start + (at + self.doubled.partition_point(|&quote| quote < at)) as u32
    }

    fn unescaped(&self, bytes: Range<usize>) -> String {
        let written: &str = &self.text[bytes];
        match self.syntax {
            Syntax::Markdown(_) => written.replace("\\|", "|"),
            Syntax::Html => [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")]
                .iter()
                .fold(written.to_owned(), |text, (entity, letter)| text.replace(entity, letter)),
            Syntax::Spreadsheet { .. } => written.to_owned(),
        }
    }

    /// Puts the holes back where their marks are.
    fn fill(&self, marked: &str, holes: &[Hole]) -> Cell {
        let mut text: String = String::new();
        let mut pieces: Vec<Piece> = Vec::new();
        let mut broken: Option<Diagnostic> = None;
        let mut unused: usize = 0;
        for (position, part) in marked.split(MARK).enumerate() {
            let index: Option<usize> =
                part.parse().ok().filter(|index| position % 2 == 1 && (unused..holes.len()).contains(index));
            let Some(index) = index else {
                text.push_str(part);
                push_text(&mut pieces, part);
                continue;
            };
            unused = index + 1;
            let Hole { bytes, meaning } = &holes[index];
            let shown: String =
                self.unescaped(if let Meaning::Text(words) = meaning { words } else { bytes }.clone());
            text.push_str(&shown);
            match meaning {
                Meaning::Text(_) => push_text(&mut pieces, &shown),
                Meaning::Code(code) => pieces
                    .push(Piece::Code { code: self.unescaped(code.clone()), start: self.offset(code.start) }),
                Meaning::Roll(code, at) => {
                    pieces.push(Piece::Code { code: code.clone(), start: self.offset(*at) })
                }
                Meaning::Broken(error) => {
                    let span: Span = Span::new(self.offset(bytes.start), self.offset(bytes.end));
                    broken.get_or_insert_with(|| error.clone().at(span));
                }
            }
        }
        Cell { span: self.span, text, content: broken.map_or(Content::Pieces(pieces), Content::Broken) }
    }
}

fn push_text(pieces: &mut Vec<Piece>, words: &str) {
    match pieces.last_mut() {
        Some(Piece::Text(text)) => text.push_str(words),
        _ if words.is_empty() => {}
        _ => pieces.push(Piece::Text(words.to_owned())),
    }
}
