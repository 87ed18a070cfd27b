//! The odds as a chart: upright bars for numbers, and level ones with room for text.

use super::chance::{percent, summary};
use super::chart::{Line, Lines, round_step};
use super::svg::{LETTER_WIDTH, LINE_HEIGHT, WIDTH, escaped, text};
use super::text::shorten;
use unicode_width::UnicodeWidthStr;

const MARGIN: f64 = 20.0;
const PLOT_HEIGHT: f64 = 280.0;
const LONGEST_LABEL: usize = 48;
const TITLE: &str = "font-size=\"14\" font-weight=\"bold\"";
/// These stay apart in the common kinds of colour blindness.
const COLORS: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];

/// Elements so far, and how far down they reach.
struct Canvas {
    elements: String,
    y: f64,
}

/// The odds of one expression, or of several side by side, as SVG.
pub fn bar_chart(lines: &Lines<'_>) -> String {
    let mut canvas = Canvas { elements: String::new(), y: MARGIN };
    canvas.legend(lines);
    if lines.are_numbers {
        canvas.upright_bars(lines)
    } else {
        canvas.level_bars(lines)
    }
    let titles: Vec<&str> = lines.reports.iter().map(|report| report.title.as_str()).collect();
    canvas.finish(&titles.join(", "))
}

fn label(line: &Line<'_>) -> String {
    shorten(&line.label, LONGEST_LABEL)
}

fn widest_label(lines: &Lines<'_>) -> f64 {
    lines.lines.iter().map(|line| label(line).width()).max().unwrap_or(0) as f64 * LETTER_WIDTH
}

impl Canvas {
    fn finish(self, title: &str) -> String {
        let height: f64 = self.y + MARGIN;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{WIDTH}\" height=\"{height:.0}\" \
             viewBox=\"0 0 {WIDTH} {height:.0}\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n\
             <title>Odds of {}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
            escaped(title),
            self.elements
        )
    }

    fn text(&mut self, x: f64, y: f64, attributes: &str, words: &str) {
        self.elements += &text(x, y, attributes, words);
    }

    fn bar(&mut self, [x, y, width, height]: [f64; 4], series: usize, tooltip: &str) {
        let color = COLORS[series % COLORS.len()];
        self.elements += &format!(
            "<rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" fill=\"{color}\">\
             <title>{}</title></rect>\n",
            escaped(tooltip)
        );
    }

    fn legend(&mut self, lines: &Lines<'_>) {
        let (left, columns): (f64, usize) =
            (MARGIN + LINE_HEIGHT, ((WIDTH - 3.0 * MARGIN) / LETTER_WIDTH) as usize);
        for (series, report) in lines.reports.iter().enumerate() {
            self.bar([MARGIN, self.y, 12.0, 12.0], series, &report.title);
            let title: String = shorten(&report.title, columns * 3 / 4);
            self.text(left, self.y + 11.0, TITLE, &title);
            self.y += LINE_HEIGHT;
            for note in summary(&report.odds) {
                for part in textwrap::wrap(&note, columns) {
                    self.text(left, self.y + 11.0, "fill=\"#555\"", &part);
                    self.y += LINE_HEIGHT;
                }
            }
        }
        self.y += LINE_HEIGHT;
    }

    fn upright_bars(&mut self, lines: &Lines<'_>) {
        let (left, right, bottom) = (MARGIN + 44.0, WIDTH - MARGIN, self.y + PLOT_HEIGHT);
        let step: f64 = round_step(lines.highest_chance() / 5.0).unwrap_or(0.2);
        let steps: f64 = (lines.highest_chance() / step).ceil().max(1.0);
        let places: usize = (-(step * 100.0).log10() - 1e-9).ceil().max(0.0) as usize;
        for mark in (0..=steps as u32).map(f64::from) {
            let y: f64 = bottom - PLOT_HEIGHT * mark / steps;
            self.elements += &format!("<path d=\"M{left} {y:.1}H{right}\" stroke=\"#ddd\"/>\n");
            self.text(
                left - 6.0,
                y + 4.0,
                "text-anchor=\"end\"",
                &format!("{:.places$}%", mark * step * 100.0),
            );
        }
        let slot: f64 = (right - left) / lines.lines.len().max(1) as f64;
        let width: f64 = slot * 0.84 / lines.reports.len() as f64;
        let labels_apart: usize = ((widest_label(lines) + LETTER_WIDTH) / slot).ceil().max(1.0) as usize;
        for (index, line) in lines.lines.iter().enumerate() {
            let x: f64 = left + slot * index as f64;
            for (series, share) in line.shares.iter().enumerate().filter(|(_, share)| share.chance > 0.0) {
                let height: f64 = PLOT_HEIGHT * share.chance / (steps * step);
                let place: [f64; 4] =
                    [x + slot * 0.08 + width * series as f64, bottom - height, width, height];
                self.bar(place, series, &format!("{}: {}", line.label, percent(share.chance)));
            }
            if index % labels_apart == 0 {
                self.text(x + slot / 2.0, bottom + LINE_HEIGHT, "text-anchor=\"middle\"", &label(line));
            }
        }
        self.y = bottom + LINE_HEIGHT;
    }

    fn level_bars(&mut self, lines: &Lines<'_>) {
        let left: f64 = MARGIN + widest_label(lines) + LETTER_WIDTH;
        let scale: f64 = (WIDTH - MARGIN - left - 8.0 * LETTER_WIDTH) / lines.highest_chance();
        for line in &lines.lines {
            self.text(left - LETTER_WIDTH, self.y + 12.0, "text-anchor=\"end\"", &label(line));
            for (series, share) in line.shares.iter().enumerate() {
                let (length, chance) = (share.chance * scale, percent(share.chance));
                self.bar(
                    [left, self.y, length, LINE_HEIGHT - 2.0],
                    series,
                    &format!("{}: {chance}", line.label),
                );
                self.text(left + length + 5.0, self.y + 12.0, "fill=\"#555\"", &chance);
                self.y += LINE_HEIGHT;
            }
            self.y += 5.0;
        }
    }
}
