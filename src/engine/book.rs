//! Gamebooks, as a host program plays and measures them.

use super::{Engine, Error, Method, Odds, Value};
use crate::book::odds::Wanted;
use crate::book::{self, Likeness, Root};

use crate::check::book::Effort;
use crate::check::in_order;
use crate::diagnostic::{Diagnostic, excerpt};
use crate::formats::is_note;
use crate::number::Number;
use crate::source::Span;
use crate::value;
use crate::workspace::{Strictness, Target, UnitId};
use std::path::Path;
use std::rc::Rc;

pub use crate::book::odds::Advice;
pub use crate::book::{BookMap, MapArrow, MapSection};

/// A page, or a folder of notes, whose sections link to one another. It belongs to the engine that read it.
#[derive(Clone)]
pub struct Book(pub(super) Rc<book::Book>);

/// What to ask of [`Engine::book_odds`]. Start from the default, and set the fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BookOptions {
    /// Only random play is ever sampled.
    pub method: Method,
    /// Leave out random play.
    pub skips_random: bool,
    /// Leave out best play.
    pub skips_best: bool,
    /// Work out the walkthrough.
    pub wants_advice: bool,
    /// Properties to start from other values.
    pub settings: Vec<(String, Value)>,
}

/// The chance of each ending, by its name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BookOdds {
    /// For a player who picks at random.
    pub random: Option<Odds>,
    /// For one who plays best for the endings marked `(win)`. There is none without those, or if there are too many states.
    pub best: Option<Odds>,
    /// How that player chooses.
    pub advice: Vec<Advice>,
}

impl Book {
    /// Whether it is plainly a game. Any notes that link to one another can be played.
    pub fn is_game(&self) -> bool {
        self.0.likeness >= Likeness::Story
    }

    /// Whether some ending is marked `(win)`.
    pub fn can_be_won(&self) -> bool {
        self.0.has_win()
    }
}

impl Engine {
    /// The book in a page or a folder, if there is one. [`Engine::run_file`] and [`Engine::run_game`] play it.
    pub fn book(&mut self, path: impl AsRef<Path>) -> Result<Option<Book>, Error> {
        let path = path.as_ref();
        if !is_note(path) && !self.workspace.is_folder(path) {
            return Ok(None);
        }
        let found = self.transaction(|engine| {
            let target =
                engine.workspace.open(path, Strictness::Strict).map_err(|error| engine.error(error))?;
            engine.watched(|workspace, watch| workspace.settle(watch))?;
            let files = engine.workspace.files_in(target).into_iter();
            let units: Vec<UnitId> = files.filter_map(|file| engine.workspace.unit_of(file)).collect();
            let root = if let (Target::File(_), [unit]) = (target, &units[..]) {
                Root::Note(*unit)
            } else {
                Root::Folder(&units)
            };
            let book = book::read(&mut engine.workspace, root, Likeness::Notes)
                .map_err(|error| engine.error(error))?;
            // Whatever else opens it will find its faults afresh.
            let book = book.ok_or_else(Error::none)?;
            engine.settle().map(|()| Book(Rc::new(book)))
        });
        found.map(Some).or_else(|error| if error == Error::none() { Ok(None) } else { Err(error) })
    }

    /// It prints nothing, and changes neither a name nor the next roll.
    pub fn book_odds(&mut self, Book(book): &Book, options: &BookOptions) -> Result<BookOdds, Error> {
        let setting = |(name, value): &(String, Value)| Ok((book.variable_named(name)?, value.0.clone()));
        let settings: Vec<_> = options
            .settings
            .iter()
            .map(setting)
            .collect::<Result<_, Diagnostic>>()
            .map_err(|error| self.error(error))?;
        let BookOptions { method, skips_random, skips_best, wants_advice, .. } = *options;
        let wanted = Wanted {
            method,
            random: !skips_random,
            best: !skips_best && book.has_win(),
            advice: wants_advice,
        };
        let solution = self.unseen(|machine| book.odds(machine, &settings, wanted))?;
        let [random, best] =
            [solution.random, solution.best].map(|report| report.map(|report| self.publish(report)));
        Ok(BookOdds { random, best, advice: solution.advice })
    }

    /// Its sections, choices and endings.
    pub fn book_map(&self, book: &Book) -> BookMap {
        book.0.map(&self.workspace.sources)
    }

    /// Markdown that draws [its map](Engine::book_map).
    pub fn export_mermaid(&self, book: &Book) -> String {
        self.book_map(book).mermaid()
    }

    /// Each of the script's arguments sets a property, as in `hp=6`.
    pub(super) fn play_book(&mut self, book: &Book) -> Result<(), Error> {
        let arguments = self.state.memory.script_arguments().to_vec();
        self.play_section(book, book.0.start, &arguments)
    }

    pub(super) fn play_section(
        &mut self,
        Book(book): &Book,
        from: usize,
        settings: &[String],
    ) -> Result<(), Error> {
        let setting = |argument: &String| {
            let unfit = || {
                Diagnostic::error(format!("a book does not know what to do with `{}`", excerpt(argument)))
                    .hint("set one of its properties, as in `hp=6`")
            };
            let (name, text) = argument.split_once('=').ok_or_else(unfit)?;
            let value = match (super::present::argument(text).as_str(), text.trim()) {
                (quoted, _) if quoted.starts_with('"') => value::Value::text(text),
                (_, truth @ ("true" | "false")) => (truth == "true").into(),
                (number, _) => Number::parse(number)?.ok_or_else(unfit)?.into(),
            };
            Ok((book.variable_named(name.trim())?, value))
        };
        let settings: Result<Vec<_>, Diagnostic> = settings.iter().map(setting).collect();
        let settings = settings.map_err(|error| self.error(error))?;
        self.request(|machine| {
            machine.roll_globals_afresh(true);
            machine.keeps_readings = true;
            book.play(machine, from, &settings)
        })
    }

    /// With the faults that play would meet in those books.
    pub(super) fn all_faults(
        &mut self,
        mut faults: Vec<Diagnostic>,
        books: &[book::Book],
        effort: Effort,
    ) -> Result<Vec<Diagnostic>, Error> {
        for book in books {
            let extents: Vec<Span> = book
                .sections
                .iter()
                .map(|section| self.workspace.unit(section.unit).source.span(section.bytes.clone()))
                .collect();
            let place_of = |span: Span| extents.iter().rposition(|extent| extent.contains(span));
            faults
                .extend(self.unseen(|machine| crate::check::book::check(machine, book, effort, &place_of))?);
        }
        Ok(in_order(faults))
    }
}
