//! Code that is allowed, but is probably not what its author meant.

use super::scope::Lowerer;
use crate::code::{Name, Node, Part, TestedWords};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast::{Expr, Kind};

impl Lowerer<'_> {
    /// `8d6//2` divides in some dice rollers, and here starts a comment.
    pub(super) fn warn_of_division_comment(&mut self, dice: Span) {
        let Some(file) = self.outer.sources().file(dice) else { return };
        let after = &file.text[file.range(dice).end..];
        let near = after[..after.floor_char_boundary(40)].lines().next().unwrap_or("");
        let Some((between, comment)) = near.split_once("//") else { return };
        let is_arithmetic = between.chars().all(|mark| mark.is_ascii_digit() || " +-*)".contains(mark));
        let rest = comment.trim_start().strip_prefix(|digit: char| digit.is_ascii_digit());
        let rest =
            rest.map(|rest| rest.trim_start_matches(|digit: char| digit.is_ascii_digit()).trim_start());
        if is_arithmetic && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([';', ')', '}', '+']))
        {
            let start = dice.end + between.len() as u32;
            let warning =
                Diagnostic::warning(Code::DivisionComment, "`//` starts a comment, so nothing is divided");
            self.faults.push(
                warning
                    .at(Span::new(start, start + 2))
                    .hint("to divide and round down, write `floor(8d6 / 2)`"),
            );
        }
    }

    /// A table of several columns, named among other words.
    pub(super) fn warn_of_records_in_text(&mut self, parts: &[Part]) {
        let has_words =
            parts.iter().any(|part| matches!(part, Part::Text(text) if text.contains(char::is_alphabetic)));
        for part in parts.iter().filter(|_| self.options.lint && has_words) {
            if let Part::Hole(hole) = part
                && let Node::Call(call) = &hole.node
                && let Node::Global(id, name) = call.callee
                && let Some(field) = self.outer.first_field(id)
            {
                let (written, name) = (self.source(hole.span), self.source(name));
                let call = if written.ends_with(')') { written } else { format!("{name}()") };
                let warning = Diagnostic::warning(
                    Code::RecordInText,
                    format!("`{name}` gives a whole record, braces and all"),
                );
                let hint =
                    format!("take one of its fields, as in `{{{call}.{}}}`", crate::source::slug(&field));
                self.faults.push(warning.at(hole.span).hint(hint));
            }
        }
    }

    /// Lowers a table's weights, and gives the texts that they compare the local names so far with.
    pub(super) fn noting_tested_words<T>(
        &mut self,
        weights: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<TestedWords>) {
        let (outer, locals) = (self.tested_words.replace(Vec::new()), self.locals.len());
        let lowered = weights(self);
        let mut noted = std::mem::replace(&mut self.tested_words, outer).unwrap_or_default();
        noted.retain(|(local, ..)| *local < locals && !self.locals[*local].deferred);
        noted.sort_by_key(|(local, ..)| *local);
        let by_name = noted.chunk_by(|left, right| left.0 == right.0).map(|same| TestedWords {
            name: self.use_local(same[0].0, Span::NONE),
            words: same.iter().map(|(_, word, span)| (word.clone(), *span)).collect(),
        });
        (lowered, by_name.collect())
    }

    /// Notes `terrain = "swamp"` and `terrain in <"bog", "fen">`.
    pub(super) fn note_tested_words(&mut self, name: &Expr, words: &Expr) {
        let (Some(_), Kind::Name(name)) = (&self.tested_words, &name.bare().kind) else { return };
        let Some(local) = self.local(name) else { return };
        let words = match &words.bare().kind {
            Kind::Vector(items) | Kind::Set(items) => items,
            _ => std::slice::from_ref(words.bare()),
        };
        let text = |word: &Expr| -> Option<(usize, Name, Span)> {
            if let Kind::Text(text) = &word.kind { Some((local, text.clone(), word.span)) } else { None }
        };
        self.tested_words.iter_mut().for_each(|noted| noted.extend(words.iter().filter_map(text)));
    }
}
