//! One table's rows, laid out as a spreadsheet would have them.

use super::cells;
use super::fields::{self, CHANCE, DICE, DICE_COUNT, RANGE, ROLL, Rolls, WEIGHT};
use super::shape::{self, Shape};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::formats::data::tree::{Entry, Node};
use crate::printed::grid::{Grid, MAX_ADDED_CELLS, too_many_cells};
use crate::printed::interpret::context::{Context, Origin};
use crate::printed::interpret::{Part, numbering, own_keys};
use crate::printed::notation::die::Die;
use crate::printed::notation::header::Header;
use crate::printed::notation::keys;
use crate::printed::table::{Cell, Kind, Line, PrintedTable, unreadable};
use crate::source::{SourceFile, Span};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub struct Rows {
    pub node: Node,
    pub shape: Shape,
    /// Those that are stated for it alone.
    dice: Option<Cell>,
    is_named: bool,
}

impl Rows {
    pub fn new(node: &Node, shape: Shape, owner: &Node) -> Rows {
        let dice = fields::dice(owner).map(|(dice, stated)| Cell::plain(stated.span, &dice));
        Rows { node: node.clone(), shape, dice, is_named: fields::name(owner).is_some() }
    }

    /// Settings too have `options`, and objects under numbers.
    pub fn is_sure(&self) -> bool {
        let is_result = |row: &Entry| !row.node.is_map() || row.key.parse::<i64>().is_err();
        self.dice.is_some()
            || match self.shape {
                Shape::Keyed => self.node.is_list() || self.node.entries().iter().any(is_result),
                Shape::Marked => true,
                Shape::Weighted | Shape::Tuples | Shape::Bare => self.is_named,
            }
    }
}

struct Row<'n> {
    span: Span,
    /// Its roll or its weight.
    chance: Option<Cell>,
    /// Each with the name of its column, which is empty for the first.
    results: Vec<(&'n str, Cell)>,
}

/// What the rows' chances are.
enum Chances<'n> {
    Equal,
    /// With the name of the field that has them.
    Rolls(&'n str),
    Weights,
}

pub fn table(rows: &Rows, context: Context, file: &SourceFile) -> PrintedTable {
    let grid = grid(rows, file)
        .unwrap_or_else(|fault| Grid { fault: Some(fault.clone()), ..Grid::faulty(rows.node.span, fault) });
    let above = context.lead_in.first().filter(|die| die.sides().is_none() && rows.dice.is_none()).cloned();
    let part = Part { origin: Origin::Spreadsheet { decimal_comma: false }, ..Part::new(grid, context) };
    let mut table = part.into_table(file);
    match (&mut table.kind, above) {
        (Kind::Equal, Some(die)) => {
            let message = format!(
                "every row is equally likely, since {} rows do not fit `{}`",
                table.rows.len(),
                die.dice
            );
            let hint = "give it one row for each roll, or give each row a `min` and `max`";
            table.warnings.push(Diagnostic::warning(Code::DieMismatch, message).at(table.span).hint(hint));
        }
        (Kind::Unreadable(fault), _) if fault.message.contains("die") => {
            *fault = fault.clone().hint(r#"state the dice beside the rows, as in `"dice": "2d6"`"#)
        }
        _ => {}
    }
    table
}

fn grid(rows: &Rows, file: &SourceFile) -> Result<Grid, Diagnostic> {
    let (span, start) = (rows.node.span, Span::new(rows.node.span.start, rows.node.span.start + 1));
    let die = rows.dice.as_ref().map(|dice| match Header::read(dice.text()) {
        Header::Die(die, _) => Ok((die, dice)),
        _ => Err(unreadable(format!("`{}` cannot be read as dice", excerpt(dice.text())), dice.span)
            .hint("write dice such as `d20` or `2d6 + 1`")),
    });
    let (die, (mut chances, mut read)) = (die.transpose()?, read(rows, file));
    // Programs count from 0.
    let is_position =
        |(index, row): (usize, &Row)| row.chance.as_ref().is_some_and(|key| key.text() == index.to_string());
    if die.is_none() && matches!(chances, Chances::Rolls(_)) && read.iter().enumerate().all(is_position) {
        chances = Chances::Equal;
    }
    let mut columns: IndexSet<&str, FxBuildHasher> = IndexSet::default();
    columns.extend(
        read.iter().flat_map(|row| &row.results).map(|(name, _)| *name).filter(|name| !name.is_empty()),
    );
    let (width, written) =
        (columns.len().max(1), read.iter().map(|row| row.results.len() + 1).sum::<usize>());
    if width * read.len() > written * 20 + MAX_ADDED_CELLS {
        return Err(too_many_cells().hint("give each row the same fields").at(span));
    }
    let unread = columns.iter().find(|name| fields::is(name, ROLL) || fields::is(name, RANGE));
    if let (Some(name), Some(_), Chances::Equal) = (unread, &die, &chances) {
        return Err(unreadable(format!("the `{name}` of these rows cannot be read as rolls"), span)
            .hint("give each row one number or range, such as `3`, `\"4-6\"` or `[4, 6]`"));
    }
    let mut header: Vec<Cell> = columns.iter().map(|name| Cell::plain(start, name)).collect();
    if width == 1 {
        header = vec![Cell::plain(start, if matches!(chances, Chances::Equal) { "" } else { "Result" })];
    }
    // Where weights come last, it is asked whether they are pounds.
    let place = if matches!(chances, Chances::Weights) && width > 1 { width } else { 0 };
    let title = match chances {
        Chances::Equal => None,
        Chances::Weights => Some(Cell::plain(start, "Weight")),
        Chances::Rolls(name) => {
            read.sort_by_cached_key(|row| row.chance.as_ref().and_then(order));
            Some(
                rows.dice
                    .clone()
                    .unwrap_or_else(|| Cell::plain(start, Die::single(name).map_or("Roll", |_| name))),
            )
        }
    };
    let missing = if matches!(chances, Chances::Weights) { "1" } else { "" };
    let line = |row: Row| {
        let mut fields = vec![Cell::blank(row.span); width];
        row.results
            .into_iter()
            .for_each(|(name, cell)| fields[columns.get_index_of(name).unwrap_or(0)] = cell);
        if title.is_some() {
            fields.insert(place, row.chance.unwrap_or_else(|| Cell::plain(row.span, missing)));
        }
        Line { span: row.span, fields: fields.into() }
    };
    let lines = read.into_iter().map(line).collect();
    header.splice(place..place, title);
    let mut grid = Grid::part(span, Line::of(header), lines);
    if rows.shape == Shape::Tuples && matches!(chances, Chances::Weights) {
        let doubt =
            Diagnostic::warning(Code::DoubtfulWeights, "the number in each row is taken as its weight");
        grid.warnings
            .push(doubt.at(start).hint(r#"to say so, write rows such as `{"text": "crow", "weight": 3}`"#));
    }
    match (die, chances) {
        (Some((die, dice)), Chances::Equal) => number(&mut grid, &die, dice)?,
        (Some((die, dice)), Chances::Weights) if die.sides().is_none() => {
            let message = format!("this table has both weights and the dice `{}`", excerpt(dice.text()));
            return Err(
                unreadable(message, dice.span).hint("give each row a `min` and `max`, or take the dice out")
            );
        }
        _ => {}
    }
    Ok(grid)
}

/// `00` comes last.
fn order(key: &Cell) -> Option<i64> {
    let key = key.key()?;
    if key.double_zero && key.first() == Some(0) { Some(i64::MAX) } else { key.first() }
}

/// Gives each row a total of the dice, unless the rows start with their own.
fn number(grid: &mut Grid, die: &Die, dice: &Cell) -> Result<(), Diagnostic> {
    if own_keys::split(grid, true) {
        grid.header.fields[0] = dice.clone();
    } else if let Some(totals) = numbering::totals(die, grid.rows.len()) {
        grid.header.reshape(|fields| fields.insert(0, dice.clone()));
        for (row, total) in grid.rows.iter_mut().zip(totals) {
            let key = Cell::plain(row.span, &total.to_string());
            row.reshape(|fields| fields.insert(0, key));
        }
    } else if die.sides().is_none_or(|sides| sides % grid.rows.len().max(1) as i64 != 0) {
        let message =
            format!("this table has {} rows, which does not fit `{}`", grid.rows.len(), excerpt(dice.text()));
        return Err(unreadable(message, dice.span)
            .hint("give it one row for each roll, or give each row a `min` and `max`"));
    }
    Ok(())
}

fn read<'n>(rows: &'n Rows, file: &SourceFile) -> (Chances<'n>, Vec<Row<'n>>) {
    let (pairs, items) = (shape::pairs(&rows.node), rows.node.items());
    let span = |pair: &Entry| Span::new(pair.key_span.start, pair.node.span.end.max(pair.key_span.end));
    let key = |pair: &Entry| cells::text(&pair.key, pair.key_span);
    match (rows.shape, pairs) {
        (Shape::Keyed, Some(pairs)) => {
            let row = |pair: &'n Entry| {
                let chance = Some(Cell::plain(pair.key_span, &pair.key));
                Row { span: span(pair), chance, results: results(&pair.node, &[], file) }
            };
            (
                Chances::Rolls(""),
                pairs.into_iter().filter(|pair| fields::is_roll(&pair.key)).map(row).collect(),
            )
        }
        (Shape::Weighted, Some(pairs)) => {
            let row = |pair: &Entry| Row {
                span: span(pair),
                chance: Some(plain(&pair.node)),
                results: vec![("", key(pair))],
            };
            (Chances::Weights, pairs.into_iter().map(row).collect())
        }
        (Shape::Bare, Some(pairs)) => {
            let result = |pair: &Entry| key(pair).joined(": ", &cells::value(&pair.node, file));
            let row =
                |pair: &Entry| Row { span: span(pair), chance: None, results: vec![("", result(pair))] };
            (Chances::Equal, pairs.into_iter().map(row).collect())
        }
        (Shape::Tuples, _) => tuples(items, rows.dice.is_some(), file),
        _ => by_rolls(items, rows.dice.is_some(), file).unwrap_or_else(|| by_weights(items, file)),
    }
}

fn plain(node: &Node) -> Cell {
    Cell::plain(node.span, node.text())
}

/// `None` if the rows have no rolls.
fn by_rolls<'n>(items: &'n [Node], has_dice: bool, file: &SourceFile) -> Option<(Chances<'n>, Vec<Row<'n>>)> {
    let rolls: Vec<Option<Rolls>> = items.iter().map(Rolls::of).collect();
    let name = match rolls.iter().flatten().next()? {
        Rolls::One(entry) => entry.key.as_str(),
        Rolls::Ends(..) => RANGE[0],
    };
    let are_listed = rolls
        .iter()
        .flatten()
        .any(|rolls| matches!(rolls, Rolls::One(entry) if entry.node.items().len() > 2));
    let mut texts: Vec<Option<String>> =
        rolls.iter().map(|rolls| Some(rolls.as_ref()?.text(are_listed))).collect();
    close_ends(&rolls, &mut texts);
    let is_mostly_keyed = texts.iter().flatten().count() * 2 > items.len();
    // Some programs keep a weight beside each range, which says no more than the range does.
    let is_spare = |(item, text): (&Node, &Option<String>)| {
        let size = || {
            text.as_deref().and_then(ends_of).map(|(low, high)| high.saturating_sub(low).saturating_add(1))
        };
        fields::field(item, WEIGHT).is_none_or(|weight| [Some(1), size()].contains(&weight.node.whole()))
    };
    let are_spare = items.iter().zip(&texts).all(is_spare);
    if !is_mostly_keyed || (!has_dice && fields::is(name, RANGE) && !(are_spare && are_apart(&texts))) {
        return None;
    }
    let row = |((item, rolls), text): ((&'n Node, &Option<Rolls>), Option<String>)| {
        // A row whose roll cannot be read must not be left out in silence.
        let unread = || item.entries().iter().find(|entry| entry.key == name && !entry.node.is_null());
        let used = match rolls {
            Some(Rolls::One(entry)) => [Some(*entry), None],
            Some(Rolls::Ends(low, high)) => [*low, *high],
            None => [unread(), None],
        };
        let ends = item.entries().iter().filter(|entry| {
            entry.node.is_null()
                && (fields::is(&entry.key, fields::LOW) || fields::is(&entry.key, fields::HIGH))
        });
        let place = used.into_iter().flatten().next().map_or(item.span, |entry| entry.node.span);
        let is_left_out = item.get(name).is_some_and(Node::is_null) || ends.count() > 0;
        let text = text.unwrap_or_else(|| match unread() {
            Some(entry) => entry.node.text().to_owned(),
            None if is_left_out => String::new(),
            None => excerpt(file.slice(item.span)),
        });
        let weight = fields::field(item, WEIGHT).filter(|_| are_spare);
        Row {
            span: item.span,
            chance: Some(Cell::plain(place, &text)),
            results: results(item, &[used[0], used[1], weight], file),
        }
    };
    Some((Chances::Rolls(name), items.iter().zip(&rolls).zip(texts).map(row).collect()))
}

/// A row with only one end reaches to the row beside it. Among rows with both, it is one roll unless it is outermost.
fn close_ends(rolls: &[Option<Rolls>], texts: &mut [Option<String>]) {
    let ends = |rolls: &Option<Rolls>| match rolls {
        Some(Rolls::Ends(low, high))
            if [low, high].into_iter().flatten().all(|end| end.node.whole().is_some()) =>
        {
            [low, high].map(|end| end.and_then(|end| end.node.whole()))
        }
        _ => [None, None],
    };
    let sorted = |end: usize| {
        let mut all: Vec<i64> = rolls.iter().filter_map(|rolls| ends(rolls)[end]).collect();
        all.sort_unstable();
        all
    };
    let (lows, highs) = (sorted(0), sorted(1));
    for (rolls, text) in rolls.iter().zip(texts) {
        let (low, high) = match ends(rolls) {
            [Some(low), None] => {
                (Some(low), lows.get(lows.partition_point(|&other| other <= low)).map(|next| next - 1))
            }
            [None, Some(high)] => {
                let before = highs[..highs.partition_point(|&other| other < high)].last();
                (
                    before.map(|before| before + 1).or(Some(1).filter(|_| high >= 1 && lows.is_empty())),
                    Some(high),
                )
            }
            _ => continue,
        };
        if let Some((low, high)) = low.zip(high) {
            *text = Some(format!("{low} to {high}"));
        }
    }
}

fn ends_of(text: &str) -> Option<(i64, i64)> {
    keys::parse(text).and_then(|key| Some((key.first()?, key.last().unwrap_or(i64::MAX))))
}

/// Whether few of the ranges overlap, as with rolls and not with counts or distances.
fn are_apart(texts: &[Option<String>]) -> bool {
    let mut ranges: Vec<(i64, i64)> = texts.iter().flatten().filter_map(|text| ends_of(text)).collect();
    ranges.sort_unstable();
    ranges.windows(2).filter(|pair| pair[1].0 <= pair[0].1).count() * 3 <= ranges.len()
        && ranges.windows(2).filter(|pair| pair[1].0 == pair[0].0).count() * 10 < ranges.len()
}

/// Chances that do not add up to the whole may each be for its row alone, so they are no weights.
fn by_weights<'n>(items: &'n [Node], file: &SourceFile) -> (Chances<'n>, Vec<Row<'n>>) {
    let amount = |item| fields::field(item, CHANCE)?.node.text().trim_end_matches('%').parse::<f64>().ok();
    let sum: Option<f64> = items.iter().map(amount).sum();
    let is_whole = sum.is_some_and(|sum| [1.0, 100.0].iter().any(|whole| (sum / whole - 1.0).abs() < 0.011));
    let row = |item: &'n Node| {
        let weight = fields::field(item, WEIGHT).or_else(|| fields::field(item, CHANCE).filter(|_| is_whole));
        Row {
            span: item.span,
            chance: weight.map(|weight| plain(&weight.node)),
            results: results(item, &[weight], file),
        }
    };
    let rows: Vec<Row> = items.iter().map(row).collect();
    (if rows.iter().any(|row| row.chance.is_some()) { Chances::Weights } else { Chances::Equal }, rows)
}

/// Numbers in front are rolls if they rise. Any others are weights.
fn tuples<'n>(items: &'n [Node], has_dice: bool, file: &SourceFile) -> (Chances<'n>, Vec<Row<'n>>) {
    let is_number = |node: &&Node| fields::is_roll(node.text());
    let row = |item: &'n Node| {
        let all = if item.is_list() { item.items() } else { std::slice::from_ref(item) };
        let leading = all[..all.len().saturating_sub(1)].iter().take(2).take_while(is_number).count();
        let (numbers, rest) = match all.split_last() {
            Some((last, rest)) if leading == 0 && !rest.is_empty() && is_number(&last) => {
                (std::slice::from_ref(last), rest)
            }
            _ => all.split_at(leading),
        };
        let text = numbers.iter().map(Node::text).collect::<Vec<&str>>().join(" to ");
        let chance = numbers.first().map(|first| Cell::plain(first.span, &text));
        Row {
            span: item.span,
            chance,
            results: vec![("", cells::joined(item.span, rest.iter().map(|node| cells::value(node, file))))],
        }
    };
    let rows: Vec<Row> = items.iter().map(row).collect();
    let leads = items.iter().all(|item| item.items().first().is_some_and(|first| is_number(&first)));
    let first = |row: &Row| row.chance.as_ref().and_then(order);
    let are_rolls = leads && (has_dice || rows.windows(2).all(|pair| first(&pair[0]) < first(&pair[1])));
    (if are_rolls { Chances::Rolls("") } else { Chances::Weights }, rows)
}

/// The fields of a row but those that are `used`.
fn results<'n>(row: &'n Node, used: &[Option<&Entry>], file: &SourceFile) -> Vec<(&'n str, Cell)> {
    if !row.is_map() || shape::of(row, false).is_some() {
        return vec![("", cells::value(row, file))];
    }
    let is_kept = |entry: &&Entry| {
        !used.iter().flatten().any(|used| std::ptr::eq(*used, *entry))
            && !fields::is_aside(&entry.key)
            && (!entry.node.text().is_empty() || entry.node.children().next().is_some())
    };
    let has_table = row.entries().iter().filter(is_kept).any(|entry| cells::inner_shape(entry).is_some());
    let is_its_dice =
        |entry: &&Entry| has_table && (fields::is(&entry.key, DICE) || fields::is(&entry.key, DICE_COUNT));
    let kept = row.entries().iter().filter(is_kept).filter(|entry| !is_its_dice(entry));
    let mut results: Vec<(&str, Cell)> =
        kept.map(|entry| (entry.key.as_str(), cells::field(entry, row, file))).collect();
    if results.is_empty() {
        results.extend(row.get("id").map(|id| ("", plain(id))));
    }
    results
}
