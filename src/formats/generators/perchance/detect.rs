//! Telling Perchance's lists from any other indented text.

use super::outline::{Kind, Node, Outline, ROOT, is_name, is_name_letter, without_comment};
use super::template::{self, Habits, Part};
use crate::source::SourceFile;

/// No other kind of text has these.
const OWN_WORDS: [&str; 7] =
    ["{import:", "$output", "$meta", ".selectOne", ".selectMany(", ".selectUnique(", ".joinItems("];

/// An outline has the same shape, so there must also be something that only a generator would say.
pub fn is_perchance(file: &SourceFile) -> bool {
    let text = &file.text;
    if !text.contains(['[', '{', '^']) && !text.contains("output") && !text.contains("$meta") {
        return false;
    }
    let outline = Outline::read(file);
    let tops: Vec<&Node> = outline.children(ROOT).map(|id| &outline.nodes[id]).collect();
    let has_lines_under = |node: &Node| node.end > node.span.end || node.fault.is_some();
    let fits =
        |node: &&&Node| is_name(node.name) && (has_lines_under(node) || !matches!(node.kind, Kind::Item(_)));
    let strays = tops.len() - tops.iter().filter(fits).count();
    let lines = || text.lines().map(without_comment);
    let has_own_words = lines().any(|line| OWN_WORDS.iter().any(|word| line.contains(word)));
    if tops.is_empty()
        || strays * if has_own_words { 2 } else { 4 } > tops.len()
        || outline.nodes[ROOT].fault.is_some()
    {
        return false;
    }
    let has_items = tops.iter().any(|node| !node.items.is_empty());
    let has_function = tops.iter().any(|node| matches!(node.kind, Kind::Function));
    if has_own_words || (has_function && has_items) || lines().any(|line| names_a_list(line, &outline)) {
        return true;
    }
    // Choices and weights are written alike in our own text files, so nothing there may be ours alone.
    let (mut has_sign, mut habits) = (outline.child(ROOT, "output").is_some(), Habits::default());
    for node in outline.nodes.iter().filter(|node| node.parent != ROOT || !matches!(node.kind, Kind::Item(_)))
    {
        let (words, weight) = match node.kind {
            Kind::Item(weight) => (node.name, weight),
            Kind::Value(words) => (words, None),
            Kind::Function => continue,
        };
        match (template::parse(words, 0, &mut habits), template::weight(weight, 0, &mut habits)) {
            (Ok(parts), Ok(_)) => has_sign |= weight.is_some() || parts.iter().any(is_curly),
            _ if outline.child(ROOT, "output").is_some() && words.contains('[') => {}
            _ => return false,
        }
    }
    has_sign && strays == 0 && has_items
}

fn is_curly(part: &Part) -> bool {
    matches!(part, Part::Choice(_) | Part::Numbers(..) | Part::Letters(..) | Part::Mark(_))
}

/// `[beast]`, `[beast.titleCase]` or `[b = beast…`, but no link, and no index such as `row[i]`.
fn names_a_list(line: &str, outline: &Outline) -> bool {
    line.split('[').zip(line.split('[').skip(1)).enumerate().any(|(index, (before, inside))| {
        let (inside, after) = inside.split_once(']').unwrap_or(("", ""));
        let named = inside.split_once('=').map_or(inside, |(_, value)| value).trim();
        let (name, rest) =
            named.split_at(named.find(|letter| !is_name_letter(letter)).unwrap_or(named.len()));
        let is_list = |id: usize| match outline.nodes[id].kind {
            Kind::Item(_) => true,
            Kind::Value(words) => words.contains('{') || !before.ends_with(is_name_letter),
            Kind::Function => false,
        };
        let is_link =
            (index > 0 && before.is_empty()) || (after.starts_with('(') && after.contains(['/', '#']));
        !is_link
            && (rest.is_empty() || rest.starts_with('.'))
            && outline.child(ROOT, name).is_some_and(is_list)
    })
}
