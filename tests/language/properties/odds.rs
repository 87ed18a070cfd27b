//! The exact odds of generated programs agree with brute force and with sampling.

use super::programs::{Program, program};
use super::{Random, holds};
use crate::support::enumerate::{Chances, options};
use crate::support::world::World;
use tablescript::{Engine, Expression, Method};

struct Counted {
    source: String,
    engine: Engine,
    expression: Expression,
    chances: Chances,
}

/// `None` if counting would be slow.
fn counted(random: &mut Random) -> Result<Option<Counted>, String> {
    let Program { definitions, expression } = program(random);
    let source = format!("{definitions}{expression}");
    let (file, entry) = if random.one_in(2) { (&*definitions, &*expression) } else { ("", &*source) };
    let mut engine = World::default().engine();
    engine.set_max_steps(Some(200_000));
    let prepared = engine.load_source("generated.tbl", file).and_then(|()| engine.prepare(entry));
    let expression = prepared.map_err(|error| format!("{source}\n{error}"))?.expect("an expression");
    let odds = match engine.odds(&expression, options(Method::Exact)) {
        Ok(odds) => odds,
        Err(error)
            if error.messages()[0].text.contains("steps") || error.messages()[0].text.contains("work") =>
        {
            return Ok(None);
        }
        Err(error) => return Err(format!("{source}\n{error}")),
    };
    engine.set_max_steps(None);
    let source =
        format!("{source}\n(definitions in {})", if file.is_empty() { "the entry" } else { "a file" });
    Ok(Some(Counted { chances: Chances::reported(&mut engine, &odds), source, engine, expression }))
}

#[test]
fn exact_odds_agree_with_every_way_to_roll() {
    holds(400, |random| {
        let Some(Counted { source, mut engine, expression, chances }) = counted(random)? else {
            return Ok(false);
        };
        let rolled = Chances::by_rolling(&mut engine, &expression, 600);
        chances.agree_with(&rolled).map_err(|fault| format!("{source}\n{fault}"))?;
        Ok(rolled.remainder.to_f64().value() < 0.01)
    });
}

#[test]
fn exact_odds_agree_with_sampling() {
    const SAMPLES: u64 = 1_500;
    holds(60, |random| {
        let Some(Counted { source, mut engine, expression, chances }) = counted(random)? else {
            return Ok(false);
        };
        // Each failure of a `where` that cannot be met takes a long search.
        if !chances.of("an error").is_zero() && (source.contains("where") || source.contains("except")) {
            return Ok(false);
        }
        let odds =
            engine.odds(&expression, options(Method::Sample(SAMPLES))).map_err(|error| error.to_string())?;
        let sampled = Chances::reported(&mut engine, &odds);
        for result in chances.results.keys().chain(sampled.results.keys()) {
            let (exact, share) = (chances.of(result).to_f64().value(), sampled.of(result).to_f64().value());
            let allowed = 5.0 * (exact * (1.0 - exact) / SAMPLES as f64).sqrt() + 3.0 / SAMPLES as f64;
            if exact == 0.0 || (exact - share).abs() > allowed {
                return Err(format!("{source}\n{result} has the chance {exact}, but a share of {share}"));
            }
        }
        Ok(true)
    });
}
