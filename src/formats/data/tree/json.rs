//! JSON. The parser gives no places, so a cursor steps over each value that it has accepted.

use super::{Entry, MAX_DEPTH, Node, Room, Value, invalid, too_deep};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// `base` is the offset of the text's first byte. No room is taken if it fails.
pub fn read(text: &str, base: u32, room: &mut Room) -> Result<Vec<Node>, Diagnostic> {
    let (items, entries) = (Vec::new(), Vec::new());
    let mut cursor = Cursor { text, base, at: 0, depth: 0, room: *room, items, entries, fault: None };
    let mut parser = serde_json::Deserializer::from_str(text);
    let read = (&mut cursor).deserialize(&mut parser).and_then(|node| parser.end().map(|()| node));
    let node =
        read.map_err(|error| cursor.fault.take().unwrap_or_else(|| syntax_fault(text, base, &error)))?;
    *room = cursor.room;
    Ok(vec![node])
}

fn syntax_fault(text: &str, base: u32, error: &serde_json::Error) -> Diagnostic {
    let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = (line + error.column()).min(text.trim_end().len()).saturating_sub(1);
    let why = error.to_string();
    let why =
        why.split(" at line ").next().unwrap_or_default().replace("EOF while parsing", "it ends inside");
    invalid("JSON", &why, Span::new(base + at as u32, base + at as u32 + 1))
        .hint("look for a missing comma, quote or bracket here or just before")
}

/// With spaces for its comments, and for any comma before a closing bracket.
pub fn without_extras(text: &str) -> String {
    let (mut bytes, mut at, mut comma) = (text.as_bytes().to_vec(), 0, None);
    while let Some(&byte) = bytes.get(at) {
        let mut length = 1;
        match (byte, bytes.get(at + 1)) {
            (b'/', Some(&second @ (b'/' | b'*'))) if !text[..at].ends_with([':', '/']) => {
                let end = if second == b'/' { "\n" } else { "*/" };
                length = text[at + 2..].find(end).map_or(text.len() - at, |inside| 2 + inside + end.len());
                bytes[at..at + length].fill(b' ');
            }
            (b'"' | b'\'', _) if byte == b'"' || text[..at].trim_end().ends_with(['[', '{', ',', ':']) => {
                (length, comma) = (quoted_length(&bytes[at..]), None);
            }
            (b',', _) => comma = Some(at),
            (b']' | b'}', _) => comma.take().into_iter().for_each(|comma| bytes[comma] = b' '),
            _ if byte.is_ascii_whitespace() => {}
            _ => comma = None,
        }
        at += length;
    }
    String::from_utf8(bytes).expect("only whole characters were blanked")
}

/// Of the string that `bytes` start with.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while let Some(skipped) = bytes.get(at..).and_then(|rest| memchr::memchr2(bytes[0], b'\\', rest)) {
        if bytes[at + skipped] != b'\\' {
            return at + skipped + 1;
        }
        at += skipped + 2;
    }
    bytes.len()
}

struct Cursor<'t> {
    text: &'t str,
    base: u32,
    at: usize,
    depth: usize,
    room: Room,
    /// Those of the lists and objects that are open.
    items: Vec<Node>,
    entries: Vec<Entry>,
    fault: Option<Diagnostic>,
}

impl<'t> Cursor<'t> {
    fn skip_to_token(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += rest.iter().take_while(|&&byte| byte <= b' ' || byte == b',' || byte == b':').count();
    }

    fn here(&self) -> Span {
        Span::new(self.base + self.at as u32, self.base + self.at as u32 + 1)
    }

    fn stop<E: Error>(&mut self, fault: Diagnostic) -> E {
        self.fault = Some(fault);
        E::custom("")
    }

    /// A number, a truth or null.
    fn word(&mut self) -> &'t str {
        let rest = &self.text[self.at..];
        let length =
            rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        self.at += length;
        &rest[..length]
    }

    fn open<E: Error>(&mut self) -> Result<(), E> {
        if self.depth == MAX_DEPTH {
            return Err(self.stop(too_deep(self.here())));
        }
        (self.depth, self.at) = (self.depth + 1, self.at + 1);
        Ok(())
    }

    fn close(&mut self) {
        self.skip_to_token();
        (self.depth, self.at) = (self.depth - 1, self.text.len().min(self.at + 1));
    }
}

impl<'de> DeserializeSeed<'de> for &mut Cursor<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        self.skip_to_token();
        let start = self.here();
        self.room.take(start).map_err(|fault| self.stop(fault))?;
        let value = parser.deserialize_any(&mut *self)?;
        Ok(Node { span: Span::new(start.start, self.here().start), value })
    }
}

impl<'de> Visitor<'de> for &mut Cursor<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        self.word();
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        self.word();
        Ok(Value::Bool(truth))
    }

    fn visit_i64<E>(self, _: i64) -> Result<Value, E> {
        Ok(Value::Number(self.word().into()))
    }

    fn visit_u64<E>(self, _: u64) -> Result<Value, E> {
        Ok(Value::Number(self.word().into()))
    }

    fn visit_f64<E>(self, _: f64) -> Result<Value, E> {
        Ok(Value::Number(self.word().into()))
    }

    /// It has no escapes.
    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Value, E> {
        self.at += text.len() + 2;
        Ok(Value::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        self.at += quoted_length(&self.text.as_bytes()[self.at..]);
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<L: SeqAccess<'de>>(self, mut list: L) -> Result<Value, L::Error> {
        self.open()?;
        let first = self.items.len();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            self.items.push(item);
        }
        self.close();
        Ok(Value::List(self.items.drain(first..).collect()))
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Value, M::Error> {
        self.open()?;
        let first = self.entries.len();
        while let Some(Node { span: key_span, value: Value::Text(key) }) = map.next_key_seed(&mut *self)? {
            let node = map.next_value_seed(&mut *self)?;
            self.entries.push(Entry { key, key_span, node });
        }
        self.close();
        Ok(Value::Map(self.entries.drain(first..).collect()))
    }
}
