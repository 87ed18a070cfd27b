//! A saved game as text that a person can read, and cut short.

use crate::diagnostic::{Code, Diagnostic};
use crate::engine::Error;
use crate::source::Sources;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use std::fmt;

const MARK: &str = "tablescript saved game";
const VERSION: u32 = 1;

/// All that decides how a game goes. It displays as the text of its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SavedGame {
    /// See [`Engine::set_seed`](crate::Engine::set_seed).
    pub seed: String,
    /// See [`Engine::supply_rolls`](crate::Engine::supply_rolls).
    pub rolls: Vec<i128>,
    /// What the script sees as `args`.
    pub arguments: Vec<String>,
    /// See [`Engine::set_roll_dice`](crate::Engine::set_roll_dice).
    pub roll_dice: bool,
    /// See [`Engine::set_follow`](crate::Engine::set_follow).
    pub follow: bool,
    /// Each prompt with its answer.
    pub answers: Vec<(String, String)>,
}

impl SavedGame {
    /// A game that has not begun.
    pub fn new(seed: &str) -> SavedGame {
        SavedGame { seed: seed.to_owned(), ..SavedGame::default() }
    }

    /// Reads the text of its file. `name` is for messages.
    pub fn read(name: &str, text: &str) -> Result<SavedGame, Error> {
        let mut sources = Sources::default();
        let text = crate::source::normalize_line_ends(text.to_owned());
        let file = sources.add(name, text.clone());
        parse(&text).map_err(|(error, line)| {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            let span =
                file.map(|file| file.span(start..start + line.len())).unwrap_or(crate::source::Span::NONE);
            Error::from_diagnostics(vec![error.code(Code::File).at(span)], &sources)
        })
    }
}

fn parse(text: &str) -> Result<SavedGame, (Diagnostic, &str)> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or(text);
    match first.strip_prefix(MARK).map(str::trim) {
        Some(version) if version.parse() == Ok(VERSION) => {}
        Some(version) => {
            let error = Diagnostic::error(format!(
                "this game is saved in format {version}, and this tablescript knows only format {VERSION}"
            ));
            return Err((error.hint("update tablescript; the file has not been changed"), first));
        }
        None => {
            return Err((
                Diagnostic::error("this is not a saved game, so it is left alone")
                    .hint("save under another name"),
                first,
            ));
        }
    }
    let (mut game, mut has_seed) = (SavedGame::default(), false);
    for line in lines {
        let read = match line.split_once(':').filter(|_| !line.starts_with('"')) {
            Some(("seed", seed)) => set(&mut game.seed, seed).inspect(|()| has_seed = true),
            Some(("rolls", rolls)) => set(&mut game.rolls, rolls),
            Some(("arguments", arguments)) => set(&mut game.arguments, arguments),
            Some(("roll-dice", switch)) => set(&mut game.roll_dice, switch),
            Some(("follow", switch)) => set(&mut game.follow, switch),
            _ => answer(line).map(|answer| game.answers.push(answer)),
        };
        let unreadable = || {
            Diagnostic::error("this line of the saved game cannot be read")
                .hint("an answer is written `\"Which way? \" -> \"north\"`")
        };
        read.ok_or_else(|| (unreadable(), line))?;
    }
    let no_seed =
        || Diagnostic::error("this saved game has lost its seed").hint("put back its line `seed: \"…\"`");
    has_seed.then_some(game).ok_or_else(|| (no_seed(), first))
}

fn set<T: DeserializeOwned>(setting: &mut T, json: &str) -> Option<()> {
    serde_json::from_str(json).map(|value| *setting = value).ok()
}

fn answer(line: &str) -> Option<(String, String)> {
    let mut strings = serde_json::Deserializer::from_str(line).into_iter::<String>();
    let prompt = strings.next()?.ok()?;
    Some((prompt, serde_json::from_str(line[strings.byte_offset()..].trim_start().strip_prefix("->")?).ok()?))
}

impl fmt::Display for SavedGame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{MARK} {VERSION}\nseed: {}", Json::from(&*self.seed))?;
        let settings = [
            (!self.rolls.is_empty(), format!("rolls: {:?}", self.rolls)),
            (!self.arguments.is_empty(), format!("arguments: {}", Json::from(&*self.arguments))),
            (self.roll_dice, "roll-dice: true".to_owned()),
            (self.follow, "follow: true".to_owned()),
        ];
        settings.iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, line)| writeln!(out, "{line}"))?;
        writeln!(out)?;
        self.answers.iter().try_for_each(|(prompt, answer)| {
            writeln!(out, "{} -> {}", Json::from(&**prompt), Json::from(&**answer))
        })
    }
}
