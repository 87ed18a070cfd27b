//! Telling files from expressions among the operands.

use super::named::{self, Named};
use super::subject::{Subject, is_file, place};
use crate::cli::failure::{Failure, Outcome, shell_word};
use crate::cli::terminal::{Console, interrupt};
use clap::{Args, ValueHint};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use tablescript::present::excerpt;
use tablescript::{Book, Engine, Format, TableInfo, Value, editor};

#[derive(Args)]
pub struct Operands {
    /// Files and folders to take tables from, and dice, table names or other expressions.
    /// FILE:LINE is the table on that line. @FILE reads more arguments from a file
    #[arg(value_name = "FILE|EXPRESSION", value_hint = ValueHint::FilePath, allow_negative_numbers = true)]
    operands: Vec<OsString>,

    /// Take tables from a file of any name, or from all the files in a folder
    #[arg(short, long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,

    /// Give a table's parameter a number or text, such as terrain=swamp, with no need for quotes
    #[arg(long = "arg", value_name = "NAME=VALUE")]
    named: Vec<Named>,
}

// The operands of a command that takes only files.
#[derive(Args)]
pub struct Paths {
    /// Files, or folders to search for them
    #[arg(value_name = "PATH", required_unless_present = "files")]
    paths: Vec<PathBuf>,

    /// The same as a PATH by itself
    #[arg(short, long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
}

impl Operands {
    /// The files and folders among the operands, which are not `entries`. If there are none, those given with `--file`.
    pub fn chief_paths(&self, entries: &[String]) -> Vec<PathBuf> {
        let others = self.operands.iter().filter(|operand| !entries.iter().any(|entry| **operand == **entry));
        let paths: Vec<PathBuf> = others.map(PathBuf::from).filter(|path| path.exists()).collect();
        if paths.is_empty() { self.files.clone() } else { paths }
    }

    /// The book, if one page or folder is all that is named. A page that also has tables to roll must be plainly a game.
    pub fn book(&self, engine: &mut Engine, console: &Console, is_asked_for: bool) -> Outcome<Option<Book>> {
        let Some(path) = Some(&self.operands)
            .filter(|all| all.len() == 1)
            .map(|all| Path::new(&all[0]))
            .filter(|path| path.exists())
        else {
            return Ok(None);
        };
        load(engine, &self.files, console)?;
        let Some(book) = interrupt::while_blocked(|| engine.book(path))? else { return Ok(None) };
        load(engine, &[path.to_owned()], console)?;
        let is_meant = is_asked_for
            || book.is_game()
            || tables(engine).iter().all(|table| table.is_incidental || table.is_data || table.is_generator);
        Ok(is_meant.then_some(book))
    }

    /// What `--arg` gives, as values.
    pub fn settings(&self, engine: &mut Engine) -> Outcome<Vec<(String, Value)>> {
        self.named.iter().map(|named| named.setting(engine)).collect()
    }

    /// Loads the files, and gives what the other operands ask for. `is_command` tells the words that the caller obeys.
    pub fn load(
        &self,
        engine: &mut Engine,
        console: &Console,
        is_command: fn(&str) -> bool,
    ) -> Outcome<Vec<Subject>> {
        let mut paths: Vec<PathBuf> = self.files.clone();
        let mut wanted: Vec<&str> = Vec::new();
        for operand in &self.operands {
            match operand.to_str() {
                Some(text) if !names_a_file(text) => wanted.push(text),
                Some(text) if let Some((path, _)) = place(text) => {
                    paths.push(path.to_owned());
                    wanted.push(text);
                }
                None if Format::of(operand).is_none() && !Path::new(operand).is_dir() => {
                    let text = format!("`{}` is not UTF-8 text", excerpt(&operand.to_string_lossy()));
                    return Err(Failure::usage(
                        text,
                        "set your terminal to UTF-8, or put the expression in a file",
                    ));
                }
                _ => paths.push(operand.into()),
            }
        }
        load(engine, &paths, console)?;
        let mut expressions: Vec<&str> = Vec::new();
        for word in wanted {
            let is_command = is_command(word) && !engine.files().is_empty();
            match !is_command && is_path_after_all(word, &expressions, engine) {
                true => load(engine, &[word.into()], console)?,
                false => expressions.push(word),
            }
        }
        refuse_split_sum(&expressions)?;
        if expressions.iter().any(|text| text.trim().is_empty()) {
            let hint = "give dice, such as `3d6`, or a table's name";
            return Err(Failure::new("one of the expressions is empty", hint));
        }
        let subjects = expressions.into_iter().map(|text| Subject::of(text, engine));
        let mut subjects = subjects.collect::<Outcome<Vec<Subject>>>()?;
        named::apply(&self.named, &mut subjects, engine).map(|()| subjects)
    }
}

/// Whether a word that could be an expression is a folder, a file of any name or a missing one, and means nothing else.
fn is_path_after_all(word: &str, earlier: &[&str], engine: &mut Engine) -> bool {
    let is_missing_file = Format::of(word).is_some() && !word.contains(['(', '"', '{', ' ']);
    if !(is_missing_file || Path::new(word).exists()) || word.starts_with(':') {
        return false;
    }
    let name = word.split('.').next().unwrap_or(word);
    if engine.definition(name).is_some()
        || earlier.iter().any(|entry| editor::defined_name(entry) == Some(name))
    {
        return false;
    }
    // A library function that needs arguments, such as `data` or `rows`, cannot be rolled.
    let needs_arguments = |usage: &str| {
        let first = usage.split([',', ')']).next().unwrap_or(usage);
        first.contains('(') && !first.ends_with(['(', '…']) && !first.contains('=')
    };
    let is_bare_function =
        editor::library().iter().any(|doc| doc.name == word && needs_arguments(&doc.usage));
    is_bare_function || engine.prepare(word).is_err()
}

/// `2d6 -1` without quotes is two expressions, and the dice would silently lose their modifier.
fn refuse_split_sum(expressions: &[&str]) -> Outcome {
    let is_fragment = |text: &&str| -> bool {
        text.strip_prefix(['+', '-', '/']).is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()))
    };
    match expressions.iter().skip(1).copied().find(is_fragment) {
        Some(fragment) => Err(Failure::new(
            format!("`{}` stands alone, as a space ends an expression here", excerpt(fragment)),
            format!("put quotes round the whole: {}", shell_word(&excerpt(&expressions.join(" ")))),
        )),
        None => Ok(()),
    }
}

impl Paths {
    pub fn all(self) -> Vec<PathBuf> {
        [self.paths, self.files].concat()
    }
}

/// Takes the definitions from files and folders.
pub fn load(engine: &mut Engine, paths: &[PathBuf], console: &Console) -> Outcome {
    if paths.is_empty() {
        return Ok(());
    }
    let loaded = interrupt::while_blocked(|| engine.load_files(paths));
    console.messages(&engine.take_warnings());
    Ok(loaded?)
}

/// This reads every table in full, which takes a while in a large folder.
pub fn tables(engine: &Engine) -> Vec<TableInfo> {
    interrupt::while_blocked(|| engine.tables())
}

/// The table meant when files are named but nothing to roll, unless there are several to choose from.
pub fn only_table(engine: &Engine) -> Outcome<Option<Subject>> {
    let mut tables = tables(engine);
    let has_lists = tables.iter().any(|table| table.is_incidental);
    let has_tables = tables.iter().any(|table| !table.is_incidental && !table.is_generator && !table.is_data);
    tables.retain(|table| !(table.is_incidental || (has_tables && table.is_generator)));
    let (data, rollable): (Vec<TableInfo>, Vec<TableInfo>) =
        tables.into_iter().partition(|table| table.is_data);
    match (rollable.as_slice(), data.as_slice()) {
        // Rolling a lone table of data explains why it cannot be rolled.
        ([only], _) | ([], [only]) => Ok(Some(Subject::Table(only.clone().into()))),
        (all, _)
            if let Some(first) = all.iter().find(|table| table.is_default)
                && all.iter().all(|table| table.file == first.file) =>
        {
            Ok(Some(Subject::Table(first.clone().into())))
        }
        ([], []) if has_lists => Err(Failure::new(
            "the files given have only lists with no die, which are rolled only by name",
            "`tablescript list --all FILE` shows the names",
        )),
        ([], []) => Err(Failure::new(
            "there is no table to roll in the files given",
            "put an expression after the file's name, or run a script with `tablescript run FILE`",
        )),
        ([], _) => Err(Failure::new(
            "the files given have only tables of data, which cannot be rolled",
            "`tablescript list --all FILE` says why",
        )),
        _ => Ok(None),
    }
}

/// Whether an operand is a file, `FILE:LINE` or `FOLDER/`, rather than an expression or a REPL command.
pub fn names_a_file(operand: &str) -> bool {
    let path = Path::new(operand);
    let is_folder = || operand.ends_with(std::path::is_separator) && path.is_dir();
    !operand.starts_with(':') && (is_file(path) || place(operand).is_some() || is_folder())
}
