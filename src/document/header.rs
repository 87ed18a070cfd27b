//! What a column's header says about the column.

use super::die::{self, Die, Stated};
use crate::source::slug;

const ROLL_WORDS: [&str; 30] = [
    "roll",
    "rolls",
    "rolled",
    "die",
    "dice",
    "throw",
    "wurf",
    "würfel",
    "würfelwurf",
    "dé",
    "dés",
    "jet",
    "tirage",
    "lancer",
    "tirada",
    "dado",
    "dados",
    "dadi",
    "tiro",
    "rolagem",
    "worp",
    "rzut",
    "kość",
    "slag",
    "tärning",
    "бросок",
    "кубик",
    "出目",
    "ダイス",
    "骰子",
];
const FILLERS: [&str; 15] = [
    "résultat",
    "du",
    "des",
    "resultado",
    "del",
    "ergebnis",
    "result",
    "results",
    "total",
    "range",
    "value",
    "number",
    "of",
    "the",
    "de",
];
const WEIGHT_WORDS: [&str; 6] = ["weight", "weights", "weighting", "gewicht", "poids", "peso"];
const UNITS: [&str; 13] =
    ["lb", "lbs", "pounds", "kg", "g", "oz", "st", "stone", "tons", "coins", "cn", "slots", "bulk"];
const PRICE_WORDS: [&str; 7] = ["cost", "price", "preis", "kosten", "prix", "coût", "precio"];
const STEP_WORDS: [&str; 17] = [
    "level",
    "levels",
    "lvl",
    "tier",
    "rank",
    "score",
    "cr",
    "xp",
    "hd",
    "age",
    "stufe",
    "grad",
    "niveau",
    "nivel",
    "nível",
    "livello",
    "レベル",
];

#[derive(Clone, Debug)]
pub enum Header {
    /// A die, and the words beside it.
    Die(Die, String),
    /// `Roll` or the like.
    Roll,
    Blank,
    /// With its parameters.
    Weight(Vec<String>),
    /// A level or a price, whose numbers are never rolled.
    Scale,
    Other,
}

impl Header {
    pub fn read(text: &str) -> Header {
        if let Some(Stated { mut dice, rest }) = die::find(text) {
            // `d6, d6` or `d4/d6` does not say how the dice combine.
            let only: Option<Die> = dice.pop().filter(|_| dice.is_empty());
            let name: String = if is_roll(&slug(&rest)) { String::new() } else { rest };
            return only.map_or(Header::Roll, |die| Header::Die(die, name));
        }
        let (title, brackets): (&str, &str) = text.split_once('(').unwrap_or((text, ""));
        let name: String = slug(title);
        let has_word = |words: &[&str]| -> bool { name.split('-').any(|word| words.contains(&word)) };
        if text.is_empty() {
            Header::Blank
        } else if is_roll(&name) || name.ends_with("-roll") || text.starts_with('🎲') {
            Header::Roll
        } else if WEIGHT_WORDS.contains(&name.as_str()) {
            weight_parameters(brackets).map_or(Header::Other, Header::Weight)
        } else if has_word(&STEP_WORDS) || has_word(&PRICE_WORDS) {
            Header::Scale
        } else {
            Header::Other
        }
    }

    /// Whether it says that its column is rolled on.
    pub fn is_rolled(&self) -> bool {
        matches!(self, Header::Die(..) | Header::Roll)
    }

    /// Whether it says that and nothing else, unlike `Damage (d6)`.
    pub fn is_only_rolled(&self) -> bool {
        matches!(self, Header::Roll) || matches!(self, Header::Die(_, name) if name.is_empty())
    }
}

pub fn is_price(text: &str) -> bool {
    slug(text).split('-').any(|word| PRICE_WORDS.contains(&word))
}

pub fn mentions_rolling(text: &str) -> bool {
    slug(text)
        .split('-')
        .any(|word| ROLL_WORDS.contains(&word) || word.starts_with("random") || word == "rolling")
}

/// Whether a header that is not `Weight` seems to mean the same.
pub fn is_chance(text: &str) -> bool {
    text == "%" || ["chance", "probability", "odds", "frequency", "likelihood"].contains(&slug(text).as_str())
}

fn is_roll(name: &str) -> bool {
    name.split('-').any(|word| ROLL_WORDS.contains(&word))
        && name.split('-').all(|word| ROLL_WORDS.contains(&word) || FILLERS.contains(&word))
}

/// `None` where the brackets hold a unit, as in `Weight (lb.)`.
fn weight_parameters(brackets: &str) -> Option<Vec<String>> {
    let names: Vec<String> = brackets.split([',', ';']).map(slug).filter(|name| !name.is_empty()).collect();
    let is_unit = |name: &String| -> bool { UNITS.contains(&name.strip_prefix("in-").unwrap_or(name)) };
    (!names.iter().any(is_unit)).then_some(names)
}
