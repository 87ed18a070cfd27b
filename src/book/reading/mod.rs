//! From notes to a book.

mod beats;
mod likeness;
mod notes;
mod plan;
mod signposts;

pub use likeness::{Likeness, may_be_in_book};

use super::deeds::{Dealings, Ledger};
use super::{Book, Section, Way};
use crate::code::{GlobalId, Name, Watch};
use crate::diagnostic::Diagnostic;
use crate::formats::{Ending, PageLink};
use crate::lower::{Deed, Ways};
use crate::source::{Span, slug};
use crate::syntax::ast::Kind;
use crate::syntax::{changes_in, parse_hole};
use crate::workspace::{UnitId, Workspace};
use beats::{Scene, Tables, made_by};
use notes::{Note, Notes, Target, gather};
use plan::Plan;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

pub enum Root<'r> {
    /// Play starts in this note.
    Note(UnitId),
    /// The same, but other notes are read only if this one is a game by itself.
    Within(UnitId),
    /// Play starts in whichever of these leads to the rest.
    Folder(&'r [UnitId]),
    /// Play starts at the heading over this byte.
    Heading(UnitId, usize),
}

pub fn is_entrance(stem: &str) -> bool {
    let name = slug(stem);
    matches!(&*name, "index" | "readme" | "begin") || name.starts_with("start")
}

/// Whether a link in a note leads to the heading that something in it stands under.
fn is_linked(note: &Note, unit: UnitId, place: Span) -> bool {
    let heading = note.heading_over(note.source.range(place).start);
    note.links.iter().any(|(_, target)| matches!(*target, Target::Note(own, Some(at)) if own == unit && note.heading_over(at) == heading))
}

/// There is none if nothing has a way on, or if it is less like a game than `least`.
pub fn read(workspace: &mut Workspace, root: Root<'_>, least: Likeness) -> Result<Option<Book>, Diagnostic> {
    let mut notes = Notes::default();
    let first = match &root {
        Root::Within(unit) => {
            gather(workspace, &mut notes, &[*unit], false)?;
            let plan = Plan::new(notes, None);
            let start = plan.notes.contains_key(unit).then(|| plan.opening(*unit)).flatten();
            let is_game = start.is_some_and(|start| likeness::likeness(&plan, start) >= least);
            return if is_game { read(workspace, Root::Note(*unit), least) } else { Ok(None) };
        }
        Root::Note(unit) | Root::Heading(unit, _) => std::slice::from_ref(unit),
        Root::Folder(units) => units,
    };
    // In a move, a link to another note is only a link.
    gather(workspace, &mut notes, first, !matches!(root, Root::Heading(..)))?;
    if matches!(root, Root::Note(_)) && notes.len() > 1 {
        let mut watchers = workspace.watchers_beside(&notes.keys().copied().collect::<Vec<UnitId>>());
        // One that links within itself is another book.
        watchers.retain(|&unit| {
            !["[[#", "](#"].iter().any(|link| workspace.unit(unit).source.text.contains(link))
        });
        gather(workspace, &mut notes, &watchers, true)?;
    }
    if notes.is_empty()
        || matches!(root, Root::Note(unit) | Root::Heading(unit, _) if !notes.contains_key(&unit))
    {
        return Ok(None);
    }
    let split = if let Root::Heading(unit, at) = root {
        notes[&unit].heading_over(at).map(|heading| (unit, notes[&unit].page.sections[heading].level))
    } else {
        None
    };
    let plan = Plan::new(notes, split);
    let start = match root {
        Root::Note(unit) | Root::Within(unit) => plan.opening(unit),
        Root::Folder(_) => plan.start_among_notes(),
        Root::Heading(unit, at) => Some(plan.part_at(unit, at)),
    };
    let Some((start, likeness)) = start
        .map(|start| (start, likeness::likeness(&plan, start)))
        .filter(|(_, likeness)| *likeness >= least)
    else {
        return Ok(None);
    };
    let is_move = matches!(root, Root::Heading(..));
    let mut book = build(workspace, &plan, start, if is_move { Likeness::Moves } else { likeness });
    if !is_move {
        find_restarts(&mut book, &plan);
        start_with_prologue(&mut book);
    }
    Ok(Some(book))
}

/// Whether a note is plainly a game, or the first note of one.
pub fn starts_in(workspace: &mut Workspace, unit: UnitId) -> bool {
    let source = workspace.unit(unit).source.clone();
    let root = if is_entrance(source.stem()) { Root::Note(unit) } else { Root::Within(unit) };
    may_be_in_book(&source.text) && read(workspace, root, Likeness::Story).is_ok_and(|book| book.is_some())
}

/// What the holes of the book roll, and the names that they make.
fn survey(workspace: &mut Workspace, plan: &Plan, start: usize) -> FxHashMap<UnitId, Tables> {
    let (mut made, mut named): (Vec<(UnitId, usize, Name)>, FxHashSet<GlobalId>) = Default::default();
    for (&unit, note) in &plan.notes {
        let mut names: Vec<Name> = Vec::new();
        for hole in &note.page.holes {
            hole.visit_code(&mut |code, _| {
                let Ok(code) = parse_hole(code, 0) else { return };
                made.extend(
                    made_by(&code).map(|name| (unit, note.source.range(hole.span).start, name.clone())),
                );
                code.walk(&mut |inner| {
                    names.extend(if let Kind::Name(name) = &inner.kind { Some(name.clone()) } else { None });
                    true
                });
            });
        }
        let changed = changes_in(&note.source.text).into_iter().map(|(name, _)| name);
        let trackers: FxHashSet<Name> =
            changed.chain(note.page.properties().into_iter().map(|property| property.name.into())).collect();
        named.extend(workspace.named_in(unit, names.into_iter().filter(|name| !trackers.contains(name))));
    }
    let tables: FxHashMap<UnitId, Tables> =
        plan.notes.iter().map(|(&unit, note)| (unit, Tables::of(workspace, unit, note, &named))).collect();
    made.retain(|(unit, at, _)| !tables[unit].leaves_out(*at..*at));
    let home = plan.parts[start].unit;
    let units = [home].into_iter().chain(plan.notes.keys().copied().filter(|&unit| unit != home));
    workspace.make_book(units.collect(), made.into_iter().map(|(.., name)| name).collect());
    tables
}

fn build(workspace: &mut Workspace, plan: &Plan, start: usize, likeness: Likeness) -> Book {
    let tables = survey(workspace, plan, start);
    let (mut ways, mut links, mut other_links) = (Vec::new(), Ways::default(), Vec::new());
    let mut in_order: Vec<(&UnitId, &Note)> = plan.notes.iter().collect();
    in_order.sort_by_key(|(_, note)| note.source.base());
    for (unit, note) in in_order {
        let (choices, others): (Vec<&(PageLink, Target)>, Vec<_>) =
            note.links.iter().partition(|(_, target)| !matches!(target, Target::NoChoice));
        let others = others.into_iter().filter(|(link, _)| !link.is_guess && !link.is_implicit);
        other_links.extend(
            others.map(|(link, _)| {
                (note.source.span(link.bytes.clone()), note.source.span(link.shown.clone()))
            }),
        );
        let (page, mut after) = (note.page.unlinked(choices.iter().map(|(link, _)| link)), 0);
        for (link, target) in choices {
            let (span, label) = (
                note.source.span(link.bytes.clone()),
                page.label(link, std::mem::replace(&mut after, link.bytes.end)),
            );
            // A link to the introduction means the start.
            let is_before = |&to: &usize| {
                plan.parts[to].unit == plan.parts[start].unit
                    && to < start
                    && plan.parts[to].mark.is_none()
                    && likeness != Likeness::Moves
                    && plan.opening(*unit) == Some(start)
            };
            let to = match target {
                Target::Dead(why) => Err(why.clone()),
                _ => Ok(plan.destination(target).filter(|to| !is_before(to)).unwrap_or(start)),
            };
            let is_bare = !link.has_label && (!link.is_in_list || tables[unit].rolled_at(span).is_some());
            ways.push(Way {
                span,
                label: label.text().to_owned(),
                to,
                is_bare,
                effects: None,
                dealings: Dealings::default(),
            });
            links.links.push((span, label));
        }
        links.pages.push(page);
    }
    let scenes: Vec<Scene> = plan
        .parts
        .iter()
        .map(|part| Scene::of(part, &plan.notes[&part.unit], &tables[&part.unit], &links))
        .collect();
    links.set_aside = scenes.iter().flat_map(|scene| scene.set_aside.iter().copied()).collect();
    let (links, mut ledger, mut faults) = (Rc::new(links), Ledger::default(), Vec::new());
    let (mut sections, mut watches) = (Vec::new(), Vec::new());
    for (index, (part, scene)) in plan.parts.iter().zip(scenes).enumerate() {
        let source = &plan.notes[&part.unit].source;
        let mut lower =
            |workspace: &mut Workspace,
             work: &dyn Fn(&mut crate::lower::Lowerer<'_>) -> Rc<crate::code::Function>| {
                let (code, deeds, own) = workspace.lower_in_book(part.unit, &links, work);
                faults.extend(own);
                (code, ledger.enter(workspace, &deeds), deeds)
            };
        let (code, dealings, deeds) =
            lower(workspace, &|lowerer| lowerer.scene(&scene.beats, source.span(part.body.clone())));
        for effects in &scene.effects {
            let span = ways[effects.ways.start].span;
            let (code, dealings, _) =
                lower(workspace, &|lowerer| lowerer.effects(&effects.holes, effects.once.as_ref(), span));
            ways[effects.ways.clone()]
                .iter_mut()
                .for_each(|way| (way.effects, way.dealings) = (Some(code.clone()), dealings.clone()));
        }
        scene.labels.iter().for_each(|(way, label)| ways[*way].label.clone_from(label));
        let mut offered: Vec<usize> = deeds
            .iter()
            .filter_map(|deed| if let Deed::Offers(way) = deed { Some(*way) } else { None })
            .collect();
        offered.sort_unstable();
        offered.dedup();
        let ending = part.mark.or(offered.is_empty().then_some(Ending::Plain));
        for test in &scene.tests {
            let (test, dealings, _) = lower(workspace, &|lowerer| lowerer.watch(test));
            watches.push((
                Watch {
                    section: index,
                    test,
                    reads: Vec::new(),
                    ends_play: part.mark.is_some() || ending.is_some() && likeness != Likeness::Moves,
                },
                dealings,
            ));
        }
        let is_introduction = part.unit == plan.parts[start].unit && index < start && part.mark.is_none();
        let has_words = scene.beats.iter().any(|beat| !matches!(beat, crate::lower::Beat::Heading(_)));
        let is_prologue = has_words && scene.tests.is_empty() && plan.prologue(start) == Some(index);
        sections.push(Section {
            is_prologue: is_prologue && likeness != Likeness::Moves,
            title: part.title.clone(),
            unit: part.unit,
            heading: source.span(
                part.heading.start..part.heading.start + source.text[part.heading.clone()].trim_end().len(),
            ),
            bytes: part.heading.start..part.body.end,
            is_titled: !part.heading.is_empty(),
            is_paperwork: is_entrance(source.stem())
                || !source.stem().contains(char::is_lowercase) && source.stem().len() > 4,
            is_apart: is_introduction || !has_words && part.mark.is_none(),
            ways: if ending.is_some() { Vec::new() } else { offered },
            ending,
            code,
            dealings,
        });
    }
    let mut book = Book {
        sections,
        ways,
        start,
        likeness,
        watches: Rc::new([]),
        variables: Vec::new(),
        faults,
        other_links,
    };
    ledger.close(&mut book, watches);
    book
}

/// It has no link, so it is given a way to the first section that has one.
fn start_with_prologue(book: &mut Book) {
    let Some(index) = book.sections.iter().position(|section| section.is_prologue) else { return };
    let (section, to) = (&mut book.sections[index], Ok(std::mem::replace(&mut book.start, index)));
    (section.ways, section.ending, section.is_apart) = (vec![book.ways.len()], None, false);
    let (label, effects, dealings) = Default::default();
    book.ways.push(Way { span: section.heading, label, to, is_bare: true, effects, dealings });
}

/// In a book with no marks, a section whose only choice is to start again is an ending.
fn find_restarts(book: &mut Book, plan: &Plan) {
    if plan.parts.iter().any(|part| part.mark.is_some()) {
        return;
    }
    let remembers = book.variables.iter().any(|variable| variable.is_changed);
    let second = if let [only] = book.sections[book.start].ways[..] {
        book.ways[only].to.as_ref().ok().copied()
    } else {
        None
    };
    let restarts = |way: &Way| {
        let (label, to) = (slug(&way.label), way.to.as_ref().ok().copied());
        let says_so = ["start-over", "start-again", "play-again", "restart", "begin-again"]
            .iter()
            .any(|words| label.contains(words));
        let hints_so = ["again", "start", "begin"].iter().any(|word| label.contains(word));
        says_so
            || !way.is_bare
                && (to == Some(book.start) && (hints_so || !remembers)
                    || to.is_some() && to == second && hints_so)
    };
    for (_, section) in book.sections.iter_mut().enumerate().filter(|(index, _)| *index != book.start) {
        if section.ending.is_none() && section.ways.iter().all(|&way| restarts(&book.ways[way])) {
            (section.ending, section.ways) = (Some(Ending::Plain), Vec::new());
        }
    }
}
