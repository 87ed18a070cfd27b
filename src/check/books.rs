//! Finding the gamebooks among the files that are checked.

use crate::book::{self, Book, Likeness, Root, is_entrance, may_be_in_book};
use crate::workspace::{Target, UnitId, Workspace};
use rustc_hash::FxHashSet;

/// An editor reads no larger a folder for the sake of one note.
const MOST_NEIGHBOURS: usize = 600;

pub fn units_of(books: &[Book]) -> FxHashSet<UnitId> {
    let reached = books.iter().flat_map(|book| {
        book.sections
            .iter()
            .zip(book.reached())
            .filter(|(_, is_reached)| *is_reached || book.likeness >= Likeness::Story)
    });
    reached.map(|(section, _)| section.unit).collect()
}

fn may_be_part(workspace: &Workspace, unit: UnitId) -> bool {
    workspace.can_be_book(unit)
        && (may_be_in_book(&workspace.unit(unit).source.text)
            || may_be_in_book(workspace.unit(unit).source.stem()))
}

/// The book whose sections are the headings of this note.
fn within(workspace: &mut Workspace, unit: UnitId) -> Option<Book> {
    let text = &workspace.unit(unit).source.text;
    let links_within = may_be_part(workspace, unit)
        && ["[[#", "](#", "]: #", "=\"#", "urn to ", "(win)", "(lose)"]
            .iter()
            .any(|link| text.contains(link));
    links_within.then(|| book::read(workspace, Root::Within(unit), Likeness::Moves).ok()?).flatten()
}

/// The book that most of these notes make.
fn across(workspace: &mut Workspace, notes: &[UnitId]) -> Option<Book> {
    let likely = notes.iter().filter(|&&unit| may_be_part(workspace, unit)).count();
    (notes.len() > 1 && likely * 4 >= notes.len())
        .then(|| book::read(workspace, Root::Folder(notes), Likeness::Story).ok()?)
        .flatten()
}

pub fn among(workspace: &mut Workspace, targets: &[Target]) -> Vec<Book> {
    let mut books = Vec::new();
    for &target in targets {
        let files = workspace.files_in(target).into_iter();
        let mut notes: Vec<UnitId> = files
            .filter_map(|file| workspace.unit_of(file))
            .filter(|&unit| workspace.can_be_book(unit))
            .collect();
        let known = units_of(&books);
        notes.retain(|unit| !known.contains(unit));
        match (target, &notes[..]) {
            (Target::File(_), &[unit]) => books.extend(round(workspace, unit)),
            _ => {
                books.extend(notes.iter().filter_map(|&unit| within(workspace, unit)));
                let known = units_of(&books);
                notes.retain(|unit| !known.contains(unit));
                books.extend(across(workspace, &notes));
                let known = units_of(&books);
                notes.retain(|unit| !known.contains(unit));
                books.extend(notes.iter().filter_map(|&unit| moves_with_a_clock(workspace, unit)));
            }
        }
    }
    books
}

/// The book that one note is all of, or is a part of.
pub fn round(workspace: &mut Workspace, unit: UnitId) -> Option<Book> {
    within(workspace, unit)
        .or_else(|| with_neighbours(workspace, unit))
        .or_else(|| moves_with_a_clock(workspace, unit))
}

/// A page of moves needs no link, but its `{when …}` is read only as a part of a book.
fn moves_with_a_clock(workspace: &mut Workspace, unit: UnitId) -> Option<Book> {
    let page = workspace
        .can_be_book(unit)
        .then(|| workspace.unit(unit))
        .filter(|note| note.source.text.contains("{when "))?;
    let clock = page.page()?.holes.iter().find(|hole| hole.text().starts_with("{when "))?;
    let offset = page.source.range(clock.span).start;
    book::read(workspace, Root::Heading(unit, offset), Likeness::Notes).ok()?
}

fn with_neighbours(workspace: &mut Workspace, unit: UnitId) -> Option<Book> {
    let (folder, _) = (workspace.folder_of(unit), may_be_part(workspace, unit).then_some(())?);
    let near =
        |workspace: &mut Workspace, folder: &std::path::Path| workspace.notes_under(folder, MOST_NEIGHBOURS);
    let is_top = |workspace: &mut Workspace, folder: &&std::path::Path| {
        ["index", "Index", "start", "Start", "README"]
            .iter()
            .any(|name| workspace.has_file(&folder.join(name).with_extension("md")))
    };
    let top = folder
        .ancestors()
        .take(3)
        .find(|folder| is_top(workspace, folder))
        .filter(|_| !is_entrance(workspace.unit(unit).source.stem()));
    let notes = near(workspace, top.unwrap_or(&folder));
    let notes: Vec<UnitId> = notes
        .into_iter()
        .filter(|&other| {
            other == unit
                || !["[[#", "](#"].iter().any(|link| workspace.unit(other).source.text.contains(link))
        })
        .collect();
    across(workspace, &notes).filter(|book| {
        book.sections
            .iter()
            .zip(book.reached())
            .any(|(section, is_reached)| section.unit == unit && (is_reached || !section.ways.is_empty()))
    })
}
