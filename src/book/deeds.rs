//! Which values each part of a book can read and change, however indirectly.

use super::Book;
use crate::code::{GlobalId, Name, Watch};
use crate::lower::Deed;
use crate::source::Span;
use crate::workspace::Workspace;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::rc::Rc;

/// Positions among the book's variables.
pub type Variables = BTreeSet<usize>;

pub struct Variable {
    pub id: GlobalId,
    pub name: Name,
    pub span: Span,
    pub is_changed: bool,
    /// It is added to, taken from, gained or lost.
    pub is_stepped: bool,
    /// Its value may matter to more than what is printed.
    pub is_read: bool,
    /// It has no value until a hole sets it.
    pub is_made: bool,
}

#[derive(Clone, Default)]
pub struct Dealings {
    /// Those whose earlier values it may need.
    pub inputs: Variables,
    pub outputs: Variables,
    /// Those that it sets, whatever happens.
    pub replaced: Variables,
    /// The sections that its changes could send play to.
    pub diversions: Vec<usize>,
    pub named: Vec<GlobalId>,
}

#[derive(Default)]
pub struct Ledger {
    variables: IndexMap<GlobalId, Variable, FxBuildHasher>,
    named_by: FxHashMap<GlobalId, Vec<GlobalId>>,
    /// The variables that each global can reach.
    reaches: FxHashMap<GlobalId, Rc<[usize]>>,

    /// `passage` can read any name.
    reads_anything: bool,
}

impl Variable {
    /// Whether a player is told of it. A name that is only set, as a roll is, stays behind the scenes.
    pub fn is_shown(&self) -> bool {
        self.is_changed && (self.is_stepped || !self.is_made)
    }
}

impl Ledger {
    fn variable(&mut self, workspace: &mut Workspace, id: GlobalId) -> Option<usize> {
        self.reads_anything |= id.library_entry().is_some_and(|entry| entry.name == "passage");
        if id.library_entry().is_some() || !(workspace.global(id).is_value() || workspace.is_made(id)) {
            return None;
        }
        let (global, entry) = (workspace.global(id), self.variables.entry(id));
        let (index, name, span, is_made) =
            (entry.index(), global.name.clone(), global.span, workspace.is_made(id));
        entry.or_insert(Variable {
            id,
            name,
            span,
            is_changed: false,
            is_stepped: false,
            is_read: false,
            is_made,
        });
        Some(index)
    }

    /// What a table or function does to the variables that it names is not known, so it may do anything that some code does.
    fn reached_through(&mut self, workspace: &mut Workspace, id: GlobalId) -> Rc<[usize]> {
        if let Some(known) = self.reaches.get(&id) {
            return known.clone();
        }
        let (mut seen, mut waiting, mut found) = (FxHashSet::default(), vec![id], Vec::new());
        while let Some(user) = waiting.pop() {
            for used in self.named_by.entry(user).or_insert_with(|| workspace.named_by(user)).clone() {
                if let Some(index) = seen.insert(used).then(|| self.variable(workspace, used)) {
                    found.extend(index);
                    waiting.extend(used.library_entry().is_none().then_some(used));
                }
            }
        }
        for &index in &found {
            let variable = &mut self.variables[index];
            let (is_changed, is_stepped) =
                (workspace.is_changed(&variable.name), workspace.is_stepped(&variable.name));
            (variable.is_read, variable.is_changed, variable.is_stepped) =
                (true, variable.is_changed || is_changed, variable.is_stepped || is_stepped);
        }
        self.reaches.entry(id).or_insert(found.into()).clone()
    }

    pub fn enter(&mut self, workspace: &mut Workspace, deeds: &[Deed]) -> Dealings {
        let (mut dealings, mut is_always_shown, mut just_set) =
            (Dealings::default(), false, Variables::new());
        for deed in deeds {
            let id = match *deed {
                Deed::Reads(id) | Deed::Shows(id) | Deed::Steps(id) | Deed::Sets { id, .. } => id,
                Deed::Begins { is_sure } => {
                    (is_always_shown, just_set) = (is_sure, dealings.replaced.clone());
                    continue;
                }
                Deed::Offers(_) => continue,
            };
            dealings.named.push(id);
            let own = self.variable(workspace, id);
            let others =
                if id.library_entry().is_none() { self.reached_through(workspace, id) } else { Rc::new([]) };
            dealings.outputs.extend(others.iter().filter(|&&other| self.variables[other].is_changed));
            let read = own.filter(|_| !matches!(deed, Deed::Sets { .. }));
            dealings
                .inputs
                .extend(others.iter().copied().chain(read).filter(|index| !just_set.contains(index)));
            let Some(index) = own else { continue };
            let variable = &mut self.variables[index];
            match *deed {
                Deed::Reads(_) => variable.is_read = true,
                Deed::Steps(_) => (variable.is_changed, variable.is_stepped) = (true, true),
                Deed::Sets { is_sure, .. } => {
                    variable.is_changed = true;
                    just_set.extend(is_sure.then_some(index));
                    dealings.replaced.extend((is_sure && is_always_shown).then_some(index));
                }
                _ => {}
            }
            dealings.outputs.extend(matches!(deed, Deed::Steps(_) | Deed::Sets { .. }).then_some(index));
        }
        dealings
    }

    /// Each change tries the watches that read its tracker, so it reads all that they do.
    pub fn close(mut self, book: &mut Book, mut watches: Vec<(Watch, Dealings)>) {
        let all: Variables = (0..self.variables.len()).collect();
        let parts = book
            .sections
            .iter_mut()
            .map(|section| &mut section.dealings)
            .chain(book.ways.iter_mut().map(|way| &mut way.dealings));
        for dealings in parts {
            for (watch, own) in watches.iter().filter(|(_, own)| !own.inputs.is_disjoint(&dealings.outputs)) {
                dealings.inputs.extend(&own.inputs);
                dealings.named.extend(&own.named);
                dealings.diversions.push(watch.section);
            }
            if self.reads_anything {
                (dealings.inputs, dealings.outputs) = (all.clone(), all.clone());
            }
        }
        self.variables.values_mut().for_each(|variable| variable.is_read |= self.reads_anything);
        watches.iter_mut().for_each(|(watch, own)| {
            watch.reads = own.inputs.iter().map(|&index| self.variables[index].id).collect()
        });
        book.watches = watches.into_iter().map(|(watch, _)| watch).collect();
        book.variables = self.variables.into_values().collect();
    }
}
