//! Listing the tables that are loaded, and finding one by its place or heading.

use super::{Engine, Error, Expression};
use crate::code::GlobalId;
use crate::diagnostic::Diagnostic;
use crate::document::{Kind as Printed, PrintedTable};
use crate::resolve::{Origin, Purpose, SESSION};
use crate::source::{Span, nfc, slug};
use crate::syntax::ast::{Body, Kind, Table};
use std::path::Path;

/// A table that has been loaded or defined.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableInfo {
    /// The first of its names that fits no other table, if any does.
    pub name: String,
    /// Its file, or `None` if it was typed.
    pub file: Option<String>,
    /// Its first line, from 1.
    pub line: usize,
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
    id: GlobalId,
}

impl Engine {
    /// The tables of the loaded files and of entries, in order.
    pub fn tables(&self) -> Vec<TableInfo> {
        let program = &self.machine.program;
        let reached = program.unique_names();
        let unique_name = |id: GlobalId| -> Option<String> {
            let Origin::Printed(table) = &program.global(id).origin else { return None };
            table.names.iter().find(|name| reached.get(name.as_str()) == Some(&id)).cloned()
        };
        self.table_ids().map(|id| self.table_info(id, unique_name(id))).collect()
    }

    /// The expression that rolls one of [`Engine::tables`] with no arguments.
    pub fn prepare_table(&mut self, table: &TableInfo) -> Result<Expression, Error> {
        let is_loaded = self.table_ids().any(|id| id == table.id);
        match is_loaded {
            true => Ok(self.table_expression(table.id)),
            false => {
                Err(self.error(Diagnostic::error(format!("the table `{}` is no longer loaded", table.name))))
            }
        }
    }

    /// The table that covers a line of a loaded file.
    pub fn table_at(&mut self, path: impl AsRef<Path>, line: usize) -> Result<TableInfo, Error> {
        let module = self
            .machine
            .program
            .load(path.as_ref(), Purpose::Definitions)
            .map_err(|error| self.error(error))?;
        self.problems()?;
        let program = &self.machine.program;
        let tables =
            program.module(module).globals.iter().copied().filter(|&id| program.global(id).is_table());
        let lines = |id: GlobalId| -> (usize, usize) {
            let span = program.global(id).extent();
            program
                .sources
                .file(span)
                .map_or((0, 0), |file| (file.line(span), file.line(Span::new(span.end - 1, span.end))))
        };
        let place = format!("{}:{line}", path.as_ref().display());
        match tables
            .clone()
            .filter(|&id| (lines(id).0..=lines(id).1).contains(&line))
            .collect::<Vec<GlobalId>>()
            .as_slice()
        {
            [only] => Ok(self.table_info(*only, program.unique_name(*only))),
            [] => Err(self.error(Diagnostic::error(format!("there is no table at {place}")).hint(
                match tables.min_by_key(|&id| lines(id).0.abs_diff(line)) {
                    Some(id) => {
                        format!("the nearest is `{}`, on line {}", program.global(id).name, lines(id).0)
                    }
                    None => "this file has no tables".to_owned(),
                },
            ))),
            several => Err(self.error(program.ambiguous(&place, several))),
        }
    }

    fn table_ids(&self) -> impl Iterator<Item = GlobalId> {
        let program = &self.machine.program;
        let globals = program
            .session_files()
            .iter()
            .chain([&SESSION])
            .flat_map(|&module| &program.module(module).globals);
        globals.copied().filter(|&id| program.global(id).is_table() && !program.global(id).is_replaced())
    }

    /// The printed tables that have this heading or caption, or a name that it is the slug of.
    pub(super) fn titled(&self, typed: &str) -> Vec<GlobalId> {
        let fold = |text: &str| -> String { nfc(text).to_lowercase().replace('’', "'") };
        let is_words =
            typed.chars().all(|letter| unicode_ident::is_xid_continue(letter) || " '’-".contains(letter))
                && !typed.contains(" -");
        let (title, name) = (fold(typed), slug(typed));
        let fitting = |fits: &dyn Fn(&PrintedTable) -> bool| -> Vec<GlobalId> {
            let origin = |id: GlobalId| -> &Origin { &self.machine.program.global(id).origin };
            self.table_ids()
                .filter(|&id| matches!(origin(id), Origin::Printed(table) if fits(table)))
                .collect()
        };
        let by_title = fitting(&|table| table.titles.iter().any(|known| fold(known) == title));
        let by_name = fitting(&|table| is_words && table.names.contains(&name));
        if by_title.len() == 1 || by_name.is_empty() { by_title } else { by_name }
    }

    fn table_info(&self, id: GlobalId, unique_name: Option<String>) -> TableInfo {
        let program = &self.machine.program;
        let global = program.global(id);
        let (signature, file) =
            (global.signature.clone().unwrap_or_default(), program.sources.file(global.extent()));
        let mut info = TableInfo {
            name: unique_name.unwrap_or_else(|| global.name.to_string()),
            file: file.filter(|_| global.module != SESSION).map(|file| file.name.clone()),
            line: file.map_or(1, |file| file.line(global.extent())),
            dice: None,
            rows: None,
            parameters: signature.parameters.iter().map(|name| name.to_string()).collect(),
            required: signature.required,
            is_equal: false,
            is_data: false,
            fault: None,
            id,
        };
        match &global.origin {
            Origin::Printed(table) => {
                info.rows = Some(table.rows.len());
                match &table.kind {
                    Printed::Dice(columns) => {
                        let dice: indexmap::IndexSet<&str> =
                            columns.iter().map(|column| column.die.as_str()).collect();
                        info.dice = Some(Vec::from_iter(dice).join(", "));
                    }
                    Printed::Data { why, .. } => (info.is_data, info.fault) = (true, Some(why.clone())),
                    Printed::Unreadable(why) => info.fault = Some(why.message.clone()),
                    Printed::Equal => info.is_equal = true,
                    Printed::Weighted { .. } => {}
                }
            }
            Origin::Code(expr) | Origin::Library(expr, _) => {
                if let Kind::Function(function) = &expr.kind
                    && let Body::Table(table) = &function.body
                {
                    info.is_equal = matches!(table, Table::Equal(_));
                    (info.rows, info.dice) = match table {
                        Table::Weighted(rows) => (Some(rows.len()), None),
                        Table::Lookup(total, rows) => {
                            (Some(rows.len()), Some(program.sources.slice(total.span).to_owned()))
                        }
                        Table::Equal(items) => (
                            if let Kind::Vector(items) = &items.bare().kind {
                                Some(items.len())
                            } else {
                                None
                            },
                            None,
                        ),
                    };
                }
            }
        }
        info
    }
}
