//! Equality, order, and the identity by which sets and tallies tell values apart.

use crate::code::{Comparison, Operand, Pair};
use crate::diagnostic::Diagnostic;
use crate::eval::explore::snapshot::Snapshot;
use crate::eval::stream::endless;
use crate::eval::{Frame, Machine, Outcome};
use crate::number::Number;
use crate::text::check_length;
use crate::value::{Cursor, MAX_ITEMS, Value, Vector, too_many_items};
use std::cmp::Ordering;
use std::rc::Rc;

type Comparer = fn(&mut Machine, &Value, &Value) -> Outcome<Ordering>;

#[inline(always)]
fn holds(comparison: Comparison, order: Ordering) -> bool {
    match comparison {
        Comparison::Less => order.is_lt(),
        Comparison::LessOrEqual => order.is_le(),
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::GreaterOrEqual => order.is_ge(),
        Comparison::Greater => order.is_gt(),
    }
}

fn cursor(sequence: &Value) -> Cursor {
    Cursor::over(sequence.clone()).unwrap_or_else(|_| unreachable!("the caller checks for a sequence"))
}

impl Machine<'_> {
    #[inline(always)]
    pub fn comparison(&mut self, comparison: Comparison, pair: &Pair, frame: &Frame<'_>) -> Outcome<bool> {
        match (self.ready_int(&pair.left.node, frame), self.ready_int(&pair.right.node, frame)) {
            (Some(left), Some(right)) => Ok(holds(comparison, left.cmp(&right))),
            _ => self.any_comparison(comparison, pair, frame),
        }
    }

    #[inline(never)]
    fn any_comparison(&mut self, comparison: Comparison, pair: &Pair, frame: &Frame<'_>) -> Outcome<bool> {
        let (left, right) = (self.settled(&pair.left.node, frame)?, self.settled(&pair.right.node, frame)?);
        self.compare(comparison, &left, &right).map_err(|stop| stop.at(pair.span))
    }

    #[inline(never)]
    pub fn chain(
        &mut self,
        first: &Operand,
        rest: &[(Comparison, Operand)],
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        let (mut left, mut span) = (self.settled(&first.node, frame)?, first.span);
        for (comparison, next) in rest {
            let right = self.settled(&next.node, frame)?;
            if !self.compare(*comparison, &left, &right).map_err(|stop| stop.at(span.to(next.span)))? {
                return Ok(Value::False);
            }
            (left, span) = (right, next.span);
        }
        Ok(Value::True)
    }

    fn compare(&mut self, comparison: Comparison, left: &Value, right: &Value) -> Outcome<bool> {
        match (comparison, left, right) {
            (_, Value::Int(left), Value::Int(right)) => Ok(holds(comparison, left.cmp(right))),
            (Comparison::Equal, ..) => self.equal(left, right),
            (Comparison::NotEqual, ..) => Ok(!self.equal(left, right)?),
            _ => Ok(holds(comparison, self.order(left, right)?)),
        }
    }

    pub fn equal(&mut self, left: &Value, right: &Value) -> Outcome<bool> {
        self.step()?;
        Ok(match (left, right) {
            (Value::Text(left), Value::Text(right)) => {
                self.spend_on_bytes(left.bytes().min(right.bytes()))?;
                left.bytes() == right.bytes() && left.as_str() == right.as_str()
            }
            _ if left.is_number() && right.is_number() => self.number_of(left)? == self.number_of(right)?,
            (Value::Nothing, Value::Nothing) => true,
            (Value::False, Value::False) | (Value::True, Value::True) => true,
            (Value::Range(left), Value::Range(right)) => {
                left.length()? == right.length()? && (left.low == right.low || left.is_empty())
            }
            (Value::Vector(left), Value::Vector(right)) if left.len() != right.len() => false,
            _ if left.is_sequence() && right.is_sequence() => {
                let differs: Comparer = |machine, left, right| Ok(true.cmp(&machine.equal(left, right)?));
                self.item_by_item(left, right, differs)?.is_eq()
            }
            (Value::Set(left), Value::Set(right)) => {
                self.spend(left.len() as u64)?;
                left.len() == right.len()
                    && left.identities().iter().all(|identity| right.position(identity).is_some())
            }
            (Value::Record(own), Value::Record(other)) if own.len() == other.len() => {
                let in_step = own.fields().zip(other.fields());
                let pairs = in_step.map(|((key, value), (beside, its))| {
                    (value, if key == beside { Some(its) } else { other.get_exactly(key) })
                });
                self.all_equal(left, right, pairs)?
            }
            (Value::Dictionary(own), Value::Dictionary(other)) if own.values.len() == other.values.len() => {
                self.spend(own.values.len() as u64)?;
                self.all_equal(
                    left,
                    right,
                    own.values.iter().zip(own.keys.identities().iter().map(|identity| other.get(identity))),
                )?
            }
            _ => return equal_across_kinds(left, right),
        })
    }

    /// The first of `items` that `wanted` is or equals. The odds may give a copy of it, whose functions would not be equal.
    pub fn position_of_same(&mut self, items: &[Value], wanted: &Value) -> Outcome<Option<usize>> {
        let form = |value: &Value| {
            let mut snapshot = Snapshot::default();
            snapshot.add(value).map(|()| snapshot.bytes).ok_or(value.allocation().map(|(address, _)| address))
        };
        let sought = form(wanted);
        match items.iter().position(|item| form(item) == sought) {
            None => {
                Ok(self.position_of(Cursor::Vector(Vector::new(items.to_vec()), 0), wanted)?.map(|at| at - 1))
            }
            same => Ok(same),
        }
    }

    /// Whether each part of `left` has an equal in `right`.
    fn all_equal<'v>(
        &mut self,
        left: &Value,
        right: &Value,
        pairs: impl Iterator<Item = (&'v Value, Option<&'v Value>)>,
    ) -> Outcome<bool> {
        let order = self.compare_parts(left, right, |machine| {
            for (own, other) in pairs {
                if !other.map_or(Ok(false), |other| machine.equal(own, other))? {
                    return Ok(Ordering::Less);
                }
            }
            Ok(Ordering::Equal)
        });
        order.map(Ordering::is_eq)
    }

    /// A value that shares its parts can stand for a vast one, so two parts that are equal are compared only once.
    fn compare_parts(
        &mut self,
        left: &Value,
        right: &Value,
        compare: impl FnOnce(&mut Machine) -> Outcome<Ordering>,
    ) -> Outcome<Ordering> {
        const STEPS_WORTH_SAVING: u64 = 200;
        let addresses = [left, right].map(|value| value.allocation().map(|(address, _)| address));
        if self.found_equal.as_ref().is_some_and(|found| found.contains_key(&addresses)) {
            return Ok(Ordering::Equal);
        }
        let (is_outermost, began) = (self.found_equal.is_none(), self.steps.taken());
        self.found_equal.get_or_insert_default();
        let order = self.with_room(compare);
        let is_worth_it = !addresses.contains(&None) && self.steps.taken() - began > STEPS_WORTH_SAVING;
        match &mut self.found_equal {
            _ if is_outermost => self.found_equal = None,
            Some(found) if is_worth_it && matches!(order, Ok(Ordering::Equal)) => {
                _ = found.insert(addresses, [left.clone(), right.clone()])
            }
            _ => {}
        }
        order
    }

    pub fn order(&mut self, left: &Value, right: &Value) -> Outcome<Ordering> {
        self.step()?;
        match (left, right) {
            _ if left.is_number() && right.is_number() => {
                Ok(self.number_of(left)?.cmp(&self.number_of(right)?))
            }
            (Value::Text(left), Value::Text(right)) => {
                self.spend_on_bytes(left.bytes().min(right.bytes()))?;
                Ok(left.as_str().cmp(right.as_str()))
            }
            _ if let (Some(left), Some(right)) = (left.as_bool(), right.as_bool()) => Ok(left.cmp(&right)),
            _ if left.is_sequence() && right.is_sequence() => {
                self.item_by_item(left, right, |machine, left, right| machine.order(left, right))
            }
            _ => Err(unordered(left, right).into()),
        }
    }

    /// The first difference between two sequences. One that ends first is less.
    fn item_by_item(&mut self, left: &Value, right: &Value, compare: Comparer) -> Outcome<Ordering> {
        self.compare_parts(left, right, |machine| {
            let (mut left, mut right) = (cursor(left), cursor(right));
            let are_endless = left.is_endless() && right.is_endless();
            for _ in 0..=if are_endless { 1_000 } else { MAX_ITEMS } {
                let order = match (machine.next(&mut left)?, machine.next(&mut right)?) {
                    (Some(left), Some(right)) => compare(machine, &left, &right)?,
                    (left, right) => return Ok(left.is_some().cmp(&right.is_some())),
                };
                if order.is_ne() {
                    return Ok(order);
                }
            }
            Err(if are_endless { endless() } else { too_many_items() }.into())
        })
    }

    /// Bytes that are equal exactly when the values are. `with-seed` is seeded from them, so their form may never change.
    pub fn identity(&mut self, value: &Value) -> Outcome<Rc<[u8]>> {
        let mut bytes: Vec<u8> = Vec::with_capacity(64);
        self.write_identity(value, &mut bytes)?;
        self.spend_on_bytes(bytes.len())?;
        Ok(bytes.into())
    }

    fn write_identity(&mut self, value: &Value, out: &mut Vec<u8>) -> Outcome<()> {
        self.step()?;
        check_length(out.len())?;
        match value {
            Value::Nothing | Value::Deferred(_) => out.push(b'N'),
            Value::False => out.push(b'F'),
            Value::True => out.push(b'T'),
            Value::Int(_) | Value::Big(_) | Value::Dice(_) => write_number(&self.number_of(value)?, out),
            Value::Text(text) => write_bytes(b'"', text.as_str().as_bytes(), out),
            // Too long to equal any vector, so it need not be spelt out.
            Value::Range(range)
                if range.length()?.is_none_or(|length| length > Number::Small(MAX_ITEMS as i64)) =>
            {
                out.push(b'.');
                write_number(&range.low, out);
                write_number(&range.length()?.unwrap_or(Number::ZERO), out);
            }
            Value::Vector(_) | Value::Stream(_) | Value::Range(_) => {
                out.push(b'<');
                self.with_room(|machine| {
                    machine.walk(cursor(value), |machine, item| machine.write_identity(&item, out))
                })?;
                out.push(b'>');
            }
            Value::Set(set) => {
                let mut members = set.identities();
                members.sort();
                out.push(b'|');
                out.extend(members.iter().flat_map(|member| member.iter()).chain(b">"));
            }
            Value::Record(record) => {
                // Dice roll in the order written, though the fields are then sorted.
                let mut fields: Vec<(&str, Value)> = Vec::new();
                for (key, field) in record.fields() {
                    fields.push((key, self.settle(field.clone())?));
                }
                fields.sort_by_key(|(key, _)| *key);
                out.push(b'{');
                for (key, field) in fields {
                    write_bytes(b':', key.as_bytes(), out);
                    self.with_room(|machine| machine.write_identity(&field, out))?;
                }
                out.push(b'}');
            }
            Value::Dictionary(dictionary) => {
                let values = dictionary
                    .values
                    .iter()
                    .map(|value| self.settle(value.clone()))
                    .collect::<Outcome<Vec<Value>>>()?;
                let mut entries: Vec<_> = dictionary.keys.identities().into_iter().zip(values).collect();
                entries.sort_by(|(left, _), (right, _)| left.cmp(right));
                out.push(b'D');
                for (key, value) in entries {
                    out.extend(key.iter());
                    self.with_room(|machine| machine.write_identity(&value, out))?;
                }
                out.push(b'}');
            }
            Value::Closure(_) | Value::Derived(_) => {
                return Err(crate::eval::text::show::unusable(value, "counted or told apart").into());
            }
        }
        Ok(())
    }
}

#[inline(never)]
fn equal_across_kinds(left: &Value, right: &Value) -> Outcome<bool> {
    match (left, right) {
        (range @ Value::Range(_), number) | (number, range @ Value::Range(_)) if number.is_number() => {
            let error = Diagnostic::error("a number is never equal to a range");
            Err(error
                .hint(format!("to ask whether it is in the range, write `x in {}`", range.brief()))
                .into())
        }
        (table, _) | (_, table) if table.is_table() => {
            Err(crate::eval::text::show::unusable(table, "compared").into())
        }
        _ => Ok(left.is_function()
            && left.allocation().map(|(address, _)| address)
                == right.allocation().map(|(address, _)| address)),
    }
}

#[cold]
fn unordered(left: &Value, right: &Value) -> Diagnostic {
    let error =
        Diagnostic::error(format!("{} and {} cannot be put in order", left.described(), right.described()));
    let odd_one = if left.is_number() { right } else { left };
    let hint =
        crate::eval::text::show::conversion_hint(odd_one).filter(|_| left.is_number() || right.is_number());
    error.hint(hint.unwrap_or_else(|| {
        "compare numbers with numbers and strings with strings; `sort-by` sorts records".to_owned()
    }))
}

#[inline]
pub fn write_bytes(tag: u8, bytes: &[u8], out: &mut Vec<u8>) {
    let [a, b, c, d] = (bytes.len() as u32).to_le_bytes();
    out.extend_from_slice(&[tag, a, b, c, d]);
    out.extend_from_slice(bytes);
}

pub fn write_number(number: &Number, out: &mut Vec<u8>) {
    match number {
        Number::Small(small) => {
            out.push(b'#');
            out.extend_from_slice(&small.to_le_bytes());
        }
        Number::Big(big) => {
            write_bytes(b'/', format!("{:x}/{:x}", big.numerator(), big.denominator()).as_bytes(), out)
        }
    }
}
