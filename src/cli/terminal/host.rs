//! The engine's view of the console: printing, prompts, traces and long work.

use super::{Channel, Console, Palette, interrupt, style};
use std::io;
use tablescript::present::{shorten, visible};
use tablescript::{DieAction, Event, Host, Interrupter, Passage, Progress, Question, Wants};
use unicode_width::UnicodeWidthStr;

/// Deeper lines are numbered instead, or a runaway table's trace would be nearly all spaces.
const DEEPEST_INDENT: usize = 20;
const WIDEST_ROW_TEXT: usize = 200;

/// A menu that would not leave this much of a line is put one option to a line.
const ROOM_TO_ANSWER: usize = 8;
const WIDEST_MENU: usize = 80;

struct ConsoleHost {
    console: Console,
    interrupter: Interrupter,
    /// The last thing shown was a section of a book, whose choices each have a line.
    is_in_book: bool,
}

impl Console {
    pub fn host(&self, interrupter: Interrupter) -> impl Host + 'static {
        ConsoleHost { console: self.clone(), interrupter, is_in_book: false }
    }

    /// Marks the start of the work on one result.
    #[inline]
    pub fn begin_result(&self) {
        self.0.owes_trace_heading.set(true);
        self.0.script_has_printed.set(false);
    }

    /// Whether the script has printed anything since [`Console::begin_result`].
    pub fn script_has_printed(&self) -> bool {
        self.0.script_has_printed.get()
    }

    /// Adds whole lines to the trace, under the rule that parts one result's trace from the next.
    pub fn trace(&self, lines: &str) -> io::Result<()> {
        let channel = self.0.trace_channel.get();
        if self.0.owes_trace_heading.take() {
            self.write_line(channel, style::FAINT, "---")?;
        }
        self.write_to(channel, lines)
    }
}

impl Host for ConsoleHost {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.console.0.script_has_printed.set(true);
        self.console.write_to(self.console.0.script_channel.get(), text)
    }

    fn show(&mut self, passage: &Passage) -> io::Result<()> {
        let (palette, width) =
            (self.console.palette(self.console.0.script_channel.get()), self.console.width());
        self.is_in_book = passage.ending.is_none();
        self.write(
            &width.map_or_else(
                || passage.to_string(),
                |width| super::passage::draw(passage, width - 1, palette),
            ),
        )
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.console.ask(prompt)
    }

    fn ask(&mut self, question: &Question<'_>) -> io::Result<Option<String>> {
        let console = &self.console;
        let is_long = |prompt: &str| {
            self.is_in_book
                || prompt.width() + ROOM_TO_ANSWER > console.width().unwrap_or(usize::MAX).min(WIDEST_MENU)
        };
        match question.wants {
            Wants::Key if console.can_edit_lines() => {
                console.ask_for_key(question.prompt, question.allows_undo)
            }
            Wants::Choice(_) if question.is_repeat && console.is_terminal() && is_long(question.prompt) => {
                console.ask("> ")
            }
            Wants::Choice(options)
                if console.is_terminal()
                    && is_long(question.prompt)
                    && options.iter().any(|(answer, label)| answer != label) =>
            {
                let digits = options.len().to_string().len();
                let (indent, width) = (
                    " ".repeat(digits + 4),
                    console.width().map_or(WIDEST_MENU, |width| WIDEST_MENU.min(width - 1)),
                );
                let lines = options.iter().map(|(answer, label)| {
                    let line = format!("  {answer:>digits$}  {}", visible(label));
                    textwrap::fill(&line, textwrap::Options::new(width).subsequent_indent(&indent)) + "\n"
                });
                let gap = if self.is_in_book { "\n" } else { "" };
                console.ask(&format!("{gap}{}\n{}> ", question.text.trim_end(), lines.collect::<String>()))
            }
            _ => console.ask(question.prompt),
        }
    }

    fn clear_screen(&mut self) -> io::Result<()> {
        let is_shown = self.console.0.script_channel.get() == Channel::Output && self.console.can_clear();
        if is_shown { self.console.clear() } else { self.write("\n") }
    }

    fn event(&mut self, event: &Event<'_>) {
        if let Event::Warning { text, hint, file, line, cell, .. } = event {
            let within = cell.map_or_else(|| line.to_string(), str::to_owned);
            let hint = hint.map_or(String::new(), |hint| format!("; {hint}"));
            return self.console.warn(&visible(&format!("{file}:{within}: {text}{hint}")));
        }
        let palette: Palette = self.console.palette(self.console.0.trace_channel.get());
        if let Some(Err(error)) = trace_line(event, palette).map(|line| self.console.trace(&line)) {
            self.console.0.output.borrow_mut().defer(error);
        }
    }

    fn progress(&mut self, progress: Progress) -> Result<(), String> {
        if interrupt::take() {
            self.interrupter.interrupt();
        }
        match progress {
            Progress::Counting { done, of } => self.console.set_task("Counting outcomes", done, of),
            Progress::Sampling { done, of } => self.console.set_task("Sampling", done, of),
            _ => {}
        }
        self.console.keep_watch()
    }
}

fn trace_line(event: &Event<'_>, palette: Palette) -> Option<String> {
    let (depth, line): (usize, String) = match *event {
        Event::Die { action, die, face, exploded, depth, .. } => {
            let verb: &str = match action {
                DieAction::Roll => "roll",
                DieAction::Reroll => "reroll",
                DieAction::Drop => "drop",
            };
            let line = format!("{}{verb}({die}) -> {face}", if exploded { "!" } else { "" });
            (depth, palette.paint(style::FAINT, &line).into_owned())
        }
        Event::Table { name, total, row, text, file, line, depth, .. } => {
            let name = palette.paint(style::NAME, name.unwrap_or("table"));
            let (text, place) = (shorten(text, WIDEST_ROW_TEXT), format!("({}:{line})", visible(file)));
            (depth, format!("{name}: {total} -> row {row}: {text} {}", palette.paint(style::FAINT, &place)))
        }
        _ => return None,
    };
    let number: String = if depth > DEEPEST_INDENT { format!("[{depth}] ") } else { String::new() };
    Some(format!("{}{number}{line}\n", "  ".repeat(depth.min(DEEPEST_INDENT))))
}
