//! What a cell tells its reader to roll next: "roll on Weather", "roll again", "roll twice".

use super::words::DOUBTS;
use crate::source::slug;

pub struct Direction {
    /// Where its first word starts, and its last word ends.
    pub start: usize,
    pub end: usize,
    pub count: usize,
    /// The names that the table may have, singular and plural. There are none if it is the cell's own.
    pub names: Vec<String>,
    /// The cell says nothing else.
    pub is_whole: bool,
}

pub fn may_have_directions(text: &str) -> bool {
    text.as_bytes().windows(4).any(|word| word.eq_ignore_ascii_case(b"roll"))
}

/// Those that leave no doubt, in order.
pub fn directions(text: &str) -> Vec<Direction> {
    let (mut found, mut start) = (Vec::new(), 0);
    for sentence in text.split_inclusive(['.', '!', '?', '\n']).filter(|_| may_have_directions(text)) {
        let is_doubtful = slug(sentence).split('-').any(|word| DOUBTS.contains(&word))
            || sentence.contains("n't")
            || sentence.contains("n’t");
        for clause in sentence.split_inclusive([',', ';', ':', '(', ')', '–', '—']) {
            let bare = clause.trim_end_matches(|mark: char| !mark.is_alphanumeric());
            let words = slug(bare);
            if let Some((count, names)) =
                read(&words.split('-').collect::<Vec<&str>>()).filter(|_| !is_doubtful)
            {
                found.push(Direction {
                    start: start + bare.find(char::is_alphanumeric).unwrap_or(0),
                    end: start + bare.len(),
                    count,
                    names,
                    is_whole: words == slug(text),
                });
            }
            start += clause.len();
        }
    }
    found
}

/// How many rolls a whole clause asks for, and on what.
fn read(words: &[&str]) -> Option<(usize, Vec<String>)> {
    let lead = words.iter().take_while(|word| ["and", "then", "also"].contains(word)).count();
    let (is_again, rest) = match &words[lead..] {
        ["reroll", rest @ ..] | ["re", "roll", rest @ ..] | ["roll", "again", rest @ ..] => (true, rest),
        ["roll", rest @ ..] => (false, rest),
        _ => return None,
    };
    let number = |word: &str| {
        (2..).zip(["two", "three", "four"]).find(|(count, name)| word == *name || word == count.to_string())
    };
    let (count, rest) = match rest {
        ["once", rest @ ..] => (Some(1), rest),
        ["twice", rest @ ..] => (Some(2), rest),
        [count, "times", rest @ ..] | [count, "more", "times", rest @ ..] => (Some(number(count)?.0), rest),
        _ => (None, rest),
    };
    let rest = rest.strip_prefix(&["more"]).or(rest.strip_prefix(&["again"])).unwrap_or(rest);
    let rest = &rest[..rest.windows(2).position(|pair| pair == ["and", "combine"]).unwrap_or(rest.len())];
    match rest {
        [] | ["on", "this", "table" | "list" | "chart"] if is_again || count > Some(1) => {
            Some((count.unwrap_or(1), Vec::new()))
        }
        ["on" | "for", table @ ..] => Some((count.unwrap_or(1), names(table)?)),
        _ => None,
    }
}

fn names(words: &[&str]) -> Option<Vec<String>> {
    let words = &words[usize::from(["a", "an", "the"].contains(words.first()?))..];
    let words = &words[..words.len() - usize::from(["below", "above"].contains(words.last()?))];
    let bare = &words[..words.len() - usize::from(["table", "list", "chart"].contains(words.last()?))];
    let name = bare.join("-");
    let ends = [("", "s"), ("", "es"), ("y", "ies"), ("s", ""), ("es", ""), ("ies", "y")];
    let others = ends.iter().filter_map(|(old, new)| Some(name.strip_suffix(old)?.to_owned() + new));
    (!name.is_empty()).then(|| [name.clone(), words.join("-")].into_iter().chain(others).collect())
}
