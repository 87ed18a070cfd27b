//! Taking back the last entry.

use super::definitions::Held;
use super::page::Change;
use super::{Last, Play};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::engine::{Engine, Error};
use std::rc::Rc;

const MOST_TURNS: usize = 100;

/// What one entry changed.
pub struct Turn {
    pub title: String,
    last_before: Option<Rc<Last>>,
    /// Each name as it was, and the definition that it was given.
    pub replaced: Vec<(Held, Option<String>)>,
    /// What takes back each of its other changes.
    pub ways_back: Vec<Change>,
}

impl Turn {
    pub fn new(title: &str, play: &Play) -> Turn {
        let title = title.split_whitespace().collect::<Vec<&str>>().join(" ");
        Turn { title, last_before: play.last.clone(), replaced: Vec::new(), ways_back: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.replaced.is_empty() && self.ways_back.is_empty()
    }
}

impl Play {
    fn change_decks(&mut self, change: &Change) {
        if matches!(change, Change::PutBack(_)) {
            self.packs = None;
        }
        change.apply_to(Rc::make_mut(&mut self.dealt));
    }

    pub(super) fn push(&mut self, turn: Turn) {
        if self.turns.len() == MOST_TURNS {
            self.turns.pop_front();
        }
        self.turns.push_back(turn);
    }
}

impl Engine {
    /// Takes back the last turn, and gives what it was. The last 100 can be taken back, one at a time.
    /// What is rolled next is new: chance is not wound back.
    pub fn undo(&mut self) -> Result<String, Error> {
        let turn = self.play.turns.pop_back();
        let turn = turn.ok_or_else(|| self.error(Diagnostic::error("there is nothing to take back")))?;
        if let Some((held, _)) = turn.replaced.iter().find(|(held, set)| self.typed_text(&held.name) != *set)
        {
            let message = format!(
                "`{}` cannot be taken back: something else has changed `{}` since",
                excerpt(&turn.title),
                held.name
            );
            return Err(
                self.error(Diagnostic::error(message).hint("define it again with the value that you want"))
            );
        }
        let replaced: Vec<Held> = turn.replaced.into_iter().map(|(held, _)| held).collect();
        self.restore(&replaced)?;
        let definitions = replaced.into_iter().map(|held| Change::Define(held.name, held.text));
        for change in definitions.chain(turn.ways_back.into_iter().rev()) {
            self.play.change_decks(&change);
            self.tell_campaign(change);
        }
        self.set_last(turn.last_before);
        Ok(turn.title)
    }

    /// Makes a change to the decks or the log, as part of a turn.
    pub(super) fn change(&mut self, turn: &mut Turn, change: Change) {
        turn.ways_back.extend(change.way_back());
        self.play.change_decks(&change);
        self.tell_campaign(change);
    }
}
