//! Captions, ids and dice in the Markdown round a table.

use crate::printed::cell::inline;
use crate::printed::interpret::context::{Context, Picking};
use crate::printed::notation::die::{self, Die, Mention};
use crate::printed::notation::{header, instruction};

/// How many lines of prose above a table are searched.
const NEAREST_LINES: usize = 8;

impl Context {
    pub fn read_earlier_prose(&mut self, lines: &[&str]) {
        for line in lines.iter().rev().take(NEAREST_LINES) {
            let Some(stated) = dice_in(line) else { continue };
            let mut asked: Vec<Die> = stated.rolled().filter(|die| die.mention == Mention::Asked).collect();
            add_in_words(&mut asked, &unmarked(line));
            self.asked_earlier.append(&mut asked);
        }
    }

    /// Notes what the text round a table says of how it is used. None of it bears on a table's names.
    pub fn read_directions(&mut self, prose: &[&str]) {
        let titles = self.caption.iter().chain(self.headings.first()).map(|title| title.text.as_str());
        let text = titles.fold(unmarked(&prose.join(" ")), |text, title| text + ". " + title);
        self.rolls_each_column |= instruction::rolls_each("column", &text);
        self.rolls_each_row |= instruction::rolls_each("row", &text);
        self.picking = match header::mentions_rolling(&text) {
            true => Picking::Rolled,
            false if instruction::speaks_of_looking_up(&text) => Picking::LookedUp,
            false => Picking::Unsaid,
        };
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
                self.lead_in.extend(stated.rolled().rev().filter(|die| die.mention != Mention::Amount));
            }
        }
        self.lead_in.sort_by_key(|die| die.mention);
        if !self.lead_in.is_empty() {
            let paragraph = unmarked(&lines[lines.len().saturating_sub(NEAREST_LINES)..].join(" "));
            self.kept_dice = instruction::kept_dice(&paragraph);
            add_in_words(self.kept_dice.as_mut_slice(), &paragraph);
            let asked = self.lead_in.partition_point(|die| die.mention == Mention::Asked);
            add_in_words(&mut self.lead_in[..asked], &paragraph);
        }
    }
}

/// With several dice, nothing shows which of them is added to.
fn add_in_words(dice: &mut [Die], text: &str) {
    if let [only] = dice
        && text.len() <= die::LONGEST_TEXT
        && let Some(sum) = instruction::with_additions(only, text)
    {
        *only = sum;
    }
}

fn unmarked(text: &str) -> String {
    text.replace(['*', '_', '`', '\\'], "")
}

fn dice_in(line: &str) -> Option<die::Stated> {
    let ending: &str = &line[line.ceil_char_boundary(line.len().saturating_sub(die::LONGEST_TEXT))..];
    die::may_hold_dice(ending).then(|| die::find(&unmarked(&without_rules(ending))))?
}

/// The dice of a change or a test, as in `{hp -= d4}`, are its own, and not those of a list below it.
fn without_rules(line: &str) -> String {
    let is_rule = |hole: &str| {
        ["+=", "-=", ":="].iter().any(|mark| hole.contains(mark))
            || ["if ", "else if ", "when "].iter().any(|word| hole.starts_with(word))
    };
    let pieces = line.split_inclusive('}').map(|piece| match piece.rsplit_once('{') {
        Some((before, hole)) if is_rule(hole) => before,
        _ => piece,
    });
    pieces.collect()
}

/// Parts a line from the `^id` or `{#id}` that ends it.
pub fn split_id(line: &str) -> (&str, Option<String>) {
    let line: &str = line.trim();
    // Every row of a table is asked, and few have an id.
    if line.ends_with('|') {
        return (line, None);
    }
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

/// Whether a line is nothing but a caption, or a few words that give a die.
pub fn only_introduces(line: &str) -> bool {
    let gives_die = |stated: die::Stated| {
        stated.rest.split(' ').count() <= 4 && stated.rolled().any(|die| die.mention == Mention::Asked)
            || super::keyed_items::is_title(line)
    };
    !line.contains(['{', '#', '|'])
        && (caption_above(line, true).is_some() || dice_in(line).is_some_and(gives_die))
        || labelled_caption(line).is_some()
}

/// The text of a line that is a title with a die in it, as `d6 Smells` or `**Smells (d6)**` is.
pub fn title_with_die(line: &str) -> Option<String> {
    const LONGEST: usize = 100;
    if line.len() > LONGEST || !die::may_hold_dice(line) {
        return None;
    }
    let title = caption_above(line, true)
        .or_else(|| super::keyed_items::is_title(line).then(|| inline::plain(line)))?;
    die::find(&title)?.rolled().next().map(|_| title)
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
pub fn caption_above(line: &str, is_at_edge: bool) -> Option<String> {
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
