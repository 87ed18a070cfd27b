//! The names that tables answer to.

use super::Part;
use super::context::{Context, Origin, Title};
use crate::document::grid::Grid;
use crate::document::notation::header::{self, Header};
use crate::document::notation::typeable::typeable;
use crate::document::table::{Line, Outline, Standing};
use crate::source::{SourceFile, Span, slug};
use ecow::EcoString;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::LazyCell;
use std::ops::Deref;
use std::rc::Rc;

type Names = Vec<(Rc<str>, Standing)>;

/// How many tables answer to each name, and the standing of the first of them.
#[derive(Default)]
struct Claims(FxHashMap<Rc<str>, (usize, Standing)>);

impl Claims {
    /// Gives the name to a table, unless one of better standing has it.
    fn give(&mut self, names: &mut Names, name: Rc<str>, standing: Standing) {
        let (count, first) = self.0.entry(name.clone()).or_insert((0, standing));
        if *first == standing && !names.iter().any(|(own, _)| *own == name) {
            *count += 1;
            names.push((name, standing));
        }
    }

    fn count(&self, name: &str) -> usize {
        self.0.get(name).map_or(0, |(count, _)| *count)
    }

    /// Gives each table the name that it asks for, if no other has it or asks for it.
    fn give_if_free(&mut self, names: &mut [Names], wanted: &[(usize, Rc<str>)], standing: Standing) {
        let mut rivals: FxHashMap<&str, usize> = FxHashMap::default();
        wanted.iter().for_each(|(_, name)| *rivals.entry(name).or_default() += 1);
        for (table, name) in wanted.iter().filter(|(_, name)| rivals[&**name] == 1) {
            if self.count(name) == 0 {
                self.give(&mut names[*table], name.clone(), standing);
            }
        }
    }
}

/// Names the tables of each standing in turn, so that none disturbs the names of a better one.
pub fn assign(found: &[Part], file: &SourceFile, stem: &str) -> Vec<Outline> {
    let file_title = LazyCell::new(|| Rc::new(Title::new(stem)));
    let mut seen: FxHashMap<*const Title, usize> = FxHashMap::default();
    let (mut names, mut claims) = (vec![Names::new(); found.len()], Claims::default());
    claims.0.reserve(found.len() * 2);
    let labels: Vec<Option<Rc<str>>> = found.iter().map(|part| label(part, file)).collect();
    for standing in [Standing::Established, Standing::Newer, Standing::Incidental] {
        let own = || (0..found.len()).filter(move |&table| found[table].standing == standing);
        for table in own() {
            for name in names_from(&found[table].context, &file_title, &mut seen) {
                claims.give(&mut names[table], typeable(name).into(), standing);
            }
        }
        // Of tables cut from one grid, only the header tells one from another.
        let has_turn = |table: &usize| match standing {
            Standing::Established => found[*table].shares_grid && found[*table].standing == standing,
            Standing::Newer => true,
            Standing::Incidental => false,
        };
        let wanted =
            (0..found.len()).filter(has_turn).filter_map(|table| Some((table, labels[table].clone()?)));
        claims.give_if_free(&mut names, &wanted.collect::<Vec<_>>(), standing);
        for table in own() {
            if names[table].iter().all(|(name, _)| claims.count(name) > 1) {
                let first = names[table].first().map_or("table", |(name, _)| name);
                let mut name = format!("{first}-line-{}", file.line(found[table].grid.span));
                if claims.count(&name) > 0 {
                    name = format!("{name}-{}", claims.0.len());
                }
                claims.give(&mut names[table], name.into(), standing);
            }
        }
    }
    let finish = |((part, names), label): ((&Part, Names), Option<Rc<str>>)| Outline {
        label: label.filter(|label| names.iter().any(|(name, _)| name == label)),
        names,
        titles: titles(&part.context, &file_title),
        block_ids: part.context.block_ids.clone(),
        span: part.grid.span,
        standing: part.standing,
        is_incidental: part.standing == Standing::Incidental
            || (part.standing == Standing::Established && matches!(part.origin, Origin::List { .. })),
    };
    found.iter().zip(names).zip(labels).map(finish).collect()
}

/// The outline of a file's one table, which is named after the file.
pub fn of_whole_file(file: &SourceFile, stem: &str, span: Span) -> Outline {
    let grid = Grid::part(span, Line::blank(span, 1), Vec::new());
    let part = Part::new(grid, Context::default());
    assign(&[part], file, stem).remove(0)
}

/// `seen` counts the tables so far under each title.
fn names_from(
    context: &Context,
    file_title: &impl Deref<Target = Rc<Title>>,
    seen: &mut FxHashMap<*const Title, usize>,
) -> Vec<String> {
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
                name = [above.as_str(), "-", &name].concat();
                names.push(name.clone());
            }
        }
    }
    if headings.is_empty() && !file_title.dice.is_empty() && seen.get(&Rc::as_ptr(file_title)) == Some(&1) {
        names.push(slug(&file_title.text));
    }
    names
}

fn title_slug(title: &Title) -> String {
    let name = slug(&title.without_dice);
    if name == "table" {
        String::new()
    } else {
        name.strip_prefix("table-").map(str::to_owned).unwrap_or(name)
    }
}

/// The name that the header of a table's one result column gives.
fn label(part: &Part, file: &SourceFile) -> Option<Rc<str>> {
    let grid = &part.grid;
    let name = match grid.width() {
        _ if part.shares_grid => {
            let table = part.clone().into_table(file);
            Some(slug(&table.columns[*table.results.first()?])).filter(|name| !name.starts_with("column-"))
        }
        1 => Some(slug(&Title::new(grid.title(0)).without_dice)).filter(|name| !header::is_generic(name)),
        2 => Some(grid.title(1)).filter(|title| !title.contains("dice:")).map(slug).filter(|name| {
            !header::is_generic(name)
                && (grid.is_mostly_keys(0) || matches!(Header::read(grid.title(0)), Header::Weight(_)))
        }),
        _ => None,
    };
    name.map(|name| typeable(name).into())
}

fn titles(context: &Context, file_title: &impl Deref<Target = Rc<Title>>) -> Vec<EcoString> {
    let mut titles: IndexSet<&str, FxBuildHasher> = IndexSet::default();
    for title in context.caption.iter().chain([context.headings.first().unwrap_or_else(|| file_title)]) {
        for text in [&title.text, &title.without_dice] {
            let unlabelled: Option<&str> =
                text.strip_prefix("Table").filter(|rest| rest.starts_with([':', '-']));
            titles.extend([text.as_str(), unlabelled.map_or("", |rest| rest[1..].trim_start())]);
        }
    }
    titles.into_iter().filter(|title| !title.is_empty()).map(EcoString::from).collect()
}
