//! The Rust bodies of the functions that std/ declares `native`, a file to a namespace.

pub mod asking;
mod cli;
mod core;
mod dice;
mod math;
mod streams;
mod strings;
mod tables;

use crate::eval::Native;
use crate::library::Entry;

pub fn find(entry: &Entry) -> Native {
    let found = match entry.namespace {
        "cli" => cli::find(entry.name),
        "core" => core::find(entry.name),
        "dice" => dice::find(entry.name),
        "math" => math::find(entry.name),
        "odds" => Some((|machine, given| machine.reduce_part(given)) as Native),
        "streams" => streams::find(entry.name),
        "strings" => strings::find(entry.name),
        _ => tables::find(entry.name),
    };
    found.expect("the tests run the example of every native")
}
