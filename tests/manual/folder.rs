//! A scratch folder that stands in for the reader's, with a copy of examples/ in it.

use crate::pages::{self, Fence};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use tablescript::{Engine, Loader};
use tempfile::TempDir;

pub struct Folder(TempDir);

pub struct Ran {
    pub succeeded: bool,
    /// Standard output and standard error together, as a terminal shows them.
    pub output: String,
}

impl Folder {
    pub fn new() -> Folder {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("examples")).unwrap();
        for name in pages::files_in("examples") {
            fs::copy(pages::root().join(&name), folder.path().join(&name)).unwrap();
        }
        Folder(folder)
    }

    /// Writes the file that a fence holds, if it holds one, and says whether it did.
    pub fn supply(&self, fence: &Fence<'_>) -> bool {
        if let Some(name) = fence.setting("file") {
            fs::write(self.0.path().join(name), fence.body).unwrap();
        } else if let Some(name) = fence.setting("append") {
            let mut file = File::options().append(true).open(self.0.path().join(name)).unwrap();
            write!(file, "\n{}", fence.body).unwrap();
        } else {
            return false;
        }
        true
    }

    /// Runs a command line that starts with `tablescript`. A final `> FILE` is ignored.
    pub fn run(&self, command: &str, input: &str) -> Ran {
        let words = shlex::split(command).unwrap_or_else(|| panic!("bad quoting in `{command}`"));
        assert_eq!(words[0], "tablescript", "cannot run `{command}`");
        let (mut typed, mut screen) = (tempfile::tempfile().unwrap(), tempfile::tempfile().unwrap());
        typed.write_all(input.as_bytes()).unwrap();
        typed.rewind().unwrap();
        let status = Command::new(env!("CARGO_BIN_EXE_tablescript"))
            .args(words[1..].iter().take_while(|word| *word != ">"))
            .current_dir(self.0.path())
            .env("NO_COLOR", "1")
            .env("COLUMNS", "80")
            .stdin(typed)
            .stdout(screen.try_clone().unwrap())
            .stderr(screen.try_clone().unwrap())
            .status()
            .unwrap();
        let mut output = String::new();
        screen.rewind().unwrap();
        screen.read_to_string(&mut output).unwrap();
        Ran { succeeded: status.success(), output }
    }

    /// The output of a command that must succeed.
    pub fn output(&self, command: &str) -> String {
        let ran = self.run(command, "");
        assert!(ran.succeeded, "`{command}` failed:\n{}", ran.output);
        ran.output
    }

    /// A seeded engine that reads this folder's files.
    pub fn engine(&self, seed: &str) -> Engine {
        let mut engine = Engine::new();
        engine.set_seed(seed);
        engine.set_loader(Within(self.0.path().to_owned()));
        engine
    }
}

struct Within(PathBuf);

impl Loader for Within {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(self.0.join(path))
    }
}
