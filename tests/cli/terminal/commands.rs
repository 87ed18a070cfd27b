//! The REPL's commands, other than those for files and history.

use super::screen::Screen;
use crate::support::{Folder, assert_has, squeezed};

#[test]
fn help_explains_commands_the_library_and_definitions() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "repl wilds.tbl");
    let commands =
        ":help :load :reload :tables :show :odds :times :seed :options :history :clear :save :quit";
    assert_has(&repl.enter(":help"), &commands.split(' ').collect::<Vec<&str>>());
    assert_has(&repl.enter(":help round"), &["round(x, places = 0)", "away from zero"]);
    assert_has(&repl.enter(":help beast"), &["<<wolf boar>>"]);
    assert_has(&repl.enter(":help shufle"), &["`shuffle`"]);
    assert_has(&repl.enter(":tabels"), &["`:tables`"]);
}

#[test]
fn tables_lists_loaded_and_typed_tables() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "repl wilds.tbl");
    repl.enter("table mood :> <<calm wary>>");
    assert_has(&repl.enter(":tables"), &["beast", "meet(hour, land)", "wilds.tbl:6", "mood"]);
}

#[test]
fn show_gives_rows_with_their_chances() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "repl wilds.tbl");
    assert_eq!(squeezed(&repl.enter(":show coin"))[2..], ["heads 75.00% 3/4", "tails 25.00% 1/4"]);
    assert_has(&repl.enter(":show meet(22)"), &["{2d4r1} {plural(beast)}", "2/3"]);
    assert_has(&repl.enter(":show"), &[":show TABLE"]);
}

#[test]
fn odds_of_a_name_that_holds_dice_are_those_of_the_dice() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "--rolls 2");
    assert_eq!(repl.enter("hit := d2; hit"), "2");
    assert_eq!(squeezed(&repl.enter(":odds hit"))[2..4], ["1 50.00% 1/2 100.00%", "2 50.00% 1/2 50.00%"]);
    assert_eq!(repl.enter("hit"), "2");
}

#[test]
fn times_rolls_again_and_again() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "repl wilds.tbl --rolls 1,2,1");
    assert_eq!(repl.enter(":times 3 beast"), "wolf\nboar\nwolf");
    assert_has(&repl.enter(":times beast"), &[":times"]);
}

#[test]
fn seed_shows_a_seed_that_replays_the_session() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "");
    let (first, seed) = (repl.enter("d1000000000"), repl.enter(":seed"));
    repl.enter(&format!(":seed {seed}"));
    assert_eq!(repl.enter("d1000000000"), first);
    folder.run(&format!("roll d1000000000 -s {seed}")).prints(&format!("{first}\n"));
}

#[test]
fn options_are_shown_and_changed() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "");
    assert!(squeezed(&repl.enter(":options")).contains(&"verbose off".to_owned()));
    repl.enter(":options verbose on");
    assert_eq!(repl.enter("d1"), "---\nroll(d1) -> 1\nd1 -> 1");
    repl.enter(":options verbose off");
    repl.enter(":options result-only on");
    assert_eq!(repl.enter("d1"), "1");
    assert_has(&repl.enter(":options verbose loud"), &["`on`"]);
    assert_has(&repl.enter(":options verbos on"), &["`verbose`"]);
}

#[test]
fn clear_clears_the_screen_and_quit_leaves() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "");
    repl.submit(":clear");
    repl.until("\x1b[2J");
    repl.until_prompt();
    repl.submit(":quit");
    assert_eq!(repl.end().0, 0);
}

#[test]
fn the_colon_is_optional_where_no_definition_has_the_name() {
    let folder = Folder::new();
    let mut repl = Screen::at_prompt(&folder, "-s swamp");
    assert_eq!(repl.enter("seed"), "swamp");
    assert_eq!(repl.enter("times 2 d1"), "d1 1\nd1 1");
    assert_eq!(repl.enter("times(2, d1)"), "<1, 1>");
    repl.enter("seed := \"acorn\"");
    assert_eq!((repl.enter("seed"), repl.enter(":seed")), ("acorn".to_owned(), "swamp".to_owned()));
}

#[test]
fn a_terminal_shows_lists_in_words_and_a_cells_bold() {
    let folder = Folder::new().with("sky.md", "| d1 | Sky |\n|-|-|\n| 1 | **Sleet** at dawn |\n");
    let mut repl = Screen::at_prompt(&folder, "repl sky.md");
    assert_has(&repl.enter("{kit: <<mace saw>>, rolls: <1, 2>}"), &["kit: mace, saw", "rolls: 1, 2"]);
    assert_has(&repl.enter("\"with {<<mace saw>>}\""), &["with mace, saw"]);
    assert_has(&repl.enter("length(it)"), &["20"]);
    assert_has(&repl.enter("<1, 1 + 1>"), &["<1, 2>"]);
    repl.submit("{today: \"Expect {sky}\"}");
    repl.until("Expect \x1b[1mSleet\x1b[0m at dawn");
    folder.run("roll sky.md --color always '{a: <sky()>}'").prints("\x1b[36ma\x1b[0m: <\"Sleet at dawn\">\n");
}
