//! Messages for people: what is wrong, where, and what to write instead.

mod code;
mod render;
mod suggest;

pub use code::{Code, Remedy};
pub use suggest::{is_near_miss, nearest};

use crate::source::Span;
use std::ops::{Deref, DerefMut};

/// Whether a message stops the script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The script cannot go on.
    Error,
    /// The script runs, but perhaps not as its author meant.
    Warning,
}

/// Boxed, so that a `Result` that may hold one stays small.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub span: Span,
    /// Other places that matter, each with a few words.
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
    /// The edit that mends it.
    pub hint: Option<String>,
    /// The same edit, if the hint names just one, in a form that an editor can make.
    pub fix: Option<Fix>,
    pub remedy: Option<Remedy>,
    /// It is an aside from the work in hand, and is shown in one line.
    pub is_brief: bool,
}

#[derive(Clone, Debug)]
pub struct Fix {
    /// With none, that of the message.
    pub span: Span,
    /// The part of that place which goes or, if it is empty, the whole.
    pub written: String,
    pub text: String,
}

impl Diagnostic {
    #[cold]
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic(Box::new(Details {
            severity: Severity::Error,
            code: Code::Error,
            message: message.into(),
            span: Span::NONE,
            related: Vec::new(),
            notes: Vec::new(),
            hint: None,
            fix: None,
            remedy: None,
            is_brief: false,
        }))
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).code(code).into_warning()
    }

    /// An error for input past one of the stated limits.
    pub fn limit(message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).code(Code::Limit)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn code(mut self, code: Code) -> Diagnostic {
        self.0.code = code;
        self
    }

    /// Sets the place, unless a closer one is known already.
    pub fn at(mut self, span: Span) -> Diagnostic {
        self.span = self.span.or(span);
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        (self.0.hint, self.0.fix) = (Some(hint.into()), None);
        self
    }

    /// The hint is to put `text` in the place of `written`, within the message's own place.
    pub fn replacing(self, written: &str, text: impl Into<String>) -> Diagnostic {
        self.fix(Span::NONE, written, text)
    }

    pub fn fix(mut self, span: Span, written: &str, text: impl Into<String>) -> Diagnostic {
        self.0.fix = Some(Fix { span, written: written.to_owned(), text: text.into() });
        self
    }

    /// The hint is just to write `text` in the message's place.
    pub fn write_instead(self, text: String) -> Diagnostic {
        self.hint(format!("write `{text}`")).replacing("", text)
    }

    pub fn remedy(mut self, remedy: Remedy) -> Diagnostic {
        self.0.remedy = Some(remedy);
        self
    }

    pub fn into_warning(mut self) -> Diagnostic {
        self.severity = Severity::Warning;
        self
    }

    pub fn brief(mut self) -> Diagnostic {
        self.is_brief = true;
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        self.0.related.push((span, label.into()));
        self
    }

    /// Offers the candidate that `written` is nearest to, if any is near.
    pub fn did_you_mean<'a>(
        self,
        written: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Diagnostic {
        match nearest(written, candidates) {
            Some(name) => self.hint(format!("did you mean `{name}`?")).replacing(written, name),
            None => self,
        }
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

/// The start of `text` on one line, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}

/// Names in backticks, with commas between; a long list is cut short.
pub fn quoted_list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 12;
    let mut names = names.into_iter();
    let mut shown: Vec<String> =
        names.by_ref().take(MOST).map(|name| format!("`{}`", excerpt(name.as_ref()))).collect();
    if names.next().is_some() {
        shown.push("…".to_owned());
    }
    shown.join(", ")
}
