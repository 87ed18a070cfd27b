//! Chances and summaries in words, the same in every format that people read.

use super::text::{excerpt, thousands};
use crate::engine::{Number, Odds};

/// Longer fractions tell a reader nothing, and would push the bars off the screen.
const LONGEST_FRACTION: usize = 35;

/// `16.67%`. Only what is impossible shows as 0, and only what is certain as 100.
pub fn percent(probability: f64) -> String {
    match format!("{:.2}%", probability * 100.0) {
        text if text == "0.00%" && probability > 0.0 => "<0.01%".to_owned(),
        text if text == "100.00%" && probability < 1.0 - 1e-12 => ">99.99%".to_owned(),
        text => text,
    }
}

/// A probability as a float that is zero only if the probability is.
pub fn float(probability: &Number) -> f64 {
    if probability.to_i64() == Some(0) { 0.0 } else { probability.to_f64().max(f64::MIN_POSITIVE) }
}

/// `1/6`, unless it is too long to read.
pub fn short_fraction(number: &Number) -> Option<String> {
    Some(number.fraction()).filter(|fraction| fraction.len() <= LONGEST_FRACTION)
}

/// `25.00% (1/4)`, or `about 25.00%` for an estimate.
pub fn chance(probability: &Number, is_estimate: bool) -> String {
    let percent = percent(float(probability));
    match short_fraction(probability) {
        _ if is_estimate => format!("about {percent}"),
        Some(fraction) if fraction.contains('/') => format!("{percent} ({fraction})"),
        _ => percent,
    }
}

/// Two decimal places, or three figures if it is very large or small.
pub fn rounded(number: f64) -> String {
    if number.abs() >= 1e15 || (number != 0.0 && number.abs() < 0.1) {
        format!("{number:.2e}")
    } else {
        format!("{number:.2}")
    }
}

/// `mean 3.5`, or `mean 4.47 (161/36)`.
pub fn mean(mean: &Number, is_estimate: bool) -> String {
    const LONGEST_DECIMAL: usize = 10;
    match short_fraction(mean) {
        _ if mean.to_f64().is_infinite() => "mean too long to show".to_owned(),
        _ if is_estimate => format!("mean about {}", rounded(mean.to_f64())),
        Some(_) if mean.is_decimal() && mean.to_string().len() <= LONGEST_DECIMAL => format!("mean {mean}"),
        Some(fraction) if mean.to_i64().is_none() => format!("mean {} ({fraction})", rounded(mean.to_f64())),
        _ => format!("mean {}", rounded(mean.to_f64())),
    }
}

/// All that must be said beside the outcomes.
pub fn summary(odds: &Odds) -> Vec<String> {
    moments(odds).into_iter().chain(cautions(odds)).collect()
}

/// The mean and the standard deviation.
pub fn moments(odds: &Odds) -> Option<String> {
    let deviation = odds.standard_deviation.filter(|deviation| deviation.is_finite());
    let deviation = deviation.map(|deviation| format!("standard deviation {}", rounded(deviation)));
    let mean = odds.mean.iter().map(|number| mean(number, odds.samples.is_some()));
    let moments: Vec<String> = mean.chain(deviation).collect();
    (!moments.is_empty()).then(|| moments.join(", "))
}

/// Each is the lowest result that at least that share of rolls comes to no more than.
pub fn quartiles(odds: &Odds) -> Option<String> {
    let reaching = |share: f64| {
        let last = odds
            .outcomes
            .iter()
            .take_while(|chance| chance.at_least.is_some_and(|rest| rest > 1.0 - share + 1e-12));
        last.last().map(|chance| excerpt(&chance.value.to_string()))
    };
    let about = if odds.samples.is_some() { "about " } else { "" };
    let [low, median, high] = [0.25, 0.5, 0.75].map(reaching);
    let text = format!("median {about}{}, quartiles {} and {}", median?, low?, high?);
    (odds.failures.is_empty() && odds.outcomes.len() > 1).then_some(text)
}

/// Why the listed chances are not the whole, exact truth.
pub fn cautions(odds: &Odds) -> Vec<String> {
    let mut notes: Vec<String> = Vec::new();
    if let (Some(samples), Some(margin)) = (odds.samples, odds.margin) {
        notes.push(format!(
            "an estimate from {} samples, not exact: the margin is ±{:.2} percentage points, 19 times in 20",
            thousands(samples),
            (margin * 10_000.0).ceil() / 100.0
        ));
    }
    if float(&odds.remainder) > 0.0 {
        let bound: &str = if odds.lower_bounds { ", and each chance may be that much too low" } else { "" };
        let rest = float(&odds.remainder);
        let rest = if rest < 1e-4 { format!("{rest:.1e}") } else { percent(rest) };
        notes.push(format!("the outcomes never end: a remainder of {rest} is not listed{bound}"));
    }
    if !odds.failures.is_empty() {
        let failing: f64 = odds.failures.iter().map(|(_, probability)| float(probability)).sum();
        notes.push(format!("the other {} ends in an error", percent(failing)));
    }
    notes
}
