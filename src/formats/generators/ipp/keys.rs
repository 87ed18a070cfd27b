//! The numbers before a lookup's rows.

use crate::printed::KeyRange;
use std::collections::BTreeMap;

pub type Totals = (i64, i64);

/// The totals of `3:…` or `1-3:…`, whether they are written as a range, and the rest.
pub fn numbered(row: &str) -> Option<(Totals, bool, &str)> {
    let (key, rest) = row.split_once(':')?;
    let number = |digits: &str| match digits.trim() {
        "00" => Some(100),
        digits => digits.parse::<i32>().ok().map(i64::from).filter(|_| !digits.starts_with('+')),
    };
    let dash = key.char_indices().skip(1).find(|(_, letter)| "-‐‑‒–—−".contains(*letter));
    let (low, high) = dash.map_or((key, key), |(at, dash)| (&key[..at], &key[at + dash.len_utf8()..]));
    let high = number(high)?;
    // In `00-09`, it can only be nought.
    let low = if low.trim() == "00" && high < 100 { 0 } else { number(low)? };
    Some(((low, high), dash.is_some(), rest.trim_start()))
}

/// The totals that rows have taken, merged, from the lowest of each stretch to its highest.
#[derive(Default)]
pub struct Taken(BTreeMap<i64, i64>);

impl Taken {
    /// Takes those of the totals that no earlier row has, and gives them.
    pub fn claim(&mut self, (low, high): Totals) -> Vec<KeyRange> {
        if low > high {
            return Vec::new();
        }
        let before = self.0.range(..=high).rev().take_while(|&(_, &end)| end >= low);
        let met: Vec<Totals> = before.map(|(&start, &end)| (start, end)).collect();
        let (mut free, mut next, mut merged) = (Vec::new(), low, (low, high));
        for (start, end) in met.into_iter().rev() {
            self.0.remove(&start);
            free.extend((next < start).then(|| (next, start - 1)));
            (next, merged) = (end + 1, (merged.0.min(start), merged.1.max(end)));
        }
        free.extend((next <= high).then_some((next, high)));
        self.0.insert(merged.0, merged.1);
        let end = |end: i64| Some(end).filter(|end| end.unsigned_abs() < i64::MAX as u64);
        free.into_iter().map(|(low, high)| KeyRange { low: end(low), high: end(high) }).collect()
    }
}
