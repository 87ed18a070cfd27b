//! The three forms of table written in code.

use super::expr::{RangeUse, literal, number};
use super::scope::Lowerer;
use crate::code::{self, Arithmetic, Choice, Key, Lookup, Name, Operand, RowText};
use crate::diagnostic::Diagnostic;
use crate::number::Number;
use crate::source::Span;
use crate::syntax::ast::{Binary, Expr, Kind, Part, Row, Table};

impl Lowerer<'_> {
    pub fn table(&mut self, name: Option<Name>, span: Span, table: &Table) -> Box<code::Table> {
        let mut tested_words = Vec::new();
        self.tables_open += 1;
        let (choice, written): (Choice, &[Row]) = match table {
            Table::Weighted(rows) => {
                let choice;
                (choice, tested_words) = self.noting_tested_words(|lowerer| lowerer.weights(rows));
                (choice, rows)
            }
            Table::Lookup(total, rows) => (Choice::Lookup(self.lookup(total, rows)), rows),
            Table::Equal(items) if matches!(items.bare().kind, Kind::Vector(_)) => (Choice::Equal, &[]),
            Table::Equal(items) => (Choice::Items(self.operand(items)), &[]),
        };
        let mut rows: Vec<code::Row> = written.iter().map(|row| self.row(&row.result, row.span)).collect();
        if let Table::Equal(items) = table
            && let Kind::Vector(items) = &items.bare().kind
        {
            rows.extend(items.iter().map(|item| self.row(item, item.span)));
        }
        self.tables_open -= 1;
        let has_fallback = written.last().is_some_and(|row| row.guards.is_empty());
        Box::new(code::Table {
            id: self.outer.fresh_id(),
            name,
            span,
            rows: rows.into(),
            has_fallback,
            choice,
            tested_words,
            printed: None,
        })
    }

    fn row(&mut self, result: &Expr, span: Span) -> code::Row {
        let text = match &result.kind {
            Kind::Text(text) => RowText::Given(text.clone()),
            Kind::Template(parts) => {
                let shown = parts.iter().map(|part| match part {
                    Part::Text(text) => text.to_string(),
                    Part::Hole(hole) => format!("{{{}}}", self.outer.sources().slice(hole.span)),
                });
                RowText::Given(shown.collect::<String>().into())
            }
            _ => RowText::Source(result.span),
        };
        code::Row { result: self.rolled(result), span, text }
    }

    /// Weights count only in proportion, so a row marked 30% would silently come up more or less often than that.
    fn check_percentages(&mut self, rows: &[Row]) {
        let weights = || rows.iter().flat_map(|row| &row.guards);
        let is_percentage = |weight: &&Expr| {
            matches!(weight.kind, Kind::Number(_)) && self.outer.sources().slice(weight.span).ends_with('%')
        };
        let Some(first) = weights().find(is_percentage) else { return };
        let total =
            weights().try_fold(Number::ZERO, |total, weight| total.add(&super::expr::literal(weight)?).ok());
        if let Some(total) =
            total.filter(|total| *total != Number::ONE).and_then(|total| total.mul(&Number::Small(100)).ok())
        {
            let error = Diagnostic::error(format!("these weights come to {total}%, not 100%")).at(first.span);
            self.fail(error.hint(
                "give every row its share, or leave out each `%`: weights count in proportion to each other",
            ));
        }
    }

    fn weights(&mut self, rows: &[Row]) -> Choice {
        self.check_percentages(rows);
        let local_uses = self.local_uses;
        let weights = rows.iter().filter_map(|row| self.weight(row)).collect();
        Choice::weighted(weights, local_uses == self.local_uses)
    }

    fn weight(&mut self, row: &Row) -> Option<Operand> {
        let guard = row.guards.first()?;
        let looks_like_key =
            row.guards.len() > 1 || matches!(guard.kind, Kind::Range(..) | Kind::Text(_) | Kind::Padded(_));
        let slip = self.dashed_range(guard, false).or_else(|| {
            let error = Diagnostic::error(format!(
                "`{}` is a key, but a table without `on` has weights",
                self.source(row.span)
            ));
            looks_like_key.then(|| {
                error
                    .at(row.span)
                    .hint("say what is looked up: `table name on d6 :> ( rows )`; `00` is written `100`")
            })
        });
        Some(match slip {
            Some(error) => Operand { node: self.fail(error), span: guard.span },
            None => self.operand(guard),
        })
    }

    /// The error for `(1-3)`, which a book means as a range and the language would subtract.
    fn dashed_range(&self, guard: &Expr, is_key: bool) -> Option<Diagnostic> {
        let Kind::Binary(Binary::Arithmetic(Arithmetic::Subtract), left, right) = &guard.kind else {
            return None;
        };
        let (low, mut high) = (literal(left)?, literal(right)?);
        let written = self.source(guard.span);
        if matches!(right.kind, Kind::Padded(_)) && high.is_zero() {
            high = Number::Small(100);
        }
        if !is_key && written.contains(' ') && low > high {
            return None;
        }
        let hint = match is_key {
            true => format!("write `{low}..{high}` for the keys of a table with `on`"),
            false => {
                format!("write `{low}..{high}`, and name the dice with `on`: `table name on d20 :> ( rows )`")
            }
        };
        let error =
            Diagnostic::error(format!("`{written}` would subtract, which is not what a table's row means"));
        let error = error.at(guard.span).hint(hint);
        Some(if is_key { error.replacing("", format!("{low}..{high}")) } else { error })
    }

    fn lookup(&mut self, total: &Expr, rows: &[Row]) -> Lookup {
        let total = self.operand(total);
        let local_uses = self.local_uses;
        let guards = rows
            .iter()
            .enumerate()
            .flat_map(|(index, row)| row.guards.iter().map(move |guard| (index, guard)));
        let keys = guards.map(|(row, guard)| self.key(row, guard)).collect();
        Lookup { id: self.outer.fresh_id(), total, keys, closed: local_uses == self.local_uses }
    }

    fn key(&mut self, row: usize, guard: &Expr) -> Key {
        match &guard.kind {
            Kind::Range(None, Some(high)) => Key { row, value: self.key_value(high), up_to: true },
            _ => Key { row, value: self.key_value(guard), up_to: false },
        }
    }

    pub(super) fn key_value(&mut self, key: &Expr) -> Operand {
        let node = match (self.dashed_range(key, true), &key.kind) {
            (Some(error), _) => self.fail(error),
            (_, Kind::Padded(value)) if value.is_zero() => self.fail(
                Diagnostic::error("`00` could be 0 or 100")
                    .at(key.span)
                    .hint("write `100` for the top of a d100, or `0`"),
            ),
            (_, Kind::Padded(value)) => number(value),
            (_, Kind::Range(Some(low), high)) => self.range(low, high.as_deref(), key.span, RangeUse::Key),
            (_, Kind::Vector(items)) => {
                let items = |lowerer: &mut Self| -> code::Node {
                    code::Node::Vector(items.iter().map(|item| lowerer.key_value(item).node).collect())
                };
                self.nested(|lowerer| items(lowerer).into()).finish()
            }
            _ => self.expr(key),
        };
        Operand { node, span: key.span }
    }
}
