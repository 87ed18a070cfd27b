//! Giving up early on a count that cannot finish.
//!
//! The forks nearest the start are the last to move. Reusing calls brings them within reach at a steady pace at best,
//! so if too many have stood still while the work doubled, the budget will not be enough.

use super::paths::Level;

/// The first look is at this share of the budget, and each later one at twice the last.
const FIRST_LOOK: u64 = 32;
/// In doublings of the paths. One long call that is then reused can hold this many up for a while.
const BENEFIT_OF_DOUBT: f64 = 20.0;

#[derive(Default)]
pub struct Pace {
    began: u64,
    budget: u64,
    next_look: u64,
    /// At the last look, each fork's options that were left.
    forks: Vec<usize>,
    /// How many times over the forks that had stood still until then would double the paths.
    standing: Option<f64>,
}

impl Pace {
    pub fn new(began: u64, budget: u64) -> Pace {
        Pace { began, budget, next_look: budget / FIRST_LOOK, ..Pace::default() }
    }

    pub fn is_hopeless(&mut self, steps: u64, levels: &[Level]) -> bool {
        let spent = steps - self.began;
        if spent < self.next_look {
            return false;
        }
        self.next_look = spent.saturating_mul(2);
        let before =
            std::mem::replace(&mut self.forks, levels.iter().flat_map(Level::options_left).collect());
        let still = before.iter().zip(&self.forks).take_while(|(before, now)| before == now);
        let standing: f64 = still.map(|(&left, _)| (left as f64).log2()).sum();
        let earlier = std::mem::replace(&mut self.standing, Some(standing).filter(|_| !before.is_empty()));
        // The last half of the work gained so much, and twice that pace is allowed for.
        let halves_left = 2.0 * self.budget.saturating_sub(spent) as f64 / spent as f64;
        earlier.is_some_and(|earlier| {
            standing > 2.0 * (earlier - standing).max(1.0) * halves_left + BENEFIT_OF_DOUBT
        })
    }
}
