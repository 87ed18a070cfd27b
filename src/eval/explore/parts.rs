//! Arithmetic on independent parts. Each part's distribution is counted alone and they are combined, so that the whole is one
//! fork where it would have been one for each part.
//!
//! A name can stand for a part only if nothing else reads it: lowering shows that of a local, and a global is watched.

use super::reuse::Verdict;
use super::spreads::{ANY_PART, Finding, Spread};
use super::{Run, Signal};
use crate::code::{self, Arithmetic, GlobalId, Node, Operand, Pair, Unary};
use crate::dice::{Dice, Distribution, Shape, Step};
use crate::eval::names::memory::Slot;
use crate::eval::{Frame, Machine, Outcome, Reason};
use crate::number::Number;
use crate::text::Text;
use crate::value::{DiceValue, Value};
use std::rc::Rc;

pub enum Part {
    Known(Value),
    Spread(Spread),
}

fn step_of(operator: Arithmetic) -> Option<Step> {
    match operator {
        Arithmetic::Add => Some(Step::Add),
        Arithmetic::Subtract => Some(Step::Sub),
        Arithmetic::Multiply => Some(Step::Mul),
        Arithmetic::Divide => Some(Step::Div),
        Arithmetic::Modulo | Arithmetic::Power => None,
    }
}

fn of_two(step: Step, operands: [Number; 2]) -> Dice {
    Dice {
        shape: Rc::new(Shape::new(vec![Step::Operand, Step::Operand, step])),
        operands: operands.into_iter().collect(),
    }
}

impl Machine<'_> {
    /// Whether the level in hand has had so many paths that it now combines parts.
    #[inline(always)]
    pub fn combines_parts(&self) -> bool {
        self.explorer
            .as_ref()
            .is_some_and(|explorer| explorer.levels.last().is_some_and(|level| level.combines_parts))
            && self.can_count_parts()
    }

    #[inline(never)]
    pub(super) fn can_count_parts(&self) -> bool {
        let is_free =
            |explorer: &super::Explorer| !explorer.quiet && !explorer.learnt.opaque.contains(&ANY_PART);
        self.is_exploring()
            && self.row_report.is_none()
            && !self.outlines_here()
            && self.explorer.as_deref().is_some_and(is_free)
    }

    /// The result, if the arithmetic has parts enough to be worth combining.
    #[cold]
    pub fn arithmetic_in_parts(
        &mut self,
        operator: Arithmetic,
        pair: &Pair,
        frame: &Frame<'_>,
    ) -> Outcome<Option<Value>> {
        if !self.may_vary(&pair.left.node, frame) || !self.may_vary(&pair.right.node, frame) {
            return Ok(None);
        }
        self.pair_as_part(operator, pair, frame).and_then(|part| self.drawn(part)).map(Some)
    }

    /// Dice whose other operands vary are given rolled. Should their notation then be read, the count starts again without this.
    #[cold]
    pub fn dice_in_parts(&mut self, written: &code::Dice, frame: &Frame<'_>) -> Outcome<Option<Value>> {
        if written.inputs.is_empty() || self.explorer().learnt.forms_matter {
            return Ok(None);
        }
        let (dice, spreads) = self.formula_of_parts(written, frame)?;
        let whole = if spreads.iter().any(Option::is_some) { self.combined(&dice, &spreads)? } else { None };
        let Some(whole) = whole else {
            return self.with_drawn(dice, spreads).map(|dice| Some(self.dice_value(dice, written.span)));
        };
        let rolled = Some(self.draw_from(&whole)?).into();
        Ok(Some(Value::Dice(Rc::new(DiceValue {
            dice,
            rolled,
            seed: None,
            span: written.span,
            epoch: self.memory.epoch,
        }))))
    }

    /// The value of a local name whose one use is as an operand. If it varies, it is a token for its spread.
    #[cold]
    pub fn operand_for_later(&mut self, node: &Node, frame: &Frame<'_>) -> Outcome<Value> {
        Ok(match self.part(node, frame)? {
            Part::Known(value) => value,
            Part::Spread(spread) => {
                let token = Text::new("a part that is yet to be drawn");
                self.explorer().level().tokens.push((token.clone(), spread));
                Value::Text(token)
            }
        })
    }

    pub fn spread_for(&self, value: &Value) -> Option<Spread> {
        let Value::Text(text) = value else { return None };
        let mut tokens =
            self.explorer.as_ref()?.levels.iter().rev().flat_map(|level| level.tokens.iter().rev());
        tokens.find(|(token, _)| Rc::ptr_eq(token, text)).map(|(_, spread)| spread.clone())
    }

    /// The items of a `sum`, with those that vary added up first.
    pub(super) fn items_to_sum(&mut self, items: &[Node], frame: &Frame<'_>) -> Outcome<Value> {
        let (mut known, mut total): (Vec<Value>, Option<Spread>) = Default::default();
        for item in items {
            match (self.part(item, frame)?, total.take()) {
                (Part::Known(value), earlier) => {
                    known.push(value);
                    total = earlier;
                }
                (Part::Spread(next), None) => total = Some(next),
                (Part::Spread(next), Some(earlier)) => {
                    total = Some(self.remembered(|machine| machine.added(&earlier, &next))?)
                }
            }
        }
        known.extend(total.map(|total| self.draw_from(&total).map(Value::from)).transpose()?);
        Ok(Value::vector(known))
    }

    /// The total of `count` results of `item`, which sees only `plan`.
    pub(super) fn repeated_sum(
        &mut self,
        plan: &Value,
        count: usize,
        item: Run<'_>,
    ) -> Outcome<Option<Value>> {
        let Some(one) = self.spread_of((self.stack.len(), plan), item)? else { return Ok(None) };
        let whole = self.remembered(|machine| {
            // Counts tend to ascend, so the last total is built on.
            let last = machine.explorer().last_sum.take();
            let last = last.filter(|(same, done, _)| {
                *done <= count && (&same.outcomes, &same.total) == (&one.outcomes, &one.total)
            });
            let (done, mut total) = last.map_or((1, one.clone()), |(_, done, total)| (done, total));
            let (mut left, mut power) = (count - done, one.clone());
            while left > 0 {
                total = if left % 2 == 1 { machine.added(&total, &power)? } else { total };
                left /= 2;
                power = if left > 0 { machine.added(&power, &power)? } else { power };
            }
            machine.explorer().last_sum = Some((one.clone(), count, total.clone()));
            Ok(total)
        })?;
        self.draw_from(&whole).map(|total| Some(total.into()))
    }

    pub fn draw_from(&mut self, spread: &Distribution) -> Outcome<Number> {
        let chosen =
            self.choose(spread.outcomes.len(), &spread.total, |option| spread.outcomes[option].1.clone())?;
        Ok(spread.outcomes[chosen].0.clone())
    }

    fn drawn(&mut self, part: Part) -> Outcome<Value> {
        match part {
            Part::Known(value) => Ok(value),
            Part::Spread(spread) => self.draw_from(&spread).map(Value::from),
        }
    }

    fn may_vary(&self, node: &Node, frame: &Frame<'_>) -> bool {
        match node {
            Node::Local(slot) => self.spread_for(&self.stack[frame.base + slot]).is_some(),
            Node::Global(id, _) => self.is_lone_part(*id),
            Node::Arithmetic(_, pair) => {
                self.may_vary(&pair.left.node, frame) || self.may_vary(&pair.right.node, frame)
            }
            Node::Offset { whole, .. } => self.may_vary(whole, frame),
            Node::Unary(Unary::Negate, inner) => self.may_vary(&inner.node, frame),
            Node::Call(_) | Node::Reduction(_) | Node::Fold(..) | Node::Dice(_) | Node::Roll(_) => true,
            Node::Conditions(_) | Node::Block(_) | Node::Deep(_) => true,
            Node::Field(record, ..) => matches!(**record, Node::Call(_)),
            _ => false,
        }
    }

    /// Whether a global draws, and has not yet been seen to be read twice.
    pub(super) fn is_lone_part(&self, id: GlobalId) -> bool {
        self.explorer.as_ref().is_some_and(|explorer| {
            !explorer.in_call()
                && explorer.learnt.random.contains(&id)
                && !explorer.learnt.read_twice.contains(&id)
        }) && self.memory.given.is_empty()
            && !self.memory.is_tracker(id)
            && matches!(self.memory.globals.get(id.0), Some(Slot::Waiting))
    }

    fn part(&mut self, node: &Node, frame: &Frame<'_>) -> Outcome<Part> {
        let spread = match node {
            _ if !self.may_vary(node, frame) => None,
            Node::Local(slot) => self.spread_for(&self.stack[frame.base + slot]),
            Node::Arithmetic(operator, pair) => return self.pair_as_part(*operator, pair, frame),
            Node::Offset { whole, .. } => return self.part(whole, frame),
            Node::Dice(written) => {
                let (dice, spreads) = self.formula_of_parts(written, frame)?;
                return match self.combined(&dice, &spreads)? {
                    Some(whole) => Ok(Part::Spread(whole)),
                    None => self
                        .with_drawn(dice, spreads)
                        .map(|dice| Part::Known(self.dice_value(dice, written.span))),
                };
            }
            Node::Global(id, _) => {
                self.check_not_spent(*id)?;
                let code = self.definitions.code(*id);
                let spread = self.spread_of((self.stack.len(), &Value::Nothing), &mut |machine| {
                    machine.run_thunk(&code)
                })?;
                self.explorer().spent.extend(spread.is_some().then_some(*id));
                spread
            }
            _ => self.spread_of((frame.base, &Value::Closure(frame.closure.clone())), &mut |machine| {
                machine.eval(node, frame)
            })?,
        };
        Ok(match spread {
            Some(spread) if spread.outcomes.len() == 1 => Part::Known(spread.outcomes[0].0.clone().into()),
            Some(spread) => Part::Spread(spread),
            None => Part::Known(self.eval(node, frame)?),
        })
    }

    /// A global that went into a total has no value of its own, so one that is wanted again was no lone part after all.
    pub(super) fn check_not_spent(&mut self, id: GlobalId) -> Outcome<()> {
        let explorer = self.explorer();
        if explorer.spent.contains(&id) {
            explorer.learnt.read_twice.insert(id);
            return Err(Signal::Restart.into());
        }
        Ok(())
    }

    /// An operand as a number, or else as a spread.
    fn side(&mut self, part: Part, operand: &Operand) -> Outcome<(Number, Option<Spread>)> {
        match part {
            Part::Known(value) => Ok((self.operand_number(value, operand)?, None)),
            Part::Spread(spread) => Ok((Number::ZERO, Some(spread))),
        }
    }

    fn pair_as_part(&mut self, operator: Arithmetic, pair: &Pair, frame: &Frame<'_>) -> Outcome<Part> {
        let left = match self.part(&pair.left.node, frame)? {
            Part::Known(left) if left.is_table() || left.is_sequence() => {
                return self.mixed_arithmetic(operator, left, None, pair, frame).map(Part::Known);
            }
            left => self.side(left, &pair.left)?,
        };
        let right = self.part(&pair.right.node, frame).and_then(|right| self.side(right, &pair.right))?;
        let (numbers, spreads) = ([left.0, right.0], vec![left.1, right.1]);
        let step = step_of(operator).filter(|_| spreads.iter().any(Option::is_some));
        let dice = of_two(step.clone().unwrap_or(Step::Add), numbers);
        if let Some(whole) = if step.is_some() { self.combined(&dice, &spreads)? } else { None } {
            return Ok(Part::Spread(whole));
        }
        let drawn = self.with_drawn(dice, spreads)?.operands;
        let result =
            self.exact_arithmetic(operator, &drawn[0], &drawn[1]).map_err(|stop| stop.at(pair.span))?;
        Ok(Part::Known(result.into()))
    }

    /// With 0 for each operand that has a spread.
    fn formula_of_parts(
        &mut self,
        written: &code::Dice,
        frame: &Frame<'_>,
    ) -> Outcome<(Dice, Vec<Option<Spread>>)> {
        let mut spreads = Vec::new();
        let dice = self.formula_with(written, frame, |machine, operand| {
            let (number, spread) =
                machine.part(&operand.node, frame).and_then(|part| machine.side(part, operand))?;
            spreads.push(spread);
            Ok(number)
        })?;
        Ok((dice, spreads))
    }

    fn with_drawn(&mut self, mut dice: Dice, spreads: Vec<Option<Spread>>) -> Outcome<Dice> {
        for (operand, spread) in dice.operands.iter_mut().zip(spreads) {
            if let Some(spread) = spread {
                *operand = self.draw_from(&spread)?;
            }
        }
        Ok(dice)
    }

    /// There is none if the formula may fail, or never ends.
    fn combined(&mut self, dice: &Dice, spreads: &[Option<Spread>]) -> Outcome<Option<Spread>> {
        let found =
            self.finding(|machine| match machine.metered(|meter| dice.whole_distribution(spreads, meter)) {
                Ok(Some(whole)) => Ok(Finding::Spread(Rc::new(whole))),
                Err(stop) if !matches!(*stop.0, Reason::Error(_)) => Err(stop),
                _ => Ok(Finding::Verdict(Verdict::InPlace)),
            })?;
        Ok(if let Finding::Spread(whole) = found { Some(whole) } else { None })
    }

    fn added(&mut self, left: &Spread, right: &Spread) -> Outcome<Spread> {
        let (sum, spreads) =
            (of_two(Step::Add, [Number::ZERO; 2]), [Some(left.clone()), Some(right.clone())]);
        Ok(Rc::new(
            self.metered(|meter| sum.whole_distribution(&spreads, meter))?
                .expect("a sum of whole spreads is whole"),
        ))
    }
}
