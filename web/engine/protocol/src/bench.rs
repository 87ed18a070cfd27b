//! The requests that only the workbench makes.

use crate::book::{BookReply, BookRequest};
use crate::chart::{ChartReply, ChartRequest};
use crate::turn::{Move, Taking, Turn};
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
    Moves,
    Turn(Taking),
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
    Moves(Vec<Move>),
    Turn(Box<Turn>),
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
#[serde(rename_all = "camelCase")]
pub struct Table {
    pub title: String,
    pub entry: String,
    /// As in a `Subject`.
    pub identity: Option<String>,
    pub file: Option<String>,
    pub line: usize,
    pub dice: Option<String>,
    pub fault: Option<String>,
    /// It is a plain list or a section, which nothing marks as a table.
    pub is_plain: bool,
    pub is_section: bool,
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
