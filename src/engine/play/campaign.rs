//! Keeping the engine and a campaign's page in step. The host reads and writes the file.

use super::page::{self, Change, Page};
use super::undo::Turn;
use crate::code::Name;
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::engine::editor::markdown_text;
use crate::engine::{Engine, Error, Value};
use crate::source::Span;
use crate::syntax::ast::Statement;
use crate::workspace::Scope;
use rustc_hash::FxHashSet;
use std::path::Path;

/// Of an entry, and of its result, in the log.
const LONGEST_TITLE: usize = 200;
const LONGEST_RESULT: usize = 4_000;

#[derive(Default)]
pub struct Campaign {
    name: String,
    /// As it was last read or written.
    page: Page,
    /// What has happened that the page does not say yet.
    unwritten: Vec<Change>,
}

/// How a campaign's file must change.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CampaignEdit<'a> {
    /// All that it should hold. Its lines end in `\n`.
    pub text: &'a str,
    /// The end of that, if nothing before has changed.
    pub appended: Option<&'a str>,
}

impl Engine {
    /// Carries on from the text of a campaign, which may be empty or any page of notes. From now on each turn is
    /// remembered for [`Engine::write_campaign`]. Call it again whenever something else has changed the text.
    /// `name` is for messages. If the text has a fault, nothing changes.
    pub fn read_campaign(&mut self, name: &str, text: String) -> Result<(), Error> {
        let text = crate::source::normalize_line_ends(text);
        let read = Page::read(&text).and_then(|page| Ok((page.cards()?, page)));
        let (dealt, page) = read.map_err(|fault| self.fault_in_page(name, &text, fault))?;
        self.take_definitions(name, &page)?;
        let campaign = self.play.campaign.get_or_insert_default();
        let mut dealt = dealt.into_iter().map(|(card, _)| card).collect();
        campaign.unwritten.iter().for_each(|change| change.apply_to(&mut dealt));
        (self.play.dealt, self.play.packs) = (dealt.into(), None);
        (campaign.name, campaign.page) = (name.to_owned(), page);
        self.workspace.keep_typed();
        self.state.keeps_readings = true;
        self.workspace.campaign_folder = Path::new(name).parent().unwrap_or(Path::new("")).to_owned();
        Ok(())
    }

    /// Hands `write` the campaign with all that has happened since it was last written, if anything has. New lines of the
    /// log get this `date`, such as `2026-03-14`, and `time`, such as `19:04`. If `write` gives `false`, they all wait
    /// for the next call.
    pub fn write_campaign(
        &mut self,
        date: &str,
        time: &str,
        write: impl FnOnce(CampaignEdit<'_>) -> bool,
    ) -> Result<(), Error> {
        let is_due = |campaign: &&mut Campaign| !campaign.unwritten.is_empty() || !campaign.page.has_mark();
        let Some(Campaign { name, page, unwritten }) = self.play.campaign.as_mut().filter(is_due) else {
            return Ok(());
        };
        let only_logs = page.has_mark()
            && unwritten.iter().all(|change| matches!(change, Change::Log(_) | Change::Scene(_)));
        // A year's log is not copied for the sake of one more line.
        let (old_length, old_text) = (page.text.len(), (!only_logs).then(|| page.text.clone()));
        // The log comes last, so that its new lines are not moved for each edit above them.
        let (log, blocks): (Vec<&Change>, Vec<&Change>) = unwritten.iter().partition(|change| {
            matches!(change, Change::Log(_) | Change::Unlog(_) | Change::Scene(_) | Change::Unscene(_))
        });
        let changed = page.set_up().and_then(|()| {
            blocks.into_iter().chain(log).try_for_each(|change| page.edit(change, date, time))
        });
        let text = &page.text;
        if changed.is_ok() && write(CampaignEdit { text, appended: only_logs.then(|| &text[old_length..]) }) {
            unwritten.clear();
            return Ok(());
        }
        let old = Page::read(old_text.as_deref().unwrap_or_else(|| &text[..old_length]));
        let (name, text) = (name.clone(), text.clone());
        old.map(|old| *page = old).and(changed).map_err(|fault| self.fault_in_page(&name, &text, fault))
    }

    /// Defines what the page has gained or changed since it was last seen, and drops what it has lost.
    /// A definition may name a file that is not loaded today, so it fails only when it is used.
    fn take_definitions(&mut self, name: &str, page: &Page) -> Result<(), Error> {
        let seen = self.play.campaign.as_ref().map(|campaign| &campaign.page);
        let is_new = |name: &&Name| seen.and_then(|seen| seen.definition(name)) != page.definition(name);
        let changed: FxHashSet<Name> =
            page.names().chain(seen.into_iter().flat_map(Page::names)).filter(is_new).cloned().collect();
        if seen.is_some() && changed.is_empty() {
            return Ok(());
        }
        let (text, block) = (&page.text, page.kept.clone().unwrap_or_default());
        self.transaction(|engine| {
            let with_fence = text[block.end..].find('\n').map_or(text.len(), |line| block.end + line);
            let file = engine
                .workspace
                .add_source(name, text[..with_fence].to_owned())
                .map_err(|error| engine.error(error))?;
            let mut statements =
                page::kept(&file.text, block, file.base()).map_err(|error| engine.error(error))?;
            statements.retain(
                |statement| !matches!(statement, Statement::Define(name, _) if !changed.contains(&name.name)),
            );
            engine.workspace.enter(&file, statements);
            changed
                .iter()
                .filter(|name| page.definition(name).is_none())
                .for_each(|name| engine.workspace.undefine(name));
            engine.settle_leniently()
        })?;
        for name in &changed {
            self.workspace
                .table_wins(name)
                .into_iter()
                .for_each(|warning| self.workspace.report(Scope::Session, warning));

            let Some((id, note)) = self.workspace.typed_named(name).zip(page.note(name)) else { continue };
            if self.read_dice(name, id, note).is_err() {
                let message = format!(
                    "`{name}` keeps only its numbers: `{}` cannot be read as its dice",
                    excerpt(note)
                );
                let warning =
                    Diagnostic::warning(Code::PassedOver, message).at(self.workspace.global(id).span);
                self.workspace.report(
                    Scope::Session,
                    warning.hint("write them as in `// rolled from str: 3d6; dex: 3d6`"),
                );
            }
        }
        Ok(())
    }

    /// The fault's spans are counted from 1.
    fn fault_in_page(&mut self, name: &str, text: &str, mut fault: Diagnostic) -> Error {
        match self.workspace.add_source(name, text.to_owned()) {
            Ok(file) => {
                let moved = |span: Span| {
                    if span.is_none() {
                        span
                    } else {
                        file.span(span.start as usize - 1..span.end as usize - 1)
                    }
                };
                fault.span = moved(fault.span);
                fault.related.iter_mut().for_each(|(span, _)| *span = moved(*span));
                self.error(fault)
            }
            Err(error) => self.error(error),
        }
    }

    pub(super) fn tell_campaign(&mut self, change: Change) {
        self.play.campaign.iter_mut().for_each(|campaign| campaign.unwritten.push(change.clone()));
    }

    /// `result` is Markdown.
    pub(super) fn log(&mut self, turn: &mut Turn, title: &str, result: &str) {
        if self.play.campaign.is_some() {
            let title = title
                .split(|letter: char| letter.is_whitespace() || letter.is_control())
                .filter(|word| !word.is_empty());
            let title = markdown_text(&shortened(&title.collect::<Vec<&str>>().join(" "), LONGEST_TITLE));
            self.change(
                turn,
                Change::Log(
                    format!("*{title}*: {}", shortened(result, LONGEST_RESULT)).trim_end().to_owned(),
                ),
            );
        }
    }

    pub(in crate::engine) fn log_page(&mut self, name: &str, results: Vec<Value>) {
        if self.play.campaign.is_some() {
            let (title, results) =
                (format!("fill {name}"), results.iter().map(Value::markdown).collect::<Vec<String>>());
            self.log(&mut Turn::new(&title, &self.play), &title, &results.join("; "));
        }
    }
}

fn shortened(text: &str, letters: usize) -> String {
    text.char_indices()
        .nth(letters)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}
