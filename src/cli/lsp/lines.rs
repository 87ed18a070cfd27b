//! Bytes of a text to the protocol's positions, and back.

use serde::{Deserialize, Serialize};
use std::cell::Cell;

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub enum Units {
    #[serde(rename = "utf-8")]
    Bytes,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Letters,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize, Serialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

/// A text whose lines end in `\n`.
pub struct Lines {
    pub text: String,
    starts: Vec<usize>,
    units: Units,
    /// The last place asked for, from which a later one on a long line is counted.
    last: Cell<(usize, Position)>,
}

impl Units {
    fn of(self, letter: char) -> usize {
        match self {
            Units::Bytes => letter.len_utf8(),
            Units::Utf16 => letter.len_utf16(),
            Units::Letters => 1,
        }
    }
}

impl Lines {
    pub fn new(text: String, units: Units) -> Lines {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Lines { text, starts, units, last: Cell::default() }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let (from, before) = match self.last.get() {
            (from, last) if last.line == line && from <= offset => (from, last.character),
            _ => (self.starts[line], 0),
        };
        let character =
            before + self.text[from..offset].chars().map(|letter| self.units.of(letter)).sum::<usize>();
        self.last.set((offset, Position { line, character }));
        Position { line, character }
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// A place past the end of its line is that end.
    pub fn offset(&self, position: Position) -> usize {
        self.offset_in(self.units, position)
    }

    /// A message counts lines and letters from 1.
    pub fn of_message(&self, line: usize, column: usize) -> Position {
        let position = Position { line: line.saturating_sub(1), character: column.saturating_sub(1) };
        self.position(self.offset_in(Units::Letters, position))
    }

    pub fn end_of_line(&self, offset: usize) -> usize {
        let next = self.starts.partition_point(|&start| start <= offset);
        self.starts.get(next).map_or(self.text.len(), |start| start - 1)
    }

    fn offset_in(&self, units: Units, Position { line, character }: Position) -> usize {
        let Some(&start) = self.starts.get(line) else { return self.text.len() };
        let (end, mut counted) = (self.end_of_line(start), 0);
        let past = self.text[start..end].char_indices().find(|&(_, letter)| {
            counted += units.of(letter);
            counted > character
        });
        past.map_or(end, |(at, _)| start + at)
    }
}
