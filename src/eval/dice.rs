//! Dice as values: making them from what is written, and rolling them when their number is needed.

use super::names::journal::Undo;
use super::{Frame, Machine, Outcome};
use crate::code::{self, DiceInput, NoDice, Node, Operand};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::dice::{Dice, Shape, Step};
use crate::number::Number;
use crate::source::Span;
use crate::value::{DiceValue, Value};
use smallvec::SmallVec;
use std::cell::RefCell;
use std::rc::Rc;

impl Machine<'_> {
    /// The number that dice keep, rolled now if it has not been needed before.
    pub fn dice_number(&mut self, dice: &Rc<DiceValue>) -> Outcome<Number> {
        if let Some(number) = dice.number() {
            return Ok(number);
        }
        if self.journal.is_some() {
            self.check_own_dice(dice)?;
            if dice.epoch < self.trial_epoch {
                self.note_change(&dice.seed, || Undo::Dice(dice.clone()));
            }
        }
        let number = match (self.outside.is_seeded(), &dice.seed) {
            _ if self.tape.is_some() => self.roll_where_made(dice),
            (false, None) => self.roll_dice(&dice.dice),
            _ => self.with_seed(dice.seed.clone(), |machine| machine.roll_any_dice(&dice.dice)),
        };
        let number = number.map_err(|stop| stop.at(dice.span))?;
        dice.rolled.replace(Some(number.clone()));
        Ok(number)
    }

    /// The notation of dice, to roll again or to describe.
    pub fn dice_form<'d>(&mut self, dice: &'d DiceValue) -> Outcome<&'d Dice> {
        if dice.number().is_some() {
            self.note_form_is_read()?;
        }
        Ok(&dice.dice)
    }

    /// What `work` gives, and whether it may have drawn. Making dice is no draw.
    pub fn noting_draws(
        &mut self,
        work: impl FnOnce(&mut Machine) -> Outcome<Value>,
    ) -> Outcome<(Value, bool)> {
        let before = self.outside.draw(|source| source.draws());
        let moment = self.outside.now();
        let value = work(self)?;
        let has_drawn = match self.is_exploring() {
            true => !self.outside.is_untouched_since(moment),
            false => self.outside.draw(|source| source.draws()) != before,
        };
        Ok((value, has_drawn))
    }

    #[inline]
    pub fn dice_value(&mut self, dice: Dice, span: Span) -> Value {
        // Dice in a global belong to no call, whichever call first needs it.
        let epoch = if self.explorer.as_ref().is_some_and(|explorer| explorer.is_quiet()) {
            0
        } else {
            self.memory.epoch
        };
        let seed = self.outside.seed_for_later();
        let dice = Rc::new(DiceValue { dice, rolled: RefCell::new(None), seed, span, epoch });
        if self.tape.is_some() {
            self.on_tape(|tape| tape.note_made(Rc::as_ptr(&dice).addr(), span));
        }
        Value::Dice(dice)
    }

    #[inline(never)]
    pub(super) fn dice(&mut self, written: &code::Dice, frame: &Frame<'_>) -> Outcome<Value> {
        self.dice_here(written, frame)
    }

    /// `dice`, compiled into its caller.
    #[inline(always)]
    pub(super) fn dice_here(&mut self, written: &code::Dice, frame: &Frame<'_>) -> Outcome<Value> {
        if self.journal.is_some() || self.is_watched || self.outside.is_seeded() {
            return self.any_dice(written, frame);
        }
        let operand = match &*written.inputs {
            [] => None,
            [DiceInput::Number(operand)] => Some(match self.quick_int(&operand.node, frame) {
                Some(small) => small,
                None => match self.number(operand, frame)? {
                    Number::Small(small) => small,
                    big => {
                        return Ok(self.dice_value(
                            Dice { shape: written.shape.clone(), operands: [big].into() },
                            written.span,
                        ));
                    }
                },
            }),
            _ => return self.any_dice(written, frame),
        };
        Ok(self.recycled_dice(written, operand))
    }

    /// A constant, or a local name that holds a machine integer or the commonest dice, outside any trial or `with-seed`.
    #[inline(always)]
    fn quick_int(&mut self, node: &Node, frame: &Frame<'_>) -> Option<i64> {
        let Node::Local(slot) = node else { return self.ready_int(node, frame) };
        let Value::Dice(held) = &self.stack[frame.base + slot] else { return self.ready_int(node, frame) };
        if let Some(number) = &*held.rolled.borrow() {
            return number.small();
        }
        let (simple, bonus) = held.dice.simple().filter(|_| held.seed.is_none())?;
        let total = simple.roll(self.outside.plain_generator(simple.count)?) + bonus;
        held.set_number(Some(total));
        self.steps.owe(simple.count);
        Some(total)
    }

    #[inline(never)]
    fn any_dice(&mut self, written: &code::Dice, frame: &Frame<'_>) -> Outcome<Value> {
        if self.combines_parts()
            && let Some(dice) = self.dice_in_parts(written, frame)?
        {
            return Ok(dice);
        }
        let dice = self.formula(written, frame)?;
        Ok(self.dice_value(dice, written.span))
    }

    /// `dice`, in the allocation of earlier ones that nothing holds any more. Two are kept, as a loop hands one on to make the next.
    #[inline(always)]
    fn recycled_dice(&mut self, written: &code::Dice, operand: Option<i64>) -> Value {
        self.outside.note_reliance();
        self.spare_dice.swap(0, 1);
        let (span, epoch) = (written.span, self.memory.epoch);
        let is_like =
            |spare: &&mut DiceValue| Rc::ptr_eq(&spare.dice.shape, &written.shape) && spare.span == span;
        match self.spare_dice[0].as_mut().and_then(Rc::get_mut).filter(is_like) {
            Some(spare) => {
                if let ([Number::Small(old)], Some(new)) = (&mut *spare.dice.operands, operand) {
                    *old = new;
                }
                spare.epoch = epoch;
                spare.set_number(None);
            }
            None => {
                let dice = Dice {
                    shape: written.shape.clone(),
                    operands: operand.into_iter().map(Number::Small).collect(),
                };
                self.spare_dice[0] =
                    Some(Rc::new(DiceValue { dice, rolled: RefCell::new(None), seed: None, span, epoch }));
            }
        }
        self.spare_dice[0].clone().map(Value::Dice).unwrap_or_default()
    }

    /// The number of dice that nothing else can see, which need not become a value first.
    pub(super) fn roll_written(
        &mut self,
        written: &code::Dice,
        frame: &Frame<'_>,
    ) -> Outcome<(Number, Dice)> {
        let dice = self.formula(written, frame)?;
        let number = match self.tape {
            None => self.roll_dice(&dice),
            Some(_) => self.within(
                |tape| tape.descend(written.span),
                |machine| machine.roll_any_dice(&dice),
                |_| None,
            ),
        };
        Ok((number.map_err(|stop| stop.at(written.span))?, dice))
    }

    #[inline(always)]
    fn formula(&mut self, written: &code::Dice, frame: &Frame<'_>) -> Outcome<Dice> {
        let operands = match &*written.inputs {
            [] => SmallVec::new(),
            [DiceInput::Number(operand)] => SmallVec::from_buf([self.number(operand, frame)?]),
            _ => return self.formula_with(written, frame, |machine, operand| machine.number(operand, frame)),
        };
        Ok(Dice { shape: written.shape.clone(), operands })
    }

    #[inline(never)]
    pub(super) fn formula_with(
        &mut self,
        written: &code::Dice,
        frame: &Frame<'_>,
        mut number: impl FnMut(&mut Machine, &Operand) -> Outcome<Number>,
    ) -> Outcome<Dice> {
        let mut dice = Dice { shape: written.shape.clone(), operands: SmallVec::new() };
        let mut computed: Vec<(usize, Step)> = Vec::new();
        for (position, input) in written.inputs.iter().enumerate() {
            match input {
                DiceInput::Number(operand) => dice.operands.push(number(self, operand)?),
                DiceInput::Computed { pattern, count, sides } => {
                    let (count, sides) = (
                        self.number(count, frame)?,
                        sides.as_ref().map(|sides| self.number(sides, frame)).transpose()?,
                    );
                    computed.push((
                        position,
                        Step::Term(
                            pattern.fill(&count, sides.as_ref()).map_err(|error| error.at(written.span))?,
                        ),
                    ));
                }
            }
        }
        if !computed.is_empty() {
            dice.shape = with_terms(&written.shape, computed);
        }
        Ok(dice)
    }

    #[inline(never)]
    pub(super) fn unrolled(&mut self, argument: &Operand, frame: &Frame<'_>) -> Outcome<Value> {
        let moment = self.outside.now();
        let value = self.eval(&argument.node, frame)?;
        if self.outside.is_untouched_since(moment) {
            return Ok(value);
        }
        let written = excerpt(self.definitions.sources().slice(argument.span));
        let error = Diagnostic::error(format!(
            "`{written}` is one roll's number, not dice, so it tells nothing of other rolls"
        ));
        Err(error
            .at(argument.span)
            .hint(format!("to ask about all its rolls, put it in braces: `{{ {written} }}`"))
            .into())
    }

    #[inline(never)]
    pub(super) fn no_dice(&mut self, check: &NoDice, frame: &Frame<'_>) -> Outcome<Value> {
        let value = self.eval(&check.name.node, frame)?;
        if !matches!(value, Value::Dice(_)) {
            return Ok(value);
        }
        let (whole, name, sources) = (check.arithmetic, check.name.span, self.definitions.sources());
        let (before, after) = (
            sources.slice(Span::new(whole.start, name.start)),
            sources.slice(Span::new(name.end, whole.end)),
        );
        let (name, mended) =
            (excerpt(sources.slice(name)), excerpt(&format!("{before}roll({}){after}", sources.slice(name))));
        let hint = match check.function {
            "roll" => format!("write `{mended}`"),
            "times" | "distribution" => format!("to roll it each time, write `{{ {mended} }}`"),
            _ => format!("give `{name}` alone and do the arithmetic outside, or use `{mended}` for a number"),
        };
        let error = Diagnostic::error(format!(
            "`{name}` holds dice, and arithmetic on it uses the number it keeps instead of rolling again"
        ));
        Err(error.at(check.name.span).hint(hint).into())
    }
}

/// `shape` with some of its operands, by position, replaced by dice.
fn with_terms(shape: &Shape, computed: Vec<(usize, Step)>) -> Rc<Shape> {
    let mut steps = shape.steps().to_vec();
    let mut computed = computed.into_iter().peekable();
    for (position, step) in steps.iter_mut().filter(|step| matches!(step, Step::Operand)).enumerate() {
        if let Some((_, term)) = computed.next_if(|(at, _)| *at == position) {
            *step = term;
        }
    }
    Rc::new(Shape::new(steps))
}
