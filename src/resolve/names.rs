//! Finding the global that a name means, and saying why when there is none.

use super::{Global, Origin};
use super::{Imports, LIBRARY, ModuleId, Namespace, Program, SESSION, library};
use crate::code::GlobalId;
use crate::diagnostic::{Diagnostic, excerpt, quoted_list};
use crate::syntax::CONDITION_HINT;

impl Program {
    fn own(&self, module: ModuleId, name: &str) -> &[GlobalId] {
        self.module(module).names.get(name).map_or(&[], |found| found)
    }

    /// What the files that `imports` uses call `name`.
    fn used(&self, imports: &Imports, name: &str) -> Vec<GlobalId> {
        imports.uses.iter().flat_map(|&module| self.own(module, name)).copied().collect()
    }

    /// Every definition in a file that `name` could mean here. `inner` holds the imports of enclosing blocks.
    pub(super) fn candidates(&self, module: ModuleId, inner: &[Imports], name: &str) -> Vec<GlobalId> {
        if let Some((prefix, member)) = name.split_once(':') {
            return match self.prefix(module, inner, prefix) {
                Some(Namespace::File(file)) => self.own(file, member).to_vec(),
                _ => Vec::new(),
            };
        }
        let nearest =
            inner.iter().rev().map(|imports| self.used(imports, name)).find(|found| !found.is_empty());
        nearest.unwrap_or_else(|| match self.own(module, name) {
            [] => self.used(&self.module(module).imports, name),
            own => own.to_vec(),
        })
    }

    fn prefix(&self, module: ModuleId, inner: &[Imports], prefix: &str) -> Option<Namespace> {
        let scopes = inner.iter().rev().chain([&self.module(module).imports]);
        let declared =
            scopes.flat_map(|imports| imports.prefixes.iter().rev()).find(|(name, _)| &**name == prefix);
        declared
            .map(|(_, namespace)| *namespace)
            .or_else(|| library::namespace(prefix).map(Namespace::Library))
    }

    pub(super) fn find(
        &mut self,
        module: ModuleId,
        inner: &[Imports],
        name: &str,
    ) -> Result<Option<GlobalId>, Diagnostic> {
        match self.candidates(module, inner, name).as_slice() {
            [] => {}
            [only] => return Ok(Some(self.global(*only).replaced_by.unwrap_or(*only))),
            several => return Err(self.ambiguous(name, several)),
        }
        let entry = match name.split_once(':') {
            None => library::find(None, name),
            Some((prefix, member)) => match self.prefix(module, inner, prefix) {
                Some(Namespace::Library(namespace)) => library::find(Some(namespace), member),
                _ => None,
            },
        };
        Ok(entry.map(|entry| self.library_global(entry)))
    }

    /// What `name` means in an entry typed at a prompt.
    pub fn expect_in_session(&mut self, name: &str) -> Result<GlobalId, Diagnostic> {
        self.find(SESSION, &[], name)?.ok_or_else(|| self.unknown(SESSION, &[], name, Vec::new()))
    }

    /// The first definition of `name` that a file or an entry offers to a prompt.
    pub fn defined_in_session(&self, name: &str) -> Option<GlobalId> {
        self.candidates(SESSION, &[], name).first().copied()
    }

    /// The first name that reaches only this global from a prompt.
    pub fn unique_name(&self, id: GlobalId) -> Option<String> {
        let global = self.global(id);
        let names: Vec<&str> = match &global.origin {
            Origin::Printed(table) => table.names.iter().map(String::as_str).collect(),
            _ => vec![&global.name],
        };
        names.into_iter().find(|name| self.candidates(SESSION, &[], name) == [id]).map(str::to_owned)
    }

    pub fn ambiguous(&self, name: &str, found: &[GlobalId]) -> Diagnostic {
        const MOST_LISTED: usize = 12;
        let mut error = Diagnostic::error(format!("`{}` fits {} definitions", excerpt(name), found.len()))
            .code("ambiguous-name");
        let mut unique: Vec<&str> = Vec::new();
        for global in found.iter().take(MOST_LISTED).map(|&id| self.global(id)) {
            error = error.note(format!("one is at {}", self.sources.place(global.span).unwrap_or_default()));
            unique.extend(self.distinct_name(global, found));
        }
        error.hint(match unique.is_empty() {
            true => format!("import one file under a prefix, `ns:p := \"file\"`, and write `p:{name}`; on the command line, `FILE:LINE` picks a table"),
            false => format!("use a name that fits only one: {}", quoted_list(unique)),
        })
    }

    fn distinct_name<'a>(&self, global: &'a Global, rivals: &[GlobalId]) -> Option<&'a str> {
        let Origin::Printed(table) = &global.origin else { return None };
        let elsewhere = |name: &str| -> bool {
            rivals
                .iter()
                .map(|&id| self.global(id).module)
                .any(|module| module != global.module && !self.own(module, name).is_empty())
        };
        table
            .names
            .iter()
            .map(String::as_str)
            .find(|name| self.own(global.module, name).len() == 1 && !elsewhere(name))
    }

    /// Every global name that could be written here, sorted so that suggestions are repeatable.
    pub(super) fn visible_names(&self, module: ModuleId, inner: &[Imports]) -> Vec<String> {
        let names_of = |module: ModuleId| self.module(module).names.keys().map(|name| name.to_string());
        let mut names: Vec<String> = names_of(module).collect();
        for imports in inner.iter().chain([&self.module(module).imports]) {
            names.extend(imports.uses.iter().flat_map(|&used| names_of(used)));
            for (prefix, namespace) in &imports.prefixes {
                let members: Vec<String> = match *namespace {
                    Namespace::File(file) => names_of(file).collect(),
                    Namespace::Library(wanted) => library::ENTRIES
                        .iter()
                        .filter(|entry| entry.namespace == wanted)
                        .map(|entry| entry.name.to_owned())
                        .collect(),
                };
                names.extend(members.iter().map(|member| format!("{prefix}:{member}")));
            }
        }
        names.sort();
        names.extend(library::ENTRIES.iter().flat_map(|entry| [entry.usual_name(), entry.full_name()]));
        names
    }

    pub fn names_in_session(&self) -> Vec<String> {
        self.visible_names(SESSION, &[])
    }

    pub(super) fn unknown(
        &self,
        module: ModuleId,
        inner: &[Imports],
        name: &str,
        locals: Vec<String>,
    ) -> Diagnostic {
        let error = Diagnostic::error(format!("unknown name `{}`", excerpt(name))).code("unknown-name");
        // Suggestions cost a pass over every name, which a file full of errors cannot afford.
        if self.problems.len() > 100 || module == LIBRARY || name.len() > 200 {
            return error;
        }
        let mut known = locals;
        known.extend(self.visible_names(module, inner));
        if let Some(difference) = as_subtraction(name, &known) {
            return error.hint(format!(
                "a `-` that touches joins words into one name; to subtract, write `{difference}`"
            ));
        }
        let (prefix, member) =
            name.split_once(':').map_or((None, name), |(prefix, member)| (Some(prefix), member));
        let hint = match (prefix, member, library::named(member).next()) {
            (Some(prefix), _, _) if self.prefix(module, inner, prefix).is_none() => {
                format!(
                    "for a record, put a space after the colon: `{{{prefix}: {member}}}`; for a namespace, declare `ns:{prefix} := \"file.tbl\"`"
                )
            }
            (_, _, Some(entry)) => format!("did you mean `{}`?", entry.full_name()),
            (None, "if" | "then" | "else", _) => return error.hint(CONDITION_HINT),
            (None, "null" | "nil" | "None", _) => return error.hint("nothing is written `()`"),
            (None, "True" | "False", _) => return error.hint(format!("write `{}`", name.to_lowercase())),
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
        error.hint(hint).did_you_mean(name, known.iter().map(String::as_str))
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
