//! The Rust API, as a host program uses it.

mod files;
mod host;
mod odds;
mod session;
mod share;
mod values;

use crate::support::world::result_of;
use tablescript::Engine;

#[track_caller]
fn gives(engine: &mut Engine, entry: &str) -> String {
    result_of(engine, entry).unwrap_or_else(|error| panic!("{error}"))
}

/// The first line of the error.
#[track_caller]
fn fails(engine: &mut Engine, entry: &str) -> String {
    engine.eval(entry).expect_err(entry).messages()[0].text.clone()
}
