//! Counting one part of some arithmetic by itself. It is counted as a reused call is, and gives up in the same way if it
//! needs what its surroundings have not settled.

use super::paths::Level;
use super::reuse::Verdict;
use super::snapshot::Snapshot;
use super::tally::Ending;
use super::{Run, Signal};
use crate::dice::Distribution;
use crate::eval::{Machine, Outcome};
use crate::source::Span;
use crate::value::{DiceValue, Value};
use std::rc::Rc;

/// Stands among the ids of functions for every part.
pub const ANY_PART: usize = usize::MAX;

/// Several numbers, whose weights come to the whole. It has not been drawn from.
pub type Spread = Rc<Distribution>;

/// All that a part can read but globals: the stack from some place on, and one more value.
type Seen<'v> = (usize, &'v Value);

/// What was found at some point of a path, which holds whenever that point is replayed.
#[derive(Clone)]
pub enum Finding {
    Spread(Spread),
    Verdict(Verdict),
}

impl Machine<'_> {
    /// Works something out on the first path that comes this way.
    pub(super) fn finding(
        &mut self,
        work: impl FnOnce(&mut Machine) -> Outcome<Finding>,
    ) -> Outcome<Finding> {
        self.outside.note_reliance();
        self.spend(4)?;
        let level = self.explorer().level();
        if level.findings_passed == level.findings.len() {
            let found = work(self)?;
            let level = self.explorer().level();
            level.findings.push((level.position, found));
        }
        let level = self.explorer().level();
        level.findings_passed += 1;
        Ok(level.findings[level.findings_passed - 1].1.clone())
    }

    pub(super) fn remembered(
        &mut self,
        work: impl FnOnce(&mut Machine) -> Outcome<Spread>,
    ) -> Outcome<Spread> {
        match self.finding(|machine| work(machine).map(Finding::Spread))? {
            Finding::Spread(spread) => Ok(spread),
            Finding::Verdict(_) => Err(super::paths::strayed()),
        }
    }

    /// The numbers that `work` gives, unless it must be done in place.
    pub(super) fn spread_of(&mut self, seen: Seen<'_>, work: Run<'_>) -> Outcome<Option<Spread>> {
        loop {
            if !self.explorer().in_call() && !self.observe_world()? {
                return Ok(None);
            }
            match self.finding(|machine| machine.count_part(seen, work))? {
                Finding::Spread(spread) => return Ok(Some(spread)),
                Finding::Verdict(Verdict::RollFirst(index)) => {
                    let dice = self.unrolled_in(seen)?.unwrap_or_default().swap_remove(index);
                    self.dice_number(&dice)?;
                }
                Finding::Verdict(Verdict::EvaluateFirst(id)) if !self.is_lone_part(id) => {
                    drop(self.global(id, Span::NONE)?)
                }
                Finding::Verdict(_) => return Ok(None),
            }
        }
    }

    /// There are none to give if something in sight has a state that a count could change.
    fn unrolled_in(&mut self, seen: Seen<'_>) -> Outcome<Option<Vec<Rc<DiceValue>>>> {
        let mut snapshot = Snapshot::default();
        let written = self.stack[seen.0..]
            .iter()
            .chain([seen.1])
            .chain(&self.players)
            .try_for_each(|value| snapshot.add(value));
        self.spend(20 + snapshot.bytes.len() as u64 / 8)?;
        snapshot.unrolled.extend(self.explorer().world.unrolled.iter().cloned());
        Ok(written.map(|()| snapshot.unrolled))
    }

    fn count_part(&mut self, seen: Seen<'_>, work: Run<'_>) -> Outcome<Finding> {
        let Some(unrolled) = self.unrolled_in(seen)? else { return Ok(Finding::Verdict(Verdict::InPlace)) };
        let slots = self.stack[seen.0..].to_vec();
        self.enter_level(Level::of_part(ANY_PART))?;
        let counted = self.count_paths(|machine| {
            let value = machine.with_room(&mut *work);
            // A replay passes over the part, and must find the same in every slot.
            machine.stack.splice(seen.0.., slots.iter().cloned());
            let number = machine.number_if_any(&value?)?.ok_or(Signal::MustBeInPlace)?;
            machine.value_ending(number.into())
        });
        let explorer = self.explorer();
        let tally = match explorer.leave_level(counted, &unrolled)? {
            Ok(counter) => counter.finish(None),
            Err(verdict) => return Ok(Finding::Verdict(verdict)),
        };
        let outcomes = tally.weights.into_iter().map(|(ending, weight)| match &explorer.endings[ending] {
            Ending::Value { value, .. } => Some((value.known_number()?, weight)),
            _ => None,
        });
        let Some(mut outcomes) = outcomes.collect::<Option<Vec<_>>>() else {
            return Ok(Finding::Verdict(Verdict::InPlace));
        };
        outcomes.sort_unstable();
        let whole =
            Distribution { outcomes, total: tally.total, undefined: Default::default(), lower_bounds: false };
        Ok(Finding::Spread(Rc::new(whole)))
    }
}
