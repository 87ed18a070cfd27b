//! The options `except` and `where`, which roll again until they are satisfied.

use super::{Among, Pick};
use crate::code::{Node, Table};
use crate::diagnostic::Diagnostic;
use crate::eval::operators::collections::items_of;
use crate::eval::{Frame, Machine, Outcome};
use crate::value::{Options, Value};

/// After this many failures, the odds are asked whether success is possible.
const TRIES_BEFORE_PROOF: u64 = 100;
const STEPS_FOR_PROOF: u64 = 5_000_000;
/// Where the odds cannot tell, the tries go on for this many steps.
const STEPS_FOR_TRIES: u64 = 50_000_000;

pub fn unsatisfiable(table: &Table) -> Diagnostic {
    Diagnostic::error(format!("no roll of {} can satisfy its `except` and `where`", table.subject()))
        .hint("allow at least one of its rows")
}

impl Machine<'_> {
    #[inline(never)]
    pub fn roll_with_options(
        &mut self,
        table: &Table,
        options: &Options,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        if self.deals_here() {
            return self.deal_row(table, options, frame);
        }
        // Making the call again would work out its defaults again, which a new try does not.
        let is_fixed =
            |default: &Node| matches!(default, Node::Nothing | Node::Bool(_) | Node::Int(_) | Node::Text(_));
        let is_reused_call = self.is_reused_call() && frame.closure.code.defaults.iter().all(is_fixed);
        let counts_rows = self.counts_rows_from_start();
        let (began, mut tries) = (self.steps.taken(), 0);
        loop {
            let parts_before = self.tape.as_ref().map_or(0, |tape| tape.parts.len());
            if let Some(result) = self.try_roll(table, options, frame)? {
                return Ok(result);
            }
            // What was refused is no part of the result.
            for part in self.tape.iter_mut().flat_map(|tape| &mut tape.parts[parts_before..]) {
                part.draws = false;
            }
            if is_reused_call {
                return Err(self.start_again());
            }
            if counts_rows && self.journal.as_ref().is_some_and(Vec::is_empty) {
                return Ok(self.no_row_number());
            }
            tries += 1;
            self.spend(4)?;
            if tries == TRIES_BEFORE_PROOF && self.cannot_succeed(table, options, frame)? {
                return Err(unsatisfiable(table).into());
            }
            if tries > TRIES_BEFORE_PROOF && self.steps.taken() - began > STEPS_FOR_TRIES {
                let error = Diagnostic::limit(format!(
                    "{} did not satisfy its `except` and `where` in {tries} rolls",
                    table.subject()
                ));
                return Err(error.hint("ask for something that it gives more often").into());
            }
        }
    }

    fn cannot_succeed(&mut self, table: &Table, options: &Options, frame: &Frame<'_>) -> Outcome<bool> {
        let mut succeeds = |machine: &mut Machine| -> Outcome<Value> {
            Ok(Value::from(machine.try_roll(table, options, frame)?.is_some()))
        };
        let odds = self.within_budget(STEPS_FOR_PROOF, |machine| machine.explore(&mut succeeds))?;
        Ok(odds.is_some_and(
            |odds| matches!(odds.outcomes.as_slice(), [(Value::False, weight)] if *weight == odds.total),
        ))
    }

    fn try_roll(&mut self, table: &Table, options: &Options, frame: &Frame<'_>) -> Outcome<Option<Value>> {
        let Some(pick) = self.picking(|machine| machine.pick(table, options, frame))? else {
            return Ok(None);
        };
        let Some(test) = options.get("where") else {
            return match pick {
                _ if self.reports_rows_here() => Ok(Some(self.row_number(table, &pick))),
                _ if self.tape.is_some() => self.result_of(table, &pick, options, frame).map(Some),
                Pick::Row(row) => self.last_result(&table.rows[row].result, frame).map(Some),
                Pick::Item(_, item) => Ok(Some(item)),
            };
        };
        if !test.is_function() {
            let error = Diagnostic::error(format!("`where` needs a test, but is given {}", test.described()));
            return Err(error.hint("write `where -> { # <> \"wolf\" }`").into());
        }
        let take_back_changes = self.way_back();
        let result = self.result_of(table, &pick, options, frame)?;
        let accepted = self.call_test(test, result.clone())?;
        if !accepted {
            take_back_changes(self);
        }
        Ok(accepted.then(|| if self.reports_rows_here() { self.row_number(table, &pick) } else { result }))
    }

    /// In a table of numbers, `except` may be meant for the results. It must not silently let one through.
    pub fn refuse_excepted_item(
        &mut self,
        table: &Table,
        among: &Among<'_>,
        pick: &Pick,
        except: &Value,
    ) -> Outcome<()> {
        let number: i64 = match pick {
            _ if matches!(among, Among::Lookup(_)) => return Ok(()),
            Pick::Item(_, Value::Int(number)) => *number,
            Pick::Row(row) if let Node::Int(number) = table.rows[*row].result => number,
            _ => return Ok(()),
        };
        // A number that is also one of the table's totals is being used as one.
        let (is_total, item) =
            (number >= 1 && among.highest_total() >= number.unsigned_abs().into(), Value::Int(number));
        if is_total || !self.is_excepted(&item, except)? {
            return Ok(());
        }
        let error = Diagnostic::error(format!(
            "`except` counts the rows of {} from 1, so it does not keep out the result {}",
            table.subject(),
            item.brief()
        ));
        Err(error.hint(format!("to refuse a result, write `where -> {{ # <> {} }}`", item.brief())).into())
    }

    pub fn result_of(
        &mut self,
        table: &Table,
        pick: &Pick,
        options: &Options,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        match pick {
            Pick::Item(_, item) => Ok(item.clone()),
            Pick::Row(row) => self.in_row(|machine| {
                let columns =
                    machine.tape.is_some().then(|| machine.taped_columns(table, *row, options, frame));
                columns.flatten().unwrap_or_else(|| machine.eval(&table.rows[*row].result, frame))
            }),
        }
    }

    /// A row's result when it is also the table's. The odds then see through a row that rolls again.
    fn last_result(&mut self, result: &Node, frame: &Frame<'_>) -> Outcome<Value> {
        self.in_row(|machine| match result {
            Node::Call(call) if machine.explorer.is_some() => machine.call_last(call, frame),
            _ => machine.eval(result, frame),
        })
    }

    fn in_row(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<Value>) -> Outcome<Value> {
        self.table_depth += 1;
        let result = work(self);
        self.table_depth -= 1;
        result
    }

    pub fn is_excepted(&mut self, total: &Value, except: &Value) -> Outcome<bool> {
        let listed: Vec<Value> = match except {
            Value::Vector(_) if matches!(total, Value::Vector(_)) && self.matches(except, total)? => {
                return Ok(true);
            }
            Value::Vector(_) | Value::Set(_) | Value::Stream(_) => {
                self.collect(items_of(except.clone(), "`except` needs")?)?
            }
            _ => vec![except.clone()],
        };
        for one in &listed {
            if total.is_number() && !one.is_number() && !matches!(one, Value::Range(_)) {
                let error = Diagnostic::error(format!(
                    "`except` takes totals, which are numbers here, but is given {}",
                    one.described()
                ));
                return Err(error
                    .hint(format!("to refuse a result, write `where -> {{ # <> {} }}`", one.brief()))
                    .into());
            }
            if self.matches(one, total)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
