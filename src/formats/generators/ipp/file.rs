//! A file's lines, sorted into tables and settings.

use super::scan;
use crate::source::{SourceFile, Span};
use indexmap::IndexMap;

#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Set,
    Define,
    Shuffle,
}

#[derive(Default)]
pub struct Table {
    pub title: String,
    pub span: Span,
    pub kind: Option<Line>,
    pub roll: Option<Line>,
    pub default: Option<Line>,
    pub settings: Vec<(Setting, Line)>,
    /// A whole line whose command is not supported.
    pub refused: Option<Line>,
    pub rows: Vec<Line>,
}

#[derive(Default)]
pub struct Contents {
    /// By title, in small letters. Of two with one title the later wins, in the place of the first.
    pub tables: IndexMap<String, Table>,
    pub uses: Vec<Line>,
    pub prompts: Vec<Line>,
    pub settings: Vec<(Setting, Line)>,
    /// Those that are in no table, and mean nothing there.
    pub strays: Vec<Span>,
}

pub const IGNORED: [&str; 5] = ["header", "footer", "title", "maxreps", "formatting"];

pub fn is_skipped(line: &str) -> bool {
    line.is_empty() || line.starts_with(['#', ';']) || line.starts_with("//")
}

/// The word before the first colon, in small letters, and what follows. Most are not commands.
pub fn command(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(':').unwrap_or((line, ""));
    let is_command = word.len() <= 12 && (word.len() < line.len() || word.eq_ignore_ascii_case("endtable"));
    (if is_command { word.trim_end().to_ascii_lowercase() } else { String::new() }, rest.trim())
}

/// Without comments, and with each that ends in `&` joined to the next.
fn lines(file: &SourceFile) -> Vec<Line> {
    let (mut lines, mut start, mut goes_on): (Vec<Line>, usize, bool) = Default::default();
    for whole in file.text.split_inclusive('\n') {
        let (text, at) = (whole.trim(), start + whole.len() - whole.trim_start().len());
        start += whole.len();
        let is_skipped = if goes_on { text.is_empty() || text.starts_with("//") } else { is_skipped(text) };
        if is_skipped {
            goes_on &= !text.is_empty();
            continue;
        }
        let text = scan::split_once(text, "//").map_or(text, |(before, _)| before.trim_end());
        let (span, joined) =
            (file.span(at..at + text.len()), text.strip_suffix('&').filter(|text| !text.ends_with('\\')));
        match lines.last_mut().filter(|_| goes_on) {
            Some(last) => {
                last.text += joined.unwrap_or(text);
                last.span.end = span.end;
            }
            None => lines.push(Line { text: joined.unwrap_or(text).to_owned(), span }),
        }
        goes_on = joined.is_some();
    }
    lines
}

pub fn read(file: &SourceFile) -> Contents {
    let (mut contents, mut open) = (Contents::default(), None);
    for line in lines(file) {
        let (word, rest) = command(&line.text);
        let value = || Line { text: rest.to_owned(), span: line.span };
        let setting = match &*word {
            "set" => Some(Setting::Set),
            "define" => Some(Setting::Define),
            "shuffle" => Some(Setting::Shuffle),
            _ => None,
        };
        match (&*word, open.map(|index| &mut contents.tables[index])) {
            ("table", _) => {
                let table = Table { title: rest.to_owned(), span: line.span, ..Table::default() };
                open = Some::<usize>(contents.tables.insert_full(rest.to_lowercase(), table).0);
            }
            ("endtable", _) => open = None,
            ("use", _) => contents.uses.push(value()),
            ("prompt", _) => contents.prompts.push(value()),
            _ if IGNORED.contains(&&*word) => {}
            (_, None) => match setting {
                Some(setting) => contents.settings.push((setting, value())),
                None => contents.strays.push(line.span),
            },
            (_, Some(table)) => {
                table.span.end = line.span.end;
                match (&*word, setting) {
                    (_, Some(setting)) => table.settings.push((setting, value())),
                    ("type", _) => table.kind = Some(value()),
                    ("roll", _) => table.roll = Some(value()).filter(|roll| !roll.text.is_empty()),
                    ("default", _) => table.default = Some(value()),
                    ("deck" | "flip", _) => table.refused = Some(line),
                    _ => table.rows.push(line),
                }
            }
        }
    }
    contents
}
