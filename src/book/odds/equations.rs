//! Exact chances that are quick to add, and the equations of a loop.

use crate::eval::{Machine, Outcome};
use dashu_base::{BitTest, DivRem, Gcd};
use dashu_int::UBig;
use dashu_ratio::RBig;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// One denominator for every chance, which grows when a division needs it to. Reducing long fractions would take
/// most of the time.
#[derive(Default)]
pub struct Scale {
    factors: Vec<UBig>,
}

/// A numerator over the scale as it was when it had so many factors.
#[derive(Clone, Default)]
pub struct Share {
    units: UBig,
    age: usize,
}

impl Share {
    pub const CERTAIN: Share = Share { units: UBig::ONE, age: 0 };

    /// They are over the scale as it is now only if it has just been asked for them.
    pub fn units(&self) -> &UBig {
        &self.units
    }

    pub fn is_zero(&self) -> bool {
        self.units.is_zero()
    }
}

impl Scale {
    pub fn units<'s>(&self, share: &'s mut Share) -> &'s mut UBig {
        if !share.is_zero() {
            self.factors[share.age..].iter().for_each(|factor| share.units *= factor);
        }
        share.age = self.factors.len();
        &mut share.units
    }

    /// `units` are over the scale as it is now.
    pub fn divided(&mut self, units: UBig, by: &UBig) -> Share {
        let (whole, rest) = (&units).div_rem(by);
        if rest.is_zero() {
            return Share { units: whole, age: self.factors.len() };
        }
        // Whatever is lacking now will soon be lacking again.
        let lacking = by / by.gcd(&rest);
        let factor = lacking.pow((64 / lacking.bit_len()).max(1));
        let units = units * &factor / by;
        self.factors.push(factor);
        Share { units, age: self.factors.len() }
    }

    /// Likewise for each of these.
    pub fn shares(&mut self, all: Vec<RBig>) -> Vec<Share> {
        let common = all
            .iter()
            .fold(UBig::ONE, |common, each| &common / (&common).gcd(each.denominator()) * each.denominator());
        self.factors.extend((!common.is_one()).then(|| common.clone()));
        let share = |each: RBig| {
            let (numerator, denominator) = each.into_parts();
            Share { units: numerator.into_parts().1 * (&common / denominator), age: self.factors.len() }
        };
        all.into_iter().map(share).collect()
    }

    pub fn whole(&self) -> UBig {
        self.factors.iter().product()
    }
}

/// `total × x = given + Σ weight × other`, for one unknown.
#[derive(Default)]
pub struct Equation {
    pub total: RBig,
    pub given: RBig,
    pub others: FxHashMap<usize, RBig>,
}

fn words(number: &RBig) -> u64 {
    (number.numerator().bit_len() + number.denominator().bit_len()) as u64 / 64
}

/// They must have one solution. The unknown that the fewest others touch is taken out first, which keeps them short.
pub fn solve(machine: &mut Machine, mut all: Vec<Equation>) -> Outcome<Vec<RBig>> {
    let mut users: Vec<FxHashSet<usize>> = vec![FxHashSet::default(); all.len()];
    for (user, equation) in all.iter().enumerate() {
        equation.others.keys().for_each(|&other| _ = users[other].insert(user));
    }
    let cost = |all: &[Equation], users: &[FxHashSet<usize>], unknown: usize| {
        Reverse((all[unknown].others.len() * users[unknown].len(), unknown))
    };
    let mut waiting: BinaryHeap<_> = (0..all.len()).map(|unknown| cost(&all, &users, unknown)).collect();
    let mut solved: Vec<(usize, Equation)> = Vec::new();
    while let Some(known @ Reverse((_, unknown))) = waiting.pop() {
        if cost(&all, &users, unknown) < known {
            waiting.push(cost(&all, &users, unknown));
            continue;
        }
        let mut own = std::mem::take(&mut all[unknown]);
        let total = &own.total - own.others.remove(&unknown).unwrap_or_default();
        own.others.values_mut().chain([&mut own.given]).for_each(|weight| *weight /= &total);
        own.others.keys().for_each(|&other| _ = users[other].remove(&unknown));
        for user in std::mem::take(&mut users[unknown]).into_iter().filter(|&user| user != unknown) {
            let weight = all[user].others.remove(&unknown).unwrap_or_default();
            machine.spend(
                (own.others.len() as u64 + 1) * (8 + 6 * words(&weight) + words(&weight).pow(2) / 8)
                    + words(&own.given) * (1 + words(&weight)) / 4,
            )?;
            all[user].given += &weight * &own.given;
            for (&other, share) in &own.others {
                *all[user].others.entry(other).or_default() += &weight * share;
                users[other].insert(user);
            }
        }
        solved.push((unknown, own));
    }
    let mut values = vec![RBig::ZERO; all.len()];
    for (unknown, Equation { given, others, .. }) in solved.into_iter().rev() {
        let size = others.values().map(words).sum::<u64>();
        machine.spend(8 + size * size / 8 + words(&given) * (1 + size) / 4)?;
        values[unknown] =
            others.into_iter().fold(given, |sum, (other, weight)| sum + weight * &values[other]);
    }
    Ok(values)
}
