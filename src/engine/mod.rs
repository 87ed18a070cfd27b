//! The public API.

pub mod editor;
mod entries;
mod error;
mod files;
mod odds;
mod save;
mod tables;
mod value;

pub use entries::{Batch, Expression};
pub use error::{Error, ErrorKind, Message};
pub use odds::{Chance, Method, Odds, OddsOptions};
pub use tables::TableInfo;
pub use value::{Number, Value, View};

use crate::chance::{self, Source};
use crate::diagnostic::Diagnostic;
use crate::eval::{Host, Machine, Outcome};
use crate::natives;
use crate::resolve::Loader;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Definitions, a source of chance, and the means to roll. It stays on the thread that made it.
pub struct Engine {
    machine: Machine,
    seed: String,
    keeps_entry_values: bool,
    warnings: Vec<Message>,
}

/// Stops an [`Engine`]'s work from another thread or a signal handler.
#[derive(Clone, Debug)]
pub struct Interrupter(Arc<AtomicBool>);

impl Interrupter {
    /// Makes the work in hand, or else the next, end with [`ErrorKind::Interrupted`].
    pub fn interrupt(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Takes back an interruption that no work has noticed yet, and says whether there was one.
    pub fn clear(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

struct SilentHost;

impl Host for SilentHost {}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl Engine {
    /// An engine with a fresh seed and no step limit, which drops output, has no input and refuses imports.
    pub fn new() -> Engine {
        let seed = chance::fresh_seed().to_string();
        let machine = Machine::new(Box::new(SilentHost), Source::seeded(seed.as_bytes()), natives::find);
        Engine { machine, seed, keeps_entry_values: true, warnings: Vec::new() }
    }

    /// Supplies printing and input, and the listener for traces.
    pub fn set_host(&mut self, host: impl Host + 'static) {
        self.machine.host = Box::new(host);
    }

    /// Allows files to be loaded and imported.
    pub fn set_loader(&mut self, loader: impl Loader + 'static) {
        self.machine.program.loader = Some(Box::new(loader));
    }

    /// Restarts the generator. A seed is any text, and gives the same rolls in every release.
    pub fn set_seed(&mut self, seed: &str) {
        self.seed = seed.to_owned();
        self.machine.source.reseed(crate::source::nfc(seed).as_bytes());
    }

    /// The seed that the generator last started from.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// Gives the results of the next draws, as rolled on real dice, in place of any given before.
    /// The generator takes over after them.
    pub fn supply_rolls(&mut self, rolls: impl IntoIterator<Item = i128>) {
        self.machine.source.supply(rolls.into_iter().map(Into::into));
    }

    /// The supplied rolls that no draw has used.
    pub fn unused_rolls(&self) -> Vec<i128> {
        self.machine.source.unused_rolls().filter_map(|roll| roll.try_into().ok()).collect()
    }

    /// Limits the work of each run, entry, result of a batch or request for odds.
    pub fn set_max_steps(&mut self, steps: Option<u64>) {
        self.machine.steps.most = steps;
    }

    /// Whether the host hears of each die and table. It makes no difference to what is rolled.
    pub fn set_tracing(&mut self, tracing: bool) {
        self.machine.tracing = tracing;
    }

    /// Whether dice in the prose of printed cells, as in `2d4 wolves`, are rolled.
    pub fn set_roll_dice(&mut self, roll_dice: bool) {
        self.machine.program.set_roll_dice(roll_dice);
        self.machine.forget_constants(&[]);
    }

    /// Sets what a script sees as `args`.
    pub fn set_arguments(&mut self, arguments: Vec<String>) {
        self.machine.script_arguments = arguments;
        self.machine.forget_constants(&[]);
    }

    /// Whether names defined by [`Engine::eval`] keep their values through batches and odds, as they do
    /// at first. If not, they count as loaded afresh for each result, as the names in files always do.
    pub fn set_keeps_entry_values(&mut self, keeps: bool) {
        self.keeps_entry_values = keeps;
    }

    /// A handle that stops this engine's work.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.machine.steps.interrupt.clone())
    }

    /// The warnings given by loading since this was last called.
    pub fn take_warnings(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.warnings)
    }

    /// Runs one request of the host's.
    fn request<T>(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Result<T, Error> {
        self.machine.begin_request();
        work(&mut self.machine).map_err(|stop| Error::from_stop(stop, &self.machine.program.sources))
    }

    fn error(&self, error: Diagnostic) -> Error {
        Error::from_diagnostics(vec![error], &self.machine.program.sources)
    }

    /// Fails with the errors that resolving has found, and keeps its warnings.
    fn problems(&mut self) -> Result<(), Error> {
        let program = &mut self.machine.program;
        program.settle();
        let (errors, warnings): (Vec<Diagnostic>, Vec<Diagnostic>) =
            program.problems.drain(..).partition(Diagnostic::is_error);
        self.warnings.extend(warnings.iter().map(|warning| Message::new(warning, &program.sources)));
        if errors.is_empty() { Ok(()) } else { Err(Error::from_diagnostics(errors, &program.sources)) }
    }

    /// Runs `change`, and puts every definition back as it was if that fails.
    fn transaction<T>(&mut self, change: impl FnOnce(&mut Engine) -> Result<T, Error>) -> Result<T, Error> {
        let (checkpoint, values) = (self.machine.program.checkpoint(), self.machine.save_globals());
        let result = change(self);
        if result.is_err() {
            self.machine.program.restore(checkpoint);
            self.machine.forget_constants(&[]);
            self.machine.restore_globals(values);
        }
        result
    }
}
