//! What a script prints and asks. A worker cannot wait, so a game stops at each new question, and is run again with the answer.

use serde_json::{Value as Json, json};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use tablescript::{Event, Host, Question, Wants};

const MOST_BYTES: usize = 200_000;

#[derive(Clone, Default)]
pub struct Screen(Rc<RefCell<Shown>>);

#[derive(Default)]
struct Shown {
    answers: VecDeque<String>,
    /// How many of them were taken.
    accepted: usize,
    /// What was printed before each of those, the question and the answer, since the screen was cleared.
    turns: VecDeque<Json>,
    printed: String,
    question: Option<Json>,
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

    pub fn game(&self, error: Option<String>) -> Json {
        let Shown { accepted, turns, printed, question, warnings, .. } = self.0.take();
        json!({ "accepted": accepted, "turns": turns, "printed": printed, "question": question, "warnings": warnings, "error": error })
    }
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

    fn clear_screen(&mut self) -> io::Result<()> {
        let shown = &mut *self.0.borrow_mut();
        shown.turns.clear();
        shown.printed.clear();
        Ok(())
    }

    fn ask(&mut self, question: &Question<'_>) -> io::Result<Option<String>> {
        const MOST_TURNS: usize = 200;
        let shown = &mut *self.0.borrow_mut();
        shown.accepted -= usize::from(question.is_repeat);
        let yes_or_no =
            [("y", "Yes"), ("n", "No")].map(|(answer, label)| (answer.to_owned(), label.to_owned()));
        let (wants, options) = match question.wants {
            Wants::Choice(options) => ("choice", options),
            Wants::YesOrNo => ("choice", &yes_or_no[..]),
            Wants::Number => ("number", &[][..]),
            Wants::Key => ("key", &[][..]),
            _ => ("text", &[][..]),
        };
        let Some(answer) = shown.answers.pop_front() else {
            shown.question = Some(json!({ "text": question.text, "wants": wants, "options": options }));
            return Ok(None);
        };
        let label = options.iter().find(|(typed, _)| *typed == answer).map_or(&answer, |(_, label)| label);
        shown.turns.push_back(json!({ "printed": std::mem::take(&mut shown.printed), "question": question.text, "answer": label }));
        shown.turns.drain(..shown.turns.len().saturating_sub(MOST_TURNS));
        shown.accepted += 1;
        Ok(Some(answer))
    }

    fn event(&mut self, event: &Event<'_>) {
        if let Event::Warning { text, hint, file, line, .. } = event {
            let hint = hint.map_or(String::new(), |hint| format!("; {hint}"));
            self.0.borrow_mut().warnings.push(format!("{file}:{line}: {text}{hint}"));
        }
    }
}
