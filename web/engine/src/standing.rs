//! How things stand at the table: the trackers, what is kept, the log, and the moves that are open.

use crate::{Session, markdown, results};
use tablescript::{OddsOptions, Value, View, editor, present};
use tablescript_web_protocol::Markup;
use tablescript_web_protocol::turn::{Kept, Move, Standing, Tracker};

const MOST_LOG_LINES: usize = 60;
const SCENE: &str = "#### ";

impl Session {
    pub(crate) fn moves(&mut self) -> Vec<Move> {
        let described = |tablescript::Move { title, file, lines, .. }| Move { title, file, lines };
        self.engine.moves().into_iter().map(described).collect()
    }

    pub(crate) fn trackers(&mut self) -> Vec<Tracker> {
        let described = |tablescript::Tracker { name, value, file, .. }| {
            let value = match value.view() {
                View::Nothing | View::Record(_) => return None,
                View::Bool(is_held) => Standing::Held(is_held),
                View::Number(_) => Standing::Number(value.to_string()),
                View::List(items) => Standing::Items(items.iter().map(Value::to_string).collect()),
                _ => Standing::Text(present::words(&value)),
            };
            Some(Tracker { name, file, value })
        };
        self.engine.trackers().into_iter().filter_map(described).collect()
    }

    /// Each name that is no page's tracker, with its value or, for a function or table, its definition.
    pub(crate) fn kept(&mut self, trackers: &[Tracker]) -> Vec<Kept> {
        let block =
            self.bench.play.campaign.lines().skip_while(|line| !line.ends_with("tablescript-kept")).skip(1);
        let names: Vec<String> = block
            .take_while(|line| !line.starts_with("```"))
            .filter_map(editor::defined_name)
            .filter(|name| trackers.iter().all(|tracker| tracker.name != *name))
            .map(str::to_owned)
            .collect();
        let described = names.into_iter().filter_map(|name| {
            let value = self.kept_as(&name)?;
            Some(Kept { lines: results::lines(&value), is_number: value.as_number().is_some(), name })
        });
        described.collect()
    }

    fn kept_as(&mut self, name: &str) -> Option<Value> {
        let definition = self.engine.kept_definition(name)?.to_owned();
        let is_value = definition.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with(":="));
        let expression =
            is_value.then(|| self.engine.prepare(&format!("({definition}\n; {name})")).ok()?).flatten();
        let odds =
            expression.and_then(|expression| self.engine.odds(&expression, OddsOptions::default()).ok());
        match odds.as_ref().map(|odds| &odds.outcomes[..]) {
            Some([only]) => Some(only.value.clone()),
            _ => Some(definition.as_str().into()),
        }
    }

    pub(crate) fn log(&self) -> Vec<Vec<Markup>> {
        let lines = self.bench.play.campaign.lines().rev().take_while(|line| !line.starts_with("```"));
        let entries =
            lines.filter_map(|line| line.strip_prefix("- ").or(line.starts_with(SCENE).then_some(line)));
        entries.take(MOST_LOG_LINES).map(markdown::nodes).collect()
    }
}
