//! The REPL, and the reading of entries that `roll` shares with it.

mod commands;
mod editor;
mod help;
mod history;
mod options;
mod play;
mod save;
mod watch;

pub use commands::is_command;

use super::campaign::Campaign;
use super::entry::{finish_entry, split};
use super::failure::{Failure, Outcome};
use super::roller::Roller;
use super::terminal::{Console, interrupt};
use super::words::Subject;
use clap::Args;
use editor::LineEditor;
use history::History;
use tablescript::present::{counted, one_line};

#[derive(Args)]
pub struct PromptOptions {
    /// What the prompt shows
    #[arg(short = 'P', long, default_value = "🎲 ", hide_default_value = true, allow_hyphen_values = true)]
    prompt: String,

    /// Neither keep nor recall what is typed at the prompt
    #[arg(long)]
    no_history: bool,
}

pub struct Session {
    pub roller: Roller,
    pub campaign: Option<Campaign>,
    options: PromptOptions,
    /// Not read until it is needed.
    history: Option<History>,
    /// The last attempt to reload failed, so a file differs from what is loaded.
    is_behind: bool,
    is_interactive: bool,
}

impl Session {
    pub fn new(roller: Roller, options: PromptOptions) -> Session {
        Session { roller, campaign: None, options, history: None, is_behind: false, is_interactive: false }
    }

    pub fn enter_all(&mut self, subjects: Vec<Subject>) -> Outcome {
        subjects.into_iter().try_for_each(|subject| match subject {
            Subject::Entry(entry) => self.enter(entry),
            table => self.roll(&table),
        })
    }

    /// Takes entries from standard input until it ends or one fails, and says how many there were.
    pub fn read_pipe(&mut self) -> Outcome<usize> {
        let console: Console = self.roller.console.clone();
        self.history = Some(History::default());
        let (mut entries, mut was_waiting) = (0, false);
        while let Some(line) = console.read_line()? {
            if !line.trim().is_empty() {
                let is_whole: bool = !commands::may_continue(&line);
                self.take(
                    if is_whole { line } else { finish_entry(line, || Ok(console.read_line()?))? },
                    was_waiting,
                )?;
                was_waiting = console.has_line_waiting();
                entries += 1;
            }
        }
        Ok(entries)
    }

    /// Takes entries from a person, whose mistakes end nothing.
    pub fn converse(&mut self) -> Outcome {
        let console: Console = self.roller.console.clone();
        (self.is_interactive, self.roller.is_at_prompt) = (true, true);
        self.roller.engine.set_keeps_entry_values(true);
        let mut editor = LineEditor::new(self.history().into_iter().flat_map(|history| history.entries()))?;
        self.greet();
        loop {
            console.start_line();
            interrupt::ends_waiting_program(true);
            let Some(entry) = editor.read(&self.options.prompt, &self.roller.engine, &console)? else {
                return Ok(());
            };
            interrupt::ends_waiting_program(false);
            interrupt::take();
            self.roller.engine.interrupter().clear();
            let word = commands::NEED_COLONS.into_iter().find(|&word| word == split(&entry).0);
            let outcome: Outcome = self.take(entry, false).and(self.roller.finish());
            self.history
                .iter()
                .filter_map(|history| history.entries().last())
                .for_each(|entry| editor.remember(entry));
            match outcome {
                Ok(()) | Err(Failure::Exit(_)) => {}
                Err(Failure::Quit) => return Ok(()),
                Err(Failure::Interrupted) => console.note("Stopped."),
                Err(failure) => {
                    console.report(&failure);
                    word.iter()
                        .for_each(|word| console.tip(&format!("The command needs its colon: `:{word}`.")));
                }
            }
            console.flush()?;
        }
    }

    fn greet(&self) {
        let tables: usize = self.roller.engine.table_count();
        let start: String = match tables {
            0 => "Type dice such as 3d6".to_owned(),
            _ => format!("Loaded {}. Type :tables for the names", counted(tables, "table")),
        };
        self.roller.console.tip(&format!("{start}, :help for help, or Ctrl-D to leave."));
    }

    /// Deals with an entry that was typed or piped. One that `was_waiting` in the pipe was sent before the last
    /// look at the files, which takes a while in a large folder.
    fn take(&mut self, mut entry: String, was_waiting: bool) -> Outcome {
        if entry.trim().is_empty() {
            return Ok(());
        }
        if entry.starts_with('!') {
            entry = self.recall(&entry)?;
            self.roller.console.tip(&one_line(&entry));
        }
        if !was_waiting {
            self.follow_edits()?;
        }
        let outcome: Outcome = self.enter(entry.clone());
        if let Some(history) = self.history() {
            history.add(entry);
        }
        outcome
    }

    fn enter(&mut self, entry: String) -> Outcome {
        if entry.starts_with('!') {
            return self.recall(&entry).and_then(|entry| self.enter(entry));
        }
        self.in_turn(commands::changes_campaign(&entry), |session| {
            match commands::find(&entry, &session.roller.engine)? {
                Some((command, rest)) => (command.run)(session, rest),
                None => session
                    .subject(&entry)
                    .and_then(|subject| session.roller.roll(&subject, session.roller.settings.count)),
            }
        })
    }

    pub fn roll(&mut self, subject: &Subject) -> Outcome {
        self.in_turn(false, |session| session.roller.roll(subject, session.roller.settings.count))
    }

    /// Brings the campaign, if there is one, up to date before `work` and after it.
    fn in_turn(&mut self, alone: bool, work: impl FnOnce(&mut Session) -> Outcome) -> Outcome {
        if let Some(campaign) = &mut self.campaign {
            campaign.begin_turn(&mut self.roller.engine, alone || self.roller.settings.deal)?;
        }
        let outcome = work(self);
        self.campaign
            .as_mut()
            .map_or(Ok(()), |campaign| campaign.end_turn(&mut self.roller.engine))
            .and(outcome)
    }

    fn subject(&mut self, entry: &str) -> Outcome<Subject> {
        Subject::of(entry, &mut self.roller.engine)
    }

    fn history(&mut self) -> Option<&mut History> {
        (!self.options.no_history).then(|| self.history.get_or_insert_with(History::saved))
    }

    fn required_history(&mut self) -> Outcome<&mut History> {
        self.history().ok_or_else(|| {
            Failure::new("there is no history, because of `--no-history`", "start again without it")
        })
    }

    fn recall(&mut self, request: &str) -> Outcome<String> {
        self.required_history()?.recall(request)
    }
}
