//! A section's text as the beats that are lowered, less the holes that are carried out at some other time.

use super::notes::Note;
use super::plan::Part;
use crate::code::{GlobalId, Name, ONCE};
use crate::formats::{Filling, Run, Setting, heading_parts};
use crate::lower::{Beat, Paragraph, Ways};
use crate::printed::{Cell, Kind as Printed, Piece, PrintedTable};
use crate::source::{Span, slug};
use crate::syntax::ast::{Expr, Ident, Kind, Statement};
use crate::syntax::{changes_in, is_pattern, parse_hole};
use crate::workspace::{UnitId, Workspace};
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::rc::Rc;

#[derive(Default)]
pub struct Scene {
    pub beats: Vec<Beat>,
    pub effects: Vec<Effects>,
    /// The test of each `{when}`.
    pub tests: Vec<Expr>,
    pub set_aside: Vec<u32>,
    /// Each item that is the label of a choice.
    pub labels: Vec<(usize, String)>,
}

/// What happens when one of some choices is taken.
pub struct Effects {
    pub ways: Range<usize>,
    pub holes: Vec<Piece>,
    pub once: Option<Ident>,
}

/// How a note's tables figure in its prose.
pub struct Tables {
    /// Those that are rolled where they stand.
    rolled: Vec<(Name, Rc<PrintedTable>)>,
    /// Its code, and what only its holes roll.
    left_out: Vec<Range<usize>>,
}

/// The name that a hole makes with `:=`.
pub fn made_by(hole: &Expr) -> Option<&Name> {
    match &hole.kind {
        Kind::Block(statements) if let [Statement::Define(name, _)] = &statements[..] => {
            Some(&name.name).filter(|name| !is_pattern(name))
        }
        _ => None,
    }
}

fn is_change(hole: &Expr) -> bool {
    let is_step = |statement: &Statement| matches!(statement, Statement::Expr(step) if is_change(step));
    made_by(hole).is_some()
        || matches!(&hole.kind, Kind::Block(steps) if steps.iter().all(is_step))
        || matches!(hole.kind, Kind::Change(..))
}

impl Tables {
    pub fn of(workspace: &Workspace, unit: UnitId, note: &Note, named: &FxHashSet<GlobalId>) -> Tables {
        let (mut rolled, mut hidden) = (Vec::new(), Vec::new());
        for (id, table) in workspace.tables_of(unit) {
            let has_dice = !workspace.is_incidental(id)
                && matches!(table.kind, Printed::Dice(_) | Printed::Weighted { .. } | Printed::Unreadable(_));
            let bytes = note.source.range(table.span);
            let acts = note.links[note.links_in(&bytes)]
                .iter()
                .any(|(_, target)| !matches!(target, super::notes::Target::NoChoice))
                || !changes_in(&note.source.text[bytes]).is_empty();
            let is_own = |place: Span| {
                note.heading_over(note.source.range(place).start)
                    == note.heading_over(note.source.range(table.span).start)
            };
            let is_rolled_beside = || {
                note.page.holes.iter().any(|hole| {
                    !table.span.contains(hole.span)
                        && is_own(hole.span)
                        && workspace.names_of(id).any(|name| slug(hole.text()) == **name)
                })
            };
            if has_dice
                && acts
                && !(named.contains(&id) && (is_rolled_beside() || !super::is_linked(note, unit, table.span)))
            {
                rolled.push((workspace.global(id).name.clone(), table));
            } else if named.contains(&id) && !super::is_linked(note, unit, table.span)
                || named.contains(&id) && has_dice
            {
                hidden.push(table.span);
            }
        }
        let (unit, gaps) = (workspace.unit(unit), note.page.gaps(&hidden).into_iter());
        let is_code = |bytes: &Range<usize>| {
            !unit.statements.is_empty()
                || unit
                    .document
                    .blocks
                    .iter()
                    .any(|block| block.is_marked && bytes.contains(&block.bytes.start))
        };
        let left_out = gaps.filter(|gap| match gap.filling {
            Filling::Printed => is_code(&gap.bytes),
            Filling::Nothing => true,
            Filling::Hole(_) => false,
        });
        Tables { rolled, left_out: left_out.map(|gap| gap.bytes).collect() }
    }

    pub fn leaves_out(&self, Range { start: offset, end }: Range<usize>) -> bool {
        self.left_out
            .get(self.left_out.partition_point(|bytes| bytes.end <= offset))
            .is_some_and(|bytes| bytes.start <= offset && end <= bytes.end)
    }

    pub fn rolled_at(&self, span: Span) -> Option<&(Name, Rc<PrintedTable>)> {
        self.rolled.iter().find(|(_, table)| table.span.start < span.end && span.start < table.span.end)
    }
}

impl Scene {
    pub fn of(part: &Part, note: &Note, tables: &Tables, ways: &Ways) -> Scene {
        let (text, mut scene, mut last_table) = (note.page.visible_text(), Scene::default(), Span::NONE);
        // Choices on lines of their own stay on them.
        let breaks = |end: usize| {
            let lines = text[..end].rfind('\n').unwrap_or(0)
                ..text[end + 1..].find('\n').map_or(text.len(), |length| end + 1 + length);
            text[..end].trim_end().ends_with(['.', '!', '?', ':', ')', ']', '*', '_', '}', '>'])
                && !ways.within(note.source.span(lines)).is_empty()
        };
        for Run { lead, bytes, setting } in note.page.runs(&note.source, part.body.clone(), &breaks) {
            let span = note.source.span(bytes.clone());
            match (tables.rolled_at(span), setting) {
                (Some((name, table)), _) if std::mem::replace(&mut last_table, table.span) != table.span => {
                    scene.beats.push(Beat::Table(name.clone(), table.clone()))
                }
                (Some(_), _) => {}
                _ if tables.leaves_out(bytes.clone()) => {}
                (_, Setting::Code) => scene
                    .beats
                    .push(Beat::Verbatim(Cell::plain(span, text[bytes].trim_end()).text().to_owned())),
                (_, Setting::Heading) => {
                    let words = note.page.words(bytes);
                    let (name, id, mark) = heading_parts(words.text());
                    scene.beats.push(Beat::Heading(if id.is_some() || mark.is_some() {
                        Cell::plain(Span::NONE, &name)
                    } else {
                        words
                    }))
                }
                _ => {
                    scene.add_words(lead, note.page.words(bytes), setting == Setting::Item, part, note, ways)
                }
            }
        }
        scene
    }

    fn add_words(&mut self, lead: String, words: Cell, is_item: bool, part: &Part, note: &Note, ways: &Ways) {
        let own = ways.within(words.span);
        let links = &note.links[note.links_in(&note.source.range(words.span))];
        let is_inside = |way: usize| {
            note.page.holes.iter().any(|hole| {
                hole.span.start < ways.links[way].0.start && ways.links[way].0.end < hole.span.end
            })
        };
        let has_choices = !(own.is_empty() || words.text().contains('|') && own.clone().any(is_inside));
        let alone =
            links.first().map(|(link, _)| link).filter(|link| has_choices && own.len() == 1 && link.is_alone);
        let defers = has_choices && is_item || alone.is_some_and(|link| link.has_label);
        let (mut holes, mut once) = (Vec::new(), None);
        for (index, piece) in words.pieces().iter().enumerate() {
            let Piece::Code { code, start } = piece else { continue };
            let Ok(mut hole) = parse_hole(code, *start) else { continue };
            let is_shown_later = |name: &Name| {
                words.pieces()[index + 1..]
                    .iter()
                    .any(|later| matches!(later, Piece::Code { code, .. } if code.trim() == &**name))
            };
            let is_deferred = defers && is_change(&hole) && !made_by(&hole).is_some_and(is_shown_later);
            match &mut hole.kind {
                Kind::Name(name) if &**name == "once" => {
                    let name = format!(
                        "{ONCE}{}-{}",
                        slug(&part.title),
                        slug(&format!("{} {}", words.text().replace("{once}", ""), note.source.stem()))
                    );
                    once = Some(Ident { name: name.replace("--", "-").into(), span: hole.span });
                }
                Kind::Call(callee, arguments) if matches!(&callee.kind, Kind::Name(name) if &**name == "when") => {
                    self.tests.extend(arguments.pop().map(|test| test.value))
                }
                _ if is_deferred => holes.push(piece.clone()),
                _ => continue,
            }
            self.set_aside.push(*start);
        }
        let is_choice = defers || alone.is_some();
        if is_choice && (once.is_some() || !holes.is_empty()) {
            self.effects.push(Effects { ways: own.clone(), holes, once: once.clone() });
        }
        let is_label = has_choices && is_item && own.len() == 1;
        if is_label {
            let shown =
                ways.pages.iter().find(|page| page.holds(words.span)).and_then(|page| page.reread(&words));
            self.labels.extend(shown.map(|(cell, _)| (own.start, label_of(&cell))));
        }
        if !words.is_blank() || !own.is_empty() {
            self.beats.push(Beat::Words(Paragraph {
                lead,
                words,
                is_label,
                once,
                is_shown_once: !is_choice,
            }));
        }
    }
}

/// Its text without the holes that print nothing.
fn label_of(cell: &Cell) -> String {
    let is_silent = |code: &str| {
        matches!(code.split_whitespace().next(), Some("if" | "else" | "once"))
            || parse_hole(code, 0).is_ok_and(|hole| is_change(&hole))
    };
    let silent = cell
        .pieces()
        .iter()
        .filter_map(|piece| if let Piece::Code { code, .. } = piece { Some(code) } else { None })
        .filter(|code| is_silent(code));
    let text = silent.fold(cell.text().to_owned(), |text, code| text.replacen(&format!("{{{code}}}"), "", 1));
    text.split_whitespace().collect::<Vec<&str>>().join(" ")
}
