//! `tablescript roll` and `tablescript repl`, which differ only in what they do when the operands run out.

use super::campaign::CampaignOptions;
use super::failure::{Failure, Outcome};
use super::formats::Format;
use super::list;
use super::options;
use super::repl::{self, Session};
use super::roller::{Roller, Settings, demo};
use super::terminal::Console;
use super::words::Subject;
use super::words::files::{self, Operands};
use clap::Args;
use std::io::{self, IsTerminal};

pub const EXAMPLES: &str = "\
With no expression, it reads one from each line of standard input. At a terminal it rolls the only
table in the files or, with no files either, starts the prompt.

Examples:
  tablescript roll 3d6+1 2d20h                        Roll dice; `--demo` shows the notation
  tablescript roll swamp.md \"Swamp encounters\"        Roll a table by its heading
  tablescript roll -v night.tbl 'beast(22)'           Give an argument, and see every step
  tablescript roll swamp.md:14 --rolls 7              Look up what you rolled on a real die
  tablescript roll npc.tbl npc -n 200 --unique=name --format csv > npcs.csv
  tablescript roll -- -d4                             `--` goes before a leading minus

Exit codes: 0 done, 1 a bad expression or file, 2 bad usage, 130 Ctrl-C.";

pub const REPL_EXAMPLES: &str = "\
Type `:help` at the prompt for its commands. On a pipe it reads entries as `roll` does.

Examples:
  tablescript                      Roll dice and try out tables
  tablescript repl swamp.md        Start with a file's tables; edits to the file are picked up
  tablescript repl campaign/       Start with every table in a folder";

const COPYRIGHT: &str = "\
Copyright (c) the tablescript authors.
You may use tablescript under the MIT licence or the Apache License 2.0, as you choose
(MIT OR Apache-2.0). It comes with no warranty.
";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    operands: Operands,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    campaign: CampaignOptions,

    #[command(flatten)]
    prompt: repl::PromptOptions,

    /// Take a tour of the dice notation
    #[arg(long)]
    demo: bool,

    /// Show the copyright and licence
    #[arg(long)]
    copyright: bool,
}

pub fn main(arguments: Arguments, console: &Console) -> Outcome {
    arguments.start(console, |session, subjects| {
        let has_files: bool = !session.roller.engine.files().is_empty();
        if !subjects.is_empty() {
            session.enter_all(subjects)
        } else if !io::stdin().is_terminal() {
            if session.read_pipe()? == 0 && has_files { roll_or_list(session) } else { Ok(()) }
        } else if has_files {
            roll_or_list(session)
        } else {
            session.converse()
        }
    })
}

pub fn repl(arguments: Arguments, console: &Console) -> Outcome {
    arguments.start(console, |session, subjects| {
        session.roller.is_at_prompt = true;
        session.enter_all(subjects)?;
        if io::stdin().is_terminal() { session.converse() } else { session.read_pipe().map(drop) }
    })
}

impl Arguments {
    /// Loads the files, and hands `work` a session and the expressions among the operands.
    fn start(self, console: &Console, work: impl FnOnce(&mut Session, Vec<Subject>) -> Outcome) -> Outcome {
        if self.copyright {
            return Ok(console.write(COPYRIGHT)?);
        }
        let mut session = Session::new(Roller::new(self.settings, console), self.prompt);
        let subjects: Vec<Subject> =
            self.operands.load(&mut session.roller.engine, console, repl::is_command)?;
        session.campaign = self.campaign.open(&mut session.roller.engine, console)?;
        session.roller.has_campaign = session.campaign.is_some();
        let outcome: Outcome =
            if self.demo { demo::show(&mut session.roller) } else { work(&mut session, subjects) };
        // Earlier results stand, even before an error.
        outcome.and(session.roller.finish())?;
        options::warn_of_unused_rolls(&session.roller.engine, console);
        // The process is about to end, and freeing a large program piece by piece takes time.
        std::mem::forget(session);
        Ok(())
    }
}

fn roll_or_list(session: &mut Session) -> Outcome {
    let roller = &session.roller;
    const HINT: &str = "put a table's name after the file, as in `tablescript roll FILE NAME`";
    match files::only_table(&roller.engine)? {
        Some(table) => session.roll(&table),
        // A list must not be taken for the results that were asked for.
        None if roller.settings.count.is_some() || roller.settings.format != Format::Text => {
            Err(Failure::new(
                "there are several tables, and nothing says which to roll",
                format!("{HINT}; `tablescript list FILE` shows the names"),
            ))
        }
        None => {
            list::show(&roller.engine, false, Format::Text, &roller.console)?;
            roller.console.tip(&format!("To roll one, {HINT}."));
            Ok(())
        }
    }
}
