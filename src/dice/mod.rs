//! Dice: their notation, rolling them, and their exact odds.

mod bounds;
mod convolve;
mod display;
mod distribution;
mod faces;
mod formula;
mod grown;
mod mean;
mod meter;
mod odds;
mod parse;
mod prose;
mod ranks;
mod roll;
mod scan;
mod series;
mod simple;
mod slips;
mod term;
#[cfg(test)]
mod tests;

pub use distribution::Distribution;
pub use formula::{Dice, Shape, Step};
pub use meter::{Allowance, Meter, OddsError, OverBudget};
pub use parse::parse;
pub use prose::find_in_prose;
pub use roll::{DieAction, DieEvent};
pub use scan::{Pattern, scan};
pub use term::Term;

/// The most dice drawn in one roll, rerolls and explosions included.
pub const MAX_DICE: u64 = 10_000_000;
