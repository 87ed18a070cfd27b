//! What only the workbench can have in hand: pages, moves, and fields for the properties that a roll reads.

use crate::{Refusal, Session};
use tablescript::{Expression, Setting, View, present};
use tablescript_web_protocol::{Parameter, Subject};

pub fn page_of(subject: &Subject) -> Option<&str> {
    subject.identity.as_deref()?.strip_prefix("page:")
}

fn page_of_move(subject: &Subject) -> Option<&str> {
    subject.identity.as_deref()?.strip_prefix("move:")
}

pub fn field(setting: &Setting) -> Parameter {
    let is_truth = matches!(setting.value.view(), View::Bool(_));
    Parameter {
        name: setting.name.clone(),
        is_optional: true,
        default: Some(format!("{:?}", setting.value)),
        choices: if is_truth { ["true", "false"].map(str::to_owned).into() } else { setting.choices.clone() },
        has_no_other_choice: is_truth,
        ends: None,
    }
}

impl Session {
    /// The arguments past the subject's own are for its settings, which hold until the next is prepared or the request ends.
    pub(crate) fn prepare(&mut self, subject: &Subject) -> Result<Option<Expression>, Refusal> {
        self.engine.suppose(Vec::new());
        let own_count = if subject.arguments.is_empty() { 0 } else { self.own_parameters(subject).len() };
        let (own, others) = subject.arguments.split_at(own_count.min(subject.arguments.len()));
        let mut settings = if others.is_empty() { Vec::new() } else { self.settings(subject) };
        settings.truncate(others.len());
        for (setting, typed) in settings.iter_mut().zip(others).filter(|(_, typed)| !typed.trim().is_empty())
        {
            setting.value = self.engine.eval(&present::argument(typed))?.expect("a literal has a value");
        }
        let arguments = if settings.is_empty() { subject.arguments.clone() } else { own.to_vec() };
        let expression = self.prepare_own(&Subject {
            entry: subject.entry.clone(),
            identity: subject.identity.clone(),
            arguments,
        })?;
        self.bench.play.context.supposed.clone_from(&settings);
        self.engine.suppose(settings);
        Ok(expression)
    }

    pub(crate) fn settings(&mut self, subject: &Subject) -> Vec<Setting> {
        if let Some(path) = page_of(subject) {
            return self.engine.page_settings(path);
        }
        let table = subject.identity.as_ref().and_then(|identity| self.engine.table_identified(identity));
        let mut settings = table.as_ref().map_or_else(Vec::new, |table| self.engine.table_settings(table));
        settings
            .retain(|setting| table.as_ref().is_some_and(|table| !table.parameters.contains(&setting.name)));
        settings
    }

    fn own_parameters(&mut self, subject: &Subject) -> Vec<tablescript::Parameter> {
        if page_of(subject).is_some() { Vec::new() } else { self.taken_by(subject) }
    }

    fn prepare_own(&mut self, subject: &Subject) -> Result<Option<Expression>, Refusal> {
        if let Some(path) = page_of(subject) {
            return Ok(Some(self.engine.prepare_page(path)?));
        }
        if let Some(path) = page_of_move(subject) {
            let gone =
                || Refusal(format!("the move `{}` is no longer there; choose it again", subject.entry));
            return self.engine.prepare_move(path, &subject.entry)?.map(Some).ok_or_else(gone);
        }
        self.prepare_call(subject)
    }
}
