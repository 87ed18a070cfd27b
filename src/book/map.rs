//! A book as a Mermaid flowchart.

use super::Book;
use crate::diagnostic::excerpt;
use crate::formats::Ending;
use crate::source::Sources;
use std::collections::BTreeSet;

/// Mermaid refuses a chart of more than 500 edges or 50,000 characters, so a large book is drawn in several.
const MOST_EDGES: usize = 200;

/// In quotes, with every mark as an entity, so that no text is taken for Mermaid's own or for Markdown.
fn quoted(text: &str) -> String {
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
    format!("\"{}\"", if text.trim().is_empty() { "…" } else { &text })
}

impl Book {
    pub fn mermaid(&self, sources: &Sources) -> String {
        let reached = self.reached();
        // Each line, with the sections that it names.
        let mut edges: Vec<(String, [Option<usize>; 2])> = Vec::new();
        for (from, section) in
            self.sections.iter().enumerate().filter(|(index, section)| reached[*index] || !section.is_apart)
        {
            for (number, way) in section.ways.iter().map(|&way| (way, &self.ways[way])) {
                let arrow =
                    if way.is_bare { "-->".to_owned() } else { format!("-->|{}|", quoted(&way.label)) };
                let to = way
                    .to
                    .as_ref()
                    .map_or(format!("dead{number}[\"dead link\"]:::fault"), |to| format!("s{to}"));
                edges.push((format!("s{from} {arrow} {to}"), [Some(from), way.to.as_ref().ok().copied()]));
            }
            for (number, watch) in self.watches.iter().enumerate().filter(|(_, watch)| watch.section == from)
            {
                let test = quoted(&format!("when {}", sources.slice(watch.test.span)));
                edges.push((format!("when{number}{{{{{test}}}}} -.-> s{from}"), [Some(from), None]));
            }
            edges.extend(
                (!reached[from] && section.ways.is_empty()).then(|| (format!("s{from}"), [Some(from), None])),
            );
        }
        let node = |index: usize| {
            let (section, title) = (&self.sections[index], quoted(&self.sections[index].title));
            let shape = if section.ending.is_some() { format!("([{title}])") } else { format!("[{title}]") };
            let class = match section.ending {
                _ if !reached[index] => ":::fault",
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
        edges.chunks(MOST_EDGES).map(chart).collect::<Vec<String>>().join("\n")
    }
}
