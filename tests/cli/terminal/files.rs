//! Loading, reloading and saving at the REPL.

use super::screen::Screen;
use crate::support::{Folder, WILDS, assert_has};

fn text_of(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path(name)).expect("a file")
}

#[test]
fn load_takes_a_file_whose_name_has_spaces() {
    let folder = Folder::new().with("my notes.tbl", "x := 4;");
    let mut repl = Screen::at_prompt(&folder, "");
    assert_has(&repl.enter(":load lost.tbl"), &["error", "lost.tbl"]);
    repl.enter(":load my notes.tbl");
    assert_eq!(repl.enter("x"), "4");
}

#[test]
fn an_edited_file_is_reloaded_and_a_broken_one_is_not() {
    let folder =
        Folder::new().with("a.tbl", "uses \"b.tbl\"; table t :> <word>;").with("b.tbl", "word := \"old\";");
    let mut repl = Screen::at_prompt(&folder, "repl a.tbl");
    assert_eq!(repl.enter("t"), "old");
    folder.write("b.tbl", "word := \"newer\";");
    assert!(repl.enter("t").ends_with("\nnewer"));

    folder.write("b.tbl", "word := \"broken");
    let reply = repl.enter("t");
    assert!(reply.contains("b.tbl:1") && reply.ends_with("\nnewer"), "{reply}");
    assert_eq!(repl.enter("t"), "newer");

    folder.write("b.tbl", "word := \"mended at last\";");
    assert!(repl.enter("t").ends_with("\nmended at last"));
}

#[test]
fn reload_makes_a_files_names_afresh() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "repl wilds.tbl --rolls 3,9");
    assert_eq!([repl.enter("luck"), repl.enter("luck")], ["3", "3"]);
    repl.enter(":reload");
    assert_eq!(repl.enter("luck"), "9");
}

#[test]
fn a_table_is_typed_saved_edited_and_rolled_again() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "");
    repl.enter("table mood :> <<calm>>");
    assert_eq!(repl.enter("mood"), "calm");
    repl.enter(":save moods.tbl");
    assert_eq!(text_of(&folder, "moods.tbl"), "table mood :> <<calm>>;\n");
    folder.write("moods.tbl", "table mood :> <<furious>>;\n");
    assert!(repl.enter("mood").ends_with("\nfurious"));
}

#[test]
fn save_never_overwrites_unasked() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "");
    repl.enter("x := 1");
    for answer in ["", "n"] {
        repl.enter(":save wilds.tbl");
        repl.until("already exists");
        repl.enter(answer);
        assert_eq!(text_of(&folder, "wilds.tbl"), WILDS);
    }
    folder.pipe("x := 1\n:save wilds.tbl\ny\n", "repl").complains(1, &["already exists"]);
    assert_eq!(text_of(&folder, "wilds.tbl"), WILDS);

    repl.enter(":save wilds.tbl");
    repl.enter("y");
    assert_eq!(text_of(&folder, "wilds.tbl"), "x := 1;\n");
}

#[test]
fn saving_into_a_loaded_file_adds_to_it() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "repl wilds.tbl");
    repl.enter("table beast :> <<owl>>; pet := beast()");
    repl.enter(":save wilds.tbl");
    repl.enter("y");
    folder.run("roll wilds.tbl pet coin --rolls 1,4").prints("owl\ntails\n");
}

#[test]
fn a_save_that_fails_keeps_the_definitions() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "");
    repl.enter("x := 1");
    assert_has(&repl.enter(":save nowhere/a.tbl"), &["cannot write"]);
    assert_eq!(repl.enter("x"), "1");
}
