//! `it`, old values, rerolling a part, dealing and taking an entry back.

use crate::support::{Folder, squeezed};

pub const INN: &str = r#"
table name :> <<Ann Bo Cy>>;
table pet :> <"a cat", "{2d4} geese">;
guest() :> {name: name(), purse: d6, pet: pet()};
lazy() :> {a: map((n) :> pet(), 1..d2), b: map((n) :> pet(), 1..1)};
bill() :> (nights := d6; {nights: nights, cost: nights * 3, host: name()});
one() :> roll(d20);
maybe() :> (first := ((d2 = 1) : one() ( ) : 0); <first, one()>);
table rumour :> ( (1) : "ghosts" (2) : "{d4} thieves" (1) : "gold" );
"#;

const FOLK: &str = "## Folk\n\n| d3 | Look | Trade |\n|-|-|-|\n| 1 | tall | smith |\n| 2 | stout | cook |\n| 3 | grey | {d4} jobs |\n";

fn inn() -> Folder {
    Folder::new().with("inn.tbl", INN).with("folk.md", FOLK)
}

#[track_caller]
fn plays(entries: &str, rolls: &str, expected: &[&str]) {
    let finished =
        inn().pipe(&entries.replace(" / ", "\n"), &format!("repl inn.tbl folk.md --rolls={rolls}"));
    assert!(finished.code == Some(0) && !finished.err.contains("left over"), "{finished:#?}");
    let results = finished.out.replace("\n\n", "\u{1}");
    let results: Vec<String> = match results.contains('\u{1}') {
        true => results.split('\u{1}').map(|record| record.trim().replace('\n', ", ")).collect(),
        false => results.lines().map(str::to_owned).collect(),
    };
    assert_eq!(results, expected);
}

#[test]
fn it_is_the_last_result_unless_it_means_something_else() {
    plays("d6 + 0 * 1 / it * 2 / x := it / 7 / x + it", "4", &["d6+0*1 4", "8", "7", "15"]);
    plays(":times 2 name / it", "1,3", &["Ann", "Cy", "Cy"]);
    plays("it := 3 / name / it", "1", &["Ann", "3"]);
    plays("name / :keep host / name / host", "1,2", &["Ann", "Bo", "Ann"]);
    inn().pipe("it", "repl").complains(1, &["no result yet"]);
    inn().pipe("1\n:keep Old Tom", "repl").complains(1, &["cannot be a name", "`old-tom`"]);
}

#[test]
fn a_definition_may_use_the_old_value() {
    plays("hp := d12 / hp := hp - d4 / hp := hp - 1 / hp / hp", "9,2", &["6", "6"]);
    plays(
        "hurt() :> hp - 2; hp := 5 / hp := hurt() / hp / pack := <1> / pack := pack <:: d4 / pack",
        "2",
        &["3", "<1, 2>"],
    );
    plays("f(n) :> 9 / f(n) :> ((n = 0) : 0 ( ) : f(n - 1)) / f(d4)", "2", &["0"]);
    Folder::new().pipe("luck := luck + 1\nluck", "repl wilds.tbl --rolls=7").prints("8\n");
    inn().pipe("hp := hp - 1", "repl").complains(1, &["depends on itself"]);
    inn().pipe("f := abs\nf := f . f", "repl").complains(1, &["`f` cannot be kept"]);
}

#[test]
fn a_part_that_draws_more_or_less_moves_no_other_roll() {
    let rerolled = [
        "name: Bo, purse: 5, pet: a cat",
        "name: Bo, purse: 5, pet: 7 geese",
        "name: Bo, purse: 1, pet: 7 geese",
    ];
    plays("guest / :reroll pet / :reroll d6", "2,1,5,2,3,4,1", &rerolled);
    plays("maybe() / :reroll d2 / :reroll 1d2", "1,11,12,2,1,13", &["<11, 12>", "<0, 12>", "<13, 12>"]);
    let lazily = ["a: [\"a cat\"], b: [\"3 geese\"]", "a: [\"a cat\", \"a cat\"], b: [\"3 geese\"]"];
    plays("lazy / :reroll d2", "1,1,2,1,2,2,1", &lazily);
}

#[test]
fn what_was_worked_out_from_a_part_follows_it() {
    plays(
        "bill / :reroll nights",
        "2,1,5",
        &["nights: 2, cost: 6, host: Ann", "nights: 5, cost: 15, host: Ann"],
    );
    plays("10 / it + roll(d6) / :reroll d6 / it", "1,2", &["10", "11", "12", "12"]);
    plays("(n := roll(d4); 2d6 + n) / :reroll d4", "1,2,3,4", &["6", "9"]);
    plays("2d6 + d8 + 1 / :reroll d8", "1,2,3,8", &["2d6+d8+1 7", "2d6+d8+1 12"]);
}

#[test]
fn a_column_comes_from_a_fresh_row_and_stays_there() {
    let rows = [
        "Look: tall, Trade: smith",
        "Look: tall, Trade: 2 jobs",
        "Look: stout, Trade: 2 jobs",
        "Look: stout, Trade: 4 jobs",
        "Look: tall, Trade: smith",
    ];
    plays("folk / :reroll Trade / :reroll look / :reroll d4 / :reroll folk", "1,3,2,2,4,1", &rows);
}

#[test]
fn parts_are_listed_and_a_name_that_fits_several_is_refused() {
    let listed = inn().pipe("times(2, pet)\n:parts\n:reroll 3", "repl inn.tbl --rolls=1,2,3,3,1,1").output();
    assert_eq!(
        squeezed(&listed)[1..],
        ["1 pet a cat", "2 pet 6 geese", "3 2d4 6", "<\"a cat\", \"2 geese\">"]
    );
    inn().pipe("times(2, name)\n:reroll name", "repl inn.tbl").complains(1, &["2 parts", "number"]);
    inn().pipe("x := guest()\nx\n:reroll name", "repl inn.tbl").complains(1, &["no parts", ":="]);
    inn().pipe("n := 1\nn + roll(d6)\nn := 2\n:reroll d6", "repl").complains(1, &["has changed"]);
    inn().pipe("sum(times(90000, one))\n:parts", "repl inn.tbl").complains(1, &["too many"]);
}

#[test]
fn a_deal_draws_as_draw_does() {
    for seed in 0..5 {
        let drawn = inn().run(&format!("roll folk.md -s {seed} 'draw(folk, 3)' --format json")).json();
        let dealt = inn().run(&format!("roll folk.md -s {seed} folk --deal -n 3 --format json"));
        assert_eq!(dealt.err, "0 left\n");
        let dealt: Vec<serde_json::Value> =
            dealt.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(drawn[0].as_array().unwrap().len(), 3);
        // `draw` leaves the dice in its results until the end.
        assert_eq!(dealt[0]["Look"], drawn[0][0]["Look"]);
    }
    plays(":deal rumour / :deal rumour / :deal rumour", "2,4,2,1", &["4 thieves", "gold", "ghosts"]);
    inn().run("roll inn.tbl name --deal -n 4").complains(1, &["every row of `name`", ":reshuffle"]);
    inn().run("roll inn.tbl --deal guest").complains(1, &["no rows to deal"]);
}

#[test]
fn a_rerolled_deal_puts_its_first_row_back() {
    plays(":deal name / :deal name / :reroll name / :deal name", "1,1,2,1", &["Ann", "Bo", "Cy", "Bo"]);
}

#[test]
fn undo_takes_back_one_entry_at_a_time() {
    plays("hp := d6 / hp / hp := hp - 1 / :undo / hp", "5", &["5", "5"]);
    plays("name / :reroll name / :undo / it", "1,2", &["Ann", "Bo", "Ann"]);
    plays(
        ":deal name / :reshuffle name / :undo / :deal name / :undo / :undo / :deal name",
        "1,1,1",
        &["Ann", "Bo", "Ann"],
    );
    inn().pipe("1\n:keep x\n:undo\nx", "repl").complains(1, &["unknown name"]);
    inn().pipe(":undo", "repl").complains(1, &["nothing to take back"]);
}

#[test]
fn text_to_save_is_loaded_before_it_is_trusted() {
    for (name, old, entry, is_sound) in [
        ("a.tbl", "<x, y> := <1, 2>;\n", "x := 5", false),
        ("a.txt", "axe\nbow\n", "x := 5", false),
        ("a.md", "# A\n\n%% open\n", "x := 5", true),
        ("a.md", "# A\n\n<!-- open\n", "x := 5", true),
        ("a.md", "# A\n\n~~~text\nopen", "x := 5", true),
        ("a.md", "# A\n", "x := \"a\n```\nb\"", true),
        ("a.md", "```tablescript\nx := 1;\n```\n", "x := \"a\n```\nb\"", false),
    ] {
        let folder = Folder::new().with(name, old);
        let (path, mut engine) = (folder.path(name), tablescript::Engine::new());
        engine.set_loader(tablescript::FileLoader);
        engine.load_files([folder.path("")]).unwrap();
        engine.eval(entry).unwrap();
        let (typed, text) =
            (engine.eval("x").unwrap().unwrap().to_string(), engine.text_to_save(&path).unwrap());
        assert_eq!(engine.check_text_to_save(&path, &text).is_ok(), is_sound, "{text}");
        assert_eq!(engine.eval("x").unwrap().unwrap().to_string(), typed);
        if is_sound {
            folder.write(name, &text);
            folder.run(&format!("roll {name} x")).prints(&format!("{typed}\n"));
        }
    }
}

#[test]
fn dice_that_are_rolled_several_times_are_numbered_in_order() {
    let parts = squeezed(&inn().pipe("times(3, d100)\n:parts\n:reroll 1\n", "repl --rolls=10,20,30,99").out);
    assert_eq!(parts[1..], ["1 d100 10", "2 d100 20", "3 d100 30", "<99, 20, 30>"]);
}

#[test]
fn a_field_that_holds_a_named_roll_is_rolled_again() {
    let band = "(n := roll(d6); chief := \"{name} the Bold\"; {men: n, pay: n * 2, boss: chief})";
    plays(
        &format!("{band} / :reroll men / :reroll boss / :reroll n"),
        "2,1,5,3,1",
        &[
            "men: 2, pay: 4, boss: Ann the Bold",
            "men: 5, pay: 10, boss: Ann the Bold",
            "men: 5, pay: 10, boss: Cy the Bold",
            "men: 1, pay: 2, boss: Cy the Bold",
        ],
    );
}

#[test]
fn a_value_cannot_take_a_table_s_name() {
    for entry in [":keep name", "name := name()"] {
        inn()
            .pipe(&format!("name\n{entry}\n"), "repl inn.tbl")
            .complains(1, &["`name` is a table", "`my-name`"]);
    }
    plays("name() :> \"Zed\" / bill().host", "1", &["Zed"]);
}

#[test]
fn a_page_is_filled_changed_by_parts_and_written() {
    let folder = Folder::new().with("town.md", include_str!("../../../examples/town.md"));
    let entries: String = (0..30).map(|turn| format!(":write {turn}.md\n:reroll place\n")).collect();
    let finished = folder.pipe(&format!(":fill town.md\n{entries}:parts\n"), "repl --seed 1");
    let pages: Vec<String> =
        (0..30).map(|turn| std::fs::read_to_string(folder.path(&format!("{turn}.md"))).unwrap()).collect();
    let shops = |page: &str| {
        page.lines().filter(|line| line.starts_with("- **")).map(str::to_owned).collect::<Vec<String>>()
    };
    for (kind, counts) in [("A hamlet", 1..=1), ("A village", 2..=3), ("A city", 5..=7)] {
        let of_kind: Vec<&String> = pages.iter().filter(|page| page.contains(kind)).collect();
        assert!(
            !of_kind.is_empty()
                && of_kind
                    .iter()
                    .all(|page| counts.contains(&shops(page).len()) && shops(page)[0] == shops(&pages[0])[0])
        );
    }
    let parts: Vec<String> = squeezed(finished.out.rsplit("\n\n").next().unwrap());
    assert!(
        parts.len() <= 12 && parts.iter().any(|part| part.contains(" shop ") && part.ends_with(')')),
        "{parts:?}"
    );
    folder.pipe(":fill town.md\n:write 0.md\n", "repl").complains(1, &["is there already"]);
}
