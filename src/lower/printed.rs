//! Printed tables and spreadsheets, made into the same tree as tables in code.

use super::Role;
use super::function::Header;
use super::prose;
use super::scope::Lowerer;
use crate::code::{
    self, Body, Choice, Key, Lookup, Name, Node, Operand, Printed, Row, RowText, Rows, Signature,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::printed::{Cell, KeyColumn, KeyRange, Keys, Kind, Line, Piece, PrintedTable, may_have_directions};
use crate::source::Span;
use std::rc::Rc;

pub fn signature(table: &PrintedTable) -> Rc<Signature> {
    let first_field = Some(&table.results)
        .filter(|results| results.len() > 1)
        .map(|results| table.columns[results[0]].as_str().into());
    let mut signature = Signature { is_table: true, first_field, ..Signature::default() };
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
        Kind::Joint(columns) => {
            signature.parameters = columns
                .iter()
                .flat_map(|column| &column.parameters)
                .map(|name| name.as_str().into())
                .collect();
            signature.required = signature.parameters.len();
        }
        Kind::Equal | Kind::Data { .. } | Kind::Unreadable(_) => {}
    }
    Rc::new(signature)
}

impl Lowerer<'_> {
    /// The first slip in the table is told when it is first used.
    pub fn printed_global(&mut self, name: &Name, table: &Rc<PrintedTable>) -> Rc<code::Function> {
        let slip = table.slips(name).into_iter().next();
        self.setting.table = table.span;
        self.thunk(Some(name.clone()), table.span, |lowerer| warned(slip, lowerer.printed(name, table, None)))
    }

    /// `own` is a local by which it reaches itself.
    pub(super) fn printed(&mut self, name: &Name, table: &Rc<PrintedTable>, own: Option<usize>) -> Node {
        if let Some(stretches) = table.section() {
            let header =
                Header { name: Some(name.clone()), span: table.span, signature: Some(Rc::default()), own };
            return Node::Closure(self.in_function(header, |lowerer| {
                lowerer.setting.is_in_section = true;
                (Vec::new(), Body::Node(lowerer.section(stretches, table.span)))
            }));
        }
        let apart: Vec<Rc<PrintedTable>> = table.columns_apart().into_iter().flatten().map(Rc::new).collect();
        let later: Vec<Rc<code::Function>> =
            apart.iter().skip(1).map(|column| self.printed_function(name, column, &[], &[], None)).collect();
        Node::Closure(self.printed_function(name, table, &apart, &later, own))
    }

    /// A roll on a sub-list or a column.
    pub(super) fn roll_in_place(&mut self, name: &Name, table: &Rc<PrintedTable>) -> Node {
        if let (Kind::Equal, [only]) = (&table.kind, &table.rows[..])
            && let Some(cell) = table.results_in(only).next().filter(|cell| cell.tests_length() == 0)
        {
            let roll_dice = self.options.roll_dice || self.options.follow;
            return self.naming(cell.text(), |lowerer| lowerer.cell(cell, roll_dice));
        }
        let first_local = self.locals.len();
        self.tables_open += 1;
        let (choice, rows) =
            (self.printed_choice(table), self.printed_rows(table, name, [].into(), [].into()));
        self.tables_open -= 1;
        self.release(first_local);
        let (id, name, tested_words) = (self.outer.fresh_id(), Some(name.clone()), Vec::new());
        Node::Roll(Box::new(code::Table {
            id,
            name,
            span: table.span,
            rows,
            has_fallback: false,
            choice,
            tested_words,
            printed: None,
        }))
    }

    /// If the columns are rolled `apart`, the table picks a row for the first, and calls a table for each `later` one.
    fn printed_function(
        &mut self,
        name: &Name,
        table: &Rc<PrintedTable>,
        apart: &[Rc<PrintedTable>],
        later: &[Rc<code::Function>],
        own: Option<usize>,
    ) -> Rc<code::Function> {
        let signature = signature(table);
        let passed_on = if apart.is_empty() { Vec::new() } else { passed_options() };
        self.printed_signature = Some(signature.clone());
        let header = Header {
            name: Some(name.clone()),
            span: table.span,
            signature: Some(Rc::new(Signature {
                options: passed_on.iter().map(|(option, _)| (*option).into()).collect(),
                parameters: signature.parameters.clone(),
                first_field: signature.first_field.clone(),
                ..*signature
            })),
            own,
        };
        let made: Vec<Option<usize>> =
            signature.parameters[signature.required..].iter().map(|name| self.local(name)).collect();
        self.in_function(header, |lowerer| {
            for parameter in &signature.parameters {
                lowerer.declare(parameter.clone(), Span::NONE);
            }
            for (option, _) in &passed_on {
                lowerer.declare(format!("_{option}").into(), Span::NONE);
            }
            let (choice, tested_words) = lowerer.noting_tested_words(|lowerer| lowerer.printed_choice(table));
            let default = |(index, name): (usize, &Name)| match choice {
                Choice::Columns(_) if index == 0 => Node::Nothing,
                _ if let Some(local) = made[index] => lowerer.use_local(local, table.span),
                _ => lowerer.value_or_zero(name, table.span),
            };
            let mut defaults: Vec<Node> =
                signature.parameters[signature.required..].iter().enumerate().map(default).collect();
            defaults.extend(passed_on.into_iter().map(|(_, default)| default));
            let later = later
                .iter()
                .map(|column| (lowerer.column_roller(&signature.parameters, table.span), column.clone()))
                .collect();
            let columns = table.results.iter().map(|&column| table.columns[column].as_str().into()).collect();
            let table = code::Table {
                rows: lowerer.printed_rows(apart.first().unwrap_or(table), name, columns, later),
                printed: Some(Printed {
                    table: table.clone(),
                    data: lowerer.printed_data(table),
                    by_label: Default::default(),
                }),
                id: lowerer.outer.fresh_id(),
                name: Some(name.clone()),
                span: table.span,
                has_fallback: false,
                choice,
                tested_words,
            };
            (defaults, Body::Table(Box::new(table)))
        })
    }

    /// A function that rolls the table it is given, with the arguments and options of the table around it.
    fn column_roller(&mut self, parameters: &[Name], span: Span) -> Rc<code::Function> {
        let arguments: String = parameters.iter().map(|name| format!("{name}, ")).collect();
        let call = |option: &str| format!("_column({arguments}plus -> _plus, {option} -> _{option})");
        let code = format!("((_at = false) : {} ( ) : {})", call("except"), call("at"));
        let signature = Signature { parameters: vec!["_column".into()], required: 1, ..Signature::default() };
        let header = Header { name: None, span, signature: Some(Rc::new(signature)), own: None };
        self.in_function(header, |lowerer| {
            lowerer.declare("_column".into(), Span::NONE);
            (Vec::new(), Body::Node(lowerer.cell_code(&code, 0, span).node))
        })
    }

    /// What a name in a header adds when no argument is given.
    fn value_or_zero(&mut self, name: &str, table: Span) -> Node {
        match self.outer.find(name, Span::NONE, Role::Default, &Vec::new) {
            Ok(found) => Node::Added(name.into(), Box::new(self.use_global(found, table).node)),
            Err(error) if error.code == Code::UnknownName => Node::Added(name.into(), Box::new(Node::Int(0))),
            Err(error) => Node::Fail(error.at(table)),
        }
    }

    fn printed_choice(&mut self, table: &PrintedTable) -> Choice {
        if !matches!(table.kind, Kind::Data { .. } | Kind::Unreadable(_))
            && let Some(choice) = self.guarded_choice(table)
        {
            return choice;
        }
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
            Kind::Weighted { column, weights, .. } => {
                let local_uses = self.local_uses;
                let cells = table.rows.iter().map(|row| &row.fields[*column]);
                let weights = (cells.zip(weights))
                    .map(|(cell, weight)| Operand {
                        node: self.content(cell, weight, false),
                        span: cell.span,
                    })
                    .collect();
                Choice::weighted(weights, local_uses == self.local_uses)
            }
            Kind::Joint(columns) => Choice::Lookup(self.joint_lookup(columns, columns[0].span)),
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
                Some(_) => {
                    Key { row, value: Operand { node: range_node(*range, *span), span: *span }, up_to: false }
                }
            }));
        }
        Lookup { id: self.outer.fresh_id(), total, keys, closed: true }
    }

    /// What each row gives when it comes up. Each `later` column is a roller and the table that it rolls.
    fn printed_rows(
        &mut self,
        table: &Rc<PrintedTable>,
        name: &Name,
        columns: Rc<[Name]>,
        later: Rc<[(Rc<code::Function>, Rc<code::Function>)]>,
    ) -> Rows {
        let (owned, name, file) =
            (table.clone(), name.clone(), self.outer.sources().file(table.span).cloned());
        self.rows(&table.rows, self.options.roll_dice || self.options.follow, move |index, lower| {
            let row = &owned.rows[index];
            let lowered = owned.results_in(row).map(lower);
            let rolled_apart = later.iter().map(|(roller, column)| {
                Node::call(Node::Closure(roller.clone()), [Node::Closure(column.clone())], owned.span)
            });
            let mut cells: Vec<Node> = lowered.chain(rolled_apart).collect();
            let result =
                if cells.len() == 1 { cells.remove(0) } else { Node::Record(columns.clone(), cells.into()) };
            let text: Vec<&str> =
                owned.results_in(row).map(Cell::text).chain(later.iter().map(|_| "…")).collect();
            let text: Name = text.join(" | ").into();
            let slip = file.as_ref().and_then(|file| owned.row_slip(row, &name, file));
            Row {
                result: warned(slip, result),
                span: row.span,
                text: if owned.results_in(row).any(is_translated) {
                    RowText::Foreign(text)
                } else {
                    RowText::Given(text)
                },
            }
        })
    }

    /// Each row whole, with its keys.
    fn printed_data(&mut self, table: &Rc<PrintedTable>) -> Rows {
        // `check` runs nothing, and has met these cells already.
        if self.options.lint && (table.is_list() || matches!(table.kind, Kind::Dice(_) | Kind::Equal)) {
            return Rows::default();
        }
        let (owned, (columns, body)) = (table.clone(), table.body());
        let columns: Rc<[Name]> = columns.iter().map(|name| name.as_str().into()).collect();
        self.rows(body, false, move |index, lower| {
            let row = &owned.body().1[index];
            let result = match owned.is_list() {
                true => lower(&row.fields[0]),
                false => Node::Record(columns.clone(), row.fields.iter().map(lower).collect()),
            };
            Row { result, span: row.span, text: RowText::Source(row.span) }
        })
    }

    /// `make` gives a row from its position and a way to lower its cells.
    fn rows(
        &mut self,
        lines: &[Line],
        roll_dice: bool,
        make: impl Fn(usize, &mut dyn FnMut(&Cell) -> Node) -> Row + Clone + 'static,
    ) -> Rows {
        let (make_later, follows) = (make.clone(), roll_dice && self.options.follow);
        let options = self.options.clone();
        let ways = self.book.as_ref().map(|book| book.ways.clone());
        let has_ways = |cell: &Cell| ways.as_ref().is_some_and(|ways| !ways.within(cell.span).is_empty());
        let is_plain = |cell: &Cell| {
            cell.is_plain() && !(follows && may_have_directions(cell.text())) && !has_ways(cell)
        };
        let file = lines.first().and_then(|line| self.outer.sources().file(line.span)).cloned();
        let make_now = |index: usize| {
            let (written, mut row): (String, _) =
                (lines[index].fields.iter().map(Cell::text).collect(), None);
            let result = self.naming(&written, |lowerer| {
                std::mem::take(&mut row.insert(make(index, &mut |cell| lowerer.cell(cell, roll_dice))).result)
            });
            Row { result, ..row.expect("it has just been made") }
        };
        Rows::new(
            lines.len(),
            |index| lines[index].fields.iter().all(is_plain),
            make_now,
            move |index| {
                make_later(index, &mut |cell| prose::plain(cell, &options, roll_dice, file.as_deref()))
            },
        )
    }

    /// The total is a vector with an item for each column, and so is each key.
    fn joint_lookup(&mut self, columns: &[KeyColumn], span: Span) -> Lookup {
        let mut keys: Vec<Key> = Vec::new();
        let mut needs_no_second: Vec<String> = Vec::new();
        for (row, first) in columns[0].keys.iter().enumerate() {
            let mut combinations: Vec<Vec<KeyRange>> =
                first.ranges.iter().map(|&range| vec![range]).collect();
            for later in columns[1..].iter().map(|column| &column.keys[row].ranges) {
                let any = [KeyRange { low: None, high: None }];
                let later = if later.is_empty() { &any[..] } else { later };
                let longer = combinations
                    .iter()
                    .flat_map(|start| later.iter().map(move |&range| [start, &[range][..]].concat()));
                combinations = longer.collect();
            }
            if columns[1].keys[row].ranges.is_empty() {
                let test = |range: &KeyRange| {
                    format!(
                        "{} <= _first <= {}",
                        range.low.unwrap_or(-i64::MAX),
                        range.high.unwrap_or(i64::MAX)
                    )
                };
                needs_no_second.extend(first.ranges.iter().map(test));
            }
            keys.extend(combinations.into_iter().map(|ranges| {
                let node =
                    Node::Vector(ranges.into_iter().map(|range| range_node(range, first.span)).collect());
                Key { row, value: Operand { node, span: first.span }, up_to: false }
            }));
        }
        let totals: Vec<String> = columns.iter().map(|column| format!("({})", column.total)).collect();
        let total = match &totals[..] {
            [first, second] if !needs_no_second.is_empty() => {
                format!(
                    "(_first := {first}; (({}) : <_first, 0> ( ) : <_first, {second}>))",
                    needs_no_second.join(" or ")
                )
            }
            _ => format!("<{}>", totals.join(", ")),
        };
        Lookup { id: self.outer.fresh_id(), total: self.cell_code(&total, 0, span), keys, closed: true }
    }
}

/// The options that hold for every column, each with what stands for its absence.
fn passed_options() -> Vec<(&'static str, Node)> {
    vec![("at", Node::Bool(false)), ("plus", Node::Int(0)), ("except", Node::Vector(Box::default()))]
}

/// Its code is not what is written in it.
fn is_translated(cell: &Cell) -> bool {
    matches!(cell.pieces(), [Piece::Code { start: 0, .. }])
}

fn range_node(KeyRange { low, high }: KeyRange, span: Span) -> Node {
    let end = |end: i64| Operand { node: Node::Int(end), span };
    match low {
        Some(only) if low == high => Node::Int(only),
        _ => Node::Range(Box::new((end(low.unwrap_or(i64::MIN)), high.map(end)))),
    }
}

pub(super) fn warned(warning: Option<Diagnostic>, node: Node) -> Node {
    match warning {
        Some(warning) => Node::Warn(warning, Box::new(node)),
        None => node,
    }
}
