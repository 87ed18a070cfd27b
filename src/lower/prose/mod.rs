//! Text with holes, which mean the same in a string, a cell, a section and a page.

mod cells;
mod inline;
mod lines;
mod rows;
mod scene;
mod words;

pub use cells::{plain, rolled_prose};
pub use scene::{Beat, Deed, InBook, Paragraph, Ways};

use super::scope::Lowerer;
use crate::code::{self, Fielded, Function, Medium, Name, Node, Operand, Statement, Word};
use crate::printed::{Cell, Stretch};
use crate::source::Span;
use crate::syntax::ast::Part;
use std::rc::Rc;

/// The local name of the pronoun that is rolled where none is named. It cannot be typed.
const THEY: &str = "#they";

/// What a lowerer knows of the text round the code in hand.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub is_in_hole: bool,
    /// It is the prose under a heading, which may be played as a move.
    pub is_in_section: bool,
    /// It is the prose of a section of a book.
    pub is_in_scene: bool,
    /// The words of a choice are Markdown.
    pub is_markdown: bool,
    /// The first local of the row, section, page or string.
    first_local: usize,
    /// Locals before this belong to the code that a table is rolled from.
    pub barrier: usize,
    /// The printed table or section that is being lowered on its own.
    pub table: Span,
    /// The cell whose hole is being lowered. Code that a reader has made up has no other place.
    pub cell: Span,
}

pub enum PageBit<'p> {
    Markdown(&'p str),
    Hole(&'p Cell),
    Printed(Vec<Rc<Function>>),
}

impl Lowerer<'_> {
    /// Lowers something to whose end the names made in its holes last. It rolls its own pronoun, if `written` needs one.
    pub(super) fn naming(&mut self, written: &str, inside: impl FnOnce(&mut Self) -> Node) -> Node {
        let (outer, first_local) = (self.setting, self.locals.len());
        self.setting.first_local = first_local;
        let has_pronoun = written
            .split('{')
            .skip(1)
            .any(|hole| hole.trim_start().get(..3).is_some_and(|start| start.eq_ignore_ascii_case("the")));
        if has_pronoun {
            self.declare(THEY.into(), Span::NONE);
        }
        let node = inside(self);
        let pronoun = (has_pronoun && self.locals[first_local].used)
            .then(|| Statement::Bind(self.locals[first_local].slot, self.any_pronoun(), "pronoun".into()));
        // The block keeps a row's columns together, since one may use a name that another made.
        let is_shared = matches!(node, Node::Record(..) | Node::Warn(..))
            && self.locals[first_local..].iter().any(|local| local.is_made);
        self.release(first_local);
        self.setting = outer;
        if pronoun.is_some() || is_shared { block(pronoun, node) } else { node }
    }

    pub(super) fn template(&mut self, parts: &[Part], span: Span, is_markdown: bool) -> Node {
        let is_inside_prose = self.local(THEY).is_some();
        let file = self.outer.sources().file(span).cloned().filter(|_| !is_inside_prose);
        self.naming(file.as_ref().map_or("", |file| file.slice(span)), |lowerer| {
            lowerer.setting.is_markdown = is_markdown;
            let mut words = Vec::new();
            for part in parts {
                match part {
                    Part::Text(text) if is_markdown => words.extend(lowerer.markdown_words(text, span)),
                    Part::Text(text) => words.push(Word::Text(text.clone())),
                    Part::Hole(hole) => words.push(lowerer.word(hole)),
                }
            }
            lowerer.compose(words, Medium::Text, span)
        })
    }

    /// Prose under a heading. The names made in it are its fields.
    pub(super) fn section(&mut self, stretches: &[Stretch], span: Span) -> Node {
        let written: String = stretches.iter().map(|stretch| stretch.words.text()).collect();
        self.naming(&written, |lowerer| {
            let mut words = Vec::new();
            for Stretch { lead, words: cell } in stretches {
                words.push(Word::Text(lead.as_str().into()));
                words.extend(lowerer.marked_words(cell, cell.pieces(), false));
            }
            let node = lowerer.compose(words, Medium::Section, span);
            let made = lowerer.locals[lowerer.setting.first_local..].iter().filter(|local| local.is_made);
            let (names, slots): (Vec<Name>, Vec<usize>) =
                made.map(|local| (local.name.clone(), local.slot)).unzip();
            match names.is_empty() && !matches!(node, Node::Prose(_)) {
                true => node,
                false => Node::Fielded(Box::new(Fielded {
                    text: Operand { node, span },
                    names: names.into(),
                    slots,
                })),
            }
        })
    }

    /// Code that gives a page's Markdown, filled in.
    pub fn page(&mut self, bits: Vec<PageBit<'_>>, span: Span) -> Rc<Function> {
        self.thunk(Some(Function::PAGE.into()), span, |lowerer| {
            lowerer.naming("{they}", |lowerer| {
                let mut words = Vec::new();
                for bit in bits {
                    match bit {
                        PageBit::Markdown(text) => words.push(Word::Text(text.into())),
                        PageBit::Hole(hole) => words.extend(lowerer.cell_words(hole, hole.pieces(), false)),
                        PageBit::Printed(statements) => {
                            words.extend([Word::Printed(statements), Word::Text("\n".into())])
                        }
                    }
                }
                lowerer.compose(words, Medium::Page, span)
            })
        })
    }
}

fn block(statements: impl IntoIterator<Item = Statement>, last: Node) -> Node {
    Node::Block(Box::new(code::Block {
        deferred: [].into(),
        statements: statements.into_iter().collect(),
        last,
    }))
}
