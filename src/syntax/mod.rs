//! From text to a tree.
//!
//! The language is not LR(1) as written. `lexer` and `retag` give each ambiguous bracket and word
//! its meaning, in linear time, so that the grammar has no conflicts.

pub mod ast;
mod brackets;
mod build;
mod changes;
mod holes;
mod lexer;
mod patterns;
mod raw;
mod recover;
mod retag;
mod slips;
mod strings;
mod token;
mod words;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/tablescript.rs"
);

pub use build::sequence;
pub use changes::changes_in;
pub use holes::{braces_length, joins, parse_hole, weight_start};
pub use patterns::is_pattern;
pub use recover::{defined_name, parse_what_can_be};
pub use slips::{CONDITION_HINT, commas_in_word_list};
pub use token::{Token, TokenKind};
pub use words::is_word;

use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use ast::Statement;
use lalrpop_util::ParseError;

pub const MAX_NESTING: usize = 1_000;

/// A tracker that needs no declaring: a dictionary, in which a reader's code keeps what lasts for one roll.
pub const MEMORY: &str = "_memory";

/// Code to be read.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a str,
    /// The span offset of the text's first byte, or 0 for code that is in no file and gets no spans.
    pub base: u32,
    /// Where a literate file's blocks end, ascending. Each may stand in for a `;`.
    pub block_ends: &'a [usize],
}

impl<'a> Input<'a> {
    pub fn plain(text: &'a str, base: u32) -> Input<'a> {
        Input { text, base, block_ends: &[] }
    }
}

/// The tokens up to the first that cannot be read, for highlighting.
pub fn tokens_so_far(input: Input<'_>) -> Vec<Token> {
    lexer::lex(input).0
}

pub fn parse(input: Input<'_>) -> Result<Vec<Statement>, Diagnostic> {
    let (tokens, outcome) = lexer::lex(input);
    let unfinished = match outcome {
        Err(error) if error.code != Code::Unfinished => return Err(error),
        outcome => outcome.err(),
    };
    let tokens = retag::retag(tokens);
    let mut read = 0;
    let stream = tokens.iter().map(|token| {
        read += 1;
        let span = if input.base == 0 { Span::NONE } else { token.span };
        Ok((span.start, token.kind.clone(), span.end))
    });
    let parsed = grammar::ProgramParser::new().parse(stream);
    match (parsed, unfinished) {
        (_, Some(unclosed)) => Err(unclosed),
        (Ok(statements), None) => Ok(statements),
        (Err(ParseError::User { error }), None) => Err(error.code(Code::Syntax)),
        (Err(ParseError::UnrecognizedEof { .. }), None) => Err(slips::ends_early(input, &tokens)),
        (Err(_), None) => Err(slips::unexpected(input, &tokens, read - 1).code(Code::Syntax)),
    }
}
