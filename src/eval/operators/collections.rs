//! The operators on vectors, streams, ranges, sets and strings.

use crate::code::{Node, Operand};
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::stream::{endless, known_length};
use crate::eval::{Frame, Machine, Outcome, Stop};
use crate::number::Number;
use crate::source::Span;
use crate::text::Text;
use crate::value::{Cursor, Derived, Form, Link, Options, Range, Stream, Thunk, Value, check_items};
use std::rc::Rc;

fn not_a_collection(needs: &str, value: &Value) -> Stop {
    let error = Diagnostic::error(format!("{needs} a collection, but this is {}", value.described()));
    let hint = match value {
        Value::Record(_) | Value::Dictionary(_) => "take its `keys(…)`, `values(…)` or `pairs(…)`".to_owned(),
        Value::Text(_) => {
            "write `<\"one\", \"two\">` for a vector, `string-split(s)` for its words, or `::>` to join text"
                .to_owned()
        }
        _ if value.is_number() => "write `1..n` to count, or `<n>` for one item".to_owned(),
        _ => crate::eval::text::show::conversion_hint(value)
            .unwrap_or_else(|| "a vector is written `<1, 2>`".to_owned()),
    };
    error.code(Code::NotACollection).hint(hint).into()
}

pub fn items_of(value: Value, needs: &str) -> Outcome<Cursor> {
    Cursor::over(value).map_err(|value| not_a_collection(needs, &value))
}

impl Machine<'_> {
    pub fn is_empty(&mut self, value: &Value) -> Outcome<bool> {
        Ok(match value {
            Value::Nothing => true,
            Value::Text(text) => text.bytes() == 0,
            Value::Record(record) => record.len() == 0,
            Value::Dictionary(dictionary) => dictionary.values.len() == 0,
            _ => match Cursor::over(value.clone()) {
                Ok(items) => self.peek(&items)?.is_none(),
                Err(_) => false,
            },
        })
    }

    pub fn head(&mut self, value: &Value) -> Outcome<Value> {
        let head = match value {
            Value::Text(text) => text.character(0).map(Value::text),
            _ => self.peek(&items_of(value.clone(), "`'` takes the head of")?)?,
        };
        Ok(head.unwrap_or_default())
    }

    /// The same kind of collection, less its first `count` items.
    pub fn skip(&mut self, value: Value, count: usize) -> Outcome<Value> {
        Ok(match value {
            Value::Text(text) => Value::Text(text.skip(count)),
            Value::Vector(vector) => Value::Vector(vector.skip(count)),
            Value::Range(range) => {
                Value::Range(Rc::new(range.skip(&Number::from(dashu_int::UBig::from(count)))?))
            }
            Value::Set(set) => self.skip_members(&set, count)?,
            _ => {
                let mut items = items_of(value, "`...` takes the tail of")?;
                for _ in 0..count {
                    if self.next(&mut items)?.is_none() {
                        break;
                    }
                }
                Value::Stream(self.stream_of(items))
            }
        })
    }

    pub fn length(&mut self, value: Value) -> Outcome<Number> {
        let count = match value {
            Value::Text(text) => self.spend_on_bytes(text.unread_bytes()).map(|()| text.characters())?,
            Value::Record(record) => record.len(),
            Value::Dictionary(dictionary) => dictionary.values.len(),
            Value::Range(range) => return Ok(range.length()?.ok_or_else(endless)?),
            _ => {
                let (items, mut count) = (items_of(value, "`length` needs a string or")?, 0);
                match known_length(&items)? {
                    Some(known) => count = known,
                    None => self.walk(items, |_, _| {
                        count += 1;
                        Ok(())
                    })?,
                }
                count
            }
        };
        Ok(Number::Small(count as i64))
    }

    pub fn field_name(&mut self, key: &Value) -> Outcome<Rc<Text>> {
        if !key.is_number() && !matches!(key, Value::Text(_)) {
            let error =
                Diagnostic::error(format!("a record's key is a string, but this is {}", key.described()));
            return Err(error.hint("a `dictionary()` takes any value as a key").into());
        }
        self.text_of(key)
    }

    pub(super) fn position(&mut self, index: &Value) -> Outcome<Number> {
        let position = if index.is_number() { Some(self.number_of(index)?) } else { None };
        Ok(position.filter(Number::is_integer).ok_or_else(|| {
            Diagnostic::error(format!("a position is a whole number, but this is {}", index.described()))
                .hint("`floor(x)` makes a number whole, and `s[2..4]` gives a part")
        })?)
    }

    /// The part of a string or collection at these positions, or `None` if it lacks some. An open range goes to the end.
    fn slice(&mut self, subject: Value, positions: &Range) -> Outcome<Option<Value>> {
        let count = |number: Number| number.small().and_then(|small| usize::try_from(small).ok());
        let before = self.position(&positions.low.clone().into())?.sub(&Number::ONE)?;
        let last = positions.high.clone().map(|high| self.position(&high.into())).transpose()?;
        let Some(start) = count(before.clone()) else { return Ok(None) };
        let Some(end) = last.map(|last| count(last.max(before))) else {
            let has_start = start == 0 || self.find_item(subject.clone(), &Value::count(start))?.is_some();
            return has_start.then(|| self.skip(subject, start)).transpose();
        };
        let Some(end) = end else { return Ok(None) };
        if end > 0 && self.find_item(subject.clone(), &Value::count(end))?.is_none() {
            return Ok(None);
        }
        Ok(Some(match subject {
            Value::Text(text) => {
                let part = &text.as_str()[text.offset(start)..text.offset(end)];
                self.spend_on_bytes(part.len()).map(|()| Value::text(part))?
            }
            Value::Vector(vector) => Value::Vector(vector.slice(start, end)),
            _ => {
                check_items(end - start)?;
                let mut items = items_of(self.skip(subject, start)?, "a slice needs")?;
                let items = std::iter::from_fn(|| self.next(&mut items).transpose()).take(end - start);
                Value::vector(items.collect::<Outcome<Vec<Value>>>()?)
            }
        }))
    }

    /// The items of what `<x, y> := …` takes apart, which must be just so many.
    pub fn take_apart(&mut self, whole: Value, count: usize) -> Outcome<Value> {
        if matches!(&whole, Value::Vector(vector) if vector.len() == count) {
            return Ok(whole);
        }
        let mut items = items_of(whole.clone(), &format!("these {count} names need"))?;
        let found = std::iter::from_fn(|| self.next(&mut items).transpose()).take(count + 100);
        match found.collect::<Outcome<Vec<Value>>>()? {
            found if found.len() == count => Ok(Value::vector(found)),
            found => {
                let has =
                    if found.len() == count + 100 { "many more".to_owned() } else { found.len().to_string() };
                let error = Diagnostic::error(format!(
                    "this takes apart {count} items, but {} has {has}",
                    whole.described()
                ));
                Err(error.hint("give each item a name, or `_` if it is not needed").into())
            }
        }
    }

    /// The item, part or field, or `None` if it is missing.
    pub fn find_item(&mut self, subject: Value, index: &Value) -> Outcome<Option<Value>> {
        match (&subject, index) {
            (Value::Record(record), _) => return Ok(record.get(self.field_name(index)?.as_str())?.cloned()),
            (Value::Dictionary(dictionary), _) => return Ok(dictionary.get(&self.identity(index)?).cloned()),
            _ if !subject.is_collection() && !matches!(subject, Value::Text(_)) => {
                return Err(not_a_collection("`[…]` needs a record, a table, a string or", &subject));
            }
            (_, Value::Range(positions)) => return self.slice(subject, positions),
            _ => {}
        }
        let position = self.position(index)?;
        let before = position.sub(&Number::ONE)?;
        if before.is_negative() {
            return Ok(None);
        }
        let count = before.small().and_then(|small| usize::try_from(small).ok()).unwrap_or(usize::MAX);
        match subject {
            Value::Vector(vector) => Ok(vector.get(count).cloned()),
            Value::Set(set) => Ok(set.members.get(count).cloned()),
            Value::Text(text) => self
                .spend_on_bytes(count.min(text.unread_bytes()))
                .map(|()| text.character(count).map(Value::text)),
            Value::Range(range) => {
                Ok(Some(range.low.add(&before)?).filter(|item| range.spans(item)).map(Value::from))
            }
            _ => {
                let rest = self.skip(subject, count)?;
                self.peek(&items_of(rest, "an index needs")?)
            }
        }
    }

    pub fn index(&mut self, subject: Value, index: Value, span: Span) -> Outcome<Value> {
        if subject.is_table() || matches!(&subject, Value::Derived(derived) if derived.parts[0].is_table()) {
            let mut options = Options::default();
            options.set("at".into(), index);
            return self.call_with(subject, self.stack.len(), options, span);
        }
        // A stream is not held while it is walked.
        let kept = if matches!(subject, Value::Stream(_)) { Value::Nothing } else { subject.clone() };
        if let Some(item) = self.find_item(subject, &index)? {
            return Ok(item);
        }
        let size = match kept {
            Value::Record(record) => return Err(record.missing(self.text_of(&index)?.as_str()).into()),
            Value::Dictionary(dictionary) => {
                return Err(super::keyed::missing_key(&dictionary, &index).into());
            }
            Value::Nothing => "this stream".to_owned(),
            Value::Range(_) => format!("the range {}", kept.brief()),
            _ => format!("this {}, whose length is {}", kept.kind(), self.length(kept.clone())?),
        };
        if let Value::Range(positions) = &index {
            let error = Diagnostic::error(format!("the positions {} are not all in {size}", index.brief()));
            return Err(error
                .hint(format!(
                    "positions start at 1, and `[{}..]` goes as far as the end",
                    positions.low.clone().max(Number::ONE)
                ))
                .into());
        }
        let error = Diagnostic::error(format!("there is no item {} in {size}", index.brief()));
        Err(error.hint("positions start at 1; `last(s)` is the last item, and `get(s, position, default)` allows a miss").into())
    }

    pub fn prepend_item(&mut self, item: Value, collection: Value) -> Outcome<Value> {
        match collection {
            Value::Vector(vector) => Ok(Value::Vector(vector.prepend(item)?)),
            Value::Set(set) => {
                let ((identity, member), mut set) = (self.key(item)?, Rc::unwrap_or_clone(set));
                Ok(set.push_front(identity, member).map(|()| Value::Set(Rc::new(set)))?)
            }
            _ => Ok(Value::Stream(Stream::new(Link::Item(
                item,
                self.stream_of(items_of(collection, "`::>` needs")?),
            )))),
        }
    }

    pub fn append(&mut self, collection: Value, item: Value) -> Outcome<Value> {
        match collection {
            Value::Vector(vector) => Ok(Value::Vector(vector.append(item)?)),
            Value::Set(set) => {
                let ((identity, member), mut set) = (self.key(item)?, Rc::unwrap_or_clone(set));
                Ok(set.push(identity, member).map(|()| Value::Set(Rc::new(set)))?)
            }
            _ => {
                let items = items_of(collection, "`<::` adds to the end of")?;
                Ok(Value::Stream(
                    self.lazy(Thunk::Join(items, Stream::of([item].into_iter(), Stream::new(Link::End)))),
                ))
            }
        }
    }

    /// `right` is the code of the right side, which waits until it is reached.
    pub fn join(&mut self, left: Value, right: Value) -> Outcome<Value> {
        let Value::Closure(closure) = right else {
            unreachable!("the right side of a join is resolved as a thunk")
        };
        let (items, rest) =
            (items_of(left, "`:::` needs")?, self.lazy(Thunk::Code { closure, spread: true }));
        Ok(Value::Stream(self.lazy(Thunk::Join(items, rest))))
    }

    pub fn contains(&mut self, collection: Value, item: &Value) -> Outcome<bool> {
        match (&collection, item) {
            (Value::Range(range), _) if item.is_number() => Ok(range.spans(&self.number_of(item)?)),
            (Value::Range(_), _) => Err(super::not_a_number(item).into()),
            (Value::Set(set), _) => Ok(set.position(&self.identity(item)?).is_some()),
            (Value::Text(text), Value::Text(part)) => {
                self.spend_on_bytes(text.bytes()).map(|()| text.as_str().contains(part.as_str()))
            }
            (Value::Record(_) | Value::Dictionary(_), _) => Ok(self.find_item(collection, item)?.is_some()),
            _ => Ok(self.position_of(items_of(collection, "`in` needs")?, item)?.is_some()),
        }
    }

    /// The position, from 1, of the first item equal to `wanted`.
    pub fn position_of(&mut self, mut items: Cursor, wanted: &Value) -> Outcome<Option<usize>> {
        let mut position = 0;
        while let Some(item) = self.next(&mut items)? {
            position += 1;
            check_items(position)?;
            if self.equal(wanted, &item)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// `f @ s` or `p % s`.
    pub fn map_or_filter(
        &mut self,
        form: Form,
        function: Value,
        subject: Value,
        span: Span,
    ) -> Outcome<Value> {
        let maps = form == Form::MapPipeline;
        if !function.is_function() {
            let error = Diagnostic::error(format!(
                "`{}` needs a function on its left, but this is {}",
                if maps { '@' } else { '%' },
                function.described()
            ));
            let is_remainder = function.is_number() && !maps;
            return Err(error
                .hint(if is_remainder {
                    "for a remainder, write `a mod b`"
                } else {
                    "the function comes first: `{ # + 1 } @ <1, 2>`"
                })
                .into());
        }
        if subject.is_function() {
            return Ok(Derived::of(form, vec![function, subject]));
        }
        let (is_set, items) = (
            matches!(subject, Value::Set(_)),
            items_of(subject, if maps { "`@` needs" } else { "`%` needs" })?,
        );
        if matches!(items, Cursor::Stream(_) | Cursor::Counting { last: None, .. }) {
            let thunk = if maps {
                Thunk::Map { function, items, span, walked: true }
            } else {
                Thunk::Filter { test: function, items, span }
            };
            return Ok(Value::Stream(self.lazy(thunk)));
        }
        let mut results: Vec<Value> = Vec::with_capacity(known_length(&items)?.filter(|_| maps).unwrap_or(0));
        self.walk(items, |machine, item| {
            if maps {
                results.push(machine.call(&function, [item])?);
            } else if machine.call_test(&function, item.clone())? {
                results.push(item);
            }
            Ok(())
        })?;
        if is_set { self.set_of(results) } else { Ok(Value::vector(results)) }
    }

    pub fn run_pipeline(&mut self, pipeline: &Derived, items: Value, span: Span) -> Outcome<Value> {
        let earlier = match &pipeline.parts[1] {
            Value::Derived(inner) if matches!(inner.form, Form::MapPipeline | Form::FilterPipeline) => {
                self.with_room(|machine| machine.run_pipeline(inner, items, span))?
            }
            function => self.map_or_filter(Form::MapPipeline, function.clone(), items, span)?,
        };
        self.map_or_filter(pipeline.form.clone(), pipeline.parts[0].clone(), earlier, span)
    }

    /// A vector if a vector limits its length and no stream goes into it, else a stream.
    #[inline(never)]
    pub fn zip(&mut self, operands: &[Operand], span: Span, frame: &Frame<'_>) -> Outcome<Value> {
        let mut all: Vec<Cursor> = Vec::new();
        for operand in operands {
            all.push(
                items_of(self.eval(&operand.node, frame)?, "`Z` needs")
                    .map_err(|stop| stop.at(operand.span))?,
            );
        }
        let is_eager = all.iter().any(|items| matches!(items, Cursor::Vector(..)))
            && !all.iter().any(|items| matches!(items, Cursor::Stream(_)));
        if !is_eager {
            return Ok(Value::Stream(self.lazy(Thunk::Zip(all))));
        }
        let zipped: Outcome<Vec<Value>> =
            std::iter::from_fn(|| self.next_of_each(&mut all).transpose()).collect();
        zipped.map(Value::vector).map_err(|stop| stop.at(span))
    }

    #[inline(never)]
    pub fn fold_node(&mut self, parts: &[Node], span: Span, frame: &Frame<'_>) -> Outcome<Value> {
        let mut parts = self.values(parts, frame)?;
        let (items, function) = (parts.pop().unwrap_or_default(), parts.pop().unwrap_or_default());
        self.fold(parts.pop(), &function, items).map_err(|stop| stop.at(span))
    }

    pub fn fold(&mut self, mut so_far: Option<Value>, function: &Value, items: Value) -> Outcome<Value> {
        if let Some(result) = self.fold_in_parts(&so_far, function, &items)? {
            return Ok(result);
        }
        self.walk(items_of(items, "a fold needs")?, |machine, item| {
            so_far = Some(match so_far.take() {
                Some(so_far) => machine.call(function, [so_far, item])?,
                None => item,
            });
            Ok(())
        })?;
        Ok(so_far.ok_or_else(|| {
            Diagnostic::error("there is nothing to fold").hint("give a starting value: `0 << f << s`")
        })?)
    }
}
