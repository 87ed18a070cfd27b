//! A tape's draws in order, as text. Places depend on where each file was loaded, so they cannot be stored.

use super::Rolls;
use crate::number::Number;
use std::collections::VecDeque;
use std::fmt;

/// It is written `2 11 3,4,6 c1`: a word for each draw, and then `c` with the position of each loose column.
#[derive(Default)]
pub struct Script {
    draws: VecDeque<Vec<Number>>,
    pub(super) loose_columns: Vec<usize>,
}

impl Rolls {
    pub fn script(&self) -> Script {
        let mut loose_columns: Vec<usize> = self.loose_columns.values().copied().collect();
        loose_columns.sort_unstable();
        Script { draws: self.draws.values().map(|(_, came)| came.clone()).collect(), loose_columns }
    }
}

impl Script {
    pub fn read(text: &str) -> Option<Script> {
        let mut script = Script::default();
        for word in text.split_whitespace() {
            match word.strip_prefix('c') {
                Some(column) => script.loose_columns.push(column.parse().ok()?),
                None => script.draws.push_back(
                    word.split_terminator(',')
                        .filter(|number| !number.is_empty())
                        .map(|number| Number::parse(number).ok()?)
                        .collect::<Option<_>>()?,
                ),
            }
        }
        Some(script)
    }

    /// There is none if it could not have come up.
    pub(super) fn next_draw(&mut self, asked: &str) -> Option<Vec<Number>> {
        let came = self.draws.pop_front()?;
        let end = |end: &str| Number::parse(end).ok().flatten();
        let fits = match (asked.split_once("..").and_then(|(low, high)| end(low).zip(end(high))), &came[..]) {
            (Some((low, high)), [only]) => only.is_integer() && (low..=high).contains(only),
            (Some(_), _) => false,
            (None, came) => came.len() == 1 || asked.starts_with(super::running::FACES),
        };
        fits.then_some(came)
    }
}

impl fmt::Display for Script {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |came: &Vec<Number>| {
            Some(came.iter().map(Number::to_string).collect::<Vec<String>>().join(","))
                .filter(|word| !word.is_empty())
                .unwrap_or(",".to_owned())
        };
        let words =
            self.draws.iter().map(word).chain(self.loose_columns.iter().map(|column| format!("c{column}")));
        out.write_str(&words.collect::<Vec<String>>().join(" "))
    }
}
