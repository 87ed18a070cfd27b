//! Dealing: rolling a table without the rows that are out already.

use super::{Among, Pick};
use crate::chance::Urn;
use crate::code::{Card, Name, Table};
use crate::diagnostic::{Diagnostic, Remedy};
use crate::eval::operators::collections::items_of;
use crate::eval::text::show::item_text;
use crate::eval::{Frame, Machine, Outcome, Weights};
use crate::source::Span;
use crate::value::{Options, Value};
use dashu_int::UBig;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::collections::VecDeque;
use std::rc::Rc;

/// While this is set, the table whose result would be the whole result deals it.
pub struct Deal {
    depth: usize,
    out: Rc<Vec<Card>>,
    packs: Packs,
    /// With how many are left.
    dealt: Option<(Card, usize)>,
}

/// By the place of their table.
type Packs = FxHashMap<Span, Pack>;

/// What a table chose among. While that stays the same, so does its pack.
enum Stock {
    Rows(Rc<Weights>),
    Items(Value),
}

impl Stock {
    fn is(&self, other: &Stock) -> bool {
        match (self, other) {
            (Stock::Rows(own), Stock::Rows(other)) => {
                Rc::ptr_eq(own, other)
                    || matches!((&**own, &**other), (Weights::Small(own), Weights::Small(other)) if own == other)
            }
            (Stock::Items(Value::Vector(own)), Stock::Items(Value::Vector(other))) => Rc::ptr_eq(own, other),
            (Stock::Items(Value::Set(own)), Stock::Items(Value::Set(other))) => Rc::ptr_eq(own, other),
            (Stock::Items(Value::Range(own)), Stock::Items(Value::Range(other))) => own == other,
            _ => false,
        }
    }
}

/// The rows of a table that are still in, kept from one deal to the next.
struct Pack {
    table: usize,
    deck: Name,
    identity: Option<Name>,
    stock: Stock,
    items: Vec<Value>,
    weights: Vec<UBig>,
    /// There is none if the weights are too large for one.
    urn: Option<Urn>,
    rows_by_text: FxHashMap<String, VecDeque<usize>>,
    left: usize,
    /// How many of the dealt cards have been looked at.
    seen: usize,
    /// Whether the cards with this name and identity are its own.
    owns: FxHashMap<(Name, Option<Name>), bool>,
}

impl Pack {
    /// Of rows that read alike, the first goes.
    fn take_out(&mut self, text: &str) {
        let Some(row) = self.rows_by_text.get_mut(text).and_then(VecDeque::pop_front) else { return };
        let weight = std::mem::take(&mut self.weights[row]);
        if let Some((urn, weight)) = self.urn.as_mut().zip(u64::try_from(weight).ok()) {
            urn.remove(row, weight);
        }
        self.left -= 1;
    }
}

impl Machine<'_> {
    /// Runs `roll`, which must end by rolling a table. Gives the card too, and how many are left.
    /// What is put in `packs` speeds the next deal, and must be dropped if `out` changes but by growing.
    pub fn dealing(
        &mut self,
        out: Rc<Vec<Card>>,
        packs: &mut Option<Box<dyn Any>>,
        roll: impl FnOnce(&mut Machine) -> Outcome<Value>,
    ) -> Outcome<(Value, (Card, usize))> {
        let known = packs.take().and_then(|packs| packs.downcast::<Packs>().ok()).unwrap_or_default();
        (self.deal, self.is_watched) =
            (Some(Box::new(Deal { depth: self.depth + 1, out, packs: *known, dealt: None })), true);
        let (result, mut deal) = (roll(self), self.deal.take());
        *packs = deal.as_mut().map(|deal| Box::new(std::mem::take(&mut deal.packs)) as Box<dyn Any>);
        let no_table = || {
            Diagnostic::error("this does not end by rolling a table, so it has no rows to deal")
                .hint("give a table's name, or make one: `table deck :> <<ace king queen>>`")
        };
        Ok((result?, deal.and_then(|deal| deal.dealt).ok_or_else(no_table)?))
    }

    #[inline]
    pub fn deals_here(&self) -> bool {
        self.deal.as_ref().is_some_and(|deal| deal.depth == self.depth && deal.dealt.is_none())
    }

    #[cold]
    pub(super) fn deal_row(&mut self, table: &Table, options: &Options, frame: &Frame<'_>) -> Outcome<Value> {
        let deck = table.name.clone().or(frame.closure.code.name.clone());
        let deck = deck.ok_or_else(|| Diagnostic::error("a table needs a name to be dealt from"))?;
        if let Some((option, _)) =
            options.iter().find(|(name, _)| crate::code::TABLE_OPTIONS.contains(&&**name))
        {
            let error = Diagnostic::error(format!("a row cannot be dealt with `{option}`"));
            return Err(error.hint("give the table with only its own arguments").into());
        }
        let (pick, card, left) = self.picking(|machine| machine.pick_card(table, deck, frame))?;
        self.deal.iter_mut().for_each(|deal| deal.dealt = Some((card.clone(), left)));
        self.result_of(table, &pick, options, frame)
    }

    fn full_pack(&mut self, table: &Table, deck: &Name, stock: Stock) -> Outcome<Pack> {
        let (weights, items): (Vec<UBig>, Vec<Value>) = match &stock {
            Stock::Items(items) => {
                let items = self.collect(items_of(items.clone(), "a table needs rows or")?)?;
                items.iter().try_for_each(|item| self.force_for_showing(item))?;
                (vec![UBig::ONE; items.len()], items)
            }
            Stock::Rows(weights) => ((0..weights.len()).map(|row| weights.weight(row)).collect(), Vec::new()),
        };
        self.spend(weights.len() as u64)?;
        let mut rows_by_text: FxHashMap<String, VecDeque<usize>> = FxHashMap::default();
        for row in (0..weights.len()).filter(|&row| !weights[row].is_zero()) {
            let text = items.get(row).map_or_else(|| self.row_text(&table.rows[row]), item_text);
            rows_by_text.entry(text).or_default().push_back(row);
        }
        let is_small = !matches!(&stock, Stock::Rows(weights) if matches!(**weights, Weights::Big(_)));
        Ok(Pack {
            table: table.id,
            deck: deck.clone(),
            identity: self.definitions.deck(deck, table.span, &[]).table,
            urn: is_small.then(|| Urn::new(weights.iter().filter_map(|weight| u64::try_from(weight).ok()))),
            left: rows_by_text.values().map(VecDeque::len).sum(),
            stock,
            items,
            weights,
            rows_by_text,
            seen: 0,
            owns: FxHashMap::default(),
        })
    }

    /// A table's pack, without the cards that are out.
    fn pack(&mut self, table: &Table, deck: &Name, frame: &Frame<'_>) -> Outcome<Pack> {
        let stock = match self.among(table, false, frame)? {
            Among::Items(items, _) => Stock::Items(items),
            rows => Stock::Rows(self.weights_of_rows(table, rows, frame)?),
        };
        let known = self.deal.as_mut().and_then(|deal| deal.packs.remove(&table.span));
        let mut pack = match known {
            Some(pack) if pack.table == table.id && pack.deck == *deck && pack.stock.is(&stock) => pack,
            _ => self.full_pack(table, deck, stock)?,
        };
        let dealt = self.deal.as_ref().map(|deal| deal.out.clone()).unwrap_or_default();
        for card in &dealt[std::mem::replace(&mut pack.seen, dealt.len())..] {
            let is_own =
                || !self.definitions.deck(deck, table.span, std::slice::from_ref(card)).out.is_empty();
            if *pack.owns.entry((card.deck.clone(), card.table.clone())).or_insert_with(is_own) {
                pack.take_out(&card.text);
            }
        }
        Ok(pack)
    }

    fn pick_card(&mut self, table: &Table, deck: Name, frame: &Frame<'_>) -> Outcome<(Pick, Card, usize)> {
        let pack = self.pack(table, &deck, frame)?;
        let drawn = match &pack.urn {
            Some(urn) => {
                let drawn = self.draw_row_and_total(&Weights::Small([urn.total()].into_iter().collect()))?;
                drawn.and_then(|(_, roll)| Some((urn.find(roll.small()?.unsigned_abs()), roll)))
            }
            None => {
                let weights: Vec<_> = pack.weights.iter().cloned().map(Into::into).collect();
                self.draw_row_and_total(&Weights::new(&weights)?)?
            }
        };
        let Some((row, roll)) = drawn else {
            let error = Diagnostic::error(format!("every row of `{deck}` that can come up has been dealt"));
            return Err(error.remedy(Remedy::Reshuffle).into());
        };
        let (pick, text) = match pack.items.get(row) {
            Some(item) => (Pick::Item(row, item.clone()), item_text(item)),
            None => (Pick::Row(row), self.row_text(&table.rows[row])),
        };
        if self.tracing {
            self.trace_pick(table, &roll.into(), &pick);
        }
        let (card, left) = (Card { deck, table: pack.identity.clone(), text }, pack.left - 1);
        if let Some(deal) = &mut self.deal {
            deal.packs.insert(table.span, pack);
        }
        Ok((pick, card, left))
    }
}
