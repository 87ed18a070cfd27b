//! The outcomes of several expressions lined up, with long tails folded.

use super::chance::float;
use super::labels::row_labels;
use super::text::thousands;
use crate::engine::{Chance, Number, Odds, Value};
use indexmap::IndexMap;
use std::collections::HashMap;

/// No more lines than this are always shown in full.
const SHORT: usize = 25;
/// A tail is folded while its chance, in all, is below this.
const TAIL: f64 = 0.001;
const MOST_LINES: usize = 120;
/// Numbers that still need more lines go in about this many groups.
const GROUPS: usize = 40;

/// The odds of one expression.
pub struct Report {
    /// What they are the odds of.
    pub title: String,
    /// The odds.
    pub odds: Odds,
}

/// What a chart of odds shows, however it is drawn.
#[non_exhaustive]
pub struct Lines<'a> {
    /// The expressions, side by side.
    pub reports: &'a [Report],
    /// In the order to show them.
    pub lines: Vec<Line<'a>>,
    /// Every outcome is a number.
    pub are_numbers: bool,
    /// Some line stands for several outcomes.
    pub is_folded: bool,
    /// What the labels are.
    pub heading: &'static str,
}

/// One outcome, or a run of them.
#[non_exhaustive]
pub struct Line<'a> {
    /// The outcome as text, which [`visible`](super::visible) has not yet made safe.
    pub label: String,
    /// One for each report.
    pub shares: Vec<Share<'a>>,
}

/// The chance of a line in one report.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Share<'a> {
    /// From 0 to 1.
    pub chance: f64,
    /// Known only for a line of one outcome.
    pub exact: Option<&'a Number>,
    /// The chance of this much or more.
    pub at_least: Option<f64>,
}

/// An outcome of any report, and its chance in each.
struct Outcome<'a> {
    value: &'a Value,
    chances: Vec<Option<&'a Chance>>,
}

impl<'a> Lines<'a> {
    /// The rows of a table are never folded.
    pub fn of(reports: &'a [Report], are_rows: bool, may_fold: bool) -> Lines<'a> {
        let mut outcomes: Vec<Outcome<'a>> = align(reports);
        let are_numbers: bool = outcomes.iter().all(|outcome| outcome.value.as_number().is_some());
        if are_numbers {
            outcomes.sort_by_cached_key(|outcome| outcome.value.as_number());
        }
        // `"7"` and `7` must not look alike.
        let is_mixed: bool = outcomes.iter().any(|outcome| outcome.value.as_number().is_some());
        let one = |outcome: &Outcome<'a>| -> Line<'a> {
            let needs_quotes =
                |text: &str| text.trim().is_empty() || (is_mixed && text.parse::<f64>().is_ok());
            let value: &Value = outcome.value;
            let label = if value.as_str().is_some_and(needs_quotes) {
                format!("{value:?}")
            } else {
                value.to_string()
            };
            line(label, std::slice::from_ref(outcome))
        };
        let lines: Vec<Line<'a>> = match outcomes.len() {
            count if are_rows || !may_fold || count <= SHORT => outcomes.iter().map(one).collect(),
            _ if are_numbers => fold_numbers(&outcomes, one),
            count if count <= MOST_LINES => outcomes.iter().map(one).collect(),
            _ => fold_rarest(outcomes.as_mut_slice(), one),
        };
        let heading: &str = if are_rows { "row" } else { "result" };
        Lines { reports, is_folded: lines.len() < outcomes.len(), lines, are_numbers, heading }
    }

    /// Labels rows in their author's words. Their odds must have been asked [for wording](crate::OddsOptions::for_wording).
    pub fn in_words(mut self) -> Lines<'a> {
        let labels = row_labels(&self.lines.iter().map(|line| line.label.as_str()).collect::<Vec<&str>>());
        self.lines.iter_mut().zip(labels).for_each(|(line, label)| line.label = label);
        self
    }

    /// What the longest bar stands for. It is never zero.
    pub fn highest_chance(&self) -> f64 {
        self.lines
            .iter()
            .flat_map(|line| &line.shares)
            .map(|share| share.chance)
            .fold(f64::MIN_POSITIVE, f64::max)
    }
}

fn align(reports: &[Report]) -> Vec<Outcome<'_>> {
    let mut outcomes: IndexMap<(String, usize), Outcome<'_>> = IndexMap::new();
    for (column, report) in reports.iter().enumerate() {
        // Two rows of one table may read the same.
        let mut times_seen: HashMap<String, usize> = HashMap::new();
        for chance in &report.odds.outcomes {
            let source: String = format!("{:?}", chance.value);
            let times: usize = *times_seen.entry(source.clone()).and_modify(|times| *times += 1).or_default();
            let unseen = || Outcome { value: &chance.value, chances: vec![None; reports.len()] };
            outcomes.entry((source, times)).or_insert_with(unseen).chances[column] = Some(chance);
        }
    }
    outcomes.into_values().collect()
}

impl Outcome<'_> {
    /// Its chance in the report where it is likeliest.
    fn weight(&self) -> f64 {
        self.chances.iter().flatten().map(|chance| chance.probability.to_f64()).fold(0.0, f64::max)
    }
}

/// One line for these outcomes, of which there is at least one.
fn line<'a>(label: String, outcomes: &[Outcome<'a>]) -> Line<'a> {
    let share = |column: usize| -> Share<'a> {
        let mut chances = outcomes.iter().filter_map(|outcome| outcome.chances[column]);
        Share {
            chance: chances.clone().fold(0.0, |sum, chance| sum + float(&chance.probability)),
            at_least: chances.clone().next().and_then(|chance| chance.at_least),
            exact: chances.next().filter(|_| outcomes.len() == 1).map(|chance| &chance.probability),
        }
    };
    Line { label, shares: (0..outcomes[0].chances.len()).map(share).collect() }
}

fn tail_length<'a, 'b: 'a>(inwards: impl Iterator<Item = &'a Outcome<'b>>) -> usize {
    let mut folded: f64 = 0.0;
    let tail = inwards.take_while(|outcome| {
        folded += outcome.weight();
        folded < TAIL
    });
    Some(tail.count()).filter(|&length| length >= 3).unwrap_or(0)
}

fn fold_numbers<'a>(outcomes: &[Outcome<'a>], one: impl Fn(&Outcome<'a>) -> Line<'a>) -> Vec<Line<'a>> {
    let (low, rest) = outcomes.split_at(tail_length(outcomes.iter()));
    let (middle, high) = rest.split_at(rest.len() - tail_length(rest.iter().rev()));
    let mut lines: Vec<Line<'a>> = Vec::new();
    lines.extend(low.last().map(|last| line(format!("≤ {}", last.value), low)));
    // Groups are equally wide, or the bars would mislead.
    let width: Option<f64> = group_width(middle).filter(|_| middle.len() > MOST_LINES);
    let group = |outcome: &Outcome<'a>, width: f64| -> f64 { (position(outcome) / width).floor() };
    for run in
        middle.chunk_by(|left, right| width.is_some_and(|width| group(left, width) == group(right, width)))
    {
        lines.push(match run {
            [first, .., last] => line(format!("{}..{}", first.value, last.value), run),
            _ => one(&run[0]),
        });
    }
    lines.extend(high.first().map(|first| line(format!("≥ {}", first.value), high)));
    lines
}

fn position(outcome: &Outcome<'_>) -> f64 {
    outcome.value.as_number().map_or(0.0, |number| number.to_f64())
}

/// A round width that covers the outcomes in no more than about [`GROUPS`] steps.
fn group_width(outcomes: &[Outcome<'_>]) -> Option<f64> {
    round_step((position(outcomes.last()?) - position(outcomes.first()?)) / GROUPS as f64)
}

/// The first of …0.5, 1, 2, 5, 10… that is no less than `least`.
pub fn round_step(least: f64) -> Option<f64> {
    let magnitude: f64 = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .map(|step| step * magnitude)
        .into_iter()
        .find(|&width| width >= least && width.is_normal())
}

fn fold_rarest<'a>(outcomes: &mut [Outcome<'a>], one: impl Fn(&Outcome<'a>) -> Line<'a>) -> Vec<Line<'a>> {
    // The bits of a positive float are in the same order as the float.
    outcomes.sort_by_cached_key(|outcome| std::cmp::Reverse(outcome.weight().to_bits()));
    let (likeliest, rest) = outcomes.split_at(GROUPS);
    let others: Line<'a> = line(format!("({} other results)", thousands(rest.len() as u64)), rest);
    likeliest.iter().map(one).chain([others]).collect()
}
