//! Names, keywords and word lists.

use super::ast::Name;
use super::lexer::{Lexed, Lexer};
use super::raw::comment_length;
use super::token::{TokenKind, TokenKind::*};
use crate::dice::{self, Pattern};
use crate::source::{Span, nfc};
use std::rc::Rc;
use unicode_ident::{is_xid_continue, is_xid_start};

pub fn starts_word(text: &str) -> bool {
    text.starts_with(|first: char| first == '_' || is_xid_start(first))
}

/// The length of the word that starts `text`, with its `-` parts and final `?`.
pub fn word_length(text: &str) -> usize {
    if !starts_word(text) {
        return 0;
    }
    let mut rest = text.trim_start_matches(is_xid_continue);
    while let Some(part) = rest.strip_prefix('-').filter(|part| part.starts_with(is_xid_continue)) {
        rest = part.trim_start_matches(is_xid_continue);
    }
    text.len() - rest.strip_prefix('?').unwrap_or(rest).len()
}

/// Whether `text` can be a record key without quotes.
pub fn is_word(text: &str) -> bool {
    !text.is_empty()
        && word_length(text) == text.len()
        && dice::scan(text).is_none()
        && nfc(text) == text
        && !matches!(text, "_" | "___")
}

/// Tells `1.. Z names`, which numbers the names, from a range that ends at a value called `Z`.
fn starts_collection(after: &str) -> bool {
    let next = after.trim_start_matches([' ', '\t']);
    let is_name = !matches!(&next[..word_length(next)], "" | "and" | "or" | "div" | "mod" | "in" | "Z");
    next.len() < after.len()
        && (is_name || next.starts_with(|first: char| first.is_ascii_digit() || "<[(#".contains(first)))
}

impl Lexer<'_> {
    pub fn word(&mut self) -> Lexed {
        let rest = self.rest();
        if !self.spaced && matches!(self.previous(), Some(CloseParen | Number(_))) {
            if matches!(rest.as_bytes(), [b'd' | b'D' | b'z' | b'Z', b'(', ..]) {
                return self.push(SidesMark, 1);
            }
            match Pattern::with_open_count(rest).filter(|_| matches!(self.previous(), Some(CloseParen))) {
                Some(Ok((pattern, length))) => return self.push(Countless(Rc::new(pattern)), length),
                Some(Err((error, length))) => return Err(error.at(self.span(length))),
                None => {}
            }
        }
        if self.dice()? {
            return Ok(());
        }
        if let Some((thing, length)) = super::changes::thing(rest)
            && !matches!(self.previous(), Some(DefineTable))
        {
            return self.push(Thing(thing), length);
        }
        let mut length = word_length(rest);
        if let Some(member) = rest[length..]
            .strip_prefix(':')
            .filter(|member| starts_word(member) && dice::scan(member).is_none())
        {
            length += 1 + word_length(member);
        }
        let kind = self
            .keyword(&rest[..length], &rest[length..])
            .unwrap_or_else(|| Name(nfc(&rest[..length]).into()));
        if matches!(kind, DefineTable) {
            self.table_headers.push(self.brackets.len());
        }
        self.push(kind, length)
    }

    fn keyword(&self, word: &str, after: &str) -> Option<TokenKind> {
        Some(match word {
            "true" => True,
            "false" => False,
            "and" => And,
            "or" => Or,
            "not" => Not,
            "_" => Blank,
            "___" => Blanks,
            "div" if self.after_value() => Div,
            "mod" if self.after_value() => Mod,
            "Z" if self.after_value() => Zip,
            "Z" if matches!(self.previous(), Some(Through)) && self.spaced && starts_collection(after) => Zip,
            "in" if self.after_value() => In,
            "on" if self.after_value() || matches!(self.previous(), Some(RollTable)) => On,
            "uses" if after.trim_start().starts_with('"') => Uses,
            "table" if !matches!(self.previous(), Some(DefineTable)) => {
                let next = after.trim_start_matches(|space: char| space.is_whitespace() && space != '\n');
                match &next[..word_length(next)] {
                    "" | "and" | "or" => return None,
                    "on" => RollTable,
                    _ => DefineTable,
                }
            }
            _ => return None,
        })
    }

    /// The words of a `<<…>>` that starts here and its length, unless it is a vector of vectors.
    pub fn word_list(&self) -> Option<(Vec<(Name, Span)>, usize)> {
        let whole = self.rest();
        let mut rest = whole.strip_prefix("<<")?;
        let offset = |rest: &str| -> u32 { self.span(whole.len() - rest.len()).end };
        let mut words: Vec<(Name, Span)> = Vec::new();
        loop {
            rest = rest.trim_start();
            if let Some(after) = rest.strip_prefix(">>") {
                return Some((words, whole.len() - after.len()));
            }
            match comment_length(rest)? {
                0 => {
                    let (word, after) = listed_word(rest)?;
                    words.push((word.into(), Span::new(offset(rest), offset(after))));
                    rest = after;
                }
                comment => rest = &rest[comment..],
            }
        }
    }
}

fn listed_word(text: &str) -> Option<(String, &str)> {
    let mut word = String::new();
    let mut letters = text.chars();
    loop {
        let rest = letters.as_str();
        match letters.next()? {
            end if end.is_whitespace() || rest.starts_with(">>") => return Some((word, rest)),
            '\\' => word.push(letters.next()?),
            '<' | '>' | ',' | ';' | '"' | '(' | ')' | '[' | ']' | '{' | '}' | '|' | '#' => return None,
            letter => word.push(letter),
        }
    }
}
