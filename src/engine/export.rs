//! An expression as a table for another program.

use super::{Engine, Error, ErrorKind, Expression, Method, Odds};
use crate::diagnostic::Diagnostic;
use crate::eval::explore::EXACT_BUDGET;
use crate::eval::{Fixed, Machine, Stretch, lines_of};
use crate::formats::foundry_export::{self, Entry, Html, LARGEST};
use crate::number::Number;
use crate::odds;

const MOST_RESULTS: usize = 10_000;
/// With no more results than this, one table is handier than several.
const FEW_RESULTS: usize = 100;
/// Steps for each of the two ways of writing it, so that a refusal is quick.
const QUICKLY: u64 = 10_000_000;

/// A formula and its results.
type Written = (String, Vec<Entry>);

impl Engine {
    /// The JSON of a Foundry VTT roll table that has exactly the odds of `expression`. This may take a minute.
    pub fn export_foundry(&mut self, expression: &Expression, name: &str) -> Result<String, Error> {
        let (formula, entries) = self.one_table(expression, EXACT_BUDGET)?;
        Ok(foundry_export::json(name, &formula, &entries))
    }

    /// The same, but quick. A long table that calls others is written as a macro that makes linked tables, and then their
    /// number is more than one.
    pub fn export_foundry_linked(
        &mut self,
        expression: &Expression,
        name: &str,
    ) -> Result<(String, usize), Error> {
        let single = match self.one_table(expression, QUICKLY) {
            Err(error) if error.kind() != ErrorKind::Script => return Err(error),
            single => single,
        };
        let length = single.as_ref().map_or(MOST_RESULTS + 1, |(_, entries)| entries.len());
        let link = |machine: &mut Machine| {
            machine.within_budget(QUICKLY, |machine| machine.linked_tables(&expression.code))
        };
        let linked = if length > FEW_RESULTS && expression.book.is_none() {
            self.unseen(link).ok().flatten().flatten()
        } else {
            None
        };
        let count = linked.as_ref().map_or(0, Vec::len);
        let named = |(index, (own, fixed)): (usize, (String, Fixed))| {
            let (formula, entries) = as_it_stands(fixed)?;
            Some((
                if index + 1 == count { name.to_owned() } else { format!("{name}: {own}") },
                formula,
                entries,
            ))
        };
        let tables: Option<Vec<(String, String, Vec<Entry>)>> =
            linked.and_then(|linked| linked.into_iter().enumerate().map(named).collect());
        match tables
            .filter(|tables| count > 1 && tables.iter().map(|table| table.2.len()).sum::<usize>() < length)
        {
            Some(tables) => Ok((foundry_export::linked_json(tables), count)),
            None => single.map(|(formula, entries)| (foundry_export::json(name, &formula, &entries), 1)),
        }
    }

    fn one_table(&mut self, expression: &Expression, budget: u64) -> Result<Written, Error> {
        let fixed = self.unseen(|machine| {
            expression.check_engine(machine).and_then(|()| machine.fixed_table(&expression.code))
        })?;
        if let Some(table) = fixed.filter(|_| expression.book.is_none()).and_then(as_it_stands) {
            return Ok(table);
        }
        let count = |machine: &mut Machine| {
            odds::report(
                machine,
                &mut |machine| expression.evaluate(machine),
                Method::Exact,
                None,
                expression.span(),
            )
        };
        let report = self.unseen(|machine| machine.within_budget(budget, count))?;
        let odds =
            self.publish(report.ok_or_else(|| self.error(refusal("it has too many results to count")))?);
        match odds.failures.first() {
            Some((failure, _)) => Err(Error::from_message(failure.clone())),
            None => from_odds(&odds).map_err(|refusal| self.error(refusal)),
        }
    }
}

fn refusal(why: &str) -> Diagnostic {
    Diagnostic::error(format!("this cannot be made into one table: {why}"))
        .hint("export its parts as separate tables")
}

fn safe(number: &Number) -> Option<i64> {
    number.small().filter(|number| number.unsigned_abs() <= LARGEST as u64)
}

/// A result for each run of totals that has one row. It reaches up to the next, over any that cannot come up.
fn as_it_stands(Fixed { dice, totals, rows }: Fixed) -> Option<Written> {
    let (mut entries, mut runs) = (Vec::new(), totals.chunk_by(|left, right| left.2 == right.2).peekable());
    while let Some(run) = runs.next() {
        let last = runs.peek().map_or(safe(&run[run.len() - 1].0), |next| Some(safe(&next[0].0)? - 1))?;
        let ways = run.iter().map(|(_, ways, _)| ways).sum::<dashu_int::UBig>();
        entries.extend(results(rows[run[0].2].as_ref()?, [safe(&run[0].0)?, last], safe(&ways.into())?)?);
    }
    let formula = dice.map_or(totals.last().map(|(sides, ..)| format!("1d{sides}")), |dice| {
        foundry_export::formula_of(&dice)
    })?;
    (entries.len() <= MOST_RESULTS).then_some((formula, entries))
}

/// Foundry gives every result of a range, in order, so each link is one, and so is what stands between them.
fn results(row: &[Stretch], range: [i64; 2], weight: i64) -> Option<Vec<Entry>> {
    let is_link = |stretch: &Stretch| matches!(stretch, Stretch::Other(_));
    let (mut entries, has_links) = (Vec::new(), row.iter().any(is_link));
    for run in row.chunk_by(|left, right| !is_link(left) && !is_link(right)) {
        let mut html = Html::default();
        for stretch in run {
            match stretch {
                Stretch::Text(text) => html.push_text(text),
                Stretch::Dice(dice) => html.push_roll(dice)?,
                Stretch::Other(table) => entries.push(Entry::link(range, weight, *table)),
            }
        }
        entries.extend(
            if has_links { html.trimmed() } else { Some(html) }.map(|html| Entry::new(range, weight, html)),
        );
    }
    entries.extend(entries.is_empty().then(|| Entry::new(range, weight, Html::default())));
    Some(entries)
}

/// One die with as many sides as the least common denominator.
fn from_odds(odds: &Odds) -> Result<Written, Diagnostic> {
    if odds.lower_bounds || !odds.remainder.0.is_zero() {
        return Err(refusal("its results never end"));
    }
    if odds.outcomes.len() > MOST_RESULTS {
        return Err(refusal("it has more results than the limit of 10,000"));
    }
    let too_fine = || refusal("its chances need a die with more sides than Foundry can count");
    let mut sides = Number::Small(1);
    for chance in &odds.outcomes {
        sides = sides.lcm(&chance.probability.0.ratio().denominator().clone().into())?;
        safe(&sides).ok_or_else(too_fine)?;
    }
    let (mut entries, mut used) = (Vec::new(), 0);
    for chance in odds.outcomes.iter().filter(|chance| !chance.probability.0.is_zero()) {
        let weight = safe(&chance.probability.0.mul(&sides)?).ok_or_else(too_fine)?;
        let mut html = Html::default();
        html.push_text(&lines_of(&chance.value.0));
        entries.push(Entry::new([used + 1, used + weight], weight, html));
        used += weight;
    }
    Ok((format!("1d{sides}"), entries))
}
