use super::listed;
use crate::support::{Document, assert_all, check};
use tablescript::OddsOptions;

const PAGE: &str = "---\nheat: 0\nhit points: 5\npack: [rope]\nmood: calm\n---\n## Job\n- quiet\n- loud{heat += 2}\n\
    ## Alarm\n- bell ^{heat}\n- hush\n## Map\nA map.\n\n```\ntwice := heat * 2;\nwarm() :> heat > 0;\n```\n";

fn odds(line: &str) -> String {
    let mut page = Document::file("n.md", format!("{PAGE}## Line\n{line}\n"));
    let line = page.0.prepare("line").unwrap().unwrap();
    let odds = page.0.odds(&line, OddsOptions::default()).unwrap();
    assert!(odds.samples.is_none());
    let rolled = page.0.batch(&line).take(200).filter_map(|result| Some(result.ok()?.to_string()));
    let mut rolled: Vec<String> = rolled.collect();
    rolled.sort();
    rolled.dedup();
    let mut counted: Vec<String> = odds.outcomes.iter().map(|one| one.value.to_string()).collect();
    counted.sort();
    assert_eq!(rolled, counted);
    listed(&odds)
}

#[test]
fn rolls_and_odds_follow_each_change() {
    assert_all(
        odds,
        &[
            (
                "- {Job} {Job} {heat}",
                "loud loud 4=1/4; loud quiet 2=1/4; quiet loud 2=1/4; quiet quiet 0=1/4",
            ),
            ("- {Job} {Alarm}", "loud bell=1/3; loud hush=1/6; quiet hush=1/2"),
            ("- {warm()} {Job} {warm()}", "false loud true=1/2; false quiet false=1/2"),
            ("- {Job} {twice} {heat += 1}{twice}", "loud 4 4=1/2; quiet 0 0=1/2"),
            ("- {length(times(3, Job))} {heat}", "3 0=1/8; 3 2=3/8; 3 4=3/8; 3 6=1/8"),
            ("- {hit points -= d2}{hit points} {hit-points}", "3 3=1/2; 4 4=1/2"),
            ("- {HEAT += 1}{heat := heat * 5}{warm()} {heat}", "true 5=1"),
            ("- {pack += <\"a\", \"b\">}{pack -= \"rope\"}{and-list(pack)}", "a and b=1"),
            ("- {pack -= \"lamp\"}x", "!error=1"),
            ("- {mood += 1}x", "!error=1"),
            ("- {gain heat}x", "!error=1"),
            ("- {n := 1}{n += d2}{n}", "2=1/2; 3=1/2"),
            ("{x{gain map}|x}\n\n{if map} yes\n\n{else} no", "x\n\nno=1/2; x\n\nyes=1/2"),
            ("{gain Keeper's key}x\n\n{if keeper's key and not iron door} in", "x\n\nin=1"),
            ("{gain rope}{lose rope}x\n\n{if not rope} none", "x\n\nnone=1"),
        ],
    );
}

#[test]
fn a_roll_that_is_refused_changes_nothing() {
    let mut page = Document::file("n.md", PAGE);
    page.0.supply_rolls([2, 2, 1]);
    assert_eq!(page.value(r#""{job(where -> { # = "quiet" })} {heat}""#), "quiet 0");
}

#[test]
fn a_script_sees_changes_in_order() {
    let script = "hp := 10; start := hp; hit() :> hp -= 3; hit(); hit(); left := hp; gain lamp; print(start, left, lamp)";
    assert_eq!(crate::support::run_among(&[("a.tbl", script)], &["a.tbl"]).1, "104true\n");
}

#[test]
fn only_a_tracker_can_be_changed() {
    let first = |script: &str| check("a.tbl", script).remove(0).text;
    assert_all(
        first,
        &[
            ("gold += 1", "there is no `gold` to change"),
            ("f(n) :> n += 1; f(1)", "`n` cannot be changed from here"),
            ("table t :> <1>; t += 1", "`t` is rolled or called, so it cannot be changed"),
        ],
    );
}

#[test]
fn an_entry_keeps_its_changes_until_they_are_taken_back() {
    let mut page = Document::file("n.md", PAGE);
    let mut play = |entry: &str| {
        let result = page.0.play(entry).unwrap().map(|value| value.to_string());
        let changes = page.0.take_changes().into_iter().map(|change| change.to_string());
        result.into_iter().chain(changes).collect::<Vec<String>>().join(" | ")
    };
    assert_eq!(play("before := heat"), "");
    assert_eq!(play("job(at -> 2)"), "loud | heat 0 → 2");
    assert_eq!(play("pack += \"lamp\"; gain old map"), "pack + lamp | gained old map");
    assert_eq!(play("\"{before} {heat} {old-map}\""), "0 2 true");
    (0..3).for_each(|_| _ = page.0.undo().unwrap());
    assert_eq!(page.value("<heat, pack>"), "<0, <\"rope\">>");
}

#[test]
fn a_reroll_takes_back_what_the_first_roll_changed() {
    let mut page = Document::file("n.md", PAGE);
    page.0.supply_rolls([2, 3, 2, 1]);
    page.0.play("\"{job} {d6}\"").unwrap();
    page.0.reroll("job").unwrap();
    assert_eq!(page.value("heat"), "2");
    page.0.reroll("job").unwrap();
    assert_eq!(page.value("heat"), "0");
}
