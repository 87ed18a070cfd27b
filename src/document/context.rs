//! What is written around a table: headings, a lead-in, a caption and an id.

use super::die::{self, Die, Mention};
use super::{header, inline};
use std::rc::Rc;

/// Longer text is no title, and would be copied into the names of every table under it.
const LONGEST_TITLE: usize = 200;
/// How many lines of prose above a table are searched.
const NEAREST_LINES: usize = 8;

/// A heading or caption.
#[derive(Debug)]
pub struct Title {
    pub text: String,
    pub without_dice: String,
    pub dice: Vec<Die>,
}

impl Title {
    pub fn new(text: &str) -> Title {
        let text: String = text[..text.floor_char_boundary(LONGEST_TITLE)].to_owned();
        match die::find(&text) {
            Some(stated) => Title { text, without_dice: stated.rest, dice: stated.dice },
            None => Title { without_dice: text.clone(), text, dice: Vec::new() },
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Context {
    pub ids: Vec<String>,
    pub caption: Option<Rc<Title>>,
    /// The dice in the paragraph above: first those that it asks to be rolled, and then nearest first.
    pub lead_in: Vec<Die>,
    /// The dice that the paragraphs before that one ask to be rolled, nearest first.
    pub asked_earlier: Vec<Die>,
    /// Whether that paragraph is short or speaks of rolling, unlike prose that mentions damage.
    pub lead_in_asks_roll: bool,
    /// Nearest first.
    pub headings: Vec<Rc<Title>>,
}

impl Context {
    pub fn add_caption(&mut self, text: &str) {
        self.caption.get_or_insert_with(|| Rc::new(Title::new(text)));
    }

    /// The dice stated above the table, nearest first.
    pub fn dice(&self) -> impl Iterator<Item = &Die> {
        let in_headings = self.headings.iter().flat_map(|heading| &heading.dice);
        self.caption
            .iter()
            .flat_map(|caption| &caption.dice)
            .chain(&self.lead_in)
            .chain(in_headings)
            .chain(&self.asked_earlier)
    }

    /// With only the dice that are close by and meant for what follows. Any prose may have a few bullets.
    pub fn nearest(&self) -> Context {
        Context {
            lead_in: if self.lead_in_asks_roll { self.lead_in.clone() } else { Vec::new() },
            asked_earlier: Vec::new(),
            headings: self.headings.iter().take(1).cloned().collect(),
            ..self.clone()
        }
    }

    /// The die in the table's own caption or heading.
    pub fn own_die(&self) -> Option<&Die> {
        self.caption.iter().chain(self.headings.first()).find_map(|title| title.dice.first())
    }

    /// The die that is plainly meant for the table: its own, or the only one that its lead-in asks for.
    pub fn meant_die(&self) -> Option<&Die> {
        let asked: Option<&Die> = self.lead_in.first().filter(|die| die.mention == Mention::Asked);
        self.own_die().or(asked.filter(|_| self.lead_in.len() == 1))
    }

    pub fn read_earlier_prose(&mut self, lines: &[&str]) {
        let dice = lines.iter().rev().take(NEAREST_LINES).filter_map(|line| dice_in(line));
        self.asked_earlier =
            dice.flat_map(|stated| stated.dice).filter(|die| die.mention == Mention::Asked).collect();
    }

    /// Takes the caption, id and dice from the lines of the paragraph above.
    pub fn read_lead_in(&mut self, lines: &[&str]) {
        for (distance, line) in lines.iter().rev().take(NEAREST_LINES).enumerate() {
            let (line, id) = split_id(line);
            let caption: Option<String> = caption_above(line, distance == 0 || distance + 1 == lines.len());
            // A `^id` at the end of prose names that paragraph.
            self.ids.extend(id.filter(|_| caption.is_some() || line.is_empty()));
            if let Some(caption) = caption {
                self.add_caption(&caption);
            }
            if let Some(stated) = dice_in(line) {
                self.lead_in_asks_roll |=
                    stated.rest.split(' ').count() <= 12 || header::mentions_rolling(&stated.rest);
                self.lead_in
                    .extend(stated.dice.into_iter().rev().filter(|die| die.mention != Mention::Amount));
            }
        }
        self.lead_in.sort_by_key(|die| die.mention);
    }
}

fn dice_in(line: &str) -> Option<die::Stated> {
    let ending: &str = &line[line.ceil_char_boundary(line.len().saturating_sub(die::LONGEST_TEXT))..];
    die::find(&ending.replace(['*', '_', '`', '\\'], ""))
}

/// Parts a line from the `^id` or `{#id}` that ends it.
pub fn split_id(line: &str) -> (&str, Option<String>) {
    let line: &str = line.trim();
    let is_id = |id: &str| -> bool {
        !id.is_empty() && id.chars().all(|letter| letter.is_alphanumeric() || "-_:".contains(letter))
    };
    if let Some((before, id)) = line.rsplit_once('^')
        && is_id(id)
        && (before.is_empty() || before.ends_with([' ', '|']))
    {
        return (before.trim_end(), Some(id.to_owned()));
    }
    if let Some((before, attributes)) = line.strip_suffix('}').and_then(|rest| rest.rsplit_once('{'))
        && attributes.starts_with(['#', ':', '.'])
        && !before.ends_with('{')
    {
        let id: Option<&str> = attributes.split([' ', ':']).find_map(|part| part.strip_prefix('#'));
        let id: Option<&str> =
            attributes.strip_prefix("#tbl:").and_then(|rest| rest.split(' ').next()).or(id);
        return (before.trim_end(), id.filter(|id| is_id(id)).map(str::to_owned));
    }
    (line, None)
}

/// The text of a `Table: X` line.
pub fn labelled_caption(line: &str) -> Option<String> {
    let rest: &str = line.trim_start_matches(['*', '_']);
    let after: &str = rest.get(..5).filter(|word| word.eq_ignore_ascii_case("table")).map(|_| &rest[5..])?;
    let after_number: &str =
        after.trim_start_matches(|letter: char| letter.is_ascii_digit() || " *_".contains(letter));
    after_number.starts_with([':', '-', '–', '—', '.']).then(|| inline::plain(line))
}

/// The text of a labelled caption, a callout's title, or a bold line at the edge of its paragraph.
fn caption_above(line: &str, is_at_edge: bool) -> Option<String> {
    if let Some((_, title)) = line.strip_prefix("[!").and_then(|callout| callout.split_once(']')) {
        return Some(inline::plain(title.trim_start_matches(['+', '-']))).filter(|title| !title.is_empty());
    }
    let bold = |marks: &str| -> Option<String> {
        let (words, after) = line.strip_prefix(marks)?.split_once(marks)?;
        let only_dice_after: bool = after.trim_matches([':', '*', ' ']).is_empty()
            || die::find(after).is_some_and(|stated| stated.rest.is_empty());
        (is_at_edge && only_dice_after && !words.ends_with('.'))
            .then(|| inline::plain(line).trim_end_matches(':').to_owned())
    };
    labelled_caption(line).or_else(|| bold("**")).or_else(|| bold("__"))
}
