//! `tablescript export`

use super::failure::{Failure, Outcome};
use super::options::EngineOptions;
use super::terminal::Console;
use super::words::files::{self, Operands};
use clap::{Args, ValueEnum};

pub const EXAMPLES: &str = "\
The table has exactly the odds of the expression. In Foundry, right-click a roll table and choose Import Data.

Examples:
  tablescript export --format foundry swamp.md weather > weather.json
  tablescript export --format foundry night.tbl 'beast(22)' --name 'Beasts at night' > beasts.json
  tablescript export --format mermaid book.md > map.md";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    operands: Operands,

    /// The program to write for
    #[arg(long, default_value = "foundry", ignore_case = true)]
    format: Format,

    /// What to call the table there
    #[arg(long)]
    name: Option<String>,

    /// Write one table however long it is, and not linked tables
    #[arg(long)]
    flat: bool,

    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Foundry,
    Mermaid,
}

pub fn main(arguments: Arguments, console: &Console) -> Outcome {
    const HINT: &str = "name one, as in `tablescript export --format foundry FILE NAME`";
    let mut engine = arguments.engine.engine(console);
    if let Format::Mermaid = arguments.format {
        let hint = "name a page or a folder whose sections link to one another, as in `tablescript export --format mermaid book.md`";
        let book = arguments
            .operands
            .book(&mut engine, console, true)?
            .ok_or_else(|| Failure::new("only a gamebook has a map", hint))?;
        return Ok(console.write(&engine.export_mermaid(&book))?);
    }
    let mut subjects = arguments.operands.load(&mut engine, console, |_| false)?;
    if subjects.is_empty() && !engine.files().is_empty() {
        subjects.extend(files::only_table(&engine)?);
    }
    let mut wanted = Vec::new();
    for subject in &subjects {
        wanted.extend(subject.prepare(&mut engine)?.map(|expression| (expression, subject.title())));
    }
    let [(expression, title)] = &wanted[..] else {
        return Err(Failure::usage("exactly one table can be exported at a time", HINT));
    };
    let name = arguments.name.as_ref().unwrap_or(title);
    if name.trim().is_empty() {
        return Err(Failure::usage("the table's name is empty", "give it one, as in `--name Weather`"));
    }
    let written = match arguments.flat {
        true => engine.export_foundry(expression, name).map(|json| (json, 1)),
        false => engine.export_foundry_linked(expression, name),
    };
    console.end_task(&mut engine);
    let (json, tables) = written?;
    if tables > 1 {
        console.note(&format!("This is a macro that makes {tables} linked tables. In Foundry, right-click a new macro, choose Import Data, and run it. `--flat` writes one table."));
    }
    Ok(console.write(&json)?)
}
