//! JSON and YAML. A file is parsed once, and given to the first of these that knows it: Datasworn, Foundry, plain data.

mod plain;
mod settings;
pub(in crate::formats) mod tree;

use super::{Depth, Document, Reader, foundry};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::SourceFile;

pub(super) const READER: Reader =
    Reader { is_general: true, ..Reader::new(&["json", "yml", "yaml", "db"], read) };

fn read(file: &SourceFile, _: Depth) -> Document {
    let is_database = tree::has_extension(file, "db");
    // These are often large, and can hold only Foundry's tables.
    let is_for_programs = is_database || settings::by_name(file);
    if is_for_programs && !file.text.contains("results") {
        return without_tables(file);
    }
    let root = match tree::read(file) {
        Ok(root) => root,
        Err(fault) => {
            return Document { is_stranger: !seems_meant(file), ..Document::of_tables(Err(fault)) };
        }
    };
    #[cfg(feature = "generators")]
    if let Some(document) = super::generators::datasworn::read(file, &root) {
        return document;
    }
    let plain = || (!is_for_programs && !settings::by_content(&root)).then(|| plain::read(file, &root))?;
    foundry::read(file, &root).or_else(plain).unwrap_or_else(|| without_tables(file))
}

/// Whether a file that does not parse has the words of a table in it.
fn seems_meant(file: &SourceFile) -> bool {
    let has = |key: &str| file.text.contains(&format!("\"{key}\"")) || file.text.contains(&format!("{key}:"));
    (has("results") && (has("range") || has("formula")))
        || (["rows", "entries", "results"].into_iter().any(has) && ["dice", "roll"].into_iter().any(has))
}

pub(super) fn without_tables(file: &SourceFile) -> Document {
    let hint = match tree::has_extension(file, "db") {
        true => "only Foundry's databases are read; in Foundry, right-click a table and choose Export Data",
        false if settings::by_name(file) => {
            "a file of this name is taken for a program's settings; rename it"
        }
        false => {
            r#"write a list, as in `{"smells": ["tar", "fish"]}`, or rolls, as in `{"1-3": "rain", "4": "fog"}`"#
        }
    };
    let error = Diagnostic::error(format!("`{}` has no roll table", file.name)).code(Code::File).hint(hint);
    Document { is_stranger: true, ..Document::of_tables(Err(error)) }
}
