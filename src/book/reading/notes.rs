//! The notes of a book, and where each of their links leads.

use super::signposts::{Signpost, signposts};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::formats::{Ending, Page, PageLink, heading_parts, number_in};
use crate::printed::Kind;
use crate::source::{SourceFile, slug};
use crate::syntax::changes_in;
use crate::workspace::{UnitId, Workspace};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

pub const MOST_NOTES: usize = 5_000;

pub type Notes = IndexMap<UnitId, Note>;

pub struct Note {
    pub source: Rc<SourceFile>,
    pub page: Rc<Page>,
    /// The name and mark of each heading.
    pub headings: Vec<(String, Option<Ending>)>,
    pub signposts: Vec<Signpost>,
    pub links: Vec<(PageLink, Target)>,
    /// The byte that each anchor stands for.
    anchors: FxHashMap<String, usize>,
    numbers: FxHashMap<u64, usize>,
}

#[derive(Clone)]
pub enum Target {
    /// With a byte in it, unless the whole note is meant.
    Note(UnitId, Option<usize>),
    Dead(Diagnostic),
    NoChoice,
}

/// GitHub and Obsidian make different hyphens of a heading, so none counts.
fn key(anchor: &str) -> String {
    let letters = slug(anchor).replace('-', "");
    if letters.is_empty() { anchor.to_owned() } else { letters }
}

impl Note {
    fn read(workspace: &Workspace, id: UnitId) -> Option<Note> {
        let (source, page) = (workspace.unit(id).source.clone(), workspace.unit(id).page()?.clone());
        let ((links, tags), mut headings) = (page.links(), Vec::new());
        let (mut anchors, mut numbers, mut repeats) =
            (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        let mut loose = Vec::new();
        for section in &page.sections {
            let ((name, id, mark), at) = (heading_parts(&section.title), section.heading.start);
            let times: usize =
                *repeats.entry(key(&section.title)).and_modify(|times| *times += 1).or_default();
            let exact =
                id.map(str::to_owned).into_iter().chain([section.title.to_lowercase(), slug(&section.title)]);
            exact
                .chain((times > 0).then(|| format!("{}-{times}", slug(&section.title))))
                .for_each(|anchor| _ = anchors.entry(anchor).or_insert(at));
            loose.extend(
                [key(&section.title), key(&name)].into_iter().chain(id.map(key)).map(|anchor| (anchor, at)),
            );
            number_in(&name).into_iter().for_each(|number| _ = numbers.entry(number).or_insert(at));
            headings.push((name, mark));
        }
        let mut apart = Vec::new();
        for (name, end) in tags {
            // An anchor on the line above a heading is that heading's.
            let next = page.sections.iter().map(|section| section.heading.start).find(|&start| start >= end);
            let is_above =
                |&start: &usize| page.visible_text()[end..start].replace("</a>", "").trim().is_empty();
            let below = next.filter(is_above);
            loose.push((key(&name), below.unwrap_or(end)));
            apart.extend(below.is_none().then_some((name, end)));
        }
        let signposts = signposts(&page, &apart);
        for Signpost { title, heading } in signposts.iter().filter(|post| !post.heading.is_empty()) {
            loose.extend([key(title), key(&heading_parts(title).0)].map(|anchor| (anchor, heading.start)));
            number_in(title)
                .into_iter()
                .for_each(|number| _ = numbers.entry(number).or_insert(heading.start));
        }
        loose.into_iter().for_each(|(anchor, at)| _ = anchors.entry(anchor).or_insert(at));
        // A link in a heading only says where the reader is.
        let is_in_heading = |at: usize| {
            page.sections[..page.sections.partition_point(|section| section.heading.start <= at)]
                .last()
                .is_some_and(|section| section.heading.contains(&at))
        };
        let links = links
            .into_iter()
            .filter(|link| !is_in_heading(link.bytes.start))
            .map(|link| (link, Target::NoChoice))
            .collect();
        Some(Note { source, page, headings, signposts, links, anchors, numbers })
    }

    /// The position of the heading over a byte.
    pub fn heading_over(&self, offset: usize) -> Option<usize> {
        self.page.sections.partition_point(|section| section.heading.start <= offset).checked_sub(1)
    }

    /// Whether a byte is under a signpost, with no heading between.
    pub fn is_signposted(&self, offset: usize) -> bool {
        let post =
            self.signposts[..self.signposts.partition_point(|post| post.heading.start <= offset)].last();
        post.is_some_and(|post| self.heading_over(post.heading.start) == self.heading_over(offset))
    }

    pub fn links_in(&self, bytes: &Range<usize>) -> Range<usize> {
        let first_from = |offset: usize| self.links.partition_point(|(link, _)| link.bytes.start < offset);
        first_from(bytes.start)..first_from(bytes.end)
    }

    fn place_of(&self, anchor: &str) -> Result<usize, Diagnostic> {
        let by_id = || {
            self.page.visible_text().match_indices(anchor).map(|(at, _)| at).find(|&at| {
                let (before, after) = (&self.source.text[..at], &self.source.text[at + anchor.len()..]);
                !before.ends_with('#') && after.lines().next().is_none_or(|rest| rest.trim().is_empty())
            })
        };
        let spellings =
            [anchor.to_owned(), anchor.to_lowercase(), key(anchor), key(&heading_parts(anchor).0)];
        let found = match anchor.starts_with('^') {
            true => by_id(),
            false => spellings
                .iter()
                .find_map(|spelling| self.anchors.get(spelling))
                .or_else(|| self.numbers.get(&anchor.parse().ok()?))
                .copied(),
        };
        found.ok_or_else(|| {
            let error = Diagnostic::error(format!(
                "there is no heading `{}` for this link to lead to",
                excerpt(anchor)
            ))
            .code(Code::DeadLink);
            let likeness = |name: &&String| {
                let (own, wanted) = (key(name), key(anchor));
                strsim::normalized_damerau_levenshtein(&own, &wanted)
                    + if own.contains(&wanted) { 0.5 } else { 0.0 }
            };
            let names = self.headings.iter().map(|(name, _)| name).filter(|_| anchor.len() < 200).take(2_000);
            match names.max_by(|left, right| likeness(left).total_cmp(&likeness(right))) {
                Some(nearest) => error.hint(format!("the nearest heading is `{}`", excerpt(nearest))),
                None => error.hint(format!("add the heading `## {}`", excerpt(anchor))),
            }
        })
    }

    /// Whether what a link leads to is a table or a list, and no part of the story.
    fn is_table(&self, workspace: &Workspace, id: UnitId, place: Option<usize>) -> bool {
        let heading = place.and_then(|at| self.heading_over(at));
        let body = heading.map_or(self.page.start()..self.page.visible_text().len(), |index| {
            self.page.sections[index].body.clone()
        });
        let is_marked = |index: usize| self.headings[index].1.is_some();
        if !self.links_in(&body).is_empty()
            || heading.map_or((0..self.headings.len()).any(is_marked), is_marked)
        {
            return false;
        }
        let (span, text) = (self.source.span(body.clone()), &self.page.visible_text()[body]);
        let globals = workspace.unit(id).globals.iter().copied();
        let mut tables = globals.filter(|&table| {
            workspace.outline(table).is_some_and(|outline| span.contains(outline.span))
                && !workspace.is_section(table)
        });
        let is_all = |table| {
            let rest = text.replacen(self.source.slice(workspace.global(table).span), "", 1);
            !rest.lines().any(|line| !line.starts_with(['#', '^']) && line.contains(char::is_alphabetic))
        };
        let is_rolled = |table| {
            !workspace.is_incidental(table)
                && workspace.printed(table).is_some_and(|table| !matches!(table.kind, Kind::Data { .. }))
        };
        tables.any(|table| is_rolled(table) || is_all(table)) && changes_in(text).is_empty()
    }

    /// Takes away the links of any table of contents.
    fn drop_contents(&mut self, own: UnitId, is_surely_game: bool) {
        let bodies = self.page.sections.iter().map(|section| section.body.clone());
        let preamble = self.page.start()..self.page.sections.first().map_or(0, |first| first.heading.start);
        for (index, body) in [preamble].into_iter().chain(bodies).enumerate().collect::<Vec<_>>() {
            let listed = |(link, target): &(PageLink, Target)| {
                let Target::Note(unit, Some(at)) = *target else { return None };
                let heading = self.heading_over(at).filter(|_| unit == own && link.is_in_list)?;
                (key(&self.source.text[link.shown.clone()]) == key(&self.headings[heading].0))
                    .then_some(heading)
            };
            let links = self.links_in(&body);
            let headings: Vec<usize> = self.links[links.clone()].iter().filter_map(listed).collect();
            let title = index.checked_sub(1).map(|index| slug(&self.headings[index].0)).unwrap_or_default();
            let is_called_so = matches!(&*title, "contents" | "table-of-contents" | "toc");
            let choices = self.links[links.clone()]
                .iter()
                .filter(|(link, target)| link.is_in_list && !matches!(target, Target::NoChoice))
                .count();
            let deepest =
                headings.iter().map(|&heading| self.page.sections[heading].level).max().unwrap_or(0);
            let later = self.page.sections[index..].iter().filter(|section| section.level <= deepest).count();
            let lists_all =
                headings.len() * 3 >= later * 2 && headings.len() * 5 >= choices * 4 && headings.is_sorted();
            let is_long = headings.len() >= if is_surely_game { 6 } else { 2 };
            if is_called_so || lists_all && is_long && index <= 3 && !self.source.text[body].contains("{if") {
                self.links[links].iter_mut().for_each(|(_, target)| *target = Target::NoChoice);
            }
        }
    }

    pub fn has_game_marks(&self) -> bool {
        let is_ours =
            |hole: &crate::printed::Cell| hole.text() == "{once}" || hole.text().starts_with("{when ");
        self.headings.iter().any(|(_, mark)| mark.is_some())
            || heading_parts(self.source.stem()).2.is_some()
            || self.page.holes.iter().any(is_ours)
    }
}

/// Adds these notes and, if it `follows` links, all that they lead to.
pub fn gather(
    workspace: &mut Workspace,
    notes: &mut Notes,
    first: &[UnitId],
    follows: bool,
) -> Result<(), Diagnostic> {
    let mut next = notes.len();
    first.iter().for_each(|&id| _ = add(workspace, notes, id));
    while let Some((&id, note)) = notes.get_index(next) {
        if notes.len() > MOST_NOTES {
            return Err(Diagnostic::limit("this book has more notes than the limit of 5,000")
                .hint("keep it in a folder of its own, and link to nothing outside"));
        }
        let links: Vec<PageLink> = note.links.iter().map(|(link, _)| link.clone()).collect();
        for (index, link) in links.iter().enumerate() {
            notes[next].links[index].1 = match target(workspace, notes, id, link, follows) {
                Ok(target) => target,
                Err(_) if link.is_guess && !(notes[next].numbers.len() > 1 && link.note.is_empty()) => {
                    Target::NoChoice
                }
                Err(dead) => Target::Dead(dead.at(notes[next].source.span(link.bytes.clone()))),
            };
        }
        let is_surely_game = notes[next].has_game_marks() || !changes_in(&notes[next].source.text).is_empty();
        notes[next].drop_contents(id, is_surely_game);
        next += 1;
    }
    Ok(())
}

fn add(workspace: &Workspace, notes: &mut Notes, id: UnitId) -> bool {
    if !notes.contains_key(&id) && workspace.can_be_book(id) {
        notes.extend(Note::read(workspace, id).map(|note| (id, note)));
    }
    notes.contains_key(&id)
}

fn target(
    workspace: &mut Workspace,
    notes: &mut Notes,
    from: UnitId,
    link: &PageLink,
    follows: bool,
) -> Result<Target, Diagnostic> {
    let (own, home) = (&notes[&from], *notes.keys().next().unwrap_or(&from));
    // Where the notes are numbered, "turn to 12" means one of them.
    let is_numbered = link.is_guess && link.note.is_empty() && own.numbers.len() < 2;
    let link = &match is_numbered {
        true if number_in(own.source.stem()).is_none() && !super::is_entrance(own.source.stem()) => {
            return Ok(Target::NoChoice);
        }
        true => PageLink { note: link.anchor.clone(), anchor: String::new(), is_path: true, ..link.clone() },
        false => link.clone(),
    };
    // `[[Hall]]` means a heading of its own note, if there is no note of that name.
    let is_own_heading = || {
        !link.is_path
            && !link.is_guess
            && link.anchor.is_empty()
            && own.anchors.contains_key(&key(&link.note))
    };
    let unit = match link.note.is_empty() {
        true => Some(from),
        false if !(follows || is_own_heading() && own.headings.iter().any(|(_, mark)| mark.is_some())) => {
            None
        }
        false => match workspace.linked_note(from, home, link) {
            Err(_) if is_own_heading() => {
                let link = PageLink { note: String::new(), anchor: link.note.clone(), ..link.clone() };
                return target(workspace, notes, from, &link, follows);
            }
            found => found?.filter(|_| follows),
        },
    };
    let Some(unit) = unit.filter(|unit| add(workspace, notes, *unit)) else {
        return Ok(Target::NoChoice);
    };
    let place = Some(&link.anchor)
        .filter(|anchor| !anchor.is_empty())
        .map(|anchor| notes[&unit].place_of(anchor))
        .transpose()?;
    Ok(if notes[&unit].is_table(workspace, unit, place) {
        Target::NoChoice
    } else {
        Target::Note(unit, place)
    })
}
