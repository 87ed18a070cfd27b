//! The keys of rows: `3`, `01-05`, `12+`, `3 or less`, `1, 3, 5`.

use super::words::{AND, FROM, LESS, MONTHS, MORE, NATURAL, OR_LESS, OR_MORE, PREFACES, TO, UP_TO};
use smallvec::{SmallVec, smallvec};

pub const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
const FACES: [char; 6] = ['⚀', '⚁', '⚂', '⚃', '⚄', '⚅'];
const LONGEST_KEY: usize = 400;

/// `None` is an open end. A reversed range stays reversed, so that it can be reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyRange {
    pub low: Option<i64>,
    pub high: Option<i64>,
}

/// A key as written, before its column decides what a zero means.
#[derive(Clone, Debug, Default)]
pub struct Key {
    pub ranges: SmallVec<[KeyRange; 1]>,
    /// Written `00` or `000`.
    pub double_zero: bool,
}

impl Key {
    /// The first number written.
    pub fn first(&self) -> Option<i64> {
        self.ranges.first().and_then(|range| range.low.or(range.high))
    }

    /// The last number written, unless it is the zero of `96-00`, which ends its die.
    pub fn last(&self) -> Option<i64> {
        let range: &KeyRange = self.ranges.last()?;
        range.high.or(range.low).filter(|&last| last != 0 || range.low <= Some(0))
    }
}

/// The ASCII twin of a full-width letter, a dash, or a digit of another script.
pub fn narrow(letter: char) -> char {
    let digit = |zero: char| -> char { char::from(b'0' + (letter as u32 - zero as u32) as u8) };
    match letter {
        '\u{660}'..='\u{669}' => digit('\u{660}'),
        '\u{6f0}'..='\u{6f9}' => digit('\u{6f0}'),
        '\u{966}'..='\u{96f}' => digit('\u{966}'),
        '⚀'..='⚅' => digit('\u{267f}'),
        '！'..='～' => char::from_u32(letter as u32 - 0xfee0).unwrap_or(letter),
        '‐'..='―' | '−' | '﹘' | '﹣' | '─' => '-',
        _ => letter,
    }
}

pub fn is_footnote_mark(letter: char) -> bool {
    "*†‡§※".contains(letter) || (!letter.is_ascii() && SUPERSCRIPTS.contains(&letter))
}

/// Reads a cell as a key. A blank or dashes give a key with no ranges.
pub fn parse(text: &str) -> Option<Key> {
    if text.len() > LONGEST_KEY {
        return None;
    }
    // Plain numbers and dice, the commonest first cells, need none of the work below.
    if let (Some(b'1'..=b'9'), Ok(only)) = (text.bytes().next(), text.parse::<i32>()) {
        let only = Some(only.into());
        return Some(Key { ranges: smallvec![KeyRange { low: only, high: only }], double_zero: false });
    }
    if let [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..] = text.as_bytes() {
        return None;
    }
    if !text.chars().any(|letter| letter.is_numeric() || FACES.contains(&letter)) {
        return text.chars().all(|letter| matches!(narrow(letter), '-' | ' ')).then(Key::default);
    }
    // A score with its modifier, as in `14 (+2)`.
    if text.starts_with(char::is_numeric)
        && text.split_once('(').is_some_and(|(_, rest)| rest.starts_with(['+', '-', '−', '–']))
    {
        return None;
    }
    let squeezed: String = squeeze(&text[preface_length(text)..])?;
    let mut reader = Reader { rest: &squeezed, double_zero: false };
    let mut ranges: SmallVec<[KeyRange; 1]> = smallvec![reader.range()?];
    while !reader.rest.is_empty() && !NATURAL.contains(&reader.rest) {
        reader.take(AND).then_some(())?;
        reader.take(AND);
        ranges.push(reader.range()?);
    }
    Some(Key { ranges, double_zero: reader.double_zero })
}

/// The length of the words before a key, as in `Nat. 20` or `On a 1`. It is 0 if no number follows them.
pub fn preface_length(text: &str) -> usize {
    const MOST_WORDS: usize = 5;
    let mut rest = text;
    for count in 0..=MOST_WORDS {
        if rest.starts_with(|first: char| first.is_ascii_digit()) {
            let length = text.len() - rest.len();
            // `A 1` is a place on a map, and `A 20 foot pit` is prose.
            let is_one_word = count == 1 && !is_natural(&text[..length]);
            return if is_one_word { 0 } else { length };
        }
        let after = |word: &&str| {
            let after = rest.get(word.len()..).filter(|_| rest[..word.len()].eq_ignore_ascii_case(word))?;
            (!after.starts_with(char::is_alphabetic)).then(|| after.trim_start_matches([' ', '.', '*', '_']))
        };
        let Some(later) = PREFACES.iter().find_map(after) else { break };
        rest = later;
    }
    0
}

/// Whether a key is for the face of the die, and not for the total.
pub fn is_natural(key: &str) -> bool {
    let mut words = key.split(|letter: char| !letter.is_alphabetic());
    key.len() > 3 && words.any(|word| NATURAL.iter().any(|natural| word.eq_ignore_ascii_case(natural)))
}

/// Lower case without spaces or decoration. Two numbers with only a space between are no key.
fn squeeze(text: &str) -> Option<String> {
    let mut squeezed: String = String::with_capacity(text.len());
    let mut parted: bool = false;
    for letter in text.chars().map(narrow) {
        if letter.is_whitespace() || is_footnote_mark(letter) || "()[]\u{200b}\u{2060}".contains(letter) {
            parted = true;
            continue;
        }
        if parted && letter.is_ascii_digit() && squeezed.ends_with(|before: char| before.is_ascii_digit()) {
            return None;
        }
        parted = false;
        if letter.is_ascii() {
            squeezed.push(letter.to_ascii_lowercase())
        } else {
            squeezed.extend(letter.to_lowercase())
        }
    }
    // A spreadsheet may keep a range from becoming a date as `'1-3` or `="1-3"`.
    let bare: &str = squeezed.strip_prefix("=\"").unwrap_or(&squeezed).trim_matches(['\'', '"']);
    let bare: &str = bare.strip_suffix(['.', ':']).or(bare.strip_suffix(".0")).unwrap_or(bare);
    // The `de` of `de 1 à 3` and its like.
    let opened: Option<&str> =
        ["de", "da", "von", "od", "от"].iter().find_map(|word| bare.strip_prefix(word));
    let is_range =
        |rest: &&str| -> bool { rest.starts_with(char::is_numeric) && rest.contains(char::is_alphabetic) };
    let bare: &str = opened.filter(is_range).unwrap_or(bare);
    Some(if bare.contains('-') { bare.replace('%', "") } else { bare.to_owned() })
}

struct Reader<'a> {
    rest: &'a str,
    double_zero: bool,
}

impl Reader<'_> {
    fn take(&mut self, words: &[&str]) -> bool {
        // Most differ in their first byte, which is far quicker to compare.
        let starts =
            |word: &&&str| word.bytes().next() == self.rest.bytes().next() && self.rest.starts_with(*word);
        let longest = words.iter().filter(starts).map(|word| word.len()).max();
        longest.inspect(|&length| self.rest = &self.rest[length..]).is_some()
    }

    /// Takes one of `marks`, or a conjunction and one of `words`.
    fn open_end(&mut self, marks: &[&str], words: &[&str]) -> bool {
        let before = self.rest;
        let is_open: bool = self.take(marks)
            || AND.iter().filter_map(|conjunction| before.strip_prefix(conjunction)).any(|rest| {
                self.rest = rest;
                self.take(words)
            });
        if !is_open {
            self.rest = before;
        }
        is_open
    }

    fn bound(&mut self, words: &[(&str, i64)]) -> Option<i64> {
        words.iter().find(|(word, _)| self.take(&[word])).map(|(_, step)| *step)
    }

    fn range(&mut self) -> Option<KeyRange> {
        if !self.rest.starts_with(|first: char| first.is_ascii_digit()) {
            if let Some(step) = self.bound(UP_TO) {
                return Some(KeyRange { low: None, high: Some(self.number()? + step) });
            }
            if let Some(step) = self.bound(FROM) {
                return Some(KeyRange { low: Some(self.number()? + step), high: None });
            }
        }
        let low: i64 = self.number()?;
        let after_low: &str = self.rest;
        // After a number that is not negative, `--` is a typed dash and not a minus.
        let has_dash: bool = (low >= 0 && self.take(&["--", "---"])) || self.take(TO);
        let high: Option<i64> = if has_dash { self.number() } else { None };
        if high.is_none() {
            self.rest = after_low;
        }
        Some(if !self.rest.is_empty() && self.open_end(OR_MORE, MORE) {
            KeyRange { low: Some(low), high: None }
        } else if high.is_none() && !self.rest.is_empty() && self.open_end(OR_LESS, LESS) {
            KeyRange { low: None, high: Some(low) }
        } else {
            KeyRange { low: Some(low), high: high.or(Some(low)) }
        })
    }

    /// Up to 15 digits, so that sums of keys cannot overflow.
    fn number(&mut self) -> Option<i64> {
        let sign: i64 = if self.rest.starts_with('-') { -1 } else { 1 };
        self.take(&["-", "+"]);
        let digits: &str = leading_digits(self.rest);
        let mut value: i64 = digits.parse().ok().filter(|_| digits.len() <= 15)?;
        self.double_zero |= value == 0 && digits.len() > 1;
        self.rest = &self.rest[digits.len()..];
        // `1,000` is one number, and `99,100` is two.
        if let Some(group) = self.rest.strip_prefix(',').map(leading_digits).filter(|group| group.len() == 3)
            && let Ok(units) = group.parse::<i64>()
            && digits.len() <= 3
            && (group.starts_with('0') || !(1..=20).contains(&(units - value)))
        {
            value = value * 1000 + units;
            self.rest = &self.rest[4..];
        }
        Some(sign * value)
    }
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// Whether `text` is what a spreadsheet makes of a range such as `1-3`.
pub fn is_date(text: &str) -> bool {
    let parts: Vec<&str> = text
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|part| !part.is_empty())
        .take(8)
        .collect();
    let is_number = |part: &str| -> bool { part.bytes().all(|byte| byte.is_ascii_digit()) };
    let is_month = |part: &str| -> bool {
        part.len() <= 9 && MONTHS.iter().any(|month| part.to_lowercase().starts_with(month))
    };
    match parts[..] {
        [one] => one.contains('月') && one.starts_with(|first: char| first.is_ascii_digit()),
        [day, month] if is_number(day) && is_number(month) => text.contains('/'),
        [first, second] | [first, second, _] if is_month(first) || is_month(second) => {
            is_number(first) || is_number(second)
        }
        [first, second, third, ..] => {
            [first, second, third].into_iter().all(is_number) && (text.contains(':') || !text.contains(' '))
        }
        _ => false,
    }
}
