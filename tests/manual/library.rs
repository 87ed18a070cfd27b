//! docs/library.md is made from the docs in std/.

use crate::pages::{self, Page};
use std::fs;
use tablescript::editor::{self, Doc};

const INTRODUCTION: &str = "\
# The library

<!-- Made from std/ by `UPDATE_MANUAL=1 cargo test --test manual`. Edit the docs there. -->

These names are always there. Each can be written bare or with its section's prefix, `round` or `math:round`, except
those shown as `dice:…`. A name of your own hides the library's, and the prefix still reaches it.

In a heading, `x = 0` is an argument that may be left out, `x -> 0` is an option given by name, and `…` is any number
of further arguments. In the REPL, `:help NAME` shows the same entries.

";

fn name(doc: &Doc) -> String {
    if doc.needs_prefix { format!("`{}:{}`", doc.namespace, doc.name) } else { format!("`{}`", doc.name) }
}

fn reference() -> String {
    let library = editor::library();
    let sections: Vec<&[Doc]> = library.chunk_by(|a, b| a.namespace == b.namespace).collect();
    let mut text = format!("{INTRODUCTION}| Section | Names |\n|---|---|\n");
    for docs in &sections {
        let names: Vec<String> = docs.iter().map(name).collect();
        text += &format!("| [{0}](#{0}) | {1} |\n", docs[0].namespace, names.join(" "));
    }
    for docs in sections {
        text += &format!("\n## {}\n", docs[0].namespace);
        for doc in docs {
            let examples = doc.examples.join("\n");
            text += &format!("\n### `{}`\n\n{}\n\n```tablescript\n{examples}\n```\n", doc.usage, doc.summary);
        }
    }
    text
}

#[test]
fn the_reference_is_current() {
    let name = "docs/library.md";
    if pages::updating() {
        // Other tests are reading the pages, and must not see half of one.
        let draft = pages::root().join("docs/library.draft");
        fs::write(&draft, reference()).unwrap();
        fs::rename(draft, pages::root().join(name)).unwrap();
    }
    assert!(Page::read(name).text == reference(), "{name} is stale: run again with UPDATE_MANUAL=1");
}

#[test]
fn every_name_has_a_summary_and_an_example_with_a_result() {
    for doc in editor::library() {
        let has_result = |example: &&str| example.contains("// gives ") || example.contains("// may give ");
        assert!(!doc.summary.is_empty(), "{} has no summary", name(&doc));
        assert!(!doc.examples.is_empty() && doc.examples.iter().all(has_result), "{}", name(&doc));
    }
}
