//! Trying a page before it is written: it must roll as the files do, and be able to show more than an error.

use super::{Contents, Item, Purpose, Reach};
use crate::chance::Source;
use crate::code::GlobalId;
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::engine::{Engine, Error, ErrorKind, Expression, Method, OddsOptions, Parameter, SilentHost};
use crate::source::Span;
use crate::workspace::{MemoryLoader, Origin};
use std::mem::{replace, take};

const MOST_STEPS: u64 = 200_000;
/// What fails this often in a row is taken to fail always.
const TRIES: u32 = 100;

/// What a reader of the page can set going.
pub enum Act {
    Fill(String),
    Play(String),
    Table(GlobalId),
    Entry(String),
}

impl Act {
    pub fn of_file(purpose: Purpose, path: &str) -> Act {
        if purpose == Purpose::Page { Act::Fill(path.to_owned()) } else { Act::Play(path.to_owned()) }
    }
}

/// Whether a roll with no arguments is a fair trial.
pub fn needs_nothing(parameters: &[Parameter]) -> bool {
    parameters.iter().all(|parameter| parameter.is_optional && parameter.choices.is_empty())
}

impl Engine {
    /// The engine as the page will have it.
    pub(super) fn engine_of(&self, contents: &Contents) -> Result<Engine, Error> {
        let (mut page, mut files) = (Engine::new(), MemoryLoader::default());
        contents.files.iter().for_each(|(path, text)| files.put(path, Some(text.clone().into_bytes())));
        page.set_loader(files);
        page.workspace.options = self.workspace.options.clone();
        page.load_files(&contents.load).map(|()| page)
    }

    /// Fails if `in_page` always does. The error is that of the same act `here`, which points into the author's file.
    pub(super) fn try_out(&mut self, page: &mut Engine, in_page: &Act, here: &Act) -> Result<(), Error> {
        let error = match (0..TRIES).all(|seed| page.attempt(in_page, seed).is_err()) {
            true => page.attempt(in_page, 0),
            false => return Ok(()),
        };
        self.attempt(here, 0).and(error)
    }

    /// It prints nothing, and leaves the next roll as it was. What is only slow, or waits for a player, has not failed.
    fn attempt(&mut self, act: &Act, seed: u32) -> Result<(), Error> {
        let host = replace(self.state.outside.host(), Box::new(SilentHost));
        let source = replace(self.state.outside.own_source(), Source::seeded(seed.to_string().as_bytes()));
        let most = self.state.most_steps.replace(MOST_STEPS);
        let outcome = match act {
            Act::Fill(path) => self.fill(path).map(drop),
            Act::Play(path) => self.run_file(path),
            Act::Table(id) => {
                let expression = self.table_expression(*id);
                self.roll_once(Some(expression))
            }
            Act::Entry(entry) => self.prepare(entry).and_then(|expression| self.roll_once(expression)),
        };
        (*self.state.outside.host(), *self.state.outside.own_source()) = (host, source);
        self.state.most_steps = most;
        outcome.or_else(|error| {
            let is_slow = error.messages().iter().any(|message| message.code == Code::Limit.name());
            let is_played =
                matches!((act, error.kind()), (Act::Play(_), ErrorKind::InputEnded | ErrorKind::Exit(_)));
            if is_slow || is_played { Ok(()) } else { Err(error) }
        })
    }

    fn roll_once(&mut self, expression: Option<Expression>) -> Result<(), Error> {
        expression.and_then(|expression| self.batch(&expression).next()).transpose().map(drop)
    }

    /// A faulty function that was let in from a folder fails whenever it is named, which a trial may not come to.
    pub(super) fn check_functions(&mut self, reach: &Reach) -> Result<(), Error> {
        for id in reach.own_globals() {
            let is_tried = match &self.workspace.global(id).origin {
                // A name that a book makes has no value until play sets it.
                Origin::Broken(why) => why.code != crate::diagnostic::Code::Unset,
                origin => matches!(origin, Origin::Code { signature: Some(_), .. }),
            };
            if is_tried {
                self.request(|machine| machine.global(id, Span::NONE).map(drop))?;
            }
        }
        Ok(())
    }

    /// Leaving things out must change nothing, so what the page would give is tried against what the files give.
    pub(super) fn compare(&mut self, page: &mut Engine, items: &[Item]) -> Result<(), Error> {
        for Item { entry, .. } in items {
            if self.workspace.meanings_at_prompt(entry).len() < 2 && page.sample(entry) != self.sample(entry)
            {
                let error = Diagnostic::error(format!(
                    "`{}` would not roll in the page as it does here",
                    excerpt(entry)
                ));
                return Err(
                    self.error(error.hint("look for a link or an import that leads outside these folders"))
                );
            }
        }
        Ok(())
    }

    /// A few results, found as the odds are, so that nothing is printed or changed.
    fn sample(&mut self, entry: &str) -> Option<Vec<String>> {
        let expression = self.prepare(entry).ok()??;
        let (seed, most) = (take(&mut self.seed), self.state.most_steps.replace(MOST_STEPS));
        let odds =
            self.odds(&expression, OddsOptions { method: Method::Sample(5), ..OddsOptions::default() });
        (self.seed, self.state.most_steps) = (seed, most);
        Some(odds.ok()?.outcomes.iter().map(|outcome| outcome.value.to_string()).collect())
    }
}
