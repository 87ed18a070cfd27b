//! What is written around a table: headings, a lead-in, a caption and an id.
//!
//! In a sentence, a die that is asked for ("Roll d6") wins, and an amount ("1d4 damage") is passed over. A room
//! number such as `K6.` is no die, nor is the `(d8)` of a weapon over a few bullets.

use crate::printed::notation::die::{self, Die, Mention};
use std::rc::Rc;

/// Longer text is no title, and would be copied into the names of every table under it.
const LONGEST_TITLE: usize = 200;

/// A heading or caption.
#[derive(Clone, Debug)]
pub struct Title {
    pub text: String,
    pub without_dice: String,
    pub dice: Vec<Die>,
}

impl Title {
    pub fn new(text: &str) -> Title {
        let text: String = text[..text.floor_char_boundary(LONGEST_TITLE)].to_owned();
        match die::find(&text) {
            Some(stated) => Title { text, dice: stated.rolled().collect(), without_dice: stated.rest },
            None => Title { without_dice: text.clone(), text, dice: Vec::new() },
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Context {
    pub ids: Vec<String>,
    /// Those of the ids that stand under it.
    pub block_ids: Vec<String>,
    pub caption: Option<Rc<Title>>,
    /// The dice in the paragraph above: first those that it asks to be rolled, and then nearest first.
    pub lead_in: Vec<Die>,
    /// The dice that the paragraphs before that one ask to be rolled, nearest first.
    pub asked_earlier: Vec<Die>,
    /// Whether that paragraph is short or speaks of rolling, unlike prose that mentions damage.
    pub lead_in_asks_roll: bool,
    /// What that paragraph says to roll, if it keeps only some of the dice.
    pub kept_dice: Option<Die>,
    /// Whether the prose above speaks of adding to a roll.
    pub mentions_modifiers: bool,
    /// Whether the prose says to roll for each column, and for each row.
    pub rolls_each_column: bool,
    pub rolls_each_row: bool,
    /// What the prose and titles say of how a row is picked, where they name no die.
    pub picking: Picking,
    /// Nearest first.
    pub headings: Vec<Rc<Title>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Picking {
    #[default]
    Unsaid,
    Rolled,
    LookedUp,
}

impl Context {
    /// The dice in its own titles, and those that its section asks to be rolled.
    pub fn asked_dice(&self) -> impl Iterator<Item = &Die> {
        let asked = self.lead_in.iter().filter(|die| die.mention == Mention::Asked);
        self.own_die().into_iter().chain(asked).chain(&self.asked_earlier)
    }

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
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Markdown,
    /// One column of items, with no header.
    List {
        is_rolled: bool,
    },
    Spreadsheet {
        decimal_comma: bool,
    },
}
