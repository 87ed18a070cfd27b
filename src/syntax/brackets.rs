//! The lexer's bracket stack, and the marks that are brackets in some places and operators in others.

use super::lexer::{Lexed, Lexer};
use super::slips::text_of;
use super::token::{TokenKind, TokenKind::*};
use super::words::word_length;
use crate::diagnostic::Code;
use crate::diagnostic::{Diagnostic, excerpt};
use crate::dice::Pattern;
use std::rc::Rc;

pub struct Bracket {
    /// The index of the opening token.
    pub opener: usize,
    depth: usize,
    /// In a `"""` block, the indices of its own fragments.
    pub fragments: Option<Vec<usize>>,
}

fn closing_mark(opener: &TokenKind) -> &'static str {
    match opener {
        OpenStream | OpenIndex => "]",
        OpenLambda | OpenRecord | OpenHole => "}",
        OpenVector => ">",
        OpenSet => "|>",
        OpenString => "\"",
        _ => ")",
    }
}

impl Lexer<'_> {
    pub fn innermost(&self) -> Option<&TokenKind> {
        self.brackets.last().map(|bracket| &self.tokens[bracket.opener].kind)
    }

    pub fn depth(&self) -> usize {
        self.brackets.last().map_or(0, |bracket| bracket.depth) + self.prefixes
    }

    pub fn open(&mut self, kind: TokenKind, length: usize) -> Lexed {
        // A string and its hole are one level.
        let depth = self.depth() + usize::from(!matches!(kind, OpenString));
        self.brackets.push(Bracket { opener: self.tokens.len(), depth, fragments: None });
        self.push(kind, length)
    }

    pub fn close(&mut self, kind: TokenKind, length: usize) -> Lexed {
        let mark = &self.rest()[..length];
        let Some(bracket) = self.brackets.last() else {
            return Err(Diagnostic::error(format!("this `{mark}` closes nothing"))
                .code(Code::Unopened)
                .at(self.span(length))
                .hint("remove it, or add the bracket that it should close"));
        };
        let opener = bracket.opener;
        if !mark.starts_with(closing_mark(&self.tokens[opener].kind)) {
            return Err(self
                .unclosed(opener)
                .related(self.span(length), format!("this `{mark}` comes first")));
        }
        self.brackets.pop();
        self.table_headers.retain(|&depth| depth <= self.brackets.len());
        self.last_opener = opener;
        self.push(kind, length)
    }

    pub fn finish(&self) -> Lexed {
        self.brackets
            .last()
            .map_or(Ok(()), |bracket| Err(self.unclosed(bracket.opener).code(Code::Unfinished)))
    }

    pub fn unclosed(&self, opener: usize) -> Diagnostic {
        let token = &self.tokens[opener];
        let (mark, closer) = (text_of(self.input, token.span), closing_mark(&token.kind));
        let error = Diagnostic::error(format!("this `{mark}` is never closed")).at(token.span);
        let error = match token.kind {
            OpenString => error.hint(format!("add the missing `{mark}`")),
            OpenHole => error.hint("end the hole with `}`, or write `\\{` for a brace that is just text"),
            OpenVector if opener > 0 && matches!(self.tokens[opener - 1].kind, OpenVector) => {
                error.hint("add the missing `>`, or `>>` after a list of words")
            }
            OpenVector if opener > 0 && matches!(self.tokens[opener - 1].kind, OpenGroup) => {
                error.hint("add the missing `>`; a table's key for 2 or less is `(..2)`")
            }
            OpenVector => error.hint("add the missing `>`, with no space before it"),
            _ => error.hint(format!("add the missing `{closer}`")),
        };
        self.blame_long_string(error)
    }

    /// A missing `"` turns the text after it inside out, so a string of several lines is the likely cause.
    pub fn blame_long_string(&self, error: Diagnostic) -> Diagnostic {
        let long = self
            .tokens
            .iter()
            .find(|token| matches!(token.kind, Text(_)) && text_of(self.input, token.span).contains('\n'));
        match long {
            Some(token) => {
                error.related(token.span, "this string runs past the end of its line: is its `\"` missing?")
            }
            None => error,
        }
    }

    pub fn open_paren(&mut self) -> Lexed {
        let after_table_name =
            matches!(self.tokens.iter().rev().nth(1).map(|token| &token.kind), Some(DefineTable));
        self.open(if after_table_name { OpenParameters } else { OpenGroup }, 1)
    }

    pub fn close_paren(&mut self) -> Lexed {
        self.close(CloseParen, 1)?;
        let before_opener = self.last_opener.checked_sub(1).map(|index| &self.tokens[index]);
        let Some(mark) = before_opener.filter(|token| matches!(token.kind, SidesMark)) else { return Ok(()) };
        let zero_based = text_of(self.input, mark.span).eq_ignore_ascii_case("z");
        match Pattern::with_open_sides(zero_based, self.rest()) {
            Ok((pattern, length)) => self.push(Modifiers(Rc::new(pattern)), length),
            Err((error, length)) => Err(error.at(self.span(length))),
        }
    }

    pub fn close_brace(&mut self) -> Lexed {
        if matches!(self.innermost(), Some(OpenHole)) {
            self.close(CloseHole, 1)?;
            return self.rest_of_string();
        }
        if let Some(empty) = self.tokens.last_mut().filter(|token| matches!(token.kind, OpenLambda)) {
            empty.kind = OpenRecord;
        }
        self.close(CloseBrace, 1)
    }

    pub fn less(&mut self) -> Lexed {
        let rest = self.rest();
        if self.starts_line && starts_pattern(rest) {
            self.end_statement();
        }
        if self.after_value() {
            let operators = [("<::", Append), ("<<", Fold), ("<=", LessOrEqual), ("<>", NotEqual)];
            let (mark, kind) =
                operators.into_iter().find(|(mark, _)| rest.starts_with(mark)).unwrap_or(("<", Less));
            self.push(kind, mark.len())
        } else if rest.starts_with("<http://") || rest.starts_with("<https://") {
            let address = excerpt(rest[1..].split(['>', ' ', '\n']).next().unwrap_or_default());
            Err(Diagnostic::error("an address is not a value in tablescript").at(self.span(1)).hint(format!(
                "write it as text, `\"{address}\"`; the library needs no address, and `ns:` names a file"
            )))
        } else if rest.starts_with("<=") {
            self.push(LessOrEqual, 2)
        } else if let Some((words, length)) = self.word_list() {
            self.push(Words(words.into()), length)
        } else if rest.starts_with("<|") {
            self.open(OpenSet, 2)
        } else {
            self.open(OpenVector, 1)
        }
    }

    pub fn greater(&mut self) -> Lexed {
        let after = &self.rest()[1..];
        let or_equal = after.starts_with('=');
        let compares = self.after_value() && self.spaced && (or_equal || starts_with_spaced_operand(after));
        match self.innermost() {
            Some(OpenVector) if !compares => self.close(CloseVector, 1),
            _ if or_equal => self.push(GreaterOrEqual, 2),
            _ => self.push(Greater, 1),
        }
    }

    pub fn bar(&mut self) -> Lexed {
        match self.innermost() {
            Some(OpenSet) if self.rest().starts_with("|>") => self.close(CloseSet, 2),
            Some(OpenSet) => self.push(SetBar, 1),
            _ if self.rest().starts_with("||") => Err(super::slips::foreign("||").at(self.span(2))),
            _ => self.push(Bar, 1),
        }
    }
}

fn starts_with_spaced_operand(text: &str) -> bool {
    let operand = text.trim_start_matches([' ', '\t']);
    let unsigned = operand.strip_prefix('-').unwrap_or(operand);
    let word = &unsigned[..word_length(unsigned)];
    operand.len() < text.len()
        && (!matches!(word, "" | "and" | "or")
            || unsigned.starts_with(|first: char| first.is_ascii_digit() || "\"#".contains(first)))
}

/// Whether a line starts as `<x, y> :=` does.
fn starts_pattern(text: &str) -> bool {
    const LONGEST: usize = 400;
    let near = &text[..text.floor_char_boundary(LONGEST)];
    let rest =
        near.trim_start_matches(|letter: char| letter.is_alphanumeric() || "<>,_-? \t".contains(letter));
    rest.starts_with(":=") && near[..near.len() - rest.len()].trim_end().ends_with('>')
}
