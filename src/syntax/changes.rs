//! The names of trackers, which may be several words: `gain brass key`, `{if hit points > 3}`.

use super::ast::{How, Name};
use super::words::word_length;
use crate::dice;
use crate::source::{nfc, slug};
use memchr::memmem::find_iter;
use unicode_ident::is_xid_continue;

const SPACES: [char; 3] = [' ', '\t', '\u{a0}'];
const OPERATORS: [&str; 9] = ["and", "or", "not", "in", "mod", "div", "Z", "true", "false"];

/// The length of the plain words that `text` starts with. Those after the first may be numbers.
fn words_length(text: &str) -> usize {
    let (mut end, mut next) = (0, 0);
    loop {
        let rest = &text[next..];
        let digits = rest.len() - rest.trim_start_matches(is_xid_continue).len();
        let mut length = word_length(rest).max(if end > 0 { digits } else { 0 });
        if length == 0 || OPERATORS.contains(&&rest[..length]) || dice::scan(rest).is_some() {
            return end;
        }
        if let Some(after) = rest[length..].strip_prefix(['\'', '’']).filter(|after| word_length(after) > 0)
        {
            length = rest.len() - after.len() + word_length(after);
        }
        end = next + length;
        next = text.len() - text[end..].trim_start_matches(SPACES).len();
    }
}

/// The `gain …` or `lose …` that `text` starts with, and its length.
pub(super) fn thing(text: &str) -> Option<((How, Name), usize)> {
    let how = match text.get(..4)? {
        "gain" => How::Gain,
        "lose" => How::Lose,
        _ => return None,
    };
    let words = text[4..].strip_prefix(SPACES)?.trim_start_matches(SPACES);
    let length = Some(words_length(words)).filter(|&length| length > 0 && !words.starts_with("on "))?;
    let name = if length == word_length(words) {
        nfc(&words[..length]).into()
    } else {
        slug(&words[..length]).into()
    };
    Some(((how, name), text.len() - words.len() + length))
}

/// The test of `when hp <= 0`. In `when + 1`, it is a name.
pub(super) fn after_when(hole: &str) -> Option<&str> {
    let test = hole.strip_prefix("when")?.strip_prefix(SPACES)?.trim_start();
    let is_operator = OPERATORS.contains(&&test[..word_length(test)]) && !test.starts_with("not");
    (test.starts_with(|first: char| first.is_alphanumeric() || "(?\"".contains(first)) && !is_operator)
        .then_some(test)
}

/// The code with each run of words made one name. Every other byte keeps its place.
pub(super) fn with_words_joined(code: &str) -> String {
    let (mut joined, mut rest, mut is_quoted) = (String::new(), code, false);
    while let Some(first) = rest.chars().next() {
        let is_start = !is_quoted && !joined.ends_with(is_xid_continue);
        let length = if is_start { words_length(rest) } else { 0 };
        let (words, after) = rest.split_at(length.max(first.len_utf8()));
        let name = slug(words);
        match length > word_length(rest) && name.len() <= length && thing(words).is_none() {
            true => joined.extend([&*name, &" ".repeat(length - name.len())]),
            false => joined += words,
        }
        (is_quoted, rest) = (is_quoted != (first == '"'), after);
    }
    joined
}

/// The changes that a file seems to make, found without parsing it. There may be some that it does not make.
pub fn changes_in(text: &str) -> Vec<(Name, How)> {
    const LONGEST: usize = 80;
    let mut found = Vec::new();
    let marks = [("+=", How::Add), ("-=", How::Take), ("−=", How::Take), ("–=", How::Take), (":=", How::Set)];
    for (at, how) in
        marks.iter().flat_map(|(mark, how)| find_iter(text.as_bytes(), mark).map(|at| (at, *how)))
    {
        let line = &text[text.ceil_char_boundary(at.saturating_sub(LONGEST))..at];
        let is_wordy =
            |letter: char| is_xid_continue(letter) || SPACES.contains(&letter) || "-'’?".contains(letter);
        let (before, words) = line.split_at(line.trim_end_matches(is_wordy).len());
        if how != How::Set || before.ends_with('{') {
            let last = words.split_whitespace().next_back().unwrap_or_default();
            found.extend([(last.into(), how), (slug(words).into(), how)]);
        }
    }
    for at in ["gain", "lose"].iter().flat_map(|verb| find_iter(text.as_bytes(), verb)) {
        let is_statement = text[..at].trim_end().ends_with(['{', ';', '(', ':', '>', '`']) || at == 0;
        let near = &text[at..text.floor_char_boundary(at + LONGEST)];
        let starts_line = text[..at].trim_end_matches(SPACES).ends_with('\n');
        let read =
            thing(near).filter(|(_, length)| is_statement || starts_line && near[*length..].starts_with(';'));
        found.extend(read.into_iter().flat_map(|((how, name), _)| [(slug(&name).into(), how), (name, how)]));
    }
    found
}
