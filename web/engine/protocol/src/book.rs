//! The requests of someone who is writing a gamebook. Each `path` is that of any of its notes.

use crate::Game;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum BookRequest {
    /// A note that is no book is checked only if it has been one.
    Draft {
        path: String,
        was_book: bool,
    },
    Endings {
        path: String,
    },
    /// Plays from the section with that key. Each setting is such as `hp=6`.
    Trial {
        path: String,
        section: String,
        settings: Vec<String>,
        seed: String,
        answers: Vec<String>,
    },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", content = "value", rename_all = "camelCase")]
pub enum BookReply {
    Draft(Draft),
    Endings(Endings),
    /// Its `saved` is empty.
    Trial(Game),
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Draft {
    /// There are none if it is no book.
    pub sections: Vec<BookSection>,
    pub trackers: Vec<BookTracker>,
    pub problems: Vec<BookProblem>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct BookSection {
    /// It outlasts any edit that leaves the heading alone.
    pub key: String,
    pub title: String,
    pub file: String,
    pub line: usize,
    pub is_start: bool,
    pub ending: Option<BookEnding>,
    pub is_reached: bool,
    pub is_apart: bool,
    /// The position of each section that it leads to, or none for a dead link, with the choices that lead there.
    pub arrows: Vec<(Option<usize>, Vec<String>)>,
    pub whens: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub enum BookEnding {
    Win,
    Lose,
    Plain,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct BookTracker {
    pub name: String,
    /// There is none if chance decides it, or a section sets it.
    pub start: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct BookProblem {
    /// As `check` names it.
    pub code: String,
    pub is_error: bool,
    pub text: String,
    pub file: String,
    pub line: usize,
    /// The position of the section that it is in.
    pub section: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct Endings {
    pub rows: Vec<EndingChances>,
    pub is_estimate: bool,
    /// What must be said beside them.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct EndingChances {
    pub label: String,
    pub ending: Option<BookEnding>,
    pub is_error: bool,
    /// From 0 to 1, and as a percentage: by random play, and then by best play if there is such a thing.
    pub chances: Vec<(f64, String)>,
}
