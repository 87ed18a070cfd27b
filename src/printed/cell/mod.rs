//! A cell's source to its text, number or pieces.

pub mod hole;
pub mod holes;
pub mod inline;
pub mod links;
pub mod markup;
mod verbatim;

use super::notation::{header, keys, numeral};
use super::table::{Cell, Content, Link, Piece};
use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, Span};
use hole::{Hole, Meaning};
use inline::LinkLabels;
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

pub fn read(file: &SourceFile, bytes: Range<usize>, syntax: Syntax) -> Cell {
    read_at(file, &file.text[bytes.clone()], bytes.start, syntax)
}

/// A spreadsheet's cell that an apostrophe marks as text, so that it is no key in bold.
pub fn read_guarded(file: &SourceFile, bytes: Range<usize>, syntax: Syntax) -> Cell {
    read_as_written(file, &file.text[bytes.clone()], bytes.start, syntax)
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

/// A cell from `padded`, which stands in for the text at `start`.
pub fn read_at(file: &SourceFile, padded: &str, start: usize, syntax: Syntax) -> Cell {
    let cell = read_as_written(file, padded, start, syntax);
    match bold_key(cell.text()).filter(|_| matches!(syntax, Syntax::Spreadsheet { .. }) && cell.is_plain()) {
        Some(key) => Cell::plain(cell.span, key),
        None => cell,
    }
}

fn read_as_written(file: &SourceFile, padded: &str, start: usize, syntax: Syntax) -> Cell {
    let raw: &str = padded.trim();
    let start: usize = start + padded.trim_end().len() - raw.len();
    let span: Span = file.span(start..start + raw.len());
    if raw.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -'()/:?".contains(&byte) || !byte.is_ascii())
    {
        return Cell::plain(span, raw);
    }
    let source: Source = Source::decode(raw, span, syntax);
    let holes: Vec<Hole> = match syntax {
        Syntax::Spreadsheet { .. } => verbatim::find(&source.text),
        _ => holes::find(&source.text),
    };
    let mut marked: String = String::with_capacity(raw.len());
    let mut done: usize = 0;
    for (index, hole) in holes.iter().enumerate() {
        push_prose(&mut marked, &source.text[done..hole.bytes.start], syntax);
        done = hole.bytes.end;
        match &hole.meaning {
            // What is hidden takes one of the spaces round it too.
            Meaning::Words(words) if words.is_empty() => {
                let is_parted = source.text[done..].starts_with([' ', '.', ',']);
                marked.truncate(if is_parted { marked.trim_end().len() } else { marked.len() });
            }
            _ => marked.push_str(&format!("{MARK}{index}{MARK}")),
        }
    }
    push_prose(&mut marked, &source.text[done..], syntax);
    let text: String = match syntax {
        Syntax::Markdown(labels) => inline::plain_with_links(&marked, labels),
        Syntax::Html => inline::plain(&marked),
        Syntax::Spreadsheet { .. } => marked,
    };
    if text.contains(MARK) {
        return source.fill(&text, &holes);
    }
    let cell = Cell::plain(span, &text);
    match syntax {
        Syntax::Spreadsheet { decimal_comma: true, .. } if text.contains([',', '.']) => {
            cell.meaning(numeral::read(&text, true).map_or(Content::Text, Content::Number))
        }
        _ => cell,
    }
}

/// Rows that were copied from a chat may have their keys, and the die over them, in bold.
fn bold_key(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("**")?.strip_suffix("**")?;
    (!inside.is_empty() && (keys::parse(inside).is_some() || header::is_declaration(inside)))
        .then_some(inside)
}

/// Line breaks are kept in a spreadsheet, and elsewhere only wrap the source.
fn push_prose(marked: &mut String, prose: &str, syntax: Syntax) {
    for (index, line) in prose.split('\n').enumerate() {
        if index == 0 {
            marked.push_str(line);
        } else if matches!(syntax, Syntax::Spreadsheet { .. }) {
            marked.push('\n');
            marked.push_str(line);
        } else {
            marked.truncate(marked.trim_end().len());
            marked.push(' ');
            marked.push_str(line.trim_start_matches([' ', '\t', '>']));
        }
    }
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
            Syntax::Markdown(_) if written.contains('|') => written.replace("\\|", "|"),
            Syntax::Html => [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")]
                .iter()
                .fold(written.to_owned(), |text, (entity, letter)| text.replace(entity, letter)),
            _ => written.to_owned(),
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
            let shown = match meaning {
                Meaning::Text(words) => self.unescaped(words.clone()),
                Meaning::Words(words) | Meaning::NoteOrDie(words) => words.clone(),
                _ => self.unescaped(bytes.clone()),
            };
            let span = Span::new(self.offset(bytes.start), self.offset(bytes.end));
            text.push_str(&shown);
            match meaning {
                Meaning::Text(_) | Meaning::Words(_) => push_text(&mut pieces, &shown),
                Meaning::Link(link) => pieces.push(Piece::Link(Box::new(Link { span, ..link.clone() }))),
                Meaning::NoteOrDie(name) => pieces.push(Piece::NoteOrDie(name.clone())),
                Meaning::Code(code) => pieces.push(Piece::Code {
                    code: self
                        .unescaped(code.clone())
                        .replace(|letter: char| letter.is_control() && !letter.is_whitespace(), " "),
                    start: self.offset(code.start),
                }),
                Meaning::Roll(code, at) => {
                    pieces.push(Piece::Code { code: code.clone(), start: self.offset(*at) })
                }
                Meaning::Broken(error) => {
                    broken.get_or_insert_with(|| error.clone().at(span));
                }
            }
        }
        Cell::plain(self.span, &text).meaning(broken.map_or(Content::Pieces(pieces), Content::Broken))
    }
}

fn push_text(pieces: &mut Vec<Piece>, words: &str) {
    let cell = Cell::plain(Span::NONE, words);
    let words = cell.text();
    match pieces.last_mut() {
        Some(Piece::Text(text)) => text.push_str(words),
        _ if words.is_empty() => {}
        _ => pieces.push(Piece::Text(words.to_owned())),
    }
}
