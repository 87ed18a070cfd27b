//! The host that stands between a game and its player: it gives the saved answers, and saves the new ones.

use super::SavedGame;
use crate::chance::Digest;
use crate::eval::{Event, Host, Passage, Progress, Question};
use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;

const UNDO: &str = ":undo";
/// Of what was printed during a replay, no more than this is kept to be shown.
const MOST_SCREEN_BYTES: usize = 64 << 10;

pub type Saver = Box<dyn FnMut(&SavedGame) -> io::Result<()>>;
pub type Listener = Box<dyn FnMut(&Question<'_>, &str)>;

/// Why the replay stopped the game.
pub enum Halt {
    Undone,
    /// The script now asks this.
    Differs(String),
    /// What was rolled since the last answer is not what was.
    OtherRolls,
}

pub struct Replay {
    pub host: Box<dyn Host>,
    pub game: SavedGame,
    pub save: Saver,
    /// It hears each saved answer. With one, the host is shown the whole game, and has its own way to undo.
    pub listener: Option<Listener>,
    pub run: Run,
    /// The game has changed since it was saved.
    pub is_unsaved: bool,
}

/// One run of the script from its start.
#[derive(Default)]
pub struct Run {
    /// How many of the answers have been given.
    pub given: usize,
    pub halt: Option<Halt>,
    /// Of what has been rolled since the last question.
    pub digest: Rc<Cell<Digest>>,
    /// The last answer was typed in this run, and not replayed.
    pub is_live: bool,
    /// A typed answer is held back until it is plain that it was taken, since a save with one that was not would not open.
    held: Option<(String, String)>,
    /// Progress has been reported since the last answer.
    is_slow: bool,
    /// What would be on the screen: all since it was cleared, or else the latest text with the answers since.
    screen: String,
    /// What a book has shown since the last answer, which stands before that.
    passages: Vec<Passage>,
    clears: bool,
    is_answered: bool,
}

impl Replay {
    fn is_quiet(&self) -> bool {
        let is_unchecked = !self.run.is_live && self.game.mark(self.run.given).is_some();
        self.listener.is_none() && (self.run.given < self.game.answers.len() || is_unchecked)
    }

    pub fn keep_answer(&mut self) {
        if let Some(answer) = self.run.held.take() {
            self.game.push(answer);
            self.is_unsaved = true;
        }
    }

    /// Says whether the rolls since the last answer are the ones that were saved. If none were, these are.
    pub fn check_rolls(&mut self) -> bool {
        let (now, saved) = (self.run.digest.take().short(), self.game.mark(self.run.given));
        if saved.is_none() {
            self.game.set_mark(self.run.given, now);
            self.is_unsaved = true;
        }
        saved.is_none_or(|saved| saved == now)
    }

    pub fn save(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.is_unsaved) {
            (self.save)(&self.game)?;
            self.game.addition = Some(String::new());
        }
        Ok(())
    }

    fn take_back(&mut self) -> bool {
        self.is_unsaved = self.game.pop();
        self.is_unsaved
    }

    pub fn show_screen(&mut self) -> io::Result<()> {
        let screen = std::mem::take(&mut self.run.screen);
        if std::mem::take(&mut self.run.clears) {
            self.host.clear_screen()?;
        }
        std::mem::take(&mut self.run.passages).iter().try_for_each(|passage| self.host.show(passage))?;
        if screen.is_empty() { Ok(()) } else { self.host.write(&screen) }
    }

    fn add_to_screen(&mut self, text: &str) {
        let screen = &mut self.run.screen;
        screen.push_str(text);
        if screen.len() > 2 * MOST_SCREEN_BYTES {
            screen.drain(..screen.floor_char_boundary(screen.len() - MOST_SCREEN_BYTES));
        }
    }

    fn halt(&mut self, why: Halt) -> io::Result<Option<String>> {
        self.run.halt = Some(why);
        Err(io::ErrorKind::Interrupted.into())
    }

    fn ask(&mut self, question: &Question<'_>) -> io::Result<Option<String>> {
        // Only an answer that was taken is kept.
        if question.is_repeat && !self.run.is_live {
            self.run.given -= 1;
            return self.halt(Halt::Differs(question.prompt.to_owned()));
        } else if question.is_repeat {
            self.run.given -= 1;
            if self.run.held.take().is_none() {
                self.take_back();
            }
        }
        self.keep_answer();
        let saved = self.game.answers.get(self.run.given).cloned();
        if saved.as_ref().is_some_and(|(prompt, _)| prompt != question.prompt) {
            return self.halt(Halt::Differs(question.prompt.to_owned()));
        } else if !question.is_repeat && !self.check_rolls() {
            return self.halt(Halt::OtherRolls);
        }
        if let Some((prompt, answer)) = saved {
            match &mut self.listener {
                Some(listener) => listener(question, &answer),
                None => self.add_to_screen(&format!("{prompt}{answer}\n")),
            }
            (self.run.given, self.run.is_answered) = (self.run.given + 1, true);
            return Ok(Some(answer));
        }
        self.save()?;
        self.show_screen()?;
        let allows_undo = self.listener.is_none();
        loop {
            match self.host.ask(&Question { allows_undo, ..*question })? {
                Some(answer) if !allows_undo || answer.trim() != UNDO => {
                    self.run.held = Some((question.prompt.to_owned(), answer.clone()));
                    (self.run.given, self.run.is_live, self.run.is_slow) = (self.run.given + 1, true, false);
                    return Ok(Some(answer));
                }
                Some(_) if self.take_back() => return self.save().and_then(|()| self.halt(Halt::Undone)),
                Some(_) => self.host.write("There is no answer to take back.\n")?,
                None => return Ok(None),
            }
        }
    }
}

impl Host for Rc<RefCell<Replay>> {
    fn write(&mut self, text: &str) -> io::Result<()> {
        let mut replay = self.borrow_mut();
        if std::mem::take(&mut replay.run.is_answered) && !replay.run.clears {
            replay.run.screen.clear();
        }
        match replay.is_quiet() {
            true => replay.add_to_screen(text),
            false => replay.show_screen().and_then(|()| replay.host.write(text))?,
        }
        Ok(())
    }

    fn show(&mut self, passage: &Passage) -> io::Result<()> {
        const MOST_PASSAGES: usize = 50;
        let mut replay = self.borrow_mut();
        if std::mem::take(&mut replay.run.is_answered) {
            (replay.run.screen, replay.run.passages) = Default::default();
        }
        if !replay.is_quiet() {
            return replay.show_screen().and_then(|()| replay.host.show(passage));
        }
        let passages = &mut replay.run.passages;
        passages.drain(..passages.len().saturating_sub(MOST_PASSAGES));
        passages.push(passage.clone());
        Ok(())
    }

    fn clear_screen(&mut self) -> io::Result<()> {
        let mut replay = self.borrow_mut();
        replay.run.screen.clear();
        replay.run.clears = true;
        if replay.is_quiet() { Ok(()) } else { replay.show_screen() }
    }

    fn ask(&mut self, question: &Question<'_>) -> io::Result<Option<String>> {
        self.borrow_mut().ask(question)
    }

    fn event(&mut self, event: &Event<'_>) {
        let mut replay = self.borrow_mut();
        if matches!(event, Event::Warning { .. }) || !replay.is_quiet() {
            replay.host.event(event);
        }
    }

    fn progress(&mut self, progress: Progress) -> Result<(), String> {
        let mut replay = self.borrow_mut();
        // An answer is refused at once or not at all.
        if std::mem::replace(&mut replay.run.is_slow, true) && replay.run.held.is_some() {
            replay.keep_answer();
            replay.save().map_err(|error| error.to_string())?;
        }
        replay.host.progress(progress)
    }
}
