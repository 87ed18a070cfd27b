//! Entries on standard input, which `roll` and the REPL read alike.

use crate::support::{Folder, finish};

#[test]
fn each_line_is_an_entry_and_a_definition_prints_nothing() {
    let entries =
        "3d6 + 1\n\n// a remark\nx := 2\r\ntable t :> (\n  (1) : x\n\n  (1) : x * 2\n)\nt\nx := 5\nt";
    for command in ["roll", "repl", ""] {
        Folder::new().pipe(entries, &format!("{command} --rolls 4,1,5,2,2")).prints("3d6+1 11\n4\n10\n");
    }
}

#[test]
fn files_named_on_the_command_line_are_in_scope() {
    for command in ["roll", "repl"] {
        Folder::new().pipe("beast\n", &format!("{command} wilds.tbl --rolls 2")).prints("boar\n");
    }
}

#[test]
fn standard_input_is_left_alone_when_there_are_expressions() {
    Folder::new().pipe("2d1\n", "roll d1").prints("d1 1\n");
}

#[test]
fn a_bad_or_unfinished_entry_is_an_error() {
    assert_eq!(Folder::new().pipe("d1\noops\n", "roll").complains(1, &["`oops`"]), "d1 1\n");
    Folder::new().pipe("max(1,\n", "roll").complains(1, &["never closed"]);
}

#[test]
fn a_pipe_gets_no_prompt_and_leaves_no_history() {
    let folder = Folder::new();
    let mut command = folder.command("");
    command.env("TERM", "dumb");
    finish(command, "d1\n").prints("d1 1\n");
    assert!(!folder.path("data").exists());
}
