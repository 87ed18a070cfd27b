//! What a table or function takes, for a front that asks for it in a form.

use super::{Engine, Value};
use crate::code::{Choice, GlobalId, Node, Table};
use crate::syntax::ast::{self, Kind, Parameters};
use crate::workspace::Origin;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

/// One of the arguments that a table or function takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// It may be left out.
    pub is_optional: bool,
    /// The code that gives its value then, if that is written or is a page's property.
    pub default: Option<String>,
    /// The texts that tables look for in it.
    pub choices: Vec<String>,
    /// Some table has no row for any other text.
    pub has_no_other_choice: bool,
}

impl Engine {
    /// The parameters of what `name` means in an entry. There are none unless that is a table or function.
    pub fn parameters(&mut self, name: &str) -> Vec<Parameter> {
        let [id] = self.rolled_by(name)[..] else { return Vec::new() };
        self.parameters_of(id)
    }

    pub(super) fn parameters_of(&mut self, id: GlobalId) -> Vec<Parameter> {
        let signature = self.workspace.signature(id).unwrap_or_default();
        let parameters = signature.parameters.iter().enumerate().map(|(position, name)| {
            let (choices, has_no_other_choice) = self.choices(id, position);
            let default = self.written_default(id, position).or_else(|| self.header_default(id, name));
            let is_optional = position >= signature.required && (default.is_some() || choices.is_empty());
            Parameter { name: name.to_string(), is_optional, default, choices, has_no_other_choice }
        });
        parameters.collect()
    }

    fn header_default(&mut self, table: GlobalId, name: &str) -> Option<String> {
        self.workspace.printed(table)?;
        let id = self.workspace.header_value(self.workspace.global(table).scope, name)?;
        let is_kept = self.workspace.property_value(id).is_some() || self.workspace.global(id).is_typed;
        Some(if is_kept { format!("{:?}", self.plain_value(id)?) } else { name.to_owned() })
    }

    /// What a name is now, if a field can hold that.
    pub(super) fn plain_value(&mut self, id: GlobalId) -> Option<Value> {
        let value = self.request(|machine| machine.tracker_value(id)).ok()??;
        (value.is_number() || value.as_str().is_some() || value.as_bool().is_some()).then_some(Value(value))
    }

    fn written_default(&self, id: GlobalId, position: usize) -> Option<String> {
        let Origin::Code { expr, .. } = &self.workspace.global(id).origin else { return None };
        let Kind::Function(function) = &expr.bare().kind else { return None };
        let Parameters::Named(parameters) = &function.parameters else { return None };
        let mut defaults = parameters.iter().filter_map(|parameter| {
            if let ast::Parameter::Positional(_, default) = parameter { Some(default) } else { None }
        });
        Some(self.workspace.sources.slice(defaults.nth(position)?.as_ref()?.span).to_owned())
    }

    /// Follows the argument into each table that it is handed on to.
    fn choices(&mut self, id: GlobalId, position: usize) -> (Vec<String>, bool) {
        let (mut waiting, mut seen) = (vec![(id, position)], FxHashSet::default());
        let (mut choices, mut is_closed): (IndexSet<String>, bool) = Default::default();
        while let Some((id, position)) = waiting.pop() {
            if !seen.insert((id, position)) {
                continue;
            }
            if let Some(table) = self.workspace.lower_global(id).0.table_made() {
                is_closed |= add_choices(table, position, &mut choices);
            }
            waiting.extend(self.handed_on(id, position));
        }
        (choices.into_iter().collect(), is_closed)
    }

    fn handed_on(&self, id: GlobalId, position: usize) -> Vec<(GlobalId, usize)> {
        let (global, mut calls) = (self.workspace.global(id), Vec::new());
        let Origin::Code { expr, signature: Some(signature), .. } = &global.origin else { return calls };
        let is_it = |argument: &&ast::Argument| matches!(&argument.value.kind, Kind::Name(name) if Some(name) == signature.parameters.get(position));
        expr.walk(&mut |expr| {
            if let Kind::Call(callee, arguments) = &expr.kind
                && let Kind::Name(name) = &callee.kind
                && let Some(position) = arguments
                    .iter()
                    .filter(|argument| argument.option.is_none())
                    .position(|argument| is_it(&argument))
            {
                calls.extend(
                    self.workspace
                        .meaning_at(global.scope, false, name)
                        .filter(|id| id.library_entry().is_none())
                        .map(|callee| (callee, position)),
                );
            }
            true
        });
        calls
    }
}

/// Says whether the table takes no other text.
fn add_choices(table: &Table, position: usize, choices: &mut IndexSet<String>) -> bool {
    let is_it = |node: &Node| matches!(node, Node::Local(slot) if *slot == position);
    let tested =
        table.tested_words.iter().filter(|tested| is_it(&tested.name)).flat_map(|tested| &tested.words);
    choices.extend(tested.map(|(word, _)| word.to_string()));
    let keys: Vec<String> = match &table.choice {
        Choice::Columns(columns) if position == 0 => {
            columns.iter().map(|(name, _)| name.to_string()).collect()
        }
        Choice::Lookup(lookup) if is_it(&lookup.total.node) => {
            let texts = lookup.keys.iter().filter_map(|key| {
                if let Node::Text(text) = &key.value.node { Some(text.as_str().to_owned()) } else { None }
            });
            texts.collect()
        }
        _ => Vec::new(),
    };
    let is_closed = !keys.is_empty() && !table.has_fallback;
    choices.extend(keys);
    is_closed
}
