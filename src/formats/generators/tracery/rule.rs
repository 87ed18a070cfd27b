//! The parts of one rule, cut as Tracery cuts them.

use super::super::lists::{DEEPEST, refusal, too_deep};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::source::Span;

pub enum Part<'r> {
    Text(String),
    Tag { actions: Vec<Action<'r>>, key: &'r str, modifiers: Vec<&'r str> },
    Action(Action<'r>),
}

pub enum Action<'r> {
    Push(&'r str, Vec<Vec<Part<'r>>>),
    Pop(&'r str),
    /// It is expanded only for its pushes.
    Run(Vec<Part<'r>>),
}

enum Section<'r> {
    Text(&'r str),
    Tag(&'r str),
    Action(&'r str),
}

pub fn parse(rule: &str, span: Span) -> Result<Vec<Part<'_>>, Diagnostic> {
    if let Some(picture) = ["{svg ", "{img "].into_iter().find(|mark| rule.contains(mark)) {
        return Err(refusal(format!("`{picture}…}}` makes a picture, which is not supported"), span)
            .hint("take it out of this rule"));
    }
    parts(rule, span, 0)
}

fn parts(rule: &str, span: Span, depth: usize) -> Result<Vec<Part<'_>>, Diagnostic> {
    if depth > DEEPEST {
        return Err(too_deep(span));
    }
    let part = |section| match section {
        Section::Text(text) => Ok(Part::Text(unescaped(text))),
        Section::Tag(inside) => tag(inside, span, depth),
        Section::Action(inside) => action(inside, span, depth).map(Part::Action),
    };
    sections(rule).into_iter().map(part).collect()
}

fn tag(inside: &str, span: Span, depth: usize) -> Result<Part<'_>, Diagnostic> {
    let (mut actions, mut main) = (Vec::new(), None);
    for section in sections(inside) {
        match section {
            Section::Action(inside) | Section::Tag(inside) => actions.push(action(inside, span, depth)?),
            Section::Text(text) if main.is_none() => main = Some(text),
            Section::Text(_) => {
                return Err(refusal(format!("`#{}#` names more than one key", excerpt(inside)), span)
                    .hint("put every `[…]` before the key, or write `\\\\#` for a plain `#`"));
            }
        }
    }
    let mut words = main.unwrap_or("undefined").split('.');
    Ok(Part::Tag { actions, key: words.next().unwrap_or_default(), modifiers: words.collect() })
}

fn action(inside: &str, span: Span, depth: usize) -> Result<Action<'_>, Diagnostic> {
    let mut sides = inside.split(':');
    Ok(match (sides.next().unwrap_or_default(), sides.next()) {
        (_, None) => Action::Run(parts(inside, span, depth + 1)?),
        (key, Some("POP")) => Action::Pop(key),
        (key, Some(rules)) => Action::Push(
            key,
            rules.split(',').map(|rule| parts(rule, span, depth + 1)).collect::<Result<_, _>>()?,
        ),
    })
}

/// A `#` or `[` that is never closed vanishes, and what follows it is text.
fn sections(rule: &str) -> Vec<Section<'_>> {
    let (mut found, mut start, mut depth, mut is_in_tag) = (Vec::new(), 0, 0_isize, false);
    let mut bytes = rule.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        let section = match byte {
            b'\\' => bytes.next().and(None),
            b'[' => {
                depth += 1;
                (depth == 1 && !is_in_tag).then(|| Section::Text(&rule[start..at]))
            }
            b']' => {
                depth -= 1;
                (depth == 0 && !is_in_tag).then(|| Section::Action(&rule[start..at]))
            }
            b'#' if depth == 0 => {
                is_in_tag = !is_in_tag;
                Some(if is_in_tag { Section::Text(&rule[start..at]) } else { Section::Tag(&rule[start..at]) })
            }
            _ => None,
        };
        if let Some(section) = section {
            found.push(section);
            start = at + 1;
        }
    }
    found.push(Section::Text(&rule[start..]));
    found.retain(|section| !matches!(section, Section::Text("")));
    found
}

fn unescaped(text: &str) -> String {
    let mut letters = text.chars();
    std::iter::from_fn(|| {
        letters.next().and_then(|letter| if letter == '\\' { letters.next() } else { Some(letter) })
    })
    .collect()
}

/// Visits each key that is pushed or popped, with whether it is popped there.
pub fn visit_changed<'r>(parts: &[Part<'r>], visit: &mut impl FnMut(&'r str, bool)) {
    for part in parts {
        let actions = match part {
            Part::Text(_) => &[],
            Part::Tag { actions, .. } => &actions[..],
            Part::Action(action) => std::slice::from_ref(action),
        };
        for action in actions {
            match action {
                Action::Push(key, rules) => {
                    visit(key, matches!(part, Part::Tag { .. }));
                    rules.iter().for_each(|rule| visit_changed(rule, visit));
                }
                Action::Pop(key) => visit(key, true),
                Action::Run(rule) => visit_changed(rule, visit),
            }
        }
    }
}
