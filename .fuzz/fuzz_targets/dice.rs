//! The dice reader, and the agreement of a roll with its dice's notation, bounds and odds.
#![no_main]

use tablescript::{Engine, OddsOptions, Value};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut engine: Engine = tablescript_fuzz::engine(&[]);
    let _ = engine.call("dice:roll-in", [text.into()]);
    let dice: String = format!("dice:parse({:?})", Value::from(text));
    let mut value = |entry: String| -> Option<Value> { engine.eval(&entry).ok()? };
    let Some(notation) = value(format!("dice:notation({dice})")) else { return };
    if let Some(again) = value(format!("dice:notation(dice:parse({notation:?}))")) {
        assert_eq!(notation.as_str(), again.as_str());
    }
    let [roll, least, most, _] = ["roll", "dice:min", "dice:max", "dice:mean"]
        .map(|function| value(format!("{function}({dice})"))?.as_number());
    let Some(roll) = roll else { return };
    assert!(least.is_none_or(|least| least <= roll) && most.is_none_or(|most| roll <= most));
    if let Ok(Some(expression)) = engine.prepare(&dice)
        && let Ok(odds) = engine.odds(&expression, OddsOptions::default())
        && odds.samples.is_none()
        && odds.remainder.to_i64() == Some(0)
    {
        assert!(odds.outcomes.iter().any(|chance| chance.value.as_number().as_ref() == Some(&roll)));
    }
});
