//! The names that holes use, found from their text alone.

use crate::code::{GlobalId, Name};
use crate::english::with_each_pronoun;
use crate::printed::notation::typeable::typeable;
use crate::printed::{Cell, Kind as Printed};
use crate::source::slug;
use crate::syntax::ast::Kind;
use crate::syntax::parse_hole;
use crate::workspace::{Scope, UnitId, Workspace};
use rustc_hash::{FxHashMap, FxHashSet};

/// The names that each table uses itself, and the tables that it rolls.
pub type Uses = FxHashMap<GlobalId, (Vec<Name>, Vec<GlobalId>)>;

fn add_names(code: &str, names: &mut Vec<Name>) {
    let Ok(hole) = parse_hole(code, 0) else { return };
    hole.walk(&mut |inner| {
        if let Kind::Change(tracker, ..) = &inner.kind {
            names.push(tracker.name.clone());
        } else if let Kind::Name(name) = &inner.kind {
            names.push(if with_each_pronoun(name).is_some() { "pronoun".into() } else { name.clone() });
        }
        true
    });
}

impl Workspace {
    pub(in crate::workspace) fn printed_named(&self, scope: Scope, name: &str) -> Option<GlobalId> {
        let id = self
            .meaning_at(scope, true, name)
            .or_else(|| self.meaning_at(scope, true, &typeable(slug(name))))?;
        (id.library_entry().is_none() && self.outline(id).is_some()).then_some(id)
    }

    /// The names in a table's holes and header, and in those of the tables that it rolls, but for those of tables.
    pub(in crate::workspace) fn names_wanted(&self, table: GlobalId, known: &mut Uses) -> Vec<Name> {
        let (mut wanted, mut seen, mut waiting) =
            (FxHashSet::default(), FxHashSet::from_iter([table]), vec![table]);
        while let Some(id) = waiting.pop() {
            let (names, tables) = known.entry(id).or_insert_with(|| self.uses_of(id));
            wanted.extend(names.iter().cloned());
            waiting.extend(tables.iter().filter(|&&other| seen.insert(other)));
        }
        wanted.into_iter().collect()
    }

    fn uses_of(&self, id: GlobalId) -> (Vec<Name>, Vec<GlobalId>) {
        let (mut names, mut tables) = (Vec::new(), Vec::new());
        let Some(table) = self.printed(id) else { return (names, tables) };
        table.visit_code(&mut |code, _| add_names(code, &mut names));
        names.sort();
        names.dedup();
        names.retain(|name| {
            let other = self.printed_named(self.global(id).scope, name).filter(|_| &**name != "pronoun");
            tables.extend(other);
            other.is_none_or(|other| self.is_section(other))
        });
        if let Printed::Dice(columns) = &table.kind {
            names.extend(
                columns.iter().flat_map(|column| &column.parameters).map(|name| name.as_str().into()),
            );
        }
        (names, tables)
    }

    /// The lists and sections that hold a hole or are named by one, in a page where some hole names one.
    pub fn generators(&self, units: impl Iterator<Item = UnitId>) -> FxHashSet<GlobalId> {
        let mut found = FxHashSet::default();
        for (id, unit) in
            units.map(|id| (id, self.unit(id))).filter(|(_, unit)| unit.source.text.contains('{'))
        {
            let holes: &[Cell] = unit.page().map_or(&[], |page| &page.holes);
            let mut working: Vec<&Cell> = Vec::new();
            for hole in holes {
                let (mut names, mut is_sound) = (Vec::new(), false);
                hole.visit_code(&mut |code, _| {
                    is_sound |= parse_hole(code, 0).is_ok();
                    add_names(code, &mut names);
                });
                let named: Vec<GlobalId> =
                    names.iter().filter_map(|name| self.printed_named(Scope::Unit(id), name)).collect();
                let rolls = !named.is_empty()
                    || hole.text().contains(['|', ':', '='])
                    || hole.text().contains(char::is_numeric);
                working.extend((is_sound && rolls).then_some(hole));
                found.extend(named);
            }
            let holds_hole = |id: &GlobalId| {
                let span = self.global(*id).span;
                working
                    .get(working.partition_point(|hole| hole.span.start < span.start))
                    .is_some_and(|hole| span.contains(hole.span))
            };
            // A list that is part of a section has no title.
            let is_titled =
                |id: &GlobalId| self.outline(*id).is_some_and(|outline| !outline.titles.is_empty());
            found.extend(unit.globals.iter().copied().filter(is_titled).filter(holds_hole));
        }
        found.retain(|&id| self.is_incidental(id));
        found
    }
}
