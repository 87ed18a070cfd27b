//! The requests that only the workbench makes.

use crate::{Session, Subject, markdown, results};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};
use tablescript::analysis::Analyzer;
use tablescript::share::Purpose;
use tablescript::{
    Encoding, Error, Format, Loader, MemoryLoader, Odds, OddsOptions, Severity, TableInfo, editor,
};

const CAMPAIGN: &str = "campaign.md";
const MOST_LOG_LINES: usize = 60;

pub struct Bench {
    analyzer: Analyzer,
    has_folder: bool,
    campaign: String,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "camelCase")]
pub enum Request {
    Formats {
        paths: Vec<String>,
    },
    Text {
        path: String,
    },
    Tables {
        words: String,
    },
    Scripts,
    /// It starts from this text of the campaign, and gives back the next.
    Turn {
        action: Action,
        campaign: String,
        date: String,
        time: String,
    },
    Odds {
        subject: Subject,
    },
    Analyze {
        path: String,
        refresh: bool,
    },
    Share {
        template: String,
        path: String,
    },
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum Action {
    Nothing,
    Roll { subject: Subject },
    Deal { subject: Subject },
    Reshuffle { subject: Subject },
    Reroll { part: usize },
    Keep { name: String },
    Undo,
}

impl Bench {
    pub fn new(files: MemoryLoader) -> Bench {
        Bench { analyzer: Analyzer::new(files), has_folder: false, campaign: String::new() }
    }
}

impl Session {
    pub(crate) fn answer_bench(&mut self, request: Request) -> Result<Json, Error> {
        Ok(match request {
            Request::Formats { paths } => paths.iter().map(|path| Format::of(path).is_some()).collect(),
            Request::Text { path } => {
                let bytes = self
                    .files
                    .read(Path::new(&path))
                    .ok()
                    .filter(|_| Format::of(&path) != Some(Format::Workbook));
                json!(
                    bytes
                        .and_then(|bytes| Encoding::default().decode(&bytes).ok())
                        .map(|decoded| decoded.text)
                )
            }
            Request::Tables { words } => self.tables(&words),
            Request::Scripts => {
                let purposes = self.engine.files().into_iter().map(|path| (self.engine.purpose(&path), path));
                purposes
                    .filter(|(purpose, _)| *purpose != Purpose::Tables)
                    .map(|(purpose, path)| json!({ "path": path, "purpose": purpose }))
                    .collect()
            }
            Request::Turn { action, campaign, date, time } => self.turn(action, campaign, &date, &time)?,
            Request::Odds { subject } => self.odds(&subject)?,
            Request::Analyze { path, refresh } => self.analyze(&path, refresh)?,
            Request::Share { template, path } => {
                let page = self.engine.share(&template, &[PathBuf::from(path)], &[])?;
                json!({ "html": page.html, "files": page.files })
            }
        })
    }

    fn tables(&self, words: &str) -> Json {
        let mut tables =
            if words.trim().is_empty() { self.engine.tables() } else { self.engine.find_tables(words) };
        tables.retain(|table| !table.is_data && (!table.is_incidental || !words.trim().is_empty()));
        let described = |table: &TableInfo| {
            let own_place =
                table.file.as_ref().filter(|_| !table.is_named_alone).map(|file| (file, table.line));
            json!({ "title": table.title, "entry": table.name, "place": own_place, "file": table.file, "line": table.line, "dice": table.dice, "fault": table.fault })
        };
        tables.iter().map(described).collect()
    }

    fn turn(&mut self, action: Action, campaign: String, date: &str, time: &str) -> Result<Json, Error> {
        if campaign != self.bench.campaign || campaign.is_empty() {
            self.engine.read_campaign(CAMPAIGN, campaign.clone())?;
            self.bench.campaign = campaign;
        }
        let (mut left, mut note) = (None, None);
        let value = match action {
            Action::Nothing => None,
            Action::Roll { subject } if subject.place.is_none() && subject.entry.contains(":=") => {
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
                note = Some(format!("Put back: {}.", self.engine.reshuffle(&subject.entry)?));
                None
            }
            Action::Keep { name } => self.engine.keep(&name).map(|()| None)?,
            Action::Undo => {
                note = Some(format!("Took back “{}”.", self.engine.undo()?));
                self.engine.eval("it").ok().flatten()
            }
        };
        let has_result = value.is_some() || !self.screen.printed().is_empty();
        let result = has_result.then(|| self.shown(value, self.engine.parts().unwrap_or_default()));
        self.engine.write_campaign(date, time, |edit| {
            edit.text.clone_into(&mut self.bench.campaign);
            true
        })?;
        Ok(
            json!({ "result": result, "left": left, "note": note, "campaign": self.bench.campaign, "kept": self.kept(), "log": self.log() }),
        )
    }

    /// Each name with its value or, for a function or table, its definition.
    fn kept(&mut self) -> Json {
        let block =
            self.bench.campaign.lines().skip_while(|line| !line.ends_with("tablescript-kept")).skip(1);
        let names: Vec<String> = block
            .take_while(|line| !line.starts_with("```"))
            .filter_map(editor::defined_name)
            .map(str::to_owned)
            .collect();
        let described = names.into_iter().filter_map(|name| {
            let definition = self.engine.definition(&name)?.to_owned();
            let is_value = definition.strip_prefix(name.as_str()).is_some_and(|rest| rest.trim_start().starts_with(":="));
            let expression = is_value.then(|| self.engine.prepare(&format!("({name}; {name})")).ok().flatten()).flatten();
            let odds = expression.and_then(|expression| self.engine.odds(&expression, OddsOptions::default()).ok());
            let value = odds.and_then(|odds| if let [only] = &odds.outcomes[..] { Some(only.value.clone()) } else { None });
            Some(json!({ "name": name, "lines": results::lines(&value.unwrap_or_else(|| definition.as_str().into())) }))
        });
        described.collect()
    }

    /// The latest lines first.
    fn log(&self) -> Json {
        let lines = self.bench.campaign.lines().rev().take_while(|line| !line.starts_with("```"));
        lines
            .filter_map(|line| line.strip_prefix("- "))
            .take(MOST_LOG_LINES)
            .map(|line| json!(markdown::nodes(line)))
            .collect()
    }

    /// Those of a table's rows, or of the results of anything else.
    fn odds(&mut self, subject: &Subject) -> Result<Json, Error> {
        const MOST_SHOWN: usize = 120;
        let Some(expression) = self.prepare(subject)? else { return Ok(Json::Null) };
        let mut by_row = OddsOptions::default();
        by_row.rows = true;
        let rows = self.engine.odds(&expression, by_row).ok().filter(|odds| !odds.outcomes.is_empty());
        let Odds { outcomes, failures, samples, .. } =
            rows.map_or_else(|| self.engine.odds(&expression, OddsOptions::default()), Ok)?;
        let shown = outcomes.iter().take(MOST_SHOWN).map(|outcome| json!({ "label": results::words(&outcome.value), "chance": outcome.probability.to_f64(), "isError": false }));
        let failed = failures.iter().take(MOST_SHOWN).map(
            |(message, chance)| json!({ "label": message.text, "chance": chance.to_f64(), "isError": true }),
        );
        Ok(
            json!({ "rows": shown.chain(failed).collect::<Json>(), "unlisted": outcomes.len().saturating_sub(MOST_SHOWN), "samples": samples }),
        )
    }

    /// Places are counted in UTF-16, as the editor counts them.
    fn analyze(&mut self, path: &str, refresh: bool) -> Result<Json, Error> {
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
        let tokens: Json = tokens
            .iter()
            .map(|(bytes, kind)| {
                json!([advance(bytes.start), advance(bytes.end), format!("{kind:?}").to_lowercase()])
            })
            .collect();
        let messages = analysis.messages.iter().map(|message| {
            json!({ "isError": message.severity == Severity::Error, "text": message.text, "hint": message.hint, "from": [message.line, message.column], "to": [message.end_line, message.end_column] })
        });
        Ok(json!({ "tokens": tokens, "messages": messages.collect::<Json>() }))
    }
}
