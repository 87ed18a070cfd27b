//! A book's sections and the ways between them, as data for whatever draws them.

use super::Book;
use crate::formats::Ending;
use crate::source::Sources;
use indexmap::IndexMap;
use std::ops::RangeInclusive;

/// What leads where in a gamebook, whatever is tested on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BookMap {
    /// Those of each note are in its order.
    pub sections: Vec<MapSection>,
    /// The position of the section where play starts.
    pub start: usize,
}

/// One section of a [`BookMap`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapSection {
    /// Its heading or, for a whole note, its name.
    pub title: String,
    /// The note that it is in.
    pub file: String,
    /// With its heading, and counted from 1.
    pub lines: RangeInclusive<usize>,
    /// How the book ends here, if it does.
    pub ending: Option<Ending>,
    /// What the [odds](crate::BookOdds) call that ending.
    pub ending_name: Option<String>,
    /// Links and changes lead to it from the start.
    pub is_reached: bool,
    /// Play does not come to it, and is not meant to: it is an introduction, or is only there to be rolled.
    pub is_apart: bool,
    /// One for each section that it leads to, and one for each dead link.
    pub arrows: Vec<MapArrow>,
    /// The test of each of its `{when …}`.
    pub whens: Vec<String>,
}

/// The ways from one section to another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapArrow {
    /// The position of the section. A dead link has none.
    pub to: Option<usize>,
    /// Each choice as it is written. There may be none, where play goes straight on.
    pub labels: Vec<String>,
}

impl Book {
    pub fn map(&self, sources: &Sources) -> BookMap {
        let sections = self.sections.iter().zip(self.reached()).enumerate();
        let sections = sections.map(|(index, (section, is_reached))| {
            let source = sources.file(section.heading);
            let line = |at: usize| source.map_or(1, |source| source.line(source.span(at..at)));
            let watches = self.watches.iter().filter(|watch| watch.section == index);
            MapSection {
                title: section.title.clone(),
                file: source.map(|source| source.name.clone()).unwrap_or_default(),
                lines: line(section.bytes.start)
                    ..=line(section.bytes.end.saturating_sub(1).max(section.bytes.start)),
                ending: section.ending,
                ending_name: section.ending.map(|_| self.name_of_ending(index)),
                is_reached,
                is_apart: section.is_apart && !is_reached,
                arrows: self.arrows(&section.ways),
                whens: watches.map(|watch| sources.slice(watch.test.span).to_owned()).collect(),
            }
        });
        BookMap { sections: sections.collect(), start: self.start }
    }

    fn arrows(&self, ways: &[usize]) -> Vec<MapArrow> {
        let mut arrows: IndexMap<Result<usize, usize>, Vec<String>> = IndexMap::new();
        for (number, way) in ways.iter().map(|&way| (way, &self.ways[way])) {
            let labels = arrows.entry(way.to.as_ref().copied().or(Err(number))).or_default();
            labels.extend((!way.is_bare).then(|| way.label.clone()));
        }
        arrows.into_iter().map(|(to, labels)| MapArrow { to: to.ok(), labels }).collect()
    }
}
