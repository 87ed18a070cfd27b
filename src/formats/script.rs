//! Files of code.

use super::{CodeBlock, Depth, Document, Reader};
use crate::source::{SourceFile, Span};
use crate::syntax::{self, Input};

pub(super) const READER: Reader = Reader::new(&["tbl", "dct"], read);

pub(super) const IN_TEXT: Reader = Reader {
    detect: looks_like_code,
    read: |file, depth| Document { is_stranger: true, ..read(file, depth) },
    ..super::text::READER
};

fn read(file: &SourceFile, depth: Depth) -> Document {
    let whole = CodeBlock { bytes: 0..file.text.len(), text: file.text.clone(), is_marked: true };
    let mut document = Document { blocks: vec![whole], ..Document::default() };
    document.parse(Input::plain(&file.text, file.base()), depth);
    document
}

/// Whether it defines, imports or prints.
fn looks_like_code(SourceFile { text, .. }: &SourceFile) -> bool {
    let is_statement = |line: &str| {
        syntax::defined_name(line).is_some()
            || ["uses \"", "ns:", "print("].iter().any(|start| line.starts_with(start))
    };
    let has_mark = || [":=", ":>", "print", "write(", ");"].iter().any(|mark| text.contains(mark));
    text.lines().map(str::trim_start).any(is_statement)
        || (has_mark() && syntax::parse(Input::plain(text, 0)).is_ok())
}

/// For a file whose extension says nothing: what `as_text` makes of it if that has tables, or else a script.
pub(super) fn or_else(
    file: &SourceFile,
    depth: Depth,
    as_text: impl FnOnce() -> Option<Document>,
) -> Document {
    let script = read(file, depth);
    // A name such as `<stdin>` is no file's.
    let is_marked = file.text.starts_with("#!") || file.name.starts_with('<');
    let is_only_words = file.text.chars().all(|letter| letter.is_alphabetic() || " \n-'".contains(letter));
    if is_marked || (script.run_fault.is_none() && !is_only_words) {
        return script;
    }
    match as_text().filter(|text| !text.outlines.is_empty() || (!text.is_stranger && !text.faults.is_empty()))
    {
        // Whoever runs it means it as code, and is told what is wrong with that.
        Some(text) => Document { run_fault: script.run_fault, ..text },
        None => script,
    }
}

/// Whether it has the punctuation of code, though it may not parse.
pub(super) fn may_be_code(SourceFile { text, .. }: &SourceFile) -> bool {
    let is_code = |line: &&str| {
        let is_unfinished = line.ends_with([';', '(', '{', '[', '=']) && !line.starts_with('=');
        let has_call = line
            .match_indices('(')
            .any(|(at, _)| line[..at].ends_with(char::is_alphabetic) && !line[at..].starts_with("(s)"));
        let assigns = line.starts_with(char::is_lowercase) && line.split(' ').nth(1) == Some("=");
        is_unfinished
            || has_call
            || assigns
            || line.starts_with(['}', ')', ']'])
            || line.ends_with(" +")
            || line.ends_with(" *") && !line.starts_with('*')
    };
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    [":=", ":>", "print(", "write("].iter().any(|mark| text.contains(mark))
        || lines().filter(is_code).count() * 4 >= lines().count()
}

impl Document {
    /// Takes the statements that parse, and the faults of the rest.
    pub(super) fn parse(&mut self, input: Input<'_>, depth: Depth) {
        let first = match syntax::parse(input) {
            Ok(statements) => return self.statements = statements,
            Err(first) => first,
        };
        let (statements, errors) = syntax::parse_what_can_be(input);
        self.statements = statements;
        self.run_fault.get_or_insert_with(|| first.clone());
        self.faults.extend(if depth == Depth::Check && !errors.is_empty() { errors } else { vec![first] });
        self.note_attempted_names(input.text, input.base);
    }

    pub(super) fn note_attempted_names(&mut self, text: &str, base: u32) {
        let mut start = base;
        for line in text.split_inclusive('\n') {
            let span = Span::new(start, start + line.len() as u32);
            let name = syntax::defined_name(line.trim_start_matches([' ', '\t', '\r', '>']));
            self.attempted_names.extend(name.map(|name| (name.to_owned(), span)));
            start = span.end;
        }
    }
}
