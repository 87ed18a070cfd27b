//! The library under std/, embedded and indexed by the build script. A definition is parsed when first named.

use super::{Global, LIBRARY, Origin, Program};
use crate::code::GlobalId;
use crate::source::Span;
use crate::syntax::ast::Statement;
use crate::syntax::{self, Input};
use std::rc::Rc;

pub const NAMESPACES: [&str; 7] = ["core", "streams", "math", "strings", "cli", "tables", "dice"];

#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub namespace: &'static str,
    pub doc: &'static str,
    pub source: &'static str,
}

/// Sorted by name.
pub static ENTRIES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The odds make calls to these, which no script can name, so that each partial result is reused.
pub static FOLD_PREFIX: Entry = Entry {
    name: "fold-prefix",
    namespace: "odds",
    doc: "",
    source: "fold-prefix(itself, start, f, s, n) :> ( (n = 0) : start ( ) : f(itself(itself, start, f, s, n - 1), s[n]) )",
};
pub static REDUCE_PART: Entry = Entry {
    name: "reduce-part",
    namespace: "odds",
    doc: "",
    source: "reduce-part(plan, first, last) :> native;",
};

impl Entry {
    /// `dice:min` and its like would hide more common names.
    pub fn needs_prefix(&self) -> bool {
        self.namespace == "dice" && self.name != "roll"
    }

    /// The shortest name that reaches it.
    pub fn usual_name(&self) -> String {
        if self.needs_prefix() { self.full_name() } else { self.name.to_owned() }
    }

    pub fn full_name(&self) -> String {
        format!("{}:{}", self.namespace, self.name)
    }
}

pub fn named(name: &str) -> impl Iterator<Item = &'static Entry> {
    let first = ENTRIES.partition_point(|entry| entry.name < name);
    ENTRIES[first..].iter().take_while(move |entry| entry.name == name)
}

pub fn find(namespace: Option<&str>, name: &str) -> Option<&'static Entry> {
    named(name)
        .find(|entry| namespace.map_or(!entry.needs_prefix(), |namespace| entry.namespace == namespace))
}

pub fn namespace(name: &str) -> Option<&'static str> {
    let name = if name == "loc" { "core" } else { name };
    NAMESPACES.into_iter().find(|known| *known == name)
}

impl Program {
    pub fn library_global(&mut self, entry: &'static Entry) -> GlobalId {
        if let Some(&id) = self.from_library.get(&(entry.namespace, entry.name)) {
            return id;
        }
        let expr = match syntax::parse(Input::plain(entry.source, 0)).map(|mut statements| statements.pop()) {
            Ok(Some(Statement::Define(_, expr))) => expr,
            other => {
                unreachable!("the tests load every library definition, yet {} gives {other:?}", entry.name)
            }
        };
        let global = Global::new(
            entry.usual_name().into(),
            Span::NONE,
            LIBRARY,
            Origin::Library(Rc::new(expr), entry),
        );
        let id = self.add_global(global);
        self.from_library.insert((entry.namespace, entry.name), id);
        id
    }
}
