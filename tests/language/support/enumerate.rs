//! Odds by brute force: an expression is rolled with every sequence of supplied rolls.
//! This shares nothing with the engine's own counting, so each checks the other.

use dashu_ratio::RBig;
use std::collections::BTreeMap;
use tablescript::{Engine, Error, Expression, Method, Number, Odds, OddsOptions, Value};

/// No draw can give this, so the error that refuses it tells the bounds of the next draw.
pub const IMPOSSIBLE_ROLL: i128 = -987_654_321_987;
const FAILURE: &str = "an error";

/// The chance of each result in source form, and the chance that is not accounted for.
#[derive(Debug, Default)]
pub struct Chances {
    pub results: BTreeMap<String, RBig>,
    pub remainder: RBig,
}

pub fn ratio(number: &Number) -> RBig {
    number.fraction().parse().expect("a fraction")
}

pub fn options(method: Method) -> OddsOptions {
    let mut options = OddsOptions::default();
    options.method = method;
    options
}

impl Chances {
    pub fn reported(engine: &mut Engine, odds: &Odds) -> Chances {
        let mut chances = Chances { remainder: ratio(&odds.remainder), ..Chances::default() };
        for outcome in &odds.outcomes {
            chances.add(spelt_out(engine, &outcome.value), ratio(&outcome.probability));
        }
        for (_, chance) in &odds.failures {
            chances.add(FAILURE.to_owned(), ratio(chance));
        }
        chances
    }

    /// Follows every sequence of rolls whose chance is at least 1 in `rarest`.
    pub fn by_rolling(engine: &mut Engine, expression: &Expression, rarest: u64) -> Chances {
        let any_draw = engine.prepare("d2").expect("dice").expect("an expression");
        let (mut chances, mut waiting) = (Chances::default(), vec![(Vec::<i128>::new(), 1u64)]);
        while let Some((rolls, one_in)) = waiting.pop() {
            let chance = RBig::from_parts(1.into(), one_in.into());
            engine.supply_rolls(rolls.iter().copied().chain([IMPOSSIBLE_ROLL]));
            let result = engine.batch(expression).next().expect("a batch never ends");
            while !engine.unused_rolls().is_empty() {
                engine.batch(&any_draw).next();
            }
            match result.map_err(|error| next_draw(&error)) {
                Ok(value) => chances.add(spelt_out(engine, &value), chance),
                Err(None) => chances.add(FAILURE.to_owned(), chance),
                Err(Some((low, high))) => match one_in.saturating_mul((high - low + 1) as u64) {
                    rarer if rarer > rarest || rolls.len() > 60 => chances.remainder += chance,
                    rarer => waiting.extend((low..=high).map(|roll| ([&rolls[..], &[roll]].concat(), rarer))),
                },
            }
        }
        chances
    }

    fn add(&mut self, result: String, chance: RBig) {
        *self.results.entry(result).or_default() += chance;
    }

    pub fn of(&self, result: &str) -> RBig {
        self.results.get(result).cloned().unwrap_or_default()
    }

    /// Fails unless both sum to one, and no result's chances differ by more than the remainders allow.
    pub fn agree_with(&self, rolled: &Chances) -> Result<(), String> {
        let total = self.results.values().fold(self.remainder.clone(), |sum, chance| sum + chance);
        if total != RBig::ONE {
            return Err(format!("the odds sum to {total}"));
        }
        for result in self.results.keys().chain(rolled.results.keys()) {
            let (counted, found) = (self.of(result), rolled.of(result));
            if counted > &found + &rolled.remainder || found > &counted + &self.remainder {
                return Err(format!(
                    "the odds give {result} a chance of {counted}, but rolling gives {found} with {} unexplored",
                    rolled.remainder
                ));
            }
        }
        Ok(())
    }
}

fn spelt_out(engine: &mut Engine, value: &Value) -> String {
    format!("{:?}", engine.spell_out(value).expect("a finite result"))
}

fn next_draw(error: &Error) -> Option<(i128, i128)> {
    let message = error.messages().iter().find(|message| message.code == "supplied-roll")?;
    let bounds = message.text.rsplit_once("from ").and_then(|(_, bounds)| bounds.split_once(" to "));
    let (low, high) = bounds.expect("the message gives the draw's bounds");
    Some((low.parse().expect("a number"), high.parse().expect("a number")))
}
