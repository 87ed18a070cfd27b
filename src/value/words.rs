//! Values as a person reads them: `a mace, a saw`, with the marks of their emphasis and links left in.

use super::{Link, SHOWN_STREAM_ITEMS, Value};
use crate::text::{BOLD_MARKS, LINE_MARK, MAX_TEXT_BYTES, UNSEEN_MARKS, markdown_text};

const DEEPEST: usize = 8;

impl Value {
    /// Like `write_source`, this rolls nothing.
    pub fn in_words(&self) -> String {
        self.words_at(0)
    }

    /// Its words with no marks.
    pub fn words(&self) -> String {
        self.reading().into_iter().map(|(words, _)| words).collect()
    }

    /// Its words as Markdown. `line_break` stands for each of a section's.
    pub fn markdown(&self, line_break: &str) -> String {
        let run = |(words, is_bold): (String, bool)| {
            let words = words.replace(|letter: char| letter.is_control() && letter != '\n', " ");
            let part = |(index, part): (usize, &str)| match index % 2 {
                // A search for a string is slow to set up, and most words have no line in them.
                0 if part.contains(LINE_MARK) => {
                    markdown_text(part).replace(&format!("{LINE_MARK}<br>"), line_break)
                }
                0 => markdown_text(part),
                _ => part.to_owned(),
            };
            let words: String = words.split(UNSEEN_MARKS).enumerate().map(part).collect();
            match words.trim() {
                inside if is_bold && !inside.is_empty() => {
                    words.replacen(inside, &format!("**{inside}**"), 1)
                }
                _ => words,
            }
        };
        runs(&self.in_words()).into_iter().map(run).collect()
    }

    /// Its words as a person is shown them, in runs that are each bold or not.
    pub fn reading(&self) -> Vec<(String, bool)> {
        runs(&self.in_words().split(UNSEEN_MARKS).step_by(2).collect::<String>().replace(LINE_MARK, ""))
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

fn runs(reading: &str) -> Vec<(String, bool)> {
    let (mut runs, mut depth): (Vec<(String, bool)>, usize) = (Vec::new(), 0);
    for piece in reading.split_inclusive(BOLD_MARKS) {
        let (words, is_bold) = (piece.trim_end_matches(BOLD_MARKS), depth > 0);
        match runs.last_mut() {
            Some((last, was_bold)) if *was_bold == is_bold => last.push_str(words),
            _ if words.is_empty() => {}
            _ => runs.push((words.to_owned(), is_bold)),
        }
        depth = if piece.ends_with(BOLD_MARKS[0]) { depth + 1 } else { depth.saturating_sub(1) };
    }
    runs
}
