//! Runs the `.cases` files in the folders here, each folder as one test. `format.rs` describes them.

mod format;
mod odds;
mod results;

use format::{Check, Expected};
use std::path::{Path, PathBuf};

fn files_in(name: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language/cases").join(name);
    let entries = std::fs::read_dir(folder).expect("a folder of cases");
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.expect("a file").path()).collect();
    paths.sort();
    paths
}

fn checks_in(path: &Path) -> Vec<Check> {
    format::parse(&std::fs::read_to_string(path).expect("a text file"))
}

/// The source of each check in a folder, for other tests to mutate.
pub fn sources_in(name: &str) -> Vec<String> {
    files_in(name)
        .iter()
        .flat_map(|path| checks_in(path))
        .map(|check| check.definitions + &check.code)
        .collect()
}

fn run_folder(name: &str) {
    let (mut count, mut failures) = (0, Vec::new());
    for path in files_in(name) {
        for check in checks_in(&path) {
            let verdict = std::panic::catch_unwind(|| match &check.expected {
                Expected::Result(expected) => results::gives(&check, expected),
                Expected::Error(parts) => results::fails(&check, parts),
                Expected::Odds(expected) => odds::has_odds(&check, expected),
            });
            if let Err(fault) = verdict.unwrap_or_else(|_| Err("it panicked".to_owned())) {
                let file = path.file_name().expect("a file").display();
                failures
                    .push(format!("{name}/{file}:{}: {}\n{}\n{fault}", check.line, check.name, check.code));
            }
            count += 1;
        }
    }
    assert!(count > 0, "no cases in {name}");
    assert!(
        failures.is_empty(),
        "{} of {count} checks failed\n\n{}\n",
        failures.len(),
        failures.join("\n\n")
    );
}

#[test]
fn values() {
    run_folder("values");
}

#[test]
fn programs() {
    run_folder("programs");
}

#[test]
fn syntax() {
    run_folder("syntax");
}

#[test]
fn tables() {
    run_folder("tables");
}

#[test]
fn dice() {
    run_folder("dice");
}

#[test]
fn library() {
    run_folder("library");
}

#[test]
fn odds() {
    run_folder("odds");
}
