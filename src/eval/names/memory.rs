//! What has been worked out, and forgetting it when the definitions change.

use super::knots::Knots;
use crate::code::{Definitions, Function, GlobalId, Name};
use crate::diagnostic::Diagnostic;
use crate::eval::Native;
use crate::eval::table::lookup::Keys;
use crate::eval::table::weights::Weights;
use crate::library::{self, Entry};
use crate::source::Span;
use crate::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Clone, Default)]
pub enum Slot {
    #[default]
    Waiting,
    Running,
    /// Evaluating it again would give the same.
    Constant(Value),
    Volatile(Value),
}

/// A value that a global has from outside.
#[derive(Clone)]
pub enum Given {
    Always(Value),
    /// It stands in where the global's own definition needs it.
    Former(Value),
    /// The same, not yet worked out.
    FormerCode(Rc<Function>),
}

/// Values of globals that have been put aside.
pub struct SavedGlobals(Vec<(GlobalId, Slot)>);

#[derive(Clone)]
pub enum Remembered {
    Weights(Rc<Weights>),
    Keys(Rc<Keys>),
}

pub struct Memory {
    pub(in crate::eval) globals: Vec<Slot>,
    /// The globals whose slots are of each kind.
    pub(in crate::eval) constants: Vec<GlobalId>,
    pub(in crate::eval) volatile: Vec<GlobalId>,
    /// For each global, whether it is known to be a tracker.
    trackers: Vec<bool>,
    pub given: Vec<(GlobalId, Given)>,
    /// The names that were being worked out when a given value was used.
    pub made_from_given: FxHashSet<Name>,
    /// Weights and keys that never change, by the id of their table or lookup.
    pub(in crate::eval) remembered: FxHashMap<usize, Remembered>,
    /// By the start of their page, their heading and the names that they take.
    pub(in crate::eval) passages: FxHashMap<(u32, String, Vec<Name>), Rc<Function>>,
    /// Rises with each trial and each call that the odds reuse. Dice are stamped with it.
    pub(in crate::eval) epoch: u64,
    warned: FxHashSet<(Span, &'static str)>,
    script_arguments: Vec<String>,
    find_native: fn(&Entry) -> Native,
    natives: [Option<Native>; library::COUNT],
    /// Last, so that it is dropped once everything else has let go.
    pub(super) knots: Knots,
}

impl Memory {
    pub fn new(find_native: fn(&Entry) -> Native) -> Memory {
        Memory {
            globals: Vec::new(),
            constants: Vec::new(),
            volatile: Vec::new(),
            trackers: Vec::new(),
            given: Vec::new(),
            made_from_given: FxHashSet::default(),
            remembered: FxHashMap::default(),
            passages: FxHashMap::default(),
            epoch: 1,
            warned: FxHashSet::default(),
            script_arguments: Vec::new(),
            find_native,
            natives: [None; library::COUNT],
            knots: Knots::default(),
        }
    }

    #[inline(always)]
    pub(in crate::eval) fn native(&mut self, entry: &Entry) -> Native {
        *self.natives[entry.number].get_or_insert_with(|| (self.find_native)(entry))
    }

    #[inline(always)]
    pub(in crate::eval) fn is_tracker(&self, id: GlobalId) -> bool {
        self.trackers.get(id.0) == Some(&true)
    }

    /// Says whether that is news.
    pub(in crate::eval) fn mark_tracker(&mut self, id: GlobalId) -> bool {
        if self.is_tracker(id) {
            return false;
        }
        self.trackers.resize(self.trackers.len().max(id.0 + 1), false);
        self.trackers[id.0] = true;
        self.remembered.clear();
        true
    }

    pub(in crate::eval) fn is_new_warning(&mut self, warning: &Diagnostic) -> bool {
        self.warned.insert((warning.span, warning.code.name()))
    }

    pub fn script_arguments(&self) -> &[String] {
        &self.script_arguments
    }

    pub fn set_script_arguments(&mut self, arguments: Vec<String>) {
        self.script_arguments = arguments;
        self.forget_constants();
    }

    /// Forgets whatever was worked out from definitions that have since changed.
    pub fn catch_up(&mut self, definitions: &mut dyn Definitions) {
        let Some(changes) = definitions.take_changes() else { return };
        self.forget_constants();
        self.trackers.clear();
        self.warned.retain(|(span, _)| definitions.sources().file(*span).is_some());
        for (old, new) in changes.moved {
            if let Some(slot @ Slot::Volatile(_)) = self.globals.get(old.0) {
                self.put(new, slot.clone());
            }
        }
        let mut has_lost_value = false;
        for id in changes.forgotten {
            has_lost_value |=
                matches!(self.globals.get_mut(id.0).map(std::mem::take), Some(Slot::Volatile(_)));
        }
        if has_lost_value {
            self.volatile.retain(|id| matches!(self.globals[id.0], Slot::Volatile(_)));
        }
    }

    pub fn forget_constants(&mut self) {
        for id in self.constants.drain(..) {
            self.globals[id.0] = Slot::Waiting;
        }
        self.remembered.clear();
        self.passages.clear();
    }

    /// A global's value, if it has one that chance had a part in.
    pub fn rolled(&self, id: GlobalId) -> Option<&Value> {
        if let Some(Slot::Volatile(value)) = self.globals.get(id.0) { Some(value) } else { None }
    }

    pub fn all_rolled(&self) -> impl Iterator<Item = (GlobalId, &Value)> {
        self.volatile.iter().filter_map(|&id| Some((id, self.rolled(id)?)))
    }

    pub fn value(&self, id: GlobalId) -> Option<&Value> {
        if let Some(Slot::Constant(value)) = self.globals.get(id.0) { Some(value) } else { self.rolled(id) }
    }

    pub fn set_rolled(&mut self, id: GlobalId, value: Value) {
        self.put(id, Slot::Volatile(value));
    }

    fn put(&mut self, id: GlobalId, volatile: Slot) {
        self.globals.resize(self.globals.len().max(id.0 + 1), Slot::Waiting);
        if !matches!(std::mem::replace(&mut self.globals[id.0], volatile), Slot::Volatile(_)) {
            self.volatile.push(id);
        }
    }

    /// Forgets each global that chance had a part in, as though the files were loaded afresh.
    pub fn roll_afresh(&mut self, keeps: impl Fn(GlobalId) -> bool) {
        if self.volatile.is_empty() {
            return;
        }
        for id in self.volatile.extract_if(.., |id| !keeps(*id)) {
            self.globals[id.0] = Slot::Waiting;
        }
    }

    pub fn save_globals(&self) -> SavedGlobals {
        SavedGlobals(self.volatile.iter().map(|&id| (id, self.globals[id.0].clone())).collect())
    }

    pub fn restore_globals(&mut self, saved: SavedGlobals) {
        self.roll_afresh(|_| false);
        for (id, slot) in saved.0 {
            self.put(id, slot);
        }
    }
}
