//! Results and errors as the pages show them.

use tablescript::{Error, Message, Remedy, Value, View, present};
use tablescript_web_protocol::Line;

/// One plain line. Of several faults, the first is enough to go on with.
pub fn error(error: &Error) -> String {
    error.messages().first().map_or_else(|| error.to_string(), message)
}

pub fn message(message: &Message) -> String {
    let hint = match message.remedy {
        Some(Remedy::Reshuffle) => Some("Reshuffle puts them back"),
        _ => message.hint.as_deref(),
    };
    // What was typed, like the library, has a name in angle brackets and no place that a user could go to.
    // Nor has a shared page, whose lines are not its author's.
    let file = message.file.as_ref().filter(|file| cfg!(feature = "workbench") && !file.starts_with('<'));
    let within = message.cell.clone().or(message.line.map(|line| format!("line {line}")));
    let place = file.zip(within).map_or(String::new(), |(file, within)| format!(" ({file}, {within})"));
    let hint = hint.map_or(String::new(), |hint| format!("; {hint}"));
    let note = note(message).map_or(String::new(), |note| format!("; {note}"));
    present::one_line(&format!("{}{note}{hint}{place}", message.text))
}

/// The first under the report that explains the fault, and does not only trace its calls and places.
fn note(message: &Message) -> Option<&str> {
    const OTHERS: [&str; 5] = ["hint: ", "in `", "in the library", "and ", "at "];
    let mut notes = message.render(false).lines().filter_map(|line| line.trim_start().strip_prefix("= "));
    notes.find(|note| !OTHERS.iter().any(|start| note.starts_with(start)))
}

/// A record has a line for each field.
pub fn lines(value: &Value) -> Vec<Line> {
    match value.view() {
        View::Record(fields) if !fields.is_empty() => fields
            .iter()
            .map(|(label, value)| Line { label: Some(label.to_string()), runs: value.reading() })
            .collect(),
        _ => vec![Line { label: None, runs: value.reading() }],
    }
}
