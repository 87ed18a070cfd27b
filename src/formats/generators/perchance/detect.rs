//! Telling Perchance's lists from any other indented text.
//!
//! A `.txt` is Perchance if it has something that only Perchance writes, such as `[name]` for one of its own
//! lists, or if it is only one-word names in small letters, each with items indented under it that have no
//! numbers or bullets.

use super::outline::{Kind, Node, Outline, ROOT, classify, indent, is_name, is_name_letter, without_comment};
use super::template::{self, Habits, Part};
use crate::source::SourceFile;
use rustc_hash::FxHashSet;

/// No other kind of text has these after a dot in square brackets.
const OWN_PROPERTIES: &str = "selectOne selectMany selectUnique selectAll joinItems evaluateItem consumableList \
    pluralForm singularForm pastTense presentTense futureTense negativeForm titleCase sentenceCase upperCase lowerCase";

pub fn is_perchance(file: &SourceFile) -> bool {
    let text = &*file.text;
    if !text.contains(['[', '{', '\t', '<', '\u{a0}']) && !text.contains("  ") && !text.contains("//") {
        return false;
    }
    let lines = || text.lines().map(without_comment).filter(|line| !line.trim().is_empty());
    // These hold whatever else is in the file, and even if its indents are wrong.
    let margin = lines().map(indent).min();
    let heads = lines()
        .zip(lines().skip(1))
        .filter(|(head, next)| Some(indent(head)) == margin && indent(next) > indent(head));
    let lists: FxHashSet<&str> = heads.map(|(head, _)| head.trim()).filter(|head| is_name(head)).collect();
    let names_a_list = |line: &str| {
        names(line).any(|name| lists.contains(name) || lists.contains("output") && is_name(name))
    };
    is_page(text)
        || lines().any(|line| is_its_own(line.trim()) || names_a_list(line))
        || (margin.is_none() && text.contains("//"))
        || (!lists.is_empty() || text.contains('=')) && has_its_shape(&Outline::read(file), text)
}

/// Whether it is the editor's other panel: the HTML that shows the lists.
pub fn is_page(text: &str) -> bool {
    let shows_a_list = |after: &str| after.split_once("]</").is_some_and(|(name, _)| is_name(name));
    ["<p", "<h", "<div", "<button"].iter().any(|tag| text.trim_start().starts_with(tag))
        && (text.contains("onclick=\"update(") || text.split(">[").skip(1).any(shows_a_list))
}

fn is_its_own(line: &str) -> bool {
    let has_property = |block: &str| {
        let mut words =
            block.split('.').skip(1).filter_map(|after| after.split(|letter| !is_name_letter(letter)).next());
        words.any(|word| OWN_PROPERTIES.split_whitespace().any(|own| own == word))
    };
    line.contains("{import:")
        || (line.contains("[if (") && line.contains(") {"))
        || (matches!(line.split([' ', '=']).next(), Some("$output" | "$meta")) && !line.ends_with(';'))
        || (line.ends_with("=>") && matches!(classify(line).1, Kind::Function))
        || line
            .split('[')
            .skip(1)
            .filter_map(|after| after.split_once(']'))
            .any(|(block, _)| has_property(block))
}

/// `beast` in `[beast]`, `[beast.size]` or `[b = beast…`, but nothing in a link.
fn names(line: &str) -> impl Iterator<Item = &str> {
    // A line that is all in brackets may be the title of one of our own tables.
    let is_title = line.starts_with('[') && line.find(']') == Some(line.trim_end().len() - 1);
    let line = if is_title { "" } else { line };
    line.split('[').zip(line.split('[').skip(1)).enumerate().filter_map(|(index, (before, inside))| {
        let (inside, after) = inside.split_once(']')?;
        let named = inside.split_once('=').map_or(inside, |(_, value)| value).trim();
        let (name, rest) =
            named.split_at(named.find(|letter| !is_name_letter(letter)).unwrap_or(named.len()));
        let is_link =
            (index > 0 && before.is_empty()) || (after.starts_with('(') && after.contains(['/', '#']));
        (!is_link && (rest.is_empty() || rest.starts_with('.'))).then_some(name)
    })
}

/// Whether nearly all of it is lists and values, written as a generator's are.
fn has_its_shape(outline: &Outline, text: &str) -> bool {
    let tops: Vec<&Node> =
        outline.children(ROOT).map(|id| &outline.nodes[id]).filter(|node| node.name != "...").collect();
    let is_list = |node: &&Node| matches!(node.kind, Kind::Item(_)) && node.end > node.span.end;
    let fits = |node: &&&Node| {
        is_name(node.name) && (is_list(node) || node.fault.is_some() || !matches!(node.kind, Kind::Item(_)))
    };
    let strays = tops.len() - tops.iter().filter(fits).count();
    if tops.is_empty() || strays * 4 > tops.len() || outline.nodes[ROOT].fault.is_some() {
        return false;
    }
    // In code, `row[i]` is an index.
    let names_a_value = |line: &str| {
        names(line).any(|name| match outline.child(ROOT, name).map(|id| outline.nodes[id].kind) {
            Some(Kind::Value(words)) => {
                words.contains('{')
                    || line.split('[').next().is_some_and(|before| !before.ends_with(is_name_letter))
            }
            _ => false,
        })
    };
    let has_lists = tops.iter().any(is_list);
    if text.lines().map(without_comment).any(names_a_value)
        || (has_lists && tops.iter().any(|node| matches!(node.kind, Kind::Function)))
    {
        return true;
    }
    // A title of ours has a capital, and what is under it may have keys, bullets or weights.
    let is_named_as_code =
        tops.iter().all(|node| node.name.contains('_') || node.name.starts_with(char::is_lowercase));
    let has_comments = text.lines().any(|line| line.trim_start().starts_with("//"));
    if has_comments && is_named_as_code && strays == 0 {
        return true;
    }
    let mut has_sign = outline.child(ROOT, "output").is_some() || has_comments;
    let (mut is_bare, mut habits) = (is_named_as_code, Habits::default());
    for node in outline.nodes.iter().filter(|node| node.parent != ROOT || !matches!(node.kind, Kind::Item(_)))
    {
        let (words, weight) = match node.kind {
            Kind::Item(weight) => {
                is_bare &= !is_row_of_ours(node.name);
                (node.name, weight)
            }
            Kind::Value(words) => (words, None),
            Kind::Function => continue,
        };
        let has_block =
            words.contains('[') && !["[[", "](", "[x] ", "[ ]"].iter().any(|ours| words.contains(ours));
        // Choices and weights are written alike in our own text files, so nothing there may be ours alone.
        match (template::parse(words, 0, &mut habits), template::weight(weight, 0, &mut habits)) {
            _ if has_block && (is_named_as_code || outline.child(ROOT, "output").is_some()) => {
                has_sign = true
            }
            (Ok(parts), Ok(_)) => has_sign |= weight.is_some() || parts.iter().any(is_curly),
            _ => return false,
        }
    }
    let is_sound = || tops.iter().all(|node| node.fault.is_none());
    let has_brackets = || text.lines().any(|line| names(line).any(|name| name.len() > 1 && is_name(name)));
    strays == 0
        && match has_lists {
            true => has_sign || (is_bare && is_sound()),
            false => is_named_as_code && (has_sign || !is_sound()) && has_brackets(),
        }
}

fn is_row_of_ours(words: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    words.starts_with(|first| is_digit(first) || "-*+•[".contains(first))
        || words.contains('\t')
        || words.rsplit_once(',').is_some_and(|(_, weight)| weight.trim().starts_with(is_digit))
}

fn is_curly(part: &Part) -> bool {
    matches!(part, Part::Choice(_) | Part::Numbers(..) | Part::Letters(..) | Part::Mark(_))
}
