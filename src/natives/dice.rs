//! `dice`: rolling dice again, and asking about them.

use crate::diagnostic::Diagnostic;
use crate::dice::{self, Dice};
use crate::eval::explore::{USUAL_BUDGET, too_much_work};
use crate::eval::{Arguments, Machine, Native, Outcome};
use crate::number::Number;
use crate::text::check_length;
use crate::value::Value;

pub fn find(name: &str) -> Option<Native> {
    Some(match name {
        "roll" => |machine, given| match &given.values[0] {
            source if source.is_number() || source.is_function() => {
                roll_afresh(machine, source).and_then(|result| machine.settle(result))
            }
            Value::Text(_) => Err(Diagnostic::error(format!(
                "`roll` needs dice, but is given {}",
                given.values[0].described()
            ))
            .hint("leave out the quotes, or read dice from text with `dice:parse(s)`")
            .into()),
            _ => Err(given.wrong(0, "dice, a number, a table or a function")),
        },
        "notation" => |machine, given| {
            Ok(Value::text(match form(machine, given)? {
                Ok(dice) => dice.to_string(),
                Err(number) => number.to_string(),
            }))
        },
        "min" => |machine, given| bound(machine, given, Dice::min),
        "max" => |machine, given| bound(machine, given, Dice::max),
        "mean" => |machine, given| match form(machine, given)? {
            Ok(dice) => {
                let mean = machine
                    .within_budget(USUAL_BUDGET, |machine| machine.metered(|meter| dice.mean(meter)))?;
                Ok(mean.ok_or_else(too_much_work)?.into())
            }
            Err(number) => Ok(number.into()),
        },
        "pool" => |machine, given| {
            let dice = form(machine, given)?.map_err(|_| given.wrong(0, "dice"))?;
            Ok(Value::vector(machine.roll_pool(&dice)?.into_iter().map(Value::from)))
        },
        "parse" => |machine, given| {
            let dice = dice::parse(given.text(machine, 0)?.as_str())?;
            Ok(machine.dice_value(dice, given.site))
        },
        "roll-in" => roll_in,
        _ => return None,
    })
}

/// A new roll of dice, or a new result of a function or table. Anything else is itself.
pub fn roll_afresh(machine: &mut Machine, source: &Value) -> Outcome<Value> {
    match source {
        Value::Dice(dice) => {
            machine.dice_form(dice).and_then(|dice| machine.roll_dice(dice)).map(Value::from)
        }
        _ if source.is_function() => machine.call(source, []),
        _ => Ok(source.clone()),
    }
}

/// The dice given, or else the plain number.
fn form(machine: &mut Machine, given: &Arguments<'_>) -> Outcome<Result<Dice, Number>> {
    match &given.values[0] {
        Value::Dice(dice) => Ok(Ok(machine.dice_form(dice)?.clone())),
        other => other.known_number().map(Err).ok_or_else(|| given.wrong(0, "dice")),
    }
}

fn bound(
    machine: &mut Machine,
    given: &Arguments<'_>,
    of: fn(&Dice) -> Result<Option<Number>, Diagnostic>,
) -> Outcome<Value> {
    let bound = form(machine, given)?.map_or_else(|number| Ok(Some(number)), |dice| of(&dice))?;
    Ok(bound.map_or(Value::Nothing, Value::from))
}

fn roll_in(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let prose = given.text(machine, 0)?;
    let (prose, mut rolled, mut done) = (prose.as_str(), String::new(), 0);
    machine.spend(prose.len() as u64 / 4)?;
    for (written, dice) in dice::find_in_prose(prose) {
        rolled += &format!(
            "{}{} ({})",
            &prose[done..written.start],
            machine.roll_dice(&dice)?,
            &prose[written.clone()]
        );
        done = written.end;
        check_length(rolled.len() + prose.len() - done)?;
    }
    Ok(Value::text(rolled + &prose[done..]))
}
