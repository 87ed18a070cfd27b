//! The prose under a heading, as a game shows it. Its holes are read as those of a page to be filled are.

use super::blocks::{self, COMMENTS, Role};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::document::cell::{self, Syntax, inline};
use crate::document::table::Cell;
use crate::source::{SourceFile, nfc, slug};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use std::ops::Range;

/// A paragraph, an item of a list, or a line that was broken on purpose.
pub struct Stretch {
    /// What parts it from the one before, and any mark of its list.
    pub lead: String,
    pub words: Cell,
}

pub fn passage(file: &SourceFile, heading: &str) -> Result<Vec<Stretch>, Diagnostic> {
    let (title, bytes) = section(file, heading)?;
    let found = stretches(file, bytes);
    if found.is_empty() {
        let error = Diagnostic::error(format!("there is no prose under the heading `{}`", excerpt(heading)));
        return Err(error
            .related(file.span(title), "it is here")
            .hint("a passage ends at the next heading, and leaves out code and tables"));
    }
    Ok(found)
}

/// The heading's own bytes, and those up to the next heading.
fn section(file: &SourceFile, wanted: &str) -> Result<(Range<usize>, Range<usize>), Diagnostic> {
    let landmarks = blocks::structure(&file.text).landmarks;
    let headings = landmarks.into_iter().filter(|landmark| matches!(landmark.role, Role::Heading { .. }));
    let headings: Vec<(String, Range<usize>)> = headings
        .map(|heading| {
            let line = file.text[heading.bytes.clone()].lines().next().unwrap_or_default();
            (nfc(&inline::plain(line.trim().trim_matches('#'))).into_owned(), heading.bytes)
        })
        .collect();
    let fitting = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..headings.len()).filter(|&index| fits(&headings[index].0)).collect()
    };
    let (exact, loose) = (nfc(wanted), slug(wanted));
    let found = Some(fitting(&|title| title == exact)).filter(|found| !found.is_empty());
    match found.unwrap_or_else(|| fitting(&|title| !loose.is_empty() && slug(title) == loose))[..] {
        [only] => {
            let (title, end) = (
                headings[only].1.clone(),
                headings.get(only + 1).map_or(file.text.len(), |(_, next)| next.start),
            );
            Ok((title.clone(), title.end.min(end)..end))
        }
        [] => Err(Diagnostic::error(format!("`{}` has no heading `{}`", file.name, excerpt(wanted)))
            .code(Code::UnknownName)
            .hint("give a heading's words, without its `#`")
            .did_you_mean(wanted, headings.iter().map(|(title, _)| title.as_str()))),
        [first, second, ..] => Err(Diagnostic::error(format!("several headings are `{}`", excerpt(wanted)))
            .code(Code::AmbiguousName)
            .related(file.span(headings[first].1.clone()), "one")
            .related(file.span(headings[second].1.clone()), "another")
            .hint("give each passage a heading of its own")),
    }
}

/// A comment may run over several paragraphs.
fn without_comments(text: &str) -> String {
    let mut text = text.to_owned();
    for (opener, closer) in COMMENTS {
        let mut done = 0;
        while let Some(start) = text[done..].find(opener).map(|at| done + at)
            && let Some(length) = text[start + opener.len()..].find(closer)
        {
            done = start + opener.len() + length + closer.len();
            if text[start..done].contains('\n') {
                let blank: String =
                    text[start..done].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
                text.replace_range(start..done, &blank);
            }
        }
    }
    text
}

fn stretches(file: &SourceFile, section: Range<usize>) -> Vec<Stretch> {
    let (text, labels) = (without_comments(&file.text[section.clone()]), inline::link_labels(&file.text));
    let (mut found, mut lead, mut run): (Vec<Stretch>, String, Option<Range<usize>>) = Default::default();
    // The next number of each open list, if it has numbers.
    let (mut lists, mut is_left_out): (Vec<Option<u64>>, bool) = (Vec::new(), false);
    for (event, bytes) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
        let is_inline = match &event {
            Event::Start(tag) => {
                matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. })
            }
            Event::End(tag) => {
                matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image)
            }
            Event::HardBreak | Event::Rule => false,
            _ => true,
        };
        if is_inline {
            // An escaped letter's bytes leave out its backslash.
            let start = bytes.start - usize::from(text[..bytes.start].ends_with('\\'));
            run = (!is_left_out).then(|| run.map_or(start, |run| run.start)..bytes.end);
            continue;
        }
        if let Some(run) = run.take() {
            let words =
                cell::read_at(file, &text[run.clone()], section.start + run.start, Syntax::Markdown(&labels));
            if !words.is_blank() {
                let lead = std::mem::take(&mut lead);
                found.push(Stretch {
                    lead: if found.is_empty() { lead.trim_start_matches('\n').to_owned() } else { lead },
                    words,
                });
            }
        }
        match event {
            Event::Start(Tag::Table(_) | Tag::CodeBlock(_)) => is_left_out = true,
            Event::End(TagEnd::Table | TagEnd::CodeBlock) => is_left_out = false,
            Event::Start(Tag::List(first)) => lists.push(first),
            Event::End(TagEnd::List(_)) => {
                lists.pop();
                lead = "\n\n".to_owned();
            }
            Event::Start(Tag::Item) => {
                let number = lists.last_mut().and_then(|next| next.replace((*next)? + 1));
                let is_first = lead == "\n\n"
                    && lists.len() == 1
                    && found.last().is_some_and(|last| !is_item(&last.lead));
                let mark = number.map_or("-".to_owned(), |number| format!("{number}."));
                lead = format!(
                    "{}{}{mark} ",
                    if is_first { "\n\n" } else { "\n" },
                    "  ".repeat(lists.len().saturating_sub(1))
                );
            }
            Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock) => lead = "\n\n".to_owned(),
            Event::HardBreak => lead = "\n".to_owned(),
            _ => {}
        }
    }
    found
}

fn is_item(lead: &str) -> bool {
    lead.ends_with(' ')
}
