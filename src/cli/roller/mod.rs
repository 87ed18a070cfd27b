//! Rolling an expression once or many times, and passing on the results that meet the settings.

pub mod demo;
mod results;
mod sheet;
mod unique;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::formats::Format;
use crate::cli::options::{self, DiceOptions, EngineOptions};
use crate::cli::terminal::{Channel, Console, interrupt, style};
use crate::cli::words::Subject;
use results::{Caption, Results};
use tablescript::present::{excerpt, visible};
use tablescript::{Batch, Engine, Expression, Value, View};
use unique::{Unique, Verdict};

/// Results that take no steps never reach the host's `progress`, so a batch keeps watch too.
const ROLLS_BETWEEN_LOOKS: u64 = 256;

/// Of the results of one batch.
const MOST_LOGGED: u64 = 100;

// How to roll and show each expression. The REPL can change these as it goes.
#[derive(clap::Args)]
pub struct Settings {
    /// Roll each expression this many times
    #[arg(short = 'n', long, value_parser = options::count, allow_negative_numbers = true)]
    pub count: Option<u64>,

    /// Allow no repeats among those results, or in one field of them
    #[arg(long, value_name = "FIELD", num_args = 0..=1, require_equals = true, requires = "count")]
    pub unique: Option<Option<String>>,

    /// Roll only rows that have not been dealt yet
    #[arg(long, conflicts_with = "unique")]
    pub deal: bool,

    /// How to write the results
    #[arg(long, default_value = "text", ignore_case = true)]
    pub format: Format,

    /// Show only the total, without the dice in front
    #[arg(short, long)]
    pub result_only: bool,

    /// Make any lower result an error
    #[arg(short, long, value_name = "NUMBER", allow_negative_numbers = true)]
    #[arg(value_parser = options::whole_number)]
    pub minimum: Option<i64>,

    #[command(flatten)]
    pub dice: DiceOptions,

    #[command(flatten)]
    pub engine: EngineOptions,
}

pub struct Roller {
    pub engine: Engine,
    pub settings: Settings,
    pub console: Console,
    pub has_campaign: bool,
    /// Otherwise what goes to standard output may be read by a program, and is only the results.
    pub is_at_prompt: bool,
    results: Results,
    /// Of the last result, which a reroll shows again.
    caption: Option<Caption>,
}

impl Roller {
    pub fn new(settings: Settings, console: &Console) -> Roller {
        let mut engine: Engine = settings.engine.engine(console);
        settings.dice.apply(&mut engine);
        engine.set_keeps_readings(console.is_terminal());
        Roller {
            engine,
            settings,
            console: console.clone(),
            has_campaign: false,
            is_at_prompt: false,
            caption: None,
            results: Results::new(console),
        }
    }

    /// Where all else goes that would be among the results, if a program is not going to read them.
    pub fn aside(&self) -> Channel {
        if self.settings.format == Format::Text { Channel::Output } else { Channel::Errors }
    }

    /// Rolls `count` independent results or, with no count, evaluates the subject where it stands.
    pub fn roll(&mut self, subject: &Subject, count: Option<u64>) -> Outcome {
        if self.settings.deal {
            return self.deal(subject, count.unwrap_or(1));
        }
        self.task(Caption::of(subject), |roller, caption| {
            let result = match (subject, count) {
                (Subject::Entry(entry), None) => roller.engine.play(entry)?,
                _ => match (subject.prepare(&mut roller.engine)?, count) {
                    (Some(expression), Some(count)) => return roller.many(&expression, count, caption),
                    (Some(expression), None) => roller.engine.play_prepared(&expression)?,
                    (None, _) => None,
                },
            };
            roller.show(result, caption)
        })
    }

    pub fn deal(&mut self, subject: &Subject, count: u64) -> Outcome {
        self.task(Caption::of(subject), |roller, caption| {
            let Some(table) = subject.prepare(&mut roller.engine)? else { return Ok(()) };
            let mut left = None;
            for _ in 0..count {
                let (result, now_left) = roller.engine.deal(&table)?;
                roller.show(result, caption)?;
                left = Some(now_left);
            }
            let palette = roller.console.palette(Channel::Errors);
            left.inspect(|left| roller.console.note(&palette.paint(style::FAINT, &format!("{left} left"))));
            Ok(())
        })
    }

    pub fn fill(&mut self, page: &std::path::Path) -> Outcome {
        self.task(Caption::of(&Subject::Entry("it".to_owned())), |roller, caption| {
            let page = roller.engine.prepare_page(page)?;
            let result = roller.engine.play_prepared(&page)?;
            roller.show(result, caption)
        })
    }

    pub fn reroll(&mut self, part: &str) -> Outcome {
        // The caption of the last result is not that of a kept one.
        self.caption.take_if(|_| part.contains('.'));
        self.again(|engine| engine.reroll(part))
    }

    pub fn follow(&mut self) -> Outcome {
        self.again(Engine::follow)
    }

    fn again(
        &mut self,
        roll: impl FnOnce(&mut Engine) -> Result<Option<Value>, tablescript::Error>,
    ) -> Outcome {
        let caption = self.caption.clone().unwrap_or_else(|| Caption::of(&Subject::Entry("it".to_owned())));
        self.task(caption, |roller, caption| {
            let result = roll(&mut roller.engine)?;
            roller.show(result, caption)
        })
    }

    /// After the last result has been taken back, it is not known what the one before was called.
    pub fn forget_caption(&mut self) {
        self.caption = None;
    }

    fn task(&mut self, caption: Caption, work: impl FnOnce(&mut Roller, &Caption) -> Outcome) -> Outcome {
        self.console.route(self.aside(), self.aside());
        self.console.begin_result();
        self.engine.set_asks_for_names(self.is_at_prompt);
        let earlier = self.engine.result_number();
        let outcome: Outcome = work(self, &caption);
        self.console.end_task(&mut self.engine);
        outcome.and(self.tell_changes(self.engine.result_number() == earlier))
    }

    /// `is_all` is whether they are all that the entry came to.
    pub fn tell_changes(&mut self, is_all: bool) -> Outcome {
        let is_read = self.is_at_prompt || self.console.is_terminal();
        if let Some(news) = self.engine.take_news(is_read) {
            let channel = if is_read || is_all { self.aside() } else { Channel::Errors };
            self.console.write_line(channel, style::WARNING, &visible(&news))?;
        }
        Ok(())
    }

    /// Writes any results that are being held back, and starts afresh.
    pub fn finish(&mut self) -> Outcome {
        self.results.finish()
    }

    fn show(&mut self, result: Option<Value>, caption: &Caption) -> Outcome {
        let Some(mut value) = result else { return Ok(()) };
        self.caption = Some(caption.clone());
        if needs_spelling_out(&value, &self.settings) {
            value = self.engine.spell_out(&value)?;
        }
        check_minimum(&value, &self.settings)?;
        self.results.write(&value, caption, &self.settings)
    }

    fn many(&mut self, expression: &Expression, count: u64, caption: &Caption) -> Outcome {
        let unlisted = count.saturating_sub(if self.has_campaign { MOST_LOGGED } else { 1 });
        let mut last: Vec<Value> = Vec::new();
        let outcome = self.write_batch(expression, count, caption, |done, value| {
            last.extend((done > unlisted).then_some(value))
        });
        self.engine.play_results(expression, &last, unlisted);
        outcome
    }

    /// `written` is given each result, and its number.
    fn write_batch(
        &mut self,
        expression: &Expression,
        count: u64,
        caption: &Caption,
        mut written: impl FnMut(u64, Value),
    ) -> Outcome {
        let mut unique: Option<Unique> = self.settings.unique.clone().map(|field| Unique::new(field, count));
        let (mut done, mut rolled): (u64, u64) = (0, 0);
        let mut batch: Batch<'_> = self.engine.batch(expression);
        while done < count {
            rolled += 1;
            if rolled % ROLLS_BETWEEN_LOOKS == 0 {
                self.console.set_task("Rolling", done, count);
                self.console.keep_watch().map_err(|limit| Failure::new(limit, ""))?;
                if interrupt::take() {
                    return Err(Failure::Interrupted);
                }
            }
            self.console.begin_result();
            let Some(mut value) = batch.next().transpose()? else { break };
            if needs_spelling_out(&value, &self.settings) {
                value = batch.spell_out(&value)?;
            }
            check_minimum(&value, &self.settings)?;
            if let Some(unique) = &mut unique
                && let verdict @ (Verdict::Repeat | Verdict::Doubtful) = unique.judge(&value, &mut batch)?
            {
                if self.settings.dice.verbose {
                    self.console.trace(&format!(
                        "{} is a repeat, so it is rolled again\n",
                        excerpt(&value.to_string())
                    ))?;
                }
                if verdict == Verdict::Doubtful {
                    drop(batch);
                    unique.consult_odds(&mut self.engine, expression)?;
                    batch = self.engine.batch(expression);
                }
                continue;
            }
            done += 1;
            if !(self.console.script_has_printed() && matches!(value.view(), View::Nothing)) {
                self.results.write(&value, caption, &self.settings)?;
                written(done, value);
            }
        }
        Ok(())
    }
}

/// Only text for people may cut a long stream short.
#[inline]
fn needs_spelling_out(value: &Value, settings: &Settings) -> bool {
    settings.format != Format::Text && value.as_str().is_none() && value.as_number().is_none()
}

#[inline]
fn check_minimum(value: &Value, settings: &Settings) -> Outcome {
    let Some(minimum) = settings.minimum else { return Ok(()) };
    let shown = || -> String { excerpt(&value.to_string()) };
    match value.as_number() {
        None => Err(Failure::new(
            format!("the result `{}` is not a number, so it cannot be compared with the minimum", shown()),
            "leave out `--minimum`",
        )),
        number if number < Value::from(minimum).as_number() => Err(Failure::new(
            format!("rolled {}, which is less than the minimum of {minimum}", shown()),
            format!("to raise a low result instead, write `max({minimum}, …)` round the dice"),
        )),
        _ => Ok(()),
    }
}
