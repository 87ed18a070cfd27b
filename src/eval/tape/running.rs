//! Evaluating with a tape running: where its places and parts begin, and which draws it answers.

use super::{Mode, PartKind, Tape};
use crate::code::{Body, Function, Name, Node, Table};
use crate::dice::Dice;
use crate::eval::table::Pick;
use crate::eval::{Frame, Machine, Outcome};
use crate::number::Number;
use crate::source::Span;
use crate::value::{DiceValue, Options, Record, Value};
use std::rc::Rc;

pub(super) const FACES: &str = "the faces of ";

impl Machine<'_> {
    /// Gives back the tape that was running, unless it was given up.
    pub fn set_tape(&mut self, tape: Option<Box<Tape>>) -> Option<Box<Tape>> {
        let old = std::mem::replace(&mut self.tape, tape);
        self.is_watched = self.tracing || self.tape.is_some() || self.deal.is_some();
        old
    }

    /// Runs `work` wherever `enter` moves the tape to, and comes back. `value` says what a part opened there gave.
    #[cold]
    pub(in crate::eval) fn within<T>(
        &mut self,
        enter: impl FnOnce(&mut Tape),
        work: impl FnOnce(&mut Machine) -> Outcome<T>,
        value: impl FnOnce(&T) -> Option<Value>,
    ) -> Outcome<T> {
        let Some(outer) = self.tape.as_ref().map(|tape| tape.scope) else { return work(self) };
        self.on_tape(enter);
        let result = work(self);
        if let Some(tape) = &mut self.tape {
            tape.leave(outer, result.as_ref().ok().and_then(value).as_ref());
        }
        result
    }

    #[cold]
    pub(in crate::eval) fn on_tape(&mut self, change: impl FnOnce(&mut Tape)) {
        if let Some(tape) = &mut self.tape {
            change(tape);
            if tape.is_full() {
                self.set_tape(None);
            }
        }
    }

    /// Runs `work` where the thing at this address was made, however much later that is.
    #[inline(always)]
    pub(in crate::eval) fn where_made<T>(
        &mut self,
        address: usize,
        work: impl FnOnce(&mut Machine) -> Outcome<T>,
    ) -> Outcome<T> {
        let outer = self.tape.as_mut().map(|tape| {
            let made_in = tape.scope_of(address);
            std::mem::replace(&mut tape.scope, made_in)
        });
        let result = work(self);
        if let (Some(outer), Some(tape)) = (outer, &mut self.tape) {
            tape.scope = outer;
        }
        result
    }

    /// Runs a table's choice of a row.
    pub(in crate::eval) fn picking<T>(
        &mut self,
        work: impl FnOnce(&mut Machine) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.tape.is_none() {
            return work(self);
        }
        let enter = |tape: &mut Tape| {
            tape.descend("pick");
            tape.scope.is_picking = true;
        };
        self.within(enter, work, |_| None)
    }

    /// Whether a draw made now would be the tape's concern.
    #[inline]
    pub(in crate::eval) fn is_taping(&self) -> bool {
        self.tape.as_ref().is_some_and(|tape| tape.scope.mode != Mode::Apart) && !self.outside.is_seeded()
    }

    /// What `draw` gives, unless the tape holds an answer to the same question at this place.
    #[cold]
    pub(in crate::eval) fn taped_draw(
        &mut self,
        asked: String,
        draw: impl FnOnce(&mut Machine) -> Outcome<Vec<Number>>,
    ) -> Outcome<Vec<Number>> {
        let is_taping = self.is_taping();
        let Some(tape) = self.tape.as_mut().filter(|_| is_taping) else { return draw(self) };
        let (place, came) = match tape.next_draw(&asked)? {
            (place, None) => (place, draw(self)?),
            (place, Some(held)) => {
                self.outside.note_reliance();
                (place, held)
            }
        };
        self.on_tape(|tape| tape.note_draw(place, asked, came.clone()));
        Ok(came)
    }

    /// The part gives the dice themselves, by which a field that holds them is known.
    #[cold]
    pub(in crate::eval) fn roll_where_made(&mut self, dice: &Rc<DiceValue>) -> Outcome<Number> {
        let part = self.tape.as_ref().map_or(0, |tape| tape.parts.len());
        let roll = |machine: &mut Machine| {
            machine.with_seed(dice.seed.clone(), |machine| machine.roll_any_dice(&dice.dice))
        };
        let number = self.where_made(Rc::as_ptr(dice).addr(), roll)?;
        self.on_tape(|tape| {
            tape.parts
                .iter_mut()
                .skip(part)
                .take(1)
                .for_each(|part| part.value = Some(Value::Dice(dice.clone())))
        });
        Ok(number)
    }

    /// Dice are a part, and so is each of their terms, which holds its total whatever is added to it.
    #[cold]
    pub(in crate::eval) fn taped_total(&mut self, dice: &Dice) -> Outcome<Number> {
        let roll = |machine: &mut Machine| {
            let Some(tape) = &mut machine.tape else { return machine.roll_any_dice(dice) };
            let (outer, mut terms, mut totals) = (tape.scope, Vec::new(), Vec::new());
            for term in dice.terms().map(ToString::to_string) {
                tape.open_dice(term.as_str().into());
                let (place, held) = tape.next_draw(&term)?;
                terms.push((std::mem::replace(&mut tape.scope, outer), place, term));
                totals.push(held.and_then(|mut came| came.pop()));
            }
            let total = machine.throw(|source, trace| dice.roll_rest(source, trace, &mut totals))?;
            machine.on_tape(|tape| {
                for ((scope, place, term), total) in terms.into_iter().zip(totals.into_iter().flatten()) {
                    tape.scope = scope;
                    tape.note_draw(place, term, vec![total.clone()]);
                    tape.leave(outer, Some(&total.into()));
                }
            });
            Ok(total)
        };
        self.within(|tape| tape.open_dice(dice.to_string().into()), roll, |total| Some(total.clone().into()))
    }

    pub(in crate::eval) fn taped_pool(
        &mut self,
        dice: &Dice,
        throw: impl FnOnce(&mut Machine) -> Outcome<Vec<Number>>,
    ) -> Outcome<Vec<Number>> {
        self.within(
            |tape| tape.open_dice(dice.to_string().into()),
            |machine| machine.taped_draw(format!("{FACES}{dice}"), throw),
            |faces| Some(Value::vector(faces.iter().cloned().map(Value::from))),
        )
    }

    #[cold]
    pub(in crate::eval) fn taped_definition(
        &mut self,
        name: &Name,
        slot: usize,
        node: &Node,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        self.within(|tape| tape.open_definition(name, slot), |machine| machine.value(node, frame), given)
    }

    #[cold]
    pub(in crate::eval) fn taped_record(
        &mut self,
        keys: &Rc<[Name]>,
        nodes: &[Node],
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        self.spend(nodes.len() as u64 / 4)?;
        let fields = keys.iter().zip(nodes).map(|(key, node)| {
            self.within(
                |tape| {
                    if let Node::Local(slot) = node {
                        tape.note_holder(key, *slot);
                    }
                    enter_field(tape, PartKind::Field, key)
                },
                |machine| machine.eval(node, frame),
                given,
            )
        });
        Ok(Record::value(keys.clone(), fields.collect::<Outcome<_>>()?))
    }

    /// A row of a printed table that chance has picked, if it has columns. Each may be taken from another row.
    #[cold]
    pub(in crate::eval) fn taped_columns(
        &mut self,
        table: &Table,
        row: usize,
        options: &Options,
        frame: &Frame<'_>,
    ) -> Option<Outcome<Value>> {
        let was_rolled = self.tape.as_ref().and_then(|tape| Some(tape.parts[tape.scope.part?].draws))?;
        let has_columns = table.printed.as_ref()?.table.results.len() > 1;
        let (keys, _) = self.cells_of(&table.rows[row].result).filter(|_| was_rolled && has_columns)?;
        let columns = keys.iter().enumerate().map(|(column, key)| {
            let cell = |machine: &mut Machine| {
                machine.on_tape(Tape::note_part_draws);
                let is_loose = machine.tape.as_mut().is_some_and(|tape| tape.is_loose_column());
                let row = if is_loose { machine.any_row(table, options, frame)? } else { row };
                match machine.cells_of(&table.rows[row].result) {
                    Some((_, cells)) => machine.eval(&cells[column], frame),
                    None => machine.field(&table.rows[row].result, key, table.span, frame),
                }
            };
            self.within(|tape| enter_field(tape, PartKind::Column, key), cell, given)
        });
        let values = columns.collect::<Outcome<Vec<Value>>>();
        Some(values.map(|values| Record::value(keys.clone(), values)))
    }

    fn cells_of<'n>(&mut self, row: &'n Node) -> Option<(&'n Rc<[Name]>, &'n [Node])> {
        match row {
            Node::Warn(warning, row) => {
                self.warn(warning);
                self.cells_of(row)
            }
            Node::Record(keys, cells) => Some((keys, cells)),
            _ => None,
        }
    }

    /// The table has given a row once, so `except` cannot refuse them all.
    fn any_row(&mut self, table: &Table, options: &Options, frame: &Frame<'_>) -> Outcome<usize> {
        loop {
            self.step()?;
            if let Some(pick) = self.picking(|machine| machine.pick(table, options, frame))? {
                return Ok(Pick::row(&pick));
            }
        }
    }
}

pub(in crate::eval) fn given(value: &Value) -> Option<Value> {
    Some(value.clone())
}

fn enter_field(tape: &mut Tape, kind: PartKind, key: &Name) {
    tape.descend(key);
    tape.open(kind, key.clone());
}

/// Of the library's functions, only natives are parts, and then only those that draw.
pub(in crate::eval) fn enter_call(tape: &mut Tape, code: &Function, site: Span) {
    tape.descend(site);
    let is_users = !code.span.is_none() && !code.is_thunk;
    match (&code.name, &code.body) {
        (Some(name), Body::Native(_)) => tape.open(PartKind::Library, name.clone()),
        (Some(name), _) if is_users => tape.open(PartKind::Call, name.clone()),
        (None, Body::Table(_)) => tape.open(PartKind::Call, "table".into()),
        _ => {}
    }
}
