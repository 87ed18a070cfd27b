//! The holes in a page's prose, and in the lists and sections that it rolls.

use crate::diagnostic::{Code, Diagnostic};
use crate::formats::Gap;
use crate::printed::notation::typeable::typeable;
use crate::source::slug;
use crate::syntax::ast::How;
use crate::syntax::changes_in;
use crate::workspace::{Scope, UnitId, Workspace};

/// Any note may have braces, so they are holes only in a page that has code or tables, or some hole that rolls or nearly does.
pub fn check(workspace: &mut Workspace, id: UnitId) {
    let unit = workspace.unit(id);
    if !unit.source.text.contains('{') && !unit.source.text.contains("`dice") {
        return;
    }
    // A passage may be given fields of any name.
    let shows_passages = unit.document.blocks.iter().any(|block| block.text.contains("passage"));
    let (is_ours, rolled) = (unit.is_ours(), workspace.rolled_by_page(id));
    let gaps = workspace.gaps_leaving_out(id, &rolled);
    let mut faults = workspace.lower_page(id, &gaps, false).1;
    // A whole row is spelt out in a page.
    faults.retain(|fault| fault.code != Code::RecordInText);
    let is_at_fault =
        |hole: &&crate::printed::Cell| faults.iter().take(1_000).any(|fault| hole.span.contains(fault.span));
    let has_sound_hole =
        gaps.iter().filter_map(Gap::hole).any(|hole| !is_at_fault(&hole) && hole.text().len() > 3);
    let is_generator = has_sound_hole || !rolled.is_empty();
    for list in rolled.into_iter().filter(|&list| workspace.is_incidental(list)).collect::<Vec<_>>() {
        faults.extend(workspace.lower_afresh(list));
    }
    if is_ours || is_generator || faults.iter().any(|fault| nearly_names_heading(workspace, id, fault)) {
        faults.retain(|fault| !shows_passages || fault.code != Code::UnknownName);
        faults.retain(|fault| !may_be_asked_for(workspace, id, fault));
        faults.extend(square_brackets(workspace, id));
        faults.into_iter().for_each(|fault| workspace.report(Scope::Unit(id), fault));
    }
}

/// In a page of moves, a name that is like no other is taken to be one that the player gives.
pub fn may_be_asked_for(workspace: &Workspace, id: UnitId, fault: &Diagnostic) -> bool {
    let is_own = |fix: &crate::diagnostic::Fix| {
        crate::library::named(fix.text.rsplit(':').next().unwrap_or_default()).next().is_none()
    };
    let is_step = |(_, how): &(_, How)| *how != How::Set;
    let in_section =
        || workspace.unit(id).document.sections.iter().any(|section| section.contains(fault.span));
    fault.code == Code::UnknownName
        && fault.related.is_empty()
        && !fault.fix.as_ref().is_some_and(is_own)
        && workspace.sources.slice(fault.span).starts_with(char::is_lowercase)
        && !workspace
            .sources
            .file(fault.span)
            .is_some_and(|file| file.text[file.range(fault.span).end..].starts_with('('))
        && in_section()
        && changes_in(&workspace.unit(id).source.text).iter().any(is_step)
}

fn nearly_names_heading(workspace: &Workspace, id: UnitId, fault: &Diagnostic) -> bool {
    let written = workspace.sources.slice(fault.span).trim_start_matches('{');
    let first_word = written.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    let has_list = |name: &str| {
        workspace
            .meaning_at(Scope::Unit(id), true, name)
            .is_some_and(|list| list.library_entry().is_none() && workspace.is_incidental(list))
    };
    match fault.code {
        Code::UnknownName => workspace.heading_like(Scope::Unit(id), written).is_some(),
        Code::BrokenCell => has_list(&slug(first_word)),
        _ => false,
    }
}

/// `[creature]`, as other generators write a roll on a list.
fn square_brackets(workspace: &Workspace, id: UnitId) -> Vec<Diagnostic> {
    let (unit, Some(page)) = (workspace.unit(id), workspace.unit(id).page()) else { return Vec::new() };
    let text = page.visible_text();
    let slip = |(at, _): (usize, &str)| {
        let words = text[at + 1..text.floor_char_boundary(at + 60)].split_once(']')?.0;
        let (end, is_words) = (
            at + words.len() + 2,
            words.chars().all(|letter| letter.is_alphabetic() || " -_".contains(letter)),
        );
        let is_alone = !text[..at]
            .ends_with(|before: char| before.is_alphanumeric() || "[]\\!)".contains(before))
            && !text[end..].starts_with(['(', '[', ']', ':']);
        let list = (is_words && is_alone && words.len() > 1)
            .then(|| workspace.meaning_at(Scope::Unit(id), true, &typeable(slug(words))))??;
        let is_own = list.library_entry().is_none()
            && workspace.global(list).unit() == Some(id)
            && workspace.outline(list).is_some();
        let span = unit.source.span(at..end);
        let is_text = !page.is_verbatim(at)
            && !page.holes.iter().any(|hole| hole.span.contains(span))
            && !text.contains(&format!("[{words}]:"));
        (is_own && !workspace.is_section(list) && is_text).then(|| {
            Diagnostic::warning(Code::SquareBrackets, format!("`[{words}]` is only text, and rolls nothing"))
                .at(span)
                .write_instead(format!("{{{words}}}"))
        })
    };
    text.match_indices('[').filter(|(at, _)| *at >= page.start()).filter_map(slip).take(100).collect()
}
