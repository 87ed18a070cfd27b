//! `tablescript run`

use crate::support::{Finished, Folder};

fn script(text: &str, input: &str, arguments: &str) -> Finished {
    Folder::new().with("game.tbl", text).pipe(input, arguments)
}

#[test]
fn a_script_prints_only_what_it_says_to() {
    script("print(\"one\"); write(2); 3", "", "run game.tbl").prints("one\n2");
}

#[test]
fn the_command_may_be_left_out() {
    let folder = Folder::new().with("town", "#!/usr/bin/env tablescript\nprint(args, d6);");
    folder.run("town Oakford --rolls 3").prints("<\"Oakford\">3\n");
    folder.run("--rolls 3 ./town").prints("<>3\n");
}

#[test]
fn arguments_are_text_and_follow_the_script() {
    script("print(args)", "", "run game.tbl 7 'two words' other.md @name -s 1 -- --large -v")
        .prints("<\"7\", \"two words\", \"other.md\", \"@name\", \"--large\", \"-v\">\n");
    script("print(args)", "", "run game.tbl --large").complains(2, &["--large"]);
}

#[test]
fn imports_are_found_beside_the_script() {
    let folder = Folder::new().with("deep/game.md", "```\nuses \"../wilds.tbl\"; print(beast)\n```\n");
    folder.run("run deep/game.md --rolls 2").prints("boar\n");
}

#[test]
fn a_fault_found_beforehand_stops_everything() {
    assert_eq!(script("print(1);\nprint(oops);", "", "run game.tbl").complains(1, &["game.tbl:2:7"]), "");
}

#[test]
fn a_fault_while_running_keeps_the_output_so_far() {
    assert_eq!(script("print(1);\nprint(1 / 0);", "", "run game.tbl").complains(1, &["game.tbl:2:"]), "1\n");
}

#[test]
fn a_missing_script_is_named() {
    Folder::new().run("run lost.tbl").complains(1, &["lost.tbl"]);
    Folder::new().with("deep/a.tbl", "").run("run deep").complains(1, &["deep"]);
}

#[test]
fn exit_sets_the_code_quietly() {
    let finished = script("write(1); exit(7); write(2)", "", "run game.tbl");
    assert_eq!((finished.code, &*finished.out, &*finished.err), (Some(7), "1", ""));
    script("write(1); exit(); write(2)", "", "run game.tbl").prints("1");
}

#[test]
fn prompts_go_to_standard_output() {
    let game = "n := input(\"How many? \"); who := input-string(\"Who? \"); print(n * 2, who)";
    script(game, "21\r\nAnn", "run game.tbl").prints("How many? Who? 42Ann\n");
}

#[test]
fn input_that_ends_at_a_prompt_gives_one_line() {
    let finished = script("input(\"How many? \")", "", "run game.tbl");
    assert_eq!(finished.err.trim().lines().count(), 1);
    assert_eq!(finished.complains(1, &["input ended"]).trim_end(), "How many?");
}

#[test]
fn the_trace_goes_to_standard_error_and_changes_no_result() {
    let game = "uses \"wilds.tbl\"; print(times(20, { meet(22) }))";
    let traced =
        script(game, "", "run -v game.tbl --seed swamp").complains(0, &["roll(d6) -> ", "wilds.tbl:4"]);
    script(game, "", "run game.tbl -s swamp").prints(&traced);
    assert_ne!(script(game, "", "run game.tbl").output(), traced);
}

#[test]
fn supplied_rolls_must_fit_and_should_all_be_used() {
    script("print(dF, d6)", "", "run game.tbl --rolls -1,6").prints("-16\n");
    script("print(d6)", "", "run game.tbl --rolls 7").complains(1, &["7", "1 to 6"]);
    assert_eq!(script("print(d6)", "", "run game.tbl --rolls 2,5").complains(0, &["warning", "5"]), "2\n");
    script("print(d6, 5d1)", "", "run game.tbl --rolls 2").prints("25\n");
}

#[test]
fn max_steps_stops_a_loop() {
    script("spin() :> spin(); spin()", "", "run game.tbl --max-steps 1000").complains(1, &["--max-steps"]);
}
