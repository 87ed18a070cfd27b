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

#[test]
fn a_folders_files_are_followed_as_they_come_and_go() {
    let folder = Folder::new().with("v/a.tbl", "luck := d20; table hat :> <<cap>>;");
    let mut repl = Screen::at_prompt(&folder, "repl v --rolls 3,1,1,1");
    assert_eq!(repl.enter("luck"), "3");
    folder.write("v/b.tbl", "table coat :> <<cape>>;");
    assert_eq!(repl.enter("coat"), "Reloaded v/b.tbl.\ncape");
    std::fs::rename(folder.path("v/b.tbl"), folder.path("v/c.tbl")).unwrap();
    assert!(repl.enter("coat").ends_with("\ncape"));
    folder.write("v/c.tbl", "table coat :> (");
    assert_has(&repl.enter("hat"), &["c.tbl:1", "\ncap"]);
    std::fs::remove_file(folder.path("v/c.tbl")).unwrap();
    assert_has(&repl.enter("coat"), &["unknown name"]);
    assert_eq!(repl.enter("luck"), "3");
}

#[test]
fn an_edit_rerolls_only_what_it_touches() {
    let script = |bonus: u8| format!("luck := d20; bonus := {bonus}; hit := roll(d20) + bonus;");
    let folder = Folder::new().with("a.tbl", &script(1));
    let mut repl = Screen::at_prompt(&folder, "repl a.tbl --rolls 3,4,5");
    assert_eq!(repl.enter("<luck, hit>"), "<4, 4>");
    folder.write("a.tbl", &script(10));
    assert!(repl.enter("<luck, hit>").ends_with("\n<4, 15>"));
}

#[test]
fn a_named_file_that_vanishes_keeps_its_tables() {
    let folder = Folder::new().with("a.tbl", "x := 1;").with("b.tbl", "y := 1;");
    let mut repl = Screen::at_prompt(&folder, "repl a.tbl b.tbl");
    std::fs::remove_file(folder.path("a.tbl")).unwrap();
    assert_has(&repl.enter("x"), &["a.tbl", "\n1"]);
    folder.write("b.tbl", "y := 22;");
    assert_eq!(repl.enter("x + y"), "Reloaded b.tbl.\n23");
}

#[test]
fn a_completed_path_loads() {
    let folder = Folder::new().with("D&D (old) [2].tbl", "x := 4;");
    let mut repl = Screen::at_prompt(&folder, "");
    repl.enter(":load D\t");
    assert_eq!(repl.enter("x"), "4");
}

#[test]
fn saving_keeps_every_value() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "repl wilds.tbl");
    repl.enter("mayor := pick(1..10^9); gold := d1000000");
    let before = repl.enter("<mayor, gold, luck>");
    repl.enter(":save town.md");
    repl.enter("reeve := pick(1..10^9)");
    let reeve = repl.enter("reeve");
    for file in ["wilds.tbl", "town.md"] {
        repl.enter(&format!("{} := 1", &file[..4]));
        repl.enter(&format!(":save {file}"));
        repl.enter("y");
        assert_eq!([repl.enter("<mayor, gold, luck>"), repl.enter("reeve")], [before.clone(), reeve.clone()]);
    }
    assert_eq!(repl.enter(":times 1 reeve"), reeve);
}

#[test]
fn two_prompts_lose_none_of_each_others_work() {
    let folder = Folder::new().with("a.tbl", "x := 1;\n");
    let [mut first, mut second] = [(); 2].map(|()| Screen::at_prompt(&folder, "repl a.tbl"));
    first.enter("x := 2");
    second.enter("y := 3");
    first.enter(":save a.tbl");
    second.enter(":save a.tbl");
    second.enter("y");
    assert_has(&first.enter("y"), &["nothing was saved"]);
    first.enter(":save a.tbl");
    first.enter("y");
    assert_eq!(text_of(&folder, "a.tbl"), "x := 2;\n\ny := 3;\n");
}

#[test]
fn saving_leaves_the_other_bytes_alone() {
    let folder = Folder::new();
    std::fs::write(folder.path("a.tbl"), b"// caf\xe9\r\nx := 1;\n\r\n\r\n").unwrap();
    let mut repl = Screen::at_prompt(&folder, "repl a.tbl");
    repl.enter("x := 2; y := \"à\"");
    repl.enter(":save a.tbl");
    repl.enter("y");
    assert_eq!(
        std::fs::read(folder.path("a.tbl")).unwrap(),
        b"// caf\xe9\r\nx := 2;\n\r\n\r\ny := \"\xe0\";\r\n"
    );
}

#[test]
fn a_page_that_was_filled_is_still_one_of_its_folder_whose_fault_stops_no_other() {
    let folder = Folder::new().with("v/page.md", "A {hat}.\n").with("v/a.tbl", "table hat :> <<cap>>;");
    let mut repl = Screen::at_prompt(&folder, "repl v");
    assert_has(&repl.enter(":fill v/page.md"), &["A cap."]);
    folder.write("v/page.md", "A {hat}.\n\n```tablescript\nx := (\n```\n");
    folder.write("v/a.tbl", "table hat :> <<hood>>;");
    assert_has(&repl.enter("hat"), &["page.md:4: passed over", "\nhood"]);
}
