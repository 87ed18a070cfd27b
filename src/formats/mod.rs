//! The one way in. A file is recognised by its extension and then by its content, and read as a `Document`.
//!
//! A format is a module with a `Reader`, and a line in `READERS`. Nothing outside asks which one read a file.

mod csv;
mod data;
mod document;
mod excerpt;
mod foundry;
#[cfg(feature = "generators")]
mod generators;
mod markdown;
mod script;
#[cfg(test)]
mod tests;
mod text;
mod web;
mod workbook;

pub use crate::printed::Stretch;
pub use csv::write::{csv_field, csv_line, csv_table};
pub use document::{CodeBlock, Depth, Document, Tables};
pub use excerpt::Excerpt;
pub use foundry::write as foundry_export;
pub use markdown::page::holes::in_prose as holes_in_prose;
pub use markdown::page::links::{Ending, PageLink, Unlinked, heading_parts, number_in};
pub use markdown::page::properties::Property;
pub use markdown::page::runs::{Run, Setting};
pub use markdown::page::{Filling, Gap, Page};
pub use markdown::{campaign, markdown_events};

use crate::printed::notation::words::PAPERWORK;
use crate::source::{Decoded, Encoding, SourceFile};
use rustc_hash::FxHashSet;
use std::ffi::OsString;
use std::path::Path;

/// A kind of file that holds code or tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A script.
    Code,
    /// Prose with printed tables, and code in fences.
    Markdown,
    /// Cells parted by commas, semicolons or tabs.
    Sheet,
    /// The sheets of a spreadsheet program.
    Workbook,
    /// One result to a line, unless it holds code.
    Text,
    /// JSON or YAML: roll tables from Foundry VTT, or any other lists and rows.
    Foundry,
    /// A saved web page.
    Web,
    /// A file of another generator, with an extension of its own.
    Generator,
}

/// A shared page holds nothing but excerpts, and the other readers would take room from its tables.
const READS_ONLY_EXCERPTS: bool = cfg!(all(feature = "shared-page", not(feature = "workbooks")));

/// Of those with one extension, the first that knows the content reads it.
static READERS: &[(Format, Reader)] = &[
    (Format::Markdown, markdown::READER.linked()),
    (Format::Code, script::READER.linked()),
    (Format::Sheet, csv::READER.linked()),
    (Format::Workbook, workbook::READER.linked()),
    (Format::Web, web::READER.linked()),
    (Format::Text, text::roll20::READER.linked()),
    #[cfg(feature = "generators")]
    (Format::Generator, generators::ipp::READER.linked()),
    #[cfg(feature = "generators")]
    (Format::Generator, generators::perchance::READER.linked()),
    #[cfg(feature = "generators")]
    (Format::Text, generators::ipp::IN_TEXT.linked()),
    (Format::Text, script::IN_TEXT.linked()),
    #[cfg(feature = "generators")]
    (Format::Text, generators::perchance::IN_TEXT.linked()),
    (Format::Text, text::READER.linked()),
    #[cfg(feature = "generators")]
    (Format::Foundry, generators::tracery::READER.linked()),
    (Format::Foundry, data::READER.linked()),
];

struct Reader {
    extensions: &'static [&'static str],
    /// Most files with these extensions hold no tables.
    is_general: bool,
    /// The error says why the bytes cannot be made text.
    decode: fn(&[u8], Encoding) -> Result<Decoded, String>,
    detect: fn(&SourceFile) -> bool,
    read: fn(&SourceFile, Depth) -> Document,
}

impl Reader {
    /// One for files of text that are all its own.
    const fn new(extensions: &'static [&'static str], read: fn(&SourceFile, Depth) -> Document) -> Reader {
        let decode = |bytes: &[u8], encoding: Encoding| encoding.decode(bytes);
        Reader { extensions, is_general: false, decode, detect: |_| true, read }
    }

    /// Where only excerpts are read, its extensions are still known, since they keep their files' names.
    const fn linked(self) -> Reader {
        match READS_ONLY_EXCERPTS {
            true => Reader { extensions: self.extensions, is_general: self.is_general, ..excerpt::READER },
            false => self,
        }
    }
}

fn readers(path: &Path) -> impl DoubleEndedIterator<Item = &'static (Format, Reader)> {
    let extension = path.extension().unwrap_or_default();
    READERS
        .iter()
        .filter(move |(_, reader)| reader.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own)))
}

/// A shared page's excerpt keeps its file's name.
fn reader(path: &Path, bytes: &[u8], fits: impl Fn(&Reader) -> bool) -> &'static Reader {
    if READS_ONLY_EXCERPTS || excerpt::is_excerpt(bytes) {
        return &excerpt::READER;
    }
    readers(path).map(|(_, reader)| reader).find(|reader| fits(reader)).unwrap_or(&script::READER)
}

pub fn decode(path: &Path, bytes: &[u8], encoding: Encoding) -> Result<Decoded, String> {
    (reader(path, bytes, |_| true).decode)(bytes, encoding)
}

pub fn read(file: &SourceFile, depth: Depth) -> Document {
    let (path, bytes) = (Path::new(&file.name), file.text.as_bytes());
    let fits = |reader: &Reader| (reader.detect)(file);
    if READS_ONLY_EXCERPTS || Format::of(path).is_some() || excerpt::is_excerpt(bytes) {
        return (reader(path, bytes, fits).read)(file, depth);
    }
    // With any other extension, it is read as a `.txt` is, unless it may well be a script.
    let as_text = || {
        let mut own_layouts = readers(Path::new("any.txt")).map(|(_, reader)| reader);
        own_layouts.next_back();
        match own_layouts.find(|reader| fits(reader)) {
            Some(reader) => Some((reader.read)(file, depth)),
            None => (!script::may_be_code(file)).then(|| (text::READER.read)(file, depth)),
        }
    };
    script::or_else(file, depth, as_text)
}

impl Format {
    /// The format that the extension stands for. A file that is named with any other is read as code or as text.
    pub fn of(path: impl AsRef<Path>) -> Option<Format> {
        readers(path.as_ref()).next().map(|(format, _)| *format)
    }

    /// Whether a word with this extension can only be a file. With the others it may be a record's field.
    pub fn is_surely_file(path: impl AsRef<Path>) -> bool {
        readers(path.as_ref()).any(|(_, reader)| !reader.is_general)
    }
}

/// A folder with more web pages than this holds a site, which would slow and crowd the tables beside it.
const MOST_PAGES_AMONG_NOTES: usize = 20;

/// Tells which of a folder's files are looked into. Office programs keep a `~$` file beside each one that they
/// have open, and a web page with the name of a note was made from it.
pub fn read_in_folder<'p>(all: impl Iterator<Item = &'p Path> + Clone) -> Box<dyn Fn(&Path) -> bool> {
    let name = |path: &Path| {
        let stem = path.file_stem().filter(|stem| *stem != "index");
        stem.or_else(|| path.parent()?.file_name()).unwrap_or_default().to_ascii_lowercase()
    };
    let is_page = |path: &Path| Format::of(path) == Some(Format::Web);
    let pages = all.clone().filter(|path| is_page(path)).count();
    let is_ours =
        |path: &Path| Format::is_surely_file(path) && !PAPERWORK.iter().any(|word| name(path) == *word);
    let skips_pages = pages > MOST_PAGES_AMONG_NOTES && all.clone().any(is_ours);
    let notes: FxHashSet<OsString> = all.filter(|path| pages > 0 && is_note(path)).map(name).collect();
    Box::new(move |path| {
        let is_lock = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"));
        match Format::of(path) {
            Some(Format::Web) => !(is_lock || skips_pages || notes.contains(&name(path))),
            format => format.is_some() && !is_lock,
        }
    })
}

/// Whether it is a page of prose: one that links can lead to, and that holds its code in fences.
pub fn is_note(path: impl AsRef<Path>) -> bool {
    Format::of(path) == Some(Format::Markdown)
}

/// A reader puts this before the path of an import that its file can load without. If nothing is found, the
/// importing file stands in for it.
pub const IF_FOUND: char = '?';

/// Whether an import of it is looked for in any case and in the folders above, as Inspiration Pad Pro's are.
pub fn is_searched_for(path: impl AsRef<Path>) -> bool {
    path.as_ref()
        .extension()
        .is_some_and(|own| own.eq_ignore_ascii_case("ipt") || own.eq_ignore_ascii_case("rdm"))
}

/// Every extension, for a message.
pub fn known_extensions() -> String {
    let all: indexmap::IndexSet<&&str> = READERS.iter().flat_map(|(_, reader)| reader.extensions).collect();
    all.iter().map(|extension| format!("`.{extension}`")).collect::<Vec<String>>().join(", ")
}
