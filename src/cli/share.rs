//! `tablescript share` and `tablescript workbench`

use super::failure::{Failure, Outcome, name_of};
use super::options::EngineOptions;
use super::terminal::Console;
use super::user_file::write;
use super::words::Subject;
use super::words::files::Operands;
use clap::Args;
use std::path::{Path, PathBuf};
use tablescript::present::visible;
use tablescript::{Engine, Format};

const SHARE: &str = include_str!(concat!(env!("OUT_DIR"), "/share.html"));
const WORKBENCH: &str = include_str!(concat!(env!("OUT_DIR"), "/workbench.html"));

pub const EXAMPLES: &str = "\
The page works from a file, with no network. It plays a game, fills in a page with holes, or has a
button for each table or expression.

Examples:
  tablescript share swamp.md -o swamp.html               Every table in a file
  tablescript share npcs.tbl npc 'band(3)' -o npcs.html  Only these
  tablescript share inn.md -f tables/ -o inn.html        A page, and the tables that it needs";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    operands: Operands,

    #[command(flatten)]
    destination: Destination,

    /// Roll the dice in a printed table's text, as in "2d4 wolves"
    #[arg(long)]
    roll_dice: bool,

    /// Also roll what a table's text says to, as in "roll on Weather" or "roll twice"
    #[arg(long)]
    follow: bool,
}

#[derive(Args)]
pub struct Destination {
    /// The web page to write, replacing it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

fn built(page: &'static str) -> Outcome<&'static str> {
    match page {
        "" => Err(Failure::new(
            "this tablescript was built without its web pages",
            "in its source folder, `web/build` makes one that has them",
        )),
        _ => Ok(page),
    }
}

impl Destination {
    /// A slip of the hand must not put a page in the place of a note.
    fn path(&self) -> Outcome<&Path> {
        let name = name_of(&self.output);
        let refusal = || {
            Failure::usage(
                format!("`{name}` is not the name of a web page"),
                "use a name that ends in `.html`",
            )
        };
        if matches!(Format::of(&self.output), None | Some(Format::Web)) {
            Ok(&self.output)
        } else {
            Err(refusal())
        }
    }
}

pub fn main(arguments: Arguments, console: &Console) -> Outcome {
    let (template, output) = (built(SHARE)?, arguments.destination.path()?);
    let options = EngineOptions {
        roll_dice: arguments.roll_dice,
        follow: arguments.follow,
        ..EngineOptions::default()
    };
    let mut engine = options.engine(console);
    // A book may have fences that are not code, so it is known for one before it is loaded.
    arguments.operands.book(&mut engine, console, false)?;
    let subjects = arguments.operands.load(&mut engine, console, |_| false)?;
    let entries: Vec<String> = subjects
        .into_iter()
        .map(|subject| match subject {
            Subject::Entry(entry) => entry,
            Subject::Table(table) => table.name,
        })
        .collect();
    let page = engine.share(template, &arguments.operands.chief_paths(&entries), &entries)?;
    write(output, &page.html, &engine)?;
    let name = visible(&output.display().to_string());
    if page.files.is_empty() {
        return Ok(console.write(&format!("Wrote {name}, which holds none of your files.\n"))?);
    }
    console
        .write(&format!("Wrote {name}. Anyone with the page can read these, and nothing else of yours:\n"))?;
    for line in page.lines() {
        console.write(&format!("  {}\n", visible(&line)))?;
    }
    Ok(())
}

pub fn workbench(destination: Destination, console: &Console) -> Outcome {
    write(destination.path()?, built(WORKBENCH)?, &Engine::new())?;
    console
        .tip(&format!("Wrote {}. Open it in a browser.", visible(&destination.output.display().to_string())));
    Ok(())
}
