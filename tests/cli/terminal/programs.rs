//! Scripts and commands on a terminal.

use super::screen::{CTRL_C, CTRL_D, LEFT, Screen, UP, plain};
use crate::support::{Folder, assert_has};

const GAME: &str = r#"
target := d20;
turn() :> (
  guess := input("Guess? ");
  ( (guess = target) : print("Hit!") ( ) : (print("Miss."); turn()) )
);
print("Find the target.");
turn();
write("Well done. ");
print(( (confirm("Rest?")) : choose("Where?", <<inn camp>>) ( ) : "onward" ));
"#;

fn game(folder: &Folder) -> Screen {
    folder.write("game.tbl", GAME);
    let mut screen = Screen::start(folder.command("game.tbl --rolls 12"));
    assert_eq!(screen.until_prompt(), "Find the target.");
    screen.until("Guess? ");
    screen
}

#[test]
fn a_game_is_played_with_line_editing() {
    let folder = Folder::new();
    let mut game = game(&folder);
    assert_has(&game.enter("twelve"), &["Please type a number"]);
    assert_eq!(game.enter("2"), "Miss.");
    assert_has(&game.enter(&format!("{UP}{LEFT}1")), &["Hit!"]);
    game.until("Well done. Rest? (y/n) ");
    game.enter("y");
    game.until("Where? (1 inn, 2 camp) ");
    game.submit("C");
    let (code, rest) = game.end();
    assert_eq!((code, &*plain(&rest)), (0, "camp"));
}

#[test]
fn ctrl_d_at_a_prompt_is_the_end_of_input() {
    let folder = Folder::new();
    let mut game = game(&folder);
    game.press(CTRL_D);
    let (code, rest) = game.end();
    assert_eq!(code, 1);
    assert_has(&rest, &["input ended"]);
}

#[test]
fn ctrl_c_at_a_prompt_kills_it_as_a_shell_expects() {
    let folder = Folder::new();
    let mut game = game(&folder);
    game.press(CTRL_C);
    assert_eq!(game.end().0, -2);
}

#[test]
fn ctrl_c_stops_a_loop_whose_output_has_been_shown() {
    let folder = Folder::new().with("loop.tbl", "spin() :> spin(); print(\"spinning\"); spin()");
    let mut screen = Screen::start(folder.command("loop.tbl"));
    screen.until("spinning");
    screen.press(CTRL_C);
    assert_eq!(screen.end().0, -2);
}

#[test]
fn long_work_shows_progress_and_stops_on_ctrl_c() {
    let folder = Folder::new();
    for arguments in ["odds d6 --samples 100000000000", "roll 'sum(times(100000, d6))' -n 100000000"] {
        let mut command = folder.command(arguments);
        command.stdout(std::fs::File::create(folder.path("results")).expect("a file"));
        let mut screen = Screen::start(command);
        screen.until("%");
        screen.press(CTRL_C);
        assert_eq!(screen.end().0, -2, "{arguments}");
    }
}

#[test]
fn a_file_alone_rolls_its_only_table_without_waiting_for_input() {
    let folder = Folder::new().with("one.tbl", "table only :> <<x y>>;");
    let (code, shown) = Screen::start(folder.command("roll one.tbl --rolls 2")).end();
    assert_eq!((code, &*plain(&shown)), (0, "y"));
}

#[test]
fn colour_follows_the_terminal_the_option_and_no_color() {
    let folder = Folder::new();
    let is_coloured = |arguments: &str, no_color: &str| {
        let mut command = folder.command(arguments);
        command.env("NO_COLOR", no_color);
        Screen::start(command).end().1.contains('\x1b')
    };
    assert!(is_coloured("roll d6", "") && is_coloured("roll oops", ""));
    assert!(!is_coloured("roll d6", "1") && !is_coloured("roll oops", "1"));
    assert!(!is_coloured("roll d6 --color=never", ""));
}

#[test]
fn a_terminal_that_cannot_edit_still_has_a_repl() {
    let folder = Folder::new();
    let mut command = folder.command("");
    command.env("TERM", "dumb");
    let mut repl = Screen::start(command);
    repl.until("🎲 ");
    repl.press("20 +\r22\r");
    assert_eq!(repl.until("🎲 ").trim(), "42");
    repl.press(CTRL_D);
    assert_eq!(repl.end().0, 0);
}

#[test]
fn a_long_menu_has_a_line_for_each_option_and_a_key_needs_no_enter() {
    let script = "print(choose(\"Way?\", { \"the long and winding road number {#}\" } @ 1..3)); clear-screen(); print(\"got \", input-key(\"Key? \"))";
    let folder = Folder::new().with("g.tbl", script);
    let mut game = Screen::start(folder.command("run g.tbl"));
    game.until("Way?\r\n  1  the long and winding road number 1\r\n");
    game.until("> ");
    game.submit("2");
    game.until("number 2\r\n\x1b[H\x1b[2JKey? ");
    game.press("\x1b[A\n");
    game.until("got up");
}

#[test]
fn a_book_is_wrapped_and_keeps_its_emphasis_and_its_status() {
    let book = "---\nhp: 2\nminutes: 100\nlamp oil: 3\n---\n# Gate\n\nThe gate is *very* old, and it is **shut** against the night.\n\n\
        - [[#Yard|Climb]] {hp -= 1}\n- [[#Yard|Knock]] {minutes -= 1} {lamp-oil -= 1}\n\n# Yard (win)\n";
    let folder = Folder::new().with("b.md", book);
    let mut command = folder.command("run b.md");
    command.env("COLUMNS", "30");
    let mut game = Screen::start(command);
    let shown = game.until("What do you do?");
    assert_has(&shown, &["\x1b[3mvery\x1b[0m", "\x1b[1mshut\x1b[0m"]);
    assert_has(
        &plain(&shown),
        &[
            "Gate\n\nThe gate is very old, and it\nis shut against the night.\n\n[hp 2 · minutes 100 ·\nlamp oil 3]",
        ],
    );
    game.submit("climb");
    let (code, rest) = game.end();
    assert_eq!(code, 0);
    assert_has(&plain(&rest), &["hp 2 → 1", "[hp 1 ·", "The end. You win."]);
}
