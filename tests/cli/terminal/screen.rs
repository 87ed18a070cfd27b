//! Types at the program and reads what it shows. It waits for output, never for a length of time.

use crate::support::Folder;
use rexpect::process::{PtyProcess, WaitStatus};
use std::fs::File;
use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";
pub const UP: &str = "\x1b[A";
pub const LEFT: &str = "\x1b[D";
/// The line editor turns bracketed paste on when it starts to read, and off when it has a line.
const EDITOR_STARTS: &str = "\x1b[?2004h";
const EDITOR_ENDS: &str = "\x1b[?2004l";
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Screen {
    process: PtyProcess,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Screen {
    pub fn start(command: Command) -> Screen {
        let mut process = PtyProcess::new(command).expect("a pseudo-terminal");
        process.set_kill_timeout(Some(1_000));
        let (keyboard, mut display) =
            (process.get_file_handle().expect("a file"), process.get_file_handle().expect("a file"));
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = display.read(&mut bytes)
                && sender.send(bytes[..count].to_vec()).is_ok()
            {}
        });
        Screen { process, keyboard, output, unread: Vec::new() }
    }

    /// The program, once it is ready for its first line.
    pub fn at_prompt(folder: &Folder, arguments: &str) -> Screen {
        let mut screen = Screen::start(folder.command(arguments));
        screen.until_prompt();
        screen
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).expect("the terminal is open");
    }

    /// Whether more was shown, as opposed to the program having ended.
    fn read_more(&mut self) -> bool {
        match self.output.recv_timeout(PATIENCE) {
            Ok(bytes) => self.unread.extend(bytes),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => {
                panic!("stuck after {:?}", String::from_utf8_lossy(&self.unread))
            }
        }
        true
    }

    /// All that is shown before `text`, escape codes included.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        loop {
            if let Some(start) = self.unread.windows(text.len()).position(|window| window == text.as_bytes())
            {
                let before = String::from_utf8_lossy(&self.unread[..start]).into_owned();
                self.unread.drain(..start + text.len());
                return before;
            }
            assert!(
                self.read_more(),
                "it ended before {text:?}, after {:?}",
                String::from_utf8_lossy(&self.unread)
            );
        }
    }

    /// The text shown before the next prompt.
    #[track_caller]
    pub fn until_prompt(&mut self) -> String {
        plain(&self.until(EDITOR_STARTS))
    }

    /// Types a line, and waits until the editor has handed it over.
    #[track_caller]
    pub fn submit(&mut self, line: &str) {
        self.press(&format!("{line}\r"));
        self.until(EDITOR_ENDS);
    }

    /// Types a line, and gives the reply.
    #[track_caller]
    pub fn enter(&mut self, line: &str) -> String {
        self.submit(line);
        self.until_prompt()
    }

    /// The exit code, and the rest of what was shown with its escape codes.
    /// A signal that it dies of is given as a negative code.
    pub fn end(mut self) -> (i32, String) {
        while self.read_more() {}
        match self.process.wait().expect("it ends") {
            WaitStatus::Exited(_, code) => (code, String::from_utf8_lossy(&self.unread).into_owned()),
            WaitStatus::Signaled(_, signal, _) => {
                (-(signal as i32), String::from_utf8_lossy(&self.unread).into_owned())
            }
            other => panic!("it ended with {other:?}"),
        }
    }
}

/// Text without escape codes, carriage returns or space at its ends.
pub fn plain(shown: &str) -> String {
    let mut pieces = shown.split("\x1b[");
    let first = pieces.next().unwrap_or_default().to_owned();
    let rest =
        pieces.filter_map(|piece| Some(piece.split_once(|letter: char| letter.is_ascii_alphabetic())?.1));
    (first + &rest.collect::<String>()).replace('\r', "").trim().to_owned()
}
