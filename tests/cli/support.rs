//! Runs the program in a folder of its own.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const WILDS: &str = r#"table beast :> <<wolf boar>>;
table meet(hour, land = "hill") on d6 + (hour >= 20) :> (
  (..3) : "nobody"
  (4..) : "{2d4r1} {plural(beast)}"
);
table coin :> ( (3) : "heads" (1) : "tails" );
luck := d20;
print("a statement");
"#;

/// It starts with `wilds.tbl` in it, and is the program's home too, so that no test touches the real history.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().expect("a folder")).with("wilds.tbl", WILDS)
    }

    pub fn with(self, name: &str, text: &str) -> Folder {
        self.write(name, text);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().expect("a folder")).expect("it is made");
        std::fs::write(path, text).expect("it is written");
    }

    /// The arguments are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tablescript"));
        command.args(shlex::split(arguments).expect("balanced quotes")).current_dir(self.0.path());
        for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS"] {
            command.env_remove(name);
        }
        command.env("TERM", "xterm").env("HOME", self.0.path());
        command.env("XDG_DATA_HOME", self.path("data")).env("APPDATA", self.path("data"));
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: &str, arguments: &str) -> Finished {
        finish(self.command(arguments), input)
    }
}

pub fn run(arguments: &str) -> Finished {
    Folder::new().run(arguments)
}

pub fn finish(mut command: Command, input: &str) -> Finished {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("it starts");
    // A program that reads no input may be gone before it is written.
    let _ = child.stdin.take().expect("a pipe").write_all(input.as_bytes());
    let output = child.wait_with_output().expect("it ends");
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).expect("UTF-8");
    Finished { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Finished {
    /// The output of a run that succeeded with nothing on standard error.
    #[track_caller]
    pub fn output(self) -> String {
        assert!(self.code == Some(0) && self.err.is_empty(), "{self:#?}");
        self.out
    }

    #[track_caller]
    pub fn prints(self, expected: &str) {
        assert_eq!(self.output(), expected);
    }

    #[track_caller]
    pub fn json(self) -> Vec<serde_json::Value> {
        self.output().lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// Checks the exit code and standard error, and gives the output.
    #[track_caller]
    pub fn complains(self, code: i32, parts: &[&str]) -> String {
        assert_eq!(self.code, Some(code), "{self:#?}");
        assert_has(&self.err, parts);
        self.out
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// Each line with its columns one space apart, and without bars.
pub fn squeezed(text: &str) -> Vec<String> {
    let is_bar = |word: &&str| word.chars().all(|letter| ('▀'..='▟').contains(&letter));
    text.lines()
        .map(|line| line.split_whitespace().filter(|word| !is_bar(word)).collect::<Vec<&str>>().join(" "))
        .collect()
}
