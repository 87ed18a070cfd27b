//! Writing each result in the chosen format.

use super::Settings;
use super::sheet::Sheet;
use crate::cli::failure::Outcome;
use crate::cli::formats::{Format, json};
use crate::cli::terminal::{Channel, Console, Palette, style};
use crate::cli::words::files::Subject;
use anstyle::Style;
use std::fmt::Write;
use tablescript::editor::{self, Highlight};
use tablescript::{Value, View};

/// What a result is shown as the result of.
#[derive(Clone)]
pub struct Caption {
    text: String,
    is_dice: bool,
}

impl Caption {
    pub fn of(subject: &Subject) -> Caption {
        match subject {
            Subject::Entry(entry) if editor::is_dice(entry) => {
                let mut text: String = entry.clone();
                for (bytes, _) in
                    editor::highlight(entry).into_iter().rev().filter(|(_, kind)| *kind == Highlight::Comment)
                {
                    text.replace_range(bytes, "");
                }
                text.retain(|letter| !letter.is_whitespace() && letter != ';');
                Caption { text, is_dice: true }
            }
            _ => Caption { text: subject.title(), is_dice: false },
        }
    }
}

pub struct Results {
    console: Console,
    /// Reused, so that a result costs no allocation.
    line: String,
    sheet: Option<Sheet>,
    /// Whether the last result, if there was one, took a line for each field.
    last_was_record: Option<bool>,
}

impl Results {
    pub fn new(console: &Console) -> Results {
        Results { console: console.clone(), line: String::new(), sheet: None, last_was_record: None }
    }

    pub fn write(&mut self, value: &Value, caption: &Caption, settings: &Settings) -> Outcome {
        self.line.clear();
        if settings.dice.verbose {
            let is_text: bool = settings.format == Format::Text;
            self.console.trace(&if is_text {
                String::new()
            } else {
                format!("{} -> {value}\n", caption.text)
            })?;
        }
        match settings.format.grid() {
            Some(grid) => {
                return self.sheet.get_or_insert_with(|| Sheet::new(grid)).add(value, &self.console);
            }
            None if settings.format == Format::Json => json::push_value(&mut self.line, value),
            None => self.push_text(value, caption, settings),
        }
        self.line.push('\n');
        Ok(self.console.write(&self.line)?)
    }

    pub fn finish(&mut self) -> Outcome {
        self.last_was_record = None;
        self.sheet.take().map_or(Ok(()), |mut sheet| sheet.release(&self.console))
    }

    fn push_text(&mut self, value: &Value, caption: &Caption, settings: &Settings) {
        let palette: Palette = self.console.palette(Channel::Output);
        let has_caption: bool = !settings.result_only && (caption.is_dice || settings.dice.verbose);
        let view: View<'_> = value.view();
        let is_record: bool = !has_caption && matches!(&view, View::Record(fields) if !fields.is_empty());
        if self.last_was_record.replace(is_record).is_some_and(|was_record| was_record || is_record) {
            self.line.push('\n');
        }
        if has_caption {
            self.line.push_str(&palette.paint(style::NAME, &caption.text));
            self.line.push_str(if settings.dice.verbose { " -> " } else { " " });
        }
        if self.console.is_terminal() && push_reading(&mut self.line, value, is_record, palette) {
            return;
        }
        // Writing to a string cannot fail.
        let _ = match view {
            View::Record(fields) if is_record => {
                fields.iter().enumerate().try_for_each(|(index, (label, value))| {
                    write!(
                        self.line,
                        "{}{}: {value}",
                        if index == 0 { "" } else { "\n" },
                        palette.paint(style::NAME, label)
                    )
                })
            }
            _ if palette.is_colored => self.line.write_str(&palette.paint(style::RESULT, &value.to_string())),
            View::Text(text) => self.line.write_str(text),
            View::Number(number) => write!(self.line, "{number}"),
            _ => write!(self.line, "{value}"),
        };
    }
}

/// Writes a result for a person, and says whether it did: numbers and lists of them read best as they are written.
fn push_reading(line: &mut String, value: &Value, has_line_for_each_field: bool, palette: Palette) -> bool {
    let push_runs = |line: &mut String, value: &Value, plain: Style| {
        for (words, is_bold) in value.reading() {
            line.push_str(&palette.paint(if is_bold { plain.bold() } else { plain }, &words));
        }
    };
    match value.view() {
        View::Record(fields) if has_line_for_each_field => {
            for (index, (label, value)) in fields.iter().enumerate() {
                line.extend([if index == 0 { "" } else { "\n" }, &palette.paint(style::NAME, label), ": "]);
                push_runs(line, value, Style::new());
            }
        }
        View::Text(_) => push_runs(line, value, style::TEXT),
        View::List(_) | View::Lazy if format!("{value:?}").contains('"') => {
            push_runs(line, value, style::TEXT)
        }
        _ => return false,
    }
    true
}
