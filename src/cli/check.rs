//! `tablescript check`

use super::failure::{FAILED, Failure, Outcome};
use super::files::{self, Paths};
use super::formats::json::Object;
use super::options::EngineOptions;
use super::terminal::{Console, severity_name};
use super::text::counted;
use clap::{Args, ValueEnum};
use std::path::PathBuf;
use tablescript::{Message, Severity};

pub const EXAMPLES: &str = "\
Examples:
  tablescript check swamp.md              Find gaps, overlaps, unknown names and more
  tablescript check --strict campaign/    Check a folder, and fail on warnings too";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    paths: Paths,

    /// Exit with code 1 for warnings as well as errors
    #[arg(long)]
    strict: bool,

    /// How to write what is found
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn main(arguments: Arguments, console: &Console) -> Outcome {
    let files: Vec<PathBuf> = files::expand(&arguments.paths.all())?;
    let messages: Vec<Message> = EngineOptions::default().engine(console).check(&files);
    let errors: usize = messages.iter().filter(|message| message.severity == Severity::Error).count();
    let warnings: usize = messages.len() - errors;
    let checked: String = counted(files.len(), "file");
    match arguments.format {
        Format::Json => messages.iter().try_for_each(|message| console.write(&json(message)))?,
        Format::Text if messages.is_empty() => console.tip(&format!("Checked {checked}: nothing is wrong.")),
        Format::Text => {
            console.messages(&messages);
            console.tip(&format!(
                "\nChecked {checked}: {}, {}.",
                counted(errors, "error"),
                counted(warnings, "warning")
            ));
        }
    }
    if errors > 0 || (arguments.strict && warnings > 0) { Err(Failure::Exit(FAILED)) } else { Ok(()) }
}

fn json(message: &Message) -> String {
    let mut object = Object::default();
    object.field("severity", severity_name(message.severity));
    object.field("code", message.code);
    object.field("message", message.text.as_str());
    object.field("file", message.file.as_deref());
    object.field("line", message.line);
    object.field("column", message.column);
    object.line()
}
