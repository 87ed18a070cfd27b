//! What a hole can say besides code: a choice, a range, a heading as typed, a test, or a name for any of those.

use super::ast::{Argument, Expr, Ident, Kind, Part, Row, Statement};
use super::changes::{after_when, thing, with_words_joined};
use super::{Input, is_word, parse, sequence};
use crate::diagnostic::{Code, Diagnostic};
use crate::number::Number;
use crate::source::{Span, nfc};
use std::ops::Range;

const DEEPEST: usize = 40;

/// The length of the `{…}` that `text` starts with. Strings inside it may have holes of their own.
pub fn braces_length(text: &str) -> Option<usize> {
    let mut open: Vec<u8> = Vec::new();
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        let in_string: bool = open.last() == Some(&b'"');
        match byte {
            b'\\' if in_string || text[at + 1..].starts_with(['{', '}', '"']) => _ = bytes.next(),
            b'"' if in_string => _ = open.pop(),
            b'{' | b'"' => open.push(byte),
            b'}' if !in_string => _ = open.pop(),
            _ => {}
        }
        if open.is_empty() {
            return Some(at + 1);
        }
    }
    None
}

/// `start` is the span offset of what is between the braces, or 0. A test is given as a call of `if`, `else` or `when`.
pub fn parse_hole(inside: &str, start: u32) -> Result<Expr, Diagnostic> {
    Hole { text: inside, start, depth: 0 }.expr()
}

/// Whether the lexer must leave it whole.
pub(super) fn is_prose(inside: &str) -> bool {
    !matches!(Hole { text: inside, start: 0, depth: 0 }.form(), Form::Code)
}

/// Where a last `^3` or `^{…}` starts. Obsidian's ids have six letters or digits.
pub fn weight_start(text: &str) -> Option<usize> {
    let text = text.trim_end();
    let mut carets = text.rmatch_indices('^').take(8).map(|(at, _)| (at, &text[at + 1..]));
    let is_number = |weight: &str| {
        weight.len() < 6
            && weight.chars().all(|mark| mark.is_ascii_digit() || mark == '.')
            && weight.parse::<f64>().is_ok()
    };
    let is_weight = |weight: &str| {
        is_number(weight) || (weight.starts_with('{') && braces_length(weight) == Some(weight.len()))
    };
    carets.find(|(at, weight)| is_weight(weight) && !text[..*at].ends_with('\\')).map(|(at, _)| at)
}

#[derive(Clone, Copy)]
struct Hole<'h> {
    text: &'h str,
    start: u32,
    depth: usize,
}

enum Form<'h> {
    Code,
    Choice(Vec<usize>),
    Range(i64, i64),
    Heading,
    Test(&'static str, Hole<'h>),
    Definition(Hole<'h>, Hole<'h>),
}

impl<'h> Hole<'h> {
    fn part(self, bytes: Range<usize>) -> Hole<'h> {
        let start = if self.start == 0 { 0 } else { self.start + bytes.start as u32 };
        Hole { text: &self.text[bytes], start, ..self }
    }

    fn after(self, length: usize) -> Hole<'h> {
        self.part(length..self.text.len())
    }

    fn trimmed(self) -> Hole<'h> {
        let end = self.text.trim_end().len();
        self.part(end - self.text.trim().len()..end)
    }

    /// Without any braces that stand round all of it.
    fn unwrapped(self) -> Option<Hole<'h>> {
        let whole = self.trimmed();
        (whole.text.starts_with('{') && braces_length(whole.text) == Some(whole.text.len()))
            .then(|| whole.part(1..whole.text.len() - 1))
    }

    fn span(self) -> Span {
        if self.start == 0 { Span::NONE } else { Span::new(self.start, self.start + self.text.len() as u32) }
    }

    fn form(self) -> Form<'h> {
        let whole = self.trimmed();
        let (word, rest) =
            whole.text.strip_prefix("else").map_or(("if", whole.text), |rest| ("else", rest.trim_start()));
        if let Some(test) = rest.strip_prefix("if").filter(|test| test.starts_with(char::is_whitespace)) {
            return Form::Test(word, whole.after(whole.text.len() - test.len()));
        }
        if let Some(test) = after_when(whole.text) {
            return Form::Test("when", whole.after(whole.text.len() - test.len()));
        }
        if let Some((name, _)) = whole.text.split_once(":=").filter(|(name, _)| is_word(name.trim())) {
            let value = whole.after(name.len() + 2).trimmed();
            let inner = value.unwrapped().filter(|inner| {
                matches!(inner.simple_form(), Form::Choice(_) | Form::Range(..) | Form::Heading)
            });
            let is_prose = inner.is_some()
                || (!matches!(value.simple_form(), Form::Code) && at_top(value.text, b';').is_empty());
            return match is_prose {
                true => Form::Definition(whole.part(0..name.len()).trimmed(), inner.unwrap_or(value)),
                false => Form::Code,
            };
        }
        self.simple_form()
    }

    fn simple_form(self) -> Form<'h> {
        let (bars, text) = (at_top(self.text, b'|'), self.text.trim());
        if !bars.is_empty() {
            return Form::Choice(bars);
        }
        let ends = text.split_once("..").or_else(|| text.split_once(['-', '‐', '‑', '–', '—', '−']));
        let number = |end: &str| end.trim().parse::<i32>().ok().map(i64::from);
        match ends.map(|(low, high)| (number(low), number(high))) {
            Some((Some(low), Some(high))) if low < high => Form::Range(low, high),
            _ if thing(text).is_none() && is_heading(text) => Form::Heading,
            _ => Form::Code,
        }
    }

    fn expr(self) -> Result<Expr, Diagnostic> {
        if self.depth > DEEPEST {
            let error =
                Diagnostic::limit(format!("these choices nest deeper than the limit of {DEEPEST} levels"));
            return Err(error.at(self.span()).hint("put some of them in a list of their own"));
        }
        let (inner, span) = (Hole { depth: self.depth + 1, ..self }, self.trimmed().span());
        let kind = match inner.form() {
            Form::Code if ["+=", "-=", ":="].iter().any(|mark| self.text.contains(mark)) => {
                return self.wordy_code();
            }
            Form::Code => return self.code(),
            Form::Choice(bars) => {
                Kind::Choice(inner.alternatives(&bars).map(Hole::row).collect::<Result<_, _>>()?)
            }
            // It is named, so that it is a part which reads as it was written.
            Form::Range(low, high) => {
                let dice = format!("d{} + ({})", high - low + 1, low - 1);
                let name = Ident { name: self.text.trim().into(), span: Span::NONE };
                let value = Statement::Expr(Expr::new(Kind::Name(name.name.clone()), Span::NONE));
                Kind::Block(vec![
                    Statement::Define(name, Hole { text: &dice, start: 0, depth: 0 }.code()?),
                    value,
                ])
            }
            Form::Heading => {
                Kind::Name(nfc(&self.text.split_whitespace().collect::<Vec<&str>>().join(" ")).into())
            }
            Form::Test(word, test) => Kind::Call(
                Box::new(Expr::new(Kind::Name(word.into()), Span::NONE)),
                vec![Argument { option: None, value: test.wordy_code()? }],
            ),
            Form::Definition(name, value) => Kind::Block(vec![Statement::Define(
                Ident { name: nfc(name.text).into(), span: name.span() },
                value.expr()?,
            )]),
        };
        Ok(Expr::new(kind, span))
    }

    /// In a test or a change, a name may be several words.
    fn wordy_code(self) -> Result<Expr, Diagnostic> {
        self.code()
            .or_else(|error| Hole { text: &with_words_joined(self.text), ..self }.code().or(Err(error)))
    }

    fn code(self) -> Result<Expr, Diagnostic> {
        match parse(Input::plain(self.text, self.start))? {
            statements if statements.is_empty() => Err(Diagnostic::error("these braces are empty")
                .at(self.span())
                .hint("put something to roll in them, or write `\\{\\}` for text")),
            statements => Ok(sequence(statements, self.span())),
        }
    }

    /// A bar with a space on both sides loses them, and so does the brace next to it.
    fn alternatives(self, bars: &[usize]) -> impl Iterator<Item = Hole<'h>> {
        let is_spaced = move |bar: usize| {
            self.text[..bar].ends_with(char::is_whitespace)
                && self.text[bar + 1..].starts_with(char::is_whitespace)
        };
        (0..=bars.len()).map(move |index| {
            let (before, after) = (index.checked_sub(1).map(|last| bars[last]), bars.get(index).copied());
            let mut own = self.part(before.map_or(0, |bar| bar + 1)..after.unwrap_or(self.text.len()));
            if before.or(after).is_some_and(is_spaced) {
                own = own.after(own.text.len() - own.text.trim_start().len());
            }
            if after.or(before).is_some_and(is_spaced) { own.part(0..own.text.trim_end().len()) } else { own }
        })
    }

    fn row(self) -> Result<Row, Diagnostic> {
        let Some(caret) = weight_start(self.text) else {
            return Ok(Row { guards: Vec::new(), result: self.words()?, span: self.span() });
        };
        let weight = self.after(caret + 1);
        let result = self.part(0..self.text[..caret].trim_end().len()).words()?;
        Ok(Row { guards: vec![weight.unwrapped().unwrap_or(weight).code()?], result, span: self.span() })
    }

    /// Text, which may hold holes. One that is only a number or a hole gives that.
    fn words(self) -> Result<Expr, Diagnostic> {
        if let Some(number) = self.text.parse::<i64>().ok().filter(|number| number.to_string() == self.text) {
            return Ok(Expr::new(Kind::Number(Number::Small(number)), self.span()));
        }
        let (mut parts, mut words, mut rest) = (Vec::new(), String::new(), self);
        while let Some(at) = rest.text.find(['{', '\\']) {
            words += &rest.text[..at];
            rest = rest.after(at);
            if let Some(escaped) = rest.text.strip_prefix('\\') {
                let mark = escaped.chars().next().filter(|mark| "{}|^\"n".contains(*mark));
                words.push(mark.map_or('\\', |mark| if mark == 'n' { '\n' } else { mark }));
                rest = rest.after(1 + usize::from(mark.is_some()));
                continue;
            }
            let unclosed =
                || Diagnostic::error("this `{` is never closed").at(rest.span()).hint("end it with `}`");
            let length = braces_length(rest.text).ok_or_else(unclosed)?;
            let hole = rest.part(1..length - 1);
            if rest.text.len() == length && at == 0 && parts.is_empty() && is_record(hole.text) {
                return Err(joins(self.span()));
            }
            parts.extend([Part::Text(std::mem::take(&mut words).into()), Part::Hole(hole.expr()?)]);
            rest = rest.after(length);
        }
        if self.text.trim_start().starts_with("<|") {
            return Err(joins(self.span()));
        }
        words += rest.text;
        if parts.is_empty() {
            return Ok(Expr::new(Kind::Text(words.into()), self.span()));
        }
        parts.push(Part::Text(words.into()));
        parts.retain(|part| !matches!(part, Part::Text(words) if words.is_empty()));
        Ok(Expr::new(Kind::Template(parts), self.span()))
    }
}

pub fn joins(span: Span) -> Diagnostic {
    Diagnostic::error("a `|` in a hole chooses between texts, as in `{red|tan}`").at(span).code(Code::BrokenCell).hint(
        "to join two values, put brackets round them: `{(a | b)}`; to choose between them, write `{pick(<a, b>)}`",
    )
}

fn is_record(inside: &str) -> bool {
    inside.split_once(": ").is_some_and(|(key, _)| is_word(key.trim()))
}

/// Several words, or one with an apostrophe in it. Those that could be code count only if they start as a sentence does.
fn is_heading(text: &str) -> bool {
    let is_words = text.len() <= 200
        && text.chars().all(|letter| {
            unicode_ident::is_xid_continue(letter) || letter.is_whitespace() || "-'’&".contains(letter)
        })
        && text.contains(char::is_alphabetic)
        && text
            .trim_end_matches('\'')
            .contains(|letter: char| letter.is_whitespace() || "'’".contains(letter))
        && !text.contains(" -")
        && !text.contains("- ");
    let is_sentence =
        text.starts_with(char::is_uppercase) && text.chars().nth(1).is_some_and(char::is_lowercase);
    is_words && (is_sentence || parse(Input::plain(text, 0)).is_err())
}

/// Where the mark stands outside all brackets and quotes.
fn at_top(text: &str, mark: u8) -> Vec<usize> {
    let (mut found, mut depth, mut in_string, mut at) = (Vec::new(), 0_usize, false, 0);
    while at < text.len() {
        match &text.as_bytes()[at..] {
            [b'\\', ..] => at += 1,
            [b'{', ..] => at += braces_length(&text[at..]).map_or(text.len(), |length| length - 1),
            [b'"', ..] => in_string = !in_string,
            _ if in_string => {}
            [b'<', b'|', ..] => (depth, at) = (depth + 1, at + 1),
            [b'|', b'>', ..] if depth > 0 => (depth, at) = (depth - 1, at + 1),
            [b'(' | b'[', ..] => depth += 1,
            [b')' | b']', ..] => depth = depth.saturating_sub(1),
            [byte, ..] if *byte == mark && depth == 0 => found.push(at),
            _ => {}
        }
        at += 1;
    }
    found
}
