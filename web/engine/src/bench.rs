//! The requests that only the workbench makes.

use crate::{Refusal, Session, turn};
use std::path::PathBuf;
use tablescript::analysis::Analyzer;
use tablescript::{Error, Format, MemoryLoader, Severity, TableInfo, share};
use tablescript_web_protocol::bench::{
    Analysis, BenchReply, BenchRequest, Message, Place, Purpose, Script, Table,
};

pub struct Bench {
    analyzer: Analyzer,
    has_folder: bool,
    pub play: turn::Play,
}

impl Bench {
    pub fn new(files: MemoryLoader) -> Bench {
        Bench { analyzer: Analyzer::new(files), has_folder: false, play: turn::Play::default() }
    }
}

impl Session {
    pub(crate) fn answer_bench(&mut self, request: BenchRequest) -> Result<BenchReply, Refusal> {
        Ok(match request {
            BenchRequest::Formats { paths } => {
                BenchReply::Formats(paths.iter().map(|path| Format::of(path).is_some()).collect())
            }
            BenchRequest::Tables { words } => BenchReply::Tables(self.tables(&words)),
            BenchRequest::Scripts => BenchReply::Scripts(self.scripts()),
            BenchRequest::Moves => BenchReply::Moves(self.moves()),
            BenchRequest::Turn(taking) => BenchReply::Turn(Box::new(self.turn(taking)?)),
            BenchRequest::Chart(request) => BenchReply::Chart(self.answer_chart(request)?),
            BenchRequest::Book(request) => BenchReply::Book(self.answer_book(request)?),
            BenchRequest::Analyze { path, refresh } => BenchReply::Analyze(self.analyze(&path, refresh)?),
            BenchRequest::Share { template, path } => {
                let page = self.engine.share(&template, &[PathBuf::from(path)], &[])?;
                BenchReply::Share { files: page.lines(), html: page.html }
            }
        })
    }

    fn scripts(&mut self) -> Vec<Script> {
        let scripts = self.engine.files().into_iter().filter_map(|path| {
            let purpose = match self.engine.purpose(&path) {
                share::Purpose::Page => Purpose::Page,
                share::Purpose::Game => Purpose::Game,
                _ => return None,
            };
            Some(Script { path: path.display().to_string(), purpose })
        });
        scripts.collect()
    }

    fn tables(&self, words: &str) -> Vec<Table> {
        let mut tables = if words.trim().is_empty() {
            self.engine.marked_tables()
        } else {
            self.engine.find_tables(words)
        };
        tables.retain(|table| !table.is_data);
        // A list under a heading that has a hole is part of what its page says.
        tables.retain(|table| {
            !(table.is_generator && table.heading.as_ref().is_some_and(|own| own.contains('{')))
        });
        let identities = self.engine.table_identities(&tables);
        let described = |(table, identity): (TableInfo, Option<String>)| Table {
            // The page lists each file apart, so a heading need not be lengthened for one in another file.
            title: table
                .heading
                .filter(|_| table.is_generator && !table.name.ends_with(char::is_numeric))
                .unwrap_or(table.title),
            entry: table.name,
            identity,
            file: table.file,
            line: table.line,
            dice: table.dice,
            fault: table.fault,
            is_plain: table.is_generator,
            is_section: table.is_section,
        };
        tables.into_iter().zip(identities).map(described).collect()
    }

    /// Places are counted in UTF-16, as the editor counts them.
    fn analyze(&mut self, path: &str, refresh: bool) -> Result<Analysis, Error> {
        if !std::mem::replace(&mut self.bench.has_folder, true) {
            self.bench.analyzer.add_folder(".")?;
        } else if refresh {
            self.bench.analyzer.refresh()?;
        }
        let analysis = self.bench.analyzer.analyze(path)?;
        let (mut done, mut units) = (0, 0);
        let mut advance = |to: usize| {
            units += analysis.text[std::mem::replace(&mut done, to)..to].encode_utf16().count();
            units
        };
        let tokens = self.bench.analyzer.tokens(path)?;
        let tokens = tokens.iter().map(|(bytes, kind)| {
            (advance(bytes.start), advance(bytes.end), format!("{kind:?}").to_lowercase())
        });
        let messages = analysis.messages.iter().map(|message| Message {
            is_error: message.severity == Severity::Error,
            text: message.text.clone(),
            hint: message.hint.clone(),
            from: Place(message.line, message.column),
            to: Place(message.end_line, message.end_column),
        });
        Ok(Analysis { tokens: tokens.collect(), messages: messages.collect() })
    }
}
