//! What a script prints and asks. A worker cannot wait, so a game stops at each new question, and is run again with the answer.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use tablescript::{Event, Host, Passage, Question, SavedGame, Wants};
use tablescript_web_protocol::{self as protocol, Exchange, Game};

const MOST_BYTES: usize = 200_000;

#[derive(Clone, Default)]
pub struct Screen(Rc<RefCell<Shown>>);

#[derive(Default)]
struct Shown {
    answers: VecDeque<String>,
    exchanges: VecDeque<Exchange>,
    passages: Vec<protocol::Passage>,
    status: Vec<String>,
    printed: String,
    question: Option<protocol::Question>,
    warnings: Vec<String>,
}

impl Screen {
    pub fn begin(&self, answers: Vec<String>) {
        self.0.replace(Shown { answers: answers.into(), ..Shown::default() });
    }

    pub fn printed(&self) -> String {
        self.0.borrow().printed.clone()
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.0.borrow_mut().warnings)
    }

    pub fn hear(&self, question: &Question<'_>, answer: &str) {
        const MOST_EXCHANGES: usize = 200;
        let shown = &mut *self.0.borrow_mut();
        let protocol::Question { text, options, .. } = described(question);
        let option = options.into_iter().find(|(typed, _)| typed == answer);
        let answer = option.map_or_else(|| answer.to_owned(), |(_, label)| label);
        shown.exchanges.push_back(Exchange {
            passages: std::mem::take(&mut shown.passages),
            printed: std::mem::take(&mut shown.printed),
            question: text,
            answer,
        });
        shown.exchanges.drain(..shown.exchanges.len().saturating_sub(MOST_EXCHANGES));
    }

    /// The questions that have been answered, and any that has not, with what was shown before it.
    #[cfg(feature = "workbench")]
    pub fn tell(&self, turn: &mut protocol::turn::Turn) {
        let shown = &mut *self.0.borrow_mut();
        turn.story = std::mem::take(&mut shown.exchanges).into();
        let before = |question| (std::mem::take(&mut shown.passages), shown.printed.clone(), question);
        turn.question = shown.question.take().map(before);
    }

    pub fn game(&self, game: &SavedGame, error: Option<String>) -> Game {
        let Shown { exchanges, passages, status, printed, question, warnings, .. } = self.0.take();
        let (saved, answered) = (game.to_string(), game.answers.len());
        Game {
            saved,
            answered,
            exchanges: exchanges.into(),
            passages,
            status,
            printed,
            question,
            warnings,
            error,
        }
    }
}

fn described(question: &Question<'_>) -> protocol::Question {
    let yes_or_no = [("y", "Yes"), ("n", "No")].map(|(answer, label)| (answer.to_owned(), label.to_owned()));
    let (wants, options) = match question.wants {
        Wants::Choice(options) => (protocol::Wants::Choice, options.to_vec()),
        Wants::YesOrNo => (protocol::Wants::Choice, yes_or_no.to_vec()),
        Wants::Number => (protocol::Wants::Number, Vec::new()),
        Wants::Key => (protocol::Wants::Key, Vec::new()),
        _ => (protocol::Wants::Text, Vec::new()),
    };
    protocol::Question { text: question.text.to_owned(), wants, options }
}

impl Host for Screen {
    fn write(&mut self, text: &str) -> io::Result<()> {
        let printed = &mut self.0.borrow_mut().printed;
        printed.push_str(text);
        if printed.len() > 2 * MOST_BYTES {
            printed.replace_range(..printed.floor_char_boundary(printed.len() - MOST_BYTES), "…");
        }
        Ok(())
    }

    fn show(&mut self, passage: &Passage) -> io::Result<()> {
        const MOST_PASSAGES: usize = 200;
        let (shown, [.., ending]) = (&mut *self.0.borrow_mut(), passage.footnotes());
        shown.passages.drain(..shown.passages.len().saturating_sub(MOST_PASSAGES));
        shown.passages.push(protocol::Passage {
            title: passage.title.clone(),
            runs: passage.runs.iter().map(|run| (run.text.clone(), run.is_bold, run.is_italic)).collect(),
            changes: passage.changes.iter().map(ToString::to_string).collect(),
            ending,
        });
        shown.status.clone_from(&passage.status);
        Ok(())
    }

    fn clear_screen(&mut self) -> io::Result<()> {
        let shown = &mut *self.0.borrow_mut();
        shown.exchanges.clear();
        shown.printed.clear();
        Ok(())
    }

    fn ask(&mut self, question: &Question<'_>) -> io::Result<Option<String>> {
        let answer = self.0.borrow_mut().answers.pop_front();
        match &answer {
            Some(answer) => self.hear(question, answer),
            None => self.0.borrow_mut().question = Some(described(question)),
        }
        Ok(answer)
    }

    fn event(&mut self, event: &Event<'_>) {
        if let Event::Warning { text, hint, file, line, .. } = event {
            let hint = hint.map_or(String::new(), |hint| format!("; {hint}"));
            self.0.borrow_mut().warnings.push(format!("{text}{hint} ({file}, line {line})"));
        }
    }
}
