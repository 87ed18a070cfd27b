//! Inspiration Pad Pro. Its variables, decks and arguments are kept in the memory.

mod calls;
mod file;
mod keys;
mod scan;
mod sums;
mod tables;
mod text;

use super::code::{self, either, recall, remember};
use super::lists::{self, Gives, List, Names};
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::{Depth, Document, IF_FOUND, Reader};
use crate::source::{SourceFile, Span};
use crate::syntax::ast::{Ident, Statement};
use file::{Contents, Line};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::Cell;
use std::hash::BuildHasher;
use tables::DIRECTORY;
use text::{Place, variable_key};

pub(in crate::formats) const READER: Reader = Reader::new(&["ipt", "rdm"], read);
pub(in crate::formats) const IN_TEXT: Reader =
    Reader { is_general: true, detect, ..Reader::new(&["txt"], read) };

/// Gives its file's mark.
const SETUP: &str = "_setup";
/// Gives a function from the name of a variable that is not set to its value.
const UNSET: &str = "_unset";
/// The memory's key for a used file that was not found.
const LACKING: &str = "\"?\"";

/// The program gives these values that we cannot.
const BUILT_IN: [&str; 10] = [
    "app",
    "builddate",
    "date",
    "docpath",
    "formatting",
    "fullpath",
    "hostlanguage",
    "rep",
    "self",
    "version",
];

/// What the rows of one file need to know of it.
struct Known {
    /// Each table's name, by its title in small letters.
    names: FxHashMap<String, String>,
    /// What follows the first word of each title.
    endings: FxHashSet<String>,
    /// Those that the file does not set itself.
    built_in: Vec<&'static str>,
    /// The table in hand may call one in another file.
    reaches_out: Cell<bool>,
}

impl Known {
    fn new(file: &SourceFile, contents: &Contents) -> Known {
        let (mut names, lower) = (Names::default(), file.text.to_lowercase());
        let is_set =
            |name: &str| ["=", " =", " {"].iter().any(|mark| lower.contains(&format!("{name}{mark}")));
        Known {
            names: contents
                .tables
                .iter()
                .map(|(key, table)| (key.clone(), names.give(&table.title)))
                .collect(),
            endings: contents
                .tables
                .keys()
                .filter_map(|title| Some(title.split_once(' ')?.1.to_owned()))
                .collect(),
            built_in: BUILT_IN.into_iter().filter(|name| !is_set(name)).collect(),
            reaches_out: Cell::new(false),
        }
    }

    fn place(&self, span: Span) -> Place<'_> {
        Place { known: self, span, row: None, depth: 0 }
    }
}

/// `Table:` is also how people title a plain list, so it takes a call, a command or a weight as well.
fn detect(file: &SourceFile) -> bool {
    const COMMANDS: [&str; 9] =
        ["use", "set", "define", "prompt", "shuffle", "endtable", "maxreps", "default", "type"];
    let lines = || file.text.lines().map(str::trim).filter(|line| !file::is_skipped(line));
    let is_table = |line: &str| file::command(line).0 == "table";
    let has_call = |line: &str| ["[@", "[|", "[when]"].iter().any(|mark| line.contains(mark));
    let is_setting =
        |line: &str| COMMANDS.iter().chain(&file::IGNORED).any(|word| *word == file::command(line).0);
    let is_sign = |line: &str| {
        let (word, rest) = file::command(line);
        COMMANDS.contains(&&*word)
            || (word == "roll" && crate::dice::parse(rest).is_ok())
            || line.contains("[!")
            || line.contains("[#")
            || keys::numbered(line).is_some_and(|(.., text)| line[..line.len() - text.len()].ends_with(':'))
    };
    match lines().find(|line| !is_setting(line)) {
        Some(first) if is_table(first) => lines().any(|line| has_call(line) || is_sign(line)),
        _ => lines().any(has_call) && lines().any(is_table),
    }
}

fn read(file: &SourceFile, _: Depth) -> Document {
    let contents = file::read(file);
    if contents.tables.is_empty() && contents.uses.is_empty() && contents.settings.is_empty() {
        let error = Diagnostic::error(format!("`{}` has no tables", file.name)).code(Code::File);
        return Document::of_tables(Err(error.hint("start each with a line such as `Table: Weather`")));
    }
    let known = Known::new(file, &contents);
    let (mut all, hidden): (Vec<List>, Vec<Vec<List>>) =
        contents.tables.iter().map(|(key, table)| tables::lists(table, &known.names[key], &known)).unzip();
    all.extend(hidden.into_iter().flatten());
    // It tells files apart without showing their paths in a shared page.
    let mark = code::text(&format!("{:x}", FxBuildHasher.hash_one(&file.text) as u32));
    let (setup, start) = (setup(&contents, &known, &mark), file.span(0..0));
    let fault = setup.as_ref().err().cloned();
    all.push(List::hidden(DIRECTORY, start, directory(&contents, &known, &mark)));
    let mut settings =
        List::hidden(SETUP, contents.settings.first().map_or(start, |(_, line)| line.span), String::new());
    settings.rows[0].gives = setup.map_or_else(Gives::Refused, Gives::Code);
    all.push(settings);
    all.push(List::hidden(UNSET, start, unset()));
    let mut document = lists::document(all, Some(&code::call(SETUP)));
    document.default_table = (!contents.tables.is_empty()).then_some(0);
    document.statements =
        contents.uses.iter().enumerate().flat_map(|(index, line)| imports(index, line)).collect();
    document.faults.extend(fault.map(Diagnostic::into_warning));
    document.faults.extend(contents.strays.first().map(|&span| {
        Diagnostic::warning(Code::Unreached, "this line is in no table, so it never comes up")
            .at(span)
            .hint("put a `Table:` line above it, or `//` before it")
    }));
    document
}

fn prefix(index: usize) -> String {
    format!("_used{index}")
}

/// One for its tables, and one to reach the hidden lists that every such file has.
fn imports(index: usize, line: &Line) -> [Statement; 2] {
    let path = scan::unquoted(&line.text).unwrap_or(&line.text).replace('\\', "/");
    let path = path.trim_start_matches('/').to_owned();
    let path = if std::path::Path::new(&path).extension().is_some() { path } else { path + ".ipt" };
    let ident = |name: &str| Ident { name: name.into(), span: line.span };
    [None, Some(ident(&prefix(index)))]
        .map(|prefix| Statement::Import { prefix, path: ident(&format!("{IF_FOUND}{path}")) })
}

/// The files that are used come before this one's settings, and each is set up once.
fn setup(contents: &Contents, known: &Known, mark: &str) -> Result<String, Diagnostic> {
    let mut steps = vec![remember(mark, "true")];
    for (Line { text, .. }, position) in contents.prompts.iter().zip(1..) {
        let (label, rest) = text.split_once('{').unwrap_or((text, ""));
        let (options, default) = rest.split_once('}').unwrap_or((rest, ""));
        let value =
            if default.trim().is_empty() { options.split('|').next().unwrap_or_default() } else { default };
        for key in [variable_key(&format!("prompt{position}")), variable_key(label.trim())] {
            steps.push(remember(&key, &recall(&key, &code::text(value.trim()))));
        }
    }
    steps.extend(contents.uses.iter().enumerate().map(|(index, line)| {
        let is_lacking = format!("{}:{SETUP}() = {mark}", prefix(index));
        either(&is_lacking, &remember(LACKING, &code::text(&line.text)), "\"\"")
    }));
    steps.extend(Some(tables::settings(contents.settings.iter(), known)?).filter(|code| !code.is_empty()));
    Ok(format!("({}; {mark})", either(&recall(mark, "false"), "\"\"", &steps.join("; "))))
}

/// It is blank, unless a file that might have set it is missing.
fn unset() -> String {
    let [start, middle, end] =
        ["the variable `", "` is not set here, and `Use: ", "` finds no other file"].map(code::text);
    let message = code::joined(vec![start, "_name".into(), middle, "_file".into(), end]);
    let value = either("_file = \"\"", "\"\"", &format!("core:error({message})"));
    format!("(_name) :> (_file := {}; {value})", recall(LACKING, "\"\""))
}

fn directory(contents: &Contents, known: &Known, mark: &str) -> String {
    let own = contents.tables.keys().map(|title| {
        format!("(_title = {}) : {}() ", code::text(title), tables::handle(&known.names[title]))
    });
    let used =
        code::vector((0..contents.uses.len()).rev().map(|index| format!("{}:{DIRECTORY}()", prefix(index))));
    let step = either("core:type-of(_so-far) = \"function\"", "_so-far", "_next(_title, _so-far)");
    format!(
        "(_title, _tried) :> (({mark} in _tried) : _tried {}( ) : core:fold(_tried <:: {mark}, (_so-far, _next) :> {step}, {used}))",
        own.collect::<String>()
    )
}
