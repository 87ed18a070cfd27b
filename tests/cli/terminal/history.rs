//! The REPL's history.

use super::screen::{Screen, UP};
use crate::support::{Folder, assert_has, squeezed};

#[test]
fn entries_are_listed_and_repeated() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "");
    repl.enter("1 + 1");
    repl.enter("2 + 2");
    assert!(repl.enter("!!").ends_with("\n4"));
    assert_eq!(repl.enter(UP), "4");
    assert_eq!(squeezed(&repl.enter(":history")), ["1 1 + 1", "2 2 + 2"]);
    assert!(repl.enter("!1").ends_with("\n2"));
    assert_has(&repl.enter("!99"), &["`!99`"]);
}

#[test]
fn a_long_entry_comes_back_whole_in_the_next_session() {
    let folder = Folder::new();
    Screen::at_prompt(&folder, "").enter("max(1,\r  7)");
    assert_eq!(Screen::at_prompt(&folder, "").enter(UP), "7");
}

#[test]
fn two_sessions_at_once_both_keep_their_entries() {
    let folder = Folder::new();
    let (mut first, mut second) = (Screen::at_prompt(&folder, ""), Screen::at_prompt(&folder, ""));
    first.enter("11");
    second.enter("22");
    first.enter("33");
    drop((first, second));
    assert_eq!(squeezed(&Screen::at_prompt(&folder, "").enter(":history")), ["1 11", "2 22", "3 33"]);
}

#[test]
fn no_history_keeps_nothing() {
    let folder = Folder::new();
    Screen::at_prompt(&folder, "--no-history").enter("11");
    assert_eq!(Screen::at_prompt(&folder, "").enter(":history"), "");
}

#[test]
fn a_history_that_cannot_be_written_or_read_stops_nothing() {
    // A file in place of a folder, or the reverse, is unwritable even for the superuser.
    for obstacle in ["data", "data/tablescript/history/file", "data/tablescript/history"] {
        let folder = Folder::new().with(obstacle, "\0 not \"history");
        let mut repl = Screen::at_prompt(&folder, "");
        assert_eq!(repl.enter("1 + 1"), "2");
        assert_eq!(repl.enter(UP), "2");
    }
}
