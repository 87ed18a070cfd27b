//! A table that is only dice and fixed rows, which another program could roll as it stands.

use super::Among;
use crate::code::{Body, DiceInput, Function, Node, Operand, Part, Table};
use crate::dice::{Allowance, Dice};
use crate::eval::text::show::item_text;
use crate::eval::{Frame, Machine, Outcome};
use crate::number::Number;
use crate::value::Value;
use dashu_int::UBig;

pub struct Fixed {
    /// With none, it is one die that reaches the last total.
    pub dice: Option<Dice>,
    /// Each total that can come up, in order, with its number of ways and its row.
    pub totals: Vec<(Number, UBig, usize)>,
    /// `None` for a row that is more than text and dice.
    pub rows: Vec<Option<Vec<Stretch>>>,
}

/// Part of a row.
#[derive(Clone)]
pub enum Stretch<T = usize> {
    Text(String),
    /// They are rolled for this place alone.
    Dice(Dice),
    /// Code or, once that is linked, the number of a table.
    Other(T),
}

impl Stretch<&Node> {
    pub(super) fn all_plain(stretches: &[Self]) -> Option<Vec<Stretch>> {
        let plain = |stretch: &Self| match stretch {
            Stretch::Text(text) => Some(Stretch::Text(text.clone())),
            Stretch::Dice(dice) => Some(Stretch::Dice(dice.clone())),
            Stretch::Other(_) => None,
        };
        stretches.iter().map(plain).collect()
    }
}

impl Machine<'_> {
    /// `None` unless `code` is a call of such a table, with nothing but literals for arguments.
    pub fn fixed_table(&mut self, code: &Function) -> Outcome<Option<Fixed>> {
        let (Body::Node(node), moment) = (&code.body, self.outside.now()) else { return Ok(None) };
        let Some((closure, arguments)) = self.constant_call(node, None)? else { return Ok(None) };
        let Body::Table(table) = &closure.code.body else { return Ok(None) };
        let fixed = self.in_table(&closure, arguments, |machine, frame| machine.fixed(table, frame))?;
        Ok(fixed.filter(|_| self.outside.is_untouched_since(moment)))
    }

    pub(super) fn fixed(&mut self, table: &Table, frame: &Frame<'_>) -> Outcome<Option<Fixed>> {
        let Among::Lookup(lookup) = self.among(table, false, frame)? else { return Ok(None) };
        let Some(dice) = self.written_dice(&lookup.total.node, frame) else { return Ok(None) };
        let is_finite = matches!((dice.min(), dice.max()), (Ok(Some(_)), Ok(Some(_))));
        let Some(Ok(odds)) = is_finite.then(|| dice.distribution(0, &mut Allowance(50_000_000))) else {
            return Ok(None);
        };
        let mut totals = Vec::new();
        for (total, ways) in odds.outcomes {
            let row = self.look_up(table, lookup, &total.clone().into(), dice.is_bare(), frame)?;
            totals.push((total, ways, row));
        }
        let rows = table
            .rows
            .iter()
            .map(|row| Ok(Stretch::all_plain(&self.stretches(&row.result, frame)?)))
            .collect::<Outcome<_>>()?;
        Ok(Some(Fixed { dice: Some(dice), totals, rows }))
    }

    /// Dice from a name could be shared with another place, so only those written here count.
    fn written_dice(&self, node: &Node, frame: &Frame<'_>) -> Option<Dice> {
        let Node::Dice(written) = node else { return None };
        let operand = |input: &DiceInput| match input {
            DiceInput::Number(Operand { node: Node::Local(slot), .. }) => {
                self.stack[frame.base + slot].known_number()
            }
            DiceInput::Number(operand) => literal(&operand.node)?.known_number(),
            DiceInput::Computed { .. } => None,
        };
        Some(Dice {
            shape: written.shape.clone(),
            operands: written.inputs.iter().map(operand).collect::<Option<_>>()?,
        })
    }

    pub(super) fn stretches<'n>(
        &mut self,
        node: &'n Node,
        frame: &Frame<'_>,
    ) -> Outcome<Vec<Stretch<&'n Node>>> {
        let labelled: Vec<(String, Option<&Node>)> = match node {
            Node::Warn(warning, inner) => {
                self.warn(warning);
                return self.stretches(inner, frame);
            }
            // A hole that makes a name ties the others to it.
            Node::Template(parts, _)
                if !parts
                    .iter()
                    .any(|part| matches!(part, Part::Hole(Operand { node: Node::Block(_), .. }))) =>
            {
                let labelled = |part: &'n Part| match part {
                    Part::Text(text) => (text.to_string(), None),
                    Part::Hole(hole) => (String::new(), Some(&hole.node)),
                };
                parts.iter().map(labelled).collect()
            }
            Node::Record(names, fields)
                if !fields.is_empty() && fields.iter().all(|field| !matches!(field, Node::Record(..))) =>
            {
                let label =
                    |index: usize| format!("{}{}: ", if index == 0 { "" } else { "\n" }, names[index]);
                fields.iter().enumerate().map(|(index, field)| (label(index), Some(field))).collect()
            }
            _ if let Some(value) = literal(node) => return Ok(vec![Stretch::Text(item_text(&value))]),
            _ => return Ok(vec![self.written_dice(node, frame).map_or(Stretch::Other(node), Stretch::Dice)]),
        };
        let mut stretches = Vec::new();
        for (text, inner) in labelled {
            stretches.push(Stretch::Text(text));
            stretches.extend(
                inner
                    .map(|inner| self.with_room(|machine| machine.stretches(inner, frame)))
                    .transpose()?
                    .into_iter()
                    .flatten(),
            );
        }
        Ok(stretches)
    }
}

pub(super) fn literal(node: &Node) -> Option<Value> {
    match node {
        Node::Int(number) => Some(Value::Int(*number)),
        Node::Number(number) => Some(number.clone().into()),
        Node::Text(text) => Some(Value::Text(text.clone())),
        _ => None,
    }
}
