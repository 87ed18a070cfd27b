//! JSON with numbers of any length, written without recursion so that no value is too deep.

use std::fmt::Write;
use tablescript::{Value, View};

/// An object whose fields keep the order in which they are given.
#[derive(Default)]
pub struct Object(String);

impl Object {
    pub fn field(&mut self, key: &str, value: impl Into<serde_json::Value>) {
        self.raw_field(key, &value.into().to_string());
    }

    /// Adds a field whose value is JSON already.
    pub fn raw_field(&mut self, key: &str, json: &str) {
        let _ = write!(self.0, "{}\"{key}\": {json}", if self.0.is_empty() { "" } else { ", " });
    }

    /// Adds a field that is a list of items that are JSON already.
    pub fn list_field(&mut self, key: &str, items: impl Iterator<Item = String>) {
        self.raw_field(key, &format!("[{}]", items.collect::<Vec<String>>().join(", ")));
    }

    pub fn finish(self) -> String {
        format!("{{{}}}", self.0)
    }

    pub fn line(self) -> String {
        self.finish() + "\n"
    }
}

enum Step {
    Value(Value),
    Key(String),
    Mark(&'static str),
}

/// Appends a value whose streams and ranges have been spelt out.
pub fn push_value(out: &mut String, value: &Value) {
    let mut steps: Vec<Step> = Vec::new();
    open(out, value, &mut steps);
    while let Some(step) = steps.pop() {
        match step {
            Step::Value(value) => open(out, &value, &mut steps),
            Step::Key(key) => push_string(out, &key),
            Step::Mark(mark) => out.push_str(mark),
        }
    }
}

/// Writes a simple value, or the start of a collection, whose remainder goes on `steps` last part first.
fn open(out: &mut String, value: &Value, steps: &mut Vec<Step>) {
    let comma = |index: usize| -> Option<Step> { (index > 0).then_some(Step::Mark(", ")) };
    match value.view() {
        View::Nothing => out.push_str("null"),
        View::Bool(truth) => out.push_str(if truth { "true" } else { "false" }),
        View::Number(number) if number.is_decimal() => drop(write!(out, "{number}")),
        View::Text(text) => push_string(out, text),
        View::List(items) => {
            out.push('[');
            steps.push(Step::Mark("]"));
            for (index, item) in items.into_iter().enumerate().rev() {
                steps.push(Step::Value(item));
                steps.extend(comma(index));
            }
        }
        View::Record(fields) => {
            out.push('{');
            steps.push(Step::Mark("}"));
            for (index, (key, value)) in fields.into_iter().enumerate().rev() {
                steps.extend([Step::Value(value), Step::Mark(": "), Step::Key(key.to_owned())]);
                steps.extend(comma(index));
            }
        }
        View::Dictionary(pairs) => {
            let as_field = |(key, value): &(Value, Value)| {
                (key.as_str().is_some() || key.as_number().is_some())
                    .then(|| (key.to_string(), value.clone()))
            };
            let record = pairs.iter().map(as_field).collect::<Option<Vec<_>>>().map(Value::record);
            // An object's keys are text, so it must not stand for both `1` and `"1"`.
            let record = record.filter(
                |record| matches!(record.view(), View::Record(fields) if fields.len() == pairs.len()),
            );
            let as_pairs =
                || pairs.into_iter().map(|(key, value)| [key, value].into_iter().collect()).collect();
            steps.push(Step::Value(record.unwrap_or_else(as_pairs)));
        }
        _ => push_string(out, &value.to_string()),
    }
}

fn push_string(out: &mut String, text: &str) {
    out.push_str(&serde_json::to_string(text).unwrap_or_default());
}
