//! The rows of a table, labelled so that a reader knows them and can tell them apart.

use super::text::shorten;
use super::wording::{Detail, row};
use rustc_hash::{FxHashMap, FxHashSet};

const LONGEST: usize = 240;

/// Each row in its author's words, with no code: `{2d4} {bats|rats}` is `2d4 bats / rats`, and `You find {find}` is
/// `You find ‹Find›`. Rows that differ never get the same label. The rows must have been asked
/// [for wording](crate::OddsOptions::for_wording).
///
/// ```
/// use tablescript::present::row_labels;
///
/// assert_eq!(row_labels(&["{if hour > 20} an owl", "{2d4} {bats|rats}"]), ["an owl", "2d4 bats / rats"]);
/// ```
pub fn row_labels(rows: &[&str]) -> Vec<String> {
    let worded = |detail: Detail| {
        let labels = without_common_lines(rows.iter().map(|text| row(text, detail)).collect());
        labels.iter().map(|label| shorten(label, LONGEST)).collect::<Vec<String>>()
    };
    let mut labels = worded(Detail::Brief);
    let clashes = clashing(&labels, rows);
    if clashes.contains(&true) {
        let full = worded(Detail::Full).into_iter().zip(clashes);
        labels = labels
            .into_iter()
            .zip(full)
            .map(|(brief, (full, clashes))| if clashes { full } else { brief })
            .collect();
    }
    told_apart(labels, rows)
}

/// Numbers each label that stands for several things.
pub(super) fn told_apart<T: Eq + std::hash::Hash>(labels: Vec<String>, things: &[T]) -> Vec<String> {
    let mut taken: FxHashSet<String> = labels.iter().cloned().collect();
    let (mut counts, mut given): (FxHashMap<String, usize>, FxHashMap<&T, String>) = Default::default();
    let clashes = clashing(&labels, things);
    let numbered = labels.into_iter().zip(things).zip(clashes).map(|((label, thing), clashes)| {
        if !clashes {
            return label;
        }
        let next = || loop {
            let count = counts.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
            let numbered = format!("{label} ({count})");
            if taken.insert(numbered.clone()) {
                break numbered;
            }
        };
        given.entry(thing).or_insert_with(next).clone()
    });
    numbered.collect()
}

fn clashing<T: Eq>(labels: &[String], things: &[T]) -> Vec<bool> {
    let mut firsts: FxHashMap<&str, (&T, bool)> = FxHashMap::default();
    for (label, thing) in labels.iter().zip(things) {
        let (first, clashes) = firsts.entry(label).or_insert((thing, false));
        *clashes |= *first != thing;
    }
    labels.iter().map(|label| firsts[label.as_str()].1).collect()
}

/// Each on one line. The ways that a section can go are known by the paragraphs in which they differ.
fn without_common_lines(labels: Vec<String>) -> Vec<String> {
    let mut common: FxHashSet<&str> = labels.first().into_iter().flat_map(|label| label.lines()).collect();
    for label in &labels {
        let own: FxHashSet<&str> = label.lines().collect();
        common.retain(|line| own.contains(line));
    }
    let joined = |label: &String| {
        let mut lines: Vec<&str> = label.lines().collect();
        if lines.iter().any(|line| !common.contains(line)) {
            lines.iter_mut().filter(|line| common.contains(*line)).for_each(|line| *line = "…");
            lines.dedup_by(|next, last| *next == "…" && *last == "…");
        }
        lines.join(" ")
    };
    labels.iter().map(joined).collect()
}
