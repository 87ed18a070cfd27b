//! The block structure of a Markdown file.

use crate::printed::cell::inline::OPTIONS;
use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, Parser, Tag, TagEnd};
use std::borrow::Cow;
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

/// The text from `start` on, with places in the whole of it.
pub fn events(text: &str, start: usize) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let events = Parser::new_ext(&text[start..], OPTIONS).into_offset_iter();
    events.map(move |(event, bytes)| (event, bytes.start + start..bytes.end + start))
}

/// As [`events`]. A reference such as `[Hall]` that nothing defines is a link too, if `address` gives it one.
pub fn events_with_references(
    text: &str,
    start: usize,
    address: impl Fn(&str) -> Option<String>,
) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let define = move |link: BrokenLink<'_>| Some((address(&link.reference)?.into(), "".into()));
    let events = Parser::new_with_broken_link_callback(&text[start..], OPTIONS, Some(define));
    events.into_offset_iter().map(move |(event, bytes)| (event, bytes.start + start..bytes.end + start))
}

pub fn line_start(text: &str, at: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |end| end + 1)
}

/// The end of the line that holds `at`, before its `\n`.
pub fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

/// A fenced block.
pub struct Fence {
    pub opening: Range<usize>,
    /// What follows the opening marks.
    pub info: String,
    /// Its code, less the margin of any quote or list.
    pub code: Vec<Range<usize>>,
    pub is_closed: bool,
}

impl Fence {
    /// The lines between the fences.
    pub fn inside(&self, text: &str) -> Range<usize> {
        let start = text.len().min(self.opening.end + 1);
        start..self.code.iter().fold(start, |end, piece| end.max(piece.end))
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

/// Both in order of their starts.
#[derive(Default)]
pub struct Structure {
    pub landmarks: Vec<Landmark>,
    pub fences: Vec<Fence>,
}

/// An unclosed fence hides nothing: what follows it is read as if it were not there.
pub fn structure(text: &str) -> Structure {
    // Each costs a pass over the rest of the text.
    const MOST_UNCLOSED: usize = 20;
    let text = &*with_plain_bullets(text);
    let mut found = Structure::default();
    let mut start = body_start(text);
    for _ in 0..MOST_UNCLOSED {
        match found.read_to_unclosed_fence(text, start) {
            Some(resumed) => start = resumed,
            None => break,
        }
    }
    found
}

/// Text that is pasted has `•` for a bullet, or a no-break space after one. Each gives way to as many plain bytes.
fn with_plain_bullets(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || !text.lines().any(has_pasted_bullet) {
        return Cow::Borrowed(text);
    }
    let plain = |line: &str| match has_pasted_bullet(line) {
        true if line.trim_start().starts_with('•') => line.replacen('•', "-  ", 1),
        true => line.replacen('\u{a0}', "  ", 1),
        false => line.to_owned(),
    };
    text.split_inclusive('\n').map(plain).collect()
}

fn has_pasted_bullet(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t']);
    let marked = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    line.starts_with("• ")
        || marked.strip_prefix(['-', '*', '+', '.', ')']).is_some_and(|rest| rest.starts_with('\u{a0}'))
}

impl Structure {
    /// Gives the place after the opening of such a fence, if there is one.
    fn read_to_unclosed_fence(&mut self, text: &str, start: usize) -> Option<usize> {
        // An item's text includes the lists inside it, so depth multiplies the work.
        const DEEPEST_LIST: usize = 6;
        let found = &mut self.landmarks;
        let mut open_lists: Vec<usize> = Vec::new();
        let mut open_fence: Option<Fence> = None;
        for (event, bytes) in events(text, start) {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let opening = bytes.start..line_end(text, bytes.start);
                    open_fence =
                        Some(Fence { opening, info: info.to_string(), code: Vec::new(), is_closed: true });
                }
                Event::Text(_) if let Some(fence) = &mut open_fence => fence.code.push(bytes),
                Event::End(TagEnd::CodeBlock) => {
                    if let Some(fence) = open_fence.take() {
                        // The parser ends an open block without a word, so look for the fence after the code.
                        let inside = fence.inside(text);
                        let is_closed =
                            text.get(inside.end..bytes.end).is_some_and(|rest| rest.contains(['`', '~']));
                        self.fences.push(Fence { is_closed, ..fence });
                        if !is_closed {
                            return Some(inside.start);
                        }
                    }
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
                    if let Some(Role::List { items, .. }) =
                        open_lists.last().map(|&list| &mut found[list].role)
                    {
                        items.push(bytes);
                    }
                }
                _ => {}
            }
        }
        None
    }
}
