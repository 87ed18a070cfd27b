//! Typing at the REPL: entries, completion, highlighting, Ctrl-C and Ctrl-D.

use super::screen::{CTRL_C, CTRL_D, LEFT, Screen, plain};
use crate::support::{Folder, assert_has};

#[test]
fn results_are_shown_as_roll_shows_them() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "repl wilds.tbl --rolls 4,1,5,2");
    repl.until("🎲 ");
    assert_eq!(repl.enter("3d6 + 1"), "3d6+1 11");
    assert_eq!(repl.enter("beast"), "boar");
    assert_eq!(repl.enter("x := 2"), "");
    assert_eq!(repl.enter(""), "");
    assert_eq!(repl.enter("write(x)"), "2");
    repl.press(CTRL_D);
    assert_eq!(repl.end().0, 0);
}

#[test]
fn the_prompt_can_be_changed() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "-P 'roll> '");
    assert!(!repl.until("roll> ").contains('🎲'));
}

#[test]
fn an_unfinished_entry_runs_on() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "--rolls 2");
    assert_eq!(repl.enter("table t :> (\r  (1) : \"a\"\r  (1) : \"b\"\r)"), "");
    assert_eq!(repl.enter("t"), "b");
    assert_eq!(repl.enter("1 +\r2"), "3");
    assert_has(&repl.enter("max(1,\r\r"), &["never closed"]);
}

#[test]
fn the_line_can_be_edited() {
    let folder = Folder::new();
    assert_eq!(Screen::at_prompt(&folder, "").enter(&format!("13{LEFT}2")), "123");
}

#[test]
fn a_failed_entry_loses_nothing_and_a_name_may_be_redefined() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "");
    repl.enter("x := 1; double() :> x * 2");
    assert_has(&repl.enter("x := 5; 1 / 0"), &["zero"]);
    assert_eq!(repl.enter("double()"), "2");
    repl.enter("x := 10");
    assert_eq!(repl.enter("double()"), "20");
}

#[test]
fn tab_completes_names_commands_and_paths() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "--rolls 2");
    assert_eq!(repl.enter("1 + facto\t(3)"), "7");
    assert_has(&repl.enter(":loa\t wil\t"), &["Loaded"]);
    assert_eq!(repl.enter("bea\t"), "boar");
    repl.enter("größe-of-hoard := 9");
    assert_eq!(repl.enter("<grö\t, dice:nota\t(d6)>"), "9, d6");
    assert_eq!(repl.enter("hoa\t"), "9");
}

#[test]
fn what_is_typed_is_highlighted_unless_colour_is_off() {
    let folder = Folder::new();
    let echo = |arguments: &str| {
        let mut repl = Screen::at_prompt(&folder, arguments);
        repl.press("3d6 + 10\r");
        repl.until("\x1b[?2004l")
    };
    let (coloured, uncoloured) = (echo(""), echo("--color=never"));
    assert_has(&plain(&uncoloured), &["3d6 + 10"]);
    assert!(
        coloured.contains("m3d6\x1b[0m") && !uncoloured.contains("\x1b[0m"),
        "{coloured:?} {uncoloured:?}"
    );
}

#[test]
fn ctrl_c_clears_the_line_and_on_an_empty_line_exits() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "");
    repl.press(&format!("table t :> (\r  (1){CTRL_C}"));
    repl.until_prompt();
    assert_eq!(repl.enter("2"), "2");
    repl.press(CTRL_C);
    assert_eq!(repl.end().0, -2);
}

#[test]
fn ctrl_c_stops_an_evaluation_and_keeps_the_definitions() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "");
    repl.enter("kept := 5; spin() :> spin()");
    repl.submit("kept := 6; print(\"spinning\"); spin()");
    repl.until("spinning");
    repl.press(CTRL_C);
    assert_has(&repl.until_prompt(), &["Stopped"]);
    assert_eq!(repl.enter("kept"), "5");
}

#[test]
fn an_entry_may_ask_for_input_and_be_stopped_there() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "");
    repl.enter("input(\"n? \") * 2");
    assert_eq!(repl.enter("21"), "42");
    for key in [CTRL_C, CTRL_D] {
        repl.enter("input(\"n? \")");
        repl.press(key);
        repl.until_prompt();
        assert_eq!(repl.enter("1 + 1"), "2");
    }
}
