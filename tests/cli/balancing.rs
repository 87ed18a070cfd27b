//! `odds --for`, and quartiles.

use crate::support::{Folder, assert_has, run, squeezed};
use serde_json::json;
use std::collections::HashSet;

fn night() -> Folder {
    Folder::new().with("e.tbl", r#"table meet(hour) :> ( (3) : "<pedlar>" (5 * (hour >= 20)) : "wolves" )"#)
}

#[test]
fn every_format_has_a_figure_for_each_item_and_outcome() {
    let odds =
        |format: &str| night().run(&format!("odds e.tbl 'meet(hour)' --for hour=19..20 --format {format}"));
    assert_eq!(
        squeezed(&odds("text").output()),
        ["hour 19 20", "<pedlar> 100.00% 37.50%", "wolves - 62.50%"]
    );
    odds("csv").prints("hour,<pedlar>,wolves,note\n19,1.0,0.0,exact\n20,0.375,0.625,exact\n");
    assert_has(&odds("markdown").output(), &["| hour | 19 | 20 |", "| wolves | - | 62.50% |"]);
    assert_has(&odds("svg").output(), &["hour = 20, &lt;pedlar&gt;: 37.50%"]);
    let later = &odds("json").json()[1];
    assert_eq!(
        (&later["for"], &later["outcomes"][0]),
        (&json!({"hour": 20}), &json!({"value": "wolves", "p": "5/8"}))
    );
}

#[test]
fn any_collection_will_do_and_the_name_does_not_last() {
    let lines = squeezed(&run(r#"odds 'length(word) + d2' --for 'word=<"a", "bb">'"#).output());
    assert_eq!([&lines[0], &lines[4]], ["word a bb", "mean 2.50 3.50"]);
    let typed =
        night().pipe("hour := 1\n:show meet(hour) --for hour=<20>\nhour + 0\n", "repl e.tbl").output();
    assert_eq!(squeezed(&typed), ["hour 20", "<pedlar> 37.50%", "wolves 62.50%", "1"]);
    assert_has(&night().run("odds e.tbl --for hour=20..21").output(), &["62.50%"]);
}

#[test]
fn what_is_no_fixed_collection_is_refused() {
    for (items, words) in
        [("1..", "limit"), ("1..d6", "chance"), ("3", "not a collection"), ("<>", "not a collection")]
    {
        run(&format!("odds n --for 'n={items}'")).complains(1, &[words]);
    }
    run("odds n --for n").complains(2, &["hour=0..23"]);
}

#[test]
fn numbers_have_their_median_and_quartiles() {
    assert_has(&run("odds d4").output(), &["median 2, quartiles 1 and 3"]);
    assert_has(&run("odds 3d6").output(), &["median 10, quartiles 8 and 13"]);
    assert!(!run("odds 'd4 > 2'").output().contains("median"));
}

#[test]
fn two_names_give_a_grid_in_every_format() {
    let odds =
        |format: &str| run(&format!("odds 'x * y + d2' --for x=1..2 --for 'y=<10, 20>' --format {format}"));
    assert_eq!(
        squeezed(&odds("text").output()),
        ["x * y + d2: mean, by x", "x 1 2", "y = 10 11.50 21.50", "y = 20 21.50 41.50"]
    );
    odds("csv").prints("x,y = 10 (mean),y = 20 (mean),note\n1,11.5,21.5,exact\n2,21.5,41.5,exact\n");
    assert_has(&odds("markdown").output(), &["| x | 1 | 2 |", "| y = 20 | 21.50 | 41.50 |"]);
    assert_has(&odds("svg").output(), &["x = 2, y = 10: 21.50", "x = 2, y = 20: 41.50", ">mean<", ">x<"]);
    let last = &odds("json").json()[3];
    assert_eq!((&last["for"], &last["mean"]), (&json!({"x": 2, "y": 20}), &json!("83/2")));
    assert_has(&night().pipe(":odds x + y --for x=<1> --for y=<2>\n", "repl").output(), &["y = 2  3.00"]);
    run("odds x --for x=1..2 --for x=3..4").complains(2, &["twice"]);
    run("odds x+y --for x=1..40 --for y=1..40").complains(1, &["limit"]);
}

#[test]
fn several_expressions_each_give_their_mean_or_their_chances() {
    let odds = |format: &str| {
        night().run(&format!("odds e.tbl d4+hour 'd20>hour' meet --for hour=19..20 --format {format}"))
    };
    assert_eq!(
        squeezed(&odds("text").output())[1..],
        [
            "hour 19 20",
            "d4+hour 21.50 22.50",
            "d20>hour 5.00% 0.00%",
            "meet: <pedlar> 100.00% 37.50%",
            "meet: wolves 0.00% 62.50%"
        ]
    );
    let lines = odds("json").json();
    assert_eq!(
        (lines.len(), &lines[3]["expression"], &lines[3]["for"]),
        (6, &json!("d20>hour"), &json!({"hour": 20}))
    );
    let chart = odds("svg").output();
    assert_has(&chart, &[">mean<", ">chance<", "prefers-color-scheme:dark"]);
    let dashes = chart.split("stroke-dasharray=\"").skip(1).filter_map(|rest| rest.split('"').next());
    assert_eq!(dashes.collect::<HashSet<&str>>().len(), 4);
}

#[test]
fn a_point_that_fails_is_marked_and_is_no_zero() {
    let odds = |format: &str| {
        run(&format!("odds 6/x d2+x --for x=-1..1 --format {format}"))
            .complains(1, &["cannot divide by zero"])
    };
    assert_eq!(squeezed(&odds("text"))[2], "6/x -6.00 error 6.00");
    assert_has(&odds("csv"), &["\n0,,1.5,", "every roll ends in an error"]);
    let chart = odds("svg");
    assert_has(&chart, &["x = 0, 6/x: error", ">error<"]);
    let line = chart.lines().find(|line| line.contains("stroke-dasharray")).unwrap();
    assert_eq!((line.matches('M').count(), line.matches('L').count()), (2, 0), "{line}");
}

#[test]
fn an_estimate_is_marked() {
    let odds = |rest: &str| run(&format!("odds d6+x d8+x --for x=1..2 {rest}")).output();
    assert_eq!(odds("--samples 400").matches("about ").count(), 4);
    assert_has(&odds("--samples 400 --format csv"), &["an estimate from 400 samples"]);
    assert_eq!(odds("--samples 400 --format svg").matches("class=\"hollow\"").count(), 4);
    assert!(!odds("--format svg").contains("class=\"hollow\""));
    assert_has(&run("odds '(d2 > x) * d6!' x --for x=1..1").output(), &["about 2.10", "never end"]);
}

#[test]
fn a_chart_has_a_place_for_any_items() {
    for items in ["<5>", "<3, 1, 2.5>", r#"<"a", "b">"#, "<0, 0>", "1..1000", "<10^400, 1>"] {
        for entry in ["length(text(n))", "0", "false", "10^400", "-1/10^30"] {
            let chart = run(&format!("odds --for 'n={items}' --format svg -- '{entry}'")).output();
            assert!(
                chart.ends_with("</svg>\n") && !chart.contains("NaN") && !chart.contains("inf"),
                "{items} {entry}"
            );
        }
    }
    assert_has(
        &run("odds 'text(d30 + n)' --for n=1..3 --format svg").output(),
        &["Of 32 lines, only the 10"],
    );
}

#[test]
fn a_pages_property_is_set_for_its_tables_and_does_not_last() {
    let inn = Folder::new()
        .with("inn.md", "---\nhour: 19\n---\n## Guest\n\n- {red|tan} pedlar\n- {if hour > 20} stranger\n");
    assert_eq!(
        squeezed(&inn.run("odds inn.md guest --rows --for hour=20..21").output())[2],
        "{if hour > 20} stranger - 50.00%"
    );
    assert_has(
        &inn.run("odds inn.md guest --rows --for hour=20..21 --format svg").output(),
        &["hour = 21, stranger: 50.00%", "hour = 21, ‹red / tan› pedlar: 50.00%"],
    );
    let typed = ":show guest --for hour=<21>\nhour + 0\nhour := 3\n:show guest --for hour=<22>\nhour + 0\n";
    let lines = squeezed(&inn.pipe(typed, "repl inn.md").output());
    assert_eq!(lines.iter().filter(|line| line.ends_with("stranger 50.00%")).count(), 2, "{lines:?}");
    assert_eq!([&lines[3], lines.last().unwrap()], ["19", "3"]);
}

#[test]
fn a_name_that_nothing_takes_is_refused() {
    let inn = Folder::new()
        .with("inn.md", "---\nhour: 19\n---\n## Guest\n\n- {red|tan} pedlar\n- {if hour > 20} stranger\n");
    inn.run("odds inn.md guest --for huor=20..21").complains(2, &["nothing here takes `huor`"]);
    inn.run("odds inn.md guest --for hour=20..21 --for day=1..2").complains(2, &["nothing here takes `day`"]);
    assert_has(&inn.run("odds inn.md guest --for hour=1..2").output(), &["red pedlar"]);
}
