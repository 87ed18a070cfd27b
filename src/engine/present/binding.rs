//! Giving names a value for one point of a chart.

use crate::diagnostic::Code;
use crate::engine::{Engine, Error};
use crate::source::slug;
use crate::syntax::ast::Statement;
use crate::syntax::{self, Input};
use indexmap::IndexSet;

/// Whether [preparing](Engine::prepare) an entry leaves every definition as it was.
pub fn is_expression(entry: &str) -> bool {
    syntax::parse(Input::plain(entry, 1)).map_or(true, |all| matches!(all.last(), Some(Statement::Expr(_))))
}

impl Engine {
    /// Does `work` as though these definitions had been entered, and then takes them back. A page's tables see them in
    /// place of its properties. The work must define nothing itself.
    pub fn with_definitions<T>(
        &mut self,
        definitions: &str,
        work: impl FnOnce(&mut Engine) -> T,
    ) -> Result<T, Error> {
        if definitions.is_empty() {
            return Ok(work(self));
        }
        let (file, statements) = self.read_entry(definitions)?;
        let statements = statements.map_err(|error| self.error(error))?;
        self.workspace.begin();
        let values = self.state.memory.save_globals();
        self.workspace.enter(&file, statements);
        let settled = self.settle();
        let change = self.workspace.set_aside();
        let result = settled.map(|()| work(self));
        self.workspace.take_back(change);
        self.state.memory.catch_up(&mut self.workspace);
        self.state.memory.restore_globals(values);
        self.workspace.sweep();
        result
    }

    /// The names that an expression reckons with but that mean nothing, such as `ac` in `d20 + 5 >= ac`.
    pub fn free_names(&mut self, entry: &str) -> Vec<String> {
        let Some(error) = is_expression(entry).then(|| self.prepare(entry).err()).flatten() else {
            return Vec::new();
        };
        // The others are tables' names, misspelt.
        let is_value = |name: &&str| {
            entry.trim() != *name
                && !entry.contains(&format!("{name}("))
                && self.rolled_by(&slug(name)).iter().all(|id| id.library_entry().is_some())
        };
        let unknown = error.messages().iter().filter(|message| message.code == Code::UnknownName.name());
        let names =
            unknown.filter_map(|message| message.text.strip_prefix("unknown name `")?.strip_suffix('`'));
        let names: IndexSet<&str> =
            names.filter(|name| syntax::is_word(name) && entry.contains(name)).filter(is_value).collect();
        names.into_iter().map(str::to_owned).collect()
    }
}
