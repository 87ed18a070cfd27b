//! `tablescript run`

use super::failure::{Failure, Outcome, name_of, shell_word, why};
use super::options::{self, DiceOptions, EngineOptions};
use super::terminal::{Channel, Console};
use super::user_file::{Locked, UserFile, Written, cannot_write};
use clap::Args;
use same_file::Handle;
use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};
use tablescript::present::counted;
use tablescript::{Engine, SavedGame};

const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub const EXAMPLES: &str = "\
Examples:
  tablescript run game.md                 Play a gamebook, or run the code blocks of a Markdown file
  tablescript town.tbl Oakford 300        The same without `run`, with two arguments
  tablescript run town.tbl --seed 7       Get the same town every time
  tablescript run game.md --save my.game  Stop when you like, and carry on later
  tablescript run town.tbl -- --large     Pass an argument that looks like an option";

#[derive(Args)]
pub struct Arguments {
    /// A gamebook, in a page or a folder, or a script: a .tbl file, or a Markdown file with code blocks
    file: PathBuf,

    /// What the script sees as `args`
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    arguments: Vec<String>,

    /// Start one of a gamebook's properties from another value, such as hp=6
    #[arg(long = "arg", value_name = "NAME=VALUE")]
    settings: Vec<String>,
    /// Keep the game in this file after every answer, and carry on from it. `:undo` takes an answer back
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    #[command(flatten)]
    dice: DiceOptions,

    #[command(flatten)]
    engine: EngineOptions,
}

pub fn main(mut arguments: Arguments, console: &Console) -> Outcome {
    arguments.arguments.append(&mut arguments.settings.clone());
    let mut engine: Engine = arguments.engine.engine(console);
    let is_book = engine.book(&arguments.file)?.is_some();
    if arguments.file.is_dir() && !is_book {
        let folder = name_of(&arguments.file);
        let hint = format!(
            "name a script in it, or roll its tables with `tablescript repl {}`",
            shell_word(&folder)
        );
        return Err(Failure::new(
            format!("`{folder}` is a folder, not a script, and none of its notes links to another"),
            hint,
        ));
    } else if !is_book && !arguments.settings.is_empty() {
        return Err(Failure::usage(
            "`--arg` sets a property of a gamebook, and this is none",
            "give a script its arguments after its name",
        ));
    }
    arguments.dice.apply(&mut engine);
    engine.set_arguments(arguments.arguments.clone());
    console.route(Channel::Output, Channel::Errors);
    let outcome = match &arguments.save {
        Some(path) => run_saved(&mut engine, &arguments, path, console),
        // It is saved nowhere, but that is how an answer is taken back.
        None if is_book => {
            let game = new_game(&engine, &arguments);
            engine.run_game(&arguments.file, game, |_| Ok(())).map_err(Failure::from)
        }
        None => engine.run_file(&arguments.file).map_err(Failure::from),
    };
    console.messages(&engine.take_warnings());
    if let Err(failure @ Failure::Script(_)) = &outcome
        && engine.has_used_seed()
        && arguments.engine.seed.is_none()
        && arguments.save.is_none()
    {
        console.report(failure);
        console.note(&format!("To get the same rolls again, add `--seed {}`.", engine.seed()));
        return Err(Failure::Exit(failure.exit_code()));
    }
    outcome?;
    options::warn_of_unused_rolls(&engine, console);
    Ok(())
}

fn new_game(engine: &Engine, arguments: &Arguments) -> SavedGame {
    let mut game = SavedGame::new(engine.seed());
    (game.rolls, game.arguments) = (arguments.dice.rolls.clone(), arguments.arguments.clone());
    (game.roll_dice, game.follow) = (arguments.engine.roll_dice, arguments.engine.follow);
    game
}

fn run_saved(engine: &mut Engine, arguments: &Arguments, path: &Path, console: &Console) -> Outcome {
    let (mut file, name) = (SaveFile::read(path)?, name_of(path));
    let text = console.decode(whole_letters(&file.bytes), &name).map_err(|why| {
        Failure::new(format!("`{name}` is not a saved game: {why}"), "save under another name")
    })?;
    let asked = new_game(engine, arguments);
    let game = if text.trim().is_empty() { asked.clone() } else { SavedGame::read(&name, &text)? };
    let differing = [
        (arguments.engine.seed.is_some() && asked.seed != game.seed, "`--seed`"),
        (!asked.rolls.is_empty() && asked.rolls != game.rolls, "`--rolls`"),
        (!asked.arguments.is_empty() && asked.arguments != game.arguments, "arguments"),
        (asked.roll_dice && !game.roll_dice, "`--roll-dice`"),
        (asked.follow && !game.follow, "`--follow`"),
    ];
    if let Some((_, setting)) = differing.iter().find(|(differs, _)| *differs) {
        let hint = format!("leave out the {setting} to carry on, or save under another name to start afresh");
        return Err(Failure::new(format!("the game in `{name}` was not begun this way"), hint));
    }
    let is_resumed = !game.answers.is_empty();
    if is_resumed {
        console.tip(&format!(
            "Carrying on from {name}, after {}. `:undo` takes one back.",
            counted(game.answers.len(), "answer")
        ));
    }
    let has_saved = Rc::new(Cell::new(false));
    let saves = has_saved.clone();
    engine.run_game(&arguments.file, game, move |game| {
        saves.set(true);
        match file.write(game) {
            Ok(Written::Done) => Ok(()),
            Ok(Written::Conflict) => Err(io::Error::other(
                "something else has changed the saved game, so this answer is not in it",
            )),
            Err(Failure::Problem { text, .. }) => Err(io::Error::other(text)),
            Err(_) => Err(io::Error::other("the game could not be saved")),
        }
    })?;
    if is_resumed && !has_saved.get() {
        console
            .tip(&format!("That game is over. Delete {name} to play again, or its last lines to go back."));
    }
    Ok(())
}

/// A kill may have come half way through a letter.
fn whole_letters(bytes: &[u8]) -> &[u8] {
    let unfinished = str::from_utf8(bytes).err().filter(|error| error.error_len().is_none());
    unfinished.map_or(bytes, |error| &bytes[..error.valid_up_to()])
}

/// A saved game's file, to which an answer is added in a time that does not depend on how many it has.
struct SaveFile {
    path: PathBuf,
    /// What it held when it was last read or written.
    bytes: Vec<u8>,
    /// As it was last written, which differs whenever the bytes may.
    stamp: Option<(Handle, u64, Option<SystemTime>)>,
}

impl SaveFile {
    fn read(path: &Path) -> Outcome<SaveFile> {
        Ok(SaveFile { path: path.to_owned(), bytes: UserFile::read(path)?.bytes().to_vec(), stamp: None })
    }

    fn write(&mut self, game: &SavedGame) -> Outcome<Written> {
        let added = game.addition().map_or(Ok(false), |addition| self.append(addition.as_bytes()));
        if added.map_err(|error| cannot_write(&self.path, &why(&error)))? {
            return Ok(Written::Done);
        }
        // Windows will not replace a file that is open.
        self.stamp = None;
        let (mut file, text) = (UserFile::read(&self.path)?, game.to_string());
        if file.bytes() != self.bytes || file.replace(text.as_bytes())? == Written::Conflict {
            return Ok(Written::Conflict);
        }
        (self.bytes, self.stamp) = (text.into_bytes(), self.stamp_now());
        Ok(Written::Done)
    }

    /// Says whether it could, which it cannot if something else has touched the file.
    fn append(&mut self, addition: &[u8]) -> io::Result<bool> {
        let Ok(locked) = Locked::new(&self.path, Some(LONGEST_WAIT)) else { return Ok(false) };
        let is_ours = |stamp: &(Handle, u64, _)| stamp.1 == self.bytes.len() as u64;
        if !self.stamp.as_ref().is_some_and(is_ours) || self.stamp != self.stamp_now() {
            return Ok(false);
        }
        locked.append(addition)?;
        self.bytes.extend(addition);
        self.stamp = self.stamp_now();
        Ok(true)
    }

    fn stamp_now(&self) -> Option<(Handle, u64, Option<SystemTime>)> {
        let handle = Handle::from_path(&self.path).ok()?;
        let metadata = handle.as_file().metadata().ok()?;
        Some((handle, metadata.len(), metadata.modified().ok()))
    }
}
