//! Every `tablescript` block runs, and its comments tell the truth. That covers the examples in std/ too,
//! which are the blocks of docs/library.md.

use crate::folder::Folder;
use crate::pages::{self, Page};
use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use tablescript::{Engine, Host, editor};

/// Keeps what is printed, and answers each question with something that it accepts sooner or later.
#[derive(Clone, Default)]
struct Reader {
    printed: Rc<RefCell<String>>,
    answers: usize,
}

impl Host for Reader {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.printed.borrow_mut().push_str(text);
        Ok(())
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        self.answers += 1;
        Ok(["1", "yes"].get(self.answers % 2).filter(|_| self.answers < 100).map(|&answer| answer.to_owned()))
    }
}

/// Splits a block as the REPL would: an entry ends with the first line that finishes it.
fn entries(block: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in block.lines() {
        match entries.last_mut() {
            Some(entry) if editor::is_unfinished(entry) => *entry += &format!("\n{line}"),
            _ => entries.push(line.to_owned()),
        }
    }
    entries
}

/// What the entry did, if that is not what its comment claims.
fn surprise(entry: &str, engine: &mut Engine, reader: &Reader) -> Option<String> {
    let claim = |mark: &str| entry.rsplit_once(mark).map(|(_, claim)| claim);
    let result = engine.eval(entry);
    let printed = reader.printed.take();
    match result {
        Ok(value) => {
            let shown = printed + &value.map_or(String::new(), |value| value.to_string());
            let as_claimed = claim("// error: ").is_none()
                && claim("// gives ").is_none_or(|claim| claim == shown.trim_end())
                && claim("// may give ").is_none_or(|_| !shown.is_empty());
            (!as_claimed).then_some(shown)
        }
        Err(error) => {
            let as_claimed =
                claim("// error: ").is_some_and(|claim| error.messages()[0].text.contains(claim));
            (!as_claimed).then(|| error.to_string())
        }
    }
}

fn false_claims(page: &Page) -> Vec<String> {
    let (folder, reader) = (Folder::new(), Reader::default());
    let mut engine = folder.engine("manual");
    engine.set_host(reader.clone());
    let mut found: Vec<String> = Vec::new();
    for fence in page.fences() {
        if !folder.supply(&fence) && fence.language() == "tablescript" {
            for entry in entries(fence.body) {
                let surprise = surprise(&entry, &mut engine, &reader);
                found.extend(surprise.map(|actual| format!("{}: {entry}\ngave {actual}\n", fence.place)));
            }
        }
    }
    found
}

#[test]
fn code_blocks_do_what_their_comments_say() {
    let found: Vec<String> = pages::all().iter().flat_map(false_claims).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn no_block_escapes_testing_by_its_tag() {
    for page in pages::all() {
        for fence in page.fences() {
            let is_known =
                matches!(fence.language(), "console" | "sh" | "tablescript" | "rust" | "toml" | "text");
            let is_file = fence.setting("file").or(fence.setting("append")).is_some();
            assert!(is_known || is_file, "{}: tag this block, as `text` if it is no example", fence.place);
        }
    }
}
