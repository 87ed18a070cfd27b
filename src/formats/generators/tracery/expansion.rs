//! The code that expands a rule. A key that is ever pushed has a stack in the memory, in which `true` is its own list.

use super::super::code::{self, recall, remember, text};
use super::super::lists::{DEEPEST, Gives, refusal, too_deep};
use super::modifiers;
use super::rule::{Action, Part};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::source::Span;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

/// Looking for a likely spelling takes a pass over every key.
const MOST_SUGGESTIONS: usize = 50;

#[derive(Default)]
pub struct Expansion<'g> {
    /// The name of each key's table.
    pub names: IndexMap<&'g str, String>,
    /// The keys that are pushed or popped, with whether they are ever popped.
    pub changed: FxHashMap<&'g str, bool>,
    pub modifiers_used: IndexSet<&'static str>,
    pub warnings: Vec<Diagnostic>,
    unknown_keys: usize,
    span: Span,
}

impl Expansion<'_> {
    pub fn rule(&mut self, parts: &[Part], span: Span) -> Gives {
        self.span = span;
        match parts {
            [] => Gives::Text(String::new()),
            [Part::Text(words)] => Gives::Text(words.clone()),
            [only] => self.part(only).map_or_else(Gives::Refused, Gives::Code),
            _ => self.parts(parts).map_or_else(Gives::Refused, Gives::Code),
        }
    }

    fn parts(&mut self, parts: &[Part]) -> Result<String, Diagnostic> {
        parts.iter().map(|part| self.part(part)).collect::<Result<_, _>>().map(code::joined)
    }

    fn part(&mut self, part: &Part) -> Result<String, Diagnostic> {
        let (actions, key, modifiers) = match part {
            Part::Text(words) => return Ok(text(words)),
            Part::Action(action) => return self.action(action),
            Part::Tag { modifiers, .. } if modifiers.len() > DEEPEST => return Err(too_deep(self.span)),
            Part::Tag { actions, key, modifiers } => (actions, key, modifiers),
        };
        let picked = self.pick(key);
        let result = modifiers.iter().try_fold(picked, |given, modifier| self.modified(given, modifier))?;
        if actions.is_empty() {
            return Ok(result);
        }
        let mut steps =
            actions.iter().map(|action| self.action(action)).collect::<Result<Vec<String>, _>>()?;
        steps.push(format!("_tag := {result}"));
        steps.extend(
            actions.iter().filter_map(|action| {
                if let Action::Push(key, _) = action { Some(self.pop(key)) } else { None }
            }),
        );
        Ok(format!("({}; _tag)", steps.join("; ")))
    }

    fn stack(&self, key: &str) -> String {
        recall(&text(key), if self.names.contains_key(key) { "<true>" } else { "<>" })
    }

    fn pop(&self, key: &str) -> String {
        let shorter = "streams:take(_stack, math:max(0, core:length(_stack) - 1))";
        format!("(_stack := {}; {})", self.stack(key), remember(&text(key), shorter))
    }

    fn action(&mut self, action: &Action) -> Result<String, Diagnostic> {
        Ok(match action {
            Action::Run(parts) => format!("({}; \"\")", self.parts(parts)?),
            Action::Pop(key) => self.pop(key),
            Action::Push(key, rules) => {
                let rules = code::vector(
                    rules
                        .iter()
                        .map(|rule| self.parts(rule).map(|code| code::part(key, &code)))
                        .collect::<Result<Vec<String>, _>>()?,
                );
                // What lies under a push matters only if it can come back.
                let under =
                    if self.changed.get(*key) == Some(&true) { self.stack(key) } else { "<>".to_owned() };
                format!("(_rules := {rules}; {})", remember(&text(key), &format!("{under} <:: _rules")))
            }
        })
    }

    fn pick(&mut self, key: &str) -> String {
        let missing = text(&format!("(({key}))"));
        let own = self.names.get(key).map(|name| code::call(name));
        if self.changed.contains_key(key) {
            return format!(
                "(_top := streams:last({}); ((not ?_top) : {missing} (core:type-of(_top) = \"boolean\") : {} \
                 (core:length(_top) = 1) : _top[1] ( ) : tables:pick(_top)))",
                self.stack(key),
                own.as_ref().unwrap_or(&missing)
            );
        }
        own.unwrap_or_else(|| {
            let message = format!("there is no key `{0}`, so this gives `(({0}))`", excerpt(key));
            let warning = Diagnostic::warning(Code::UnknownName, message).at(self.span);
            self.unknown_keys += 1;
            let keys = self.names.keys().copied().take(if self.unknown_keys > MOST_SUGGESTIONS {
                0
            } else {
                usize::MAX
            });
            self.warnings
                .push(warning.hint("add that key, or write `\\\\#` for a plain `#`").did_you_mean(key, keys));
            missing
        })
    }

    fn modified(&mut self, given: String, modifier: &str) -> Result<String, Diagnostic> {
        let call = modifier.split_once('(').and_then(|(name, rest)| Some((name, rest.split_once(')')?.0)));
        let (name, arguments) =
            call.filter(|(name, all)| !name.is_empty() && !all.is_empty()).unwrap_or((modifier, ""));
        if name == "replace" {
            return match arguments.split(',').collect::<Vec<&str>>()[..] {
                [old, new, ..] if !old.is_empty() => {
                    Ok(format!("strings:replace(core:text({given}), {}, {})", text(old), text(new)))
                }
                _ => Err(refusal("`replace` needs two texts", self.span)
                    .hint("write it as in `#key.replace(old,new)#`")),
            };
        }
        if let Some(known) = modifiers::names().find(|known| *known == name) {
            self.modifiers_used.insert(known);
            return Ok(format!("_{known}()({given})"));
        }
        let message = format!("there is no modifier `{0}`, so this adds `((.{0}))`", excerpt(name));
        let hint = "the modifiers are `a`, `s`, `firstS`, `ed`, `capitalize`, `capitalizeAll` and `replace`";
        self.warnings.push(Diagnostic::warning(Code::UnknownName, message).at(self.span).hint(hint));
        Ok(code::joined(vec![given, text(&format!("((.{name}))"))]))
    }
}
