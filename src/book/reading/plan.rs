//! Cutting notes into sections, and finding where play starts.

use super::notes::{Note, Notes, Target};
use crate::formats::{Ending, PageLink, heading_parts, number_in};
use crate::source::slug;
use crate::workspace::UnitId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::ops::Range;

pub struct Part {
    pub unit: UnitId,
    pub title: String,
    pub mark: Option<Ending>,
    /// It is empty if the part is a whole note, or comes before the first heading.
    pub heading: Range<usize>,
    pub body: Range<usize>,
}

pub struct Plan {
    pub notes: Notes,
    pub parts: Vec<Part>,
    by_note: FxHashMap<UnitId, Range<usize>>,
}

/// `deepest` is the level of the deepest heading that a link leads to, if any does.
fn parts_of(unit: UnitId, note: &Note, deepest: Option<usize>, uses_signposts: bool) -> Vec<Part> {
    let folder =
        std::path::Path::new(&note.source.name).parent().and_then(|folder| folder.file_name()?.to_str());
    let name =
        folder.filter(|_| matches!(note.source.stem(), "README" | "index")).unwrap_or(note.source.stem());
    let ((title, _, mark), start) = (heading_parts(name), note.page.start());
    let mut parts =
        vec![Part { unit, title, mark, heading: start..start, body: start..note.page.visible_text().len() }];
    for (section, (title, mark)) in note.page.sections.iter().zip(note.headings.iter().cloned()) {
        let is_watched = note.page.visible_text()[section.body.clone()].contains("{when");
        match deepest {
            Some(deepest) if section.level <= deepest || mark.is_some() || is_watched => {
                let body = section.body.start..note.page.visible_text().len();
                parts.push(Part { unit, title, mark, heading: section.heading.clone(), body });
            }
            None if mark.is_some() && parts[0].mark.is_none() => {
                (parts[0].title, parts[0].mark) = (title, mark)
            }
            _ => {}
        }
    }
    for post in note.signposts.iter().filter(|_| uses_signposts) {
        let ((title, _, mark), heading) = (heading_parts(&post.title), post.heading.clone());
        parts.push(Part { unit, title, mark, body: heading.end..note.page.visible_text().len(), heading });
    }
    parts.sort_by_key(|part| part.heading.start);
    for index in 1..parts.len() {
        parts[index - 1].body.end = parts[index].heading.start.max(parts[index - 1].body.start);
    }
    if parts.len() > 1 && note.page.visible_text()[parts[0].body.clone()].trim().is_empty() {
        parts.remove(0);
    }
    parts
}

impl Plan {
    /// Each heading of the note `split` starts a section, down to that level at least.
    pub fn new(notes: Notes, split: Option<(UnitId, usize)>) -> Plan {
        let mut deepest: FxHashMap<UnitId, usize> = split.into_iter().collect();
        // How many more of the links into each note lead to signposts than to headings.
        let mut signposted: FxHashMap<UnitId, isize> = FxHashMap::default();
        for (_, target) in notes.values().flat_map(|note| &note.links) {
            if let Target::Note(unit, Some(at)) = target {
                *signposted.entry(*unit).or_default() += if notes[unit].is_signposted(*at) { 1 } else { -1 };
                let level = notes[unit]
                    .heading_over(*at)
                    .map_or(0, |heading| notes[unit].page.sections[heading].level);
                deepest.entry(*unit).and_modify(|deepest| *deepest = level.max(*deepest)).or_insert(level);
            }
        }
        let (mut parts, mut by_note) = (Vec::new(), FxHashMap::default());
        for (&unit, note) in &notes {
            let is_lost = |(link, target): &(PageLink, Target)| {
                link.note.is_empty() && matches!(target, Target::Dead(_))
            };
            let deepest =
                deepest.get(&unit).copied().or(note.links.iter().any(is_lost).then_some(usize::MAX));
            let first = parts.len();
            parts.extend(parts_of(unit, note, deepest, signposted.get(&unit) > Some(&0)));
            by_note.insert(unit, first..parts.len());
        }
        Plan { notes, parts, by_note }
    }

    pub fn choices(&self, part: usize) -> impl Iterator<Item = &(PageLink, Target)> + Clone {
        let (note, body) = (&self.notes[&self.parts[part].unit], &self.parts[part].body);
        note.links[note.links_in(body)].iter().filter(|(_, target)| !matches!(target, Target::NoChoice))
    }

    pub fn parts_in(&self, unit: UnitId) -> Range<usize> {
        self.by_note[&unit].clone()
    }

    pub fn part_at(&self, unit: UnitId, offset: usize) -> usize {
        let own = self.parts_in(unit);
        own.start + self.parts[own].partition_point(|part| part.heading.start <= offset).saturating_sub(1)
    }

    /// The first section with a way on. An introduction may link to other notes, though the story stays in one.
    pub fn opening(&self, unit: UnitId) -> Option<usize> {
        let stays = |&part: &usize| self.choices(part).any(|(link, _)| link.note.is_empty());
        let is_own_story = self.parts_in(unit).filter(stays).count() > 1;
        self.parts_in(unit)
            .find(|part| self.choices(*part).next().is_some() && (!is_own_story || stays(part)))
    }

    /// What stands at the top of the start's note, or under its title, if that has no link. Any other section before
    /// the start may be the writer's own notes.
    pub fn prologue(&self, start: usize) -> Option<usize> {
        let (note, first) =
            (&self.notes[&self.parts[start].unit], self.parts_in(self.parts[start].unit).start);
        let Part { heading, body, mark, .. } = &self.parts[first];
        let [own, starts] = [heading, &self.parts[start].heading].map(|bytes| note.heading_over(bytes.start));
        let level = |heading: Option<usize>| heading.map(|heading| note.page.sections[heading].level);
        let is_above = own == starts || level(own) < level(starts);
        (first < start && is_above && mark.is_none() && note.links_in(body).is_empty()).then_some(first)
    }

    pub fn destination(&self, target: &Target) -> Option<usize> {
        match *target {
            Target::Note(unit, Some(at)) => Some(self.part_at(unit, at)),
            Target::Note(unit, None) => Some(self.opening(unit).unwrap_or(self.parts_in(unit).start)),
            Target::Dead(_) | Target::NoChoice => None,
        }
    }

    pub fn reached_from(&self, start: usize) -> FxHashSet<usize> {
        let (mut reached, mut waiting) = (FxHashSet::default(), vec![start]);
        while let Some(part) = waiting.pop() {
            if reached.insert(part) {
                waiting.extend(self.choices(part).filter_map(|(_, target)| self.destination(target)));
            }
        }
        reached
    }

    /// The opening of the note that leads to the most. One that is named as the start need not quite do that, or a
    /// draft or a misspelt link would move the start.
    pub fn start_among_notes(&self) -> Option<usize> {
        const MOST_TRIED: usize = 200;
        let targets = self
            .notes
            .values()
            .flat_map(|note| &note.links)
            .filter_map(|(_, target)| self.destination(target));
        let linked: FxHashSet<usize> = targets.collect();
        let rank = |&part: &usize| {
            let source = &self.notes[&self.parts[part].unit].source;
            let depth = source.name.matches(['/', '\\']).count();
            (
                !super::is_entrance(source.stem()),
                depth,
                linked.contains(&part),
                number_in(source.stem()).unwrap_or(u64::MAX),
            )
        };
        let mut openings: Vec<usize> = self.notes.keys().filter_map(|&unit| self.opening(unit)).collect();
        openings.sort_by_cached_key(rank);
        let tried: Vec<(usize, usize)> = openings
            .into_iter()
            .take(MOST_TRIED)
            .map(|start| (start, self.reached_from(start).len()))
            .collect();
        let most = tried.iter().map(|(_, reach)| *reach).max()?;
        let is_named = |start: usize, reach: usize| {
            let name = slug(self.notes[&self.parts[start].unit].source.stem());
            let is_cut_short = self.choices(start).any(|(_, target)| matches!(target, Target::Dead(_)));
            match &*name {
                "start" | "start-here" | "begin" => reach * 2 >= most || is_cut_short,
                "index" | "readme" | "0" | "1" => reach * 2 >= most,
                _ => false,
            }
        };
        let first = tried.into_iter().min_by_key(|&(start, reach)| Reverse((is_named(start, reach), reach)));
        first.map(|(start, _)| start)
    }
}
