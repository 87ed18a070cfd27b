//! A sweep as a line chart. Each line has its own colour, dashes and mark, and the colours follow a dark screen.

use super::chance::rounded;
use super::chart::round_step;
use super::labels::told_apart;
use super::svg::{LETTER_WIDTH, LINE_HEIGHT, WIDTH, escaped, text};
use super::sweep::{Curve, Figure, Measure, Sweep};
use super::text::{shorten, visible};
use crate::english::capitalize;
use unicode_width::UnicodeWidthStr;

const NARROWEST: f64 = 240.0;
const MARGIN: f64 = 14.0;
/// Room for the marks at either end of a line.
const INSET: f64 = 8.0;
/// Marks that would be closer than this are thinned out.
const MARKS_APART: f64 = 24.0;
const KEY_WIDTH: f64 = 44.0;
const MOST_LINES: usize = 10;

/// Each class, with its colour on a light screen and on a dark one.
const COLORS: [(&str, &str, &str); 15] = [
    ("paper", "#fffdf8", "#23201d"),
    ("ink", "#2a2520", "#e4dccf"),
    ("faint", "#6b6257", "#a59b8c"),
    ("rule", "#e4ddd0", "#3a352f"),
    ("bad", "#a3241c", "#f0978c"),
    ("line0", "#0072b2", "#56b4e9"),
    ("line1", "#c85400", "#ff9d57"),
    ("line2", "#007a5a", "#3fc9a0"),
    ("line3", "#b0458f", "#e79ac8"),
    ("line4", "#8a6d00", "#e3c84d"),
    ("line5", "#5b4bc4", "#a99cff"),
    ("line6", "#4d4d4d", "#cfcfcf"),
    ("line7", "#5f7f00", "#b1d45c"),
    ("line8", "#00808c", "#7fe0e8"),
    ("line9", "#7a4a2b", "#d0a482"),
];
const DASHES: [&str; MOST_LINES] =
    ["none", "8 4", "2 3", "10 3 2 3", "4 4", "14 4", "8 3 2 3 2 3", "2 6", "12 3 5 3", "5 2"];
/// Each is drawn from its centre.
const MARKS: [&str; MOST_LINES] = [
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.5l4.2 7.5h-8.4z",
    "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z",
    "m0 4.5l4.2-7.5h-8.4z",
    "m-1.6-4.5h3.2v2.9h2.9v3.2h-2.9v2.9h-3.2v-2.9h-2.9v-3.2h2.9z",
    "m4.5 0l-7.5 4.2v-8.4z",
    "m-4.5 0l7.5 4.2v-8.4z",
    "m-2-4.5h4v9h-4z",
    "m-4.5-2h9v4h-9z",
];
const CROSS: &str = "m-3.5-3.5l7 7m0-7l-7 7";
const FAINT: &str = "class=\"faint\" color=\"#6b6257\" fill=\"currentColor\"";

/// How to draw a [`line_chart`]. Start from the default, and set the fields.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ChartOptions {
    /// In pixels, if it is not the usual 760.
    pub width: Option<f64>,
    /// A value of the name that runs across, to be marked.
    pub present: Option<f64>,
}

struct Canvas<'s> {
    sweep: &'s Sweep,
    elements: String,
    width: f64,
    /// How far down the elements reach.
    y: f64,
}

/// Round numbers that cover some values.
struct Scale {
    low: f64,
    high: f64,
    ticks: Vec<(f64, String)>,
}

/// Where the items go across.
struct Across {
    /// Each item's index and place, from left to right.
    places: Vec<(usize, f64)>,
    ticks: Vec<(f64, String)>,
    present: Option<(f64, String)>,
}

/// The sweep as SVG. An estimate has a hollow mark, and a point that fails has a cross under the axis.
pub fn line_chart(sweep: &Sweep, options: ChartOptions) -> String {
    let width = options.width.filter(|width| width.is_finite()).unwrap_or(WIDTH).max(NARROWEST).floor();
    let mut canvas = Canvas { sweep, elements: String::new(), width, y: MARGIN - 4.0 };
    // An expression keeps its own spelling.
    let heading = sweep.heading();
    let heading = if heading.contains(": ") { heading } else { capitalize(&heading) };
    canvas.paragraph(&heading, "font-size=\"13\" font-weight=\"bold\"", LETTER_WIDTH * 1.1);
    let (curves, left_out) = chosen(sweep.curves());
    for measure in [Measure::Mean, Measure::Chance] {
        let own: Vec<(usize, &Curve)> =
            curves.iter().enumerate().filter(|(_, curve)| curve.measure == measure).collect();
        if !own.is_empty() {
            canvas.plot(&own, measure, options.present);
            canvas.legend(&own);
        }
    }
    let figures = || curves.iter().flat_map(|curve| &curve.figures);
    let hollow = figures().any(|figure| figure.is_estimate && figure.value.is_some());
    let hollow = hollow.then(|| "A hollow mark is an estimate.".to_owned());
    let notes = sweep.notes(None).into_iter();
    let notes = notes.map(|note| if sweep.series.len() == 1 { capitalize(&note) } else { note } + ".");
    for note in hollow.into_iter().chain(notes).chain(left_out) {
        canvas.y += 3.0;
        canvas.paragraph(&note, FAINT, LETTER_WIDTH * 0.92);
    }
    canvas.finish(&heading)
}

/// As many curves as can be told apart, and a note of the rest.
fn chosen(mut curves: Vec<Curve>) -> (Vec<Curve>, Vec<String>) {
    let ends = |curve: &Curve| {
        let values = curve.figures.iter().filter_map(|figure| figure.value);
        values.fold((f64::MAX, 0.0), |(low, high): (f64, f64), value| (low.min(value), high.max(value)))
    };
    let never = curves.extract_if(.., |curve| curve.is_outcome && ends(curve).1 == 0.0);
    let never: Vec<String> = never.map(|curve| shorten(&curve.label, 40)).collect();
    let mut notes = match never.len() {
        0 => Vec::new(),
        1..=4 => vec![format!("No chance here, so not drawn: {}", never.join("; "))],
        count => vec![format!("{count} more have no chance here, and are not drawn.")],
    };
    let mut ranked: Vec<(usize, Curve)> = curves.into_iter().enumerate().collect();
    ranked.sort_by_cached_key(|(_, curve)| {
        let (low, high) = if curve.is_outcome { ends(curve) } else { (0.0, 2.0) };
        std::cmp::Reverse([high - low, high].map(|size| (size * 1e9).round() as u64))
    });
    let rest = ranked.split_off(ranked.len().min(MOST_LINES));
    if let Some((_, next)) = rest.first() {
        let which = if next.is_outcome { " that change most" } else { " that come first" };
        notes.push(format!("Of {} lines, only the {MOST_LINES}{which} are drawn.", MOST_LINES + rest.len()));
    }
    ranked.sort_by_key(|(index, _)| *index);
    (ranked.into_iter().map(|(_, curve)| curve).collect(), notes)
}

/// The attributes that make `currentColor` that of a class, for viewers with style sheets and without.
fn colored(class: &str) -> String {
    let light = COLORS.iter().find(|(own, ..)| *own == class).map_or("", |(_, light, _)| light);
    format!("class=\"{class}\" color=\"{light}\"")
}

fn stroke(class: &str, path: &str, more: &str) -> String {
    format!("<path {} d=\"{path}\" fill=\"none\" stroke=\"currentColor\" {more}/>\n", colored(class))
}

fn mark(line: usize, (x, y): (f64, f64), is_hollow: bool, tooltip: &str) -> String {
    let fill = if is_hollow { "class=\"hollow\" fill=\"#fffdf8\"" } else { "fill=\"currentColor\"" };
    format!("<path d=\"M{x:.1} {y:.1}{}\" {fill}><title>{}</title></path>\n", MARKS[line], escaped(tooltip))
}

/// What a line's dashes and marks go in.
fn group(line: usize, elements: &str) -> String {
    let color = colored(&format!("line{line}"));
    format!(
        "<g {color} stroke=\"currentColor\" stroke-width=\"1.3\" stroke-linejoin=\"round\">\n{elements}</g>\n"
    )
}

fn dashed(line: usize, path: &str) -> String {
    format!("<path d=\"{path}\" fill=\"none\" stroke-width=\"2\" stroke-dasharray=\"{}\"/>\n", DASHES[line])
}

fn tick_label(value: f64, step: f64) -> String {
    let places = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
    if value.abs() >= 1e12 || places > 6 { rounded(value) } else { format!("{:.places$}", value + 0.0) }
}

impl Scale {
    /// It takes in zero, so that a small change looks small.
    fn of(curves: &[(usize, &Curve)], measure: Measure) -> Scale {
        let reaches =
            curves.iter().flat_map(|(_, curve)| &curve.figures).filter_map(|figure| reach(figure, measure));
        let (low, high) =
            reaches.fold((0.0, 0.0), |(low, high): (f64, f64), own| (low.min(own.0), high.max(own.1)));
        let step = round_step(high / 5.0 - low / 5.0).unwrap_or(0.2);
        let first = (low / step + 1e-9).floor() as i32;
        let last = ((high / step - 1e-9).ceil() as i32).max(first + 1);
        let tick = |index: i32| {
            let value = f64::from(index) * step;
            (
                value,
                if measure == Measure::Mean {
                    tick_label(value, step)
                } else {
                    tick_label(value * 100.0, step * 100.0) + "%"
                },
            )
        };
        Scale {
            low: f64::from(first) * step,
            high: f64::from(last) * step,
            ticks: (first..=last).map(tick).collect(),
        }
    }
}

/// The least and the most that a figure may be.
fn reach(figure: &Figure, measure: Measure) -> Option<(f64, f64)> {
    let (value, margin) = (figure.value?, figure.margin.unwrap_or(0.0));
    let (low, high) = (value - margin, value + margin);
    Some(if measure == Measure::Chance { (low.max(0.0), high.min(1.0)) } else { (low, high) })
}

impl Across {
    /// Numbers stand as far apart as they are, and anything else evenly.
    fn of(sweep: &Sweep, left: f64, right: f64, present: Option<f64>) -> Across {
        let numbers =
            sweep.items.iter().map(|item| item.parse::<f64>().ok().filter(|number| number.abs() < 1e15));
        let numbers: Option<Vec<f64>> = numbers.collect();
        let values =
            numbers.clone().unwrap_or_else(|| (0..sweep.items.len()).map(|index| index as f64).collect());
        let (low, high) =
            values.iter().fold((f64::MAX, f64::MIN), |(low, high), &own| (low.min(own), high.max(own)));
        let labels: Vec<String> = sweep.items.iter().map(|item| shorten(item, 16)).collect();
        let widest = labels.iter().map(|label| label.width()).max().unwrap_or(1) as f64 * LETTER_WIDTH;
        let inset = (widest / 2.0 - if numbers.is_some() { MARGIN / 2.0 } else { 0.0 })
            .clamp(INSET, (right - left) / 4.0 + INSET);
        let (left, right) = (left + inset, right - inset);
        let x =
            |value: f64| left + (right - left) * if high > low { (value - low) / (high - low) } else { 0.5 };
        let mut places: Vec<(usize, f64)> = values.iter().map(|&value| x(value)).enumerate().collect();
        places.sort_by(|left, right| left.1.total_cmp(&right.1));
        let most_ticks = ((right - left) / (widest + 12.0)).max(1.0);
        let ticks = match round_step((high - low) / most_ticks).filter(|_| numbers.is_some()) {
            Some(step) => {
                let step = if values.iter().all(|value| value.fract() == 0.0) { step.max(1.0) } else { step };
                let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
                multiples
                    .map(|index| index as f64 * step)
                    .map(|value| (x(value), tick_label(value, step)))
                    .collect()
            }
            None => {
                let apart = ((high - low) / most_ticks).ceil().max(1.0) as usize;
                values.iter().map(|&value| x(value)).zip(labels).step_by(apart).collect()
            }
        };
        let present = present.filter(|value| numbers.is_some() && (low..=high).contains(value));
        Across {
            places,
            ticks,
            present: present.map(|value| (x(value), format!("{} = {value}", sweep.name))),
        }
    }
}

impl Canvas<'_> {
    fn finish(self, title: &str) -> String {
        let (width, height) = (self.width, (self.y + MARGIN).ceil());
        let dark: String =
            COLORS.iter().map(|(class, _, dark)| format!(".odds .{class}{{color:{dark}}}")).collect();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"odds\" role=\"img\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"12\">\n<title>{}</title>\n\
             <style>@media (prefers-color-scheme:dark){{{dark}.odds .hollow{{fill:{}}}}}</style>\n\
             <rect {} width=\"100%\" height=\"100%\" fill=\"currentColor\"/>\n<g {} fill=\"currentColor\">\n{}</g>\n</svg>\n",
            escaped(title),
            COLORS[0].2,
            colored("paper"),
            colored("ink"),
            self.elements
        )
    }

    fn paragraph(&mut self, words: &str, attributes: &str, letter_width: f64) {
        for part in textwrap::wrap(&visible(words), ((self.width - 2.0 * MARGIN) / letter_width) as usize) {
            self.y += LINE_HEIGHT - 2.0;
            self.elements += &text(MARGIN, self.y, attributes, &part);
        }
    }

    fn plot(&mut self, curves: &[(usize, &Curve)], measure: Measure, present: Option<f64>) {
        let scale = Scale::of(curves, measure);
        let widest = scale.ticks.iter().map(|(_, label)| label.width()).max().unwrap_or(0).clamp(4, 14);
        let (left, right) = (MARGIN + LINE_HEIGHT + widest as f64 * LETTER_WIDTH + 4.0, self.width - MARGIN);
        let top = self.y + LINE_HEIGHT + 6.0;
        let bottom = top + (self.width * 0.37).clamp(150.0, 280.0).round();
        let y = |value: f64| bottom - (bottom - top) * (value - scale.low) / (scale.high - scale.low);
        let across = Across::of(self.sweep, left, right, present);
        let (end, middle) =
            (format!("{FAINT} text-anchor=\"end\""), format!("{FAINT} text-anchor=\"middle\""));
        for (value, label) in &scale.ticks {
            let class = if *value == 0.0 { "faint" } else { "rule" };
            self.elements += &stroke(class, &format!("M{left:.1} {:.1}H{right:.1}", y(*value)), "");
            self.elements += &text(left - 5.0, y(*value) + 4.0, &end, label);
        }
        let (x, centre) = (MARGIN + 9.0, top.midpoint(bottom));
        let upright = format!("text-anchor=\"middle\" transform=\"rotate(-90 {x:.1} {centre:.1})\"");
        self.elements += &text(x, centre, &upright, measure.name());
        if let Some((x, label)) = &across.present {
            let half = label.width() as f64 * LETTER_WIDTH / 2.0;
            self.elements +=
                &stroke("ink", &format!("M{x:.1} {:.1}V{bottom:.1}", top - 4.0), "opacity=\"0.6\"");
            self.elements +=
                &text(x.min(self.width - half - 4.0), top - 8.0, "text-anchor=\"middle\"", label);
        }
        for &(line, curve) in curves {
            self.line(line, curve, &across, y);
        }
        self.y = bottom;
        self.gaps(curves, &across, left);
        self.y += LINE_HEIGHT;
        for (x, label) in &across.ticks {
            self.elements += &stroke("faint", &format!("M{x:.1} {bottom:.1}v4"), "");
            self.elements += &text(*x, self.y, &middle, label);
        }
        self.y += LINE_HEIGHT - 2.0;
        self.elements +=
            &text(left.midpoint(right), self.y, "text-anchor=\"middle\"", &shorten(&self.sweep.name, 28));
    }

    fn tooltip(&self, curve: &Curve, item: usize) -> String {
        let figure = curve.figures[item].text(curve.measure);
        format!("{} = {}, {}: {figure}", self.sweep.name, self.sweep.items[item], shorten(&curve.label, 80))
    }

    /// It is broken wherever there is no figure.
    fn line(&mut self, line: usize, curve: &Curve, across: &Across, y: impl Fn(f64) -> f64) {
        let apart = (MARKS_APART * across.places.len() as f64 / self.width).ceil().max(1.0) as usize;
        let (mut path, mut marks) = (String::new(), String::new());
        let has_value = |(item, _): &(usize, f64)| curve.figures[*item].value.is_some();
        for run in across.places.chunk_by(|left, right| has_value(left) && has_value(right)) {
            for (index, &(item, x)) in run.iter().enumerate() {
                let figure = &curve.figures[item];
                let Some(value) = figure.value else { continue };
                path += &format!("{}{x:.1} {:.1}", if index == 0 { "M" } else { "L" }, y(value));
                if let Some((low, high)) = reach(figure, curve.measure).filter(|(low, high)| low < high) {
                    marks += &format!("<path d=\"M{x:.1} {:.1}V{:.1}\"/>\n", y(low), y(high));
                }
                // Lines take turns, so that the marks of one do not hide those of another that it lies on.
                if figure.is_estimate || run.len() <= apart || index % apart == line % apart {
                    marks += &mark(line, (x, y(value)), figure.is_estimate, &self.tooltip(curve, item));
                }
            }
        }
        self.elements += &group(line, &(dashed(line, &path) + &marks));
    }

    /// What has no place on the scale goes in a lane under it.
    fn gaps(&mut self, curves: &[(usize, &Curve)], across: &Across, left: f64) {
        for (label, fails) in [("error", true), ("n/a", false)] {
            let is_gap = |figure: &Figure| figure.fails == fails && (fails || figure.value.is_none());
            let cross = |&(item, x): &(usize, f64)| {
                let (_, curve) = curves.iter().find(|(_, curve)| is_gap(&curve.figures[item]))?;
                let tooltip = match curve.figures[item].value {
                    Some(_) => format!(
                        "{} = {}: some rolls end in an error",
                        self.sweep.name, self.sweep.items[item]
                    ),
                    None => self.tooltip(curve, item),
                };
                Some(format!(
                    "<path d=\"M{x:.1} {:.1}{CROSS}\"><title>{}</title></path>\n",
                    self.y + 14.0,
                    escaped(&tooltip)
                ))
            };
            let crosses: String = across.places.iter().filter_map(cross).collect();
            if !crosses.is_empty() {
                let color = colored(if fails { "bad" } else { "faint" });
                self.elements +=
                    &format!("<g {color} stroke=\"currentColor\" stroke-width=\"1.6\">\n{crosses}</g>\n");
                self.y += LINE_HEIGHT;
                let attributes = format!("{color} fill=\"currentColor\" text-anchor=\"end\"");
                self.elements += &text(left - 5.0, self.y, &attributes, label);
            }
        }
    }

    fn legend(&mut self, curves: &[(usize, &Curve)]) {
        let room = self.width - 2.0 * MARGIN;
        let letters = ((room - KEY_WIDTH) / (LETTER_WIDTH * 0.92)) as usize;
        let whole: Vec<&str> = curves.iter().map(|(_, curve)| curve.label.as_str()).collect();
        let labels = told_apart(whole.iter().map(|label| shorten(label, 2 * letters)).collect(), &whole);
        let slot = labels.iter().map(|label| label.width()).max().unwrap_or(0) as f64 * LETTER_WIDTH
            + KEY_WIDTH
            + 8.0;
        let columns = ((room / slot) as usize).max(1);
        self.y += 4.0;
        for (index, (&(line, _), label)) in curves.iter().zip(&labels).enumerate() {
            self.y += if index % columns == 0 { LINE_HEIGHT } else { 0.0 };
            let (x, y) = (MARGIN + slot * (index % columns) as f64, self.y - 4.0);
            let key = dashed(line, &format!("M{x:.1} {y:.1}h{}", KEY_WIDTH - 8.0));
            self.elements += &group(line, &(key + &mark(line, (x + KEY_WIDTH / 2.0 - 4.0, y), false, label)));
            for (row, part) in textwrap::wrap(label, letters).iter().enumerate() {
                self.y += if row > 0 { LINE_HEIGHT - 3.0 } else { 0.0 };
                self.elements += &text(x + KEY_WIDTH, self.y, "", part);
            }
        }
    }
}
