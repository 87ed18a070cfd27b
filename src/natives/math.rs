//! `math`: numbers, and totals of collections.

use crate::code::Arithmetic;
use crate::diagnostic::Diagnostic;
use crate::eval::{Arguments, Machine, Native, Outcome, endless, known_length};
use crate::number::{AngleUnit, Number};
use crate::value::{Cursor, Value};
use std::cmp::Ordering;

type Exact = Result<Number, Diagnostic>;

/// Roughly what a rounded result costs.
const STEPS_TO_APPROXIMATE: u64 = 200;

pub fn find(name: &str) -> Option<Native> {
    Some(match name {
        "abs" => |machine, given| Ok(given.number(machine, 0)?.abs().into()),
        "floor" => |machine, given| Ok(given.number(machine, 0)?.floor().into()),
        "ceil" => |machine, given| Ok(given.number(machine, 0)?.ceil().into()),
        "trunc" => |machine, given| Ok(given.number(machine, 0)?.trunc().into()),
        "round" => |machine, given| {
            Ok(given
                .number(machine, 0)?
                .round_places(given.integer(machine, 1, -1_000_000..=1_000_000)?)?
                .into())
        },
        "sqrt" => |machine, given| approximate(machine, given, Number::sqrt),
        "exp" => |machine, given| approximate(machine, given, Number::exp),
        "ln" => |machine, given| approximate(machine, given, Number::ln),
        "sin" => |machine, given| of_angle(machine, given, Number::sin),
        "cos" => |machine, given| of_angle(machine, given, Number::cos),
        "tan" => |machine, given| of_angle(machine, given, Number::tan),
        "arc-tan" => |machine, given| {
            let (y, x) = (given.number(machine, 0)?, given.number(machine, 1)?);
            Ok(y.arc_tan(&x, units(given, 2)?, accuracy(machine, given, 3)?)?.into())
        },
        "pi" => |machine, given| Ok(Number::pi(accuracy(machine, given, 0)?).into()),
        "golden-ratio" => |machine, given| Ok(Number::golden_ratio(accuracy(machine, given, 0)?).into()),
        "gcd" => |machine, given| combine(machine, given, Number::ZERO, Number::gcd),
        "lcm" => |machine, given| combine(machine, given, Number::ONE, Number::lcm),
        "factorial" => |machine, given| given.number(machine, 0).and_then(|n| costly(machine, n.factorial())),
        "fibonacci" => |machine, given| given.number(machine, 0).and_then(|n| costly(machine, n.fibonacci())),
        "binomial" => |machine, given| {
            let result = given.number(machine, 0)?.binomial(&given.number(machine, 1)?);
            costly(machine, result)
        },
        "prime" => |machine, given| {
            let position = given.count(machine, 0)? as u64;
            let prime = Number::nth_prime(position)?;
            machine.spend(position).map(|()| Value::Int(prime as i64))
        },
        "next-prime" => |machine, given| {
            let prime = Number::next_prime(given.integer(machine, 0, 0..=1 << 62)? as u64);
            machine.spend(40).map(|()| Value::Int(prime as i64))
        },
        "sum" => |machine, given| Ok(count_and_sum(machine, given)?.1.into()),
        "mean" => |machine, given| match count_and_sum(machine, given)? {
            (count, _) if count.is_zero() => Err(empty(given).into()),
            (count, sum) => Ok(sum.div(&count)?.into()),
        },
        "product" => |machine, given| {
            let items = given.items(0)?;
            reduce(machine, items, Number::ONE, Number::mul)
        },
        "min" => |machine, given| extreme(machine, given, Ordering::Less),
        "max" => |machine, given| extreme(machine, given, Ordering::Greater),
        "random" => random,
        _ => return None,
    })
}

fn costly(machine: &mut Machine, result: Exact) -> Outcome<Value> {
    let number = result?;
    machine.spend_on_number(&number).map(|()| number.into())
}

/// Precision stops at 15 digits, whatever is asked.
fn accuracy(machine: &mut Machine, given: &Arguments<'_>, index: usize) -> Outcome<u32> {
    machine.spend(STEPS_TO_APPROXIMATE)?;
    Ok(given.integer(machine, index, 1..=1_000_000)?.min(15) as u32)
}

fn units(given: &Arguments<'_>, index: usize) -> Outcome<AngleUnit> {
    match &given.values[index] {
        Value::Text(name) if name.as_str() == "degrees" => Ok(AngleUnit::Degrees),
        Value::Text(name) if name.as_str() == "radians" => Ok(AngleUnit::Radians),
        Value::Text(name) if name.as_str() == "gradians" => Ok(AngleUnit::Gradians),
        _ => Err(given.wrong(index, "`\"degrees\"`, `\"radians\"` or `\"gradians\"`")),
    }
}

fn approximate(
    machine: &mut Machine,
    given: &Arguments<'_>,
    function: fn(&Number, u32) -> Exact,
) -> Outcome<Value> {
    let result = function(&given.number(machine, 0)?, accuracy(machine, given, 1)?);
    costly(machine, result)
}

fn of_angle(
    machine: &mut Machine,
    given: &Arguments<'_>,
    function: fn(&Number, AngleUnit, u32) -> Exact,
) -> Outcome<Value> {
    Ok(function(&given.number(machine, 0)?, units(given, 1)?, accuracy(machine, given, 2)?)?.into())
}

/// The items of a lone collection, or else the arguments themselves.
fn several(given: &mut Arguments<'_>) -> Outcome<Cursor> {
    if !matches!(given.values.as_slice(), [only] if only.is_collection()) {
        let all = Value::vector(given.values.drain(..));
        given.values.push(all);
    }
    given.items(0)
}

fn combine(
    machine: &mut Machine,
    given: &mut Arguments<'_>,
    start: Number,
    function: fn(&Number, &Number) -> Exact,
) -> Outcome<Value> {
    reduce(machine, several(given)?, start, function)
}

fn reduce(
    machine: &mut Machine,
    items: Cursor,
    mut so_far: Number,
    function: fn(&Number, &Number) -> Exact,
) -> Outcome<Value> {
    known_length(&items)?;
    machine.walk(items, |machine, item| {
        so_far = function(&so_far, &machine.number_of(&item)?)?;
        machine.spend_on_number(&so_far)
    })?;
    Ok(so_far.into())
}

fn count_and_sum(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<(Number, Number)> {
    if let Value::Range(range) = &given.values[0] {
        let count = range.length()?.ok_or_else(endless)?;
        let middle = range.low.add(&count.sub(&Number::ONE)?.div(&Number::Small(2))?)?;
        return Ok((count.clone(), middle.mul(&count)?));
    }
    let (mut count, mut sum) = (0, Number::ZERO);
    machine.walk(given.items(0)?, |machine, item| {
        let number = machine.number_of(&item)?;
        (count, sum) = (count + 1, machine.exact_arithmetic(Arithmetic::Add, &sum, &number)?);
        Ok(())
    })?;
    Ok((Number::Small(count), sum))
}

fn empty(given: &Arguments<'_>) -> Diagnostic {
    Diagnostic::error(format!("an empty collection has no `{}`", given.name()))
        .hint("test it first with `?s`")
}

fn extreme(machine: &mut Machine, given: &mut Arguments<'_>, wanted: Ordering) -> Outcome<Value> {
    match given.values.as_slice() {
        [Value::Range(range)] if !range.is_empty() => {
            let steps = range.length()?.ok_or_else(endless)?.sub(&Number::ONE)?;
            return Ok(if wanted.is_lt() { range.low.clone() } else { range.low.add(&steps)? }.into());
        }
        [only] if !only.is_collection() && !only.is_number() => {
            return Err(given.wrong(0, "a collection or several values"));
        }
        _ => {}
    }
    let mut best: Option<Value> = None;
    machine.walk(several(given)?, |machine, item| {
        let item = machine.settle(item)?;
        if best.as_ref().map_or(Ok(wanted), |best| machine.order(&item, best))? == wanted {
            best = Some(item);
        }
        Ok(())
    })?;
    Ok(best.ok_or_else(|| empty(given))?)
}

fn random(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let (low, high) = match &given.values[0] {
        Value::Range(range) => (range.low.clone(), range.high.clone().ok_or_else(endless)?),
        Value::Vector(ends) if ends.len() == 2 => {
            let ends = ends.iter().map(|end| machine.number_of(end)).collect::<Outcome<Vec<Number>>>()?;
            (ends[0].clone(), ends[1].clone())
        }
        count if count.is_number() => (Number::ZERO, machine.number_of(count)?.trunc().sub(&Number::ONE)?),
        _ => return Err(given.wrong(0, "a range, a pair `<low, high>` or a number")),
    };
    let [low, high] = [low, high].map(|end| end.trunc().integer().unwrap_or_default());
    if low > high {
        let error =
            Diagnostic::error(format!("`random` has no number to give for {}", given.values[0].brief()));
        return Err(error.hint("put the lower end first, as in `random(1..6)`").into());
    }
    let drawn = Number::from(machine.draw_between(&low, &high)?);
    costly(machine, Ok(drawn))
}
