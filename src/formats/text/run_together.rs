//! Rows that share a line: `1-2 tar 3-5 fish 6 roses`.

use crate::diagnostic::excerpt;
use crate::printed::grid::Grid;
use crate::printed::interpret::context::Title;
use crate::printed::interpret::numbering;
use crate::printed::notation::die::Die;

use crate::printed::table::{Cell, Line, unreadable};
use crate::source::Span;
use std::ops::Range;

const LONGEST_KEY: usize = 16;
const LONGEST_TITLE: usize = 100;

/// A word that could be a key.
pub(super) struct Word {
    pub bytes: Range<usize>,
    /// Where what follows its mark starts.
    pub end: usize,
    pub mark: Option<char>,
    pub first: i64,
    pub last: i64,
}

pub(super) fn key(text: &str, word: Range<usize>) -> Option<Word> {
    let written = text[word.clone()].strip_prefix('(').unwrap_or(&text[word.clone()]);
    let bare = written.trim_end_matches(['.', ':', ')']);
    let is_digit = |letter: char| letter.is_ascii_digit();
    if bare.len() > LONGEST_KEY
        || !bare.starts_with(is_digit)
        || !bare.chars().all(|letter| is_digit(letter) || "-–—".contains(letter))
    {
        return None;
    }
    let start = word.end - written.len();
    let mut numbers = bare.split(['-', '–', '—']).filter(|digits| !digits.is_empty());
    // The last face of a d100 is written `00`.
    let face = |digits: &str| if digits == "00" { Some(100) } else { digits.parse::<i64>().ok() };
    let first = face(numbers.next()?)?;
    let last =
        numbers.next().map_or(Some(first), face).filter(|&last| last >= first && numbers.next().is_none())?;
    let dash = [" - ", " – ", " — ", " = "].into_iter().find(|dash| text[word.end..].starts_with(dash));
    let mark = written[bare.len()..].chars().next().or(dash.map(|_| '-'));
    Some(Word {
        bytes: start..start + bare.len(),
        end: word.end + dash.map_or(0, str::len),
        mark,
        first,
        last,
    })
}

pub(super) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.split_inclusive(char::is_whitespace).filter_map(move |word| {
        end += word.len();
        let start = end - word.len();
        Some(start..start + word.trim_end().len()).filter(|word| !word.is_empty())
    })
}

pub fn starts_with_key(line: &str) -> bool {
    words(line).next().is_some_and(|word| key(line, word).is_some())
}

/// The keys that count up through the text, and any word that could as well be one of them.
fn keys(text: &str, die: Option<&Die>) -> Option<(Vec<Word>, Option<Word>)> {
    let mut words = words(text);
    let mut keys = vec![key(text, words.next()?)?];
    if keys[0].first > 1 && Some(keys[0].first) != die.and_then(|die| die.min) {
        return None;
    }
    let highest = die.and_then(|die| die.max).unwrap_or(i64::MAX);
    let (mut rival, mut cuts, mut lines, mut is_wrapped) = (None, 0, 1, false);
    for word in words {
        let starts_line = text[..word.start].trim_end_matches([' ', '\t']).ends_with('\n');
        let last = &keys[keys.len() - 1];
        let has_result = word.start > last.end && !text[last.end..word.start].trim_start().is_empty();
        lines += usize::from(starts_line);
        match key(text, word).filter(|word| word.mark == last.mark && has_result) {
            Some(word) if Some(word.first) == last.last.checked_add(1) && word.last <= highest => {
                cuts += usize::from(!starts_line);
                keys.push(word);
            }
            // Each line has its own key, so the numbers in them are only numbers.
            Some(_) if starts_line => return None,
            Some(word) if word.first == last.first && keys.len() > 1 => rival = rival.or(Some(word)),
            _ => is_wrapped |= starts_line,
        }
    }
    let is_marked = keys[0].mark.is_some() || keys.iter().any(|key| key.last > key.first);
    let is_run = match die {
        Some(_) if keys[keys.len() - 1].last == highest => cuts > 0,
        Some(_) => cuts > 1 && cuts >= lines,
        None => !is_wrapped && cuts >= lines && keys.len() > if is_marked || lines == 1 { 2 } else { 3 },
    };
    is_run.then_some((keys, rival))
}

pub fn is_run(text: &str, die: Option<&Die>) -> bool {
    keys(text, die).is_some()
}

/// Where the rows start, if the line has a title and then all its rows.
pub fn after_title(line: &str) -> Option<usize> {
    let start = words(line)
        .take_while(|word| word.start < LONGEST_TITLE)
        .find(|word| key(line, word.clone()).is_some())?
        .start;
    let title = line[..start].trim_end();
    let die = Title::new(title).dice.into_iter().next();
    ((die.is_some() || title.ends_with(':')) && is_run(&line[start..], die.as_ref())).then_some(start)
}

/// The rows of `text`, if some share a line. `read` makes a cell of a part of it.
pub fn grid(text: &str, die: Option<&Die>, span: Span, read: impl Fn(Range<usize>) -> Cell) -> Option<Grid> {
    let (keys, rival) = keys(text, die)?;
    let ends = keys.iter().skip(1).map(|key| key.bytes.start).chain([text.len()]);
    let row = |(key, end): (&Word, usize)| {
        let result =
            text.get(key.end..end).unwrap_or("").trim_end_matches([' ', '\t', '\n', ',', ';', '|', '(']);
        Line::of(vec![read(key.bytes.clone()), read(key.end..key.end + result.len())])
    };
    let start = Span::new(span.start, span.start);
    let header = die.map_or_else(|| Line::blank(start, 2), |die| numbering::header(die, "", start));
    let fault = rival.map(|word| read(word.bytes)).map(|cell| {
        let message = format!(
            "these rows run together, and there are two places where row `{}` could start",
            excerpt(cell.text())
        );
        unreadable(message, cell.span).hint("put each row on a line of its own")
    });
    Some(Grid { fault, ..Grid::part(span, header, keys.iter().zip(ends).map(row).collect()) })
}
