//! A table's rows without their results: their chances, drawing several, and a printed table's data.

use super::{Among, Pick};
use crate::chance::Urn;
use crate::code::{Choice, DiceInput, Lookup, Node, Operand, Row, RowText, Table};
use crate::diagnostic::Diagnostic;
use crate::eval::explore::Run;
use crate::eval::names::memory::Remembered;
use crate::eval::outside::Moment;
use crate::eval::text::show::item_text;
use crate::eval::{Frame, Machine, Outcome, Weights};
use crate::number::Number;
use crate::value::{Closure, Options, Value, check_items};
use dashu_base::UnsignedAbs;
use dashu_int::{IBig, UBig};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// While this is set, a table whose result would be the whole result gives its row's number instead.
pub struct RowReport {
    depth: usize,
    /// The table's id, the row and its text. A row's number is its place here.
    rows: IndexSet<(usize, usize, String)>,
    first_rows: FxHashMap<usize, usize>,
    braces_code: bool,
    reported: bool,
    /// When this evaluation began.
    began: Moment,
}

impl Machine<'_> {
    pub fn row_text(&self, row: &Row) -> String {
        match &row.text {
            RowText::Given(text) | RowText::Foreign(text) => text.to_string(),
            RowText::Source(span) => self.definitions.sources().slice(*span).to_owned(),
        }
    }

    #[inline]
    pub fn reports_rows_here(&self) -> bool {
        self.row_report.as_ref().is_some_and(|report| report.depth == self.depth)
    }

    /// Whether this table's rows are being counted, and chance has had no part in the evaluation so far.
    pub fn counts_rows_from_start(&self) -> bool {
        self.is_exploring()
            && self.reports_rows_here()
            && self.row_report.as_ref().is_some_and(|report| self.outside.is_untouched_since(report.began))
    }

    /// Stands for a refused roll after which all begins again, so that it changes no row's share.
    pub fn no_row_number(&mut self) -> Value {
        self.row_report.iter_mut().for_each(|report| report.reported = true);
        Value::Nothing
    }

    pub fn row_number(&mut self, table: &Table, pick: &Pick) -> Value {
        let Some(mut report) = self.row_report.take() else { return Value::Nothing };
        report.reported = true;
        let number = match pick {
            Pick::Item(row, item) => report.rows.insert_full((table.id, *row, item_text(item))).0,
            Pick::Row(row) => {
                row + *report.first_rows.entry(table.id).or_insert_with(|| {
                    let first = report.rows.len();
                    let text = |row: &Row| match row.text {
                        RowText::Source(_) if report.braces_code => format!("{{{}}}", self.row_text(row)),
                        RowText::Foreign(_) if report.braces_code => format!("{{`{}`}}", self.row_text(row)),
                        _ => self.row_text(row),
                    };
                    report.rows.extend(
                        table.rows.iter().enumerate().map(|(index, row)| (table.id, index, text(row))),
                    );
                    first
                })
            }
        };
        self.row_report = Some(report);
        Value::count(number)
    }

    /// Runs `measure` on a version of `call` that gives the number of the row chosen, and gives each row's text too.
    pub fn with_row_numbers<T>(
        &mut self,
        call: Run<'_>,
        braces_code: bool,
        measure: impl FnOnce(&mut Machine, Run<'_>) -> Outcome<T>,
    ) -> Outcome<(T, Vec<String>)> {
        let report = RowReport {
            depth: self.depth + 1,
            rows: IndexSet::new(),
            first_rows: FxHashMap::default(),
            braces_code,
            reported: false,
            began: self.outside.now(),
        };
        let outer = self.row_report.replace(report);
        let measured = measure(self, &mut |machine| {
            machine.row_report.iter_mut().for_each(|report| report.began = machine.outside.now());
            let number = call(machine)?;
            match machine.row_report.as_mut().is_some_and(|report| std::mem::take(&mut report.reported)) {
                true => Ok(number),
                false => Err(Diagnostic::error("this does not end by rolling a table, so it has no rows")
                    .hint("give a table's name, or a call to one")
                    .into()),
            }
        });
        let rows = std::mem::replace(&mut self.row_report, outer).into_iter().flat_map(|report| report.rows);
        Ok((measured?, rows.map(|(_, _, text)| text).collect()))
    }

    /// Sets up a table's frame as a call would, and hands it to `work`.
    pub(super) fn in_table<T>(
        &mut self,
        closure: &Rc<Closure>,
        arguments: Vec<Value>,
        work: impl FnOnce(&mut Machine, &Frame<'_>) -> Outcome<T>,
    ) -> Outcome<T> {
        let frame = Frame { base: self.stack.len(), closure };
        self.stack.extend(arguments);
        let result = self.bind(&Options::default(), &frame).and_then(|()| {
            self.stack.resize(frame.base + closure.code.slots, Value::Nothing);
            work(self, &frame)
        });
        self.stack.truncate(frame.base);
        result
    }

    /// A printed table's body as records, or a list's items. Arguments that are left out count as 0.
    pub fn table_data(
        &mut self,
        closure: &Rc<Closure>,
        table: &Table,
        mut arguments: Vec<Value>,
    ) -> Outcome<Value> {
        let printed = match (&table.printed, &table.choice) {
            (Some(printed), Choice::Unreadable(why)) if printed.data.is_empty() => {
                return Err(why.clone().into());
            }
            (Some(printed), _) => printed,
            (None, _) => {
                let error = Diagnostic::error(format!(
                    "{} is written in code, so it has no printed data",
                    table.subject()
                ));
                return Err(error.hint("`rows(table)` gives its rows").into());
            }
        };
        arguments.resize(arguments.len().max(closure.code.signature.required), Value::Int(0));
        self.in_table(closure, arguments, |machine, frame| {
            let records = printed.data.iter().map(|row| machine.eval(&row.result, frame));
            records.collect::<Outcome<Vec<Value>>>().map(Value::vector)
        })
    }

    /// The results of `count` different rows.
    pub fn draw_rows(
        &mut self,
        closure: &Rc<Closure>,
        table: &Table,
        count: usize,
        arguments: Vec<Value>,
    ) -> Outcome<Value> {
        self.in_table(closure, arguments, |machine, frame| {
            machine.on_tape(|tape| tape.name_part(table.name.clone()));
            let weights = match machine.picking(|machine| machine.among(table, false, frame))? {
                Among::Items(items, length) => return machine.draw_items(&items, &length, count),
                rows => machine.weights_of_rows(table, rows, frame)?,
            };
            let mut results: Vec<Value> = Vec::new();
            machine.draw_without_replacing(
                &weights,
                count,
                "rows that can come up",
                |machine, row, roll| {
                    let pick = Pick::Row(row);
                    if machine.tracing {
                        machine.trace_pick(table, &roll.into(), &pick);
                    }
                    machine.result_of(table, &pick, Options::NONE, frame).map(|result| results.push(result))
                },
            )?;
            Ok(Value::vector(results))
        })
    }

    pub(super) fn weights_of_rows(
        &mut self,
        table: &Table,
        among: Among<'_>,
        frame: &Frame<'_>,
    ) -> Outcome<Rc<Weights>> {
        Ok(match among {
            Among::Weighted(weights) if weights.total().is_zero() => {
                let fallback = self.row_when_weightless(table, frame)?;
                Rc::new(Weights::Small((0..=fallback).map(|row| u64::from(row == fallback)).collect()))
            }
            Among::Weighted(weights) => weights,
            Among::Lookup(lookup) => self.remembered_lookup_weights(table, lookup, frame)?,
            Among::Equal(_) | Among::Items(..) => {
                let equal =
                    || Remembered::Weights(Rc::new(Weights::Small((1..=table.rows.len() as u64).collect())));
                let Remembered::Weights(weights) =
                    self.memory.remembered.entry(table.id).or_insert_with(equal)
                else {
                    unreachable!("only a lookup's id has keys")
                };
                weights.clone()
            }
        })
    }

    fn remembered_lookup_weights(
        &mut self,
        table: &Table,
        lookup: &Lookup,
        frame: &Frame<'_>,
    ) -> Outcome<Rc<Weights>> {
        for slot in frame.base..self.stack.len() {
            self.settle(self.stack[slot].clone())?;
        }
        let is_constant =
            |input: &DiceInput| matches!(input, DiceInput::Number(Operand { node: Node::Int(_), .. }));
        let is_fixed = matches!(&lookup.total.node, Node::Dice(dice) if dice.inputs.iter().all(is_constant));
        let keys = |machine: &Machine| match machine.memory.remembered.get(&lookup.id) {
            Some(Remembered::Keys(keys)) if is_fixed => Some(keys.clone()),
            _ => None,
        };
        if let Some(weights) = keys(self).and_then(|keys| keys.weights.get().cloned()) {
            return Ok(weights);
        }
        let weights = Rc::new(self.lookup_weights(table, &Among::Lookup(lookup), frame)?);
        keys(self).iter().for_each(|keys| _ = keys.weights.set(weights.clone()));
        Ok(weights)
    }

    /// For each row, the ways that the total can come to it.
    fn lookup_weights(&mut self, table: &Table, lookup: &Among<'_>, frame: &Frame<'_>) -> Outcome<Weights> {
        let odds = self.explore_or_fail(&mut |machine| {
            let total = machine.draw_total(lookup, true, frame)?;
            Ok(Value::vector([
                Value::count(machine.pick_at(table, lookup, &total, frame)?.row()),
                total.value,
            ]))
        })?;
        let mut ways: Vec<UBig> = vec![UBig::ZERO; table.rows.len()];
        for (outcome, weight) in odds.outcomes {
            if let Value::Int(row) = self.head(&outcome)? {
                ways[row as usize] += weight;
            }
        }
        Ok(Weights::new(&ways.into_iter().map(Number::from).collect::<Vec<Number>>())?)
    }

    /// `count` different items of a vector, set or closed range.
    pub fn draw_items(&mut self, items: &Value, length: &UBig, count: usize) -> Outcome<Value> {
        if *length < count.into() {
            return Err(too_few(count, length, "items").into());
        }
        check_items(count)?;
        self.expect_orders(u64::try_from(length).unwrap_or(u64::MAX), count)?;
        let mut drawn: Vec<Value> = Vec::new();
        let mut take = |machine: &mut Machine, position: Number| -> Outcome<()> {
            machine.find_item(items.clone(), &position.into()).map(|item| drawn.extend(item))
        };
        // Both ways give the same items. An urn has a slot for each, which a few draws from many should not pay for.
        match usize::try_from(length) {
            Ok(length) if length < count.saturating_pow(2) / 64 && check_items(length).is_ok() => {
                let weights = Weights::Small((1..=length as u64).collect());
                self.draw_without_replacing(&weights, count, "items", |machine, index, _| {
                    take(machine, Number::Small(index as i64 + 1))
                })?;
            }
            _ => {
                let mut taken: Vec<IBig> = Vec::new();
                while taken.len() < count {
                    self.spend(taken.len() as u64 / 64 + 1)?;
                    let roll = self.draw_between(&IBig::ONE, &(length - taken.len()).into())?;
                    let passed = count_passed(&taken, &roll);
                    taken.insert(passed, roll + passed);
                    take(self, taken[passed].clone().into())?;
                }
            }
        }
        Ok(Value::vector(drawn))
    }

    /// The odds must follow every order in which `count` of so many things can be drawn.
    fn expect_orders(&mut self, things: u64, count: usize) -> Outcome<()> {
        if !self.is_exploring() {
            return Ok(());
        }
        self.expect_paths((1..=things).rev().take(count).fold(1, u64::saturating_mul))
    }

    /// Each draw is from 1 to the weight that is left. `take` is given the row and the draw.
    fn draw_without_replacing(
        &mut self,
        weights: &Weights,
        count: usize,
        what: &str,
        mut take: impl FnMut(&mut Machine, usize, Number) -> Outcome<()>,
    ) -> Outcome<()> {
        let possible = (0..weights.len()).filter(|&row| !weights.weight(row).is_zero()).take(count).count();
        if count > possible {
            return Err(too_few(count, &possible.into(), what).into());
        }
        if self.is_exploring() {
            self.expect_orders(
                (0..weights.len()).filter(|&row| !weights.weight(row).is_zero()).count() as u64,
                count,
            )?;
        }
        // An urn gives the same rows, but has a slot for each, which a few draws from many should not pay for.
        if count.saturating_pow(2) < weights.len() && !self.is_exploring() {
            let (mut taken, mut left): (Vec<usize>, UBig) = (Vec::new(), weights.total());
            return (0..count).try_for_each(|_| {
                self.spend(4 + taken.len() as u64)?;
                let roll = self.draw_between(&IBig::ONE, &left.clone().into())?.unsigned_abs();
                let past = |roll: UBig, &row: &usize| {
                    if weights.row_at(&roll) >= row { roll + weights.weight(row) } else { roll }
                };
                let row = weights.row_at(&taken.iter().fold(roll.clone(), past));
                taken.insert(taken.partition_point(|&earlier| earlier < row), row);
                left -= weights.weight(row);
                take(self, row, roll.into())
            });
        }
        self.spend(weights.len() as u64)?;
        if matches!(weights, Weights::Small(_)) && !self.is_exploring() {
            let weight = |row: usize| -> u64 { u64::try_from(weights.weight(row)).unwrap_or(0) };
            let mut urn = Urn::new((0..weights.len()).map(weight));
            return (0..count).try_for_each(|_| {
                self.spend(4)?;
                let roll = self.draw_up_to(urn.total())?;
                let row = urn.find(roll);
                urn.remove(row, weight(row));
                take(self, row, Number::Small(roll as i64))
            });
        }
        let mut left: Vec<Number> = (0..weights.len()).map(|row| weights.weight(row).into()).collect();
        (0..count).try_for_each(|_| {
            self.spend(left.len() as u64 * 2)?;
            let (row, roll) =
                self.draw_row_and_total(&Weights::new(&left)?)?.expect("enough rows have weight");
            left[row] = Number::ZERO;
            take(self, row, roll)
        })
    }
}

/// How many of the ascending positions in `taken` come before the `roll`th that is not taken.
fn count_passed(taken: &[IBig], roll: &IBig) -> usize {
    let (mut low, mut high) = (0, taken.len());
    while low < high {
        let middle = low.midpoint(high);
        if &taken[middle] - middle <= *roll { low = middle + 1 } else { high = middle }
    }
    low
}

fn too_few(count: usize, possible: &UBig, what: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot draw {count} different results when there are only {possible} {what}"))
        .hint("draw fewer, or use `times(n, table)`, which allows repeats")
}
