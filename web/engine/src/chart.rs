//! The odds, in the lines and words that the terminal has.

use crate::{Refusal, Session};
use std::collections::BTreeMap;
use tablescript::present::{self, Lines, Report};
use tablescript::{Engine, Error, Expression, Odds, OddsOptions};
use tablescript_web_protocol::chart::{Bar, Chart, ChartReply, ChartRequest};

const MOST_BARS: usize = 125;
const MOST_GAPS: usize = 5;
const GAP: &str = " has no row for ";

impl Session {
    pub(crate) fn answer_chart(&mut self, request: ChartRequest) -> Result<ChartReply, Refusal> {
        let ChartRequest::Odds { subject } = request;
        let expression = self.prepare(&subject)?;
        Ok(ChartReply::Odds(expression.map(|roll| chart(&mut self.engine, &roll)).transpose()?))
    }
}

/// That of a table's rows, or of the results of anything else.
pub fn chart(engine: &mut Engine, expression: &Expression) -> Result<Chart, Error> {
    let mut by_row = OddsOptions::default();
    by_row.rows = true;
    let rows = engine.odds(expression, by_row).ok().filter(|odds| !odds.outcomes.is_empty());
    let are_rows = rows.is_some();
    let odds = rows.map_or_else(|| engine.odds(expression, OddsOptions::default()), Ok)?;
    let reports = [Report { title: String::new(), odds }];
    let (odds, lines) = (&reports[0].odds, Lines::of(&reports, are_rows, true).lines);
    let bar = |label: &str, chance: f64, is_error: bool| Bar {
        label: label.to_owned(),
        chance,
        percent: present::percent(chance),
        is_error,
    };
    let outcomes = lines.iter().map(|line| bar(&line.label, line.shares[0].chance, false));
    let faults = faults(odds);
    let failures = faults.iter().map(|(label, chance)| bar(label, *chance, true));
    let bars: Vec<Bar> = outcomes.take(MOST_BARS).chain(failures.take(MOST_BARS)).collect();
    let unlisted = lines.len() + faults.len() - bars.len();
    let more = (unlisted > 0).then(|| format!("and {} more", present::thousands(unlisted as u64)));
    let notes = more.into_iter().chain(present::cautions(odds)).collect();
    Ok(Chart { is_estimate: odds.samples.is_some(), bars, notes })
}

/// Each with its chance. All the totals for which a table has no row are one fault.
fn faults(odds: &Odds) -> Vec<(String, f64)> {
    let mut faults: BTreeMap<&str, (Vec<i64>, f64)> = BTreeMap::new();
    for (message, chance) in &odds.failures {
        let gap = message.text.split_once(GAP).and_then(|(table, total)| Some((table, total.parse().ok()?)));
        let (totals, sum) = faults.entry(gap.map_or(&message.text, |(table, _)| table)).or_default();
        totals.extend(gap.map(|(_, total): (&str, i64)| total));
        *sum += present::float(chance);
    }
    let labelled = faults.into_iter().map(|(text, (totals, chance))| match totals.is_empty() {
        true => (text.to_owned(), chance),
        false => (format!("{text}{GAP}{}", stretches(totals)), chance),
    });
    labelled.collect()
}

fn stretches(mut totals: Vec<i64>) -> String {
    totals.sort_unstable();
    totals.dedup();
    let words = |run: &[i64]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    };
    let mut runs = totals.chunk_by(|low, high| low + 1 == *high).map(words);
    let first = runs.by_ref().take(MOST_GAPS).collect::<Vec<String>>().join(", ");
    first + if runs.next().is_some() { " and others" } else { "" }
}
