//! The requests for odds and their charts.

use crate::Subject;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", rename_all = "camelCase")]
pub enum ChartRequest {
    Odds { subject: Subject },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", content = "value", rename_all = "camelCase")]
pub enum ChartReply {
    Odds(Option<Chart>),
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
