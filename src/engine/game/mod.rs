//! Games that can be saved. A game waits for input on the native stack, so what is saved is its seed and its answers.

mod draft;
mod replay;
mod saved;

pub use draft::Draft;
pub use saved::SavedGame;

use super::{Engine, Error, ErrorKind, SilentHost};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::eval::Question;
use replay::{Halt, Listener, Replay, Run, Saver};
use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::rc::Rc;

impl Engine {
    /// Runs a script with the game's seed and settings. Its answers are given quietly, the last screen is shown, and the
    /// host is asked for the rest. `save` is handed the game whenever it changes. The answer `:undo` takes one back.
    ///
    /// If the script no longer asks the questions that were answered, or makes other rolls, that is an error, and nothing is saved.
    pub fn run_game(
        &mut self,
        path: impl AsRef<Path>,
        mut game: SavedGame,
        save: impl FnMut(&SavedGame) -> io::Result<()> + 'static,
    ) -> Result<(), Error> {
        self.run_from_answers(path.as_ref(), &mut game, Box::new(save), None)?.map_or(Ok(()), Err)
    }

    /// As [`Engine::run_game`], for a host that draws the whole game afresh each time. It is shown all that is printed,
    /// and `hear` is told of each saved answer in its turn. The answers that the host gives are added to `game`.
    ///
    /// It fails only if the saved answers cannot all be given. Otherwise it gives what stopped the script, if anything did.
    pub fn retell_game(
        &mut self,
        path: impl AsRef<Path>,
        game: &mut SavedGame,
        hear: impl FnMut(&Question<'_>, &str) + 'static,
    ) -> Result<Option<Error>, Error> {
        self.run_from_answers(path.as_ref(), game, Box::new(|_| Ok(())), Some(Box::new(hear)))
    }

    fn run_from_answers(
        &mut self,
        path: &Path,
        game: &mut SavedGame,
        save: Saver,
        listener: Option<Listener>,
    ) -> Result<Option<Error>, Error> {
        self.set_arguments(game.arguments.clone());
        self.set_roll_dice(game.roll_dice);
        self.set_follow(game.follow);
        let (seed, rolls) = (game.seed.clone(), game.rolls.clone());
        let host = std::mem::replace(self.state.outside.host(), Box::new(SilentHost));
        game.forget_what_is_gone();
        let replay = Replay {
            host,
            game: std::mem::take(game),
            save,
            listener,
            run: Run::default(),
            is_unsaved: false,
        };
        let replay = Rc::new(RefCell::new(replay));
        self.set_host(replay.clone());
        // Only a trace tells which rows come up.
        let was_tracing = std::mem::replace(&mut self.state.tracing, true);
        let mut warnings = None;
        let outcome = loop {
            self.set_seed(&seed);
            self.supply_rolls(rolls.iter().copied());
            self.state.outside.start_recording(replay.borrow().run.digest.clone(), was_tracing);
            let outcome = self.run_file(path);
            self.warnings.truncate(*warnings.get_or_insert(self.warnings.len()));
            let mut replay = replay.borrow_mut();
            match replay.run.halt.take() {
                Some(Halt::Undone) => replay.run = Run::default(),
                halt => break self.judge_replay(&mut replay, halt, outcome, path),
            }
        };
        self.state.tracing = was_tracing;
        self.state.outside.stop_recording();
        let mut replay = replay.borrow_mut();
        std::mem::swap(self.state.outside.host(), &mut replay.host);
        *game = std::mem::take(&mut replay.game);
        outcome
    }

    fn judge_replay(
        &self,
        replay: &mut Replay,
        halt: Option<Halt>,
        outcome: Result<(), Error>,
        path: &Path,
    ) -> Result<Option<Error>, Error> {
        replay.keep_answer();
        let given = replay.run.given;
        let has_ended = outcome.as_ref().err().is_none_or(|error| matches!(error.kind(), ErrorKind::Exit(_)));
        let unused = replay.game.answers.get(given).cloned();
        // A script that failed has not made all its rolls, and may be mended.
        if matches!(halt, Some(Halt::OtherRolls)) || unused.is_none() && has_ended && !replay.check_rolls() {
            let when = match given {
                0 => "before the first question".to_owned(),
                _ => format!("after answer {given}"),
            };
            let note = format!("the rolls {when} are no longer the same");
            return Err(self.misfit(replay, path, note, given.checked_sub(1)));
        }
        let Some((prompt, answer)) = unused else {
            let saved = if replay.run.is_live { replay.save() } else { Ok(()) };
            let finished = replay.show_screen().and(saved).map_err(|error| {
                Error::from_stop(crate::eval::Reason::Io(error).into(), &self.workspace.sources)
            });
            return Ok(finished.and(outcome).err());
        };
        let quoted = |text: &str| excerpt(text.trim());
        let now = match (halt, outcome) {
            (Some(Halt::Differs(asked)), _) if asked == prompt => {
                format!("it no longer takes the answer `{}`", quoted(&answer))
            }
            (Some(Halt::Differs(asked)), _) => format!("it now asks `{}`", quoted(&asked)),
            (_, Err(error)) if !has_ended => return Err(error),
            _ => "it now ends before that".to_owned(),
        };
        let note = format!("question {} was `{}`, but {now}", given + 1, quoted(&prompt));
        Err(self.misfit(replay, path, note, Some(given)))
    }

    /// `fitting` is how many of the answers could be carried on from.
    fn misfit(&self, replay: &Replay, path: &Path, note: String, fitting: Option<usize>) -> Error {
        let save = replay.game.name.as_ref().map_or("the save".to_owned(), |name| format!("`{name}`"));
        let cut =
            fitting.map_or(String::new(), |count| format!("or keep only the save's first {count} answers, "));
        let or_else = if replay.listener.is_some() { "start again" } else { "save under another name" };
        let error = Diagnostic::error(format!(
            "`{}` has changed since this game was saved, so {save} is left as it is",
            path.display()
        ));
        self.error(error.code(Code::File).note(note).hint(format!("put the script back, {cut}or {or_else}")))
    }
}
