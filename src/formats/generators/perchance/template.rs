//! The text of an item: its words, its `[blocks]`, its `{choices}` and its HTML.

use super::expression::{self, Expr};
use super::{Fault, Reading};
use crate::diagnostic::excerpt;
use crate::formats::generators::lists::DEEPEST;
use crate::printed::cell::inline::{BLOCK_TAGS, LINE_TAGS, STYLE_TAGS, html_tokens};
use html5gum::Token;
use rustc_hash::FxHashSet;

/// They stand for `{a}`, `{A}` and `{s}` until the words round them are known. Unicode assigns them to nothing.
pub const MARKS: [char; 3] = ['\u{fdd4}', '\u{fdd5}', '\u{fdd6}'];

/// Tags that do something on a web page.
const ACTIVE_TAGS: [&str; 11] =
    ["audio", "button", "canvas", "iframe", "input", "script", "select", "style", "svg", "textarea", "video"];

pub enum Part {
    Text(String),
    /// The edge of a paragraph.
    Break,
    /// With its source.
    Block(Expr, String),
    /// The blocks inside a tag, which may set a variable but are not seen.
    Unseen(Vec<Part>),
    Choice(Vec<(Vec<Part>, Weight)>),
    Numbers(u64, u64),
    Letters(char, char),
    /// One of `MARKS`.
    Mark(char),
}

pub enum Weight {
    Fixed(String),
    Varying(Vec<Part>),
}

/// What a file's blocks do, which bears on how the others are translated.
#[derive(Default)]
pub struct Habits {
    pub set_names: FxHashSet<String>,
    pub set_fields: FxHashSet<String>,
    /// Some text ends in `{a}`, which the text that it is put into must settle.
    pub has_loose_article: bool,
}

/// Each character that is neither escaped nor inside a block. A block's own two brackets are among them.
pub fn outside_blocks(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut curly, mut square, mut quote, mut is_escaped) = (0_usize, 0_usize, None, false);
    text.char_indices().filter(move |&(_, mark)| {
        let (was_outside, was_escaped) = (curly + square == 0, is_escaped);
        is_escaped = mark == '\\' && !was_escaped;
        match mark {
            _ if was_escaped => return false,
            _ if quote.is_some() => quote = quote.filter(|&opening| opening != mark),
            '"' | '\'' | '`' if square > 0 => quote = Some(mark),
            '[' => square += 1,
            ']' => square = square.saturating_sub(1),
            '{' if square == 0 => curly += 1,
            '}' if square == 0 => curly = curly.saturating_sub(1),
            _ => {}
        }
        was_outside || curly + square == 0
    })
}

pub fn split_weight(text: &str) -> (&str, Option<&str>) {
    let weight = |at: usize| text[at + 1..].trim();
    let is_weight =
        |at: &usize| weight(*at).starts_with(|first: char| first.is_ascii_digit() || "[{.".contains(first));
    let caret = outside_blocks(text).find(|(_, mark)| *mark == '^').map(|(at, _)| at);
    caret.filter(is_weight).map_or((text, None), |at| (&text[..at], Some(weight(at))))
}

pub fn weight(text: Option<&str>, depth: usize, habits: &mut Habits) -> Reading<Weight> {
    let text = text.unwrap_or("1");
    let sides: Option<Vec<String>> = text.splitn(2, '/').map(expression::number).collect();
    match sides {
        Some(sides) => Ok(Weight::Fixed(sides.join("/"))),
        None if text.contains(['[', '{']) => parse(text, depth, habits).map(Weight::Varying),
        None => Err(Fault::new(
            format!("`^{}` is not a weight", excerpt(text)),
            "write a number, as in `^3` or `^1/10`, or `\\^` for a plain `^`",
        )),
    }
}

pub fn parse(text: &str, depth: usize, habits: &mut Habits) -> Reading<Vec<Part>> {
    if depth > DEEPEST {
        return Err(Fault::TooDeep);
    }
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '\\' => {
                let escaped = rest[1..].chars().next();
                match escaped {
                    Some('n') => push(&mut parts, "\n"),
                    Some('t') => push(&mut parts, "\t"),
                    Some('s') => push(&mut parts, " "),
                    Some('\\' | '=' | '{' | '}' | '[' | ']' | '^' | '|') => push(&mut parts, &rest[1..2]),
                    Some(other) => push(&mut parts, &rest[..1 + other.len_utf8()]),
                    None => {}
                }
                1 + escaped.map_or(0, char::len_utf8)
            }
            '[' | '{' => {
                let (end, _) = outside_blocks(rest).nth(1).ok_or_else(|| unpaired(first))?;
                let inside = &rest[1..end];
                parts.push(match first {
                    '[' => Part::Block(
                        expression::parse(inside, depth + 1, habits)?,
                        excerpt(inside).to_string(),
                    ),
                    _ => curly(inside, depth + 1, habits)?,
                });
                end + 1
            }
            ']' | '}' => return Err(unpaired(first)),
            '<' if let Some((name, length)) = tag(rest) => {
                push_tag(&mut parts, &name, &rest[1..length - 1], depth, habits)?;
                length
            }
            '&' if let Some(end) = rest.bytes().take(12).position(|byte| byte == b';')
                && rest[1..end].bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'#') =>
            {
                for token in html_tokens(&rest[..=end]) {
                    if let Token::String(letters) = token {
                        push(&mut parts, &String::from_utf8_lossy(&letters));
                    }
                }
                end + 1
            }
            _ => {
                let start = first.len_utf8();
                let length = rest[start..]
                    .find(['\\', '[', ']', '{', '}', '<', '&'])
                    .map_or(rest.len(), |at| start + at);
                push(&mut parts, &rest[..length]);
                length
            }
        };
        rest = &rest[length..];
    }
    if text.contains("<img") && parts.iter().all(|part| matches!(part, Part::Unseen(_) | Part::Break)) {
        return Err(Fault::new("this is only a picture, which cannot be shown", "put some words beside it"));
    }
    Ok(parts)
}

/// The same for a text that stands alone, and not as one of a choice.
pub fn parse_whole(text: &str, depth: usize, habits: &mut Habits) -> Reading<Vec<Part>> {
    parse(text, depth, habits).inspect(|parts| habits.has_loose_article |= may_end_in_article(parts))
}

fn may_end_in_article(parts: &[Part]) -> bool {
    let is_seen = |part: &&Part| match part {
        Part::Text(words) => !words.trim().is_empty(),
        part => !matches!(part, Part::Break | Part::Unseen(_)),
    };
    let ends_in_one = |part: &Part| match part {
        Part::Mark(mark) => MARKS[..2].contains(mark),
        Part::Choice(options) => options.iter().any(|(parts, _)| may_end_in_article(parts)),
        _ => false,
    };
    parts.iter().rfind(is_seen).is_some_and(ends_in_one)
}

fn push(parts: &mut Vec<Part>, words: &str) {
    let words = words.replace(MARKS, "");
    match parts.last_mut() {
        Some(Part::Text(text)) => *text += &words,
        _ => parts.push(Part::Text(words)),
    }
}

fn unpaired(bracket: char) -> Fault {
    Fault::new(
        format!("this has a `{bracket}` with no partner"),
        format!("write `\\{bracket}` for one that is just text"),
    )
}

/// The name and length of the tag that `text` starts with. Any other word in angle brackets is kept, as in `<name>`.
fn tag(text: &str) -> Option<(String, usize)> {
    let inside = text[1..].strip_prefix('/').unwrap_or(&text[1..]);
    let after = inside.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
    let name = inside[..inside.len() - after.len()].to_ascii_lowercase();
    let known = [&STYLE_TAGS[..], &LINE_TAGS, &BLOCK_TAGS, &ACTIVE_TAGS, &["sup", "td", "th"]];
    if !after.starts_with(['>', '/', ' ']) || !known.iter().any(|tags| tags.contains(&&*name)) {
        return None;
    }
    let (end, mark) = outside_blocks(text).skip(1).find(|(_, mark)| "<>".contains(*mark))?;
    (mark == '>').then_some((name, end + 1))
}

fn push_tag(
    parts: &mut Vec<Part>,
    name: &str,
    inside: &str,
    depth: usize,
    habits: &mut Habits,
) -> Reading<()> {
    if ACTIVE_TAGS.contains(&name) {
        return Err(Fault::new(format!("`<{name}>` works only on a web page"), "take it out of this item"));
    }
    if inside.contains('[') {
        parts.push(Part::Unseen(parse(inside, depth + 1, habits)?));
    }
    match name {
        "br" => push(parts, "\n"),
        "td" | "th" if inside.starts_with('/') => push(parts, " "),
        _ if matches!(parts.last(), Some(Part::Break)) => {}
        _ if LINE_TAGS.contains(&name) || BLOCK_TAGS.contains(&name) => parts.push(Part::Break),
        _ => {}
    }
    Ok(())
}

fn curly(inside: &str, depth: usize, habits: &mut Habits) -> Reading<Part> {
    let bars: Vec<usize> =
        outside_blocks(inside).filter(|(_, mark)| *mark == '|').map(|(at, _)| at).collect();
    if !bars.is_empty() {
        let mut start = 0;
        let options = bars.into_iter().chain([inside.len()]).map(|end| {
            let (words, odds) = split_weight(&inside[std::mem::replace(&mut start, end + 1)..end]);
            Ok((parse(words, depth, habits)?, weight(odds, depth, habits)?))
        });
        return options.collect::<Reading<_>>().map(Part::Choice);
    }
    if let Some(name) = inside.strip_prefix("import:") {
        return Err(Fault::import(name));
    }
    let mark = ["a", "A", "s"].iter().position(|word| *word == inside).map(|index| Part::Mark(MARKS[index]));
    mark.or_else(|| range(inside)).ok_or_else(|| {
        Fault::new(
            format!("`{{{}}}` is not a choice or a range", excerpt(inside)),
            "write `{this|that}` or `{1-6}`, `[name]` for a list, or `\\{` and `\\}` for plain braces",
        )
    })
}

fn range(inside: &str) -> Option<Part> {
    let (from, to) = inside.split_once('-')?;
    if let (Ok(from), Ok(to)) = (from.parse::<u64>(), to.parse::<u64>()) {
        return Some(Part::Numbers(from.min(to), from.max(to)));
    }
    let (from, to) = (from.parse::<char>().ok()?, to.parse::<char>().ok()?);
    let are_all = |fits: fn(&char) -> bool| [from, to].iter().all(fits);
    (are_all(char::is_ascii_lowercase) || are_all(char::is_ascii_uppercase))
        .then(|| Part::Letters(from.min(to), from.max(to)))
}
