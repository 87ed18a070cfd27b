//! The properties that a roll depends on, such as the hour, and trying it with other values of them.

use crate::code::GlobalId;
use crate::engine::{Engine, TableInfo, Value};
use crate::eval::Given;
use crate::workspace::{Scope, Workspace};
use std::path::Path;

/// A page's property that some roll reads, and that no roll changes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// Its name.
    pub name: String,
    /// A number, a text, `true` or `false`.
    pub value: Value,
    /// The texts that tables look for in it.
    pub choices: Vec<String>,
    id: GlobalId,
    serial: usize,
}

impl Engine {
    /// The settings that one of [`Engine::tables`] reads, or that the tables which it rolls do.
    pub fn table_settings(&mut self, table: &TableInfo) -> Vec<Setting> {
        let id = table.loaded_id(&self.workspace);
        self.settings(|_| id.into_iter().collect())
    }

    /// The settings that are read when a loaded page is filled in.
    pub fn page_settings(&mut self, path: impl AsRef<Path>) -> Vec<Setting> {
        self.settings(|workspace| {
            if let Some(page) = workspace.loaded_file(path.as_ref()).and_then(|file| workspace.unit_of(file))
            {
                let gaps = workspace.gaps_to_fill(page);
                workspace.lower_page(page, &gaps, false);
            }
            Vec::new()
        })
    }

    /// Until this is next called, each of these has the value that it holds. No campaign hears of it.
    pub fn suppose(&mut self, settings: Vec<Setting>) {
        if settings.is_empty() && self.play.supposed.is_empty() {
            return;
        }
        let (memory, former) = (&mut self.state.memory, std::mem::replace(&mut self.play.supposed, settings));
        memory.given.retain(|(id, _)| former.iter().all(|setting| setting.id != *id));
        memory
            .given
            .extend(self.play.supposed.iter().map(|own| (own.id, Given::Always(own.value.0.clone()))));
        memory.forget_constants();
    }

    /// After an edit, a setting's number may be another definition's.
    pub(super) fn drop_stale_suppositions(&mut self) {
        if self.play.supposed.iter().any(|setting| !self.workspace.has_global(setting.id, setting.serial)) {
            self.suppose(Vec::new());
        }
    }

    fn settings(&mut self, roots: impl FnOnce(&mut Workspace) -> Vec<GlobalId>) -> Vec<Setting> {
        let mut reached: Vec<GlobalId> = self.workspace.needs(roots).into_keys().collect();
        reached.retain(|id| id.library_entry().is_none());
        let mut settings: Vec<Setting> =
            reached.iter().filter_map(|&id| self.setting(id, &reached)).collect();
        settings.sort_by(|left, right| left.name.cmp(&right.name));
        settings
    }

    fn setting(&mut self, id: GlobalId, reached: &[GlobalId]) -> Option<Setting> {
        let (global, workspace) = (self.workspace.global(id), &self.workspace);
        let (name, serial, is_typed) =
            (global.name.clone(), global.serial, global.is_typed && global.is_value());
        let is_property = workspace.property_value(id).is_some()
            || is_typed && !self.workspace.properties_named(Scope::Session, &name, true).is_empty();
        if !is_property || self.workspace.is_changed_by_a_file(&name) {
            return None;
        }
        let (value, choices) = (self.plain_value(id)?, self.words_sought_in(&name, reached));
        Some(Setting { name: name.to_string(), value, choices, id, serial })
    }

    /// The texts that these tables compare a name with, as in `terrain = "fen"`.
    fn words_sought_in(&self, name: &str, tables: &[GlobalId]) -> Vec<String> {
        let written =
            tables.iter().map(|&id| self.workspace.sources.slice(self.workspace.global(id).extent()));
        let sought = written.flat_map(|text| {
            text.match_indices(name).filter_map(move |(at, _)| {
                let is_whole = !text[..at].ends_with(|last: char| last.is_alphanumeric() || last == '-');
                let test = text[at + name.len()..].trim_start();
                let quoted =
                    test.strip_prefix('=').or(test.strip_prefix("<>"))?.trim_start().strip_prefix('"')?;
                Some(quoted.split_once('"')?.0).filter(|word| is_whole && !word.contains(['{', '\\']))
            })
        });
        sought.collect::<indexmap::IndexSet<&str>>().into_iter().map(str::to_owned).collect()
    }
}
