//! Leaving out the text that cannot affect how many tables a note has or what they are called.
//!
//! Most of a note of tables is such text, so a folder is named much sooner than it could be read.

use crate::printed::notation::{die, keys};
use std::ops::Range;

/// A note whose plain tables have only their header and their first and last keys, and whose plain paragraphs
/// have only their first letter.
pub struct Abridged {
    pub text: String,
    /// Where in `text` each stretch that was kept starts, and how much has been left out before it.
    shifts: Vec<(usize, usize)>,
}

impl Abridged {
    pub fn new(text: &str) -> Abridged {
        let cuts = needless_parts(text);
        let length = text.len() - cuts.iter().map(Range::len).sum::<usize>();
        let mut abridged =
            Abridged { text: String::with_capacity(length), shifts: Vec::with_capacity(cuts.len()) };
        let mut done = 0;
        for cut in cuts {
            abridged.text += &text[done..cut.start];
            abridged.shifts.push((abridged.text.len(), cut.end - abridged.text.len()));
            done = cut.end;
        }
        abridged.text += &text[done..];
        abridged
    }

    /// The same stretch of the whole note.
    pub fn in_whole(&self, bytes: Range<usize>) -> Range<usize> {
        let place = |at: usize| -> usize {
            let earlier = self.shifts.partition_point(|&(start, _)| start <= at);
            at + earlier.checked_sub(1).map_or(0, |last| self.shifts[last].1)
        };
        place(bytes.start)..place(bytes.end)
    }
}

fn needless_parts(note: &str) -> Vec<Range<usize>> {
    let text = note.as_bytes();
    // In HTML and in Pandoc's tables, a line that looks like a paragraph may be a cell.
    let has_tags = memchr::memchr(b'<', text).is_some();
    let paragraphs_are_prose = !has_tags && memchr::memmem::find(text, b"- --").is_none();
    let mut lines: Vec<Range<usize>> = Vec::with_capacity(text.len() / 32);
    for end in memchr::memchr_iter(b'\n', text).chain([text.len()]) {
        lines.push(lines.last().map_or(0, |last| last.end + 1)..end);
    }
    let line = |bytes: &Range<usize>| -> &[u8] { &text[bytes.clone()] };
    let (mut cuts, mut first) = (Vec::new(), 0);
    while first < lines.len() {
        let end = first + lines[first..].iter().take_while(|bytes| matches!(line(bytes), [b'|', ..])).count();
        // A table may carry on past a blank or broken line.
        let mut near = lines[first.saturating_sub(2)..first].iter().chain(lines[end..].iter().take(2));
        if let [header, rule, rows @ ..] = &lines[first..end]
            && let [top, .., bottom] = rows
            && is_plain_header(line(header), line(rule))
            && rows.iter().all(|row| is_plain_row(line(row)))
            && !(has_tags && memchr::memchr(b'<', &text[top.start..bottom.end]).is_some())
            && !near.any(|bytes| line(bytes).contains(&b'|'))
        {
            let after_key = |row: &Range<usize>| row.start + key_cell(line(row)).len() + 2;
            cuts.extend([
                after_key(top)..bottom.start - 1,
                after_key(bottom)..bottom.start + line(bottom).trim_ascii_end().len(),
            ]);
        }
        if let Some([above, prose, below]) = lines.get(end.saturating_sub(1)..end + 2)
            && paragraphs_are_prose
            && above.is_empty()
            && below.is_empty()
            && is_plain_prose(&note[prose.clone()])
        {
            cuts.push(prose.start + 1..prose.start + note[prose.clone()].trim_end().len());
        }
        first = end + 1;
    }
    cuts
}

/// Words head each later column, so the table is not turned and no column of it is dropped.
/// Three columns cannot hold two tables side by side.
fn is_plain_header(header: &[u8], rule: &[u8]) -> bool {
    let Some(titles) = header.trim_ascii_end().strip_suffix(b"|") else { return false };
    let later_titles = || titles.split(|&byte| byte == b'|').skip(2);
    (1..=2).contains(&later_titles().count())
        && later_titles().all(|title| title.trim_ascii().first().is_some_and(u8::is_ascii_alphabetic))
        && rule.contains(&b'-')
        && rule.iter().all(|mark| b"|-: ".contains(mark))
}

fn key_cell(row: &[u8]) -> &[u8] {
    row[1..].split(|&byte| byte == b'|').next().unwrap_or_default()
}

/// It starts with a number or a range, so it is no header, and ends with no id.
fn is_plain_row(row: &[u8]) -> bool {
    fn after_number(text: &[u8]) -> Option<&[u8]> {
        let digits = text.iter().position(|byte| !byte.is_ascii_digit())?;
        (1..10).contains(&digits).then(|| &text[digits..])
    }
    let after_key = after_number(row[1..].trim_ascii_start())
        .and_then(|rest| rest.strip_prefix(b"-").map_or(Some(rest), after_number));
    after_key.is_some_and(|rest| matches!(rest.trim_ascii_start(), [b'|', ..]))
        && matches!(row.trim_ascii_end(), [.., b'|'])
}

/// It is no caption, and has no dice, id, row or link label.
fn is_plain_prose(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_alphabetic())
        && !line.get(..5).is_some_and(|word| word.eq_ignore_ascii_case("table"))
        && memchr::memchr3(b'|', b'^', b'{', line.as_bytes()).is_none()
        && !die::may_hold_dice(line)
        && keys::preface_length(line) == 0
}
