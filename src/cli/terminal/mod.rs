//! Everything that touches the standard streams: output, messages, input, colour, progress and Ctrl-C.

mod host;
mod input;
pub mod interrupt;
mod messages;
mod output;
mod passage;
mod progress;
pub mod style;

pub use input::readline_failure;
pub use messages::severity_name;
pub use style::{Palette, When};

use input::Input;
use output::Output;
use progress::Watch;
use std::cell::{Cell, RefCell};
use std::io::{self, IsTerminal, Write};
use std::rc::Rc;
use tablescript::Encoding;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Channel {
    #[default]
    Output,
    Errors,
}

/// A handle on the standard streams, shared by a command and its engine's host.
#[derive(Clone)]
pub struct Console(Rc<Shared>);

#[derive(Default)]
struct Shared {
    output: RefCell<Output>,
    input: RefCell<Input>,
    watch: RefCell<Watch>,
    color: Cell<When>,
    /// For standard output, then standard error.
    palettes: Cell<(Palette, Palette)>,
    script_channel: Cell<Channel>,
    trace_channel: Cell<Channel>,
    /// The line that starts a result's trace is not yet written, as a mere definition has none.
    owes_trace_heading: Cell<bool>,
    script_has_printed: Cell<bool>,
    encoding: Cell<Encoding>,
    has_assumed_encoding: Cell<bool>,
}

impl Console {
    pub fn new() -> Console {
        interrupt::listen();
        Console(Rc::default())
    }

    pub fn set_color(&self, when: When) {
        self.0.color.set(when);
        // The classic Windows console shows escape codes as they are until it is told not to.
        let takes_codes = anstyle_query::windows::enable_ansi_colors() != Some(false);
        let palette = |is_terminal: bool| {
            when.palette(is_terminal && (takes_codes || std::env::var_os("TERM").is_some()))
        };
        self.0.palettes.set((palette(self.is_terminal()), palette(io::stderr().is_terminal())));
    }

    pub fn color(&self) -> When {
        self.0.color.get()
    }

    pub fn palette(&self, channel: Channel) -> Palette {
        let (output, errors) = self.0.palettes.get();
        if channel == Channel::Output { output } else { errors }
    }

    /// Whether results go to a terminal.
    pub fn is_terminal(&self) -> bool {
        self.0.output.borrow().is_terminal
    }

    /// The columns that results must fit in, if there is such a limit.
    pub fn width(&self) -> Option<usize> {
        let of_terminal =
            terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
        of_terminal
            .or_else(|| std::env::var("COLUMNS").ok()?.parse().ok())
            .map(|width| width.clamp(20, 1_000))
    }

    /// Says where a script's own printing and prompts go, and where traces do.
    pub fn route(&self, script: Channel, trace: Channel) {
        self.0.script_channel.set(script);
        self.0.trace_channel.set(trace);
    }

    /// Adds to standard output, through a buffer.
    #[inline]
    pub fn write(&self, text: &str) -> io::Result<()> {
        if self.0.output.borrow_mut().push(text) { self.flush() } else { Ok(()) }
    }

    #[inline]
    pub fn write_to(&self, channel: Channel, text: &str) -> io::Result<()> {
        if channel == Channel::Output {
            return self.write(text);
        }
        self.flush_or_defer_failure();
        self.hide_progress();
        // There is nowhere left to report that reporting failed.
        let _ = interrupt::while_blocked(|| io::stderr().write_all(text.as_bytes()));
        Ok(())
    }

    pub fn write_line(&self, channel: Channel, style: anstyle::Style, line: &str) -> io::Result<()> {
        self.write_to(channel, &format!("{}\n", self.palette(channel).paint(style, line)))
    }

    pub fn flush(&self) -> io::Result<()> {
        let mut output = self.0.output.borrow_mut();
        if output.is_terminal && output.has_waiting_text() {
            self.hide_progress();
        }
        output.flush()
    }

    /// For callers that cannot pass a failure on: the next write or flush gives it.
    fn flush_or_defer_failure(&self) {
        if let Err(error) = self.flush() {
            self.0.output.borrow_mut().defer(error);
        }
    }

    /// Ends a line that a script left unfinished on the terminal.
    pub fn start_line(&self) {
        if !self.0.output.borrow_mut().take_unfinished_line().is_empty() {
            self.0.output.borrow_mut().push("\n");
            self.flush_or_defer_failure();
        }
    }

    /// Writes a line to standard error.
    pub fn note(&self, line: &str) {
        self.start_line();
        let _ = self.write_to(Channel::Errors, &format!("{line}\n"));
    }

    /// A note that only a person at a terminal needs.
    pub fn tip(&self, line: &str) {
        if io::stderr().is_terminal() {
            self.note(&self.palette(Channel::Errors).paint(style::FAINT, line));
        }
    }

    pub fn set_encoding(&self, encoding: Encoding) {
        self.0.encoding.set(encoding);
    }

    pub fn encoding(&self) -> Encoding {
        self.0.encoding.get()
    }

    /// Reads bytes as the library reads a file. `name` says where they are from.
    pub fn decode(&self, bytes: &[u8], name: &str) -> Result<String, String> {
        let decoded = self.encoding().decode(bytes)?;
        if decoded.is_assumed && !self.0.has_assumed_encoding.replace(true) {
            self.warn_of_assumed_encoding(name);
        }
        Ok(decoded.text)
    }
}
