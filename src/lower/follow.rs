//! The rolls that a cell tells its reader to make.

use super::Options;
use super::links::library_call;
use super::prose::rolled_prose;
use super::scope::Lowerer;
use crate::code::{Node, Operand, Part};
use crate::printed::{self, Direction};
use crate::source::{SourceFile, Span};
use crate::text::Text;
use std::rc::Rc;

/// What is carried out in a result that has been shown as it is written. Its numbers need not say what their dice were.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum FollowUp {
    #[default]
    Nothing,
    /// The dice and directions that have these words.
    Only(Rc<[String]>),
    All,
}

impl FollowUp {
    pub fn has(&self, words: &str) -> bool {
        matches!(self, FollowUp::All) || matches!(self, FollowUp::Only(all) if all.contains(&key(words)))
    }

    pub fn with(&self, words: &str) -> FollowUp {
        match self {
            FollowUp::Nothing => FollowUp::Only([key(words)].into()),
            FollowUp::Only(all) => FollowUp::Only(all.iter().cloned().chain([key(words)]).collect()),
            FollowUp::All => FollowUp::All,
        }
    }
}

fn key(words: &str) -> String {
    words.split_whitespace().collect::<String>().to_lowercase()
}

impl Options {
    /// Where some words of a cell are rolled, if they are. A place of their own lets their roll hold when others join them.
    pub(super) fn place_of_roll(&self, words: &str, cell: Span, file: Option<&SourceFile>) -> Option<Span> {
        if self.follow_up == FollowUp::Nothing {
            return Some(cell);
        }
        let start = file.and_then(|file| file.slice(cell).find(words)).map(|at| cell.start + at as u32);
        self.follow_up
            .has(words)
            .then(|| start.map_or(cell, |start| Span::new(start, start + words.len() as u32)))
    }
}

impl Lowerer<'_> {
    /// Text with its dice rolled and, if they are followed, the result of each direction after it.
    pub(super) fn prose(&mut self, text: &str, span: Span) -> Vec<Part> {
        let (mut parts, mut done) = (Vec::new(), 0);
        let (options, file) = (self.options.clone(), self.outer.sources().file(span).cloned());
        let rolled = |text: &str| rolled_prose(text, &options, span, file.as_deref());
        for direction in self.directions(text) {
            let words = &text[direction.start..direction.end];
            let Some(span) = options.place_of_roll(words, span, file.as_deref()) else { continue };
            let rolls: Option<Vec<Node>> =
                (0..direction.count).map(|_| self.directed_roll(&direction, span)).collect();
            let Some(rolls) = rolls else { continue };
            parts.extend(rolled(&text[done..direction.end]));
            for (index, node) in rolls.into_iter().enumerate() {
                parts.push(Part::Text(if index == 0 { " → " } else { "; " }.into()));
                parts.push(Part::Hole(Operand { node, span }));
            }
            done = direction.end;
        }
        parts.extend(rolled(&text[done..]));
        parts
    }

    /// A row that only says to roll again gives the new roll and no chain, so that its odds are exact.
    pub(super) fn plain_reroll(&self, text: &str, span: Span) -> Option<Node> {
        let is_plain = matches!(&self.directions(text)[..], [Direction { start, end, count: 1, names, is_whole: true }] if names.is_empty() && self.options.place_of_roll(&text[*start..*end], span, None).is_some());
        is_plain.then(|| self.own_roll(span))
    }

    fn directions(&self, text: &str) -> Vec<Direction> {
        if self.options.follow { printed::directions(text) } else { Vec::new() }
    }

    /// A record's fields are given one after another.
    fn directed_roll(&mut self, direction: &Direction, span: Span) -> Option<Node> {
        let (roll, signature) = match &direction.names[..] {
            [] => (self.own_roll(span), self.printed_signature.clone()),
            names => {
                let found = self.outer.only_table(names)?;
                let signature = found.signature.clone();
                (Node::call(self.use_global(found, span).node, [], span), signature)
            }
        };
        Some(match signature.is_some_and(|signature| signature.first_field.is_some()) {
            true => library_call(
                "string-join",
                [Node::Text(Text::new(", ")), library_call("values", [roll], span)],
                span,
            ),
            false => roll,
        })
    }

    /// The table that is being lowered, with the arguments that it was given.
    fn own_roll(&self, span: Span) -> Node {
        let count = self.printed_signature.as_ref().map_or(0, |signature| signature.parameters.len());
        Node::call(Node::Own, (0..count).map(Node::Local), span)
    }
}
