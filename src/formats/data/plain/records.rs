//! Lists that are each the fields of one thing, as in `Spark: [fire, 60 feet, 1d6]`. Together they are one table.
//!
//! They must be of one length. Unless the file has `headers`, there must be three or more, with a number or
//! dice in the same place in each.

use super::fields;
use super::shape::{self, Shape};
use crate::dice;
use crate::formats::data::tree::Node;

const MOST_FIELDS: usize = 30;

/// The names that a file gives its columns.
pub fn headers(root: &Node) -> &[Node] {
    fields::with_about(root)
        .find_map(|node| fields::field(node, fields::HEADERS))
        .map_or(&[], |all| all.node.items())
}

/// That of the table whose rows they are, if `node` holds nothing else.
pub fn shape(node: &Node, headers: &[Node]) -> Option<Shape> {
    let pairs = shape::pairs(node);
    let lists: Vec<&[Node]> = match &pairs {
        Some(pairs) => pairs.iter().map(|pair| pair.node.items()).collect(),
        None => node.items().iter().map(Node::items).collect(),
    };
    let width = lists.first()?.len();
    let is_flat =
        |list: &&[Node]| list.len() == width && list.iter().all(|field| field.children().next().is_none());
    if lists.len() < 2 || !(2..=MOST_FIELDS).contains(&width) || !lists.iter().all(is_flat) {
        return None;
    }
    let keys = || pairs.iter().flatten().map(|pair| &*pair.key);
    let is_header =
        |key: &str| headers.iter().take(MOST_FIELDS).any(|name| name.text().eq_ignore_ascii_case(key));
    let are_headed = width <= headers.len() && !keys().any(is_header);
    let column = |index: usize| {
        lists.iter().map(move |list| list[index].text().trim()).filter(|text| !text.is_empty())
    };
    let has_only = |fits: fn(&str) -> bool| {
        (0..width).any(|index| column(index).next().is_some() && column(index).all(fits))
    };
    // Two short tables may each happen to end in a number.
    let are_unlike = lists.len() > 2 && has_only(is_figure) && has_only(|text| !is_figure(text));
    let is_keyed = pairs.is_some() && keys().all(fields::is_roll);
    (are_headed || are_unlike).then_some(if is_keyed { Shape::Keyed } else { Shape::Bare })
}

/// A number, dice or a truth.
fn is_figure(text: &str) -> bool {
    let may_be_dice = text.len() < 20 && text.contains(|letter: char| letter.is_ascii_digit());
    matches!(text, "true" | "false")
        || (may_be_dice && (text.parse::<f64>().is_ok() || dice::parse(text).is_ok()))
}
