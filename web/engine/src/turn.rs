//! One turn at the table. It starts from a campaign's text, and gives back the next.

use crate::{Refusal, Session, markdown, settings};
use std::collections::BTreeMap;
use tablescript::{Setting, Value, View, present};
use tablescript_web_protocol::Subject;
use tablescript_web_protocol::turn::{Action, How, Part, Shown, Taking, Turn};

const CAMPAIGN: &str = "campaign.md";
const MOST_PARTS: usize = 200;
/// More than can be undone.
const MOST_CONTEXTS: usize = 200;

#[derive(Default)]
pub struct Play {
    pub campaign: String,
    /// Of what was last prepared.
    pub context: Context,
    /// By the number of each result.
    contexts: BTreeMap<usize, Context>,
}

/// What a result needs to be rolled again and shown.
#[derive(Clone, Default)]
pub struct Context {
    pub supposed: Vec<Setting>,
    is_page: bool,
}

impl Session {
    pub(crate) fn turn(&mut self, taking: Taking) -> Result<Turn, Refusal> {
        let Taking { action, campaign, date, time, seed, answers } = taking;
        if campaign != self.bench.play.campaign || campaign.is_empty() {
            self.engine.read_campaign(CAMPAIGN, campaign.clone())?;
            self.bench.play.campaign = campaign;
        }
        self.engine.set_seed(&seed);
        self.engine.set_asks_for_names(true);
        self.screen.begin(answers);
        self.bench.play.context = Context::default();
        let mut turn = Turn::default();
        let value = self.act(action, &mut turn);
        self.engine.suppose(Vec::new());
        self.screen.tell(&mut turn);
        if turn.question.is_none() {
            self.show(value?, &mut turn);
        }
        self.engine.write_campaign(&date, &time, |edit| {
            edit.text.clone_into(&mut self.bench.play.campaign);
            true
        })?;
        let (trackers, campaign) = (self.trackers(), self.bench.play.campaign.clone());
        let (number, kept) = (self.engine.result_number(), self.kept(&trackers));
        Ok(Turn { number, campaign, trackers, kept, log: self.log(), ..turn })
    }

    fn act(&mut self, action: Action, turn: &mut Turn) -> Result<Option<Value>, Refusal> {
        Ok(match action {
            Action::Nothing => None,
            Action::Count { subject } => {
                turn.left = self.left_to_deal(&subject);
                None
            }
            Action::Roll { subject } if subject.identity.is_none() && subject.entry.contains(":=") => {
                self.engine.play(&subject.entry)?
            }
            Action::Roll { subject } => {
                self.bench.play.context.is_page = settings::page_of(&subject).is_some();
                self.prepare(&subject)?.map(|roll| self.engine.play_prepared(&roll)).transpose()?.flatten()
            }
            Action::Deal { subject } => {
                let dealt = self.prepare(&subject)?.map(|table| self.engine.deal(&table)).transpose()?;
                turn.left = dealt.as_ref().map(|(_, left)| *left);
                dealt.and_then(|(value, _)| value)
            }
            Action::Reroll { part } => {
                self.return_to_last();
                self.engine.reroll(&part.to_string())?
            }
            Action::CarryOut { words } => {
                self.return_to_last();
                let (value, aside) = self.engine.carry_out(&words)?;
                turn.note = aside;
                value
            }
            Action::Reshuffle { subject } => {
                let name = self.name_of(&subject)?;
                turn.note = Some(format!("Put back: {}.", self.engine.reshuffle(&name)?));
                None
            }
            Action::Keep { name } => self.engine.keep(&name).map(|()| None)?,
            Action::Forget { name } => self.engine.forget(&name).map(|()| None)?,
            Action::Change { name, how, value } => {
                let sign = match how {
                    How::Add => "+=",
                    How::Take => "-=",
                    How::Set => ":=",
                };
                self.engine.play(&format!("{name} {sign} {}", present::argument(&value)))?
            }
            Action::Note { text } => self.engine.note(&text).map(|_| None)?,
            Action::Scene { title } => self.engine.scene(&title).map(|_| None)?,
            Action::Undo => {
                turn.note = Some(format!("Took back “{}”.", self.engine.undo()?));
                self.return_to_last();
                self.engine.eval("it").ok().flatten()
            }
        })
    }

    fn return_to_last(&mut self) {
        let (play, number) = (&mut self.bench.play, self.engine.result_number());
        play.context = number.and_then(|number| play.contexts.get(&number)).cloned().unwrap_or_default();
        self.engine.suppose(play.context.supposed.clone());
    }

    fn show(&mut self, value: Option<Value>, turn: &mut Turn) {
        let news = self.engine.take_news(true);
        turn.note = turn.note.take().or(news);
        if value.is_none() && self.screen.printed().is_empty() && turn.story.is_empty() {
            return;
        }
        let (play, number) = (&mut self.bench.play, self.engine.result_number().filter(|_| value.is_some()));
        play.contexts.extend(number.map(|number| (number, play.context.clone())));
        if play.contexts.len() > MOST_CONTEXTS {
            play.contexts.pop_first();
        }
        let page = value.as_ref().filter(|_| play.context.is_page).map(Value::to_string);
        let (parts, directions) = match number {
            Some(_) => (self.engine.parts().unwrap_or_default(), self.engine.directions()),
            None => Default::default(),
        };
        turn.result = Some(Shown {
            rolled: self.shown(value.filter(|_| page.is_none())),
            page: page.map(|page| markdown::filled(&page, Vec::new())),
            parts: parts.iter().take(MOST_PARTS).map(part).collect(),
            directions,
        });
    }

    fn left_to_deal(&mut self, subject: &Subject) -> Option<usize> {
        let name = subject.identity.as_ref().and_then(|_| self.name_of(subject).ok())?;
        let table = self.engine.has_dealt(&name).then(|| self.prepare(subject).ok())???;
        let left = self.engine.left_to_deal(&table).ok();
        // What the trial printed is no result.
        self.screen.begin(Vec::new());
        left
    }
}

fn part(part: &tablescript::Part) -> Part {
    let items = if let View::List(items) = part.value.view() { items } else { vec![part.value.clone()] };
    let texts = items.iter().map(present::words).collect();
    Part { name: part.name.clone(), texts, depth: part.depth, is_made: part.is_made }
}
