//! Reading lines: entries from a pipe, and the answers to a script's prompts.

use super::{Channel, Console, interrupt};
use console::{Key, Term};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Stdin};

const LONGEST_LINE_MIB: u64 = 256;

/// Neither part is made until it is needed.
#[derive(Default)]
pub struct Input {
    reader: Option<BufReader<Stdin>>,
    editor: Option<DefaultEditor>,
}

impl Console {
    /// Whether somebody is typing, and sees the results on a terminal that can move its cursor.
    pub fn can_edit_lines(&self) -> bool {
        self.can_clear() && io::stdin().is_terminal()
    }

    pub fn can_clear(&self) -> bool {
        self.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
    }

    pub fn clear(&self) -> io::Result<()> {
        self.write("\x1b[H\x1b[2J")?;
        self.0.output.borrow_mut().take_unfinished_line();
        Ok(())
    }

    /// Shows a prompt, and names the next key pressed. With `allows_undo`, a `:` starts a line instead.
    pub fn ask_for_key(&self, prompt: &str, allows_undo: bool) -> io::Result<Option<String>> {
        self.write(prompt)?;
        self.hide_progress();
        let key = loop {
            break match Term::stdout().read_key_raw()? {
                Key::CtrlC => return Err(io::ErrorKind::Interrupted.into()),
                Key::Char('\u{4}') => return Ok(None),
                Key::Char(':') if allows_undo => return Ok(self.ask(":")?.map(|rest| format!(":{rest}"))),
                Key::Char(letter) if !letter.is_control() => letter.to_string(),
                Key::ArrowUp => "up".to_owned(),
                Key::ArrowDown => "down".to_owned(),
                Key::ArrowLeft => "left".to_owned(),
                Key::ArrowRight => "right".to_owned(),
                Key::Enter => "enter".to_owned(),
                Key::Escape => "escape".to_owned(),
                _ => continue,
            };
        };
        self.start_line();
        Ok(Some(key))
    }

    /// The next line of standard input, without its line end.
    pub fn read_line(&self) -> io::Result<Option<String>> {
        let mut input = self.0.input.borrow_mut();
        let reader: &mut BufReader<Stdin> = input.reader.get_or_insert_with(|| BufReader::new(io::stdin()));
        // Whoever sends the next line may be waiting for the last result.
        if !reader.buffer().contains(&b'\n') {
            self.flush()?;
        }
        let mut bytes: Vec<u8> = Vec::new();
        let length: usize = interrupt::while_blocked(|| match interrupt::take() {
            true => Err(io::ErrorKind::Interrupted.into()),
            false => reader.take(LONGEST_LINE_MIB << 20).read_until(b'\n', &mut bytes),
        })?;
        if length as u64 == LONGEST_LINE_MIB << 20 {
            return Err(io::Error::other(format!(
                "a line is longer than the limit of {LONGEST_LINE_MIB} MiB"
            )));
        }
        drop(input);
        let line = self.decode(&bytes, "standard input").map_err(io::Error::other)?;
        Ok((length > 0).then(|| line.trim_end_matches('\n').to_owned()))
    }

    /// Whether the next line had been sent before the last one was dealt with.
    pub fn has_line_waiting(&self) -> bool {
        self.0.input.borrow().reader.as_ref().is_some_and(|reader| reader.buffer().contains(&b'\n'))
    }

    /// Shows a prompt and reads the answer, with line editing on a terminal.
    pub fn ask(&self, prompt: &str) -> io::Result<Option<String>> {
        let channel: Channel = self.0.script_channel.get();
        if !self.can_edit_lines() {
            self.write_to(channel, prompt)?;
            self.flush()?;
            let answer: Option<String> = self.read_line()?;
            if answer.is_some() && io::stdin().is_terminal() {
                self.0.output.borrow_mut().take_unfinished_line();
            }
            return Ok(answer);
        }
        // The editor redraws its whole line, so what is already on that line must be part of its prompt.
        let (lines_above, last_line) = prompt.split_at(prompt.rfind('\n').map_or(0, |end| end + 1));
        self.write(lines_above)?;
        self.hide_progress();
        let prompt: String = self.0.output.borrow_mut().take_unfinished_line() + last_line;
        let mut input = self.0.input.borrow_mut();
        let editor: &mut DefaultEditor = match &mut input.editor {
            Some(editor) => editor,
            empty => {
                let config = rustyline::Config::builder().auto_add_history(true).build();
                empty.insert(DefaultEditor::with_config(config).map_err(readline_failure)?)
            }
        };
        match editor.readline(&prompt) {
            Err(ReadlineError::Eof) => Ok(None),
            answer => answer.map(Some).map_err(readline_failure),
        }
    }
}

pub fn readline_failure(error: ReadlineError) -> io::Error {
    match error {
        ReadlineError::Io(error) => error,
        ReadlineError::Interrupted => io::ErrorKind::Interrupted.into(),
        other => io::Error::other(other),
    }
}
