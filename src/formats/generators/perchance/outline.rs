//! A file's lines as a tree of lists, items and values.

use super::template::{outside_blocks, split_weight};
use crate::diagnostic::Diagnostic;
use crate::formats::generators::lists::{DEEPEST, refusal, too_deep};
use crate::source::{SourceFile, Span};
use rustc_hash::FxHashMap;
use unicode_ident::{is_xid_continue, is_xid_start};

pub type Id = usize;
pub const ROOT: Id = 0;

#[derive(Clone, Copy)]
pub enum Kind<'t> {
    /// With its weight. A list is an item that has items.
    Item(Option<&'t str>),
    /// `name = text`
    Value(&'t str),
    Function,
}

pub struct Node<'t> {
    /// An item's text, or what stands before the `=`.
    pub name: &'t str,
    pub kind: Kind<'t>,
    pub span: Span,
    /// The end of the last line under it.
    pub end: u32,
    pub parent: Id,
    pub items: Vec<Id>,
    /// Its values and functions.
    pub fields: Vec<Id>,
    /// Why it is not known what is under it.
    pub fault: Option<Box<Diagnostic>>,
}

/// A node comes after its parent.
pub struct Outline<'t> {
    pub nodes: Vec<Node<'t>>,
    by_name: FxHashMap<(Id, &'t str), Id>,
}

impl<'t> Outline<'t> {
    pub fn read(file: &'t SourceFile) -> Outline<'t> {
        let root = Node::new("", Kind::Item(None), file.span(0..0), ROOT);
        let mut outline = Outline { nodes: vec![root], by_name: FxHashMap::default() };
        // The nodes that the next line may be under, and the width of one whose lines are not ours to read.
        let (mut open, mut skipped, mut end) = (vec![ROOT], None, 0);
        for line in file.text.split_inclusive(['\n', '\r']) {
            end += line.len();
            let text = without_comment(line).trim();
            let width = indent(line);
            if text.is_empty() || skipped.is_some_and(|outer| width > outer) {
                continue;
            }
            // It holds the title and the picture of the generator's web page.
            skipped = (text == "$meta").then_some(width);
            if skipped.is_some() {
                continue;
            }
            let start = end - line.trim_start().len();
            let span = file.span(start..start + text.len());
            if let Some(fault) = indent_fault(width, open.len(), span) {
                for &id in &open[usize::from(open.len() > 1)..] {
                    outline.nodes[id].fault.get_or_insert_with(|| Box::new(fault.clone()));
                }
                continue;
            }
            open.truncate(width / 2 + 1);
            let (name, kind) = classify(text);
            skipped = matches!(kind, Kind::Function).then_some(width);
            open.iter().for_each(|&id| outline.nodes[id].end = span.end);
            open.push(outline.add(Node::new(name, kind, span, open[width / 2])));
        }
        outline
    }

    /// Of two with one name, the first item wins, but the last value.
    fn add(&mut self, node: Node<'t>) -> Id {
        let (id, key) = (self.nodes.len(), (node.parent, node.name));
        if let Kind::Item(_) = node.kind {
            self.nodes[node.parent].items.push(id);
            self.by_name.entry(key).or_insert(id);
        } else {
            self.nodes[node.parent].fields.push(id);
            self.by_name.insert(key, id);
        }
        self.nodes.push(node);
        id
    }

    pub fn child(&self, parent: Id, name: &str) -> Option<Id> {
        self.by_name.get(&(parent, name)).copied()
    }

    pub fn children(&self, parent: Id) -> impl Iterator<Item = Id> {
        self.nodes[parent].items.iter().chain(&self.nodes[parent].fields).copied()
    }

    /// What it gives in place of one of its items.
    pub fn output(&self, list: Id) -> Option<Id> {
        self.child(list, "$output").filter(|&id| !matches!(self.nodes[id].kind, Kind::Item(_)))
    }

    /// The node, and those that it is under.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| Some(self.nodes[id].parent)).take_while(|&id| id != ROOT)
    }
}

impl<'t> Node<'t> {
    fn new(name: &'t str, kind: Kind<'t>, span: Span, parent: Id) -> Node<'t> {
        Node { name, kind, span, end: span.end, parent, items: Vec::new(), fields: Vec::new(), fault: None }
    }

    /// The generator or plugin that it stands for.
    pub fn import(&self) -> Option<&'t str> {
        let Kind::Value(text) = self.kind else { return None };
        text.strip_prefix("{import:")?.strip_suffix('}').filter(|name| !name.contains(['}', '|']))
    }
}

pub fn is_name_letter(letter: char) -> bool {
    is_xid_continue(letter) || letter == '$'
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| is_xid_start(first) || "_$".contains(first))
        && word.chars().all(is_name_letter)
}

/// The `//` of a web address starts no comment, since no space comes before it.
pub fn without_comment(line: &str) -> &str {
    let mut starts = line.match_indices("//").map(|(at, _)| at);
    starts.find(|&at| at == 0 || line[..at].ends_with([' ', '\t'])).map_or(line, |at| &line[..at])
}

/// A tab counts as two spaces.
pub fn indent(line: &str) -> usize {
    let margin = line.chars().take_while(|mark| matches!(mark, ' ' | '\t' | '\u{a0}'));
    margin.map(|mark| if mark == '\t' { 2 } else { 1 }).sum()
}

fn indent_fault(width: usize, levels_open: usize, span: Span) -> Option<Diagnostic> {
    if width % 2 == 1 || width / 2 >= levels_open {
        let fault = refusal("this line's indent does not show which list it is in", span);
        return Some(fault.hint("indent an item by one tab, or two spaces, more than its list"));
    }
    (width / 2 > DEEPEST).then(|| too_deep(span))
}

pub fn classify(text: &str) -> (&str, Kind<'_>) {
    if let Some(header) = text.strip_prefix("async ").unwrap_or(text).strip_prefix("function ")
        && let Some((name, _)) = header.strip_suffix('{').and_then(|call| call.split_once('('))
        && is_name(name.trim())
    {
        return (name.trim(), Kind::Function);
    }
    if let Some((header, _)) = text.split_once("=>")
        && let Some((name, _)) = header.trim_end().strip_suffix(')').and_then(|call| call.split_once('('))
        && let name = name.strip_prefix("async ").unwrap_or(name).trim()
        && is_name(name)
    {
        return (name, Kind::Function);
    }
    if let Some((at, '=')) = outside_blocks(text).find(|(_, mark)| "=[{".contains(*mark))
        && let (name, value) = (text[..at].trim_end(), text[at + 1..].trim_start())
        && !name.is_empty()
        && !value.is_empty()
    {
        return (name, Kind::Value(value));
    }
    let (words, weight) = split_weight(text);
    (words.trim_end(), Kind::Item(weight))
}
