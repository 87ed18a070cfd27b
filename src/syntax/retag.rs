//! The second pass, on finished brackets: calls, indexes, options and the `;` that may be left out.

use super::token::{Token, TokenKind, TokenKind::*, partners};
use crate::source::Span;

pub fn retag(tokens: Vec<Token>) -> Vec<Token> {
    let partners = partners(&tokens);
    let mut done: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut open: Vec<TokenKind> = Vec::new();
    let mut rest = tokens.into_iter();
    let mut index = 0;
    while let Some(mut token) = rest.next() {
        let ahead = rest.as_slice();
        let after_brackets = partners.get(index + 1).and_then(|closer| ahead.get(closer.checked_sub(index)?));
        if let Some(last) = done.last().filter(|last| token.starts_line && last.kind.may_end_statement())
            && matches!(open.last(), None | Some(OpenGroup | OpenLambda))
            && starts_definition(&token.kind, ahead, after_brackets)
        {
            let span = Span::new(last.span.end, last.span.end);
            done.push(Token { kind: Semicolon, span, spaced: false, starts_line: false });
            token.kind = token.kind.soft_keyword().map_or(token.kind, |word| Name(word.into()));
        }
        let previous = done.last().map(|last| &last.kind);
        let continues_value = previous.is_some_and(TokenKind::ends_value) && !token.starts_line;
        let in_rows = matches!(open.last(), Some(OpenRows | OpenTableRows));
        let starts_argument = matches!(open.last(), Some(OpenCall | OpenParameters))
            && matches!(previous, Some(OpenCall | OpenParameters | Comma));
        token.kind = match (token.kind, ahead.first().map(|next| &next.kind)) {
            (Name(name), Some(OpenRows)) if &*name == "table" => RollTable,
            (Name(name), Some(Arrow)) if starts_argument => {
                rest.next();
                index += 1;
                OptionName(name)
            }
            (OpenRows, _) if previous.is_some_and(|kind| kind.ends_value() || matches!(kind, RollTable)) => {
                OpenTableRows
            }
            (OpenGroup, _) if continues_value && !(in_rows && token.spaced) => OpenCall,
            (OpenStream, _) if continues_value => OpenIndex,
            (kind, _) => kind,
        };
        if token.kind.opens() {
            open.push(token.kind.clone());
        } else if token.kind.closes() {
            open.pop();
        }
        done.push(token);
        index += 1;
    }
    done
}

fn starts_definition(first: &TokenKind, ahead: &[Token], after_brackets: Option<&Token>) -> bool {
    let is_name = matches!(first, Name(_)) || first.soft_keyword().is_some();
    match ahead.first().map(|next| &next.kind) {
        Some(Bind | Changes(_) | Arity(_)) if is_name => true,
        Some(OpenParameters) if is_name => after_brackets.is_some_and(|token| matches!(token.kind, Gives)),
        _ => matches!(first, DefineTable | Uses | Thing(_)),
    }
}
