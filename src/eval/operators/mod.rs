//! Arithmetic, and the dispatch of the other operators.

pub mod collections;
pub mod compare;
mod keyed;

use super::text::show::conversion_hint;
use super::text::show::truth;
use super::{Frame, Machine, Outcome};
use crate::code::{Arithmetic, Binary, Name, Node, Operand, Pair, Unary};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::excerpt;
use crate::number::Number;
use crate::source::Span;
use crate::text::Text;
use crate::value::{Derived, Form, Range, Value};
use std::rc::Rc;

#[inline(always)]
fn small_arithmetic(operator: Arithmetic, left: i64, right: i64) -> Option<i64> {
    // With so few arms there is no jump table, which would cost more than the sum.
    match operator {
        Arithmetic::Add => left.checked_add(right),
        Arithmetic::Subtract => left.checked_sub(right),
        Arithmetic::Multiply => left.checked_mul(right),
        _ if right <= 0 => None,
        Arithmetic::Divide if left % right == 0 => Some(left / right),
        Arithmetic::Modulo => Some(left.rem_euclid(right)),
        _ => None,
    }
}

/// The node's value, if it is only arithmetic on constants and `locals`, and stays in machine integers.
#[inline(always)]
pub fn plain_int(node: &Node, locals: &[Value]) -> Option<i64> {
    match node {
        Node::Int(small) => Some(*small),
        Node::Local(slot) if let Some(Value::Int(small)) = locals.get(*slot) => Some(*small),
        _ => plain_arithmetic(node, locals),
    }
}

#[inline(never)]
fn plain_arithmetic(node: &Node, locals: &[Value]) -> Option<i64> {
    match node {
        Node::Offset { whole, .. } => plain_arithmetic(whole, locals),
        Node::Arithmetic(operator, pair) => small_arithmetic(
            *operator,
            plain_int(&pair.left.node, locals)?,
            plain_int(&pair.right.node, locals)?,
        ),
        _ => None,
    }
}

pub fn not_a_number(value: &Value) -> Diagnostic {
    let mut error = Diagnostic::error(format!("a number is needed here, but this is {}", value.described()));
    error.hint = conversion_hint(value);
    error
}

impl Machine<'_> {
    /// The number that a value counts as in arithmetic, if it does.
    #[inline]
    pub fn number_if_any(&mut self, value: &Value) -> Outcome<Option<Number>> {
        Ok(match value {
            Value::False => Some(Number::ZERO),
            Value::True => Some(Number::ONE),
            Value::Dice(dice) => Some(self.dice_number(dice)?),
            _ => value.known_number(),
        })
    }

    #[inline]
    pub fn number_of(&mut self, value: &Value) -> Outcome<Number> {
        Ok(self.number_if_any(value)?.ok_or_else(|| not_a_number(value))?)
    }

    #[inline(always)]
    pub(super) fn number(&mut self, operand: &Operand, frame: &Frame<'_>) -> Outcome<Number> {
        match self.value(&operand.node, frame)?.into_int() {
            Ok(small) => Ok(Number::Small(small)),
            Err(other) => self.operand_number(other, operand),
        }
    }

    #[inline(never)]
    pub(super) fn operand_number(&mut self, value: Value, operand: &Operand) -> Outcome<Number> {
        match self.spread_for(&value) {
            Some(spread) => self.draw_from(&spread),
            None => self.number_of(&value).map_err(|stop| stop.at(operand.span)),
        }
    }

    /// Large numbers cost more than their length to multiply, divide and show.
    #[inline]
    pub fn spend_on_number(&mut self, number: &Number) -> Outcome<()> {
        match number {
            Number::Small(_) => Ok(()),
            Number::Big(_) => self.spend(4 + number.words() * u64::from(number.words().ilog2())),
        }
    }

    #[inline(always)]
    pub(super) fn arithmetic(
        &mut self,
        operator: Arithmetic,
        pair: &Pair,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        if let Some(left) = self.ready_int(&pair.left.node, frame)
            && let Some(right) = self.ready_int(&pair.right.node, frame)
            && let Some(result) = small_arithmetic(operator, left, right)
        {
            return Ok(Value::Int(result));
        }
        self.any_arithmetic(operator, pair, frame)
    }

    #[inline(never)]
    pub(super) fn any_arithmetic(
        &mut self,
        operator: Arithmetic,
        pair: &Pair,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        if self.combines_parts()
            && let Some(result) = self.arithmetic_in_parts(operator, pair, frame)?
        {
            return Ok(result);
        }
        let left = match self.call_or_value(&pair.left.node, frame)?.into_int() {
            Ok(left) => left,
            Err(left) => return self.mixed_arithmetic(operator, left, None, pair, frame),
        };
        let right = match self.call_or_value(&pair.right.node, frame)?.into_int() {
            Ok(right) if let Some(result) = small_arithmetic(operator, left, right) => {
                return Ok(Value::Int(result));
            }
            Ok(right) => Value::Int(right),
            Err(right) => right,
        };
        self.mixed_arithmetic(operator, Value::Int(left), Some(right), pair, frame)
    }

    /// Carries on from an operand or result that is no machine integer.
    #[inline(never)]
    pub(super) fn mixed_arithmetic(
        &mut self,
        operator: Arithmetic,
        left: Value,
        right: Option<Value>,
        pair: &Pair,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        if let (Value::Closure(table), Arithmetic::Add | Arithmetic::Subtract) = (&left, operator)
            && left.is_table()
        {
            let (name, sign) = (table.code.name(), if operator == Arithmetic::Add { "" } else { "-" });
            let amount = excerpt(self.definitions.sources().slice(pair.right.span));
            let hint = format!(
                "to change its roll, write `{name}(plus -> {sign}{amount})`; to count with its result, write `{name}()`"
            );
            return Err(not_a_number(&left).at(pair.left.span).hint(hint).into());
        }
        if operator == Arithmetic::Add && left.is_sequence() {
            let hint = "`a ::: b` joins two, and `a <:: x` adds an item; to add them item by item, write `sum @ a Z b`";
            return Err(not_a_number(&left).at(pair.left.span).hint(hint).into());
        }
        let left = self.operand_number(left, &pair.left)?;
        let right = right.map_or_else(|| self.eval(&pair.right.node, frame), Ok)?;
        let right = self.operand_number(right, &pair.right)?;
        if let (Number::Small(left), Number::Small(right)) = (&left, &right)
            && let Some(result) = small_arithmetic(operator, *left, *right)
        {
            return Ok(Value::Int(result));
        }
        self.exact_arithmetic(operator, &left, &right).map(Value::from).map_err(|stop| stop.at(pair.span))
    }

    #[inline(never)]
    pub fn exact_arithmetic(
        &mut self,
        operator: Arithmetic,
        left: &Number,
        right: &Number,
    ) -> Outcome<Number> {
        let result = match operator {
            Arithmetic::Add => left.add(right),
            Arithmetic::Subtract => left.sub(right),
            Arithmetic::Multiply => left.mul(right),
            Arithmetic::Divide => left.div(right),
            Arithmetic::Modulo => left.modulo(right),
            Arithmetic::Power => left.pow(right),
        }?;
        self.spend_on_number(
            [left, right, &result].into_iter().max_by_key(|number| number.words()).unwrap_or(left),
        )?;
        Ok(result)
    }

    /// Evaluates an operand. Dice give their number at once, so that draws go left to right.
    pub(super) fn settled(&mut self, node: &Node, frame: &Frame<'_>) -> Outcome<Value> {
        if let Node::Dice(written) = node {
            return Ok(self.roll_written(written, frame)?.0.into());
        }
        let value = self.value(node, frame)?;
        self.settle(value)
    }

    /// The value, or its number if it is dice.
    #[inline]
    pub fn settle(&mut self, value: Value) -> Outcome<Value> {
        match &value {
            Value::Dice(dice) => Ok(self.dice_number(dice)?.into()),
            _ => Ok(value),
        }
    }

    #[inline(never)]
    pub(super) fn range(
        &mut self,
        low: &Operand,
        high: Option<&Operand>,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        let low = self.number(low, frame)?;
        Ok(Value::Range(Rc::new(Range { low, high: high.map(|high| self.number(high, frame)).transpose()? })))
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, operator: Unary, operand: &Operand, frame: &Frame<'_>) -> Outcome<Value> {
        let value = self.value(&operand.node, frame)?;
        let result = match operator {
            Unary::Negate => self.number_of(&value).map(|number| number.neg().into()),
            Unary::Invert if value.is_function() => Ok(Derived::of(Form::Invert, vec![value])),
            Unary::Not | Unary::Invert => truth(&value).map(|truth| Value::from(!truth)).map_err(Into::into),
            Unary::NotEmpty => self.is_empty(&value).map(|empty| Value::from(!empty)),
            Unary::Head => self.head(&value),
            Unary::Tail => self.skip(value, 1),
            Unary::TakeApart(count) => self.take_apart(value, count as usize),
        };
        result.map_err(|stop| stop.at(operand.span))
    }

    #[inline(never)]
    pub(super) fn binary(&mut self, operator: Binary, pair: &Pair, frame: &Frame<'_>) -> Outcome<Value> {
        let left = match operator {
            Binary::And => {
                return Ok(Value::from(self.test(&pair.left, frame)? && self.test(&pair.right, frame)?));
            }
            Binary::Or => {
                return Ok(Value::from(self.test(&pair.left, frame)? || self.test(&pair.right, frame)?));
            }
            Binary::In => self.settled(&pair.left.node, frame)?,
            Binary::Prepend => return self.prepend_chain(pair, frame),
            _ => self.value(&pair.left.node, frame)?,
        };
        let right = self.value(&pair.right.node, frame)?;
        self.apply(operator, left, right, pair.span).map_err(|stop| stop.at(pair.span))
    }

    #[inline(never)]
    pub(super) fn apply(
        &mut self,
        operator: Binary,
        left: Value,
        right: Value,
        span: Span,
    ) -> Outcome<Value> {
        match (operator, &left, &right) {
            (Binary::Index, _, _) => self.index(left, right, span),
            (Binary::Map, _, _) => self.map_or_filter(Form::MapPipeline, left, right, span),
            (Binary::Filter, _, _) => self.map_or_filter(Form::FilterPipeline, left, right, span),
            (Binary::Append, _, _) => self.append(left, right),
            (Binary::Join, _, _) => self.join(left, right),
            (Binary::In, _, _) => self.contains(right, &left).map(Value::from),
            (Binary::Compose, _, _) if left.is_function() && right.is_function() => {
                Ok(Derived::of(Form::Compose, vec![left, right]))
            }
            (Binary::Intersect, Value::Set(left), Value::Set(right)) => {
                self.spend(left.members.len() as u64)?;
                Ok(left.keeping(|_, identity| right.position(identity).is_some()))
            }
            (Binary::Unite, Value::Set(left), Value::Set(right)) => self.unite(left, right),
            (Binary::Unite, Value::Record(left), Value::Record(right)) => {
                self.spend((left.len() + right.len()) as u64)?;
                Ok(left.merge(right, true)?)
            }
            _ => {
                let (mark, wanted, hint) = match operator {
                    Binary::Compose => {
                        (".", "two functions", "for a record's field, leave out the spaces: `orc.name`")
                    }
                    Binary::Intersect => ("&", "two sets", "write `and` for tests, and `::>` to join text"),
                    _ => (
                        "|",
                        "two sets or two records",
                        "write `or` for tests, and `:::` to join vectors or streams",
                    ),
                };
                Err(Diagnostic::error(format!(
                    "`{mark}` needs {wanted}, but has {} and {}",
                    left.described(),
                    right.described()
                ))
                .hint(hint)
                .into())
            }
        }
    }

    /// `a ::> b ::> c`, in a loop. When it all joins text, any dice roll from left to right.
    #[inline(never)]
    fn prepend_chain(&mut self, mut pair: &Pair, frame: &Frame<'_>) -> Outcome<Value> {
        let mut lefts: Vec<(Value, Span)> = Vec::new();
        let mut joined = loop {
            lefts.push((self.value(&pair.left.node, frame)?, pair.span));
            let right = if let Node::Deep(deep) = &pair.right.node { &deep.0 } else { &pair.right.node };
            match right {
                Node::Binary(Binary::Prepend, next) => pair = next,
                _ => break self.value(&pair.right.node, frame)?,
            }
        };
        if !joined.is_collection() {
            for (left, span) in &lefts {
                self.force_for_showing(left).map_err(|stop| stop.at(*span))?;
            }
        }
        while let Some((left, span)) = lefts.pop() {
            joined = self.prepend(left, joined).map_err(|stop| stop.at(span))?;
        }
        Ok(joined)
    }

    pub fn prepend(&mut self, left: Value, right: Value) -> Outcome<Value> {
        self.step()?;
        if right.is_collection() {
            return self.prepend_item(left, right);
        }
        if !matches!(left, Value::Text(_)) && !matches!(right, Value::Text(_)) {
            let error = Diagnostic::error(format!(
                "`::>` needs a collection on its right, or text, but has {} and {}",
                left.described(),
                right.described()
            ));
            return Err(error.hint("for text, write `\"{a}{b}\"`; for a vector, `<a, b>`").into());
        }
        Ok(Value::Text(Text::join(self.text_of(&left)?, self.text_of(&right)?)?))
    }

    #[inline(never)]
    pub(super) fn field(
        &mut self,
        record: &Node,
        name: &Name,
        span: Span,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        let error = match &self.value(record, frame)? {
            Value::Record(record) => match record.get(name) {
                Ok(Some(value)) => return Ok(value.clone()),
                Ok(None) => record.missing(name),
                Err(error) => error,
            },
            Value::Text(text) if let Some(Value::Record(names)) = text.fields() => match names.get(name) {
                Ok(Some(Value::Nothing) | None) | Err(_) => {
                    Diagnostic::error(format!("no `{name}` was made in this section"))
                        .hint(format!("make it there with `{{{name} := …}}`"))
                        .did_you_mean(name, names.keys())
                }
                Ok(Some(value)) => return Ok(value.clone()),
            },
            Value::Text(text) if crate::library::named(name).next().is_none() => Diagnostic::error(format!(
                "\"{}\" is only text, so it has no `{name}`",
                crate::diagnostic::excerpt(text.as_str())
            ))
            .hint("a dot picks a column of a row, or a name that a section made"),
            other => Diagnostic::error(format!(
                "{} has no field `{name}`; only a record has fields",
                other.described()
            ))
            .hint(match other {
                Value::Closure(called) if called.code.name.is_some() => {
                    format!(
                        "call it first, `{0}().{name}`, or compose with spaces, `{0} . {name}`",
                        called.code.name()
                    )
                }
                _ if other.is_function() => {
                    format!("to compose functions, put spaces round the dot: `f . {name}`")
                }
                Value::Nothing => {
                    "`s'`, `find` and `last` give `()` when there is nothing to give, so test first with `?s`"
                        .to_owned()
                }
                Value::Dictionary(_) => format!("a dictionary's key goes in square brackets: `[\"{name}\"]`"),
                _ => format!("a function goes before its argument: `{name}(…)`"),
            }),
        };
        Err(error.at(span).into())
    }
}
