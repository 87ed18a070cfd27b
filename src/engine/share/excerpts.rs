//! Writing out what is within reach of each file, and nothing else.

use super::book::sections_in;
use super::reach::{Reach, Roots, code_at};
use crate::code::GlobalId;
use crate::engine::play::import_text;
use crate::formats::{Excerpt, Filling, Gap};
use crate::printed::{Content, Outline, Piece};
use crate::source::{Span, slug};
use crate::workspace::{Origin, Scope, Target, UnitId, Units, Workspace};
use rustc_hash::FxHashSet;

pub struct Writer<'w> {
    workspace: &'w mut Workspace,
    roots: &'w Roots,
    reach: &'w Reach,
    /// Those with something within reach, and those that import them.
    pub units: Units,
    /// The names that directions try, and the names and ids that Foundry's links do.
    tried: FxHashSet<String>,
}

impl<'w> Writer<'w> {
    pub fn new(workspace: &'w mut Workspace, roots: &'w Roots, reach: &'w Reach) -> Writer<'w> {
        let mut tried = FxHashSet::default();
        for id in reach.own_globals() {
            let directed = workspace.global(id).references.iter().filter(|(_, span)| span.is_none());
            tried.extend(directed.map(|(name, _)| name.to_string()));
            for cell in workspace.printed(id).iter().flat_map(|table| &table.rows).flat_map(|row| &row.fields)
            {
                let Content::Pieces(pieces) = &*cell.content() else { continue };
                for piece in pieces {
                    if let Piece::Reference(reference) = piece {
                        tried.extend([reference.id.clone(), reference.name.clone()]);
                    }
                }
            }
        }
        let mut writer = Writer { units: reach.units(workspace, roots), workspace, roots, reach, tried };
        loop {
            let leads_on = |&unit: &UnitId| {
                writer.workspace.imported_by(Some(unit)).into_iter().any(|target| writer.holds(target))
            };
            let importers: Vec<UnitId> = writer
                .workspace
                .current_units()
                .filter(|unit| !writer.units.contains(unit))
                .filter(leads_on)
                .collect();
            if importers.is_empty() {
                return writer;
            }
            writer.units.extend(importers);
        }
    }

    /// Whether the page has any of it.
    pub fn holds(&self, target: Target) -> bool {
        let mut units =
            self.workspace.files_in(target).into_iter().filter_map(|file| self.workspace.unit_of(file));
        matches!(target, Target::Library(_)) || units.any(|unit| self.units.contains(&unit))
    }

    /// The tables and definitions of a unit that are within reach, in order.
    pub fn globals(&self, unit: UnitId) -> Vec<GlobalId> {
        self.workspace
            .unit(unit)
            .globals
            .iter()
            .copied()
            .filter(|id| self.reach.globals.contains_key(id))
            .collect()
    }

    pub fn excerpt(&mut self, unit: UnitId) -> String {
        let book = self.roots.book.as_deref().filter(|book| sections_in(book, unit).next().is_some());
        let (mut excerpt, source) = (
            book.map_or_else(Excerpt::default, |_| Excerpt::of_book()),
            self.workspace.unit(unit).source.clone(),
        );
        let workspace = &*self.workspace;
        let properties = workspace.properties(unit).filter(|id| self.reach.globals.contains_key(id));
        excerpt.add_properties(
            properties.filter_map(|id| Some((&*workspace.global(id).name, workspace.property_value(id)?))),
        );
        let (mut code, page) =
            (self.code(unit).into_iter().peekable(), self.workspace.unit(unit).page().cloned());
        match (self.roots.gaps.as_ref().filter(|_| self.roots.main == Some(unit)), page) {
            (Some(gaps), Some(page)) => {
                let mut done = page.start();
                for Gap { bytes, filling } in gaps.iter().filter(|gap| gap.hole().is_none()) {
                    excerpt.add_prose(&source.text[done.min(bytes.start)..bytes.start]);
                    done = done.max(bytes.end);
                    if let Filling::Printed = filling {
                        let is_inside = |(span, _): &(Span, String)| source.range(*span).start < done;
                        excerpt.add_block(std::iter::from_fn(|| Some(code.next_if(is_inside)?.1)));
                    }
                }
                excerpt.add_prose(&source.text[done..]);
            }
            _ if let Some(book) = book => {
                excerpt.add_prose(&super::book::prose(self.workspace, book, unit));
                if code.peek().is_some() {
                    excerpt.add_block(code.map(|(_, statement)| statement));
                }
            }
            (_, page) => {
                excerpt.add_block(code.map(|(_, statement)| statement));
                for ((_, index), stretches) in self.reach.passages.iter().filter(|((own, _), _)| *own == unit)
                {
                    page.iter().for_each(|page| {
                        excerpt.add_passage(&page.sections[*index].title, stretches, &source)
                    });
                }
            }
        }
        let written: Vec<Span> = book
            .iter()
            .flat_map(|book| sections_in(book, unit))
            .map(|section| source.span(section.bytes.clone()))
            .collect();
        for id in self.globals(unit) {
            if written.iter().any(|section| section.contains(self.workspace.global(id).span)) {
                continue;
            }
            if let (Some(outline), Some(table)) = (self.outline(id), self.workspace.printed(id).cloned()) {
                excerpt.add_table(outline, &table, &source, &mut |name| {
                    self.workspace.has_note(Scope::Unit(unit), name)
                });
            }
        }
        excerpt.finish()
    }

    /// Its imports, definitions and statements, in order.
    fn code(&mut self, unit: UnitId) -> Vec<(Span, String)> {
        let leads: Vec<(Span, Target)> = self.workspace.import_targets(unit);
        let workspace = &*self.workspace;
        let defined = self
            .globals(unit)
            .into_iter()
            .map(|id| workspace.global(id))
            .filter(|global| matches!(global.origin, Origin::Code { .. }));
        let run = self.roots.statements(workspace).filter(|_| self.roots.main == Some(unit));
        let mut spans: Vec<Span> = defined.map(|global| global.extent()).chain(run).collect();
        // The names that one pattern defines share its statement.
        spans.sort_by_key(|span| (span.end, span.start));
        spans.dedup_by_key(|span| span.end);
        let mut code: Vec<(Span, String)> =
            spans.into_iter().map(|span| (span, code_at(workspace, Some(unit), span))).collect();
        for import in &workspace.unit(unit).wanted_imports {
            if leads.iter().any(|&(span, target)| span == import.path.span && self.holds(target)) {
                code.push((
                    import.path.span,
                    import_text(import.prefix.as_ref().map(|prefix| &*prefix.name), &import.path.name),
                ));
            }
        }
        code.sort_by_key(|(span, _)| *span);
        code
    }

    /// With only the names, titles and ids that something asks for, since the others come from the headings round it.
    fn outline(&self, id: GlobalId) -> Option<Outline> {
        let mut outline = self.workspace.outline(id)?.clone();
        let written = self.reach.globals[&id].iter().map(|&span| self.workspace.sources.slice(span));
        // A book's holes are lowered apart, so the words by which they ask are not known.
        let in_book = outline
            .names
            .iter()
            .filter(|_| self.roots.book.is_some())
            .map(|name| name.to_string())
            .collect::<Vec<String>>();
        let written = written.chain(in_book.iter().map(String::as_str));
        let asked =
            self.roots.tables.iter().filter(|(table, _)| *table == id).map(|(_, words)| words.as_str());
        let (links, names): (Vec<&str>, Vec<&str>) =
            written.chain(asked).partition(|text| text.starts_with('`'));
        let names: FxHashSet<String> = names
            .iter()
            .flat_map(|name| [slug(name), slug(name.rsplit(':').next().unwrap_or(name))])
            .collect();
        let is_asked = |text: &str| self.tried.contains(text) || names.contains(&slug(text));
        let first = outline.names[0].clone();
        outline.names.retain(|name| is_asked(name));
        outline.names.extend(outline.names.is_empty().then_some(first));
        outline.label.take_if(|label| !outline.names.contains(label));
        outline.titles.retain(|title| is_asked(title));
        outline.block_ids.retain(|id| is_asked(id));
        let ids =
            links.iter().filter_map(|link| link.rsplit_once('^')?.1.split([']', ')', '|', '\\', '>']).next());
        outline.block_ids.extend(ids.map(|id| id.trim().to_owned()).collect::<indexmap::IndexSet<String>>());
        Some(outline)
    }
}
