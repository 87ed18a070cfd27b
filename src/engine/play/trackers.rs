//! Keeping what an entry did to the trackers. Each becomes a typed definition, so undo and campaigns need nothing more.

use super::Take;
use super::dice::ITEMS;
use crate::code::{GlobalId, Name};
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Error, Value};
use crate::eval::{Change, Changed, status_of};
use crate::workspace::Scope;
use indexmap::IndexMap;

impl Engine {
    /// The changes to trackers that entries have made since this was last called.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.play.changes)
    }

    /// Those changes in one line, if there are any. `with_modifiers` first says what headers added, as in `+2 for grit`.
    pub fn take_news(&mut self, with_modifiers: bool) -> Option<String> {
        let added = std::mem::take(&mut self.play.modifiers).into_iter().filter(|_| with_modifiers);
        let changes =
            self.take_changes().into_iter().filter(Change::is_shown).map(|change| change.to_string());
        Some(added.chain(changes).collect::<Vec<String>>().join(" · ")).filter(|news| !news.is_empty())
    }

    /// Each tracker and kept value, as in `hp 4` or `brass key`: first the properties of the pages, and then what was typed.
    pub fn status(&mut self) -> Result<Vec<String>, Error> {
        let properties = self.workspace.properties_in_play();
        let name_of = |id: GlobalId| self.workspace.global(id).name.clone();
        let typed = self.workspace.typed().filter(|&id| self.workspace.global(id).is_value());
        let all: IndexMap<Name, GlobalId> =
            properties.into_iter().chain(typed).map(|id| (name_of(id), id)).collect();
        self.request(|machine| {
            let mut shown = Vec::new();
            for (name, id) in all {
                let value = machine.tracker_value(id)?.filter(|value| machine.check_showable(value).is_ok());
                shown.extend(value.and_then(|value| status_of(&name, &value)));
            }
            Ok(shown)
        })
    }

    pub(in crate::engine) fn keep_any_changes(
        &mut self,
        result: Option<Value>,
        take: &mut Take,
    ) -> Result<Option<Value>, Error> {
        if take.trackers.is_empty() {
            Ok(result)
        } else {
            self.transaction(|engine| engine.keep_changes(result, take))
        }
    }

    /// The result may be longer for what the changes have set off.
    pub(in crate::engine) fn keep_changes(
        &mut self,
        result: Option<Value>,
        take: &mut Take,
    ) -> Result<Option<Value>, Error> {
        let (bare, result) = (result.clone(), self.react(result, take)?);
        // Its parts would not give it again.
        take.tape.take_if(|_| bare.map(|bare| bare.to_string()) != result.as_ref().map(Value::to_string));
        let mut changes = Vec::new();
        for (id, after) in std::mem::take(&mut take.trackers) {
            if self.workspace.is_made(id) {
                continue;
            }
            let name = self.workspace.global(id).name.clone();
            let is_property = self.workspace.property_value(id).is_some();
            let namesakes = if is_property {
                self.workspace.properties_named(Scope::Session, &name, true)
            } else {
                Default::default()
            };
            if namesakes.len() > 1 {
                let error = Diagnostic::error(format!(
                    "several pages have `{name}`, so a change to it cannot be kept"
                ));
                let error = namesakes
                    .iter()
                    .take(2)
                    .fold(error, |error, &id| error.related(self.workspace.global(id).span, "one is here"));
                return Err(self.error(error.hint("give each a name of its own")));
            }
            let before = self.request(|machine| machine.tracker_value(id))?;
            changes.push(Changed { name, before, after });
        }
        for Changed { name, .. } in &changes {
            self.fix_values_made_from(name, take)?;
        }
        for change in changes {
            let logged = take.fixed.len();
            let origin = matches!(change.after, crate::value::Value::Vector(_)).then(|| ITEMS.to_owned());
            self.define_as(&change.name, &change.after, origin, take)?;
            take.fixed.truncate(logged);
            take.changes.push(Change::from(&change));
        }
        self.play.changes.clone_from(&take.changes);
        Ok(result)
    }

    /// After `before := chaos`, a change to `chaos` leaves `before` as it is.
    fn fix_values_made_from(&mut self, tracker: &str, take: &mut Take) -> Result<(), Error> {
        for id in self.workspace.typed_values_naming(tracker) {
            let name: Name = self.workspace.global(id).name.clone();
            if let Some(value) = self.request(|machine| machine.tracker_value(id))? {
                let logged = take.fixed.len();
                // What cannot be stored stays as it was written.
                let _ = self.define_as(&name, &value, None, take);
                take.fixed.truncate(logged);
            }
        }
        Ok(())
    }
}
