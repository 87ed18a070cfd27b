//! The commands that start with a colon.

use super::{Session, play};
use crate::cli::entry::{split, unquoted};
use crate::cli::failure::{Failure, Outcome, did_you_mean};
use crate::cli::formats::Format;
use crate::cli::odds::Request;
use crate::cli::words::files;
use crate::cli::{list, options};
use std::path::{Path, PathBuf};
use tablescript::present::{counted, excerpt, visible};
use tablescript::{Engine, editor};

pub struct Command {
    pub name: &'static str,
    /// What follows the name. It is in square brackets if it may be left out.
    pub operands: &'static str,
    pub summary: &'static str,
    pub run: fn(&mut Session, &str) -> Outcome,
}

const fn command(
    name: &'static str,
    operands: &'static str,
    summary: &'static str,
    run: fn(&mut Session, &str) -> Outcome,
) -> Command {
    Command { name, operands, summary, run }
}

pub const COMMANDS: [Command; 26] = [
    command("help", "[NAME]", "Explain a function, namespace or command", Session::help),
    command("load", "FILE", "Take the tables from a file or folder", load),
    command("reload", "", "Read the loaded files again", Session::reload),
    command("tables", "", "List the tables", |session, _| {
        list::show(&session.roller.engine, false, Format::Text, &session.roller.console)
    }),
    command("find", "WORDS", "List the tables that have these words, best first", |session, words| {
        list::find(&session.roller.engine, words, false, Format::Text, &session.roller.console)
    }),
    command("show", "TABLE", "Show a table's rows with their chances", |session, table| {
        odds(session, table, true)
    }),
    command("odds", "EXPRESSION", "Show the chance of every result", |session, entry| {
        odds(session, entry, false)
    }),
    command("times", "N EXPRESSION", "Roll N times", times),
    command("keep", "NAME", "Give the last result, `it`, a name", play::keep),
    command("fill", "PAGE", "Fill in a page, as a result that has parts", |session, page| {
        session.roller.fill(&path(page))
    }),
    command("write", "FILE", "Write the last result to a Markdown file", |session, file| {
        play::write(session, &path(file))
    }),
    command("parts", "[PART]", "List the parts of the last result, or of one of them", play::parts),
    command(
        "reroll",
        "PART",
        "Roll one field, table or dice of it again, or one of a kept value, as in bob.quirk",
        |session, part| session.roller.reroll(unquoted(part)),
    ),
    command("follow", "", "Carry out the dice and directions in the last result", |session, _| {
        session.roller.follow()
    }),
    command("status", "", "Show the trackers and kept values", play::status),
    command("note", "TEXT", "Add your own words to the log, with any holes filled", |session, text| {
        play::journal(session, text, Engine::note)
    }),
    command("scene", "TITLE", "Start a heading in the log", |session, title| {
        play::journal(session, title, Engine::scene)
    }),
    command("deal", "TABLE", "Roll a row that has not been dealt yet", play::deal),
    command("reshuffle", "TABLE", "Put its dealt rows back", play::reshuffle),
    command("undo", "", "Take back the last entry", play::undo),
    command("seed", "[SEED]", "Show the seed, or start again from one", seed),
    command("options", "[NAME VALUE]", "Show the options, or change one", Session::options),
    command("history", "", "List earlier entries; !! repeats the last, and !3 the third", history),
    command("clear", "", "Clear the screen", |session, _| {
        let console = &session.roller.console;
        if console.is_terminal() { Ok(console.clear()?) } else { Ok(()) }
    }),
    command("save", "FILE", "Write the definitions that you typed to a file", |session, file| {
        session.save(&path(file))
    }),
    command("quit", "", "Leave, as Ctrl-D does", |_, _| Err(Failure::Quit)),
];

/// Without its colon, each could be the library's function or the start of a table's heading.
pub const NEED_COLONS: [&str; 13] = [
    "follow",
    "status",
    "note",
    "scene",
    "fill",
    "write",
    "find",
    "keep",
    "parts",
    "reroll",
    "deal",
    "reshuffle",
    "undo",
];

fn named(word: &str) -> Option<&'static Command> {
    let word: &str = match word {
        _ if NEED_COLONS.contains(&word) => return None,
        "exit" | ":exit" | ":q" => "quit",
        _ => word.strip_prefix(':').unwrap_or(word),
    };
    COMMANDS.iter().find(|command| command.name == word)
}

/// Whether an entry may build on what is kept or dealt, so that no other program may come between.
pub fn changes_campaign(entry: &str) -> bool {
    [":=", "+=", "-=", "gain ", "lose "].iter().any(|mark| entry.contains(mark))
        || matches!(split(entry).0, ":follow" | ":reroll" | ":deal" | ":reshuffle" | ":undo")
}

pub fn is_command(word: &str) -> bool {
    named(word).is_some()
}

/// Whether this is code, or a command that takes code, and so may run on to another line.
pub fn may_continue(entry: &str) -> bool {
    let (word, _) = split(entry);
    !word.starts_with([':', '!']) && (named(word).is_none() || is_code_after_name(entry))
}

/// Whether what follows a word shows that the word is being defined or passed on, and is no command.
fn is_code_after_name(entry: &str) -> bool {
    editor::defined_name(entry).is_some() || split(entry).1.starts_with(['@', '='])
}

/// The command that an entry gives, if it gives one, and its operands.
pub fn find<'a>(entry: &'a str, engine: &Engine) -> Outcome<Option<(&'static Command, &'a str)>> {
    let (word, rest) = split(entry);
    let has_colon: bool = word.starts_with(':');
    let Some(command) = named(word) else {
        if !has_colon {
            return Ok(None);
        }
        let hint = did_you_mean(":", &word[1..], COMMANDS.iter().map(|command| command.name))
            .unwrap_or("`:help` lists them".into());
        return Err(Failure::new(format!("there is no command `{}`", excerpt(word)), hint));
    };
    let has_too_much: bool = command.operands.is_empty() && !rest.is_empty();
    let is_call: bool = command.name == "times" && rest.starts_with('(');
    if !has_colon
        && (has_too_much || is_call || is_code_after_name(entry) || engine.definition(word).is_some())
    {
        return Ok(None);
    }
    if has_too_much || (rest.is_empty() && command.operands.starts_with(char::is_alphabetic)) {
        return Err(misuse(command));
    }
    Ok(Some((command, rest)))
}

impl Command {
    pub fn usage(&self) -> String {
        format!(":{} {}", self.name, self.operands).trim_end().to_owned()
    }
}

fn misuse(command: &Command) -> Failure {
    Failure::new(format!("this command is written `{}`", command.usage()), "`:help` explains the commands")
}

fn path(typed: &str) -> PathBuf {
    // It leaves a quote open, too.
    let typed = typed.strip_prefix(['"', '\'']).filter(|rest| !rest.ends_with(&typed[..1])).unwrap_or(typed);
    // Completion escapes a shell's marks.
    let name = match unquoted(typed) {
        name if cfg!(windows) || Path::new(name).exists() => name.to_owned(),
        name => rustyline::completion::unescape(name, Some('\\')).into_owned(),
    };
    match (name.strip_prefix("~/"), std::env::home_dir()) {
        (Some(inside), Some(home)) => home.join(inside),
        _ => name.into(),
    }
}

fn load(session: &mut Session, file: &str) -> Outcome {
    files::load(&mut session.roller.engine, &[path(file)], &session.roller.console)?;
    let tables: String = counted(session.roller.engine.table_count(), "table");
    session.roller.console.tip(&format!("Loaded. `:tables` lists the {tables} that you now have."));
    Ok(())
}

fn odds(session: &mut Session, operands: &str, rows: bool) -> Outcome {
    let mut request = Request::default();
    request.rows = rows;
    let mut each = operands.split(" --for ");
    let entry = each.next().unwrap_or_default();
    let example = "write it as in `:odds meet(hour) --for hour=0..23`";
    request.each =
        each.map(str::parse).collect::<Result<_, _>>().map_err(|why: String| Failure::new(why, example))?;
    request.answer(&[session.subject(entry)?], &mut session.roller.engine, &session.roller.console)
}

fn times(session: &mut Session, operands: &str) -> Outcome {
    match (options::count(split(operands).0), split(operands).1) {
        (Ok(count), entry) if !entry.is_empty() => {
            session.subject(entry).and_then(|subject| session.roller.roll(&subject, Some(count)))
        }
        _ => Err(Failure::new(
            "`:times` takes a number and then an expression",
            "write it as in `:times 6 4d6h3`",
        )),
    }
}

fn seed(session: &mut Session, seed: &str) -> Outcome {
    if seed.is_empty() {
        return Ok(session.roller.console.write(&format!("{}\n", visible(session.roller.engine.seed())))?);
    }
    session.roller.engine.set_seed(unquoted(seed));
    Ok(())
}

fn history(session: &mut Session, _: &str) -> Outcome {
    let line = |(number, entry): (usize, &str)| -> String {
        format!("{number:>4}  {}\n", entry.lines().map(visible).collect::<Vec<String>>().join("\n      "))
    };
    let listing: String = session.required_history()?.numbered().map(line).collect();
    Ok(session.roller.console.write(&listing)?)
}
