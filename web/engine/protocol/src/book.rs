//! The requests of someone who is writing a gamebook.

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", rename_all = "camelCase")]
pub enum BookRequest {
    IsBook { path: String },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "protocol.ts"))]
#[serde(tag = "op", content = "value", rename_all = "camelCase")]
pub enum BookReply {
    IsBook(bool),
}
