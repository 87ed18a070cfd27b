//! The public API.

pub mod analysis;
mod book;
pub mod editor;
mod entries;
mod error;
mod export;
mod files;
mod fill;
mod game;
mod odds;
mod parameters;
mod play;
pub mod present;
mod save;
mod search;
pub mod share;
mod tables;
mod value;

pub use book::{Advice, Book, BookMap, BookOdds, BookOptions, MapArrow, MapSection};
pub use entries::{Batch, Expression};
pub use error::{Error, ErrorKind, Message, Related};
pub use game::{Draft, SavedGame};
pub use odds::{Chance, Method, Odds, OddsOptions};
pub use parameters::Parameter;
pub use play::{CampaignEdit, Move, Part, Setting, Tracker};
pub use tables::TableInfo;
pub use value::{Number, Value, View};

use crate::chance::{self, Source};
use crate::diagnostic::Diagnostic;
use crate::eval::{Host, Machine, Memory, Outcome, Outside, Progress, Reason, State, Stop};
use crate::natives;
use crate::source::Encoding;
use crate::workspace::{Loader, Watch, Workspace};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Definitions, a source of chance, and the means to roll. It stays on the thread that made it.
pub struct Engine {
    workspace: Workspace,
    state: State,
    seed: String,
    keeps_entry_values: bool,
    warnings: Vec<Message>,
    play: play::Play,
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
        let state = State {
            outside: Outside::new(Box::new(SilentHost), Source::seeded(seed.as_bytes())),
            most_steps: None,
            interrupt: Arc::default(),
            tracing: false,
            keeps_readings: false,
            memory: Memory::new(natives::find),
        };
        Engine {
            workspace: Workspace::default(),
            state,
            seed,
            keeps_entry_values: true,
            warnings: Vec::new(),
            play: play::Play::default(),
        }
    }

    /// Supplies printing and input, and the listener for traces.
    pub fn set_host(&mut self, host: impl Host + 'static) {
        *self.state.outside.host() = Box::new(host);
    }

    /// Allows files to be loaded and imported.
    pub fn set_loader(&mut self, loader: impl Loader + 'static) {
        self.workspace.loader = Some(Box::new(loader));
    }

    /// Says how to read files that are not UTF-8 and have no byte order mark.
    pub fn set_encoding(&mut self, encoding: Encoding) {
        self.workspace.encoding = encoding;
    }

    /// Restarts the generator. A seed is any text, and gives the same rolls in every release.
    pub fn set_seed(&mut self, seed: &str) {
        self.seed = seed.to_owned();
        self.state.outside.own_source().reseed(crate::source::nfc(seed).as_bytes());
    }

    /// The seed that the generator last started from.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// Whether the seed has had a part in any result since it was set.
    pub fn has_used_seed(&self) -> bool {
        self.state.outside.has_used_seed()
    }

    /// Gives the results of the next draws, as rolled on real dice, in place of any given before.
    /// The generator takes over after them.
    pub fn supply_rolls(&mut self, rolls: impl IntoIterator<Item = i128>) {
        self.state.outside.own_source().supply(rolls.into_iter().map(Into::into));
    }

    /// The supplied rolls that no draw has used.
    pub fn unused_rolls(&self) -> Vec<i128> {
        self.state.outside.unused_rolls()
    }

    /// Limits the work of each run, entry, result of a batch or request for odds.
    pub fn set_max_steps(&mut self, steps: Option<u64>) {
        self.state.most_steps = steps;
    }

    /// Whether the host hears of each die and table. It makes no difference to what is rolled.
    pub fn set_tracing(&mut self, tracing: bool) {
        self.state.tracing = tracing;
    }

    /// Whether dice in the prose of printed cells, as in `2d4 wolves`, are rolled.
    pub fn set_roll_dice(&mut self, roll_dice: bool) {
        self.workspace.set_roll_dice(roll_dice);
    }

    /// Whether a printed cell's "roll on Weather", "roll again" or "roll twice" is rolled, and its bare dice too.
    pub fn set_follow(&mut self, follow: bool) {
        self.workspace.set_follow(follow);
    }

    /// Whether a string keeps, for [`Value::reading`], the bold of the cells in it and the words of the lists in it.
    /// It makes no difference to what a script sees, and slows the making of strings.
    pub fn set_keeps_readings(&mut self, keeps: bool) {
        self.state.keeps_readings = keeps;
    }

    /// Sets what a script sees as `args`.
    pub fn set_arguments(&mut self, arguments: Vec<String>) {
        self.state.memory.set_script_arguments(arguments);
    }

    /// Whether names defined by [`Engine::eval`] keep their values through batches and odds, as they do
    /// at first. If not, they count as loaded afresh for each result, as the names in files always do.
    pub fn set_keeps_entry_values(&mut self, keeps: bool) {
        self.keeps_entry_values = keeps;
    }

    /// A handle that stops this engine's work.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.state.interrupt.clone())
    }

    /// The warnings given by loading since this was last called.
    pub fn take_warnings(&mut self) -> Vec<Message> {
        let late = self.workspace.take_problems();
        self.warnings.extend(late.iter().map(|warning| Message::new(warning, &self.workspace.sources)));
        std::mem::take(&mut self.warnings)
    }

    /// Runs one request of the host's.
    fn request<T>(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Result<T, Error> {
        request(&mut self.machine(), work)
    }

    fn machine(&mut self) -> Machine<'_> {
        self.give_it();
        Machine::new(&mut self.state, &mut self.workspace)
    }

    /// Runs work on the workspace that may take long, during which the host is heard.
    fn watched<T>(
        &mut self,
        work: impl FnOnce(&mut Workspace, Watch<'_, Stop>) -> Outcome<T>,
    ) -> Result<T, Error> {
        // A host is told of progress only now and then, and never for an entry or two.
        const PIECES_BETWEEN_LOOKS: usize = 16;
        let (state, mut pieces) = (&mut self.state, 0);
        let result = work(&mut self.workspace, &mut || {
            pieces += 1;
            if pieces % PIECES_BETWEEN_LOOKS == 0 {
                state.outside.progress(Progress::Running).map_err(Diagnostic::limit)?;
                if state.interrupt.swap(false, Ordering::Relaxed) {
                    return Err(Reason::Interrupted.into());
                }
            }
            Ok(())
        });
        result.map_err(|stop| Error::from_stop(stop, &self.workspace.sources))
    }

    fn error(&self, error: Diagnostic) -> Error {
        Error::from_diagnostics(vec![error], &self.workspace.sources)
    }

    /// Finishes loading and lowering. It fails with the errors that were found, and keeps the warnings.
    fn settle(&mut self) -> Result<(), Error> {
        self.watched(|workspace, watch| workspace.settle(watch))?;
        let (errors, warnings): (Vec<Diagnostic>, Vec<Diagnostic>) =
            self.workspace.take_problems().into_iter().partition(Diagnostic::is_error);
        let sources = &self.workspace.sources;
        self.warnings.extend(warnings.iter().map(|warning| Message::new(warning, sources)));
        if errors.is_empty() { Ok(()) } else { Err(Error::from_diagnostics(errors, sources)) }
    }

    /// Runs `change`, and puts every definition and value back as it was if that fails.
    fn transaction<T>(&mut self, change: impl FnOnce(&mut Engine) -> Result<T, Error>) -> Result<T, Error> {
        self.workspace.begin();
        let values = self.state.memory.save_globals();
        let result = change(self);
        if result.is_ok() {
            self.workspace.commit()
        } else {
            self.workspace.roll_back()
        }
        self.state.memory.catch_up(&mut self.workspace);
        if result.is_err() {
            self.state.memory.restore_globals(values);
        }
        self.workspace.sweep();
        result
    }
}

fn request<T>(machine: &mut Machine, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Result<T, Error> {
    machine.begin_request();
    work(machine).map_err(|stop| Error::from_stop(stop, machine.definitions.sources()))
}
