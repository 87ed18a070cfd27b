//! What stands in braces: dice, arithmetic and variables.

use super::super::code::{either, text};
use super::scan;
use super::text::{Coded, Place, assigned};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::number::Number;

pub struct Value {
    pub code: String,
    pub is_number: bool,
}

impl Value {
    fn number(code: String) -> Value {
        Value { code, is_number: true }
    }

    fn any(code: String) -> Value {
        Value { code, is_number: false }
    }

    /// A variable that has not been set counts as 0.
    pub fn into_number(self) -> String {
        match self.is_number {
            true => self.code,
            false => {
                let number = either("_digits = \"\"", "0", "strings:parse-number(_digits)");
                format!("(_digits := strings:trim(core:text({})); {number})", self.code)
            }
        }
    }
}

struct Parser<'p> {
    whole: &'p str,
    rest: &'p str,
}

type Parsed = Result<Value, Diagnostic>;

impl Place<'_> {
    pub fn braces(self, inside: &str) -> Parsed {
        let (inner, sum) = (self.deeper()?, inside.trim().trim_start_matches('!'));
        if let Some((name, is_silent, value)) = scan::assignment(sum) {
            return Ok(Value::any(assigned(name, is_silent, &inner.braces(value)?.code)));
        }
        let mut parser = Parser { whole: inside, rest: sum };
        let value = parser.sum(inner)?;
        if parser.rest.trim().is_empty() { Ok(value) } else { parser.stuck(self) }
    }

    pub fn whole_number(self, sum: &str) -> Coded {
        Ok(format!("math:floor({})", self.braces(sum)?.into_number()))
    }
}

impl<'p> Parser<'p> {
    fn stuck(&self, place: Place) -> Parsed {
        let message = format!("`{{{}}}` cannot be worked out", excerpt(self.whole));
        place.refuse(message, "braces take dice, numbers, variables and `+ - * / ^`; write `\\{` for text")
    }

    fn take(&mut self, marks: &[char]) -> Option<char> {
        self.rest = self.rest.trim_start();
        let mark = self.rest.chars().next().filter(|first| marks.contains(first))?;
        self.rest = &self.rest[1..];
        Some(mark)
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'p str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|letter| !fits(letter)).unwrap_or(self.rest.len()));
        taken
    }

    /// Our operators bind as theirs do, so one flat chain will do.
    fn sum(&mut self, place: Place) -> Parsed {
        let mut code = String::new();
        loop {
            while let Some(sign) = self.take(&['-', '+']) {
                code += if sign == '-' { "- " } else { "" };
            }
            let term = self.dice(place)?;
            match self.take(&['+', '-', '*', '/', '^']) {
                Some(operator) => code += &format!("{} {operator} ", term.into_number()),
                None if code.is_empty() => return Ok(term),
                None => return Ok(Value::number(format!("({code}{})", term.into_number()))),
            }
        }
    }

    fn is_at_sides(&self) -> bool {
        let after = self.rest.trim_start().strip_prefix(['d', 'D']).unwrap_or_default();
        after.starts_with(|first: char| first.is_ascii_digit() || "{([$%".contains(first))
    }

    fn dice(&mut self, place: Place) -> Parsed {
        let is_name = self.rest.trim_start().get(1..).is_some_and(|after| {
            after.trim_start_matches(|letter: char| letter.is_ascii_digit()).starts_with(scan::is_in_name)
        });
        let count =
            if self.is_at_sides() && !is_name { Value::number("1".into()) } else { self.term(place)? };
        if !self.is_at_sides() {
            return Ok(count);
        }
        self.take(&['d', 'D']);
        let sides = if self.take(&['%']).is_some() { "100".into() } else { self.term(place)?.into_number() };
        let count = count.into_number();
        Ok(Value::number(match (count.parse::<u32>(), sides.parse::<u32>()) {
            (Ok(0), _) => "0".into(),
            (Ok(_), Ok(1..)) => format!("dice:roll({count}d{sides})"),
            _ => format!("dice:roll(({count})d({sides}))"),
        }))
    }

    fn term(&mut self, place: Place) -> Parsed {
        self.rest = self.rest.trim_start();
        let start = self.rest;
        match start.chars().next() {
            Some('(') => {
                self.take(&['(']);
                let inside = self.sum(place.deeper()?)?;
                if self.take(&[')']).is_some() { Ok(inside) } else { self.stuck(place) }
            }
            Some(opener @ ('{' | '[')) if let Some(length) = scan::bracketed(start) => {
                self.rest = &start[length..];
                if opener == '{' {
                    place.braces(&start[1..length - 1])
                } else {
                    place.text(&start[..length]).map(Value::any)
                }
            }
            Some(quote @ ('"' | '\'')) if let Some((words, rest)) = start[1..].split_once(quote) => {
                self.rest = rest;
                Ok(Value::any(if words.contains(['{', '[', '\\']) {
                    place.text(words)?
                } else {
                    text(words)
                }))
            }
            Some('0'..='9' | '.') => {
                let digits = self.take_while(|letter| letter.is_ascii_digit() || letter == '.');
                let digits = digits.trim_start_matches('0');
                let digits = if digits.starts_with(|first: char| first.is_ascii_digit()) {
                    digits.to_owned()
                } else {
                    format!("0{digits}")
                };
                if matches!(Number::parse(&digits), Ok(Some(_))) {
                    Ok(Value::number(digits))
                } else {
                    self.stuck(place)
                }
            }
            _ => {
                self.take(&['$']);
                match self.take_while(scan::is_in_name) {
                    "" => self.stuck(place),
                    name if self.take(&['(']).is_some() => place.refuse(
                        format!("the function `{}(…)` is not supported", excerpt(name)),
                        "use only dice, numbers, variables and `+ - * / ^`",
                    ),
                    name => place.variable(name).map(Value::any),
                }
            }
        }
    }
}
