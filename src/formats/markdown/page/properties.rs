//! A page's properties: its front matter, and inline fields such as `grit:: 2`.

use super::Page;
use crate::printed::cell::{inline, links};
use crate::printed::notation::typeable::typeable;
use crate::source::{Span, nfc, slug};
use serde_json::Value;
use std::ops::Range;

pub struct Property {
    pub name: String,
    pub key: Span,
    /// That of the value.
    pub span: Span,
    pub value: Value,
}

impl Page {
    /// In order. One that is blank, or only repeats another, is left out.
    pub fn properties(&self) -> Vec<Property> {
        let (text, start) = (&self.visible.text, self.start());
        let in_front = entries(text, start).map(|(key, value)| (key, value.clone(), yaml(&text[value])));
        let marks = text[start..].match_indices("::").map(|(at, _)| start + at);
        let inline = marks.filter(|&at| !self.is_verbatim(at)).filter_map(|at| field(text, at));
        let inline = inline.map(|(key, value)| (key, value.clone(), scalar(&text[value])));
        let mut seen = rustc_hash::FxHashSet::default();
        let property = |(key, bytes, value): (Range<usize>, Range<usize>, Value)| {
            let name = typeable(slug(&nfc(&text[key.clone()])));
            let is_new = !value.is_null() && seen.insert((name.clone(), value.to_string()));
            is_new.then(|| Property {
                name,
                key: self.visible.span(key),
                span: self.visible.span(bytes),
                value,
            })
        };
        in_front.chain(inline).filter_map(property).collect()
    }
}

pub fn names(text: &str) -> Vec<String> {
    let inline = memchr::memmem::find_iter(text.as_bytes(), "::").filter_map(|at| field(text, at));
    let all = entries(text, crate::formats::markdown::blocks::body_start(text)).chain(inline);
    all.map(|(key, _)| typeable(slug(&text[key]))).collect()
}

/// The key and value of each entry. They are read one by one, so a template's `{{date}}` spoils no other.
fn entries(text: &str, end: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let lines = text[..end].match_indices('\n').map(|(at, _)| at + 1).filter(|&at| at < end);
    let opens = |at: &usize| {
        !text[*at..].starts_with([' ', '\t', '\r', '\n', '#', '-']) || text[*at..].starts_with("---")
    };
    let starts: Vec<usize> = lines.filter(opens).collect();
    (1..starts.len()).filter_map(move |next| {
        let (start, end) = (starts[next - 1], starts[next]);
        let colon = start + text[start..end].lines().next()?.find(':')?;
        Some((start..colon, colon + 1..start + text[start..end].trim_end().len()))
    })
}

/// What is no YAML, and a link, which YAML would take for a list of lists, are words.
fn yaml(written: &str) -> Value {
    if crate::formats::READS_ONLY_EXCERPTS {
        // An excerpt writes each value as JSON.
        return serde_json::from_str(written).unwrap_or_default();
    }
    let mut options = serde_saphyr::Options::default();
    (options.strict_booleans, options.with_snippet) = (true, false);
    let read =
        serde_saphyr::from_str_with_options(&format!("value: {written}\n").replace('\t', "  "), options);
    match read {
        Ok(Value::Object(mut entry)) if !written.trim_start().starts_with("[[") => {
            entry.remove("value").unwrap_or_default()
        }
        _ => inline::plain(&links::with_labels(written.trim())).to_string().into(),
    }
}

/// A field is a whole line, or stands in brackets. `mark` is where its `::` is.
fn field(text: &str, mark: usize) -> Option<(Range<usize>, Range<usize>)> {
    const LONGEST: usize = 1_000;
    let before = text[text.ceil_char_boundary(mark.saturating_sub(LONGEST))..mark].rsplit('\n').next()?;
    let after = text[mark + 2..text.floor_char_boundary(mark + 2 + LONGEST)].lines().next()?;
    let key = before.rsplit(['[', '(']).next()?;
    let value = match before[..before.len() - key.len()].chars().next_back() {
        Some('(') => after.split_once(')')?.0,
        Some(_) => &after[..after.find("]]]").map(|link| link + 2).or(after.find(']'))?],
        None => after,
    };
    let key = key.trim_start_matches([' ', '\t', '>', '-', '+', '*', '_']);
    let is_key = key.chars().all(|letter| letter.is_alphanumeric() || " -_*".contains(letter));
    (is_key && !key.is_empty()).then(|| (mark - key.len()..mark, mark + 2..mark + 2 + value.len()))
}

fn scalar(written: &str) -> Value {
    match inline::plain(&links::with_labels(written.trim().trim_start_matches("** "))).trim() {
        "" => Value::Null,
        words => serde_json::from_str(words.trim_start_matches('+')).unwrap_or_else(|_| words.into()),
    }
}
