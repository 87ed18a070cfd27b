//! Listing the tables that are loaded, and finding one by its place or heading.

use super::{Engine, Error, Expression, Parameter};
use crate::code::GlobalId;
use crate::diagnostic::Diagnostic;
use crate::lower;
use crate::printed::{Kind as Printed, Outline, PrintedTable};
use crate::source::{Span, nfc, slug};
use crate::syntax::ast::{Body, Kind, Table};
use crate::workspace::{Origin, Scope, UnitId};
use std::path::Path;

/// A table that has been loaded or defined.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableInfo {
    /// The first of its names that fits no other table, if any does.
    pub name: String,

    /// That name as a person would write it.
    pub title: String,
    /// The caption or heading that it stands under, as typed. Other tables may have the same.
    pub heading: Option<String>,
    /// Its file, or `None` if it was typed.
    pub file: Option<String>,
    /// Its first line, from 1.
    pub line: usize,
    /// In a workbook, its first cell, such as `Gems!A1`.
    pub cell: Option<String>,
    /// What is rolled or looked up. `None` if its rows are weighted or equal, or it is data.
    pub dice: Option<String>,
    /// `None` if its rows are the items of a collection that is worked out on each roll.
    pub rows: Option<usize>,
    /// The names of its parameters.
    pub parameters: Vec<String>,
    /// How many of the parameters have no default.
    pub required: usize,
    /// Its rows are equally likely.
    pub is_equal: bool,
    /// It is printed data, which cannot be rolled.
    pub is_data: bool,
    /// Why it cannot be rolled, if it is data or could not be read.
    pub fault: Option<String>,
    /// A better name to show, from its result column's header, if `name` is only a number after a heading.
    pub label: Option<String>,
    /// It is a list that nothing marks as a table, so it is rolled only when asked for.
    pub is_incidental: bool,
    /// It is a plain list or a section that holds a hole, or is named by one.
    pub is_generator: bool,
    /// It is the prose under a heading.
    pub is_section: bool,
    /// Its file says that it is the one to roll when none is named.
    pub is_default: bool,
    pub(super) id: GlobalId,
    serial: usize,
}

impl TableInfo {
    pub(super) fn loaded_id(&self, workspace: &crate::workspace::Workspace) -> Option<GlobalId> {
        workspace.has_global(self.id, self.serial).then_some(self.id)
    }
}

impl Engine {
    /// The tables of the loaded files and of entries, in order.
    pub fn tables(&self) -> Vec<TableInfo> {
        self.tables_scored(|_, _| Some(0)).into_iter().map(|(_, table)| table).collect()
    }

    /// The same without the incidental ones, which spares reading most notes of a vault.
    pub fn marked_tables(&self) -> Vec<TableInfo> {
        let tables = self.scored(false, |_, _| Some(0)).into_iter().map(|(_, table)| table);
        tables.filter(|table| !table.is_incidental).collect()
    }

    /// Those that `score` gives a number, in order.
    pub(super) fn tables_scored(
        &self,
        score: impl Fn(GlobalId, Option<&PrintedTable>) -> Option<usize>,
    ) -> Vec<(usize, TableInfo)> {
        self.scored(true, score)
    }

    fn scored(
        &self,
        reads_every_note: bool,
        score: impl Fn(GlobalId, Option<&PrintedTable>) -> Option<usize>,
    ) -> Vec<(usize, TableInfo)> {
        let (workspace, mut unique_name) = (&self.workspace, self.workspace.unique_names());
        let generators =
            std::cell::LazyCell::new(|| workspace.generators(workspace.session_units().into_iter()));
        let mut scored = |id: GlobalId, printed: Option<&PrintedTable>| {
            let is_generator = workspace.is_incidental(id) && generators.contains(&id);
            let score = score(id, printed).filter(|_| is_generator || !workspace.is_section(id))?;
            let mut table = self.table_info(id, unique_name(id), printed);
            table.is_incidental |= table.fault.is_some()
                && workspace.global(id).unit().is_some_and(|unit| workspace.is_bystander(unit));
            Some((
                score,
                TableInfo { is_generator, is_incidental: table.is_incidental && !is_generator, ..table },
            ))
        };
        let mut tables = Vec::new();
        for unit in workspace.session_units() {
            let is_marked = |id: GlobalId| !workspace.is_incidental(id) || generators.contains(&id);
            if !reads_every_note && !self.tables_in(unit).any(is_marked) {
                continue;
            }
            let printed = workspace.unit(unit).glance_at_tables();
            tables.extend(self.tables_in(unit).filter_map(|id| match workspace.global(id).origin {
                Origin::Printed(index) => scored(id, Some(&printed[index])),
                _ => scored(id, None),
            }));
        }
        tables.extend(self.typed_tables().filter_map(|id| scored(id, None)));
        tables
    }

    /// How many [`Engine::tables`] there are but for incidental ones, which is known without reading them.
    pub fn table_count(&self) -> usize {
        self.table_ids().filter(|&id| !self.workspace.is_incidental(id)).count()
    }

    /// The expression that rolls one of [`Engine::tables`] with no arguments.
    pub fn prepare_table(&mut self, table: &TableInfo) -> Result<Expression, Error> {
        match self.table_ids().any(|id| id == table.id) && self.workspace.has_global(table.id, table.serial) {
            true => Ok(self.table_expression(table.id)),
            false => {
                Err(self.error(Diagnostic::error(format!("the table `{}` is no longer loaded", table.name))))
            }
        }
    }

    /// For each table, text that stands for it and no other. Unlike a name, it stays the same when tables are added.
    pub fn table_identities(&self, tables: &[TableInfo]) -> Vec<Option<String>> {
        let mut identity = self.workspace.identities();
        tables
            .iter()
            .map(|table| self.workspace.has_global(table.id, table.serial).then(|| identity(table.id)))
            .collect()
    }

    /// The table that has this identity or, after an edit, the one that plainly had it.
    pub fn table_identified(&self, identity: &str) -> Option<TableInfo> {
        let id = self.workspace.identified(identity).filter(|&id| self.workspace.global(id).is_table())?;
        let own = &self.workspace.global(id).name;
        let own = (self.rolled_by(own) == [id]).then(|| own.to_string());
        let name = own.or_else(|| self.workspace.distinct_name(Scope::Session, id))?;
        Some(self.table_info(id, &name, self.workspace.printed(id)))
    }

    /// [`Engine::parameters`] for one of [`Engine::tables`], whatever else has its name.
    pub fn table_parameters(&mut self, table: &TableInfo) -> Vec<Parameter> {
        if self.workspace.has_global(table.id, table.serial) {
            self.parameters_of(table.id)
        } else {
            Vec::new()
        }
    }

    /// What an entry that is only this name may roll. A value that was kept under a table's name gives way to it.
    pub(super) fn rolled_by(&self, name: &str) -> Vec<GlobalId> {
        match self.workspace.table_wins(name) {
            Some(_) => self.workspace.tables_named(name).to_vec(),
            None => self.workspace.meanings_at_prompt(name).to_vec(),
        }
    }

    /// The table that covers a line of a loaded file.
    pub fn table_at(&mut self, path: impl AsRef<Path>, line: usize) -> Result<TableInfo, Error> {
        let unit = self.transaction(|engine| {
            let unit = engine.workspace.open_unit(path.as_ref()).map_err(|error| engine.error(error))?;
            engine.settle().map(|()| unit)
        })?;
        let workspace = &self.workspace;
        let tables =
            workspace.unit(unit).globals.iter().copied().filter(|&id| workspace.global(id).is_table());
        let lines = |id: GlobalId| -> (usize, usize) {
            let span = workspace.global(id).extent();
            workspace
                .sources
                .file(span)
                .map_or((0, 0), |file| (file.line(span), file.line(Span::new(span.end - 1, span.end))))
        };
        let place = format!("{}:{line}", path.as_ref().display());
        let mut covering: Vec<GlobalId> =
            tables.clone().filter(|&id| (lines(id).0..=lines(id).1).contains(&line)).collect();
        // A table may stand inside a list.
        if covering.iter().any(|&id| !workspace.is_incidental(id)) {
            covering.retain(|&id| !workspace.is_incidental(id));
        } else if covering.iter().any(|&id| workspace.is_section(id)) {
            covering.retain(|&id| workspace.is_section(id));
        }
        match covering.as_slice() {
            [only] => Ok(self.table_info(*only, workspace.unique_names()(*only), workspace.printed(*only))),
            [] => Err(self.error(Diagnostic::error(format!("there is no table at {place}")).hint(
                match tables.min_by_key(|&id| lines(id).0.abs_diff(line)) {
                    Some(id) => {
                        format!("the nearest is `{}`, on line {}", workspace.global(id).name, lines(id).0)
                    }
                    None => "this file has no tables".to_owned(),
                },
            ))),
            several => Err(self.error(workspace.ambiguous(Scope::Session, &place, several))),
        }
    }

    pub(super) fn table_ids(&self) -> impl Iterator<Item = GlobalId> {
        self.workspace
            .session_units()
            .into_iter()
            .flat_map(|unit| self.tables_in(unit))
            .chain(self.typed_tables())
    }

    pub(super) fn tables_in(&self, unit: UnitId) -> impl Iterator<Item = GlobalId> {
        let globals = self.workspace.unit(unit).globals.iter().copied();
        globals.filter(|&id| {
            self.workspace.global(id).is_table()
                && !self.workspace.is_hidden(id)
                && self.workspace.replacement(id).is_none()
        })
    }

    fn typed_tables(&self) -> impl Iterator<Item = GlobalId> {
        self.workspace.typed().filter(|&id| self.workspace.global(id).is_table())
    }

    /// The printed tables that have this heading or caption, or a name that it is the slug of.
    pub(super) fn titled(&self, typed: &str) -> Vec<GlobalId> {
        let fold = |text: &str| -> String { nfc(text).to_lowercase().replace('’', "'") };
        let is_words =
            typed.chars().all(|letter| unicode_ident::is_xid_continue(letter) || " '’-".contains(letter))
                && !typed.contains(" -");
        let (title, name) = (fold(typed), slug(typed));
        let workspace = &self.workspace;
        let tables: Vec<GlobalId> =
            workspace.units_within_reach().into_iter().flat_map(|unit| self.tables_in(unit)).collect();
        let has_title = |id: &GlobalId| {
            workspace
                .outline(*id)
                .is_some_and(|outline| outline.titles.iter().any(|known| fold(known) == title))
        };
        let nearest = |mut found: Vec<GlobalId>| {
            let least = found.iter().map(|&id| workspace.distance_from_prompt(id)).min();
            found.retain(|&id| Some(workspace.distance_from_prompt(id)) == least);
            (found, least)
        };
        let (by_title, to_title) = nearest(tables.iter().copied().filter(has_title).collect());
        let has_name = |id: &GlobalId| {
            is_words
                && workspace.outline(*id).is_some()
                && workspace.names_of(*id).any(|known| **known == name)
        };
        let (by_name, to_name) = nearest(tables.iter().copied().filter(has_name).collect());
        let prefers_title = by_name.is_empty() || (by_title.len() == 1 && to_title <= to_name);
        if prefers_title { by_title } else { by_name }
    }

    pub(super) fn table_info(&self, id: GlobalId, name: &str, printed: Option<&PrintedTable>) -> TableInfo {
        let workspace = &self.workspace;
        let global = workspace.global(id);
        let signature =
            printed.map(lower::printed_signature).or_else(|| workspace.signature(id)).unwrap_or_default();
        let file = workspace.sources.file(global.extent());
        let is_numbered = |outline: &&Outline| {
            !outline.titles.iter().any(|title| name.ends_with(&slug(title)))
                && !outline.block_ids.iter().any(|id| slug(id) == name)
        };
        let label = workspace.outline(id).filter(is_numbered).and_then(|outline| outline.label.as_ref());
        let label = label
            .filter(|label| name.ends_with(char::is_numeric) && *workspace.meanings_at_prompt(label) == [id]);
        let shown = label.map_or(name, |label| label);
        let titles = workspace.outline(id).into_iter().flat_map(|outline| &outline.titles);
        let titles: Vec<&str> = titles.map(|title| title.as_str()).collect();
        let headers = printed.into_iter().flat_map(|table| &table.columns).map(String::as_str);
        let mut info = TableInfo {
            title: as_written(shown, &titles, headers),
            heading: titles.first().map(|title| title.to_string()),
            name: name.to_owned(),
            label: label.map(|label| label.to_string()),
            is_incidental: workspace.is_incidental(id),
            is_generator: false,
            is_default: matches!((&global.origin, global.unit()), (&Origin::Printed(index), Some(unit))
                if workspace.unit(unit).document.default_table == Some(index)),
            is_section: printed.is_some_and(|table| table.section().is_some()),
            serial: global.serial,
            file: file.filter(|_| global.scope != Scope::Session).map(|file| file.name.clone()),
            line: file.map_or(1, |file| file.line(global.extent())),
            cell: file.and_then(|file| Some(file.cell_place(global.extent())?.to_string())),
            dice: None,
            rows: None,
            parameters: signature.parameters.iter().map(|name| name.to_string()).collect(),
            required: signature.required,
            is_equal: false,
            is_data: false,
            fault: None,
            id,
        };
        match (printed, &global.origin) {
            (Some(table), _) => {
                info.rows = Some(table.rows.len());
                match &table.kind {
                    Printed::Dice(columns) => {
                        let dice: indexmap::IndexSet<&str> =
                            columns.iter().map(|column| column.die.as_str()).collect();
                        info.dice = Some(Vec::from_iter(dice).join(", "));
                    }
                    Printed::Joint(columns) => {
                        info.dice =
                            Some(Vec::from_iter(columns.iter().map(|column| &*column.die)).join("; "));
                    }
                    Printed::Data { why, .. } => (info.is_data, info.fault) = (true, Some(why.clone())),
                    Printed::Unreadable(why) => info.fault = Some(why.message.clone()),
                    Printed::Equal => info.is_equal = true,
                    Printed::Weighted { .. } => {}
                }
            }
            (_, Origin::Code { expr, .. }) => {
                if let Kind::Function(function) = &expr.kind
                    && let Body::Table(table) = &function.body
                {
                    info.is_equal = matches!(table, Table::Equal(_));
                    (info.rows, info.dice) = match table {
                        Table::Weighted(rows) => (Some(rows.len()), None),
                        Table::Lookup(total, rows) => {
                            (Some(rows.len()), Some(workspace.sources.slice(total.span).to_owned()))
                        }
                        Table::Equal(items) if let Kind::Vector(items) = &items.bare().kind => {
                            (Some(items.len()), None)
                        }
                        Table::Equal(_) => (None, None),
                    };
                }
            }
            _ => {}
        }
        info
    }
}

/// A name with the capitals and marks of the heading or header that it was made from.
fn as_written<'t>(name: &str, titles: &[&'t str], headers: impl Iterator<Item = &'t str>) -> String {
    let header = headers.filter(|header| slug(header) == name);
    let padded = format!("-{name}-");
    let fits = titles.iter().copied().chain(header).filter_map(|title| {
        let (before, after) = padded.rsplit_once(&format!("-{}-", slug(title)))?;
        Some((before, title, after))
    });
    let spaced = |words: &str| words.replace('-', " ");
    match fits.min_by_key(|(before, _, after)| before.len() + after.len()) {
        Some((before, title, after)) => {
            let before = crate::english::capitalize(spaced(before).trim());
            format!("{before} {title} {}", spaced(after)).trim().to_owned()
        }
        None => crate::english::capitalize(&spaced(name)),
    }
}
