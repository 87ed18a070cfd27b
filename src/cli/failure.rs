//! Why a command stopped, what to say about it, and the exit code.

use super::terminal::Console;
use std::io;
use tablescript::{Error, ErrorKind, Severity};

pub const FAILED: u8 = 1;
pub const BAD_USAGE: u8 = 2;
pub const INTERRUPTED: u8 = 130;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The library found a fault, and has the words for it.
    Script(Error),
    /// The command line found one.
    Problem {
        text: String,
        hint: String,
        code: u8,
    },
    Interrupted,
    /// The user asked to leave the prompt.
    Quit,
    /// There is nothing more to say.
    Exit(u8),
}

impl Failure {
    pub fn new(text: impl Into<String>, hint: impl Into<String>) -> Failure {
        Failure::Problem { text: text.into(), hint: hint.into(), code: FAILED }
    }

    pub fn usage(text: impl Into<String>, hint: impl Into<String>) -> Failure {
        Failure::Problem { text: text.into(), hint: hint.into(), code: BAD_USAGE }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Failure::Script(_) => FAILED,
            Failure::Quit => 0,
            Failure::Interrupted => INTERRUPTED,
            Failure::Problem { code, .. } | Failure::Exit(code) => *code,
        }
    }

    pub fn report(&self, console: &Console) {
        match self {
            Failure::Script(error) => console.messages(error.messages()),
            Failure::Problem { text, hint, .. } => console.complain(Severity::Error, text, hint),
            Failure::Interrupted | Failure::Quit | Failure::Exit(_) => console.hide_progress(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error.kind() {
            ErrorKind::Exit(code) => Failure::Exit(code),
            ErrorKind::Interrupted => Failure::Interrupted,
            ErrorKind::Io(io::ErrorKind::BrokenPipe) => Failure::Exit(0),
            _ => Failure::Script(error),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        match error.kind() {
            // The reader, such as `head`, has all that it wants.
            io::ErrorKind::BrokenPipe => Failure::Exit(0),
            io::ErrorKind::Interrupted => Failure::Interrupted,
            _ => Failure::new(format!("input or output failed: {error}"), ""),
        }
    }
}
