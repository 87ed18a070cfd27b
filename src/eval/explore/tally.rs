//! Distributions as whole-number weights, so that adding to one needs no reducing of fractions.

use crate::eval::Fault;
use crate::value::Value;
use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::hash_map::Entry;
use std::rc::Rc;

/// The number of `Ending::Unlisted`.
pub const UNLISTED: usize = 0;

/// How a path can end. Each distinct ending has a number.
pub enum Ending {
    /// With `unrolled` dice, each use needs a copy of its own.
    Value {
        value: Value,
        unrolled: bool,
    },
    Failure(Fault),
    /// Past the horizon.
    Unlisted,
    /// As a call that is still being worked out will end.
    SameAs(usize),
}

#[derive(Debug)]
pub struct Tally {
    /// Endings by number, in order of first sight. The weights are above zero, and sum to the total.
    pub weights: Vec<(usize, UBig)>,
    pub total: UBig,
    /// Some ending is `SameAs` another call.
    pub is_open: bool,
}

impl Tally {
    pub fn of_one(ending: usize) -> Tally {
        Tally { weights: vec![(ending, UBig::ONE)], total: UBig::ONE, is_open: false }
    }

    pub fn certain(ending: usize) -> Rc<Tally> {
        Rc::new(Tally::of_one(ending))
    }

    pub fn weight_of(&self, ending: usize) -> UBig {
        self.weights
            .iter()
            .find(|(other, _)| *other == ending)
            .map_or(UBig::ZERO, |(_, weight)| weight.clone())
    }

    /// What it costs to go through, in steps.
    pub fn cost(&self) -> u64 {
        self.weights.len() as u64 * (3 + self.total.bit_len() as u64 / 256)
    }

    /// Rounds down to a fixed precision, where going round again would square the total each time.
    pub fn coarsen(&mut self) {
        const BITS: usize = 192;
        if self.total.bit_len() <= 2 * BITS {
            return;
        }
        self.weights.retain_mut(|(ending, weight)| {
            *weight = (&*weight << BITS) / &self.total;
            *ending != UNLISTED && !weight.is_zero()
        });
        self.total = UBig::ONE << BITS;
        let lost = &self.total - self.weights.iter().map(|(_, weight)| weight).sum::<UBig>();
        self.weights.extend((!lost.is_zero()).then_some((UNLISTED, lost)));
    }
}

type Weights = IndexMap<usize, UBig, FxBuildHasher>;

/// Adds up paths. Those with one denominator are kept together, and there are seldom many.
#[derive(Default)]
pub struct Counter {
    by_denominator: IndexMap<UBig, Weights, FxBuildHasher>,
    /// By a tally's address and a denominator: the tally, and the numerators of the paths after the first that ended as it does.
    repeats: FxHashMap<(usize, UBig), (Rc<Tally>, UBig)>,
}

impl Counter {
    pub fn add(&mut self, ending: usize, numerator: UBig, denominator: UBig) {
        *self.by_denominator.entry(denominator).or_default().entry(ending).or_default() += numerator;
    }

    pub fn add_all(&mut self, tally: &Tally, numerator: &UBig, denominator: &UBig) {
        let weights = self.by_denominator.entry(denominator * &tally.total).or_default();
        for (ending, weight) in &tally.weights {
            *weights.entry(*ending).or_default() += weight * numerator;
        }
    }

    /// `add_all`, and its cost in steps. Many rolls lead to one next turn, so their chances are summed before its outcomes are gone through.
    pub fn add_path(&mut self, tally: Rc<Tally>, numerator: UBig, denominator: UBig) -> u64 {
        if tally.weights.len() > 1 {
            match self.repeats.entry((Rc::as_ptr(&tally).addr(), denominator.clone())) {
                Entry::Occupied(known) => {
                    known.into_mut().1 += numerator;
                    return 3;
                }
                Entry::Vacant(new) => drop(new.insert((tally.clone(), UBig::ZERO))),
            }
        }
        self.add_all(&tally, &numerator, &denominator);
        tally.cost()
    }

    /// What `finish` costs, in steps.
    pub fn cost(&self) -> u64 {
        let costs = self.by_denominator.iter().map(|(denominator, weights)| {
            (weights.len() as u64 + 8) * (2 + denominator.bit_len() as u64 / 128)
        });
        let repeated = self.repeats.values().filter(|(_, numerator)| !numerator.is_zero());
        costs.chain(repeated.map(|(tally, _)| tally.cost())).sum()
    }

    /// The tally in lowest terms, given that the ending `without` does not happen. Its total is zero if nothing else can.
    pub fn finish(mut self, without: Option<usize>) -> Tally {
        for ((_, denominator), (tally, numerator)) in std::mem::take(&mut self.repeats) {
            if !numerator.is_zero() {
                self.add_all(&tally, &numerator, &denominator);
            }
        }
        let common = self
            .by_denominator
            .keys()
            .fold(UBig::ONE, |common, denominator| &common / (&common).gcd(denominator) * denominator);
        let mut merged = Weights::default();
        for (denominator, weights) in self.by_denominator {
            let scale = &common / denominator;
            for (ending, weight) in weights.into_iter().filter(|(ending, _)| Some(*ending) != without) {
                *merged.entry(ending).or_default() += weight * &scale;
            }
        }
        let mut tally =
            Tally { total: merged.values().sum(), weights: merged.into_iter().collect(), is_open: false };
        let mut factor = tally.total.clone();
        for (_, weight) in &tally.weights {
            factor = (&factor).gcd(weight);
            if factor.is_one() {
                return tally;
            }
        }
        if !factor.is_zero() {
            tally.weights.iter_mut().for_each(|(_, weight)| *weight /= &factor);
            tally.total /= factor;
        }
        tally
    }
}
