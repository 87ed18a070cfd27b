//! The commands and options that are named without their output still work.

use crate::folder::Folder;
use crate::pages::{self, Page};
use pulldown_cmark::Event;

/// Runs the lines that are `tablescript` commands, and counts them.
fn run_commands(text: &str, folder: &Folder) -> usize {
    let lines = text.lines().map(|line| line.trim_start_matches(['/', ' ']));
    let commands: Vec<&str> = lines.filter(|line| line.starts_with("tablescript ")).collect();
    for command in &commands {
        let ran = folder.run(command, "");
        let waits_for_a_player = ran.output.contains("input ended");
        assert!(ran.succeeded || waits_for_a_player, "`{command}` failed:\n{}", ran.output);
    }
    commands.len()
}

fn scripts() -> impl Iterator<Item = String> {
    pages::files_in("examples").into_iter().filter(|name| !name.ends_with(".rs"))
}

#[test]
fn commands_in_the_manual_succeed() {
    let mut commands = 0;
    // The commands behind the figures are benchmarks, which are slow on purpose.
    for page in pages::all().iter().filter(|page| page.name != "docs/figures.md") {
        let folder = Folder::new();
        for fence in page.fences() {
            if !folder.supply(&fence) && fence.language() == "sh" {
                commands += run_commands(fence.body, &folder);
            }
        }
    }
    assert!(commands > 0, "no command was found in the manual");
}

#[test]
fn every_example_says_how_to_use_it() {
    let folder = Folder::new();
    for name in scripts() {
        assert!(run_commands(&Page::read(&name).text, &folder) > 0, "{name} suggests no command");
    }
}

#[test]
fn every_example_is_clean_under_strict_checking() {
    let folder = Folder::new();
    for name in scripts() {
        folder.output(&format!("tablescript check --strict {name}"));
    }
}

/// The program's commands, as its help lists them.
fn command_names(folder: &Folder) -> Vec<String> {
    let help = folder.output("tablescript --help");
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = lines.map_while(|line| line.strip_prefix("  ")?.split(' ').next());
    // A wrapped line is indented further, so its first word is empty.
    names.filter(|name| !matches!(*name, "" | "help")).map(str::to_owned).collect()
}

fn options(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
    words.filter(|word| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)))
}

#[test]
fn the_reference_has_every_command() {
    let (names, page) = (command_names(&Folder::new()), Page::read("docs/reference.md"));
    assert!(names.contains(&"roll".to_owned()), "{names:?}");
    for name in names {
        assert!(page.text.contains(&format!("`{name}`")), "`{name}` is not in {}", page.name);
    }
}

/// The manual leaves the full list of options to `--help`.
#[test]
fn the_help_has_every_option_that_the_manual_names() {
    let folder = Folder::new();
    let help_of = |name: &String| folder.output(&format!("tablescript {name} --help"));
    let help: String = command_names(&folder).iter().map(help_of).collect();
    let known: Vec<&str> = options(&help).collect();
    for page in pages::all() {
        for event in page.markdown() {
            // Other programs have options too, so only what starts as ours would is checked.
            if let Event::Code(code) = event
                && (code.starts_with("--") || code.starts_with("tablescript "))
            {
                for option in options(&code) {
                    assert!(known.contains(&option), "{}: no help has `{option}`", page.name);
                }
            }
        }
    }
}
