//! A section of a book, wrapped to a terminal and with its emphasis.

use super::{Palette, style};
use anstyle::Style;
use tablescript::Passage;
use tablescript::present::visible;

const WIDEST: usize = 80;
const GLUE: &str = "\u{a0}";

/// So that a line breaks between trackers, unless one is long.
fn unbroken(status: &str) -> String {
    let glued =
        |tracker: &str| if tracker.len() <= 24 { tracker.replace(' ', GLUE) } else { tracker.to_owned() };
    status.split(" · ").map(glued).collect::<Vec<String>>().join(&format!("{GLUE}· "))
}

pub fn draw(passage: &Passage, width: usize, palette: Palette) -> String {
    let paint = |style: Style, text: &str| {
        let lines = text
            .split('\n')
            .map(|line| palette.paint(style, &visible(&line.replace('\t', "    "))).into_owned());
        lines.collect::<Vec<String>>().join("\n")
    };
    let runs = passage.runs.iter().map(|run| {
        let style = if run.is_bold { style::STRONG } else { Style::new() };
        paint(if run.is_italic { style.italic() } else { style }, &run.text)
    });
    let [changes, status, ending] = passage.footnotes();
    let blocks = [
        passage.title.as_ref().map(|title| paint(style::NAME.bold(), title)),
        Some(runs.collect::<String>()).filter(|text| !text.is_empty()),
        changes.map(|told| paint(style::WARNING, &told)),
        status.map(|told| paint(style::FAINT, &format!("[{}]", unbroken(&told)))),
        ending.map(|told| paint(style::STRONG, &told)),
    ];
    let wrapped = |line: &str| {
        let inside = line.trim_start();
        let indent = " ".repeat(line.len() - inside.len() + if inside.starts_with("- ") { 2 } else { 0 });
        textwrap::fill(line, textwrap::Options::new(width.min(WIDEST)).subsequent_indent(&indent))
            .replace(GLUE, " ")
            + "\n"
    };
    blocks
        .iter()
        .flatten()
        .map(|block| "\n".to_owned() + &block.lines().map(wrapped).collect::<String>())
        .collect()
}
