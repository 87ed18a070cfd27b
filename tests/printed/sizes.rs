//! Documents far larger or deeper than real ones.

use crate::support::{Document, check, markdown};

#[test]
fn a_long_table_keeps_every_row() {
    let rows: String = (1..=20_000).map(|row| format!("|{row}|r{row}|\n")).collect();
    let text: String = format!("|Roll|R|\n|-|-|\n{rows}");
    assert_eq!(Document::file("notes.md", &text).value("notes[19999]"), "r19999");
    assert!(check("notes.md", &text).is_empty());
}

#[test]
fn each_of_many_tables_under_one_heading_has_a_name_and_is_checked() {
    let text: String = markdown(&"T d2|R / 1|a / 2|{nope}\n".repeat(2000));
    assert_eq!(Document::file("notes.md", &text).names()[1999], "notes-2000");
    assert_eq!(check("notes.md", &text).len(), 2000);
}

#[test]
fn deep_quotes_and_lists_do_not_hide_the_table_after_them() {
    let outline: String = format!("{} x\n\n{} y\n\nT d1|R / 1|a", ">".repeat(20_000), "- ".repeat(20_000));
    assert_eq!(Document::notes(&outline).value("notes"), "a");
}
