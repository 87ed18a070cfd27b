//! Text made safe and short, and counts.

use crate::engine::Value;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The text on one line, with control characters spelt as escapes so that they cannot steer a terminal.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let turns_text_round: bool = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if letter.is_control() || turns_text_round || matches!(letter, '\u{fffe}' | '\u{ffff}') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// The text made [`visible`], or as much of that as fits in `width` columns with a final `…`.
pub fn shorten(text: &str, width: usize) -> String {
    let text = visible(text);
    if text.width() <= width {
        return text;
    }
    let mut used: usize = 0;
    let kept = text.graphemes(true).take_while(|grapheme| {
        used += grapheme.width();
        used < width
    });
    kept.chain(["…"]).collect()
}

/// A user's text, fit to be quoted in a message.
pub fn excerpt(text: &str) -> String {
    shorten(text, 80)
}

/// A result as a person reads it, without its bold.
pub fn words(value: &Value) -> String {
    value.0.words()
}

/// An entry with its lines joined, to serve as a title.
pub fn one_line(entry: &str) -> String {
    entry.trim().lines().map(str::trim).collect::<Vec<&str>>().join(" ")
}

/// The spaces that make `text` up to `width` columns.
pub fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

/// A number with commas between its thousands.
pub fn thousands(number: u64) -> String {
    match number {
        0..1_000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1_000), number % 1_000),
    }
}

/// `1 table` or `2 tables`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count as u64), if count == 1 { "" } else { "s" })
}
