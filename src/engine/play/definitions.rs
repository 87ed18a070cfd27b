//! Typed definitions whose values must not be worked out again, and so become literals.

use super::dice::{self, NOTE};
use super::page::Change;
use super::{Take, Turn};
use crate::code::Name;
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::engine::{Engine, Error, Value};
use crate::eval::{Given, Reason};
use crate::source::{Span, nfc, slug};
use crate::syntax::ast::{Ident, Statement};
use crate::syntax::is_pattern;
use crate::value;
use crate::workspace::Origin;

/// A typed name as it was at some time.
#[derive(Clone)]
pub struct Held {
    pub name: Name,
    pub text: Option<String>,
    definition: Option<(Span, Origin)>,
    rolled: Option<value::Value>,
}

impl Engine {
    /// A name's definition as a campaign has it.
    pub(super) fn typed_text(&self, name: &str) -> Option<String> {
        let text = self.workspace.text_of(self.workspace.typed_named(name)?);
        Some(
            self.kept_dice(name).map_or_else(|| text.to_owned(), |kept| format!("{text}{NOTE}{}", kept.note)),
        )
    }

    pub(super) fn held(&self, name: &Name) -> Held {
        let id = self.workspace.typed_named(name);
        Held {
            name: name.clone(),
            text: self.typed_text(name),
            definition: id
                .map(|id| self.workspace.global(id))
                .map(|global| (global.span, global.origin.clone())),
            rolled: id.and_then(|id| self.state.memory.rolled(id).cloned()),
        }
    }

    /// The definition of a name that was kept or typed, even if that name now means a table.
    pub fn kept_definition(&self, name: &str) -> Option<&str> {
        Some(self.workspace.text_of(self.workspace.typed_named(name)?))
    }

    /// Drops a name that was [kept](Engine::keep) or typed, as a turn that can be taken back.
    pub fn forget(&mut self, name: &str) -> Result<(), Error> {
        let name: Name = nfc(name).into();
        if self.workspace.typed_named(&name).is_none() {
            return Err(self.error(Diagnostic::error(format!("nothing is kept as `{}`", excerpt(&name)))));
        }
        let take = Take { replaced: vec![self.held(&name)], ..Take::default() };
        self.transaction(|engine| {
            engine.workspace.undefine(&name);
            engine.settle_leniently()
        })?;
        self.end_turn(&format!("remove {name}"), None, take, None);
        Ok(())
    }

    /// What it names may have gone since, in which case it fails when it is used.
    pub(super) fn restore(&mut self, all: &[Held]) -> Result<(), Error> {
        if all.is_empty() {
            return Ok(());
        }
        self.transaction(|engine| {
            for Held { name, definition, .. } in all {
                match definition.clone() {
                    Some((span, origin)) => {
                        _ = engine.workspace.define(Ident { name: name.clone(), span }, origin)
                    }
                    None => engine.workspace.undefine(name),
                }
            }
            engine.settle_leniently()
        })?;
        for held in all {
            if let (Some(id), Some(value)) = (self.workspace.typed_named(&held.name), held.rolled.clone()) {
                self.state.memory.set_rolled(id, value);
            }
        }
        Ok(())
    }

    pub(super) fn settle_leniently(&mut self) -> Result<(), Error> {
        self.watched(|workspace, watch| workspace.settle(watch))?;
        self.workspace.take_problems();
        Ok(())
    }

    /// Notes what an entry is about to replace, and gives the value that each of those names has now.
    pub(in crate::engine) fn before_defining(
        &mut self,
        statements: &[Statement],
        take: &mut Take,
    ) -> Vec<(Name, Given)> {
        let mut formers = Vec::new();
        for statement in statements {
            match statement {
                Statement::Define(Ident { name, .. }, _) => {
                    let held = self.held(name);
                    let kept = self.kept_dice(name).map(|kept| kept.value.clone());
                    let former = held.rolled.clone().or(kept).map(Given::Former);
                    let former =
                        former.or_else(|| self.workspace.present_meaning(name).map(Given::FormerCode));
                    formers.extend(former.map(|former| (name.clone(), former)));
                    take.replaced.push(held);
                }
                Statement::Import { prefix, path } => take
                    .imports
                    .push(super::page::import_text(prefix.as_ref().map(|prefix| &*prefix.name), &path.name)),
                Statement::Expr(_) => {}
            }
        }
        formers
    }

    /// A definition that needs its own value, which would be an error, gets the former one.
    pub(in crate::engine) fn with_formers<T>(
        &mut self,
        formers: Vec<(Name, Given)>,
        run: impl FnOnce(&mut Engine) -> T,
    ) -> T {
        let memory = &mut self.state.memory;
        memory.made_from_given.clear();
        memory.given.extend(
            formers
                .into_iter()
                .filter_map(|(name, former)| Some((self.workspace.typed_named(&name)?, former))),
        );
        let result = run(self);
        self.state.memory.given.retain(|(_, given)| matches!(given, Given::Always(_)));
        result
    }

    /// Makes a literal of each definition that used `it` or an old value, or took a vector apart and, in a campaign, of each that was rolled.
    pub(in crate::engine) fn fix_values(&mut self, take: &mut Take) -> Result<(), Error> {
        let mut values = Vec::new();
        let wholes: Vec<Held> = take.replaced.extract_if(.., |held| is_pattern(&held.name)).collect();
        for Held { name, .. } in &take.replaced {
            let Some(id) = self.workspace.typed_named(name) else { continue };
            let (memory, has_campaign) = (&self.state.memory, self.play.campaign.is_some());
            let is_part = is_pattern(self.workspace.text_of(id));
            if is_part
                || memory.made_from_given.contains(name)
                || (has_campaign && memory.rolled(id).is_some())
            {
                values.extend(memory.value(id).map(|value| (name.clone(), value.clone())));
            } else if has_campaign && self.workspace.text_of(id).lines().any(super::page::is_fence) {
                let error = Diagnostic::error(format!(
                    "`{name}` cannot be kept: one of its lines would end the campaign's block"
                ));
                return Err(self.error(error.hint("put something before the ``` on that line")));
            }
        }
        wholes.iter().for_each(|whole| self.workspace.undefine(&whole.name));
        values.iter().try_for_each(|(name, value)| self.define_as(name, value, None, take))
    }

    /// `origin` is for the end of its note.
    pub(super) fn define_as(
        &mut self,
        name: &str,
        value: &value::Value,
        origin: Option<String>,
        take: &mut Take,
    ) -> Result<(), Error> {
        let name: Name = nfc(name).into();
        let is_named = |statements: &[Statement]| matches!(statements, [Statement::Define(only, _)] if only.name == name);
        if !self.read_entry(&format!("{name} := 0"))?.1.is_ok_and(|statements| is_named(&statements)) {
            let guess = Some(slug(&name)).filter(|slug| **slug != *name && crate::syntax::is_word(slug));
            let error = Diagnostic::error(format!("`{}` cannot be a name", excerpt(&name)));
            return Err(self.error(error.hint(format!("try `{}`", guess.as_deref().unwrap_or("the-mayor")))));
        }
        self.workspace
            .check_value_name(&Ident { name: name.clone(), span: Span::NONE })
            .map_err(|error| self.error(error))?;
        let refusal = |why: &str| {
            let error = Diagnostic::error(format!("`{name}` cannot be kept: {why}"));
            error.hint(format!(
                "only numbers, text, lists and records can; `{name}() :> …` works it out afresh each time"
            ))
        };
        let (literal, note) = self.request(|machine| {
            dice::written(machine, value).map_err(|stop| match &*stop.0 {
                Reason::Error(fault) if fault.error.code == Code::Unstorable => {
                    refusal(&fault.error.message).into()
                }
                _ => stop,
            })
        })?;
        let (file, statements) = self.read_entry(&format!("{name} := {literal}"))?;
        let statements = statements.map_err(|error| self.error(refusal(&error.message)))?;
        if !take.replaced.iter().any(|held| held.name == name) {
            take.replaced.push(self.held(&name));
        }
        take.fixed.push(name.clone());
        self.workspace.enter(&file, statements);
        self.settle()?;
        let note = Some(note)
            .filter(|note| !note.is_empty())
            .into_iter()
            .chain(origin)
            .collect::<Vec<String>>()
            .join("; ");
        if !note.is_empty() {
            self.keep_dice(&name, note, value.clone());
        }
        Ok(())
    }

    /// Tells the campaign of what an entry defined.
    pub(super) fn note_definitions(&mut self, turn: &mut Turn, take: &mut Take) {
        if self.play.campaign.is_some() {
            self.fix_written_rolls(take);
        }
        std::mem::take(&mut take.imports)
            .into_iter()
            .for_each(|import| self.tell_campaign(Change::Import(import)));
        for held in std::mem::take(&mut take.replaced) {
            let now = self.typed_text(&held.name);
            self.tell_campaign(Change::Define(held.name.clone(), now.clone()));
            turn.replaced.push((held, now));
        }
        for name in take.fixed.iter().filter(|_| self.play.campaign.is_some()).collect::<Vec<_>>() {
            let Some(id) = self.workspace.typed_named(name) else { continue };
            if let Ok(value) = self.request(|machine| {
                machine.global(id, Span::NONE).and_then(|value| machine.freeze(value, false))
            }) {
                let title = turn.title.clone();
                let named = if take.fixed.len() == 1 && title.contains(&**name) { &title } else { &**name };
                self.log(turn, named, &Value(value).markdown());
            }
        }
    }

    /// Dice that were written into the page by hand are kept from the first time that they are rolled.
    fn fix_written_rolls(&mut self, take: &mut Take) {
        let typed = self.state.memory.all_rolled().filter(|(id, _)| id.library_entry().is_none());
        let rolled = typed.map(|(id, value)| (self.workspace.global(id).name.clone(), id, value.clone()));
        let rolled: Vec<_> =
            rolled.filter(|(name, id, _)| self.workspace.typed_named(name) == Some(*id)).collect();
        for (name, _, value) in rolled {
            // What cannot be stored stays as its author wrote it.
            let _ = self.transaction(|engine| engine.define_as(&name, &value, None, take));
        }
    }
}
