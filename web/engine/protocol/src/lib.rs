//! What the web pages ask the engine, and what it answers, as JSON. `web/build` makes the TypeScript types from these.

#[cfg(feature = "workbench")]
pub mod bench;
#[cfg(feature = "workbench")]
pub mod book;
#[cfg(feature = "workbench")]
pub mod chart;
#[cfg(feature = "workbench")]
pub mod turn;

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    Load {
        paths: Vec<String>,
        roll_dice: bool,
        follow: bool,
        seed: String,
    },
    Parameters {
        subjects: Vec<Subject>,
    },
    Roll {
        subject: Subject,
        seed: Option<String>,
    },
    Play {
        path: String,
        start: Start,
        takes_back: bool,
        answers: Vec<String>,
    },
    Fill {
        path: String,
        seed: String,
    },
    #[cfg(feature = "workbench")]
    #[serde(untagged)]
    Bench(bench::BenchRequest),
}

/// It has the `op` of its request, or else `error`.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", content = "value", rename_all = "camelCase")]
pub enum Reply {
    Error(String),
    /// The warnings.
    Load(Vec<String>),
    Parameters(Vec<Vec<Parameter>>),
    Roll(Rolled),
    Play(Game),
    Fill(Filled),
    #[cfg(feature = "workbench")]
    #[serde(untagged)]
    Bench(bench::BenchReply),
}

/// What to roll: an entry, or a table or function with what was typed for its parameters.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Subject {
    pub entry: String,
    /// A table's, which counts in place of the entry. In the workbench, `page:PATH` is a page to fill in, and
    /// `move:PATH` is the page that has the entry for a heading.
    pub identity: Option<String>,
    /// One that is blank takes its default.
    pub arguments: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct Parameter {
    pub name: String,
    pub is_optional: bool,
    pub default: Option<String>,
    pub choices: Vec<String>,
    pub has_no_other_choice: bool,
    /// Those of its slider, if it is used as a number.
    pub ends: Option<(i32, i32)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Rolled {
    pub lines: Vec<Line>,
    pub printed: String,
    pub warnings: Vec<String>,
}

/// A field, or a whole result.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Line {
    pub label: Option<String>,
    /// Each run of text is bold or not.
    pub runs: Vec<(String, bool)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Filled {
    pub markdown: String,
    pub nodes: Vec<Markup>,
    pub warnings: Vec<String>,
}

/// Text, the start of an element, or the end of one.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(untagged)]
pub enum Markup {
    Text(String),
    Open { open: &'static str, start: Option<u64> },
    Close,
}

/// The game to play on from: a new one, or the text of a saved one with a name for messages.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub enum Start {
    Seed(String),
    Saved { name: String, text: String },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Game {
    /// The text that `tablescript run --save` would keep.
    pub saved: String,
    /// How many answers that holds.
    pub answered: usize,
    /// Those since the screen was last cleared.
    pub exchanges: Vec<Exchange>,
    pub passages: Vec<Passage>,
    /// The trackers of a book, as they stand.
    pub status: Vec<String>,
    pub printed: String,
    pub question: Option<Question>,
    pub warnings: Vec<String>,
    pub error: Option<String>,
}

/// A question that has been answered, with what was printed before it.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Exchange {
    pub passages: Vec<Passage>,
    pub printed: String,
    pub question: String,
    pub answer: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Question {
    pub text: String,
    pub wants: Wants,
    /// What to answer for each, and its label.
    pub options: Vec<(String, String)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub enum Wants {
    Choice,
    Number,
    Key,
    Text,
}

/// A section of a book.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Passage {
    pub title: Option<String>,
    /// Each run of text, whether it is bold, and whether it is in italics.
    pub runs: Vec<(String, bool, bool)>,
    pub changes: Vec<String>,
    pub ending: Option<String>,
}
