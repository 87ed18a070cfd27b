//! Reaching a printed table by name, by heading and by line.

use crate::support::Document;

const SEAS: &str =
    "# Seas\n## North\n### Fish\nT d1|R / 1|cod\nT d1|R / 1|eel\n## South\n### Fish\nT d1|R / 1|ray";

#[test]
fn headings_above_tell_tables_apart() {
    let mut notes = Document::notes(SEAS);
    assert_eq!(notes.names(), ["north-fish", "fish-2", "south-fish"]);
    assert_eq!(
        notes.value("<seas-north-fish(), north-fish-2(), south-fish()>"),
        "<\"cod\", \"eel\", \"ray\">"
    );
    assert!(notes.error("fish").contains("`north-fish`, `south-fish`"));
}

#[test]
fn a_name_that_two_files_share_is_not_listed() {
    let mut notes = Document::notes("# Hills\n## Birds\nT d1|R / 1|lark");
    notes.0.load_source("fen.md", "# Fen\n## Birds\n|d1|R|\n|-|-|\n|1|heron|").unwrap();
    assert_eq!(notes.names(), ["hills-birds", "fen-birds"]);
}

#[test]
fn ids_and_captions_come_before_the_heading() {
    let notes = Document::notes(
        "# Inn\nT d1|R / 1|a\n^beds\n\nTable: Ales\n\nT d1|R / 1|b\n**Songs (d1)**\n\nT d1|R / 1|c\n\
         T d1|R / 1|d\n: Stews\n\n# 3 Doors\nT d1|R / 1|e",
    );
    assert_eq!(notes.names(), ["beds", "ales", "songs", "stews", "table-3-doors"]);
}

#[test]
fn a_heading_works_as_typed() {
    let mut notes =
        Document::notes("## What’s that noise? (d1)\nT d1|R / 1|a\n## Встречи в лесу\nT d1|R / 1|b");
    assert_eq!(notes.value("what's that noise?"), "a");
    assert_eq!(notes.value("What’s that noise? (d1)"), "a");
    assert_eq!(notes.value("Встречи в лесу"), "b");
}

#[test]
fn every_line_of_a_table_finds_it() {
    let mut notes = Document::notes(SEAS);
    for line in 8..=10 {
        assert_eq!(notes.0.table_at("notes.md", line).unwrap().name, "fish-2");
    }
    assert!(notes.0.table_at("notes.md", 12).unwrap_err().to_string().contains("no table at notes.md:12"));
}

#[test]
fn code_wins_over_a_table_and_a_table_over_the_library() {
    let mut notes = Document::notes("# Range\nT d1|R / 1|far\n# Loot\nT d1|R / 1|gem\n```\nloot := 5\n```");
    assert_eq!(notes.value("loot"), "5");
    assert!(notes.error("range(1, 3)").contains("`core:range`"));
}
