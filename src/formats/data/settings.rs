//! Files that programs keep for themselves, whose lists are no tables.

use super::tree::Node;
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
        || is_known(stem.rsplit('.').next())
        || Path::new(&file.name).iter().any(|part| FOLDERS.iter().any(|folder| part == *folder))
}

pub fn by_content(root: &Node) -> bool {
    let top = root.items().first().unwrap_or(root);
    MARKS.iter().any(|keys| keys.iter().all(|key| top.get(key).is_some()))
}
