//! Puts the words of the command line in the order that clap expects: the command first.

use super::argfile::ArgumentFiles;
use crate::cli::failure::{Failure, Outcome, did_you_mean, shell_word};
use crate::cli::terminal::{Console, When};
use clap::{Arg, Command, ValueEnum};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use tablescript::present::excerpt;
use tablescript::{Encoding, Format};

/// Expands argument files, and finds the command or supplies the one that is implied.
pub fn arrange(grammar: &Command, mut words: Vec<OsString>, console: &Console) -> Outcome<Vec<OsString>> {
    // Argument files are read before the options are parsed.
    console.set_encoding(encoding(&words).unwrap_or_default());
    let mut argument_files = ArgumentFiles::default();
    let mut command: Option<OsString> = None;
    let mut options: Option<Vec<Arg>> = None;
    let mut index: usize = 0;
    while let Some(word) = words.get(index).filter(|&word| word != "--") {
        let text = word.to_string_lossy();
        if let Some(when) = words
            .get(index + 1)
            .and_then(|next| next.to_str())
            .filter(|next| When::from_str(next, true).is_ok())
            && matches!(&*text, "-C" | "--color")
        {
            // Its value is optional, so clap would take the word for an expression.
            let joined: OsString = format!("--color={when}").into();
            words.splice(index..index + 2, [joined]);
        } else if text.starts_with('-') {
            let options = options.get_or_insert_with(|| options_with_values(grammar, command.as_deref()));
            index += if takes_next_word(options, &text) { 2 } else { 1 };
        } else if let Some(path) = text.strip_prefix('@') {
            let inside: Vec<OsString> = argument_files.read(path, console)?;
            words.splice(index..=index, inside);
        } else if command.is_some() {
            index += 1;
        } else {
            let is_command: bool = word == "help" || grammar.find_subcommand(word).is_some();
            command = Some(if is_command { words.remove(index) } else { implied_by(grammar, word)? });
            // A script's own arguments may start with `@`.
            if command.as_deref() == Some(OsStr::new("run")) {
                break;
            }
        }
    }
    let asks_about_program =
        |word: &OsString| ["-h", "--help", "-V", "--version"].iter().any(|flag| word == flag);
    match command {
        Some(command) => words.insert(0, command),
        None if index + 1 < words.len() => words.insert(0, "run".into()),
        None => match words.iter().position(asks_about_program) {
            Some(flag) => words = vec![words.swap_remove(flag)],
            None => words.insert(0, "repl".into()),
        },
    }
    Ok(words)
}

fn encoding(words: &[OsString]) -> Option<Encoding> {
    let mut parts = words.iter().filter_map(|word| word.to_str()).flat_map(|word| word.splitn(2, '='));
    parts.find(|&part| part == "--encoding").and_then(|_| parts.next()?.parse().ok())
}

/// The last `--color=WHEN` among the words.
pub fn color(words: &[OsString]) -> When {
    let value = |word: &OsString| -> Option<When> {
        match word.to_str()?.split_once('=') {
            Some(("--color" | "-C", when)) => When::from_str(when, true).ok(),
            _ => (word == "--color" || word == "-C").then_some(When::Always),
        }
    };
    words.iter().take_while(|&word| word != "--").filter_map(value).last().unwrap_or_default()
}

/// Those of the command or, until it is known, of every command. Each is made only when needed, for a quick start.
fn options_with_values(grammar: &Command, command: Option<&OsStr>) -> Vec<Arg> {
    let wanted = grammar.get_subcommands().filter(|each| command.is_none_or(|name| name == each.get_name()));
    let mut commands: Vec<Command> = wanted.cloned().collect();
    commands.iter_mut().for_each(Command::build);
    let options = commands.iter().chain([grammar]).flat_map(Command::get_arguments);
    options
        .filter(|option| option.get_action().takes_values() && !option.is_require_equals_set())
        .cloned()
        .collect()
}

/// Whether this is an option whose value is the word after it.
fn takes_next_word(with_values: &[Arg], word: &str) -> bool {
    if let Some(long) = word.strip_prefix("--") {
        return with_values.iter().any(|option| option.get_long() == Some(long));
    }
    let first_with_value =
        word.find(|short| with_values.iter().any(|option| option.get_short() == Some(short)));
    first_with_value == Some(word.len() - 1)
}

/// `tablescript FILE` runs the file, and `tablescript FOLDER` opens the prompt.
fn implied_by(grammar: &Command, word: &OsStr) -> Outcome<OsString> {
    let path = Path::new(word);
    if path.is_dir() {
        return Ok("repl".into());
    }
    if Format::is_surely_file(path) || path.exists() {
        return Ok("run".into());
    }
    let word: String = excerpt(&word.to_string_lossy());
    let hint = did_you_mean("tablescript ", &word, grammar.get_subcommands().map(Command::get_name))
        .unwrap_or_else(|| format!("to roll it, use `tablescript roll {}`", shell_word(&word)));
    Err(Failure::usage(format!("`{word}` is neither a command nor a file"), hint))
}
