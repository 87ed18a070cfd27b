//! Carrying out the dice and directions of a result that has been shown as it is written.

use super::Last;
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Error, Value};
use crate::lower::FollowUp;
use crate::printed;

impl Engine {
    /// Carries out the dice and directions in the last result, as [`Engine::set_follow`] would have, as a turn.
    pub fn follow(&mut self) -> Result<Option<Value>, Error> {
        let last = self.last()?;
        if last.followed != FollowUp::All && last.taken.is_none() {
            self.taken(&last)?;
        }
        self.follow_up(&last, FollowUp::All, "follow")?.ok_or_else(|| {
            let nothing = Diagnostic::error("the last result has no dice or directions to carry out");
            self.error(nothing.hint("those are such as `2d4 wolves`, or `roll on Weather`, in a table's row"))
        })
    }

    /// The dice and directions that the last result still has, in its own words, such as `2d4` and `roll on Weather`.
    pub fn directions(&mut self) -> Vec<String> {
        let Ok(last) = self.last() else { return Vec::new() };
        let text: String = last.value.reading().into_iter().map(|(words, _)| words).collect();
        let dice = printed::dice_in_prose(&text).into_iter().map(|(bytes, _)| &text[bytes]);
        let directions = printed::directions(&text);
        let known =
            directions.iter().filter(|own| own.names.is_empty() || self.table_among(&own.names).is_some());
        let all = dice.chain(known.map(|own| &text[own.start..own.end]));
        let left: indexmap::IndexSet<&str> = all.filter(|words| !last.followed.has(words)).collect();
        left.into_iter().map(str::to_owned).collect()
    }

    /// Carries out one of those, as a turn, and gives the result with it in place. Only a row's words can be replaced, so
    /// any others are rolled into the log, and that is given as the second.
    pub fn carry_out(&mut self, words: &str) -> Result<(Option<Value>, Option<String>), Error> {
        let last = self.last()?;
        if let Some(result) = self.follow_up(&last, last.followed.with(words), words)? {
            return Ok((result, None));
        }
        let entry = match (&printed::dice_in_prose(words)[..], &printed::directions(words)[..]) {
            ([(_, dice)], _) => Some(format!("{{{dice}}}")),
            (_, [only]) => {
                self.table_among(&only.names).map(|name| vec![format!("{{{name}}}"); only.count].join("; "))
            }
            _ => None,
        };
        let entry = entry.ok_or_else(|| self.error(Diagnostic::error("this does not say what to roll")))?;
        Ok((None, Some(self.note(&format!("{words}: {entry}"))?)))
    }

    /// There is no answer if it would change nothing.
    fn follow_up(
        &mut self,
        last: &Last,
        follows: FollowUp,
        title: &str,
    ) -> Result<Option<Option<Value>>, Error> {
        if last.followed == follows || last.taken.is_none() {
            return Ok(None);
        }
        let (result, take) = self.roll_again(last, None, follows)?;
        // The same rolls have then made the same changes.
        if result.as_ref().is_some_and(|result| format!("{result:?}") == format!("{:?}", last.value)) {
            self.play.changes.clear();
            return Ok(None);
        }
        self.end_turn(title, result.as_ref(), take, Some(last));
        Ok(Some(result))
    }

    fn table_among<'n>(&self, names: &'n [String]) -> Option<&'n String> {
        names.iter().find(|name| !self.workspace.tables_named(name).is_empty())
    }
}
