//! Everything that touches the standard streams: output, messages, input, colour, progress and Ctrl-C.

mod host;
mod input;
pub mod interrupt;
mod output;
mod progress;
pub mod style;

pub use input::readline_failure;
pub use style::{Palette, When};

use input::Input;
use output::Output;
use progress::Watch;
use std::cell::{Cell, RefCell};
use std::io::{self, IsTerminal, Write};
use std::rc::Rc;
use tablescript::{Message, Severity};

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
}

impl Console {
    pub fn new() -> Console {
        interrupt::listen();
        Console(Rc::default())
    }

    pub fn set_color(&self, when: When) {
        self.0.color.set(when);
        self.0.palettes.set((when.palette(self.is_terminal()), when.palette(io::stderr().is_terminal())));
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

    /// Shows the library's errors and warnings.
    pub fn messages(&self, messages: &[Message]) {
        for (index, message) in messages.iter().enumerate() {
            let gap: &str = if index == 0 { "" } else { "\n" };
            self.note(&format!("{gap}{}", message.render(self.palette(Channel::Errors).is_colored)));
        }
    }

    /// Shows an error or warning of our own in the manner of the library's. The hint may be empty.
    pub fn complain(&self, severity: Severity, text: &str, hint: &str) {
        let palette: Palette = self.palette(Channel::Errors);
        let color = if severity == Severity::Error { style::ERROR } else { style::WARNING };
        let hint: String = if hint.is_empty() { String::new() } else { format!("\n  = hint: {hint}") };
        let (kind, text) =
            (palette.paint(color, severity_name(severity)), palette.paint(style::STRONG, text));
        self.note(&format!("{kind}: {text}{hint}"));
    }
}

pub fn severity_name(severity: Severity) -> &'static str {
    if severity == Severity::Error { "error" } else { "warning" }
}
