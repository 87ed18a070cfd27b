//! `check`: every fault that can be found without running anything.

pub mod book;
pub mod books;
mod names;
mod printed;
mod prose;
mod recursion;
mod written;

use crate::book::{Book, Likeness};
use crate::code::GlobalId;
use crate::diagnostic::{Code, Diagnostic};

use crate::workspace::{Global, Origin, Scope, Strictness, Target, TopStatement, UnitId, Watch, Workspace};
use std::path::PathBuf;

/// The faults, and the books whose faults only play can show.
pub type Findings = (Vec<Diagnostic>, Vec<Book>);

pub fn check<E>(workspace: &mut Workspace, paths: &[PathBuf], watch: Watch<'_, E>) -> Result<Findings, E> {
    workspace.start_linting();
    let (mut targets, mut found): (Vec<Target>, Vec<Diagnostic>) = Default::default();
    for path in paths {
        watch()?;
        match workspace.open(path, Strictness::Strict) {
            Ok(target) => targets.push(target),
            Err(error) => found.push(error),
        }
    }
    workspace.use_in_session(&targets, watch)?;
    workspace.settle(watch)?;
    let files = targets.iter().flat_map(|&target| workspace.files_in(target));
    let units: Vec<UnitId> = files
        .filter_map(|file| workspace.unit_of(file))
        .filter(|&unit| !workspace.is_bystander(unit))
        .collect();
    let books = find_books(workspace, &units, watch, |workspace| books::among(workspace, &targets))?;
    let in_books = books::units_of(&books);
    for &unit in &units {
        watch()?;
        check_unit(workspace, unit, in_books.contains(&unit), &mut found);
    }
    Ok((finish(workspace, &units, found, watch)?, books))
}

/// The faults of one unit that has just been read.
pub fn check_one<E>(workspace: &mut Workspace, unit: UnitId, watch: Watch<'_, E>) -> Result<Findings, E> {
    let mut found = Vec::new();
    workspace.settle(watch)?;
    let books = find_books(workspace, &[unit], watch, |workspace| {
        books::round(workspace, unit).into_iter().collect()
    })?;
    check_unit(workspace, unit, !books.is_empty(), &mut found);
    Ok((finish(workspace, &[unit], found, watch)?, books))
}

/// The search reads neighbouring notes, whose faults no one has asked about unless they are in a book with these.
fn find_books<E>(
    workspace: &mut Workspace,
    units: &[UnitId],
    watch: Watch<'_, E>,
    search: impl FnOnce(&mut Workspace) -> Vec<Book>,
) -> Result<Vec<Book>, E> {
    let known = workspace.problem_count();
    let mut books = search(workspace);
    books.iter_mut().for_each(|book| excuse_moves(workspace, book));
    workspace.settle(watch)?;
    let mut asked = books::units_of(&books);
    asked.extend(units);
    workspace.keep_problems_since(known, |unit| asked.contains(&unit));
    Ok(books)
}

fn excuse_moves(workspace: &Workspace, book: &mut Book) {
    let (unit, is_story) = (book.sections[book.start].unit, book.likeness >= Likeness::Story);
    book.faults.retain(|fault| is_story || !prose::may_be_asked_for(workspace, unit, fault));
}

fn finish<E>(
    workspace: &mut Workspace,
    units: &[UnitId],
    mut found: Vec<Diagnostic>,
    watch: Watch<'_, E>,
) -> Result<Vec<Diagnostic>, E> {
    workspace.settle(watch)?;
    let globals: Vec<GlobalId> = units
        .iter()
        .flat_map(|&unit| &workspace.unit(unit).globals)
        .copied()
        .filter(|&id| !workspace.is_incidental(id))
        .collect();
    found.extend(recursion::endless(workspace, globals));
    found.extend(workspace.take_problems());
    Ok(found)
}

/// By file and place. Of two that say the same, the one that says more is kept.
pub fn in_order(mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.sort_by(|left, right| {
        (left.span, &left.message, right.notes.len()).cmp(&(right.span, &right.message, left.notes.len()))
    });
    found.dedup_by(|left, right| left.span == right.span && left.message == right.message);
    found
}

fn check_unit(workspace: &mut Workspace, id: UnitId, is_in_book: bool, found: &mut Vec<Diagnostic>) {
    let (unit, scope) = (workspace.unit(id), Scope::Unit(id));
    let (statements, globals) = (unit.statements.clone(), unit.globals.clone());
    workspace.lower_statements(id);
    for statement in &statements {
        if let TopStatement::Expr(expr) = statement {
            written::check(expr, None, &workspace.sources, found);
        }
    }
    let lines = statements.iter().filter_map(|statement| match statement {
        TopStatement::Expr(expr) => Some((None, &**expr)),
        TopStatement::Define(id) => match workspace.global(*id) {
            Global { name, origin: Origin::Code { expr, .. }, .. } => Some((Some(&**name), &**expr)),
            _ => None,
        },
    });
    names::check(&lines.collect::<Vec<_>>(), &workspace.sources, found);
    if is_in_book {
        let lists = workspace
            .rolled_by_page(id)
            .into_iter()
            .filter(|&list| workspace.is_incidental(list) && !workspace.is_section(list));
        for list in
            lists.filter(|&list| !workspace.text_of(list).contains("{once}")).collect::<Vec<GlobalId>>()
        {
            found.extend(workspace.lower_afresh(list));
        }
    } else {
        prose::check(workspace, id);
    }
    for &hidden in &globals {
        if workspace.is_hidden(hidden) {
            found.extend(
                workspace.lower_afresh(hidden).into_iter().filter(|fault| fault.code == Code::UnknownName),
            );
        }
    }
    // The braces in an ordinary list are not meant as code.
    for id in globals.into_iter().filter(|&id| !workspace.is_incidental(id)).collect::<Vec<GlobalId>>() {
        // Kept together, since their number is what stops the costly search for misspellings.
        workspace.lower_afresh(id).into_iter().for_each(|fault| workspace.report(scope, fault));
        let global = workspace.global(id);
        if let Some(table) = workspace.printed(id) {
            printed::check(table, &global.name, &workspace.sources, found);
        } else if let Origin::Code { expr, .. } = &global.origin {
            written::check(expr, Some(&global.name), &workspace.sources, found);
        }
    }
}
