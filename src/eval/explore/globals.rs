//! Globals under the odds. What a reused call can see of them is part of its key.

use super::snapshot::Snapshot;
use super::{Signal, failure_of};
use crate::code::GlobalId;
use crate::eval::names::memory::Slot;
use crate::eval::{Machine, Outcome, Reason};
use crate::value::{DiceValue, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// The state of the watched globals. Only the outermost level can change it.
#[derive(Default)]
pub struct World {
    states: IndexSet<Vec<u8>, FxBuildHasher>,
    pub state: usize,
    pub unrolled: Vec<Rc<DiceValue>>,
}

impl Machine<'_> {
    /// Reads a global that is not known to be constant.
    pub fn explore_global(&mut self, id: GlobalId) -> Outcome<Value> {
        self.check_not_spent(id)?;
        let is_waiting = matches!(self.memory.globals[id.0], Slot::Waiting);
        let explorer = self.explorer();
        let must_draw = is_waiting && explorer.learnt.random.contains(&id);
        if explorer.quiet {
            return if must_draw { Err(Signal::WantsChance.into()) } else { self.read_global(id) };
        }
        if !explorer.in_call() {
            return if must_draw { self.read_global(id) } else { self.read_quietly(id) };
        }
        let result = match must_draw {
            true => Err(Signal::OuterGlobal(id).into()),
            false => self.read_quietly(id).map_or_else(
                |stop| failure_of(stop).map(|fault| Err(Reason::Error(fault).into())),
                |value| Ok(Ok(value)),
            )?,
        };
        self.watch(id)?;
        result
    }

    /// A tracker is the same on no two paths, so a call that reads one has it in its key.
    pub(in crate::eval) fn explore_tracker(&mut self, id: GlobalId) -> Outcome<()> {
        match &self.explorer {
            Some(explorer) if explorer.quiet => Err(Signal::WantsChance.into()),
            Some(explorer) if explorer.in_call() => self.watch(id),
            _ => Ok(()),
        }
    }

    /// What leaves a mark outside its own result cannot be counted apart and reused.
    pub(in crate::eval) fn keep_in_place(&mut self) -> Outcome<()> {
        self.outside.note_reliance();
        match &self.explorer {
            Some(explorer) if explorer.quiet => Err(Signal::WantsChance.into()),
            Some(explorer) if explorer.in_call() => Err(Signal::MustBeInPlace.into()),
            _ => Ok(()),
        }
    }

    pub(in crate::eval) fn count_again(&self) -> Outcome<()> {
        if self.explorer.is_some() { Err(Signal::Restart.into()) } else { Ok(()) }
    }

    /// Evaluates a global with no draws and no reuse, so that it is the same whichever path needs it first.
    fn read_quietly(&mut self, id: GlobalId) -> Outcome<Value> {
        self.explorer().quiet = true;
        let result = self.read_global(id);
        let explorer = self.explorer();
        explorer.quiet = false;
        match result {
            Err(stop) if matches!(*stop.0, Reason::Signal(Signal::WantsChance | Signal::OuterDice(_))) => {
                explorer.learnt.random.insert(id);
                Err(Signal::Restart.into())
            }
            result => result,
        }
    }

    /// Makes a global part of every call's key from now on, unless it is constant.
    fn watch(&mut self, id: GlobalId) -> Outcome<()> {
        let is_constant =
            matches!(self.memory.globals[id.0], Slot::Constant(_)) && !self.memory.is_tracker(id);
        if is_constant || self.explorer().learnt.watched.contains(&id) {
            return Ok(());
        }
        if matches!(&self.memory.globals[id.0], Slot::Volatile(value) if Snapshot::default().add(value).is_none())
        {
            return Err(self.explorer().stop_reusing());
        }
        self.explorer().learnt.watched.push(id);
        Err(Signal::Restart.into())
    }

    /// Takes the state of the watched globals, and says whether that could be done.
    pub(super) fn observe_world(&mut self) -> Outcome<bool> {
        let learnt = &self.explorer().learnt;
        if learnt.watched.is_empty() {
            return Ok(true);
        }
        let (watched, mut snapshot) = (learnt.watched.clone(), Snapshot::new(learnt.forms_matter));
        for &id in &watched {
            // An error is left for whichever call does need the global.
            if !self.explorer().learnt.random.contains(&id)
                && let Err(stop) = self.read_quietly(id)
            {
                failure_of(stop)?;
            }
        }
        let written = watched.iter().try_for_each(|id| match &self.memory.globals[id.0] {
            _ if let Some(changed) = self.trackers.get(id) => snapshot.add(changed),
            Slot::Constant(value) | Slot::Volatile(value) => snapshot.add(value),
            waiting => {
                snapshot.mark(b'?', usize::from(matches!(waiting, Slot::Running)));
                Some(())
            }
        });
        self.spend(8 + snapshot.bytes.len() as u64 / 8)?;
        let world = &mut self.explorer().world;
        (world.state, world.unrolled) = (world.states.insert_full(snapshot.bytes).0, snapshot.unrolled);
        Ok(written.is_some())
    }
}
