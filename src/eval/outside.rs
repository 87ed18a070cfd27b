//! All that could differ from one evaluation to the next: chance, input and output.
//!
//! What is worked out without any of these is remembered. They are private here, and every way to reach
//! them counts, so no new feature can use one and forget to say so.

use super::host::{Event, Host, Progress};
use crate::chance::{Generator, Source};
use crate::value::Seed;

pub struct Outside {
    host: Box<dyn Host>,
    /// While there is one, what is printed goes here and not to the host.
    pub page: Option<String>,
    /// While there is one, the start of what is printed goes here too.
    pub copy: Option<String>,
    /// The script's own source of chance.
    source: Source,
    /// The `with-seed` in force.
    seed: Seed,
    uses: u64,
}

/// A point in an evaluation.
#[derive(Clone, Copy, Default)]
pub struct Moment(u64);

impl Outside {
    pub fn new(host: Box<dyn Host>, source: Source) -> Outside {
        Outside { host, page: None, copy: None, source, seed: None, uses: 0 }
    }

    pub fn now(&self) -> Moment {
        Moment(self.uses)
    }

    /// Whether all that has been evaluated since `moment` would be the same another time.
    pub fn is_untouched_since(&self, moment: Moment) -> bool {
        self.uses == moment.0
    }

    /// Counts a use at second hand: a value that chance had a part in, or a draw that the odds answer.
    #[inline(always)]
    pub fn note_reliance(&mut self) {
        self.uses += 1;
    }

    #[inline(always)]
    pub fn host(&mut self) -> &mut Box<dyn Host> {
        self.note_reliance();
        &mut self.host
    }

    #[inline(always)]
    pub fn own_source(&mut self) -> &mut Source {
        self.note_reliance();
        &mut self.source
    }

    pub fn has_used_seed(&self) -> bool {
        self.source.has_used_seed()
    }

    pub fn unused_rolls(&self) -> Vec<i128> {
        self.source.unused_rolls().filter_map(|roll| roll.try_into().ok()).collect()
    }

    /// Draws from the `with-seed` in force, or else from the script's own source.
    #[inline(always)]
    pub fn draw<T>(&mut self, draw: impl FnOnce(&mut Source) -> T) -> T {
        self.note_reliance();
        match &self.seed {
            None => draw(&mut self.source),
            Some(seed) => draw(&mut seed.borrow_mut()),
        }
    }

    /// The generator, for this many draws, if no `with-seed` or supplied roll has a say in them.
    #[inline(always)]
    pub fn plain_generator(&mut self, draws: u64) -> Option<&mut Generator> {
        if self.is_seeded() { None } else { self.own_source().generator(draws) }
    }

    #[inline(always)]
    pub fn is_seeded(&self) -> bool {
        self.seed.is_some()
    }

    pub fn swap_seed(&mut self, seed: Seed) -> Seed {
        std::mem::replace(&mut self.seed, seed)
    }

    /// The source for dice or a stream, which draw only when they are needed.
    #[inline]
    pub fn seed_for_later(&mut self) -> Seed {
        self.note_reliance();
        self.seed.clone()
    }

    /// This does not count, since the name's block works it out before it ends.
    pub fn seed_for_deferred_name(&self) -> Seed {
        self.seed.clone()
    }

    /// A listener cannot change a result.
    pub fn tell(&mut self, event: &Event<'_>) {
        self.host.event(event);
    }

    pub fn progress(&mut self, progress: Progress) -> Result<(), String> {
        self.host.progress(progress)
    }
}
