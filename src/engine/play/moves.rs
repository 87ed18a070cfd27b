//! What a heading or a list's name does when it is a whole entry.

use super::Take;
use super::dice::ITEMS;
use crate::book::{self, Book};
use crate::code::GlobalId;
use crate::engine::{Engine, Error, Expression, Value};
use crate::source::slug;
use crate::value;
use crate::workspace::{Scope, UnitId};
use std::rc::Rc;

impl Engine {
    /// Whether a section that is played asks the host for a name that it lacks. If not, that is an error.
    pub fn set_asks_for_names(&mut self, asks: bool) {
        self.play.asks_for_names = asks;
    }

    /// The move that these words name, if it has links to follow. `table` is what they would roll otherwise.
    pub(in crate::engine) fn move_named(
        &mut self,
        words: &str,
        table: Option<GlobalId>,
    ) -> Result<Option<Rc<Book>>, Error> {
        let place = match table {
            Some(table) => self
                .workspace
                .global(table)
                .unit()
                .filter(|_| self.workspace.outline(table).is_some())
                .map(|unit| {
                    (unit, self.workspace.unit(unit).source.range(self.workspace.global(table).span).start)
                }),
            None => self.heading_called(words),
        };
        let is_own_heading = |&(unit, offset): &(UnitId, usize)| {
            let text = &self.workspace.unit(unit).source.text;
            let page = ["[[#", "](#", "{once}", "{when "]
                .iter()
                .any(|mark| text.contains(mark))
                .then(|| self.workspace.unit(unit).page())
                .flatten();
            let heading =
                page.and_then(|page| page.sections.iter().rfind(|section| section.heading.start <= offset));
            // Its file or the headings above it may be put in front.
            heading.is_some_and(|heading| {
                format!("-{}", slug(words)).ends_with(&format!("-{}", slug(&heading.title)))
            })
        };
        let Some((unit, offset)) = place.filter(is_own_heading) else { return Ok(None) };
        self.move_from(unit, offset)
    }

    pub(in crate::engine) fn playing(&self, book: Rc<Book>, title: &str) -> Expression {
        let mut expression = self.expression_of(book.sections[book.start].code.clone(), title.into());
        expression.book = Some(book);
        expression
    }

    pub(super) fn move_from(&mut self, unit: UnitId, offset: usize) -> Result<Option<Rc<Book>>, Error> {
        let book = book::move_at(&mut self.workspace, unit, offset).map_err(|error| self.error(error))?;
        self.settle_leniently().map(|()| book.map(Rc::new))
    }

    fn heading_called(&self, words: &str) -> Option<(UnitId, usize)> {
        let (wanted, workspace) = (slug(words), &self.workspace);
        let units = workspace.units_within_reach().into_iter().filter(|&unit| {
            ["[[#", "](#"].iter().any(|link| workspace.unit(unit).source.text.contains(link))
        });
        let mut places = units.flat_map(|unit| {
            let sections = workspace.unit(unit).page().into_iter().flat_map(|page| &page.sections);
            sections
                .filter(|section| slug(&section.title) == wanted)
                .map(move |section| (unit, section.heading.start))
        });
        places.next().filter(|_| !wanted.is_empty() && places.next().is_none())
    }

    /// Plays any section whose `{when}` an entry has made true.
    pub(in crate::engine) fn react(
        &mut self,
        mut result: Option<Value>,
        take: &mut Take,
    ) -> Result<Option<Value>, Error> {
        if take.trackers.is_empty() || take.book.is_some() {
            return Ok(result);
        }
        let books = book::watched_moves(&mut self.workspace).map_err(|error| self.error(error))?;
        for book in books {
            self.settle_leniently()?;
            result = self.request(|machine| {
                take.trackers.iter().for_each(|(id, value)| machine.track(*id, value.clone()));
                let result = book.react(machine, result.map(|result| result.0), &mut take.story)?;
                take.trackers = std::mem::take(&mut machine.trackers);
                Ok(result.map(Value))
            })?;
        }
        Ok(result)
    }

    /// The name of the list that these words roll: a property, one that has been added to or, with a capital, any that was typed.
    pub(in crate::engine) fn list_named(&mut self, words: &str) -> Option<String> {
        let name = Some(slug(words)).filter(|name| words.to_lowercase().replace(' ', "-") == *name)?;
        let id = match self.workspace.typed_named(&name) {
            Some(id)
                if name != words || self.kept_dice(&name).is_some_and(|kept| kept.note.ends_with(ITEMS)) =>
            {
                id
            }
            None if self
                .workspace
                .meanings_at_prompt(&name)
                .iter()
                .all(|&id| self.workspace.is_section(id)) =>
            {
                *self.workspace.properties_named(Scope::Session, &name, true).first()?
            }
            _ => return None,
        };
        let value = self
            .workspace
            .global(id)
            .is_value()
            .then(|| self.request(|machine| machine.tracker_value(id)).ok()?)??;
        matches!(value, value::Value::Vector(items) if items.len() > 0).then_some(name)
    }
}
