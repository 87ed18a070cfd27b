//! The tree walker.

mod arguments;
mod bindings;
mod call;
mod collections;
mod compare;
mod dice;
mod draw;
pub mod explore;
mod host;
mod invoke;
mod journal;
mod knots;
mod limits;
mod lookup;
mod node;
mod operators;
mod retry;
mod rows;
mod show;
mod stop;
mod stream;
mod table;
mod weights;

pub use arguments::{Arguments, Native};
pub use bindings::SavedGlobals;
pub use host::{Event, Host, Progress};
pub use limits::{MAX_DEPTH, Steps};
pub use stop::{Fault, Outcome, Reason, Stop};
pub use stream::{endless, known_length};
pub use weights::Weights;

use crate::chance::Source;
use crate::code::{Function, GlobalId};
use crate::resolve::Program;
use crate::resolve::library::Entry;
use crate::source::Span;
use crate::text::Text;
use crate::value::{Closure, Seed, Value};
use std::rc::Rc;

pub struct Machine {
    pub program: Program,
    pub host: Box<dyn Host>,
    /// The script's own source of chance.
    pub source: Source,
    /// The `with-seed` in force.
    seed: Seed,
    pub steps: Steps,
    pub tracing: bool,
    pub script_arguments: Vec<String>,
    /// Whether anything has been printed since this was last cleared.
    pub printed: bool,

    /// The arguments and local names of every running function.
    stack: Vec<Value>,
    depth: usize,
    tail_call: Option<invoke::TailCall>,
    native_stack: limits::NativeStack,
    /// A few of the calls that tail calls have replaced, for messages.
    replaced_calls: Vec<(Rc<Function>, Span)>,
    /// Tables being rolled, for indenting a trace.
    table_depth: usize,

    globals: Vec<bindings::Slot>,
    volatile_globals: Vec<GlobalId>,
    /// The names being evaluated, to name a cycle.
    forcing: Vec<Rc<Function>>,
    /// Counts whatever could differ from one evaluation to the next: draws, dice, streams, input and output.
    volatility: u64,
    /// Weights and keys that never change, by the id of their table or lookup.
    remembered: Vec<Option<table::Remembered>>,

    find_native: fn(&Entry) -> Native,
    natives: Vec<Native>,
    /// The text so far of each string or printed line that is being put together, outermost first.
    unfinished_text: String,
    spare_text: Rc<Text>,

    /// Present while the odds are the source of chance.
    explorer: Option<Box<explore::Explorer>>,
    /// Rises with each trial and each call that the odds reuse. Dice are stamped with it.
    epoch: u64,
    /// Present while evaluation is a trial, to be undone.
    journal: Option<Vec<journal::Undo>>,
    /// The epoch at which the trial began. Dice made since need no undoing.
    trial_epoch: u64,
    row_report: Option<rows::RowReport>,

    /// Last, so that it is dropped once everything else has let go.
    knots: knots::Knots,
}

/// A running function.
pub struct Frame<'a> {
    /// Where its slots start on the stack.
    base: usize,
    closure: &'a Rc<Closure>,
}

impl Machine {
    pub fn new(host: Box<dyn Host>, source: Source, find_native: fn(&Entry) -> Native) -> Machine {
        Machine {
            program: Program::new(),
            host,
            source,
            seed: None,
            steps: Steps::default(),
            tracing: false,
            script_arguments: Vec::new(),
            printed: false,
            stack: Vec::new(),
            depth: 0,
            tail_call: None,
            native_stack: limits::NativeStack::default(),
            replaced_calls: Vec::new(),
            table_depth: 0,
            globals: Vec::new(),
            volatile_globals: Vec::new(),
            forcing: Vec::new(),
            volatility: 0,
            remembered: Vec::new(),
            find_native,
            natives: Vec::new(),
            unfinished_text: String::new(),
            spare_text: Text::new(""),
            explorer: None,
            epoch: 1,
            journal: None,
            trial_epoch: 0,
            row_report: None,
            knots: knots::Knots::default(),
        }
    }

    /// Runs code that takes no arguments and captures nothing.
    pub fn run_thunk(&mut self, code: &Rc<Function>) -> Outcome<Value> {
        self.call_thunk(Rc::new(Closure { code: code.clone(), captures: [].into() }))
    }
}
