//! Rolling a table: finding the total, the row that it picks, and that row's result.

pub mod deal;
pub mod fixed;
pub mod linked;
pub mod lookup;
pub mod retry;
pub mod rows;
pub mod weights;
mod words;

use self::lookup::no_row_for;
use super::names::memory::Remembered;
use super::operators::collections::items_of;
use super::tape::{PartKind, Tape};
use super::{Event, Frame, Machine, Outcome, Weights};
use crate::code::{Choice, Lookup, Name, Node, Operand, Table};
use crate::diagnostic::{Diagnostic, excerpt, quoted_list};
use crate::number::Number;
use crate::source::slug;
use crate::value::{Options, Value};
use dashu_base::UnsignedAbs;
use dashu_int::{IBig, UBig};
use std::rc::Rc;

/// What a table chooses among, on one roll.
pub enum Among<'t> {
    Equal(usize),
    Weighted(Rc<Weights>),
    /// A vector, set or closed range, and its length.
    Items(Value, UBig),
    Lookup(&'t Lookup),
}

pub enum Pick {
    Row(usize),
    /// The position, from 0, and the item.
    Item(usize, Value),
}

pub struct Total {
    pub value: Value,
    /// It came from dice with no modifier.
    bare: bool,
}

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn roll_table(
        &mut self,
        table: &Table,
        options: &Options,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        if !options.is_empty()
            || self.is_watched
            || self.journal.is_some()
            || matches!(table.choice, Choice::Items(_))
        {
            return self.roll_with_options(table, options, frame);
        }
        let row = self.plain_row(table, frame)?;
        match &table.rows[row].result {
            Node::Template(parts, span) => self.template(parts, *span, frame),
            result => self.call_or_value(result, frame),
        }
    }

    /// Chooses the row of a table with no name, whose result is then evaluated in place.
    #[inline(never)]
    pub(super) fn row_in_place<'t>(&mut self, table: &'t Table, frame: &Frame<'_>) -> Outcome<&'t Node> {
        let row = if self.is_watched { self.watched_row(table, frame) } else { self.plain_row(table, frame) };
        Ok(&table.rows[row.map_err(|stop| stop.at(table.span))?].result)
    }

    #[cold]
    fn watched_row(&mut self, table: &Table, frame: &Frame<'_>) -> Outcome<usize> {
        let enter = |tape: &mut Tape| {
            tape.descend(table.span);
            tape.open(PartKind::Call, table.name.clone().unwrap_or_else(|| "table".into()));
        };
        let pick = |machine: &mut Machine| {
            let row = machine.picking(|machine| machine.picked_row(table, frame))?;
            Ok((row, machine.row_text(&table.rows[row])))
        };
        Ok(self.within(enter, pick, |(_, text)| Some(Value::text(text.as_str())))?.0)
    }

    /// The usual roll, with no options or trace. It makes the same draws as `pick`.
    #[inline(always)]
    fn plain_row(&mut self, table: &Table, frame: &Frame<'_>) -> Outcome<usize> {
        match &table.choice {
            Choice::Equal if !table.rows.is_empty() => {
                Ok(self.draw_up_to(table.rows.len() as u64)? as usize - 1)
            }
            Choice::Weighted { weights, closed, simple: Some(simple) }
                if table.tested_words.is_empty()
                    && let Some(row) = self.quick_row(simple, frame) =>
            {
                self.steps.owe(if *closed { 0 } else { weights.len() as u64 / 4 });
                Ok(row)
            }
            _ => self.weighed_row(table, frame),
        }
    }

    #[inline(never)]
    fn weighed_row(&mut self, table: &Table, frame: &Frame<'_>) -> Outcome<usize> {
        let drawn = match &table.choice {
            Choice::Weighted { weights, closed: false, .. } => {
                if !table.tested_words.is_empty() {
                    self.heed_near_misses(table, frame)?;
                }
                self.weigh(weights, frame, |machine, weights| machine.draw_row(weights))?
            }
            Choice::Weighted { weights, closed: true, .. } => {
                let weights = self.weights(table, weights, frame)?;
                self.draw_row(&weights)?
            }
            _ => return self.picked_row(table, frame),
        };
        drawn.map_or_else(|| self.row_when_weightless(table, frame), Ok)
    }

    #[inline(never)]
    fn picked_row(&mut self, table: &Table, frame: &Frame<'_>) -> Outcome<usize> {
        Ok(self.pick(table, &Options::default(), frame)?.expect("only `except` refuses a total").row())
    }

    #[inline(always)]
    fn weights(&mut self, table: &Table, written: &[Operand], frame: &Frame<'_>) -> Outcome<Rc<Weights>> {
        match self.memory.remembered.get(&table.id) {
            Some(Remembered::Weights(weights)) => Ok(weights.clone()),
            _ => self.fresh_weights(table, written, frame),
        }
    }

    #[inline(never)]
    fn fresh_weights(
        &mut self,
        table: &Table,
        written: &[Operand],
        frame: &Frame<'_>,
    ) -> Outcome<Rc<Weights>> {
        let moment = self.outside.now();
        let weights = self.weigh(written, frame, |_, weights| Ok(Rc::new(weights.clone())))?;
        if matches!(table.choice, Choice::Weighted { closed: true, .. })
            && self.outside.is_untouched_since(moment)
        {
            self.memory.remembered.insert(table.id, Remembered::Weights(weights.clone()));
        }
        Ok(weights)
    }

    #[cold]
    pub(super) fn row_when_weightless(&self, table: &Table, frame: &Frame<'_>) -> Outcome<usize> {
        Ok(table.fallback().ok_or_else(|| {
            let parameters = frame.closure.code.signature.parameters.iter().zip(&self.stack[frame.base..]);
            let given: Vec<String> =
                parameters.map(|(name, value)| format!("{name} = {}", value.brief())).collect();
            let when = if given.is_empty() { String::new() } else { format!(" when {}", given.join(", ")) };
            Diagnostic::error(format!("every weight of {} is zero{when}", table.subject()))
                .at(table.span)
                .hint("give some row a weight above zero, or add a last row `( ) : …` for this case")
        })?)
    }

    pub(super) fn among<'t>(
        &mut self,
        table: &'t Table,
        has_total: bool,
        frame: &Frame<'_>,
    ) -> Outcome<Among<'t>> {
        let empty = || -> Diagnostic {
            Diagnostic::error(format!("{} has nothing to choose from", table.subject())).at(table.span)
        };
        match &table.choice {
            Choice::Equal if table.rows.is_empty() => Err(empty().into()),
            Choice::Equal => Ok(Among::Equal(table.rows.len())),
            Choice::Weighted { weights, .. } => {
                self.heed_near_misses(table, frame)?;
                Ok(Among::Weighted(self.weights(table, weights, frame)?))
            }
            Choice::Items(items) => {
                let collection = self.eval(&items.node, frame)?;
                let (collection, count) = self
                    .indexable(collection, "a table needs rows or")
                    .map_err(|stop| stop.at(items.span))?;
                if count.is_zero() { Err(empty().into()) } else { Ok(Among::Items(collection, count)) }
            }
            Choice::Lookup(lookup) => Ok(Among::Lookup(lookup)),
            Choice::Columns(columns) => Ok(Among::Lookup(column(table, columns, &self.stack[frame.base])?)),
            Choice::Data { lookup: Some(lookup), .. } if has_total => Ok(Among::Lookup(lookup)),
            Choice::Data { lookup, why } => {
                let name = table.name.as_deref().unwrap_or_default();
                let by_key = match (
                    lookup,
                    table
                        .printed
                        .as_ref()
                        .filter(|printed| !printed.table.is_list())
                        .and_then(|printed| printed.table.rows.first()),
                ) {
                    (Some(_), _) => format!("`{name}[5]` looks up a row, "),
                    (None, Some(row)) => {
                        format!("`{name}[\"{}\"]` looks up a row, ", excerpt(row.fields[0].text()))
                    }
                    (None, None) => String::new(),
                };
                let error =
                    Diagnostic::error(format!("{} cannot be rolled: {why}", table.subject())).at(table.span);
                Err(error
                    .hint(format!(
                        "{by_key}`data({name})` gives its rows, and `pick(data({name}))` picks one"
                    ))
                    .into())
            }
            Choice::Unreadable(why) => Err(why.clone().into()),
        }
    }

    /// A finite collection in a form that can be indexed at once, and its length.
    pub fn indexable(&mut self, collection: Value, needs: &str) -> Outcome<(Value, UBig)> {
        let collection = match collection {
            Value::Vector(_) | Value::Range(_) | Value::Set(_) => collection,
            _ => Value::vector(self.collect(items_of(collection, needs)?)?),
        };
        let length = self.length(collection.clone())?.integer().unwrap_or_default();
        Ok((collection, length.unsigned_abs()))
    }

    fn total_of(&mut self, value: Value) -> Outcome<Total> {
        let bare = match &value {
            Value::Dice(dice) => dice.dice.is_bare(),
            // Dice in a vector roll now, in order, whichever key is tried first.
            Value::Vector(items) => {
                items.iter().try_for_each(|item| self.settle(item.clone()).map(drop)).map(|()| false)?
            }
            _ => false,
        };
        Ok(Total { value: self.settle(value)?, bare })
    }

    /// `every_total` makes the odds try each total, rather than one for each row.
    pub(super) fn draw_total(
        &mut self,
        among: &Among<'_>,
        every_total: bool,
        frame: &Frame<'_>,
    ) -> Outcome<Total> {
        let count = match among {
            Among::Lookup(lookup) => {
                let total = match &lookup.total.node {
                    Node::Dice(written) => self
                        .roll_written(written, frame)
                        .map(|(number, dice)| Total { value: number.into(), bare: dice.is_bare() }),
                    other => self.eval(other, frame).and_then(|value| self.total_of(value)),
                };
                return total.map_err(|stop| stop.at(lookup.total.span));
            }
            Among::Weighted(weights) if !every_total || weights.total().is_zero() => {
                return Ok(Total {
                    value: self.draw_row_and_total(weights)?.map_or(Value::Int(0), |(_, roll)| roll.into()),
                    bare: false,
                });
            }
            _ => among.highest_total(),
        };
        Ok(Total { value: Number::from(self.draw_between(&IBig::ONE, &count.into())?).into(), bare: false })
    }

    pub(super) fn pick_at(
        &mut self,
        table: &Table,
        among: &Among<'_>,
        total: &Total,
        frame: &Frame<'_>,
    ) -> Outcome<Pick> {
        let count = match among {
            Among::Lookup(lookup) => {
                return self.look_up(table, lookup, &total.value, total.bare, frame).map(Pick::Row);
            }
            Among::Weighted(weights) if weights.total().is_zero() => {
                return self.row_when_weightless(table, frame).map(Pick::Row);
            }
            _ => among.highest_total(),
        };
        let Some(number) = total.value.known_number() else {
            let error = no_row_for(table, &total.value);
            return Err(error
                .hint("its rows are reached by number; a table with `on` can look up other values")
                .into());
        };
        let wanted = number.ceil().integer().unwrap_or_default();
        let roll = wanted.clone().clamp(IBig::ONE, count.clone().into());
        if total.bare && roll != wanted {
            return Err(no_row_for(table, &total.value)
                .hint(format!("its totals run from 1 to {count}"))
                .into());
        }
        let roll = roll.unsigned_abs();
        let index = usize::try_from(&roll).unwrap_or(usize::MAX) - 1;
        Ok(match among {
            Among::Weighted(weights) => Pick::Row(weights.row_at(&roll)),
            Among::Items(items, _) => Pick::Item(
                index,
                self.find_item(items.clone(), &Number::from(roll).into())?.unwrap_or_default(),
            ),
            _ => Pick::Row(index),
        })
    }

    /// One try at choosing a row. `None` if the total is one of `except`.
    pub(super) fn pick(
        &mut self,
        table: &Table,
        options: &Options,
        frame: &Frame<'_>,
    ) -> Outcome<Option<Pick>> {
        let (at, plus, except) = (options.get("at"), options.get("plus"), options.get("except"));
        if let (Some(at @ Value::Text(label)), Some(printed), None, None) = (at, &table.printed, plus, except)
            && matches!(table.choice, Choice::Data { lookup: None, .. } | Choice::Equal)
        {
            let pick = Pick::Row(self.row_labelled(table, &printed.table, label.as_str())?);
            if self.tracing {
                self.trace_pick(table, at, &pick);
            }
            return Ok(Some(pick));
        }
        let among = self.among(table, at.is_some(), frame)?;
        let mut total = match at {
            Some(at) => self.total_of(at.clone())?,
            None => self.draw_total(&among, plus.is_some() || except.is_some(), frame)?,
        };
        if let Some(plus) = plus {
            let plus = self.number_of(plus)?;
            total = Total {
                value: self.number_of(&total.value)?.add(&plus)?.into(),
                bare: total.bare && plus.is_zero(),
            };
        }
        if let Some(except) = except
            && self.is_excepted(&total.value, except)?
        {
            return Ok(None);
        }
        let pick = self.pick_at(table, &among, &total, frame)?;
        if let (Some(except), None, None) = (except, at, plus) {
            self.refuse_excepted_item(table, &among, &pick, except)?;
        }
        if self.tracing {
            self.trace_pick(table, &total.value, &pick);
        }
        Ok(Some(pick))
    }

    #[cold]
    pub(super) fn trace_pick(&mut self, table: &Table, total: &Value, pick: &Pick) {
        let (text, span) = match pick {
            Pick::Row(row) => (self.row_text(&table.rows[*row]), table.rows[*row].span),
            Pick::Item(_, item) => (super::text::show::item_text(item), table.span),
        };
        let Some(file) = self.definitions.sources().file(span) else { return };
        let (name, total, row) = (table.name.as_deref(), total.brief(), pick.row() + 1);
        let (file, line) = match file.cell_place(span) {
            Some(cell) => (format!("{}:{}", file.name, cell.sheet), cell.row),
            None => (file.name.clone(), file.line(span)),
        };
        self.outside.tell(&Event::Table {
            name,
            total: &total,
            row,
            text: &text,
            file: &file,
            line,
            depth: self.table_depth,
        });
    }
}

impl Among<'_> {
    /// Totals run from 1 to this, except in a lookup.
    pub(super) fn highest_total(&self) -> UBig {
        match self {
            Among::Weighted(weights) => weights.total(),
            Among::Equal(count) => (*count).into(),
            Among::Items(_, count) => count.clone(),
            Among::Lookup(_) => UBig::ZERO,
        }
    }
}

impl Pick {
    pub fn row(&self) -> usize {
        match self {
            Pick::Row(row) | Pick::Item(row, _) => *row,
        }
    }
}

fn column<'t>(
    table: &Table,
    columns: &'t [(Name, Lookup)],
    chosen: &Value,
) -> Result<&'t Lookup, Diagnostic> {
    let wanted = super::text::show::item_text(chosen);
    let exact = columns.iter().find(|(name, _)| **name == *wanted);
    let found = exact.or_else(|| columns.iter().find(|(name, _)| slug(name) == slug(&wanted)));
    if let Some((_, lookup)) = found.filter(|_| matches!(chosen, Value::Text(_) | Value::Int(_))) {
        return Ok(lookup);
    }
    let fault = match chosen {
        Value::Nothing => "has several dice columns, so one must be chosen".to_owned(),
        _ => format!("has no dice column {}", chosen.brief()),
    };
    let names = quoted_list(columns.iter().map(|(name, _)| name));
    Err(Diagnostic::error(format!("{} {fault}; its columns are {names}", table.subject())).hint(format!(
        "write `{}(\"{}\")`",
        table.name.as_deref().unwrap_or_default(),
        columns[0].0
    )))
}
