//! What a shared page holds of a gamebook: the sections that play can reach, as they are written.

use crate::book::Book;
use crate::chance::Source;
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Error, SilentHost};
use crate::formats::Filling;
use crate::source::Span;
use crate::workspace::{UnitId, Workspace};
use std::mem::replace;
use std::ops::Range;

pub fn sections_in(book: &Book, unit: UnitId) -> impl Iterator<Item = &crate::book::Section> {
    book.sections
        .iter()
        .zip(book.reached())
        .filter(move |(section, is_reached)| *is_reached && section.unit == unit)
        .map(|(section, _)| section)
}

/// Those sections, less their comments, their code, and the addresses of links that are not choices.
pub fn prose(workspace: &Workspace, book: &Book, id: UnitId) -> String {
    let (unit, Some(page)) = (workspace.unit(id), workspace.unit(id).page()) else { return String::new() };
    let (source, has_code) = (&unit.source, !unit.statements.is_empty());
    let gaps = page.gaps(&[]).into_iter().filter(|gap| {
        matches!(gap.filling, Filling::Nothing) || has_code && matches!(gap.filling, Filling::Printed)
    });
    let links = book.other_links.iter().filter(|(link, _)| source.span(0..source.text.len()).contains(*link));
    let marks =
        links.flat_map(|(link, shown)| [Span::new(link.start, shown.start), Span::new(shown.end, link.end)]);
    let mut cuts: Vec<Range<usize>> =
        gaps.map(|gap| gap.bytes).chain(marks.map(|mark| source.range(mark))).collect();
    cuts.sort_by_key(|bytes| bytes.start);
    let (mut prose, mut done) = (String::new(), 0);
    for bytes in sections_in(book, id).map(|section| &section.bytes) {
        // The anchor above a heading is that heading's.
        let above = source.text[done..bytes.start]
            .trim_end()
            .rsplit('\n')
            .next()
            .filter(|line| line.starts_with("<a ") && line.ends_with("></a>"));
        prose.extend(above.map(|anchor| format!("{anchor}\n\n")));
        done = bytes.start;
        for cut in cuts.iter().filter(|cut| cut.start < bytes.end && bytes.start < cut.end) {
            prose += &source.text[done.min(cut.start)..cut.start];
            done = done.max(cut.end).min(bytes.end);
        }
        prose.extend([&source.text[replace(&mut done, bytes.end)..bytes.end], "\n"]);
    }
    prose
}

impl Engine {
    /// Leaving things out must change nothing.
    pub(super) fn compare_books(&mut self, book: &Book, page: &mut Engine, main: &str) -> Result<(), Error> {
        let copy = page.book(main)?;
        if copy.is_none_or(|copy| page.likeness_of(&copy.0) != self.likeness_of(book)) {
            let error = Diagnostic::error("this book would not play in the page as it does here");
            return Err(self.error(
                error.hint("run `tablescript check` on it, and take out the sections that nothing leads to"),
            ));
        }
        Ok(())
    }

    /// Its shape, and the words of a few games.
    fn likeness_of(&mut self, book: &Book) -> Vec<String> {
        const GAMES: u8 = 5;
        let reached = book.sections.iter().zip(book.reached()).filter(|(_, is_reached)| *is_reached);
        let live = |ways: &[usize]| ways.iter().filter(|&&way| book.ways[way].to.is_ok()).count();
        let mut told: Vec<String> = reached
            .map(|(section, _)| {
                // A README goes by its folder, whose name the page may not hold.
                let title = section.is_titled.then_some(&section.title);
                format!("{title:?} {:?} {}", section.ending, live(&section.ways))
            })
            .collect();
        told.sort();
        let host = replace(self.state.outside.host(), Box::new(SilentHost));
        for seed in 0..GAMES {
            // One that fails does so in both.
            let _ = self.unseen(|machine| {
                *machine.outside.own_source() = Source::seeded(&[seed]);
                let mut see = |text: &crate::value::Value| {
                    told.push(text.as_str().unwrap_or_default().split_whitespace().collect())
                };
                machine.within_budget(200_000, |machine| book.wander(machine, &[], 200, &mut see))
            });
        }
        *self.state.outside.host() = host;
        told
    }
}
