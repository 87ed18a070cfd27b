//! Trials: evaluating for the odds, and then undoing whatever that settled.

use super::memory::Slot;
use crate::chance::Source;
use crate::code::GlobalId;
use crate::eval::{Machine, Outcome};
use crate::value::{Binding, Deferred, DiceValue, Link, Seed, Stream};
use std::cell::RefCell;
use std::rc::Rc;

pub enum Undo {
    Global(GlobalId),
    Dice(Rc<DiceValue>),
    Deferred(Rc<Deferred>, Binding),
    Stream(Rc<Stream>, Link),
    Seed(Rc<RefCell<Source>>, Source),
}

impl Machine<'_> {
    /// Runs `work` unseen, and leaves every name, tracker, die and stream as it was.
    pub fn trial<T>(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Outcome<T> {
        let outer = self.journal.replace(Vec::new());
        let (seed, tracing) = (self.outside.swap_seed(None), std::mem::take(&mut self.tracing));
        let (tape, found_equal) = (self.set_tape(None), self.found_equal.take());
        self.memory.epoch += 1;
        let began = std::mem::replace(&mut self.trial_epoch, self.memory.epoch);
        let (trackers, visit) = (self.trackers.clone(), self.visit.take());
        let result = work(self);
        (self.trackers, self.visit) = (trackers, visit);
        self.outside.swap_seed(seed);
        (self.tracing, self.trial_epoch) = (tracing, began);
        self.set_tape(tape);
        self.found_equal = found_equal;
        for undo in std::mem::replace(&mut self.journal, outer).into_iter().flatten().rev() {
            match undo {
                Undo::Global(id) => self.memory.globals[id.0] = Slot::Waiting,
                Undo::Dice(dice) => drop(dice.rolled.take()),
                Undo::Deferred(cell, binding) => drop(cell.binding.replace(binding)),
                Undo::Stream(cell, link) => drop(cell.link.replace(link)),
                Undo::Seed(seed, source) => drop(seed.replace(source)),
            }
        }
        result
    }

    /// In a trial, notes how to undo the settling of a cell that draws from `seed`.
    /// What a reused call settles is its own, and needs no undoing.
    #[inline]
    pub(in crate::eval) fn note_change(&mut self, seed: &Seed, undo: impl FnOnce() -> Undo) {
        if let Some(journal) = &mut self.journal
            && !self.explorer.as_ref().is_some_and(|explorer| explorer.in_call())
        {
            journal.extend(seed.iter().map(|seed| Undo::Seed(seed.clone(), seed.borrow().clone())));
            journal.push(undo());
        }
    }
}
