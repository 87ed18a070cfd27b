//! One section of a book: its prose, in which links offer ways on, and the tables that it rolls in passing.

use super::block;
use super::cells::with_marks;
use crate::code::{
    Body, Function, GlobalId, How, Medium, Name, Node, Offer, Operand, Pair, Statement, Unary, Word,
};
use crate::formats::Unlinked;
use crate::lower::function::Header;
use crate::lower::scope::Lowerer;
use crate::printed::{Cell, Piece, PrintedTable, markup};
use crate::source::Span;
use crate::syntax::ast::{Binary, Expr, Ident, Kind};
use crate::text::{BOLD_MARKS, Text};
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::rc::Rc;

/// What all the sections of a book are lowered against.
#[derive(Default)]
pub struct Ways {
    /// The place and label of each choice, in order.
    pub links: Vec<(Span, Cell)>,
    pub pages: Vec<Unlinked>,
    /// The starts of the holes that are not carried out where they stand.
    pub set_aside: FxHashSet<u32>,
}

pub enum Beat {
    Words(Paragraph),
    Heading(Cell),
    Verbatim(String),
    Table(Name, Rc<PrintedTable>),
}

pub struct Paragraph {
    pub lead: String,
    pub words: Cell,
    /// It is an item that is all the label of its one link.
    pub is_label: bool,
    /// The thing that hides it.
    pub once: Option<Ident>,
    /// That is gained as it is shown.
    pub is_shown_once: bool,
}

/// What some code does, in order.
#[derive(Clone, Copy)]
pub enum Deed {
    Reads(GlobalId),
    /// Its value is only printed.
    Shows(GlobalId),
    /// It is added to, taken from, gained or lost.
    Steps(GlobalId),
    /// `is_sure` is whether this happens whenever its paragraph is shown.
    Sets {
        id: GlobalId,
        is_sure: bool,
    },
    Offers(usize),
    /// A paragraph begins, which a test may hide.
    Begins {
        is_sure: bool,
    },
}

pub struct InBook {
    pub ways: Rc<Ways>,
    pub deeds: Vec<Deed>,
}

impl Ways {
    pub fn within(&self, span: Span) -> Range<usize> {
        let first_from = |offset: u32| self.links.partition_point(|(link, _)| link.start < offset);
        first_from(span.start)..first_from(span.end)
    }
}

impl Lowerer<'_> {
    pub fn scene(&mut self, beats: &[Beat], span: Span) -> Rc<Function> {
        self.thunk(None, span, |lowerer| {
            lowerer.naming("{they}", |lowerer| {
                (lowerer.setting.is_in_scene, lowerer.setting.is_in_section) = (true, true);
                let words = beats.iter().flat_map(|beat| lowerer.beat(beat)).collect();
                lowerer.compose(words, Medium::Section, span)
            })
        })
    }

    /// What happens when a choice is taken.
    pub fn effects(&mut self, holes: &[Piece], once: Option<&Ident>, span: Span) -> Rc<Function> {
        self.thunk(None, span, |lowerer| {
            lowerer.setting.is_in_section = true;
            lowerer.note(Deed::Begins { is_sure: true });
            let mut steps: Vec<Node> = once.map(|once| lowerer.gain(once)).into_iter().collect();
            for hole in holes {
                let Piece::Code { code, start } = hole else { continue };
                steps.push(match lowerer.hole_word(code, *start, span) {
                    Word::Definition { node, .. } | Word::Hole(Operand { node, .. }) => node,
                    _ => Node::Nothing,
                });
            }
            block(steps.into_iter().map(Statement::Force), Node::Nothing)
        })
    }

    pub fn watch(&mut self, test: &Expr) -> Rc<Function> {
        self.setting.is_in_hole = true;
        self.thunk(None, test.span, |lowerer| lowerer.truth(test).node)
    }

    pub(in crate::lower) fn note(&mut self, deed: Deed) {
        self.book.iter_mut().for_each(|book| book.deeds.push(deed));
    }

    pub(in crate::lower) fn has_ways_in(&self, span: Span) -> bool {
        self.book.as_ref().is_some_and(|book| !book.ways.within(span).is_empty())
    }

    fn beat(&mut self, beat: &Beat) -> Vec<Word> {
        let (start, bold) =
            (Word::Text("\n\n".into()), |side: usize| Word::Mark(BOLD_MARKS[side].to_string()));
        let hole = |node: Node, span: Span| Word::Hole(Operand { node, span });
        self.note(Deed::Begins { is_sure: false });
        match beat {
            Beat::Words(paragraph) => self.paragraph(paragraph),
            Beat::Heading(words) => {
                let words = self.marked_words(words, words.pieces(), false);
                [start, bold(0)].into_iter().chain(words).chain([bold(1)]).collect()
            }
            Beat::Verbatim(text) => vec![start, hole(Node::Text(Text::new(text.as_str())), Span::NONE)],
            Beat::Table(name, table) => {
                let function = self.printed(name, table, None);
                vec![start, hole(Node::call(function, [], table.span), table.span)]
            }
        }
    }

    fn paragraph(
        &mut self,
        Paragraph { lead, words: cell, is_label, once, is_shown_once }: &Paragraph,
    ) -> Vec<Word> {
        let is_tested = once.is_some() || cell.text().contains("{if") || cell.text().contains("{else");
        self.note(Deed::Begins { is_sure: !is_tested && (lead.is_empty() || lead.starts_with("\n\n")) });
        let is_rolled = self.options.roll_dice || self.options.follow;
        let mut words = self.marked_words(cell, cell.pieces(), is_rolled);
        let is_unseen = |word: &&Word| match word {
            Word::Text(text) => text.trim().is_empty(),
            Word::Definition { node, .. } => matches!(node, Node::Nothing),
            word => matches!(word, Word::Test { .. } | Word::Mark(_)),
        };
        let opening = words.iter().take_while(is_unseen).count();
        let mut tests: Vec<Word> =
            words.extract_if(..opening, |word| matches!(word, Word::Test { .. })).collect();
        if let Some(once) = once {
            let (name, span) = (Expr::new(Kind::Name(once.name.clone()), once.span), once.span);
            let is_new = Operand { node: Node::Unary(Unary::Not, Box::new(self.truth(&name))), span };
            let test = match tests.pop_if(|last| matches!(last, Word::Test { is_else: false, .. })) {
                Some(Word::Test { test: Some(right), .. }) => Operand {
                    node: Node::Binary(Binary::And, Box::new(Pair { left: is_new, right, span })),
                    span,
                },
                _ => is_new,
            };
            tests.push(Word::Test { is_else: false, test: Some(test), span });
            tests.extend(is_shown_once.then(|| Word::Definition { node: self.gain(once), new_slot: None }));
        }
        if *is_label && let Some(Word::Definition { node: Node::Offer(mut offer), .. }) = words.pop() {
            offer.label = self.compose(std::mem::take(&mut words), Medium::Text, cell.span);
            words.push(Word::Definition { node: Node::Offer(offer), new_slot: None });
        }
        // It takes away the space that a test or a link has left at the start.
        let nothing = Word::Definition { node: Node::Nothing, new_slot: None };
        [Word::Text(lead.as_str().into())].into_iter().chain(tests).chain([nothing]).chain(words).collect()
    }

    fn gain(&mut self, thing: &Ident) -> Node {
        self.change(thing, How::Gain, &Expr::new(Kind::Bool(true), thing.span), thing.span)
    }

    /// The words of a cell that holds choices, and then an offer of each.
    pub(super) fn linked_words(&mut self, cell: &Cell, roll_dice: bool) -> Option<Vec<Word>> {
        let ways = self.book.as_ref().filter(|_| self.has_ways_in(cell.span))?.ways.clone();
        let is_nested = cell.pieces().iter().any(|piece| matches!(piece, Piece::List(_) | Piece::Section(_)));
        let page = ways.pages.iter().find(|page| page.holds(cell.span)).filter(|_| !is_nested);
        let (shown, raw) =
            page.and_then(|page| page.reread(cell)).unwrap_or_else(|| (cell.clone(), String::new()));
        let marks = self
            .outer
            .sources()
            .file(cell.span)
            .map(|file| markup(&raw, shown.text(), file))
            .unwrap_or_default();
        let mut words = with_marks(self.cell_words(&shown, shown.pieces(), roll_dice), shown.text(), marks);
        let holes = cell.pieces().iter().filter_map(|piece| match piece {
            Piece::Code { code, start } if code.contains('|') => {
                Some(Span::new(*start, start + code.len() as u32))
            }
            _ => None,
        });
        let offers = self.offers(cell.span, &holes.collect::<Vec<Span>>());
        words.extend(offers.into_iter().map(|node| Word::Definition { node, new_slot: None }));
        Some(words)
    }

    /// One of the texts of a choice in a hole, if it has links and no escapes.
    pub(super) fn without_links(&self, span: Span) -> Option<Name> {
        let page = self
            .book
            .as_ref()
            .filter(|_| self.has_ways_in(span))?
            .ways
            .pages
            .iter()
            .find(|page| page.holds(span))?;
        Some(page.spoken(span)).filter(|words| !words.contains('\\')).map(Name::from)
    }

    /// One for each choice in `span` that is in none of the `holes`.
    pub(super) fn offers(&mut self, span: Span, holes: &[Span]) -> Vec<Node> {
        let Some(ways) = self.book.as_ref().map(|book| book.ways.clone()) else { return Vec::new() };
        let own = ways.within(span).filter(|&way| !holes.iter().any(|hole| hole.contains(ways.links[way].0)));
        let offer = |way: usize| {
            let (label, book) = (&ways.links[way].1, self.book.as_mut());
            // The label lies within its own link.
            let outer = book.map(|book| std::mem::take(&mut book.ways));
            let label = self.cell(label, false);
            self.book.iter_mut().zip(outer).for_each(|(book, ways)| book.ways = ways);
            self.note(Deed::Offers(way));
            Node::Offer(Box::new(Offer { way, label }))
        };
        own.map(offer).collect()
    }

    /// A hole that is printed. As a call, the odds count it apart from the rest of its section.
    pub(super) fn aside(&mut self, hole: &Expr) -> Node {
        if matches!(&hole.kind, Kind::Name(name) if matches!(self.outer.sort(name), crate::lower::Sort::Property | crate::lower::Sort::Value))
        {
            let node = self.rolled(hole);
            if let (Node::Global(id, _), Some(last)) =
                (&node, self.book.as_mut().and_then(|book| book.deeds.last_mut()))
            {
                *last = Deed::Shows(*id);
            }
            return node;
        }
        let header = Header { name: None, span: hole.span, signature: Some(Rc::default()), own: None };
        let function = self.in_function(header, |lowerer| {
            let hole = Operand { node: lowerer.rolled(hole), span: hole.span };
            (Vec::new(), Body::Node(Node::Aside(Box::new(hole))))
        });
        Node::call(Node::Closure(function), [], hole.span)
    }
}
