//! The odds and their charts, in the lines and words that the terminal has.

use crate::{Refusal, Session, results};
use std::collections::BTreeMap;
use tablescript::present::{self, ChartOptions, Curve, Lines, Point, Report, Series, Share, Sweep};
use tablescript::{Engine, Error, Expression, Odds, OddsOptions};
use tablescript_web_protocol::chart::{
    Bar, Chart, ChartReply, ChartRequest, Charted, Comparison, Drawing, Plotted,
};

const MOST_BARS: usize = 125;
const MOST_GAPS: usize = 5;
const GAP: &str = " has no row for ";
const NO_TABLE: &str = "this does not end by rolling a table";

impl Session {
    pub(crate) fn answer_chart(&mut self, request: ChartRequest) -> Result<ChartReply, Refusal> {
        Ok(match request {
            ChartRequest::Odds { subject } => {
                let expression = self.prepare(&subject)?;
                ChartReply::Odds(expression.map(|roll| chart(&mut self.engine, &roll)).transpose()?)
            }
            ChartRequest::FreeNames { entry } => ChartReply::FreeNames(self.engine.free_names(&entry)),
            ChartRequest::Point { charted, rows } => {
                let point = match self.odds_given(&charted, rows) {
                    Ok((odds, options)) => Point::of(&odds, options),
                    Err(Refusal(why)) => Point::failed(why),
                };
                ChartReply::Point(
                    serde_json::to_string(&point).expect("a point has no map, so it can be written"),
                )
            }
            ChartRequest::Draw { name, items, series, width, present } => {
                let series =
                    series.into_iter().map(|own| read(own, items.len())).collect::<Result<_, _>>()?;
                ChartReply::Draw(drawing(&Sweep { name, items, series }, width, present)?)
            }
            ChartRequest::Compare { titled, rows } => ChartReply::Compare(self.comparison(&titled, rows)?),
        })
    }

    fn odds_given(
        &mut self,
        Charted { subject, given }: &Charted,
        rows: bool,
    ) -> Result<(Odds, OddsOptions), Refusal> {
        let no_odds = || Refusal("a definition has no odds".to_owned());
        if subject.identity.is_none() && !present::is_expression(&subject.entry) {
            return Err(no_odds());
        } else if given.is_empty() {
            let expression = self.prepare(subject)?.ok_or_else(no_odds)?;
            return Ok(odds_of(&mut self.engine, &expression, rows)?);
        }
        let definitions: String =
            given.iter().map(|(name, typed)| format!("{name} := {};\n", present::argument(typed))).collect();
        self.engine.with_definitions(&definitions, |engine| {
            let expression = engine.prepare(&subject.entry)?.ok_or_else(no_odds)?;
            Ok(odds_of(engine, &expression, rows)?)
        })?
    }

    /// Rows are compared only with rows.
    fn comparison(&mut self, titled: &[(String, Charted)], rows: bool) -> Result<Comparison, Refusal> {
        let mut reports = Vec::new();
        for (title, charted) in titled {
            let named = |Refusal(why)| Refusal(format!("`{}`: {why}", present::excerpt(title)));
            let (odds, options) = self.odds_given(charted, rows).map_err(named)?;
            if options.rows != rows {
                return self.comparison(titled, false);
            }
            reports.push(Report { title: title.clone(), odds });
        }
        let lines = lines_of(&reports, rows);
        let figure = |(share, report): (&Share, &Report)| {
            let about = if report.odds.samples.is_some() { "about " } else { "" };
            (share.chance, format!("{about}{}", present::percent(share.chance)))
        };
        let shown = lines.lines.iter().take(MOST_BARS);
        let shown =
            shown.map(|line| (line.label.clone(), line.shares.iter().zip(&reports).map(figure).collect()));
        let notes = reports.iter().flat_map(|Report { title, odds }| {
            let fault = odds.failures.first().map(|(message, _)| results::message(message));
            present::summary(odds).into_iter().chain(fault).map(move |note| format!("{title}: {note}"))
        });
        let notes = more(lines.lines.len().saturating_sub(MOST_BARS)).into_iter().chain(notes).collect();
        Ok(Comparison { file: present::bar_chart(&lines), lines: shown.collect(), notes, has_rows: rows })
    }
}

/// Those of a table's rows if they are wanted, or else of the results.
fn odds_of(engine: &mut Engine, expression: &Expression, rows: bool) -> Result<(Odds, OddsOptions), Error> {
    let mut by_row = OddsOptions::default();
    (by_row.rows, by_row.for_wording) = (true, true);
    let has_rows = |odds: &Odds| {
        !odds.outcomes.is_empty()
            && !odds.failures.iter().any(|(message, _)| message.text.starts_with(NO_TABLE))
    };
    match rows.then(|| engine.odds(expression, by_row).ok()).flatten().filter(has_rows) {
        Some(odds) => Ok((odds, by_row)),
        None => Ok((engine.odds(expression, OddsOptions::default())?, OddsOptions::default())),
    }
}

fn lines_of(reports: &[Report], are_rows: bool) -> Lines<'_> {
    let lines = Lines::of(reports, are_rows, true);
    if are_rows { lines.in_words() } else { lines }
}

fn more(unlisted: usize) -> Option<String> {
    (unlisted > 0).then(|| format!("and {} more", present::thousands(unlisted as u64)))
}

fn read(Plotted { title, points }: Plotted, items: usize) -> Result<Series, Refusal> {
    let points: Option<Vec<Point>> = points.iter().map(|point| serde_json::from_str(point).ok()).collect();
    let points = points.filter(|points| points.len() == items);
    Ok(Series {
        title,
        case: String::new(),
        points: points.ok_or(Refusal("these are not its points".to_owned()))?,
    })
}

fn drawing(sweep: &Sweep, width: f64, present: Option<f64>) -> Result<Drawing, Refusal> {
    if let Some(why) = sweep.only_fault() {
        return Err(Refusal(why.to_owned()));
    }
    let mut on_screen = ChartOptions::default();
    (on_screen.width, on_screen.present) = (Some(width), present);
    let listed = |Curve { label, measure, figures, .. }: Curve| {
        (label, figures.iter().map(|figure| figure.text(measure)).collect())
    };
    let mut curves = sweep.curves();
    let unlisted = curves.split_off(curves.len().min(MOST_BARS)).len();
    Ok(Drawing {
        heading: sweep.heading(),
        picture: present::line_chart(sweep, on_screen),
        file: present::line_chart(sweep, ChartOptions::default()),
        curves: curves.into_iter().map(listed).collect(),
        notes: more(unlisted).into_iter().chain(sweep.notes(None)).collect(),
        has_rows: sweep.has_rows(),
    })
}

/// That of a table's rows, or of the results of anything else.
fn chart(engine: &mut Engine, expression: &Expression) -> Result<Chart, Error> {
    let (odds, options) = odds_of(engine, expression, true)?;
    let reports = [Report { title: String::new(), odds }];
    let (odds, lines) = (&reports[0].odds, lines_of(&reports, options.rows).lines);
    let bar = |label: &str, chance: f64, is_error: bool| Bar {
        label: label.to_owned(),
        chance,
        percent: present::percent(chance),
        is_error,
    };
    let outcomes = lines.iter().map(|line| bar(&line.label, line.shares[0].chance, false));
    let faults = faults(odds);
    let failures = faults.iter().map(|(label, chance)| bar(label, *chance, true));
    let bars: Vec<Bar> = outcomes.take(MOST_BARS).chain(failures.take(MOST_BARS)).collect();
    let unlisted = lines.len() + faults.len() - bars.len();
    let notes = more(unlisted).into_iter().chain(present::cautions(odds)).collect();
    Ok(Chart { is_estimate: odds.samples.is_some(), bars, notes })
}

/// Each with its chance. All the totals for which a table has no row are one fault.
fn faults(odds: &Odds) -> Vec<(String, f64)> {
    let mut faults: BTreeMap<&str, (Vec<i64>, f64)> = BTreeMap::new();
    for (message, chance) in &odds.failures {
        let gap = message.text.split_once(GAP).and_then(|(table, total)| Some((table, total.parse().ok()?)));
        let (totals, sum) = faults.entry(gap.map_or(&message.text, |(table, _)| table)).or_default();
        totals.extend(gap.map(|(_, total): (&str, i64)| total));
        *sum += present::float(chance);
    }
    let labelled = faults.into_iter().map(|(text, (totals, chance))| match totals.is_empty() {
        true => (text.to_owned(), chance),
        false => (format!("{text}{GAP}{}", stretches(totals)), chance),
    });
    labelled.collect()
}

fn stretches(mut totals: Vec<i64>) -> String {
    totals.sort_unstable();
    totals.dedup();
    let words = |run: &[i64]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    };
    let mut runs = totals.chunk_by(|low, high| low + 1 == *high).map(words);
    let first = runs.by_ref().take(MOST_GAPS).collect::<Vec<String>>().join(", ");
    first + if runs.next().is_some() { " and others" } else { "" }
}
