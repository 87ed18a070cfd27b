//! A page with its holes filled in.

use super::{Engine, Error, Expression, Value};
use crate::diagnostic::Diagnostic;
use crate::formats;
use crate::workspace::{Scope, UnitId};
use std::path::Path;

impl Engine {
    /// A Markdown page with each `{…}` and `dice:` span of its prose filled in, in order, and each code block replaced by
    /// what it prints. What is only there to be rolled is left out. Every call rolls afresh.
    pub fn fill(&mut self, path: impl AsRef<Path>) -> Result<String, Error> {
        let page = self.prepare_page(&path)?;
        let (text, results) = self.request(|machine| {
            machine.roll_globals_afresh(true);
            Ok((machine.run_thunk(&page.code)?, std::mem::take(&mut machine.filled)))
        })?;
        self.log_page(&path.as_ref().display().to_string(), results.into_iter().map(Value).collect());
        Ok(Value(text).to_string())
    }

    /// An expression that gives what [`Engine::fill`] does. [Played](Engine::play_prepared), it has parts.
    pub fn prepare_page(&mut self, path: impl AsRef<Path>) -> Result<Expression, Error> {
        let path = path.as_ref();
        if !formats::is_note(path) {
            let error = Diagnostic::error(format!("`{}` is not a Markdown page", path.display()));
            return Err(self.error(error.hint("only a file whose name ends in `.md` can be filled")));
        }
        // A page that was found in a folder stays one of many, whose faults stop no other file.
        let loaded = self.workspace.loaded_file(path).and_then(|file| self.workspace.unit_of(file));
        let is_one_of_many = loaded.is_some_and(|unit| !self.workspace.is_named(unit));
        self.transaction(|engine| {
            let id = engine.workspace.open_unit(path).map_err(|error| engine.error(error))?;
            engine.workspace.start_filling(id);
            engine.settle()?;
            let gaps = engine.workspace.gaps_to_fill(id);
            let (code, faults) = engine.workspace.lower_page(id, &gaps, true);
            faults
                .into_iter()
                .filter(Diagnostic::is_error)
                .for_each(|error| engine.workspace.report(Scope::Unit(id), error));
            engine.settle()?;
            if is_one_of_many {
                engine.workspace.make_lenient(id);
            }
            Ok(engine.expression_of(code, format!("fill {}", path.display()).into()))
        })
    }

    /// The names of a page's properties. Defining one in an entry sets it.
    pub fn properties(&mut self, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        let id = match self.workspace.loaded_file(path.as_ref()).and_then(|file| self.workspace.unit_of(file))
        {
            Some(id) => id,
            None => self.transaction(|engine| {
                engine.workspace.open_unit(path.as_ref()).map_err(|error| engine.error(error))
            })?,
        };
        Ok(self
            .workspace
            .unit(id)
            .page()
            .iter()
            .flat_map(|page| page.properties())
            .map(|property| property.name)
            .collect())
    }

    /// Whether a page has holes that `fill` would fill.
    pub(super) fn has_holes(&mut self, id: UnitId) -> bool {
        let text = &self.workspace.unit(id).source.text;
        (text.contains('{') || text.contains("dice"))
            && self.workspace.gaps_to_fill(id).iter().any(|gap| gap.hole().is_some())
    }
}
