//! Rows in their author's words, as charts label them.

use crate::support::{Folder, assert_has};
use tablescript::present::row_labels;

#[test]
fn a_row_is_labelled_in_its_authors_words() {
    for (row, label) in [
        ("{if hour >= 21} unsmiling stranger", "unsmiling stranger"),
        ("{else} {if wet} mud", "mud"),
        ("pedlar counting {buttons|needles|debts}", "pedlar counting buttons / needles / debts"),
        ("{eel^3|mutton} pie", "‹eel / mutton› pie"),
        ("You find {find}, and food.", "You find ‹Find›, and food."),
        (r#"{"a " ::> beast()}"#, "a ‹Beast›"),
        ("{2d4} wolves with {3d6 * 10} sp", "2d4 wolves with ‹3d6 × 10› sp"),
        ("{2-4} good knife{s}", "2–4 good knife(s)"),
        ("{A} owl. {They keep} it. {supply -= 1} {gain rope}", "An owl. They keep it."),
        ("{host := Name} {host} of {Shop kind}", "‹Host› of ‹Shop kind›"),
        (r#"{pick(<"boar", "deer">)}"#, "boar / deer"),
        ("{counted(d4, animal(terrain))}", "d4 ‹Animal›"),
        ("{a(traveller)}, {given-name}", "a ‹Traveller›, ‹Given name›"),
        (r#"{item("copper", 2)}"#, "‹Item: copper›"),
        (r#"{{name: "smith", means: 5}}"#, "smith, means 5"),
        (r#"{(band := metal(); "on a {band}")}"#, "on a ‹Band›"),
        ("[[2d6]] copper | {d6}", "2d6 copper · d6"),
        ("`dice: 1d4` `dice: [[Beasts#^big-cats]]` of `dice: #dnd/npc|link`", "1d4 ‹Big cats› of ‹Npc›"),
        ("{`[x = animal.selectOne, x] or [@Big cat] [|a|b] {1-5}`}", "‹X› or ‹Big cat› ‹a / b› 1–5"),
        ("{`[hero:#name#]#hero.capitalize# is #1`}", "‹Hero› is #1"),
        ("[creature] #tag#", "[creature] #tag#"),
        ("{gain rope}", "gain rope"),
        ("", "(nothing)"),
        ("Dagger (d6), \"sharp\" {", "Dagger (d6), \"sharp\" {"),
    ] {
        assert_eq!(row_labels(&[row]), [label]);
    }
}

#[test]
fn rows_that_differ_never_share_a_label() {
    assert_eq!(row_labels(&["{gem(1)}", "{gem(2)}", "{ore(1)}"]), ["‹Gem: 1›", "‹Gem: 2›", "‹Ore›"]);
    assert_eq!(
        row_labels(&["{if wet} mud", "mud", "mud (1)", "mud"]),
        ["mud (2)", "mud (3)", "mud (1)", "mud (3)"]
    );
    let long = ["a", "b"].map(|end| "word ".repeat(100) + end);
    let labels = row_labels(&[&long[0], &long[1]]);
    assert_ne!(labels[0], labels[1]);
}

#[test]
fn the_ways_of_a_section_are_known_by_where_they_differ() {
    assert_eq!(
        row_labels(&["The inn.\n\nIt is barred.\n\nRain.", "The inn.\n\nIt is open.\n\nRain."]),
        ["… It is barred. …", "… It is open. …"]
    );
}

#[test]
fn deep_code_is_cut_short() {
    let sum = format!("{{{}d6}}", "1 + ".repeat(50_000));
    assert!(row_labels(&[&sum])[0].contains('…'));
}

#[test]
fn code_is_told_from_text_that_looks_like_it() {
    let folder = Folder::new()
        .with(
            "t.tbl",
            r#"beast() :> "elk"; table t :> ((1): "a " ::> beast() (1): "beast()" (1): "[beast]");"#,
        )
        .with("p.txt", "output\n  a [animal]\n\nanimal\n  cat\n");
    let chart = |words: &str| folder.run(&format!("odds {words} --rows --for 'n=<1>' --format svg")).output();
    assert_has(&chart("t.tbl t"), &[">a ‹Beast›<", ">beast()<", ">[beast]<"]);
    assert_has(&chart("p.txt output"), &[">a ‹Animal›<"]);
}
