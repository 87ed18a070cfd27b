//! What the evaluator asks of the program round it.

use crate::dice::DieAction;
use std::io;

/// Supplies printing and input, and hears of each roll. By default, output is dropped and input has ended.
pub trait Host {
    /// Shows text from `print` or `write`. An error stops the script.
    fn write(&mut self, _text: &str) -> io::Result<()> {
        Ok(())
    }

    /// Shows `prompt` and gives the line typed, or `None` at the end of input.
    /// An error of kind [`io::ErrorKind::Interrupted`] counts as Ctrl-C.
    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// Puts a question, and gives the answer as it would be typed. A host with buttons or menus implements this.
    fn ask(&mut self, question: &Question<'_>) -> io::Result<Option<String>> {
        self.read_line(question.prompt)
    }

    /// Shows a section of a book. By default it is written as plain text.
    fn show(&mut self, passage: &super::Passage) -> io::Result<()> {
        self.write(&passage.to_string())
    }

    /// Starts a fresh screen. By default it leaves a blank line.
    fn clear_screen(&mut self) -> io::Result<()> {
        self.write("\n")
    }

    /// Hears of each warning and, if tracing is on, of each die and table.
    fn event(&mut self, _event: &Event<'_>) {}

    /// Called every few thousand steps. An error stops the script with that message.
    fn progress(&mut self, _progress: Progress) -> Result<(), String> {
        Ok(())
    }
}

/// What a script asks its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question<'a> {
    /// The script's own words.
    pub text: &'a str,
    /// Those, with any choices, to stand before the answer on one line.
    pub prompt: &'a str,
    /// What will do as an answer.
    pub wants: Wants<'a>,
    /// The last answer would not do, and this is the same question again.
    pub is_repeat: bool,
    /// The answer `:undo` takes back the one before.
    pub allows_undo: bool,
}

/// The kind of answer that a [`Question`] wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wants<'a> {
    /// Any line.
    Text,
    /// A number.
    Number,
    /// One character, or `up`, `down`, `left`, `right`, `enter` or `escape`.
    Key,
    /// `y` or `n`.
    YesOrNo,
    /// One of these: what to answer for it, and its label.
    Choice(&'a [(String, String)]),
}

/// A warning, or one step of a trace. `depth` counts the tables whose rows are being worked out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A die was rolled, rerolled or dropped.
    #[non_exhaustive]
    Die {
        /// What happened to it.
        action: DieAction,
        /// Its kind, such as `d6`.
        die: &'a str,
        /// The face that it showed.
        face: i64,
        /// It is an extra die from an explosion.
        exploded: bool,
        /// How far to indent it.
        depth: usize,
    },
    /// A table chose a row.
    #[non_exhaustive]
    Table {
        /// The table's name, if it has one.
        name: Option<&'a str>,
        /// The total that chose the row.
        total: &'a str,
        /// The row's position, from 1.
        row: usize,
        /// The row as written.
        text: &'a str,
        /// The file that holds the row.
        file: &'a str,
        /// The row's line, from 1.
        line: usize,
        /// How far to indent it.
        depth: usize,
    },
    /// A result may not be what the table's author meant. Each warning comes once.
    #[non_exhaustive]
    Warning {
        /// A short name for the kind of slip, such as `overlap`.
        code: &'a str,
        /// What is wrong, in a line.
        text: &'a str,
        /// The edit that mends it.
        hint: Option<&'a str>,
        /// The file that has the slip.
        file: &'a str,
        /// Its line, from 1.
        line: usize,
        /// In a workbook, its cell, such as `Gems!B3`.
        cell: Option<&'a str>,
    },
}

/// How far long work has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// A script is running, and there is no telling for how long.
    Running,
    /// Exact odds are being counted.
    Counting {
        /// The steps used.
        done: u64,
        /// The steps allowed.
        of: u64,
    },
    /// Odds are being estimated.
    Sampling {
        /// The samples taken.
        done: u64,
        /// The most that will be.
        of: u64,
    },
}
