//! Datasworn 0.0.10 and 0.1.0: the oracles of Ironsworn and Starforged.

mod rolls;

use crate::diagnostic::{Diagnostic, excerpt};
use crate::formats::Document;
use crate::formats::data::tree::Node;
use crate::formats::data::without_tables;
use crate::formats::document::Deferred;
use crate::formats::foundry::formula;
use crate::printed::cell::inline;
use crate::printed::grid::Grid;
use crate::printed::interpret::context::{Context, Title};
use crate::printed::interpret::{Part, names};
use crate::printed::notation::keys::KeyRange;
use crate::printed::table::{Cell, KeyColumn, Keys, Kind, Line, Modifiers, PrintedTable, unreadable};
use crate::source::{SourceFile, Span, slug};
use rolls::Rolls;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const TEXTS: [&str; 3] = ["text", "text2", "text3"];
/// The keys that are no part of an id.
const HOLDERS: [&str; 5] = ["oracles", "contents", "collections", "options", "table"];
/// How many of an id's parts make names.
const MAX_HEADINGS: usize = 8;

struct Oracle {
    node: Node,
    /// The same in either version.
    id: String,
    /// One that is its alone in the file.
    name: Rc<str>,
}

/// Those of one file.
struct Oracles {
    all: Vec<Oracle>,
    by_id: FxHashMap<String, usize>,
}

/// `None` if it is some other kind of file.
pub(in crate::formats) fn read(file: &SourceFile, root: &Node) -> Option<Document> {
    let mut found = Vec::new();
    let package = root.get("_id").or(root.get("ruleset")).map_or("", Node::text);
    let is_declared = root.get("datasworn_version").is_some()
        || (root.get("oracles").is_some() && file.text.contains("oracle_type"));
    find(root, is_declared, &mut vec![package.to_owned()], &mut found);
    if found.is_empty() {
        return is_declared.then(|| without_tables(file));
    }
    let mut titles: FxHashMap<&str, Rc<Title>> = FxHashMap::default();
    let mut parts = Vec::new();
    for (node, id) in &found {
        let mut words = id.rsplit(['/', '.']).take(MAX_HEADINGS);
        let own = words.next().map(|word| Rc::new(Title::new(word)));
        let above = words.map(|word| titles.entry(word).or_insert_with(|| Rc::new(Title::new(word))).clone());
        let context = Context {
            headings: own.into_iter().chain(above).collect(),
            block_ids: vec![id.clone()],
            ..Context::default()
        };
        parts.push(Part::new(Grid::part(node.span, Line::blank(node.span, 1), Vec::new()), context));
    }
    let outlines = names::assign(&parts, file);
    let mut holders: FxHashMap<&str, usize> = FxHashMap::default();
    outlines
        .iter()
        .flat_map(|outline| &outline.names)
        .for_each(|name| *holders.entry(name).or_default() += 1);
    let oracles = found.into_iter().zip(&outlines).map(|((node, id), outline)| {
        let name =
            outline.names.iter().rev().find(|name| holders[&***name] == 1).unwrap_or(&outline.names[0]);
        Oracle { node, id, name: name.clone() }
    });
    let all: Vec<Oracle> = oracles.collect();
    let by_id = all.iter().enumerate().map(|(index, oracle)| (oracle.id.clone(), index)).collect();
    let oracles = Rc::new(Oracles { all, by_id });
    let tables = (0..outlines.len()).map(|index| {
        let oracles = oracles.clone();
        Deferred::new(move |_| table(&oracles.all[index], &oracles))
    });
    Some(Document { yields_names: true, ..Document::of_deferred(outlines, tables) })
}

/// The files that authors write leave out ids and dice. An id is then the keys that lead to the table.
fn find(node: &Node, is_declared: bool, path: &mut Vec<String>, found: &mut Vec<(Node, String)>) {
    if let Some(first) = node["rows"].items().first() {
        let id = node["_id"].as_str();
        let has_dice = node.get("dice").is_some();
        let is_whole = has_dice && id.is_some_and(|id| id.contains('/')) && first.get("text").is_some();
        if is_whole
            || (is_declared && (has_dice || node.get("oracle_type").is_some() || first.get("text").is_some()))
        {
            return found.push((node.clone(), id.map_or_else(|| path.join("/"), bare_id)));
        }
    }
    let items = node.items().iter().enumerate().map(|(index, item)| (None, index, item));
    for (key, index, inner) in
        items.chain(node.entries().iter().map(|entry| (Some(&entry.key), 0, &entry.node)))
    {
        if inner.is_list() || inner.is_map() {
            let is_named = is_declared && key.is_none_or(|key| !HOLDERS.contains(&key.as_str()));
            path.extend(is_named.then(|| key.map_or_else(|| index.to_string(), |key| excerpt(key))));
            find(inner, is_declared, path, found);
            path.truncate(path.len() - usize::from(is_named));
        }
    }
}

/// Without the `oracle_rollable:` of 0.1.0, or the `/oracles` of 0.0.10.
fn bare_id(id: &str) -> String {
    id.split_once(':').map_or_else(|| id.replacen("/oracles/", "/", 1), |(_, path)| path.to_owned())
}

impl Oracle {
    fn rows(&self) -> &[Node] {
        self.node["rows"].items()
    }

    fn dice(&self) -> &str {
        self.node.get("dice").map_or("1d100", Node::text)
    }

    /// How many of `TEXTS` it gives.
    fn width(&self) -> usize {
        TEXTS
            .iter()
            .rposition(|key| self.rows().iter().any(|row| !row[key].text().is_empty()))
            .map_or(1, |last| last + 1)
    }
}

/// `None` for a row that is never rolled.
fn bounds(row: &Node) -> Result<Option<(i64, i64)>, Diagnostic> {
    let ends = row.get("roll").unwrap_or(row);
    if ends.is_null() || (ends.is_map() && ends["min"].is_null() && ends["max"].is_null()) {
        return Ok(None);
    }
    ends["min"].whole().zip(ends["max"].whole()).map(Some).ok_or_else(|| {
        unreadable("this row has no `min` and `max` that are whole numbers", row.span)
            .hint("write both, or `null` for a row that is never rolled")
    })
}

fn table(oracle: &Oracle, oracles: &Oracles) -> PrintedTable {
    let (span, width) = (oracle.node.span, oracle.width());
    let mut columns = vec!["Roll".to_owned()];
    for (key, usual) in TEXTS.into_iter().zip(["Result", "Details", "More"]).take(width) {
        let is_free =
            |label: &&str| !slug(label).is_empty() && columns.iter().all(|other| slug(other) != slug(label));
        columns.push(
            [oracle.node["column_labels"][key].text(), usual]
                .into_iter()
                .find(is_free)
                .unwrap_or(key)
                .to_owned(),
        );
    }
    let (kind, rows) = rows(oracle, oracles).unwrap_or_else(|fault| (Kind::Unreadable(fault), Vec::new()));
    PrintedTable {
        span,
        kind,
        columns,
        results: (1..=width).collect(),
        rows,
        warnings: Vec::new(),
        as_printed: None,
    }
}

fn rows(oracle: &Oracle, oracles: &Oracles) -> Result<(Kind, Vec<Line>), Diagnostic> {
    let (span, width) = (oracle.node["dice"].span.or(oracle.node.span), oracle.width());
    let dice = formula::parse(oracle.dice()).ok_or_else(|| bad_dice(oracle.dice(), span))?.to_string();
    let (mut keys, mut lines, mut rolls) = (Vec::new(), Vec::new(), Rolls::new(oracle, oracles));
    for row in oracle.rows() {
        let bounds = bounds(row)?;
        let key = match bounds {
            Some((low, high)) if low == high => low.to_string(),
            Some((low, high)) => format!("{low}-{high}"),
            None => "-".to_owned(),
        };
        let ranges =
            bounds.into_iter().map(|(low, high)| KeyRange { low: Some(low), high: Some(high) }).collect();
        keys.push(Keys { span: row.span, ranges });
        let texts = TEXTS[..width].iter().map(|key| rolls.cell(row, key));
        lines.push(Line {
            span: row.span,
            fields: [Cell::plain(row.span, &key)].into_iter().chain(texts).collect(),
        });
    }
    if keys.iter().all(|keys| keys.ranges.is_empty()) {
        return Err(
            unreadable("no row of this table has a roll", span).hint("give each row a `min` and a `max`")
        );
    }
    let (name, die, total) = ("Roll".to_owned(), oracle.dice().to_owned(), dice.clone());
    let column = KeyColumn {
        name,
        die,
        dice,
        total,
        parameters: Vec::new(),
        modifiers: Modifiers::Unmentioned,
        span,
        keys,
    };
    Ok((Kind::Dice(vec![column]), lines))
}

fn bad_dice(dice: &str, span: Span) -> Diagnostic {
    unreadable(format!("`{}` cannot be read as dice", excerpt(dice)), span)
        .hint("write dice such as `1d100` or `1d6+2`")
}

fn without_markdown(text: &str) -> String {
    if !text.contains('\n') {
        return inline::plain(text);
    }
    text.lines().map(inline::plain).filter(|line| !line.is_empty()).collect::<Vec<String>>().join("\n")
}
