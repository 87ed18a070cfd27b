//! Going from one section to the next, for a person or for the odds.

use super::deeds::Variable;
use super::{Book, Likeness, Way};
use crate::code::Function;
use crate::diagnostic::{Code, Diagnostic, excerpt, quoted_list};
use crate::eval::explore::failure_of;
use crate::eval::{Change, Changed, Machine, Outcome, Passage, Visit, runs_of, status_of};
use crate::natives::asking::ask_among;
use crate::source::slug;
use crate::value::Value;
use std::rc::Rc;

/// A book that has gone through so many sections with nothing to choose is taken never to stop.
const MOST_UNASKED: usize = 10_000;

/// Where some variables start, in place of where the book has them start.
pub type Settings = [(usize, Value)];

pub enum Next {
    Enter(usize),
    Take(usize),
    /// Each way with its label.
    Choose(Vec<(usize, Value)>),
    End(usize),
}

pub struct Step {
    pub text: Value,
    pub changes: Vec<Changed>,
    pub next: Next,
}

impl super::Section {
    /// Adds itself to the sections that have gone by with nothing to choose.
    pub(super) fn count(&self, unasked: &mut usize) -> Result<(), Diagnostic> {
        *unasked += 1;
        let error = || {
            Diagnostic::limit(
                "play has gone through 10,000 sections with nothing to choose, which is the limit",
            )
        };
        if *unasked > MOST_UNASKED {
            Err(error().at(self.heading).hint("give this loop a way out"))
        } else {
            Ok(())
        }
    }
}

impl Book {
    pub fn variable_named(&self, name: &str) -> Result<usize, Diagnostic> {
        let settable = || {
            self.variables
                .iter()
                .enumerate()
                .filter(|(_, variable)| !variable.name.starts_with(crate::code::ONCE))
        };
        let found = settable().find(|(_, variable)| *variable.name == *name || *variable.name == slug(name));
        found.map(|(index, _)| index).ok_or_else(|| {
            let names = settable().map(|(_, variable)| &*variable.name);
            let error = Diagnostic::error(format!("this book has no use for `{}`", excerpt(name)))
                .code(Code::UnknownName);
            match quoted_list(names.clone()) {
                none if none.is_empty() => error.hint("give it a property at the top, as in `hp: 10`"),
                list => error.hint(format!("it uses {list}")).did_you_mean(name, names),
            }
        })
    }

    /// Works out each value in the order of the page, as a script would. What chance decides then holds for the whole game.
    pub(super) fn begin(&self, machine: &mut Machine, settings: &Settings) -> Outcome<()> {
        settings.iter().for_each(|(index, value)| machine.track(self.variables[*index].id, value.clone()));
        let mut variables: Vec<_> = self.variables.iter().filter(|variable| !variable.is_made).collect();
        variables.sort_by_key(|variable| variable.span);
        for variable in variables {
            // An error waits for whatever needs the value.
            let Some(value) = machine.tracker_value(variable.id)? else { continue };
            if variable.is_changed || machine.memory.rolled(variable.id).is_some() {
                let fixed =
                    machine.keepable(value.clone()).or_else(|stop| failure_of(stop).map(|_| value))?;
                machine.track(variable.id, fixed);
            }
        }
        Ok(())
    }

    /// Each name that play can change, with what it starts as. There is no value if chance decides it, or a section sets it.
    pub fn trackers(&self, machine: &mut Machine) -> Outcome<Vec<(String, Option<Value>)>> {
        let is_tracker =
            |variable: &&Variable| variable.is_changed && !variable.name.starts_with(crate::code::ONCE);
        let mut variables: Vec<_> = self.variables.iter().filter(is_tracker).collect();
        variables.sort_by_key(|variable| (variable.is_made, variable.span.is_none(), variable.span));
        let described = variables.into_iter().map(|variable| {
            let value = machine.tracker_value(variable.id)?;
            Ok((variable.name.to_string(), value.filter(|_| machine.memory.rolled(variable.id).is_none())))
        });
        described.collect()
    }

    fn run(
        &self,
        machine: &mut Machine,
        code: &Rc<Function>,
        section: Option<usize>,
    ) -> Outcome<(Value, Visit)> {
        machine.visit = Some(Box::new(Visit {
            watches: self.watches.clone(),
            section,
            keeps_words: self.likeness == Likeness::Moves,
            ..Visit::default()
        }));
        let text = machine.step().and_then(|()| machine.run_thunk(code));
        let visit = machine.visit.take().unwrap_or_default();
        Ok((text?, *visit))
    }

    pub(super) fn enter(&self, machine: &mut Machine, index: usize) -> Outcome<Step> {
        self.visit(machine, index, false)
    }

    /// A move is over when none of its links applies.
    pub(super) fn visit(&self, machine: &mut Machine, index: usize, is_move: bool) -> Outcome<Step> {
        let section = &self.sections[index];
        let (text, Visit { offers, changes, diverted, .. }) =
            self.run(machine, &section.code, Some(index))?;
        let next = match offers[..] {
            _ if let Some(elsewhere) = diverted => Next::Enter(elsewhere),
            _ if section.ending.is_some() => Next::End(index),
            [] if section.is_prologue => Next::Take(section.ways[0]),
            [] if is_move => Next::End(index),
            [] => {
                let error =
                    Diagnostic::error(format!("every way on from `{}` is hidden", excerpt(&section.title)))
                        .code(Code::NoWayOn);
                return Err(error
                    .at(section.heading)
                    .hint("add a choice that is always there, or an `{else}`")
                    .into());
            }
            [(only, _)] if self.ways[only].is_bare => Next::Take(only),
            _ => Next::Choose(offers),
        };
        Ok(Step { text, changes, next })
    }

    pub(super) fn take(&self, machine: &mut Machine, way: usize) -> Outcome<Step> {
        let Way { to, effects, .. } = &self.ways[way];
        let to = to.clone()?;
        let visit =
            effects.as_ref().map(|code| self.run(machine, code, None)).transpose()?.unwrap_or_default().1;
        Ok(Step {
            text: Value::text(""),
            changes: visit.changes,
            next: Next::Enter(visit.diverted.unwrap_or(to)),
        })
    }

    /// One game in which every choice is as likely as another. It gives the ending, if that comes within so many steps.
    pub fn wander(
        &self,
        machine: &mut Machine,
        settings: &Settings,
        most: usize,
        see: &mut dyn FnMut(&Value),
    ) -> Outcome<Option<usize>> {
        self.begin(machine, settings)?;
        let mut next = Next::Enter(self.start);
        for _ in 0..most {
            let step = match next {
                Next::Enter(section) => self.enter(machine, section)?,
                Next::Take(way) => self.take(machine, way)?,
                Next::Choose(offers) => machine
                    .draw_up_to(offers.len() as u64)
                    .and_then(|drawn| self.take(machine, offers[drawn as usize - 1].0))?,
                Next::End(section) => return Ok(Some(section)),
            };
            machine.spend(10).map(|()| see(&step.text))?;
            next = step.next;
        }
        Ok(None)
    }

    pub fn play(&self, machine: &mut Machine, from: usize, settings: &Settings) -> Outcome<()> {
        self.begin(machine, settings)?;
        let (mut next, mut unasked) = (Next::Enter(from), 0);
        loop {
            let (step, section) = match next {
                Next::Enter(section) => (self.enter(machine, section)?, Some(&self.sections[section])),
                Next::Take(way) => (self.take(machine, way)?, None),
                Next::Choose(offers) => {
                    unasked = 0;
                    (self.ask(machine, &offers).and_then(|way| self.take(machine, way))?, None)
                }
                Next::End(_) => return Ok(()),
            };
            section.map_or(Ok(()), |section| section.count(&mut unasked))?;
            let is_shown = |change: &&Changed| {
                self.variables.iter().any(|variable| variable.name == change.name && variable.is_shown())
            };
            let passage = Passage {
                title: section.filter(|section| section.is_titled).map(|section| section.title.clone()),
                runs: runs_of(&step.text),
                changes: step
                    .changes
                    .iter()
                    .filter(is_shown)
                    .map(Change::from)
                    .filter(Change::is_shown)
                    .collect(),
                status: if matches!(step.next, Next::Choose(_) | Next::End(_)) {
                    self.status(machine)
                } else {
                    Vec::new()
                },
                ending: if let Next::End(section) = step.next { self.sections[section].ending } else { None },
            };
            if passage != Passage::default() {
                machine.show_passage(&passage)?;
            }
            next = step.next;
        }
    }

    /// The properties as they are written, and then the rest in the order of the book.
    fn status(&self, machine: &Machine) -> Vec<String> {
        let mut shown: Vec<_> = self.variables.iter().filter(|variable| variable.is_shown()).collect();
        shown.sort_by_key(|variable| (variable.span.is_none(), variable.span));
        shown
            .iter()
            .filter_map(|variable| status_of(&variable.name, machine.trackers.get(&variable.id)?))
            .collect()
    }

    pub(super) fn ask(&self, machine: &mut Machine, offers: &[(usize, Value)]) -> Outcome<usize> {
        let dead = |&(way, _): &(usize, Value)| self.ways[way].to.as_ref().err();
        if let Some(why) = dead(&offers[0]).filter(|_| offers.iter().all(|offer| dead(offer).is_some())) {
            return Err(why.clone().into());
        }
        let mut labels = Vec::new();
        for (way, label) in offers {
            let words = machine
                .text_of(label)
                .map(|_| label.words().split_whitespace().collect::<Vec<&str>>().join(" "))?;
            let title = self.ways[*way].to.as_ref().map_or("…", |&to| &self.sections[to].title);
            labels.push((Value::Nothing, if words.is_empty() { title.to_owned() } else { words }));
        }
        let refusal = |index: usize| {
            dead(&offers[index]).map(|why| format!("That leads nowhere: {}. Choose another.", why.message))
        };
        ask_among(machine, "What do you do?", &labels, refusal).map(|index| offers[index].0)
    }
}
