//! `core`: collections in general, records and errors.

use crate::diagnostic::Diagnostic;
use crate::eval::{Arguments, Machine, Native, Outcome};
use crate::value::{Cursor, Link, Record, Set, Stream, Thunk, Value};
use std::rc::Rc;

pub fn find(name: &str) -> Option<Native> {
    Some(match name {
        "length" => |machine, given| Ok(machine.length(given.take(0))?.into()),
        "range" => range,
        "upfrom" => |machine, given| {
            let next = given.number(machine, 0)?;
            lazy(machine, Thunk::Items(Cursor::Counting { next, last: None, down: false }))
        },
        "list-cons" => list_cons,
        "consolidate" => |machine, given| {
            let root = given.take(0);
            given.values.drain(1..).try_fold(root, |so_far, item| machine.prepend(item, so_far))
        },
        "map" => |machine, given| {
            lazy(
                machine,
                Thunk::Map {
                    function: given.function(0)?,
                    items: given.items(1)?,
                    span: given.site,
                    walked: false,
                },
            )
        },
        "filter" => |machine, given| {
            lazy(
                machine,
                Thunk::Filter { test: given.function(0)?, items: given.items(1)?, span: given.site },
            )
        },
        "all-true" => |_, given| Ok(Value::from(!truths(given)?.contains(&false))),
        "any-true" => |_, given| Ok(Value::from(truths(given)?.contains(&true))),
        "all-equal" => all_equal,
        "all-unique" => |machine, given| {
            let count = given.values.len();
            Ok(Value::from(
                matches!(machine.set_of(Set::default(), given.values.drain(..))?, Value::Set(set) if set.members.len() == count),
            ))
        },
        "build-list" => {
            |_, given| Ok(Value::Stream(Stream::of(given.values.drain(..), Stream::new(Link::End))))
        }
        "build-vector" => |_, given| Ok(Value::vector(given.values.drain(..))),
        "build-set" => |machine, given| machine.set_of(Set::default(), given.values.drain(..)),
        "fold" => |machine, given| machine.fold(Some(given.take(0)), &given.function(1)?, given.take(2)),
        "type-of" => |_, given| Ok(Value::text(given.values[0].kind())),
        "text" => |machine, given| machine.shown(&given.values[0]).map(Value::Text),
        "get" => |machine, given| {
            Ok(machine.find_item(given.take(0), &given.values[1])?.unwrap_or_else(|| given.take(2)))
        },
        "keys" => |_, given| Ok(Value::vector(record(given, 0)?.keys.iter().map(|key| Value::text(&**key)))),
        "values" => |_, given| Ok(Value::vector(record(given, 0)?.values.iter().cloned())),
        "update" => |_, given| Ok(record(given, 0)?.merge(&*record(given, 1)?, false)?),
        "has?" => |machine, given| {
            Ok(Value::from(record(given, 0)?.get(given.text(machine, 1)?.as_str())?.is_some()))
        },
        "error" => {
            |machine, given| Err(Diagnostic::error(machine.text_of(&given.values[0])?.as_str()).into())
        }
        _ => return None,
    })
}

fn lazy(machine: &mut Machine, thunk: Thunk) -> Outcome<Value> {
    Ok(Value::Stream(machine.lazy(thunk)))
}

fn record(given: &Arguments<'_>, index: usize) -> Outcome<Rc<Record>> {
    match &given.values[index] {
        Value::Record(record) => Ok(record.clone()),
        _ => Err(given.wrong(index, "a record")),
    }
}

fn range(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let (next, last) = (given.number(machine, 0)?, given.number(machine, 1)?);
    lazy(machine, Thunk::Items(Cursor::Counting { down: last < next, next, last: Some(last) }))
}

fn list_cons(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let mut joined = Stream::new(Link::End);
    for index in (0..given.values.len()).rev() {
        joined = machine.lazy(Thunk::Join(given.items(index)?, joined));
    }
    Ok(Value::Stream(joined))
}

fn truths(given: &Arguments<'_>) -> Outcome<Vec<bool>> {
    let truth = |(index, value): (usize, &Value)| -> Outcome<bool> {
        value.as_bool().ok_or_else(|| given.wrong(index, "true or false"))
    };
    given.values.iter().enumerate().map(truth).collect()
}

fn all_equal(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    for pair in given.values.windows(2) {
        if !machine.equal(&pair[0], &pair[1])? {
            return Ok(Value::False);
        }
    }
    Ok(Value::True)
}
