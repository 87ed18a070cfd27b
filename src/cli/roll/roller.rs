//! Rolling an expression once or many times, and passing on the results that meet the settings.

use super::Settings;
use super::results::{Caption, Results};
use super::unique::{Unique, Verdict};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::Subject;
use crate::cli::formats::Format;
use crate::cli::terminal::{Channel, Console, interrupt};
use crate::cli::text::excerpt;
use tablescript::{Batch, Engine, Expression, Value, View};

/// Results that take no steps never reach the host's `progress`, so a batch keeps watch too.
const ROLLS_BETWEEN_LOOKS: u64 = 256;

pub struct Roller {
    pub engine: Engine,
    pub settings: Settings,
    pub console: Console,
    results: Results,
}

impl Roller {
    pub fn new(settings: Settings, console: &Console) -> Roller {
        let mut engine: Engine = settings.engine.engine(console);
        settings.dice.apply(&mut engine);
        Roller { engine, settings, console: console.clone(), results: Results::new(console) }
    }

    /// Where all else goes that would be among the results, if a program is not going to read them.
    pub fn aside(&self) -> Channel {
        if self.settings.format == Format::Text { Channel::Output } else { Channel::Errors }
    }

    /// Rolls `count` independent results or, with no count, evaluates the subject where it stands.
    pub fn roll(&mut self, subject: &Subject, count: Option<u64>) -> Outcome {
        self.console.route(self.aside(), self.aside());
        self.console.begin_result();
        let caption = Caption::of(subject);
        let outcome: Outcome = match (subject, count) {
            (Subject::Entry(entry), None) => self.once(entry, &caption),
            _ => subject.prepare(&mut self.engine).and_then(|expression| match expression {
                Some(expression) => self.many(&expression, count.unwrap_or(1), &caption),
                None => Ok(()),
            }),
        };
        self.console.end_task();
        self.console.messages(&self.engine.take_warnings());
        outcome
    }

    /// Writes any results that are being held back, and starts afresh.
    pub fn finish(&mut self) -> Outcome {
        self.results.finish()
    }

    fn once(&mut self, entry: &str, caption: &Caption) -> Outcome {
        let Some(mut value) = self.engine.eval(entry)? else { return Ok(()) };
        if needs_spelling_out(&value, &self.settings) {
            value = self.engine.spell_out(&value)?;
        }
        check_minimum(&value, &self.settings)?;
        self.results.write(&value, caption, &self.settings)
    }

    fn many(&mut self, expression: &Expression, count: u64, caption: &Caption) -> Outcome {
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
