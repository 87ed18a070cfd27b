//! What stands in square brackets: rolls, picks, draws and choices, with their filters.

use super::super::code::{self, either, recall, remember, text};
use super::super::lists::Names;
use super::scan;
use super::tables::{DIRECTORY, handle};
use super::text::{Coded, Place, assigned, is_number, number_or, variable_key};
use crate::diagnostic::{Diagnostic, excerpt};

/// More would make the code of one call deep.
const MOST_FILTERS: usize = 20;

/// Code for a table's name, unless that is plain.
enum Target<'t> {
    Named(&'t str),
    WorkedOut(String),
}

fn is_plain(name: &str) -> bool {
    !name.contains(['{', '['])
}

impl Place<'_> {
    pub fn square(self, inside: &str) -> Coded {
        let pieces = scan::split(inside, ">>");
        let (body, filters) = (pieces[0], &pieces[1..]);
        if let Some(options) = body.strip_prefix('|') {
            let options = if filters.is_empty() { options } else { options.trim_end() };
            let options = scan::split(options, "|").into_iter().map(|option| self.text(option));
            return self.filtered(code::one_of(options.collect::<Result<_, _>>()?), false, filters);
        }
        let Some(call) = body.strip_prefix(['@', '#', '!']) else {
            return self.filtered(self.text(body.trim())?, false, filters);
        };
        let kept = scan::assignment(call);
        let call = kept.map_or(call, |(.., rest)| rest).trim();
        let (call, arguments) = match scan::split_once(call, " with ").filter(|_| !self.has_table(call)) {
            Some((call, arguments)) => (call.trim_end(), scan::split(arguments, ",")),
            None => (call, Vec::new()),
        };
        let (results, are_several) = match &body[..1] {
            "#" => (self.pick(call)?, false),
            sign => self.rolls(call, sign == "!")?,
        };
        let result = self.filtered(self.with_arguments(results, &arguments)?, are_several, filters)?;
        Ok(kept.map_or(result.clone(), |(name, is_silent, _)| assigned(name, is_silent, &result)))
    }

    fn has_table(self, title: &str) -> bool {
        self.known.names.contains_key(&title.to_lowercase())
    }

    fn name_of(self, title: &str) -> String {
        self.known.names.get(&title.to_lowercase()).cloned().unwrap_or_else(|| {
            self.known.reaches_out.set(true);
            Names::usual(title)
        })
    }

    fn target(self, written: &str) -> Result<Target<'_>, Diagnostic> {
        match written.trim() {
            "" => self.refuse("these brackets name no table", "write its name, as in `[@Weather]`"),
            name if scan::starts_with(name.as_bytes(), "deck:") => self.refuse(
                format!("`{}` is a folder of cards, which is not supported", excerpt(name)),
                "write the cards as a table",
            ),
            name if is_plain(name) || self.has_table(name) => Ok(Target::Named(name)),
            name => self.text(name).map(Target::WorkedOut),
        }
    }

    /// Code for the table's handle.
    fn handle(self, target: &Target) -> String {
        match target {
            // Naming the table itself makes a missing one an error that says so.
            Target::Named(title) if !self.has_table(title) => {
                format!("(() :> {}; {}())", code::call(&self.name_of(title)), handle(&self.name_of(title)))
            }
            Target::Named(title) => format!("{}()", handle(&self.name_of(title))),
            Target::WorkedOut(title) => {
                self.known.reaches_out.set(true);
                let missing = code::joined(vec![text("there is no table `"), "_title".into(), text("`")]);
                let found = either(
                    "core:type-of(_found) = \"function\"",
                    "_found",
                    &format!("core:error({missing})"),
                );
                format!(
                    "(_title := strings:trim({title}); _found := {DIRECTORY}()(strings:lower(_title), <>); {found})"
                )
            }
        }
    }

    fn pick(self, call: &str) -> Coded {
        let quoted = call.strip_prefix('"').and_then(|rest| rest.split_once("\" "));
        let (key, title) =
            match (quoted.or(scan::split_once(call, " ")).filter(|_| !self.has_table(call)), self.row) {
                (Some((key, title)), _) => (self.text(key)?, title),
                (None, Some(row)) => (row.to_string(), call),
                (None, None) => {
                    return self.refuse(
                        format!("`[#{}]` does not say which row to pick", excerpt(call)),
                        "put its number or key first",
                    );
                }
            };
        Ok(format!("(_key := {key}; {}(\"pick\", _key))", self.handle(&self.target(title)?)))
    }

    /// Also gives whether the code is for a vector of results.
    fn rolls(self, call: &str, is_drawn: bool) -> Result<(String, bool), Diagnostic> {
        let is_count = |first: &str| {
            first.bytes().all(|byte| byte.is_ascii_digit())
                || (first.starts_with(['{', '[']) && scan::bracketed(first) == Some(first.len()))
        };
        let counted =
            scan::split_once(call, " ").filter(|(first, _)| is_count(first) && !self.has_table(call));
        let Some((first, title)) = counted else {
            return Ok(match self.target(call)? {
                Target::Named(title) if !is_drawn => (code::call(&self.name_of(title)), false),
                target => (self.repeated("1", &target, is_drawn), true),
            });
        };
        let (target, lower) = (self.target(title)?, title.trim().to_lowercase());
        let is_dice = first.bytes().all(|byte| byte.is_ascii_digit() || b"{}!dD+-*/() ".contains(&byte));
        if is_dice || (self.has_table(&lower) && !self.known.endings.contains(&lower)) {
            return Ok((self.repeated(&self.whole_number(first)?, &target, is_drawn), true));
        }
        // `[@{$folk} Names]` rolls on `Elf Names`, and `[@{$count} Names]` several times on `Names`.
        let count = either("_is-count", &format!("math:floor({})", number_or("_first", "0")), "1");
        let name =
            code::joined(vec![either("_is-count", "\"\"", "_first"), text(" "), self.text(title.trim())?]);
        let results = self.repeated(&count, &Target::WorkedOut(name), is_drawn);
        Ok((
            format!("(_first := {}; _is-count := {}; {results})", self.text(first)?, is_number("_first")),
            true,
        ))
    }

    fn repeated(self, count: &str, target: &Target, is_drawn: bool) -> String {
        let times = |once: &str| format!("streams:times(math:max(0, {count}), () :> {once})");
        match target {
            Target::Named(title) if !is_drawn => times(&code::call(&self.name_of(title))),
            _ if !is_drawn => {
                format!("(_table := {}; {})", self.handle(target), times("_table(\"roll\", \"\")"))
            }
            _ => format!(
                "(_table := {}; streams:flatten({}))",
                self.handle(target),
                times("_table(\"draw\", \"\")")
            ),
        }
    }

    fn with_arguments(self, call: String, arguments: &[&str]) -> Coded {
        if arguments.is_empty() {
            return Ok(call);
        }
        let given = code::vector(
            arguments
                .iter()
                .map(|argument| self.text(argument.trim()))
                .collect::<Result<Vec<String>, _>>()?,
        );
        let keys = || (1..=arguments.len()).map(|position| (position, variable_key(&position.to_string())));
        let set = |from: &str| {
            keys().map(|(at, key)| remember(&key, &format!("{from}[{at}]")) + "; ").collect::<String>()
        };
        let earlier = code::vector(keys().map(|(_, key)| recall(&key, "\"\"")));
        Ok(format!(
            "(_given := {given}; _earlier := {earlier}; {}_called := {call}; {}_called)",
            set("_given"),
            set("_earlier")
        ))
    }

    fn filtered(self, result: String, are_several: bool, filters: &[&str]) -> Coded {
        if filters.len() > MOST_FILTERS {
            return self
                .refuse(format!("this has more than the limit of {MOST_FILTERS} filters"), "take some out");
        }
        if filters.is_empty() && !are_several {
            return Ok(result);
        }
        let mut all = if are_several { result } else { code::vector([result]) };
        for filter in filters.iter().map(|filter| filter.trim()) {
            let (name, argument) = filter
                .split_once(char::is_whitespace)
                .map_or((filter, ""), |(name, rest)| (name, rest.trim()));
            let each = |change: &str| format!("streams:vector(core:map((_item) :> {change}, {all}))");
            all = match &*name.to_ascii_lowercase() {
                "bold" | "italic" | "underline" => continue,
                "sort" => format!("streams:sort-by((_item) :> strings:lower(core:text(_item)), {all})"),
                "upper" => each("strings:upper(core:text(_item))"),
                "lower" => each("strings:lower(core:text(_item))"),
                "proper" => each(
                    "strings:string-join(\" \", core:map((_word) :> strings:capitalize(_word), strings:string-split(core:text(_item), \" \")))",
                ),
                "implode" => {
                    let glue = self.text(if argument.is_empty() {
                        ", "
                    } else {
                        scan::unquoted(argument).unwrap_or(argument)
                    })?;
                    code::vector([format!("(_items := {all}; strings:string-join({glue}, _items))")])
                }
                _ => {
                    let hint = "the filters are `sort`, `implode`, `upper`, `lower`, `proper`, `bold`, `italic` and `underline`";
                    return self.refuse(format!("the filter `{}` is not supported", excerpt(name)), hint);
                }
            };
        }
        Ok(format!("strings:string-join(\"\", {all})"))
    }
}
