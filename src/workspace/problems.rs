//! Which faults stop the loading, and which are passed over.

use super::Workspace;
use super::disk::files::Strictness;
use super::global::Scope;
use crate::diagnostic::{Code, Diagnostic};

impl Workspace {
    pub fn report(&mut self, scope: Scope, fault: Diagnostic) {
        self.problems.push((scope, fault));
    }

    /// Whether it was asked for by name, and not only found in a folder.
    pub fn is_named(&self, unit: super::UnitId) -> bool {
        self.strictness(Scope::Unit(unit)) == Strictness::Strict
    }

    /// A file in a folder cannot be read at all.
    pub(super) fn pass_over_file(&mut self, fault: Diagnostic) {
        let brief = Diagnostic::warning(Code::PassedOver, format!("passed over: {}", fault.message)).brief();
        let is_checked = self.options.lint && fault.code != Code::PassedOver;
        self.report(Scope::Session, if is_checked { fault } else { brief });
    }

    /// The errors that stop the loading, and the warnings.
    pub fn take_problems(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.problems)
            .into_iter()
            .filter_map(|(scope, fault)| self.judge(scope, fault))
            .collect()
    }

    /// Takes the errors among the later problems, and leaves the warnings.
    pub(super) fn take_errors_since(&mut self, known: usize) -> Vec<Diagnostic> {
        let later =
            self.problems.split_off(known).into_iter().filter_map(|(scope, fault)| self.judge(scope, fault));
        let (errors, warnings): (Vec<Diagnostic>, Vec<Diagnostic>) = later.partition(Diagnostic::is_error);
        self.problems.extend(warnings.into_iter().map(|warning| (Scope::Session, warning)));
        errors
    }

    /// Whether it was only found in a folder, and is of a kind that may lie there by chance.
    pub fn is_bystander(&self, unit: super::UnitId) -> bool {
        self.unit(unit).document.yields_names && self.strictness(Scope::Unit(unit)) == Strictness::Lenient
    }

    /// A note that was only found in a folder gets one line at most, and none for blocks that may not be meant as code.
    fn judge(&mut self, scope: Scope, fault: Diagnostic) -> Option<Diagnostic> {
        // A book shows such a block as it stands.
        if let Scope::Unit(id) = scope
            && let unit = self.unit(id)
            && unit.book.is_some()
            && unit.statements.is_empty()
            && unit.document.is_unmarked(&unit.source, fault.span)
        {
            return None;
        }
        let (Scope::Unit(id), Strictness::Lenient) = (scope, self.strictness(scope)) else {
            return Some(fault);
        };
        if self.unit(id).document.is_stranger {
            return None;
        }
        if self.options.lint {
            return (fault.code != Code::Prose).then_some(fault);
        }
        let unit = &mut self.units[id.0];
        if fault.code == Code::UnclosedComment {
            return unit.is_ours().then(|| fault.brief());
        }
        let is_untagged = unit.document.is_unmarked(&unit.source, fault.span);
        if !fault.is_error() || is_untagged || std::mem::replace(&mut unit.is_reported, true) {
            return None;
        }
        let message = format!("passed over: {}", fault.message);
        Some(Diagnostic::warning(Code::PassedOver, message).at(fault.span).brief())
    }
}
