//! What one file holds, whatever its format, found by reading it alone.

use super::Page;
use crate::diagnostic::{Diagnostic, Remedy};
use crate::printed::{Outline, PrintedTable};
use crate::source::{SourceFile, Span};
use crate::syntax::ast::Statement;
use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;

pub type Tables = Rc<[Rc<PrintedTable>]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Enough to name its tables, and to stop at its first fault.
    Skim,
    Check,
}

#[derive(Default)]
pub struct Document {
    pub blocks: Vec<CodeBlock>,
    /// Those that parse.
    pub statements: Vec<Statement>,
    /// The names that it seems to define, if some of its code has a fault.
    pub attempted_names: Vec<(String, Span)>,
    pub outlines: Vec<Outline>,
    /// The spans, in order, of the outlines that stand for sections of prose.
    pub sections: Vec<Span>,
    /// The position of the table that is rolled when the file is named alone, if it has one.
    pub default_table: Option<usize>,
    pub faults: Vec<Diagnostic>,
    /// Nothing shows that it was meant for us, so in a folder its faults are not told.
    pub is_stranger: bool,
    /// It may be a copy of other files, or lie among them by chance, so their names come first.
    pub yields_names: bool,
    /// Why it cannot be run, though its definitions may be of use.
    pub(super) run_fault: Option<Diagnostic>,
    pub(crate) tables: OnceCell<Tables>,
    /// In place of `tables`, if they can be made one by one.
    pub(super) deferred: Vec<Deferred>,
    pub(super) page: OnceCell<Rc<Page>>,
    pub(super) later: Option<&'static Later>,
}

/// How to read what a vault of thousands of notes should not pay for until it is used.
pub(super) struct Later {
    pub tables: fn(&SourceFile) -> Vec<PrintedTable>,
    pub page: fn(&SourceFile) -> Page,
}

type Recipe = Box<dyn FnOnce(&SourceFile) -> PrintedTable>;

/// A table that is made when it is first used, as one of the hundreds in a pack may be.
pub(super) struct Deferred {
    make: Cell<Option<Recipe>>,
    made: OnceCell<Rc<PrintedTable>>,
}

impl Deferred {
    pub fn new(make: impl FnOnce(&SourceFile) -> PrintedTable + 'static) -> Deferred {
        Deferred { make: Cell::new(Some(Box::new(make))), made: OnceCell::new() }
    }

    fn get(&self, file: &SourceFile) -> &Rc<PrintedTable> {
        self.made.get_or_init(|| Rc::new(self.make.take().expect("it is made only once")(file)))
    }
}

pub struct CodeBlock {
    pub bytes: Range<usize>,
    /// Those bytes, with the margin of any quote or list blanked.
    pub text: String,
    /// A tag or an extension says that it is our code.
    pub is_marked: bool,
}

impl Document {
    pub(super) fn of_tables(read: Result<Vec<(Outline, PrintedTable)>, Diagnostic>) -> Document {
        match read {
            Ok(tables) => {
                let (outlines, tables) = tables.into_iter().unzip();
                Document { outlines, tables: shared(tables).into(), ..Document::default() }
            }
            Err(fault) => Document { faults: vec![fault], ..Document::default() },
        }
    }

    pub(super) fn of_deferred(outlines: Vec<Outline>, tables: impl Iterator<Item = Deferred>) -> Document {
        Document { outlines, deferred: tables.collect(), ..Document::default() }
    }

    /// The one with the outline at `index`.
    pub fn table(&self, file: &SourceFile, index: usize) -> &Rc<PrintedTable> {
        self.deferred.get(index).map_or_else(|| &self.tables(file)[index], |table| table.get(file))
    }

    /// In the order of the outlines. Here and below, `file` is what it was read from.
    pub fn tables(&self, file: &SourceFile) -> &Tables {
        self.tables.get_or_init(|| self.glance_at_tables(file))
    }

    /// The same, but not kept if they have not been used.
    pub fn glance_at_tables(&self, file: &SourceFile) -> Tables {
        match (self.tables.get(), self.later) {
            (None, Some(later)) if !self.outlines.is_empty() => shared((later.tables)(file)),
            (None, None) => self.deferred.iter().map(|table| table.get(file).clone()).collect(),
            (known, _) => known.cloned().unwrap_or_default(),
        }
    }

    /// Its prose, if it has any.
    pub fn page(&self, file: &SourceFile) -> Option<&Rc<Page>> {
        self.later.map(|later| self.page.get_or_init(|| Rc::new((later.page)(file))))
    }

    /// The names that its properties may have, found without reading its page.
    pub fn property_names(&self, file: &SourceFile) -> Vec<String> {
        self.later.map(|_| super::markdown::page::properties::names(&file.text)).unwrap_or_default()
    }

    pub fn why_it_cannot_run(&self, file: &SourceFile) -> Option<Diagnostic> {
        let no_code = || {
            let error =
                Diagnostic::error(format!("`{}` has no code to run", file.name)).remedy(Remedy::RollTables);
            error
                .at(file.span(0..0))
                .note("code goes in a Markdown fence that has no tag or is tagged `tablescript`")
        };
        self.run_fault.clone().or_else(|| self.blocks.is_empty().then(no_code))
    }

    /// Whether `span` is in a block that may not be meant as code.
    pub fn is_unmarked(&self, file: &SourceFile, span: Span) -> bool {
        self.blocks.iter().any(|block| !block.is_marked && file.span(block.bytes.clone()).contains(span))
    }
}

pub(super) fn shared(tables: Vec<PrintedTable>) -> Tables {
    tables.into_iter().map(Rc::new).collect()
}
