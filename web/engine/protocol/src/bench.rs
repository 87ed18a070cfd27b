//! The requests that only the workbench makes.

use crate::book::{BookReply, BookRequest};
use crate::chart::{ChartReply, ChartRequest};
use crate::{Line, Markup, Rolled, Subject};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", rename_all = "camelCase")]
pub enum BenchRequest {
    Formats {
        paths: Vec<String>,
    },
    Tables {
        words: String,
    },
    Scripts,
    /// It starts from this text of the campaign, and gives back the next.
    Turn {
        action: Action,
        campaign: String,
        date: String,
        time: String,
    },
    Analyze {
        path: String,
        refresh: bool,
    },
    Share {
        template: String,
        path: String,
    },
    #[serde(untagged)]
    Chart(ChartRequest),
    #[serde(untagged)]
    Book(BookRequest),
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", content = "value", rename_all = "camelCase")]
pub enum BenchReply {
    /// Whether each is a kind of file that can be read.
    Formats(Vec<bool>),
    Tables(Vec<Table>),
    Scripts(Vec<Script>),
    Turn(Turn),
    Analyze(Analysis),
    Share {
        html: String,
        files: Vec<String>,
    },
    #[serde(untagged)]
    Chart(ChartReply),
    #[serde(untagged)]
    Book(BookReply),
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Table {
    pub title: String,
    pub entry: String,
    /// As in a `Subject`.
    pub identity: Option<String>,
    pub file: Option<String>,
    pub line: usize,
    pub dice: Option<String>,
    pub fault: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Script {
    pub path: String,
    pub purpose: Purpose,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub enum Purpose {
    Page,
    Game,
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
    Keep { name: String },
    Forget { name: String },
    Undo,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Turn {
    pub result: Option<Rolled>,
    /// Of the last result. After an undo, it is one that has been given before.
    pub number: Option<usize>,
    /// How many rows are left to deal, if any have been dealt.
    pub left: Option<usize>,
    pub note: Option<String>,
    pub campaign: String,
    pub kept: Vec<Kept>,
    /// The latest lines first.
    pub log: Vec<Vec<Markup>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Kept {
    pub name: String,
    pub lines: Vec<Line>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Analysis {
    /// The start, end and kind of each, counted in UTF-16.
    pub tokens: Vec<(usize, usize, String)>,
    pub messages: Vec<Message>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub is_error: bool,
    pub text: String,
    pub hint: Option<String>,
    pub from: Place,
    pub to: Place,
}

/// A line and a column in characters, both from 1.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Place(pub Option<usize>, pub Option<usize>);
