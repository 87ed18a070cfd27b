//! Whether some linked notes are meant as a game. Most are not, and `check` must not take them for one.

use super::notes::Target;
use super::plan::Plan;
use crate::source::slug;
use crate::syntax::changes_in;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// It plays if someone asks for that.
    Notes,
    /// It has tests or changes, but several places to start.
    Moves,
    /// Most of it is short sections that end in choices.
    Story,
    /// It has `(win)` or `(lose)`.
    Game,
}

/// A quick look, which spares most notes a closer one.
pub fn may_be_in_book(text: &str) -> bool {
    let is_choice = |line: &str| {
        let line = line.trim_end_matches([' ', '.', '*', '_']);
        let has_link =
            line.ends_with("]]") || line.ends_with(')') && line.contains("](") || line.contains("href=");
        has_link && !line.contains("://") && !line.contains("![") && !line.contains("`dice")
    };
    let has = |words: &str| memchr::memmem::find(text.as_bytes(), words.as_bytes()).is_some();
    let has_links = has("[[") || has("](") || has("href=");
    ["(win)", "(lose)", "(Win)", "(Lose)", "{when ", "{once}", "urn to "].into_iter().any(has)
        || has_links
            && (has("{if ") || has("+=") || has("-=") || has("{gain ") || text.lines().any(is_choice))
}

/// The parts of each whole book in one note, which other notes may merely mention.
fn books_apart(plan: &Plan, start: usize) -> impl Iterator<Item = usize> {
    let is_whole = |parts: &Range<usize>| {
        let mut targets = parts.clone().flat_map(|part| plan.choices(part)).peekable();
        parts.clone().any(|part| plan.parts[part].mark.is_some())
            && targets.peek().is_some()
            && targets.all(|(_, target)| plan.destination(target).is_none_or(|to| parts.contains(&to)))
    };
    let notes = plan.notes.keys().map(|&unit| plan.parts_in(unit));
    notes.filter(move |parts| !parts.contains(&start)).filter(is_whole).flatten()
}

pub fn likeness(plan: &Plan, start: usize) -> Likeness {
    const LONGEST_SECTION: usize = 2_500;
    let mut reached = plan.reached_from(start);
    let size = |part: &usize| plan.parts[*part].body.len();
    let apart: Vec<usize> = books_apart(plan, start).filter(|part| reached.contains(part)).collect();
    let is_mention = apart.iter().map(size).sum::<usize>() * 2 < reached.iter().map(size).sum();
    apart.iter().filter(|_| is_mention).for_each(|part| _ = reached.remove(part));
    let notes = || {
        plan.notes
            .iter()
            .filter(|(unit, _)| plan.parts_in(**unit).any(|part| reached.contains(&part)))
            .map(|(_, note)| note)
    };
    let is_marked = |&part: &usize| plan.parts[part].mark.is_some();
    if reached.iter().any(is_marked) || plan.parts_in(plan.parts[start].unit).any(|part| is_marked(&part)) {
        return Likeness::Game;
    }
    let choices = || reached.iter().flat_map(|&part| plan.choices(part).map(move |choice| (part, choice)));
    let reads_as_choice = |(part, (link, target)): &(usize, &(crate::formats::PageLink, Target))| {
        let label = slug(&plan.notes[&plan.parts[*part].unit].source.text[link.shown.clone()]);
        let is_own_words = plan.destination(target).is_none_or(|to| label != slug(&plan.parts[to].title));
        link.is_guess && link.note.is_empty()
            || link.has_label && is_own_words && (link.is_alone || link.is_in_list)
    };
    let forks = reached.iter().filter(|&&part| plan.choices(part).count() > 1).count();
    let is_story = forks > 0
        && forks * 4 >= reached.len()
        && choices().filter(reads_as_choice).count() * 2 >= choices().count()
        && choices().count() <= 4 * reached.len()
        && reached.iter().map(size).sum::<usize>() <= LONGEST_SECTION * reached.len();
    let is_rule =
        |hole: &crate::printed::Cell| hole.text().starts_with("{if ") || !changes_in(hole.text()).is_empty();
    let has_rules = notes().any(|note| note.has_game_marks() || note.page.holes.iter().any(is_rule));
    // An introduction and a page of rules may well be left over, but not a third of it.
    let rest = (0..plan.parts.len()).filter(|part| {
        !reached.contains(part)
            && !apart.contains(part)
            && (*part > start || plan.parts[*part].unit != plan.parts[start].unit)
    });
    match rest.count() <= 1 + reached.len() / 2 && is_story {
        true if !apart.is_empty() => Likeness::Game,
        true => Likeness::Story,
        false if has_rules => Likeness::Moves,
        false => Likeness::Notes,
    }
}
