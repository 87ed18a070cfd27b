//! The tree walker.

mod call;
mod dice;
mod draw;
pub mod explore;
mod host;
mod limits;
mod names;
mod node;
mod operators;
mod outside;
mod stop;
mod story;
mod stream;
mod table;
mod talk;
pub mod tape;
mod text;

pub use call::arguments::{Arguments, Native};
pub use host::{Event, Host, Progress, Question, Wants};
pub use limits::{MAX_DEPTH, Steps};
pub use names::memory::{Given, Memory, SavedGlobals};
pub use names::trackers::{Changed, Trackers, Visit};
pub use outside::Outside;
pub use stop::{Fault, Outcome, Reason, Stop};
pub use story::{Change, Ending, Passage, Run, runs_of, status_of};
pub use stream::{endless, known_length};
pub use table::fixed::{Fixed, Stretch};
pub use table::linked::lines_of;
pub use table::weights::Weights;

use crate::code::{Definitions, Function, Name};
use crate::source::Span;
use crate::text::Text;
use crate::value::{Closure, DiceValue, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// What lasts from one request of the host's to the next.
pub struct State {
    pub outside: Outside,
    pub most_steps: Option<u64>,
    pub interrupt: Arc<AtomicBool>,
    pub tracing: bool,
    /// Strings keep a reading for people.
    pub keeps_readings: bool,
    pub memory: Memory,
}

/// The evaluator, for the length of a request or a batch.
pub struct Machine<'e> {
    pub definitions: &'e mut (dyn Definitions + 'static),
    pub memory: &'e mut Memory,
    pub outside: &'e mut Outside,
    pub steps: Steps,
    tracing: bool,
    /// A trace, a tape or a deal must see each table and die, so no shortcut may be taken.
    is_watched: bool,
    tape: Option<Box<tape::Tape>>,
    deal: Option<Box<table::deal::Deal>>,
    /// What the holes of a page have given.
    pub filled: Vec<Value>,
    pub trackers: Trackers,
    /// Present while one entry is played: each name in a header that has counted, with its value.
    pub added: Option<Vec<(Name, Value)>>,
    /// Present if a name that is lacking may be asked for: the answers so far.
    pub asked: Option<Vec<(Name, Value)>>,
    /// Present while a section of a book is being run.
    pub visit: Option<Box<Visit>>,
    pub keeps_readings: bool,
    /// Whether anything has been printed.
    pub printed: bool,

    /// The arguments and local names of every running function.
    stack: Vec<Value>,
    depth: usize,
    tail_call: Option<call::invoke::TailCall>,
    native_stack: limits::NativeStack,
    /// A few of the calls that tail calls have replaced, for messages.
    replaced_calls: Vec<(Rc<Function>, Span)>,
    /// Tables being rolled, for indenting a trace.
    table_depth: usize,

    /// The names being evaluated, to name a cycle.
    forcing: Vec<Rc<Function>>,
    /// The text so far of each string or printed line that is being put together, outermost first.
    unfinished_text: String,
    spare_text: Rc<Text>,
    spare_dice: [Option<Rc<DiceValue>>; 2],

    /// While values are compared, the pairs of their parts that are known to be equal, by address.
    /// They are held so that no other value can take those addresses.
    found_equal: Option<FxHashMap<[Option<usize>; 2], [Value; 2]>>,
    /// Those that `with-answers` has put in the place of the person, innermost last.
    pub players: Vec<Value>,

    /// Present while the odds are the source of chance.
    explorer: Option<Box<explore::Explorer>>,
    /// Present while evaluation is a trial, to be undone.
    journal: Option<Vec<names::journal::Undo>>,
    /// The epoch at which the trial began. Dice made since need no undoing.
    trial_epoch: u64,
    row_report: Option<table::rows::RowReport>,
    /// At this depth, a section shows its holes as they are written.
    outline_depth: Option<usize>,
}

/// A running function.
pub struct Frame<'a> {
    /// Where its slots start on the stack.
    base: usize,
    closure: &'a Rc<Closure>,
}

impl<'e> Machine<'e> {
    /// There is no other way to evaluate, so nothing can be worked out from definitions that have changed.
    pub fn new(state: &'e mut State, definitions: &'e mut (dyn Definitions + 'static)) -> Machine<'e> {
        state.memory.catch_up(definitions);
        Machine {
            definitions,
            memory: &mut state.memory,
            outside: &mut state.outside,
            steps: Steps::new(state.most_steps, state.interrupt.clone()),
            tracing: state.tracing,
            is_watched: state.tracing,
            tape: None,
            deal: None,
            filled: Vec::new(),
            trackers: Trackers::default(),
            added: None,
            asked: None,
            visit: None,
            keeps_readings: state.keeps_readings,
            printed: false,
            stack: Vec::new(),
            depth: 0,
            tail_call: None,
            native_stack: limits::NativeStack::default(),
            replaced_calls: Vec::new(),
            table_depth: 0,
            forcing: Vec::new(),
            unfinished_text: String::new(),
            spare_text: Text::new(""),
            spare_dice: [None, None],
            found_equal: None,
            players: Vec::new(),
            explorer: None,
            journal: None,
            trial_epoch: 0,
            row_report: None,
            outline_depth: None,
        }
    }

    /// Runs code that takes no arguments and captures nothing.
    pub fn run_thunk(&mut self, code: &Rc<Function>) -> Outcome<Value> {
        self.call_thunk(Rc::new(Closure { code: code.clone(), captures: [].into() }))
    }
}
