//! `check`: every fault that can be found without running anything.

mod coverage;
mod printed;
mod recursion;
mod unparsed;
mod written;

use crate::diagnostic::Diagnostic;
use crate::resolve::{ModuleId, Origin, Program, Purpose, TopStatement};
use rustc_hash::FxHashSet;
use std::path::PathBuf;

/// The faults, by file and place.
pub fn check(program: &mut Program, paths: &[PathBuf]) -> Vec<Diagnostic> {
    program.lint = true;
    let (mut modules, mut found): (Vec<ModuleId>, Vec<Diagnostic>) = Default::default();
    for path in paths {
        match program.load(path, Purpose::Definitions) {
            Ok(module) => modules.push(module),
            Err(error) => found.push(error),
        }
    }
    program.use_in_session(&modules);
    program.settle();
    let unparsed: FxHashSet<String> = unparsed::names(program);
    for &module in &modules {
        check_module(program, module, &mut found);
    }
    program.settle();
    found.append(&mut program.problems);
    found.retain(|fault| {
        fault.code != "unknown-name" || !unparsed.contains(program.sources.slice(fault.span))
    });
    found.extend(recursion::endless(program, &modules));
    found.sort_by(|left, right| (left.span, &left.message).cmp(&(right.span, &right.message)));
    found.dedup_by(|left, right| left.span == right.span && left.message == right.message);
    found
}

fn check_module(program: &mut Program, module: ModuleId, found: &mut Vec<Diagnostic>) {
    let (statements, globals) =
        (program.module(module).statements.clone(), program.module(module).globals.clone());
    program.statements(module, &statements, false);
    for statement in &statements {
        if let TopStatement::Expr(expr) = statement {
            written::check(expr, None, &program.sources, found);
        }
    }
    for id in globals {
        // Kept together, since their number is what stops the costly search for misspellings.
        let faults: Vec<Diagnostic> = program.thunk(id).1;
        program.problems.extend(faults);
        let global = program.global(id);
        match &global.origin {
            Origin::Printed(table) => printed::check(table, &global.name, &program.sources, found),
            Origin::Code(expr) | Origin::Library(expr, _) => {
                written::check(expr, Some(&global.name), &program.sources, found)
            }
        }
    }
}
