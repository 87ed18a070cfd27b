//! What a shared page holds of a file, whatever its format: only what was put in, so that nothing else can leak.
//!
//! It is Markdown with the code and prose, then a line for each thing in a table that a message may quote, and then
//! the tables as they were read. `MARK` ends each of the three.

mod tables;

use super::document::{Later, Tables};
use super::{Depth, Document, Page, Reader, Stretch, markdown};
use crate::printed::{Content, Outline, Piece, PrintedTable};
use crate::source::{Decoded, Encoding, SourceFile, normalize_line_ends};
use tables::Stored;

/// Unicode assigns it to nothing.
const MARK: &str = "\u{fdd4}";

/// The lines start so if the Markdown is part of a book, whose own tables count too.
const BOOK: &str = "book";

pub(super) const READER: Reader =
    Reader { extensions: &[], is_general: false, decode, detect: |_| true, read };

static LATER: Later = Later { tables: |_| Vec::new(), page };

pub(super) fn is_excerpt(bytes: &[u8]) -> bool {
    bytes.ends_with(MARK.as_bytes())
}

fn decode(bytes: &[u8], _: Encoding) -> Result<Decoded, String> {
    let text = str::from_utf8(bytes).map_err(|_| "it is not valid UTF-8")?;
    Ok(Decoded { text: normalize_line_ends(text.to_owned()), is_assumed: false })
}

fn body(file: &SourceFile) -> SourceFile {
    let mut body = file.with_text(file.text.split(MARK).next().unwrap_or_default().to_owned());
    body.name.clone_from(&file.name);
    body
}

fn is_book(file: &SourceFile) -> bool {
    file.text.split(MARK).nth(1).is_some_and(|lines| lines.starts_with(BOOK))
}

fn page(file: &SourceFile) -> Page {
    let body = body(file);
    if is_book(file) {
        return Page::read(&body);
    }
    // The tables lie past the end. Without a heading between, the last line would be left out with them as their caption.
    Page::read(&body.with_text(format!("{}\n\n#\n", body.text))).hiding(body.text.len()..file.text.len())
}

fn read(file: &SourceFile, depth: Depth) -> Document {
    let body = body(file);
    let stored = file.text.split(MARK).nth(2).and_then(|json| serde_json::from_str::<Vec<Stored>>(json).ok());
    let lines = file.base() + (body.text.len() + MARK.len()) as u32;
    let mut document = (markdown::READER.read)(&body, depth);
    let mut tables = if is_book(file) { document.tables(&body).to_vec() } else { Vec::new() };
    document.outlines.truncate(tables.len());
    document.sections.truncate(tables.len());
    for (outline, table) in stored.into_iter().flatten().map(|table| table.restore(file, lines)) {
        document.outlines.push(outline);
        tables.push(table.into());
    }
    Document {
        tables: Tables::from(tables).into(),
        later: Some(&LATER),
        page: Default::default(),
        ..document
    }
}

#[derive(Default)]
pub struct Excerpt {
    body: String,
    lines: String,
    tables: Vec<Stored>,
}

impl Excerpt {
    pub fn of_book() -> Excerpt {
        Excerpt { lines: BOOK.to_owned(), ..Excerpt::default() }
    }

    /// This comes before all else.
    pub fn add_properties<'p>(&mut self, properties: impl Iterator<Item = (&'p str, &'p serde_json::Value)>) {
        let lines: String = properties.map(|(name, value)| format!("{name}: {value}\n")).collect();
        if !lines.is_empty() {
            self.body += &format!("---\n{lines}---\n");
        }
    }

    pub fn add_prose(&mut self, markdown: &str) {
        self.body += markdown;
    }

    pub fn add_block(&mut self, statements: impl Iterator<Item = String>) {
        let code: String = statements.map(|statement| statement + ";\n").collect();
        let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        self.body += &format!("{fence}tablescript\n{code}{fence}\n");
    }

    /// It is written afresh from its words, which leaves out its tables, its code and where its links lead.
    pub fn add_passage(&mut self, title: &str, stretches: &[Stretch], file: &SourceFile) {
        self.body += &format!("\n# {}\n\n", escaped(title));
        for Stretch { lead, words } in stretches {
            // A line of a list goes under its item's text.
            self.body += &if lead == "\n" { "\\\n".to_owned() } else { lead.replace("  ", "    ") };
            let Content::Pieces(pieces) = &*words.content() else {
                self.body +=
                    &if words.is_plain() { escaped(words.text()) } else { file.slice(words.span).to_owned() };
                continue;
            };
            self.body.extend(pieces.iter().map(|piece| match piece {
                Piece::Text(text) => escaped(text),
                Piece::Code { code, .. } => format!("{{{}}}", code.replace('\n', " ")),
                Piece::Link(link) => file.slice(link.span).to_owned(),
                Piece::NoteOrDie(name) => format!("[[{name}]]"),
                Piece::Reference(reference) => escaped(&reference.name),
                Piece::List(_) | Piece::Section(_) => unreachable!("a stretch is read from one run of text"),
            }));
        }
        self.body += "\n";
    }

    /// `is_note` says whether `[[D12]]` is a note there, and not a die.
    pub fn add_table(
        &mut self,
        outline: Outline,
        table: &PrintedTable,
        file: &SourceFile,
        is_note: &mut dyn FnMut(&str) -> bool,
    ) {
        self.tables.push(tables::Writer { lines: &mut self.lines, file, is_note }.store(outline, table));
    }

    pub fn finish(self) -> String {
        let json = serde_json::to_string(&self.tables).expect("it has no map");
        [self.body, self.lines, json].map(|part| part.replace(MARK, "\u{fffd}") + MARK).concat()
    }
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\n' => "<br>".to_owned(),
        _ if letter.is_ascii_punctuation() => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
