//! How code refers to the definitions of files, which may be replaced while it lives.

use super::{Function, Name};
use crate::diagnostic::Diagnostic;
use crate::library::{self, Entry};
use crate::source::{SourceFile, Sources, Span};
use std::cell::RefCell;
use std::rc::Rc;

/// A name defined at the top of a file or entry, or in the library, whose entries come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(pub usize);

impl GlobalId {
    pub fn of_library(entry: &Entry) -> GlobalId {
        GlobalId(entry.number)
    }

    pub fn library_entry(self) -> Option<&'static Entry> {
        library::numbered(self.0)
    }
}

/// A global that has been replaced is not freed, nor its number used again, while code holds its lease.
#[derive(Clone, Debug, Default)]
pub struct Lease(Rc<()>);

impl Lease {
    pub fn is_held(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }
}

/// What must last as long as some code does: the text of its spans, and the globals that it names.
#[derive(Debug, Default)]
pub struct Keeps {
    pub _source: Option<Rc<SourceFile>>,
    pub leases: RefCell<Vec<Lease>>,
}

/// What has happened to the definitions, and so to the values worked out from them.
#[derive(Default)]
pub struct Changes {
    /// Each old global, and the new one that takes over its value.
    pub moved: Vec<(GlobalId, GlobalId)>,
    /// These must be worked out again, even if chance had a part in them.
    pub forgotten: Vec<GlobalId>,
}

/// A row that has been dealt. It is known by its text, which an edit to other rows does not change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    /// The name that its table had.
    pub deck: Name,
    /// That table's identity, if it was in a file.
    pub table: Option<Name>,
    pub text: String,
}

pub struct Deck {
    /// As in a `Card`.
    pub table: Option<Name>,
    /// The positions of its own cards among those that have been dealt.
    pub out: Vec<usize>,
}

/// All that the evaluator sees of the workspace.
pub trait Definitions {
    /// The code of no arguments that gives a global's value.
    fn code(&mut self, id: GlobalId) -> Rc<Function>;

    /// The code that gives a passage of the page that holds `site`, as a function of these names.
    fn passage(&mut self, site: Span, heading: &str, names: &[Name]) -> Result<Rc<Function>, Diagnostic>;

    /// The code of an answer that was typed, if it is an expression whose names are all known.
    fn answer(&mut self, typed: &str) -> Option<Rc<Function>>;

    /// That of the table with this name and place.
    fn deck(&mut self, name: &Name, span: Span, dealt: &[Card]) -> Deck;

    /// Whether an entry defined it, even if a file has taken it over since.
    fn is_typed(&self, id: GlobalId) -> bool;

    /// Whether some code may change what it means.
    fn is_tracker(&mut self, id: GlobalId) -> bool;

    fn sources(&self) -> &Sources;

    /// The changes since this was last asked, if there were any.
    fn take_changes(&mut self) -> Option<Changes>;
}
