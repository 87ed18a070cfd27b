//! Finds the pages of the manual and the fenced blocks in them.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Whether stale text is to be rewritten instead of reported.
pub fn updating() -> bool {
    std::env::var_os("UPDATE_MANUAL").is_some()
}

/// The files of one folder of the project, as sorted paths from its root.
pub fn files_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(root().join(folder)).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| format!("{folder}/{}", entry.unwrap().file_name().to_string_lossy())).collect();
    names.sort();
    names
}

pub struct Page {
    /// The path from the project's root.
    pub name: String,
    pub text: String,
}

pub struct Fence<'p> {
    /// `file:line`, for messages.
    pub place: String,
    tag: Vec<String>,
    pub body: &'p str,
    /// Where the body is in the page.
    pub bytes: Range<usize>,
}

/// The README and everything in docs/.
pub fn all() -> Vec<Page> {
    let docs = files_in("docs").into_iter().filter(|name| name.ends_with(".md"));
    ["README.md".to_owned()].into_iter().chain(docs).map(|name| Page::read(&name)).collect()
}

impl Page {
    pub fn read(name: &str) -> Page {
        let text = fs::read_to_string(root().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        Page { name: name.to_owned(), text: text.replace("\r\n", "\n") }
    }

    pub fn path(&self) -> PathBuf {
        root().join(&self.name)
    }

    pub fn markdown(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }

    pub fn fences(&self) -> Vec<Fence<'_>> {
        let fence = |(event, whole): (Event<'_>, Range<usize>)| {
            let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(tag))) = event else { return None };
            let text = self.text[whole.clone()].trim_end();
            let bytes = whole.start + text.find('\n')? + 1..whole.start + text.rfind('\n')? + 1;
            Some(Fence {
                place: format!("{}:{}", self.name, self.text[..bytes.start].lines().count()),
                tag: tag.split_whitespace().map(str::to_owned).collect(),
                body: &self.text[bytes.clone()],
                bytes,
            })
        };
        self.markdown().into_offset_iter().filter_map(fence).collect()
    }
}

impl Fence<'_> {
    pub fn language(&self) -> &str {
        self.tag.first().map_or("", String::as_str)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.tag.iter().any(|word| word == flag)
    }

    pub fn setting(&self, key: &str) -> Option<&str> {
        self.tag.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }
}
