//! Each stated limit is met with an error that names it, and what lies within the limits works.

use tablescript::{Engine, ErrorKind, Host, Interrupter, Method, OddsOptions, Progress};

fn eval(engine: &mut Engine, code: &str) -> Result<String, String> {
    let result = engine.eval(code).map_err(|error| error.messages()[0].text.clone())?;
    Ok(result.map(|value| value.to_string()).unwrap_or_default())
}

#[track_caller]
fn gives(code: &str, expected: &str) {
    assert_eq!(eval(&mut Engine::new(), code).as_deref(), Ok(expected));
}

#[track_caller]
fn refuses(code: &str, limit: &str) {
    let outcome = eval(&mut Engine::new(), code);
    assert!(outcome.as_ref().is_err_and(|message| message.contains(limit)), "{code:.80}: {outcome:.80?}");
}

#[test]
fn recursion_goes_a_hundred_thousand_deep() {
    let depth = "depth(n) :> ( (n = 0) : 0 ( ) : 1 + depth(n - 1) );";
    gives(&format!("{depth} depth(100_000)"), "100000");
    refuses(&format!("{depth} depth(200_000)"), "limit of 100,000, in `depth`");
    refuses("table again :> <again>; again", "limit of 100,000, in `again`");
}

#[test]
fn tail_calls_have_no_depth() {
    gives("count(n) :> ( (n = 0) : \"done\" ( ) : count(n - 1) ); count(500_000)", "done");
    gives("ping(n) :> n = 0 or pong(n - 1); pong(n) :> n <> 0 and ping(n - 1); ping(500_000)", "true");
}

#[test]
fn source_nests_a_thousand_deep() {
    for (open, close) in [("(", ")"), ("\"{", "}\""), ("- ", ""), ("abs(", ")")] {
        let nested = |depth: usize| format!("{}1{}", open.repeat(depth), close.repeat(depth));
        gives(&nested(1_000), "1");
        refuses(&nested(1_001), "limit of 1,000");
    }
}

#[test]
fn flat_chains_may_be_long() {
    gives(&["1"; 100_000].join(" + "), "100000");
    gives(&format!("length({})", ["\"a\""; 100_000].join(" ::> ")), "100000");
    gives(&format!("table t :> ({}); t", "(1) : 7 ".repeat(100_000)), "7");
}

#[test]
fn deep_values_are_compared_shown_and_dropped() {
    let deep = "deep() :> fold(<>, (inner, n) :> <inner>, 1..300_000);";
    gives(&format!("{deep} deep() = deep()"), "true");
    gives(&format!("{deep} length(text(deep()))"), "600002");
    gives("fold({ # }, (inner, n) :> inner . abs, 1..300_000); 1", "1");
}

#[test]
fn huge_requests_are_refused_before_the_work() {
    let million_digits = "10 ^ 1_000_000|2 ^ 10 ^ 18|factorial(205_023)|fibonacci(4_784_974)|binomial(10 ^ 9, 10 ^ 8)|\
        exp(10 ^ 9)|1e1000001|parse-number(\"1e9999999999\")";
    let long_text = "string-multiply(\"ab\", 10 ^ 9)|pad-left(\"a\", 10 ^ 12)|\
        replace(string-multiply(\"a\", 100_000), \"a\", string-multiply(\"b\", 100_000))|\
        string-join(string-multiply(\"a\", 100_000), 1..100_000)";
    let many_items = "vector(1..10 ^ 9)|times(10 ^ 9, d6)|shuffle(1..10 ^ 9)|sort(1..10 ^ 9)|take(1.., 10 ^ 9)|\
        abs @ 1..10 ^ 9|tally(1..10 ^ 9)|draw(1..10 ^ 12, 10 ^ 9)|flatten(<1..10 ^ 9>)|product(1..10 ^ 9)";
    let endless = "sum(1..)|length(1..)|last(1..)|sort(evens)|sum(primes)|each(abs, 1..)|pick(1..)|max(1..)|0 << max << 1..";
    let groups = [
        (million_digits, "a million digits"),
        (long_text, "256 MiB"),
        (many_items, "20 million items"),
        (endless, "never ends"),
        ("plural(string-multiply(\"a \", 1_000_000))", "1 MiB"),
        ("dice:parse(string-multiply(\"d6+\", 1_000_000))", "limit of 500,000"),
        ("10000001d6|roll((10 ^ 8)d6)|dice:parse(\"99999999d6\")", "10 million dice"),
    ];
    for (requests, limit) in groups {
        for request in requests.split('|') {
            // The step limit shows that the refusal comes first.
            let mut engine = Engine::new();
            engine.set_max_steps(Some(20_000_000));
            let outcome = eval(&mut engine, request);
            assert!(
                outcome.as_ref().is_err_and(|message| message.contains(limit)),
                "{request}: {outcome:.80?}"
            );
        }
    }
}

#[test]
fn a_stream_grown_at_its_end_is_read_in_linear_steps() {
    for growth in ["s ::: <n>", "s <:: n"] {
        let mut engine = Engine::new();
        engine.set_max_steps(Some(1_000_000));
        let code =
            format!("grow(s, n) :> ( (n = 0) : s ( ) : grow({growth}, n - 1) ); sum(grow([], 20_000))");
        assert_eq!(eval(&mut engine, &code).as_deref(), Ok("200010000"));
    }
}

#[test]
fn hopeless_exact_odds_are_refused_long_before_the_budget_is_spent() {
    let mut engine = Engine::new();
    engine.set_max_steps(Some(100_000_000));
    let mut exact = OddsOptions::default();
    exact.method = Method::Exact;
    for code in ["length(unique(times(60, d365)))", "1000000d1000000"] {
        let expression = engine.prepare(code).unwrap().unwrap();
        let error = engine.odds(&expression, exact).map(drop).unwrap_err();
        assert!(error.to_string().contains("past the limit on work"), "{code}: {error}");
    }
}

#[test]
fn a_draw_with_too_many_orders_is_not_begun() {
    let mut engine = Engine::new();
    engine.set_max_steps(Some(5_000));
    engine
        .eval(&format!("table card :> ({})", (1..=52).map(|n| format!("(2) : {n}\n")).collect::<String>()))
        .unwrap();
    let mut exact = OddsOptions::default();
    exact.method = Method::Exact;
    for code in ["draw(1..52, 6)", "draw(card, 6)", "shuffle(1..15)"] {
        let expression = engine.prepare(code).unwrap().unwrap();
        let error = engine.odds(&expression, exact).map(drop).unwrap_err();
        assert!(error.to_string().contains("past the limit on work"), "{code}: {error}");
    }
}

#[test]
fn the_step_limit_reaches_a_mean_of_many_fractions() {
    let mut engine = Engine::new();
    engine.set_max_steps(Some(5_000_000));
    let expression = engine.prepare("1 / d30000").unwrap().unwrap();
    let error = engine.odds(&expression, OddsOptions::default()).map(drop).unwrap_err();
    assert!(error.messages()[0].remedy == Some(tablescript::Remedy::RaiseStepLimit), "{error}");
}

#[test]
fn a_range_is_not_spelt_out_needlessly() {
    gives(
        "r := 1..10 ^ 18; <length(r), last(r), r[10 ^ 17] / 10 ^ 16, 5 in r, sum(r) > 0>",
        "<1000000000000000000, 1000000000000000000, 10, true, true>",
    );
}

const LONG_WORK: [&str; 7] = [
    "spin() :> spin(); spin()",
    "length(sort(1..1_000_000))",
    "length(shuffle(1..1_000_000))",
    "length(unique(1..1_000_000))",
    "primes[1_000_000]",
    "length(distribution(2000d20))",
    "length(string-split(string-multiply(\"a \", 1_000_000)))",
];

#[test]
fn the_step_limit_reaches_into_the_library() {
    for work in LONG_WORK {
        let mut engine = Engine::new();
        engine.set_max_steps(Some(100_000));
        assert!(
            eval(&mut engine, work).is_err_and(|message| message.contains("stopped after 100000 steps")),
            "{work}"
        );
    }
}

#[test]
fn an_interruption_reaches_into_the_library() {
    struct Impatient(Interrupter);
    impl Host for Impatient {
        fn progress(&mut self, _: Progress) -> Result<(), String> {
            self.0.interrupt();
            Ok(())
        }
    }
    for work in LONG_WORK {
        let mut engine = Engine::new();
        engine.set_host(Impatient(engine.interrupter()));
        assert_eq!(
            engine.eval(work).map(drop).map_err(|error| error.kind()),
            Err(ErrorKind::Interrupted),
            "{work}"
        );
    }
}
