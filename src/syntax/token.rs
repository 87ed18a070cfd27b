//! Tokens as the grammar sees them, each ambiguous mark already given its meaning.

use super::ast::{How, Name, WordList};
use crate::dice::{Pattern, Term};
use crate::number::Number;
use crate::source::Span;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// Space or a comment comes before it.
    pub spaced: bool,
    /// It is the first on its line.
    pub starts_line: bool,
}

#[derive(Clone, Debug)]
pub enum TokenKind {
    Name(Name),
    Field(Name),
    /// `name ->` at the start of an argument or parameter.
    OptionName(Name),
    Number(Number),
    /// A number written with a leading zero.
    Padded(Number),
    Dice(Rc<Term>),
    /// The `d6` of `(n)d6`.
    Countless(Rc<Pattern>),
    /// The `d` of `3d(sides)`.
    SidesMark,
    /// What follows the `)` of `3d(sides)`, which may be nothing.
    Modifiers(Rc<Pattern>),
    /// `#` or `#2`, counted from 1.
    Argument(u32),
    Arity(u32),
    Words(WordList),
    /// A whole string with no holes.
    Text(Name),
    /// The text between the holes of a string.
    Fragment(Name),
    OpenString,
    CloseString,
    /// A whole hole that is not code, without its braces.
    Prose(Name),
    OpenHole,

    CloseHole,

    OpenGroup,
    OpenCall,
    OpenGuard,
    OpenRows,
    /// Rows that follow `table` or `table on …`.
    OpenTableRows,
    OpenParameters,
    CloseParen,
    OpenStream,
    OpenIndex,
    CloseSquare,
    OpenLambda,
    OpenRecord,
    CloseBrace,
    OpenVector,
    CloseVector,
    OpenSet,
    SetBar,
    CloseSet,

    True,
    False,
    And,
    Or,
    Not,
    Div,
    Mod,
    Zip,
    On,
    In,
    Uses,
    DefineTable,
    RollTable,
    Blank,
    Blanks,

    Comma,
    Semicolon,
    Colon,
    Bind,
    /// `+=` or `-=`.
    Changes(How),
    /// The whole of `gain brass key` or `lose brass key`.
    Thing((How, Name)),
    Gives,
    Arrow,
    Head,
    Tail,
    Through,
    Compose,
    Power,
    Plus,
    Minus,
    Star,
    Slash,
    Question,
    Tilde,
    At,
    Percent,
    Fold,
    Ampersand,
    Bar,
    Prepend,
    Append,
    Join,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
}

use TokenKind::*;

impl TokenKind {
    pub fn ends_value(&self) -> bool {
        self.is_atom()
            || (self.closes() && !matches!(self, CloseHole))
            || matches!(self, Field(_) | Countless(_) | Modifiers(_) | Arity(_) | Head | Tail)
    }

    /// An open range such as `1..` is finished too.
    pub fn may_end_statement(&self) -> bool {
        self.ends_value() || matches!(self, Through)
    }

    pub fn starts_value(&self) -> bool {
        self.is_atom()
            || self.opens()
            || matches!(self, Not | RollTable | DefineTable | Uses | Question | Tilde)
    }

    fn is_atom(&self) -> bool {
        matches!(
            self,
            Name(_)
                | Number(_)
                | Padded(_)
                | Dice(_)
                | Argument(_)
                | Words(_)
                | Thing(_)
                | Text(_)
                | True
                | False
                | Blank
                | Blanks
        )
    }

    pub fn opens(&self) -> bool {
        matches!(
            self,
            OpenString
                | OpenHole
                | OpenGroup
                | OpenCall
                | OpenGuard
                | OpenRows
                | OpenTableRows
                | OpenParameters
        ) || matches!(self, OpenStream | OpenIndex | OpenLambda | OpenRecord | OpenVector | OpenSet)
    }

    pub fn closes(&self) -> bool {
        matches!(
            self,
            CloseString | CloseHole | CloseParen | CloseSquare | CloseBrace | CloseVector | CloseSet
        )
    }

    /// The spelling of a word that is an operator after a value and a name elsewhere.
    pub fn soft_keyword(&self) -> Option<&'static str> {
        Some(match self {
            Div => "div",
            Mod => "mod",
            Zip => "Z",
            On => "on",
            In => "in",
            _ => return None,
        })
    }

    pub fn is_keyword(&self) -> bool {
        self.soft_keyword().is_some()
            || matches!(self, True | False | And | Or | Not | Uses | DefineTable | RollTable)
    }
}

/// For each bracket, the index of its partner; for other tokens and unclosed brackets, their own.
pub fn partners(tokens: &[Token]) -> Vec<usize> {
    let mut partners: Vec<usize> = (0..tokens.len()).collect();
    let mut open: Vec<usize> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind.opens() {
            open.push(index);
        } else if token.kind.closes()
            && let Some(opener) = open.pop()
        {
            partners.swap(opener, index);
        }
    }
    partners
}
