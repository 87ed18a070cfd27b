//! The lists and rows that people write for their own rollers, at any depth.
//!
//! A list is rolled only by name if it is among many other values, beside a table's rows, or in a file where
//! one value in eight is a switch, a path or a command.

mod cells;
mod fields;
mod records;
mod rows;
mod shape;

use super::settings;
use super::tree::{Entry, Node};
use crate::diagnostic::Diagnostic;
use crate::formats::Document;
use crate::formats::document::Deferred;
use crate::printed::grid::Grid;
use crate::printed::interpret::context::{Context, Title};
use crate::printed::interpret::{Part, names};
use crate::printed::notation::die::{Die, Mention};
use crate::printed::notation::header::Header;
use crate::printed::notation::typeable::typeable;
use crate::printed::table::Line;
use crate::source::{SourceFile, slug};
use fields::{HOLDERS, ROWS};
use rows::Rows;
use shape::Shape;
use std::cell::OnceCell;
use std::rc::Rc;

const MAX_TABLES: usize = 100_000;
/// How many of the keys round a table may be put in front of its name.
const MAX_HEADINGS: usize = 5;

/// `None` if it has no table.
pub fn read(file: &SourceFile, root: &Node) -> Option<Document> {
    let mut finder = Finder {
        file_title: Rc::new(Title::new(file.stem())),
        trail: Vec::new(),
        found: Vec::new(),
        loose: 0,
        headers: records::headers(root),
        is_in_record: false,
        is_beside_rows: false,
    };
    finder.visit(root, "", None);
    if let Some(extra) = finder.found.get(MAX_TABLES) {
        let fault =
            Diagnostic::limit("this file has more than the limit of 100,000 tables").at(extra.rows.node.span);
        return Some(Document { is_stranger: true, ..Document::of_tables(Err(fault)) });
    }
    if finder.loose > 0 {
        finder.found.retain(|found| !found.is_doubtful);
    }
    // Lists among many other values are more likely settings.
    let in_rows: usize = finder.found.iter().map(|found| found.rows.node.children().count()).sum();
    let is_mostly_rows = in_rows >= finder.loose && in_rows > finder.found.len();
    let is_settings = settings::by_values(root);
    let is_meant = |found: &Found| found.is_marked && (!is_settings || found.is_sure);
    let is_stranger = !finder.found.iter().any(is_meant);
    let part = |found: &Found| {
        let span = found.rows.node.span;
        let part = Part::new(Grid::part(span, Line::blank(span, 1), Vec::new()), found.context.clone());
        Part {
            is_incidental: !is_meant(found)
                && (is_settings || !is_mostly_rows || found.is_doubtful || found.is_field),
            ..part
        }
    };
    let mut outlines = names::assign(&finder.found.iter().map(part).collect::<Vec<Part>>(), file);
    // A title says more than an id, so it comes first.
    for (outline, found) in outlines.iter_mut().zip(&finder.found) {
        let is_id = |name: &&Rc<str>| found.context.ids.iter().any(|id| typeable(slug(id)) == ***name);
        let ids = outline.names.iter().take_while(is_id).count();
        outline.names.rotate_left(ids);
    }
    let table = |found: Found| Deferred::new(move |file| rows::table(&found.rows, found.context, file));
    let document = Document::of_deferred(outlines, finder.found.into_iter().map(table));
    (in_rows > 0).then_some(Document { is_stranger, yields_names: true, ..document })
}

struct Found {
    rows: Rows,
    context: Context,
    /// Its keys, weights or words show that it is a table.
    is_marked: bool,
    /// It is words with numbers, which may be weights or anything else.
    is_doubtful: bool,
    /// Settings are never laid out like this.
    is_sure: bool,
    /// It is more likely a field of some record.
    is_field: bool,
}

struct Finder<'n> {
    file_title: Rc<Title>,
    /// The names of what is being visited, outermost first.
    trail: Vec<(&'n str, OnceCell<Rc<Title>>)>,
    found: Vec<Found>,
    /// How many values are in no table.
    loose: usize,
    headers: &'n [Node],
    is_in_record: bool,
    /// It is in one of a table's other fields, such as its notes.
    is_beside_rows: bool,
}

impl<'n> Finder<'n> {
    /// `above` is the nearest die that is stated round it.
    fn visit(&mut self, node: &'n Node, key: &'n str, above: Option<&Die>) {
        if node.children().next().is_none() || self.found.len() > MAX_TABLES {
            self.loose += 1;
            return;
        }
        let is_bare_holder = fields::is(key, HOLDERS) && shape::of(node, false).is_none();
        let title = fields::name(node).or(Some(key).filter(|key| !key.is_empty() && !is_bare_holder));
        self.trail.extend(title.map(|title| (title, OnceCell::new())));
        let ids =
            [key, node["id"].as_str().unwrap_or_default()].map(|id| Some(id).filter(|id| Some(*id) != title));
        let ids = || ids.into_iter().flatten().filter(|id| id.len() <= 200);
        if let Some(shape) = records::shape(node, self.headers).filter(|_| shape::of(node, false).is_none()) {
            self.add(Rows::new(node, shape, node), ids(), above, shape != Shape::Bare);
        } else if let Some(shape) = shape::of(node, fields::is(key, ROWS)) {
            self.add(Rows::new(node, shape, node), ids(), above, shape != Shape::Bare);
            self.visit_records(node, shape);
        } else if shape::of(node, true) == Some(Shape::Weighted) {
            self.add(Rows::new(node, Shape::Weighted, node), ids(), above, false);
        } else {
            let own = own_rows(node, self.headers);
            if let Some((entry, shape)) = own {
                let ids = ids().chain(Some(entry.key.as_str()).filter(|_| self.trail.is_empty()));
                self.add(Rows::new(&entry.node, shape, node), ids.collect::<Vec<&str>>(), above, true);
                self.visit_records(&entry.node, shape);
            }
            let stated = fields::dice(node).and_then(|(dice, _)| match Header::read(&dice) {
                Header::Die(die, _) => Some(Die { mention: Mention::Asked, ..die }),
                _ => None,
            });
            let above = stated.as_ref().or(above);
            let was_beside_rows = self.is_beside_rows;
            self.is_beside_rows |= own.is_some();
            node.items().iter().for_each(|item| self.visit(item, "", above));
            for entry in node.entries().iter().filter(|entry| !fields::is_aside(&entry.key)) {
                if own.is_none_or(|(own, _)| !std::ptr::eq(own, entry)) {
                    self.visit(&entry.node, &entry.key, above);
                }
            }
            self.is_beside_rows = was_beside_rows;
        }
        self.trail.truncate(self.trail.len() - usize::from(title.is_some()));
    }

    /// A record that is a row, such as a spell, may have a table with rolls in it. Its other lists are only its fields.
    fn visit_records(&mut self, rows: &'n Node, shape: Shape) {
        let (loose, was_in_record) = (self.loose, std::mem::replace(&mut self.is_in_record, true));
        let records = rows.items().iter().filter(|row| shape == Shape::Bare && row.is_map());
        records.for_each(|record| self.visit(record, "", None));
        (self.loose, self.is_in_record) = (loose, was_in_record);
    }

    fn add<'i>(
        &mut self,
        rows: Rows,
        ids: impl IntoIterator<Item = &'i str>,
        above: Option<&Die>,
        is_marked: bool,
    ) {
        if self.is_in_record && !matches!(rows.shape, Shape::Keyed | Shape::Marked) {
            return;
        }
        let titles = self.trail.iter().rev().take(MAX_HEADINGS);
        let mut headings: Vec<Rc<Title>> =
            titles.map(|(text, title)| title.get_or_init(|| Rc::new(Title::new(text))).clone()).collect();
        // The file's name tells it from a table elsewhere that it gives way to.
        headings.extend((!headings.is_empty()).then(|| self.file_title.clone()));
        let (ids, lead_in) =
            (ids.into_iter().map(str::to_owned).collect(), above.into_iter().cloned().collect());
        let context = Context { ids, headings, lead_in, lead_in_asks_roll: true, ..Context::default() };
        let is_doubtful = !is_marked && rows.shape == Shape::Weighted;
        let is_sure = rows.is_sure();
        self.found.push(Found {
            rows,
            context,
            is_marked,
            is_doubtful,
            is_sure,
            is_field: self.is_beside_rows,
        });
    }
}

/// The rows of an object that is itself a table, such as one with a `name` and `entries`.
fn own_rows<'n>(node: &'n Node, headers: &[Node]) -> Option<(&'n Entry, Shape)> {
    let has_dice = fields::dice(node).is_some();
    let inner = || {
        node.entries()
            .iter()
            .filter(|entry| entry.node.children().next().is_some() && !fields::is_aside(&entry.key))
    };
    let is_alone = inner().count() == 1;
    let named = inner().filter(|entry| fields::is(&entry.key, ROWS) || (has_dice && is_alone));
    let mut shaped = named.filter_map(|entry| {
        Some((entry, shape::of(&entry.node, true).or_else(|| records::shape(&entry.node, headers))?))
    });
    let only = shaped.next().filter(|_| shaped.next().is_none());
    only.filter(|_| is_alone || has_dice || fields::name(node).is_some())
}
