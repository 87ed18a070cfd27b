//! A stretch of a page as runs of words, each with what parts it from the one before.

use super::Page;
use crate::formats::markdown::blocks;
use crate::printed::Cell;
use crate::printed::cell::inline::BLOCK_TAGS;
use crate::printed::cell::{self, Syntax};
use crate::source::SourceFile;
use pulldown_cmark::{Event, Tag, TagEnd};
use std::ops::Range;

pub struct Run {
    /// With any mark of its list.
    pub lead: String,
    pub bytes: Range<usize>,
    pub setting: Setting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Paragraph,
    /// The start of an item of a list.
    Item,
    Heading,
    Cell,
    /// The lines inside a fence.
    Code,
}

const PARAGRAPH: &str = "\n\n";
/// Each governs from the start of its line.
const TESTS: [&str; 4] = ["{if ", "{if\u{a0}", "{else", "{once}"];

impl Page {
    pub fn words(&self, bytes: Range<usize>) -> Cell {
        cell::read(&self.visible, bytes, Syntax::Markdown(&self.labels))
    }

    /// `file` is what it was read from. `breaks` says whether a paragraph's line that ends at some byte stays apart from the next.
    pub fn runs(&self, file: &SourceFile, within: Range<usize>, breaks: &dyn Fn(usize) -> bool) -> Vec<Run> {
        let text = &self.visible.text[..within.end];
        let (mut found, mut lead, mut run): (Vec<Run>, String, Option<Range<usize>>) = Default::default();
        // The next number of each open list, if it has numbers.
        let (mut lists, mut setting): (Vec<Option<u64>>, Setting) = (Vec::new(), Setting::Paragraph);
        for (event, bytes) in blocks::events(text, within.start) {
            let is_inline = match &event {
                Event::Start(tag) => is_style(tag.to_end()),
                Event::End(tag) => is_style(*tag),
                // The spaces that stand for a comment break no line.
                Event::HardBreak => text.get(bytes.clone()) != file.text.get(bytes.clone()),
                Event::Rule => false,
                Event::SoftBreak => {
                    let next = text[bytes.end..].trim_start_matches([' ', '\t', '>']);
                    !(TESTS.iter().any(|test| next.starts_with(test))
                        || run.as_ref().is_some_and(|run| callout_mark(text, run.start).is_some())
                        || lists.is_empty() && breaks(bytes.start))
                }
                _ => true,
            };
            if is_inline {
                // An escaped letter's bytes leave out its backslash.
                let start = bytes.start - usize::from(text[..bytes.start].ends_with('\\'));
                run = Some(run.map_or(start, |run| run.start)..bytes.end);
                continue;
            }
            if let Some(bytes) = run.take() {
                let pieces = match (&event, setting) {
                    (Event::End(TagEnd::HtmlBlock), _) => between_block_tags(text, bytes),
                    (_, Setting::Code) => vec![bytes],
                    _ => {
                        let words =
                            (bytes.start + mark_at(text, bytes.start, setting)).min(bytes.end)..bytes.end;
                        vec![words]
                    }
                };
                for (index, bytes) in pieces.into_iter().enumerate() {
                    let lead = if index == 0 { std::mem::take(&mut lead) } else { PARAGRAPH.to_owned() };
                    found.push(Run { lead, bytes, setting });
                }
                setting = if setting == Setting::Item { Setting::Paragraph } else { setting };
            }
            match event {
                Event::Start(Tag::Table(_)) => setting = Setting::Cell,
                Event::Start(Tag::CodeBlock(_)) => setting = Setting::Code,
                Event::Start(Tag::Heading { .. }) => setting = Setting::Heading,
                Event::End(TagEnd::Table | TagEnd::CodeBlock | TagEnd::Heading(_)) => {
                    (lead, setting) = (PARAGRAPH.to_owned(), Setting::Paragraph)
                }
                Event::End(TagEnd::TableCell) if lead.is_empty() => lead = " · ".to_owned(),
                Event::Start(Tag::List(first)) => lists.push(first),
                Event::End(TagEnd::List(_)) => {
                    lists.pop();
                    (lead, setting) = (PARAGRAPH.to_owned(), Setting::Paragraph);
                }
                Event::Start(Tag::Item) => {
                    let number = lists.last_mut().and_then(|next| next.replace((*next)? + 1));
                    let is_first = lead == PARAGRAPH
                        && lists.len() == 1
                        && found.last().is_some_and(|last| !last.lead.ends_with(' '));
                    let mark = number.map_or("-".to_owned(), |number| format!("{number}."));
                    let indent = "  ".repeat(lists.len().saturating_sub(1));
                    lead = format!("{}{indent}{mark} ", if is_first { PARAGRAPH } else { "\n" });
                    setting = Setting::Item;
                }
                Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock) => lead = PARAGRAPH.to_owned(),
                Event::HardBreak | Event::SoftBreak | Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                    lead = "\n".to_owned()
                }
                _ => {}
            }
        }
        found
    }
}

/// The length of the `[!note]` that starts a callout.
fn callout_mark(text: &str, at: usize) -> Option<usize> {
    let kind = text[at..].strip_prefix("[!").filter(|_| text[..at].trim_end_matches(' ').ends_with('>'))?;
    let rest = kind
        .trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '-')
        .strip_prefix(']')?;
    Some(text.len() - at - rest.trim_start_matches(['+', '-']).trim_start_matches(' ').len())
}

/// The length of any mark that starts a run and is not read out: a callout's, a task's box or a footnote's name.
fn mark_at(text: &str, at: usize, setting: Setting) -> usize {
    let is_task =
        setting == Setting::Item && ["[ ] ", "[x] "].iter().any(|mark| text[at..].starts_with(mark));
    let footnote = || text[at..].strip_prefix("[^")?.split_once(' ').filter(|(name, _)| name.ends_with("]:"));
    let footnote = || footnote().map(|(name, _)| "[^ ".len() + name.len());
    is_task.then_some("[ ] ".len()).or_else(|| callout_mark(text, at)).or_else(footnote).unwrap_or(0)
}

/// The stretches of a block of HTML that tags such as `<details>` part.
fn between_block_tags(text: &str, bytes: Range<usize>) -> Vec<Range<usize>> {
    let (mut pieces, mut start) = (Vec::new(), bytes.start);
    for (at, _) in text[bytes.clone()].match_indices('<') {
        let (at, tag) = (bytes.start + at, &text[bytes.start + at + 1..bytes.end]);
        let name = tag.trim_start_matches('/').split(|letter: char| !letter.is_ascii_alphanumeric()).next();
        let is_block =
            BLOCK_TAGS.iter().any(|known| name.is_some_and(|name| known.eq_ignore_ascii_case(name)));
        if let Some(length) = (is_block && at >= start).then(|| tag.find('>')).flatten() {
            pieces.push(std::mem::replace(&mut start, at + length + "<>".len())..at);
        }
    }
    pieces.push(start..bytes.end);
    pieces.retain(|piece| !text[piece.clone()].trim().is_empty());
    pieces
}

fn is_style(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
}
