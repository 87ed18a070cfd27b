//! Help, completions and bad usage.

use crate::support::{assert_has, run};

const COMMANDS: [&str; 7] = ["run", "roll", "odds", "list", "check", "repl", "completions"];

#[test]
fn help_lists_every_command_and_each_has_examples() {
    assert_has(&run("--help").output(), &COMMANDS);
    for command in COMMANDS {
        assert_has(
            &run(&format!("{command} --help")).output(),
            &["Examples:", &format!("tablescript {command}")],
        );
    }
}

#[test]
fn a_commands_help_opens_with_its_line_in_the_list() {
    let help = run("--help").output();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed: Vec<_> = listed.map_while(|line| line.trim().split_once(' ')).collect();
    assert!(listed.len() > COMMANDS.len(), "{help}");
    for (command, line) in listed.into_iter().filter(|(command, _)| *command != "help") {
        assert_eq!(run(&format!("{command} --help")).output().lines().next(), Some(line.trim()));
    }
}

#[test]
fn the_version_is_the_crates() {
    for arguments in ["--version", "roll -V"] {
        assert_has(&run(arguments).output(), &[env!("CARGO_PKG_VERSION")]);
    }
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_has(&run(&format!("completions {shell}")).output(), &["tablescript", "odds", "result-only"]);
    }
}

#[test]
fn bad_usage_has_exit_code_2_and_no_output() {
    for (arguments, named) in [
        ("rol d6", "roll"),
        ("3d6", "tablescript roll 3d6"),
        ("roll --sede 1 d6", "--seed"),
        ("roll d6 --seed", "--seed"),
        ("roll d6 --rolls 1,x", "--rolls"),
        ("roll d6 --format svg", "svg"),
        ("roll d6 --max-steps soon", "--max-steps"),
        ("run", "FILE"),
        ("completions dos", "bash"),
    ] {
        assert_eq!(run(arguments).complains(2, &[named]), "", "{arguments}");
    }
}
