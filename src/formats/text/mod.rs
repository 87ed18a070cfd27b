//! Plain text: one result to a line, with or without keys, in one table or in several.

mod blocks;
mod column;
pub(super) mod roll20;
pub(super) mod run_together;
mod side_by_side;
mod weights;

use super::{Document, Reader, csv, markdown};
use crate::diagnostic::{Code, Diagnostic};
use crate::printed::interpret::context::{Context, Origin, Title};
use crate::printed::interpret::{Part, names};
use crate::printed::notation::{typeable::typeable, words::PAPERWORK};
use crate::printed::table::{Kind, Outline, PrintedTable, unreadable};
use crate::source::{SourceFile, Span, slug};
use blocks::Block;
use column::{Column, Layout};
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::rc::Rc;

type Tables = Vec<(Outline, PrintedTable)>;

pub(super) const READER: Reader = Reader {
    is_general: true,
    ..Reader::new(&["txt"], |file, _| {
        let tables = tables(file);
        Document { is_stranger: tables.is_err(), ..Document::of_tables(tables) }
    })
};

/// The error says why it is not taken for a table.
fn tables(file: &SourceFile) -> Result<Tables, Diagnostic> {
    let stem = file.stem();
    let refusal = |why: &str, hint: &str| {
        Err(unreadable(format!("`{}` is not taken for a table: {why}", file.name), file.span(0..0))
            .hint(hint))
    };
    if slug(stem).split('-').next().is_some_and(|word| PAPERWORK.contains(&word))
        && !slug(stem).contains("-of-")
    {
        return refusal("a file of that name is usually prose", "if it is a table, rename it");
    }
    let lines = written_lines(&file.text);
    if let Some(blocks) = blocks::on_single_lines(&file.text, &lines) {
        return Ok(named(file, blocks.iter().map(|block| part(file, block).0).collect()));
    }
    let has_tabs = |line: &&Range<usize>| file.text[(*line).clone()].contains('\t');
    if lines.len() > 1
        && lines.iter().take(20).filter(has_tabs).count() * 2 > lines.len().min(20)
        && !blocks::has_keyed_tables(&file.text, &lines)
    {
        return csv::table(file).map(|table| vec![table]);
    }
    let whole = (!lines.is_empty()).then(|| Column::read(file, &Block::whole(&file.text, &lines)));
    let Some(mut whole) = whole.filter(|whole| lines.len() > 1 || whole.layout == Layout::RunTogether) else {
        return refusal("it has fewer than two lines", "put each result on a line of its own");
    };
    let mut others = Tables::new();
    if whole.layout != Layout::Keyed {
        let blocks = blocks::titled(file, &lines);
        let is_plain = whole.layout == Layout::Plain;
        let found = if is_plain { as_in_a_note(file, whole.is_mostly_keyed) } else { Tables::new() };
        if is_plain && found.is_empty() && is_prose(&file.text, &lines) {
            return refusal(
                "its lines run on, as prose does",
                "put each result on one line, after a number: `1. Rain`",
            );
        }
        if !blocks.is_empty() || !found.is_empty() {
            return Ok(merged(file, found, &blocks));
        }
        if let Some(doubt) = blocks::doubt(file, &lines, 2) {
            whole.grid.warnings.push(doubt);
            let guesses = blocks::guessed(&file.text, &lines);
            others = named(
                file,
                guesses.iter().map(|block| Part { is_incidental: true, ..part(file, block).0 }).collect(),
            );
        }
    }
    let title = whole.title.as_deref().filter(|_| whole.layout == Layout::RunTogether).map(Title::new);
    let context = Context { lead_in: Title::new(stem).dice, ..Context::default() };
    let table = into_table(Part { origin: ORIGIN, ..Part::new(whole.grid, context) }, file);
    let mut outline = names::of_whole_file(file, table.span);
    outline.label = title
        .map(|title| typeable(slug(&title.without_dice)).into())
        .filter(|name: &Rc<str>| name.contains(char::is_alphabetic) && !outline.names.contains(name));
    outline.names.extend(outline.label.clone());
    others.retain(|(other, _)| other.names.iter().all(|name| !outline.names.contains(name)));
    Ok([(outline, table)].into_iter().chain(others).collect())
}

const ORIGIN: Origin = Origin::Spreadsheet { decimal_comma: false };

fn into_table(part: Part, file: &SourceFile) -> PrintedTable {
    let table = part.into_table(file);
    // Numbers that fit no die still only count the lines.
    PrintedTable { results: vec![table.columns.len() - 1], ..table }
}

fn part(file: &SourceFile, block: &Block) -> (Part, Layout) {
    let Column { mut grid, layout, title, .. } = Column::read(file, block);
    if matches!(layout, Layout::Plain | Layout::Weighted) {
        grid.warnings.extend(blocks::doubt(file, block.rows(), 1));
    }
    if layout == Layout::Plain && !block.has_title {
        let message = "this line is rolled as a result, though the tables below have titles";
        let warning = Diagnostic::warning(Code::AssumedHeader, message).at(grid.rows[0].span);
        grid.warnings
            .push(warning.hint("end it with a colon if it is a title, or else put a title above it"));
    }
    let headings = title.iter().map(|title| Rc::new(Title::new(title))).collect();
    (Part { origin: ORIGIN, ..Part::new(grid, Context { headings, ..Context::default() }) }, layout)
}

fn named(file: &SourceFile, parts: Vec<Part>) -> Tables {
    names::assign(&parts, file)
        .into_iter()
        .zip(parts.into_iter().map(|part| into_table(part, file)))
        .collect()
}

/// The tables that are laid out as they might be in a note, or as they come from a PDF.
fn as_in_a_note(file: &SourceFile, is_mostly_keyed: bool) -> Tables {
    let is_meant = |(outline, table): &(Outline, PrintedTable)| match table.kind {
        Kind::Dice(_) | Kind::Joint(_) | Kind::Weighted { .. } => !outline.is_incidental || is_mostly_keyed,
        Kind::Data { .. } => false,
        Kind::Equal | Kind::Unreadable(_) => is_mostly_keyed,
    };
    let found = markdown::named_tables(file).into_iter().filter(is_meant);
    found.map(|(outline, table)| (Outline { is_incidental: false, ..outline }, table)).collect()
}

/// Each block that holds none of the tables `found` is one more. One that holds just one gives it its title.
fn merged(file: &SourceFile, found: Tables, blocks: &[Block]) -> Tables {
    let (parts, layouts): (Vec<Part>, Vec<Layout>) = blocks.iter().map(|block| part(file, block)).unzip();
    let mut taken: FxHashSet<Rc<str>> = found.iter().flat_map(|(outline, _)| outline.names.clone()).collect();
    let spans: Vec<Span> = found.iter().map(|(outline, _)| outline.span).collect();
    let mut tables: Vec<Option<(Outline, PrintedTable)>> = found.into_iter().map(Some).collect();
    for (((mut outline, table), layout), block) in named(file, parts).into_iter().zip(layouts).zip(blocks) {
        let first = spans.partition_point(|span| span.end <= table.span.start);
        let inside = first..spans.partition_point(|span| span.start < table.span.end).max(first);
        if layout == Layout::RunTogether {
            for (replaced, _) in tables[inside.clone()].iter_mut().filter_map(Option::take) {
                replaced.names.iter().for_each(|name| _ = taken.remove(name));
            }
        }
        let name = outline.names[0].clone();
        outline.names.retain(|name| !taken.contains(name));
        outline.label = None;
        match &mut tables[inside] {
            [Some((own, _))]
                if block.has_title
                    && table.span.start <= own.span.start
                    && own.span.end <= table.span.end + 1 =>
            {
                own.names.splice(
                    0..0,
                    outline.names.into_iter().take(1).filter(|name| taken.insert(name.clone())),
                );
            }
            [Some(_), ..] => {}
            // Among tables that are plainly marked, other lines may be notes on them.
            _ if layout == Layout::Plain && is_prose(&file.text, &block.lines) => {}
            _ if !spans.is_empty() && !block.has_title && layout == Layout::Plain => {}
            _ => {
                if outline.names.is_empty() {
                    outline.names.push(format!("{name}-at-line-{}", file.line(table.span)).into());
                }
                outline.is_incidental = layout == Layout::Plain && block.rows().len() < 2;
                tables.push(Some((outline, table)));
            }
        }
    }
    let mut tables: Tables = tables.into_iter().flatten().collect();
    tables.sort_by_key(|(outline, _)| outline.span.start);
    tables
}

/// Those that are neither blank nor a rule, without their margins.
fn written_lines(text: &str) -> Vec<Range<usize>> {
    let mut end = 0;
    let lines = text.split_inclusive('\n').filter_map(|line| {
        end += line.len();
        let (start, bare) = (end - line.trim_start().len(), line.trim());
        let is_rule = bare.len() > 2 && bare.chars().all(|mark| "-=_*~".contains(mark));
        (!bare.is_empty() && !is_rule).then_some(start..start + bare.len())
    });
    lines.collect()
}

/// Prose is wrapped in the middle of its sentences, or else has a whole paragraph on each line.
fn is_prose(text: &str, lines: &[Range<usize>]) -> bool {
    let line = |bytes: &Range<usize>| &text[bytes.clone()];
    let runs_on = |pair: &&[Range<usize>]| {
        pair[0].len() >= 50
            && line(&pair[0]).ends_with(|last: char| last.is_alphabetic() || last == ',')
            && line(&pair[1]).starts_with(char::is_lowercase)
    };
    let has_sentences = lines.iter().any(|bytes| line(bytes).starts_with(char::is_uppercase));
    let is_wrapped = has_sentences && lines.windows(2).filter(runs_on).count() * 5 > lines.len();
    let paragraphs = lines.iter().filter(|bytes| bytes.len() > 400).count();
    is_wrapped || paragraphs * 3 > lines.len()
}
