//! The names that tables answer to.

use super::context::{Context, Title};
use super::table::PrintedTable;
use crate::dice;
use crate::source::{SourceFile, slug};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const RESERVED: [&str; 5] = ["and", "or", "not", "true", "false"];

/// A table with what names it.
pub struct Found {
    pub table: PrintedTable,
    pub context: Context,
    /// Whether it was cut from a grid that holds others, so that only its header tells it apart.
    pub shares_grid: bool,
}

/// Puts `table-` before a slug that code would not read as a name.
pub fn typeable(name: String) -> String {
    let is_name: bool = name.starts_with(unicode_ident::is_xid_start)
        && dice::scan(&name).is_none()
        && !RESERVED.contains(&name.as_str());
    if is_name { name } else { format!("table-{name}") }
}

pub fn assign(found: Vec<Found>, file: &SourceFile, stem: &str) -> Vec<PrintedTable> {
    let file_title: Rc<Title> = Rc::new(Title::new(stem));
    let mut seen: FxHashMap<*const Title, usize> = FxHashMap::default();
    let mut names: Vec<IndexSet<String>> =
        found.iter().map(|one| names_from(&one.context, &file_title, &mut seen)).collect();
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for name in names.iter().flatten() {
        *uses.entry(name.clone()).or_default() += 1;
    }
    // A header's name yields to every other name, and is dropped if two tables could claim it.
    let labels: Vec<Option<String>> =
        found.iter().map(|one| label(one).filter(|label| !uses.contains_key(label))).collect();
    for label in labels.iter().flatten() {
        *uses.entry(label.clone()).or_default() += 1;
    }
    for ((names, label), one) in names.iter_mut().zip(labels).zip(&found) {
        names.extend(label.filter(|label| uses[label] == 1));
        if names.iter().all(|name| uses[name] > 1) {
            let by_line: String = format!("{}-line-{}", names[0], file.line(one.table.span));
            let mut name: String = by_line.clone();
            if uses.contains_key(&name) {
                name = format!("{by_line}-{}", uses.len());
            }
            uses.insert(name.clone(), 1);
            names.insert(name);
        }
    }
    let finish = |(one, names): (Found, IndexSet<String>)| -> PrintedTable {
        PrintedTable {
            names: names.into_iter().collect(),
            titles: titles(&one.context, &file_title),
            ..one.table
        }
    };
    found.into_iter().zip(names).map(finish).collect()
}

/// `seen` counts the tables so far under each title.
fn names_from(
    context: &Context,
    file_title: &Rc<Title>,
    seen: &mut FxHashMap<*const Title, usize>,
) -> IndexSet<String> {
    let mut numbered = |title: &Rc<Title>, name: &str| -> String {
        let count: &mut usize = seen.entry(Rc::as_ptr(title)).or_default();
        *count += 1;
        if *count == 1 { name.to_owned() } else { format!("{name}-{count}") }
    };
    let headings: Vec<(&Rc<Title>, String)> = context
        .headings
        .iter()
        .map(|title| (title, title_slug(title)))
        .filter(|(_, name)| !name.is_empty())
        .collect();
    let caption: Option<String> = (context.caption.as_ref().map(|title| (title, title_slug(title))))
        .filter(|(_, name)| !name.is_empty())
        .map(|(title, name)| numbered(title, &name));
    let heading: String = match headings.first() {
        Some((title, name)) => numbered(title, name),
        None => {
            let choices: [String; 3] = [title_slug(file_title), slug(&file_title.text), "table".to_owned()];
            numbered(file_title, &choices.into_iter().find(|name| !name.is_empty()).unwrap_or_default())
        }
    };
    let mut names: Vec<String> = context.ids.iter().map(|id| slug(id)).filter(|id| !id.is_empty()).collect();
    names.extend(caption.iter().chain([&heading]).cloned());
    for (mut name, skipped) in caption.map(|name| (name, 0)).into_iter().chain([(heading, 1)]) {
        for (_, above) in headings.iter().skip(skipped) {
            if *above != name {
                name = format!("{above}-{name}");
                names.push(name.clone());
            }
        }
    }
    if headings.is_empty() && !file_title.dice.is_empty() && seen.get(&Rc::as_ptr(file_title)) == Some(&1) {
        names.push(slug(&file_title.text));
    }
    names.into_iter().map(typeable).collect()
}

fn title_slug(title: &Title) -> String {
    let name: String = slug(&title.without_dice);
    if name == "table" { String::new() } else { name.strip_prefix("table-").unwrap_or(&name).to_owned() }
}

fn label(found: &Found) -> Option<String> {
    let header: &String = found.table.columns.first().filter(|_| found.shares_grid)?;
    Some(slug(header)).filter(|name| !name.starts_with("column-")).map(typeable)
}

fn titles(context: &Context, file_title: &Rc<Title>) -> Vec<String> {
    let mut titles: IndexSet<&str> = IndexSet::new();
    for title in context.caption.iter().chain([context.headings.first().unwrap_or(file_title)]) {
        for text in [&title.text, &title.without_dice] {
            let unlabelled: Option<&str> =
                text.strip_prefix("Table").filter(|rest| rest.starts_with([':', '-']));
            titles.extend([text.as_str(), unlabelled.map_or("", |rest| rest[1..].trim_start())]);
        }
    }
    titles.into_iter().filter(|title| !title.is_empty()).map(str::to_owned).collect()
}
