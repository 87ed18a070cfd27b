//! A player and a disk, both in memory.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use tablescript::{DieAction, Engine, Error, Event, Host, Loader};

/// Turns a hang into a failure.
const MAX_STEPS: u64 = 400_000_000;

/// Clones share their state, so a test keeps one and hands others to the engine.
#[derive(Clone, Default)]
pub struct World(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    screen: String,
    answers: VecDeque<String>,
    events: Vec<String>,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl World {
    /// A seeded engine that lives in this world.
    pub fn engine(&self) -> Engine {
        let mut engine = Engine::new();
        engine.set_seed("tests");
        engine.set_max_steps(Some(MAX_STEPS));
        engine.set_host(self.clone());
        engine.set_loader(self.clone());
        engine
    }

    pub fn save(&self, path: &str, contents: impl Into<Vec<u8>>) {
        self.0.borrow_mut().files.insert(path.into(), contents.into());
    }

    pub fn will_type(&self, answer: &str) {
        self.0.borrow_mut().answers.push_back(answer.to_owned());
    }

    pub fn unused_answers(&self) -> usize {
        self.0.borrow().answers.len()
    }

    /// What has been printed, prompted and typed since the last call.
    pub fn take_screen(&self) -> String {
        std::mem::take(&mut self.0.borrow_mut().screen)
    }

    /// A line for each event since the last call.
    pub fn take_events(&self) -> Vec<String> {
        std::mem::take(&mut self.0.borrow_mut().events)
    }
}

impl Host for World {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.0.borrow_mut().screen.push_str(text);
        Ok(())
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        let mut state = self.0.borrow_mut();
        let answer = state.answers.pop_front();
        state.screen += &format!("{prompt}{}\n", answer.as_deref().unwrap_or_default());
        Ok(answer)
    }

    fn event(&mut self, event: &Event<'_>) {
        let line = match *event {
            Event::Die { action, die, face, exploded, depth, .. } => {
                let verb = match action {
                    DieAction::Roll => "roll",
                    DieAction::Reroll => "reroll",
                    DieAction::Drop => "drop",
                };
                format!("{}{verb} {die} {face}{}", "  ".repeat(depth), if exploded { "!" } else { "" })
            }
            Event::Table { name, total, row, text, file, line, depth, .. } => {
                let name = name.unwrap_or("unnamed");
                format!("{}{name} {total} row {row} {text} at {file}:{line}", "  ".repeat(depth))
            }
            _ => format!("{event:?}"),
        };
        self.0.borrow_mut().events.push(line);
    }
}

impl Loader for World {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.identify(path);
        self.0.borrow().files.get(&path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// An entry's result in source form, or `""` if it has none.
pub fn result_of(engine: &mut Engine, entry: &str) -> Result<String, Error> {
    Ok(engine.eval(entry)?.map(|value| format!("{value:?}")).unwrap_or_default())
}

/// A report without the source that it quotes, so that a test cannot match its own input.
pub fn own_words(report: &str) -> String {
    let is_quote =
        |line: &&str| line.split_once('│').is_some_and(|(margin, _)| margin.trim().parse::<usize>().is_ok());
    report.lines().filter(|line| !is_quote(line)).collect::<Vec<&str>>().join("\n")
}
