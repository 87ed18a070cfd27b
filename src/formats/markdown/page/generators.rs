//! Plain lists and sections of prose, as tables that roll by their headings.

use super::Page;
use crate::formats::markdown::blocks::line_start;
use crate::printed::cell::{self, Syntax, inline};
use crate::printed::notation::typeable::typeable;
use crate::printed::{Cell, Content, Kind, Outline, Piece, PrintedTable};
use crate::source::{SourceFile, Span, slug};
use crate::syntax::weight_start;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

const DEEPEST_LIST: usize = 20;

/// Whether a section could hold a hole, or be named by one. It spares a vault's other notes a second reading.
pub fn may_have_sections(text: &str) -> bool {
    let (bytes, mut line, mut last, mut fences, mut counted) = (text.as_bytes(), 0, 0, 0, 0);
    let is_row =
        |line: usize| bytes[line..].iter().find(|byte| !matches!(byte, b' ' | b'\t' | b'>')) == Some(&b'|');
    let mut is_in_table = is_row(line);
    memchr::memchr_iter(b'{', bytes).any(|at| {
        if let Some(end) = memchr::memrchr(b'\n', &bytes[last..at]) {
            line = last + end + 1;
            is_in_table = is_row(line);
        }
        last = at;
        let mut hole = bytes[at + 1..].iter().take(200).take_while(|byte| !matches!(byte, b'}' | b'\n'));
        if is_in_table && !text[at + 1..].starts_with(char::is_uppercase) && !hole.any(|&byte| byte == b'(') {
            return false;
        }
        let lines = text[std::mem::replace(&mut counted, line)..line].lines();
        let starts = lines.map(|line| line.trim_start_matches([' ', '\t', '>']));
        fences += starts.filter(|line| line.starts_with("```") || line.starts_with("~~~")).count();
        fences % 2 == 0
    })
}

/// A list with its weights and, unless it is numbered, its sub-lists. As data, it stays as it is printed.
pub fn as_rolled(list: PrintedTable, file: &SourceFile) -> PrintedTable {
    let is_bulleted = match list.kind {
        Kind::Data { .. } => true,
        Kind::Equal => false,
        _ => return list,
    };
    let is_special = |written: &str| written.contains('^') || (is_bulleted && written.contains('\n'));
    if !list.rows.iter().any(|row| is_special(file.slice(row.fields[0].span))) {
        return PrintedTable { kind: Kind::Equal, ..list };
    }
    let labels = inline::link_labels(&file.text);
    let reader = Items { file, syntax: Syntax::Markdown(&labels), is_bulleted };
    let item = |cell: &Cell| match is_special(file.slice(cell.span)) {
        true => reader.item(file.range(cell.span), 0),
        false => (cell.clone(), None),
    };
    let rolled = PrintedTable::list(list.span, list.rows.iter().map(|row| item(&row.fields[0])).collect());
    PrintedTable { as_printed: Some(Box::new((list.columns, list.rows))), warnings: list.warnings, ..rolled }
}

struct Items<'i> {
    file: &'i SourceFile,
    syntax: Syntax<'i>,
    is_bulleted: bool,
}

impl Items<'_> {
    /// `bytes` start after its bullet.
    fn item(&self, bytes: Range<usize>, depth: usize) -> (Cell, Option<Content>) {
        let (text, inner) = (
            &self.file.text,
            if self.is_bulleted && depth < DEEPEST_LIST {
                self.inner_items(bytes.clone())
            } else {
                Vec::new()
            },
        );
        let own = text[bytes.start..inner.first().map_or(bytes.end, |first| line_start(text, first.start))]
            .trim_end();
        let caret = weight_start(own)
            .filter(|&at| self.is_bulleted || own[..at].ends_with(' '))
            .map(|at| bytes.start + at);
        let read = |bytes: Range<usize>| cell::read(self.file, bytes, self.syntax);
        let weight = caret.map(|at| match read(at + 1..bytes.start + own.len()) {
            code if !code.is_plain() => code.content().into_owned(),
            number => Content::Pieces(vec![Piece::Code {
                code: number.text().to_owned(),
                start: number.span.start,
            }]),
        });
        let cell = read(bytes.start..caret.unwrap_or(bytes.start + own.len()));
        if inner.is_empty() {
            return (cell, weight);
        }
        let list = PrintedTable::list(
            self.file.span(bytes),
            inner.into_iter().map(|bytes| self.item(bytes, depth + 1)).collect(),
        );
        let tests = &cell.pieces()[..cell.tests_length()];
        let label =
            if tests.is_empty() { cell.text() } else { cell.text().rsplit('}').next().unwrap_or_default() };
        let pieces = tests.iter().cloned().chain([Piece::List(Rc::new(list))]).collect();
        (Cell::plain(cell.span, label.trim().trim_end_matches(':')).meaning(Content::Pieces(pieces)), weight)
    }

    /// Those of its sub-list, each from after its bullet.
    fn inner_items(&self, bytes: Range<usize>) -> Vec<Range<usize>> {
        let (mut items, mut least_indent): (Vec<Range<usize>>, usize) = (Vec::new(), usize::MAX);
        for (at, _) in self.file.text[bytes.clone()].match_indices('\n') {
            let (start, line) = (
                bytes.start + at + 1,
                self.file.text[bytes.start + at + 1..bytes.end].lines().next().unwrap_or_default(),
            );
            let marked = line.trim_start_matches([' ', '\t', '>']);
            let indent = line[..line.len() - marked.len()].replace('\t', "    ").len();
            if let Some(words) = crate::formats::markdown::lists::after_marker(marked)
                .filter(|_| indent <= least_indent.saturating_add(1))
            {
                items.last_mut().into_iter().for_each(|last| last.end = start - 1);
                items.push(start + line.len() - words.len()..bytes.end);
                least_indent = least_indent.min(indent);
            }
        }
        items
    }
}

/// Adds each heading that has no table or list to name: it gives its prose or, with none, one of its sub-headings.
/// Where prose has holes, its lists are a part of it.
pub fn add_sections(
    file: &SourceFile,
    page: &Page,
    outlines: &mut Vec<Outline>,
    tables: &mut Vec<PrintedTable>,
) {
    let printed = outlines.len();
    let mut holders: FxHashMap<Rc<str>, usize> = FxHashMap::default();
    let own_names = page.sections.iter().map(|section| Rc::from(typeable(slug(&section.title))));
    let own_names: Vec<Rc<str>> = own_names.collect();
    outlines
        .iter()
        .flat_map(|outline| &outline.names)
        .for_each(|name| *holders.entry(name.clone()).or_default() += 1);
    let mut headings: FxHashMap<&str, usize> = FxHashMap::default();
    own_names.iter().for_each(|name| *headings.entry(name).or_default() += 1);
    // For each later heading that no other holds: its level, its title, and a name for what it gives.
    let mut later: Vec<(usize, &str, Option<Rc<str>>)> = Vec::new();
    for (section, name) in page.sections.iter().zip(&own_names).rev() {
        let below = later.split_off(later.partition_point(|(level, ..)| *level <= section.level));
        let body = file.span(section.body.clone());
        let within = |spans: &dyn Fn(usize) -> Span, count: usize| {
            first_at(spans, count, body.start)..first_at(spans, count, body.end)
        };
        let inside = within(&|index| outlines[index].span, printed);
        let is_in_table =
            |hole: &&Cell| outlines[inside.clone()].iter().any(|outline| outline.span.contains(hole.span));
        let has_holes = !page.holes[within(&|index| page.holes[index].span, page.holes.len())]
            .iter()
            .all(|hole| is_in_table(&hole));
        let is_prose = outlines[inside.clone()].iter().all(|list| has_holes && list.is_incidental);
        if !is_prose {
            let unique = outlines[inside.start].names.iter().rfind(|name| holders.get(*name) == Some(&1));
            later.push((section.level, &section.title, unique.cloned()));
            continue;
        }
        let (stretches, written) = (page.prose(file, section), file.text[section.body.clone()].trim_end());
        let start = section.body.start + written.len() - written.trim_start().len();
        let span = file.span(if stretches.is_empty() {
            section.heading.clone()
        } else {
            start..section.body.start + written.len()
        });
        let rows: Vec<(Cell, Option<Content>)> = match stretches.is_empty() {
            true => below
                .into_iter()
                .rev()
                .filter_map(|(_, title, name)| Some((sub_heading(title, &name?, span), None)))
                .collect(),
            false => {
                let text: String =
                    stretches.iter().flat_map(|stretch| [&stretch.lead, stretch.words.text()]).collect();
                vec![(
                    Cell::plain(span, &text).meaning(Content::Pieces(vec![Piece::Section(stretches.into())])),
                    None,
                )]
            }
        };
        if rows.is_empty() || slug(&section.title).is_empty() || section.title.contains('{') {
            later.push((section.level, &section.title, None));
            continue;
        }
        for list in &mut outlines[inside] {
            list.names.retain(|own| !own.ends_with(&**name));
            list.names.extend(
                list.names.is_empty().then(|| format!("{name}-line-{}", file.line(list.span)).into()),
            );
            list.titles.clear();
        }
        let is_shared = headings[&**name] > 1;
        let by_line = is_shared
            .then(|| format!("{name}-line-{}", file.line(file.span(section.heading.clone()))).into());
        let names: Vec<Rc<str>> = [name.clone()].into_iter().chain(by_line).collect();
        later.push((section.level, &section.title, names.last().cloned()));
        outlines.push(Outline {
            names,
            label: None,
            titles: vec![section.title.as_str().into()],
            block_ids: Vec::new(),
            span,
            is_incidental: true,
        });
        tables.push(PrintedTable::list(span, rows));
    }
    outlines[printed..].reverse();
    tables[printed..].reverse();
}

/// The position of the first of `count` spans, in order, that starts at or after `offset`.
fn first_at(spans: &dyn Fn(usize) -> Span, count: usize, offset: u32) -> usize {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        if spans(middle).start < offset { low = middle + 1 } else { high = middle }
    }
    low
}

fn sub_heading(title: &str, name: &str, span: Span) -> Cell {
    let roll = Cell::plain(span, title)
        .meaning(Content::Pieces(vec![Piece::Code { code: name.to_owned(), start: 0 }]));
    Cell::plain(span, title)
        .meaning(Content::Pieces(vec![Piece::List(Rc::new(PrintedTable::list(span, vec![(roll, None)])))]))
}
