//! The definitions made by entries, as the text of a file.

use super::Engine;
use crate::resolve::{Global, ModuleId, Origin, SESSION};
use std::path::{Component, Path, PathBuf};

impl Engine {
    /// What a file at `path` should hold to keep the definitions made by entries, or `None` if there are none.
    ///
    /// If that file is loaded, this is its text with those definitions replaced or added, so nothing is lost.
    /// Other loaded files that the definitions use are imported. Markdown gets a fence. Nothing is written.
    pub fn text_to_save(&mut self, path: impl AsRef<Path>) -> Option<String> {
        let path = path.as_ref();
        let target = self.machine.program.loaded_module(path);
        let program = &self.machine.program;
        let mut typed: Vec<&Global> =
            program.module(SESSION).globals.iter().map(|&id| program.global(id)).collect();
        typed.first()?;
        let source = |global: &Global| -> &str { program.sources.slice(global.extent()) };
        let mut added: Vec<String> = self.imports_to_save(path, target);
        let mut text = String::new();
        if let Some((module, file)) =
            target.map(|id| program.module(id)).and_then(|module| Some((module, module.file.as_ref()?)))
        {
            text.clone_from(&file.text);
            for old in module
                .globals
                .iter()
                .rev()
                .map(|&id| program.global(id))
                .filter(|old| matches!(old.origin, Origin::Code(_)))
            {
                if let Some(index) = typed.iter().position(|new| new.name == old.name) {
                    let bytes = file.range(old.extent());
                    let new_line = format!("\n{}", margin(&text[..bytes.start]));
                    text.replace_range(bytes, &source(typed.remove(index)).replace('\n', &new_line));
                }
            }
            added.retain(|import| !text.contains(import.trim_end_matches(';')));
        }
        added.extend(typed.into_iter().map(|global| format!("{};", source(global))));
        if added.is_empty() {
            return Some(text);
        }
        let is_markdown = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"));
        let (code, gap) = (added.join("\n\n"), if text.trim().is_empty() { "" } else { "\n\n" });
        Some(if is_markdown {
            format!("{}{gap}```tablescript\n{code}\n```\n", text.trim_end())
        } else {
            format!("{}{gap}{code}\n", text.trim_end())
        })
    }

    fn imports_to_save(&self, path: &Path, target: Option<ModuleId>) -> Vec<String> {
        let program = &self.machine.program;
        let imports = program
            .imports_used_in_session()
            .into_iter()
            .filter(|(_, module)| module.is_err() || module.ok() != target);
        let lines = imports.filter_map(|(prefix, module)| {
            let name = match module {
                Ok(module) => relative(program.module(module).path.as_ref()?, path.parent()?)
                    .display()
                    .to_string()
                    .replace('\\', "/"),
                Err(library) => format!("http://www.dallycot.net/ns/{library}/1.0#"),
            };
            let mut quoted = String::new();
            crate::value::Value::text(name).write_source(&mut quoted, usize::MAX);
            Some(prefix.map_or(format!("uses {quoted};"), |prefix| format!("ns:{prefix} := {quoted};")))
        });
        lines.collect()
    }
}

/// The quote marks and indent that start the last line, which keep a fence inside its quote or list.
fn margin(text: &str) -> &str {
    let line = text.rsplit('\n').next().unwrap_or(text);
    &line[..line.len() - line.trim_start_matches(['>', ' ', '\t']).len()]
}

/// `file` as seen from `folder`.
fn relative(file: &Path, folder: &Path) -> PathBuf {
    let (Ok(file), Ok(folder)) = (std::path::absolute(file), std::path::absolute(folder.join("."))) else {
        return file.to_owned();
    };
    let shared = file.components().zip(folder.components()).take_while(|(left, right)| left == right).count();
    if shared == 0 || folder.components().skip(shared).any(|part| part == Component::ParentDir) {
        return file;
    }
    folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .chain(file.components().skip(shared))
        .collect()
}
