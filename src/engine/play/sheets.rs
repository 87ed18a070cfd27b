//! What a front shows of a solo game: its trackers, and the moves that the player chooses from.

use crate::book;
use crate::code::GlobalId;
use crate::engine::{Engine, Error, Expression, Value};
use crate::formats::heading_parts;
use crate::source::slug;
use crate::workspace::UnitId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::Path;

/// A property of a page that has one which changes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tracker {
    /// Its name.
    pub name: String,
    /// What it is now.
    pub value: Value,
    /// The page that starts it.
    pub file: String,
}

/// A heading that is played for its own sake: nothing else in its page rolls it, links to it or sets it off.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move {
    /// The heading, for [`Engine::prepare_move`].
    pub title: String,
    /// Its page.
    pub file: String,
    /// The lines of its heading and of its end, from 1.
    pub lines: (usize, usize),
}

impl Engine {
    /// The trackers of the pages in play, as they stand. A gamebook's are its own, and are left out.
    pub fn trackers(&mut self) -> Vec<Tracker> {
        let (mut trackers, mut is_book) = (Vec::new(), FxHashMap::default());
        for id in self.workspace.properties_in_play() {
            let (name, Some(unit)) =
                (self.workspace.global(id).name.clone(), self.workspace.global(id).unit())
            else {
                continue;
            };
            if *is_book.entry(unit).or_insert_with(|| self.is_gamebook(unit)) {
                continue;
            }
            let now = self.workspace.typed_named(&name).unwrap_or(id);
            let value = self.request(|machine| machine.tracker_value(now)).ok().flatten();
            let file = self.workspace.unit(unit).source.name.to_string();
            trackers.extend(value.map(|value| Tracker { name: name.to_string(), value: Value(value), file }));
        }
        trackers
    }

    /// The moves of each page that changes a tracker, and is not a gamebook.
    pub fn moves(&mut self) -> Vec<Move> {
        let mut moves = Vec::new();
        for unit in self.workspace.units_that_step() {
            let own = if self.is_gamebook(unit) { Vec::new() } else { self.moves_in(unit) };
            // A note with one section and no properties may well be a place in a book.
            let page = self.workspace.unit(unit).page();
            let is_sheet = own.len() > 1 || page.is_some_and(|page| !page.properties().is_empty());
            moves.extend(own.into_iter().filter(|_| is_sheet));
        }
        moves
    }

    /// What typing a page's heading would play, whatever else has its name. There is none if it is only to be rolled.
    pub fn prepare_move(&mut self, path: impl AsRef<Path>, title: &str) -> Result<Option<Expression>, Error> {
        let workspace = &mut self.workspace;
        let place = workspace.loaded_file(path.as_ref()).and_then(|file| {
            let unit = workspace.unit_of(file)?;
            let sections = &workspace.unit(unit).page()?.sections;
            Some((unit, sections.iter().find(|section| slug(&section.title) == slug(title))?.heading.start))
        });
        let book = place.map(|(unit, offset)| self.move_from(unit, offset)).transpose()?.flatten();
        Ok(book.map(|book| self.playing(book, title)))
    }

    /// A small solo game may read like a story, but it has no marked ending, and several places to start.
    fn is_gamebook(&mut self, unit: UnitId) -> bool {
        let mut sections = self.workspace.unit(unit).page().into_iter().flat_map(|page| &page.sections);
        let has_ending = sections.any(|section| heading_parts(&section.title).2.is_some());
        book::starts_in(&mut self.workspace, unit) && (has_ending || self.moves_in(unit).len() < 2)
    }

    fn moves_in(&mut self, unit: UnitId) -> Vec<Move> {
        let Some(page) = self.workspace.unit(unit).page().cloned() else { return Vec::new() };
        let (source, tables) = (self.workspace.unit(unit).source.clone(), self.tables_of_page(unit));
        let linked: FxHashSet<String> = page
            .links()
            .0
            .iter()
            .filter(|link| link.note.is_empty())
            .map(|link| slug(&link.anchor))
            .collect();
        let needs = self.workspace.needs(|_| tables.clone());
        let is_rolled = |id: &GlobalId| needs[id].iter().any(|place| !place.is_none());
        let mut moves = Vec::new();
        for section in &page.sections {
            let (heading, body) = (source.span(section.heading.clone()), source.span(section.body.clone()));
            let is_inside = |id: &&GlobalId| heading.to(body).contains(self.workspace.global(**id).span);
            let own: Vec<GlobalId> = tables.iter().filter(is_inside).copied().collect();
            let is_set_off = page.visible_text()[section.body.clone()].contains("{when ");
            if is_set_off || linked.contains(&slug(&section.title)) || own.iter().any(is_rolled) {
                continue;
            }
            if !own.is_empty() || matches!(self.move_from(unit, section.heading.start), Ok(Some(_))) {
                let end = source.span(section.body.end.saturating_sub(1)..section.body.end);
                let (title, file) = (section.title.clone(), source.name.to_string());
                moves.push(Move { title, file, lines: (source.line(heading), source.line(end)) });
            }
        }
        moves
    }

    /// Plain prose and lists that nothing marks are not among them.
    fn tables_of_page(&self, unit: UnitId) -> Vec<GlobalId> {
        let generators = self.workspace.generators([unit].into_iter());
        self.tables_in(unit)
            .filter(|id| !self.workspace.is_incidental(*id) || generators.contains(id))
            .collect()
    }
}
