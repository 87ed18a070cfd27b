//! Markdown files: their code, and the grids of their tables.

mod abridge;
mod blocks;
pub mod campaign;
mod comments;
mod drawn;
pub(super) mod html;
mod keyed_items;
pub(super) mod lists;
mod literate;
pub mod page;
mod pipes;
mod surroundings;
mod walker;

use super::document::{Later, shared};
use super::{Depth, Document, Reader};
use crate::printed::interpret::context::Origin;
use crate::printed::interpret::{Part, names};
use crate::printed::{Outline, PrintedTable};
use crate::source::SourceFile;
use abridge::Abridged;
use blocks::Structure;
use comments::Visible;
use page::generators;
use pulldown_cmark::Event;

pub(super) const READER: Reader = Reader::new(&["md", "markdown"], read);

static LATER: Later =
    Later { tables: |file| in_full(parts(file), &Visible::of(file)), page: page::Page::read };

fn read(file: &SourceFile, depth: Depth) -> Document {
    let visible = Visible::of(file);
    let mut document =
        Document { later: Some(&LATER), faults: visible.unclosed().collect(), ..Document::default() };
    let has_sections = generators::may_have_sections(&visible.text);
    let (parts, fences) = match depth {
        Depth::Skim if !has_sections => skim(&visible),
        _ => {
            let Structure { landmarks, fences } = blocks::structure(&visible.text);
            (walker::parts(&visible, landmarks, false), fences)
        }
    };
    document.outlines = names::assign(&parts, file);
    if depth == Depth::Check || has_sections {
        let mut tables = in_full(parts, &visible);
        if has_sections {
            let (page, printed) = (std::rc::Rc::new(page::Page::read(file)), tables.len());
            generators::add_sections(file, &page, &mut document.outlines, &mut tables);
            (document.page, document.sections) =
                (page.into(), tables[printed..].iter().map(|section| section.span).collect());
        }
        document.tables = shared(tables).into();
    }
    document.read_fences(file, &fences, depth);
    document
}

/// The parts have enough to be named by, and no more.
fn skim(file: &SourceFile) -> (Vec<Part>, Vec<blocks::Fence>) {
    let mut abridged = Abridged::new(&file.text);
    let skimmed = file.with_text(std::mem::take(&mut abridged.text));
    let Structure { landmarks, mut fences } = blocks::structure(&skimmed.text);
    let mut parts = walker::parts(&skimmed, landmarks, true);
    for Part { grid, .. } in &mut parts {
        grid.span = file.span(abridged.in_whole(skimmed.range(grid.span)));
    }
    for bytes in fences.iter_mut().flat_map(|fence| fence.code.iter_mut().chain([&mut fence.opening])) {
        *bytes = abridged.in_whole(bytes.clone());
    }
    (parts, fences)
}

fn parts(file: &SourceFile) -> Vec<Part> {
    let visible = Visible::of(file);
    walker::parts(&visible, blocks::structure(&visible.text).landmarks, false)
}

fn in_full(parts: Vec<Part>, file: &SourceFile) -> Vec<PrintedTable> {
    let table = |part: Part| match part.is_incidental
        && matches!(part.origin, Origin::List { .. })
        && part.context.block_ids.is_empty()
    {
        true => generators::as_rolled(part.into_table(file), file),
        false => part.into_table(file),
    };
    parts.into_iter().map(table).collect()
}

pub fn named_tables(file: &SourceFile) -> Vec<(Outline, PrintedTable)> {
    let parts = walker::text::parts(file);
    names::assign(&parts, file).into_iter().zip(in_full(parts, file)).collect()
}

/// What a reader of the page sees: no front matter, and no comments.
pub fn markdown_events(text: &str) -> impl Iterator<Item = Event<'static>> + use<> {
    let shown = comments::without(&text[blocks::body_start(text)..]);
    blocks::events(&shown, 0).map(|(event, _)| event.into_static()).collect::<Vec<Event>>().into_iter()
}
