//! What stands in square brackets. Perchance runs it as JavaScript; this reads only what its plain lists need.

use super::outline::{is_name, is_name_letter};
use super::template::{self, Habits, Part};
use super::{Fault, Reading};
use crate::formats::generators::lists::DEEPEST;

/// How many operators and dots one block may have. A chain of them is as deep as it is long.
const MOST_STEPS: usize = 100;

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["===", "!==", "==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

/// Names that JavaScript and the web page supply.
const FOREIGN: &str = "Array Boolean Date JSON Math Number Object String await console const delete document \
    for function let localStorage new parseFloat parseInt return root switch typeof var while window";

#[derive(Clone)]
pub enum Expr {
    Number(String),
    Words(std::rc::Rc<[Part]>),
    Truth(bool),
    Nothing,
    This,
    Name(String),
    Field(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    Not(Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// The test, and the two branches.
    Either(Box<[Expr; 3]>),
    Set(Box<Expr>, Box<Expr>),
    /// Those that are only run, and the one whose value it has.
    Sequence(Vec<Expr>, Box<Expr>),
}

struct Parser<'p> {
    whole: &'p str,
    rest: &'p str,
    depth: usize,
    steps: usize,
    habits: &'p mut Habits,
}

pub fn parse(code: &str, depth: usize, habits: &mut Habits) -> Reading<Expr> {
    let mut parser = Parser { whole: code, rest: code.trim_start(), depth, steps: 0, habits };
    let expr = parser.sequence()?;
    if parser.rest.is_empty() { Ok(expr) } else { Err(Fault::javascript(code)) }
}

/// A decimal as our code spells it.
pub fn number(text: &str) -> Option<String> {
    let (whole, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    let mut digits = whole.bytes().chain(fraction.bytes()).peekable();
    (digits.peek().is_some() && digits.all(|digit| digit.is_ascii_digit())).then(|| {
        let whole = Some(whole.trim_start_matches('0')).filter(|whole| !whole.is_empty()).unwrap_or("0");
        if fraction.is_empty() { whole.to_owned() } else { format!("{whole}.{fraction}") }
    })
}

fn binary(operator: &'static str, left: Expr, right: Expr) -> Expr {
    Expr::Binary(operator, Box::new(left), Box::new(right))
}

impl<'p> Parser<'p> {
    fn advance(&mut self, length: usize) -> &'p str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn next_word(&self) -> &'p str {
        &self.rest[..self.rest.find(|letter| !is_name_letter(letter)).unwrap_or(self.rest.len())]
    }

    fn takes(&mut self, token: &str) -> bool {
        let is_next = if is_name(token) { self.next_word() == token } else { self.rest.starts_with(token) };
        is_next && !self.advance(token.len()).is_empty()
    }

    fn unknown<T>(&self) -> Reading<T> {
        Err(Fault::javascript(self.whole))
    }

    fn step(&mut self) -> Reading<()> {
        self.steps += 1;
        if self.steps > MOST_STEPS { Err(Fault::TooLong(MOST_STEPS)) } else { Ok(()) }
    }

    fn deeper(&mut self, read: fn(&mut Self) -> Reading<Expr>) -> Reading<Expr> {
        if self.depth > DEEPEST {
            return Err(Fault::TooDeep);
        }
        self.depth += 1;
        let expr = read(self);
        self.depth -= 1;
        expr
    }

    fn sequence(&mut self) -> Reading<Expr> {
        let (mut earlier, mut last) = (Vec::new(), self.statement()?);
        while self.takes(",") || (self.takes(";") && !self.rest.is_empty() && !self.rest.starts_with('}')) {
            // Each is a chain of its own.
            self.steps = if self.depth <= 1 { 0 } else { self.steps };
            earlier.push(std::mem::replace(&mut last, self.statement()?));
        }
        Ok(if earlier.is_empty() { last } else { Expr::Sequence(earlier, Box::new(last)) })
    }

    fn sequence_up_to(&mut self, closing: &str) -> Reading<Expr> {
        let inside = self.deeper(Self::sequence)?;
        if self.takes(closing) { Ok(inside) } else { self.unknown() }
    }

    fn statement(&mut self) -> Reading<Expr> {
        if !self.takes("if") {
            return self.assignment();
        }
        let test = if self.takes("(") { self.sequence_up_to(")")? } else { self.unknown()? };
        let yes = self.branch()?;
        let no = if self.takes("else") { self.branch()? } else { Expr::Nothing };
        Ok(Expr::Either(Box::new([test, yes, no])))
    }

    fn branch(&mut self) -> Reading<Expr> {
        match self.takes("{") {
            true => self.sequence_up_to("}"),
            false if self.next_word() == "if" => self.deeper(Self::statement),
            false => self.deeper(Self::sequence),
        }
    }

    fn assignment(&mut self) -> Reading<Expr> {
        let left = self.operation(0)?;
        if self.takes("?") {
            let yes = self.deeper(Self::assignment)?;
            let no = if self.takes(":") { self.deeper(Self::assignment)? } else { self.unknown()? };
            return Ok(Expr::Either(Box::new([left, yes, no])));
        }
        let Some(sign) = ["=", "+=", "-=", "*=", "/="].into_iter().find(|sign| self.takes(sign)) else {
            return Ok(left);
        };
        let value = self.deeper(Self::assignment)?;
        if sign == "=" { self.set(left, value) } else { self.change(left, &sign[..1], value) }
    }

    fn set(&mut self, target: Expr, value: Expr) -> Reading<Expr> {
        match &target {
            Expr::Name(name) => self.habits.set_names.insert(name.clone()),
            Expr::Field(_, name) => self.habits.set_fields.insert(name.clone()),
            _ => return self.unknown(),
        };
        Ok(Expr::Set(Box::new(target), Box::new(value)))
    }

    /// The target is read and then set, so it must be one that draws nothing.
    fn change(&mut self, target: Expr, operator: &'static str, by: Expr) -> Reading<Expr> {
        let mut owner = &target;
        while let Expr::Field(inner, name) = owner
            && name != "selectOne"
        {
            owner = inner;
        }
        if !matches!(owner, Expr::Name(_) | Expr::This) {
            return self.unknown();
        }
        self.set(target.clone(), binary(operator, target, by))
    }

    fn operation(&mut self, level: usize) -> Reading<Expr> {
        let Some(operators) = OPERATORS.get(level) else { return self.unary() };
        let mut left = self.operation(level + 1)?;
        while let Some(&operator) = operators.iter().find(|operator| self.rest.starts_with(**operator))
            && !self.rest[operator.len()..].starts_with('=')
        {
            self.advance(operator.len());
            self.step()?;
            let right = self.operation(level + 1)?;
            left = binary(operator, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Reading<Expr> {
        let number = |digit: &str| Expr::Number(digit.to_owned());
        if self.takes("!") {
            return Ok(Expr::Not(Box::new(self.deeper(Self::unary)?)));
        }
        if !self.rest.starts_with("--") && self.takes("-") {
            return Ok(binary("-", number("0"), self.deeper(Self::unary)?));
        }
        let before = ["++", "--"].into_iter().find(|sign| self.takes(sign));
        let target = self.chain()?;
        let Some(sign) = before.or_else(|| ["++", "--"].into_iter().find(|sign| self.takes(sign))) else {
            return Ok(target);
        };
        // Only `-` is sure to be a sum, and not a joining of texts.
        let less = if sign == "++" { "-1" } else { "1" };
        let changed = self.change(target, "-", number(less))?;
        Ok(if before.is_some() { changed } else { binary("+", changed, number(less)) })
    }

    fn chain(&mut self) -> Reading<Expr> {
        let mut expr = self.atom()?;
        while let Some(opening) = [".", "[", "("].into_iter().find(|opening| self.takes(opening)) {
            self.step()?;
            expr = match opening {
                "." if is_name(self.next_word()) => {
                    let name = self.advance(self.next_word().len());
                    Expr::Field(Box::new(expr), name.to_owned())
                }
                "[" => Expr::Index(Box::new(expr), Box::new(self.sequence_up_to("]")?)),
                "(" => Expr::Call(Box::new(expr), self.arguments()?),
                _ => return self.unknown(),
            };
        }
        Ok(expr)
    }

    fn arguments(&mut self) -> Reading<Vec<Expr>> {
        let mut arguments = Vec::new();
        while !self.takes(")") {
            if !arguments.is_empty() && !self.takes(",") {
                return self.unknown();
            }
            arguments.push(self.deeper(Self::assignment)?);
        }
        Ok(arguments)
    }

    fn atom(&mut self) -> Reading<Expr> {
        if self.takes("(") {
            return self.sequence_up_to(")");
        }
        if self.rest.starts_with(['"', '\'']) {
            return self.words();
        }
        let after = self.rest.trim_start_matches(|digit: char| digit.is_ascii_digit() || digit == '.');
        if after.len() < self.rest.len() {
            let digits = self.advance(self.rest.len() - after.len());
            return number(digits).map_or_else(|| self.unknown(), |number| Ok(Expr::Number(number)));
        }
        Ok(match self.advance(self.next_word().len()) {
            "this" => Expr::This,
            "undefined" | "null" => Expr::Nothing,
            word @ ("true" | "false") => Expr::Truth(word == "true"),
            word if is_name(word) => Expr::Name(word.to_owned()),
            _ => return self.unknown(),
        })
    }

    /// A quoted text may have blocks and choices of its own.
    fn words(&mut self) -> Reading<Expr> {
        let (mut letters, mut text) = (self.rest.char_indices(), String::new());
        let quote = letters.next().map(|(_, quote)| quote);
        while let Some((at, letter)) = letters.next() {
            if Some(letter) == quote {
                self.advance(at + 1);
                return Ok(Expr::Words(template::parse_whole(&text, self.depth, self.habits)?.into()));
            }
            text.push(match (letter == '\\').then(|| letters.next()) {
                None => letter,
                Some(Some((_, 'n'))) => '\n',
                Some(Some((_, 't'))) => '\t',
                Some(Some((_, 'u' | 'x' | 'r' | 'b' | 'f' | 'v' | '0')) | None) => break,
                Some(Some((_, escaped))) => escaped,
            });
        }
        self.unknown()
    }
}

pub fn is_foreign(name: &str) -> bool {
    FOREIGN.split_whitespace().any(|word| word == name)
}
