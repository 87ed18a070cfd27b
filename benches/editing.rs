//! How soon the language server answers an edit, and whether its memory grows.

#[path = "../tests/cli/editor/client.rs"]
mod client;

use crate::workloads::notes;
use client::Client;
use std::error::Error;
use std::time::{Duration, Instant};
use wait4::Wait4;

/// Each edit changes a key and a cell, and every other one leaves a name mistyped.
fn edited(number: usize) -> String {
    let name = if number.is_multiple_of(2) { "gust" } else { "guest" };
    let rows: String = (1..20).map(|key| format!("| {key} | thing {number} |\n")).collect();
    format!(
        "## Guest\n\n| d2 | Who |\n|-|-|\n| 1-2 | a nun |\n\n## Loot\n\n| d20 | Thing |\n|-|-|\n{rows}| 20 | {{{name}}} |\n"
    )
}

/// The time within which three edits in four bring their diagnostics, and the peak memory in bytes.
fn session(others: usize, edits: usize) -> Result<(Duration, u64), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    for (name, text) in notes(others).chain([("edited.md".to_owned(), edited(1))]) {
        std::fs::write(folder.path().join(name), text)?;
    }
    let mut client = Client::start(folder.path(), serde_json::json!({}));
    client.open("edited.md", &edited(1));
    let mut times = Vec::new();
    for number in 0..edits {
        let (text, start) = (edited(number), Instant::now());
        let faults = client.edit("edited.md", &text).len();
        times.push(start.elapsed());
        if faults != usize::from(number.is_multiple_of(2)) || client.offered.is_null() {
            return Err(format!("edit {number} gave {faults} diagnostics").into());
        }
    }
    client.leave();
    times.sort();
    Ok((times[edits * 3 / 4], client.server.wait4()?.rusage.maxrss))
}

pub fn report() -> Result<(), Box<dyn Error>> {
    println!(
        "\n| Editing a note among | Edit to diagnostics | Peak memory after 10 edits | After 1,000 |\n|--:|--:|--:|--:|"
    );
    for others in [0, 4_999] {
        let ((_, early), (time, late)) = (session(others, 10)?, session(others, 1_000)?);
        let (time, early, late) = (time.as_secs_f64() * 1e3, early as f64 / 1e6, late as f64 / 1e6);
        println!("| {} | {time:.2} ms | {early:.1} MB | {late:.1} MB |", others + 1);
    }
    Ok(())
}
