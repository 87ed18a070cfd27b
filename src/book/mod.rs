//! Gamebooks. Each section, choice and `{when}` is ordinary code; what is here only decides which runs next.

mod deeds;
mod map;
mod mermaid;
mod moves;
pub mod odds;
mod play;
mod reading;

pub use map::{BookMap, MapArrow, MapSection};
pub use moves::{move_at, watched_moves};
pub use play::Settings;
pub use reading::{Likeness, Root, is_entrance, may_be_in_book, read, starts_in};

use crate::code::{Function, GlobalId, Watch};
use crate::diagnostic::Diagnostic;
use crate::formats::Ending;
use crate::source::Span;
use crate::workspace::UnitId;
use deeds::{Dealings, Variable};
use std::ops::Range;
use std::rc::Rc;

pub struct Book {
    pub sections: Vec<Section>,
    pub ways: Vec<Way>,
    pub start: usize,
    pub likeness: Likeness,
    pub watches: Rc<[Watch]>,
    /// Every value that its code can read or change.
    pub variables: Vec<Variable>,

    /// Those of its holes. Each is raised again when play comes to it.
    pub faults: Vec<Diagnostic>,
    /// Links that are not choices, each with the part that is shown.
    pub other_links: Vec<(Span, Span)>,
}

pub struct Section {
    pub title: String,
    pub unit: UnitId,
    /// Its heading or, for a whole note, its start.
    pub heading: Span,
    /// With its heading.
    pub bytes: Range<usize>,
    /// It has a heading that is not part of its prose.
    pub is_titled: bool,
    pub ending: Option<Ending>,
    /// It is an introduction, or is only there to be rolled, so play is not meant to come to it.
    pub is_apart: bool,
    /// It is the words that open the book, from which play goes on by itself.
    pub is_prologue: bool,
    /// It is a note that a repository holds beside its story, such as its README.
    pub is_paperwork: bool,
    /// All that it can offer.
    pub ways: Vec<usize>,
    pub code: Rc<Function>,
    dealings: Dealings,
}

pub struct Way {
    pub span: Span,
    /// As it is written, with any holes.
    pub label: String,
    /// The error is that of a dead link.
    pub to: Result<usize, Diagnostic>,
    /// If it is the only one shown, play goes straight there.
    pub is_bare: bool,
    effects: Option<Rc<Function>>,
    dealings: Dealings,
}

impl Book {
    /// The sections that a section's links, or its changes, could lead to.
    pub fn onward(&self, section: usize) -> impl Iterator<Item = usize> {
        let (own, ways) =
            (&self.sections[section], self.sections[section].ways.iter().map(|&way| &self.ways[way]));
        let dealings = ways.clone().map(|way| &way.dealings).chain([&own.dealings]);
        ways.filter_map(|way| way.to.as_ref().ok().copied())
            .chain(dealings.flat_map(|dealings| dealings.diversions.iter().copied()))
    }

    /// For each section, whether links and changes lead to it from the start, whatever is tested on the way.
    pub fn reached(&self) -> Vec<bool> {
        let (mut reached, mut waiting) = (vec![false; self.sections.len()], vec![self.start]);
        while let Some(section) = waiting.pop() {
            if !std::mem::replace(&mut reached[section], true) {
                waiting.extend(self.onward(section));
            }
        }
        reached
    }

    /// The globals that the code within reach names.
    pub fn named(&self) -> Vec<GlobalId> {
        let reached = self
            .sections
            .iter()
            .zip(self.reached())
            .filter(|(_, is_reached)| *is_reached)
            .map(|(section, _)| section);
        let dealings = reached.flat_map(|section| {
            section.ways.iter().map(|&way| &self.ways[way].dealings).chain([&section.dealings])
        });
        dealings.flat_map(|dealings| dealings.named.iter().copied()).collect()
    }

    pub fn has_win(&self) -> bool {
        self.sections.iter().any(|section| section.ending == Some(Ending::Win))
    }
}
