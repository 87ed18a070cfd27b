//! Totals of many results under the odds. Taking one result at a time lets each running total be reused,
//! where making the whole collection first would take a path for every collection.

use crate::code::{Call, Node};
use crate::code::{GlobalId, Stage};
use crate::eval::{Arguments, Frame, Machine, Outcome, known_length};
use crate::library::{self, Entry, FOLD_PREFIX, REDUCE_PART};
use crate::source::Span;
use crate::value::{Cursor, Value};
use std::ops::RangeInclusive;

const WORTH_SPLITTING: RangeInclusive<usize> = 2..=2_000;
/// From this many alike, a sum is quicker by convolution.
const LONG_SUM: usize = 24;

/// The length of a vector or range that is worth taking an item at a time.
fn splittable_length(items: &Value) -> Option<usize> {
    let items = Cursor::over(items.clone()).ok().filter(|items| !matches!(items, Cursor::Set(..)))?;
    known_length(&items).ok()?.filter(|length| WORTH_SPLITTING.contains(length))
}

impl Machine<'_> {
    pub fn library_value(&mut self, entry: &'static Entry) -> Outcome<Value> {
        let id = GlobalId::of_library(entry);
        self.global(id, Span::NONE)
    }

    fn call_library(&mut self, name: &str, arguments: impl IntoIterator<Item = Value>) -> Outcome<Value> {
        let function = self.library_value(library::find(None, name).expect("the library has this name"))?;
        self.call(&function, arguments)
    }

    /// The fold, if the odds are being counted and it can be taken in parts.
    pub fn fold_in_parts(
        &mut self,
        start: &Option<Value>,
        function: &Value,
        items: &Value,
    ) -> Outcome<Option<Value>> {
        let Some(length) = splittable_length(items).filter(|_| self.is_exploring()) else { return Ok(None) };
        let (start, items, length) = match start {
            Some(start) => (start.clone(), items.clone(), length),
            None => (self.head(items)?, self.skip(items.clone(), 1)?, length - 1),
        };
        let fold = self.library_value(&FOLD_PREFIX)?;
        self.call(&fold, [fold.clone(), start, function.clone(), items, Value::count(length)]).map(Some)
    }

    #[inline(never)]
    pub fn reduction(&mut self, call: &Call, frame: &Frame<'_>) -> Outcome<Value> {
        if !self.is_exploring() {
            return self.call_node(call, frame);
        }
        self.reduce_in_parts(call, frame).map_err(|stop| stop.at(call.span))
    }

    fn reduce_in_parts(&mut self, call: &Call, frame: &Frame<'_>) -> Outcome<Value> {
        let reducer = self.eval(&call.callee, frame)?;
        let is_sum = matches!(&reducer, Value::Closure(reducer) if reducer.code.name() == "sum");
        if let Node::Vector(items) = &call.arguments[0] {
            let items = if self.combines_parts() {
                self.items_to_sum(items, frame)?
            } else {
                Value::vector(self.values(items, frame)?)
            };
            return self.call(&reducer, [items]);
        }
        let (mut node, mut stages): (&Node, Vec<(&Node, bool, Value)>) = (&call.arguments[0], Vec::new());
        while let Some(Stage::Each { filters, function, items }) = node.stage() {
            stages.push((node, filters, self.eval(function, frame)?));
            node = items;
        }
        let (count, source): (Option<Value>, Value) = match node.stage() {
            Some(Stage::Times(times)) => {
                (Some(self.eval(&times.arguments[0], frame)?), self.eval(&times.arguments[1], frame)?)
            }
            _ => (None, self.eval(node, frame)?),
        };
        let length: Option<usize> = match &count {
            None => splittable_length(&source),
            Some(count) => self.number_if_any(count)?.and_then(|count| usize::try_from(count.small()?).ok()),
        };
        let can_split = |length: &usize| {
            WORTH_SPLITTING.contains(length) && stages.iter().all(|stage| stage.2.is_function())
        };
        let Some(length) = length.filter(can_split) else {
            let mut items = match count {
                Some(count) => self.call_library("times", [count, source])?,
                None => source,
            };
            for (node, filters, function) in stages.into_iter().rev() {
                items = match node {
                    Node::Binary(operator, pair) => self.apply(*operator, function, items, pair.span)?,
                    _ => self.call_library(if filters { "filter" } else { "map" }, [function, items])?,
                };
            }
            return self.call(&reducer, [items]);
        };
        let is_repeated_sum = is_sum && count.is_some() && stages.iter().all(|(_, filters, _)| !filters);
        let stages =
            stages.into_iter().rev().map(|(_, filters, function)| Value::vector([filters.into(), function]));
        let plan = Value::vector([reducer.clone(), count.is_some().into(), source].into_iter().chain(stages));
        let part = self.library_value(&REDUCE_PART)?;
        if is_repeated_sum && (self.combines_parts() || length >= LONG_SUM && self.can_count_parts()) {
            let one = [plan.clone(), Value::Int(1), Value::Int(1)];
            let mut item =
                |machine: &mut Machine| machine.call(&part, one.clone()).and_then(|only| machine.head(&only));
            if let Some(total) = self.repeated_sum(&plan, length, &mut item)? {
                return Ok(total);
            }
        }
        match self.call(&part, [plan, Value::Int(1), Value::count(length)])? {
            Value::Vector(result) if result.len() == 1 => Ok(result[0].clone()),
            nothing_passed => self.call(&reducer, [nothing_passed]),
        }
    }

    /// The result for the items from one position to another, in a vector that is empty if none passes the filters.
    /// The plan is the reducer, whether the source is rolled for each item, the source, and the stages.
    pub fn reduce_part(&mut self, given: &mut Arguments<'_>) -> Outcome<Value> {
        let [Value::Vector(plan), Value::Int(first), Value::Int(last)] = given.values.as_slice() else {
            unreachable!("only the odds call this")
        };
        let (reducer, is_rolled, source) = (&plan[0], matches!(plan[1], Value::True), &plan[2]);
        if first < last {
            // Every roll is alike, so one count serves for them all.
            let (itself, newest) = (self.library_value(&REDUCE_PART)?, if is_rolled { 1 } else { *last });
            let mut results: Vec<Value> = Vec::new();
            for ends in [[*first, last - 1], [newest, newest]] {
                if let Value::Vector(part) =
                    self.call(&itself, [given.values[0].clone()].into_iter().chain(ends.map(Value::Int)))?
                {
                    results.extend(part.iter().cloned());
                }
            }
            let counts = matches!(reducer, Value::Closure(reducer) if reducer.code.name() == "length");
            return Ok(match results.len() {
                2 if counts => Value::vector([self.call_library("sum", [Value::vector(results)])?]),
                2 => Value::vector([self.call(reducer, [Value::vector(results)])?]),
                _ => Value::vector(results),
            });
        }
        let mut item: Value = match is_rolled {
            true => {
                self.call_library("times", [Value::Int(1), source.clone()]).and_then(|one| self.head(&one))?
            }
            false => self.find_item(source.clone(), &Value::Int(*first))?.unwrap_or_default(),
        };
        for stage in plan.iter().skip(3) {
            let Value::Vector(stage) = stage else { continue };
            if !matches!(stage[0], Value::True) {
                item = self.call(&stage[1], [item])?;
            } else if !self.call_test(&stage[1], item.clone())? {
                return Ok(Value::vector([]));
            }
        }
        Ok(Value::vector([self.call(reducer, [Value::vector([item])])?]))
    }
}
