//! Results and errors as the pages show them.

use serde_json::{Value as Json, json};
use tablescript::{Error, Parameter, Part, Remedy, Value, View};

pub fn error(error: &Error) -> String {
    let advice = |remedy: Remedy| match remedy {
        Remedy::Reshuffle => Some("\nReshuffle puts them back."),
        _ => None,
    };
    error.to_string()
        + error.messages().iter().find_map(|message| advice(message.remedy?)).unwrap_or_default()
}

/// A record has a line for each field.
pub fn lines(value: &Value) -> Vec<Json> {
    match value.view() {
        View::Record(fields) if !fields.is_empty() => {
            fields.iter().map(|(label, value)| json!({ "label": label, "runs": value.reading() })).collect()
        }
        _ => vec![json!({ "label": null, "runs": value.reading() })],
    }
}

pub fn words(value: &Value) -> String {
    value.reading().into_iter().map(|(words, _)| words).collect()
}

pub fn parts(parts: &[Part]) -> Json {
    const MOST_SHOWN: usize = 200;
    parts
        .iter()
        .take(MOST_SHOWN)
        .map(|part| json!({ "name": part.name, "text": words(&part.value), "depth": part.depth }))
        .collect()
}

pub fn parameters(parameters: &[Parameter]) -> Json {
    let described = parameters.iter().map(|Parameter { name, is_optional, default, choices, has_no_other_choice, .. }| {
        json!({ "name": name, "isOptional": is_optional, "default": default, "choices": choices, "hasNoOtherChoice": has_no_other_choice })
    });
    described.collect()
}
