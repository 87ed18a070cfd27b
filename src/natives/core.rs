//! `core`: collections in general, records and errors.

use crate::code::Name;
use crate::diagnostic::Diagnostic;
use crate::eval::{Arguments, Machine, Native, Outcome, Reason};
use crate::library;
use crate::value::{ByIdentity, Cursor, Derived, Dictionary, Form, Link, Record, Stream, Thunk, Value};
use indexmap::IndexMap;
use std::cmp::Ordering;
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
                matches!(machine.set_of(given.values.drain(..))?, Value::Set(set) if set.len() == count),
            ))
        },
        "build-list" => {
            |_, given| Ok(Value::Stream(Stream::of(given.values.drain(..), Stream::new(Link::End))))
        }
        "build-vector" => |_, given| Ok(Value::vector(given.values.drain(..))),
        "build-set" => |machine, given| machine.set_of(given.values.drain(..)),
        "fold" => |machine, given| machine.fold(Some(given.take(0)), &given.function(1)?, given.take(2)),
        "type-of" => |_, given| Ok(Value::text(given.values[0].kind())),
        "text" => |machine, given| machine.shown(&given.values[0]).map(Value::Text),
        "get" => |machine, given| {
            Ok(machine.find_item(given.take(0), &given.values[1])?.unwrap_or_else(|| given.take(2)))
        },
        "keys" => |_, given| match &given.values[0] {
            Value::Dictionary(dictionary) => Ok(Value::Vector(dictionary.keys.members.clone())),
            _ => Ok(Value::vector(fields(given)?.keys().map(Value::text))),
        },
        "values" => |_, given| match &given.values[0] {
            Value::Dictionary(dictionary) => Ok(Value::Vector(dictionary.values.clone())),
            _ => Ok(Value::vector(fields(given)?.values().cloned())),
        },
        "update" => |_, given| Ok(record(given, 0)?.merge(&*record(given, 1)?, false)?),
        "has?" => |machine, given| match &given.values[0] {
            Value::Dictionary(_) => machine.contains(given.take(0), &given.values[1]).map(Value::from),
            _ => Ok(Value::from(fields(given)?.get(given.text(machine, 1)?.as_str())?.is_some())),
        },
        "dictionary" => |machine, given| {
            let mut entries = ByIdentity::default();
            for (key, value) in pairs(machine, given)? {
                let (identity, key) = machine.key(key)?;
                entries.insert(identity, (key, value));
            }
            Ok(Value::Dictionary(Rc::new(Dictionary::new(entries))))
        },
        "record" => |machine, given| {
            let fields = pairs(machine, given)?
                .into_iter()
                .map(|(key, value)| Ok((machine.field_name(&key)?.as_str().into(), value)));
            Ok(Record::of(fields.collect::<Outcome<IndexMap<Name, Value>>>()?))
        },
        "put" => |machine, given| machine.put(given.take(0), given.take(1), Some(given.take(2)), "put"),
        "remove" => |machine, given| machine.put(given.take(0), given.take(1), None, "remove"),
        "all-increasing" => |machine, given| in_order(machine, given, Ordering::is_le),
        "all-strictly-increasing" => |machine, given| in_order(machine, given, Ordering::is_lt),
        "all-decreasing" => |machine, given| in_order(machine, given, Ordering::is_ge),
        "all-strictly-decreasing" => |machine, given| in_order(machine, given, Ordering::is_gt),
        "compose-functions" => |_, given| composed(given, given.values.len()),
        "build-map" => |machine, given| match given.values.len() - 1 {
            last if given.values[last].is_function() => {
                let map =
                    machine.library_value(library::find(None, "map").expect("the library has this name"))?;
                let form =
                    Form::Partial { open: [false, true].into(), open_ended: false, options: [].into() };
                Ok(Derived::of(form, vec![map, composed(given, last + 1)?]))
            }
            0 => Err(given.wrong(0, "a function")),
            last => {
                machine.map_or_filter(Form::MapPipeline, composed(given, last)?, given.take(last), given.site)
            }
        },
        "build-filter" => build_filter,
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

fn fields(given: &Arguments<'_>) -> Outcome<Rc<Record>> {
    record(given, 0).map_err(|_| given.wrong(0, "a record or dictionary"))
}

/// The `<key, value>` pairs of the first argument, or those of a record or dictionary.
fn pairs(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Vec<(Value, Value)>> {
    match &given.values[0] {
        Value::Record(record) => {
            return Ok(record.fields().map(|(key, value)| (Value::text(key), value.clone())).collect());
        }
        Value::Dictionary(dictionary) => {
            return Ok(dictionary.pairs().map(|(key, value)| (key.clone(), value.clone())).collect());
        }
        _ => {}
    }
    let items = given.all_items(machine, 0)?;
    let pair = |item: Value| match machine.take_apart(item.clone(), 2) {
        Ok(Value::Vector(pair)) => Ok((pair[0].clone(), pair[1].clone())),
        Err(stop) if !matches!(*stop.0, Reason::Error(_)) || matches!(item, Value::Stream(_)) => Err(stop),
        _ => {
            let error = Diagnostic::error(format!(
                "`{}` needs pairs of a key and a value, but one item is {}",
                given.name(),
                item.described()
            ));
            Err(error
                .hint("write `< <\"a\", 1>, <\"b\", 2> >`, or pair two collections with `keys Z values`")
                .into())
        }
    };
    items.into_iter().map(pair).collect()
}

fn in_order(machine: &mut Machine, given: &Arguments<'_>, holds: fn(Ordering) -> bool) -> Outcome<Value> {
    for pair in given.values.windows(2) {
        if !holds(machine.order(&pair[0], &pair[1])?) {
            return Ok(Value::False);
        }
    }
    Ok(Value::True)
}

/// The first `count` arguments as one function. The last is applied first.
fn composed(given: &Arguments<'_>, count: usize) -> Outcome<Value> {
    (1..count).try_fold(given.function(0)?, |outer, index| {
        Ok(Derived::of(Form::Compose, vec![outer, given.function(index)?]))
    })
}

/// An item must pass every test, and meets them from the left.
fn build_filter(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let last = given.values.len() - 1;
    if given.values[last].is_function() {
        let itself =
            machine.library_value(library::find(None, "build-filter").expect("the library has this name"))?;
        let open = (0..=last + 1).map(|index| index > last).collect();
        let form = Form::Partial { open, open_ended: false, options: [].into() };
        return Ok(Derived::of(form, [itself].into_iter().chain(given.values.drain(..)).collect()));
    }
    let items = given.take(last);
    (0..last).try_fold(items, |items, index| {
        machine.map_or_filter(Form::FilterPipeline, given.function(index)?, items, given.site)
    })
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
