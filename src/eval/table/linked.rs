//! A table that calls others, as fixed tables that link to one another.
//!
//! A row is cut between its words into pieces that are rolled apart, so they must share no roll and change nothing.

use super::Among;
use super::fixed::{Fixed, Stretch, literal};
use crate::code::{Body, Function, Node, Table};
use crate::eval::{Frame, Machine, Outcome};
use crate::number::Number;
use crate::value::{Closure, Value};
use dashu_int::UBig;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// So many results read better as they are than cut into pieces.
const FEW: usize = 100;
/// Foundry fails on a link from a table at this depth.
const DEEPEST: usize = 5;
/// Steps in which to find that a piece has few results.
const GLANCE: u64 = 200_000;

#[derive(Default)]
struct Linker {
    /// Each comes after those that it links to.
    tables: Vec<(String, Fixed)>,
    /// By function, arguments and depth.
    calls: FxHashMap<(usize, String, usize), Option<Vec<Stretch>>>,
    by_results: FxHashMap<String, usize>,
}

/// What stands between two spaces.
type Word<'n> = Vec<Stretch<&'n Node>>;

fn by_weight(weights: impl Iterator<Item = UBig>, rows: Vec<Option<Vec<Stretch>>>) -> Fixed {
    let (mut totals, mut used) = (Vec::new(), UBig::ZERO);
    for (row, weight) in weights.enumerate().filter(|(_, weight)| !weight.is_zero()) {
        let first = Number::from(&used + 1u8);
        used += &weight;
        totals.extend([(first, weight, row), (used.clone().into(), UBig::ZERO, row)]);
    }
    Fixed { dice: None, totals, rows }
}

fn words<'n>(stretches: Vec<Stretch<&'n Node>>) -> Vec<Word<'n>> {
    let mut words: Vec<Word<'n>> = vec![Vec::new()];
    for stretch in stretches {
        let Stretch::Text(text) = stretch else {
            words.last_mut().expect("there is always one").push(stretch);
            continue;
        };
        for piece in text.split_inclusive(char::is_whitespace) {
            let (letters, space) = piece.split_at(piece.trim_end().len());
            words
                .last_mut()
                .expect("there is always one")
                .extend((!letters.is_empty()).then(|| Stretch::Text(letters.into())));
            if !space.is_empty() {
                words.extend([vec![Stretch::Text(space.into())], Vec::new()]);
            }
        }
    }
    words
}

impl Machine<'_> {
    /// The tables with their names, the last of which is `code`'s. `None` unless that is a call which can be linked.
    pub fn linked_tables(&mut self, code: &Function) -> Outcome<Option<Vec<(String, Fixed)>>> {
        let Body::Node(node) = &code.body else { return Ok(None) };
        let Some((closure, arguments)) = self.constant_call(node, None)? else { return Ok(None) };
        let mut linker = Linker::default();
        let Some(row) = self.linked_call(&mut linker, &closure, arguments, 0)? else { return Ok(None) };
        if !matches!(closure.code.body, Body::Table(_)) {
            linker.tables.push((String::new(), by_weight([UBig::ONE].into_iter(), vec![Some(row)])));
        }
        Ok(Some(linker.tables))
    }

    /// A call of a global, whose arguments need no roll.
    pub(super) fn constant_call(
        &mut self,
        node: &Node,
        frame: Option<&Frame<'_>>,
    ) -> Outcome<Option<(Rc<Closure>, Vec<Value>)>> {
        let Node::Call(call) = node else { return Ok(None) };
        let constant = |node: &Node| match (node, frame) {
            (Node::Local(slot), Some(frame)) => Some(self.stack[frame.base + slot].clone())
                .filter(|value| matches!(value, Value::Int(_) | Value::Text(_))),
            _ => literal(node),
        };
        let arguments: Option<Vec<Value>> = call.arguments.iter().map(constant).collect();
        let (Node::Global(id, span), Some(arguments), []) = (&call.callee, arguments, &*call.options) else {
            return Ok(None);
        };
        let moment = self.outside.now();
        let Value::Closure(closure) = self.global(*id, *span)? else { return Ok(None) };
        Ok(self.outside.is_untouched_since(moment).then_some((closure, arguments)))
    }

    /// `depth` is that of a table made for it.
    fn linked_call(
        &mut self,
        linker: &mut Linker,
        closure: &Rc<Closure>,
        arguments: Vec<Value>,
        depth: usize,
    ) -> Outcome<Option<Vec<Stretch>>> {
        let shown: Vec<String> = arguments.iter().map(crate::eval::text::show::item_text).collect();
        let key = (closure.code.id, format!("{arguments:?}"), depth);
        if let Some(known) = linker.calls.get(&key) {
            return Ok(known.clone());
        } else if !closure.code.plain_arity.contains(&arguments.len())
            && !matches!(closure.code.body, Body::Table(_))
        {
            return Ok(None);
        }
        // A function that calls itself makes no table, and so gets no deeper.
        linker.calls.insert(key.clone(), None);
        let name = [closure.code.name().replace('-', " ")]
            .into_iter()
            .chain(shown)
            .collect::<Vec<String>>()
            .join(" ");
        let moment = self.outside.now();
        let linked = self.in_table(closure, arguments, |machine, frame| match &closure.code.body {
            _ if !machine.outside.is_untouched_since(moment) => Ok(None),
            Body::Table(table) => Ok(machine.linked_table(linker, table, frame, depth)?.map(|fixed| {
                linker.tables.push((name, fixed));
                vec![Stretch::Other(linker.tables.len() - 1)]
            })),
            Body::Node(node) if depth <= DEEPEST => {
                machine.with_room(|machine| machine.linked_row(linker, node, frame, depth + 1))
            }
            _ => Ok(None),
        })?;
        linker.calls.insert(key, linked.clone());
        Ok(linked)
    }

    fn linked_table(
        &mut self,
        linker: &mut Linker,
        table: &Table,
        frame: &Frame<'_>,
        depth: usize,
    ) -> Outcome<Option<Fixed>> {
        let moment = self.outside.now();
        let mut fixed = match self.among(table, false, frame)? {
            Among::Lookup(_) => self.fixed(table, frame)?,
            Among::Items(..) => None,
            among => {
                let weights = self.weights_of_rows(table, among, frame)?;
                Some(by_weight((0..weights.len()).map(|row| weights.weight(row)), vec![None; weights.len()]))
            }
        };
        let Some(Fixed { totals, rows, .. }) =
            fixed.as_mut().filter(|_| self.outside.is_untouched_since(moment))
        else {
            return Ok(None);
        };
        for (_, _, row) in totals.iter() {
            if rows[*row].is_none() {
                rows[*row] = self.linked_row(linker, &table.rows[*row].result, frame, depth + 1)?;
                if rows[*row].is_none() {
                    return Ok(None);
                }
            }
        }
        Ok(fixed)
    }

    /// `depth` is that of the tables that it links to.
    fn linked_row(
        &mut self,
        linker: &mut Linker,
        node: &Node,
        frame: &Frame<'_>,
        depth: usize,
    ) -> Outcome<Option<Vec<Stretch>>> {
        self.spend(1)?;
        let stretches = self.stretches(node, frame)?;
        if let Some(plain) = Stretch::all_plain(&stretches) {
            return Ok(Some(plain));
        }
        let whole = [Stretch::Other(node)];
        if stretches.len() > 1
            && let Some(few) = self.listed(linker, &whole, frame, depth, true)?
        {
            return Ok(Some(few));
        }
        let mut row = Vec::new();
        for word in words(stretches) {
            match self.linked_word(linker, &word, frame, depth)? {
                Some(more) => row.extend(more),
                None => return Ok(None),
            }
        }
        Ok(Some(row))
    }

    fn linked_word(
        &mut self,
        linker: &mut Linker,
        word: &Word<'_>,
        frame: &Frame<'_>,
        depth: usize,
    ) -> Outcome<Option<Vec<Stretch>>> {
        if let Some(plain) = Stretch::all_plain(word) {
            return Ok(Some(plain));
        } else if word.len() > 1
            && let Some(few) = self.listed(linker, word, frame, depth, true)?
        {
            return Ok(Some(few));
        }
        // Only punctuation may be cut from a hole.
        let is_mark = |stretch: &Stretch<&Node>| matches!(stretch, Stretch::Text(text) if !text.contains(char::is_alphanumeric));
        let (start, end) = (
            word.iter().take_while(|stretch| is_mark(stretch)).count(),
            word.iter().rposition(|stretch| !is_mark(stretch)).unwrap_or(0),
        );
        if let [Stretch::Other(node)] = word[start..=end]
            && depth <= DEEPEST
            && let Some((closure, arguments)) = self.constant_call(node, Some(frame))?
            && let known = linker.tables.len()
            && let Some(linked) = self.linked_call(linker, &closure, arguments, depth).inspect(|linked| {
                if linked.is_none() {
                    linker.forget_from(known)
                }
            })?
        {
            let marks = |marks: &[Stretch<&Node>]| Stretch::all_plain(marks).unwrap_or_default();
            return Ok(Some([marks(&word[..start]), linked, marks(&word[end + 1..])].concat()));
        }
        self.listed(linker, word, frame, depth, false)
    }

    /// A link to a table of all the results of `word`, or its only result.
    fn listed(
        &mut self,
        linker: &mut Linker,
        word: &[Stretch<&Node>],
        frame: &Frame<'_>,
        depth: usize,
        if_few: bool,
    ) -> Outcome<Option<Vec<Stretch>>> {
        let run = &mut |machine: &mut Machine| -> Outcome<Value> {
            if let [Stretch::Other(node)] = word {
                return machine.eval(node, frame).and_then(|value| machine.freeze(value, false));
            }
            let mut text = String::new();
            for stretch in word {
                match stretch {
                    Stretch::Text(words) => text += words,
                    Stretch::Dice(dice) => text += &machine.roll_dice(dice)?.to_string(),
                    Stretch::Other(node) => {
                        text += machine.eval(node, frame).and_then(|value| machine.text_of(&value))?.as_str()
                    }
                }
            }
            Ok(Value::text(text))
        };
        let slots = self.stack[frame.base..].to_vec();
        let found = self
            .within_budget(if if_few { GLANCE } else { u64::MAX }, |machine| machine.explore_alone(run))?
            .flatten();
        // No other piece may see a name that this one made.
        self.stack.splice(frame.base.., slots);
        let Some(mut found) = found.filter(|found| {
            found.failures.is_empty() && found.remainder.is_zero() && (!if_few || found.outcomes.len() <= FEW)
        }) else {
            return Ok(None);
        };
        found.sort();
        let texts: Vec<String> = found.outcomes.iter().map(|(value, _)| lines_of(value)).collect();
        let weights = crate::eval::Weights::new(
            &found
                .outcomes
                .iter()
                .map(|(_, ways)| Number::from(ways.clone()).div(&found.total.clone().into()))
                .collect::<Result<Vec<Number>, _>>()?,
        )?;
        match &texts[..] {
            [only] => return Ok(Some(vec![Stretch::Text(only.clone())])),
            _ if depth > DEEPEST => return Ok(None),
            _ => {}
        }
        let table = *linker
            .by_results
            .entry(format!(
                "{texts:?} {:?}",
                (0..weights.len()).map(|row| weights.weight(row)).collect::<Vec<UBig>>()
            ))
            .or_insert(linker.tables.len());
        if table == linker.tables.len() {
            let rows = texts.into_iter().map(|text| Some(vec![Stretch::Text(text)])).collect();
            linker.tables.push((
                format!("part {}", linker.by_results.len()),
                by_weight((0..weights.len()).map(|row| weights.weight(row)), rows),
            ));
        }
        Ok(Some(vec![Stretch::Other(table)]))
    }
}

impl Linker {
    /// Drops the tables that were made for a call which could not be linked after all.
    fn forget_from(&mut self, first: usize) {
        self.tables.truncate(first);
        self.by_results.retain(|_, table| *table < first);
        self.calls.retain(|_, linked| {
            linked
                .iter()
                .flatten()
                .all(|stretch| !matches!(stretch, Stretch::Other(table) if *table >= first))
        });
    }
}

/// A record has a line for each field.
pub fn lines_of(value: &Value) -> String {
    match value {
        Value::Record(record) if record.len() > 0 => record
            .fields()
            .map(|(name, value)| format!("{name}: {}", crate::eval::text::show::item_text(value)))
            .collect::<Vec<String>>()
            .join("\n"),
        _ => crate::eval::text::show::item_text(value),
    }
}
