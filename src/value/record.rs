//! Records and sets, which both keep the order of first insertion.

use super::Value;
use crate::code::Name;
use crate::diagnostic::{Diagnostic, excerpt, quoted_list};
use crate::source::slug;
use crate::stack;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

#[derive(Debug)]
pub struct Record {
    /// Shared by every record that one literal makes.
    pub keys: Rc<[Name]>,
    pub values: Vec<Value>,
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

impl Record {
    pub fn of(fields: impl IntoIterator<Item = (Name, Value)>) -> Value {
        let (keys, values): (Vec<Name>, Vec<Value>) = fields.into_iter().unzip();
        Value::Record(Rc::new(Record { keys: keys.into(), values }))
    }

    pub fn fields(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.keys.iter().zip(&self.values)
    }

    /// The field with this key or, failing that, with the same slug.
    pub fn get(&self, key: &str) -> Result<Option<&Value>, Diagnostic> {
        if let Some((_, value)) = self.fields().find(|(known, _)| &***known == key) {
            return Ok(Some(value));
        }
        let Some(wanted) = loose(key) else { return Ok(None) };
        let matches: Vec<(&Name, &Value)> =
            self.fields().filter(|(known, _)| loose(known).as_ref() == Some(&wanted)).collect();
        if matches.len() > 1 {
            let keys = quoted_list(matches.iter().map(|(known, _)| known));
            return Err(Diagnostic::error(format!("`{}` could be any of the fields {keys}", excerpt(key)))
                .hint(format!("give the exact key, as in `[\"{}\"]`", matches[0].0)));
        }
        Ok(matches.first().map(|(_, value)| *value))
    }

    pub fn missing(&self, key: &str) -> Diagnostic {
        let error = Diagnostic::error(format!("this record has no field `{}`", excerpt(key)));
        let error = match self.keys.is_empty() {
            true => error.note("it is empty"),
            false => error.note(format!("its fields are {}", quoted_list(self.keys.iter()))),
        };
        let error = match key.rsplit_once('-').filter(|(field, _)| matches!(self.get(field), Ok(Some(_)))) {
            Some((field, rest)) => {
                return error.hint(format!("to subtract, put spaces round the minus: `{field} - {rest}`"));
            }
            None => error
                .hint(format!("`get(record, \"{}\", default)` allows a field to be missing", excerpt(key))),
        };
        error.did_you_mean(key, self.keys.iter().map(|known| &**known))
    }

    /// This record with `other`'s fields winning. Unless `may_add`, a new key is an error.
    pub fn merge(&self, other: &Record, may_add: bool) -> Result<Value, Diagnostic> {
        let exact: FxHashMap<&str, usize> =
            self.keys.iter().enumerate().map(|(index, key)| (&**key, index)).collect();
        let (mut values, mut replaced) = (self.values.clone(), vec![false; self.values.len()]);
        let mut inexact: Vec<(&Name, &Value)> = Vec::new();
        for (key, value) in other.fields() {
            match exact.get(&**key) {
                Some(&index) => (values[index], replaced[index]) = (value.clone(), true),
                None => inexact.push((key, value)),
            }
        }
        if inexact.is_empty() {
            return Ok(Value::Record(Rc::new(Record { keys: self.keys.clone(), values })));
        }
        let untouched = self.keys.iter().enumerate().filter(|(index, _)| !replaced[*index]);
        let mut by_slug: FxHashMap<String, usize> =
            untouched.rev().filter_map(|(index, key)| Some((loose(key)?, index))).collect();
        let mut keys = self.keys.to_vec();
        for (key, value) in inexact {
            match loose(key).and_then(|slug| by_slug.remove(&slug)) {
                Some(index) => values[index] = value.clone(),
                None if may_add => {
                    keys.push(key.clone());
                    values.push(value.clone());
                }
                None => {
                    let error = self.missing(key).hint("`update` changes fields; `a | b` may add them too");
                    return Err(error.did_you_mean(key, self.keys.iter().map(|known| &**known)));
                }
            }
        }
        Ok(Value::Record(Rc::new(Record { keys: keys.into(), values })))
    }
}

/// Members by their identity: bytes that are equal exactly when the values are.
#[derive(Clone, Debug, Default)]
pub struct Set {
    pub members: IndexMap<Rc<[u8]>, Value, FxBuildHasher>,
}

impl Drop for Set {
    fn drop(&mut self) {
        stack::drop_nested(std::mem::take(&mut self.members));
    }
}

impl Set {
    pub fn get(&self, index: usize) -> Option<&Value> {
        self.members.get_index(index).map(|(_, member)| member)
    }

    pub fn keeping(&self, mut wanted: impl FnMut(usize, &[u8]) -> bool) -> Value {
        let kept = self.members.iter().enumerate().filter(|(index, (identity, _))| wanted(*index, identity));
        Value::Set(Rc::new(Set {
            members: kept.map(|(_, (identity, member))| (identity.clone(), member.clone())).collect(),
        }))
    }
}
