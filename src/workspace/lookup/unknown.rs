//! Saying why a name means nothing, or too much.

use super::imports::{Imports, Target};
use super::names::Place;
use crate::code::GlobalId;
use crate::diagnostic::{Code, Diagnostic, Remedy, excerpt, is_near_miss, nearest, quoted_list};
use crate::library;
use crate::source::{Span, has_word, slug};
use crate::syntax::CONDITION_HINT;
use crate::workspace::Workspace;
use crate::workspace::global::Scope;
use crate::workspace::unit::Units;

impl Workspace {
    pub fn ambiguous(&self, scope: Scope, name: &str, found: &[GlobalId]) -> Diagnostic {
        const MOST_LISTED: usize = 12;
        let mut error = Diagnostic::error(format!("`{}` fits {} definitions", excerpt(name), found.len()))
            .code(Code::AmbiguousName);
        let mut unique: Vec<String> = Vec::new();
        for &id in found.iter().take(MOST_LISTED) {
            error = error
                .note(format!("one is at {}", self.sources.place(self.global(id).span).unwrap_or_default()));
            unique.extend(self.distinct_name(scope, id));
        }
        match unique.is_empty() {
            true if found.iter().all(|&id| self.property_value(id).is_some()) => {
                error.hint("give each property a name of its own")
            }
            true => error.hint("give each a heading or an `^id` of its own").remedy(Remedy::PickByLine),
            false => error.hint(format!("use a name that fits only one: {}", quoted_list(unique))),
        }
    }

    /// One of its names that means only it here, with its file's in front if need be.
    pub fn distinct_name(&self, scope: Scope, id: GlobalId) -> Option<String> {
        let prefixed = self.prefixes_of(id).map(|prefix| format!("{prefix}:{}", self.global(id).name));
        let own = [&self.global(id).name].into_iter().chain(self.names_of(id));
        let mut names = own.map(|name| name.to_string()).chain(prefixed);
        names.find(|name| self.meaning_at(scope, true, name) == Some(id))
    }

    /// Every global name that could be written here, sorted so that suggestions are repeatable.
    fn visible_names(&self, place: Place<'_>) -> Vec<String> {
        let names_in = |units: Units| {
            units.into_iter().flat_map(|unit| self.unit(unit).names.keys()).map(|name| name.to_string())
        };
        let (own, typed) = match place.scope {
            Scope::Unit(unit) => (Units::from_iter([unit]), None),
            _ => (self.units_within_reach(), Some(self.session.typed.keys())),
        };
        let mut names: Vec<String> = names_in(own).collect();
        names.extend(typed.into_iter().flatten().map(|name| name.to_string()));
        for imports in place.inner.iter().chain([&**self.imports_of(place.scope)]) {
            names.extend(names_in(self.units_in(imports)));
            for (prefix, target) in &imports.prefixes {
                let in_library =
                    library::ENTRIES.iter().filter(|entry| Target::Library(entry.namespace) == *target);
                let members = names_in(self.units_in(&Imports::of(*target)))
                    .chain(in_library.map(|entry| entry.name.to_owned()));
                names.extend(members.map(|member| format!("{prefix}:{member}")));
            }
        }
        names.sort();
        names.dedup();
        names.retain(|name| !crate::syntax::is_pattern(name));
        names.extend(library::ENTRIES.iter().flat_map(|entry| [entry.usual_name(), entry.full_name()]));
        names
    }

    /// The names that code at the top of a file could use and then, for a cell, those in any file that have `part` in them.
    pub fn names_at(&self, scope: Scope, is_cell: bool, part: &str) -> Vec<String> {
        let others = self.index.definitions.keys().filter(|name| is_cell && name.contains(part));
        let mut others: Vec<String> = others.map(|name| name.to_string()).collect();
        others.sort_unstable();
        [self.visible_names(Place { scope, ..Place::PROMPT }), others].concat()
    }

    pub fn names_in_session(&self) -> Vec<String> {
        self.visible_names(Place::PROMPT)
    }

    /// `locals` is left out when there are too many errors to afford a pass over every name for each.
    pub(in crate::workspace) fn unknown(
        &self,
        place: Place<'_>,
        name: &str,
        span: Span,
        locals: Option<Vec<String>>,
    ) -> Diagnostic {
        let error = Diagnostic::error(format!("unknown name `{}`", excerpt(name))).code(Code::UnknownName);
        if let Some((path, _)) = self.lacking(place.scope).next() {
            return error.hint(format!(
                "it may be in `{}`, which was not found; put that beside this file",
                excerpt(path)
            ));
        }
        let Some(mut known) = locals.filter(|_| name.len() <= 200) else { return error };
        if name.contains([' ', '\'', '’'])
            || (name.starts_with(char::is_uppercase)
                && !place.is_script
                && matches!(place.scope, Scope::Unit(unit) if self.unit(unit).page().is_some()))
        {
            return match self.heading_like(place.scope, name).or_else(|| nearest(name, known.iter().map(String::as_str))) {
                Some(heading) => error.hint(format!("did you mean `{heading}`?")).replacing(name, heading),
                None => error.hint(format!("put a list or table under a heading `## {name}`, or write `\\{{` for a brace that is just text")),
            };
        }
        known.extend(self.visible_names(place));
        known.extend(self.tracker_names(name).into_iter().map(str::to_owned));
        known.extend(self.like_in_other_files(place, name));
        if let Some(bare) = name
            .strip_prefix("table-")
            .filter(|bare| !self.meanings(Place { is_script: false, ..place }, bare).is_empty())
        {
            return error.write_instead(bare.to_owned());
        }
        if let Some(difference) = as_subtraction(name, &known) {
            return error
                .hint(format!(
                    "a `-` that touches joins words into one name; to subtract, write `{difference}`"
                ))
                .replacing(name, difference);
        }
        let (prefix, member) =
            name.split_once(':').map_or((None, name), |(prefix, member)| (Some(prefix), member));
        let hint = match (prefix, member, library::named(member).next()) {
            (Some(prefix), _, _) if self.prefix(place, prefix).is_none() => {
                format!(
                    "for a record, put a space after the colon: `{{{prefix}: {member}}}`; for a namespace, declare `ns:{prefix} := \"file.tbl\"`"
                )
            }
            (_, _, Some(entry)) => format!("did you mean `{}`?", entry.full_name()),
            (None, "if" | "then" | "else", _) => return error.hint(CONDITION_HINT),
            (None, "null" | "nil" | "None", _) => {
                return error.hint("nothing is written `()`").replacing(name, "()");
            }
            (None, "True" | "False", _) => return error.write_instead(name.to_lowercase()),
            (None, "d" | "D", _) => {
                return error.hint("write `d6`, or `1d(sides)` when the sides are worked out");
            }
            (None, "for" | "while", _) => {
                return error
                    .hint("repeat with `times(n, f)` or `each(f, items)`, or let a function call itself");
            }
            (None, _, _) => format!("define it with `{name} := …`, or write `\"{name}\"` if it is text"),
            (Some(prefix), _, _) => format!("`{prefix}` defines no `{member}`"),
        };
        let own = known
            .iter()
            .map(String::as_str)
            .filter(|known| library::named(known.rsplit(':').next().unwrap_or(known)).next().is_none());
        if nearest(name, own).is_none() && prefix.is_none() {
            if self.is_argument_of_table(place, span) {
                return error
                    .hint(format!("text goes in quotes: write `\"{name}\"`"))
                    .replacing(name, format!("\"{name}\""));
            }
            let tables = self.tables_called(place, name);
            let offer = || error.clone().hint(format!("did you mean {}?", quoted_list(&tables)));
            match tables[..] {
                [] => {}
                [only] => return offer().replacing(name, only),
                _ => return offer(),
            }
        }
        error.hint(hint).did_you_mean(name, known.iter().map(String::as_str))
    }

    /// The heading of a table, list or section that these words misspell.
    pub fn heading_like(&self, scope: Scope, words: &str) -> Option<&str> {
        let own = if let Scope::Unit(unit) = scope { Some(unit) } else { None };
        let units = own
            .into_iter()
            .chain(self.units_in(self.imports_of(scope)))
            .chain(self.session_units())
            .take(200);
        let titles = units.flat_map(|unit| self.unit(unit).outlines()).flat_map(|outline| &outline.titles);
        titles
            .map(|title| title.as_str())
            .find(|title| slug(title) != slug(words) && is_near_miss(words, title))
    }

    /// A whole vault is sifted cheaply, as this is asked at each key pressed in an editor.
    fn like_in_other_files(&self, place: Place<'_>, name: &str) -> Vec<String> {
        let all = self.index.definitions.keys();
        let like =
            all.filter(|known| known.bytes().next() == name.bytes().next() && is_near_miss(name, known));
        let mut like: Vec<String> = like
            .filter(|known| self.meanings(place, known).len() == 1)
            .map(|known| known.to_string())
            .collect();
        like.sort();
        like
    }

    /// Whether `span` is the whole of an argument, as `swamp` is in `encounter(23, swamp)`.
    fn is_argument_of_table(&self, place: Place<'_>, span: Span) -> bool {
        let Some(file) = self.sources.file(span) else { return false };
        let (before, after) =
            (file.text[..file.range(span).start].trim_end(), file.text[file.range(span).end..].trim_start());
        let Some((call, _)) =
            before.rsplit_once('(').filter(|(_, arguments)| !arguments.contains([')', '<', '{']))
        else {
            return false;
        };
        let callee = &call
            [call.trim_end_matches(|letter: char| letter.is_alphanumeric() || "-_".contains(letter)).len()..];
        let is_table = |id: &GlobalId| id.library_entry().is_none() && self.global(*id).is_table();
        before.ends_with(['(', ','])
            && after.starts_with([')', ','])
            && self.meanings(place, callee).iter().any(is_table)
    }

    /// The tables within reach that have `word` in a name, each by the shortest such name that is its alone.
    fn tables_called(&self, place: Place<'_>, word: &str) -> Vec<&str> {
        const MOST_OFFERED: usize = 5;
        let word = slug(word);
        let mut all = self.index.definitions.keys().chain(self.session.typed.keys());
        let start = &word.as_bytes()[..word.len().min(2)];
        let may_fit = |name: &str| name.as_bytes().windows(2).any(|pair| pair == start);
        if word.len() <= 2 || !all.any(|name| may_fit(name) && has_word(name, &word)) {
            return Vec::new();
        }
        let in_files =
            self.units_within_reach().into_iter().flat_map(|unit| self.unit(unit).globals.iter().copied());
        let tables =
            in_files.chain(self.typed()).filter(|&id| self.global(id).is_table() && !self.is_incidental(id));
        let offer = |id: GlobalId| {
            let names = self.names_of(id).filter(|name| has_word(name, &word));
            names
                .filter(|name| *self.meanings(place, name) == [id])
                .map(|name| &**name)
                .min_by_key(|name| name.len())
        };
        let mut names: Vec<&str> = tables.filter_map(offer).take(1_000).collect();
        names.sort_by_key(|name| name.len());
        names.truncate(MOST_OFFERED);
        names
    }
}

/// `hp-1` as `hp - 1`, if it splits into known names, numbers and dice.
fn as_subtraction(name: &str, known: &[String]) -> Option<String> {
    let is_term = |part: &str| -> bool {
        known.iter().any(|name| name == part)
            || part.bytes().all(|byte| byte.is_ascii_digit())
            || matches!(crate::dice::scan(part), Some(Ok((_, length))) if length == part.len())
    };
    let mut terms: Vec<&str> = Vec::new();
    let mut rest = name;
    while !is_term(rest) {
        let (at, _) = rest.rmatch_indices('-').find(|(at, _)| is_term(&rest[..*at]))?;
        terms.push(&rest[..at]);
        rest = &rest[at + 1..];
    }
    terms.push(rest);
    (terms.len() > 1).then(|| terms.join(" - "))
}
