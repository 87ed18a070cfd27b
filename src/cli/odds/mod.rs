//! `tablescript odds`

mod book;
mod each;
mod export;
mod grid;
mod histogram;

use super::campaign::CampaignOptions;
use super::failure::{FAILED, Failure, Outcome};
use super::options::{self, EngineOptions};
use super::terminal::{Channel, Console};
use super::words::Subject;
use super::words::files::{self, Operands};
use clap::{Args, ValueEnum};
use each::{Case, Each, Swept};
use grid::Sheet;
use tablescript::present::{self, ChartOptions, Lines, Report, excerpt};
use tablescript::{Engine, Method, Odds, OddsOptions, Value};

pub const EXAMPLES: &str = "\
The odds are exact. Where counting would take more than a second or two they are sampled, and say so.

Examples:
  tablescript odds 4d6h3                           The chance of each total
  tablescript odds d20 2d20h 2d20l                 Compare side by side
  tablescript odds 'd20 + 5 >= 15'                 The chance of a hit
  tablescript odds night.tbl 'beast(22)' --rows    The chance of each row at ten at night
  tablescript odds night.tbl 'beast(hour)' --for hour=0..23
  tablescript odds 'd20 + b >= ac' --for ac=10..20 --for b=0..3
  tablescript odds 3d6 --format svg > 3d6.svg      Draw a chart
  tablescript odds book.md -v                      The chance of each ending, and the walkthrough";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    operands: Operands,

    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    book: book::Options,
    #[command(flatten)]
    campaign: CampaignOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

// What to work out, and how to show it.
#[derive(Args, Default)]
pub struct Request {
    /// Give the chance of each row of the table, without working out its results
    #[arg(long)]
    pub rows: bool,

    /// Give the odds for each item of a collection, as in hour=0..23; a second makes a grid
    #[arg(long = "for", value_name = "NAME=ITEMS")]
    pub each: Vec<Each>,

    /// Give every outcome a line, however many there are
    #[arg(short, long)]
    all: bool,

    /// Never sample: count for far longer, and fail if that is not enough
    #[arg(long, conflicts_with = "samples")]
    exact: bool,

    /// Estimate from this many rolls instead of counting
    #[arg(long, value_name = "COUNT", value_parser = sample_count)]
    samples: Option<u64>,

    /// How to write the odds
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
    Svg,
}

fn sample_count(text: &str) -> Result<u64, String> {
    options::count(text)
        .and_then(|count| if count > 0 { Ok(count) } else { Err("it must be 1 or more".to_owned()) })
}

pub fn main(arguments: Arguments, console: &Console) -> Outcome {
    const HINT: &str =
        "give dice or a table's name, as in `tablescript odds 3d6` or `tablescript odds FILE NAME`";
    let mut engine: Engine = arguments.engine.engine(console);
    if let Some(book) = arguments.operands.book(&mut engine, console, arguments.book.are_given())? {
        arguments.campaign.read(&mut engine, console)?;
        let settings = arguments.operands.settings(&mut engine)?;
        return arguments.book.answer(&arguments.request, &book, settings, &mut engine, console);
    } else if arguments.book.are_given() {
        let hint = "name only a page or a folder whose sections link to one another";
        return Err(Failure::usage("`--play` and `-v` go with a gamebook", hint));
    }
    let mut subjects: Vec<Subject> = arguments.operands.load(&mut engine, console, |_| false)?;
    arguments.campaign.read(&mut engine, console)?;
    if subjects.is_empty() {
        if engine.files().is_empty() {
            return Err(Failure::usage("there is nothing to give the odds of", HINT));
        }
        let several = || Failure::new("there are several tables, and nothing says which is meant", HINT);
        subjects.push(files::only_table(&engine)?.ok_or_else(several)?);
    }
    arguments.request.answer(&subjects, &mut engine, console)
}

impl Request {
    pub fn answer(&self, subjects: &[Subject], engine: &mut Engine, console: &Console) -> Outcome {
        if !self.each.is_empty() {
            return self.answer_each(subjects, engine, console);
        }
        let reports = self.reports(subjects, engine, console)?;
        if reports.iter().any(|report| !report.odds.outcomes.is_empty()) || self.format == Format::Json {
            console.write(&self.render(&reports, engine, console))?;
        }
        report_failures(&reports, console)
    }

    fn answer_each(&self, subjects: &[Subject], engine: &mut Engine, console: &Console) -> Outcome {
        let cases = each::combinations(&self.each, engine)?;
        let mut swept = Vec::new();
        for subject in subjects {
            let work_out = |bound: &Subject, engine: &mut Engine| self.work_out(bound, engine, console);
            swept.push(each::sweep(&self.each, &cases, subject, engine, work_out)?);
        }
        each::refuse_idle_names(&self.each, &cases, &swept, engine)?;
        self.show_each(swept, &cases, engine, console)
    }

    fn show_each(
        &self,
        swept: Vec<Swept>,
        cases: &[Case],
        engine: &mut Engine,
        console: &Console,
    ) -> Outcome {
        let names: Vec<&str> = self.each.iter().map(|each| each.name.as_str()).collect();
        // One fault would be told again for every item, and the grid has said which have one.
        let first_fault = swept.iter().find_map(|Swept { title, odds }| {
            let (case, odds) = cases.iter().zip(odds).find(|(_, odds)| !odds.failures.is_empty())?;
            Some(Report {
                title: format!("{title} for {} = {}", names.join(", "), each::label(case)),
                odds: odds.clone(),
            })
        });
        let (width, palette) = (console.width(), console.palette(Channel::Output));
        let write = |sheet: Sheet| {
            if self.format == Format::Text { sheet.text(width, palette) } else { sheet.markdown() }
        };
        console.write(&match self.format {
            Format::Json => {
                let all = swept
                    .iter()
                    .flat_map(|own| own.odds.iter().zip(cases).map(move |pair| (&own.title, pair)));
                let line = |(title, (odds, case)): (&String, (&Odds, &Case))| {
                    let bound = Value::record(names.iter().zip(case.iter().map(|(item, _)| item.clone())));
                    export::json(title, odds, Some(&bound), engine)
                };
                all.map(line).collect()
            }
            _ if swept.iter().flat_map(|own| &own.odds).all(|odds| odds.outcomes.is_empty()) => String::new(),
            Format::Text | Format::Markdown | Format::Csv if swept.len() == 1 && names.len() == 1 => {
                let all = swept.into_iter().flat_map(|own| own.odds).zip(cases);
                let reports: Vec<Report> =
                    all.map(|(odds, case)| Report { title: each::label(case), odds }).collect();
                let lines = Lines::of(&reports, self.rows, !self.all && self.format == Format::Text);
                match self.format {
                    Format::Csv => grid::csv(&lines, names[0], cases.iter().map(|case| &case[0].0)),
                    _ => write(Sheet::of_outcomes(&lines, names[0])),
                }
            }
            format => {
                let (sweep, items) = each::across(&self.each, cases, &swept, self.options());
                match format {
                    Format::Svg => present::line_chart(&sweep, ChartOptions::default()),
                    Format::Csv => grid::csv_of_curves(&sweep, &items),
                    _ => write(Sheet::of_curves(&sweep)),
                }
            }
        })?;
        report_failures(first_fault.as_slice(), console)
    }

    fn reports(&self, subjects: &[Subject], engine: &mut Engine, console: &Console) -> Outcome<Vec<Report>> {
        let mut reports: Vec<Report> = Vec::new();
        for subject in subjects {
            let odds = self.work_out(subject, engine, console)?;
            reports.extend(odds.map(|odds| Report { title: subject.title(), odds }));
        }
        if reports.is_empty() {
            return Err(Failure::new("a definition has no odds", "follow it with the name that it defines"));
        }
        Ok(reports)
    }

    fn method(&self) -> Method {
        match self.samples {
            Some(samples) => Method::Sample(samples),
            None if self.exact => Method::Exact,
            None => Method::Automatic,
        }
    }

    fn options(&self) -> OddsOptions {
        let mut options = OddsOptions::default();
        (options.rows, options.method) = (self.rows, self.method());
        options.for_wording = self.format == Format::Svg && !self.each.is_empty();
        options
    }

    fn work_out(&self, subject: &Subject, engine: &mut Engine, console: &Console) -> Outcome<Option<Odds>> {
        let odds = subject.prepare(engine).and_then(|expression| {
            Ok(expression.map(|expression| engine.odds(&expression, self.options())).transpose()?)
        });
        console.end_task(engine);
        odds
    }

    fn render(&self, reports: &[Report], engine: &mut Engine, console: &Console) -> String {
        let lines = |reports| Lines::of(reports, self.rows, !self.all);
        match self.format {
            Format::Json => {
                reports.iter().map(|report| export::json(&report.title, &report.odds, None, engine)).collect()
            }
            Format::Csv => export::csv(reports),
            Format::Markdown => export::markdown(&Lines::of(reports, self.rows, false)),
            Format::Svg => present::bar_chart(&lines(reports)),
            Format::Text => {
                let (width, palette) = (console.width(), console.palette(Channel::Output));
                let groups = reports.chunks(histogram::most_side_by_side(width));
                groups
                    .map(|group| histogram::draw(&lines(group), width, palette))
                    .collect::<Vec<String>>()
                    .join("\n")
            }
        }
    }
}

fn report_failures(reports: &[Report], console: &Console) -> Outcome {
    const MOST_SHOWN: usize = 10;
    let mut outcome: Outcome = Ok(());
    for Report { title, odds } in reports {
        for (message, probability) in odds.failures.iter().take(MOST_SHOWN) {
            console.messages(std::slice::from_ref(message));
            let chance: String = present::chance(probability, odds.samples.is_some());
            console.note(&format!("`{}` ends in this error {chance} of the time.", excerpt(title)));
            outcome = Err(Failure::Exit(FAILED));
        }
        if odds.failures.len() > MOST_SHOWN {
            console.note(&format!("`--format json` lists {} more.", odds.failures.len() - MOST_SHOWN));
        }
    }
    outcome
}
