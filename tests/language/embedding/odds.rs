//! The parts of an odds report. Its figures are tested by the case files and the properties.

use super::gives;
use crate::support::enumerate::options;
use crate::support::world::World;
use tablescript::{Engine, Error, Method, Odds, OddsOptions};

fn ask(engine: &mut Engine, entry: &str, options: OddsOptions) -> Result<Odds, Error> {
    let expression = engine.prepare(entry)?.expect("an expression");
    engine.odds(&expression, options)
}

fn odds(entry: &str, method: Method) -> Odds {
    ask(&mut World::default().engine(), entry, options(method)).unwrap_or_else(|error| panic!("{error}"))
}

fn listed(odds: &Odds) -> String {
    let lines =
        odds.outcomes.iter().map(|outcome| format!("{} {}", outcome.value, outcome.probability.fraction()));
    lines.collect::<Vec<String>>().join(", ")
}

fn rows(entry: &str) -> Result<String, Error> {
    let mut options = OddsOptions::default();
    options.rows = true;
    ask(&mut World::default().engine(), entry, options).map(|odds| listed(&odds))
}

#[test]
fn numbers_ascend_and_other_values_go_by_falling_probability() {
    let table = r#"table ( (1) : "rare" (1) : 10 (5) : "common" (2) : 9 (1) : -0.5 )"#;
    assert_eq!(listed(&odds(table, Method::Automatic)), "-0.5 1/10, 9 1/5, 10 1/10, common 1/2, rare 1/10");
}

#[test]
fn numbers_have_a_mean_a_deviation_and_a_chance_of_at_least() {
    let odds = odds("2d2", Method::Exact);
    let at_least: Vec<Option<f64>> = odds.outcomes.iter().map(|outcome| outcome.at_least).collect();
    assert_eq!(at_least, [Some(1.0), Some(0.75), Some(0.25)]);
    assert_eq!(odds.mean.and_then(|mean| mean.to_i64()), Some(3));
    assert!(odds.standard_deviation.is_some_and(|deviation| (deviation - 0.5f64.sqrt()).abs() < 1e-12));
    assert_eq!((odds.samples, odds.margin, odds.lower_bounds), (None, None, false));
}

#[test]
fn each_failure_has_its_message_and_chance() {
    let odds = odds(r#"table ( (1) : error("one") (2) : error("two") (3) : 0 )"#, Method::Automatic);
    let failures: Vec<String> = odds
        .failures
        .iter()
        .map(|(message, chance)| format!("{} {}", message.text, chance.fraction()))
        .collect();
    assert_eq!((failures.join(", "), listed(&odds)), ("one 1/6, two 1/3".to_owned(), "0 1/2".to_owned()));
}

#[test]
fn rows_are_listed_in_order_without_their_results() {
    let table = r#"table t(n) on d4 + n :> ( (..2) : "{d6} rats" (3..4) : error("no") (5..) : "hag" );"#;
    let listing = |call: &str| rows(&format!("{table} {call}")).expect(call);
    assert_eq!(listing("t(0)"), r#"{d6} rats 1/2, error("no") 1/2, hag 0"#);
    assert_eq!(listing("t(d2)"), r#"{d6} rats 1/8, error("no") 1/2, hag 3/8"#);
    assert_eq!(listing("t(0, plus -> 1, except -> 3)"), r#"{d6} rats 1/3, error("no") 1/3, hag 1/3"#);
}

#[test]
fn rows_are_those_of_the_table_called_and_not_of_its_arguments() {
    let tables = "table inner :> <1, 3>; table outer(n) :> ( (n) : \"a\" (1) : inner );";
    assert_eq!(rows(&format!("{tables} outer(inner())")).as_deref(), Ok("a 5/8, inner 3/8"));
}

#[test]
fn sampling_says_so_and_follows_the_seed() {
    let sampled = odds("d20", Method::Sample(400));
    assert_eq!(sampled.samples, Some(400));
    assert!(sampled.margin.is_some_and(|margin| (margin - 0.049).abs() < 0.001));
    assert_eq!(listed(&sampled), listed(&odds("d20", Method::Sample(400))));
}

#[test]
fn what_is_too_large_to_count_is_sampled_or_refused() {
    let entry = "pick(1..10^12) > 0";
    let sampled = odds(entry, Method::Automatic);
    assert!(sampled.samples.is_some() && sampled.margin.is_some());
    assert!(ask(&mut Engine::new(), entry, options(Method::Exact)).is_err());
}

#[test]
fn asking_for_odds_changes_neither_a_name_nor_the_next_roll() {
    let next_rolls = |methods: &[Method]| {
        let mut engine = World::default().engine();
        engine.supply_rolls([3]);
        gives(&mut engine, "n := d6; s := [0, roll(d100)]");
        for &method in methods {
            ask(&mut engine, "n + s[2] + d4", options(method)).expect("there are odds");
        }
        gives(&mut engine, "<n, s[2], d1000000>")
    };
    assert_eq!(next_rolls(&[Method::Exact, Method::Sample(50)]), next_rolls(&[]));
}

#[test]
fn a_files_names_are_fresh_for_each_outcome_and_typed_names_are_not() {
    let mut engine = World::default().engine();
    engine.load_source("a.tbl", "filed := d2;").expect("it loads");
    engine.supply_rolls([2, 2]);
    gives(&mut engine, "typed := d2; filed + typed");
    let mut listing = |entry: &str| listed(&ask(&mut engine, entry, OddsOptions::default()).expect(entry));
    assert_eq!(listing("filed + 0"), "1 1/2, 2 1/2");
    assert_eq!(listing("typed + 0"), "2 1");
    assert_eq!(listing("typed"), "1 1/2, 2 1/2");
}

#[test]
fn a_function_named_alone_keeps_the_roll_that_it_looked_at() {
    let mut engine = tablescript::Engine::new();
    engine.load_source("f.tbl", "f() :> (x := d6; ( (x > 3) : x ( ) : 9 ))").unwrap();
    let expression = engine.prepare("f").unwrap().unwrap();
    let odds = engine.odds(&expression, Default::default()).unwrap();
    assert_eq!(
        Vec::from_iter(odds.outcomes.iter().map(|chance| chance.value.to_string())),
        ["4", "5", "6", "9"]
    );
    assert!(engine.batch(&expression).take(50).all(|roll| roll.unwrap().as_number().unwrap().to_f64() > 3.0));
}
