//! Whether a value is the rows of a table, told from a glance at it.

use super::fields::{self, ROWS, Rolls, WEIGHT};
use crate::formats::data::settings::is_address;
use crate::formats::data::tree::{Entry, Node, Value};
use crate::printed::notation::keys;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// `{"1-3": "rain"}`
    Keyed,
    /// `{"crow": 3}`
    Weighted,
    /// `[{"min": 1, "max": 3, "text": "rain"}]`, or rows with weights.
    Marked,
    /// `[[1, 3, "rain"]]` or `[["crow", 3]]`
    Tuples,
    /// Texts or objects, and no more.
    Bare,
}

/// `is_expected` if its key, or dice beside it, say that it is rows.
pub fn of(node: &Node, is_expected: bool) -> Option<Shape> {
    if let Some(pairs) = pairs(node) {
        let is_weight = |pair: &&Entry| matches!(pair.node.value, Value::Number(_));
        if is_keyed(&pairs, is_expected || fields::dice(node).is_some()) {
            return Some(Shape::Keyed);
        }
        if (is_expected || node.is_list()) && pairs.len() > 1 && pairs.iter().all(is_weight) {
            return Some(Shape::Weighted);
        }
    }
    let items = node.items();
    let most = |test: &dyn Fn(&Node) -> bool| {
        items.iter().take(200).filter(|item| test(item)).count() * 2 > items.len().min(200)
    };
    let is_tuple = |item: &Node| match item.items() {
        [first, last] | [first, _, last] => {
            is_scalar(first) && is_scalar(last) && is_number(first) != is_number(last)
        }
        _ => false,
    };
    if most(&|item| Rolls::of(item).is_some())
        || items.iter().any(|item| fields::field(item, WEIGHT).is_some_and(|weight| is_scalar(&weight.node)))
    {
        Some(Shape::Marked)
    } else if most(&is_tuple) {
        Some(Shape::Tuples)
    } else if most(&|item| {
        item.is_list()
            || holds_tables(item, is_expected)
            || is_address(item.text())
            || is_drawing(item.text())
    }) {
        None
    } else {
        let has_words =
            |node: &Node| node.as_str().is_some() || node.items().iter().any(|item| item.as_str().is_some());
        let is_result = |item: &Node| {
            has_words(item) || item.children().any(has_words) || (is_expected && is_scalar(item))
        };
        items.iter().any(is_result).then_some(Shape::Bare)
    }
}

/// The entries of an object, or of a list such as `- 1-3: rain`.
pub fn pairs(node: &Node) -> Option<Vec<&Entry>> {
    if node.is_map() {
        return Some(node.entries().iter().collect());
    }
    let only = |item| if let [only] = Node::entries(item) { Some(only) } else { None };
    let pairs: Vec<&Entry> = node.items().iter().map(only).collect::<Option<_>>()?;
    pairs.iter().any(|pair| pair.key != pairs[0].key).then_some(pairs)
}

pub fn is_scalar(node: &Node) -> bool {
    !node.is_list() && !node.is_map() && !node.is_null()
}

fn is_number(node: &Node) -> bool {
    fields::is_roll(node.text())
}

/// Numbers also key records by their ids, and lists of spells by their levels.
fn is_keyed(pairs: &[&Entry], is_expected: bool) -> bool {
    let rows: Vec<&Entry> = pairs.iter().copied().filter(|pair| fields::is_roll(&pair.key)).collect();
    let is_told = |pair: &&&Entry| !fields::is_roll(&pair.key) && !fields::is_aside(&pair.key);
    if rows.is_empty()
        || pairs.iter().filter(is_told).any(|pair| !is_scalar(&pair.node) && !pair.node.is_null())
    {
        return false;
    }
    let has_ranges = rows.iter().any(|row| row.key.parse::<i64>().is_err());
    let lowest = rows.iter().filter_map(|row| keys::parse(&row.key)?.first()).min();
    let are_tables = rows.iter().all(|row| row.node.is_list() || holds_tables(&row.node, false));
    let starts_as_dice = lowest.is_some_and(|lowest| lowest <= 4 || [11, 111].contains(&lowest));
    let are_many = rows.len() > 1 && rows.len() >= pairs.iter().filter(is_told).count();
    match are_tables && !has_ranges {
        true => false,
        false => is_expected || (starts_as_dice && (are_many || rows.len() == pairs.len())),
    }
}

/// Whether an object is there for the tables in it, unlike a monster that has a list of languages.
/// Where a row `is_expected`, a short list beside its name is only a field.
fn holds_tables(item: &Node, is_expected: bool) -> bool {
    let is_filled = |entry: &&Entry| {
        !fields::is_aside(&entry.key)
            && !fields::is(&entry.key, fields::RANGE)
            && entry.node.children().next().is_some()
    };
    let mut inner = item.entries().iter().filter(is_filled);
    let is_named = |entry: &Entry| fields::is(&entry.key, ROWS) || fields::is(&entry.key, fields::HOLDERS);
    let has_rows = |node: &Node| {
        node.items().first().is_some_and(|row| Rolls::of(row).is_some())
            || node.entries().first().is_some_and(|row| fields::is_roll(&row.key))
    };
    let others =
        item.entries().iter().filter(|entry| is_scalar(&entry.node) && !fields::is_aside(&entry.key));
    let others = others.count();
    let is_field = |node: &Node| is_expected && others > 0 && (1..=4).contains(&node.items().len());
    let is_spare = |node: &Node| others <= 2 && !is_field(node);
    inner.any(|entry| is_spare(&entry.node) || is_named(entry) || has_rows(&entry.node))
}

/// A line of a map that is drawn in signs.
fn is_drawing(text: &str) -> bool {
    text.len() >= 8 && text.bytes().filter(|byte| b"#.~=|+".contains(byte)).count() * 2 > text.len()
}
