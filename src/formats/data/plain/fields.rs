//! What the keys of an object say, by the words that people use for them.

use crate::formats::data::tree::{Entry, Node};
use crate::printed::notation::die::Die;
use crate::printed::notation::header::Header;
use crate::printed::notation::keys;

/// Each is in lower case, with nothing between its words.
pub type Words = &'static [&'static str];

pub const NAME: Words = &["name", "title", "tablename", "displayname", "label"];
#[rustfmt::skip]
pub const ROWS: Words = &[
    "rows", "entries", "results", "table", "items", "values", "options", "outcomes", "choices", "list", "data",
    "elements", "contents", "roll", "rolls", "weights", "subtable",
];
/// In a row, these hold what to pick from. Its `items` may all be meant.
pub const CHOICES: Words = &["table", "subtable", "options", "choices", "oneof"];
/// They add nothing to a name.
pub const HOLDERS: Words = &["tables", "subtables", "categories", "oracles", "data"];
#[rustfmt::skip]
pub const DICE: Words = &[
    "dice", "die", "formula", "dietype", "dicetype", "diesize", "dicesize", "sides", "dicestring", "diceexpression",
    "dicenotation", "diceformula", "rollformula", "diceroll", "dieroll",
];
pub const DICE_COUNT: Words = &["numdice", "dicecount", "numberofdice"];
pub const ROLL: Words = &["roll", "rolls", "dieroll", "diceroll", "rollrange", "dicerange"];
/// Only their numbers show whether these are rolls, and not a weapon's reach or a count of wolves.
pub const RANGE: Words = &["range"];
pub const LOW: Words =
    &["min", "low", "from", "floor", "minroll", "rollmin", "rangemin", "start", "lower", "minimum", "lo"];
pub const HIGH: Words = &[
    "max", "high", "to", "ceiling", "maxroll", "rollmax", "rangemax", "end", "upper", "maximum", "hi", "upto",
];
pub const WEIGHT: Words = &["weight", "w", "probability", "prob", "frequency", "freq", "odds", "likelihood"];
pub const CHANCE: Words = &["chance", "percent", "percentage"];
/// They tell of the file or the table.
pub const ABOUT: Words = &["meta", "metadata", "info"];
pub const HEADERS: Words = &["headers", "columns"];
/// They are neither tables nor results.
#[rustfmt::skip]
const ASIDE: Words = &[
    "id", "uuid", "tags", "keywords", "author", "authors", "creator", "contributors", "credits", "license", "img", "icon",
    "flags", "drawn", "aliases", "meta", "metadata", "include", "exclude", "ignore", "extends", "plugins", "files",
    "required", "enum", "imports", "headers", "columns",
];

pub fn is(key: &str, words: Words) -> bool {
    let letters = || key.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase());
    let first = letters().next();
    words.iter().any(|word| word.bytes().next() == first && letters().eq(word.bytes()))
}

pub fn is_aside(key: &str) -> bool {
    key.starts_with(['_', '$']) || is(key, ASIDE)
}

pub fn field(node: &Node, words: Words) -> Option<&Entry> {
    node.entries().iter().find(|entry| is(&entry.key, words) && !entry.node.is_null())
}

/// The object, and those in it that tell of it.
pub fn with_about(node: &Node) -> impl Iterator<Item = &Node> {
    [node].into_iter().chain(field(node, ABOUT).map(|about| &about.node))
}

pub fn name(node: &Node) -> Option<&str> {
    with_about(node).find_map(|node| field(node, NAME)?.node.as_str()).filter(|name| !name.trim().is_empty())
}

/// The dice that an object states, as a column's header would have them, and where.
pub fn dice(node: &Node) -> Option<(String, &Node)> {
    with_about(node).find_map(|node| {
        let stated = node.entries().iter().find(|Entry { key, node, .. }| {
            let is_dice = || matches!(Header::read(node.text()), Header::Die(..));
            !node.text().is_empty() && (is(key, DICE) || (is(key, ROLL) && is_dice()))
        });
        let stated = &stated?.node;
        let count = field(node, DICE_COUNT).map_or("", |count| count.node.text());
        let letter = if stated.whole().is_some() { "d" } else { "" };
        let count = if stated.text().starts_with('d') || !letter.is_empty() { count } else { "" };
        Some(([count, letter, numeral(stated)].concat(), stated))
    })
}

/// Whether it is meant as a roll, though it may be mistyped.
pub fn is_roll(key: &str) -> bool {
    let is_mistyped = || key.starts_with(char::is_numeric) && !key.contains(char::is_alphabetic);
    key.contains(char::is_numeric) && (is_mistyped() || keys::parse(key).is_some())
}

/// Some programs write every number with a point.
fn numeral(node: &Node) -> &str {
    node.text().strip_suffix(".0").unwrap_or(node.text())
}

/// The fields of a row that say which rolls give it.
pub enum Rolls<'n> {
    One(&'n Entry),
    Ends(Option<&'n Entry>, Option<&'n Entry>),
}

impl<'n> Rolls<'n> {
    pub fn of(row: &'n Node) -> Option<Rolls<'n>> {
        let is_numbers = |node: &Node| match node.children().next() {
            Some(first) => is_roll(numeral(first)),
            None => is_roll(numeral(node)),
        };
        let is_named = |key: &str| is(key, ROLL) || is(key, RANGE) || Die::single(key).is_some();
        let one = row.entries().iter().find(|entry| is_named(&entry.key) && is_numbers(&entry.node));
        one.map(Rolls::One).or_else(|| Rolls::ends(row))
    }

    pub fn ends(row: &'n Node) -> Option<Rolls<'n>> {
        let end = |words: Words| field(row, words).filter(|end| !end.node.text().is_empty());
        let (low, high) = (end(LOW), end(HIGH));
        [low, high].iter().flatten().any(|end| end.node.whole().is_some()).then_some(Rolls::Ends(low, high))
    }

    /// As a printed table would have it. Two numbers are the ends of a range, unless rolls `are_listed` one by one.
    pub fn text(&self, are_listed: bool) -> String {
        let between = |low: &Node, high: &Node| match (numeral(low), numeral(high)) {
            (low, high) if low == high => low.to_owned(),
            (low, high) => format!("{low} to {high}"),
        };
        match self {
            Rolls::Ends(Some(low), Some(high)) => between(&low.node, &high.node),
            Rolls::Ends(Some(low), None) => format!("{}+", numeral(&low.node)),
            Rolls::Ends(None, high) => format!("{} or less", high.map_or("", |high| numeral(&high.node))),
            Rolls::One(Entry { node, .. }) => match node.items() {
                [low, high] if high.is_null() => format!("{}+", numeral(low)),
                [low, high] if !are_listed => between(low, high),
                [] if node.is_map() => {
                    Rolls::ends(node).map_or_else(|| "?".to_owned(), |ends| ends.text(false))
                }
                [] => numeral(node).to_owned(),
                all => all.iter().map(numeral).collect::<Vec<&str>>().join(", "),
            },
        }
    }
}
