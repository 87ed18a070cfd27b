//! The format of a case file.
//!
//! ```text
//! # A comment.
//! == the name of a case, which holds the checks below it
//! | table coin :> <<heads tails>>;       definitions for each later check of the case
//! file notes.md                          a file for each later check, whose lines follow
//! > ## Weather
//! 1 + 1 ==> 2                            what is printed, then the result in source form
//! 1 / 0 !!> zero && :1:5                 an error whose message has each part
//! d2 %%> 1: 1/2; 2: 1/2; mean: 3/2       odds, as `odds.rs` describes
//! [rolls 2] coin() ==> "tails"           these draws are made, and no others; `[rolls any]` allows all
//! [types x|3] input() ==> …              the player's answers
//! [run notes.md] ==> …                   runs a file
//! ```
//!
//! `⏎` stands for a line break. Code may also take several lines, the last of which has the arrow.

use crate::support::enumerate::IMPOSSIBLE_ROLL;
use crate::support::world::World;
use tablescript::Engine;

#[derive(Clone)]
pub enum Expected {
    Result(String),
    Error(Vec<String>),
    Odds(String),
}

#[derive(Clone)]
pub struct Check {
    pub name: String,
    pub line: usize,
    pub definitions: String,
    pub files: Vec<(String, String)>,
    pub code: String,
    /// `None` leaves the draws to the seed.
    pub rolls: Option<Vec<i128>>,
    pub answers: Vec<String>,
    pub script: Option<String>,
    pub expected: Expected,
}

impl Check {
    /// An engine that refuses any draw beyond the check's own.
    pub fn set_up(&self) -> (World, Engine) {
        let world = World::default();
        self.files.iter().for_each(|(path, text)| world.save(path, text.as_str()));
        self.answers.iter().for_each(|answer| world.will_type(answer));
        let mut engine = world.engine();
        if let Some(rolls) = self.rolls.as_ref().filter(|_| !matches!(self.expected, Expected::Odds(_))) {
            engine.supply_rolls(rolls.iter().copied().chain([IMPOSSIBLE_ROLL]));
        }
        (world, engine)
    }

    fn named(name: &str) -> Check {
        Check {
            name: name.to_owned(),
            line: 0,
            definitions: String::new(),
            files: Vec::new(),
            code: String::new(),
            rolls: Some(Vec::new()),
            answers: Vec::new(),
            script: None,
            expected: Expected::Error(Vec::new()),
        }
    }

    fn with_code(mut self, mut code: &str) -> Check {
        while let Some((setting, rest)) = code.strip_prefix('[').and_then(|code| code.split_once(']')) {
            match setting.split_once(' ') {
                Some(("rolls", "any")) => self.rolls = None,
                Some(("rolls", rolls)) => {
                    self.rolls = Some(rolls.split(' ').map(|roll| roll.parse().expect("a roll")).collect())
                }
                Some(("types", answers)) => self.answers = answers.split('|').map(str::to_owned).collect(),
                Some(("run", path)) => self.script = Some(path.to_owned()),
                _ => break,
            }
            code = rest.trim_start();
        }
        Check { code: code.replace('⏎', "\n"), ..self }
    }
}

fn split_at_arrow(line: &str) -> Option<(&str, Expected)> {
    let split = |arrow: &str| line.split_once(arrow).map(|(code, rest)| (code.trim_end(), rest.trim()));
    if let Some((code, result)) = split(" ==>") {
        return Some((code, Expected::Result(result.replace('⏎', "\n"))));
    }
    if let Some((code, parts)) = split(" !!> ") {
        return Some((code, Expected::Error(parts.split(" && ").map(str::to_owned).collect())));
    }
    split(" %%> ").map(|(code, odds)| (code, Expected::Odds(odds.to_owned())))
}

pub fn parse(text: &str) -> Vec<Check> {
    let (mut checks, mut case, mut unfinished) = (Vec::new(), Check::named(""), String::new());
    for (index, line) in text.lines().enumerate() {
        if let Some(name) = line.strip_prefix("== ") {
            assert!(unfinished.is_empty(), "code before line {} has no arrow", index + 1);
            case = Check::named(name);
        } else if let Some(definition) = line.strip_prefix("| ") {
            case.definitions += &format!("{definition}\n");
        } else if let Some(path) = line.strip_prefix("file ") {
            case.files.push((path.to_owned(), String::new()));
        } else if let Some(contents) = line.strip_prefix("> ").or((line == ">").then_some("")) {
            case.files.last_mut().expect("a `file` line comes first").1 += &format!("{contents}\n");
        } else if line.is_empty() || line.starts_with("# ") {
            continue;
        } else if let Some((code, expected)) = split_at_arrow(line) {
            let code = std::mem::take(&mut unfinished) + code;
            checks.push(Check { line: index + 1, expected, ..case.clone() }.with_code(&code));
        } else {
            unfinished += &format!("{line}\n");
        }
    }
    assert!(unfinished.is_empty(), "the last code has no arrow");
    checks
}
