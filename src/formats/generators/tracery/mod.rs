//! Tracery's grammars.
//!
//! A `.json` is one if its texts have `#tags#` that name its own keys, or if it holds only texts and lists of
//! them, with a list called `origin`.

mod expansion;
mod modifiers;
mod rule;

use super::lists::{self, Gives, List, Names, Pick, Row, refusal};
use crate::diagnostic::Diagnostic;
use crate::formats::data::tree::{self, Entry, Node};
use crate::formats::{Depth, Document, Reader};
use crate::printed::table::unreadable;
use crate::source::SourceFile;
use expansion::Expansion;
use indexmap::IndexMap;
use rule::Part;

const START: &str = "origin";

/// A grammar is one object, but some dialects have a few among their rules.
const MOST_OBJECTS: usize = 200;

pub(in crate::formats) const READER: Reader =
    Reader { is_general: true, detect, ..Reader::new(&["json"], read) };

/// The later of two with one key.
fn entries(grammar: &Node) -> IndexMap<&str, &Entry> {
    grammar.entries().iter().map(|entry| (&*entry.key, entry)).collect()
}

fn rules(value: &Node) -> &[Node] {
    if value.is_list() { value.items() } else { std::slice::from_ref(value) }
}

fn detect(file: &SourceFile) -> bool {
    // These stop early in a file of nested objects, so that it is not parsed twice.
    let text = &*file.text;
    let may_be = (has_at_most(1, text) && text.contains("\"origin\""))
        || (has_at_most(MOST_OBJECTS, text) && text.split('#').skip(1).any(may_be_tag));
    let Some(grammar) = may_be.then(|| tree::read(file).ok()).flatten() else { return false };
    let entries = entries(&grammar);
    let texts = |entry: &Entry| rules(&entry.node).iter().all(|rule| rule.as_str().is_some());
    let flat = entries.values().filter(|entry| texts(entry)).count();
    let has_tag = |entry: &Entry, fits: &dyn Fn(&str) -> bool| {
        rules(&entry.node).iter().any(|rule| {
            let mut between = rule.text().split('#');
            between.next();
            between.next_back();
            between.any(|tag| tag.rsplit(']').next().and_then(|tag| tag.split('.').next()).is_some_and(fits))
        })
    };
    // Settings have an `origin` too, which is an address.
    let starts = |start: &&Entry| start.node.is_list() || has_tag(start, &|key| !key.contains(' '));
    (flat == entries.len() && entries.get(START).is_some_and(starts))
        || (flat * 2 >= entries.len()
            && entries.values().any(|entry| has_tag(entry, &|key| entries.contains_key(key))))
}

fn may_be_tag(between: &str) -> bool {
    !between.is_empty() && !between.contains('"')
}

fn has_at_most(objects: usize, json: &str) -> bool {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let mut openers = json.bytes().filter(|&byte| {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        byte == b'{' && !is_quoted
    });
    openers.nth(objects).is_none()
}

fn parse(rule: &Node) -> Result<Vec<Part<'_>>, Diagnostic> {
    let no_text = || {
        let hint = match rule.entries().iter().any(|entry| &*entry.key == "normal") {
            true => {
                "Tracery gives a blank for an object; put its `normal` text in its place, and any other form under a key of its own"
            }
            false => "a key takes a text in quotes, or a list of them",
        };
        refusal("this rule is not a text", rule.span).hint(hint)
    };
    rule::parse(rule.as_str().ok_or_else(no_text)?, rule.span)
}

fn read(file: &SourceFile, depth: Depth) -> Document {
    let grammar = match tree::read(file) {
        Ok(grammar) => grammar,
        Err(fault) => return Document::of_tables(Err(fault)),
    };
    let (entries, mut names, mut expansion) = (entries(&grammar), Names::default(), Expansion::default());
    // Of `Pet` and `pet`, the second is the one that code calls `pet`.
    let (exact, others): (Vec<&str>, Vec<&str>) = entries.keys().partition(|key| Names::usual(key) == **key);
    expansion.names = exact.into_iter().chain(others).map(|key| (key, names.give(key))).collect();
    let parsed: Vec<Vec<_>> =
        entries.values().map(|entry| rules(&entry.node).iter().map(parse).collect()).collect();
    for parts in parsed.iter().flatten().flatten() {
        rule::visit_changed(parts, &mut |key, is_popped| {
            *expansion.changed.entry(key).or_default() |= is_popped
        });
    }
    let mut all = Vec::new();
    for (entry, parsed) in entries.values().zip(parsed) {
        let row = |(rule, parts): (&Node, Result<Vec<Part>, Diagnostic>)| Row {
            span: rule.span,
            written: rule.as_str().unwrap_or("…").to_owned(),
            gives: parts.map_or_else(Gives::Refused, |parts| expansion.rule(&parts, rule.span)),
        };
        let rows: Vec<Row> = rules(&entry.node).iter().zip(parsed).map(row).collect();
        let span = entry.key_span.to(entry.node.span);
        let pick = match rows.is_empty() {
            true => {
                Pick::Refused(unreadable("this key has no rules", span).hint("for a blank, write `[\"\"]`"))
            }
            false => Pick::Equal,
        };
        all.push(List::new(&entry.key, &expansion.names[&*entry.key], span, pick, rows));
    }
    let helper =
        |name: &&str| Some(List::hidden(&format!("_{name}"), file.span(0..0), modifiers::function(name)?));
    all.extend(expansion.modifiers_used.iter().filter_map(helper));
    // Tracery's own marks show them in a roll.
    let faults = if depth == Depth::Check { expansion.warnings } else { Vec::new() };
    Document {
        faults,
        yields_names: true,
        default_table: entries.get_index_of(START),
        ..lists::document(all, None)
    }
}
