//! A note as a page: its sections, its holes, and what is left out when it is filled in.

pub mod generators;
pub mod holes;
pub mod links;
mod passage;
pub mod properties;
pub mod runs;

use super::blocks::{self, Role, line_at, line_start};
use super::comments::Visible;

use super::surroundings::{only_introduces, split_id};
use crate::printed::Cell;
use crate::printed::cell::inline;
use crate::source::{SourceFile, Span, nfc};
use std::ops::Range;

pub struct Page {
    /// With its comments blanked.
    visible: SourceFile,
    pub sections: Vec<Section>,
    /// Each `{…}` and `dice:` span of its prose, those in its tables included.
    pub holes: Vec<Cell>,
    /// The whole lines of each block of our code.
    code: Vec<Range<usize>>,
    /// Code of any kind.
    verbatim: Vec<Range<usize>>,
    comments: Vec<Range<usize>>,
    labels: inline::LinkLabels,
}

pub struct Section {
    pub title: String,
    pub level: usize,
    pub heading: Range<usize>,
    /// Up to the next heading.
    pub body: Range<usize>,
}

/// A stretch of a page that does not stay as it is.
pub struct Gap {
    pub bytes: Range<usize>,
    pub filling: Filling,
}

pub enum Filling {
    Hole(Cell),
    /// What its code prints.
    Printed,
    Nothing,
}

impl Gap {
    pub fn hole(&self) -> Option<&Cell> {
        if let Filling::Hole(hole) = &self.filling { Some(hole) } else { None }
    }
}

impl Page {
    pub(in crate::formats) fn read(file: &SourceFile) -> Page {
        let visible = Visible::of(file);
        let (text, structure) = (&visible.text, blocks::structure(&visible.text));
        let (mut sections, mut verbatim): (Vec<Section>, Vec<Range<usize>>) = Default::default();
        for blocks::Landmark { bytes, role } in structure.landmarks {
            if let Role::Heading { level } = role {
                let line = text[bytes.clone()].lines().next().unwrap_or_default();
                let title = nfc(&inline::plain(line.trim().trim_matches('#'))).into_owned();
                if let Some(Section { body, .. }) = sections.last_mut() {
                    body.end = line_start(text, bytes.start).max(body.start);
                }
                sections.push(Section { title, level, body: bytes.end..text.len(), heading: bytes });
            } else if let Role::Hidden = role {
                verbatim.push(bytes);
            }
        }
        let fences =
            structure.fences.iter().take_while(|fence| fence.is_closed).filter(|fence| fence.is_code());
        let code = fences.map(|fence| {
            let end = fence.inside(text).end;
            let closing = if text[..end].ends_with('\n') { end } else { blocks::line_end(text, end) + 1 };
            line_start(text, fence.opening.start)
                ..line_at(text, closing).map_or(text.len(), |line| line.next.min(text.len()))
        });
        Page {
            holes: holes::in_prose(&visible),
            code: code.collect(),
            labels: inline::link_labels(text),
            comments: visible.comments.iter().map(|comment| comment.bytes.clone()).collect(),
            visible: file.with_text(text.clone()),
            sections,
            verbatim,
        }
    }

    /// Takes these bytes, which are past its end, for a comment.
    pub(in crate::formats) fn hiding(mut self, bytes: Range<usize>) -> Page {
        self.comments.push(bytes);
        self
    }

    /// Where it starts, after any front matter.
    pub fn start(&self) -> usize {
        blocks::body_start(&self.visible.text)
    }

    /// With its comments blanked.
    pub fn visible_text(&self) -> &str {
        &self.visible.text
    }

    pub fn is_verbatim(&self, offset: usize) -> bool {
        self.verbatim.iter().any(|bytes| bytes.contains(&offset))
    }

    /// In order, and apart. `tables` are those to leave out.
    pub fn gaps(&self, tables: &[Span]) -> Vec<Gap> {
        let (file, gone) = (&self.visible, |bytes: Range<usize>| Gap { bytes, filling: Filling::Nothing });
        let code = self.code.iter().map(|bytes| Gap { bytes: bytes.clone(), filling: Filling::Printed });
        let left_out = tables.iter().map(|&table| gone(with_trimmings(&file.text, file.range(table))));
        let mut gaps: Vec<Gap> = apart(code.chain(left_out).collect());
        gaps.extend(emptied(&file.text, &self.sections, &gaps));
        gaps.extend(self.comments.iter().cloned().map(gone));
        gaps.extend(
            self.holes
                .iter()
                .map(|hole| Gap { bytes: file.range(hole.span), filling: Filling::Hole(hole.clone()) }),
        );
        apart(gaps)
    }
}

/// Of two that overlap, the one that starts first is kept.
fn apart(mut gaps: Vec<Gap>) -> Vec<Gap> {
    gaps.sort_by_key(|gap| (gap.bytes.start, matches!(gap.filling, Filling::Hole(_))));
    gaps.dedup_by(|later, kept| {
        let overlaps = later.bytes.start < kept.bytes.end;
        if overlaps && matches!(later.filling, Filling::Nothing) {
            kept.bytes.end = kept.bytes.end.max(later.bytes.end);
        }
        overlaps
    });
    gaps
}

/// A table's whole lines, with its caption or "Roll a d6:", its id and the blank lines after it.
fn with_trimmings(text: &str, table: Range<usize>) -> Range<usize> {
    let start = line_start(text, table.start);
    let above = line_start(text, text[..start].trim_end().len());
    let has_caption = above < start && line_at(text, above).is_some_and(|line| only_introduces(line.text));
    let mut end = text.len().min(blocks::line_end(text, table.end.saturating_sub(1).max(table.start)) + 1);
    while let Some(line) =
        line_at(text, end).filter(|line| split_id(line.text).0.is_empty() || line.text.starts_with(": "))
    {
        end = line.next.min(text.len());
    }
    if has_caption { above..end } else { start..end }
}

/// The headings over nothing but tables that are left out, and other such headings.
fn emptied(text: &str, sections: &[Section], gaps: &[Gap]) -> Vec<Gap> {
    let is_only_tables = |mut rest: Range<usize>| {
        let first = gaps.partition_point(|gap| gap.bytes.start < rest.start);
        let mut has_table = false;
        for gap in gaps[first..].iter().take_while(|gap| gap.bytes.start < rest.end) {
            if !matches!(gap.filling, Filling::Nothing)
                || !text[rest.start..gap.bytes.start].trim().is_empty()
            {
                return None;
            }
            (rest.start, has_table) = (gap.bytes.end.min(rest.end), true);
        }
        text[rest].trim().is_empty().then_some(has_table)
    };
    // For each later heading that no other holds: its level, and whether it goes.
    let (mut found, mut later, mut end): (Vec<Gap>, Vec<(usize, bool)>, usize) =
        (Vec::new(), Vec::new(), text.len());
    for Section { level, heading: bytes, .. } in sections.iter().rev() {
        let inner = later.split_off(later.partition_point(|(other, _)| other <= level));
        let start = line_start(text, bytes.start);
        let own = is_only_tables(bytes.end.min(end)..end);
        let goes = own.is_some_and(|has_table| has_table || !inner.is_empty())
            && inner.iter().all(|(_, goes)| *goes);
        found.extend(goes.then_some(Gap { bytes: start..end, filling: Filling::Nothing }));
        later.push((*level, goes));
        end = start;
    }
    found
}
