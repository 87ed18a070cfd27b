//! Values as a person reads them: `a mace, a saw`, with the marks of bold text left in.

use super::{Link, SHOWN_STREAM_ITEMS, Value};
use crate::text::MAX_TEXT_BYTES;

const DEEPEST: usize = 8;

impl Value {
    /// Like `write_source`, this rolls nothing.
    pub fn in_words(&self) -> String {
        self.words_at(0)
    }

    fn words_at(&self, depth: usize) -> String {
        let list = |items: &mut dyn Iterator<Item = &Value>| {
            let (words, has_parts): (Vec<String>, Vec<bool>) = items
                .map(|item| {
                    (item.words_at(depth + 1), item.is_collection() || matches!(item, Value::Record(_)))
                })
                .unzip();
            let has_commas = has_parts.contains(&true) || words.iter().any(|words| words.contains(", "));
            if words.is_empty() {
                "none".to_owned()
            } else {
                words.join(if has_commas { "; " } else { ", " })
            }
        };
        match self {
            Value::Text(text) => text.reading().to_owned(),
            Value::Vector(vector) if depth < DEEPEST => list(&mut vector.iter()),
            Value::Set(set) if depth < DEEPEST => list(&mut set.members.iter()),
            Value::Stream(stream) if depth < DEEPEST => {
                let (mut items, mut cell) = (Vec::new(), stream.clone());
                loop {
                    let link = cell.link.borrow().clone();
                    match link {
                        Link::End => break,
                        Link::Item(item, rest) if items.len() < SHOWN_STREAM_ITEMS => {
                            items.push(item);
                            cell = rest;
                        }
                        _ => break items.push(Value::text("…")),
                    }
                }
                list(&mut items.iter())
            }
            Value::Record(record) if depth < DEEPEST && record.len() > 0 => {
                let fields =
                    record.fields().map(|(name, value)| format!("{name}: {}", value.words_at(depth + 1)));
                let has_commas = record.values().any(Value::is_collection);
                fields.collect::<Vec<String>>().join(if has_commas { "; " } else { ", " })
            }
            Value::Dictionary(dictionary) if depth < DEEPEST => {
                let pair = |(key, value): (&Value, &Value)| {
                    Value::text(format!("{}: {}", key.words_at(depth + 1), value.words_at(depth + 1)))
                };
                list(&mut dictionary.pairs().map(pair).collect::<Vec<Value>>().iter())
            }
            _ => {
                let mut source = String::new();
                self.write_source(&mut source, MAX_TEXT_BYTES);
                source
            }
        }
    }
}
