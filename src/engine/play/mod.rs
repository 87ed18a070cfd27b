//! At the table: the last result and its parts, kept values, decks, and taking an entry back.
//!
//! The evaluator keeps no change past the end of a request. All that lasts is here.

mod campaign;
mod definitions;
mod dice;
mod follow;
mod journal;
mod kept;
mod moves;
mod page;
mod parts;
mod settings;
mod sheets;
mod trackers;
mod undo;

pub use campaign::CampaignEdit;
pub(super) use page::import_text;
pub use parts::Part;
pub use settings::Setting;
pub use sheets::{Move, Tracker};

use super::{Engine, Error, Expression, Value};
use crate::book::Book;
use crate::chance::Source;
use crate::code::{Card, Function, Name};
use crate::diagnostic::{Diagnostic, Remedy};
use crate::eval::tape::Tape;
use crate::eval::{Given, Machine, Outcome};
use crate::lower::FollowUp;
use crate::source::Span;
use crate::value;
use crate::workspace::Scope;
use campaign::Campaign;
use definitions::Held;
use page::Change;
use parts::Taken;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::collections::VecDeque;
use std::rc::Rc;
use undo::Turn;

#[derive(Default)]
pub struct Play {
    last: Option<Rc<Last>>,
    /// How many there have been.
    results: usize,
    /// The value of `it`. While a result is rolled again, this is the one before it.
    it: Option<Value>,
    /// Whether the evaluator has been given that.
    is_it_given: bool,
    dealt: Rc<Vec<Card>>,
    /// What the evaluator knows of the decks. It holds while cards are only added to `dealt`.
    packs: Option<Box<dyn Any>>,
    /// By the place of their definition.
    dice: FxHashMap<Span, dice::KeptDice>,
    turns: VecDeque<Turn>,
    campaign: Option<Campaign>,
    /// Those of the last entry, until the host takes them.
    changes: Vec<crate::eval::Change>,
    modifiers: Vec<String>,
    pub asks_for_names: bool,
    supposed: Vec<Setting>,
}

/// The last result, and what it takes to roll it again.
pub struct Last {
    number: usize,
    value: Value,
    /// What was typed for it.
    entry: String,
    /// Those of its dice and directions that were carried out.
    followed: FollowUp,
    book: Option<Rc<Book>>,
    it_before: Option<Value>,
    card: Option<Card>,
    /// There is none for one of several results.
    code: Option<(Rc<Function>, Naming)>,
    /// There is none if it asked for input, or went on too long.
    taken: Option<Taken>,
    /// Each tracker that it changed, as it was before and with the definition that it was given.
    changed: Vec<(Held, Option<String>)>,
}

/// What becomes of the names that a roll uses.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Naming {
    /// They keep their values.
    #[default]
    AsTheyStand,
    /// As in a batch.
    Afresh,
}

/// One evaluation of an entry: what is to watch it, and what was seen.
#[derive(Default)]
pub struct Take {
    pub tape: Option<Box<Tape>>,
    naming: Naming,
    /// If it is a deal, the cards that are out.
    out: Option<Rc<Vec<Card>>>,
    packs: Option<Box<dyn Any>>,
    dealt: Option<(Card, usize)>,
    /// The code of its last expression.
    code: Option<Rc<Function>>,
    /// Each name that it defined, as that was before.
    replaced: Vec<Held>,
    /// Those that were made literals.
    fixed: Vec<Name>,
    imports: Vec<String>,
    printed: String,
    /// It is played in place of the code.
    pub book: Option<Rc<Book>>,
    /// What a move has shown before its result.
    pub story: Vec<value::Value>,
    pub added: Vec<(Name, value::Value)>,
    /// These are carried out, whether or not those of other results are.
    follows: FollowUp,
    /// As it left them.
    pub trackers: crate::eval::Trackers,
    changes: Vec<crate::eval::Change>,
    /// If it is a reroll, what the trackers were before the first roll.
    unchanged: Vec<Held>,
}

impl Take {
    fn taped() -> Take {
        Take { tape: Some(Box::default()), ..Take::default() }
    }

    pub fn run(&mut self, machine: &mut Machine, code: &Rc<Function>) -> Outcome<value::Value> {
        self.code = Some(code.clone());
        machine.set_tape(self.tape.take());
        if let Some(book) = self.book.as_ref().filter(|_| self.out.is_none()) {
            return book.perform(machine, book.start, &mut self.story);
        }
        let Some(out) = self.out.take() else { return machine.run_thunk(code) };
        let (value, dealt) = machine.dealing(out, &mut self.packs, |machine| machine.run_thunk(code))?;
        self.dealt = Some(dealt);
        Ok(value)
    }
}

impl Engine {
    /// [`Engine::eval`], as one turn of a game. Its result becomes `it` and has [parts](Engine::parts), the turn can be
    /// [taken back](Engine::undo), and a [campaign](Engine::read_campaign) remembers it.
    pub fn play(&mut self, entry: &str) -> Result<Option<Value>, Error> {
        self.workspace.allow_it();
        let mut take = Take::taped();
        let result = self.copying_print(&mut take, |engine, take| engine.eval_into(entry, take))?;
        self.end_turn(entry, result.as_ref(), take, None);
        Ok(result)
    }

    /// One result of a [batch](Engine::batch), as a turn.
    pub fn play_prepared(&mut self, expression: &Expression) -> Result<Option<Value>, Error> {
        let mut take = Take { naming: Naming::Afresh, ..Take::taped() };
        let result = self
            .perform(expression, &mut take)
            .and_then(|result| self.keep_any_changes(result, &mut take))?;
        self.end_turn(&expression.title, result.as_ref(), take, None);
        Ok(result)
    }

    /// Makes a turn of the results of a batch, the last of which becomes `it`. `unlisted` more came before these.
    pub fn play_results(&mut self, expression: &Expression, results: &[Value], unlisted: u64) {
        self.workspace.allow_it();
        let mut turn = Turn::new(&expression.title, &self.play);
        if unlisted > 0 {
            self.log(
                &mut turn,
                &expression.title,
                &format!("{unlisted} results that are not listed, and then"),
            );
        }
        for value in results.iter().filter(|_| self.play.campaign.is_some()).collect::<Vec<_>>() {
            self.log(&mut turn, &expression.title, &value.markdown());
        }
        if let Some(value) = results.last().cloned() {
            self.play.results += 1;
            self.set_last(Some(Rc::new(Last {
                number: self.play.results,
                value,
                entry: expression.title.to_string(),
                followed: FollowUp::Nothing,
                book: None,
                it_before: None,
                card: None,
                code: None,
                taken: None,
                changed: Vec::new(),
            })));
            self.play.push(turn);
        }
    }

    /// Rolls a table without the rows that have been dealt, as `draw` does, and says how many are then left.
    pub fn deal(&mut self, table: &Expression) -> Result<(Option<Value>, usize), Error> {
        let mut take =
            Take { out: Some(self.play.dealt.clone()), packs: self.play.packs.take(), ..Take::taped() };
        let result =
            self.perform(table, &mut take).and_then(|result| self.keep_any_changes(result, &mut take))?;
        self.play.packs = take.packs.take();
        let left = take.dealt.as_ref().map_or(0, |(_, left)| *left);
        self.end_turn(&format!("deal {}", table.title), result.as_ref(), take, None);
        Ok((result, left))
    }

    /// How many rows a [deal](Engine::deal) would choose among. It changes no deck, and no later roll.
    pub fn left_to_deal(&mut self, table: &Expression) -> Result<usize, Error> {
        let mut take = Take { out: Some(self.play.dealt.clone()), naming: Naming::Afresh, ..Take::taped() };
        let spare = Source::seeded(self.seed.as_bytes());
        let source = std::mem::replace(self.state.outside.own_source(), spare);
        let trial = self.perform(table, &mut take);
        *self.state.outside.own_source() = source;
        match trial {
            Err(error) if error.messages().iter().any(|fault| fault.remedy == Some(Remedy::Reshuffle)) => {
                Ok(0)
            }
            trial => trial.map(|_| take.dealt.map_or(0, |(_, left)| left + 1)),
        }
    }

    /// Whether any row of a table has been dealt, and not put back.
    pub fn has_dealt(&mut self, table: &str) -> bool {
        !self.play.dealt.is_empty() && self.dealt_from(table).is_ok_and(|cards| !cards.is_empty())
    }

    fn dealt_from(&mut self, table: &str) -> Result<Vec<Card>, Error> {
        let meanings = Some(self.rolled_by(table)).filter(|found| !found.is_empty());
        let (meanings, dealt) = (meanings.unwrap_or_else(|| self.titled(table)), &self.play.dealt);
        let cards: Vec<Card> = match meanings[..] {
            [] => dealt.iter().filter(|card| *card.deck == *table).cloned().collect(),
            [id] => {
                let (name, span) = (self.workspace.global(id).name.clone(), self.workspace.global(id).span);
                self.workspace
                    .deck_at(&name, span, dealt)
                    .out
                    .into_iter()
                    .map(|card| dealt[card].clone())
                    .collect()
            }
            _ => return Err(self.error(self.workspace.ambiguous(Scope::Session, table, &meanings))),
        };
        if cards.is_empty() && meanings.is_empty() {
            let error = Diagnostic::error(format!(
                "there is no table called `{}`",
                crate::diagnostic::excerpt(table)
            ));
            return Err(self.error(error.did_you_mean(table, self.play.dealt.iter().map(|card| &*card.deck))));
        }
        Ok(cards)
    }

    /// Puts back the rows that have been dealt from a table, and says how many there were.
    pub fn reshuffle(&mut self, table: &str) -> Result<usize, Error> {
        let table = table.split('(').next().unwrap_or(table).trim();
        let cards = self.dealt_from(table)?;
        let title = format!("reshuffle {table}");
        let mut turn = Turn::new(&title, &self.play);
        cards.iter().for_each(|card| self.change(&mut turn, Change::PutBack(card.clone())));
        self.log(&mut turn, &title, &format!("{} put back", cards.len()));
        self.play.push(turn);
        Ok(cards.len())
    }

    /// Gives the last result a name, which keeps it whatever is rolled or edited later.
    pub fn keep(&mut self, name: &str) -> Result<(), Error> {
        let (last, mut take) = (self.last()?, Take::default());
        self.transaction(|engine| engine.define_as(name, &last.value.0, kept::origin(&last), &mut take))?;
        self.end_turn(&format!("keep {name}"), None, take, None);
        Ok(())
    }

    /// Tells the last result from every other, so that a front knows which one [`Engine::undo`] has gone back to.
    pub fn result_number(&self) -> Option<usize> {
        self.play.last.as_ref().map(|last| last.number)
    }

    fn last(&self) -> Result<Rc<Last>, Error> {
        let none =
            || self.error(Diagnostic::error("nothing has been rolled yet").hint("roll something first"));
        self.play.last.clone().ok_or_else(none)
    }

    fn perform(&mut self, expression: &Expression, take: &mut Take) -> Result<Option<Value>, Error> {
        self.workspace.allow_it();
        self.request(|machine| expression.check_engine(machine))?;
        take.book.clone_from(&expression.book);
        self.copying_print(take, |engine, take| engine.run_take(&expression.code, take))
    }

    fn run_take(&mut self, code: &Rc<Function>, take: &mut Take) -> Result<Option<Value>, Error> {
        let (keeps, is_afresh) = (self.keeps_entry_values, take.naming == Naming::Afresh);
        let saved = is_afresh.then(|| {
            let mut machine = self.machine();
            let saved = machine.memory.save_globals();
            machine.roll_globals_afresh(keeps);
            saved
        });
        let turns_on = take.follows != FollowUp::Nothing && !self.workspace.options.follow;
        turns_on.then(|| self.workspace.set_following_up(take.follows.clone()));
        let result = self.result(&[], code.clone(), take);
        turns_on.then(|| self.workspace.set_following_up(FollowUp::Nothing));
        saved.into_iter().for_each(|saved| self.state.memory.restore_globals(saved));
        result
    }

    fn copying_print<T>(&mut self, take: &mut Take, work: impl FnOnce(&mut Engine, &mut Take) -> T) -> T {
        self.state.outside.copy = self.play.campaign.is_some().then(String::new);
        let result = work(self, take);
        take.printed = self.state.outside.copy.take().unwrap_or_default();
        result
    }

    /// `earlier` is the result that this one was rolled again from.
    pub(super) fn end_turn(
        &mut self,
        title: &str,
        result: Option<&Value>,
        mut take: Take,
        earlier: Option<&Last>,
    ) {
        let mut turn = Turn::new(title, &self.play);
        let (card, old_card) =
            (take.dealt.take().map(|(card, _)| card), earlier.and_then(|last| last.card.clone()));
        if card != old_card {
            let changes = old_card.map(Change::PutBack).into_iter().chain(card.clone().map(Change::Deal));
            changes.for_each(|change| self.change(&mut turn, change));
        }
        let as_before = |change: &crate::eval::Change| {
            let held = take.unchanged.iter().chain(&take.replaced).find(|held| *held.name == change.name)?;
            Some((held.clone(), self.typed_text(&held.name)))
        };
        let changed = take.changes.iter().filter_map(as_before).collect();
        self.note_definitions(&mut turn, &mut take);
        let in_words = |(name, value): &(Name, value::Value)| {
            let is_signed =
                value.known_number().is_none_or(|number| number.is_negative()) || value.as_str().is_some();
            format!("{}{} for {}", if is_signed { "" } else { "+" }, value.words(), name.replace('-', " "))
        };
        self.play.modifiers = take.added.iter().map(in_words).collect();
        if self.play.campaign.is_some() {
            self.log_entry(&mut turn, title, result, &take);
        }
        if let Some(value) = result.cloned() {
            let it_before = earlier.map_or(self.play.it.clone(), |last| last.it_before.clone());
            let (code, taken) = (take.code.map(|code| (code, take.naming)), take.tape.map(Taken::new));
            self.play.results += 1;
            let number = self.play.results;
            let (entry, book) = (earlier.map_or(title, |last| &last.entry).to_owned(), take.book);
            let followed = if self.workspace.options.follow { FollowUp::All } else { take.follows };
            self.set_last(Some(Rc::new(Last {
                number,
                value,
                entry,
                followed,
                book,
                it_before,
                card,
                code,
                taken,
                changed,
            })));
        }
        if result.is_some() || !turn.is_empty() {
            self.play.push(turn);
        }
    }

    fn set_last(&mut self, last: Option<Rc<Last>>) {
        self.set_it(last.as_ref().map(|last| last.value.clone()));
        self.play.last = last;
    }

    fn set_it(&mut self, it: Option<Value>) {
        (self.play.it, self.play.is_it_given) = (it, false);
    }

    /// Until some code names `it`, a new result costs the evaluator nothing.
    pub(super) fn give_it(&mut self) {
        self.give_kept_dice();
        self.drop_stale_suppositions();
        let Some(id) = self.workspace.it().filter(|_| !self.play.is_it_given) else { return };
        let memory = &mut self.state.memory;
        memory.given.retain(|(known, _)| *known != id);
        memory.given.extend(self.play.it.iter().map(|it| (id, Given::Always(it.0.clone()))));
        memory.forget_constants();
        self.play.is_it_given = true;
    }
}
