//! Finding the titles in plain text, and the lines under each.
//!
//! A file's first line is a title if it ends in a colon, starts with the die, is underlined, or is the only one
//! with no key or bullet. A title that parts a file ends in a colon, starts with `#`, is underlined or in
//! brackets, or is the one line of its group with no key, bullet, weight or small letter.

use super::{run_together, weights};
use crate::diagnostic::{Code, Diagnostic};
use crate::printed::interpret::context::Title;
use crate::printed::notation::die::{self, Mention};
use crate::source::{SourceFile, slug};
use rustc_hash::FxHashSet;
use std::ops::Range;

const LONGEST_TITLE: usize = 100;
const BRACKETS: [(&str, &str); 6] =
    [("<<", ">>"), ("<", ">"), ("[", "]"), ("**", "**"), ("==", "=="), ("--", "--")];

type Lines = [Range<usize>];

/// The lines of one table. It has at least one row.
pub struct Block {
    pub lines: Vec<Range<usize>>,
    pub has_title: bool,
}

impl Block {
    /// All the lines of a file, the first of which is a title only if it is plainly one.
    pub fn whole(text: &str, lines: &Lines) -> Block {
        let has_title = lines.len() > 1 && starts_with_title(text, lines);
        Block::new(text, lines, has_title)
    }

    /// A `###` line under a title with a die describes the table, as Foundry's importers have it.
    fn new(text: &str, lines: &Lines, has_title: bool) -> Block {
        let mut lines = lines.to_vec();
        if has_title && lines.len() > 2 && is_description(text, &lines[0], &lines[1]) {
            lines.remove(1);
        }
        Block { lines, has_title }
    }

    pub fn rows(&self) -> &Lines {
        &self.lines[usize::from(self.has_title)..]
    }
}

fn is_description(text: &str, title: &Range<usize>, line: &Range<usize>) -> bool {
    text[line.clone()].starts_with("###")
        && starts_with_die(&text[title.clone()])
        && !is_parted(text, title, line)
}

pub fn bullet(line: &str) -> Option<&'static str> {
    ["- ", "* ", "• "].into_iter().find(|mark| line.starts_with(mark))
}

fn starts_with_die(line: &str) -> bool {
    die::find(line.split(' ').next().unwrap_or("")).is_some()
}

fn is_parted(text: &str, above: &Range<usize>, below: &Range<usize>) -> bool {
    text[above.end..below.start].matches('\n').count() > 1
}

fn paragraphs<'l>(text: &str, lines: &'l Lines) -> Vec<&'l Lines> {
    lines.chunk_by(|above, below| !is_parted(text, above, below)).collect()
}

fn starts_with_title(text: &str, lines: &Lines) -> bool {
    let line = |bytes: &Range<usize>| &text[bytes.clone()];
    let (first, after, rest) = (line(&lines[0]), &text[lines[0].end..lines[1].start], &lines[1..]);
    let is_set_apart = lines.len() > 3 && rest.windows(2).all(|pair| !is_parted(text, &pair[0], &pair[1]));
    let die = die::find(first).map(|mut stated| stated.dice.remove(0));
    let names_own_die = die.as_ref().is_some_and(|die| die.sides() == Some(rest.len() as i64));
    first.ends_with(':')
        || (first.starts_with("# ") && !line(&rest[0]).starts_with('#'))
        || after.contains(['-', '='])
        || (is_set_apart && is_parted(text, &lines[0], &rest[0]))
        || (rest.iter().all(|row| bullet(line(row)).is_some()) && bullet(first).is_none())
        || (first.starts_with(['d', 'D'])
            && starts_with_die(first)
            && !rest.iter().map(line).any(starts_with_die))
        || (names_own_die && !rest.iter().any(|row| die::find(line(row)).is_some()))
        || (rest.len() > 1
            && weights::of(first).is_none()
            && rest.iter().all(|row| weights::of(line(row)).is_some()))
        || (!run_together::starts_with_key(first)
            && run_together::is_run(&text[rest[0].start..rest[rest.len() - 1].end], die.as_ref()))
}

/// What follows `Table:`.
fn after_label(line: &str) -> Option<&str> {
    line.split_at_checked(6)
        .filter(|(label, rest)| label.eq_ignore_ascii_case("table:") && !rest.trim().is_empty())
        .map(|(_, rest)| rest)
}

pub fn bare_title(line: &str) -> &str {
    after_label(line).unwrap_or(line).trim_matches(|mark: char| "#<>[]*=-: \t".contains(mark))
}

/// What shows a line to be a title.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Colon,
    Hashes,
    Brackets,
    Die,
    Underline,
}

fn mark(text: &str, lines: &Lines, index: usize) -> Option<Mark> {
    let line = &text[lines[index].clone()];
    let next = lines.get(index + 1)?;
    if line.len() > LONGEST_TITLE || bullet(line).is_some() || run_together::starts_with_key(line) {
        return None;
    }
    let under = text[lines[index].end..next.start]
        .split('\n')
        .nth(1)
        .filter(|_| is_parted(text, &lines[index], next));
    let has_die = || {
        let stands_apart = line.starts_with(['d', 'D']) && starts_with_die(line)
            || line
                .strip_suffix(')')
                .and_then(|rest| rest.rsplit_once('('))
                .is_some_and(|(_, inside)| die::find(inside).is_some_and(|stated| stated.rest.is_empty()));
        stands_apart && Title::new(line).dice.first().is_some_and(|die| die.mention != Mention::Amount)
    };
    let is_inside = |(open, close): &(&str, &str)| {
        let inside = line.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        inside.is_some_and(|inside| !inside.contains(['[', '<']) && !inside.contains("**"))
    };
    // A rule after the last of several lines parts two tables.
    let starts_paragraph = index == 0 || is_parted(text, &lines[index - 1], &lines[index]);
    match line {
        _ if !line.contains(char::is_alphanumeric) => None,
        _ if line.ends_with(':') || after_label(line).is_some() => Some(Mark::Colon),
        _ if line.starts_with('#') && !line[1..].starts_with(char::is_numeric) => Some(Mark::Hashes),
        _ if BRACKETS.iter().any(is_inside) => Some(Mark::Brackets),
        _ if starts_paragraph && under.is_some_and(|under| !under.trim().is_empty()) => Some(Mark::Underline),
        _ => has_die().then_some(Mark::Die),
    }
}

type LineTest<'t> = &'t dyn Fn(&Range<usize>) -> bool;

/// Whether the first line of a paragraph is unlike all the others, as a title is.
fn stands_out(text: &str, paragraph: &Lines) -> bool {
    let indent = |line: &Range<usize>| text[..line.start].ends_with([' ', '\t']);
    let tests: [LineTest<'_>; 5] = [
        &|line| bullet(&text[line.clone()]).is_some(),
        &|line| run_together::starts_with_key(&text[line.clone()]),
        &|line| weights::of(&text[line.clone()]).is_some(),
        &|line| text[line.clone()].contains(char::is_lowercase),
        &indent,
    ];
    let [first, rest @ ..] = paragraph else { return false };
    let has_rows =
        rest.len() > 1 || rest.first().is_some_and(|only| run_together::is_run(&text[only.clone()], None));
    has_rows
        && first.len() <= LONGEST_TITLE
        && text[first.clone()].contains(char::is_alphabetic)
        && !tests[..3].iter().any(|test| test(first))
        && tests.iter().any(|test| !test(first) && rest.iter().all(test))
}

fn is_name(line: &str) -> bool {
    line.len() <= LONGEST_TITLE && line.split(' ').count() <= 6 && !line.ends_with(['.', '!'])
}

/// The tables, if titles part the lines into more than one. Otherwise there are none.
pub fn titled(file: &SourceFile, lines: &Lines) -> Vec<Block> {
    let text = &file.text;
    let paragraphs = paragraphs(text, lines);
    let marks: Vec<Option<Mark>> = (0..lines.len()).map(|index| mark(text, lines, index)).collect();
    let is_lone_name =
        |pair: &[&Lines]| pair[0].len() == 1 && is_name(&text[pair[0][0].clone()]) && pair[1].len() > 1;
    let alternates = paragraphs.len() > 3 && paragraphs.rchunks_exact(2).all(is_lone_name);
    let are_all_titled = first_lines_are_called(file, &paragraphs);
    let first_mark = marks.iter().take(2).flatten().next();
    let (mut titles, mut index) = (Vec::new(), 0);
    for (place, paragraph) in paragraphs.iter().enumerate() {
        let heads_several =
            paragraph.len() > 1 || paragraphs.get(place + 1).is_some_and(|next| next.len() > 1);
        let is_marked = marks[index].is_some() && (heads_several || marks[index].as_ref() == first_mark);
        if is_marked || are_all_titled || stands_out(text, paragraph) || (alternates && paragraph.len() == 1)
        {
            titles.push(index);
        }
        // With no blank line above it, a title is marked as the first is, and has rows above and below it.
        for inner in index + 1..index + paragraph.len() {
            let are_rows =
                |rows: Option<&[Option<Mark>]>| rows.is_some_and(|rows| rows.iter().all(Option::is_none));
            let is_between_rows = are_rows(marks.get(inner.wrapping_sub(2)..inner))
                && are_rows(marks.get(inner + 1..inner + 3));
            let fits = || match marks[inner] {
                // `d6 wolves` is a result, unless keys start under it or it has a line for each side.
                Some(Mark::Die) => {
                    let length = 1 + marks[inner + 1..].iter().take_while(|mark| mark.is_none()).count();
                    let sides =
                        Title::new(&text[lines[inner].clone()]).dice.first().and_then(|die| die.sides());
                    run_together::starts_with_key(&text[lines[inner + 1].clone()])
                        || sides == Some(length as i64 - 1)
                }
                _ => true,
            };
            let is_over_run = || run_together::is_run(&text[lines[inner + 1].clone()], None);
            if marks[inner].is_some()
                && marks[inner].as_ref() == first_mark
                && (is_between_rows || is_over_run())
                && fits()
            {
                titles.push(inner);
            }
        }
        index += paragraph.len();
    }
    let ends = titles.iter().skip(1).copied().chain([lines.len()]);
    let above = titles.first().filter(|&&first| first > 1).map(|&first| Block::whole(text, &lines[..first]));
    let under = titles.iter().zip(ends).filter(|(start, end)| end - **start > 1);
    let blocks: Vec<Block> = above
        .into_iter()
        .chain(under.map(|(&start, end)| Block::new(text, &lines[start..end], true)))
        .collect();
    if blocks.len() > 1 { blocks } else { Vec::new() }
}

/// Whether each paragraph starts with a name, and a row calls one of those as `{name}`.
fn first_lines_are_called(file: &SourceFile, paragraphs: &[&Lines]) -> bool {
    let firsts = || paragraphs.iter().map(|paragraph| &file.text[paragraph[0].clone()]);
    paragraphs.len() > 1
        && paragraphs.iter().all(|paragraph| paragraph.len() > 1)
        && firsts().all(is_name)
        && {
            let names: FxHashSet<String> = firsts().filter(|line| !line.contains('{')).map(slug).collect();
            file.text
                .split('{')
                .skip(1)
                .filter_map(|rest| rest.split_once('}'))
                .any(|(name, _)| names.contains(&slug(name)))
        }
}

/// Whether lines with tabs are several tables under titles, and so no spreadsheet.
pub fn has_keyed_tables(text: &str, lines: &Lines) -> bool {
    let is_table =
        |paragraph: &&&Lines| !text[paragraph[0].clone()].contains('\t') && stands_out(text, paragraph);
    let has_two_cells = |line: &Range<usize>| text[line.clone()].matches('\t').count() < 2;
    lines.iter().all(has_two_cells) && paragraphs(text, lines).iter().filter(is_table).count() > 1
}

/// The tables, if every line is a title and then all its rows: `d4 Smells: 1 tar 2-4 fish`.
pub fn on_single_lines(text: &str, lines: &Lines) -> Option<Vec<Block>> {
    let block = |line: &Range<usize>| {
        let start = line.start + run_together::after_title(&text[line.clone()])?;
        let title = line.start..line.start + text[line.start..start].trim_end().len();
        Some(Block { lines: vec![title, start..line.end], has_title: true })
    };
    lines.iter().map(block).collect::<Option<Vec<Block>>>().filter(|blocks| !blocks.is_empty())
}

/// A warning for blank lines that part groups of at least `fewest` lines, which nothing shows to be tables or not.
pub fn doubt(file: &SourceFile, lines: &Lines, fewest: usize) -> Option<Diagnostic> {
    let mut groups = paragraphs(&file.text, lines);
    groups.retain(|group| group.len() >= fewest);
    // Among sentences, a blank line is only a breath.
    groups.retain(|group| is_name(&file.text[group[0].clone()]));
    let second = groups.get(1).filter(|_| groups.iter().any(|group| group.len() > 1))?;
    let message =
        "another table may start here, but it has no clear title, so its lines are rolled with those above";
    let warning = Diagnostic::warning(Code::AssumedHeader, message).at(file.span(second[0].clone()));
    Some(warning.hint("give each table a title that ends in a colon, or else delete the blank lines"))
}

/// The paragraphs, if the first line of each could be its title. Asking for one by that name settles the matter.
pub fn guessed(text: &str, lines: &Lines) -> Vec<Block> {
    let block = |lines: &Lines| {
        (lines.len() > 1 && is_name(&text[lines[0].clone()])).then(|| Block::new(text, lines, true))
    };
    paragraphs(text, lines).into_iter().map(block).collect::<Option<_>>().unwrap_or_default()
}
