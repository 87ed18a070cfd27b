//! What a host is shown of a book, and of a change to a tracker.

use super::Changed;
use crate::code::ONCE;
use crate::text::{BOLD_MARKS, LINE_MARK, UNSEEN_MARKS};
use crate::value::Value;
use std::fmt;

/// One section of a book, as it turned out. It displays as plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Passage {
    /// Its heading. A whole note has none, and nor has what a choice changed.
    pub title: Option<String>,
    /// Its text, with a blank line between paragraphs.
    pub runs: Vec<Run>,
    /// What it did to the trackers, in order.
    pub changes: Vec<Change>,
    /// Each tracker that the player is shown, as in `hp 4` or `brass key`. It is empty if play goes straight on.
    pub status: Vec<String>,
    /// Present if play ends here.
    pub ending: Option<Ending>,
}

/// Text that is all in one style.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The words.
    pub text: String,
    /// Whether they are bold.
    pub is_bold: bool,
    /// Whether they are in italics.
    pub is_italic: bool,
}

pub use crate::formats::Ending;

/// A change to a tracker. It displays as `hp 4 → 1`, `gained brass key` or `pack + rope`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The tracker's name, as code has it.
    pub name: String,
    /// What it was, in words, if it had been set.
    pub before: Option<String>,
    /// What it is now.
    pub after: String,
    told: String,
}

impl Change {
    /// Whether it is one that a player would want to hear of.
    pub fn is_shown(&self) -> bool {
        !self.name.starts_with(ONCE)
    }
}

impl From<&Changed> for Change {
    fn from(Changed { name, before, after }: &Changed) -> Change {
        let (label, was, now) = (name.replace('-', " "), before.as_ref().map(Value::words), after.words());
        let told = match (before, after) {
            (Some(Value::True), Value::True) => format!("still have {label}"),
            (Some(Value::False), Value::False) => format!("had no {label}"),
            (_, Value::True) => format!("gained {label}"),
            (_, Value::False) => format!("lost {label}"),
            (Some(Value::Vector(old)), Value::Vector(new))
                if let Some(told) = difference(old.iter(), new.iter()) =>
            {
                format!("{label} {told}")
            }
            _ => was.as_ref().map_or(format!("{label} {now}"), |was| format!("{label} {was} → {now}")),
        };
        Change { name: name.to_string(), before: was, after: now, told }
    }
}

/// `+ rope − lamp`, unless the lists hold the same.
fn difference<'v>(
    old: impl Iterator<Item = &'v Value>,
    new: impl Iterator<Item = &'v Value>,
) -> Option<String> {
    let (mut gone, mut parts): (Vec<String>, Vec<String>) = (old.map(Value::words).collect(), Vec::new());
    gone.reverse();
    for item in new.map(Value::words) {
        match gone.iter().rposition(|old| *old == item) {
            Some(kept) => _ = gone.remove(kept),
            None => parts.push(format!("+ {item}")),
        }
    }
    parts.extend(gone.iter().rev().map(|item| format!("− {item}")));
    (!parts.is_empty()).then(|| parts.join(" "))
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.told)
    }
}

/// How a status line shows a tracker. A thing that is not held is left out.
pub fn status_of(name: &str, value: &Value) -> Option<String> {
    let label = name.replace('-', " ");
    match value {
        _ if name.starts_with(ONCE) || value.is_function() => None,
        Value::False => None,
        Value::True => Some(label),
        _ if value.is_number() => Some(format!("{label} {}", value.words())),
        _ => Some(format!("{label}: {}", value.words())),
    }
}

pub fn runs_of(text: &Value) -> Vec<Run> {
    let (mut runs, mut bold, mut is_italic): (Vec<Run>, usize, bool) = Default::default();
    for (index, part) in text
        .in_words()
        .replace(LINE_MARK, "")
        .trim_end()
        .trim_start_matches('\n')
        .split(UNSEEN_MARKS)
        .enumerate()
    {
        is_italic ^= index % 2 == 1 && part == "*";
        for piece in part.split_inclusive(BOLD_MARKS).filter(|_| index % 2 == 0) {
            let words = piece.trim_end_matches(BOLD_MARKS);
            runs.extend((!words.is_empty()).then(|| Run {
                text: words.to_owned(),
                is_bold: bold > 0,
                is_italic,
            }));
            bold = (bold + usize::from(piece.ends_with(BOLD_MARKS[0])))
                .saturating_sub(piece.ends_with(BOLD_MARKS[1]).into());
        }
    }
    runs
}

impl Passage {
    /// What is shown under its text: the changes, and then the status or the ending.
    pub fn footnotes(&self) -> [Option<String>; 3] {
        let joined = |parts: Vec<String>| (!parts.is_empty()).then(|| parts.join(" · "));
        let ending = self.ending.map(|ending| match ending {
            Ending::Win => "The end. You win.",
            Ending::Lose => "The end. You lose.",
            Ending::Plain => "The end.",
        });
        [
            joined(self.changes.iter().map(Change::to_string).collect()),
            joined(self.status.clone()),
            ending.map(str::to_owned),
        ]
    }
}

impl fmt::Display for Passage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text: String = self.runs.iter().map(|run| &*run.text).collect();
        let [changes, status, ending] = self.footnotes();
        let (changes, status) =
            (changes.map(|told| format!("({told})")), status.map(|told| format!("[{told}]")));
        let blocks =
            [self.title.clone(), Some(text).filter(|text| !text.is_empty()), changes, status, ending];
        blocks.iter().flatten().try_for_each(|block| write!(out, "\n{block}\n"))
    }
}
