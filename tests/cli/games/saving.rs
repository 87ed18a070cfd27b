//! `run --save`, and what `run` and `check` say of games.

use crate::support::{Folder, assert_has};
use std::fs;

const FORMAT_1: &str = include_str!("../fixtures/saved-game-1.txt");
const FORMAT_2: &str = include_str!("../fixtures/saved-game-2.txt");
const GAME: &str = r#"print("{get(args, 1, "You")} rolled {d6}");
gold := input("Gold? ");
print("A fork.");
way := choose("Way?", <<north south>>);
print("{way} with {gold + d1000}");
print("Bye, ", input-string("Name? "));"#;
const RUN: &str = "run g.tbl --save s";

fn game() -> Folder {
    Folder::new().with("g.tbl", GAME)
}

fn saved(folder: &Folder) -> String {
    fs::read_to_string(folder.path("s")).unwrap()
}

#[test]
fn format_2_is_written_and_resumes_at_the_last_screen() {
    let folder = game();
    let whole = folder.pipe("3\nsouth\nBo\n", "run g.tbl Ada -s 5 --rolls 4").output();
    folder.pipe("x\n3\nsou\n", &format!("{RUN} Ada -s 5 --rolls 4")).complains(1, &["input ended"]);
    assert_eq!(saved(&folder), FORMAT_2);
    for format in [FORMAT_1, FORMAT_2] {
        folder.write("s", &format!("\u{feff}{}", format.replace('\n', "\r\n")));
        let resumed = folder.pipe("Bo\n", RUN).output();
        assert!(resumed.starts_with("south with") && whole.ends_with(&resumed), "{resumed}");
        assert_eq!(saved(&folder), format!("{FORMAT_2}\"Name? \" -> \"Bo\" rolled 00000000\n"));
        folder.run(RUN).prints("Bye, Bo\n");
    }
}

#[test]
fn deleting_the_last_line_goes_back_one_answer() {
    let folder = game().with("s", FORMAT_2.trim_end().rsplit_once('\n').unwrap().0);
    assert!(folder.pipe("sou\n", RUN).complains(1, &["input ended"]).starts_with("A fork."));
    assert_eq!(saved(&folder), FORMAT_2);
}

#[test]
fn an_edit_that_changes_the_rolls_is_noticed_and_one_to_the_prose_is_not() {
    let edits = [
        ("d6", "d6 + d6"),
        ("<d6, d6>", "d6"),
        ("d6", "0"),
        ("0", "d6"),
        ("d6", "d8"),
        ("d6 + 1", "d6 + 2"),
        ("pick(1..6)", "pick(1..7)"),
        ("with-seed(1, { d1000 })", "with-seed(2, { d1000 })"),
        ("(table t() :> ((6): 1 (0): 2); t())", "(table t() :> ((0): 1 (6): 2); t())"),
        ("first", "second"),
        ("first[d6]", "second[d6]"),
    ];
    let table = |name: &str, keys: [&str; 2]| {
        format!("## {name}\n\n| d6 | R |\n|-|-|\n| {} | a |\n| {} | b |\n\n", keys[0], keys[1])
    };
    let tables = table("First", ["1-6", "7"]) + &table("Second", ["0", "1-6"]);
    for (before, after) in edits {
        for (answers, rolls) in [("", ""), ("y\n", "--rolls 4"), ("y\ny\n", ""), ("y\ny\ny\n", "")] {
            // With no answer, the edit is before the first question. With one, it is before the one that waits.
            let first = if answers.is_empty() { "" } else { "confirm(\"A?\");" };
            let script = |words: &str, roll: &str| {
                format!(
                    "uses \"t.md\"; {first} print(\"{words} \", {roll}); confirm(\"B?\"); confirm(\"C?\")"
                )
            };
            let folder = Folder::new().with("t.md", &tables).with("g.tbl", &script("You see", before));
            folder.pipe(answers, &format!("{RUN} -s 5 {rolls}"));
            let text = saved(&folder);
            folder.write("g.tbl", &script("You see", after));
            let out = folder.pipe("y\n", RUN).complains(1, &["`s` is left", "no longer the same"]);
            assert_eq!((&*out, &saved(&folder)), ("", &text), "{after}");
            folder.write("g.tbl", &script("Behold", before));
            assert_eq!(folder.pipe(":undo\ny\ny\ny\n", RUN).code, Some(0), "{before}");
        }
    }
}

#[test]
fn a_game_carries_on_once_its_fault_is_mended() {
    let script = "input(\"A?\"); print(d6); error(\"slip\"); print(d6); input(\"B?\"); print(\"Bye\")";
    let folder = Folder::new().with("g.tbl", script);
    folder.pipe("1\n", RUN).complains(1, &["slip"]);
    folder.write("g.tbl", &script.replace("error", "print"));
    assert_has(&folder.pipe("2\n", RUN).output(), &["slip", "Bye"]);
}

#[test]
fn a_save_opens_wherever_its_last_line_is_cut() {
    let script = "said := times(2, { input-string(\"É?\") }); print(said, d6)";
    let (folder, answer) = (Folder::new().with("g.tbl", script), "\"é\u{1}\n");
    folder.pipe(&answer.repeat(2), RUN).output();
    let whole = saved(&folder);
    for length in whole.trim_end().rfind('\n').unwrap()..whole.len() {
        fs::write(folder.path("s"), &whole.as_bytes()[..length]).unwrap();
        assert_has(&folder.pipe(answer, RUN).output(), &["é"]);
        assert_eq!(saved(&folder).matches("\\\"é\\u0001\"").count(), 2, "{length}");
    }
}

#[test]
fn a_slow_turn_is_saved_as_a_quick_one_is() {
    let texts = [1, 50_000].map(|work| {
        let script = format!(
            "spin(n) :> n = 0 or spin(n - 1); times(3, {{ (input(\"A?\"); spin({work}); print(d6)) }})"
        );
        let folder = Folder::new().with("g.tbl", &script);
        folder.pipe("1\nx\n2\n3\n", &format!("{RUN} -s 5")).output();
        saved(&folder)
    });
    assert!(texts[0] == texts[1] && texts[0].matches("->").count() == 3, "{texts:?}");
}

#[test]
fn undo_takes_back_one_answer_and_brings_the_same_rolls() {
    let folder = game().with("s", FORMAT_1);
    let out = folder.pipe(":undo\nnorth\n:undo\n:undo\n:undo\n", RUN).complains(1, &[]);
    let totals: Vec<&str> =
        out.lines().filter_map(|line| line.split_once(" with ")).map(|(_, total)| total).collect();
    assert!(totals.len() == 2 && totals[0] == totals[1], "{out}");
    assert_has(&out, &["Ada rolled 4\n", "no answer to take back"]);
    assert!(FORMAT_2.starts_with(&saved(&folder)) && !saved(&folder).contains("->"));
    assert_has(&game().pipe("1\n1\n:undo\n", "run g.tbl").output(), &["Bye, :undo"]);
}

#[test]
fn the_last_screen_is_all_since_it_was_cleared() {
    let folder = Folder::new().with("g.tbl", "turn(n) :> (clear-screen(); print(n); input(\"x\"); print(\"and\"); input(\"y\"); turn(n + 1)); turn(1)");
    folder.pipe("1\n2\n3\n", RUN).complains(1, &[]);
    assert_eq!(folder.run(RUN).complains(1, &[]), "\n2\nx3\nand\ny");
}

#[test]
fn a_save_that_does_not_fit_is_left_alone() {
    for (script, text, more, parts) in [
        (GAME.replace("Way?", "Road?"), FORMAT_1.to_owned(), "", ["g.tbl", "now asks `Road?"]),
        (GAME.to_owned(), FORMAT_1.replace("\"3\"", "\"x\""), "", ["question 1", "answer `x`"]),
        ("print(1)".to_owned(), FORMAT_1.to_owned(), "", ["question 1", "ends before"]),
        (GAME.to_owned(), FORMAT_1.replace("game 1", "game 3"), "", ["s:1", "update"]),
        (GAME.to_owned(), FORMAT_1.replace("-> \"3\"", "3"), "", ["s:6", "cannot be read"]),
        (GAME.to_owned(), "# My notes".to_owned(), "", ["not a saved game", "another name"]),
        (GAME.to_owned(), FORMAT_1.to_owned(), "-s 6", ["--seed", "another name"]),
    ] {
        let folder = Folder::new().with("g.tbl", &script).with("s", &text);
        assert_eq!(folder.pipe("1\n1\n", &format!("{RUN} {more}")).complains(1, &parts), "");
        assert_eq!(saved(&folder), text);
    }
}

#[test]
fn a_failed_run_gives_the_seed_that_repeats_it() {
    let folder = Folder::new().with("g.tbl", "print(d1000000); error(\"boom\")");
    let failed = folder.run("run g.tbl");
    let seed = failed.err.split_once("`--seed ").unwrap().1.split('`').next().unwrap();
    let again = folder.run(&format!("run g.tbl --seed {seed}"));
    assert!(again.out == failed.out && !again.err.contains("--seed"));
    assert!(!folder.run("run g.tbl --rolls 1").err.contains("--seed"));
}

#[test]
fn check_warns_of_what_does_nothing_or_the_wrong_thing() {
    let warned = [
        ("over() :> print(1); f(x) :> (( (x) : over ( ) : () ); 1); f(true);", "uncalled"),
        ("s := {a: 1}; s | {a: 2}; print(s)", "thrown-away"),
        ("f(v) :> (map(print, v); 1); f(<1>);", "thrown-away"),
        ("blow := d8 + 1; hit(hp) :> hp - blow;", "rolled-once"),
        ("f() :> (door := input-key(\"?\"); door in <1, 2>);", "text-and-number"),
    ];
    for (script, code) in warned {
        let folder = Folder::new().with("g.tbl", script);
        let (checked, ran) = (folder.run("check --strict g.tbl"), folder.run("run g.tbl"));
        assert_has(&(checked.out + &checked.err), &[&format!("warning[{code}]")]);
        assert_eq!(ran.err.contains(code), matches!(code, "uncalled" | "thrown-away"), "{script}");
    }
    let sound = "secret := d100; near(n) :> n = secret or abs(n - secret) < 3; str := 3d6; print(str); bonus() :> str - 10;
        blow := d8; hit(hp) :> hp - roll(blow); soak := d4; own(soak) :> soak + 1; print @ <1>; pick-up() :> hit; str;";
    let folder =
        Folder::new().with("g.tbl", sound).with("t.md", "```typescript\nx\n```\n```applescript\nx\n```\n");
    assert_eq!(folder.run("check --strict g.tbl t.md").code, Some(0));
}

#[test]
fn a_table_in_another_file_comes_before_the_library() {
    let table = |name: &str, cell: &str| format!("## {name}\n\n| d1 | R |\n|-|-|\n| 1 | {cell} |\n");
    let folder =
        Folder::new().with("a.md", &table("Door", "to {passage}")).with("b.md", &table("Passage", "a stair"));
    folder.run("roll a.md b.md door passage 'count(odd?, 1..3)'").prints("to a stair\na stair\n2\n");
}

#[test]
fn a_dictionary_is_a_json_object_where_that_loses_nothing() {
    let out = Folder::new().run("roll --format json 'dictionary(<1, \"a\"> Z <2, 3>)' 'dictionary(<1, \"1\"> Z <2, 3>)' 'dictionary(< <1..2, 3> >)'");
    out.prints("{\"1\": 2, \"a\": 3}\n[[1, 2], [\"1\", 3]]\n[[[1, 2], 3]]\n");
}

#[test]
fn a_typed_pattern_defines_each_name() {
    Folder::new().pipe("<a, b> := <1, 2>\n<a, b> := <b, a>\n<a, b>\n:save s.tbl", "repl").prints("<2, 1>\n");
}
