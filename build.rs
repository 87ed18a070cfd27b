//! Generates the parser, and an index of std/ so that start-up need not read the library. Takes in the web pages.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    lalrpop::Configuration::new().set_in_dir("grammar").emit_rerun_directives(true).process()?;
    println!("cargo:rerun-if-changed=std");
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("library.rs"), library_index()?)?;
    println!("cargo:rerun-if-changed=web/dist");
    // A page that has not been built is left empty.
    for page in ["share.html", "workbench.html"] {
        let built = fs::read(PathBuf::from("web/dist").join(page)).unwrap_or_default();
        fs::write(PathBuf::from(env::var("OUT_DIR")?).join(page), built)?;
    }
    Ok(())
}

/// In std/, each paragraph is one definition under its `//` doc. A paragraph with no code is skipped.
fn library_index() -> Result<String, Box<dyn Error>> {
    let mut entries: Vec<[String; 4]> = Vec::new();
    for file in fs::read_dir("std")? {
        let path = file?.path();
        if path.extension().is_none_or(|extension| extension != "tbl") {
            continue;
        }
        let namespace = path.file_stem().unwrap_or_default().to_string_lossy();
        for paragraph in fs::read_to_string(&path)?.replace('\r', "").split("\n\n") {
            let doc: Vec<&str> = paragraph.lines().map_while(|line| line.strip_prefix("//")).collect();
            let source = paragraph.lines().skip(doc.len()).collect::<Vec<&str>>().join("\n");
            let doc: Vec<&str> = doc.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
            if let Some((name, _)) = source.split_once(['(', ' ']) {
                entries.push([name.to_owned(), namespace.to_string(), doc.join("\n"), source.clone()]);
            }
        }
    }
    entries.sort();
    let mut index = String::from("&[\n");
    for (number, [name, namespace, doc, source]) in entries.into_iter().enumerate() {
        writeln!(
            index,
            "Entry {{ number: {number}, name: {name:?}, namespace: {namespace:?}, doc: {doc:?}, source: {source:?} }},"
        )?;
    }
    Ok(index + "]")
}
