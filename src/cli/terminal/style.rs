//! Whether to use colour, and which.

use anstyle::{AnsiColor, Style};
use clap::{ColorChoice, ValueEnum};
use std::borrow::Cow;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const NAME: Style = AnsiColor::Cyan.on_default();
pub const KEYWORD: Style = AnsiColor::Magenta.on_default();
pub const TEXT: Style = AnsiColor::Green.on_default();
/// For expressions that stand side by side.
pub const SERIES: [Style; 4] = [NAME, AnsiColor::Yellow.on_default(), TEXT, KEYWORD];
pub const RESULT: Style = AnsiColor::Green.on_default().bold();

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum When {
    #[value(aliases = ["yes", "force"])]
    Always,
    #[default]
    #[value(aliases = ["tty", "if-tty"])]
    Auto,
    #[value(aliases = ["no", "none"])]
    Never,
}

impl When {
    pub(super) fn palette(self, is_terminal: bool) -> Palette {
        let is_refused = || {
            std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
                || std::env::var_os("TERM").is_some_and(|name| name == "dumb")
        };
        Palette { is_colored: self == When::Always || (self == When::Auto && is_terminal && !is_refused()) }
    }
}

impl From<When> for ColorChoice {
    fn from(when: When) -> ColorChoice {
        match when {
            When::Always => ColorChoice::Always,
            When::Auto => ColorChoice::Auto,
            When::Never => ColorChoice::Never,
        }
    }
}

/// Colours text for one stream, or leaves it plain.
#[derive(Clone, Copy, Default)]
pub struct Palette {
    pub is_colored: bool,
}

impl Palette {
    #[inline]
    pub fn paint(self, style: Style, text: &str) -> Cow<'_, str> {
        if self.is_colored && !text.is_empty() {
            format!("{style}{text}{style:#}").into()
        } else {
            text.into()
        }
    }
}
