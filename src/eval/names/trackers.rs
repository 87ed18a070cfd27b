//! Trackers: names whose meaning changes for the rest of a roll, a page or a game. Their definitions are where they start.

use crate::code::{Change, GlobalId, How, Name, Offer, Operand, Tracker, Watch};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::eval::explore::failure_of;
use crate::eval::{Frame, Machine, Outcome};
use crate::source::Span;
use crate::value::{Cursor, Dictionary, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::rc::Rc;

/// What those that have changed mean now.
pub type Trackers = IndexMap<GlobalId, Value, FxBuildHasher>;

#[derive(Clone)]
pub struct Changed {
    pub name: Name,
    /// There is none if it had not been set.
    pub before: Option<Value>,
    pub after: Value,
}

/// What has happened in one section of a book, or on one way out of it.
#[derive(Clone, Default)]
pub struct Visit {
    pub watches: Rc<[Watch]>,
    pub section: Option<usize>,
    /// Its odds are those of its words, and not only of where it leads.
    pub keeps_words: bool,
    /// Each way with its label.
    pub offers: Vec<(usize, Value)>,
    pub changes: Vec<Changed>,
    /// The section that a change has sent play to.
    pub diverted: Option<usize>,
}

impl Machine<'_> {
    /// Its value, if it has been changed. Nothing that reads a tracker is remembered, even before that.
    pub(in crate::eval) fn changed_value(&mut self, id: GlobalId) -> Outcome<Option<Value>> {
        self.outside.note_reliance();
        self.explore_tracker(id).map(|()| self.trackers.get(&id).cloned())
    }

    pub fn track(&mut self, id: GlobalId, value: Value) {
        self.memory.mark_tracker(id);
        self.trackers.insert(id, value);
    }

    /// There is none if it has not been set.
    pub fn tracker_value(&mut self, id: GlobalId) -> Outcome<Option<Value>> {
        match self.global(id, Span::NONE) {
            Ok(value) => self.settle(value).map(Some),
            Err(stop) => failure_of(stop).map(|_| None),
        }
    }

    #[inline(never)]
    pub(in crate::eval) fn change(&mut self, change: &Change, frame: &Frame<'_>) -> Outcome<Value> {
        let given = self.value(&change.value.node, frame)?;
        let given = self.keepable(given).map_err(|stop| stop.at(change.value.span))?;
        let id = match change.tracker {
            Tracker::Global(id) => id,
            Tracker::Local(slot) => {
                self.keep_in_place()?;
                let before = self.stack[frame.base + slot].clone();
                self.stack[frame.base + slot] = self.changed(change, before, given)?;
                return Ok(Value::text(""));
            }
        };
        self.keep_in_place()?;
        if self.memory.mark_tracker(id) {
            self.count_again()?;
        }
        let is_told = self.visit.is_some() && !self.is_trial();
        let (before, after) = match change.how {
            How::Set => (if is_told { self.tracker_value(id)? } else { None }, given),
            _ => {
                let before = self.global(id, change.span).and_then(|before| self.settle(before))?;
                (Some(before.clone()), self.changed(change, before, given)?)
            }
        };
        let ready = self.ready_watches(id)?;
        self.trackers.insert(id, after.clone());
        let diverted = self.first_to_hold(&ready)?;
        if let Some(visit) = &mut self.visit {
            visit.diverted = visit.diverted.or(diverted);
            visit.changes.extend(is_told.then(|| Changed { name: change.name.clone(), before, after }));
        }
        Ok(Value::text(""))
    }

    /// A value with its dice rolled, so that it can be compared and kept.
    pub fn keepable(&mut self, value: Value) -> Outcome<Value> {
        let mut kept = |value: Value| if value.is_function() { Ok(value) } else { self.freeze(value, false) };
        let Value::Dictionary(dictionary) = &value else { return kept(value) };
        let values = dictionary.values.iter().cloned().map(kept).collect::<Outcome<Vec<Value>>>()?;
        Ok(Dictionary::clone(dictionary).with_values(values))
    }

    fn changed(&mut self, change: &Change, before: Value, given: Value) -> Outcome<Value> {
        let (name, is_added) = (&change.name, change.how == How::Add);
        let misfit = |what: &str| Diagnostic::error(format!("`{name}` is {}, so {what}", before.described()));
        match change.how {
            How::Gain | How::Lose if before.as_bool().is_none() => {
                let hint = format!("write `{name} += 1` or `{name} -= 1`, or give the thing another name");
                Err(misfit("it cannot be gained or lost").hint(hint).into())
            }
            How::Gain | How::Lose | How::Set => Ok(given),
            _ if before.is_number() => {
                let by = self.number_of(&given).map_err(|stop| stop.at(change.value.span))?;
                let before = self.number_of(&before)?;
                Ok(if is_added { before.add(&by) } else { before.sub(&by) }?.into())
            }
            _ if before.is_sequence() || matches!(before, Value::Set(_)) => {
                let items =
                    Cursor::over(given).map_or_else(|only| Ok(vec![only]), |items| self.collect(items))?;
                items.into_iter().try_fold(before.clone(), |list, item| match is_added {
                    true => self.append(list, item),
                    false => self.without_item(name, list, &item),
                })
            }
            _ => {
                let hint = format!("start it as a number or a list, as in `{name}: 0` or `{name}: []`");
                Err(misfit("nothing can be added to it or taken from it").hint(hint).into())
            }
        }
    }

    fn without_item(&mut self, name: &str, list: Value, item: &Value) -> Outcome<Value> {
        let mut items = Cursor::over(list.clone()).map_or(Ok(Vec::new()), |items| self.collect(items))?;
        let Some(position) = self.position_of_same(&items, item)? else {
            let error = Diagnostic::error(format!("`{name}` has no {} to take out", item.brief()))
                .note(format!("it has {}", excerpt(&list.words())))
                .hint(format!("test for it first, with `{} in {name}`", item.brief()));
            return Err(error.into());
        };
        items.remove(position);
        Ok(if let Value::Set(set) = list {
            set.keeping(|index, _| index != position)
        } else {
            Value::vector(items)
        })
    }

    /// The positions of the watches that a change to this tracker could set off.
    fn ready_watches(&mut self, id: GlobalId) -> Outcome<SmallVec<[usize; 2]>> {
        let mut ready = SmallVec::new();
        let Some(visit) = self.visit.as_ref().filter(|visit| visit.diverted.is_none()) else {
            return Ok(ready);
        };
        let (watches, here) = (visit.watches.clone(), visit.section);
        for (index, watch) in watches.iter().enumerate() {
            if Some(watch.section) != here
                && watch.reads.contains(&id)
                && (watch.ends_play || !self.holds(watch)?)
            {
                ready.push(index);
            }
        }
        Ok(ready)
    }

    fn first_to_hold(&mut self, ready: &[usize]) -> Outcome<Option<usize>> {
        let Some(watches) = self.visit.as_ref().map(|visit| visit.watches.clone()) else { return Ok(None) };
        for watch in ready.iter().map(|&index| &watches[index]) {
            if self.holds(watch)? {
                return Ok(Some(watch.section));
            }
        }
        Ok(None)
    }

    /// A test of a name that is yet to be set does not hold.
    pub fn holds(&mut self, watch: &Watch) -> Outcome<bool> {
        let visit = self.visit.take();
        let outcome = self.run_thunk(&watch.test);
        self.visit = visit;
        match outcome {
            Ok(value) => {
                Ok(crate::eval::text::show::truth(&value).map_err(|error| error.at(watch.test.span))?)
            }
            Err(stop) if stop.code() == Some(crate::diagnostic::Code::Unset) => Ok(false),
            Err(stop) => Err(stop),
        }
    }

    #[inline(never)]
    pub(in crate::eval) fn offer(&mut self, offer: &Offer, frame: &Frame<'_>) -> Outcome<Value> {
        self.keep_in_place()?;
        let label = self.eval(&offer.label, frame)?;
        self.visit.iter_mut().for_each(|visit| visit.offers.push((offer.way, label.clone())));
        Ok(Value::text(""))
    }

    #[inline(never)]
    pub(in crate::eval) fn aside(&mut self, hole: &Operand, frame: &Frame<'_>) -> Outcome<Value> {
        let value = self.eval(&hole.node, frame)?;
        if self.is_trial() && self.visit.as_ref().is_some_and(|visit| !visit.keeps_words) {
            return self.text_of(&value).map(|_| Value::text("")).map_err(|stop| stop.at(hole.span));
        }
        Ok(value)
    }

    pub(in crate::eval) fn is_diverted(&self) -> bool {
        self.visit.as_ref().is_some_and(|visit| visit.diverted.is_some())
    }

    /// What takes back the changes that are made from now on.
    pub(in crate::eval) fn way_back(&self) -> impl FnOnce(&mut Machine) + use<> {
        let before = (self.trackers.clone(), self.visit.clone());
        |machine: &mut Machine| (machine.trackers, machine.visit) = before
    }
}
