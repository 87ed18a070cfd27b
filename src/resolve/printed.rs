//! Printed tables and spreadsheets, made into the same tree as tables in code.

use super::expr::number;
use super::function::Header;
use super::scope::Resolver;
use super::{Global, ModuleId, Origin, Program, SESSION};
use crate::code::{self, Body, Choice, GlobalId, Key, Lookup, Name, Node, Operand, Part, RowText, Signature};
use crate::diagnostic::Diagnostic;
use crate::document::{self, Cell, Content, KeyColumn, Keys, Kind, Piece, PrintedTable};
use crate::source::Span;
use crate::syntax::{self, Input};
use crate::text::Text;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub fn signature(table: &PrintedTable) -> Rc<Signature> {
    let mut signature = Signature { is_table: true, ..Signature::default() };
    match &table.kind {
        Kind::Dice(columns) => {
            let chooser = (columns.len() > 1).then_some("column");
            for name in chooser
                .into_iter()
                .chain(columns.iter().flat_map(|column| column.parameters.iter().map(String::as_str)))
            {
                if !signature.parameters.iter().any(|known| &**known == name) {
                    signature.parameters.push(name.into());
                }
            }
        }
        Kind::Weighted { parameters, .. } => {
            signature.parameters = parameters.iter().map(|name| name.as_str().into()).collect();
            signature.required = parameters.len();
        }
        Kind::Equal | Kind::Data { .. } | Kind::Unreadable(_) => {}
    }
    Rc::new(signature)
}

impl Program {
    /// Each name that reaches one definition from a prompt. Asking file by file for every table of a
    /// large folder would take quadratic time.
    pub fn unique_names(&self) -> FxHashMap<&str, GlobalId> {
        let mut reached: FxHashMap<&str, Option<GlobalId>> = FxHashMap::default();
        for (name, ids) in self.session_files().iter().flat_map(|&module| &self.module(module).names) {
            let only: Option<GlobalId> = ids.first().copied().filter(|_| ids.len() == 1);
            reached.entry(name).and_modify(|known| *known = None).or_insert(only);
        }
        reached.extend(self.module(SESSION).names.iter().map(|(name, ids)| (&**name, ids.first().copied())));
        reached.into_iter().filter_map(|(name, id)| Some((name, id?))).collect()
    }

    /// Gives each table all of its names, but for those that code has taken.
    pub(super) fn declare_printed(&mut self, module: ModuleId, tables: Vec<PrintedTable>) {
        let mut claims: FxHashMap<String, usize> = FxHashMap::default();
        for name in tables.iter().flat_map(|table| &table.names) {
            *claims.entry(name.clone()).or_default() += 1;
        }
        let in_code: FxHashMap<Name, Span> = self
            .module(module)
            .globals
            .iter()
            .map(|&id| (self.global(id).name.clone(), self.global(id).span))
            .collect();
        for table in tables.into_iter().map(Rc::new) {
            let (taken, free): (Vec<&String>, Vec<&String>) =
                table.names.iter().partition(|name| in_code.contains_key(name.as_str()));
            let shown =
                free.iter().find(|name| claims[name.as_str()] == 1).or(free.first()).or(taken.first());
            let name = shown.map_or("table", |name| name.as_str());
            let id =
                self.add_global(Global::new(name.into(), table.span, module, Origin::Printed(table.clone())));
            self.modules[module.0].globals.push(id);
            for name in free {
                self.modules[module.0].names.entry(name.as_str().into()).or_default().push(id);
            }
            for hidden in taken.into_iter().filter(|_| self.lint) {
                let warning = Diagnostic::warning(
                    "hidden-table",
                    format!("this definition of `{hidden}` hides the table of that name"),
                );
                self.problems.push(
                    warning
                        .at(in_code[hidden.as_str()])
                        .related(table.span, "the table")
                        .hint("rename one of them"),
                );
            }
        }
    }
}

impl Resolver<'_> {
    pub(super) fn printed(&mut self, global: &Global, table: &PrintedTable) -> Node {
        self.in_document = true;
        let signature = signature(table);
        let name = Some(global.name.clone());
        let header =
            Header { name: name.clone(), span: table.span, signature: Some(signature.clone()), own: None };
        Node::Closure(self.in_function(header, |resolver| {
            for parameter in &signature.parameters {
                resolver.declare(parameter.clone(), Span::NONE);
            }
            let choice = resolver.printed_choice(table);
            let mut defaults: Vec<Node> =
                (signature.required..signature.parameters.len()).map(|_| Node::Int(0)).collect();
            if let Choice::Columns(_) = choice {
                defaults[0] = Node::Nothing;
            }
            let (rows, data) = (resolver.printed_rows(table), resolver.printed_data(table));
            let id = resolver.program.fresh_id();
            (
                defaults,
                Body::Table(Box::new(code::Table {
                    id,
                    name,
                    span: table.span,
                    rows,
                    has_fallback: false,
                    choice,
                    data,
                })),
            )
        }))
    }

    fn printed_choice(&mut self, table: &PrintedTable) -> Choice {
        match &table.kind {
            Kind::Dice(columns) => match columns.as_slice() {
                [only] => Choice::Lookup(self.key_column(only)),
                _ => Choice::Columns(
                    columns
                        .iter()
                        .map(|column| (column.name.as_str().into(), self.key_column(column)))
                        .collect(),
                ),
            },
            Kind::Weighted { weights, .. } => {
                let local_uses = self.local_uses;
                let weights = weights
                    .iter()
                    .map(|cell| Operand { node: self.cell(cell, false), span: cell.span })
                    .collect();
                Choice::Weighted { weights, closed: local_uses == self.local_uses }
            }
            Kind::Equal => Choice::Equal,
            Kind::Data { keys, why } => {
                let lookup = keys
                    .as_ref()
                    .map(|keys| self.printed_lookup(Operand { node: Node::Nothing, span: table.span }, keys));
                Choice::Data { lookup, why: why.clone() }
            }
            Kind::Unreadable(why) => Choice::Unreadable(why.clone()),
        }
    }

    fn key_column(&mut self, column: &KeyColumn) -> Lookup {
        let total = self.cell_code(&column.total, 0, column.span);
        self.printed_lookup(Operand { span: column.span, ..total }, &column.keys)
    }

    fn printed_lookup(&mut self, total: Operand, rows: &[Keys]) -> Lookup {
        let mut keys: Vec<Key> = Vec::new();
        for (row, Keys { span, ranges }) in rows.iter().enumerate() {
            let end = |end: i64| -> Operand { Operand { node: Node::Int(end), span: *span } };
            keys.extend(ranges.iter().map(|range| match range.low {
                None => Key { row, value: end(range.high.unwrap_or(i64::MAX)), up_to: true },
                Some(low) => Key {
                    row,
                    value: Operand {
                        node: Node::Range(Box::new((end(low), range.high.map(end)))),
                        span: *span,
                    },
                    up_to: false,
                },
            }));
        }
        Lookup { id: self.program.fresh_id(), total, keys, closed: true }
    }

    fn printed_rows(&mut self, table: &PrintedTable) -> Vec<code::Row> {
        let columns = names(&table.columns);
        let rows = table.rows.iter().map(|row| {
            let mut cells: Vec<Node> =
                row.cells.iter().map(|cell| self.cell(cell, self.program.roll_dice)).collect();
            let result =
                if cells.len() == 1 { cells.remove(0) } else { Node::Record(columns.clone(), cells.into()) };
            let text: Vec<&str> = row.cells.iter().map(|cell| cell.text.as_str()).collect();
            code::Row { result, span: row.span, text: RowText::Given(text.join(" | ").into()) }
        });
        rows.collect()
    }

    fn printed_data(&mut self, table: &PrintedTable) -> Option<Node> {
        if table.data_rows.is_empty() && matches!(table.kind, Kind::Unreadable(_)) {
            return None;
        }
        let columns = names(&table.data_columns);
        let records = table.data_rows.iter().map(|row| {
            Node::Record(columns.clone(), row.iter().map(|cell| self.cell(cell, false)).collect())
        });
        Some(Node::Vector(records.collect()))
    }

    fn cell(&mut self, cell: &Cell, roll_dice: bool) -> Node {
        let pieces = match &cell.content {
            Content::Number(value) => return number(value),
            Content::Broken(error) => return self.fail(error.clone()),
            Content::Pieces(pieces) => pieces.as_slice(),
        };
        match pieces {
            [] => return Node::Text(Text::new("")),
            [Piece::Text(text)] if !roll_dice => return Node::Text(Text::new(text.as_str())),
            [Piece::Code { code, start }] => return self.cell_code(code, *start, cell.span).node,
            _ => {}
        }
        let mut parts: Vec<Part> = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Code { code, start } => {
                    parts.push(Part::Hole(self.cell_code(code, *start, cell.span)))
                }
                Piece::Text(text) if roll_dice => parts.extend(rolled_prose(text, cell.span)),
                Piece::Text(text) => parts.push(Part::Text(text.as_str().into())),
            }
        }
        Node::Template(parts.into(), cell.span)
    }

    fn cell_code(&mut self, code: &str, start: u32, cell: Span) -> Operand {
        let span = if start == 0 { cell } else { Span::new(start, start + code.len() as u32) };
        let known = self.program.problems.len();
        let node = match syntax::parse(Input::plain(code, start)) {
            Ok(statements) if statements.is_empty() => self.fail(
                Diagnostic::error("these braces are empty")
                    .at(cell)
                    .hint("put an expression in them, or write `\\{\\}` for text"),
            ),
            Ok(statements) => self.rolled(&syntax::sequence(statements, span)),
            Err(mut error) => {
                error.span = if start == 0 { cell } else { error.span };
                self.fail(
                    error
                        .code("syntax")
                        .note("in a cell, `{…}` is code; write `\\{` for a brace that is just text"),
                )
            }
        };
        // A cell's errors wait for its row, so none may be left out of its code.
        let error = self.program.problems[known..].iter().find(|problem| problem.is_error());
        Operand { node: error.map_or(node, |error| Node::Fail(error.clone())), span }
    }
}

fn names(columns: &[String]) -> Rc<[Name]> {
    columns.iter().map(|name| Name::from(name.as_str())).collect()
}

/// `2d4 wolves` as `{2d4} (2d4) wolves`.
fn rolled_prose(text: &str, span: Span) -> Vec<Part> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for (range, dice) in document::dice_in_prose(text) {
        parts.push(Part::Text(text[done..range.start].into()));
        parts.push(Part::Hole(Operand { node: super::dice::constant(&dice, span), span }));
        parts.push(Part::Text(format!(" ({})", &text[range.clone()]).into()));
        done = range.end;
    }
    parts.push(Part::Text(text[done..].into()));
    parts
}
