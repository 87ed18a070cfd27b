//! Files that programs keep for themselves, whose lists are no tables.

use super::tree::{Node, Value};
use crate::source::SourceFile;
use std::path::Path;

const FOLDERS: [&str; 5] = [".github", ".obsidian", ".vscode", ".idea", "node_modules"];

/// The first or last word of a file's name, between dots.
#[rustfmt::skip]
const NAMES: [&str; 23] = [
    "", "_config", "appsettings",  "community-plugins", "compose",  "config", "core-plugins", "cspell",
    "deno", "docker-compose", "jsconfig", "manifest", "mkdocs", "npm-shrinkwrap", "package", "package-lock", "pnpm-lock",
    "pnpm-workspace", "pubspec", "renovate", "schema", "settings", "tsconfig",
];

/// Each set of keys marks a file that has them all at its top.
#[rustfmt::skip]
const MARKS: [&[&str]; 26] = [
    &["dependencies"], &["devDependencies"], &["lockfileVersion"], &["compilerOptions"], &["manifest_version"],
    &["minAppVersion"], &["apiVersion"], &["openapi"], &["swagger"], &["site_name"], &["on", "jobs"], &["stages", "image"],
    &["version", "services"], &["version", "updates"], &["$schema", "properties"], &["$schema", "definitions"],
    &["version", "compatibility"], &["minimumCoreVersion"], &["Actor", "Item"],
    &["require"], &["linter"], &["nodes", "edges"],
    // Foundry's actors, items, scenes and journals.
    &["_id", "system"], &["_id", "flags"], &["_id", "_key"], &["flags", "img"],
];

pub fn by_name(file: &SourceFile) -> bool {
    let stem = file.stem().to_lowercase();
    let is_known = |word: Option<&str>| word.is_some_and(|word| NAMES.contains(&word));
    is_known(stem.split('.').next())
        || stem.rsplit(['-', '_']).next() == Some("config")
        || is_known(stem.rsplit('.').next())
        || Path::new(&file.name).iter().any(|part| FOLDERS.iter().any(|folder| part == *folder))
}

pub fn by_content(root: &Node) -> bool {
    let top = root.items().first().unwrap_or(root);
    MARKS.iter().any(|keys| keys.iter().all(|key| top.get(key).is_some()))
}

/// Enough of a file to judge it by.
const SAMPLE: usize = 2_000;

/// Whether a file of no known kind has the switches, addresses and commands that settings do.
pub fn by_values(root: &Node) -> bool {
    let mut found = Vec::new();
    sample(root, false, &mut found);
    found.iter().filter(|is_setting| **is_setting).count() * 8 >= found.len()
}

fn sample(node: &Node, is_in_list: bool, found: &mut Vec<bool>) {
    // A row may well have these.
    const LINKS: [&str; 8] = ["url", "link", "href", "source", "image", "img", "icon", "id"];
    let is_link = |key: &str| {
        let ends_with = |word: &&str| {
            key.get(key.len().saturating_sub(word.len())..).is_some_and(|end| end.eq_ignore_ascii_case(word))
        };
        LINKS.iter().any(ends_with)
    };
    match &node.value {
        _ if found.len() >= SAMPLE => {}
        Value::List(items) => items.iter().for_each(|item| sample(item, true, found)),
        Value::Map(entries) => {
            let kept = entries.iter().filter(|entry| !is_link(&entry.key));
            kept.for_each(|entry| sample(&entry.node, is_in_list, found));
        }
        Value::Bool(_) => found.push(!is_in_list),
        Value::Text(text) => {
            let is_option = |rest: &str| rest.starts_with(|first: char| first.is_ascii_lowercase());
            let is_code = !text.contains(' ') && (text.contains('\\') || text.contains("://"));
            found.push(is_code || is_address(text) || text.split(" --").skip(1).any(is_option));
        }
        Value::Number(_) | Value::Null => found.push(false),
    }
}

/// A path, a pattern, a package, an option or a bracket.
pub fn is_address(text: &str) -> bool {
    let has_extension = || {
        text.rsplit_once('.').is_some_and(|(_, end)| {
            end.len() > 1 && end.starts_with(|first: char| first.is_ascii_lowercase())
        })
    };
    let is_signs = !text.is_empty() && text.bytes().all(|byte| b"()[]{}<>\"'`/*".contains(&byte));
    !text.contains(' ')
        && (is_signs
            || text.starts_with(['/', '@'])
            || text.starts_with("--")
            || text.contains("/*")
            || (has_extension() && !text.contains('{')))
}
