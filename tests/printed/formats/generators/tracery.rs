//! Tracery.

use super::odds;
use crate::support::{Document, assert_all, check, run_among};
use serde_json::json;

/// The odds of one rule, among some lists.
fn expanded(rule: &str) -> String {
    let grammar = json!({"origin": [rule], "pet": ["cat", "owl"], "Pet": "Tom", "line": "my #pet#",
        "pick": ["[who:she]", "[who:he]"], "blank": "", "words": "jay's old-fly", "exit": "door"});
    odds(&mut Document::file("g.json", grammar.to_string()), "origin()")
}

#[test]
fn tags_roll_afresh_and_marks_that_are_not_paired_vanish() {
    assert_all(
        expanded,
        &[
            ("#pet# #pet#", "cat cat=1/4 cat owl=1/4 owl cat=1/4 owl owl=1/4"),
            ("#Pet# #exit#", "Tom door=1"),
            (r"\#1 \[x\] {2d6} \\ #tag", r"#1 [x] {2d6} \ tag=1"),
            ("a[note]b#blank#", "ab=1"),
            ("#ghost# #Pet.loud#", "((ghost)) Tom((.loud))=1"),
            ("{svg <svg/>}", "!makes a picture"),
            ("#a[x:y]b#", "!more than one key"),
            (&format!("{}{}", "[".repeat(50), "]".repeat(50)), "!limit of 40"),
        ],
    );
}

#[test]
fn modifiers_go_by_spelling() {
    let modified = |case: &str| {
        let (word, modifiers) = case.split_once('.').unwrap();
        expanded(&format!("[w:{word}]#w.{modifiers}#"))
    };
    assert_all(
        modified,
        &[
            ("hour.a", "a hour=1"),
            ("unit.a", "a unit=1"),
            ("urn.a.capitalize", "An urn=1"),
            ("moth.s", "mothes=1"),
            ("fly.s", "flies=1"),
            ("key.s", "keys=1"),
            ("box of figs.firstS", "boxes of figs=1"),
            ("cry.ed", "cried=1"),
            ("play.ed", "playd=1"),
            ("bake.ed", "baked=1"),
            ("jay's old-fly.capitalizeAll", "Jay'S Old-Fly=1"),
            ("noon.replace(o,0)", "n00n=1"),
            (".capitalize.capitalizeAll.s", "s=1"),
        ],
    );
}

#[test]
fn pushes_last_for_one_roll() {
    assert_all(
        expanded,
        &[
            ("[p:#pet#]#p# #p#", "cat cat=1/2 owl owl=1/2"),
            ("[p:a,b]#p##p#", "aa=1/4 ab=1/4 ba=1/4 bb=1/4"),
            ("[p:a][p:b]#p#[p:POP]#p#[p:POP]#p#", "ba((p))=1"),
            ("#[pet:eel]line# #pet#", "my eel cat=1/2 my eel owl=1/2"),
            ("#[#pick#]Pet# #who#", "Tom he=1/2 Tom she=1/2"),
            ("[t:6:30]#t#", "6=1"),
        ],
    );
    let mut grammar = Document::file("g.json", r##"{"origin": "#pet#[pet:eel]#pet#", "pet": "cat"}"##);
    assert_eq!(grammar.value(r#""{origin} {origin} {pet}""#), "cateel cateel cat");
}

#[test]
fn check_points_at_the_rule() {
    let found = check("g.json", "{\"origin\": [\"#pet#\",\n\"#pte#\",\n7], \"pet\": [\"cat\"]}");
    let found: Vec<_> = found.iter().map(|fault| (fault.line.unwrap(), &*fault.text)).collect();
    assert_eq!(
        found,
        [(2, "there is no key `pte`, so this gives `((pte))`"), (3, "this rule is not a text")]
    );
}

#[test]
fn a_rule_with_forms_of_its_own_is_an_error_where_tracery_gives_a_blank() {
    let files = [("g.json", r##"{"origin": "#folk.s#", "folk": [{"normal": "elf", "s": "elves"}]}"##)];
    let (_, printed, told) = run_among(&files, &["roll", "g.json"]);
    assert!(printed.is_empty() && told.contains("put its `normal` text in its place"), "{told}");
}

#[test]
fn origin_is_the_default_and_settings_are_not_a_grammar() {
    let files = [
        ("g.json", r##"{"pet": ["cat"], "origin": ["#pet.a#"]}"##),
        ("remote.json", r##"{"origin": "git@host:a", "colour": "#fff"}"##),
    ];
    assert_eq!(run_among(&files, &["roll", "g.json"]).1, "a cat\n");
    assert_eq!(Document::file("g.json", files[0].1).names(), ["pet", "origin"]);
    assert!(!run_among(&files, &["list", "./"]).1.contains("colour"));
}

#[test]
fn a_note_beside_a_grammar_keeps_its_names() {
    let files =
        [("g.json", r##"{"origin": "#pet#", "pet": "cat"}"##), ("n.md", "## Pet\nT d2|Pet / 1-2|dog")];
    assert_eq!(run_among(&files, &["roll", "./", "\"{pet} {origin}\""]).1, "dog cat\n");
}
