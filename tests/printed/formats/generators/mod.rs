//! Other generators' files.

mod datasworn;
mod ipp;
mod perchance;
mod tracery;

use crate::support::Document;
use tablescript::OddsOptions;

/// Each result with its chance, in order of spelling, or else `!` and the first error.
fn odds(document: &mut Document, entry: &str) -> String {
    let expression = document.0.prepare(entry).unwrap().unwrap();
    if let Err(error) = document.0.eval(entry) {
        return format!("!{}", error.messages()[0].text);
    }
    let odds = document.0.odds(&expression, OddsOptions::default()).unwrap();
    assert!(odds.failures.is_empty());
    let mut all: Vec<(String, String)> = odds
        .outcomes
        .iter()
        .map(|row| (row.value.to_string(), row.probability.fraction().to_string()))
        .collect();
    all.sort();
    Vec::from_iter(all.iter().map(|(value, chance)| format!("{value}={chance}"))).join(" ")
}
