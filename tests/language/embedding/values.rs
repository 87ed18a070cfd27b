//! Passing values in and reading them out.

use tablescript::{Engine, Value, View};

fn value(entry: &str) -> Value {
    Engine::new().eval(entry).expect(entry).expect("a result")
}

#[test]
fn call_takes_values_made_in_rust() {
    let mut engine = Engine::new();
    engine
        .load_source(
            "a.tbl",
            "describe(n, s, flag, list, orc) :> <n + 1, s, not flag, sum(list), orc.hit-points>;",
        )
        .expect("it loads");
    let list: Value = [1, 2].map(Value::from).into_iter().collect();
    let arguments =
        [4.into(), "{not code}".into(), true.into(), list, Value::record([("Hit Points", 7.into())])];
    let result = engine.call("describe", arguments).expect("it is called");
    assert_eq!(result.to_string(), r#"<5, "\{not code\}", false, 3, 7>"#);
    assert_eq!(engine.call("upper", ["é".into()]).expect("it is called").as_str(), Some("É"));
}

#[test]
fn a_bad_call_is_an_error() {
    let mut engine = Engine::new();
    engine.load_source("a.tbl", "table beast(hour) :> <hour>; gold := 5;").expect("it loads");
    let mut report = |name: &str| engine.call(name, []).expect_err(name).to_string();
    assert!(report("baest").contains("`beast`"));
    assert!(report("beast").contains("argument"));
    assert!(report("gold").contains("cannot be called"));
}

#[test]
fn each_kind_has_a_view() {
    assert!(matches!(value("()").view(), View::Nothing));
    assert!(matches!(value("1 < 2").view(), View::Bool(true)));
    assert!(matches!(value("3d1").view(), View::Number(number) if number.to_i64() == Some(3)));
    assert!(matches!(value("\"a\"").view(), View::Text("a")));
    assert!(matches!(value("<|1 | 2|>").view(), View::List(items) if items.len() == 2));
    assert!(matches!(value("{b: 1, a: 2}").view(), View::Record(fields) if fields[0].0 == "b"));
    assert!(matches!(value("1..").view(), View::Lazy));
}

#[test]
fn fields_are_found_by_slug_with_their_dice_rolled() {
    let orc = value("{\"Hit Points\": 2d1}");
    assert_eq!(orc.field("hit-points").and_then(|field| field.as_number()?.to_i64()), Some(2));
    assert!(orc.field("name").is_none() && orc.as_str().is_none() && orc.as_number().is_none());
}

#[test]
fn numbers_stay_exact() {
    let number = |entry: &str| value(entry).as_number().expect("a number");
    let (third, half, huge) = (number("1 / 3"), number("0.5"), number("2^64"));
    assert_eq!([third.fraction(), half.fraction(), half.to_string()], ["1/3", "1/2", "0.5"]);
    assert_eq!((third.is_decimal(), half.is_decimal(), half.to_f64()), (false, true, 0.5));
    assert_eq!((half.to_i64(), huge.to_i64()), (None, None));
    assert!(third < half && half < huge);
}

#[test]
fn lazy_values_can_be_spelt_out_if_they_end() {
    let mut engine = Engine::new();
    let mut spelt = |entry: &str| {
        let value = engine.eval(entry).expect(entry).expect("a result");
        engine.spell_out(&value).map(|value| value.to_string()).ok()
    };
    assert_eq!(spelt("{a: [1, 2], b: <1..2, <|3|>>}").as_deref(), Some("{a: <1, 2>, b: <<1, 2>, <3>>}"));
    assert!(spelt("map({ 2d1 }, 1..150)").is_some_and(|shown| shown.matches('2').count() == 150));
    assert_eq!(spelt("<1..>"), None);
}
