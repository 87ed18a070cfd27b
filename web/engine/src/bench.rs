//! The requests that only the workbench makes.

use crate::{Refusal, Session, markdown, results};
use std::path::PathBuf;
use tablescript::analysis::Analyzer;
use tablescript::{Error, Format, MemoryLoader, OddsOptions, Severity, TableInfo, Value, editor, share};
use tablescript_web_protocol::bench::{
    Action, Analysis, BenchReply, BenchRequest, Kept, Message, Place, Purpose, Script, Table, Turn,
};
use tablescript_web_protocol::{Markup, Subject};

const CAMPAIGN: &str = "campaign.md";
const MOST_LOG_LINES: usize = 60;

pub struct Bench {
    analyzer: Analyzer,
    has_folder: bool,
    campaign: String,
}

impl Bench {
    pub fn new(files: MemoryLoader) -> Bench {
        Bench { analyzer: Analyzer::new(files), has_folder: false, campaign: String::new() }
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
            BenchRequest::Turn { action, campaign, date, time } => {
                BenchReply::Turn(self.turn(action, campaign, &date, &time)?)
            }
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
        let mut tables =
            if words.trim().is_empty() { self.engine.tables() } else { self.engine.find_tables(words) };
        tables.retain(|table| !table.is_data && (!table.is_incidental || !words.trim().is_empty()));
        let identities = self.engine.table_identities(&tables);
        let described = |(TableInfo { title, name, file, line, dice, fault, .. }, identity)| Table {
            title,
            entry: name,
            identity,
            file,
            line,
            dice,
            fault,
        };
        tables.into_iter().zip(identities).map(described).collect()
    }

    fn turn(&mut self, action: Action, campaign: String, date: &str, time: &str) -> Result<Turn, Refusal> {
        if campaign != self.bench.campaign || campaign.is_empty() {
            self.engine.read_campaign(CAMPAIGN, campaign.clone())?;
            self.bench.campaign = campaign;
        }
        let (mut left, mut note) = (None, None);
        let value = match action {
            Action::Nothing => None,
            Action::Count { subject } => {
                left = self.left_to_deal(&subject);
                None
            }
            Action::Roll { subject } if subject.identity.is_none() && subject.entry.contains(":=") => {
                self.engine.play(&subject.entry)?
            }
            Action::Roll { subject } => {
                self.prepare(&subject)?.map(|roll| self.engine.play_prepared(&roll)).transpose()?.flatten()
            }
            Action::Deal { subject } => {
                let dealt = self.prepare(&subject)?.map(|table| self.engine.deal(&table)).transpose()?;
                left = dealt.as_ref().map(|(_, left)| *left);
                dealt.and_then(|(value, _)| value)
            }
            Action::Reroll { part } => self.engine.reroll(&part.to_string())?,
            Action::Reshuffle { subject } => {
                let name = self.name_of(&subject)?;
                note = Some(format!("Put back: {}.", self.engine.reshuffle(&name)?));
                None
            }
            Action::Keep { name } => self.engine.keep(&name).map(|()| None)?,
            Action::Forget { name } => self.engine.forget(&name).map(|()| None)?,
            Action::Undo => {
                note = Some(format!("Took back “{}”.", self.engine.undo()?));
                self.engine.eval("it").ok().flatten()
            }
        };
        let note = note.or(self.engine.take_news(true));
        let has_result = value.is_some() || !self.screen.printed().is_empty();
        let result = has_result.then(|| self.shown(value, self.engine.parts().unwrap_or_default()));
        self.engine.write_campaign(date, time, |edit| {
            edit.text.clone_into(&mut self.bench.campaign);
            true
        })?;
        let campaign = self.bench.campaign.clone();
        let number = self.engine.result_number();
        Ok(Turn { result, number, left, note, campaign, kept: self.kept(), log: self.log() })
    }

    fn left_to_deal(&mut self, subject: &Subject) -> Option<usize> {
        let name = subject.identity.as_ref().and_then(|_| self.name_of(subject).ok())?;
        let table = self.engine.has_dealt(&name).then(|| self.prepare(subject).ok())???;
        let left = self.engine.left_to_deal(&table).ok();
        // What the trial printed is no result.
        self.screen.begin(Vec::new());
        left
    }

    /// Each name with its value or, for a function or table, its definition.
    fn kept(&mut self) -> Vec<Kept> {
        let block =
            self.bench.campaign.lines().skip_while(|line| !line.ends_with("tablescript-kept")).skip(1);
        let names: Vec<String> = block
            .take_while(|line| !line.starts_with("```"))
            .filter_map(editor::defined_name)
            .map(str::to_owned)
            .collect();
        let described = names
            .into_iter()
            .filter_map(|name| Some(Kept { lines: results::lines(&self.kept_as(&name)?), name }));
        described.collect()
    }

    fn kept_as(&mut self, name: &str) -> Option<Value> {
        let definition = self.engine.kept_definition(name)?.to_owned();
        let is_value = definition.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with(":="));
        let expression =
            is_value.then(|| self.engine.prepare(&format!("({definition}\n; {name})")).ok()?).flatten();
        let odds =
            expression.and_then(|expression| self.engine.odds(&expression, OddsOptions::default()).ok());
        match odds.as_ref().map(|odds| &odds.outcomes[..]) {
            Some([only]) => Some(only.value.clone()),
            _ => Some(definition.as_str().into()),
        }
    }

    fn log(&self) -> Vec<Vec<Markup>> {
        let lines = self.bench.campaign.lines().rev().take_while(|line| !line.starts_with("```"));
        lines.filter_map(|line| line.strip_prefix("- ")).take(MOST_LOG_LINES).map(markdown::nodes).collect()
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
