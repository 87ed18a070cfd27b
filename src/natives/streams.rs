//! `streams`: taking collections apart, searching and sorting them.

use super::dice::roll_afresh;
use crate::eval::{Arguments, Machine, Native, Outcome, endless, known_length};
use crate::value::{Cursor, Value, check_items};
use indexmap::IndexMap;
use std::rc::Rc;
use unicode_segmentation::UnicodeSegmentation;

pub fn find(name: &str) -> Option<Native> {
    Some(match name {
        "last" => last,
        "take" => take,
        "drop" => drop_items,
        "vector" => |machine, given| items_or_characters(machine, given, usize::MAX).map(Value::vector),
        "reverse" => reverse,
        "sort" => |machine, given| {
            let items = given.all_items(machine, 0)?;
            let keys =
                items.iter().map(|item| machine.settle(item.clone())).collect::<Outcome<Vec<Value>>>()?;
            sorted(machine, &keys, &keys)
        },
        "sort-by" => |machine, given| {
            let (key, items) = (given.function(0)?, given.all_items(machine, 1)?);
            let keys = items
                .iter()
                .map(|item| machine.call(&key, [item.clone()]).and_then(|key| machine.settle(key)))
                .collect::<Outcome<Vec<Value>>>()?;
            sorted(machine, &keys, &items)
        },
        "unique" => |machine, given| Ok(Value::vector(tally(machine, given)?.map(|(item, _)| item))),
        "tally" => |machine, given| {
            Ok(Value::vector(
                tally(machine, given)?.map(|(item, count)| Value::vector([item, Value::count(count)])),
            ))
        },
        "flatten" => |machine, given| {
            let mut flat: Vec<Value> = Vec::new();
            flatten(machine, given.items(0)?, &mut flat).map(|()| Value::vector(flat))
        },
        "index-of" => |machine, given| {
            Ok(machine.position_of(given.items(0)?, &given.values[1])?.map_or(Value::Nothing, Value::count))
        },
        "each" => |machine, given| {
            let function = given.function(0)?;
            machine.walk_without_limit(given.items(1)?, |machine, item| {
                machine.call(&function, [item]).and_then(|result| machine.discard(result))
            })?;
            Ok(Value::Nothing)
        },
        "find" => |machine, given| Ok(search(machine, given, true)?.0.unwrap_or_default()),
        "any?" => |machine, given| Ok(Value::from(search(machine, given, true)?.0.is_some())),
        "all?" => |machine, given| Ok(Value::from(search(machine, given, false)?.0.is_none())),
        "drop-while" => drop_while,
        "times" => |machine, given| times(machine, given).map(Value::vector),
        _ => return None,
    })
}

fn last(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    match &given.values[0] {
        number if number.is_number() => Ok(given.take(0)),
        Value::Text(_) | Value::Vector(_) | Value::Set(_) | Value::Range(_) => {
            let length = machine.length(given.values[0].clone())?;
            Ok(machine.find_item(given.take(0), &length.into())?.unwrap_or_default())
        }
        _ => {
            let mut last = Value::Nothing;
            machine.walk(given.items(0)?, |_, item| {
                last = item;
                Ok(())
            })?;
            Ok(last)
        }
    }
}

/// Up to `most` items of the first argument, which may be a string.
fn items_or_characters(machine: &mut Machine, given: &mut Arguments<'_>, most: usize) -> Outcome<Vec<Value>> {
    if let Value::Text(text) = &given.values[0] {
        machine.spend(text.bytes().min(most) as u64)?;
        check_items(if text.bytes().min(most) < 1 << 20 { 0 } else { text.characters().min(most) })?;
        return Ok(text.as_str().graphemes(true).take(most).map(Value::text).collect());
    }
    let mut items = given.items(0)?;
    if check_items(most).is_err() {
        return machine.collect(items);
    }
    std::iter::from_fn(|| machine.next(&mut items).transpose()).take(most).collect()
}

fn take(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let count = given.count(machine, 1)?;
    if Cursor::over(given.values[0].clone()).is_ok_and(|items| items.is_endless()) {
        check_items(count)?;
    }
    items_or_characters(machine, given, count).map(Value::vector)
}

fn drop_items(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let count = given.count(machine, 1)?;
    match &given.values[0] {
        Value::Range(range) => Ok(Value::Range(Rc::new(range.skip(&given.number(machine, 1)?)?))),
        subject if subject.is_collection() || matches!(subject, Value::Text(_)) => {
            machine.skip(given.take(0), count)
        }
        _ => Err(given.wrong(0, "a collection or string")),
    }
}

fn reverse(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    match given.values[0] {
        Value::Text(_) => {
            Ok(Value::text(given.text(machine, 0)?.as_str().graphemes(true).rev().collect::<String>()))
        }
        _ => Ok(Value::vector(given.all_items(machine, 0)?.into_iter().rev())),
    }
}

/// A stable merge sort. The standard library's cannot stop for an error or for Ctrl-C.
fn sorted(machine: &mut Machine, keys: &[Value], items: &[Value]) -> Outcome<Value> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    let (mut merged, mut width): (Vec<usize>, usize) = (Vec::with_capacity(keys.len()), 1);
    while width < keys.len() {
        for pair in order.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            while let (Some(&first), Some(&second)) = (left.first(), right.first()) {
                let side =
                    if machine.order(&keys[first], &keys[second])?.is_le() { &mut left } else { &mut right };
                merged.extend(side.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        std::mem::swap(&mut order, &mut merged);
        merged.clear();
        width *= 2;
    }
    Ok(Value::vector(order.into_iter().map(|index| items[index].clone())))
}

fn tally(
    machine: &mut Machine,
    given: &mut Arguments<'_>,
) -> Outcome<impl Iterator<Item = (Value, usize)> + use<>> {
    let (items, mut counts) = (given.items(0)?, IndexMap::<Rc<[u8]>, (Value, usize)>::new());
    known_length(&items)?;
    machine.walk(items, |machine, item| {
        machine.spend(4)?;
        counts.entry(machine.identity(&item)?).or_insert((item, 0)).1 += 1;
        Ok(())
    })?;
    Ok(counts.into_values())
}

fn flatten(machine: &mut Machine, items: Cursor, flat: &mut Vec<Value>) -> Outcome<()> {
    check_items(flat.len() + known_length(&items)?.unwrap_or(0))?;
    machine.walk(items, |machine, item| match Cursor::over(item) {
        Ok(inner) => machine.with_room(|machine| flatten(machine, inner, flat)),
        Err(single) => {
            flat.push(single);
            Ok(check_items(flat.len())?)
        }
    })
}

/// The first item for which the test gives `wanted`, how many came before it, and what comes after.
fn search(
    machine: &mut Machine,
    given: &mut Arguments<'_>,
    wanted: bool,
) -> Outcome<(Option<Value>, usize, Cursor)> {
    let (test, mut items, mut passed) = (given.function(0)?, given.items(1)?, 0);
    let is_endless = items.is_endless();
    loop {
        match machine.next(&mut items)? {
            Some(item) if machine.call_test(&test, item.clone())? != wanted => passed += 1,
            found => return Ok((found, passed, items)),
        }
        if is_endless && check_items(passed).is_err() {
            return Err(endless().note("its first 20 million items did not settle the matter").into());
        }
    }
}

fn drop_while(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let eager = Some(given.values[1].clone()).filter(|subject| !matches!(subject, Value::Stream(_)));
    let (first, passed, rest) = search(machine, given, false)?;
    if let Some(subject) = eager {
        return machine.skip(subject, passed);
    }
    let rest = Value::Stream(machine.stream_of(rest));
    first.map_or(Ok(rest.clone()), |first| machine.prepend(first, rest))
}

fn times(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Vec<Value>> {
    let (count, source) = (given.count(machine, 0)?, super::tables::rollable(given, 1)?);
    check_items(count)?;
    (0..count).map(|_| machine.step().and_then(|()| roll_afresh(machine, &source))).collect()
}
