//! The odds for each item of `--for`, as a grid.

use crate::cli::formats::{Cell, Grid, markdown_text};
use crate::cli::terminal::{Palette, style};
use tablescript::Value;
use tablescript::present::{self, Curve, Lines, Measure, Share, Sweep, padding, percent, shorten, visible};
use unicode_width::UnicodeWidthStr;

const USUAL_WIDTH: usize = 80;
const WIDEST_HEADING: usize = 16;

/// A grid for people to read.
pub struct Sheet {
    heading: Option<String>,
    /// A label and a cell for each item. The first has the items themselves.
    rows: Vec<(String, Vec<String>)>,
    notes: Vec<String>,
}

impl Sheet {
    /// Each outcome of one expression, and then any means. Each report is titled with its item.
    pub fn of_outcomes(lines: &Lines<'_>, name: &str) -> Sheet {
        let figure =
            |share: &Share<'_>| if share.chance > 0.0 { percent(share.chance) } else { "-".to_owned() };
        let mut rows =
            vec![(name.to_owned(), lines.reports.iter().map(|report| report.title.clone()).collect())];
        rows.extend(
            lines.lines.iter().map(|line| (line.label.clone(), line.shares.iter().map(figure).collect())),
        );
        let means =
            lines.reports.iter().map(|report| Some(present::rounded(report.odds.mean.as_ref()?.to_f64())));
        rows.extend(means.collect::<Option<Vec<String>>>().map(|means| ("mean".to_owned(), means)));
        let notes = lines.reports.iter().flat_map(|report| {
            present::cautions(&report.odds)
                .into_iter()
                .map(move |note| format!("{name} = {}: {note}", report.title))
        });
        let folded = lines.is_folded.then(|| "`--all` gives every outcome its own line".to_owned());
        Sheet { heading: None, rows, notes: notes.chain(folded).collect() }
    }

    /// A row for each line of the chart.
    pub fn of_curves(sweep: &Sweep) -> Sheet {
        let row = |Curve { label, measure, figures, .. }: Curve| {
            (label, figures.iter().map(|figure| figure.text(measure)).collect())
        };
        let rows = [(sweep.name.clone(), sweep.items.clone())]
            .into_iter()
            .chain(sweep.curves().into_iter().map(row));
        Sheet { heading: Some(sweep.heading()), rows: rows.collect(), notes: sweep.notes(None) }
    }

    /// The items run across, in as many blocks as the width needs.
    pub fn text(self, width: Option<usize>, palette: Palette) -> String {
        let Sheet { heading, mut rows, notes } = self;
        for (label, cells) in &mut rows {
            *label = shorten(label, width.map_or(usize::MAX, |width| width / 2));
            cells
                .iter_mut()
                .for_each(|cell| *cell = shorten(cell, width.map_or(usize::MAX, |_| WIDEST_HEADING)));
        }
        let label_width = rows.iter().map(|(label, _)| label.width()).max().unwrap_or(0);
        let cell_width =
            rows.iter().flat_map(|(_, cells)| cells).map(|cell| cell.width() + 2).max().unwrap_or(1);
        let room = width
            .map_or(USUAL_WIDTH, |width| width - 1)
            .saturating_sub(label_width.min(width.unwrap_or(USUAL_WIDTH) / 2));
        let across = (room / cell_width).max(1);
        let block = |first: usize| {
            let line = |(index, (label, cells)): (usize, &(String, Vec<String>))| {
                let cells =
                    cells.iter().skip(first).take(across).map(|cell| padding(cell, cell_width) + cell);
                let line = format!("{label}{}{}", padding(label, label_width), cells.collect::<String>());
                if index == 0 { palette.paint(style::STRONG, &line).into_owned() + "\n" } else { line + "\n" }
            };
            rows.iter().enumerate().map(line).collect::<String>()
        };
        let blocks = (0..rows[0].1.len()).step_by(across).map(block).collect::<Vec<String>>().join("\n");
        let line = |words: &String| visible(words) + "\n";
        heading.iter().map(line).chain([blocks]).chain(notes.iter().map(line)).collect()
    }

    pub fn markdown(self) -> String {
        let mut rows = self.rows.into_iter().map(|(label, cells)| [label].into_iter().chain(cells));
        let mut text = self.heading.map_or(String::new(), |heading| markdown_text(&heading) + "\n\n");
        text += &Grid::Markdown.header(rows.next().into_iter().flatten());
        text.extend(rows.map(|row| Grid::Markdown.row(&row.map(Cell::text).collect::<Vec<Cell>>())));
        text.extend(self.notes.iter().map(|note| format!("\n{}.\n", markdown_text(note))));
        text
    }
}

/// A row for each item, which is how a spreadsheet likes to chart it.
pub fn csv<'v>(lines: &Lines<'_>, name: &str, items: impl Iterator<Item = &'v Value>) -> String {
    let labels = lines.lines.iter().map(|line| line.label.as_str());
    let mut text = Grid::Csv.header([name].into_iter().chain(labels).chain(["note"]));
    for (index, (item, report)) in items.zip(lines.reports).enumerate() {
        let chances = lines.lines.iter().map(|line| Some(line.shares[index].chance));
        text += &csv_row(item, chances, &present::cautions(&report.odds));
    }
    text
}

/// The same, with a column for each line of the chart. A figure that is not known is left blank.
pub fn csv_of_curves(sweep: &Sweep, items: &[Value]) -> String {
    let curves = sweep.curves();
    let label = |curve: &Curve| match curve.measure {
        Measure::Mean => format!("{} (mean)", curve.label),
        Measure::Chance => curve.label.clone(),
    };
    let header = [sweep.name.clone()].into_iter().chain(curves.iter().map(label)).chain(["note".to_owned()]);
    let mut text = Grid::Csv.header(header);
    for (index, item) in items.iter().enumerate() {
        text +=
            &csv_row(item, curves.iter().map(|curve| curve.figures[index].value), &sweep.notes(Some(index)));
    }
    text
}

fn csv_row(item: &Value, figures: impl Iterator<Item = Option<f64>>, notes: &[String]) -> String {
    let figures =
        figures.map(|figure| figure.map_or_else(Cell::default, |number| Cell::number(format!("{number:?}"))));
    let note = Cell::text(if notes.is_empty() { "exact".to_owned() } else { notes.join("; ") });
    Grid::Csv.row(&[Cell::of(item)].into_iter().chain(figures).chain([note]).collect::<Vec<Cell>>())
}
