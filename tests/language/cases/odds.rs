//! Checks of odds. After `%%>` comes one of:
//!
//! - `as rolled`: they agree with rolling the code in every possible way.
//! - `RESULT: CHANCE; …`: exactly these, with nothing left over. `an error` is a result.
//! - `endless; RESULT: CHANCE; …`: these among others, each short by no more than a remainder of at most 1e-9.
//!
//! A list may end with `mean: NUMBER` or `mean: unknown`.

use super::format::Check;
use crate::support::enumerate::{Chances, options, ratio};
use dashu_ratio::RBig;
use tablescript::{Method, Odds};

const RAREST_SEQUENCE: u64 = 5_000;

pub fn has_odds(check: &Check, expected: &str) -> Result<(), String> {
    compare(check, &check.definitions, &check.code, expected)
        .map_err(|fault| format!("  with definitions in a file, {fault}"))?;
    if check.definitions.is_empty() || !check.files.is_empty() {
        return Ok(());
    }
    let in_a_block = format!("(\n{}{}\n)", check.definitions, check.code);
    compare(check, "", &in_a_block, expected)
        .map_err(|fault| format!("  with definitions in a block, {fault}"))
}

fn compare(check: &Check, file: &str, code: &str, expected: &str) -> Result<(), String> {
    let (world, mut engine) = check.set_up();
    engine.load_source("definitions.tbl", file).map_err(|error| error.to_string())?;
    let expression = engine.prepare(code).map_err(|error| error.to_string())?.expect("an expression");
    let odds = engine.odds(&expression, options(Method::Automatic)).map_err(|error| error.to_string())?;
    if odds.samples.is_some() {
        return Err("they were sampled".to_owned());
    }
    if !world.take_screen().is_empty() {
        return Err("something was printed".to_owned());
    }
    let counted = Chances::reported(&mut engine, &odds);
    if expected != "as rolled" {
        return compare_with_list(&odds, counted, expected);
    }
    let rolled = Chances::by_rolling(&mut engine, &expression, RAREST_SEQUENCE);
    if rolled.results.len() < 2 || rolled.remainder.to_f64().value() > 0.05 {
        return Err(format!("rolling proves too little: {rolled:?}"));
    }
    counted.agree_with(&rolled)
}

fn compare_with_list(odds: &Odds, mut counted: Chances, expected: &str) -> Result<(), String> {
    let (list, is_endless) =
        expected.strip_prefix("endless; ").map_or((expected, false), |list| (list, true));
    let most_left = if is_endless { RBig::from_parts(1.into(), 1_000_000_000u32.into()) } else { RBig::ZERO };
    if counted.remainder > most_left {
        return Err(format!("the remainder is {}", counted.remainder));
    }
    for entry in list.split("; ") {
        let (result, figure) = entry.rsplit_once(": ").expect("a result and its chance");
        if result == "mean" {
            let mean = odds.mean.as_ref().map_or("unknown".to_owned(), |mean| ratio(mean).to_string());
            if mean != figure {
                return Err(format!("the mean is {mean}"));
            }
            continue;
        }
        let truth: RBig = figure.parse().expect("a fraction");
        let listed = counted.results.remove(result).unwrap_or_default();
        let slack = if odds.lower_bounds { counted.remainder.clone() } else { RBig::ZERO };
        if listed > truth || &listed + slack < truth {
            return Err(format!("{result} has the chance {listed}, not {truth}"));
        }
    }
    match counted.results.first_key_value() {
        Some((result, chance)) if !is_endless => {
            Err(format!("{result} also comes up, with the chance {chance}"))
        }
        _ => Ok(()),
    }
}
