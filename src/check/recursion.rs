//! Functions and tables that call themselves whichever way they go.

use crate::code::{Binary, Body, Function, GlobalId, Node, Part, Statement, Table};
use crate::diagnostic::Diagnostic;
use crate::resolve::{ModuleId, Origin, Program};
use crate::stack;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Starts from the view that nothing ends, and clears each definition that has a way to.
pub fn endless(program: &mut Program, modules: &[ModuleId]) -> Vec<Diagnostic> {
    // A game's main loop may never return, and leave by `exit`.
    let uses_exit = program
        .globals
        .iter()
        .any(|global| matches!(global.origin, Origin::Library(_, entry) if entry.name == "exit"));
    let ids: Vec<GlobalId> =
        modules.iter().flat_map(|&module| program.module(module).globals.clone()).collect();
    let mut suspects: FxHashMap<GlobalId, Rc<Function>> = FxHashMap::default();
    for &id in &ids {
        if let Body::Node(Node::Closure(function)) = &program.thunk(id).0.body
            && (function.table().is_some() || !uses_exit)
        {
            suspects.insert(id, function.clone());
        }
    }
    let mut waiting: Vec<GlobalId> = ids.clone();
    let mut blocked: FxHashMap<GlobalId, Vec<GlobalId>> = FxHashMap::default();
    while let Some(id) = waiting.pop() {
        let Some(function) = suspects.get(&id) else { continue };
        let mut search = Search { suspects: &suspects, blockers: FxHashSet::default() };
        if search.body_ends(&function.body) {
            suspects.remove(&id);
            waiting.extend(blocked.remove(&id).into_iter().flatten());
        } else {
            search.blockers.into_iter().for_each(|blocker| blocked.entry(blocker).or_default().push(id));
        }
    }
    let in_loop = |id: &GlobalId| -> bool {
        suspects.contains_key(id)
            && blocked
                .get(id)
                .is_some_and(|callers| callers.iter().any(|caller| suspects.contains_key(caller)))
    };
    let warnings = ids.into_iter().filter(in_loop).map(|id| {
        let global = program.global(id);
        let warning = Diagnostic::warning(
            "endless-recursion",
            format!("`{}` can never finish: every way through it leads to another call", global.name),
        );
        warning.at(global.span).hint("give it a row or a case that does not roll again")
    });
    warnings.collect()
}

struct Search<'a> {
    suspects: &'a FxHashMap<GlobalId, Rc<Function>>,
    /// The suspects that were found in the way.
    blockers: FxHashSet<GlobalId>,
}

impl Search<'_> {
    fn body_ends(&mut self, body: &Body) -> bool {
        match body {
            Body::Node(node) => self.ends(node),
            Body::Table(table) => self.table_ends(table),
            Body::Native(_) => true,
        }
    }

    fn table_ends(&mut self, table: &Table) -> bool {
        table.rows.is_empty() || table.rows.iter().any(|row| self.ends(&row.result))
    }

    fn all_end<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> bool {
        nodes.into_iter().all(|node| self.ends(node))
    }

    /// False only if evaluating the node is sure to call a suspect.
    fn ends(&mut self, node: &Node) -> bool {
        match node {
            Node::Call(call) => match call.callee {
                Node::Global(id, _) if self.suspects.contains_key(&id) && call.options.is_empty() => {
                    self.blockers.insert(id);
                    false
                }
                _ => self.all_end(&call.arguments),
            },
            Node::Template(parts, _) => {
                parts.iter().all(|part| !matches!(part, Part::Hole(hole) if !self.ends(&hole.node)))
            }
            Node::Vector(items) | Node::Set(items, _) | Node::Record(_, items) => self.all_end(items),
            Node::Unary(_, operand) => self.ends(&operand.node),
            Node::Field(record, ..) => self.ends(record),
            Node::Binary(Binary::And | Binary::Or, pair) => self.ends(&pair.left.node),
            Node::Arithmetic(_, pair) | Node::Binary(_, pair) | Node::Compare(_, pair) => {
                self.all_end([&pair.left.node, &pair.right.node])
            }
            Node::Block(block) => {
                let statements = block.statements.iter().map(|statement| match statement {
                    Statement::Bind(_, node) | Statement::Force(node) => node,
                    Statement::Run(operand) => &operand.node,
                });
                self.all_end(statements.chain([&block.last]))
            }
            Node::Conditions(conditions) => conditions
                .rows
                .iter()
                .map(|(_, result)| result)
                .chain([&conditions.otherwise])
                .any(|result| self.ends(result)),
            Node::Roll(table) => self.table_ends(table),
            Node::Deep(deep) => stack::with_room(|| self.ends(&deep.0)),
            _ => true,
        }
    }
}
