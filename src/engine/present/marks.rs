//! What other tools write in a row, put into words: links, inline rolls, and the holes of other generators.

use super::wording::Detail;
use crate::dice;
use crate::english::capitalize;

/// A name as words.
pub fn spaced(name: &str) -> String {
    name.rsplit(':').next().unwrap_or(name).replace(['-', '_'], " ").trim_matches([' ', '?']).to_owned()
}

/// Without the marks of links and inline rolls, and with a dot between columns.
pub fn plain(text: &str, detail: Detail) -> String {
    let rolls =
        replaced(text, "`dice", "`", |inside| Some(dice_roller(inside.split_once(':')?.1.trim(), detail)));
    replaced(&rolls, "[[", "]]", |link| link.rsplit('|').next().map(str::to_owned)).replace(" | ", " · ")
}

/// A row of Perchance, Tracery or Inspiration Pad Pro, with only the holes that are like ours left in it.
pub fn foreign(row: &str) -> String {
    let row = replaced(row, "[", "]", |inside| {
        if let Some(alternatives) = inside.strip_prefix('|') {
            return Some(format!("{{{alternatives}}}"));
        }
        // Perchance shows the last of several, and Tracery's `[hero:#name#]` shows nothing.
        let shown = inside.rsplit(", ").next().unwrap_or(inside);
        let shown =
            shown.split_once(" = ").map_or(shown, |(_, value)| value).trim_start_matches(['@', '#', '!']);
        let (name, rest) =
            shown.split_at(shown.find(|letter| !is_in_name(letter) && letter != ' ').unwrap_or(shown.len()));
        Some(if name.trim().is_empty() || rest.starts_with(':') { String::new() } else { placeholder(name) })
    });
    replaced(&row, "#", "#", |inside| {
        let name = inside.split('.').next().filter(|name| !name.is_empty() && name.chars().all(is_in_name));
        name.map(placeholder)
    })
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "-_".contains(letter)
}

fn placeholder(name: &str) -> String {
    format!("‹{}›", capitalize(&spaced(name)))
}

/// Dice, or a link such as `[[Note#^block]]|Column`.
fn dice_roller(roll: &str, detail: Detail) -> String {
    let target = roll.split('|').next().unwrap_or(roll);
    if dice::scan(target).is_some() && !target.contains(['[', '#', '^']) {
        return target.to_owned();
    }
    let words = roll.split(['[', ']', '#', '^', '|']).map(str::trim).filter(|word| !word.is_empty());
    match detail {
        Detail::Brief => {
            placeholder(target.trim_end_matches(']').rsplit(['[', '#', '^', '/']).next().unwrap_or(target))
        }
        Detail::Full => placeholder(&words.collect::<Vec<&str>>().join(", ")),
    }
}

/// What stands between each pair of marks gives way to its words, if it has any.
fn replaced(text: &str, open: &str, close: &str, words: impl Fn(&str) -> Option<String>) -> String {
    let (mut done, mut rest) = (String::new(), text);
    while let Some((before, opened)) = rest.split_once(open)
        && let Some((inside, after)) = opened.split_once(close)
    {
        let words = words(inside);
        done.extend([before, words.as_deref().unwrap_or(open)]);
        rest = if words.is_some() { after } else { opened };
    }
    done + rest
}
