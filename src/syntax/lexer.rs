//! The first pass: drives logos, and reads each mark in the light of what came before it.

use super::ast::How;
use super::brackets::Bracket;
use super::raw::{Raw, comment_length, next_raw};
use super::token::{Token, TokenKind, TokenKind::*};
use super::words::{starts_word, word_length};
use super::{Input, MAX_NESTING, slips};
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::dice;
use crate::number::Number;
use crate::source::Span;
use std::rc::Rc;

pub type Lexed = Result<(), Diagnostic>;

pub struct Lexer<'a> {
    pub input: Input<'a>,
    pub at: usize,
    pub tokens: Vec<Token>,
    pub brackets: Vec<Bracket>,
    /// The bracket depth of each table header that has not reached its `:>`.
    pub table_headers: Vec<usize>,
    /// The index of the token that opened the bracket closed last.
    pub last_opener: usize,
    /// Prefix operators in a row, which nest as brackets do.
    pub prefixes: usize,
    pub spaced: bool,
    pub starts_line: bool,
}

/// The tokens that could be read, and the error that stopped the rest.
pub fn lex(input: Input<'_>) -> (Vec<Token>, Lexed) {
    let text = input.text;
    let mut lexer = Lexer {
        input,
        at: if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 },
        tokens: Vec::new(),
        brackets: Vec::new(),
        table_headers: Vec::new(),
        last_opener: 0,
        prefixes: 0,
        spaced: false,
        starts_line: true,
    };
    let outcome = lexer.run();
    (
        lexer.tokens,
        outcome.map_err(|error| if error.code == Code::Error { error.code(Code::Syntax) } else { error }),
    )
}

impl<'a> Lexer<'a> {
    pub fn rest(&self) -> &'a str {
        &self.input.text[self.at..]
    }

    /// The next `length` bytes.
    pub fn span(&self, length: usize) -> Span {
        let start = self.input.base + self.at as u32;
        Span::new(start, start + length as u32)
    }

    pub fn previous(&self) -> Option<&TokenKind> {
        self.tokens.last().map(|token| &token.kind)
    }

    pub fn after_value(&self) -> bool {
        self.previous().is_some_and(TokenKind::ends_value)
    }

    pub fn push(&mut self, kind: TokenKind, length: usize) -> Lexed {
        let prefix = matches!(kind, Minus | Question | Tilde | Not) && !self.after_value();
        self.prefixes = if prefix { self.prefixes + 1 } else { 0 };
        self.tokens.push(Token {
            kind,
            span: self.span(length),
            spaced: self.spaced,
            starts_line: self.starts_line,
        });
        (self.spaced, self.starts_line) = (false, false);
        if self.depth() > MAX_NESTING {
            return Err(Diagnostic::limit("this nests deeper than the limit of 1,000 levels")
                .at(self.span(length))
                .hint("give some of the inner parts names of their own"));
        }
        self.at += length;
        Ok(())
    }

    fn run(&mut self) -> Lexed {
        loop {
            self.skip_space()?;
            if self.rest().is_empty() {
                return self.finish();
            }
            let ended = self.input.block_ends.partition_point(|&end| end <= self.at);
            if ended > 0 {
                self.input.block_ends = &self.input.block_ends[ended..];
                self.end_block();
            }
            if starts_word(self.rest()) {
                self.word()?;
            } else {
                self.mark()?;
            }
        }
    }

    fn skip_space(&mut self) -> Lexed {
        loop {
            let rest = self.rest();
            let length = match rest.len() - rest.trim_start().len() {
                0 => comment_length(rest).ok_or_else(|| {
                    Diagnostic::error("this comment is never closed")
                        .code(Code::Unfinished)
                        .at(self.span(2))
                        .hint("end it with `*)`")
                })?,
                spaces => spaces,
            };
            if length == 0 {
                return Ok(());
            }
            self.spaced = true;
            self.starts_line |= rest[..length].contains('\n');
            self.at += length;
        }
    }

    /// Puts a `;` between a finished block of a literate file and a block that starts afresh.
    fn end_block(&mut self) {
        let rest = self.rest();
        let starts_afresh = match next_raw(rest) {
            Some((Raw::Less, _)) => !["<::", "<="].iter().any(|operator| rest.starts_with(operator)),
            Some((raw, _)) => {
                matches!(raw, Raw::Number | Raw::Quote | Raw::Hash | Raw::Minus | Raw::Question | Raw::Tilde)
                    || matches!(raw, Raw::OpenParen | Raw::OpenSquare | Raw::OpenBrace)
            }
            None => !matches!(&rest[..word_length(rest)], "and" | "or" | "div" | "mod" | "in" | "on" | "Z"),
        };
        if starts_afresh {
            self.end_statement();
        }
    }

    /// Puts in a `;` that was left out, if one could stand here.
    pub fn end_statement(&mut self) {
        let among_statements =
            matches!(self.innermost(), None | Some(OpenGroup | OpenLambda)) && !self.in_table_header();
        if let Some(last) =
            self.tokens.last().filter(|last| last.kind.may_end_statement() && among_statements)
        {
            let span = Span::new(last.span.end, last.span.end);
            self.tokens.push(Token { kind: Semicolon, span, spaced: false, starts_line: false });
        }
    }

    pub fn in_table_header(&self) -> bool {
        self.table_headers.last() == Some(&self.brackets.len())
    }

    fn mark(&mut self) -> Lexed {
        let rest = self.rest();
        let Some((raw, length)) = next_raw(rest) else {
            let stray = rest.chars().next().unwrap_or(' ');
            return Err(slips::foreign(&rest[..stray.len_utf8()]).at(self.span(stray.len_utf8())));
        };
        let kind = match raw {
            Raw::Number => return self.number(length),
            Raw::Quote => return self.string(),
            Raw::Dot => return self.dot(),
            Raw::Slash => return self.slash(),
            Raw::Less => return self.less(),
            Raw::Greater => return self.greater(),
            Raw::Bar => return self.bar(),
            Raw::Colon => return self.colon(),
            Raw::Gives => return self.gives(),
            Raw::OpenParen => return self.open_paren(),
            Raw::CloseParen => return self.close_paren(),
            Raw::OpenSquare => return self.open(OpenStream, 1),
            Raw::CloseSquare => return self.close(CloseSquare, 1),
            Raw::OpenBrace => return self.open(OpenLambda, 1),
            Raw::CloseBrace => return self.close_brace(),
            Raw::Foreign => return Err(slips::foreign(&rest[..length]).at(self.span(length))),
            Raw::Apostrophe if self.after_value() => Head,
            Raw::Apostrophe => return Err(slips::single_quotes(rest).at(self.span(1))),
            Raw::Hash if length == 1 => Argument(1),
            Raw::Hash => Argument(self.argument_count(&rest[1..length], length, 1)?),
            Raw::Comma => return self.comma(),
            Raw::Semicolon => Semicolon,
            Raw::Bind => Bind,
            Raw::Add => Changes(How::Add),
            Raw::Take => Changes(How::Take),
            Raw::Prepend => Prepend,
            Raw::Join => Join,
            Raw::Arrow => Arrow,
            Raw::Through => Through,
            Raw::Tail => Tail,
            Raw::Power => Power,
            Raw::Plus => Plus,
            Raw::Minus => Minus,
            Raw::Star => Star,
            Raw::Question => Question,
            Raw::Tilde => Tilde,
            Raw::At => At,
            Raw::Percent => Percent,
            Raw::Ampersand => Ampersand,
            Raw::Equal if rest.starts_with("=< ") => return Err(slips::foreign("=<").at(self.span(2))),
            Raw::Equal => Equal,
        };
        self.push(kind, length)
    }

    fn argument_count(&self, digits: &str, length: usize, least: u32) -> Result<u32, Diagnostic> {
        digits.parse::<u32>().ok().filter(|count| (least..=255).contains(count)).ok_or_else(|| {
            Diagnostic::error("numbered arguments run from `#1` to `#255`").at(self.span(length))
        })
    }

    /// Reads dice if they start here, and says whether they did.
    pub fn dice(&mut self) -> Result<bool, Diagnostic> {
        match dice::scan(self.rest()) {
            None => Ok(false),
            Some(Ok((term, length))) => self.push(Dice(Rc::new(term)), length).map(|()| true),
            Some(Err((error, length))) => Err(error.at(self.span(length))),
        }
    }

    fn number(&mut self, length: usize) -> Lexed {
        if self.dice()? {
            return Ok(());
        }
        let digits = &self.rest()[..length];
        let number = Number::parse(digits)
            .and_then(|number| number.ok_or_else(|| Diagnostic::error("this is not a number")))
            .map_err(|error| error.at(self.span(length)))?;
        if self.rest()[length..].strip_prefix('%').is_some_and(|after| self.ends_percentage(after)) {
            let share = number.div(&Number::Small(100)).map_err(|error| error.at(self.span(length)))?;
            return self.push(Number(share), length + 1);
        }
        let padded = matches!(digits.as_bytes(), [b'0', b'0'..=b'9' | b'_', ..]);
        self.push(if padded { Padded(number) } else { Number(number) }, length)
    }

    /// `7%2` is a slip for `mod`, and `tests->1% s` filters.
    fn ends_percentage(&self, after: &str) -> bool {
        let next = after.trim_start_matches([' ', '\t']);
        let is_operand = next.starts_with(|first: char| first.is_ascii_digit() || first == '#')
            || !matches!(&next[..word_length(next)], "" | "and" | "or" | "in" | "div" | "mod");
        let may_filter =
            matches!(self.previous(), Some(Arrow)) && !after.trim_start().starts_with([',', ')']);
        !is_operand && !may_filter
    }

    fn dot(&mut self) -> Lexed {
        let after = &self.rest()[1..];
        if after.starts_with(|next: char| next.is_ascii_digit()) {
            let digits = &after[..next_raw(after).map_or(1, |(_, length)| length)];
            let hint = match self.after_value() {
                true => format!("take an item by its position with `[{digits}]`"),
                false => format!("write `0.{digits}`"),
            };
            return Err(Diagnostic::error("a `.` cannot start a number")
                .at(self.span(1 + digits.len()))
                .hint(hint));
        }
        let word = &after[..word_length(after)];
        let spaced_after = after.starts_with(char::is_whitespace);
        if !word.is_empty() && !self.spaced && self.after_value() {
            return self.push(Field(crate::source::nfc(word).into()), 1 + word.len());
        }
        if self.spaced == spaced_after || !self.after_value() {
            return self.push(Compose, 1);
        }
        let after = after.trim_start();
        let word = Some(&after[..word_length(after)]).filter(|word| !word.is_empty()).unwrap_or("g");
        let left = self.tokens.last().map_or("f", |token| slips::text_of(self.input, token.span));
        Err(Diagnostic::error("a `.` with a space on one side only could mean two things")
            .at(self.span(1))
            .hint(format!(
                "write `{left}.{word}` for a field, or `{left} . {word}` to compose two functions"
            )))
    }

    fn slash(&mut self) -> Lexed {
        let rest = self.rest();
        let after = rest[1..].trim_start_matches(' ');
        let Some((Raw::Number, digits)) = next_raw(after) else { return self.push(Slash, 1) };
        let length = rest.len() - after.len() + digits;
        let is_arity = match self.previous() {
            Some(CloseBrace) => true,
            Some(kind) if matches!(kind, Name(_)) || kind.soft_keyword().is_some() => {
                rest[length..].trim_start().starts_with(":>") && !self.in_table_header()
            }
            _ => false,
        };
        if !is_arity {
            return self.push(Slash, 1);
        }
        if !after[..digits].bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(Diagnostic::error(
                "`/` after a function says how many arguments it takes, which is a whole number",
            )
            .at(self.span(length))
            .hint("write `{ #1 + #2 }/2` for two arguments, or divide inside the braces: `{ # / 2.5 }`"));
        }
        let count = self.argument_count(&after[..digits], length, 0)?;
        self.push(Arity(count), length)
    }

    /// A function in braces has no commas, so `{hp, gold}` is a record.
    fn comma(&mut self) -> Lexed {
        if let [.., opener, Token { kind: Name(_), .. }] = &mut self.tokens[..]
            && matches!(opener.kind, OpenLambda)
        {
            opener.kind = OpenRecord;
        }
        self.push(Comma, 1)
    }

    fn colon(&mut self) -> Lexed {
        let Some(bracket) = self.brackets.last() else { return self.guard_or_colon() };
        let (opener, key) = (bracket.opener, self.tokens.len() - 1);
        let is_key = matches!(self.tokens[key].kind, Name(_) | Text(_) | Dice(_) | Number(_))
            || self.tokens[key].kind.is_keyword();
        if !is_key || !matches!(self.tokens[opener].kind, OpenLambda | OpenRecord) {
            return self.guard_or_colon();
        }
        if self.tokens[key].kind.is_keyword() {
            self.tokens[key].kind = Name(slips::text_of(self.input, self.tokens[key].span).into());
        }
        if key == opener + 1 {
            self.tokens[opener].kind = OpenRecord;
        }
        self.push(Colon, 1)
    }

    fn guard_or_colon(&mut self) -> Lexed {
        if matches!(self.previous(), Some(CloseParen)) {
            self.tokens[self.last_opener].kind = OpenGuard;
            if let Some(list) = self.brackets.last().filter(|_| matches!(self.innermost(), Some(OpenGroup))) {
                self.tokens[list.opener].kind = OpenRows;
            }
        }
        self.push(Colon, 1)
    }

    fn gives(&mut self) -> Lexed {
        if self.in_table_header() {
            self.table_headers.pop();
        } else if matches!(self.previous(), Some(CloseParen)) {
            self.tokens[self.last_opener].kind = OpenParameters;
        }
        self.push(Gives, 2)
    }
}
