//! Sets and dictionaries, which keep the order of first insertion, and share all that a change leaves alone.
//!
//! Values are held only in vectors, whose references `walk.rs` can count. The maps hold only positions.

use super::{Value, Vector, check_items};
use crate::diagnostic::Diagnostic;
use indexmap::{IndexMap, IndexSet};
use rpds::HashTrieMap;
use rustc_hash::FxBuildHasher;
use std::cell::RefCell;
use std::rc::Rc;

/// Bytes that are equal exactly when the values are.
pub type Identity = Rc<[u8]>;
pub type ByIdentity<T> = IndexMap<Identity, T, FxBuildHasher>;

/// Each member has a serial number, and they ascend.
#[derive(Clone, Debug)]
pub struct Set {
    pub members: Rc<Vector>,
    /// The first `claimed` of these came before any change, and their serial numbers are their positions here.
    /// As with a vector's buffer, the set that has them all may add one more.
    first: Rc<RefCell<IndexSet<Identity, FxBuildHasher>>>,
    claimed: usize,
    changes: Option<Changes>,
}

#[derive(Clone, Debug)]
struct Changes {
    /// `None` for a member that has gone.
    serials: HashTrieMap<Identity, Option<i64>>,
    lowest: i64,
    /// The serial numbers that have gone, ascending.
    gone: Rc<Vector>,
}

impl Changes {
    fn gone_before(&self, serial: i64) -> usize {
        let (mut low, mut high) = (0, self.gone.len());
        while low < high {
            let middle = low.midpoint(high);
            if matches!(self.gone[middle], Value::Int(gone) if gone < serial) {
                low = middle + 1
            } else {
                high = middle
            }
        }
        low
    }
}

impl Set {
    pub fn new(members: ByIdentity<Value>) -> Set {
        let (first, members): (IndexSet<Identity, FxBuildHasher>, Vec<Value>) = members.into_iter().unzip();
        Set {
            claimed: first.len(),
            members: Vector::new(members),
            first: Rc::new(first.into()),
            changes: None,
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    fn serial(&self, identity: &[u8]) -> Option<i64> {
        let changed = self.changes.as_ref().and_then(|changes| changes.serials.get(identity).copied());
        let first = || self.first.borrow().get_index_of(identity).filter(|&index| index < self.claimed);
        changed.unwrap_or_else(|| first().map(|index| index as i64))
    }

    /// From 0.
    pub fn position(&self, identity: &[u8]) -> Option<usize> {
        let (serial, changes) = (self.serial(identity)?, self.changes.as_ref());
        Some(changes.map_or(serial as usize, |changes| {
            (serial - changes.lowest) as usize - changes.gone_before(serial)
        }))
    }

    /// In the order of the members.
    pub fn identities(&self) -> Vec<Identity> {
        let shared = self.first.borrow();
        let first = shared.iter().take(self.claimed);
        let Some(changes) = &self.changes else { return first.cloned().collect() };
        let first = (0..).zip(first).filter(|(_, identity)| !changes.serials.contains_key(*identity));
        let later = changes.serials.iter().filter_map(|(identity, serial)| Some(((*serial)?, identity)));
        let mut all: Vec<(i64, &Identity)> = first.chain(later).collect();
        all.sort_by_key(|(serial, _)| *serial);
        all.into_iter().map(|(_, identity)| identity.clone()).collect()
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (Identity, Value)> {
        self.identities().into_iter().zip(self.members.iter().cloned())
    }

    fn changes(&mut self) -> &mut Changes {
        self.changes.get_or_insert_with(|| Changes {
            serials: HashTrieMap::new(),
            lowest: 0,
            gone: Vector::new([]),
        })
    }

    /// Adds a member at the end, unless it is there already.
    pub fn push(&mut self, identity: Identity, member: Value) -> Result<(), Diagnostic> {
        if self.serial(&identity).is_some() {
            return Ok(());
        }
        check_items(self.len() + 1)?;
        if self.changes.is_none() && self.claimed == self.first.borrow().len() {
            self.first.borrow_mut().insert(identity);
            self.claimed += 1;
        } else {
            let (count, changes) = (self.len(), self.changes());
            changes.serials.insert_mut(identity, Some(changes.lowest + (count + changes.gone.len()) as i64));
        }
        self.members.push(member, self.changes.is_none());
        Ok(())
    }

    /// Adds a member at the front, or moves it there.
    pub fn push_front(&mut self, identity: Identity, member: Value) -> Result<(), Diagnostic> {
        self.remove(&identity);
        check_items(self.len() + 1)?;
        let changes = self.changes();
        changes.lowest -= 1;
        changes.serials.insert_mut(identity, Some(changes.lowest));
        self.members = self.members.splice(0, 0, Some(member));
        Ok(())
    }

    /// Gives the position that it had.
    pub fn remove(&mut self, identity: &Identity) -> Option<usize> {
        let (serial, position) = (self.serial(identity)?, self.position(identity)?);
        self.members = self.members.splice(position, 1, None);
        let (count, changes) = (self.len(), self.changes());
        changes.gone = changes.gone.splice(changes.gone_before(serial), 0, Some(Value::Int(serial)));
        changes.serials.insert_mut(identity.clone(), None);
        // Members that come and go for ever must not fill the memory.
        if changes.gone.len() > 2 * count + 32 {
            *self = Set::new(self.entries().collect());
        }
        Some(position)
    }

    pub fn keeping(&self, mut wanted: impl FnMut(usize, &[u8]) -> bool) -> Value {
        let kept = self.entries().enumerate().filter(|(index, (identity, _))| wanted(*index, identity));
        Value::Set(Rc::new(Set::new(kept.map(|(_, entry)| entry).collect())))
    }
}

#[derive(Clone, Debug)]
pub struct Dictionary {
    pub keys: Set,
    pub values: Rc<Vector>,
}

impl Dictionary {
    /// Each key with its value.
    pub fn new(entries: ByIdentity<(Value, Value)>) -> Dictionary {
        let (keys, values): (ByIdentity<Value>, Vec<Value>) =
            entries.into_iter().map(|(identity, (key, value))| ((identity, key), value)).unzip();
        Dictionary { keys: Set::new(keys), values: Vector::new(values) }
    }

    pub fn get(&self, identity: &[u8]) -> Option<&Value> {
        self.values.get(self.keys.position(identity)?)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&Value, &Value)> {
        self.keys.members.iter().zip(self.values.iter())
    }

    /// A key that is there already keeps its place.
    pub fn put(&mut self, identity: Identity, key: Value, value: Value) -> Result<(), Diagnostic> {
        match self.keys.position(&identity) {
            Some(position) => self.values.replace(position, value),
            None => {
                self.keys.push(identity, key)?;
                self.values.push(value, self.keys.changes.is_none());
            }
        }
        Ok(())
    }

    /// Says whether the key was there.
    pub fn remove(&mut self, identity: &Identity) -> bool {
        self.keys
            .remove(identity)
            .map(|position| self.values = self.values.splice(position, 1, None))
            .is_some()
    }

    pub fn with_values(&self, values: impl IntoIterator<Item = Value>) -> Value {
        Value::Dictionary(Rc::new(Dictionary { keys: self.keys.clone(), values: Vector::new(values) }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Generator;

    #[test]
    fn a_change_to_one_version_of_a_dictionary_leaves_every_other_alone() {
        let identity = |key: i64| Identity::from(key.to_le_bytes());
        let number = |value: &Value| value.clone().into_int().unwrap();
        let mut generator = Generator::new(b"dictionary");
        for _ in 0..30 {
            let mut versions = vec![(Dictionary::new(ByIdentity::default()), IndexMap::<i64, i64>::new())];
            for round in 0..120 {
                let back = if generator.below(12) == 0 { generator.below(versions.len() as u64) } else { 0 };
                let (mut dictionary, mut model) = versions[versions.len() - 1 - back as usize].clone();
                let key = generator.below(100) as i64;
                if generator.below(10) == 0 {
                    assert_eq!(dictionary.remove(&identity(key)), model.shift_remove(&key).is_some());
                } else {
                    dictionary.put(identity(key), Value::Int(key), Value::Int(round)).unwrap();
                    model.insert(key, round);
                }
                versions.push((dictionary, model));
            }
            for (dictionary, model) in versions {
                assert!(
                    dictionary.pairs().map(|(key, value)| (number(key), number(value))).eq(model.clone())
                );
                assert!(dictionary.keys.identities().into_iter().eq(model.keys().copied().map(identity)));
                assert!(
                    (0..100)
                        .all(|key| dictionary.get(&identity(key)).map(number) == model.get(&key).copied())
                );
            }
        }
    }
}
