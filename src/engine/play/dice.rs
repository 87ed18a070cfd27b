//! Kept dice. A definition holds the numbers that they showed, and a note after it says which dice those were, as in
//! `axe := {damage: 5}; // rolled from damage: d8`.

use crate::code::{GlobalId, Name};
use crate::engine::{Engine, Error};
use crate::lower::Use;
use crate::source::Span;
use crate::syntax::ast::{Expr, Statement};
use crate::value::Value;
use crate::workspace::{Origin, Scope};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// What comes between a definition and its note.
pub const NOTE: &str = "; // rolled from ";

/// A note ends so if the list is a tracker, which rolls by its name.
pub const ITEMS: &str = "its items";

pub struct KeptDice {
    pub note: String,
    /// The definition's value, with the dice in it.
    pub value: Value,
    /// Once nothing else holds its code, the definition cannot come back.
    definition: Origin,
}

/// The literal of a value, and the note of its dice.
pub fn written(machine: &mut crate::eval::Machine, value: &Value) -> crate::eval::Outcome<(String, String)> {
    let mut notes = Vec::new();
    let literal = machine.literal(value, &mut |path, part| {
        if let Value::Dice(held) = part {
            notes.push(format!("{path}{}{}", if path.is_empty() { "" } else { ": " }, held.dice));
        }
        None
    })?;
    Ok((literal, notes.join("; ")))
}

impl Engine {
    pub(super) fn kept_dice(&self, name: &str) -> Option<&KeptDice> {
        self.play.dice.get(&self.workspace.global(self.workspace.typed_named(name)?).span)
    }

    /// Makes `value` that of a typed name, for as long as it has its present definition.
    pub(super) fn keep_dice(&mut self, name: &Name, note: String, value: Value) {
        let Some(global) = self.workspace.typed_named(name).map(|id| self.workspace.global(id)) else {
            return;
        };
        let all = &mut self.play.dice;
        if all.len() == all.capacity() {
            let is_shared = |expr: &Rc<Expr>| Rc::strong_count(expr) > 1;
            all.retain(|_, kept| matches!(&kept.definition, Origin::Code { expr, .. } if is_shared(expr)));
            all.reserve(all.len());
        }
        all.insert(global.span, KeptDice { note, value, definition: global.origin.clone() });
        self.pin_dice(name);
    }

    /// Follows the definitions that have changed, or been put back.
    pub(super) fn give_kept_dice(&mut self) {
        self.workspace.take_redefined().iter().for_each(|name| self.pin_dice(name));
    }

    fn pin_dice(&mut self, name: &str) {
        let value = self.kept_dice(name).map(|kept| kept.value.clone());
        if let Some((id, value)) = self.workspace.typed_named(name).zip(value) {
            self.state.memory.catch_up(&mut self.workspace);
            self.state.memory.pin(id, value);
        }
    }

    /// Puts the dice of a note back in a name's value, each showing the number that stands in its place.
    pub(super) fn read_dice(&mut self, name: &Name, id: GlobalId, note: &str) -> Result<(), Error> {
        let plain = self.request(|machine| machine.global(id, Span::NONE))?;
        // What was written by hand and has just been rolled gets a note of its own.
        if self.state.memory.rolled(id).is_some() {
            return Ok(());
        }
        let of_dice =
            note.split('"').next().unwrap_or(note).trim_end_matches(ITEMS).trim_end_matches([';', ' ']);
        if of_dice.is_empty() {
            self.keep_dice(name, note.to_owned(), plain);
            return Ok(());
        }
        let dice: FxHashMap<&str, &str> =
            of_dice.split(';').map(|part| part.trim().split_once(": ").unwrap_or(("", part))).collect();
        let mut numbers = FxHashMap::default();
        let code = self.request(|machine| {
            machine.literal(&plain, &mut |path, number| {
                let dice = dice.get(path)?;
                numbers.insert(path.to_owned(), number.known_number());
                Some(format!("({dice})"))
            })
        })?;
        let (file, statements) = self.read_entry(&code)?;
        let statements = statements.map_err(|error| self.error(error))?;
        let [Statement::Expr(expr)] = &statements[..] else { return Ok(()) };
        let code = self.workspace.expression(Scope::Session, &file, expr, Use::Shown);
        self.settle()?;
        let value = self.request(|machine| {
            let value = machine.run_thunk(&code)?;
            machine.literal(&value, &mut |path, part| {
                if let Value::Dice(dice) = part {
                    dice.rolled.replace(numbers.remove(path).flatten());
                }
                None
            })?;
            Ok(value)
        })?;
        self.keep_dice(name, note.to_owned(), value);
        Ok(())
    }
}
