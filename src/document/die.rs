//! Dice as headers and headings state them: `1D100`, `2W6`, `d12 + d8`, `2d6 + charisma`.

use super::keys::narrow;
use super::names::typeable;
use crate::dice::{self, Dice};
use crate::source::slug;
use std::ops::Range;

/// No heading or header is longer, and it bounds the work of looking for dice.
pub const LONGEST_TEXT: usize = 600;
/// Options that every table takes, so no parameter may have their names.
const OPTIONS: [&str; 4] = ["at", "plus", "except", "where"];

#[derive(Clone, Debug)]
pub struct Die {
    /// In our notation, without the parameters.
    pub dice: String,
    /// Each with its sign.
    pub parameters: Vec<(char, String)>,
    pub min: Option<i64>,
    pub max: Option<i64>,
}

impl Die {
    pub fn new(notation: &str) -> Option<Die> {
        let dice: Dice = dice::parse(notation).ok()?;
        let (min, max) = (dice.min().ok()?, dice.max().ok()?);
        let (min, max) = (min.and_then(|min| min.small()), max.and_then(|max| max.small()));
        Some(Die { dice: notation.to_owned(), parameters: Vec::new(), min, max })
    }

    /// The sides, if this is one plain die.
    pub fn sides(&self) -> Option<i64> {
        match self.dice.strip_prefix('1').unwrap_or(&self.dice).strip_prefix('d')? {
            "%" => Some(100),
            sides => sides.parse().ok(),
        }
    }

    /// `dice` with this die's parameters added.
    pub fn with_parameters(&self, dice: &str) -> String {
        self.parameters.iter().fold(dice.to_owned(), |sum, (sign, name)| format!("{sum} {sign} {name}"))
    }
}

/// The dice in a text, and the text without them.
pub struct Stated {
    pub dice: Vec<Die>,
    pub rest: String,
}

/// `text` in our notation, if it is dice and nothing else.
pub fn notation(text: &str) -> Option<String> {
    let text: String = respell(text.trim());
    let has_die: bool = word_starts(&text).any(|at| term_length(&text[at..]).is_some());
    (has_die && dice::parse(&text).is_ok()).then_some(text)
}

pub fn find(text: &str) -> Option<Stated> {
    if text.len() > LONGEST_TEXT || !(text.contains(char::is_numeric) || text.contains(['%', 'F'])) {
        return None;
    }
    let spelt: String = respell(text);
    let mut stated = Stated { dice: Vec::new(), rest: String::new() };
    let mut done: usize = 0;
    for start in word_starts(&spelt) {
        if start >= done
            && let Some((die, length)) = read_sum(&spelt[start..])
        {
            let Range { start, end } = with_brackets(&spelt, start..start + length);
            stated.rest.push_str(spelt.get(done..start).unwrap_or(""));
            stated.dice.push(die);
            done = end;
        }
    }
    stated.rest.push_str(&spelt[done..]);
    let words: String = stated.rest.split_whitespace().collect::<Vec<&str>>().join(" ");
    let words: &str = words.trim_matches([' ', '-', ':', '+', ',', '*']);
    let in_brackets: Option<&str> = words.strip_prefix('(').and_then(|inside| inside.strip_suffix(')'));
    stated.rest = in_brackets.unwrap_or(words).to_owned();
    (!stated.dice.is_empty()).then_some(stated)
}

fn with_brackets(text: &str, bytes: Range<usize>) -> Range<usize> {
    let enclosed: bool =
        text[..bytes.start].ends_with(['(', '[']) && text[bytes.end..].starts_with([')', ']']);
    if enclosed { bytes.start - 1..bytes.end + 1 } else { bytes }
}

fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices()
        .filter(|&(at, letter)| letter.is_ascii_alphanumeric() && !text[..at].ends_with(is_spaced_letter))
        .map(|(at, _)| at)
}

/// A letter or digit of a script that puts spaces between its words.
fn is_spaced_letter(letter: char) -> bool {
    letter.is_alphanumeric() && letter < '\u{2e80}'
}

/// Rewrites the die letters of other languages, `d00` and full-width forms, so that `dice` reads them.
fn respell(text: &str) -> String {
    let narrowed: String = text.chars().map(narrow).collect();
    let mut spelt: String = String::with_capacity(narrowed.len());
    for run in narrowed.split_inclusive(|letter: char| !is_spaced_letter(letter) && letter != '%') {
        let word: &str = run.trim_end_matches(|letter: char| !is_spaced_letter(letter) && letter != '%');
        spelt.push_str(respell_word(word).as_deref().unwrap_or(word));
        spelt.push_str(&run[word.len()..]);
    }
    spelt
}

fn respell_word(word: &str) -> Option<String> {
    let after_count: &str = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let count: &str = &word[..word.len() - after_count.len()];
    let letter: char = after_count.chars().next()?;
    let sides: &str = match &after_count[letter.len_utf8()..] {
        "00" => "100",
        "000" => "1000",
        sides => sides,
    };
    let is_usual: bool = ["4", "6", "8", "10", "12", "20", "66", "100", "%"].contains(&sides);
    let is_number: bool = !sides.is_empty() && sides.bytes().all(|byte| byte.is_ascii_digit());
    match letter {
        'd' | 'D' | 'w' | 'W' if is_usual || is_number => Some(format!("{count}d{sides}")),
        'k' | 'K' | 't' | 'T' | 'к' | 'К' | 'д' | 'Д' if is_usual => Some(format!("{count}d{sides}")),
        _ => None,
    }
}

fn term_length(text: &str) -> Option<usize> {
    // `Z4` is far more often a zone than a die, and a hyphen after dice starts a word.
    let word: &str = text.split(|letter: char| !letter.is_ascii() || letter == '-').next()?;
    let (_, length) = dice::scan(word).filter(|_| !text.starts_with('Z'))?.ok()?;
    (!text[length..].starts_with(is_spaced_letter)).then_some(length)
}

/// Dice with whatever is added to them, and the length of it all.
fn read_sum(text: &str) -> Option<(Die, usize)> {
    let mut end: usize = term_length(text)?;
    let mut dice: String = text[..end].to_owned();
    let mut parameters: Vec<(char, String)> = Vec::new();
    while let Some(sign) = text[end..].trim_start().chars().next().filter(|sign| "+-×*".contains(*sign)) {
        let operand: &str = text[end..].trim_start()[sign.len_utf8()..].trim_start();
        let start: usize = text.len() - operand.len();
        let digits: usize = operand.bytes().take_while(u8::is_ascii_digit).count();
        // In `d20 - 100 things`, the dash only parts the die from a title.
        let is_number: bool = digits > 0
            && !operand[digits..].starts_with(is_spaced_letter)
            && (sign != '-'
                || start == end + 1
                || !operand[digits..].trim_start().starts_with(char::is_alphabetic));
        if let Some(length) = term_length(operand).or(is_number.then_some(digits)) {
            dice.push_str(&text[end..start + length].replace('×', "*"));
            end = start + length;
        } else if let Some((name, length)) = parameter(operand, sign)
            && !parameters.iter().any(|(_, earlier)| *earlier == name)
        {
            parameters.push((sign, name));
            end = start + length;
        } else {
            break;
        }
    }
    Some((Die { parameters, ..Die::new(&dice)? }, end))
}

/// The name that `text` starts with: up to three words if they end the phrase, else one.
fn parameter(text: &str, sign: char) -> Option<(String, usize)> {
    let phrase: &str =
        text.split(|letter: char| !letter.is_alphanumeric() && !" '’_.".contains(letter)).next()?.trim_end();
    let first_word: &str = phrase.split([' ', '.']).next()?;
    // `d6 - Forest animals` is a title, and `d6 - luck` or `d6 - STR` a subtraction.
    let is_title: bool =
        first_word.starts_with(char::is_uppercase) && first_word.ends_with(char::is_lowercase);
    if !text.starts_with(char::is_alphabetic) || !(sign == '+' || (sign == '-' && !is_title)) {
        return None;
    }
    let written: &str = if phrase.split(' ').count() <= 3 { phrase } else { first_word };
    let name: String = slug(written);
    let is_taken: bool = OPTIONS.contains(&name.as_str()) || typeable(name.clone()) != name;
    Some((if is_taken { format!("bonus-{name}") } else { name }, written.len()))
}
