//! Combining the parts of a total gives the odds that taking every path does, whether or not they are independent.

use super::{Random, holds};
use crate::support::enumerate::options;
use std::collections::BTreeMap;
use tablescript::{Engine, Method, Odds};

const SHARED: &str = r#"
table gem on d4 :> ( (1..2) : 10 (3) : 25 (4) : d2 );
table gappy on d3 :> ( (1..2) : 1 );
maybe(x) :> ( (chance(1/3)) : x ( ) : 0 );
twice(x) :> x + x;
loot := gem(); purse := d3; both := loot + gem();
peek() :> loot * 2;
rolls := [gem(), gem()];
"#;

fn number(random: &mut Random, names: &[String], depth: usize) -> String {
    let inner = |random: &mut Random| number(random, names, depth - 1);
    match random.below(if depth == 0 { 5 } else { 17 }) {
        0..=2 if !names.is_empty() => random.pick(names),
        0..=3 => {
            random.pick(&["gem()", "d2", "2d2", "3", "loot", "purse", "both", "peek()", "chance(1/4)"]).into()
        }
        4 => random.pick(&["gem()", "(d2)d2", "rolls[2]", "gappy()", "max(d3, 2)"]).into(),
        5..=9 => format!(
            "({} {} {})",
            inner(random),
            random.pick(&["+", "+", "-", "*", "/", "mod"]),
            inner(random)
        ),
        10 => format!("{}({})", random.pick(&["maybe", "twice", "roll"]), inner(random)),
        11 => format!("sum(<{}, {}, {}>)", inner(random), inner(random), inner(random)),
        12 => format!("( ({} > 2) : {} ( ) : {} )", inner(random), inner(random), inner(random)),
        13 => format!("sum(times(d3, {{ {} }}))", inner(random)),
        14 => format!("table ( (1) : {} (2) : {} )", inner(random), inner(random)),
        _ => block(random, names, depth - 1),
    }
}

fn block(random: &mut Random, outer: &[String], depth: usize) -> String {
    let (mut names, mut lines) = (outer.to_vec(), String::new());
    for letter in ["a", "b", "c"].iter().take(2 + random.below(2)) {
        let name = format!("{letter}{}", outer.len());
        lines += &format!("{name} := {}; ", number(random, &names, depth.min(1)));
        names.push(name);
    }
    let own = &names[outer.len()..];
    let last = if random.one_in(2) { own.join(" + ") } else { number(random, &names, depth) };
    format!("({lines}{last} + {})", number(random, &names, 0))
}

fn odds(entry: &str) -> Option<Odds> {
    let mut engine = Engine::new();
    engine.set_max_steps(Some(3_000_000));
    engine.load_source("shared.tbl", SHARED).unwrap();
    let expression = engine.prepare(entry).unwrap().unwrap();
    engine
        .odds(&expression, options(Method::Exact))
        .inspect_err(|error| assert_eq!(error.messages()[0].code, "limit"))
        .ok()
}

fn numbers(odds: &Odds) -> BTreeMap<String, String> {
    odds.outcomes.iter().map(|chance| (chance.value.to_string(), chance.probability.fraction())).collect()
}

#[test]
fn parts_give_the_odds_of_every_path() {
    holds(60, |random| {
        let total = if random.one_in(2) { block(random, &[], 2) } else { number(random, &[], 3) };
        // Parts are combined only once there have been many paths.
        let after = |sides: usize| odds(&format!("( (d2 = 1) : d{sides} < 0 ( ) : {total} )"));
        let Some((plain, combined)) = after(2).and_then(|plain| Some((plain, after(10_001)?))) else {
            return Ok(false);
        };
        match (numbers(&plain), numbers(&combined)) {
            (plain, combined) if plain == combined => Ok(true),
            (plain, combined) => Err(format!("{total}\n{plain:?}\n{combined:?}")),
        }
    });
}

#[test]
fn a_hoard_is_counted_however_it_is_written() {
    let hoard = "table gem on d20 :> ( (1..4) : 10 (5..9) : 50 (10..15) : 100 (16..19) : 500 (20) : 1000 );
        maybe(p, amount) :> ( (chance(p)) : amount ( ) : 0 );
        coins() :> maybe(35%, 2d6 * 1000); gems() :> sum(times(maybe(50%, 6d6), gem));
        rings() :> sum(times(maybe(50%, 6d6), 3d6 * 100));
        x := coins(); y := gems(); z := rings(); all() :> x + y + z;";
    for (entry, mean) in [
        ("coins() + gems() + rings()", "62069/4"),
        ("(a := coins(); b := gems(); c := rings(); both := a + b; both + c)", "62069/4"),
        ("sum(<coins(), gems(), rings()>)", "62069/4"),
        ("all()", "62069/4"),
        ("2d6 * 1000 + gems() + rings()", "80269/4"),
    ] {
        let mut engine = Engine::new();
        engine.load_source("hoard.tbl", hoard).unwrap();
        let expression = engine.prepare(entry).unwrap().unwrap();
        let odds = engine.odds(&expression, Default::default()).unwrap();
        assert_eq!((odds.samples, odds.mean.unwrap().fraction()), (None, mean.to_owned()), "{entry}");
    }
}
