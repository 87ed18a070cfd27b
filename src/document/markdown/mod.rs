//! Markdown files: their code, and the grids of their tables.

mod abridge;
mod blocks;
pub mod campaign;
pub mod comments;
mod drawn;
mod html;
mod keyed_items;
mod lists;
pub mod literate;
pub mod page;
pub mod passage;
mod pasted;
mod pipes;
mod surroundings;
mod walker;

use super::interpret::{Part, names};
use super::table::{Outline, PrintedTable};
use crate::source::SourceFile;
use abridge::Abridged;
use blocks::Structure;
use literate::Tangled;

/// What must be known of a note before any of it is used.
pub struct Skimmed {
    pub code: Tangled,
    pub outlines: Vec<Outline>,
}

/// Finds the code and names the tables. `stem` is the file's name without folder or extension.
pub fn skim_markdown(file: &SourceFile, stem: &str) -> Skimmed {
    let without_log = campaign::without_log(file);
    let file = without_log.as_ref().unwrap_or(file);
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
    Skimmed { code: literate::tangle(file, &fences), outlines: names::assign(&parts, file, stem) }
}

/// What `skim_markdown` and `markdown_tables` give, in one pass.
pub fn read_markdown(file: &SourceFile, stem: &str) -> (Skimmed, Vec<PrintedTable>) {
    let without_log = campaign::without_log(file);
    let file = without_log.as_ref().unwrap_or(file);
    let Structure { landmarks, fences } = blocks::structure(&file.text);
    let parts = walker::parts(file, landmarks, false);
    let skimmed =
        Skimmed { code: literate::tangle(file, &fences), outlines: names::assign(&parts, file, stem) };
    (skimmed, parts.into_iter().map(|part| part.into_table(file)).collect())
}

/// Every table in full, in the order of the outlines.
pub fn markdown_tables(file: &SourceFile) -> Vec<PrintedTable> {
    let without_log = campaign::without_log(file);
    let file = without_log.as_ref().unwrap_or(file);
    let parts = walker::parts(file, blocks::structure(&file.text).landmarks, false);
    parts.into_iter().map(|part| part.into_table(file)).collect()
}

pub fn is_in_fence(text: &str, offset: usize) -> bool {
    let landmarks = blocks::structure(text).landmarks;
    landmarks
        .iter()
        .any(|landmark| matches!(landmark.role, blocks::Role::Hidden) && landmark.bytes.contains(&offset))
}
