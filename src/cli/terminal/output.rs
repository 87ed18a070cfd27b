//! The buffer in front of standard output.

use super::interrupt;
use std::io::{self, IsTerminal, Write};

const BUFFER_BYTES: usize = 64 << 10;

pub struct Output {
    pub is_terminal: bool,
    waiting: String,
    /// The buffer is sent once it is this long, so never in the middle of a result.
    full_at: usize,
    /// What a terminal shows since the last line end.
    unfinished_line: String,
    deferred_failure: Option<io::Error>,
}

impl Default for Output {
    fn default() -> Output {
        let is_terminal: bool = io::stdout().is_terminal();
        Output {
            is_terminal,
            waiting: String::new(),
            full_at: if is_terminal { 0 } else { BUFFER_BYTES },
            unfinished_line: String::new(),
            deferred_failure: None,
        }
    }
}

impl Output {
    /// Adds text, and says whether it is time to flush.
    #[inline]
    pub fn push(&mut self, text: &str) -> bool {
        self.waiting.push_str(text);
        self.waiting.len() >= self.full_at
    }

    pub fn has_waiting_text(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if let Some(error) = self.deferred_failure.take() {
            return Err(error);
        }
        if self.waiting.is_empty() {
            return Ok(());
        }
        if self.is_terminal {
            let last_line: usize = self.waiting.rfind('\n').map_or(0, |end| end + 1);
            if last_line > 0 || self.unfinished_line.len() > BUFFER_BYTES {
                self.unfinished_line.clear();
            }
            self.unfinished_line.push_str(&self.waiting[last_line..]);
        }
        let mut stdout = io::stdout().lock();
        let sent = interrupt::while_blocked(|| {
            stdout.write_all(self.waiting.as_bytes()).and_then(|()| stdout.flush())
        });
        self.waiting.clear();
        sent
    }

    pub fn defer(&mut self, failure: io::Error) {
        self.deferred_failure = Some(failure);
        self.full_at = 0;
    }

    pub fn take_unfinished_line(&mut self) -> String {
        std::mem::take(&mut self.unfinished_line)
    }
}
