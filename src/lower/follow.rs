//! The rolls that a cell tells its reader to make.

use super::links::library_call;
use super::prose::rolled_prose;
use super::scope::Lowerer;
use crate::code::{Node, Operand, Part};
use crate::printed::{self, Direction};
use crate::source::Span;
use crate::text::Text;

impl Lowerer<'_> {
    /// Text with its dice rolled and, if they are followed, the result of each direction after it.
    pub(super) fn prose(&mut self, text: &str, span: Span) -> Vec<Part> {
        let (mut parts, mut done) = (Vec::new(), 0);
        for direction in self.directions(text) {
            let rolls: Option<Vec<Node>> =
                (0..direction.count).map(|_| self.directed_roll(&direction, span)).collect();
            let Some(rolls) = rolls else { continue };
            parts.extend(rolled_prose(&text[done..direction.end], self.options.hides_dice, span));
            for (index, node) in rolls.into_iter().enumerate() {
                parts.push(Part::Text(if index == 0 { " → " } else { "; " }.into()));
                parts.push(Part::Hole(Operand { node, span }));
            }
            done = direction.end;
        }
        parts.extend(rolled_prose(&text[done..], self.options.hides_dice, span));
        parts
    }

    /// A row that only says to roll again gives the new roll and no chain, so that its odds are exact.
    pub(super) fn plain_reroll(&self, text: &str, span: Span) -> Option<Node> {
        let is_plain = matches!(&self.directions(text)[..], [Direction { count: 1, names, is_whole: true, .. }] if names.is_empty());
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
