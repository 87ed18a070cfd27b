//! Vectors: windows on a buffer, or balanced trees of them. While a buffer is shared, no item in it changes.
//!
//! A tail is a smaller window. Adding an item fills the free slot beside the window if no other
//! vector has claimed it, so building a vector one item at a time takes linear time. A change in the
//! middle makes a tree, which shares all but a few items with the old vector. What nothing else holds
//! is changed in place.

use super::Value;
use crate::diagnostic::Diagnostic;
use crate::stack;
use std::cell::OnceCell;
use std::rc::Rc;

pub const MAX_ITEMS: usize = 20_000_000;

pub fn too_many_items() -> Diagnostic {
    Diagnostic::limit("this collection would pass the limit of 20 million items")
}

pub fn check_items(count: usize) -> Result<(), Diagnostic> {
    if count > MAX_ITEMS { Err(too_many_items()) } else { Ok(()) }
}

pub(super) type Buffer = Rc<[OnceCell<Value>]>;

/// Up to this many items, copying is cheaper than sharing.
const LEAF: usize = 16;

#[derive(Debug)]
pub struct Vector {
    /// `None` in a tree.
    buffer: Option<Buffer>,
    start: usize,
    end: usize,
    tree: Option<Tree>,
}

/// Its halves are not empty, and differ in height by one at most.
#[derive(Debug)]
struct Tree {
    halves: [Rc<Vector>; 2],
    height: u8,
}

impl Drop for Vector {
    fn drop(&mut self) {
        if let Some(buffer) = self.buffer.take() {
            stack::drop_nested(buffer);
        }
    }
}

impl std::ops::Index<usize> for Vector {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        self.get(index).expect("the index is within the vector")
    }
}

impl Vector {
    pub fn new(items: impl IntoIterator<Item = Value>) -> Rc<Vector> {
        let buffer: Buffer = items.into_iter().map(OnceCell::from).collect();
        Rc::new(Vector { start: 0, end: buffer.len(), buffer: Some(buffer), tree: None })
    }

    pub(super) fn buffer(&self) -> Option<&Buffer> {
        self.buffer.as_ref()
    }

    pub(super) fn halves(&self) -> Option<&[Rc<Vector>; 2]> {
        self.tree.as_ref().map(|tree| &tree.halves)
    }

    fn slots(&self) -> &[OnceCell<Value>] {
        self.buffer.as_deref().unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.end - self.start
    }

    pub fn get(&self, mut index: usize) -> Option<&Value> {
        let mut vector = self;
        while let Some([left, right]) = vector.halves() {
            (vector, index) = if index < left.len() { (left, index) } else { (right, index - left.len()) };
        }
        vector.slots()[vector.start..vector.end].get(index)?.get()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Value> + ExactSizeIterator {
        (0..self.len()).map(|index| &self[index])
    }

    fn window(&self, start: usize, end: usize) -> Rc<Vector> {
        Rc::new(Vector { buffer: self.buffer.clone(), start, end, tree: None })
    }

    pub fn skip(self: &Rc<Vector>, count: usize) -> Rc<Vector> {
        self.slice(count.min(self.len()), self.len())
    }

    /// The items from `start` up to `end`, which are within it.
    pub fn slice(self: &Rc<Vector>, start: usize, end: usize) -> Rc<Vector> {
        let Some([left, right]) = self.halves() else {
            return self.window(self.start + start, self.start + end);
        };
        match left.len() {
            _ if end - start == self.len() => self.clone(),
            middle if end <= middle => left.slice(start, end),
            middle if start >= middle => right.slice(start - middle, end - middle),
            middle => Vector::joined(left.slice(start, middle), right.slice(0, end - middle)),
        }
    }

    /// The vector with `count` items, which are none or one, taken out at `index`, and `item` put there.
    pub fn splice(self: &Rc<Vector>, index: usize, count: usize, item: Option<Value>) -> Rc<Vector> {
        let [left, right] = match self.halves() {
            Some([left, right]) => [left.clone(), right.clone()],
            None if self.len() > LEAF => [self.slice(0, self.len() / 2), self.skip(self.len() / 2)],
            None => {
                let (before, after) = (self.iter().take(index), self.iter().skip(index + count));
                return Vector::new(before.cloned().chain(item).chain(after.cloned()));
            }
        };
        match index.checked_sub(left.len()) {
            None => Vector::joined(left.splice(index, count, item), right),
            Some(index) => Vector::joined(left, right.splice(index, count, item)),
        }
    }

    /// Changes the item at `index`, which is within it.
    pub fn replace(self: &mut Rc<Vector>, index: usize, item: Value) {
        if let Some(Vector { buffer, start, tree, .. }) = Rc::get_mut(self) {
            if let Some(slots) = buffer.as_mut().and_then(Rc::get_mut) {
                slots[*start + index] = item.into();
                return;
            }
            if let Some(Tree { halves: [left, right], .. }) = tree {
                let heights = (left.height(), right.height());
                match index.checked_sub(left.len()) {
                    None => left.replace(index, item),
                    Some(index) => right.replace(index, item),
                }
                if heights != (left.height(), right.height()) {
                    *self = Vector::joined(left.clone(), right.clone());
                }
                return;
            }
        }
        *self = self.splice(index, 1, Some(item));
    }

    fn height(&self) -> u8 {
        self.tree.as_ref().map_or(0, |tree| tree.height)
    }

    fn pair(left: Rc<Vector>, right: Rc<Vector>) -> Rc<Vector> {
        let (end, height) = (left.len() + right.len(), 1 + left.height().max(right.height()));
        Rc::new(Vector { buffer: None, start: 0, end, tree: Some(Tree { halves: [left, right], height }) })
    }

    /// The shorter tree goes down the near edge of the taller.
    fn joined(left: Rc<Vector>, right: Rc<Vector>) -> Rc<Vector> {
        match (left.halves(), right.halves()) {
            _ if left.len() == 0 => right,
            _ if right.len() == 0 => left,
            (Some([far, near]), _) if left.height() > right.height() + 1 => {
                Vector::balanced(far.clone(), Vector::joined(near.clone(), right))
            }
            (_, Some([near, far])) if right.height() > left.height() + 1 => {
                Vector::balanced(Vector::joined(left, near.clone()), far.clone())
            }
            _ => Vector::pair(left, right),
        }
    }

    /// They differ in height by two at most.
    fn balanced(left: Rc<Vector>, right: Rc<Vector>) -> Rc<Vector> {
        let pair = |left: &Rc<Vector>, right: &Rc<Vector>| Vector::pair(left.clone(), right.clone());
        match (left.halves(), right.halves()) {
            (Some([far, near]), _) if left.height() > right.height() + 1 => match near.halves() {
                Some([first, second]) if near.height() > far.height() => {
                    Vector::pair(pair(far, first), pair(second, &right))
                }
                _ => Vector::pair(far.clone(), pair(near, &right)),
            },
            (_, Some([near, far])) if right.height() > left.height() + 1 => match near.halves() {
                Some([first, second]) if near.height() > far.height() => {
                    Vector::pair(pair(&left, first), pair(second, far))
                }
                _ => Vector::pair(pair(&left, near), far.clone()),
            },
            _ => Vector::pair(left, right),
        }
    }

    pub fn append(self: &Rc<Vector>, item: Value) -> Result<Rc<Vector>, Diagnostic> {
        check_items(self.len() + 1)?;
        Ok(match self.claim(Some(self.end), item, self.len()) {
            Ok(()) => self.window(self.start, self.end + 1),
            Err(item) if self.tree.is_some() => self.splice(self.len(), 0, Some(item)),
            Err(item) => self.regrow(None, Some(item)),
        })
    }

    /// `append` for a set or dictionary. It copies the whole only if `may_copy`, and then leaves room for half as many again.
    pub(super) fn push(self: &mut Rc<Vector>, item: Value, may_copy: bool) {
        *self = match self.claim(Some(self.end), item, LEAF) {
            Ok(()) if let Some(alone) = Rc::get_mut(self) => return alone.end += 1,
            Ok(()) => self.window(self.start, self.end + 1),
            Err(item) if may_copy && self.tree.is_none() && self.end == self.slots().len() => {
                self.regrow(None, Some(item))
            }
            Err(item) => self.splice(self.len(), 0, Some(item)),
        };
    }

    pub fn prepend(self: &Rc<Vector>, item: Value) -> Result<Rc<Vector>, Diagnostic> {
        check_items(self.len() + 1)?;
        Ok(match self.claim(self.start.checked_sub(1), item, self.len()) {
            Ok(()) => self.window(self.start - 1, self.end),
            Err(item) if self.tree.is_some() => self.splice(0, 0, Some(item)),
            Err(item) => self.regrow(Some(item), None),
        })
    }

    fn claim(&self, slot: Option<usize>, item: Value, search: usize) -> Result<(), Value> {
        match (slot.and_then(|slot| self.slots().get(slot)), self.buffer()) {
            // An item that leads back to this buffer would keep it alive for ever.
            (Some(slot), Some(buffer)) if slot.get().is_none() && !item.may_hold(buffer, search) => {
                slot.set(item)
            }
            _ => Err(item),
        }
    }

    /// Copies into a buffer with room at the end that is growing, and at the other if it had any.
    fn regrow(&self, first: Option<Value>, last: Option<Value>) -> Rc<Vector> {
        let is_free =
            |slot: Option<&OnceCell<Value>>| -> bool { slot.is_some_and(|slot| slot.get().is_none()) };
        let room = |wanted: bool| -> usize { if wanted { self.len() / 2 } else { 0 } };
        let before = room(first.is_some() || is_free(self.slots().first()));
        let after = room(last.is_some() || is_free(self.slots().last()));
        let free = |count: usize| std::iter::repeat_with(OnceCell::new).take(count);
        let items = first.into_iter().chain(self.iter().cloned()).chain(last).map(OnceCell::from);
        let buffer: Buffer = free(before).chain(items).chain(free(after)).collect();
        Rc::new(Vector { buffer: Some(buffer), start: before, end: before + self.len() + 1, tree: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Generator;

    fn is_balanced(vector: &Vector) -> bool {
        vector.halves().is_none_or(|[left, right]| {
            left.height().abs_diff(right.height()) <= 1 && is_balanced(left) && is_balanced(right)
        })
    }

    #[test]
    fn changes_agree_with_a_plain_list_and_keep_the_tree_balanced() {
        let mut generator = Generator::new(b"vector");
        let mut list: Vec<i64> = (0..3_000).collect();
        let mut vector = Vector::new(list.iter().copied().map(Value::Int));
        for round in 0..3_000 {
            let at = generator.below(list.len() as u64) as usize;
            let (place, count, item) =
                [(at, 1, Some(-round)), (at, 1, None), (at, 0, Some(round)), (list.len(), 0, Some(round))]
                    [generator.below(4) as usize];
            list.splice(place..place + count, item);
            vector = vector.splice(place, count, item.map(Value::Int));
            if round % 100 == 0 {
                let (start, end) = (at % 40, list.len() - at % 37);
                (vector, list) = (vector.slice(start, end), list[start..end].to_vec());
                assert!(is_balanced(&vector));
                assert!(vector.iter().map(|item| item.clone().into_int().unwrap()).eq(list.iter().copied()));
            }
        }
    }

    #[test]
    fn replacing_an_item_leaves_alone_every_vector_that_shares_with_it() {
        let mut generator = Generator::new(b"replace");
        let mut list: Vec<i64> = (0..3_000).collect();
        let mut vector = Vector::new(list.iter().copied().map(Value::Int));
        let mut kept = Vec::new();
        for round in 0..2_000 {
            let at = generator.below(list.len() as u64) as usize;
            list[at] = -round;
            vector.replace(at, Value::Int(-round));
            assert!(is_balanced(&vector));
            match round % 200 {
                50 => (vector, list) = (vector.skip(3), list[3..].to_vec()),
                100 => kept.push((vector.skip(at), list[at..].to_vec())),
                150 => kept.push((vector.clone(), list.clone())),
                _ => {}
            }
            assert!(round >= 100 || vector.tree.is_none());
        }
        for (vector, list) in kept.into_iter().chain([(vector, list)]) {
            assert!(vector.iter().map(|item| item.clone().into_int().unwrap()).eq(list));
        }
    }
}
