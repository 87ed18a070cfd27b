//! A gamebook that is being written: found from any of its notes, checked, and tried from any section.

use crate::book::{self, Likeness, Root};
use crate::check::book::Effort;
use crate::check::{books, check_one};
use crate::diagnostic::Diagnostic;
use crate::engine::{Book, Engine, Error, Message, Value};
use crate::workspace::{UnitId, Workspace};
use rustc_hash::FxHashSet;
use std::path::Path;
use std::rc::Rc;

/// What [`Engine::check_draft`] finds.
#[derive(Clone)]
#[non_exhaustive]
pub struct Draft {
    /// There is none if the note is no part of a game, perhaps because of its faults.
    pub book: Option<Book>,
    /// What an editor would say of the note, and of the play of the whole book.
    pub messages: Vec<Message>,
}

/// The game that a note is a part of or, among too many notes for that to be plain, the one that it starts.
fn game_round(workspace: &mut Workspace, unit: UnitId) -> Option<book::Book> {
    books::round(workspace, unit).filter(|book| book.likeness >= Likeness::Story).or_else(|| {
        let starts = book::starts_in(workspace, unit);
        starts.then(|| book::read(workspace, Root::Note(unit), Likeness::Story).ok()?).flatten()
    })
}

impl Engine {
    /// The book that a loaded note is all of, or is a part of, if that is [plainly a game](Book::is_game).
    pub fn book_around(&mut self, path: impl AsRef<Path>) -> Result<Option<Book>, Error> {
        let file = self.workspace.loaded_file(path.as_ref());
        let Some(unit) = file.and_then(|file| self.workspace.unit_of(file)) else { return Ok(None) };
        self.transaction(|engine| {
            let book = game_round(&mut engine.workspace, unit);
            engine.settle().map(|()| book.map(|book| Book(Rc::new(book))))
        })
    }

    /// Reads a note afresh, and finds the [book around it](Engine::book_around) and its faults. Like an editor, it looks
    /// at no more states than it can between two keys.
    pub fn check_draft(&mut self, path: impl AsRef<Path>) -> Result<Draft, Error> {
        let was_linting = std::mem::replace(&mut self.workspace.options.lint, true);
        let draft = self.transaction(|engine| {
            let unit = engine.workspace.read_afresh(path.as_ref()).map_err(|error| engine.error(error))?;
            let (mut faults, mut books) =
                engine.watched(|workspace, watch| check_one(workspace, unit, watch))?;
            books.retain(|book| book.likeness >= Likeness::Story);
            let book = books.pop().or_else(|| game_round(&mut engine.workspace, unit));
            faults = engine.all_faults(faults, book.as_slice(), Effort::Editor)?;
            let sections = book.iter().flat_map(|book| &book.sections);
            let units: FxHashSet<UnitId> = sections.map(|section| section.unit).chain([unit]).collect();
            faults.retain(|fault| units.iter().any(|&unit| engine.workspace.unit(unit).is_concerned(fault)));
            Ok(Draft {
                book: book.map(|book| Book(Rc::new(book))),
                messages: faults.iter().map(|fault| Message::new(fault, &engine.workspace.sources)).collect(),
            })
        });
        self.workspace.options.lint = was_linting;
        draft
    }

    /// Each name that play can change, with what it starts as. There is no value if chance decides it, or a section sets it.
    pub fn book_trackers(&mut self, Book(book): &Book) -> Result<Vec<(String, Option<Value>)>, Error> {
        let trackers = self.unseen(|machine| book.trackers(machine))?;
        Ok(trackers.into_iter().map(|(name, value)| (name, value.map(Value))).collect())
    }

    /// Plays from the section at that position in [the map](Engine::book_map). Each tracker is as the book starts it,
    /// unless one of the `settings`, such as `hp=6`, is for it. No [`SavedGame`](super::SavedGame) can hold such a game.
    pub fn try_book(&mut self, book: &Book, section: usize, settings: &[String]) -> Result<(), Error> {
        if section >= book.0.sections.len() {
            return Err(self.error(Diagnostic::error(format!("this book has no section {section}"))));
        }
        self.play_section(book, section, settings)
    }
}
