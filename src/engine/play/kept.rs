//! The parts of a kept value. Its note has the entry and what each draw gave, as in `// rolled from "npc" with 2 1 11`,
//! and making those draws again finds its parts.

use super::parts::Taken;
use super::{Last, Naming, Part, Take};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::engine::{Engine, Error, ErrorKind, Value};
use crate::eval::tape::{Script, Tape};
use crate::lower::FollowUp;
use crate::source::Span;
use std::rc::Rc;

const WITH: &str = " with ";
const FOLLOWED: &str = " followed";
const LONGEST: usize = 8_000;

/// There is none if it has no parts, or if making them again needs more than its entry.
pub fn origin(last: &Last) -> Option<String> {
    let script = last
        .taken
        .as_ref()
        .filter(|_| last.card.is_none() && !matches!(last.followed, FollowUp::Only(_)))?
        .rolls
        .script()
        .to_string();
    let origin = format!(
        "{}{}{WITH}{script}",
        serde_json::Value::from(last.entry.trim()),
        if last.followed == FollowUp::All { FOLLOWED } else { "" }
    );
    (!script.is_empty() && origin.len() <= LONGEST).then_some(origin)
}

fn read_origin(note: &str) -> Option<(String, FollowUp, Script)> {
    let quoted = &note[note.find('"')?..];
    let mut texts = serde_json::Deserializer::from_str(quoted).into_iter::<String>();
    let (entry, rest) = (texts.next()?.ok()?, &quoted[texts.byte_offset()..]);
    Some((
        entry,
        if rest.starts_with(FOLLOWED) { FollowUp::All } else { FollowUp::Nothing },
        Script::read(rest.trim_start_matches(FOLLOWED).strip_prefix(WITH)?)?,
    ))
}

impl Engine {
    /// The [parts](Engine::parts) of a value that was [kept](Engine::keep).
    pub fn kept_parts(&mut self, name: &str) -> Result<Vec<Part>, Error> {
        self.revive(name).and_then(|kept| self.parts_in(&kept))
    }

    /// What it does to the trackers was done when it was first rolled, and is not done again.
    pub(super) fn reroll_kept(&mut self, name: &str, part: &str) -> Result<Option<Value>, Error> {
        let kept = self.revive(name)?;
        let mut take = self.take_again(&kept, Some(self.place_in(&kept, part)?), false)?;
        let value = self.replay(&kept, &mut take)?.unwrap_or_else(|| kept.value.clone());
        let (taken, title) = (take.tape.take().map(Taken::new), format!("reroll {name}.{part}"));
        let now = Last { value: value.clone(), taken, ..kept };
        self.transaction(|engine| engine.define_as(name, &value.0, origin(&now), &mut take))?;
        take.fixed.clear();
        self.end_turn(&title, Some(&value), take, None);
        let number = self.play.results;
        self.set_last(Some(Rc::new(Last { number, ..now })));
        Ok(Some(value))
    }

    /// A kept value as a result, as though it had just been rolled.
    fn revive(&mut self, name: &str) -> Result<Last, Error> {
        let Some((entry, followed, script)) = self.kept_dice(name).and_then(|kept| read_origin(&kept.note))
        else {
            let error =
                Diagnostic::error(format!("`{}` has no parts: it was not kept from one roll", excerpt(name)));
            return Err(
                self.error(error.hint(format!("roll something, and then type `:keep {}`", excerpt(name))))
            );
        };
        let id = self.workspace.typed_named(name).expect("it has a note");
        let kept = Value(self.request(|machine| machine.global(id, Span::NONE))?);
        let mut take = Take {
            tape: Some(Box::new(Tape::following(script))),
            follows: followed.clone(),
            naming: Naming::AsTheyStand,
            ..Take::default()
        };
        let was_tracing = std::mem::take(&mut self.state.tracing);
        self.state.outside.page = Some(String::new());
        let expression = match entry.strip_prefix("fill ").filter(|path| crate::formats::is_note(path)) {
            Some(path) => self.prepare_page(path).map(Some),
            None => self.prepare(&entry),
        };
        let again = expression.and_then(|expression| {
            expression.map_or(Ok(None), |expression| self.perform(&expression, &mut take))
        });
        (self.state.outside.page, self.state.tracing) = (None, was_tracing);
        match again {
            Ok(Some(value)) if format!("{value:?}") == format!("{kept:?}") => Ok(Last {
                number: 0,
                value,
                entry,
                followed,
                book: take.book,
                it_before: None,
                card: None,
                code: take.code.map(|code| (code, take.naming)),
                taken: take.tape.map(Taken::new),
                changed: Vec::new(),
            }),
            Err(error) if error.kind() != ErrorKind::Script => Err(error),
            _ => {
                let error = Diagnostic::error(format!(
                    "the rolls that made `{name}` no longer give it, so it is left as it is"
                ))
                .note(format!(
                    "`{}`, something that it uses, or `{name}` itself has changed too much since it was kept",
                    excerpt(&entry)
                ));
                Err(self.error(
                    error.hint("load the files that it came from, or change it by hand in the campaign"),
                ))
            }
        }
    }
}
