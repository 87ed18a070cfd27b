//! Lists, and tables of one column, whose rows are numbered by a die stated above them.

use super::blocks::line_at;
use super::keyed_items;
use super::surroundings::split_id;
use crate::printed::cell::{self, Syntax};
use crate::printed::grid::Grid;
use crate::printed::interpret::Part;
use crate::printed::interpret::context::{Context, Origin};
use crate::printed::interpret::numbering::{header, numbered, totals};
use crate::printed::notation::die::{Die, Mention};
use crate::printed::table::{Line, unreadable};
use crate::source::{SourceFile, Span};
use std::ops::Range;

/// What stands between a list and the heading above it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Nothing, or only its caption.
    UnderTitle,
    AfterProse,
    AfterTable,
}

/// The list as a table, if a die above it says that it is one. `first` is its first number, if it has any.
pub fn read(
    file: &SourceFile,
    first: Option<u64>,
    items: &[Range<usize>],
    context: &Context,
    place: Place,
    syntax: Syntax,
) -> Option<Grid> {
    let context: Context = if first.is_some() {
        Context { asked_earlier: Vec::new(), ..context.clone() }
    } else {
        context.nearest()
    };
    if items.len() < 2 || context.dice().next().is_none() {
        return None;
    }
    let contents: Vec<Range<usize>> = items.iter().map(|item| content(&file.text, item)).collect();
    let span = span_of(file, items);
    if let Some(grid) = keyed_items::read(file, &contents, &context, syntax) {
        return Some(Grid { span, ..grid });
    }
    let starts_right =
        |totals: &Vec<i64>| -> bool { first.is_none_or(|first| first == 1 || first as i64 == totals[0]) };
    let Some((die, totals)) = context
        .kept_dice
        .iter()
        .chain(context.dice())
        .find_map(|die| Some((die, totals(die, items.len()).filter(starts_right)?)))
    else {
        let die: &Die = missed_die(items.len(), first.is_some(), &context, place)?;
        let message: String = match first.filter(|_| totals(die, items.len()).is_some()) {
            Some(first) => format!("this list starts at {first}, which does not fit `{}`", die.dice),
            None => format!("this list has {} items, which does not fit `{}`", items.len(), die.dice),
        };
        let hint: &str = "give it one item for each roll, or change the die above it";
        return Some(Grid::faulty(span, unreadable(message, span).hint(hint)));
    };
    let results = contents.into_iter().map(|bytes| cell::read(file, bytes, syntax));
    Some(Grid::part(
        span,
        header(die, "", file.span(items[0].start..items[0].start)),
        numbered(totals, results),
    ))
}

fn span_of(file: &SourceFile, items: &[Range<usize>]) -> Span {
    let (first, last) =
        (items.iter().min_by_key(|item| item.start), items.iter().max_by_key(|item| item.start));
    file.span(first.map_or(0, |first| first.start)..last.map_or(0, |last| content(&file.text, last).end))
}

/// The first number and the items in the order of their numbers, if they were typed in another, as from two columns.
pub fn in_typed_order(text: &str, items: &[Range<usize>]) -> Option<(u64, Vec<Range<usize>>)> {
    let number = |item: &Range<usize>| {
        text[item.clone()].trim_start_matches([' ', '\t', '\n', '>']).split(['.', ')']).next()?.parse().ok()
    };
    let mut numbered: Vec<(u64, Range<usize>)> =
        items.iter().map(|item| Some((number(item)?, item.clone()))).collect::<Option<_>>()?;
    let was_sorted = numbered.is_sorted_by_key(|(number, _)| *number);
    numbered.sort_by_key(|(number, _)| *number);
    let is_whole = numbered.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1);
    (is_whole && !was_sorted).then(|| (numbered[0].0, numbered.into_iter().map(|(_, item)| item).collect()))
}

/// A list with no die of its own length, whose cells are left unread if there is no `syntax`.
/// Whether it is rolled depends on what is written below it.
pub fn plain(file: &SourceFile, items: &[Range<usize>], context: Context, syntax: Option<Syntax>) -> Part {
    let span = span_of(file, items);
    let start = Span::new(span.start, span.start);
    let contents: Vec<Range<usize>> = items.iter().map(|item| content(&file.text, item)).collect();
    let cells = syntax
        .into_iter()
        .flat_map(|syntax| contents.iter().map(move |bytes| cell::read(file, bytes.clone(), syntax)));
    let (grid, origin) =
        match syntax.and_then(|syntax| keyed_items::with_implied_die(file, &contents, &context, syntax)) {
            Some(keyed) => (Grid { span, ..keyed }, Origin::Markdown),
            None => {
                let rows = cells.map(|cell| Line::of(vec![cell])).collect();
                (Grid::part(span, Line::blank(start, 1), rows), Origin::List { is_rolled: false })
            }
        };
    Part { origin, is_incidental: true, ..Part::new(grid, context) }
}

/// Each item at any depth, without those under it, as Dice Roller takes a list that it rolls.
pub fn flattened(text: &str, items: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut flat: Vec<Range<usize>> = Vec::new();
    for item in items {
        let mut start = item.start;
        let breaks = text[item.clone()]
            .trim()
            .match_indices('\n')
            .map(|(at, _)| item.end - text[item.clone()].trim_start().len() + at + 1);
        for next in
            breaks.filter(|&at| line_at(text, at).is_some_and(|line| after_marker(line.text).is_some()))
        {
            flat.push(start..next);
            start = next;
        }
        flat.push(start..item.end);
    }
    flat
}

/// What follows the bullet or number that a line starts with.
pub fn after_marker(line: &str) -> Option<&str> {
    let rest = match line.trim_start_matches(|digit: char| digit.is_ascii_digit()) {
        rest if rest.len() < line.len() => rest.strip_prefix(['.', ')']),
        rest => rest.strip_prefix(['-', '*', '+', '•']),
    };
    rest.filter(|rest| rest.starts_with(char::is_whitespace)).map(str::trim_start)
}

/// Where the last item's own text ends.
pub fn end_of(file: &SourceFile, items: &[Range<usize>]) -> usize {
    file.range(span_of(file, items)).end
}

/// The die that a list of the wrong length was surely meant for. Away from its title, only a numbered
/// list that is an item or so out is taken for a table, since steps are numbered too.
pub fn missed_die(count: usize, is_numbered: bool, context: &Context, place: Place) -> Option<&Die> {
    let own: Option<&Die> = context.own_die().filter(|_| place != Place::AfterTable);
    if place == Place::UnderTitle {
        return own;
    }
    let asked = context.lead_in.iter().filter(|die| die.mention == Mention::Asked);
    own.into_iter().chain(asked).find(|die| is_near(die, count)).filter(|_| is_numbered)
}

/// Under `Sword (d8)`, a few bullets describe the sword.
pub fn nearly_fits(count: usize, context: &Context) -> bool {
    context.dice().any(|die| is_near(die, count))
}

fn is_near(die: &Die, count: usize) -> bool {
    count > 2 && die.sides().is_some_and(|sides| sides.abs_diff(count as i64) <= (sides as u64 / 5).max(1))
}

/// An item without its marker.
fn content(text: &str, item: &Range<usize>) -> Range<usize> {
    let written: &str = text[item.clone()].trim_end_matches([' ', '\t', '\n', '>']);
    // That trimming is for quote markers, so give back the `>` of a closing tag.
    let end: usize = item.start + written.len();
    let end: usize = end + usize::from(text[end..item.end].starts_with('>'));
    let marked: &str = text[item.start..end]
        .trim_start_matches(|mark: char| mark.is_ascii_digit() || " \t\n>".contains(mark));
    let rest: &str = marked.strip_prefix(['.', ')', '-', '*', '+', '•']).unwrap_or(marked);
    let rest: &str = rest.strip_prefix(" [ ] ").or(rest.strip_prefix(" [x] ")).unwrap_or(rest);
    let start: usize = end - rest.len();
    start..start + without_id(rest).len()
}

/// Markdown counts an `^id` line straight under a list as part of its last item.
fn without_id(item: &str) -> &str {
    match item.rsplit_once('\n') {
        Some((before, last)) if matches!(split_id(last), ("", Some(_))) => before,
        _ => item,
    }
}
