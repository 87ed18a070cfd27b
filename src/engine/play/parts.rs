//! The parts of the last result, and rolling one of them again.

use super::definitions::Held;
use super::{Last, Take};
use crate::code::Name;
use crate::diagnostic::{Diagnostic, Remedy, excerpt, quoted_list};
use crate::dice;
use crate::engine::{Engine, Error, ErrorKind, Value};
use crate::eval::tape::{self, PartKind, PlaceId, Rolls, Tape};
use crate::lower::FollowUp;
use crate::source::slug;
use crate::value;
use std::rc::Rc;

/// Something in a result that can be rolled again by itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// A field's name, a table's or function's name, or dice.
    pub name: String,
    /// What it gave. For a table with no name, its row as written.
    pub value: Value,
    /// How many other parts it is inside. Each comes after the one that holds it.
    pub depth: usize,
    /// It is a name made with `:=`, which may be shown anywhere, and any number of times.
    pub is_made: bool,
}

/// What a tape leaves behind.
pub struct Taken {
    pub(super) rolls: Rc<Rolls>,
    parts: Vec<Listed>,
}

struct Listed {
    /// A field that is one roll of a table goes by both names.
    names: Vec<(Name, PartKind)>,
    place: PlaceId,
    value: value::Value,
    depth: usize,
}

impl Taken {
    pub fn new(tape: Box<Tape>) -> Taken {
        let Tape { rolls, parts, .. } = *tape;
        Taken { rolls: Rc::new(rolls), parts: listed(&parts) }
    }
}

/// The parts that chance had a hand in, as a tree from the top down.
fn listed(parts: &[tape::Part]) -> Vec<Listed> {
    let (mut inside, mut top): (Vec<Vec<usize>>, Vec<usize>) = (vec![Vec::new(); parts.len()], Vec::new());
    let mut idle_fields = Vec::new();
    for (index, part) in parts.iter().enumerate().rev() {
        let mut held = std::mem::take(&mut inside[index]);
        held.sort_by_key(|&inner| (parts[inner].order, inner));
        let is_hidden = part.kind == PartKind::Call && part.name.starts_with('_');
        if !is_hidden && (part.draws || (!held.is_empty() && part.kind != PartKind::Library)) {
            inside[index] = std::mem::replace(&mut held, vec![index]);
        } else if part.kind == PartKind::Field {
            idle_fields.push(part);
        }
        part.parent.map_or(&mut top, |parent| &mut inside[parent]).append(&mut held);
    }
    top.sort_by_key(|&index| (parts[index].order, index));
    // A function that makes the whole result is not a part of it.
    while let [only] = top[..]
        && !parts[only].draws
        && parts[only].kind == PartKind::Call
    {
        top = std::mem::take(&mut inside[only]);
    }
    let (mut listed, mut waiting): (Vec<Listed>, Vec<(usize, usize)>) =
        (Vec::new(), top.iter().rev().map(|&index| (index, 0)).collect());
    while let Some((mut index, depth)) = waiting.pop() {
        let first = &parts[index];
        let fields = first.fields.iter().map(|field| (field.clone(), PartKind::Field));
        let mut names: Vec<(Name, PartKind)> = fields.chain([(first.name.clone(), first.kind)]).collect();
        while let ([only], false) = (&inside[index][..], parts[index].draws) {
            index = *only;
            names.push((parts[index].name.clone(), parts[index].kind));
        }
        listed.push(Listed {
            names,
            place: first.place,
            value: first.value.clone().unwrap_or_default(),
            depth,
        });
        waiting.extend(inside[index].iter().rev().map(|&inner| (inner, depth + 1)));
    }
    name_by_fields(&mut listed, &idle_fields);
    listed
}

/// A field that is handed its value draws nothing, but it may hold the very dice or text that did.
fn name_by_fields(listed: &mut [Listed], fields: &[&tape::Part]) {
    let mut by_address: rustc_hash::FxHashMap<usize, Option<usize>> = Default::default();
    for (index, part) in listed.iter().enumerate() {
        if let Some(address) = address(&part.value) {
            by_address.entry(address).and_modify(|only| *only = None).or_insert(Some(index));
        }
    }
    for field in fields {
        if let Some(&Some(index)) =
            field.value.as_ref().and_then(address).and_then(|address| by_address.get(&address))
        {
            listed[index].names.insert(0, (field.name.clone(), PartKind::Field));
        }
    }
}

fn address(value: &value::Value) -> Option<usize> {
    match value {
        value::Value::Text(text) => Some(Rc::as_ptr(text).addr()),
        value::Value::Dice(dice) => Some(Rc::as_ptr(dice).addr()),
        value::Value::Record(record) => Some(Rc::as_ptr(record).addr()),
        value::Value::Vector(vector) => Some(Rc::as_ptr(vector).addr()),
        _ => None,
    }
}

/// How well a name fits what was asked for. The lowest is best.
fn fit(name: &str, kind: PartKind, depth: usize, wanted: &str) -> Option<(u8, usize)> {
    let plainly = |written: &str| Some(format!(" {}", dice::parse(written).ok()?).replace(" 1d", " d"));
    let is_same_dice = |written: &str| plainly(written).is_some_and(|dice| plainly(wanted) == Some(dice));
    let is_same_name = name == wanted || (!slug(wanted).is_empty() && slug(name) == slug(wanted));
    match kind {
        PartKind::Field | PartKind::Column | PartKind::Definition if is_same_name => Some((0, depth)),
        PartKind::Call | PartKind::Library if is_same_name => Some((2, 0)),
        PartKind::Dice if is_same_dice(name) => Some((2, 0)),
        _ => None,
    }
}

/// The positions of the parts that `wanted` could mean.
fn meant(parts: &[Listed], wanted: &str) -> Vec<usize> {
    if let Some(number) = wanted.parse().ok().filter(|number| (1..=parts.len()).contains(number)) {
        return vec![number - 1];
    }
    let fits = parts
        .iter()
        .map(|part| part.names.iter().filter_map(|(name, kind)| fit(name, *kind, part.depth, wanted)).min());
    let fits: Vec<Option<(u8, usize)>> = fits.collect();
    let Some(best) = fits.iter().flatten().min().copied() else { return Vec::new() };
    let (mut found, mut inside): (Vec<usize>, Option<usize>) = (Vec::new(), None);
    for (index, part) in parts.iter().enumerate() {
        inside = inside.filter(|&depth| part.depth > depth);
        if inside.is_none() && fits[index] == Some(best) {
            found.push(index);
            inside = Some(part.depth);
        }
    }
    found
}

impl Engine {
    /// The parts of the last result that was [played](Engine::play). The error says why it has none.
    pub fn parts(&self) -> Result<Vec<Part>, Error> {
        self.parts_in(&*self.last()?)
    }

    pub(super) fn parts_in(&self, last: &Last) -> Result<Vec<Part>, Error> {
        let parts = self.taken(last)?.parts.iter();
        Ok(parts
            .map(|part| Part {
                name: part.names[0].0.to_string(),
                value: Value(part.value.clone()),
                depth: part.depth,
                is_made: part.names.iter().any(|(_, kind)| *kind == PartKind::Definition),
            })
            .collect())
    }

    /// Rolls one part of the last result again, as a turn: a field, a table's name, dice, or a position among the
    /// [parts](Engine::parts), from 1. Every other roll holds, and what was worked out from the part follows it.
    /// With a name and a dot in front, as in `bob.quirk`, it is a part of that [kept](Engine::keep) value, which changes.
    pub fn reroll(&mut self, part: &str) -> Result<Option<Value>, Error> {
        if let Some((name, part)) =
            part.trim().split_once('.').filter(|(name, _)| self.workspace.typed_named(name).is_some())
        {
            return self.reroll_kept(name, part);
        }
        let last = self.last()?;
        let place = self.taken(&last)?.parts[self.part_position(part)?].place;
        let (result, take) = self.roll_again(&last, Some(place), last.followed.clone())?;
        let number = part
            .trim()
            .parse::<usize>()
            .ok()
            .and_then(|number| self.taken(&last).ok()?.parts.get(number.checked_sub(1)?));
        let title = format!("reroll {}", number.map_or(part, |part| &part.names[0].0));
        self.end_turn(&title, result.as_ref(), take, Some(&last));
        Ok(result)
    }

    /// The last result again, from the trackers as they were, and with every roll held but those at `place`.
    pub(super) fn roll_again(
        &mut self,
        last: &Last,
        place: Option<PlaceId>,
        follows: FollowUp,
    ) -> Result<(Option<Value>, Take), Error> {
        if let Some((held, _)) = last.changed.iter().find(|(held, set)| self.typed_text(&held.name) != *set) {
            let error = Diagnostic::error(format!(
                "the last result changed `{}`, which has changed again since",
                held.name
            ));
            return Err(self.error(error.hint("take that back with `:undo` first")));
        }
        let unchanged: Vec<Held> = last.changed.iter().map(|(held, _)| held.clone()).collect();
        let now: Vec<Held> = unchanged.iter().map(|held| self.held(&held.name)).collect();
        self.restore(&unchanged)?;
        self.set_it(last.it_before.clone());
        let rolled = self.check_replay(last).and_then(|()| {
            let mut take = Take { unchanged, replaced: now.clone(), ..self.take_again(last, place, false)? };
            take.follows = follows;
            let result = self.copying_print(&mut take, |engine, take| engine.replay(last, take))?;
            self.keep_any_changes(result, &mut take).map(|result| (result, take))
        });
        self.set_it(Some(last.value.clone()));
        rolled.or_else(|error| self.restore(&now).and(Err(error)))
    }

    /// Where among the [parts](Engine::parts), from 0, is the one that [`Engine::reroll`] would take this for.
    pub fn part_position(&self, part: &str) -> Result<usize, Error> {
        self.position_of(&self.taken(&*self.last()?)?.parts, part.trim()).map_err(|error| self.error(error))
    }

    /// The last result as a Markdown file would have it, with its emphasis and links.
    pub fn last_in_markdown(&self) -> Result<String, Error> {
        let last = self.last()?;
        let is_page = last.code.as_ref().is_some_and(|(code, _)| code.name() == crate::code::Function::PAGE);
        Ok(if is_page { last.value.to_string() } else { last.value.0.markdown("\n") + "\n" })
    }

    pub(super) fn taken<'l>(&self, last: &'l Last) -> Result<&'l Taken, Error> {
        let (why, hint) = match &last.taken {
            Some(taken) if !taken.parts.is_empty() => return Ok(taken),
            Some(_) => (
                "nothing in it was rolled just now",
                "a name made with `:=` keeps its roll; one written `npc() :> …` rolls each time",
            ),
            None if last.code.is_none() => ("it was one of several", "roll it by itself"),
            None => {
                ("it asked for input, or took too many rolls and calls to keep", "roll a smaller piece of it")
            }
        };
        Err(self.error(Diagnostic::error(format!("the last result has no parts: {why}")).hint(hint)))
    }

    /// In `horse.colour`, the colour is looked for inside the horse.
    pub(super) fn place_in(&self, last: &Last, path: &str) -> Result<PlaceId, Error> {
        let (mut parts, mut place) = (&self.taken(last)?.parts[..], 0);
        for step in path.split('.') {
            let at = self.position_of(parts, step.trim()).map_err(|error| self.error(error))?;
            let inside = parts[at + 1..].iter().take_while(|part| part.depth > parts[at].depth).count();
            (place, parts) = (parts[at].place, &parts[at + 1..=at + inside]);
        }
        Ok(place)
    }

    fn position_of(&self, parts: &[Listed], wanted: &str) -> Result<usize, Diagnostic> {
        const MOST_LISTED: usize = 12;
        let tables = [self.workspace.meanings_at_prompt(wanted).to_vec(), self.titled(wanted)].concat();
        let names = [wanted].into_iter().chain(tables.iter().map(|&id| &*self.workspace.global(id).name));
        match &names.map(|name| meant(parts, name)).find(|found| !found.is_empty()).unwrap_or_default()[..] {
            [only] => Ok(*only),
            [] => {
                let names: indexmap::IndexSet<&str> = parts.iter().map(|part| &*part.names[0].0).collect();
                let error = Diagnostic::error(format!("the last result has no part `{}`", excerpt(wanted)));
                let error =
                    error.note(format!("its parts are {}", quoted_list(&names))).remedy(Remedy::ListParts);
                Err(error.did_you_mean(wanted, names))
            }
            several => {
                let error = Diagnostic::error(format!(
                    "{} parts of the last result are `{}`",
                    several.len(),
                    excerpt(wanted)
                ));
                let error = several.iter().take(MOST_LISTED).fold(error, |error, &index| {
                    error.note(format!("{} gave {}", index + 1, parts[index].value.brief()))
                });
                Err(error.hint("give the number of the one that you mean").remedy(Remedy::ListParts))
            }
        }
    }

    pub(super) fn take_again(
        &self,
        last: &Last,
        rerolled: Option<PlaceId>,
        only_replays: bool,
    ) -> Result<Take, Error> {
        let rolls = last.taken.as_ref().map_or_else(|| self.taken(last), Ok)?.rolls.clone();
        let tape = Tape::replaying(rolls, rerolled, only_replays);
        let out = last.card.clone().map(|card| {
            let mut out = self.play.dealt.to_vec();
            super::Change::PutBack(card).apply_to(&mut out);
            out.into()
        });
        let naming = last.code.as_ref().map(|(_, naming)| *naming).unwrap_or_default();
        Ok(Take {
            tape: Some(Box::new(tape)),
            out,
            naming,
            book: last.book.clone(),
            follows: last.followed.clone(),
            ..Take::default()
        })
    }

    pub(super) fn replay(&mut self, last: &Last, take: &mut Take) -> Result<Option<Value>, Error> {
        last.code.as_ref().map_or(Ok(None), |(code, _)| self.run_take(code, take))
    }

    /// The other parts can hold only if the same rolls still give the same result.
    fn check_replay(&mut self, last: &Last) -> Result<(), Error> {
        let mut take = self.take_again(last, None, true)?;
        let was_tracing = std::mem::take(&mut self.state.tracing);
        self.state.outside.page = Some(String::new());
        let again = self.replay(last, &mut take);
        (self.state.outside.page, self.state.tracing) = (None, was_tracing);
        match again {
            Ok(Some(value)) if format!("{value:?}") == format!("{:?}", last.value) => Ok(()),
            Err(error) if error.kind() != ErrorKind::Script => Err(error),
            _ => {
                let error = Diagnostic::error(
                    "something that the last result was made from has changed, so its other parts cannot hold",
                );
                Err(self.error(error.hint("roll the whole of it again")))
            }
        }
    }
}
