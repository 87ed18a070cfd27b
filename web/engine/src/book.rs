//! What a writer asks about a gamebook.

use crate::{Refusal, Session, results};
use std::collections::{HashMap, HashSet};
use tablescript::{
    Book, BookMap, BookOptions, Ending, ErrorKind, MapSection, Message, Odds, SavedGame, Severity, present,
};
use tablescript_web_protocol::Game;
use tablescript_web_protocol::book::{
    BookEnding, BookProblem, BookReply, BookRequest, BookSection, BookTracker, Draft, EndingChances, Endings,
};

impl Session {
    pub(crate) fn answer_book(&mut self, request: BookRequest) -> Result<BookReply, Refusal> {
        self.engine.refresh()?;
        Ok(match request {
            BookRequest::Draft { path, was_book } => BookReply::Draft(self.draft(&path, was_book)?),
            BookRequest::Endings { path } => BookReply::Endings(self.endings(&path)?),
            BookRequest::Trial { path, section, settings, seed, answers } => {
                self.engine.set_seed(&seed);
                BookReply::Trial(self.trial(&path, &section, &settings, answers)?)
            }
        })
    }

    fn book_around(&mut self, path: &str) -> Result<Book, Refusal> {
        self.engine.book_around(path)?.ok_or_else(|| Refusal("this no longer reads as a gamebook".to_owned()))
    }

    fn draft(&mut self, path: &str, was_book: bool) -> Result<Draft, Refusal> {
        if !was_book && matches!(self.engine.book_around(path), Ok(None)) {
            return Ok(Draft::default());
        }
        let tablescript::Draft { book, messages, .. } = self.engine.check_draft(path)?;
        let Some(book) = book else {
            let problems = messages.iter().map(|message| problem(message, &[])).collect();
            return Ok(Draft { problems, ..Draft::default() });
        };
        let (map, trackers) = (self.engine.book_map(&book), self.engine.book_trackers(&book)?);
        let problems = messages.iter().map(|message| problem(message, &map.sections)).collect();
        let sections = keys(&map).into_iter().zip(map.sections).enumerate();
        let sections = sections.map(|(index, (key, section))| BookSection {
            key,
            line: *section.lines.start(),
            is_start: index == map.start,
            ending: section.ending.map(ending),
            is_reached: section.is_reached,
            is_apart: section.is_apart,
            arrows: section.arrows.into_iter().map(|arrow| (arrow.to, arrow.labels)).collect(),
            title: section.title,
            file: section.file,
            whens: section.whens,
        });
        let trackers = trackers
            .into_iter()
            .map(|(name, start)| BookTracker { name, start: start.map(|value| value.to_string()) });
        Ok(Draft { sections: sections.collect(), trackers: trackers.collect(), problems })
    }

    fn endings(&mut self, path: &str) -> Result<Endings, Refusal> {
        let book = self.book_around(path)?;
        let odds = self.engine.book_odds(&book, &BookOptions::default())?;
        let players: Vec<&Odds> = odds.random.iter().chain(&odds.best).collect();
        let mut notes: Vec<String> = odds.random.iter().flat_map(present::cautions).collect();
        // Errors have rows of their own.
        notes.retain(|note| !note.ends_with("ends in an error"));
        notes.extend(odds.best.is_none().then(|| match book.can_be_won() {
            true => {
                "the game has too many states to find the best play; give each tracker a limit".to_owned()
            }
            false => "to see best play, put `(win)` in the heading of each ending to play for".to_owned(),
        }));
        let is_estimate = players.iter().any(|odds| odds.samples.is_some());
        Ok(Endings { rows: rows(&self.engine.book_map(&book), &players), is_estimate, notes })
    }

    fn trial(
        &mut self,
        path: &str,
        key: &str,
        settings: &[String],
        answers: Vec<String>,
    ) -> Result<Game, Refusal> {
        let book = self.book_around(path)?;
        let section = keys(&self.engine.book_map(&book)).iter().position(|own| own == key);
        let gone = || Refusal("the section that this trial began in is no longer there".to_owned());
        self.screen.begin(answers);
        let stop = self.engine.try_book(&book, section.ok_or_else(gone)?, settings).err();
        let fault = stop.filter(|error| !matches!(error.kind(), ErrorKind::InputEnded | ErrorKind::Exit(_)));
        let game = self.screen.game(&SavedGame::default(), fault.as_ref().map(results::error));
        Ok(Game { saved: String::new(), ..game })
    }
}

/// Each section's note and title, and how many before it have the same.
fn keys(map: &BookMap) -> Vec<String> {
    let mut seen: HashMap<(&str, &str), usize> = HashMap::new();
    let keys = map.sections.iter().map(|MapSection { file, title, .. }| {
        let earlier = seen.entry((file, title)).and_modify(|count| *count += 1).or_default();
        format!("{file}#{title}#{earlier}")
    });
    keys.collect()
}

fn ending(ending: Ending) -> BookEnding {
    match ending {
        Ending::Win => BookEnding::Win,
        Ending::Lose => BookEnding::Lose,
        Ending::Plain => BookEnding::Plain,
    }
}

fn problem(message: &Message, sections: &[MapSection]) -> BookProblem {
    let (file, line) = (message.file.clone().unwrap_or_default(), message.line.unwrap_or(1));
    let hint = message.hint.as_ref().map_or(String::new(), |hint| format!("; {hint}"));
    BookProblem {
        code: message.code.to_owned(),
        is_error: message.severity == Severity::Error,
        text: format!("{}{hint}", message.text),
        section: sections.iter().rposition(|section| section.file == file && section.lines.contains(&line)),
        file,
        line,
    }
}

/// Every ending in the order of the book, even one that nobody comes to, and then any other way that play can go.
fn rows(map: &BookMap, players: &[&Odds]) -> Vec<EndingChances> {
    let mut chances: Vec<HashMap<(String, bool), f64>> = Vec::new();
    let endings =
        map.sections.iter().filter(|section| section.is_reached || section.ending != Some(Ending::Plain));
    let mut labels: Vec<((String, bool), Option<Ending>)> =
        endings.filter_map(|section| Some(((section.ending_name.clone()?, false), section.ending))).collect();
    for odds in players {
        let outcomes = odds.outcomes.iter().map(|one| ((one.value.to_string(), false), &one.probability));
        let failures = odds.failures.iter().map(|(error, chance)| ((error.text.clone(), true), chance));
        let mut own = HashMap::new();
        for (label, chance) in outcomes.chain(failures) {
            *own.entry(label.clone()).or_default() += present::float(chance);
            labels.push((label, None));
        }
        chances.push(own);
    }
    let mut seen = HashSet::new();
    labels.retain(|(label, _)| seen.insert(label.clone()));
    let rows = labels.into_iter().map(|(label, mark)| {
        let chances = chances.iter().map(|own| own.get(&label).copied().unwrap_or(0.0));
        let chances = chances.map(|chance| (chance, present::percent(chance))).collect();
        EndingChances { label: label.0, ending: mark.map(ending), is_error: label.1, chances }
    });
    rows.collect()
}
