//! The command line: a module for each command, and what they share.

// Each module imports only from those in the groups above it.
mod failure;
mod formats;

mod entry;
mod terminal;
mod user_file;

mod campaign;
mod options;
mod words;

mod check;
mod completions;
mod export;
mod fill;
mod list;
mod odds;
mod roller;
mod run;
mod share;

mod repl;

mod roll;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use failure::{Failure, Outcome};
use std::ffi::OsString;
use tablescript::Encoding;
use terminal::{Console, When};
use words::argv;

const EXAMPLES: &str = "\
Examples:
  tablescript roll 3d6+1                 Roll dice
  tablescript roll swamp.md encounters   Roll a table in a file
  tablescript odds 2d20h                 Show the chance of each result
  tablescript game.tbl                   Run a script
  tablescript                            Try things out at a prompt

`tablescript COMMAND --help` says more about each command.";

/// Random tables, dice and text games, with exact odds
#[derive(Parser)]
#[command(name = "tablescript", bin_name = "tablescript", version, propagate_version = true)]
#[command(args_override_self = true, max_term_width = 100, after_help = EXAMPLES)]
#[command(override_usage = "tablescript [COMMAND] [OPTIONS]\n       tablescript FILE [ARG]...")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Use colour: always, never or auto. `-C` alone means always
    #[arg(short = 'C', long, value_name = "WHEN", global = true, display_order = 100)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "always")]
    #[arg(ignore_case = true, hide_possible_values = true)]
    color: Option<When>,

    /// How to read files that are not UTF-8, such as windows-1251 or shift_jis
    #[arg(long, value_name = "LABEL", global = true, display_order = 99)]
    encoding: Option<Encoding>,

    /// Start the output with a byte order mark, which Excel needs to show the accents in a CSV
    #[arg(long, global = true, display_order = 99)]
    bom: bool,
}

// Each is made only when it is used. A doc comment on a struct of its options would then replace its line here.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Roll dice, tables or any other expression
    #[command(after_help = roll::EXAMPLES)]
    Roll(roll::Arguments),
    /// Show the chance of every result
    #[command(after_help = odds::EXAMPLES)]
    Odds(odds::Arguments),
    /// Play a gamebook, or run a script
    #[command(after_help = run::EXAMPLES)]
    Run(run::Arguments),
    /// Fill in a page's holes, to make a handout
    #[command(after_help = fill::EXAMPLES)]
    Fill(fill::Arguments),
    /// List the tables in files
    #[command(after_help = list::EXAMPLES)]
    List(list::Arguments),
    /// Look for mistakes in files, running nothing
    #[command(after_help = check::EXAMPLES)]
    Check(check::Arguments),
    /// Write a table for Foundry VTT, or the map of a gamebook
    #[command(after_help = export::EXAMPLES)]
    Export(export::Arguments),
    /// Write a web page that rolls your tables or plays your game
    #[command(after_help = share::EXAMPLES)]
    Share(share::Arguments),
    /// Write the workbench, a web page in which to roll and edit tables
    Workbench(share::Destination),
    /// Try things out at a prompt (the default)
    #[command(after_help = roll::REPL_EXAMPLES)]
    Repl(roll::Arguments),
    /// Serve an editor, which then shows mistakes and chances as you type
    Lsp {
        /// Some editors pass this. There is no other way to talk
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that makes Tab complete these commands in your shell
    #[command(after_help = completions::EXAMPLES)]
    Completions(completions::Arguments),
}

/// Does what the command line asks, and gives the exit code.
pub fn main() -> u8 {
    let console = Console::new();
    let outcome: Outcome = parse(&console).and_then(|cli| dispatch(cli, &console));
    match outcome.and(console.flush().map_err(Failure::from)) {
        Ok(()) => 0,
        Err(failure) => {
            console.report(&failure);
            if matches!(failure, Failure::Interrupted) {
                terminal::interrupt::pass_on();
            }
            failure.exit_code()
        }
    }
}

fn parse(console: &Console) -> Outcome<Cli> {
    let grammar: clap::Command = Cli::command();
    let words: Vec<OsString> = argv::arrange(&grammar, std::env::args_os().skip(1).collect(), console)?;
    // Help and usage errors come before there is a parsed `--color` to ask.
    let color: When = argv::color(&words);
    console.set_color(color);
    let parsed = grammar.color(color.into()).no_binary_name(true).try_get_matches_from(words);
    parsed.and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches)).map_err(|error| {
        match error.print() {
            Err(fault) if !error.use_stderr() => fault.into(),
            _ => Failure::Exit(if error.use_stderr() { failure::BAD_USAGE } else { 0 }),
        }
    })
}

fn dispatch(cli: Cli, console: &Console) -> Outcome {
    console.set_color(cli.color.unwrap_or_default());
    console.set_encoding(cli.encoding.unwrap_or_default());
    if cli.bom {
        console.write("\u{feff}")?;
    }
    match cli.command {
        Command::Roll(arguments) => roll::main(arguments, console),
        Command::Odds(arguments) => odds::main(arguments, console),
        Command::Run(arguments) => run::main(arguments, console),
        Command::Fill(arguments) => fill::main(arguments, console),
        Command::List(arguments) => list::main(arguments, console),
        Command::Check(arguments) => check::main(arguments, console),
        Command::Export(arguments) => export::main(arguments, console),
        Command::Share(arguments) => share::main(arguments, console),
        Command::Workbench(destination) => share::workbench(destination, console),
        Command::Repl(arguments) => roll::repl(arguments, console),
        Command::Lsp { .. } => crate::lsp::serve()?.then_some(()).ok_or(Failure::Exit(failure::FAILED)),
        Command::Completions(arguments) => completions::main(arguments, Cli::command(), console),
    }
}
