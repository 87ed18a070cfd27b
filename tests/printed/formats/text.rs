//! `.txt` files.

use crate::support::{Document, assert_all, check, run_among};

const PROSE: &str = "This text was wrapped by an editor at some seventy columns, so that\n\
                     each of its sentences runs on from one line to the next, and none of\n\
                     the lines would make any sense as a result.\n";

#[test]
fn each_line_is_a_result_with_or_without_a_key() {
    assert_all(
        |text| Document::file("smells.txt", text).summary(),
        &[
            ("tar\r\n\r\nsoot *and* ash\r\n", "tar=1/2 soot *and* ash=1/2"),
            ("Smells:\n- a\n- b", "a=1/2 b=1/2"),
            ("Smells\n1. a\n2-4. b", "a=1/4 b=3/4"),
            ("1:a\n2-4:b", "a=1/4 b=3/4"),
            ("1\ta\n2-4\tb", "a=1/4 b=3/4"),
            ("01-25 a\n26-00 b", "a=1/4 b=3/4"),
            ("25% a\n75%: b", "a=1/4 b=3/4"),
            ("0. a\n1. b", "a=1/2 b=1/2"),
            ("1 a\n2 b\n3 c", "a=1/3 b=1/3 c=1/3"),
            ("2 ropes\n1.5 miles", "2 ropes=1/2 1.5 miles=1/2"),
            ("1. a\n2. b\n4. d", "a=1/4 b=1/4 d=1/4 error=1/4"),
            ("1. a long\ntale\n2. b", "a long tale=1/2 b=1/2"),
            (
                "d2 Hat\n1 *a* <b>\n2 [b](c)\n\nd2 Coat\n1 5%% c 6%%\n2 d",
                "*a* <b>=1/2 [b](c)=1/2 & 5%% c 6%%=1/2 d=1/2",
            ),
            ("1. a _long_\n   tale\n2. b", "a _long_ tale=1/2 b=1/2"),
            ("d2 Hat\n1 a\n2 b\n\nd2 Coat\n1 c\n2 d", "a=1/2 b=1/2 & c=1/2 d=1/2"),
        ],
    );
}

#[test]
fn code_still_runs_and_loads() {
    let files = [("a.txt", "f() :> 3"), ("b.txt", "exit(4);\n1"), ("length.txt", "a\nb")];
    assert_eq!(run_among(&files, &["roll", "-f", "a.txt", "f()"]).1, "3\n");
    assert_eq!(run_among(&files, &["run", "b.txt"]).0, 4);
    let both = run_among(&files, &["roll", "--rolls=2", "length.txt", "length(1..3)", "length"]);
    assert_eq!(both.1, "3\nb\n");
}

#[test]
fn what_is_no_table_is_passed_over_in_a_folder_and_explained_if_named() {
    let files = [
        ("v/hats.txt", "cap\nhood"),
        ("v/story.txt", PROSE),
        ("v/LICENSE.txt", "Do as you like.\nNo warranty."),
        ("v/broken.txt", "x :="),
        ("v/cache.db", "SQLite\0"),
        ("v/report.json", r#"{"name": "run", "results": [{"passed": 3}]}"#),
    ];
    let (_, listed, told) = run_among(&files, &["list", "--all", "--format=json", "v"]);
    assert_eq!((listed.lines().count(), told.as_str()), (1, ""));
    assert_eq!(run_among(&files, &["check", "--strict", "v"]).0, 0);
    assert!(run_among(&files, &["roll", "v/story.txt"]).2.contains("as prose does"));
    assert!(run_among(&files, &["roll", "v/report.json"]).2.contains("no roll table"));
}

fn summary(text: &str) -> String {
    Document::file("t.txt", text).summary()
}

#[test]
fn titles_part_a_file_into_tables() {
    for text in [
        "Hair:\na\nb\n\nEyes:\nc\nd",
        "Hair:\na\nb\nEyes:\nc\nd",
        "# Looks\n\n## Hair\n\na\nb\n\n## Eyes\n\nc\nd",
        "Hair\n----\na\nb\n\nEyes\n----\nc\nd",
        "[Hair]\na\nb\n[Eyes]\nc\nd",
        "HAIR\na\nb\n\nEYES\nc\nd",
        "Hair\n\na\nb\n\nEyes\n\nc\nd",
        "Hair\n- a\n- b\n\nEyes\n- c\n- d",
        "Hair\n1. a\n2. b\n\nEyes\n1. c\n2. d",
        "Hair\n1\ta\n2\tb\n\nEyes\n1\tc\n2\td",
        "Hair\na,2\nb,2\n\nEyes\nc,1\nd,1",
        "d2 Hair\n1 a\n2 b\n\nEyes:\nc\nd",
        "d2 Hair\n1 a 2 b\n\nd2 Eyes\n1 c 2 d",
        "Hair (d2): 1. a, 2. b\nEyes (d2): 1. c, 2. d",
    ] {
        let mut file = Document::file("t.txt", text);
        assert_eq!(file.names(), ["hair", "eyes"], "{text}");
        assert_eq!(file.summary(), "a=1/2 b=1/2 & c=1/2 d=1/2", "{text}");
        assert!(check("t.txt", text).is_empty(), "{text}");
    }
}

#[test]
fn groups_with_no_clear_titles_are_told_of_and_can_be_asked_for() {
    let text = "hair\na\nb\n\neyes\nc\nd";
    assert!(check("t.txt", text)[0].text.contains("another table may start here"));
    let mut file = Document::file("t.txt", text);
    assert_eq!(file.rows("eyes"), "c=1/2 d=1/2");
    assert!(file.rows("t").starts_with("hair=1/6"));
    assert_eq!(summary("hair\n{eyes}\nb\n\neyes\nc\nd").split(" & ").count(), 2);
    assert_eq!(summary("a\nroll twice:\nb\nc"), "a=1/4 roll twice:=1/4 b=1/4 c=1/4");
}

#[test]
fn weights_follow_a_comma() {
    assert_all(
        summary,
        &[
            ("a,3\nb, c,1", "a=3/4 b, c=1/4"),
            ("name,weight\na,0.5\nb,1.5", "a=1/4 b=3/4"),
            ("gold 1,000\ngold 2,500", "gold 1,000=1/2 gold 2,500=1/2"),
            ("Ayr, 1815\nRye, 1066", "Ayr, 1815=1/2 Rye, 1066=1/2"),
            ("a,2\nb\nc,1", "a=1/2 b=1/4 c=1/4"),
        ],
    );
    let told = ["a,3\nb,1", "a, 3\nb, 1", "a,2\nb\nc,1", "Ayr, 1815\nRye, 1066"]
        .map(|text| check("t.txt", text).len());
    assert_eq!(told, [0, 1, 1, 1]);
}

#[test]
fn rows_may_run_together() {
    assert_all(
        summary,
        &[
            ("d6 Smells\n1-2 a 3-5 12 b 6 c", "a=1/3 12 b=1/2 c=1/6"),
            ("1. a; 2. 3 b; 3. c", "a=1/3 3 b=1/3 c=1/3"),
            ("d100 X\n01-50 a 51-75 long\ntale 76-00 c", "a=1/2 long tale=1/4 c=1/4"),
            ("Smells\n1 a 2 b 3 c", "a=1/3 b=1/3 c=1/3"),
            ("1 a\n2 b\n3 c and 4 d", "a=1/3 b=1/3 c and 4 d=1/3"),
            ("d3 X\n1 a and 2 b\n2 c\n3 d", "a and 2 b=1/3 c=1/3 d=1/3"),
            ("d3 X\n1 a and 2 rats 2 b 3 c", "!two places"),
        ],
    );
}

#[test]
fn roll20_commands_keep_their_meaning() {
    let text = "// birds\n!import-table --Big-Birds --show\n!import-table-item --Big-Birds --{a}<%%-%%>b --3 --x.png\n\
        !import-table-item --Big-Birds --c --0 --\n!import-table --Nest --hide\n\
        !import-table-item --Nest --<%%91%%><%%91%%>1d1+1<%%93%%><%%93%%> [[1t[Egg]]] --1 --\n\
        !import-table-item --Egg --eggs\n!import-table-item --Odd --[[1d6r1]] --1 --";
    let mut file = Document::file("t.txt", text);
    assert_eq!(file.rows("big-birds"), "{a}--b=3/4 c=1/4");
    assert_eq!(file.value("nest"), "2 eggs");
    assert!(file.error("odd").starts_with("8: Roll20's `[[1d6r1]]`"));
}

#[test]
fn a_file_of_any_other_name_is_text_unless_it_is_a_script() {
    let files = [
        ("hats.lst", "a cap\na hood"),
        ("coats", "cape\nrobe"),
        ("game", "x := (1;\nx"),
        ("sum.x", "print(1 +\n2)"),
        ("bad.x", "f(1,;\ng(2);"),
    ];
    assert_eq!(run_among(&files, &["roll", "--rolls=2", "hats.lst"]).1, "a hood\n");
    assert_eq!(run_among(&files, &["roll", "--rolls=1", "coats"]).1, "cape\n");
    assert_eq!(run_among(&files, &["run", "sum.x"]).1, "3\n");
    for broken in ["game", "bad.x"] {
        assert_eq!(run_among(&files, &["check", broken]).0, 1, "{broken}");
    }
}

#[test]
fn columns_are_split_where_the_keys_leave_no_doubt() {
    let six = "Rat=1/6 Cat=1/6 Dog=1/6 Bat=1/6 Owl=1/6 Elk=1/6";
    assert_all(
        |text| Document::file("t.txt", text).summary(),
        &[
            ("1 Rat 4 Bat\n2 Cat 5 Owl\n3 Dog 6 Elk\n", six),
            ("Beasts\r\n1 Rat 4 Bat\r\n2 Cat 5 Owl\r\n3 Dog 6 Elk\r\n", six),
            ("d6 Beasts\n1 Rat 3 Dog 5 Owl\n2 Cat 4 Bat 6 Elk\n", six),
            ("1. a 4. d\n2. b 5. e\n3. c\n", "a=1/5 b=1/5 c=1/5 d=1/5 e=1/5"),
            ("1-2 a 5 d\n3 b 6 2 e\n4 c 7-8 f\n", "a=1/4 b=1/8 c=1/8 d=1/8 2 e=1/8 f=1/4"),
            ("d3 Luck\n1 a 4 d\n2 b 5 e\n3 c 6 f\n", "a 4 d=1/3 b 5 e=1/3 c 6 f=1/3"),
        ],
    );
}

#[test]
fn lines_that_may_be_two_columns_are_doubted() {
    let doubts = |text: &str| run_among(&[("t.txt", text)], &["roll", "t.txt"]).2.contains("two columns");
    assert!(doubts("1 ant 4 dog\n2 bee 5-6 eel\n3 cat 7 fox\n"));
    assert!(doubts("1 Lose 4 coins\n2 Find 5 gems\n3 Meet 6 orcs\n"));
    assert!(doubts("1 lose 4 coins\n2 find 5 coins\n3 owe 6 coins\n"));
    assert!(doubts("1 Rat 4 Bat 4 Eel\n2 Cat 5 Owl\n3 Dog 6 Elk\n"));
    assert!(!doubts("1 a purse of 4 coins\n2 a purse of 9 coins\n3 nothing\n"));
}

#[test]
fn a_title_may_follow_the_word_table() {
    let files = [("t.txt", "Table: Food\nbread\nfish\n\nTable: Drink\nale\nwine\n")];
    assert_eq!(run_among(&files, &["roll", "--rolls=1,2", "t.txt", "food", "drink"]).1, "bread\nwine\n");
}
