//! Keeping what an entry did to the trackers. Each becomes a typed definition, so undo and campaigns need nothing more.

use super::Take;
use crate::code::Name;
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Error};
use crate::eval::{Change, Changed};
use crate::workspace::Scope;

impl Engine {
    /// The changes to trackers that entries have made since this was last called.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.play.changes)
    }

    pub(in crate::engine) fn keep_any_changes(&mut self, take: &mut Take) -> Result<(), Error> {
        if take.trackers.is_empty() { Ok(()) } else { self.transaction(|engine| engine.keep_changes(take)) }
    }

    pub(in crate::engine) fn keep_changes(&mut self, take: &mut Take) -> Result<(), Error> {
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
            self.define_as(&change.name, &change.after, take)?;
            take.fixed.truncate(logged);
            take.changes.push(Change::from(&change));
        }
        self.play.changes.clone_from(&take.changes);
        Ok(())
    }

    /// After `before := chaos`, a change to `chaos` leaves `before` as it is.
    fn fix_values_made_from(&mut self, tracker: &str, take: &mut Take) -> Result<(), Error> {
        for id in self.workspace.typed_values_naming(tracker) {
            let name: Name = self.workspace.global(id).name.clone();
            if let Some(value) = self.request(|machine| machine.tracker_value(id))? {
                let logged = take.fixed.len();
                // What cannot be stored stays as it was written.
                let _ = self.define_as(&name, &value, take);
                take.fixed.truncate(logged);
            }
        }
        Ok(())
    }
}
