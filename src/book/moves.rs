//! Moves: a section of a page, played from the prompt as far as its links go.

use super::play::Next;
use super::{Book, Likeness, Root, read};
use crate::diagnostic::Diagnostic;
use crate::eval::{Machine, Outcome, Passage, runs_of};
use crate::formats::heading_parts;
use crate::source::slug;
use crate::syntax::ast::How;
use crate::syntax::changes_in;
use crate::text::{LINE_MARK, Text};
use crate::value::Value;
use crate::workspace::{UnitId, Workspace};

/// The heading over this byte as a move, unless rolling it does all that it says.
pub fn move_at(workspace: &mut Workspace, unit: UnitId, offset: usize) -> Result<Option<Book>, Diagnostic> {
    let Some(page) = workspace.unit(unit).page().cloned() else { return Ok(None) };
    let Some(section) = page.sections.iter().rfind(|section| section.heading.start <= offset) else {
        return Ok(None);
    };
    let (text, body) = (page.visible_text(), &page.visible_text()[section.body.clone()]);
    let needs_book = body.contains("{once}") || body.contains("{when ");
    if !needs_book && !["[[#", "](#"].iter().any(|link| body.contains(link)) {
        return Ok(None);
    }
    // A plain list of links to headings is a table of them.
    let has_rules = text.contains("{if ") || changes_in(text).iter().any(|(_, how)| *how != How::Set);
    let is_choice = |link: &crate::formats::PageLink| {
        section.body.contains(&link.bytes.start)
            && link.has_label
            && slug(&text[link.shown.clone()]) != slug(&link.anchor)
    };
    let has_dice = workspace.unit(unit).outlines().iter().any(|table| {
        !table.is_incidental && workspace.unit(unit).source.span(section.body.clone()).contains(table.span)
    });
    if !needs_book && !has_rules && (has_dice || !page.links().0.iter().any(is_choice)) {
        return Ok(None);
    }
    let book = read(workspace, Root::Heading(unit, section.heading.start), Likeness::Notes)?;
    Ok(book.filter(|book| needs_book || !book.sections[book.start].ways.is_empty()))
}

/// For each loaded page that has a `{when}`, a book that holds them all.
pub fn watched_moves(workspace: &mut Workspace) -> Result<Vec<Book>, Diagnostic> {
    let mut books = Vec::new();
    for unit in workspace.units_within_reach() {
        let Some(offset) = memchr::memmem::find(workspace.unit(unit).source.text.as_bytes(), b"{when ")
        else {
            continue;
        };
        let has_marks = |page: &std::rc::Rc<crate::formats::Page>| {
            page.sections.iter().any(|section| heading_parts(&section.title).2.is_some())
        };
        // A gamebook that is only lying in the folder has trackers of its own.
        if workspace.is_named(unit) || !workspace.unit(unit).page().is_some_and(has_marks) {
            books.extend(read(workspace, Root::Heading(unit, offset), Likeness::Notes)?);
        }
    }
    Ok(books)
}

/// Texts as paragraphs of one.
fn joined(machine: &mut Machine, parts: &[Value]) -> Outcome<Value> {
    let (mut texts, mut readings) = (Vec::new(), Vec::new());
    for part in parts {
        let text = machine.text_of(part)?.as_str().trim().to_owned();
        let reading = part.in_words();
        if !text.is_empty() {
            texts.push(text);
            readings.push(
                reading
                    .trim_matches(|mark: char| mark.is_whitespace() || LINE_MARK.contains(mark))
                    .to_owned(),
            );
        }
    }
    Ok(Value::Text(Text::with_reading(
        &texts.join("\n\n"),
        &readings.join(&format!("{LINE_MARK}\n").repeat(2)),
    )))
}

impl Book {
    /// Plays from a section, and gives all that has not been shown yet. `story` is given what has, with the choices.
    /// The odds go as far as the first choice.
    pub fn perform(&self, machine: &mut Machine, from: usize, story: &mut Vec<Value>) -> Outcome<Value> {
        let (mut next, mut unshown, mut unasked) = (Next::Enter(from), Vec::new(), 0);
        loop {
            let step = match next {
                Next::Enter(section) => {
                    self.sections[section].count(&mut unasked)?;
                    self.visit(machine, section, true)?
                }
                Next::Take(way) => self.take(machine, way)?,
                Next::Choose(offers) if machine.is_trial() => {
                    let labels: Vec<String> =
                        offers.iter().map(|(_, label)| label.words().trim().to_owned()).collect();
                    unshown.push(Value::text(format!("(a choice: {})", labels.join(" / "))));
                    return joined(machine, &unshown);
                }
                Next::Choose(offers) => {
                    let text = joined(machine, &std::mem::take(&mut unshown))?;
                    machine.show_passage(&Passage { runs: runs_of(&text), ..Passage::default() })?;
                    let way = self.ask(machine, &offers)?;
                    let label = offers
                        .into_iter()
                        .find(|(own, _)| *own == way)
                        .map_or(String::new(), |(_, label)| label.words().trim().to_owned());

                    let stop = if label.ends_with(char::is_alphanumeric) { "." } else { "" };
                    story.extend([text, Value::text(format!("→ {label}{stop}"))]);
                    unasked = 0;
                    self.take(machine, way)?
                }
                Next::End(_) => return joined(machine, &unshown),
            };
            unshown.push(step.text);
            next = step.next;
        }
    }

    /// After changes that were made outside the book: `result`, and then the section of any `{when}` that they have made true.
    pub fn react(
        &self,
        machine: &mut Machine,
        result: Option<Value>,
        story: &mut Vec<Value>,
    ) -> Outcome<Option<Value>> {
        for watch in self
            .watches
            .iter()
            .filter(|watch| watch.reads.iter().any(|id| machine.trackers.contains_key(id)))
            .collect::<Vec<_>>()
        {
            let changed = std::mem::take(&mut machine.trackers);
            let had_held = machine.holds(watch);
            machine.trackers = changed;
            if !had_held? && machine.holds(watch)? {
                let before = result
                    .map(|result| joined(machine, &[result]))
                    .transpose()?
                    .unwrap_or_else(|| Value::text(""));
                let asks = !self.sections[watch.section].ways.is_empty();
                if asks && before.as_str() != Some("") {
                    machine.show_passage(&Passage { runs: runs_of(&before), ..Passage::default() })?;
                    story.push(before);
                    return self.perform(machine, watch.section, story).map(Some);
                }
                let after = self.perform(machine, watch.section, story)?;
                return joined(machine, &[before, after]).map(Some);
            }
        }
        Ok(result)
    }
}
