//! `check`: every fault that can be found without running anything.

use crate::diagnostic::Diagnostic;
use crate::resolve::{Program, Purpose};
use std::path::PathBuf;

pub fn check(program: &mut Program, paths: &[PathBuf]) -> Vec<Diagnostic> {
    program.lint = true;
    for path in paths {
        match program.load(path, Purpose::Definitions) {
            Ok(module) => drop(program.statements(module, &program.module(module).statements.clone(), false)),
            Err(error) => program.problems.push(error),
        }
    }
    program.settle();
    std::mem::take(&mut program.problems)
}
