//! From what a page asks to roll to what the engine knows. A table with an identity is never looked for by name.

use crate::{Refusal, Session};
use tablescript::{Expression, TableInfo, present};
use tablescript_web_protocol::{Parameter, Subject};

impl Session {
    #[cfg(not(feature = "workbench"))]
    pub(crate) fn prepare(&mut self, subject: &Subject) -> Result<Option<Expression>, Refusal> {
        self.prepare_call(subject)
    }

    pub(crate) fn prepare_call(&mut self, subject: &Subject) -> Result<Option<Expression>, Refusal> {
        let name = match self.name_of(subject) {
            Ok(name) => name,
            Err(refusal) => {
                let table = self.nameless(subject).filter(|_| subject.arguments.is_empty()).ok_or(refusal)?;
                return Ok(Some(self.engine.prepare_table(&table)?));
            }
        };
        let entry = call(&name, &self.taken_by(subject), &subject.arguments)?;
        Ok(self.engine.prepare(&entry)?)
    }

    pub(crate) fn parameters(&mut self, subjects: &[Subject]) -> Vec<Vec<Parameter>> {
        // Finding each of many tables by its identity would read their file as many times.
        let mut plain = if subjects.len() > 1 { self.engine.tables() } else { Vec::new() };
        plain.retain(|table| table.parameters.is_empty());
        let plain = self.engine.table_identities(&plain);
        let of = |subject: &Subject| {
            let name = (!plain.contains(&subject.identity)).then(|| self.name_of(subject).ok()).flatten();
            let own = name.map_or_else(Vec::new, |name| self.described(subject, &name));
            #[cfg(feature = "workbench")]
            let own =
                own.into_iter().chain(self.settings(subject).iter().map(crate::settings::field)).collect();
            own
        };
        subjects.iter().map(of).collect()
    }

    pub(crate) fn taken_by(&mut self, subject: &Subject) -> Vec<tablescript::Parameter> {
        match subject.identity.as_ref().and_then(|identity| self.engine.table_identified(identity)) {
            Some(table) => self.engine.table_parameters(&table),
            None => self.engine.parameters(&subject.entry),
        }
    }

    fn described(&mut self, subject: &Subject, name: &str) -> Vec<Parameter> {
        let described = self.taken_by(subject).into_iter().enumerate().map(|(position, parameter)| {
            let ends = self.engine.slider_ends(name, position);
            Parameter {
                default: default_of(&parameter).map(str::to_owned),
                ends: ends.and_then(|(low, high)| low.try_into().ok().zip(high.try_into().ok())),
                name: parameter.name,
                is_optional: parameter.is_optional,
                choices: parameter.choices,
                has_no_other_choice: parameter.has_no_other_choice,
            }
        });
        described.collect()
    }

    /// An entry that means the subject and nothing else.
    pub(crate) fn name_of(&self, subject: &Subject) -> Result<String, Refusal> {
        let Some(identity) = &subject.identity else { return Ok(subject.entry.clone()) };
        self.engine.table_identified(identity).map(|table| table.name).ok_or_else(|| {
            let why = match self.nameless(subject) {
                Some(_) => "has no name that is its alone; give it another heading",
                None => "is no longer there; choose it again",
            };
            Refusal(format!("the table `{}` {why}", subject.entry))
        })
    }

    /// A table whose every name fits others too.
    fn nameless(&self, subject: &Subject) -> Option<TableInfo> {
        let mut tables = self.engine.tables();
        let place = self.engine.table_identities(&tables).iter().position(|own| *own == subject.identity)?;
        Some(tables.swap_remove(place))
    }
}

/// A printed table adds nothing to its dice unless it is told to.
fn default_of(parameter: &tablescript::Parameter) -> Option<&str> {
    parameter.is_optional.then(|| parameter.default.as_deref().unwrap_or("0"))
}

/// A blank takes its default, and is asked for if it has none.
fn call(name: &str, parameters: &[tablescript::Parameter], typed: &[String]) -> Result<String, Refusal> {
    let is_default = |position: usize, typed: &str| {
        parameters
            .get(position)
            .is_some_and(|own| own.is_optional && own.default == Some(present::argument(typed)))
    };
    let given = |at: usize| typed.get(at).filter(|typed| !typed.trim().is_empty() && !is_default(at, typed));
    let missing = parameters.iter().enumerate().filter(|(at, own)| !own.is_optional && given(*at).is_none());
    let missing: Vec<&str> = missing.map(|(_, parameter)| parameter.name.as_str()).collect();
    if !missing.is_empty() {
        return Err(Refusal(format!("Fill in {}.", missing.join(" and "))));
    }
    let Some(last) = (0..typed.len()).rfind(|&at| given(at).is_some()) else { return Ok(name.to_owned()) };
    let default = |at: usize| parameters.get(at).and_then(default_of).filter(|_| given(at).is_none());
    let code = |at: usize| default(at).map_or_else(|| present::argument(&typed[at]), str::to_owned);
    let names: Vec<&str> = parameters.iter().take(last + 1).map(|own| own.name.as_str()).collect();
    let needs_another = |default: &str| names.iter().any(|name| default.contains(name));
    if !(0..last).filter_map(default).any(needs_another) {
        return Ok(format!("{name}({})", (0..=last).map(code).collect::<Vec<String>>().join(", ")));
    }
    let named: Vec<String> =
        names.iter().enumerate().map(|(at, own)| format!("{own} := {}", code(at))).collect();
    Ok(format!("({}; {name}({}))", named.join("; "), names.join(", ")))
}
