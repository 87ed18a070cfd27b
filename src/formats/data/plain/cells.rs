//! What a value gives as a result.

use super::fields::{self, CHOICES};
use super::rows::{self, Rows};
use super::shape::{self, Shape};
use crate::dice;
use crate::formats::data::tree::{Entry, Node};
use crate::formats::foundry::html;
use crate::printed::interpret::context::Context;
use crate::printed::notation::typeable::typeable;
use crate::printed::table::{Cell, Content, Piece};
use crate::source::{SourceFile, Span, slug};
use std::rc::Rc;

/// A list is given whole, unless it has rolls or weights of its own.
pub fn value(node: &Node, file: &SourceFile) -> Cell {
    if shape::is_scalar(node) {
        return text(node.text(), node.span);
    }
    if let Some(shape @ (Shape::Keyed | Shape::Marked)) = shape::of(node, false) {
        return rolled(&Rows::new(node, shape, node), file);
    }
    let entry = |entry: &Entry| {
        let value = field(entry, node, file);
        if value.is_blank() { value } else { Cell::plain(entry.key_span, &entry.key).joined(": ", &value) }
    };
    let entries = node.entries().iter().filter(|entry| !fields::is_aside(&entry.key)).map(entry);
    joined(node.span, node.items().iter().map(|item| value(item, file)).chain(entries))
}

pub fn joined(span: Span, cells: impl Iterator<Item = Cell>) -> Cell {
    let all: Vec<Cell> = [Cell::blank(span)].into_iter().chain(cells).collect();
    Cell::all_joined(", ", all.iter())
}

/// That of the table in a row's field, if there is one to roll.
pub fn inner_shape(entry: &Entry) -> Option<Shape> {
    let is_expected = fields::is(&entry.key, CHOICES);
    let shape = (!shape::is_scalar(&entry.node)).then(|| shape::of(&entry.node, is_expected))?;
    shape.filter(|shape| is_expected || matches!(shape, Shape::Keyed | Shape::Marked))
}

pub fn field(entry: &Entry, owner: &Node, file: &SourceFile) -> Cell {
    match inner_shape(entry) {
        Some(shape) => rolled(&Rows::new(&entry.node, shape, owner), file),
        None => value(&entry.node, file),
    }
}

fn rolled(rows: &Rows, file: &SourceFile) -> Cell {
    let table = Rc::new(rows::table(rows, Context::default(), file));
    Cell::plain(rows.node.span, "…").meaning(Content::Pieces(vec![Piece::List(table)]))
}

/// As in a spreadsheet, what is in braces is worked out. Many rollers double them.
pub fn text(text: &str, span: Span) -> Cell {
    let is_html = ["</", "<br", "[[", "]{"].into_iter().any(|sign| text.contains(sign));
    let cell = if is_html { html::read(text, span) } else { Cell::plain(span, text.trim()) };
    if !cell.text().contains('{') {
        return cell;
    }
    let pieces: Vec<Piece> = match cell.pieces() {
        [] if cell.is_plain() => with_holes(cell.text()),
        pieces => (pieces.iter())
            .flat_map(
                |piece| if let Piece::Text(text) = piece { with_holes(text) } else { vec![piece.clone()] },
            )
            .collect(),
    };
    if matches!(pieces[..], [] | [Piece::Text(_)]) { cell } else { cell.meaning(Content::Pieces(pieces)) }
}

fn with_holes(text: &str) -> Vec<Piece> {
    let (mut pieces, mut done, mut open, mut depth) = (Vec::new(), 0, 0, 0_usize);
    for (at, brace) in text.match_indices(['{', '}']) {
        if brace == "{" {
            (open, depth) = (if depth == 0 { at } else { open }, depth + 1);
            continue;
        }
        let is_outermost = depth == 1;
        depth = depth.saturating_sub(1);
        if !is_outermost {
            continue;
        }
        let inside = &text[open + 1..at];
        let inside =
            inside.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(inside).trim();
        // `{}` and `{0}` are blanks that some program fills in.
        if !inside.bytes().all(|byte| byte.is_ascii_digit()) {
            let before =
                text[done..open].strip_suffix('$').filter(|_| is_name(inside)).unwrap_or(&text[done..open]);
            let code = if is_name(inside) { typeable(slug(inside)) } else { inside.to_owned() };
            pieces.extend((!before.is_empty()).then(|| Piece::Text(before.to_owned())));
            pieces.push(Piece::Code { code, start: 0 });
            done = at + 1;
        }
    }
    pieces.extend((done < text.len()).then(|| Piece::Text(text[done..].to_owned())));
    pieces
}

/// A key as it was written, or the keys that lead to it.
fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|letter| letter.is_alphanumeric() || "_-./ ".contains(letter))
        && dice::parse(text).is_err()
}
