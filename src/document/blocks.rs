//! The block structure of a Markdown file.

use pulldown_cmark::{Event, Options, Parser};
use std::ops::Range;

/// Where the text after any YAML front matter starts. The parser's own option is not used, because
/// it would also hide whatever lies between two rules further down.
pub fn body_start(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else { return 0 };
    let mut end: usize = opening.len();
    let mut has_field: bool = false;
    for line in lines {
        end += line.len();
        if matches!(line.trim_end(), "---" | "...") {
            return if has_field { end } else { 0 };
        }
        if line.starts_with(['`', '~', '|']) {
            return 0;
        }
        has_field |= line.contains(':');
    }
    0
}

/// The parser's events, with ranges in the whole of `text`.
pub fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let start: usize = body_start(text);
    Parser::new_ext(&text[start..], Options::ENABLE_TABLES)
        .into_offset_iter()
        .map(move |(event, bytes)| (event, bytes.start + start..bytes.end + start))
}

/// The end of the line that holds `at`, before its `\n`.
pub fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// A fenced block, followed from its opening to its end.
pub struct Fence {
    pub opening: Range<usize>,
    /// Where the code seen so far ends.
    pub code_end: usize,
    end: usize,
}

impl Fence {
    pub fn new(text: &str, block: &Range<usize>) -> Fence {
        let opening: Range<usize> = block.start..line_end(text, block.start);
        Fence { code_end: text.len().min(opening.end + 1), opening, end: block.end }
    }

    /// The parser ends an open block without a word, so look for the fence after the code.
    pub fn is_closed(&self, text: &str) -> bool {
        text.get(self.code_end..self.end).is_some_and(|rest| rest.contains(['`', '~']))
    }
}
