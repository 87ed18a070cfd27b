//! Telling files from expressions among the operands, and finding the files in folders.

use super::failure::{Failure, Outcome};
use super::terminal::Console;
use super::text::{excerpt, one_line};
use clap::{Args, ValueHint};
use std::collections::HashSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use tablescript::{Engine, Expression, TableInfo};
use walkdir::{DirEntry, WalkDir};

const EXTENSIONS: [&str; 5] = ["md", "tbl", "dct", "csv", "tsv"];

#[derive(Args)]
pub struct Operands {
    /// Files to take tables from (.md, .tbl, .dct, .csv, .tsv), and dice, table names or other expressions.
    /// FILE:LINE is the table on that line. @FILE reads more arguments from a file
    #[arg(value_name = "FILE|EXPRESSION", value_hint = ValueHint::FilePath, allow_negative_numbers = true)]
    operands: Vec<OsString>,

    /// Take tables from a file of any name, or from all the files in a folder
    #[arg(short, long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
}

/// The operands of a command that takes only files.
#[derive(Args)]
pub struct Paths {
    /// Files, or folders to search for .md, .tbl, .dct, .csv and .tsv files
    #[arg(value_name = "PATH", required_unless_present = "files")]
    paths: Vec<PathBuf>,

    /// The same as a PATH by itself
    #[arg(short, long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
}

/// Something to roll.
pub enum Subject {
    Entry(String),
    Table(TableInfo),
}

impl Subject {
    pub fn title(&self) -> String {
        match self {
            Subject::Entry(entry) => one_line(entry),
            Subject::Table(table) => table.name.clone(),
        }
    }

    /// There is no expression in an entry that only defines something.
    pub fn prepare(&self, engine: &mut Engine) -> Outcome<Option<Expression>> {
        Ok(match self {
            Subject::Entry(entry) => engine.prepare(entry)?,
            Subject::Table(table) => Some(engine.prepare_table(table)?),
        })
    }
}

impl Operands {
    /// Loads the files, and gives what the other operands ask for.
    pub fn load(&self, engine: &mut Engine, console: &Console) -> Outcome<Vec<Subject>> {
        let mut paths: Vec<PathBuf> = self.files.clone();
        let mut wanted: Vec<&str> = Vec::new();
        for operand in &self.operands {
            match operand.to_str() {
                Some(text) if !names_a_file(text) => wanted.push(text),
                Some(text) if let Some((path, _)) = place(text) => {
                    paths.push(path.to_owned());
                    wanted.push(text);
                }
                None if !has_known_extension(Path::new(operand)) => {
                    let text = format!("`{}` is not UTF-8 text", excerpt(&operand.to_string_lossy()));
                    return Err(Failure::usage(
                        text,
                        "set your terminal to UTF-8, or put the expression in a file",
                    ));
                }
                _ => paths.push(operand.into()),
            }
        }
        refuse_split_sum(&wanted)?;
        load(engine, &paths, console)?;
        let subject = |text: &str| -> Outcome<Subject> {
            match place(text) {
                Some((path, line)) => Ok(Subject::Table(engine.table_at(path, line)?)),
                None if text.trim().is_empty() => Err(Failure::new(
                    "one of the expressions is empty",
                    "give dice, such as `3d6`, or a table's name",
                )),
                None => Ok(Subject::Entry(text.to_owned())),
            }
        };
        wanted.into_iter().map(subject).collect()
    }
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
    let loaded = engine.load_files(expand(paths)?);
    console.messages(&engine.take_warnings());
    Ok(loaded?)
}

/// The paths, with each folder replaced by the files in it.
pub fn expand(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> = Vec::new();
    for path in paths {
        if path.is_dir() { files.extend(files_in(path)?) } else { files.push(path.clone()) }
    }
    Ok(files)
}

fn files_in(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut seen: HashSet<PathBuf> = HashSet::new();
    let is_wanted = |entry: &DirEntry| -> bool {
        let is_hidden: bool = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        // Links can lead to one folder by countless routes.
        !is_hidden
            && (!entry.file_type().is_dir()
                || entry.path().canonicalize().is_ok_and(|real| seen.insert(real)))
    };
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by(|left, right| left.file_name().cmp(right.file_name()));
    let mut files: Vec<PathBuf> = Vec::new();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && has_known_extension(entry.path()) => {
                files.push(entry.into_path())
            }
            Ok(_) => {}
            Err(error) => {
                let path: &Path = error.path().unwrap_or(folder);
                let is_stray_link: bool = path.is_symlink() && !path.exists() && !has_known_extension(path);
                if let Some(cause) = error.io_error().filter(|_| !is_stray_link) {
                    return Err(Failure::new(
                        format!("cannot read `{}`: {}", path.display(), why(cause)),
                        "",
                    ));
                }
            }
        }
    }
    if files.is_empty() {
        let hint = format!("only files whose names end in `.{}` are read", EXTENSIONS.join("`, `."));
        return Err(Failure::new(format!("the folder `{}` has no files of tables", folder.display()), hint));
    }
    Ok(files)
}

/// The table meant when files are named but nothing to roll, unless there are several to choose from.
pub fn only_table(engine: &Engine) -> Outcome<Option<Subject>> {
    let (data, rollable): (Vec<TableInfo>, Vec<TableInfo>) =
        engine.tables().into_iter().partition(|table| table.is_data);
    match (rollable.as_slice(), data.as_slice()) {
        // Rolling a lone table of data explains why it cannot be rolled.
        ([only], _) | ([], [only]) => Ok(Some(Subject::Table(only.clone()))),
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

pub fn has_known_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Whether an operand is a file, `FILE:LINE` or `FOLDER/`, rather than an expression or a REPL command.
pub fn names_a_file(operand: &str) -> bool {
    let path = Path::new(operand);
    let is_folder = || operand.ends_with(std::path::is_separator) && path.is_dir();
    !operand.starts_with(':') && (has_known_extension(path) || place(operand).is_some() || is_folder())
}

/// The parts of `FILE:LINE`.
pub fn place(operand: &str) -> Option<(&Path, usize)> {
    let (path, line) = operand.rsplit_once(':')?;
    Some((Path::new(path), line.parse().ok()?)).filter(|(path, _)| has_known_extension(path))
}

/// What is wrong with a file, in plain words.
pub fn why(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        io::ErrorKind::PermissionDenied => "you do not have permission".to_owned(),
        _ => error.to_string(),
    }
}

/// The word as it must be typed in a shell.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), String::from)
}
