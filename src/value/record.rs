//! Records: named fields, in order.

use super::{ByIdentity, Dictionary, Value};
use crate::code::Name;
use crate::diagnostic::{Diagnostic, excerpt, quoted_list};
use crate::source::slug;
use crate::stack;
use rpds::HashTrieMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::rc::Rc;

/// Up to this many fields, searching and copying them all costs less than an index.
const NARROW: usize = 64;

#[derive(Debug)]
pub struct Record {
    /// Shared by every record that one literal makes.
    keys: Rc<[Name]>,
    pub(super) values: Vec<Value>,
    /// Made when a wide record is first searched, and used from then on. A changed one has nothing else.
    pub(super) wide: OnceCell<Box<Wide>>,
}

#[derive(Clone, Debug)]
pub(super) struct Wide {
    pub fields: Rc<Dictionary>,
    /// The keys that have each loose form.
    loose: HashTrieMap<String, Vec<Name>>,
}

impl Drop for Record {
    fn drop(&mut self) {
        stack::drop_nested(std::mem::take(&mut self.values));
    }
}

/// The form in which a key matches loosely. `+1` and `-1` differ, and marks alone match nothing.
fn loose(key: &str) -> Option<String> {
    Some(slug(key)).filter(|slug| !slug.is_empty() && !key.starts_with(['+', '-']))
}

/// Most keys are one plain word, whose slug need not be made.
fn is_word(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

impl Wide {
    fn change_loose(&mut self, key: &str, change: impl FnOnce(&mut Vec<Name>)) {
        let Some(slug) = loose(key) else { return };
        let mut keys = self.loose.get(&slug).cloned().unwrap_or_default();
        change(&mut keys);
        if keys.is_empty() { _ = self.loose.remove_mut(&slug) } else { self.loose.insert_mut(slug, keys) }
    }

    fn into_record(self) -> Value {
        Value::Record(Rc::new(Record { keys: [].into(), values: Vec::new(), wide: Box::new(self).into() }))
    }
}

impl Record {
    #[inline]
    pub fn value(keys: Rc<[Name]>, values: Vec<Value>) -> Value {
        Value::Record(Rc::new(Record { keys, values, wide: OnceCell::new() }))
    }

    pub fn of(fields: impl IntoIterator<Item = (Name, Value)>) -> Value {
        let (keys, values): (Vec<Name>, Vec<Value>) = fields.into_iter().unzip();
        Record::value(keys.into(), values)
    }

    /// The same fields with other values.
    pub fn with_values(&self, values: Vec<Value>) -> Value {
        let is_listed = self.keys.len() == self.len();
        Record::value(
            if is_listed { self.keys.clone() } else { self.keys().map(Name::from).collect() },
            values,
        )
    }

    pub fn len(&self) -> usize {
        self.wide.get().map_or(self.keys.len(), |wide| wide.fields.values.len())
    }

    #[inline]
    fn field(&self, index: usize) -> (&str, &Value) {
        match self.wide.get().filter(|_| self.keys.is_empty()).map(|wide| &wide.fields) {
            Some(fields) => (fields.keys.members[index].as_str().unwrap_or_default(), &fields.values[index]),
            None => (&self.keys[index], &self.values[index]),
        }
    }

    pub fn fields(&self) -> impl DoubleEndedIterator<Item = (&str, &Value)> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.field(index))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        self.fields().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Value> + ExactSizeIterator {
        self.fields().map(|(_, value)| value)
    }

    fn indexed(&self) -> Option<&Wide> {
        let index = || {
            let fields =
                self.fields().map(|(key, value)| (key.as_bytes().into(), (Value::text(key), value.clone())));
            let fields = Rc::new(Dictionary::new(fields.collect::<ByIdentity<_>>()));
            let mut wide = Wide { fields, loose: HashTrieMap::new() };
            self.keys.iter().for_each(|key| wide.change_loose(key, |keys| keys.push(key.clone())));
            Box::new(wide)
        };
        if self.keys.len() > NARROW {
            Some(self.wide.get_or_init(index))
        } else {
            self.wide.get().map(|wide| &**wide)
        }
    }

    #[inline]
    fn exactly(&self, key: &str) -> Option<usize> {
        match self.indexed() {
            Some(wide) => wide.fields.keys.position(key.as_bytes()),
            None => self.keys.iter().position(|known| **known == *key),
        }
    }

    /// The field with just this key.
    pub fn get_exactly(&self, key: &str) -> Option<&Value> {
        self.exactly(key).map(|index| self.field(index).1)
    }

    /// The field with this key or, failing that, with the same slug.
    #[inline]
    pub fn get(&self, key: &str) -> Result<Option<&Value>, Diagnostic> {
        Ok(self.position(key)?.map(|index| self.field(index).1))
    }

    #[inline]
    fn position(&self, key: &str) -> Result<Option<usize>, Diagnostic> {
        self.exactly(key).map_or_else(|| self.loosely(key), |index| Ok(Some(index)))
    }

    fn loosely(&self, key: &str) -> Result<Option<usize>, Diagnostic> {
        let Some(wanted) = loose(key) else { return Ok(None) };
        let is_wanted = |known: &&Name| match is_word(known) {
            true => known.eq_ignore_ascii_case(&wanted),
            false => loose(known).as_ref() == Some(&wanted),
        };
        let matches: SmallVec<[&Name; 2]> = match self.indexed() {
            Some(wide) => wide.loose.get(&wanted).into_iter().flatten().collect(),
            None => self.keys.iter().filter(is_wanted).collect(),
        };
        if matches.len() > 1 {
            return Err(Diagnostic::error(format!(
                "`{}` could be any of the fields {}",
                excerpt(key),
                quoted_list(&matches)
            ))
            .hint(format!("give the exact key, as in `[\"{}\"]`", matches[0])));
        }
        Ok(matches.first().and_then(|key| self.exactly(key)))
    }

    /// The record with the field that `get` would find changed, or else with a new one.
    pub fn put(&self, key: &str, value: Value) -> Result<Value, Diagnostic> {
        let position = self.position(key)?;
        let key = position.map_or(key, |index| self.field(index).0);
        let Some(mut wide) = self.indexed().cloned() else {
            let mut values = self.values.clone();
            let Some(index) = position else {
                return Ok(Record::of(self.keys.iter().cloned().zip(values).chain([(key.into(), value)])));
            };
            values[index] = value;
            return Ok(self.with_values(values));
        };
        Rc::make_mut(&mut wide.fields).put(key.as_bytes().into(), Value::text(key), value)?;
        if position.is_none() {
            wide.change_loose(key, |keys| keys.push(key.into()));
        }
        Ok(wide.into_record())
    }

    pub fn remove(&self, key: &str) -> Result<Value, Diagnostic> {
        let (key, _) = self.field(self.position(key)?.ok_or_else(|| self.missing(key))?);
        let Some(mut wide) = self.indexed().cloned() else {
            let others = self.keys.iter().cloned().zip(self.values.iter().cloned());
            return Ok(Record::of(others.filter(|(known, _)| **known != *key)));
        };
        Rc::make_mut(&mut wide.fields).remove(&key.as_bytes().into());
        wide.change_loose(key, |keys| keys.retain(|known| **known != *key));
        Ok(wide.into_record())
    }

    pub fn missing(&self, key: &str) -> Diagnostic {
        let error = Diagnostic::error(format!("this record has no field `{}`", excerpt(key)));
        let error = match self.len() == 0 {
            true => error.note("it is empty"),
            false => error.note(format!("its fields are {}", quoted_list(self.keys()))),
        };
        let error = match key.rsplit_once('-').filter(|(field, _)| matches!(self.get(field), Ok(Some(_)))) {
            Some((field, rest)) => {
                return error.hint(format!("to subtract, put spaces round the minus: `{field} - {rest}`"));
            }
            None => error
                .hint(format!("`get(record, \"{}\", default)` allows a field to be missing", excerpt(key))),
        };
        error.did_you_mean(key, self.keys())
    }

    /// This record with `other`'s fields winning. Unless `may_add`, a new key is an error.
    pub fn merge(&self, other: &Record, may_add: bool) -> Result<Value, Diagnostic> {
        let (mut values, mut replaced) =
            (self.values().cloned().collect::<Vec<Value>>(), vec![false; self.len()]);
        let mut inexact: Vec<(&str, &Value)> = Vec::new();
        for (key, value) in other.fields() {
            match self.exactly(key) {
                Some(index) => (values[index], replaced[index]) = (value.clone(), true),
                None => inexact.push((key, value)),
            }
        }
        if inexact.is_empty() {
            return Ok(self.with_values(values));
        }
        let untouched = self.keys().enumerate().filter(|(index, _)| !replaced[*index]);
        let mut by_slug: FxHashMap<String, usize> =
            untouched.rev().filter_map(|(index, key)| Some((loose(key)?, index))).collect();
        let mut keys = self.keys().map(Name::from).collect::<Vec<Name>>();
        for (key, value) in inexact {
            match loose(key).and_then(|slug| by_slug.remove(&slug)) {
                Some(index) => values[index] = value.clone(),
                None if may_add => {
                    keys.push(key.into());
                    values.push(value.clone());
                }
                None => {
                    let error = self.missing(key).hint("`update` changes fields; `a | b` may add them too");
                    return Err(error.did_you_mean(key, self.keys()));
                }
            }
        }
        Ok(Record::value(keys.into(), values))
    }
}
