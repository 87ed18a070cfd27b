//! Keyed rows in several columns with only spaces between, as they are pasted from a page: `1 Rat 4 Bat`.

use super::run_together::{Word, key, words};
use crate::printed::grid::Grid;
use crate::printed::interpret::context::Title;
use crate::printed::interpret::numbering;
use crate::printed::notation::die::Die;
use crate::printed::table::{Cell, Line};
use crate::source::Span;
use std::ops::Range;

const USUAL_SIDES: [i64; 8] = [4, 6, 8, 10, 12, 20, 30, 100];
const MOST_COLUMNS: usize = 10;

/// A key, and its result as far as the next column.
struct Row {
    key: Word,
    result: Range<usize>,
}

impl Row {
    fn new(key: Word, end: usize) -> Option<Row> {
        (key.end < end).then_some(Row { result: key.end..end, key })
    }

    /// The rest of its line, if the key after `last` stands in just one place there.
    fn next_to(&self, text: &str, last: i64) -> Option<Row> {
        let Range { start, end } = self.result;
        let inner = words(&text[start..end]).skip(1);
        let mut keys = (inner.filter_map(|word| key(text, start + word.start..start + word.end)))
            .filter(|key| Some(key.first) == last.checked_add(1) && key.mark == self.key.mark);
        Row::new(keys.next().filter(|_| keys.next().is_none())?, end)
    }

    fn words<'t>(&self, text: &'t str) -> std::str::SplitWhitespace<'t> {
        text[self.result.clone()].split_whitespace()
    }
}

/// The rows of `text`, if it is surely in columns. `read` makes a cell of a part of it.
pub fn grid(text: &str, die: Option<&Die>, span: Span, read: impl Fn(Range<usize>) -> Cell) -> Option<Grid> {
    let lines = super::written_lines(text);
    let row = |line: &Range<usize>| {
        let word = words(&text[line.clone()]).next()?;
        Row::new(key(text, line.start..line.start + word.end)?, line.end)
    };
    let title = lines.first().filter(|first| row(first).is_none());
    let in_title = title.and_then(|line| Title::new(&text[line.clone()]).dice.into_iter().next());
    let die = in_title.as_ref().or(die);
    let mut rows: Vec<Row> = lines[usize::from(title.is_some())..].iter().map(row).collect::<Option<_>>()?;
    let counts_up = rows.windows(2).all(|pair| pair[0].key.last.checked_add(1) == Some(pair[1].key.first));
    let height = rows.len();
    if height < 2 || !counts_up || rows[0].key.first != die.and_then(|die| die.min).unwrap_or(1) {
        return None;
    }
    let highest = die.and_then(|die| die.max);
    for _ in 1..MOST_COLUMNS {
        if highest == Some(rows[rows.len() - 1].key.last) || !add_column(text, &mut rows, height) {
            break;
        }
    }
    let last = rows[rows.len() - 1].key.last;
    let is_sure = || match highest {
        Some(highest) => last == highest,
        None if rows[0].key.mark.is_some() => height > 2,
        None => height > 2 && USUAL_SIDES.contains(&last) && !may_be_amounts(text, &rows, height),
    };
    if rows.len() == height || !is_sure() {
        return None;
    }
    let start = Span::new(span.start, span.start);
    let header = die.map_or_else(|| Line::blank(start, 2), |die| numbering::header(die, "", start));
    let line = |row: Row| Line::of(vec![read(row.key.bytes), read(row.result)]);
    Some(Grid::part(span, header, rows.into_iter().map(line).collect()))
}

/// Cuts one more from the last column, and tells whether yet another may follow. The last may be a little short.
fn add_column(text: &str, rows: &mut Vec<Row>, height: usize) -> bool {
    let (top, mut last) = (rows.len() - height, rows[rows.len() - 1].key.last);
    let next = |row: &Row| row.next_to(text, last).inspect(|next| last = next.key.last);
    let column: Vec<Row> = rows[top..].iter().map_while(next).collect();
    let missing = height - column.len();
    if missing > rows.len() / height || column.len() < 2 {
        return false;
    }
    for (left, right) in rows[top..].iter_mut().zip(&column) {
        let before = &text[left.result.start..right.key.bytes.start];
        left.result.end = left.result.start + before.trim_end_matches([' ', '\t', '|', '(']).len();
    }
    rows.extend(column);
    missing == 0
}

/// As in `1 Lose 4 coins` and `2 Find 5 gems`, or where each number has the same word beside it.
fn may_be_amounts(text: &str, rows: &[Row], height: usize) -> bool {
    let is_small =
        |row: &Row| row.words(text).next().is_some_and(|word| word.starts_with(char::is_lowercase));
    let (left, right) = (&rows[..height], &rows[height..]);
    left.iter().zip(right).filter(|(left, right)| is_small(right) && !is_small(left)).count() * 2 >= height
        || left.iter().all(|row| row.words(text).next_back() == left[0].words(text).next_back())
        || right.iter().all(|row| row.words(text).next() == right[0].words(text).next())
}

/// Whether the count of the lines' keys goes on down their middles, as where two columns were pasted from a page.
pub fn may_be_two_columns(text: &str) -> bool {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let last = lines().next_back().and_then(|line| key(line, words(line).next()?));
    let follow = |before: i64, line: &str| {
        let mut inner = words(line).skip(2).filter_map(|word| key(line, word));
        inner.find(|key| Some(key.first) == before.checked_add(1) && key.end < line.len()).map(|key| key.last)
    };
    lines().count() > 2 && last.and_then(|last| lines().try_fold(last.last, follow)).is_some()
}
