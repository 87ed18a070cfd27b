//! Printing, warning, passages, and asking for input.

use super::explore::Signal;
use super::{Event, Frame, Machine, Outcome, Question, Reason, Wants};
use crate::code::{Name, Node};
use crate::diagnostic::Diagnostic;
use crate::source::{Span, slug};
use crate::value::{Record, Value};
use std::io;

const MOST_COPIED_BYTES: usize = 8 << 10;

fn failure(error: io::Error) -> Reason {
    if error.kind() == io::ErrorKind::Interrupted { Reason::Interrupted } else { Reason::Io(error) }
}

impl Machine<'_> {
    /// Whether evaluation is a trial for the odds, which must not be seen or ask anything.
    pub fn is_trial(&self) -> bool {
        self.journal.is_some()
    }

    /// Prints the unfinished text from `start` on.
    #[inline(always)]
    pub(super) fn write_unfinished_text(&mut self, start: usize) -> Outcome<()> {
        // Even a print that goes nowhere keeps a value from being remembered.
        self.outside.host();
        if self.is_trial() {
            return Ok(());
        }
        self.printed = true;
        if let Some(copy) = self.outside.copy.as_mut().filter(|copy| copy.len() < MOST_COPIED_BYTES) {
            let text = &self.unfinished_text[start..];
            copy.push_str(&text[..text.floor_char_boundary(MOST_COPIED_BYTES)]);
        }
        match &mut self.outside.page {
            Some(page) => {
                page.push_str(&self.unfinished_text[start..]);
                Ok(crate::text::check_length(page.len())?)
            }
            None => Ok(self.outside.host().write(&self.unfinished_text[start..]).map_err(failure)?),
        }
    }

    /// Tells the host, unless it has been told of this place before.
    #[cold]
    pub fn warn(&mut self, warning: &Diagnostic) {
        let Some(file) = self.definitions.sources().file(warning.span) else { return };
        if self.memory.is_new_warning(warning) {
            let (code, text, hint) = (warning.code.name(), &warning.message, warning.hint.as_deref());
            self.outside.tell(&Event::Warning {
                code,
                text,
                hint,
                file: &file.name,
                line: file.line(warning.span),
                cell: file.cell_place(warning.span).map(|cell| cell.to_string()).as_deref(),
            });
        }
    }

    #[inline(never)]
    pub(super) fn warn_then(
        &mut self,
        warning: &Diagnostic,
        node: &Node,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        // In the odds no row comes up, and an empty one is plain to see.
        if !self.is_trial() || matches!(node, Node::Closure(_)) {
            self.warn(warning);
        }
        self.eval(node, frame)
    }

    /// A hole may name a field by its key or the key's slug.
    pub fn passage(&mut self, site: Span, heading: &str, fields: &Record) -> Outcome<Value> {
        let slugs = fields.fields().map(|(key, value)| (Name::from(slug(key)), value.clone()));
        let (names, values): (Vec<Name>, Vec<Value>) =
            slugs.chain(fields.fields().map(|(key, value)| (key.into(), value.clone()))).unzip();
        self.spend(4 * names.len() as u64)?;
        let key =
            (self.definitions.sources().file(site).map_or(0, |file| file.base()), heading.to_owned(), names);
        let code = match self.memory.passages.get(&key) {
            Some(code) => code.clone(),
            None => self.definitions.passage(site, heading, &key.2)?,
        };
        self.memory.passages.insert(key, code.clone());
        let function = self.run_thunk(&code)?;
        self.call(&function, values)
    }

    #[inline(never)]
    pub(super) fn added_to_roll(&mut self, name: &Name, node: &Node, frame: &Frame<'_>) -> Outcome<Value> {
        let value = self.eval(node, frame)?;
        let is_seen = !self.is_trial();
        if let Some(added) =
            self.added.as_mut().filter(|added| is_seen && added.iter().all(|(known, _)| known != name))
        {
            added.push((name.clone(), value.clone()));
        }
        Ok(value)
    }

    /// The answer may be a number, dice, another name, or just words.
    #[cold]
    pub(super) fn wanted(&mut self, name: &Name, error: &Diagnostic) -> Outcome<Value> {
        self.outside.note_reliance();
        let Some(asked) = self.asked.as_ref().filter(|_| !self.is_trial()) else {
            return Err(error.clone().into());
        };
        if let Some((_, value)) = asked.iter().find(|(known, _)| known == name) {
            return Ok(value.clone());
        }
        let text = format!("{}?", name.replace('-', " "));
        let question = Question {
            text: &text,
            prompt: &format!("{text} "),
            wants: Wants::Text,
            is_repeat: false,
            allows_undo: false,
        };
        let answer = self.ask(&question).or_else(|stop| {
            if matches!(*stop.0, Reason::InputEnded) { Ok(String::new()) } else { Err(stop) }
        })?;
        let value = match answer.trim().trim_start_matches('+') {
            "" => return Err(error.clone().into()),
            "y" | "yes" => Value::True,
            "n" | "no" => Value::False,
            typed => match self.definitions.answer(typed) {
                Some(code) => self.run_thunk(&code).and_then(|value| self.settle(value))?,
                None => Value::text(typed),
            },
        };
        self.asked.iter_mut().for_each(|asked| asked.push((name.clone(), value.clone())));
        Ok(value)
    }

    pub fn show_passage(&mut self, passage: &super::Passage) -> Outcome<()> {
        self.printed = true;
        Ok(self.outside.host().show(passage).map_err(failure)?)
    }

    pub fn clear_screen(&mut self) -> Outcome<()> {
        let (is_seen, host) = (!self.is_trial() && self.outside.page.is_none(), self.outside.host());
        if is_seen {
            host.clear_screen().map_err(failure)?;
            self.printed = true;
        }
        Ok(())
    }

    /// The answer of the player that `with-answers` has put in place, if there is one.
    pub fn ask_player(&mut self, prompt: &Value, options: Value) -> Option<Outcome<Value>> {
        let player = self.players.pop()?;
        self.outside.note_reliance();
        let answer = match self.explorer.as_ref().is_some_and(|explorer| explorer.is_quiet()) {
            // A global that asks is not the same for every player.
            true => Err(Signal::WantsChance.into()),
            false => self.call(&player, [prompt.clone(), options]).and_then(|answer| self.settle(answer)),
        };
        self.players.push(player);
        Some(answer)
    }

    pub fn ask(&mut self, question: &Question<'_>) -> Outcome<String> {
        // The answers are not on the tape, so it could not be played again.
        self.set_tape(None);
        let (is_trial, host) = (self.is_trial(), self.outside.host());
        if is_trial {
            let error = Diagnostic::error("there are no odds for something that asks for input");
            return Err(error
                .hint("pass the answer as an argument instead, or let `with-answers(player, game)` give it")
                .into());
        }
        let line = host.ask(question).map_err(failure)?.ok_or(Reason::InputEnded)?;
        Ok(line.trim_end_matches(['\r', '\n']).to_owned())
    }
}
