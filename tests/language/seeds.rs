//! What a seed gives. Seeds replay in every release and on every platform, so these figures must never change.

use crate::support::world::World;

fn rolled(seed: &str, entry: &str, tracing: bool) -> String {
    let mut engine = World::default().engine();
    engine.set_seed(seed);
    engine.set_tracing(tracing);
    engine.eval(entry).expect(entry).expect("a result").to_string()
}

#[track_caller]
fn assert_frozen(seed: &str, results: &[(&str, &str)]) {
    for (entry, expected) in results {
        assert_eq!(rolled(seed, entry, false), *expected, "{entry}");
        assert_eq!(rolled(seed, entry, true), *expected, "{entry}, traced");
    }
}

#[test]
fn dice() {
    assert_frozen(
        "1",
        &[
            ("times(8, d6)", "<6, 1, 3, 3, 5, 2, 3, 1>"),
            ("times(6, d20)", "<19, 1, 8, 9, 14, 7>"),
            ("<d2, d3, d100, z10, dF, d%>", "<2, 1, 39, 4, 1, 32>"),
            ("<d1, d1000000>", "<1, 33827>"),
            ("times(2, d4294967297)", "<4011199065, 145284039>"),
            ("times(2, d9223372036854775807)", "<8613984398743675260, 311995097568857613>"),
            ("times(4, 3d6)", "<10, 10, 5, 9>"),
            ("100d6", "334"),
            ("10000d6", "35155"),
            ("times(6, 4d6h3)", "<12, 10, 9, 17, 12, 5>"),
            ("times(6, 2d4r1!)", "<8, 5, 5, 17, 13, 5>"),
            ("times(6, 3d4ro1!!h2)", "<9, 4, 18, 7, 10, 13>"),
            ("times(6, 4d4h2!p)", "<8, 4, 13, 7, 6, 6>"),
            ("times(6, 5d10!ocs>=8f1)", "<0, 0, 3, 0, 0, 2>"),
            ("times(3, d8 * 10 - 2d4)", "<77, 35, 38>"),
            ("dice:pool(6d20)", "<1, 7, 8, 9, 14, 19>"),
            (r#"dice:roll-in("2d4 wolves, 1d6 × 10 gp")"#, "5 (2d4) wolves, 30 (1d6 × 10) gp"),
        ],
    );
}

#[test]
fn tables() {
    assert_frozen(
        "1",
        &[
            ("table t :> ( (3) : 1 (1) : 2 (6) : 3 ); times(12, t)", "<3, 1, 2, 3, 3, 2, 2, 1, 1, 3, 1, 3>"),
            (
                "table t(n) :> ( (n) : 1 (2) : 2 ); times(12, { t(3) })",
                "<2, 1, 1, 1, 2, 1, 1, 1, 1, 2, 1, 1>",
            ),
            (
                "table t :> ( (1 / 3) : 1 (0.25) : 2 (1) : 3 ); times(12, t)",
                "<3, 1, 3, 3, 3, 2, 3, 1, 1, 3, 1, 3>",
            ),
            (
                "table t :> ( (10^30) : 1 (10^30 + 1) : 2 ); times(12, t)",
                "<1, 2, 2, 2, 1, 1, 1, 2, 1, 1, 2, 1>",
            ),
            ("table t :> ( (1) : 1 ); <t(), d1000000>", "<1, 33827>"),
            (
                "table t on 2d6 :> ( (..5) : 1 (6..8) : 2 (9..) : 3 ); times(12, t)",
                "<2, 2, 2, 1, 2, 1, 3, 2, 2, 2, 1, 1>",
            ),
            ("table t :> <1, 2, 3, 4, 5>; times(12, t)", "<5, 1, 2, 3, 4, 2, 2, 1, 1, 4, 1, 3>"),
            ("table t :> 1..1000; times(4, t)", "<934, 34, 382, 429>"),
            ("table t :> 1..6; times(8, { t(except -> 2, where -> { # < 6 }) })", "<1, 3, 3, 5, 3, 1, 1, 5>"),
        ],
    );
}

#[test]
fn weights_of_any_size_draw_as_they_do_when_traced() {
    let table =
        "table t(a, b) :> ( (a) : 1 (a) : 2 (4095) : 3 (a) : 4 (b + 1) : 5 (b + 1) : 6 (b - 1) : 7 (a) : 8 )";
    for a in [-1, 0, 1, 4_095, 4_096, 70_000] {
        for b in [0, 1, 4_094, 4_095] {
            let entry = format!("{table}; times(60, {{ t({a}, {b}) }})");
            let rolls = |tracing| {
                let mut engine = World::default().engine();
                engine.set_seed("1");
                engine.set_tracing(tracing);
                let expression = engine.prepare(&entry).unwrap().unwrap();
                engine.batch(&expression).next().unwrap().unwrap().to_string()
            };
            assert_eq!(rolls(false), rolls(true), "{entry}");
        }
    }
}

#[test]
fn the_librarys_draws() {
    assert_frozen(
        "1",
        &[
            ("times(8, { pick(<<a b c>>) })", r#"<"c", "a", "b", "b", "c", "a", "b", "a">"#),
            ("shuffle(1..10)", "<10, 1, 5, 6, 8, 3, 4, 2, 7, 9>"),
            ("take(shuffle(1..1000), 5)", "<934, 34, 383, 430, 683>"),
            ("draw(1..52, 5)", "<49, 2, 21, 24, 36>"),
            (
                "table t :> ( (5) : 1 (1) : 2 (3) : 3 (0.5) : 4 ); times(3, { draw(t, 3) })",
                "<<3, 1, 2>, <1, 3, 2>, <1, 2, 3>>",
            ),
            (
                "table t on 2d4 :> ( (2..4) : 1 (5) : 2 (6..8) : 3 ); times(3, { draw(t, 2) })",
                "<<3, 1>, <2, 1>, <3, 1>>",
            ),
            ("times(12, { chance(0.4) + 0 })", "<0, 1, 1, 0, 0, 1, 1, 1, 1, 0, 1, 0>"),
            ("<chance(0), chance(1), d1000000>", "<false, true, 381872>"),
            ("<random(10), random(-50..50), random(<200, 600>)>", "<9, -47, 353>"),
            ("times(2, { random(2^64) })", "<17227968797487350520, 12580984054792498077>"),
            ("random(10^40)", "7838005026615794174690149416407312319224"),
        ],
    );
}

#[test]
fn with_seed_depends_on_its_key_alone() {
    let results = [
        (r#"with-seed("0412", d1000000000)"#, "509845886"),
        ("with-seed(412, d1000000000)", "514036696"),
        ("with-seed(-1, d1000000000)", "127584983"),
        ("with-seed(1 / 3, d1000000000)", "711709121"),
        ("with-seed(2^70, d1000000000)", "482314246"),
        ("with-seed(true, d1000000000)", "716035154"),
        ("with-seed(<4, 12>, d1000000000)", "489602582"),
        ("with-seed({x: 4, y: 12}, d1000000000)", "782096889"),
        (r#"with-seed("é", d1000000000)"#, "601423244"),
        (r#"with-seed("0412", { <roll(d100), pick(1..100), d100 + 0> })"#, "<51, 85, 50>"),
        (r#"with-seed("0412", { {ruin: d100, gold: d100} })"#, "{ruin: 51, gold: 85}"),
    ];
    assert_frozen("1", &results);
    assert_frozen("2", &results);
}

#[test]
fn a_seed_is_any_text() {
    for (seed, expected) in [
        ("", "29624764"),
        ("0", "992711901"),
        ("-1", "989381791"),
        ("412", "565957510"),
        ("0412", "656169103"),
        ("18446744073709551616", "269530177"),
        ("hex 0412", "273164386"),
        ("Hex 0412", "741737985"),
        ("café", "704141186"),
        ("cafe\u{301}", "704141186"),
    ] {
        assert_frozen(seed, &[("d1000000000", expected)]);
    }
}

#[test]
fn supplied_rolls_come_first_and_do_not_move_the_generator() {
    let mut engine = World::default().engine();
    engine.set_seed("1");
    engine.supply_rolls([3]);
    let result = engine.eval("<d6, d1000000>").expect("it rolls").expect("a result");
    assert_eq!(result.to_string(), format!("<3, {}>", rolled("1", "d1000000", false)));
}

#[test]
fn a_fresh_seed_differs_each_time_and_replays() {
    let (mut first, second) = (tablescript::Engine::new(), tablescript::Engine::new());
    assert_ne!(first.seed(), second.seed());
    let result = first.eval("d1000000000").expect("it rolls").expect("a result");
    assert_eq!(result.to_string(), rolled(first.seed(), "d1000000000", false));
}
