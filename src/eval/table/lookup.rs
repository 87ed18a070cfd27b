//! Matching a total against a table's keys.

use crate::code::{Choice, Lookup, Table};
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Remedy;
use crate::diagnostic::{excerpt, is_near_miss};
use crate::eval::names::memory::Remembered;
use crate::eval::{Frame, Machine, Outcome, Weights};
use crate::number::Number;
use crate::value::Value;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::rc::Rc;

/// A lookup's keys, evaluated.
pub struct Keys {
    /// Numbers and ranges.
    spans: Vec<Interval>,
    /// `spans` is in ascending order with no overlaps, so it can be searched by halves.
    is_sorted: bool,
    others: Vec<(Value, usize)>,
    /// The first row for each of `others`, if they never change and are all text.
    by_text: Option<FxHashMap<Box<str>, usize>>,
    /// The ways that the total can come to each row, once they are known, if it is always the same dice.
    pub weights: OnceCell<Rc<Weights>>,
}

/// An open end is `None`.
struct Interval {
    low: Option<Number>,
    high: Option<Number>,
    row: usize,
}

impl Interval {
    fn starts_after(&self, total: &Number) -> bool {
        self.low.as_ref().is_some_and(|low| low > total)
    }

    fn ends_before(&self, total: &Number) -> bool {
        self.high.as_ref().is_some_and(|high| high < total)
    }
}

impl Keys {
    fn find(&self, total: &Number) -> Option<usize> {
        let first =
            if self.is_sorted { self.spans.partition_point(|span| span.ends_before(total)) } else { 0 };
        let mut candidates = self.spans[first..].iter().take(if self.is_sorted { 1 } else { usize::MAX });
        candidates.find(|span| !span.starts_after(total) && !span.ends_before(total)).map(|span| span.row)
    }

    /// The row of the lowest or highest key, if `total` lies beyond it.
    fn end_row(&self, total: &Number) -> Option<usize> {
        let spans = self.spans.iter();
        let end = match (
            spans.clone().all(|span| span.starts_after(total)),
            spans.clone().all(|span| span.ends_before(total)),
        ) {
            (true, _) => spans.min_by_key(|span| &span.low),
            (_, true) => spans.rev().max_by_key(|span| &span.high),
            _ => None,
        };
        end.map(|span| span.row)
    }
}

impl Machine<'_> {
    fn keys(&mut self, lookup: &Lookup, frame: &Frame<'_>) -> Outcome<Rc<Keys>> {
        if let Some(Remembered::Keys(keys)) = self.memory.remembered.get(&lookup.id) {
            return Ok(keys.clone());
        }
        let moment = self.outside.now();
        let (mut spans, mut others): (Vec<Interval>, Vec<(Value, usize)>) = Default::default();
        self.spend(lookup.keys.len() as u64)?;
        for key in &lookup.keys {
            let row = key.row;
            if key.up_to {
                spans.push(Interval { low: None, high: Some(self.number(&key.value, frame)?), row });
                continue;
            }
            let value = self.settled(&key.value.node, frame)?;
            match (value.known_number(), &value) {
                (Some(number), _) => {
                    spans.push(Interval { low: Some(number.clone()), high: Some(number), row })
                }
                (_, Value::Range(range)) if range.is_empty() => {}
                (_, Value::Range(range)) => {
                    spans.push(Interval { low: Some(range.low.clone()), high: range.high.clone(), row })
                }
                _ => others.push((value, row)),
            }
        }
        let constant = lookup.closed && self.outside.is_untouched_since(moment);
        let is_sorted = constant && sort_if_apart(&mut spans);
        let texts = others.iter().rev().map(|(key, row)| Some((key.as_str()?.into(), *row)));
        let by_text = constant.then(|| texts.collect()).flatten();
        let keys = Rc::new(Keys { spans, is_sorted, others, by_text, weights: OnceCell::new() });
        if constant {
            self.memory.remembered.insert(lookup.id, Remembered::Keys(keys.clone()));
        }
        Ok(keys)
    }

    /// The row for a total. Past either end it is the end row, unless the total is from `bare` dice.
    pub fn look_up(
        &mut self,
        table: &Table,
        lookup: &Lookup,
        total: &Value,
        bare: bool,
        frame: &Frame<'_>,
    ) -> Outcome<usize> {
        let keys = self.keys(lookup, frame)?;
        if total.is_function() {
            return Err(crate::eval::text::show::unusable(total, "looked up").at(lookup.total.span).into());
        }
        let number = total.known_number();
        let mut found = number.as_ref().and_then(|number| keys.find(number));
        if let (Some(by_text), Some(text)) = (&keys.by_text, total.as_str()) {
            found = by_text.get(text).copied();
        }
        for (key, row) in if keys.by_text.is_some() { &[][..] } else { &keys.others } {
            if key.as_bool().is_some() && total.as_bool().is_none() {
                let error = Diagnostic::error(format!(
                    "this key is a test, but the table looks up {}",
                    total.described()
                ))
                .at(table.rows[*row].span);
                return Err(error
                    .hint("write a range such as `(20..)`, or use a condition list without `table`")
                    .into());
            }
            if found.is_none()
                && number.is_none()
                && self.matches(key, total).map_err(|stop| stop.at(lookup.total.span))?
            {
                found = Some(*row);
            }
        }
        if found.is_none() {
            self.refuse_near_miss(table, &keys, total)?;
        }
        let end_row = || -> Option<usize> { keys.end_row(number.as_ref()?).filter(|_| !bare) };
        Ok(found
            .or(table.fallback())
            .or_else(end_row)
            .ok_or_else(|| no_row(table, total, &keys).at(lookup.total.span))?)
    }

    /// Fails if a key would have matched but for a slip, which `( )` or an end row would hide.
    fn refuse_near_miss(&mut self, table: &Table, keys: &Keys, total: &Value) -> Outcome<()> {
        let near_miss = |row: usize, hint: &str| -> Outcome<()> {
            Err(no_row_for(table, total)
                .related(table.rows[row].span, "this key nearly matches")
                .hint(hint)
                .into())
        };
        let number_in = |value: &Value| -> Option<Number> {
            if let Value::Text(text) = value { Number::parse(text.as_str()).ok()? } else { None }
        };
        if let Some(row) = number_in(total).and_then(|number| keys.find(&number)) {
            return near_miss(
                row,
                "it is text, and the key is a number; `parse-number(s)` reads a number from text",
            );
        }
        for (key, row) in keys.others.iter().filter(|_| total.is_number() || matches!(total, Value::Text(_)))
        {
            if total.is_number() && number_in(key) == total.known_number() {
                return near_miss(*row, "the key is text, so take off its quotes");
            }
            if let (Value::Text(key), Value::Text(written)) = (key, total)
                && is_near_miss(written.as_str(), key.as_str())
            {
                return near_miss(
                    *row,
                    &format!(
                        "did you mean `{}`? Text must match exactly; `lower(s)` evens out case",
                        excerpt(key.as_str())
                    ),
                );
            }
            let items: Vec<Value> = match key {
                Value::Vector(vector) => vector.iter().cloned().collect(),
                Value::Set(set) => set.members.iter().cloned().collect(),
                _ => continue,
            };
            for item in &items {
                if self.matches(item, total)? {
                    return near_miss(
                        *row,
                        "several keys have only commas between them: `(\"bog\", \"fen\")`",
                    );
                }
            }
        }
        Ok(())
    }

    /// Whether a key fits: a range spans a number, and a vector matches item by item.
    pub fn matches(&mut self, key: &Value, total: &Value) -> Outcome<bool> {
        match (key, total) {
            (Value::Range(range), _) if total.is_number() => Ok(range.spans(&self.number_of(total)?)),
            (Value::Vector(keys), Value::Vector(totals)) if keys.len() == totals.len() => {
                for (key, total) in keys.iter().zip(totals.iter()) {
                    if !self.with_room(|machine| machine.matches(key, total))? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            _ => self.equal(key, total),
        }
    }
}

/// Sorts the spans if none overlaps another. Otherwise their order decides, and stays.
fn sort_if_apart(spans: &mut [Interval]) -> bool {
    let mut sorted: Vec<&Interval> = spans.iter().collect();
    sorted.sort_by_key(|span| &span.low);
    let apart =
        sorted.windows(2).all(|pair| pair[1].low.as_ref().is_some_and(|low| pair[0].ends_before(low)));
    if apart {
        spans.sort_by(|left, right| left.low.cmp(&right.low));
    }
    apart
}

pub fn no_row_for(table: &Table, total: &Value) -> Diagnostic {
    Diagnostic::error(format!("{} has no row for {}", table.subject(), total.brief())).code(Code::Gap)
}

fn no_row(table: &Table, total: &Value, keys: &Keys) -> Diagnostic {
    let error = match table.printed {
        Some(_) if matches!(table.choice, Choice::Data { .. }) => {
            no_row_for(table, total).hint("add a row for it")
        }
        Some(_) => no_row_for(table, total).hint("add a row for it").remedy(Remedy::Check),
        None => {
            no_row_for(table, total).hint("add a row for it, or a last row `( ) : …` for everything else")
        }
    };
    let Value::Text(written) = total else { return error };
    let texts = keys
        .others
        .iter()
        .filter_map(|(key, _)| if let Value::Text(text) = key { Some(text.as_str()) } else { None });
    error.did_you_mean(written.as_str(), texts)
}
