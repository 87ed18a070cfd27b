//! The commonest dice, worked out once into a form that rolls without a pool. It makes the same draws as `roll`.

use crate::chance::Generator;
use crate::dice::formula::{Dice, Step};
use crate::dice::term::Term;
use std::ops::Range;

/// Totals stay well inside a machine integer below these, and a roll is over too soon to need interrupting.
const MOST_DICE: u64 = 1 << 16;
const MOST_SIDES: i64 = 1 << 32;
const LARGEST_BONUS: u64 = 1 << 62;

/// Plain dice that keep one end or drop only the ends, with at most one number added or taken away.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Simple {
    pub count: u64,
    sides: u64,
    /// What the kept dice would total if each showed its lowest face.
    least: i64,
    /// How many times the sum, the lowest die and the highest die count towards the total.
    factors: [i64; 3],
    sign_of_bonus: i64,
}

impl Simple {
    /// The lowest and highest totals, if every die counts and nothing is added.
    pub fn plain_bounds(&self) -> Option<[i64; 2]> {
        let spread = i64::try_from(self.count.checked_mul(self.sides - 1)?).ok()?;
        (self.factors == [1, 0, 0] && self.sign_of_bonus == 0)
            .then_some([self.least, self.least.checked_add(spread)?])
    }

    pub fn of(steps: &[Step]) -> Option<Simple> {
        let (term, sign_of_bonus): (&Term, i64) = match steps {
            [Step::Term(term)] => (term, 0),
            [Step::Term(term), Step::Operand, Step::Add] | [Step::Operand, Step::Term(term), Step::Add] => {
                (term, 1)
            }
            [Step::Term(term), Step::Operand, Step::Sub] => (term, -1),
            _ => return None,
        };
        let count: u64 = term.size();
        let is_small: bool = (1..=MOST_DICE).contains(&count) && term.die.high <= MOST_SIDES;
        if !is_small || !term.is_plain() || term.multiplier.is_some() {
            return None;
        }
        let kept: Range<u64> = term.kept(count);
        let factors: [i64; 3] = match (kept.start, kept.end - kept.start, count - kept.end) {
            (below @ ..=1, 1.., above @ ..=1) => [1, -(below as i64), -(above as i64)],
            (0, 1, _) => [0, 1, 0],
            (_, 1, 0) => [0, 0, 1],
            _ => return None,
        };
        let (sides, least) =
            (term.die.high.abs_diff(term.die.low) + 1, term.die.low * (kept.end - kept.start) as i64);
        Some(Simple { count, sides, least, factors, sign_of_bonus })
    }

    #[inline(always)]
    pub fn roll(&self, generator: &mut Generator) -> i64 {
        let (mut sum, mut lowest, mut highest): (u64, u64, u64) = (0, u64::MAX, 0);
        // A copy can stay in registers.
        let (mut own, mut left) = (generator.clone(), self.count);
        while left > 0 {
            let face: u64 = own.below(self.sides);
            (sum, lowest, highest, left) = (sum + face, lowest.min(face), highest.max(face), left - 1);
        }
        *generator = own;
        let [of_sum, of_lowest, of_highest] = self.factors;
        self.least + of_sum * sum as i64 + of_lowest * lowest as i64 + of_highest * highest as i64
    }
}

impl Dice {
    /// The dice and what to add to them, if they are that simple.
    #[inline(always)]
    pub fn simple(&self) -> Option<(&Simple, i64)> {
        let simple: &Simple = self.shape.simple.as_ref()?;
        let bonus: i64 = self.operands.first().map_or(Some(0), |operand| operand.small())?;
        (bonus.unsigned_abs() < LARGEST_BONUS).then(|| (simple, bonus * simple.sign_of_bonus))
    }
}
