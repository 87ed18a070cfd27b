//! Another generator's lists as printed tables, with a memory that lasts for one roll.

use super::code::{self, either, recall, remember, replace_memory};
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::Document;
use crate::number::Number;
use crate::printed::notation::typeable::typeable;
use crate::printed::{
    Cell, Content, KeyColumn, KeyRange, Keys, Kind, Line, Modifiers, Outline, Piece, PrintedTable,
};
use crate::source::{Span, slug};
use crate::syntax::MEMORY;
use rustc_hash::{FxHashMap, FxHashSet};

/// How deep one row's brackets may nest.
pub const DEEPEST: usize = 40;

/// In the memory while a roll is under way.
const OPEN: &str = "0";
/// In the memory from when a table's total starts a roll until its row takes over.
const HANDED_ON: &str = "1";

/// In the row of a list that uses the memory, code for whether no other row is waiting for it.
pub const IS_OUTERMOST: &str = "_outermost";

pub struct List {
    /// As it was written.
    pub title: String,
    /// As code calls it. One that starts with `_` is hidden.
    pub name: String,
    pub span: Span,
    pub pick: Pick,
    pub rows: Vec<Row>,
    /// It may use the memory in a way that its code does not show, such as through another file.
    pub may_remember: bool,
    pub warnings: Vec<Diagnostic>,
}

pub enum Pick {
    Equal,
    /// For each row, a number or code.
    Weighted(Vec<String>),
    /// `die` is as it was written, `total` is code, and no two `keys` overlap.
    Keyed {
        die: String,
        total: String,
        keys: Vec<Vec<KeyRange>>,
    },
    /// Its rows are only looked up. This ends "… cannot be rolled: ".
    Never(String),
    Refused(Diagnostic),
}

#[derive(Clone)]
pub struct Row {
    pub span: Span,
    pub written: String,
    pub gives: Gives,
}

#[derive(Clone)]
pub enum Gives {
    Text(String),
    Code(String),
    Refused(Diagnostic),
}

/// Gives out names that code can use, each of them once.
#[derive(Default)]
pub struct Names {
    taken: FxHashSet<String>,
    tries: FxHashMap<String, usize>,
}

impl Names {
    /// The name that a title gets unless an earlier one has it.
    pub fn usual(title: &str) -> String {
        let words = slug(title);
        if words.is_empty() { "list".to_owned() } else { typeable(words) }
    }

    pub fn give(&mut self, title: &str) -> String {
        let usual = Names::usual(title);
        let tries = self.tries.entry(usual.clone()).or_default();
        loop {
            *tries += 1;
            let name = if *tries == 1 { usual.clone() } else { format!("{usual}-{tries}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

/// The fault of something that cannot be carried over.
pub fn refusal(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error(message).code(Code::BrokenCell).at(span)
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::limit(format!("this nests deeper than the limit of {DEEPEST} levels"))
        .at(span)
        .hint("put a part of it in a list of its own")
}

impl List {
    pub fn new(title: &str, name: &str, span: Span, pick: Pick, rows: Vec<Row>) -> List {
        let (title, name) = (title.to_owned(), name.to_owned());
        List { title, name, span, pick, rows, may_remember: false, warnings: Vec::new() }
    }

    /// Code that rows share. It is never the start of a roll.
    pub fn hidden(name: &str, span: Span, code: String) -> List {
        List::new(
            "",
            name,
            span,
            Pick::Equal,
            vec![Row { span, written: "…".to_owned(), gives: Gives::Code(code) }],
        )
    }

    fn is_hidden(&self) -> bool {
        self.name.starts_with('_')
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        let picking = match &self.pick {
            Pick::Weighted(weights) => &weights[..],
            Pick::Keyed { total, .. } => std::slice::from_ref(total),
            Pick::Equal | Pick::Never(_) | Pick::Refused(_) => &[],
        };
        let rows = self
            .rows
            .iter()
            .filter_map(|row| if let Gives::Code(code) = &row.gives { Some(code) } else { None });
        picking.iter().chain(rows).flat_map(|code| code::words(code))
    }
}

/// `setup` is code that is run at the start of each roll that uses the memory.
pub fn document(lists: Vec<List>, setup: Option<&str>) -> Document {
    let remembering = remembering(&lists);
    let table = |list: List| {
        let outline = Outline {
            names: vec![list.name.as_str().into()],
            label: None,
            titles: (!list.is_hidden()).then(|| list.title.as_str().into()).into_iter().collect(),
            block_ids: Vec::new(),
            span: list.span,
            is_incidental: list.is_hidden(),
        };
        (outline, table(list, &remembering, setup.unwrap_or("\"\"")))
    };
    Document::of_tables(Ok(lists.into_iter().map(table).collect()))
}

/// The memory's name, and the name of each list that leads to it.
fn remembering(lists: &[List]) -> FxHashSet<String> {
    let mut users: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for list in lists {
        for word in list.words().chain(list.may_remember.then_some(MEMORY)).collect::<FxHashSet<&str>>() {
            users.entry(word).or_default().push(&list.name);
        }
    }
    let (mut found, mut waiting) = (FxHashSet::default(), vec![MEMORY]);
    while let Some(name) = waiting.pop() {
        if found.insert(name.to_owned()) {
            waiting.extend(users.remove(name).into_iter().flatten());
        }
    }
    found
}

/// Code that sets `_outermost`, and starts a roll if none is under way.
fn opening(setup: &str) -> String {
    let start = format!("{}; {setup}", remember(OPEN, "true"));
    format!("_outermost := not {}; {}", recall(OPEN, "false"), either("_outermost", &start, "\"\""))
}

fn table(list: List, remembering: &FxHashSet<String>, setup: &str) -> PrintedTable {
    let remembers = |code: &str| {
        !list.name.starts_with('_')
            && (list.may_remember || code::words(code).any(|word| remembering.contains(word)))
    };
    let total_opens = matches!(&list.pick, Pick::Keyed { total, .. } if remembers(total));
    let within_roll = |code: &str| {
        let start = match total_opens {
            true => format!(
                "_is-handed := {}; {}; {}",
                recall(HANDED_ON, "false"),
                either("_is-handed", &remember(HANDED_ON, "false"), "\"\""),
                opening(setup)
            ),
            false => format!("_is-handed := false; {}", opening(setup)),
        };
        let end = either("_outermost or _is-handed", &replace_memory("core:dictionary()"), "\"\"");
        format!("{start}; _result := ({code}); {end}; _result")
    };
    let result = |Row { span, written, gives }: &Row| match gives {
        Gives::Text(words) if total_opens => code_cell(*span, words, &within_roll(&code::text(words))),
        // A blank row is meant, and space at either end counts.
        Gives::Text(words) if words.is_empty() || words.trim() != words => {
            code_cell(*span, words, &code::text(words))
        }
        Gives::Text(words) => Cell::plain(*span, words),
        Gives::Code(code) if total_opens || remembers(code) => code_cell(*span, written, &within_roll(code)),
        Gives::Code(code) => code_cell(*span, written, code),
        Gives::Refused(fault) => Cell::plain(*span, written).meaning(Content::Broken(fault.clone())),
    };
    let (kind, header, firsts) = match &list.pick {
        Pick::Equal => (Kind::Equal, None, Vec::new()),
        Pick::Never(why) => (Kind::Data { keys: None, why: why.clone() }, None, Vec::new()),
        Pick::Refused(fault) => (Kind::Unreadable(fault.clone()), None, Vec::new()),
        Pick::Weighted(weights) => {
            let weight = |weight: &String| {
                Number::parse(weight).ok().flatten().map_or_else(|| code_content(weight), Content::Number)
            };
            let kind = Kind::Weighted {
                parameters: Vec::new(),
                column: 0,
                weights: weights.iter().map(weight).collect(),
            };
            (kind, Some("Weight"), weights.clone())
        }
        Pick::Keyed { die, total, keys } => {
            let handing = either("_outermost", &remember(HANDED_ON, "true"), "\"\"");
            let ranges =
                |(ranges, row): (&Vec<KeyRange>, &Row)| Keys { span: row.span, ranges: ranges[..].into() };
            let column = KeyColumn {
                name: "Roll".to_owned(),
                die: die.clone(),
                dice: total.clone(),
                total: match total_opens {
                    true => format!("({}; _total := ({total}); {handing}; _total)", opening(setup)),
                    false => total.clone(),
                },
                parameters: Vec::new(),
                modifiers: Modifiers::RolledAgain,
                span: list.span,
                keys: keys.iter().zip(&list.rows).map(ranges).collect(),
            };
            (
                Kind::Dice(vec![column]),
                Some("Roll"),
                keys.iter().map(|ranges| Vec::from_iter(ranges.iter().map(key_text)).join(", ")).collect(),
            )
        }
    };
    let line = |(index, row): (usize, &Row)| {
        Line::of(
            firsts
                .get(index)
                .map(|first| Cell::plain(row.span, first))
                .into_iter()
                .chain([result(row)])
                .collect(),
        )
    };
    PrintedTable {
        span: list.span,
        kind,
        columns: header.into_iter().chain(["Result"]).map(str::to_owned).collect(),
        results: vec![usize::from(header.is_some())],
        rows: list.rows.iter().enumerate().map(line).collect(),
        warnings: list.warnings,
        as_printed: None,
    }
}

fn key_text(range: &KeyRange) -> String {
    match (range.low, range.high) {
        (Some(low), Some(high)) if low == high => low.to_string(),
        (Some(low), Some(high)) => format!("{low}-{high}"),
        (Some(low), None) => format!("{low}+"),
        (None, Some(high)) => format!("{high} or less"),
        (None, None) => "any".to_owned(),
    }
}

fn code_content(code: &str) -> Content {
    Content::Pieces(vec![Piece::Code { code: format!("({code})"), start: 0 }])
}

fn code_cell(span: Span, written: &str, code: &str) -> Cell {
    Cell::plain(span, written).meaning(code_content(code))
}
