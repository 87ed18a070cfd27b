//! Properties of generated input. The seeds are fixed, and a failure prints its input.
//! `TABLESCRIPT_TEST_SCALE=100` tries a hundred times as many.

mod arithmetic;
mod dice;
mod odds;
mod parts;
mod programs;
mod robustness;
mod showing;
mod tracing;

use rand::Rng;
use rand_pcg::Pcg64;

pub struct Random(Pcg64);

impl Random {
    pub fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// Between `least` and `most` results of `make`, joined.
    fn several(
        &mut self,
        least: usize,
        most: usize,
        between: &str,
        mut make: impl FnMut(&mut Random) -> String,
    ) -> String {
        let count = least + self.below(most - least + 1);
        (0..count).map(|_| make(self)).collect::<Vec<String>>().join(between)
    }
}

/// Tries a property on `count` inputs. It says whether the input could be judged, and most must be.
fn holds(count: u64, property: impl Fn(&mut Random) -> Result<bool, String>) {
    let scale: u64 =
        std::env::var("TABLESCRIPT_TEST_SCALE").map_or(1, |scale| scale.parse().expect("a number"));
    let verdicts: Vec<Result<bool, String>> =
        (0..count * scale).map(|round| property(&mut Random(Pcg64::new(round.into(), 0)))).collect();
    let mut faults: Vec<&str> =
        verdicts.iter().filter_map(|verdict| verdict.as_ref().err()).map(String::as_str).collect();
    faults.sort_by_key(|fault| fault.len());
    assert!(
        faults.is_empty(),
        "{} failed, the shortest being\n\n{}",
        faults.len(),
        faults[..faults.len().min(8)].join("\n\n")
    );
    let judged = verdicts.iter().filter(|verdict| **verdict == Ok(true)).count();
    assert!(judged * 2 > verdicts.len(), "only {judged} of {} inputs could be judged", verdicts.len());
}
