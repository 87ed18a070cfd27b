//! The values in a file of JSON or YAML, in order and with their places.

mod json;
mod yaml;

use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::number::Number;
use crate::source::{SourceFile, Span};
use ecow::EcoString;
use indexmap::IndexMap;
use std::ops::{Index, Range};
use std::path::Path;
use std::rc::Rc;

/// How many lists and objects may be one inside another. So a tree may be walked by recursion.
const MAX_DEPTH: usize = 100;
const MAX_VALUES: usize = 10_000_000;

/// It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Node {
    /// With its quotes or brackets.
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    /// As it was written.
    Number(EcoString),
    Text(EcoString),
    List(Rc<[Node]>),
    /// A key may come twice.
    Map(Rc<[Entry]>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: EcoString,
    pub key_span: Span,
    pub node: Node,
}

impl Node {
    /// Of two with one key, the later.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().rev().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    /// Empty unless it is an object.
    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The items of a list, or the values of an object.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.items().iter().chain(self.entries().iter().map(|entry| &entry.node))
    }

    /// `None` unless it is a text.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// A text, a number or a truth as it was written. Empty for anything else.
    pub fn text(&self) -> &str {
        match &self.value {
            Value::Text(text) | Value::Number(text) => text,
            Value::Bool(true) => "true",
            Value::Bool(false) => "false",
            _ => "",
        }
    }

    /// It may be in quotes.
    pub fn number(&self) -> Option<Number> {
        let text = self.text().trim();
        text.parse().ok().map(Number::Small).or_else(|| Number::parse(text).ok()?)
    }

    /// A whole number that can be added to without overflow.
    pub fn whole(&self) -> Option<i64> {
        self.number()?.small().filter(|whole| whole.unsigned_abs() < 1 << 62)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self.value, Value::Bool(true))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }
}

/// Null if there is no such key.
impl Index<&str> for Node {
    type Output = Node;

    fn index(&self, key: &str) -> &Node {
        self.get(key).unwrap_or(&Node { span: Span::NONE, value: Value::Null })
    }
}

/// The whole of a file. Several documents of YAML, or the lines of a database, are given as a list.
pub fn read(file: &SourceFile) -> Result<Node, Diagnostic> {
    let list = |all: Vec<Node>| Node { span: file.span(0..file.text.len()), value: Value::List(all.into()) };
    let mut room = Room(MAX_VALUES);
    if has_extension(file, "db") {
        return database(file, &mut room).map(list);
    }
    let mut documents = documents(file, 0..file.text.len(), &mut room)?;
    Ok(if documents.len() == 1 { documents.remove(0) } else { list(documents) })
}

pub fn has_extension(file: &SourceFile, extension: &str) -> bool {
    Path::new(&file.name).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// NeDB adds a line for each change, so the last with an id stands.
fn database(file: &SourceFile, room: &mut Room) -> Result<Vec<Node>, Diagnostic> {
    let (mut latest, mut start): (IndexMap<Result<EcoString, usize>, Node>, usize) = Default::default();
    for line in file.text.split_inclusive('\n') {
        for document in documents(file, start..start + line.len(), room)? {
            latest.insert(document.get("_id").map(|id| id.text().into()).ok_or(start), document);
        }
        start += line.len();
    }
    Ok(latest.into_values().filter(|document| !document["$$deleted"].is_true()).collect())
}

/// Files in use have raw control characters, comments, spare commas and bare keys. Blanking keeps every place.
fn documents(file: &SourceFile, bytes: Range<usize>, room: &mut Room) -> Result<Vec<Node>, Diagnostic> {
    let (text, base) = (&file.text[bytes.clone()], file.span(bytes).start);
    let is_yaml = has_extension(file, "yml") || has_extension(file, "yaml");
    let as_yaml = |room: &mut Room| {
        yaml::read(&blanked(text, |letter| letter.is_control() && !letter.is_whitespace()), base, room)
    };
    let start = text.trim_start();
    if !start.starts_with(['{', '[']) && (is_yaml || !(start.starts_with("//") || start.starts_with("/*"))) {
        return as_yaml(room);
    }
    match json::read(text, base, room) {
        Err(fault) if fault.code == Code::UnreadableTable => {}
        read => return read,
    }
    if is_yaml {
        return as_yaml(room);
    }
    let mended = blanked(&json::without_extras(text), char::is_control);
    json::read(&mended, base, room).or_else(|fault| match fault.code {
        Code::UnreadableTable => yaml::read(&mended, base, room).map_err(|_| fault),
        _ => Err(fault),
    })
}

fn blanked(text: &str, is_unwanted: impl Fn(char) -> bool) -> String {
    let (mut kept, mut done) = (String::with_capacity(text.len()), 0);
    for (at, letter) in text.match_indices(is_unwanted) {
        kept.extend([&text[done..at], &"    "[..letter.len()]]);
        done = at + letter.len();
    }
    kept + &text[done..]
}

/// How many more values the file may have.
#[derive(Clone, Copy)]
struct Room(usize);

impl Room {
    fn take(&mut self, span: Span) -> Result<(), Diagnostic> {
        let too_many =
            || Diagnostic::limit("this file has more than the limit of 10,000,000 values").at(span);
        self.0 = self.0.checked_sub(1).ok_or_else(too_many)?;
        Ok(())
    }
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::limit(format!("lists and objects are nested more than the limit of {MAX_DEPTH} deep"))
        .at(span)
}

fn invalid(language: &str, why: &str, span: Span) -> Diagnostic {
    let why = if why.len() > 200 { excerpt(why).to_string() } else { why.to_owned() };
    Diagnostic::error(format!("this is not valid {language}: {why}")).code(Code::UnreadableTable).at(span)
}
