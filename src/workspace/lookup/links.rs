//! From a link of Dice Roller's or Foundry's to the table that it rolls.

use crate::code::GlobalId;
use crate::diagnostic::{Code, Diagnostic, excerpt, quoted_list};
use crate::printed::{Link, Outline, Reference, View};
use crate::source::slug;
use crate::workspace::Workspace;
use crate::workspace::global::{Origin, Scope};
use crate::workspace::unit::UnitId;
use std::rc::Rc;

impl Workspace {
    /// Also gives a warning if Obsidian would roll something else.
    pub(in crate::workspace) fn follow(
        &mut self,
        scope: Scope,
        link: &Link,
    ) -> Result<(GlobalId, Option<Diagnostic>), Diagnostic> {
        let Scope::Unit(from) = scope else {
            return Err(Diagnostic::error("a `dice:` link works only in a note")
                .hint("write the table's name in braces"));
        };
        let unit = if link.note.is_empty() { from } else { self.find_note(from, &link.note)? };
        let (id, index) = self.table_with_id(unit, &link.block)?;
        let table = self.unit(unit).table(index).clone();
        let doubt =
            (link.view == View::AnyCell && table.body().0.len() > 1 && !table.has_row_labels()).then(|| {
                let warning = Diagnostic::warning(
                    Code::WholeGrid,
                    "this takes any cell of its table, but Dice Roller skips the first column",
                );
                warning.hint("to skip it here too, leave that column's header blank")
            });
        let is_unweighted = table.has_plain_weights() && !table.results.contains(&0) && link.total.is_none();
        let doubt = doubt.or(is_unweighted.then(|| {
            let message = "this link ignores its table's weights, as Dice Roller does";
            let hint = format!("to roll by them, write `{{{}}}`", self.global(id).name);
            Diagnostic::warning(Code::IgnoredWeights, message).hint(hint)
        }));
        let key = (index, link.view.clone(), link.total.is_some());
        if let Some(&known) = self.unit(unit).views.get(&key) {
            return Ok((known, doubt));
        }
        let Some(seen) = table.seen_as(&link.view, link.total.is_some())? else { return Ok((id, doubt)) };
        let (name, origin) = (self.global(id).name.clone(), Origin::View(id, Rc::new(seen)));
        let view = self.add_global(name, table.span, Scope::Unit(unit), origin);
        self.units[unit.0].views.insert(key, view);
        self.units[unit.0].globals.push(view);
        Ok((view, doubt))
    }

    /// By its id in any open file, and then by its name. Its own file comes first.
    pub(in crate::workspace) fn referred(
        &self,
        scope: Scope,
        reference: &Reference,
    ) -> Result<Option<GlobalId>, Diagnostic> {
        let Scope::Unit(own) = scope else { unreachable!("only a file has cells") };
        let has_id =
            |outline: &Outline| !reference.id.is_empty() && outline.block_ids.contains(&reference.id);
        let has_name = |outline: &Outline| {
            (reference.is_table || !outline.is_incidental)
                && outline.titles.iter().any(|title| *title == reference.name)
        };
        let fitting = |unit: UnitId, fits: &dyn Fn(&Outline) -> bool| -> Vec<GlobalId> {
            let globals = self.unit(unit).globals.iter().copied();
            globals.filter(|&id| self.outline(id).is_some_and(fits)).collect()
        };
        let name = if reference.name.is_empty() { reference.otherwise.text() } else { &reference.name };
        for (fits, is_by_id) in [(&has_id as &dyn Fn(&Outline) -> bool, true), (&has_name, false)] {
            let mut found = fitting(own, fits);
            if found.is_empty() {
                let units =
                    self.current_units().filter(|&unit| is_by_id || !self.unit(unit).document.yields_names);
                found.extend(units.flat_map(|unit| fitting(unit, fits)));
            }
            match found[..] {
                [] => {}
                [only] => return Ok(Some(only)),
                _ => {
                    return Err(self.ambiguous(scope, name, &found).hint("load only one of them"));
                }
            }
        }
        Ok(None)
    }

    pub fn has_note(&mut self, scope: Scope, name: &str) -> bool {
        matches!(scope, Scope::Unit(from) if self.note_exists(from, name))
    }

    /// The table's global, and its position in the note.
    fn table_with_id(&self, id: UnitId, block: &str) -> Result<(GlobalId, usize), Diagnostic> {
        let unit = self.unit(id);
        let tables = unit.globals.iter().filter_map(|&id| {
            if let Origin::Printed(index) = self.global(id).origin { Some((id, index)) } else { None }
        });
        let wanted = block.to_lowercase();
        let mut fitting = tables.clone().filter(|&(_, index)| {
            unit.outlines()[index].block_ids.iter().any(|own| own.to_lowercase() == wanted)
        });
        // An id that is written above a table, or on its heading, is one of its names.
        let by_name = || {
            tables.clone().find(|&(id, _)| {
                unit.source.text.contains(&format!("^{block}"))
                    && self.names_of(id).any(|name| **name == slug(block))
            })
        };
        let error = match (fitting.next().or_else(by_name), fitting.next()) {
            (Some(only), None) => return Ok(only),
            (Some((first, _)), Some((second, _))) => Diagnostic::error(format!(
                "`{}` has two tables with the id `^{}`",
                unit.source.name,
                excerpt(block)
            ))
            .related(self.global(first).span, "one")
            .related(self.global(second).span, "the other")
            .hint("change one of the ids"),
            _ => {
                let ids: Vec<&str> = unit
                    .outlines()
                    .iter()
                    .flat_map(|outline| &outline.block_ids)
                    .map(String::as_str)
                    .collect();
                let nearest = ids.iter().min_by_key(|id| strsim::osa_distance(&id.to_lowercase(), &wanted));
                let error = Diagnostic::error(format!(
                    "`{}` has no table, list or text with the id `^{}`",
                    unit.source.name,
                    excerpt(block)
                ));
                match nearest {
                    Some(nearest) => error
                        .hint(format!("the nearest is `^{nearest}`"))
                        .note(format!("its ids are {}", quoted_list(&ids))),
                    None => error.hint(format!("write `^{}` on a line under the table", excerpt(block))),
                }
            }
        };
        Err(error.code(Code::DeadLink))
    }
}
