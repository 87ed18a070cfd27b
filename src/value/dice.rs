//! Dice as values: rolled when their number is first needed, and keeping it.

use crate::chance::Source;
use crate::dice::Dice;
use crate::number::Number;
use crate::source::Span;
use std::cell::RefCell;
use std::rc::Rc;

/// The source of a `with-seed`, or `None` for the script's own.
pub type Seed = Option<Rc<RefCell<Source>>>;

#[derive(Debug)]
pub struct DiceValue {
    pub dice: Dice,
    pub rolled: RefCell<Option<Number>>,
    pub seed: Seed,
    pub span: Span,
    /// When it was made, by which the odds tell a call's own dice from those it was handed.
    pub epoch: u64,
}

impl DiceValue {
    #[inline]
    pub fn number(&self) -> Option<Number> {
        self.rolled.borrow().clone()
    }

    #[inline(always)]
    pub fn set_number(&self, small: Option<i64>) {
        match self.rolled.replace(small.map(Number::Small)) {
            Some(Number::Big(old)) => drop(old),
            owns_nothing => std::mem::forget(owns_nothing),
        }
    }
}
