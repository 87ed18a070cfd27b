//! One definition or expression at a time, from a syntax tree or a printed table to `code`.
//!
//! Local names become slots here. Every other name is looked up in the `Outer` that the workspace supplies.

mod block;

mod call;

mod dice;
mod expr;
mod follow;
mod function;
mod idle;
mod library_calls;
mod links;
mod lints;
mod printed;
mod prose;
mod results;
mod scope;
mod table;
mod trackers;

pub use block::slips;
pub use follow::FollowUp;
pub use function::{Use, signature_of};
pub use printed::signature as printed_signature;
pub use prose::{Beat, Deed, InBook, PageBit, Paragraph, Ways};
pub use results::{Possible, Source};
pub use scope::Lowerer;

use crate::code::{GlobalId, How, Lease, Name, Signature};
use crate::diagnostic::Diagnostic;
use crate::printed::{Link, PrintedTable, Reference};
use crate::source::{Sources, Span};
use crate::syntax::ast::Ident;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Options {
    /// Bare dice in printed cells are rolled.
    pub roll_dice: bool,
    /// What a printed cell says to roll is rolled.
    pub follow: bool,
    pub follow_up: FollowUp,
    /// Warn of code that is allowed but suspect.
    pub lint: bool,
}

#[derive(Clone)]
pub struct Import {
    pub prefix: Option<Ident>,
    pub path: Ident,
}

/// The global that a name means.
pub struct Found {
    pub id: GlobalId,
    /// Known for a function or table.
    pub signature: Option<Rc<Signature>>,
    pub defined_at: Span,
    pub lease: Option<Lease>,
}

/// What is done with a name.
#[derive(Clone, Copy)]
pub enum Role<'r> {
    Value,
    /// If it is a table's, that is rolled.
    Rolled,
    /// It is a parameter's, whose default is any value of that name.
    Default,
    /// With a test of whether the call fits a signature.
    Called(&'r dyn Fn(&Signature) -> bool),
}

/// What sort of thing a name means, the library aside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Nothing,
    Section,
    List,
    Table,
    Function,
    Value,
    Property,
}

/// What lies outside the code being lowered.
pub trait Outer {
    /// `locals` gives the local names, for suggestions.
    fn find(
        &mut self,
        name: &str,
        span: Span,
        role: Role<'_>,
        locals: &dyn Fn() -> Vec<String>,
    ) -> Result<Found, Diagnostic>;

    fn note_local(&mut self, span: Span, defined_at: Span);

    /// The table that a link in a cell rolls, as the link sees it, and any doubt about that.
    fn follow(&mut self, link: &Link) -> Result<(Found, Option<Diagnostic>), Diagnostic>;

    /// The table that a Foundry result stands for, if it is loaded.
    fn referred(&mut self, reference: &Reference) -> Result<Option<Found>, Diagnostic>;

    /// The table that these names mean, if they mean exactly one that can be rolled as it is.
    fn only_table(&mut self, names: &[String]) -> Option<Found>;

    /// The first field of what a table gives, if that is always a record.
    fn first_field(&self, table: GlobalId) -> Option<Name>;

    fn sort(&mut self, name: &str) -> Sort;

    /// What this changes. There is none if it only makes a name.
    fn tracker(&mut self, name: &Ident, how: How) -> Result<Option<Found>, Diagnostic>;

    /// The thing that a name stands for in a test, unless it means something else, and any doubt about that.
    fn tested(&mut self, name: &str, span: Span) -> Option<(Found, Option<Diagnostic>)>;

    /// With its name, if it is a printed table, list or section.
    fn printed(&self, id: GlobalId) -> Option<(Name, Rc<PrintedTable>)>;

    /// The names that a printed table, or any that it rolls, might take from where it is rolled.
    fn names_wanted(&mut self, table: GlobalId) -> Rc<[Name]>;

    /// Until `leave_table`, names mean what they do in its cells.
    fn enter_table(&mut self, table: GlobalId);

    fn leave_table(&mut self);

    fn visit_results(&self, source: Source, visit: &mut dyn FnMut(Possible<'_>));

    /// Where the value of this name was typed, if the code in hand is typed too.
    fn kept(&self, name: &str) -> Option<Span>;

    fn has_note(&mut self, name: &str) -> bool;

    /// Brings a block's imports into scope until `leave_block`, and gives the faults of those that fail.
    fn enter_block(&mut self, imports: &[Import]) -> Vec<Diagnostic>;

    fn leave_block(&mut self);

    fn sources(&self) -> &Sources;

    /// A number that no other function, table or lookup has.
    fn fresh_id(&mut self) -> usize;
}
