//! The draws of one evaluation, each known by its place in the tree of calls, so that one part can be rolled again.
//!
//! A place is a hash of the places round it. So a part that draws more or less than before moves nothing else.

pub(super) mod running;
mod script;

pub use script::Script;

use crate::code::Name;
use crate::diagnostic::Diagnostic;
use crate::number::Number;
use crate::value::Value;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;

/// A longer evaluation is no result to take apart, and goes on at full speed.
pub const MOST_PLACES: usize = 50_000;

pub type PlaceId = u64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// A draw that was made here before is made the same.
    #[default]
    Holding,
    Fresh,
    /// What is drawn belongs to a name that keeps it, and not to this result.
    Apart,
}

#[derive(Clone, Copy, Default)]
pub struct Scope {
    pub place: PlaceId,
    /// The innermost part.
    pub part: Option<usize>,
    pub mode: Mode,
    /// A table is choosing its row, and all that this takes is the table's own roll.
    pub is_picking: bool,
    /// When it was entered. Dice are rolled later than they are written.
    order: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartKind {
    Field,
    Column,
    /// A name made with `:=` in a block.
    Definition,

    Call,
    Library,
    Dice,
}

pub struct Part {
    pub kind: PartKind,
    pub name: Name,
    pub place: PlaceId,
    pub parent: Option<usize>,
    pub order: usize,
    pub value: Option<Value>,
    /// It made a draw itself, or can take a row of its own.
    pub draws: bool,
    /// The fields that hold this definition's value.
    pub fields: Vec<Name>,
}

#[derive(Default)]
pub struct Rolls {
    /// What was asked for, such as `2d6` or `1..20`, and what came up.
    draws: IndexMap<PlaceId, (String, Vec<Number>), FxBuildHasher>,
    /// The columns that come from a row of their own, each with how many columns came before it.
    loose_columns: FxHashMap<PlaceId, usize>,
}

#[derive(Default)]
pub struct Tape {
    pub scope: Scope,
    pub parts: Vec<Part>,
    pub rolls: Rolls,
    earlier: Rc<Rolls>,
    rerolled: Option<PlaceId>,
    /// Nothing may be drawn afresh.
    only_replays: bool,
    /// While there is one, it gives every draw.
    script: Option<Script>,
    columns: usize,
    visits: FxHashMap<PlaceId, u32>,
    /// Where each of the dice, streams and names that wait to be worked out was made, by its address.
    made_in: FxHashMap<usize, Scope>,
    /// The part of each definition, by the place of its block and its slot.
    definitions: FxHashMap<(PlaceId, usize), usize>,
    places: usize,
}

fn hash(key: impl Hash) -> PlaceId {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(key)
}

impl Tape {
    /// Holds every roll but those of the part at `rerolled`.
    pub fn replaying(earlier: Rc<Rolls>, rerolled: Option<PlaceId>, only_replays: bool) -> Tape {
        Tape { earlier, rerolled, only_replays, ..Tape::default() }
    }

    pub fn following(script: Script) -> Tape {
        Tape { script: Some(script), ..Tape::default() }
    }

    pub fn is_full(&self) -> bool {
        self.places > MOST_PLACES
    }

    /// Moves to the next place of this key inside the present one.
    pub fn descend(&mut self, key: impl Hash) {
        let first = hash((self.scope.place, key));
        let visit = self.visits.entry(first).or_default();
        *visit += 1;
        self.places += 1;
        (self.scope.place, self.scope.order) = (hash((first, *visit)), self.places);
        if self.rerolled == Some(self.scope.place) {
            self.scope.mode = Mode::Fresh;
        }
    }

    /// Makes the present place a part.
    pub fn open(&mut self, kind: PartKind, name: Name) {
        let Scope { place, part: parent, order, mode, is_picking } = self.scope;
        if !is_picking && mode != Mode::Apart {
            self.scope.part = Some(self.parts.len());
            self.parts.push(Part {
                kind,
                name,
                place,
                parent,
                order,
                value: None,
                draws: false,
                fields: Vec::new(),
            });
        }
    }

    pub fn open_definition(&mut self, name: &Name, slot: usize) {
        let Scope { place: block, part: outer, .. } = self.scope;
        self.descend((":=", name));
        if !name.starts_with(['_', '<']) {
            self.open(PartKind::Definition, name.clone());
        }
        match self.scope.part.filter(|_| self.scope.part != outer) {
            Some(part) => self.definitions.insert((block, slot), part),
            None => self.definitions.remove(&(block, slot)),
        };
    }

    pub fn note_holder(&mut self, field: &Name, slot: usize) {
        if let Some(&part) = self.definitions.get(&(self.scope.place, slot)) {
            self.parts[part].fields.push(field.clone());
        }
    }

    /// A draw from a table goes by that table's name.
    pub fn name_part(&mut self, name: Option<Name>) {
        if let (Some(part), Some(name), false) = (self.scope.part, name, self.scope.is_picking) {
            self.parts[part].name = name;
        }
    }

    /// Dice keep the order of the place where they were written.
    pub fn open_dice(&mut self, name: Name) {
        let order = self.scope.order;
        self.descend("dice");
        self.scope.order = order;
        self.open(PartKind::Dice, name);
    }

    /// Goes back to `outer`. Tail calls may have opened several parts since, which all give `value`.
    pub fn leave(&mut self, outer: Scope, value: Option<&Value>) {
        let mut part = std::mem::replace(&mut self.scope, outer).part;
        while let Some(open) = part.filter(|_| part > outer.part) {
            self.parts[open].value = value.cloned();
            part = self.parts[open].parent;
        }
    }

    pub fn note_made(&mut self, address: usize, key: impl Hash) {
        let outer = self.scope;
        self.descend(key);
        self.made_in.insert(address, std::mem::replace(&mut self.scope, outer));
    }

    /// What was made before this evaluation is no part of it.
    pub fn scope_of(&self, address: usize) -> Scope {
        self.made_in.get(&address).copied().unwrap_or(Scope { mode: Mode::Apart, ..Scope::default() })
    }

    /// The place of the next draw, and what it gave before if it is to be held.
    pub fn next_draw(&mut self, asked: &str) -> Result<(PlaceId, Option<Vec<Number>>), Diagnostic> {
        let outer = self.scope;
        self.descend("draw");
        let place = std::mem::replace(&mut self.scope, outer).place;
        if let Some(script) = &mut self.script {
            return script
                .next_draw(asked)
                .map(|came| (place, Some(came)))
                .ok_or_else(|| Diagnostic::error("this draw is new"));
        }
        let held = self.earlier.draws.get(&place).filter(|(before, _)| before == asked);
        match held.filter(|_| outer.mode == Mode::Holding) {
            None if self.only_replays => Err(Diagnostic::error("this draw is new")),
            held => Ok((place, held.map(|(_, came)| came.clone()))),
        }
    }

    pub fn note_draw(&mut self, place: PlaceId, asked: String, came: Vec<Number>) {
        self.rolls.draws.insert(place, (asked, came));
        self.note_part_draws();
    }

    pub fn note_part_draws(&mut self) {
        if let Some(part) = self.scope.part {
            self.parts[part].draws = true;
        }
    }

    /// Whether the column at the present place takes a row of its own.
    pub fn is_loose_column(&mut self) -> bool {
        let place = self.scope.place;
        let was_loose = self.scope.mode == Mode::Holding && self.earlier.loose_columns.contains_key(&place)
            || self.script.as_ref().is_some_and(|script| script.loose_columns.contains(&self.columns));
        self.columns += 1;
        (was_loose || self.rerolled == Some(place))
            && self.rolls.loose_columns.insert(place, self.columns - 1).is_none()
    }
}
