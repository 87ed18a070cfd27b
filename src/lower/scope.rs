//! Local names: their slots, and what each function must capture.

use super::prose::{Deed, InBook, Setting};
use super::{Found, Options, Outer, Role, Sort, Source};
use crate::code::{GlobalId, Keeps, Name, Node, Place, Signature};
use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, Span};
use crate::syntax::ast::{Expr, Kind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Lowers one definition or expression at the top of a file or entry.
pub struct Lowerer<'o> {
    pub(super) outer: &'o mut dyn Outer,
    pub(super) options: Options,
    pub(super) keeps: Rc<Keeps>,
    pub faults: Vec<Diagnostic>,
    pub book: Option<InBook>,
    /// That of the printed table whose cells are being lowered.
    pub(super) printed_signature: Option<Rc<Signature>>,
    /// The functions being resolved, outermost first.
    pub(super) frames: Vec<Frame>,
    /// The local names in scope, outermost first.
    pub(super) locals: Vec<Local>,
    innermost: FxHashMap<Name, usize>,
    pub(super) depth: usize,
    /// The tables being lowered, which may work out a weight or total more than once.
    pub(super) tables_open: usize,
    /// Counts uses of local names, to tell whether some code has any.
    pub(super) local_uses: usize,
    /// The names and calls, not yet lowered, whose values are thrown away.
    pub(super) discarded: FxHashSet<Span>,
    pub(super) setting: Setting,
    pub(super) has_made_names: bool,
    pub(super) inlined_count: usize,
    pub(super) inlined_depth: usize,
    /// Present while a table's weights are lowered.
    pub(super) tested_words: Option<Vec<(usize, Name, Span)>>,
}

#[derive(Default)]
pub struct Frame {
    pub slots_in_use: usize,
    pub slots: usize,
    pub captures: Vec<Place>,
    /// The position among `captures` of each local captured.
    captured: FxHashMap<usize, usize>,
    /// The local that names this very function.
    pub own: Option<usize>,
}

pub struct Local {
    pub name: Name,
    pub span: Span,
    frame: usize,
    pub slot: usize,
    pub deferred: bool,
    pub signature: Option<Rc<Signature>>,
    pub source: Option<Source>,
    /// A hole made it, so the tables that are rolled after that see it too.
    pub is_made: bool,
    pub used: bool,
    /// How often it is named, and how many of those are operands that are read at most once.
    pub uses: usize,
    pub uses_as_operand: usize,
    tables_open: usize,
    shadowed: Option<usize>,
}

/// What a name turned out to mean.
pub struct Resolved {
    pub node: Node,
    pub signature: Option<Rc<Signature>>,
    pub global: Option<GlobalId>,
    pub defined_at: Span,
}

impl From<Node> for Resolved {
    fn from(node: Node) -> Resolved {
        Resolved { node, signature: None, global: None, defined_at: Span::NONE }
    }
}

impl<'o> Lowerer<'o> {
    pub fn new(outer: &'o mut dyn Outer, source: Option<Rc<SourceFile>>, options: Options) -> Lowerer<'o> {
        Lowerer {
            outer,
            options,
            keeps: Rc::new(Keeps { _source: source, ..Keeps::default() }),
            faults: Vec::new(),
            book: None,
            printed_signature: None,
            frames: Vec::new(),
            locals: Vec::new(),
            innermost: FxHashMap::default(),
            depth: 0,
            tables_open: 0,
            local_uses: 0,
            discarded: FxHashSet::default(),
            tested_words: None,
            setting: Setting::default(),
            has_made_names: false,
            inlined_count: 0,
            inlined_depth: 0,
        }
    }

    /// Records an error and carries on, so that `check` can list them all.
    pub fn fail(&mut self, error: Diagnostic) -> Node {
        let error = error.at(self.setting.cell);
        self.faults.push(error.clone());
        Node::Fail(error)
    }

    pub fn source(&self, span: Span) -> String {
        crate::diagnostic::excerpt(self.outer.sources().slice(span))
    }

    pub fn declare(&mut self, name: Name, span: Span) -> &mut Local {
        let (index, level) = (self.locals.len(), self.frames.len() - 1);
        let frame = &mut self.frames[level];
        let slot = frame.slots_in_use;
        frame.slots_in_use += 1;
        frame.slots = frame.slots.max(frame.slots_in_use);
        let shadowed = self.innermost.insert(name.clone(), index);
        self.locals.push(Local {
            name,
            span,
            frame: level,
            slot,
            deferred: false,
            signature: None,
            source: None,
            is_made: false,
            used: false,
            uses: 0,
            uses_as_operand: 0,
            tables_open: self.tables_open,
            shadowed,
        });
        &mut self.locals[index]
    }

    /// Ends the scope of every local from `first` on, and frees their slots.
    pub fn release(&mut self, first: usize) {
        for local in self.locals.drain(first..).rev() {
            self.frames[local.frame].slots_in_use = local.slot;
            match local.shadowed {
                Some(outer) => self.innermost.insert(local.name, outer),
                None => self.innermost.remove(&local.name),
            };
        }
    }

    pub fn local(&self, name: &str) -> Option<usize> {
        let is_handed_on = |index: usize| self.locals[index].is_made || name.starts_with("##");
        self.innermost
            .get(name)
            .copied()
            .filter(|&index| index >= self.setting.barrier || is_handed_on(index))
    }

    pub fn use_local(&mut self, index: usize, span: Span) -> Node {
        self.local_uses += 1;
        let local = &mut self.locals[index];
        // A function reaches itself through its call, whatever its slot holds.
        let own = self.frames.iter().rposition(|frame| frame.own == Some(index));
        local.used |= own.is_none();
        local.uses += 1;
        let (home, mut place) =
            own.map_or((local.frame, Place::Local(local.slot)), |level| (level, Place::Own));
        for frame in &mut self.frames[home + 1..] {
            place = Place::Captured(*frame.captured.entry(index).or_insert_with(|| {
                frame.captures.push(place);
                frame.captures.len() - 1
            }));
        }
        match place {
            _ if local.deferred && own.is_none() => Node::Deferred(place, span),
            Place::Local(slot) => Node::Local(slot),
            Place::Captured(slot) => Node::Captured(slot),
            Place::Own => Node::Own,
        }
    }

    /// `node` is what `expr` was lowered to.
    pub fn note_operand(&mut self, expr: &Expr, node: &Node) {
        if let (Kind::Name(name), Node::Local(_)) = (&expr.bare().kind, node)
            && let Some(index) = self.local(name)
        {
            let local = &mut self.locals[index];
            local.uses_as_operand += usize::from(local.tables_open == self.tables_open);
        }
    }

    pub fn name(&mut self, name: &str, span: Span, role: Role<'_>) -> Resolved {
        let is_nearest = |&index: &usize| {
            index >= self.setting.barrier || !matches!(self.outer.sort(name), Sort::List | Sort::Table)
        };
        let local = self.innermost.get(name).copied().filter(is_nearest);
        if let Some(index) = local.and(self.local(name)) {
            self.outer.note_local(span, self.locals[index].span);
            return Resolved {
                node: self.use_local(index, span),
                signature: self.locals[index].signature.clone(),
                global: None,
                defined_at: self.locals[index].span,
            };
        }
        if self.setting.is_in_hole
            && self.outer.sort(name) == Sort::Section
            && let Some(node) = self.unmade(name, span)
        {
            return node.into();
        }
        let meant = self.as_meant(name);
        let name = meant.as_deref().unwrap_or(name);
        let locals = || self.locals.iter().rev().take(1_000).map(|local| local.name.to_string()).collect();
        match self.outer.find(name, span, role, &locals) {
            Ok(found) => self.use_global(found, span),
            Err(error) if error.code == crate::diagnostic::Code::UnknownName => {
                let is_asked = self.setting.is_in_section
                    && !self.options.lint
                    && !matches!(role, Role::Called(_))
                    && name.starts_with(char::is_lowercase)
                    && !name.contains([' ', ':']);
                match self.unmade(name, span) {
                    Some(Node::Fail(unmade)) if is_asked => Node::Wanted(name.into(), unmade),
                    Some(node) => node,
                    None if is_asked => Node::Wanted(name.into(), error.at(span)),
                    None => self.fail(error.at(span)),
                }
                .into()
            }
            Err(error) => self.fail(error.at(span)).into(),
        }
    }

    pub fn use_global(&mut self, Found { id, signature, defined_at, lease }: Found, span: Span) -> Resolved {
        self.keeps.leases.borrow_mut().extend(lease);
        self.note(Deed::Reads(id));
        Resolved {
            node: self.seeing_made_names(id, span).unwrap_or(Node::Global(id, span)),
            signature,
            global: Some(id),
            defined_at,
        }
    }
}
