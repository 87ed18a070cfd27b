//! Hidden tables, for lists and items that are not known until the roll.
//!
//! Such a node is `{node: n}`, and each fact about it is row `n` of a table. A consumable list also has a `deck`,
//! under which the memory keeps what is left of it. A selection is a vector. `()` stands for what is not there.

use super::outline::{Id, Kind, Outline, ROOT};
use super::template::MARKS;
use super::translate::{Translated, Translator, bare_name};
use crate::english;
use crate::formats::generators::code::{self, remember, vector};
use crate::formats::generators::lists::{Gives, List, Pick, Row};
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

/// Functions in our own code, parted by blank lines. Each is `name(parameters) :> body`, after any comments.
const HELPERS: [&str; 2] = [include_str!("helpers.txt"), include_str!("words.txt")];

/// Where the memory keeps the item that has just been drawn.
pub const PICKED: &str = "<(0)>";

pub enum Entry {
    Node(Id),
    Bare(Id),
    /// Code for a quoted text, with the line that it is on.
    Quoted(Id, String),
}

/// A list's items have numbers in a row.
#[derive(Default)]
pub struct Numbers {
    entries: Vec<Entry>,
    nodes: FxHashMap<Id, usize>,
    bare: FxHashMap<Id, usize>,
}

impl Numbers {
    /// The first row of each table is a blank, for a selection that is consumed.
    pub fn add(&mut self, entry: Entry) -> usize {
        self.entries.push(entry);
        self.entries.len() + 1
    }

    /// Anything in the same list of the file can be reached from it, so all of that is numbered.
    pub fn of(&mut self, id: Id, outline: &Outline) -> usize {
        let top = outline.lineage(id).last().filter(|_| !self.nodes.contains_key(&id));
        let mut waiting: std::collections::VecDeque<Id> = top.into_iter().collect();
        while let Some(next) = waiting.pop_front() {
            let number = self.add(Entry::Node(next));
            self.nodes.insert(next, number);
            waiting.extend(outline.children(next));
        }
        self.nodes[&id]
    }

    pub fn of_bare(&mut self, id: Id, outline: &Outline) -> usize {
        self.of(id, outline);
        let number = self.bare.get(&id).copied().unwrap_or_else(|| self.add(Entry::Bare(id)));
        *self.bare.entry(id).or_insert(number)
    }
}

pub fn helper(name: &str, arguments: &[&str]) -> String {
    format!("_{name}()({})", arguments.join(", "))
}

pub fn fact(name: &str, number: &str) -> String {
    format!("_{name}[{number}]")
}

impl Translator<'_> {
    /// Adds the hidden tables that `lists` lead to.
    pub fn add_runtime(&mut self, lists: &mut Vec<List>, translated: &[Translated], span: Span) {
        let (mut seen, mut done) = (FxHashSet::default(), 0);
        while let Some(list) = lists.get(done) {
            let weights = if let Pick::Weighted(weights) = &list.pick { &weights[..] } else { &[] };
            let rows = list
                .rows
                .iter()
                .filter_map(|row| if let Gives::Code(code) = &row.gives { Some(code) } else { None });
            let words =
                rows.chain(weights).flat_map(|code| code::words(code)).filter(|word| word.starts_with('_'));
            let wanted: Vec<String> =
                words.map(str::to_owned).filter(|word| seen.insert(word.clone())).collect();
            for name in wanted {
                let function = function(&name).map(|code| {
                    // With no place of its own, an error in it is at the row that used it.
                    List { span, ..List::hidden(&name, Span::NONE, code) }
                });
                lists.extend(function.or_else(|| self.facts(&name, translated, span)));
            }
            done += 1;
        }
    }

    fn facts(&mut self, name: &str, translated: &[Translated], span: Span) -> Option<List> {
        let mut rows = vec![Row { span, written: String::new(), gives: self.fact(name, None, translated)? }];
        for index in 0..self.numbers.entries.len() {
            let (Entry::Node(id) | Entry::Bare(id) | Entry::Quoted(id, _)) = self.numbers.entries[index];
            let Row { span, written, .. } = &translated[id].row;
            rows.push(Row {
                span: *span,
                written: written.clone(),
                gives: self.fact(name, Some(index), translated)?,
            });
        }
        Some(List::new("", name, span, Pick::Equal, rows))
    }

    /// It is 0 where it does not apply.
    fn fact(&mut self, name: &str, entry: Option<usize>, translated: &[Translated]) -> Option<Gives> {
        let (outline, number) = (self.outline, |number: usize| Gives::Text(number.to_string()));
        let (id, is_bare) = match entry.map(|index| &self.numbers.entries[index]) {
            Some(Entry::Node(id)) => (*id, false),
            Some(Entry::Bare(id)) => (*id, true),
            Some(Entry::Quoted(_, text)) if matches!(name, "_own" | "_shown") => {
                return Some(Gives::Code(text.clone()));
            }
            _ => {
                let others = [
                    "_own", "_shown", "_first", "_count", "_uneven", "_parent", "_output", "_fields",
                    "_held", "_written",
                ];
                return (others.contains(&name) || name == "_odds")
                    .then(|| number(usize::from(name == "_odds")));
            }
        };
        let (node, line) = (&outline.nodes[id], &translated[id]);
        let number_of = |id: Option<Id>| number(id.map_or(0, |id| self.numbers.nodes[&id]));
        Some(match name {
            "_first" | "_count" if let Some(fault) = &node.fault => Gives::Refused((**fault).clone()),
            "_own" if matches!(node.kind, Kind::Value(_)) => Gives::Text(node.name.to_owned()),
            "_shown" if is_bare && !node.items.is_empty() => Gives::Code(code::call(&bare_name(id))),
            "_shown" if !is_bare && let Some(rolled) = self.rolled(id) => Gives::Code(rolled),
            "_own" | "_shown" => line.row.gives.clone(),
            "_written" => Gives::Text(line.row.written.clone()),
            "_first" => number_of(node.items.first().copied()),
            "_count" => number(node.items.len()),
            "_uneven" => number(
                node.items
                    .iter()
                    .filter(|&&item| translated[item].weight.as_deref().ok() != Some("1"))
                    .count(),
            ),
            "_odds" => match &line.weight {
                Ok(weight) if weight == "1" => number(1),
                weight => weight.clone().map_or_else(Gives::Refused, Gives::Code),
            },
            "_parent" => number_of(Some(node.parent).filter(|&parent| parent != ROOT)),
            "_output" => number_of(outline.output(id).filter(|_| !is_bare)),
            "_fields" if outline.children(id).next().is_some() => {
                let named = outline
                    .children(id)
                    .filter(|&child| outline.child(id, outline.nodes[child].name) == Some(child));
                let pair = |child: Id| {
                    vector([code::text(outline.nodes[child].name), self.numbers.nodes[&child].to_string()])
                };
                Gives::Code(format!("core:dictionary({})", vector(named.map(pair))))
            }
            "_held" if let Some(held) = &line.held => held.clone(),
            "_held" if !matches!(node.kind, Kind::Item(_)) => match self.named(id) {
                Ok(value) => Gives::Code(vector([self.any(value)])),
                Err(fault) => Gives::Refused(fault.at(node.span)),
            },
            _ => number(0),
        })
    }
}

fn function(name: &str) -> Option<String> {
    let definitions = HELPERS.iter().flat_map(|file| file.split("\n\n")).map(|definition| {
        definition.lines().filter(|line| !line.starts_with("//")).collect::<Vec<&str>>().join("\n")
    });
    let code = definitions
        .filter_map(|code| code.strip_prefix(name).map(str::to_owned))
        .find(|code| code.starts_with('('))?;
    let marked = ["ARTICLE", "CAPITAL", "PLURAL"].iter().zip(MARKS);
    let code = marked.fold(code, |code, (word, mark)| code.replace(word, &code::text(&mark.to_string())));
    let code = code.split("\\\n").map(str::trim_start).collect::<String>();
    let code = code.replace("IRREGULAR_NOUNS", &code::text(&english::irregular_nouns()));
    Some(code.replace("PICKED", PICKED).replace("REMEMBER", &remember("_key", "_new")))
}
