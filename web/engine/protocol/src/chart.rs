//! The requests for odds and their charts.

use crate::Subject;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", rename_all = "camelCase")]
pub enum ChartRequest {
    Odds {
        subject: Subject,
    },
    /// The names in a typed expression that have no value.
    FreeNames {
        entry: String,
    },
    /// With `rows`, a table gives those and not its results.
    Point {
        charted: Charted,
        rows: bool,
    },
    Draw {
        name: String,
        items: Vec<String>,
        series: Vec<Plotted>,
        width: f64,
        present: Option<f64>,
    },
    Compare {
        titled: Vec<(String, Charted)>,
        rows: bool,
    },
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Charted {
    pub subject: Subject,
    /// What was typed for names that its entry may use.
    pub given: Vec<(String, String)>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
pub struct Plotted {
    pub title: String,
    /// The answer to `point` for each item.
    pub points: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", content = "value", rename_all = "camelCase")]
pub enum ChartReply {
    Odds(Option<Chart>),
    FreeNames(Vec<String>),
    /// It means nothing to the page, which only keeps it for `draw`.
    Point(String),
    Draw(Drawing),
    Compare(Comparison),
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct Drawing {
    pub heading: String,
    /// SVG of the width that was asked for, with the present value marked.
    pub picture: String,
    /// The SVG that the terminal writes.
    pub file: String,
    /// Each label, with its figure at each item.
    pub curves: Vec<(String, Vec<String>)>,
    pub notes: Vec<String>,
    pub has_rows: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// The SVG that the terminal writes.
    pub file: String,
    /// Each label, with its chance and percentage in each expression.
    pub lines: Vec<(String, Vec<(f64, String)>)>,
    pub notes: Vec<String>,
    pub has_rows: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct Chart {
    pub is_estimate: bool,
    pub bars: Vec<Bar>,
    /// What must be said beside them.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(rename_all = "camelCase")]
pub struct Bar {
    pub label: String,
    /// From 0 to 1.
    pub chance: f64,
    pub percent: String,
    pub is_error: bool,
}
