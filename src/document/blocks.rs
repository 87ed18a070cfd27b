//! The block structure of a Markdown file.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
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

/// A line without its indent, quote markers and trailing spaces.
#[derive(Clone, Copy)]
pub struct TextLine<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Where the next line starts.
    pub next: usize,
}

impl TextLine<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The line that starts at `at`, if the text goes that far.
pub fn line_at(text: &str, at: usize) -> Option<TextLine<'_>> {
    let end: usize = (at < text.len()).then(|| line_end(text, at))?;
    let quoted: &str = &text[at..end];
    let mut line: &str = quoted.trim_start();
    // The `>` of a key such as `>=5 | far` is no quote marker.
    while let Some(rest) = line
        .strip_prefix('>')
        .filter(|rest| !rest.starts_with(|next: char| next == '=' || next.is_ascii_digit()))
    {
        line = rest.trim_start();
    }
    Some(TextLine { text: line.trim_end(), start: end - line.len(), next: end + 1 })
}

/// A block that matters to the tables around it.
pub struct Landmark {
    pub bytes: Range<usize>,
    pub role: Role,
}

pub enum Role {
    /// Code, where a table is only an example.
    Hidden,
    Heading {
        level: usize,
    },
    /// `first` is the first item's number, if they are numbered.
    List {
        first: Option<u64>,
        items: Vec<Range<usize>>,
    },
}

/// In order of their starts. An unclosed fence hides nothing.
pub fn landmarks(text: &str) -> Vec<Landmark> {
    // An item's text includes the lists inside it, so depth multiplies the work.
    const DEEPEST_LIST: usize = 6;
    let mut found: Vec<Landmark> = Vec::new();
    let mut open_lists: Vec<usize> = Vec::new();
    let mut fence: Option<Fence> = None;
    for (event, bytes) in events(text) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => fence = Some(Fence::new(text, &bytes)),
            Event::Text(_) => {
                fence.iter_mut().for_each(|fence| fence.code_end = fence.code_end.max(bytes.end))
            }
            Event::End(TagEnd::CodeBlock) if fence.take().is_none_or(|fence| fence.is_closed(text)) => {
                found.push(Landmark { bytes, role: Role::Hidden });
            }
            Event::Start(Tag::Heading { level, .. }) => {
                found.push(Landmark { bytes, role: Role::Heading { level: level as usize } });
            }
            Event::Start(Tag::List(first)) => {
                open_lists.push(found.len());
                if open_lists.len() <= DEEPEST_LIST {
                    found.push(Landmark { bytes, role: Role::List { first, items: Vec::new() } });
                }
            }
            Event::End(TagEnd::List(_)) => _ = open_lists.pop(),
            Event::Start(Tag::Item) if open_lists.len() <= DEEPEST_LIST => {
                if let Some(Role::List { items, .. }) = open_lists.last().map(|&list| &mut found[list].role) {
                    items.push(bytes);
                }
            }
            _ => {}
        }
    }
    found
}
