//! `tables`: chance without dice, and looking into tables.

use super::dice::roll_afresh;
use crate::chance::Source;
use crate::diagnostic::Diagnostic;
use crate::eval::{Arguments, Machine, Native, Outcome, Weights};
use crate::number::Number;
use crate::value::{Record, Value};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

pub fn find(name: &str) -> Option<Native> {
    Some(match name {
        "pick" => pick,
        "shuffle" => |machine, given| {
            let (items, length) = machine.indexable(given.take(0), "`shuffle` needs")?;
            machine.draw_items(
                &items,
                &length,
                usize::try_from(&length).or(Err(crate::value::too_many_items()))?,
            )
        },
        "chance" => chance,
        "draw" => draw,
        "rows" => rows,
        "data" => |machine, given| {
            let arguments = given.values.drain(1..).collect();
            let Value::Closure(closure) = &given.values[0] else {
                return Err(given.wrong(0, "a printed table"));
            };
            machine.table_data(
                closure,
                closure.code.table().ok_or_else(|| given.wrong(0, "a printed table"))?,
                arguments,
            )
        },
        "with-seed" => with_seed,
        "distribution" => distribution,
        _ => return None,
    })
}

pub fn rollable(given: &Arguments<'_>, index: usize) -> Outcome<Value> {
    match &given.values[index] {
        source if source.is_function() || matches!(source, Value::Dice(_)) => Ok(source.clone()),
        other => {
            let name = given.name();
            let error = Diagnostic::error(format!(
                "`{name}` needs a function, table or dice, but is given {}",
                other.described()
            ));
            Err(error
                .hint("leave off the table's `()`, or put braces round the expression: `{ encounter(22) }`")
                .into())
        }
    }
}

fn with_seed(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let (key, source) = (machine.identity(&given.values[0])?, rollable(given, 1)?);
    let seed = Rc::new(RefCell::new(Source::seeded(&key)));
    let result = machine.with_seed(Some(seed.clone()), |machine| roll_afresh(machine, &source))?;
    // Left unrolled, the result's dice would take their numbers in whatever order they were read.
    let (mut waiting, mut seen): (Vec<&Value>, HashSet<usize>) = (vec![&result], HashSet::new());
    while let Some(value) = waiting.pop().filter(|_| Rc::strong_count(&seed) > 1) {
        machine.step()?;
        match value {
            Value::Dice(dice) if dice.seed.as_ref().is_some_and(|own| Rc::ptr_eq(own, &seed)) => {
                machine.dice_number(dice)?;
            }
            Value::Vector(vector) if seen.insert(Rc::as_ptr(vector).addr()) => {
                waiting.extend(vector.iter().rev())
            }
            Value::Record(record) if seen.insert(Rc::as_ptr(record).addr()) => {
                waiting.extend(record.values().rev())
            }
            Value::Dictionary(dictionary) if seen.insert(Rc::as_ptr(dictionary).addr()) => {
                waiting.extend(dictionary.values.iter().rev())
            }
            _ => {}
        }
    }
    Ok(result)
}

fn share(weight: UBig, total: &UBig) -> Value {
    Number::from(RBig::from_parts(weight.into(), total.clone())).into()
}

fn pick(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let (items, length) = machine.indexable(given.take(0), "`pick` needs")?;
    if length.is_zero() {
        return Err(Diagnostic::error("`pick` is given nothing to pick from")
            .hint("test the collection first with `?s`")
            .into());
    }
    let position = Number::from(machine.draw_between(&IBig::ONE, &length.into())?);
    Ok(machine.find_item(items, &position.into())?.unwrap_or_default())
}

fn chance(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let p = given.number(machine, 0)?;
    if p.is_negative() || p > Number::ONE {
        let error = Diagnostic::error(format!(
            "`chance` needs a probability from 0 to 1, but is given {}",
            given.values[0].brief()
        ));
        return Err(error.hint("write `chance(0.25)` for 25%, or `chance(1 / 6)` for 1 in 6").into());
    }
    let weights = Weights::new(&[p.clone(), Number::ONE.sub(&p)?])?;
    Ok(Value::from(machine.draw_row(&weights)? == Some(0)))
}

fn draw(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let (count, arguments): (usize, Vec<Value>) =
        (given.count(machine, 1)?, given.values.drain(2..).collect());
    if let Value::Closure(closure) = &given.values[0]
        && let Some(table) = closure.code.table()
    {
        return machine.draw_rows(closure, table, count, arguments);
    }
    if !arguments.is_empty() {
        return Err(given.wrong(0, "a table, when arguments follow the count,"));
    }
    let (items, length) = machine.indexable(given.take(0), "`draw` needs a table or")?;
    machine.draw_items(&items, &length, count)
}

fn rows(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let table = given.function(0)?;
    let call = &mut |machine: &mut Machine| -> Outcome<Value> {
        machine.call(&table, given.values[1..].iter().cloned())
    };
    let (mut odds, texts) =
        machine.with_row_numbers(call, false, |machine, run| machine.explore_or_fail(run))?;
    let rows = odds.weights_by_number(texts.len())?.into_iter().zip(texts);
    Ok(Value::vector(rows.map(|(weight, text)| {
        Record::of([("chance".into(), share(weight, &odds.total)), ("text".into(), Value::text(text))])
    })))
}

fn distribution(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let source = rollable(given, 0)?;
    let mut odds = machine.explore_or_fail(&mut |machine| {
        roll_afresh(machine, &source).and_then(|result| machine.freeze(result, false))
    })?;
    odds.sort();
    Ok(Value::vector(
        odds.outcomes.into_iter().map(|(value, weight)| Value::vector([value, share(weight, &odds.total)])),
    ))
}
