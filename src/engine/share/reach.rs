//! The tables, definitions and passages that a shared page's rolls can reach.

use crate::code::GlobalId;
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::{Gap, Stretch};
use crate::lower::Use;
use crate::printed::{Cell, Content, Piece};
use crate::source::{SourceFile, Span, slug};
use crate::syntax::ast::{Expr, Kind};
use crate::syntax::{self, Input, Token, TokenKind};
use crate::workspace::{Needs, Origin, Scope, TopStatement, UnitId, Units, Workspace};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// Where the rolls start.
#[derive(Default)]
pub struct Roots {
    /// The file that is played or filled in.
    pub main: Option<UnitId>,
    /// Those of a page that is filled in.
    pub gaps: Option<Vec<Gap>>,
    pub entries: Vec<(Expr, Rc<SourceFile>)>,
    /// With the words that each is asked for by.
    pub tables: Vec<(GlobalId, String)>,
    pub book: Option<Rc<crate::book::Book>>,
}

#[derive(Default)]
pub struct Reach {
    pub globals: Needs,
    /// By unit and position among its sections.
    pub passages: IndexMap<(UnitId, usize), Vec<Stretch>>,
    /// What would fail before or whenever it is shown.
    pub errors: Vec<Diagnostic>,
}

/// The words that the code and cells within reach could give to `passage`.
#[derive(Default)]
struct Words {
    /// As slugs.
    texts: FxHashSet<String>,
    /// Those of records, and tables' columns.
    fields: FxHashSet<String>,
    /// The page of each call, with its heading unless that is worked out.
    calls: FxHashSet<(UnitId, Option<String>)>,
}

impl Reach {
    pub fn of(workspace: &mut Workspace, roots: &Roots) -> Reach {
        let mut reach = Reach::default();
        loop {
            let mut in_passages = Vec::new();
            reach.globals = workspace.needs(|workspace| {
                for (&(unit, _), stretches) in &reach.passages {
                    in_passages
                        .extend(stretches.iter().flat_map(|stretch| workspace.hole(unit, &stretch.words).1));
                }
                reach.errors = roots.lower(workspace);
                roots.globals(workspace)
            });
            let (words, known) = (reach.words(workspace, roots), reach.passages.len());
            for (unit, heading) in &words.calls {
                let (source, Some(page)) = (&workspace.unit(*unit).source, workspace.unit(*unit).page())
                else {
                    continue;
                };
                for (index, section) in page.sections.iter().enumerate() {
                    if heading.as_ref().map_or_else(
                        || words.may_give(&section.title),
                        |heading| *heading == slug(&section.title),
                    ) {
                        reach.passages.entry((*unit, index)).or_insert_with(|| page.prose(source, section));
                    }
                }
            }
            if reach.passages.len() == known {
                let is_field = |error: &Diagnostic| {
                    let name = slug(workspace.sources.slice(error.span));
                    error.code == Code::UnknownName
                        && (words.fields.contains(&name) || words.texts.contains(&name))
                };
                reach.errors.extend(in_passages.into_iter().filter(|error| !is_field(error)));
                reach.passages.sort_by(|(_, left), _, (_, right), _| left.cmp(right));
                return reach;
            }
        }
    }

    pub fn own_globals(&self) -> impl Iterator<Item = GlobalId> {
        self.globals.keys().copied().filter(|id| id.library_entry().is_none())
    }

    pub fn units(&self, workspace: &Workspace, roots: &Roots) -> Units {
        let sections = roots.book.iter().flat_map(|book| book.sections.iter().zip(book.reached()));
        let in_book = sections.filter(|(_, is_reached)| *is_reached).map(|(section, _)| section.unit);
        self.own_globals()
            .filter_map(|id| workspace.global(id).unit())
            .chain(roots.main)
            .chain(in_book)
            .collect()
    }

    fn words(&self, workspace: &Workspace, roots: &Roots) -> Words {
        let mut words = Words::default();
        for (id, global) in self.own_globals().map(|id| (id, workspace.global(id))) {
            words.texts.extend(workspace.property_value(id).and_then(|value| value.as_str()).map(slug));
            let Some(table) = workspace.printed(id) else {
                words.add_code(global.unit(), &code_at(workspace, global.unit(), global.extent()));
                continue;
            };
            words.fields.extend(table.columns.iter().map(|column| slug(column)));
            table
                .rows
                .iter()
                .flat_map(|row| &row.fields)
                .for_each(|cell| words.add_cell(global.unit(), cell));
        }
        roots
            .statements(workspace)
            .for_each(|span| words.add_code(roots.main, &code_at(workspace, roots.main, span)));
        roots.entries.iter().for_each(|(_, entry)| words.add_code(None, &entry.text));
        roots.holes().for_each(|hole| words.add_cell(roots.main, hole));
        for ((unit, _), stretches) in &self.passages {
            stretches
                .iter()
                .filter(|stretch| !stretch.words.is_plain())
                .for_each(|stretch| words.add_cell(Some(*unit), &stretch.words));
        }
        words
    }
}

impl Roots {
    fn holes(&self) -> impl Iterator<Item = &Cell> {
        self.gaps.iter().flatten().filter_map(Gap::hole)
    }

    /// Those of the main file that are not definitions.
    pub fn statements(&self, workspace: &Workspace) -> impl Iterator<Item = Span> {
        let statements = self.main.iter().flat_map(|&main| &workspace.unit(main).statements);
        statements.filter_map(
            |statement| if let TopStatement::Expr(expr) = statement { Some(expr.span) } else { None },
        )
    }

    fn lower(&self, workspace: &mut Workspace) -> Vec<Diagnostic> {
        let mut errors = self.main.map(|main| workspace.errors_in_statements(main)).unwrap_or_default();
        if let Some((main, gaps)) = self.main.zip(self.gaps.as_ref()) {
            errors.extend(workspace.lower_page(main, gaps, false).1.into_iter().filter(Diagnostic::is_error));
        }
        self.entries
            .iter()
            .for_each(|(expr, file)| _ = workspace.expression(Scope::Session, file, expr, Use::Shown));
        errors
    }

    /// A script works out each of its definitions in turn, so one that may roll or print counts though nothing names it.
    fn globals(&self, workspace: &Workspace) -> Vec<GlobalId> {
        let may_act = |id: &GlobalId| {
            let (mut acts, Origin::Code { expr, .. }) = (false, &workspace.global(*id).origin) else {
                return false;
            };
            expr.walk(&mut |inner| match inner.kind {
                Kind::Nothing
                | Kind::Bool(_)
                | Kind::Number(_)
                | Kind::Text(_)
                | Kind::Vector(_)
                | Kind::Record(_) => true,
                Kind::Function(_) => false,
                _ => {
                    acts = true;
                    false
                }
            });
            acts
        };
        let defined = self.main.iter().flat_map(|&main| workspace.unit(main).globals.iter().copied());
        match &self.book {
            Some(book) => book.named(),
            None => defined.filter(may_act).chain(self.tables.iter().map(|(id, _)| *id)).collect(),
        }
    }
}

impl Words {
    fn add_cell(&mut self, unit: Option<UnitId>, cell: &Cell) {
        self.texts.extend(cell.is_plain().then(|| slug(cell.text())));
        if let Content::Pieces(pieces) = &*cell.content() {
            for piece in pieces {
                match piece {
                    Piece::Code { code, .. } => {
                        self.texts.extend(code.split('|').filter(|_| code.contains('|')).map(slug));
                        self.add_code(unit, code)
                    }
                    Piece::List(list) => list.rows.iter().for_each(|row| self.add_cell(unit, &row.fields[0])),
                    Piece::Section(stretches) => {
                        stretches.iter().for_each(|stretch| self.add_cell(unit, &stretch.words))
                    }
                    Piece::Text(text) => _ = self.texts.insert(slug(text)),
                    _ => {}
                }
            }
        }
    }

    fn add_code(&mut self, unit: Option<UnitId>, code: &str) {
        use TokenKind::*;
        let kinds: Vec<TokenKind> = tokens(code).into_iter().map(|token| token.kind).collect();
        for (index, kind) in kinds.iter().enumerate() {
            match kind {
                Text(text) | Fragment(text) => _ = self.texts.insert(slug(text)),
                Prose(choice) => self.texts.extend(choice.split('|').map(slug)),
                Words(words) => self.texts.extend(words.iter().map(|(word, _)| slug(word))),
                Name(name) if name.rsplit(':').next() == Some("passage") => {
                    let heading = match &kinds[index + 1..] {
                        [OpenCall, Text(heading), Comma | CloseParen, ..] => Some(slug(heading)),
                        _ => None,
                    };
                    self.calls.extend(unit.map(|unit| (unit, heading)));
                }
                Name(name) if matches!(kinds.get(index + 1), Some(Colon)) => {
                    _ = self.fields.insert(slug(name))
                }
                _ => {}
            }
        }
    }

    /// Whether the heading can be put together from those words and numbers, as `"Room {n}"` does.
    fn may_give(&self, heading: &str) -> bool {
        let heading = slug(heading);
        let words: Vec<&str> = heading.split('-').take(40).collect();
        let mut can_end = vec![true];
        for end in 1..=words.len() {
            let fits = |start: usize| {
                self.texts.contains(&words[start..end].join("-"))
                    || words[start..end].concat().parse::<u64>().is_ok()
            };
            can_end.push((0..end).any(|start| can_end[start] && fits(start)));
        }
        can_end[words.len()]
            || self.fields.contains(&heading)
            || self.texts.contains(heading.trim_end_matches(char::is_numeric))
    }
}

fn tokens(code: &str) -> Vec<Token> {
    syntax::tokens_so_far(Input::plain(code, 0))
}

/// The code in a stretch of a file, without its comments or the margins of its quotes.
pub fn code_at(workspace: &Workspace, unit: Option<UnitId>, span: Span) -> String {
    let Some(unit) = unit.map(|unit| workspace.unit(unit)) else { return String::new() };
    let bytes = unit.source.range(span);
    let parts = unit.document.blocks.iter().filter_map(|block| {
        let start = block.bytes.start;
        block.text.get(bytes.start.saturating_sub(start)..bytes.end.checked_sub(start)?.min(block.text.len()))
    });
    let written = parts.collect::<String>().replace('\r', "");
    let (mut code, mut done) = (String::new(), 0);
    for Token { span: Span { start, end }, .. } in tokens(&written) {
        let (start, end) = (done.max(start as usize), done.max(end as usize));
        code += match &written[done..start] {
            gap if gap.trim().is_empty() => gap,
            comment if comment.contains('\n') => "\n",
            _ => " ",
        };
        code += &written[start..end];
        done = end;
    }
    code
}
