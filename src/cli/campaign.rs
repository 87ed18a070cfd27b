//! `--campaign`: the file, which an editor or another tablescript may change at any time.

use super::failure::{Failure, Outcome, name_of, why};
use super::terminal::{Console, interrupt};
use super::user_file::{Locked, UserFile, Written, cannot_write};
use clap::Args;
use same_file::Handle;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use tablescript::present::excerpt;
use tablescript::{CampaignEdit, Engine, Format};

const QUIET_WAIT: Duration = Duration::from_secs(2);

#[derive(Args)]
pub struct CampaignOptions {
    /// Remember kept values, dealt rows and a log in this Markdown page
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
}

pub struct Campaign {
    path: PathBuf,
    console: Console,
    /// As last read or written.
    bytes: Vec<u8>,
    /// What ends its lines, if it is UTF-8 and so can simply be added to.
    line_end: Option<&'static str>,
    stamp: Option<Stamp>,
    lock: Option<Locked>,
}

/// It differs whenever the bytes may. The file is held open, so that no newer one can be given its number.
#[derive(PartialEq)]
struct Stamp(Handle, u64, Option<SystemTime>);

impl Stamp {
    fn of(path: &Path) -> io::Result<Stamp> {
        let handle = Handle::from_path(path)?;
        let metadata = handle.as_file().metadata()?;
        Ok(Stamp(handle, metadata.len(), metadata.modified().ok()))
    }
}

impl CampaignOptions {
    /// Takes what it keeps, and leaves the file alone.
    pub fn read(&self, engine: &mut Engine, console: &Console) -> Outcome {
        let Some(path) = &self.campaign else { return Ok(()) };
        let (file, name) = (UserFile::read(path)?, path.display().to_string());
        let unreadable = |why: &str| Failure::new(format!("cannot read `{}`: {why}", excerpt(&name)), "");
        if !file.exists() {
            return Err(unreadable("there is no such file"));
        }
        let text = console.decode(file.bytes(), &name).map_err(|why| unreadable(&why))?;
        Ok(engine.read_campaign(&name, console.encoding().unescape_for(file.bytes(), text))?)
    }

    /// Call it once the files are loaded, so that kept names win over theirs.
    pub fn open(&self, engine: &mut Engine, console: &Console) -> Outcome<Option<Campaign>> {
        let Some(path) = self.campaign.clone() else { return Ok(None) };
        if !matches!(Format::of(&path), None | Some(Format::Markdown | Format::Text)) {
            let text = format!("`{}` cannot be a campaign, which is a Markdown page", name_of(&path));
            return Err(Failure::usage(text, "use a name that ends in `.md`"));
        }
        if path.exists() && !path.is_file() {
            return Err(cannot_write(&path, "it exists, and is not a plain file"));
        }
        let mut campaign = Campaign {
            path,
            console: console.clone(),
            bytes: Vec::new(),
            line_end: None,
            stamp: None,
            lock: None,
        };
        campaign.end_turn(engine).map(|()| Some(campaign))
    }
}

impl Campaign {
    pub fn is_at(&self, path: &Path) -> bool {
        same_file::is_same_file(&self.path, path).unwrap_or(false)
    }

    /// Catches up with the file. A turn that builds on what is there, as a deal does, goes `alone`.
    pub fn begin_turn(&mut self, engine: &mut Engine, alone: bool) -> Outcome {
        // A file that is being added to may be read half way through a letter.
        if alone || Stamp::of(&self.path).ok() != self.stamp {
            self.lock()?;
            let read = self.catch_up(engine);
            self.lock.take_if(|_| !alone || read.is_err());
            return read;
        }
        Ok(())
    }

    /// Writes what has happened. If that fails, it is written with the next turn.
    pub fn end_turn(&mut self, engine: &mut Engine) -> Outcome {
        let now = chrono::Local::now();
        let (date, time) = (now.format("%Y-%m-%d").to_string(), now.format("%H:%M").to_string());
        loop {
            let mut written = Ok(Written::Done);
            let tried = self.lock().and_then(|()| self.catch_up(engine)).and_then(|()| {
                Ok(engine.write_campaign(&date, &time, |edit| {
                    written = self.write(edit);
                    matches!(written, Ok(Written::Done))
                })?)
            });
            self.lock = None;
            match tried.and(written)? {
                Written::Done => return Ok(()),
                Written::Conflict => self.stamp = None,
            }
        }
    }

    /// A file that has vanished is made again from what is known of it.
    fn lock(&mut self) -> Outcome {
        if self.lock.is_some() {
            return Ok(());
        }
        if self.path.symlink_metadata().is_err() {
            let mut file = UserFile::read(&self.path)?;
            // If another program makes it first, that one's is read.
            let _: Option<Written> = (!file.exists()).then(|| file.replace(&self.bytes)).transpose()?;
        }
        let locked = Locked::new(&self.path, Some(QUIET_WAIT)).or_else(|error| match error.kind() {
            io::ErrorKind::WouldBlock => {
                self.console.tip("Waiting for another program that is using the campaign.");
                interrupt::while_blocked(|| Locked::new(&self.path, None))
            }
            _ => Err(error),
        });
        self.lock = Some(locked.map_err(|error| self.failure(&error))?);
        Ok(())
    }

    fn catch_up(&mut self, engine: &mut Engine) -> Outcome {
        let stamp = Some(Stamp::of(&self.path).map_err(|error| self.failure(&error))?);
        if stamp == self.stamp {
            return Ok(());
        }
        let Some(bytes) = self.lock.as_ref().map(Locked::read) else { return Ok(()) };
        let (bytes, name) = (bytes.map_err(|error| self.failure(&error))?, self.path.display().to_string());
        let text = self.console.decode(&bytes, &name);
        let text =
            text.map_err(|why| Failure::new(format!("cannot read `{}`: {why}", excerpt(&name)), ""))?;
        engine.read_campaign(&name, self.console.encoding().unescape_for(&bytes, text))?;
        self.remember(bytes);
        self.stamp = stamp;
        Ok(())
    }

    fn remember(&mut self, bytes: Vec<u8>) {
        let text = str::from_utf8(&bytes)
            .ok()
            .filter(|text| !text.contains('\0') && !text.ends_with(['\r', '\u{1a}']));
        self.line_end = text.map(|text| {
            if text.split('\n').next().is_some_and(|line| line.ends_with('\r')) { "\r\n" } else { "\n" }
        });
        self.bytes = bytes;
    }

    fn write(&mut self, edit: CampaignEdit<'_>) -> Outcome<Written> {
        let Some(lock) = &mut self.lock else { return Ok(Written::Conflict) };
        // An editor may have saved it since it was read.
        if Stamp::of(&self.path).ok() != self.stamp {
            return Ok(Written::Conflict);
        }
        let written = match edit.appended.zip(self.line_end) {
            Some((added, line_end)) => {
                let added = added.replace('\n', line_end).into_bytes();
                lock.append(&added).map(|()| self.bytes.extend(added)).map(|()| Written::Done)
            }
            None => {
                let encoding = self.console.encoding();
                let new = encoding.rewrite(&self.bytes, &encoding.escape_for(&self.bytes, edit.text));
                let new = new.map_err(|why| cannot_write(&self.path, &why))?;
                lock.swap(&self.bytes, &new).inspect(|written| {
                    if *written == Written::Done {
                        self.remember(new);
                    }
                })
            }
        };
        self.stamp = Stamp::of(&self.path).ok().filter(|stamp| stamp.1 == self.bytes.len() as u64);
        written.map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &io::Error) -> Failure {
        let name = name_of(&self.path);
        Failure::new(format!("cannot keep the campaign in `{name}`: {}", why(error)), "")
    }
}
