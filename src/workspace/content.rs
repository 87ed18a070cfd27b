//! What one file holds, found by reading it alone.

use super::disk::format::Format;
use crate::diagnostic::{Code, Diagnostic, Remedy};
use crate::document::{self, CodeBlock, Outline, PrintedTable, Tangled};
use crate::source::{SourceFile, Span};
use crate::syntax::ast::Statement;
use crate::syntax::{self, Input};
use std::path::Path;

#[derive(Default)]
pub struct Content {
    /// Those that parse.
    pub statements: Vec<Statement>,
    pub outlines: Vec<Outline>,
    /// Present if naming them took reading them in full.
    pub tables: Option<Vec<PrintedTable>>,
    pub faults: Vec<Diagnostic>,
    /// The names that the file seems to define, if some of its code has a fault.
    pub attempted_names: Vec<(String, Span)>,
    /// Why it cannot be run, though its definitions may be of use.
    pub run_fault: Option<Diagnostic>,
    pub has_code: bool,
    /// Some of its code is marked as ours, by a tag or an extension.
    pub is_marked: bool,
    /// The fenced blocks that have no tag, and so may not be meant as code.
    pub untagged: Vec<Span>,
    /// It is a text or data file with no tables in it.
    pub is_stranger: bool,
}

impl Content {
    /// With `lint`, it has every syntax error and not only the first. `is_script` says that it is only to be run.
    pub fn read(file: &SourceFile, lint: bool, is_script: bool) -> Content {
        let path = Path::new(&file.name);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut content = Content::default();
        match Format::of(path).unwrap_or(Format::Code) {
            Format::Code => content.read_code(file, lint),
            Format::Markdown => {
                // `check` will want every table in full.
                let (skimmed, tables) = lint.then(|| document::read_markdown(file, &stem)).unzip();
                let skimmed = skimmed.unwrap_or_else(|| document::skim_markdown(file, &stem));
                content.tables = tables;
                content.outlines = skimmed.outlines;
                content.read_literate(file, skimmed.code, lint);
            }
            Format::Sheet => content.take(document::spreadsheet_table(file, &stem).map(|table| vec![table])),
            Format::Workbook => content.take(document::workbook_tables(file, &stem)),
            Format::Text if looks_like_code(&file.text) => {
                content.read_code(file, lint);
                content.is_stranger = true;
            }
            Format::Text => match document::text_tables(file, &stem) {
                Ok(tables) if !is_script => content.take(Ok(tables)),
                refused => {
                    content.read_code(file, lint);
                    content.is_stranger = true;
                    if content.run_fault.is_some() {
                        let fault = refused.err().unwrap_or_else(|| no_code(file));
                        content = Content { faults: vec![fault], is_stranger: true, ..Content::default() };
                    }
                }
            },
            Format::Foundry => match document::foundry_tables(file) {
                Some(tables) => content.take(tables),
                None => {
                    content.is_stranger = true;
                    match looks_like_code(&file.text) {
                        true => content.read_code(file, lint),
                        false => content.faults.push(not_foundry(file)),
                    }
                }
            },
        }
        content
    }

    fn read_code(&mut self, file: &SourceFile, lint: bool) {
        (self.has_code, self.is_marked) = (true, true);
        self.parse(Input::plain(&file.text, file.base()), lint);
    }

    fn take(&mut self, read: Result<Vec<(Outline, PrintedTable)>, Diagnostic>) {
        match read {
            Ok(tables) => {
                let (outlines, tables) = tables.into_iter().unzip();
                (self.outlines, self.tables) = (outlines, Some(tables));
            }
            Err(fault) => self.faults.push(fault),
        }
    }

    fn parse(&mut self, input: Input<'_>, lint: bool) {
        let first = match syntax::parse(input) {
            Ok(statements) => return self.statements = statements,
            Err(first) => first,
        };
        let (statements, errors) = syntax::parse_what_can_be(input);
        self.statements = statements;
        self.run_fault.get_or_insert_with(|| first.clone());
        self.faults.extend(if lint && !errors.is_empty() { errors } else { vec![first] });
        self.note_attempted_names(input.text, input.base);
    }

    fn note_attempted_names(&mut self, text: &str, base: u32) {
        let mut start = base;
        for line in text.split_inclusive('\n') {
            let span = Span::new(start, start + line.len() as u32);
            let name = syntax::defined_name(line.trim_start_matches([' ', '\t', '\r', '>']));
            self.attempted_names.extend(name.map(|name| (name.to_owned(), span)));
            start = span.end;
        }
    }

    fn read_literate(&mut self, file: &SourceFile, code: Tangled, lint: bool) {
        if let Some(unclosed) = code.unclosed {
            self.note_attempted_names(&file.text[file.range(unclosed.span).start..], unclosed.span.start);
            self.run_fault = Some(unclosed.clone());
            self.faults.push(unclosed);
        }
        self.faults.extend(code.misspelt.iter().filter(|_| lint).cloned());
        (self.has_code, self.is_marked) =
            (!code.blocks.is_empty(), code.blocks.iter().any(|block| block.tagged));
        if !self.has_code {
            return;
        }
        let untagged = code.blocks.iter().filter(|block| !block.tagged);
        self.untagged = untagged.map(|block| file.span(block.bytes.clone())).collect();
        let block_ends: Vec<usize> = code.blocks.iter().map(|block| block.bytes.end).collect();
        let input = Input { text: &code.text, base: file.base(), block_ends: &block_ends };
        let error = match syntax::parse(input) {
            Ok(statements) => return self.statements = statements,
            Err(error) => error,
        };
        self.run_fault.get_or_insert_with(|| error.clone());
        // A block that only prints has nothing to offer a roll, but its faults matter to `check`.
        let marks: Vec<&str> = [":>", ":=", "uses \""].into_iter().chain(lint.then_some("print(")).collect();
        let is_code = |block: &CodeBlock| -> bool {
            block.tagged || marks.iter().any(|mark| code.text[block.bytes.clone()].contains(mark))
        };
        let mut text = code.text.clone();
        for block in code.blocks.iter().filter(|block| !is_code(block)) {
            text.replace_range(block.bytes.clone(), &" ".repeat(block.bytes.len()));
        }
        self.parse(Input { text: &text, ..input }, lint);
        if !code.blocks.iter().all(is_code) && (lint || self.faults.is_empty()) {
            let message = format!(
                "`{}` has a block with no tag that is not tablescript, so such blocks were passed over",
                file.name
            );
            let warning = Diagnostic::warning(Code::Prose, message)
                .at(error.span)
                .note(format!("as code: {}", error.message));
            self.faults.push(warning.hint("tag a block that is not code, as in ```text"));
        }
    }
}

/// Whether some line defines, imports or prints.
fn looks_like_code(text: &str) -> bool {
    let is_statement = |line: &str| {
        syntax::defined_name(line).is_some()
            || ["uses \"", "ns:", "print("].iter().any(|start| line.starts_with(start))
    };
    let has_definition =
        || (text.contains(":=") || text.contains(":>")) && syntax::parse(Input::plain(text, 0)).is_ok();
    text.lines().map(str::trim_start).any(is_statement) || has_definition()
}

fn not_foundry(file: &SourceFile) -> Diagnostic {
    Diagnostic::error(format!("`{}` has no roll table from Foundry", file.name))
        .code(Code::File)
        .hint("a roll table has a `name` and `results`; in Foundry, right-click one and choose Export Data")
}

pub fn no_code(file: &SourceFile) -> Diagnostic {
    let error = Diagnostic::error(format!("`{}` has no code to run", file.name)).remedy(Remedy::RollTables);
    match Format::of(&file.name) {
        Some(Format::Markdown | Format::Sheet) => error
            .at(file.span(0..0))
            .note("code goes in a Markdown fence that has no tag or is tagged `tablescript`"),
        _ => error,
    }
}
