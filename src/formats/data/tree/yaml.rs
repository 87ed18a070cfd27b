//! YAML, from its parser's events.

use super::{Entry, MAX_DEPTH, Node, Room, Value, invalid, too_deep};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_saphyr::granit_parser::{Event, Marker, Parser, ScalarStyle};

/// How much all of a file's aliases may stand for. A value counts as one, and so does each byte of its text.
const MAX_REPEATED: usize = 10_000_000;

/// A value, with what it would come to if its aliases were written out.
#[derive(Clone)]
struct Measured {
    node: Node,
    size: usize,
    height: usize,
}

/// A list or an object whose end has not come.
struct Open {
    start: u32,
    anchor: usize,
    children: Vec<Node>,
    size: usize,
    height: usize,
}

/// `base` is the offset of the text's first byte.
pub fn read(text: &str, base: u32, room: &mut Room) -> Result<Vec<Node>, Diagnostic> {
    let offset = |marker: &Marker| base + marker.byte_offset().unwrap_or(0).min(text.len()) as u32;
    let (mut documents, mut open): (Vec<Node>, Vec<Open>) = Default::default();
    let (mut anchors, mut repeated): (FxHashMap<usize, Measured>, usize) = Default::default();
    for event in Parser::new_from_str(text) {
        let (event, place) = event.map_err(|error| {
            let at = offset(error.marker());
            invalid("YAML", &error.info(), Span::new(at, at)).hint(
                "line up the items of each list, and put quotes round text that has signs such as `:` in it",
            )
        })?;
        let span = Span::new(offset(&place.start), offset(&place.end));
        let (anchor, done) = match event {
            Event::SequenceStart { anchor_id: anchor, .. }
            | Event::MappingStart { anchor_id: anchor, .. } => {
                if open.len() == MAX_DEPTH {
                    return Err(too_deep(span));
                }
                open.push(Open { start: span.start, anchor, children: Vec::new(), size: 1, height: 1 });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Open { start, anchor, children, size, height }) = open.pop() else { continue };
                // A block ends only where the next thing starts.
                let last = children.last().map_or(span.end, |last| last.span.end);
                let span = Span::new(start, if span.start == span.end { last } else { span.end }.max(start));
                let is_list = matches!(event, Event::SequenceEnd { .. });
                let value = if is_list { Value::List(children.into()) } else { map(&children) };
                (anchor, Measured { node: Node { span, value }, size, height })
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_text = !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|tag| tag.suffix() == "str");
                let size = value.len() + 1;
                let value = if is_text { Value::Text((*value).into()) } else { plain(&value) };
                (anchor_id, Measured { node: Node { span, value }, size, height: 0 })
            }
            Event::Alias { anchor_id, .. } => {
                let inside = || invalid("YAML", "this alias is inside what it stands for", span);
                let mut same = anchors.get(&anchor_id).ok_or_else(inside)?.clone();
                (same.node.span, repeated) = (span, repeated + same.size);
                if repeated > MAX_REPEATED {
                    let message = "this file's aliases repeat more than the limit of 10,000,000 characters";
                    return Err(Diagnostic::limit(message).at(span));
                }
                if open.len() + same.height > MAX_DEPTH {
                    return Err(too_deep(span));
                }
                (0, same)
            }
            _ => continue,
        };
        room.take(span)?;
        if anchor != 0 {
            anchors.insert(anchor, done.clone());
        }
        match open.last_mut() {
            Some(outer) => {
                (outer.size, outer.height) = (outer.size + done.size, outer.height.max(done.height + 1));
                outer.children.push(done.node);
            }
            None => documents.extend(Some(done.node).filter(|node| !node.is_null())),
        }
    }
    Ok(documents)
}

/// What has no quotes. `No` and `Off` stay words.
fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ if text.ends_with(|last: char| last.is_ascii_digit()) && text.parse::<f64>().is_ok() => {
            Value::Number(text.into())
        }
        _ => Value::Text(text.into()),
    }
}

/// From keys and values by turns. `<<` brings in those entries of other objects that it lacks.
fn map(children: &[Node]) -> Value {
    let (mut entries, mut merged): (Vec<Entry>, Vec<&Entry>) = Default::default();
    for [key, node] in children.as_chunks().0 {
        match key.text() {
            "<<" => merged.extend([node].into_iter().chain(node.items()).flat_map(Node::entries)),
            text => entries.push(Entry { key: text.into(), key_span: key.span, node: node.clone() }),
        }
    }
    if !merged.is_empty() {
        let mut keys: FxHashSet<_> = entries.iter().map(|entry| entry.key.clone()).collect();
        entries.splice(..0, merged.into_iter().filter(|entry| keys.insert(entry.key.clone())).cloned());
    }
    Value::Map(entries.into())
}
