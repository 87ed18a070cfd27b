//! One turn at the table, and how things stand after it.

use crate::{Exchange, Filled, Line, Markup, Passage, Question, Rolled, Subject};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Taking {
    pub action: Action,
    /// The text of the campaign to start from.
    pub campaign: String,
    pub date: String,
    pub time: String,
    /// A turn that stops at a question is taken again, from the same seed and with one more answer.
    pub seed: String,
    pub answers: Vec<String>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum Action {
    Nothing,
    Count { subject: Subject },
    Roll { subject: Subject },
    Deal { subject: Subject },
    Reshuffle { subject: Subject },
    Reroll { part: usize },
    CarryOut { words: String },
    Keep { name: String },
    Forget { name: String },
    Change { name: String, how: How, value: String },
    Note { text: String },
    Scene { title: String },
    Undo,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub enum How {
    Add,
    Take,
    Set,
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Turn {
    pub result: Option<Shown>,
    /// The questions that were answered on the way to it.
    pub story: Vec<Exchange>,
    /// While there is one, nothing has happened.
    pub question: Option<(Vec<Passage>, String, Question)>,
    /// Of the last result. After an undo, it is one that has been given before.
    pub number: Option<usize>,
    /// How many rows are left to deal, if any have been dealt.
    pub left: Option<usize>,
    pub note: Option<String>,
    pub campaign: String,
    pub trackers: Vec<Tracker>,
    pub kept: Vec<Kept>,
    /// The latest lines first.
    pub log: Vec<Vec<Markup>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Shown {
    #[serde(flatten)]
    pub rolled: Rolled,
    /// In place of the lines, if it is a whole page.
    pub page: Option<Filled>,
    pub parts: Vec<Part>,
    /// Its dice and directions that can be carried out.
    pub directions: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct Part {
    pub name: String,
    /// Its text, or that of each of its items.
    pub texts: Vec<String>,
    pub depth: usize,
    /// It is a name, which may be shown anywhere.
    pub is_made: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct Kept {
    pub name: String,
    pub lines: Vec<Line>,
    pub is_number: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Tracker {
    pub name: String,
    pub file: String,
    pub value: Standing,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    Number(String),
    Text(String),
    Held(bool),
    Items(Vec<String>),
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Move {
    pub title: String,
    pub file: String,
    /// Of its heading, and of its end.
    pub lines: (usize, usize),
}
