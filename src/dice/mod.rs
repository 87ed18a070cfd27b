//! Dice: their notation, rolling them, and their exact odds.

mod bounds;
mod display;
mod faces;
mod formula;
mod parse;
mod prose;
mod roll;
mod scan;
mod slips;
mod term;

pub use formula::{Dice, Shape, Step};
pub use parse::parse;
pub use prose::find_in_prose;
pub use roll::{DieAction, DieEvent};
pub use scan::{Pattern, scan};
pub use term::Term;

/// The most dice drawn in one roll, rerolls and explosions included.
pub const MAX_DICE: u64 = 10_000_000;
