//! The odds of an expression, as a host program reads them.

use super::{Engine, Error, Expression, Message, Number, Value};
use crate::chance::Source;
use crate::eval::{Machine, Outcome};
use crate::odds::{self, Report, Rows};
use crate::value;

pub use crate::odds::Method;

/// What to ask of [`Engine::odds`]. Start from the default, and set the fields.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct OddsOptions {
    /// Whether to count, to sample, or to count if that is quick.
    pub method: Method,
    /// Give the chance of each row of the table called, in the table's order, without working out its results.
    pub rows: bool,
    /// Put each row that is code in braces, as a hole is, so that [`row_labels`](super::present::row_labels) can word it.
    pub for_wording: bool,
}

/// One outcome.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chance {
    /// The result, or the row's text.
    pub value: Value,
    /// Its probability, or its share of the samples.
    pub probability: Number,
    /// The chance of this much or more, if every outcome is a number.
    pub at_least: Option<f64>,
}

/// The probability of every outcome.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Odds {
    /// Numbers ascend, and come first; other values go by falling probability.
    pub outcomes: Vec<Chance>,
    /// The errors that some outcomes raise, each with its probability.
    pub failures: Vec<(Message, Number)>,
    /// The probability that is not accounted for, where outcomes never end. It is at most 1e-9 or, for a table that rolls
    /// itself twice, a tenth.
    pub remainder: Number,
    /// A listed probability may be short of its true value, by no more than the remainder.
    pub lower_bounds: bool,
    /// The number of samples, if these odds are an estimate.
    pub samples: Option<u64>,
    /// For an estimate: each probability is within this of the truth, 19 times in 20.
    pub margin: Option<f64>,
    /// The mean, if it is known exactly, or else the mean of the samples.
    pub mean: Option<Number>,
    /// The standard deviation of the listed outcomes, if they are all numbers.
    pub standard_deviation: Option<f64>,
}

impl Engine {
    /// Works out the odds with the evaluator that rolls. It prints nothing, and changes neither a name nor the next roll.
    pub fn odds(&mut self, expression: &Expression, options: OddsOptions) -> Result<Odds, Error> {
        // The rows of a section are the ways that it can go.
        let outlines = options.rows
            && (expression.book.is_some()
                || expression.callee().is_some_and(|id| self.workspace.is_section(id)));
        let report = self.unseen(|machine| {
            let run = &mut |machine: &mut Machine| -> Outcome<value::Value> {
                machine.outlining(outlines, |machine| expression.evaluate(machine))
            };
            let rows = if options.for_wording { Rows::CodeInBraces } else { Rows::AsWritten };
            let rows = (options.rows && !outlines).then_some(rows);
            odds::report(machine, run, options.method, rows, expression.span())
        });
        Ok(self.publish(report?))
    }

    /// Runs `work` as though the files had just been loaded, and with a source of chance of its own.
    pub(super) fn unseen<T>(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Result<T, Error> {
        let (source, keeps_entry_values) = (Source::seeded(self.seed.as_bytes()), self.keeps_entry_values);
        self.request(|machine| {
            let (saved, source) =
                (machine.memory.save_globals(), std::mem::replace(machine.outside.own_source(), source));
            machine.roll_globals_afresh(keeps_entry_values);
            let result = work(machine);
            *machine.outside.own_source() = source;
            machine.memory.restore_globals(saved);
            result
        })
    }

    pub(super) fn publish(&self, report: Report) -> Odds {
        let sources = &self.workspace.sources;
        let (at_least, standard_deviation) = (report.at_least(), report.standard_deviation());
        let outcomes = report.outcomes.into_iter().enumerate().map(|(index, (value, probability))| Chance {
            value: Value(value),
            probability: Number(probability),
            at_least: at_least.get(index).copied(),
        });
        Odds {
            outcomes: outcomes.collect(),
            failures: report
                .failures
                .into_iter()
                .map(|(fault, chance)| (Message::new(&fault.explained(sources), sources), Number(chance)))
                .collect(),
            remainder: Number(report.remainder),
            lower_bounds: report.lower_bounds,
            samples: report.samples,
            margin: report.samples.map(odds::margin),
            mean: report.mean.map(Number),
            standard_deviation,
        }
    }
}
