//! A dice bot for a chat room. Each line of standard input is a message:
//!
//! ```sh
//! printf '!roll 4d6h3\n!roll loot(5)\n!odds loot(5)\n' | cargo run --example chat_bot
//! ```

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use tablescript::{DieAction, Engine, Error, Event, Host, OddsOptions};

const TABLES: &str = r#"
table loot(level = 1) :> (
  (6)     : "a handful of copper"
  (3)     : "a silver ring"
  (level) : "a humming sword"
);
"#;

/// More dice or outcomes than this would flood the room.
const MOST_SHOWN: usize = 20;

/// Collects the faces rolled, so that the room can see the dice.
#[derive(Clone, Default)]
struct DiceTray(Rc<RefCell<Vec<i64>>>);

impl Host for DiceTray {
    fn event(&mut self, event: &Event<'_>) {
        if let Event::Die { action: DieAction::Roll, face, .. } = event {
            self.0.borrow_mut().push(*face);
        }
    }
}

/// A new engine for each message, so that nobody can redefine a table for the rest of the room.
fn engine() -> Result<Engine, Error> {
    let mut engine = Engine::new();
    engine.set_max_steps(Some(1_000_000));
    engine.load_source("tables.tbl", TABLES)?;
    Ok(engine)
}

fn roll(entry: &str) -> Result<String, Error> {
    let (mut engine, tray) = (engine()?, DiceTray::default());
    engine.set_host(tray.clone());
    engine.set_tracing(true);
    Ok(match (engine.eval(entry)?, tray.0.take()) {
        (None, _) => "there is nothing to roll in that".to_owned(),
        (Some(result), faces) if faces.is_empty() || faces.len() > MOST_SHOWN => result.to_string(),
        (Some(result), faces) => format!("{result} {faces:?}"),
    })
}

fn odds(entry: &str) -> Result<String, Error> {
    let mut engine = engine()?;
    let Some(expression) = engine.prepare(entry)? else {
        return Ok("there is nothing to roll in that".to_owned());
    };
    let odds = engine.odds(&expression, OddsOptions::default())?;
    if odds.outcomes.len() > MOST_SHOWN {
        return Ok(format!("that has {} outcomes; ask something like `3d6 >= 15`", odds.outcomes.len()));
    }
    let about = if odds.samples.is_some() { "about " } else { "" };
    let results = odds.outcomes.iter().map(|chance| (chance.value.to_string(), &chance.probability));
    let errors = odds.failures.iter().map(|(error, probability)| (error.text.clone(), probability));
    let lines = results.chain(errors).map(|(what, p)| format!("{what}: {about}{:.1}%", 100.0 * p.to_f64()));
    Ok(lines.collect::<Vec<String>>().join("\n"))
}

/// The answer to a message, if it is meant for the bot.
pub fn reply(message: &str) -> Option<String> {
    let answer = match message.split_once(' ')? {
        ("!roll", entry) => roll(entry),
        ("!odds", entry) => odds(entry),
        _ => return None,
    };
    Some(answer.unwrap_or_else(|error| format!("sorry: {}", error.messages()[0].text)))
}

fn main() -> io::Result<()> {
    for message in io::stdin().lines() {
        if let Some(answer) = reply(&message?) {
            println!("{answer}");
        }
    }
    Ok(())
}
