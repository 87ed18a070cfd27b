//! The marks that logos can tell apart without knowing what came before.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raw {
    #[regex(r"[0-9][0-9_]*(\.[0-9][0-9_]*)?([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r"#[0-9]*")]
    Hash,
    #[token("\"")]
    Quote,
    #[token("'")]
    Apostrophe,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    Less,
    #[token(">")]
    Greater,
    #[token("|")]
    Bar,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token(":=")]
    Bind,
    #[token(":>")]
    Gives,
    #[token("::>")]
    Prepend,
    #[token(":::")]
    Join,
    #[token("->")]
    Arrow,
    #[token(".")]
    Dot,
    #[token("..")]
    Through,
    #[token("...")]
    Tail,
    #[token("^")]
    Power,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("?")]
    Question,
    #[token("~")]
    Tilde,
    #[token("@")]
    At,
    #[token("%")]
    Percent,
    #[token("&")]
    Ampersand,
    #[token("=")]
    Equal,
    #[token("+=")]
    Add,
    #[regex("[-−–]=")]
    Take,
    /// Another language's operator.
    #[regex(r"===?|!==?|&&|\*\*|=>|/\*")]
    Foreign,
}

/// The mark at the start of `text`, and its length.
pub fn next_raw(text: &str) -> Option<(Raw, usize)> {
    let mut lexer = Raw::lexer(text);
    let raw = lexer.next()?.ok()?;
    Some((raw, lexer.span().end))
}

/// The length of the comment that starts `text`: 0 if none does, `None` if it never closes.
pub fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    if !text.starts_with("(*") {
        return Some(0);
    }
    let bytes = text.as_bytes();
    let (mut depth, mut at) = (1usize, 2);
    while depth > 0 {
        match bytes.get(at..at + 2)? {
            b"(*" => (depth, at) = (depth + 1, at + 2),
            b"*)" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}
