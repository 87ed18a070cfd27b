//! Walking the tree: one arm for each kind of node.

use super::call::invoke::Next;
use super::text::show::truth;
use super::{Frame, Machine, Outcome};
use crate::code::{Binary, Block, Conditions, Function, Name, Node, Operand, Place, Statement};
use crate::source::Span;
use crate::value::{Closure, Options, Record, Value};
use std::rc::Rc;

impl Machine<'_> {
    /// `eval`, with the commonest nodes dealt with in place. A fourth arm would make it a jump table, which is slower.
    #[inline(always)]
    pub(super) fn value(&mut self, node: &Node, frame: &Frame<'_>) -> Outcome<Value> {
        match node {
            Node::Int(small) => Ok(Value::Int(*small)),
            Node::Local(slot) => Ok(self.local(*slot, frame)),
            Node::Offset { slot, by, whole } => {
                match self.local_int(*slot, frame).and_then(|small| small.checked_add(*by)) {
                    Some(sum) => Ok(Value::Int(sum)),
                    None => self.eval(whole, frame),
                }
            }
            _ => self.other_value(node, frame),
        }
    }

    /// The next commonest nodes, which need none of the registers that `eval` saves.
    #[inline(never)]
    fn other_value(&mut self, node: &Node, frame: &Frame<'_>) -> Outcome<Value> {
        match node {
            Node::Text(text) => Ok(Value::Text(text.clone())),
            Node::Arithmetic(operator, pair) => self.arithmetic(*operator, pair, frame),
            Node::Call(call) => self.call_node(call, frame),
            _ => self.eval(node, frame),
        }
    }

    /// `value`, where a call is likely.
    #[inline(always)]
    pub(super) fn call_or_value(&mut self, node: &Node, frame: &Frame<'_>) -> Outcome<Value> {
        match node {
            Node::Call(call) => self.call_node(call, frame),
            _ if let Some(small) = self.ready_int(node, frame) => Ok(Value::Int(small)),
            _ => self.other_value(node, frame),
        }
    }

    #[inline(always)]
    pub(super) fn local(&self, slot: usize, frame: &Frame<'_>) -> Value {
        match &self.stack[frame.base + slot] {
            Value::Int(small) => Value::Int(*small),
            Value::Text(text) => Value::Text(text.clone()),
            other => other.clone(),
        }
    }

    #[inline(always)]
    pub(super) fn local_int(&self, slot: usize, frame: &Frame<'_>) -> Option<i64> {
        match self.stack.get(frame.base + slot) {
            Some(Value::Int(small)) => Some(*small),
            _ => None,
        }
    }

    /// The node's value if it is a machine integer that takes no work to find.
    #[inline(always)]
    pub(super) fn ready_int(&self, node: &Node, frame: &Frame<'_>) -> Option<i64> {
        match node {
            Node::Local(slot) => self.local_int(*slot, frame),
            Node::Int(small) => Some(*small),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn eval(&mut self, node: &Node, frame: &Frame<'_>) -> Outcome<Value> {
        match node {
            Node::Nothing => Ok(Value::Nothing),
            Node::Bool(truth) => Ok(Value::from(*truth)),
            Node::Int(small) => Ok(Value::Int(*small)),
            Node::Number(number) => Ok(number.clone().into()),
            Node::Text(text) => Ok(Value::Text(text.clone())),
            Node::Local(slot) => Ok(self.stack[frame.base + slot].clone()),
            Node::Captured(slot) => Ok(frame.closure.captures[*slot].clone()),
            Node::Own => Ok(Value::Closure(frame.closure.clone())),
            Node::Global(id, span) => self.global(*id, *span),
            Node::Deferred(place, span) => self.deferred(*place, *span, frame),
            Node::Template(parts, span) => self.template(parts, *span, frame),
            Node::Prose(prose) => self.prose(prose, frame),
            Node::Fielded(fielded) => self.fielded(fielded, frame),
            Node::Branch(branch) => self.arm(branch, frame).and_then(|arm| self.eval(arm, frame)),
            Node::Change(change) => self.change(change, frame).map_err(|stop| stop.at(change.span)),
            Node::Offer(offer) => self.offer(offer, frame),
            Node::Added(name, node) => self.added_to_roll(name, node, frame),
            Node::Wanted(name, error) => self.wanted(name, error),
            Node::Aside(hole) => self.aside(hole, frame),
            Node::Dice(dice) => self.dice(dice, frame),
            Node::NoDice(check) => self.no_dice(check, frame),
            Node::Unrolled(argument) => self.unrolled(argument, frame),
            Node::Vector(items) => self.vector(items, frame),
            Node::Set(items, span) => self.set(items, *span, frame),
            Node::Stream(stream) => self.stream(stream, frame),
            Node::Record(keys, values) => self.record(keys, values, frame),
            Node::Range(ends) => self.range(&ends.0, ends.1.as_ref(), frame),
            Node::Unary(operator, operand) => self.unary(*operator, operand, frame),
            Node::Arithmetic(operator, pair) => self.arithmetic(*operator, pair, frame),
            Node::Offset { whole, .. } => self.eval(whole, frame),
            Node::Binary(operator, pair) => self.binary(*operator, pair, frame),
            Node::Compare(comparison, pair) => self.comparison(*comparison, pair, frame).map(Value::from),
            Node::Chain(first, rest) => self.chain(first, rest, frame),
            Node::Zip(all, span) => self.zip(all, *span, frame),
            Node::Fold(parts, span) => self.fold_node(parts, *span, frame),
            Node::Call(call) => self.call_node(call, frame),
            Node::Reduction(call) => self.reduction(call, frame),
            Node::Partial(partial) => self.partial(partial, frame),
            Node::Field(record, name, span) => self.field(record, name, *span, frame),
            Node::Closure(code) => Ok(Value::Closure(self.closure(code, frame))),
            Node::Block(_) | Node::Conditions(_) | Node::Roll(_) => self.branch(node, frame),
            Node::Fail(error) => Err(error.clone().into()),
            Node::Warn(warning, node) => self.warn_then(warning, node, frame),
            Node::Deep(deep) => self.with_room(|machine| machine.eval(&deep.0, frame)),
        }
    }

    #[inline(never)]
    fn branch(&mut self, mut node: &Node, frame: &Frame<'_>) -> Outcome<Value> {
        loop {
            node = match node {
                Node::Block(block) => self.statements(block, frame)?,
                Node::Conditions(conditions) => self.first_true(conditions, frame)?,
                Node::Roll(table) => self.row_in_place(table, frame)?,
                _ => return self.eval(node, frame),
            };
        }
    }

    /// Evaluates as far as a call in tail position, which is left for the caller to make.
    /// `boolean` is set where that call stands right of `and` or `or`, and so must give a boolean.
    #[inline(always)]
    pub(super) fn tail<'n>(
        &mut self,
        mut node: &'n Node,
        frame: &Frame<'_>,
        boolean: &mut Option<Span>,
    ) -> Outcome<Next<'n>> {
        loop {
            node = match node {
                Node::Conditions(conditions) => self.first_true(conditions, frame)?,
                Node::Call(call) => return Ok(Next::Call(call)),
                Node::Reduction(call) if !self.is_exploring() => return Ok(Next::Call(call)),
                Node::Block(block) => self.statements(block, frame)?,
                Node::Deep(deep) => &deep.0,
                Node::Roll(table) if self.reports_rows_here() || self.deals_here() => {
                    return self.roll_with_options(table, &Options::default(), frame).map(Next::Done);
                }
                Node::Roll(table) => self.row_in_place(table, frame)?,
                Node::Binary(operator @ (Binary::And | Binary::Or), pair) => {
                    let decides = *operator == Binary::Or;
                    if self.test(&pair.left, frame)? == decides {
                        return Ok(Next::Done(Value::from(decides)));
                    }
                    *boolean = Some(pair.right.span);
                    &pair.right.node
                }
                _ => return self.value(node, frame).map(Next::Done),
            };
        }
    }

    #[inline(always)]
    pub(super) fn first_true<'n>(
        &mut self,
        conditions: &'n Conditions,
        frame: &Frame<'_>,
    ) -> Outcome<&'n Node> {
        for (test, result) in &conditions.rows {
            if let Some(within) = test.shortcut
                && let Some(small) = self.local_int(within.slot, frame)
            {
                if within.holds(small) {
                    return Ok(result);
                }
            } else if self.test(&test.whole, frame)? {
                return Ok(result);
            }
        }
        Ok(&conditions.otherwise)
    }

    #[inline(never)]
    pub(super) fn test(&mut self, test: &Operand, frame: &Frame<'_>) -> Outcome<bool> {
        match &test.node {
            Node::Compare(comparison, pair) => self.comparison(*comparison, pair, frame),
            other => truth(&self.eval(other, frame)?).map_err(|error| error.at(test.span).into()),
        }
    }

    /// Runs all but the last statement, and gives that.
    #[inline(never)]
    fn statements<'n>(&mut self, block: &'n Block, frame: &Frame<'_>) -> Outcome<&'n Node> {
        if !block.deferred.is_empty() {
            self.defer(&block.deferred, frame);
        }
        for statement in &block.statements {
            match statement {
                Statement::BindOperand(slot, node, _) if self.combines_parts() => {
                    self.stack[frame.base + slot] = self.operand_for_later(node, frame)?
                }
                Statement::Bind(slot, node, name) | Statement::BindOperand(slot, node, name)
                    if self.tape.is_some() =>
                {
                    self.stack[frame.base + slot] = self.taped_definition(name, *slot, node, frame)?
                }
                Statement::Bind(slot, node, _) | Statement::BindOperand(slot, node, _) => {
                    self.stack[frame.base + slot] = self.value(node, frame)?
                }
                Statement::Force(node) => drop(self.eval(node, frame)?),
                Statement::Run(operand) => {
                    let value = self.eval(&operand.node, frame)?;
                    self.discard(value).map_err(|stop| stop.at(operand.span))?;
                }
            }
        }
        Ok(&block.last)
    }

    pub(super) fn read(&self, place: Place, frame: &Frame<'_>) -> Value {
        match place {
            Place::Local(slot) => self.stack[frame.base + slot].clone(),
            Place::Captured(slot) => frame.closure.captures[slot].clone(),
            Place::Own => Value::Closure(frame.closure.clone()),
        }
    }

    #[inline(never)]
    pub(super) fn closure(&self, code: &Rc<Function>, frame: &Frame<'_>) -> Rc<Closure> {
        let mut captures: Vec<Value> = Vec::with_capacity(code.captures.len());
        for &place in &code.captures {
            captures.push(self.read(place, frame));
        }
        Rc::new(Closure { code: code.clone(), captures: captures.into() })
    }

    pub(super) fn values(&mut self, nodes: &[Node], frame: &Frame<'_>) -> Outcome<Vec<Value>> {
        self.spend(nodes.len() as u64 / 4)?;
        let mut values: Vec<Value> = Vec::with_capacity(nodes.len());
        for node in nodes {
            values.push(self.value(node, frame)?);
        }
        Ok(values)
    }

    #[inline(never)]
    fn vector(&mut self, items: &[Node], frame: &Frame<'_>) -> Outcome<Value> {
        self.values(items, frame).map(Value::vector)
    }

    #[inline(never)]
    fn record(&mut self, keys: &Rc<[Name]>, values: &[Node], frame: &Frame<'_>) -> Outcome<Value> {
        if self.tape.is_some() {
            return self.taped_record(keys, values, frame);
        }
        Ok(Record::value(keys.clone(), self.values(values, frame)?))
    }
}
