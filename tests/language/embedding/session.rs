//! Entries that build on each other, as in the REPL.

use super::{fails, gives};
use crate::support::world::World;
use tablescript::{Engine, editor};

fn after(entries: &[&str]) -> Engine {
    let mut engine = World::default().engine();
    for entry in entries {
        gives(&mut engine, entry);
    }
    engine
}

fn batch(engine: &mut Engine, entry: &str, count: usize) -> Vec<String> {
    let expression = engine.prepare(entry).expect("it is valid").expect("an expression");
    engine.batch(&expression).take(count).map(|result| result.expect("it rolls").to_string()).collect()
}

#[test]
fn definitions_and_printing_have_no_result() {
    let mut engine = after(&[]);
    for entry in ["x := 1", "f() :> 1", "table t :> <1>", "print(1)", "", "// a remark"] {
        assert!(engine.eval(entry).expect(entry).is_none(), "{entry}");
    }
    assert_eq!(gives(&mut engine, "()"), "()");
    assert_eq!(gives(&mut engine, "t"), "1");
}

#[test]
fn users_of_a_name_see_its_new_definition() {
    let mut engine =
        after(&["bonus := 1", "hit() :> 10 + bonus", "table foe :> <\"rat\">", "meet() :> \"a {foe}\""]);
    assert_eq!(gives(&mut engine, "<hit(), meet()>"), r#"<11, "a rat">"#);
    gives(&mut engine, "bonus := 5; table foe :> <\"hag\">");
    assert_eq!(gives(&mut engine, "<hit(), meet()>"), r#"<15, "a hag">"#);
}

#[test]
fn remembered_weights_and_keys_follow_a_redefinition() {
    let mut engine = after(&[
        "w := 0",
        "table weighted :> ( (w) : \"new\" (1 - w) : \"old\" )",
        "table keyed on 1 :> ( (w) : \"new\" ( ) : \"old\" )",
    ]);
    assert_eq!(gives(&mut engine, "<weighted(), keyed()>"), r#"<"old", "old">"#);
    gives(&mut engine, "w := 1");
    assert_eq!(gives(&mut engine, "<weighted(), keyed()>"), r#"<"new", "new">"#);
}

#[test]
fn a_redefinition_may_change_what_kind_of_thing_a_name_is() {
    let mut engine = after(&["foe := \"rat\"", "meet() :> \"a {foe}\"", "f(a) :> a", "g() :> f(1)"]);
    gives(&mut engine, "table foe :> <\"hag\">");
    assert_eq!(gives(&mut engine, "meet()"), "\"a hag\"");
    gives(&mut engine, "foe := \"imp\"");
    assert_eq!(gives(&mut engine, "meet()"), "\"a imp\"");
    gives(&mut engine, "f(a, b = 5) :> a + b");
    assert_eq!(gives(&mut engine, "g()"), "6");
}

#[test]
fn a_new_definition_shadows_the_library_for_earlier_entries_too() {
    let mut engine = after(&["size(s) :> length(s)", "length(s) :> 99"]);
    assert_eq!(gives(&mut engine, "size(<1>)"), "99");
}

#[test]
fn a_rolled_name_keeps_its_number_through_other_definitions() {
    let mut engine = after(&["hp := d1000000", "gold := roll(d1000000)", "name := pick(1..1000000)"]);
    let before = gives(&mut engine, "<hp, gold, name>");
    gives(&mut engine, "other := 1");
    fails(&mut engine, "broken := 1 / 0");
    engine.load_source("more.tbl", "more := 2;").expect("it loads");
    assert_eq!(gives(&mut engine, "<hp, gold, name>"), before);
}

#[test]
fn a_failed_entry_changes_nothing() {
    let mut engine = after(&["x := 1", "f() :> x"]);
    for entry in [
        "x := 2; y := 3; error(\"no\")",
        "x := 2; y := missing",
        "y := 3; x := (",
        "y := 3; f() :> 9; x := f(1)",
    ] {
        fails(&mut engine, entry);
        assert_eq!(gives(&mut engine, "<x, f()>"), "<1, 1>", "after {entry}");
        assert!(fails(&mut engine, "y").contains("unknown name"), "after {entry}");
    }
}

#[test]
fn a_stream_that_failed_can_be_read_again() {
    let mut engine = after(&["divisor := 0", "share() :> 6 / divisor", "s := [1, share()]"]);
    assert!(fails(&mut engine, "s[2]").contains("zero"));
    assert!(fails(&mut engine, "s[2]").contains("zero"));
    gives(&mut engine, "divisor := 2");
    assert_eq!(gives(&mut engine, "s[2]"), "3");
}

#[test]
fn each_result_of_a_batch_loads_the_files_afresh() {
    let mut engine = after(&[]);
    let file = "luck := d6; twice := luck * 2; table t :> ( (luck - 1) : \"lucky\" ( ) : \"plain\" );";
    engine.load_source("luck.tbl", file).expect("it loads");
    engine.supply_rolls([4, 1, 2, 1, 1]);
    assert_eq!(gives(&mut engine, "twice"), "8");
    assert_eq!(batch(&mut engine, "\"{twice} {t}\"", 3), ["2 plain", "4 lucky", "2 plain"]);
    assert_eq!(gives(&mut engine, "twice"), "8");
}

#[test]
fn a_batch_keeps_typed_names_unless_told_otherwise() {
    let mut engine = after(&[]);
    engine.supply_rolls([4, 1, 2, 5, 6]);
    gives(&mut engine, "n := roll(d6); die := d6");
    assert_eq!(batch(&mut engine, "n", 2), ["4", "4"]);
    assert_eq!(batch(&mut engine, "die", 2), ["1", "2"]);
    engine.set_keeps_entry_values(false);
    assert_eq!(batch(&mut engine, "n", 2), ["5", "6"]);
}

#[test]
fn a_prepared_entry_keeps_its_definitions_to_itself() {
    let mut engine = after(&[]);
    assert_eq!(batch(&mut engine, "own := 2; own * 2", 1), ["4"]);
    assert!(fails(&mut engine, "own").contains("unknown name"));
    assert!(engine.prepare("own := 3").expect("it is valid").is_none());
    assert_eq!(gives(&mut engine, "own"), "3");
}

#[test]
fn a_prepared_expression_sees_a_redefinition() {
    let mut engine = after(&["table t :> <\"old\">"]);
    let expression = engine.prepare("t").expect("it is valid").expect("an expression");
    gives(&mut engine, "table t :> <\"new\">");
    let result = engine.batch(&expression).next().expect("a result").expect("it rolls");
    assert_eq!(result.as_str(), Some("new"));
    assert!(after(&[]).batch(&expression).next().expect("a result").is_err());
}

#[test]
fn names_and_their_source_can_be_listed() {
    let engine = after(&["double(n) :> n * 2"]);
    assert!(["double", "length", "dice:mean"].iter().all(|&name| engine.names().contains(&name.to_owned())));
    assert_eq!(
        (engine.definition("double"), engine.definition("length")),
        (Some("double(n) :> n * 2"), None)
    );
}

#[test]
fn the_parser_says_whether_an_entry_is_unfinished() {
    for entry in
        ["(1", "<1,", "\"a", "\"{1", "1 +", "x :=", "f(a) :>", "table t :> (\n (1) : 2", "(* a", "<<a b"]
    {
        assert!(editor::is_unfinished(entry), "{entry}");
    }
    for entry in ["", "1", "1..", "x'", "1)", "1 2", "a == b", "3d", "// (", "\"(\""] {
        assert!(!editor::is_unfinished(entry), "{entry}");
    }
}
