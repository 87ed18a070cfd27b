//! Perchance's plain lists.
//!
//! `outline`, `template` and `expression` read a file. `translate` makes a table of each list, and `blocks` makes code of
//! what is in brackets. A list that is named outright is a plain call; one that is held in a variable goes by a number,
//! which `runtime` gives meaning to.

mod blocks;
mod detect;
mod expression;
mod outline;
mod runtime;
mod template;
mod translate;

use super::lists::{self, refusal, too_deep};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::formats::{Depth, Document, Reader};
use crate::printed::table::unreadable;
use crate::source::{SourceFile, Span};
use outline::{Outline, ROOT};

pub(in crate::formats) const READER: Reader = Reader::new(&["perchance"], read);
pub(in crate::formats) const IN_TEXT: Reader =
    Reader { is_general: true, detect: detect::is_perchance, ..Reader::new(&["txt"], read) };

fn read(file: &SourceFile, _: Depth) -> Document {
    let refused = |fault: Diagnostic| Document::of_tables(Err(fault));
    if detect::is_page(&file.text) {
        let message = format!("`{}` is a Perchance generator's web page, without its lists", file.name);
        let fault =
            unreadable(message, file.span(0..0)).hint("copy the left-hand panel of the editor instead");
        return Document { is_stranger: true, ..refused(fault) };
    }
    let outline = Outline::read(file);
    if let Some(fault) = &outline.nodes[ROOT].fault {
        return refused((**fault).clone());
    }
    if let Some(id) = outline.child(ROOT, "$preprocess") {
        let fault = unreadable(
            "`$preprocess` rewrites this file with JavaScript, which is not run",
            outline.nodes[id].span,
        );
        return refused(fault.hint("take it out, and write the lists in the usual way"));
    }
    let lists = translate::lists(&outline, file);
    if lists.iter().all(|list| list.name.starts_with('_')) {
        let fault = unreadable(format!("`{}` has no lists", file.name), file.span(0..0));
        let hint = "put a name on a line, and indent its items under it; JavaScript functions are not run";
        return Document { is_stranger: true, ..refused(fault.hint(hint)) };
    }
    let default_table = lists.iter().position(|list| list.name == "output");
    Document { default_table, ..lists::document(lists, None) }
}

type Reading<T> = Result<T, Fault>;

/// Why a line cannot be carried over.
#[derive(Clone)]
enum Fault {
    Told { message: String, hint: String },
    TooDeep,
    TooLong(usize),
}

impl Fault {
    fn new(message: impl Into<String>, hint: impl Into<String>) -> Fault {
        Fault::Told { message: message.into(), hint: hint.into() }
    }

    fn javascript(code: &str) -> Fault {
        Fault::new(
            format!("`[{}]` is JavaScript, which is not run", excerpt(code)),
            "use lists and `{this|that}` instead, or write `\\[` and `\\]` for plain brackets",
        )
    }

    fn function(name: &str) -> Fault {
        Fault::new(
            format!("`{}` is a JavaScript function, which is not run", excerpt(name)),
            "use a list instead",
        )
    }

    fn import(name: &str) -> Fault {
        let import = format!("`{{import:{}}}`", excerpt(name));
        match name.contains("plugin") {
            true => Fault::new(format!("{import} is a plugin, which is not run"), "use a list instead"),
            false => Fault::new(
                format!("{import} is another generator, which is not fetched"),
                "copy its list into this file, and write the list's name in square brackets",
            ),
        }
    }

    fn at(self, span: Span) -> Diagnostic {
        match self {
            Fault::Told { message, hint } => refusal(message, span).hint(hint),
            Fault::TooDeep => too_deep(span),
            Fault::TooLong(most) => {
                Diagnostic::limit(format!("a block here has more than the limit of {most} steps"))
                    .at(span)
                    .hint("put a part of it in a block of its own")
            }
        }
    }
}
