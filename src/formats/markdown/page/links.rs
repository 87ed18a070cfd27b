//! A page's links to headings and to other notes, in each way that people write them, and what they can lead to.

use super::Page;
use crate::formats::markdown::blocks::{self, line_end, line_start};
use crate::formats::markdown::lists::after_marker;
use crate::printed::Cell;
use crate::printed::cell::hole::Meaning;
use crate::printed::cell::inline::{self, HIDDEN, LinkLabels};
use crate::printed::cell::{self, Syntax, links};
use crate::source::{SourceFile, Span};
use html5gum::Token;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// How a book ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Its heading says `(win)`.
    Win,
    /// Its heading says `(lose)`.
    Lose,
    /// It says neither.
    Plain,
}

#[derive(Clone)]
pub struct PageLink {
    pub bytes: Range<usize>,
    /// The part that a reader sees.
    pub shown: Range<usize>,
    /// Empty for the note that it stands in.
    pub note: String,
    pub anchor: String,
    /// It is a path from its own folder, and not only a name.
    pub is_path: bool,
    /// It is only words such as "turn to 12", or may be dice, so it is no link unless it leads somewhere.
    pub is_guess: bool,
    /// It is a heading's name in single brackets, which only Pandoc takes for a link.
    pub is_implicit: bool,
    pub has_label: bool,
    pub is_in_list: bool,
    /// Nothing else on its line is read out.
    pub is_alone: bool,
}

/// A heading's name, its `{#id}` and its mark.
pub fn heading_parts(heading: &str) -> (String, Option<&str>, Option<Ending>) {
    let is_attributes = |rest: &str| {
        rest.ends_with('}') && (rest.starts_with(['#', ':']) || rest.starts_with('"') && rest.contains("\":"))
    };
    let attributes = heading.rsplit_once('{').filter(|(_, rest)| is_attributes(rest));
    let id = attributes.and_then(|(_, rest)| rest.split_once('#')?.1.split([' ', '}']).next());
    let mut name = attributes.map_or(heading, |(name, _)| name).to_owned();
    let marks = [("(win)", Ending::Win), ("(lose)", Ending::Lose)].into_iter();
    let mark =
        marks.filter_map(|(mark, ending)| Some((name.to_ascii_lowercase().find(mark)?, mark, ending))).next();
    mark.inspect(|(at, mark, _)| name.replace_range(*at..at + mark.len(), ""));
    (name.split_whitespace().collect::<Vec<&str>>().join(" "), id, mark.map(|(.., ending)| ending))
}

/// The bytes of the number that `text` starts with, past any `**§` or "section".
fn leading_number(text: &str) -> Option<Range<usize>> {
    let skip = |text: &'_ str| {
        text.len() - text.trim_start_matches([' ', '\n', '\u{a0}', '*', '_', '§', '#', '¶']).len()
    };
    let mut start = skip(text);
    let is_next =
        |word: &&str| text.get(start..start + word.len()).is_some_and(|next| next.eq_ignore_ascii_case(word));
    start +=
        ["section", "page", "paragraph", "passage", "entry"].into_iter().find(is_next).map_or(0, str::len);
    start += skip(&text[start..]);
    let end = text.len() - text[start..].trim_start_matches(|digit: char| digit.is_ascii_digit()).len();
    (end > start && !text[end..].starts_with(char::is_alphanumeric)).then_some(start..end)
}

/// The number of a heading such as `12`, `§12` or `12. The gate`.
pub fn number_in(heading: &str) -> Option<u64> {
    heading[leading_number(heading)?].parse().ok()
}

fn tag_attributes(tag: &str) -> impl Iterator<Item = (String, String)> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let attributes = match inline::html_tokens(tag).next() {
        Some(Token::StartTag(tag)) => tag.attributes,
        _ => Default::default(),
    };
    attributes.into_iter().map(move |(name, value)| (text(&name), text(&value)))
}

impl PageLink {
    fn new(bytes: Range<usize>, shown: Range<usize>, target: &str) -> PageLink {
        let (note, anchor) = target.split_once('#').unwrap_or((target, ""));
        let anchor = anchor.rsplit('#').next().unwrap_or(anchor);
        let (note, anchor) = (note.trim().to_owned(), anchor.trim().to_owned());
        let (is_path, is_guess, is_implicit, is_in_list, is_alone) = Default::default();
        PageLink {
            bytes,
            shown,
            note,
            anchor,
            is_path,
            is_guess,
            is_implicit,
            has_label: true,
            is_in_list,
            is_alone,
        }
    }

    /// There is none for the web, or for an address that is blank.
    fn to_address(bytes: Range<usize>, shown: Range<usize>, address: &str) -> Option<PageLink> {
        let is_web =
            address.split('/').next().is_some_and(|start| start.contains(':') && !start.starts_with('#'))
                || address.starts_with("//")
                || address.starts_with("www.");
        let target = percent_decode_str(address).decode_utf8_lossy().replace('\\', "/");
        let link = PageLink { is_path: true, ..PageLink::new(bytes, shown, &target) };
        (!is_web && !matches!(address, "" | "#")).then_some(link)
    }

    /// There is none for the box of a task, or for what follows a word, as an index or a citation does.
    fn implicit(text: &str, mut bytes: Range<usize>, kind: LinkType, heading: &str) -> Option<PageLink> {
        let is_attached =
            text[..bytes.start].ends_with(|letter: char| letter.is_alphanumeric() || letter == '[');
        if kind == LinkType::CollapsedUnknown && text[bytes.end..].starts_with("[]") {
            bytes.end += "[]".len();
        }
        let link = PageLink::new(bytes.clone(), bytes.start + 1..bytes.start + 1, "");
        (!is_attached && !heading.eq_ignore_ascii_case("x")).then(|| PageLink {
            anchor: heading.to_owned(),
            is_implicit: true,
            has_label: kind == LinkType::ReferenceUnknown,
            ..link
        })
    }

    fn wiki(text: &str, at: usize) -> Option<PageLink> {
        let ((inside, length), (_, meaning)) =
            (links::in_double_brackets(&text[at..])?, links::double_brackets(&text[at..], 0)?);
        let (target, label) =
            inside.split_once('|').map_or((inside, None), |(target, label)| (target, Some(label)));
        let is_words = matches!(meaning, Meaning::Words(_)) || label.is_some();
        let name = target.trim_end_matches('\\').rsplit(['#', '/', '^']).next()?;
        let start = at + 2 + target.trim_end_matches('\\').len() - name.len();
        let shown = match label {
            Some(label) => at + length - 2 - label.len()..at + length - 2,
            None => {
                start
                    ..start
                        + name.rfind(" (").filter(|_| heading_parts(name).2.is_some()).unwrap_or(name.len())
            }
        };
        let link = PageLink::new(at..at + length, shown, target.trim_end_matches('\\'));
        (!inside.contains('\n')).then_some(PageLink {
            is_guess: !is_words,
            has_label: label.is_some(),
            ..link
        })
    }

    fn turn_to(text: &str, at: usize) -> Option<PageLink> {
        const VERBS: [&str; 6] = ["turn", "go", "return", "proceed", "continue", "skip"];
        let before = &text[text.ceil_char_boundary(at.saturating_sub(20))..at];
        let mut words =
            before.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).rev();
        let verb = words.find(|word| !["back", "on", "now", "straight"].contains(word))?.to_ascii_lowercase();
        let number = leading_number(&text[at + 2..]).filter(|_| VERBS.contains(&&*verb))?;
        let bytes = at + 2 + number.start..at + 2 + number.end;
        let link = PageLink::new(bytes.clone(), bytes.clone(), &format!("#{}", &text[bytes]));
        Some(PageLink { is_guess: true, has_label: false, ..link })
    }
}

impl Page {
    /// In order, and then the name and place of each anchor that HTML sets.
    pub fn links(&self) -> (Vec<PageLink>, Vec<(String, usize)>) {
        let (text, mut found, mut anchors) = (&self.visible.text, Vec::new(), Vec::new());
        let (mut quoted, mut lists, mut open): (Vec<Range<usize>>, Vec<Range<usize>>, Option<PageLink>) =
            Default::default();
        let names =
            self.sections.iter().flat_map(|section| [section.title.clone(), heading_parts(&section.title).0]);
        let names: FxHashSet<String> = names.map(|name| name.to_lowercase()).collect();
        let heading = |name: &str| names.contains(&name.to_lowercase()).then(|| name.to_owned());
        for (event, bytes) in blocks::events_with_references(text, self.start(), heading) {
            match event {
                Event::Start(Tag::Link {
                    link_type:
                        kind @ (LinkType::ShortcutUnknown
                        | LinkType::CollapsedUnknown
                        | LinkType::ReferenceUnknown),
                    dest_url,
                    ..
                }) => {
                    open = PageLink::implicit(text, bytes, kind, &dest_url);
                    continue;
                }
                Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => quoted.push(bytes.clone()),
                Event::Start(Tag::List(_)) if lists.last().is_none_or(|last| last.end <= bytes.start) => {
                    lists.push(bytes.clone())
                }
                Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                    let is_ours = !matches!(
                        link_type,
                        LinkType::WikiLink { .. } | LinkType::Autolink | LinkType::Email
                    );
                    open = PageLink::to_address(bytes.clone(), bytes.start + 1..bytes.start + 1, &dest_url)
                        .filter(|_| is_ours);
                    quoted.extend((is_ours && open.is_none()).then_some(bytes));
                    continue;
                }
                Event::End(TagEnd::Link) => found.extend(open.take()),
                _ => {}
            }
            open.iter_mut().for_each(|link| link.shown.end = link.shown.end.max(bytes.end));
        }
        let is_among = |all: &[Range<usize>], at: usize| {
            all.get(all.partition_point(|bytes| bytes.end <= at)).is_some_and(|bytes| bytes.start <= at)
        };
        quoted.dedup_by(|inner, outer| inner.start < outer.end);
        let places = |mark: &'static str| {
            text.match_indices(mark)
                .map(|(at, _)| at)
                .filter(|&at| at >= self.start() && !is_among(&quoted, at))
        };
        found.extend(
            places("[[")
                .filter(|&at| !text[..at].ends_with(['!', '\\', '[']))
                .filter_map(|at| PageLink::wiki(text, at)),
        );
        found.extend(
            places("to")
                .filter(|&at| text[..at].ends_with(char::is_whitespace))
                .filter_map(|at| PageLink::turn_to(text, at)),
        );
        for at in places("<") {
            let Some(end) = cell::hole::length_through(&text[at..], ">").map(|length| at + length) else {
                continue;
            };
            for (name, value) in tag_attributes(&text[at..end]) {
                let closed = || cell::hole::length_through(&text[end..], "</a>").map(|length| end + length);
                match &*name {
                    "id" | "name" => anchors.push((value, end)),
                    "href" => found.extend(
                        closed().and_then(|last| PageLink::to_address(at..last, end..last - 4, &value)),
                    ),
                    _ => {}
                }
            }
        }
        found.sort_by_key(|link| link.bytes.start);
        found.dedup_by(|inner, outer| inner.bytes.start < outer.bytes.end);
        // In a hole, only the texts of a choice are Markdown.
        found.retain(|link| {
            self.hole_at(link.bytes.start).is_none_or(|hole| {
                self.visible.range(hole.span).start >= link.bytes.start || hole.text().contains('|')
            })
        });
        let taken: Vec<Range<usize>> = found.iter().map(|link| link.bytes.clone()).collect();
        for link in &mut found {
            let line = line_start(text, link.bytes.start)..line_end(text, link.bytes.end);
            let is_read = |&(at, _): &(usize, char)| {
                !is_among(&taken, line.start + at) && self.hole_at(line.start + at).is_none()
            };
            let others: String = text[line.clone()]
                .char_indices()
                .take(2_000)
                .filter(is_read)
                .map(|(_, letter)| letter)
                .collect();
            let others = others.trim_start_matches([' ', '\t', '>']);
            link.is_alone =
                !inline::plain(after_marker(others).unwrap_or(others)).contains(char::is_alphanumeric);
            link.is_in_list = is_among(&lists, link.bytes.start);
            link.has_label &= text[link.shown.clone()].contains(char::is_alphabetic)
                || !text[link.shown.clone()].contains(char::is_numeric);
        }
        (found, anchors)
    }

    fn hole_at(&self, offset: usize) -> Option<&Cell> {
        let at = self.visible.span(offset..offset).start;
        self.holes
            .get(self.holes.partition_point(|hole| hole.span.end <= at))
            .filter(|hole| hole.span.start <= at)
    }

    /// The page as it is read out, given the links that are choices.
    pub fn unlinked<'l>(&self, choices: impl Iterator<Item = &'l PageLink>) -> Unlinked {
        let text = &self.visible.text;
        let [mut labelled, mut shown] = [text.clone().into_bytes(), text.clone().into_bytes()];
        for PageLink { bytes, shown: words, has_label, is_alone, .. } in choices {
            for side in [&mut labelled, &mut shown] {
                side[bytes.start..words.start].fill(HIDDEN as u8);
                side[words.end..bytes.end].fill(HIDDEN as u8);
            }
            let line = line_start(text, bytes.start)..line_end(text, bytes.end);
            let (before, after) = (&text[line.start..bytes.start], text[bytes.end..line.end].trim_start());
            let is_item = after_marker(before.trim_start_matches([' ', '\t', '>'])).is_some();
            let ends_sentence =
                before.trim_end_matches([' ', '*', '_', '"', '”']).ends_with(['.', '!', '?', '…', '}', '|']);
            let is_last = after.is_empty() || after.starts_with(['{', '|', '}']);
            if *is_alone && !is_item && !before.contains('|') && self.hole_at(bytes.start).is_none() {
                let start = line.end - text[line.clone()].trim_start_matches([' ', '\t', '>']).len();
                (start..line.end)
                    .filter(|&at| self.hole_at(at).is_none() || words.contains(&at))
                    .for_each(|at| shown[at] = HIDDEN as u8);
            } else if !has_label && ends_sentence && is_last && !(is_item && *is_alone) {
                shown[bytes.clone()].fill(HIDDEN as u8);
            }
        }
        let file = |bytes: Vec<u8>| {
            self.visible.with_text(String::from_utf8(bytes).expect("whole letters were replaced"))
        };
        Unlinked {
            written: self.visible.with_text(text.clone()),
            labelled: file(labelled),
            shown: file(shown),
            labels: self.labels.clone(),
        }
    }
}

/// A page without the marks of its links, in which every other byte keeps its place.
pub struct Unlinked {
    written: SourceFile,
    labelled: SourceFile,
    /// A link that has a line to itself, or only follows a sentence, is gone whole.
    shown: SourceFile,
    labels: LinkLabels,
}

impl Unlinked {
    pub fn holds(&self, span: Span) -> bool {
        self.written.span(0..self.written.text.len()).contains(span)
    }

    /// A cell as it is read out, and its source. There is none if it is not simply the text at its place.
    pub fn reread(&self, cell: &Cell) -> Option<(Cell, String)> {
        let (bytes, syntax) = (self.written.range(cell.span), Syntax::Markdown(&self.labels));
        let is_whole = cell::read(&self.written, bytes.clone(), syntax).text() == cell.text();
        is_whole.then(|| {
            (cell::read(&self.shown, bytes.clone(), syntax), self.spoken(cell.span).trim_start().to_owned())
        })
    }

    /// The Markdown at a place, as it is read out.
    pub fn spoken(&self, span: Span) -> String {
        self.shown.slice(span).replace(HIDDEN, "").trim_end().to_owned()
    }

    /// What a menu calls a link that is not an item. One that says only "12" or "here" goes by its sentence.
    pub fn label(&self, link: &PageLink, after: usize) -> Cell {
        let (text, read) =
            (&self.labelled.text, |bytes| cell::read(&self.labelled, bytes, Syntax::Markdown(&self.labels)));
        let own = read(link.shown.clone());
        let words = own.text().to_lowercase();
        let is_vague = words.ends_with("here") && words.len() <= "click here".len()
            || !words.contains(char::is_alphabetic)
            || ["turn to", "go to"]
                .iter()
                .any(|start| words.strip_prefix(start).and_then(number_in).is_some());
        if !is_vague || link.is_alone {
            return own;
        }
        let earliest = text[..link.bytes.start].rfind("\n\n").unwrap_or(0).max(after.min(link.bytes.start));
        let stops = |at: &usize| {
            text[*at..].starts_with(['}', '|'])
                || text[*at..].starts_with(['.', '!', '?'])
                    && text[at + 1..].starts_with([' ', '\n', '*', '"'])
        };
        let start = (earliest..link.bytes.start)
            .rev()
            .filter(|&at| text.is_char_boundary(at))
            .find(stops)
            .map_or(earliest, |at| at + 1);
        let rest = &text[link.bytes.end..line_end(text, link.bytes.end)];
        let end = link.bytes.end
            + if words.ends_with("here") {
                rest.find(['.', '!', '?', '{', '|']).unwrap_or(rest.len())
            } else {
                0
            };
        let sentence = inline::plain(&text[start..end].replace(['*', '_', '>'], "").replace('\n', " "));
        Cell::plain(own.span, sentence.trim_start_matches(|mark: char| !mark.is_alphanumeric()))
    }
}
