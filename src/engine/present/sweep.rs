//! The odds at each value of a name, as the curves that a chart draws or a grid lists.

use super::chance::{float, percent, rounded};
use super::labels::{row_labels, told_apart};
use super::text::{excerpt, thousands};
use crate::engine::{Odds, OddsOptions, View};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

const MOST_OUTCOMES: usize = 2_000;
/// The chances of numbers are wanted only if another point has words.
const MOST_NUMBERS: usize = 50;
/// A remainder below this changes no digit of a chance that is shown.
const UNSEEN: f64 = 1e-8;
const MOST_ITEMS_NAMED: usize = 6;
const MOST_FAULTS_TOLD: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    /// Every roll fails.
    #[default]
    Nothing,
    Numbers,
    Truths,
    Results,
    Rows,
    RowsToWord,
}

/// As much of one expression's odds, at one value, as a sweep needs. A front may store it, but only for this release.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Point {
    kind: Kind,
    /// There are none if they are too many to list.
    chances: Option<Vec<(String, f64)>>,
    mean: Option<f64>,
    deviation: Option<f64>,
    /// The mean is only that of the outcomes that are listed.
    is_mean_short: bool,
    /// How many, and the margin of each chance.
    samples: Option<(u64, f64)>,
    remainder: f64,
    /// The first error, and the chance of any.
    fault: Option<(String, f64)>,
}

/// One expression, at every item.
#[derive(Clone, Debug)]
pub struct Series {
    /// What it is the odds of.
    pub title: String,
    /// The values that other names have, such as `weapon = axe`, or nothing.
    pub case: String,
    /// One for each item.
    pub points: Vec<Point>,
}

/// The odds of some expressions as one name goes through its items.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// What runs across.
    pub name: String,
    /// Its values, as text.
    pub items: Vec<String>,
    /// The expressions.
    pub series: Vec<Series>,
}

/// What a curve tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The mean of numbers.
    Mean,
    /// The chance of true, or of one row or result.
    Chance,
}

/// A line of a chart, or a row of a grid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Curve {
    /// No other curve has it.
    pub label: String,
    /// What the figures are.
    pub measure: Measure,
    /// It is of one row or result among several.
    pub is_outcome: bool,
    /// One for each item.
    pub figures: Vec<Figure>,
}

/// A curve at one item.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// There is none if it is not known.
    pub value: Option<f64>,
    /// It is not exact.
    pub is_estimate: bool,
    /// If it is from samples, it is within this of the truth, 19 times in 20.
    pub margin: Option<f64>,
    /// Some rolls, or all, end in an error.
    pub fails: bool,
}

impl Measure {
    /// `mean` or `chance`.
    pub fn name(self) -> &'static str {
        if self == Measure::Mean { "mean" } else { "chance" }
    }
}

impl Figure {
    /// `3.50`, `about 25.00%` or `error`.
    pub fn text(&self, measure: Measure) -> String {
        let Some(value) = self.value else { return if self.fails { "error" } else { "unknown" }.to_owned() };
        let number = match measure {
            Measure::Mean if (0.001..0.1).contains(&value.abs()) => format!("{value:.3}"),
            Measure::Mean => rounded(value),
            Measure::Chance => percent(value),
        };
        if self.is_estimate { format!("about {number}") } else { number }
    }
}

impl Point {
    /// `options` are those with which the odds were asked for.
    pub fn of(odds: &Odds, options: OddsOptions) -> Point {
        let values = || odds.outcomes.iter().map(|chance| &chance.value);
        let kind = match options.rows {
            _ if odds.outcomes.iter().all(|chance| float(&chance.probability) == 0.0) => Kind::Nothing,
            true if options.for_wording => Kind::RowsToWord,
            true => Kind::Rows,
            false if values().all(|value| value.as_number().is_some()) => Kind::Numbers,
            false if values().all(|value| matches!(value.view(), View::Bool(_))) => Kind::Truths,
            false => Kind::Results,
        };
        let chances =
            odds.outcomes.iter().map(|chance| (chance.value.to_string(), float(&chance.probability)));
        let most = if kind == Kind::Numbers { MOST_NUMBERS } else { MOST_OUTCOMES };
        let remainder = float(&odds.remainder);
        let of_listed = || {
            let terms = odds
                .outcomes
                .iter()
                .map(|chance| Some(chance.value.as_number()?.to_f64() * chance.probability.to_f64()));
            (odds.failures.is_empty() && remainder < UNSEEN).then(|| terms.sum::<Option<f64>>())?
        };
        let failing: f64 = odds.failures.iter().map(|(_, chance)| float(chance)).sum();
        Point {
            kind,
            chances: (odds.outcomes.len() <= most).then(|| chances.collect()),
            mean: odds
                .mean
                .as_ref()
                .map(|mean| mean.to_f64())
                .or_else(of_listed)
                .filter(|mean| mean.is_finite()),
            deviation: odds.standard_deviation,
            is_mean_short: odds.mean.is_none(),
            samples: odds.samples.zip(odds.margin),
            remainder,
            fault: odds.failures.first().map(|(message, _)| (message.text.clone(), failing)),
        }
    }

    /// One whose odds could not be worked out at all.
    pub fn failed(why: String) -> Point {
        Point { fault: Some((why, 1.0)), ..Point::default() }
    }

    fn mean(&self) -> Figure {
        let margin = self
            .samples
            .zip(self.deviation)
            .map(|((count, _), spread)| 1.96 * spread / (count as f64).sqrt());
        let value = self.mean.filter(|_| self.kind == Kind::Numbers);
        Figure {
            value,
            is_estimate: self.samples.is_some() || self.is_mean_short,
            margin,
            fails: self.fault.is_some(),
        }
    }

    /// The chance of an outcome that it does not list.
    fn unlisted(&self) -> Figure {
        Figure {
            value: (self.kind != Kind::Nothing && self.chances.is_some()).then_some(0.0),
            is_estimate: self.samples.is_some() || self.remainder >= UNSEEN,
            margin: self.samples.map(|(_, margin)| margin),
            fails: self.fault.is_some(),
        }
    }
}

impl Series {
    /// What all its points that have outcomes are.
    fn kind(&self) -> Kind {
        let mut kinds = self.points.iter().map(|point| point.kind).filter(|&kind| kind != Kind::Nothing);
        let first = kinds.next().unwrap_or_default();
        if kinds.all(|kind| kind == first) { first } else { Kind::Results }
    }

    /// The chance of each outcome. Rows that are written alike count as one.
    fn chances(&self) -> IndexMap<&str, Vec<Figure>> {
        let unlisted: Vec<Figure> = self.points.iter().map(Point::unlisted).collect();
        let mut chances: IndexMap<&str, Vec<Figure>> = IndexMap::new();
        for (index, point) in self.points.iter().enumerate() {
            for (outcome, chance) in point.chances.iter().flatten() {
                let figure = &mut chances.entry(outcome).or_insert_with(|| unlisted.clone())[index];
                figure.value = figure.value.map(|sum| sum + chance);
            }
        }
        chances
    }

    fn curves(&self, label: &str, is_alone: bool, usual: Measure) -> Vec<Curve> {
        let whole =
            |measure, figures| vec![Curve { label: label.to_owned(), measure, is_outcome: false, figures }];
        let unlisted = || self.points.iter().map(Point::unlisted).collect();
        let (kind, mut chances) = (self.kind(), self.chances());
        match kind {
            Kind::Numbers => return whole(Measure::Mean, self.points.iter().map(Point::mean).collect()),
            Kind::Truths => {
                return whole(Measure::Chance, chances.swap_remove("true").unwrap_or_else(unlisted));
            }
            _ if kind == Kind::Nothing || chances.is_empty() => return whole(usual, unlisted()),
            _ => {}
        }
        let outcomes: Vec<&str> = chances.keys().copied().collect();
        let labels = match self.points.iter().any(|point| point.kind == Kind::RowsToWord) {
            true => row_labels(&outcomes),
            false => outcomes
                .iter()
                .map(|&text| if text.trim().is_empty() { format!("{text:?}") } else { text.to_owned() })
                .collect(),
        };
        let curve = |(own, figures): (String, Vec<Figure>)| Curve {
            label: if is_alone { own } else { format!("{label}: {own}") },
            measure: Measure::Chance,
            is_outcome: true,
            figures,
        };
        labels.into_iter().zip(chances.into_values()).map(curve).collect()
    }
}

impl Sweep {
    /// Numbers give their mean, true and false the chance of true, and anything else the chance of each outcome.
    pub fn curves(&self) -> Vec<Curve> {
        let usual = if self.has(&[Kind::Numbers]) { Measure::Mean } else { Measure::Chance };
        let labelled = self.series.iter().zip(self.labels());
        labelled.flat_map(|(series, label)| series.curves(&label, self.series.len() == 1, usual)).collect()
    }

    /// `damage(ac): mean, by ac`
    pub fn heading(&self) -> String {
        let what = match (
            self.has(&[Kind::Numbers]),
            self.has(&[Kind::Truths]),
            self.has(&[Kind::Results]),
            self.has_rows(),
        ) {
            (true, false, false, false) => "mean",
            (true, ..) => "mean and chance",
            (_, false, true, false) => "chance of each result",
            (_, false, false, true) => "chance of each row",
            _ => "chance",
        };
        match self.only_title() {
            Some(title) => format!("{}: {what}, by {}", excerpt(title), self.name),
            None => format!("{what}, by {}", self.name),
        }
    }

    /// Whether it tells the chances of any table's rows.
    pub fn has_rows(&self) -> bool {
        self.has(&[Kind::Rows, Kind::RowsToWord])
    }

    /// The first error, if every roll at every point ends in one.
    pub fn only_fault(&self) -> Option<&str> {
        let mut points = self.series.iter().flat_map(|series| &series.points);
        let (fault, _) = points.clone().find_map(|point| point.fault.as_ref())?;
        points.all(|point| point.kind == Kind::Nothing).then_some(fault)
    }

    /// Why the figures are not the whole, exact truth. With an `item`, only as far as that goes.
    pub fn notes(&self, item: Option<usize>) -> Vec<String> {
        let (mut notes, mut faults): (Vec<String>, Vec<String>) = Default::default();
        for (series, label) in self.series.iter().zip(self.labels()) {
            let about = if self.series.len() > 1 { format!("{}: ", excerpt(&label)) } else { String::new() };
            let are_means = series.kind() == Kind::Numbers;
            let note = |applies: &dyn Fn(&Point) -> bool, words: &dyn Fn(&[&Point]) -> String| {
                let found = series.points.iter().zip(&self.items).enumerate();
                let found = found
                    .filter(|(index, (point, _))| item.is_none_or(|item| item == *index) && applies(point));
                let (points, items): (Vec<&Point>, Vec<&String>) = found.map(|(_, pair)| pair).unzip();
                (!points.is_empty()).then(|| format!("{about}at {}, {}", self.places(&items), words(&points)))
            };
            let is_sampled = |point: &Point| point.samples.is_some() && point.kind != Kind::Nothing;
            notes.extend(note(&is_sampled, &|points| estimate(points, are_means)));
            let is_short = |point: &Point| match are_means {
                true => point.is_mean_short && point.remainder > 0.0,
                false => point.remainder >= UNSEEN,
            };
            notes.extend(note(&is_short, &|points| {
                let rest = points.iter().map(|point| point.remainder).fold(0.0, f64::max);
                let rest = if rest < 1e-4 { format!("{rest:.1e}") } else { percent(rest) };
                format!("the outcomes never end: a remainder of up to {rest} is not counted")
            }));
            let is_unlisted =
                |point: &Point| !are_means && point.kind != Kind::Nothing && point.chances.is_none();
            notes.extend(note(&is_unlisted, &|_| "there are too many different results to list".to_owned()));
            faults.extend(note(&|point| point.fault.is_some(), &fault));
        }
        let untold = faults.split_off(faults.len().min(MOST_FAULTS_TOLD)).len();
        notes
            .into_iter()
            .chain(faults)
            .chain((untold > 0).then(|| format!("{untold} more have errors")))
            .collect()
    }

    fn has(&self, kinds: &[Kind]) -> bool {
        self.series.iter().any(|series| kinds.contains(&series.kind()))
    }

    fn only_title(&self) -> Option<&str> {
        let first = &self.series.first()?.title;
        self.series.iter().all(|series| series.title == *first).then_some(first)
    }

    fn labels(&self) -> Vec<String> {
        let has_one_title = self.only_title().is_some();
        let labels = self.series.iter().map(|Series { title, case, .. }| match case.is_empty() {
            true => title.clone(),
            false if has_one_title => case.clone(),
            false => format!("{title}, {case}"),
        });
        told_apart(labels.collect(), &(0..self.series.len()).collect::<Vec<usize>>())
    }

    fn places(&self, items: &[&String]) -> String {
        if items.len() == self.items.len() && items.len() > 1 {
            return format!("every {}", self.name);
        }
        let named: Vec<String> = items.iter().take(MOST_ITEMS_NAMED).map(|item| excerpt(item)).collect();
        let more = items.len() - named.len();
        format!(
            "{} = {}{}",
            self.name,
            named.join(", "),
            if more > 0 { format!(" and {more} more") } else { String::new() }
        )
    }
}

fn estimate(points: &[&Point], are_means: bool) -> String {
    let counts = || points.iter().filter_map(|point| Some(point.samples?.0));
    let or_more = if counts().min() == counts().max() { "" } else { " or more" };
    let margins =
        points.iter().filter_map(|point| if are_means { point.mean() } else { point.unlisted() }.margin);
    let margin = match margins.reduce(f64::max) {
        Some(margin) if are_means => {
            format!(": the margin is ±{:.2}, 19 times in 20", (margin * 100.0).ceil() / 100.0)
        }
        Some(margin) => {
            format!(
                ": the margin is ±{:.2} percentage points, 19 times in 20",
                (margin * 10_000.0).ceil() / 100.0
            )
        }
        None => String::new(),
    };
    format!("an estimate from {} samples{or_more}, not exact{margin}", thousands(counts().min().unwrap_or(0)))
}

fn fault(points: &[&Point]) -> String {
    let (why, chance) = points[0].fault.as_ref().map_or(("", 1.0), |(why, chance)| (why.as_str(), *chance));
    let rolls = match points {
        _ if points.iter().all(|point| point.kind == Kind::Nothing) => "every roll ends".to_owned(),
        [_] => format!("{} of rolls end", percent(chance)),
        _ => "some rolls end".to_owned(),
    };
    format!("{rolls} in an error: {why}")
}
