//! Finding the columns that are rolled on, and their dice.
//!
//! Keys imply their die only if their column has a blank header, or one such as `Roll` or `Die`, or if their
//! ranges fill a d20 or d100. A table whose only blank header is that one is data if its text says "look up" or
//! "by level" and nothing of rolling, or if its results are rising numbers.

use super::context::{Context, Picking};
use super::fit::Run;
use super::joint;
use crate::diagnostic::{Diagnostic, excerpt};
use crate::printed::grid::{Grid, is_key_row};
use crate::printed::notation::die::Die;
use crate::printed::notation::header::Header;
use crate::printed::notation::keys;
use crate::printed::notation::words::STEP;
use crate::printed::table::{Cell, KeyColumn, Line, Modifiers, unreadable};
use crate::source::slug;
use rustc_hash::FxHashSet;

/// Each key column with its position. There are none if the table is not rolled with dice.
pub fn find(
    grid: &Grid,
    headers: &[Header],
    context: &Context,
) -> Result<Vec<(usize, KeyColumn)>, Diagnostic> {
    refuse_matrix(grid, headers)?;
    let mut positions: Vec<usize> = declared(grid, headers);
    if positions.is_empty() {
        positions = undeclared(grid, headers, context)?;
    }
    if positions.is_empty() {
        return Ok(Vec::new());
    }
    if positions[0] == 0 && joint::inner_keys(grid).is_some() {
        return Err(two_key_columns(grid));
    }
    if positions.len() == grid.width() {
        return Err(unreadable("this table has keys but no results", grid.header.span)
            .hint("add a column that says what each roll gives"));
    }
    let mut columns: Vec<(usize, KeyColumn)> = Vec::new();
    let mut names: FxHashSet<String> = FxHashSet::default();
    for &position in &positions {
        let run: Run = read_keys(grid, position)?;
        let repeats: bool = (positions.len() > 1 || position > 0) && run.repeats();
        let mut column: KeyColumn =
            with_die(run, &grid.header.fields[position], &headers[position], context)?;
        if context.rolls_each_column && grid.width() > positions.len() + 1 {
            column.modifiers = Modifiers::PerColumn;
        } else if grid.title(position).starts_with("dice:") {
            column.modifiers = Modifiers::Impossible;
        } else if context.mentions_modifiers {
            column.modifiers = Modifiers::Mentioned;
        }
        refuse_natural_key(grid, position, &column)?;
        if repeats || !names.insert(slug(&column.name)) {
            return Err(two_key_columns(grid));
        }
        columns.push((position, column));
    }
    Ok(columns)
}

/// Rows are found by the total, which does not show the die's own face once something is added.
fn refuse_natural_key(grid: &Grid, position: usize, column: &KeyColumn) -> Result<(), Diagnostic> {
    let is_modified = column.die.contains(['+', '-']);
    let Some(key) = grid.column(position).find(|key| is_modified && keys::is_natural(key.text())) else {
        return Ok(());
    };
    let message = format!(
        "`{}` is a face of the die, but this table's rows are found by the total of `{}`",
        excerpt(key.text()),
        column.die
    );
    Err(unreadable(message, key.span).hint("give that row a total, or move it out of the table"))
}

/// Whether keys with no header and no die are there to be looked up: the text says so, or the rest is rising numbers.
pub fn is_lookup(grid: &Grid, context: &Context) -> bool {
    let amount =
        |cell: &Cell| cell.text().replace(',', "").parse::<i64>().ok().or(cell.is_keyless().then_some(0));
    let rises = |column: usize| {
        let amounts: Option<Vec<i64>> = grid.column(column).map(amount).collect();
        !grid.title(column).is_empty()
            && amounts.is_some_and(|amounts| amounts.len() > 2 && amounts.is_sorted())
    };
    let is_progression = || {
        (1..grid.width()).all(rises)
            || (1..grid.width()).any(|column| {
                slug(grid.title(column)).split('-').any(|word| STEP.contains(&word) || word == "proficiency")
                    && rises(column)
            })
    };
    // A table with no header at all has not left its keys unnamed on purpose.
    grid.title(0).is_empty()
        && grid.header.filled() > 0
        && match context.picking {
            Picking::Unsaid => is_progression(),
            said => said == Picking::LookedUp,
        }
}

/// The columns whose headers say that they are rolled on.
fn declared(grid: &Grid, headers: &[Header]) -> Vec<usize> {
    let has_dates = || grid.column(0).any(|field| field.key().is_none() && keys::is_date(field.text()));
    // `Die` over `d4, d6, d8` heads data, but a bare `d6` can only head keys.
    let is_bare_die: bool = headers[0].is_bare_die();
    let has_keys: bool = grid
        .column(0)
        .any(|field| field.text().starts_with(char::is_numeric) && !field.text().contains(['d', 'D']));
    let leads: bool = headers[0].is_rolled()
        && (grid.is_mostly_keys(0)
            || has_dates()
            || is_bare_die
            || (headers[0].is_only_rolled() && has_keys));
    if leads {
        // Beside a bare die, `Number (d4)` over a few small numbers is a result.
        let is_amount = |column: usize| -> bool {
            matches!(&headers[column], Header::Die(die, name) if is_bare_die && !name.is_empty()
                && Run::of(&grid.rows, column).is_some_and(|run| !run.has_ranges() && !run.fits(die)))
        };
        let is_further = |&column: &usize| -> bool {
            headers[column].is_rolled() && grid.is_mostly_keys(column) && !is_amount(column)
        };
        return std::iter::once(0).chain((1..grid.width() - 1).take_while(is_further)).collect();
    }
    // Further right, `Damage (d6)` may head plain numbers, so the keys must bear the header out.
    let is_keys = |&column: &usize| -> bool {
        let run = || Run::of(&grid.rows, column).filter(|run| !run.repeats());
        match &headers[column] {
            header if header.is_bare_die() => {
                grid.is_mostly_keys(column)
                    && (!matches!(headers[0], Header::Scale)
                        || Run::of(&grid.rows, column).is_some_and(|run| run.has_ranges()))
            }
            Header::Die(die, _) => {
                !matches!(headers[0], Header::Scale) && run().is_some_and(|run| run.fits(die))
            }
            Header::Roll => !matches!(headers[0], Header::Scale) && run().is_some_and(|run| run.is_dense()),
            _ => false,
        }
    };
    (1..grid.width()).filter(is_keys).collect()
}

/// The columns whose keys, or a die stated above, show that they are rolled on.
fn undeclared(grid: &Grid, headers: &[Header], context: &Context) -> Result<Vec<usize>, Diagnostic> {
    if grid.width() < 2 || matches!(headers[0], Header::Scale | Header::Weight(_)) {
        return Ok(Vec::new());
    }
    let run_of = |column: usize| {
        let may_be_keys = matches!(headers[column], Header::Blank | Header::Total | Header::Other);
        may_be_keys.then(|| Run::of(&grid.rows, column)).flatten()
    };
    let mut runs: Vec<Option<Run>> = vec![run_of(0)];
    // Only ranges show that a later column has the keys, and a long run takes much memory.
    let is_plain =
        |column: usize| grid.column(column).all(|cell| cell.text().bytes().all(|byte| byte.is_ascii_digit()));
    let has_first = runs[0].is_some();
    runs.extend(
        (1..grid.width()).map(|column| (has_first || !is_plain(column)).then(|| run_of(column)).flatten()),
    );
    let fits_above =
        |run: &Run| -> bool { context.dice().chain(&context.kept_dice).any(|die| run.fits(die)) };
    let is_blank: bool = matches!(headers[0], Header::Blank | Header::Total);
    let Some(first) = &runs[0] else {
        if has_mistyped_key(grid, is_blank, context) {
            return Ok(vec![0]);
        }
        let is_keys = |run: &Run| -> bool {
            run.fills_usual_die() || (run.has_ranges() && !run.repeats() && fits_above(run))
        };
        return Ok((1..grid.width()).filter(|&column| runs[column].as_ref().is_some_and(is_keys)).collect());
    };
    if grid.width() > 2 && runs[1].as_ref().is_some_and(|second| is_pair_of_dice(first, second)) {
        return Err(two_key_columns(grid));
    }
    if !fits_above(first) && is_lookup(grid, context) {
        return Ok(Vec::new());
    }
    let is_alike = |run: &Option<Run>| -> bool {
        run.as_ref().is_some_and(|run| (run.low, run.high) == (first.low, first.high) && !run.repeats())
    };
    let further: usize = if is_blank || !first.has_ranges() {
        0
    } else {
        runs[1..grid.width() - 1].iter().take_while(|run| is_alike(run)).count()
    };
    let is_rolled: bool = fits_above(first)
        || runs[..=further].iter().flatten().any(Run::fills_usual_die)
        || (is_blank
            && first.is_dense()
            && !first.repeats()
            && grid.rows.len() > 1
            && first.implied_die().is_some());
    if !is_rolled && first.spans_usual_die() && !first.repeats() {
        let message: String =
            format!("these keys look like a d{}, but do not cover every roll of it", first.high);
        return Err(unreadable(message, grid.header.fields[0].span)
            .hint(format!("add the missing rows, or write `d{}` in the column's header", first.high)));
    }
    Ok(if is_rolled { (0..=further).collect() } else { Vec::new() })
}

/// Whether the first column would be rolled on, but for some cells that are not keys.
fn has_mistyped_key(grid: &Grid, is_blank: bool, context: &Context) -> bool {
    if !grid.is_mostly_keys(0) {
        return false;
    }
    let readable: Vec<Line> = grid
        .column(0)
        .filter(|field| field.key().is_some())
        .map(|field| Line::of(vec![field.clone()]))
        .collect();
    Run::of(&readable, 0).is_some_and(|run| {
        (is_blank && run.is_dense() && run.low <= 3)
            || run.spans_usual_die()
            || context.dice().any(|die| run.fits(die))
    })
}

/// Whether rows are picked by two rolls, the second running through its die for each of the first.
fn is_pair_of_dice(first: &Run, second: &Run) -> bool {
    let is_die =
        |run: &Run| -> bool { run.low == 1 && [4, 6, 8, 10, 12, 20].contains(&run.high) && run.repeats() };
    is_die(first) && is_die(second) && first.keys.len() as i64 == first.high * second.high
}

fn two_key_columns(grid: &Grid) -> Diagnostic {
    unreadable(
        "this table picks a row with two columns, which cannot be read with certainty",
        grid.header.span,
    )
    .hint(
        "use one column of keys, such as `d66`; or split it, and have each row of the first table \
         roll the next with `{its-name}`",
    )
}

/// Refuses a table with keys both down and across, or with keys for its body.
fn refuse_matrix(grid: &Grid, headers: &[Header]) -> Result<(), Diagnostic> {
    let across: &[Cell] = &grid.header.fields[1..];
    let keys_both_ways: bool = (headers[0].is_rolled() || matches!(headers[0], Header::Blank))
        && is_key_row(across)
        && (across[0].number() == Some(1) || across[0].number() == grid.rows[0].fields[0].number())
        && grid.is_mostly_keys(0);
    let fills_die = |row: &&Line| -> bool {
        let turned: Vec<Line> = row.fields[1..].iter().map(|field| Line::of(vec![field.clone()])).collect();
        Run::of(&turned, 0).is_some_and(|run| run.fills_usual_die())
    };
    let keys_in_body: bool = grid.width() > 2
        && !headers[0].is_rolled()
        && grid.rows.iter().all(|row| row.fields[1..].iter().all(|field| field.key().is_some()))
        && grid.rows.iter().filter(fills_die).count() * 2 > grid.rows.len();
    let (message, hint): (&str, &str) = if keys_both_ways {
        (
            "this table has keys both down its side and along its top",
            "write one row for each result, under one die such as `d66`",
        )
    } else if keys_in_body {
        (
            "this table has its keys in its body and its results in its header",
            "swap its rows and columns, so that each column of keys is headed like `Night (d100)`",
        )
    } else {
        return Ok(());
    };
    Err(unreadable(message, grid.header.span).hint(hint))
}

fn read_keys(grid: &Grid, column: usize) -> Result<Run, Diagnostic> {
    if let Some(field) = grid.column(column).find(|field| field.key().is_none()) {
        return Err(if keys::is_date(field.text()) { date_key(field) } else { bad_key(field) });
    }
    for pair in grid.rows.windows(2) {
        let (above, below): (&Cell, &Cell) = (&pair[0].fields[column], &pair[1].fields[column]);
        if above.number().is_some() && above.span == below.span {
            return Err(unreadable(
                format!("the roll `{}` stands for several rows", above.text()),
                above.span,
            )
            .hint("give each row a roll of its own, or join the rows into one"));
        }
    }
    // A date shown as a number is its count of days since 1900.
    let is_day_count = |field: &&Cell| -> bool {
        field.text().len() == 5 && field.number().is_some_and(|days| (36_000..60_000).contains(&days))
    };
    if let Some(field) = grid
        .column(column)
        .find(is_day_count)
        .filter(|_| grid.rows.len() <= 1000 && !grid.title(column).contains("0000"))
    {
        return Err(date_key(field));
    }
    Run::of(&grid.rows, column).ok_or_else(|| {
        unreadable("no row of this table has a roll", grid.header.fields[column].span)
            .hint("start each row with its number or range, such as `1` or `2-4`")
    })
}

pub fn bad_key(field: &Cell) -> Diagnostic {
    unreadable(format!("`{}` cannot be read as a roll", excerpt(field.text())), field.span)
        .hint("keep each row on one line, and start it with a number or a range, such as `3`, `4-6` or `7+`, or `-` for a row that is never rolled")
}

pub fn date_key(field: &Cell) -> Diagnostic {
    let message: String = format!(
        "`{}` is a date, not a roll: spreadsheets turn a range such as `1-3` into a date",
        excerpt(field.text())
    );
    unreadable(message, field.span)
        .hint("format the column as text and type the range again, or write `1 to 3`")
}

fn with_die(run: Run, title: &Cell, header: &Header, context: &Context) -> Result<KeyColumn, Diagnostic> {
    if let Header::Refused(message) = header {
        let hint = "head the column with dice of our own, such as `2d6 + 1`";
        return Err(unreadable(message, title.span).hint(hint));
    }
    let name = if let Header::Die(_, name) = header { name } else { title.text() };
    let sides = |die: &Die| die.dice.split(['k', 'd']).nth(1).map(str::to_owned);
    let is_kept = |kept: &&Die| {
        run.fits(kept)
            && !matches!(header, Header::Die(die, _) if sides(die) != sides(kept) || !die.parameters.is_empty())
    };
    if let Some(kept) = context.kept_dice.as_ref().filter(is_kept) {
        return Ok(run.into_column(kept, name, title.span));
    }
    if let Header::Die(die, _) = header {
        // Under `Roll d6 + depth`, a plain `d6` in the header is only short for that.
        let adds_more =
            |asked: &&Die| asked.rolls_like(die) && die.parameters.is_empty() && !asked.parameters.is_empty();
        let asked = context
            .lead_in
            .iter()
            .filter(|_| context.lead_in.len() == 1)
            .chain(context.own_die())
            .chain(context.asked_dice().filter(|_| run.is_open_above() || die.max < Some(run.high)))
            .find(adds_more);
        let die = asked.map_or(die.clone(), |asked| Die {
            parameters: asked.parameters.clone(),
            is_bare_at_zero: true,
            ..die.clone()
        });
        return Ok(run.into_column(&die, name, title.span));
    }
    let stated: Option<&Die> = context.dice().find(|die| run.fits(die));
    if let Some((die, rival)) = stated.and_then(|die| Some((die, rival_die(die, &run, context)?))) {
        let message: String =
            format!("the text above states `{}` and `{}`, and the keys fit both", rival.dice, die.dice);
        return Err(unreadable(message, title.span).hint("write the die in this column's header"));
    }
    // Under `Roll d20`, keys that end at 25 have rows for modifiers: they are no d25.
    let implied: Option<Die> = run.implied_die().or_else(|| run.open_ended_die());
    let meant: Option<&Die> = context.meant_die().filter(|die| {
        die.min == Some(run.low)
            && implied.as_ref().is_none_or(|implied| !implied.is_usual() && run.runs_past(die))
    });
    match stated.or(meant).cloned().or(implied) {
        Some(die) => Ok(run.into_column(&die, title.text(), title.span)),
        None => {
            let message: String = format!(
                "the keys run from {} to {}, which does not tell what die to roll",
                run.low, run.high
            );
            Err(unreadable(message, title.span).hint("write the die in this column's header, such as `2d6`"))
        }
    }
}

/// Another die in the same lead-in as `die`, with as good a claim to the keys.
fn rival_die<'a>(die: &Die, run: &Run, context: &'a Context) -> Option<&'a Die> {
    let mut later = context.lead_in.iter().skip_while(|other| !std::ptr::eq(*other, die));
    later.find(|other| other.mention == die.mention && run.fits(other) && !other.rolls_like(die))
}
