//! Errors and warnings, detached from the engine that found them.

use crate::diagnostic::{Diagnostic, Fix, Remedy, Severity};
use crate::eval::{Reason, Stop};
use crate::source::{Sources, Span};
use std::{fmt, io};

/// One error or warning. Displaying it gives the whole report, with the source quoted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// A short name for the kind of fault, such as `gap` or `unknown-name`.
    pub code: &'static str,
    /// What is wrong, in a line.
    pub text: String,
    /// The edit that mends it.
    pub hint: Option<String>,
    /// That edit, if it is certain: a place, with the text to put there.
    pub fix: Option<Related>,
    /// The file that it points into.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: Option<usize>,
    /// The column, from 1 and in characters.
    pub column: Option<usize>,
    /// The line on which the place ends.
    pub end_line: Option<usize>,
    /// The column just after the place.
    pub end_column: Option<usize>,
    /// In a workbook, the cell, such as `Gems!B3`. The lines are then counted through all of its sheets.
    pub cell: Option<String>,
    /// Other places that matter.
    pub related: Vec<Related>,
    /// A way out that the host program may be able to offer.
    pub remedy: Option<Remedy>,
    plain: String,
    colored: String,
}

/// Another place that a [`Message`] is about. Its positions are counted as the message's are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// What is there, in a few words.
    pub text: String,
    /// The file.
    pub file: String,
    /// The line on which it starts.
    pub line: usize,
    /// The column at which it starts.
    pub column: usize,
    /// The line on which it ends.
    pub end_line: usize,
    /// The column just after it.
    pub end_column: usize,
}

impl Related {
    fn of_fix(Fix { written, text, .. }: &Fix, span: Span, sources: &Sources) -> Option<Related> {
        let file = sources.file(span)?;
        let mut bytes = file.range(span);
        if !written.is_empty() {
            let mut places = file.text[bytes.clone()].match_indices(written).map(|(at, _)| bytes.start + at);
            let only = places.next().filter(|_| places.next().is_none())?;
            bytes = only..only + written.len();
        }
        let is_mark = !file.text[bytes.clone()].contains(char::is_alphanumeric);
        // `a&&b` must not become `aandb`.
        let gap = |left: &str, right: &str| {
            if is_mark && left.ends_with(char::is_alphanumeric) && right.starts_with(char::is_alphanumeric) {
                " "
            } else {
                ""
            }
        };
        let text = [gap(&file.text[..bytes.start], text), text, gap(text, &file.text[bytes.end..])].concat();
        Related::new(file.span(bytes), &text, sources)
    }

    fn new(span: Span, text: &str, sources: &Sources) -> Option<Related> {
        let (file, end) = (sources.file(span)?, Span::new(span.end.max(span.start), span.end));
        Some(Related {
            text: text.to_owned(),
            file: file.name.clone(),
            line: file.line(span),
            column: file.column(span),
            end_line: file.line(end),
            end_column: file.column(end),
        })
    }
}

impl Message {
    pub(super) fn new(diagnostic: &Diagnostic, sources: &Sources) -> Message {
        let place = Related::new(diagnostic.span, "", sources);
        Message {
            severity: diagnostic.severity,
            code: diagnostic.code.name(),
            text: diagnostic.message.clone(),
            hint: diagnostic.hint.clone(),
            fix: diagnostic
                .fix
                .as_ref()
                .and_then(|fix| Related::of_fix(fix, fix.span.or(diagnostic.span), sources)),
            line: place.as_ref().map(|place| place.line),
            column: place.as_ref().map(|place| place.column),
            end_line: place.as_ref().map(|place| place.end_line),
            end_column: place.as_ref().map(|place| place.end_column),
            cell: sources
                .file(diagnostic.span)
                .and_then(|file| Some(file.cell_place(diagnostic.span)?.to_string())),
            file: place.map(|place| place.file),
            related: diagnostic
                .related
                .iter()
                .filter_map(|(span, text)| Related::new(*span, text, sources))
                .collect(),
            remedy: diagnostic.remedy,
            plain: diagnostic.render(sources, false),
            colored: diagnostic.render(sources, true),
        }
    }

    /// The whole report, with no final newline, in ANSI colours if asked.
    pub fn render(&self, color: bool) -> &str {
        if color { &self.colored } else { &self.plain }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.plain)
    }
}

/// Why work stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A script, file or expression is at fault, or has passed a limit.
    Script,
    /// The script called `exit` with this code.
    Exit(u8),
    /// An [`Interrupter`](super::Interrupter) or the host stopped it.
    Interrupted,
    /// The script asked for input, and there was none left.
    InputEnded,
    /// The host could not write or read.
    Io(io::ErrorKind),
}

/// Why an [`Engine`](super::Engine) could not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    messages: Vec<Message>,
}

impl Error {
    pub(super) fn from_diagnostics(mut errors: Vec<Diagnostic>, sources: &Sources) -> Error {
        const MOST_SHOWN: usize = 10;
        errors.sort_by_key(|error| error.span.start);
        let more = errors.split_off(errors.len().min(MOST_SHOWN)).len();
        errors
            .extend((more > 0).then(|| Diagnostic::error(format!("and {more} more")).remedy(Remedy::Check)));
        Error {
            kind: ErrorKind::Script,
            messages: errors.iter().map(|error| Message::new(error, sources)).collect(),
        }
    }

    /// It only takes back a transaction, and is never shown.
    pub(super) fn none() -> Error {
        Error { kind: ErrorKind::Script, messages: Vec::new() }
    }

    pub(super) fn from_message(message: Message) -> Error {
        Error { kind: ErrorKind::Script, messages: vec![message] }
    }

    pub(super) fn from_stop(stop: Stop, sources: &Sources) -> Error {
        let (kind, error) = match *stop.0 {
            Reason::Error(fault) => (ErrorKind::Script, fault.explained(sources)),
            Reason::Exit(code) => {
                (ErrorKind::Exit(code), Diagnostic::error(format!("the script exited with code {code}")))
            }
            Reason::Interrupted => (ErrorKind::Interrupted, Diagnostic::error("interrupted")),
            Reason::InputEnded => (
                ErrorKind::InputEnded,
                Diagnostic::error("the input ended while the script was waiting for an answer"),
            ),
            Reason::Io(error) => {
                (ErrorKind::Io(error.kind()), Diagnostic::error(format!("input or output failed: {error}")))
            }
            Reason::Signal(_) => (ErrorKind::Script, crate::eval::explore::too_much_work()),
        };
        Error { kind, messages: vec![Message::new(&error, sources)] }
    }

    /// What kind of stop this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// One message, or several if several faults were found before anything ran.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(
            &self.messages.iter().map(|message| message.render(false)).collect::<Vec<&str>>().join("\n\n"),
        )
    }
}

impl std::error::Error for Error {}
