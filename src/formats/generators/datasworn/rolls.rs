//! A row's text, with the rolls that its `template` or `oracle_rolls` ask for.

use super::{Oracle, Oracles, bad_dice, bare_id, bounds, without_markdown};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::dice::Allowance;
use crate::formats::data::tree::Node;
use crate::formats::foundry::formula;
use crate::number::Number;
use crate::printed::table::{Cell, Content, Piece, Reference};
use crate::source::{Span, slug};
use dashu_int::UBig;
use std::rc::Rc;

const MAX_ROLLS: i64 = 100;

/// Those of one table.
pub struct Rolls<'o> {
    own: &'o Oracle,
    oracles: &'o Oracles,
    /// Each roll looks at all the rows of its table, so this bounds the work.
    allowance: usize,
}

fn broken(message: String, span: Span, hint: &str) -> Diagnostic {
    Diagnostic::error(message).code(Code::BrokenCell).at(span).hint(hint)
}

fn code(code: String) -> Piece {
    Piece::Code { code, start: 0 }
}

impl<'o> Rolls<'o> {
    pub fn new(own: &'o Oracle, oracles: &'o Oracles) -> Rolls<'o> {
        Rolls { own, oracles, allowance: 1_000_000 }
    }

    /// `key` is `text`, `text2` or `text3`.
    pub fn cell(&mut self, row: &Node, key: &str) -> Cell {
        let (written, template) = (&row[key], &row["template"][key]);
        let cell = Cell::plain(written.span.or(row.span), &without_markdown(written.text()));
        let is_automatic = |roll: &&Node| roll["auto"].is_true() && key == "text";
        let rolls: Vec<&Node> = row["oracle_rolls"].items().iter().filter(is_automatic).collect();
        let pieces = match template.as_str() {
            Some(text) => self.template(text, template.span),
            None if written.text().contains("{{") => self.template(written.text(), written.span),
            None if rolls.is_empty() || row["template"].is_map() => return cell,
            None => {
                let kept = (!only_points(written.text())).then(|| Piece::Text(cell.text().to_owned()));
                let all: Result<Vec<Vec<Piece>>, _> =
                    rolls.into_iter().map(|roll| self.roll(roll, row)).collect();
                all.map(|all| {
                    let lines = kept.into_iter().chain(all.into_iter().flatten());
                    lines.flat_map(|line| [Piece::Text("\n".to_owned()), line]).skip(1).collect()
                })
            }
        };
        cell.meaning(pieces.map_or_else(Content::Broken, Content::Pieces))
    }

    fn in_this_file(&self, id: &str) -> Option<&'o Oracle> {
        self.oracles.by_id.get(&bare_id(id)).map(|&index| &self.oracles.all[index])
    }

    fn spend(&mut self, amount: usize, span: Span) -> Result<(), Diagnostic> {
        let spent = || {
            Diagnostic::limit("this table's further rolls reach more than the limit of 1,000,000 rows")
                .at(span)
        };
        self.allowance = self.allowance.checked_sub(amount).ok_or_else(spent)?;
        Ok(())
    }

    fn template(&mut self, text: &str, span: Span) -> Result<Vec<Piece>, Diagnostic> {
        // The Markdown is read as a whole, with this in place of each hole. Unicode assigns it to nothing.
        const HOLE: &str = "\u{fdd4}";
        let text = text.replace(HOLE, "");
        let mut parts = text.split("{{");
        let (mut words, mut holes) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
        for part in parts {
            let (inside, after) = part.split_once("}}").unwrap_or((part, ""));
            let (field, id) = inside.split_once([':', '>']).unwrap_or_default();
            let Some(position) = super::TEXTS.iter().position(|key| *key == field) else {
                let message = format!("`{{{{{}}}}}` is not supported", excerpt(inside));
                return Err(broken(message, span, "write `{{text>ID}}` to roll a table here"));
            };
            let oracle = self.in_this_file(id);
            self.spend(oracle.map_or(1, |oracle| oracle.rows().len()), span)?;
            holes.push(match oracle.map(|oracle| (&oracle.name, oracle.width())) {
                Some((name, width)) if width > position.max(1) => {
                    code(format!("core:values({name}())[{}]", position + 1))
                }
                _ if position == 0 => reference(id, span),
                _ => {
                    let message = format!("no table `{}` with a `{field}` is in this file", excerpt(id));
                    return Err(broken(message, span, "use `text`"));
                }
            });
            words.extend([HOLE, after]);
        }
        let (words, mut holes) = (without_markdown(&words), holes.into_iter());
        let pieces = words.split(HOLE).flat_map(|text| [Some(Piece::Text(text.to_owned())), holes.next()]);
        Ok(pieces.flatten().filter(|piece| !matches!(piece, Piece::Text(text) if text.is_empty())).collect())
    }

    /// What one of a row's `oracle_rolls` gives, with a line or more for each piece.
    fn roll(&mut self, roll: &Node, row: &Node) -> Result<Vec<Piece>, Diagnostic> {
        let count = roll
            .get("number_of_rolls")
            .map_or(Some(1), Node::whole)
            .filter(|count| (1..=MAX_ROLLS).contains(count));
        let count = count.ok_or_else(|| {
            broken(
                format!("`number_of_rolls` is not a number from 1 to {MAX_ROLLS}"),
                roll.span,
                "write one, such as `2`",
            )
        })?;
        let (id, dice) = (roll["oracle"].as_str(), roll["dice"].as_str());
        let differ = !matches!(roll["duplicates"].text(), "keep" | "make_it_worse");
        let Some(oracle) = id.map_or(Some(self.own), |id| self.in_this_file(id)) else {
            let id = id.unwrap_or_default();
            self.spend(count as usize, roll.span)?;
            if dice.is_some() {
                let message =
                    format!("other dice cannot be rolled on `{}`, which is in another file", excerpt(id));
                return Err(broken(message, roll.span, "take `dice` out, or copy that table into this file"));
            }
            return Ok(match differ && count > 1 {
                true => vec![lines(&format!("tables:draw({}, {count})", slug(&bare_id(id))))],
                false => vec![reference(id, roll.span); count as usize],
            });
        };
        self.spend(oracle.rows().len(), roll.span)?;
        let name = &oracle.name;
        let as_text = |result: String| match oracle.width() {
            1 => result,
            _ => format!(
                "strings:string-join(\": \", core:filter((_text) :> _text <> \"\", core:values({result})))"
            ),
        };
        if dice.is_none() && !(differ && (count > 1 || std::ptr::eq(oracle, self.own))) {
            return Ok(vec![code(as_text(format!("{name}()"))); count as usize]);
        }
        let totals =
            self.totals(oracle, dice.unwrap_or(oracle.dice()), Some(row).filter(|_| differ), roll.span)?;
        let picked = if differ {
            format!("tables:draw(_rows, {count})")
        } else {
            format!("streams:times({count}, _rows)")
        };
        let result = as_text(format!("{name}[_total]"));
        Ok(vec![lines(&format!("(table _rows :> ({totals}); core:map((_total) :> {result}, {picked}))"))])
    }

    /// The rows of a table that gives a total for each row of `oracle` but `left_out`, as often as `dice` give that row.
    fn totals(
        &mut self,
        oracle: &Oracle,
        dice: &str,
        left_out: Option<&Node>,
        span: Span,
    ) -> Result<String, Diagnostic> {
        let odds = formula::parse(dice).and_then(|dice| dice.distribution(0, &mut Allowance(1_000_000)).ok());
        let outcomes = &odds.ok_or_else(|| bad_dice(dice, span))?.outcomes;
        self.spend(outcomes.len(), span)?;
        let mut rows = String::new();
        for row in
            oracle.rows().iter().filter(|row| left_out.is_none_or(|left_out| !std::ptr::eq(left_out, *row)))
        {
            let Some((low, high)) = bounds(row)? else { continue };
            let from = &outcomes[outcomes.partition_point(|(total, _)| *total < Number::Small(low))..];
            let within = &from[..from.partition_point(|(total, _)| *total <= Number::Small(high))];
            self.spend(within.len(), span)?;
            if !within.is_empty() {
                rows += &format!("({}) : {low} ", within.iter().map(|(_, weight)| weight).sum::<UBig>());
            }
        }
        match rows.is_empty() {
            true => Err(broken(
                "this roll has no row that it could give".to_owned(),
                span,
                "add rows, or change its `dice`",
            )),
            false => Ok(rows),
        }
    }
}

fn lines(results: &str) -> Piece {
    code(format!("strings:string-join(\"\\n\", {results})"))
}

/// A roll on a table in any file.
fn reference(id: &str, span: Span) -> Piece {
    let shown = id.get(..200).unwrap_or(id);
    let lost = Diagnostic::error(format!("the table `{shown}` is not loaded")).code(Code::DeadLink).at(span);
    let otherwise =
        Cell::plain(span, shown).meaning(Content::Broken(lost.hint("load the file that holds it too")));
    Piece::Reference(Rc::new(Reference {
        id: bare_id(id),
        name: String::new(),
        is_table: false,
        otherwise,
        span,
    }))
}

/// Whether the text says no more than what is to be rolled.
fn only_points(text: &str) -> bool {
    let is_link = |part: &str| {
        let inside = part.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(')'));
        inside
            .and_then(|inside| inside.split_once("]("))
            .is_some_and(|(label, target)| !label.contains(']') && !target.contains(' '))
    };
    matches!(slug(text).as_str(), "" | "roll-twice" | "roll-three-times") || text.split('+').all(is_link)
}
