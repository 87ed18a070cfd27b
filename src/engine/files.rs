//! Loading, running and checking files.

use super::{Engine, Error, Message};
use crate::diagnostic::Diagnostic;
use crate::resolve::{ModuleId, Purpose};
use crate::source;
use std::path::{Path, PathBuf};

impl Engine {
    /// Takes the definitions and tables from text, running nothing. The extension of `name` says how to read it.
    /// It replaces any earlier text of that name.
    pub fn load_source(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.load(|engine| Ok(vec![engine.source_module(name, text, Purpose::Definitions)?]))
    }

    /// Takes the definitions and tables from files, running nothing. If one is broken, none is loaded.
    pub fn load_files<P: AsRef<Path>>(&mut self, paths: impl IntoIterator<Item = P>) -> Result<(), Error> {
        self.load(|engine| {
            paths
                .into_iter()
                .map(|path| engine.machine.program.load(path.as_ref(), Purpose::Definitions))
                .collect()
        })
    }

    /// Reads every file again. If one is broken, the old definitions stay.
    pub fn reload(&mut self) -> Result<(), Error> {
        self.transaction(|engine| {
            engine.machine.program.reload();
            engine.machine.forget_constants(&[]);
            engine.problems()
        })
    }

    /// Every file that has been read, imports included.
    pub fn files(&self) -> Vec<PathBuf> {
        let program = &self.machine.program;
        program.loaded_files().into_iter().filter_map(|module| program.module(module).path.clone()).collect()
    }

    /// Runs a script given as text. The extension of `name` says how to read it.
    pub fn run_source(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let module = self.source_module(name, text, Purpose::Run);
        self.run(module)
    }

    /// Runs a script.
    pub fn run_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let module = self.machine.program.load(path.as_ref(), Purpose::Run);
        self.run(module)
    }

    /// Every error and warning that can be found in these files without running them, in order.
    pub fn check<P: AsRef<Path>>(mut self, paths: impl IntoIterator<Item = P>) -> Vec<Message> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let found = crate::check::check(&mut self.machine.program, &paths);
        found.iter().map(|diagnostic| Message::new(diagnostic, &self.machine.program.sources)).collect()
    }

    fn source_module(&mut self, name: &str, text: &str, purpose: Purpose) -> Result<ModuleId, Diagnostic> {
        self.machine.program.load_text(Path::new(name), source::normalize_line_ends(text.to_owned()), purpose)
    }

    fn load(
        &mut self,
        modules: impl FnOnce(&mut Engine) -> Result<Vec<ModuleId>, Diagnostic>,
    ) -> Result<(), Error> {
        self.transaction(|engine| {
            let modules = modules(engine).unwrap_or_else(|error| {
                engine.machine.program.problems.push(error);
                Vec::new()
            });
            engine.problems()?;
            engine.machine.program.use_in_session(&modules);
            engine.machine.forget_constants(&[]);
            Ok(())
        })
    }

    fn run(&mut self, module: Result<ModuleId, Diagnostic>) -> Result<(), Error> {
        let module = module.map_err(|error| self.error(error))?;
        let statements = self.machine.program.module(module).statements.clone();
        let thunks = self.machine.program.statements(module, &statements, false);
        self.problems()?;
        self.machine.refresh_globals(true);
        self.request(|machine| thunks.iter().try_for_each(|thunk| machine.run_thunk(thunk).map(drop)))
    }
}
