//! A campaign as text: reading its two blocks, and editing them and the log while every other byte stays.

use super::dice::NOTE;
use crate::code::{Card, Name};
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::campaign::{self, DEALT, KEPT, MARK, Marks, VERSION};

use crate::source::Span;
use crate::syntax::ast::{Ident, Statement};
use crate::syntax::{self, Input};
use crate::value::Value;
use rustc_hash::FxHashMap;
use std::ops::Range;

const DAY_MARK: &str = "\n### ";
const SCENE_MARK: &str = "\n#### ";

#[derive(Clone)]
pub enum Change {
    /// A name's whole definition, or `None` to drop it.
    Define(Name, Option<String>),
    Import(String),
    Deal(Card),
    PutBack(Card),
    /// A line of the log, without its time.
    Log(String),
    Unlog(String),
    /// A heading in the log.
    Scene(String),
    Unscene(String),
}

impl Change {
    pub fn way_back(&self) -> Option<Change> {
        match self.clone() {
            Change::Deal(card) => Some(Change::PutBack(card)),
            Change::PutBack(card) => Some(Change::Deal(card)),
            Change::Log(line) => Some(Change::Unlog(line)),
            Change::Scene(title) => Some(Change::Unscene(title)),
            Change::Define(..) | Change::Import(_) | Change::Unlog(_) | Change::Unscene(_) => None,
        }
    }

    pub fn apply_to(&self, dealt: &mut Vec<Card>) {
        match self {
            Change::Deal(card) => dealt.push(card.clone()),
            Change::PutBack(card) => _ = dealt.iter().rposition(|out| out == card).map(|at| dealt.remove(at)),
            _ => {}
        }
    }
}

/// A fault's span is its bytes in the page, counted from 1.
fn fault_at(error: Diagnostic, bytes: Range<usize>) -> Diagnostic {
    error.at(Span::new(bytes.start as u32 + 1, bytes.end as u32 + 1))
}

pub fn is_fence(line: &str) -> bool {
    ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence))
}

pub fn import_text(prefix: Option<&str>, path: &str) -> String {
    let mut quoted = String::new();
    Value::text(path).write_source(&mut quoted, usize::MAX);
    prefix.map_or(format!("uses {quoted}"), |prefix| format!("ns:{prefix} := {quoted}"))
}

fn check_version(marks: &Marks<'_>) -> Result<(), Diagnostic> {
    match marks.version() {
        Some((line, version)) if !version.parse().is_ok_and(|version| (1..=VERSION).contains(&version)) => {
            let message = format!(
                "this campaign is in format {version}, and this tablescript knows only up to {VERSION}"
            );
            Err(fault_at(Diagnostic::error(message).code(Code::File), line)
                .hint("update tablescript; the file has not been changed"))
        }
        _ => Ok(()),
    }
}

/// The statements of the kept block, with spans counted from `base`.
pub fn kept(text: &str, bytes: Range<usize>, base: u32) -> Result<Vec<Statement>, Diagnostic> {
    let statements = syntax::parse(Input::plain(&text[bytes.clone()], base + bytes.start as u32))?;
    let stray = statements.iter().find_map(|statement| match statement {
        Statement::Expr(expr) => Some(
            Diagnostic::error("a campaign keeps only definitions")
                .at(expr.span)
                .hint("write `name := value;`"),
        ),
        Statement::Define(whole, _) if syntax::is_pattern(&whole.name) => Some(
            Diagnostic::error("a campaign keeps one name to a definition")
                .at(whole.span)
                .hint("write `name := value;` for each"),
        ),
        _ => None,
    });
    let twice = crate::lower::slips(&statements)
        .into_iter()
        .next()
        .map(|error| error.hint("delete the one that is out of date"));
    stray.or(twice).map_or(Ok(statements), Err)
}

/// The bytes of a definition in a page that was parsed from 1, with any note of its dice.
fn extent(text: &str, name: &Ident, value: Span) -> (Range<usize>, bool) {
    let (start, end) = (name.span.start.min(value.start) as usize - 1, value.end as usize - 1);
    let note = text[end..].starts_with(NOTE).then(|| text[end..].find('\n')).flatten();
    (start..end + note.unwrap_or(0), note.is_some())
}

/// Each dealt row, with its line.
fn dealt(text: &str, bytes: Range<usize>) -> Result<Vec<(Card, Range<usize>)>, Diagnostic> {
    let (mut cards, mut start) = (Vec::new(), bytes.start);
    for line in text[bytes].split_inclusive('\n') {
        let bytes = start..start + line.len();
        start = bytes.end;
        // The page may have been saved as UTF-8 since it needed escapes.
        let plain = crate::source::Encoding::unescaped(line, |_| true);
        let card = plain.split_once(':').and_then(|(deck, row)| {
            let mut texts = serde_json::Deserializer::from_str(row).into_iter::<String>();
            let (text, rest) = (texts.next()?.ok()?, row[texts.byte_offset()..].trim());
            let table = if rest.is_empty() { None } else { Some(rest.strip_prefix("from ")?.into()) };
            Some(Card { deck: deck.trim().into(), table, text })
        });
        match card {
            Some(card) => cards.push((card, bytes)),
            None if line.trim().is_empty() => {}
            None => {
                let error = Diagnostic::error("this is not a dealt row").code(Code::Syntax);
                return Err(fault_at(error, bytes.start..bytes.end - 1)
                    .hint("write it as in `rumours: \"The mill is haunted.\"`"));
            }
        }
    }
    Ok(cards)
}

/// The date over the end of the log.
fn last_day(text: &str) -> Option<&str> {
    let heading = memchr::memmem::rfind_iter(text.as_bytes(), b"\n#")
        .find(|&at| !text[at..].starts_with(SCENE_MARK))?;
    text[heading..].strip_prefix(DAY_MARK)?.split_whitespace().next()
}

fn end_paragraph(text: &mut String) {
    while !text.is_empty() && !text.ends_with("\n\n") {
        text.push('\n');
    }
}

fn empty_block(tag: &str) -> String {
    format!("## {}\n\n```{tag}\n```\n", if tag == KEPT { "Kept" } else { "Dealt" })
}

/// A campaign's text, and where its parts are, so that an edit need not read it again.
#[derive(Default)]
pub struct Page {
    pub text: String,
    mark: Option<Range<usize>>,
    pub kept: Option<Range<usize>>,
    dealt: Option<Range<usize>>,
    /// Each with whether it ends in a note of its dice.
    definitions: FxHashMap<Name, (Range<usize>, bool)>,
    /// Whether the kept block is known to end in a `;`.
    is_ended: bool,
    /// The date over the end of the log.
    day: Option<String>,
}

impl Page {
    pub fn read(text: &str) -> Result<Page, Diagnostic> {
        let marks = Marks::of(text);
        check_version(&marks)?;
        let block = |tag: &'static str| marks.block(tag).map_err(|(error, line)| fault_at(error, line));
        let kept_block = block(KEPT)?;
        let definitions =
            kept(text, kept_block.clone().unwrap_or_default(), 1)?.into_iter().filter_map(|statement| {
                match statement {
                    Statement::Define(name, value) => {
                        Some((name.name.clone(), extent(text, &name, value.span)))
                    }
                    _ => None,
                }
            });
        Ok(Page {
            definitions: definitions.collect(),
            text: text.to_owned(),
            mark: marks.version().map(|(line, _)| line),
            kept: kept_block,
            dealt: block(DEALT)?,
            is_ended: false,
            day: last_day(text).map(str::to_owned),
        })
    }

    pub fn has_mark(&self) -> bool {
        self.mark.is_some()
    }

    pub fn definition(&self, name: &str) -> Option<&str> {
        self.definitions.get(name).map(|(bytes, _)| &self.text[bytes.clone()])
    }

    pub fn note(&self, name: &str) -> Option<&str> {
        self.definitions.get(name).filter(|(_, has_note)| *has_note)?;
        self.definition(name)?.rsplit_once(NOTE).map(|(_, note)| note)
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.definitions.keys()
    }

    pub fn cards(&self) -> Result<Vec<(Card, Range<usize>)>, Diagnostic> {
        dealt(&self.text, self.dealt.clone().unwrap_or_default())
    }

    /// Makes it a campaign, if it is not one yet.
    pub fn set_up(&mut self) -> Result<(), Diagnostic> {
        if self.has_mark() {
            return Ok(());
        }
        let mut text = if self.text.is_empty() { "# Campaign\n".to_owned() } else { self.text.clone() };
        campaign::make_way(&mut text);
        text += &format!("{MARK}{VERSION} -->\n");
        if self.kept.is_none() && self.dealt.is_none() {
            text += &format!("\n{}\n{}\n## Log\n", empty_block(KEPT), empty_block(DEALT));
        }
        *self = Page { day: None, ..Page::read(&text)? };
        Ok(())
    }

    /// What is put at either end of a block is inside it, and at either end of a definition is outside it.
    fn replace(&mut self, old: Range<usize>, new: &str) {
        self.text.replace_range(old.clone(), new);
        let shift = |at: &mut usize| *at = *at + new.len() - old.len();
        if self.kept.as_ref().is_some_and(|kept| old.start < kept.end) {
            for (bytes, _) in self.definitions.values_mut().filter(|(bytes, _)| bytes.start >= old.end) {
                [&mut bytes.start, &mut bytes.end].into_iter().for_each(shift);
            }
        }
        for bytes in [&mut self.mark, &mut self.kept, &mut self.dealt].into_iter().flatten() {
            if bytes.start > old.start {
                shift(&mut bytes.start);
            }
            if bytes.end >= old.end {
                shift(&mut bytes.end);
            }
        }
    }

    /// A block that was deleted comes back under the mark.
    fn block(&mut self, tag: &str) -> Result<Range<usize>, Diagnostic> {
        let find = |page: &Page| if tag == KEPT { page.kept.clone() } else { page.dealt.clone() };
        if find(self).is_none() {
            let under_mark = self.mark.as_ref().map_or(self.text.len(), |mark| mark.end);
            self.text.insert_str(under_mark, &format!("\n\n{}", empty_block(tag).trim_end()));
            *self = Page::read(&self.text)?;
        }
        find(self).ok_or_else(|| {
            let error =
                Diagnostic::error("this campaign's mark is inside a comment or fence").code(Code::File);
            fault_at(error, self.mark.clone().unwrap_or_default()).hint("close that above this line")
        })
    }

    /// Gives where it starts. The last definition may have been typed without its `;`.
    fn add_statement(&mut self, line: &str) -> Result<usize, Diagnostic> {
        let bytes = self.block(KEPT)?;
        if !std::mem::replace(&mut self.is_ended, true) {
            let last =
                syntax::tokens_so_far(Input::plain(&self.text[bytes.clone()], bytes.start as u32)).pop();
            if let Some(end) =
                last.map(|token| token.span.end as usize).filter(|&end| !self.text[..end].ends_with(';'))
            {
                self.replace(end..end, ";");
            }
        }
        let end = self.block(KEPT)?.end;
        self.replace(end..end, &format!("{line}\n"));
        Ok(end)
    }

    fn define(&mut self, name: &Name, definition: Option<&str>, has_note: bool) -> Result<(), Diagnostic> {
        let ending = if has_note { "" } else { ";" };
        let start = match (self.definitions.remove(name), definition) {
            (Some((old, had_note)), Some(new)) if has_note || had_note => {
                let rest = self.text[old.end..].trim_start_matches([' ', ';']);
                // A note runs to the end of its line.
                let parting = if rest.starts_with('\n') { "" } else { "\n" };
                self.replace(old.start..self.text.len() - rest.len(), &format!("{new}{ending}{parting}"));
                old.start
            }
            (Some((old, _)), Some(new)) => {
                self.replace(old.clone(), new);
                old.start
            }
            (Some((old, _)), None) => {
                let rest = self.text[old.end..].trim_start_matches([' ', ';']);
                let rest = rest
                    .strip_prefix('\n')
                    .filter(|_| self.text[..old.start].ends_with('\n'))
                    .unwrap_or(rest);
                self.replace(old.start..self.text.len() - rest.len(), "");
                old.start
            }
            (None, Some(new)) => self.add_statement(&format!("{new}{ending}"))?,
            (None, None) => 0,
        };
        self.definitions.extend(definition.map(|new| (name.clone(), (start..start + new.len(), has_note))));
        Ok(())
    }

    fn start_day(&mut self, date: &str) {
        if self.day.replace(date.to_owned()).as_deref() != Some(date) {
            end_paragraph(&mut self.text);
            self.text += &format!("{}{date}\n\n", &DAY_MARK[1..]);
        }
    }

    fn log(&mut self, line: &str, date: &str, time: &str) {
        self.start_day(date);
        let text = &mut self.text;
        if !text
            .strip_suffix('\n')
            .and_then(|lines| lines.rsplit('\n').next())
            .is_some_and(campaign::is_log_line)
        {
            end_paragraph(text);
        }
        *text += &format!("- {time} {line}\n");
    }

    pub fn edit(&mut self, change: &Change, date: &str, time: &str) -> Result<(), Diagnostic> {
        match change {
            Change::Define(name, definition) => {
                let definition = definition.as_deref();
                self.define(name, definition, definition.is_some_and(has_note))?
            }
            Change::Import(import) => {
                let is_same = |statement: &Statement| matches!(statement, Statement::Import { prefix, path } if import_text(prefix.as_ref().map(|prefix| &*prefix.name), &path.name) == *import);
                if !kept(&self.text, self.kept.clone().unwrap_or_default(), 1)?.iter().any(is_same) {
                    self.add_statement(&format!("{import};"))?;
                }
            }
            Change::Deal(card) => {
                let from = card.table.as_ref().map_or(String::new(), |table| format!(" from {table}"));
                let end = self.block(DEALT)?.end;
                self.replace(
                    end..end,
                    &format!("{}: {}{from}\n", card.deck, serde_json::Value::from(&*card.text)),
                );
                // Format 1 had no `from`.
                let mark = self.mark.clone().unwrap_or_default();
                if let Some(at) = self.text[mark.clone()].find("campaign 1") {
                    let digit = mark.start + at + "campaign ".len();
                    self.replace(digit..digit + 1, &VERSION.to_string());
                }
            }
            Change::PutBack(card) => {
                let line = self.cards()?.into_iter().rfind(|(out, _)| out == card);
                line.into_iter().for_each(|(_, line)| self.replace(line, ""));
            }
            Change::Unlog(line) => {
                const TIME: usize = "- 19:04 ".len();
                let (text, ending) = (&self.text, format!("{line}\n"));
                let found = memchr::memmem::rfind_iter(text.as_bytes(), &ending)
                    .filter_map(|at| at.checked_sub(TIME));
                let start =
                    found.into_iter().find(|&start| text.get(start..).is_some_and(campaign::is_log_line));
                start.into_iter().for_each(|start| self.replace(start..start + TIME + ending.len(), ""));
            }
            Change::Log(line) => self.log(line, date, time),
            Change::Scene(title) => {
                self.start_day(date);
                end_paragraph(&mut self.text);
                self.text += &format!("{}{title}\n\n", &SCENE_MARK[1..]);
            }
            Change::Unscene(title) => {
                let heading = format!("{SCENE_MARK}{title}\n");
                if let Some(at) = self.text.rfind(&heading) {
                    let is_parted = self.text[at + heading.len()..].starts_with('\n');
                    self.replace(
                        at + usize::from(
                            !self.text[..at].ends_with('\n') || at + heading.len() + 1 < self.text.len(),
                        )..at + heading.len() + usize::from(is_parted),
                        "",
                    );
                }
            }
        }
        Ok(())
    }
}

/// The same words may stand in a string.
fn has_note(definition: &str) -> bool {
    let Some(at) = definition.rfind(NOTE) else { return false };
    syntax::tokens_so_far(Input::plain(definition, 0))
        .last()
        .is_some_and(|token| token.span.end as usize == at + 1)
}
