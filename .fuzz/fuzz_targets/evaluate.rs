//! Evaluation and the odds under a step limit. What is rolled must be something that the odds allow.
#![no_main]

use tablescript::{Engine, OddsOptions, View};

libfuzzer_sys::fuzz_target!(|code: &str| {
    let mut engine: Engine = tablescript_fuzz::engine(&[]);
    let Ok(Some(expression)) = engine.prepare(code) else { return };
    let rolled = engine.batch(&expression).next().and_then(Result::ok);
    let odds = engine.odds(&expression, OddsOptions::default());
    let mut by_row = OddsOptions::default();
    by_row.rows = true;
    let _ = engine.odds(&expression, by_row);
    if let (Some(rolled), Ok(odds)) = (rolled, odds)
        && matches!(rolled.view(), View::Number(_) | View::Text(_) | View::Bool(_))
        && odds.samples.is_none()
        && odds.remainder.to_i64() == Some(0)
        && odds.failures.is_empty()
    {
        let shown: String = format!("{rolled:?}");
        assert!(
            odds.outcomes.iter().any(|chance| format!("{:?}", chance.value) == shown),
            "{shown} has no chance"
        );
    }
});
