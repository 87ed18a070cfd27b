//! What one hole stands for.

use super::{THEY, block};
use crate::code::{self, Branch, Choice, How, Name, Node, Operand, RowText, Statement, Word};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::english::{PRONOUNS, with_each_pronoun};
use crate::lower::function::signature_of;
use crate::lower::scope::Lowerer;
use crate::lower::{Role, Sort};
use crate::printed::notation::typeable::typeable;
use crate::source::{Span, slug};
use crate::syntax::ast::{self, Expr, Ident, Kind, Part, Row};
use crate::syntax::{is_pattern, joins};
use crate::text::Text;

impl Lowerer<'_> {
    pub(super) fn word(&mut self, hole: &Expr) -> Word {
        let (was_in_hole, span) = (std::mem::replace(&mut self.setting.is_in_hole, true), hole.span);
        let word = match &hole.kind {
            Kind::Block(statements)
                if let [ast::Statement::Define(name, value)] = &statements[..]
                    && !is_pattern(&name.name) =>
            {
                self.made(name, value)
            }
            Kind::Change(..) => Word::Definition { node: self.expr(hole), new_slot: None },
            Kind::Call(callee, arguments)
                if let (Kind::Name(word), [test]) = (&callee.kind, &arguments[..])
                    && matches!(&**word, "if" | "else")
                    && self.is_free(word) =>
            {
                Word::Test { is_else: &**word == "else", test: Some(self.truth(&test.value)), span }
            }
            Kind::Name(name) if &**name == "else" && self.is_free(name) => {
                Word::Test { is_else: true, test: None, span }
            }
            Kind::Name(name) if matches!(&**name, "a" | "an" | "A" | "An") && self.is_free(name) => {
                Word::Article { is_capital: name.starts_with('A'), span }
            }
            Kind::Name(name) if &**name == "s" && self.is_free(name) => Word::Plural(span),
            Kind::Name(name)
                if let Some(forms) = with_each_pronoun(name)
                    && self.local(name).is_none()
                    && self.outer.sort(&typeable(slug(name))) == Sort::Nothing =>
            {
                Word::Hole(Operand { node: self.pronoun(forms, span), span })
            }
            _ if let Some(word) = self.only_for_books(hole) => {
                let error = Diagnostic::error(format!(
                    "`{{{word}}}` works only in the prose of a gamebook or a move"
                ));
                Word::Hole(Operand {
                    node: self.fail(
                        error.code(Code::BrokenCell).at(span).hint("test a tracker instead, with `{if …}`"),
                    ),
                    span,
                })
            }
            _ if self.setting.is_in_scene && !was_in_hole && self.frames.len() == 1 => {
                Word::Hole(Operand { node: self.aside(hole), span })
            }
            _ => Word::Hole(Operand { node: self.rolled(hole), span }),
        };
        self.setting.is_in_hole = was_in_hole;
        word
    }

    fn only_for_books(&mut self, hole: &Expr) -> Option<&'static str> {
        match &hole.kind {
            Kind::Name(name)
                if &**name == "once"
                    && self.local(name).is_none()
                    && self.outer.sort(name) == Sort::Nothing =>
            {
                Some("once")
            }
            Kind::Call(callee, _)
                if matches!(&callee.kind, Kind::Name(name) if &**name == "when") && self.is_free("when") =>
            {
                Some("when …")
            }
            _ => None,
        }
    }

    /// Whether nothing but the library has the name. A heading such as `A` does not count against the article.
    fn is_free(&mut self, name: &str) -> bool {
        self.local(name).is_none()
            && matches!(self.outer.sort(name), Sort::Nothing | Sort::Section | Sort::List)
    }

    /// In a hole, a heading may be written as it was typed.
    pub(in crate::lower) fn as_meant(&mut self, name: &str) -> Option<String> {
        let is_heading = self.setting.is_in_hole
            && name.contains(|letter: char| letter.is_uppercase() || " '’".contains(letter));
        let spelt =
            (is_heading && !name.contains(':') && self.is_free(name)).then(|| typeable(slug(name)))?;
        matches!(self.outer.sort(&spelt), Sort::Section | Sort::List | Sort::Table | Sort::Property)
            .then_some(spelt)
    }

    /// An expression whose value is needed, so that in a hole a table's name rolls it.
    pub(in crate::lower) fn needed(&mut self, expr: &Expr) -> Operand {
        let is_rolled = self.setting.is_in_hole && matches!(expr.bare().kind, Kind::Name(_));
        Operand { node: if is_rolled { self.rolled(expr) } else { self.expr(expr) }, span: expr.span }
    }

    /// A name that is made again, as under `{else}`, keeps its slot.
    fn made(&mut self, whole @ Ident { name, span }: &Ident, value: &Expr) -> Word {
        let node = self.rolled(value);
        let tracker = if self.local(name).is_none() { self.outer.tracker(whole, How::Set) } else { Ok(None) };
        if let Some(found) = tracker.transpose() {
            let (value, whole_span) = (Operand { node, span: value.span }, span.to(value.span));
            let node = match found {
                Ok(found) => self.change_of(found, whole, How::Set, value, whole_span),
                Err(error) => self.fail(error.at(*span)),
            };
            return Word::Definition { node, new_slot: None };
        }
        let source = self.source_of(value, &node);
        let earlier = self.local(name).filter(|&index| index >= self.setting.first_local);
        let index = earlier.unwrap_or_else(|| {
            self.declare(name.clone(), *span).is_made = true;
            self.locals.len() - 1
        });
        self.outer.note_local(*span, self.locals[index].span);
        let local = &mut self.locals[index];
        (local.source, local.signature) = (source.filter(|_| earlier.is_none()), signature_of(value));
        let (slot, nothing) = (local.slot, Node::Text(Text::new("")));
        self.has_made_names = true;
        Word::Definition {
            node: block([Statement::Bind(slot, node, name.clone())], nothing),
            new_slot: earlier.is_none().then_some(slot),
        }
    }

    fn pronoun(&mut self, forms: [String; 4], span: Span) -> Node {
        let is_named = self.local("pronoun").is_some()
            || matches!(self.outer.sort("pronoun"), Sort::Value | Sort::Property);
        let node = match self.local(THEY).filter(|_| !is_named) {
            Some(rolled) => self.use_local(rolled, span),
            None => self.name("pronoun", Span::NONE, Role::Default).node,
        };
        let arms = PRONOUNS.iter().zip(forms).flat_map(|(&(short, long), form)| {
            [short, long].map(|label| (label.into(), Node::Text(Text::new(form.as_str()))))
        });
        Node::Branch(Box::new(Branch {
            key: Operand { node, span },
            arms: arms.collect(),
            subject: "`pronoun`".to_owned(),
        }))
    }

    pub(super) fn any_pronoun(&mut self) -> Node {
        let row = |&(word, _): &(&str, &str)| code::Row {
            result: Node::Text(Text::new(word)),
            span: Span::NONE,
            text: RowText::Given(word.into()),
        };
        self.roll_among("pronoun".into(), PRONOUNS[..3].iter().map(row).collect(), Choice::Equal, Span::NONE)
    }

    /// `{rain^3|snow}`
    pub(in crate::lower) fn choice(&mut self, rows: &[Row], span: Span) -> Node {
        if rows
            .iter()
            .all(|row| matches!(&row.result.kind, Kind::Text(words) if self.is_code_for_value(words)))
        {
            return self.fail(joins(span));
        }
        self.tables_open += 1;
        let local_uses = self.local_uses;
        let choice = match rows.iter().any(|row| !row.guards.is_empty()) {
            false => Choice::Equal,
            true => {
                let weight = |row: &Row| {
                    row.guards
                        .first()
                        .map_or(Operand { node: Node::Int(1), span: row.span }, |weight| self.needed(weight))
                };
                let weights = rows.iter().map(weight).collect();
                Choice::weighted(weights, local_uses == self.local_uses)
            }
        };
        let is_markdown = self.setting.is_markdown;
        let row = |Row { result, .. }: &Row| {
            let (node, parts) = match &result.kind {
                Kind::Text(words) => {
                    let words = self.without_links(result.span).unwrap_or_else(|| words.clone());
                    (self.template(&[Part::Text(words)], result.span, is_markdown), &[][..])
                }
                Kind::Template(parts) => (self.template(parts, result.span, is_markdown), &parts[..]),
                _ => (self.expr(result), &[][..]),
            };
            let holes = parts
                .iter()
                .filter_map(|part| if let Part::Hole(hole) = part { Some(hole.span) } else { None });
            let offers = self.offers(result.span, &holes.collect::<Vec<Span>>());
            let node =
                if offers.is_empty() { node } else { block(offers.into_iter().map(Statement::Force), node) };
            code::Row { result: node, span: result.span, text: RowText::Source(result.span) }
        };
        let rows = rows.iter().map(row).collect();
        self.tables_open -= 1;
        self.roll_among(self.source(span).into(), rows, choice, span)
    }

    /// Whether words are a name that stands for a value, with any call or field after it.
    fn is_code_for_value(&mut self, words: &str) -> bool {
        let name = words.trim().split(['(', '.', '[']).next().unwrap_or_default();
        let is_call = words.trim().ends_with(')') && words.trim()[name.len()..].starts_with('(');
        self.local(name).is_some_and(|local| !self.locals[local].is_made)
            || match self.outer.sort(name) {
                Sort::Function | Sort::Table => is_call,
                sort => sort == Sort::Value,
            }
    }

    fn roll_among(&mut self, name: Name, rows: Vec<code::Row>, choice: Choice, span: Span) -> Node {
        let (id, name, rows) = (self.outer.fresh_id(), Some(name), rows.into());
        Node::Roll(Box::new(code::Table {
            id,
            name,
            span,
            rows,
            has_fallback: false,
            choice,
            tested_words: Vec::new(),
            printed: None,
        }))
    }

    /// For a name that means no more than a heading here, though a hole in its file makes it.
    pub(in crate::lower) fn unmade(&mut self, name: &str, span: Span) -> Option<Node> {
        let file =
            self.outer.sources().file(span).filter(|_| self.setting.is_in_hole && self.faults.len() < 100)?;
        let opening = format!("{{{name}");
        let mut places = file.text.match_indices(&opening).map(|(at, _)| at + 1..at + opening.len());
        let made = file.span(places.find(|bytes| file.text[bytes.end..].trim_start().starts_with(":="))?);
        // In `{shop := shop}`, the second is the heading.
        if made.end <= span.start && file.slice(Span::new(made.end, span.start)).trim() == ":=" {
            return None;
        }
        let error = |message: &str| {
            Diagnostic::error(format!("`{}` {message}", excerpt(name)))
                .code(Code::UnknownName)
                .at(span)
                .related(made, "it is made here")
        };
        // A list may lean on what the page that rolls it has named, so that is no fault until it is rolled alone.
        Some(match self.setting.table.is_none() || self.setting.table.contains(made) {
            true => self
                .fail(error("is used before it is made").hint(format!("move `{{{name} := …}}` above this"))),
            false => Node::Fail(
                error("has not been made")
                    .hint("roll the part of the page that makes it, and make it before this is rolled"),
            ),
        })
    }
}
