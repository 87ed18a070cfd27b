//! The log as a story: what each entry came to, the player's own notes, and scenes.

use super::page::Change;
use super::undo::Turn;
use super::{Naming, Take};
use crate::code::Function;
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Error, Value};
use crate::text::markdown_text;

impl Engine {
    /// Adds a player's own Markdown to the log, as a turn, and gives it with its holes filled.
    pub fn note(&mut self, text: &str) -> Result<String, Error> {
        self.journal("note", text, Change::Log)
    }

    /// As [`Engine::note`], but it starts a heading.
    pub fn scene(&mut self, title: &str) -> Result<String, Error> {
        // Outside a line of the log, these would hide all that follows.
        self.journal("scene", title, |title| {
            Change::Scene(title.replace("%%", "%\\%").replace("<!--", "&lt;!--"))
        })
    }

    fn journal(&mut self, verb: &str, text: &str, change: fn(String) -> Change) -> Result<String, Error> {
        self.workspace.allow_it();
        let (file, mut take) =
            (self.read_entry(text.trim())?.0, Take { naming: Naming::AsTheyStand, ..Take::default() });
        let (code, faults) = self.workspace.lower_note(&file);
        if let Some(error) = faults.into_iter().find(Diagnostic::is_error) {
            return Err(self.error(error));
        }
        let filled =
            self.run_take(&code, &mut take).and_then(|filled| self.keep_any_changes(filled, &mut take))?;
        let filled = filled.map_or(String::new(), |filled| {
            filled.to_string().trim().replace('\n', "<br>").replace(char::is_control, " ")
        });
        let mut turn = Turn::new(&format!("{verb} {text}"), &self.play);
        self.note_definitions(&mut turn, &mut take);
        let line = [filled.clone()].into_iter().chain(self.asides(&take)).collect::<Vec<String>>().join(" ");
        self.change(&mut turn, change(line.trim().to_owned()));
        self.play.push(turn);
        Ok(filled)
    }

    /// What was added and what has changed, in brackets.
    fn asides(&self, take: &Take) -> Option<String> {
        let added = self.play.modifiers.iter().filter(|_| !take.added.is_empty()).cloned();
        let all: Vec<String> = added
            .chain(take.changes.iter().filter(|change| change.is_shown()).map(ToString::to_string))
            .collect();
        (!all.is_empty()).then(|| format!("({})", markdown_text(&all.join(", "))))
    }

    pub(super) fn log_entry(&mut self, turn: &mut Turn, title: &str, result: Option<&Value>, take: &Take) {
        if let Some(printed) = Some(take.printed.trim()).filter(|printed| !printed.is_empty()) {
            self.log(turn, title, &Value::from(printed).markdown());
        }
        if let Some(page) =
            result.filter(|_| take.code.as_ref().is_some_and(|code| code.name() == Function::PAGE))
        {
            let told = [in_one_line(&page.to_string())].into_iter().chain(self.asides(take));
            return self.log(turn, title, &told.collect::<Vec<String>>().join(" "));
        }
        // Paragraphs run on, so that an entry stays one line of the story.
        let told = take.story.iter().chain(result.map(|result| &result.0)).map(|part| {
            part.markdown("\n").trim().replace(" \n", "\n").replace("\n\n", " ").replace('\n', "<br>")
        });
        let told: Vec<String> = told.filter(|part| !part.is_empty()).collect();
        match (self.asides(take), told.is_empty() && result.is_none()) {
            (None, true) => {}
            (Some(changes), true) => self.change(turn, Change::Log(changes[1..changes.len() - 1].to_owned())),
            (asides, false) => {
                self.log(turn, title, &told.into_iter().chain(asides).collect::<Vec<String>>().join(" "))
            }
        }
    }
}

/// A filled page, which is Markdown already, without its front matter and with its headings in bold.
fn in_one_line(page: &str) -> String {
    let body =
        page.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n")).map_or(page, |(_, body)| body);
    let line =
        |line: &str| match line.trim_start_matches('#').strip_prefix(' ').filter(|_| line.starts_with('#')) {
            Some(heading) => format!("**{}**", heading.trim()),
            None => line.trim().replace(char::is_control, " "),
        };
    body.lines().map(line).filter(|line| !line.is_empty()).collect::<Vec<String>>().join("<br>")
}
