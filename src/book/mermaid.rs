//! A book as a Mermaid flowchart.

use super::{BookMap, MapArrow};
use crate::diagnostic::excerpt;
use crate::formats::Ending;
use std::collections::BTreeSet;

/// Mermaid refuses a chart of more than 500 edges or 50,000 characters, so a large book is drawn in several.
const MOST_EDGES: usize = 200;
const MOST_BYTES: usize = 45_000;
const MOST_LABELS: usize = 12;

/// With every mark as an entity, so that no text is taken for Mermaid's own or for Markdown.
fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter.is_ascii_punctuation() && !",.!?'-".contains(letter) {
        true => format!("#{};", u32::from(letter)),
        false => letter.to_string(),
    };
    let text: String = excerpt(text).chars().map(letter).collect();
    // `1. Gate` and `- Gate` would be lists.
    let text = text.replacen(". ", "#46; ", usize::from(text.starts_with(char::is_numeric))).replacen(
        '-',
        "#45;",
        usize::from(text.starts_with('-')),
    );
    if text.trim().is_empty() { "…".to_owned() } else { text }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

impl BookMap {
    pub(crate) fn mermaid(&self) -> String {
        // Each line, with the sections that it names.
        let mut edges: Vec<(String, [Option<usize>; 2])> = Vec::new();
        let mut whens = 0..;
        for (from, section) in self.sections.iter().enumerate().filter(|(_, section)| !section.is_apart) {
            for MapArrow { to, labels } in &section.arrows {
                let more = (labels.len() > MOST_LABELS).then(|| "…".to_owned());
                let labels: Vec<String> =
                    labels.iter().take(MOST_LABELS).map(|label| escaped(label)).chain(more).collect();
                let label =
                    if labels.is_empty() { String::new() } else { format!("|\"{}\"|", labels.join("<br>")) };
                let dead = || format!("dead{}[\"dead link\"]:::fault", edges.len());
                let end = to.map_or_else(dead, |to| format!("s{to}"));
                edges.push((format!("s{from} -->{label} {end}"), [Some(from), *to]));
            }
            for (test, number) in section.whens.iter().zip(&mut whens) {
                let test = quoted(&format!("when {test}"));
                edges.push((format!("when{number}{{{{{test}}}}} -.-> s{from}"), [Some(from), None]));
            }
            let is_alone = !section.is_reached && section.arrows.is_empty();
            edges.extend(is_alone.then(|| (format!("s{from}"), [Some(from), None])));
        }
        let node = |index: usize| {
            let (section, title) = (&self.sections[index], quoted(&self.sections[index].title));
            let shape = if section.ending.is_some() { format!("([{title}])") } else { format!("[{title}]") };
            let class = match section.ending {
                _ if !section.is_reached => ":::fault",
                Some(Ending::Win) => ":::win",
                Some(Ending::Lose) => ":::lose",
                _ if index == self.start => ":::opening",
                _ => "",
            };
            format!("s{index}{shape}{class}")
        };
        let chart = |edges: &[(String, [Option<usize>; 2])]| {
            let named: BTreeSet<usize> =
                edges.iter().flat_map(|(_, ends)| ends.iter().flatten().copied()).collect();
            let styles = [
                "opening stroke-width:3px",
                "win fill:#cde8cd,color:#000",
                "lose fill:#f3cfcf,color:#000",
                "fault stroke:#c00,stroke-dasharray:4",
            ];
            let lines = named
                .into_iter()
                .map(node)
                .chain(edges.iter().map(|(line, _)| line.clone()))
                .chain(styles.map(|style| format!("classDef {style}")));
            format!(
                "```mermaid\nflowchart TD\n{}```\n",
                lines.map(|line| format!("  {line}\n")).collect::<String>()
            )
        };
        let (mut charts, mut rest) = (Vec::new(), &edges[..]);
        while !rest.is_empty() {
            let mut count = rest.len().min(MOST_EDGES);
            while count > 1 && chart(&rest[..count]).len() > MOST_BYTES {
                count /= 2;
            }
            charts.push(chart(&rest[..count]));
            rest = &rest[count..];
        }
        charts.join("\n")
    }
}
