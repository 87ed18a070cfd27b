//! A web page that holds the engine, and just what its rolls can reach.

mod book;
mod excerpts;
mod reach;
mod trial;

use super::{Engine, Error, TableInfo};
use crate::code::GlobalId;
use crate::diagnostic::{Diagnostic, excerpt};
use crate::printed::{Kind, PrintedTable};
use crate::workspace::{Target, TopStatement, UnitId, Units};
use excerpts::Writer;
use indexmap::IndexMap;
use md5::{Digest, Md5};
use reach::{Reach, Roots};
use serde::Serialize;
use std::path::{Path, PathBuf};
use trial::{Act, needs_nothing};

const MOST_BYTES: usize = 2_000_000;
/// Where the template takes its contents.
const SLOT: &str = "\"CONTENTS\"";
/// A file that makes its folder a vault.
const VAULT_MARK: &str = ".obsidian/vault";

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Purpose {
    /// It has tables or definitions to roll.
    Tables,
    /// Its prose has holes to fill in.
    Page,
    /// It is a gamebook, or has statements to run.
    Game,
}

/// What [`Engine::share`] makes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SharedPage {
    /// The whole page.
    pub html: String,
    /// The files that it holds some of, as the engine was given them.
    pub files: Vec<PathBuf>,
    /// For each of those, the tables, definitions and passages that anyone with the page can read.
    pub parts: Vec<Vec<String>>,
    /// The title of each table that was left out because it can only fail, with its error.
    pub left_out: Vec<(String, Error)>,
}

impl SharedPage {
    /// A line for each file, with what the page holds of it, and one for each table that was left out.
    pub fn lines(&self) -> Vec<String> {
        let line = |(file, parts): (&PathBuf, &Vec<String>)| match parts[..] {
            [] => file.display().to_string(),
            _ => format!("{}: {}", file.display(), parts.join(", ")),
        };
        let left_out = |(title, error): &(String, Error)| {
            let why = error.messages().first().map_or("", |message| &message.text);
            format!("({title} has no button, since it can only fail: {why})")
        };
        self.files.iter().zip(&self.parts).map(line).chain(self.left_out.iter().map(left_out)).collect()
    }
}

/// All that differs from one page to another.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Contents {
    title: String,
    purpose: Purpose,
    main: String,
    load: Vec<String>,
    roll_dice: bool,
    follow: bool,
    items: Vec<Item>,
    files: IndexMap<String, String>,
    /// Tells its stored state from another page's.
    id: String,
}

#[derive(Serialize)]
struct Item {
    title: String,
    entry: String,
    identity: Option<String>,
    /// Where a table begins in its author's file, which older addresses name it by.
    line: Option<usize>,
}

/// A page that has not been written yet.
struct Draft {
    contents: Contents,
    page: SharedPage,
    /// The engine as the page will have it, and what each table has become there.
    copy: Engine,
    twins: Vec<Option<GlobalId>>,
}

impl Engine {
    /// What a loaded file is for. A gamebook has holes in its prose, but it asks, or shows its own passages.
    pub fn purpose(&mut self, path: impl AsRef<Path>) -> Purpose {
        let unit = self.workspace.loaded_file(path.as_ref()).and_then(|file| self.workspace.unit_of(file));
        unit.map_or(Purpose::Tables, |unit| self.purpose_of(unit))
    }

    fn purpose_of(&mut self, id: UnitId) -> Purpose {
        if crate::book::starts_in(&mut self.workspace, id) {
            return Purpose::Game;
        }
        let unit = self.workspace.unit(id);
        let runs = unit.why_it_cannot_run().is_none()
            && unit.statements.iter().any(|statement| matches!(statement, TopStatement::Expr(_)));
        let has_holes = self.has_holes(id);
        let mut plays = || {
            let reach = Reach::of(&mut self.workspace, &Roots { main: Some(id), ..Roots::default() });
            let mut named = reach.globals.keys().filter_map(|id| id.library_entry());
            named.any(|entry| {
                matches!(
                    entry.name,
                    "passage" | "input" | "input-string" | "input-key" | "choose" | "confirm"
                )
            })
        };
        match (has_holes, runs) {
            (true, true) if plays() => Purpose::Game,
            (true, _) => Purpose::Page,
            (false, true) => Purpose::Game,
            (false, false) => Purpose::Tables,
        }
    }

    /// A page for loaded files, made from the `template` that `web/build` writes. It rolls the `entries`. With none, it plays
    /// or fills in the first of `paths` if that is a game or a page, and otherwise rolls the tables of them all.
    pub fn share(
        &mut self,
        template: &str,
        paths: &[PathBuf],
        entries: &[String],
    ) -> Result<SharedPage, Error> {
        let mut targets: Vec<Target> = Vec::new();
        for path in paths {
            let opened = self.workspace.open(path, Default::default());
            targets.push(opened.map_err(|error| self.error(error))?);
        }
        let main =
            if let Some(&Target::File(file)) = targets.first() { self.workspace.unit_of(file) } else { None };
        let book =
            paths.first().filter(|_| entries.is_empty()).map(|path| self.book(path)).transpose()?.flatten();
        let has_other_use = |engine: &mut Engine| {
            main.is_some_and(|main| engine.has_holes(main)) || engine.tables_to_share(&targets).is_ok()
        };
        let book = book.filter(|book| book.is_game() || !has_other_use(self)).map(|book| book.0);
        let main = book.as_ref().map(|book| book.sections[book.start].unit).or(main);
        let purpose = match main.filter(|_| entries.is_empty()) {
            Some(_) if book.is_some() => Purpose::Game,
            main => main.map_or(Purpose::Tables, |main| self.purpose_of(main)),
        };
        let mut tables = if purpose == Purpose::Tables && entries.is_empty() {
            self.tables_to_share(&targets)?
        } else {
            Vec::new()
        };
        for entry in entries {
            if self.parameters(entry).is_empty() && self.prepare(entry)?.is_none() {
                let error = Diagnostic::error(format!("`{}` gives no result to show", excerpt(entry)));
                return Err(self.error(error.hint("put definitions in a file, and share that")));
            }
        }
        let (script, mut left_out) = (main.filter(|_| purpose != Purpose::Tables), Vec::new());
        let Draft { mut contents, mut page, mut copy, .. } = loop {
            let roots = Roots { book: book.clone(), ..self.roots(script, purpose, &tables, entries) };
            let mut reach = Reach::of(&mut self.workspace, &roots);
            if !reach.errors.is_empty() {
                return Err(Error::from_diagnostics(
                    std::mem::take(&mut reach.errors),
                    &self.workspace.sources,
                ));
            } else if tables.is_empty() {
                self.check_functions(&reach)?;
            }
            let mut draft = self.draft(&roots, &reach, purpose, &tables, entries)?;
            let failing = self.take_failing(&mut tables, &mut draft);
            match failing.first() {
                None => break draft,
                Some((_, error)) if tables.is_empty() => return Err(error.clone()),
                Some(_) => left_out.extend(failing),
            }
        };
        page.left_out = left_out;
        book.iter().try_for_each(|book| self.compare_books(book, &mut copy, &contents.main))?;
        if let Some(script) = script {
            let here = Act::of_file(purpose, &self.workspace.unit(script).source.name);
            self.try_out(&mut copy, &Act::of_file(purpose, &contents.main), &here)?;
        }
        for entry in entries {
            if needs_nothing(&self.parameters(entry)) {
                let act = Act::Entry(entry.clone());
                self.try_out(&mut copy, &act, &act)?;
            }
        }
        self.compare(&mut copy, &contents.items)?;
        let heading = main.filter(|_| entries.is_empty()).and_then(|main| self.heading(main));
        contents.title = heading.unwrap_or_else(|| self.title_of(paths.first()));
        contents.id = Md5::digest(json(&contents)).iter().map(|byte| format!("{byte:02x}")).collect();
        page.html = template.replacen(SLOT, &json(&contents), 1);
        if page.html.len() > MOST_BYTES {
            let largest =
                contents.files.iter().max_by_key(|(_, text)| text.len()).map_or("", |(path, _)| path);
            let error = Diagnostic::limit(format!(
                "the page would be {} kB, which is over the limit of 2 MB",
                page.html.len() / 1_000
            ));
            return Err(
                self.error(error.hint(format!("share fewer tables; the largest file is `{largest}`")))
            );
        }
        Ok(page)
    }

    /// Takes out the tables that can only fail, so that one slip does not keep a whole folder from being shared.
    fn take_failing(&mut self, tables: &mut Vec<TableInfo>, draft: &mut Draft) -> Vec<(String, Error)> {
        let (mut twins, mut failing) = (draft.twins.iter(), Vec::new());
        tables.retain(|table| {
            let twin = twins.next().copied().flatten();
            let Some(twin) = twin.filter(|_| needs_nothing(&self.parameters_of(table.id))) else {
                return true;
            };
            let tried = self.try_out(&mut draft.copy, &Act::Table(twin), &Act::Table(table.id));
            tried.map_err(|error| failing.push((table.title.clone(), error))).is_ok()
        });
        failing
    }

    /// A note's first heading, if it stands above all the others and has no hole.
    fn heading(&self, unit: UnitId) -> Option<String> {
        let unit = self.workspace.unit(unit);
        let is_top = |bytes: &std::ops::Range<usize>| {
            let written = unit.source.text[bytes.clone()].trim();
            written.starts_with("# ") || (written.contains('\n') && written.ends_with('='))
        };
        let (first, others) = unit.page()?.sections.split_first()?;
        let is_title = is_top(&first.heading) && !others.iter().any(|section| is_top(&section.heading));
        let is_words =
            !first.title.is_empty() && !first.title.contains('{') && !first.title.contains("dice:");
        (is_title && is_words).then(|| first.title.clone())
    }

    fn title_of(&mut self, path: Option<&PathBuf>) -> String {
        let path = path.map(|path| self.workspace.identify(path));
        let stem = path
            .as_ref()
            .and_then(|path| path.file_stem())
            .map_or("tables".into(), |stem| stem.to_string_lossy());
        crate::english::capitalize(&stem.replace(['-', '_'], " "))
    }

    fn tables_to_share(&self, targets: &[Target]) -> Result<Vec<TableInfo>, Error> {
        let files = targets.iter().flat_map(|&target| self.workspace.files_in(target));
        let units: Units = files.filter_map(|file| self.workspace.unit_of(file)).collect();
        let is_meant = |id: GlobalId, printed: Option<&PrintedTable>| {
            let is_here = self.workspace.global(id).unit().is_some_and(|unit| units.contains(&unit));
            let is_data = printed.is_some_and(|table| matches!(table.kind, Kind::Data { .. }));
            (is_here && !is_data).then_some(0)
        };
        let tables: Vec<TableInfo> = self
            .tables_scored(is_meant)
            .into_iter()
            .map(|(_, table)| table)
            .filter(|table| !table.is_incidental)
            .collect();
        let none = || {
            Diagnostic::error("there is no table, game or page with holes to share")
                .hint("give an expression to roll after the file")
        };
        if tables.is_empty() { Err(self.error(none())) } else { Ok(tables) }
    }

    fn roots(
        &mut self,
        main: Option<UnitId>,
        purpose: Purpose,
        tables: &[TableInfo],
        entries: &[String],
    ) -> Roots {
        let gaps = main.filter(|_| purpose == Purpose::Page).map(|main| self.workspace.gaps_to_fill(main));
        let tables = tables.iter().map(|table| (table.id, table.name.clone())).collect();
        let mut roots = Roots { main, gaps, tables, ..Roots::default() };
        for entry in entries {
            roots.tables.extend(self.titled(entry.trim()).into_iter().map(|table| (table, entry.clone())));
            if let Ok((file, Ok(statements))) = self.read_entry(entry) {
                roots
                    .entries
                    .push((crate::syntax::sequence(statements, file.span(0..file.text.len())), file));
            }
        }
        roots
    }

    /// Paths start from the folder that holds them all, which also stands for any loaded folder above it.
    fn draft(
        &mut self,
        roots: &Roots,
        reach: &Reach,
        purpose: Purpose,
        tables: &[TableInfo],
        entries: &[String],
    ) -> Result<Draft, Error> {
        let loaded = self.workspace.imported_by(None);
        let mut writer = Writer::new(&mut self.workspace, roots, reach);
        let loaded: Vec<Target> = loaded.into_iter().filter(|&target| writer.holds(target)).collect();
        let units: Vec<UnitId> = writer.units.iter().copied().collect();
        let mut held: Vec<_> =
            units.into_iter().map(|unit| (unit, writer.globals(unit), writer.excerpt(unit))).collect();
        let workspace = &mut self.workspace;
        held.sort_by_key(|(unit, ..)| workspace.unit(*unit).source.name.clone());
        let files: Vec<PathBuf> =
            held.iter().map(|(unit, ..)| PathBuf::from(&workspace.unit(*unit).source.name)).collect();
        let parts = held.iter().map(|(unit, globals, _)| {
            let properties = workspace.properties(*unit).filter(|id| reach.globals.contains_key(id));
            let named = (properties.chain(globals.iter().copied()))
                .filter(|&id| !workspace.is_hidden(id))
                .map(|id| workspace.global(id).name.to_string())
                .filter(|name| !crate::syntax::is_pattern(name));
            let passages = reach.passages.keys().filter(|(own, _)| own == unit);
            let titles = passages
                .filter_map(|(_, index)| Some(workspace.unit(*unit).page()?.sections[*index].title.clone()));
            let prose = (roots.gaps.is_some() && roots.main == Some(*unit)).then(|| "its prose".to_owned());
            let sections = roots
                .book
                .iter()
                .flat_map(|book| book::sections_in(book, *unit))
                .map(|section| section.title.clone());
            prose.into_iter().chain(sections).chain(named).chain(titles).collect()
        });
        let page = SharedPage { html: String::new(), parts: parts.collect(), files, left_out: Vec::new() };
        let vaults: Vec<PathBuf> = workspace.vault_roots().map(Path::to_owned).collect();
        let marks: Vec<PathBuf> =
            vaults.iter().map(|root| workspace.identify(root).join(VAULT_MARK)).collect();
        let paths: Vec<PathBuf> = page.files.iter().map(|file| workspace.identify(file)).collect();
        let within = relative_to_top(paths.iter().chain(&marks).filter_map(|path| path.parent()));
        let homes: IndexMap<UnitId, String> =
            held.iter().zip(&paths).map(|((unit, ..), path)| (*unit, within(path))).collect();
        let loaded: Vec<PathBuf> = loaded
            .into_iter()
            .filter_map(|target| Some(workspace.path_of_target(target)?.to_owned()))
            .collect();
        let texts = held.iter().map(|(unit, _, text)| (homes[unit].clone(), text.clone()));
        let mut contents = Contents {
            title: String::new(),
            purpose,
            main: roots.main.map(|main| homes[&main].clone()).unwrap_or_default(),
            load: loaded.iter().map(|path| within(&workspace.identify(path))).collect(),
            roll_dice: workspace.options.roll_dice,
            follow: workspace.options.follow,
            items: Vec::new(),
            files: texts.chain(marks.iter().map(|mark| (within(mark), String::new()))).collect(),
            id: String::new(),
        };
        let mut copy = self.engine_of(&contents)?;
        let twins: Vec<Option<GlobalId>> = tables
            .iter()
            .map(|table| {
                let position = homes.get_index_of(&self.workspace.global(table.id).unit()?)?;
                self.twin(&mut copy, table.id, &held[position].1, &homes[position])
            })
            .collect();
        let identities: Vec<Option<String>> = {
            let mut identity = copy.workspace.identities();
            twins.iter().map(|twin| twin.map(&mut identity)).collect()
        };
        let item = |(table, identity): (&TableInfo, _)| Item {
            title: table.title.clone(),
            entry: table.name.clone(),
            identity,
            line: Some(table.line),
        };
        contents.items.extend(tables.iter().zip(identities).map(item));
        for entry in entries {
            let title = match *self.workspace.meanings_at_prompt(entry) {
                [id] if id.library_entry().is_none() && self.workspace.global(id).is_table() => {
                    self.table_info(id, entry, self.workspace.printed(id)).title
                }
                _ => entry.clone(),
            };
            contents.items.push(Item { title, entry: entry.clone(), identity: None, line: None });
        }
        Ok(Draft { contents, page, copy, twins })
    }

    /// What a table has become in the page, given the `globals` that are kept of its file.
    fn twin(&self, page: &mut Engine, table: GlobalId, globals: &[GlobalId], path: &str) -> Option<GlobalId> {
        let tables = |engine: &Engine, globals: &[GlobalId]| -> Vec<GlobalId> {
            globals.iter().copied().filter(|&id| engine.workspace.global(id).is_table()).collect()
        };
        let position = tables(self, globals).iter().position(|&id| id == table)?;
        let unit = page.workspace.open_unit(Path::new(path)).ok()?;
        tables(page, &page.workspace.unit(unit).globals).get(position).copied()
    }
}

/// A way to write a path from the deepest folder that holds all of these.
fn relative_to_top<'p>(folders: impl Iterator<Item = &'p Path> + Clone) -> impl Fn(&Path) -> String {
    let holds_all = |top: &&Path| folders.clone().all(|folder| folder.starts_with(top));
    let top =
        folders.clone().next().and_then(|first| first.ancestors().find(holds_all)).unwrap_or(Path::new(""));
    move |path| {
        let parts: Vec<_> = path
            .strip_prefix(top)
            .unwrap_or(Path::new(""))
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
    }
}

/// With no `<`, nothing in it can end the element that holds it.
fn json(contents: &Contents) -> String {
    serde_json::to_string(contents).unwrap_or_default().replace('<', "\\u003c")
}
