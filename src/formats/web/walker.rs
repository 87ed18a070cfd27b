//! Finding the tables among a page's blocks, with what is written above each.

use super::blocks::{Block, List, TextLine};
use super::words::within;
use crate::formats::markdown::lists::{self, Place};
use crate::formats::text::run_together;
use crate::printed::grid::Grid;
use crate::printed::interpret::context::{Context, Origin, Title};
use crate::printed::interpret::fit::Run;
use crate::printed::interpret::{Part, numbering, own_keys, sections};
use crate::printed::notation::die::{self, Die, Mention};
use crate::printed::notation::header;
use crate::printed::table::{Cell, Line, unreadable};
use crate::source::{SourceFile, Span};
use std::collections::VecDeque;
use std::rc::Rc;

/// How many lines above a table are searched for its title and its die.
const NEAREST_LINES: usize = 8;
const LONGEST_TITLE: usize = 100;

struct Walker<'f> {
    file: &'f SourceFile,
    /// With their levels, outermost first.
    headings: Vec<(usize, Rc<Title>)>,
    /// The lines since the last heading or table.
    prose: Vec<TextLine>,
    /// Whether a table has come since the nearest heading.
    is_after_table: bool,
    parts: Vec<Part>,
}

pub fn parts(file: &SourceFile, blocks: Vec<Block>) -> Vec<Part> {
    let mut walker =
        Walker { file, headings: Vec::new(), prose: Vec::new(), is_after_table: false, parts: Vec::new() };
    let mut blocks = VecDeque::from(blocks);
    let mut outside = Vec::new();
    while let Some(block) = blocks.pop_front() {
        match block {
            Block::AsideStart => outside.push(walker.headings.clone()),
            Block::AsideEnd => {
                walker.headings = outside.pop().unwrap_or_default();
                walker.prose.clear();
            }
            Block::Heading(_, title) if title.is_empty() => {}
            Block::Heading(level, title) => {
                walker.headings.retain(|(outer, _)| *outer < level);
                walker.headings.push((level, Rc::new(Title::new(&title))));
                walker.prose.clear();
                walker.is_after_table = false;
            }
            Block::Table { grid, caption } => walker.table(grid, caption),
            Block::List(list) => walker.list(whole_list(list, &mut blocks)),
            Block::Line(line) if has_key(&line) => walker.keyed_lines(keyed_run(line, &mut blocks)),
            Block::Line(line) => match walker.broken_paragraph(&line, &blocks) {
                Some(list) => {
                    blocks.drain(..list.items.len() - 1);
                    walker.list(list);
                }
                None => walker.line(line, &mut blocks),
            },
        }
    }
    walker.parts
}

fn has_key(line: &TextLine) -> bool {
    line.cell.text().starts_with(|first: char| first.is_ascii_digit())
        && (run_together::starts_with_key(line.cell.text()) || own_keys::starts_with_key(&line.cell))
}

fn first_number(cell: &Cell) -> Option<i64> {
    cell.text().split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// A numbered list may be set in columns, or broken off by a few lines or a picture.
fn whole_list(mut list: List, later: &mut VecDeque<Block>) -> List {
    loop {
        let between =
            later.iter().take(NEAREST_LINES).take_while(|block| matches!(block, Block::Line(_))).count();
        let next = list.numbers.last().map(|last| last + 1);
        match later.get_mut(between) {
            Some(Block::List(rest)) if next.is_some() && rest.numbers.first().copied() == next => {
                list.span.end = rest.span.end;
                list.items.append(&mut rest.items);
                list.numbers.append(&mut rest.numbers);
                later.drain(..=between);
            }
            _ => return list,
        }
    }
}

/// The lines from `first` on whose keys rise, each with the lines between it and the next.
fn keyed_run(first: TextLine, later: &mut VecDeque<Block>) -> Vec<TextLine> {
    let mut rows = vec![first];
    loop {
        let is_plain = |block: &&Block| matches!(block, Block::Line(line) if !has_key(line) && title(line, true).is_none_or(|_| Title::new(line.cell.text()).dice.is_empty()));
        let between = later.iter().take(NEAREST_LINES).take_while(is_plain).count();
        let last = rows.last_mut().expect("there is a row");
        let rises =
            |next: &Cell| first_number(next) > first_number(&last.cell) || next.text().starts_with("00");
        if !matches!(later.get(between), Some(Block::Line(next)) if has_key(next) && rises(&next.cell)) {
            return rows;
        }
        let mut lines = later
            .drain(..=between)
            .filter_map(|block| if let Block::Line(line) = block { Some(line) } else { None });
        for more in lines.by_ref().take(between) {
            last.cell = last.cell.joined("\n", &more.cell);
        }
        rows.extend(lines);
    }
}

/// Its text, if it is a title: one with a die, or else one in bold that `may_lack_die`.
fn title(line: &TextLine, may_lack_die: bool) -> Option<&str> {
    let text = line.cell.text();
    if text.len() > LONGEST_TITLE || (text.ends_with('.') && !text.ends_with("..")) {
        return None;
    }
    let is_title = match die::find(text) {
        Some(stated) => {
            let is_named = stated.rest.contains(char::is_alphabetic)
                && (line.is_bold || stated.rest.split(' ').count() <= 8);
            let is_instruction = text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("roll "));
            is_named && !is_instruction && stated.rolled().any(|die| die.mention != Mention::Amount)
        }
        None => may_lack_die && (line.is_bold || text.starts_with("Table:")),
    };
    is_title.then(|| text.trim_end_matches(':'))
}

fn column(span: Span, cells: impl Iterator<Item = Cell>) -> Grid {
    Grid::part(
        span,
        Line::blank(Span::new(span.start, span.start), 1),
        cells.map(|cell| Line::of(vec![cell])).collect(),
    )
}

fn under(die: &Die, grid: Grid) -> Grid {
    Grid { header: numbering::header(die, "", grid.header.span), ..grid }
}

/// The column as a table, if its cells start with keys that fit a die above.
fn with_own_keys(mut grid: Grid, context: &Context) -> Option<Grid> {
    grid = under(context.dice().next()?, grid);
    grid.header.reshape(|fields| fields.truncate(1));
    let run = own_keys::split(&mut grid, true).then(|| Run::of(&grid.rows, 0))??;
    let mut dice = context.kept_dice.iter().chain(context.dice());
    Some(under(dice.find(|die| run.fits(die) && run.is_dense())?, grid))
}

impl Walker<'_> {
    fn context(&self, caption: Option<&str>, first_header: &str) -> Context {
        let headings = self.headings.iter().rev().map(|(_, title)| title.clone()).collect();
        let mut context = Context { headings, ..Context::default() };
        let near = &self.prose[self.prose.len().saturating_sub(NEAREST_LINES)..];
        let lines: Vec<&str> = near.iter().map(|line| line.cell.text()).collect();
        let start = near.iter().rposition(|line| !line.is_joined).unwrap_or(0);
        // A title may have a line or two of its own under it.
        let mut titles =
            near.iter().rev().take(3).enumerate().filter_map(|(distance, line)| title(line, distance < 2));
        caption.or_else(|| titles.next()).into_iter().for_each(|caption| context.add_caption(caption));
        context.read_lead_in(&lines[start..]);
        context.read_earlier_prose(&lines[..start]);
        context.read_directions(&[&lines[..], &[".", first_header]].concat());
        context.mentions_modifiers = lines.iter().any(|line| header::mentions_modifiers(line));
        context.ids.clear();
        context
    }

    fn place(&self) -> Place {
        match self.prose.last() {
            Some(line) if title(line, false).is_some() => Place::UnderTitle,
            _ if self.is_after_table => Place::AfterTable,
            Some(_) => Place::AfterProse,
            None => Place::UnderTitle,
        }
    }

    fn add(&mut self, part: Part) {
        self.parts.push(part);
        self.prose.clear();
        self.is_after_table = true;
    }

    fn table(&mut self, grid: Grid, caption: Option<String>) {
        let mut context = self.context(caption.as_deref(), grid.title(0));
        let grids = sections::split(grid, self.file, &mut context);
        let shares_grid = grids.len() > 1;
        let may_continue = self.is_after_table && !shares_grid && context.caption.is_none();
        for grid in grids {
            match self.parts.last_mut() {
                Some(last) if may_continue && sections::continues(&last.grid, &grid) => {
                    sections::append(&mut last.grid, grid)
                }
                _ => self.add(Part { shares_grid, ..Part::new(grid, context.clone()) }),
            }
        }
    }

    fn list(&mut self, List { span, items, numbers, is_links }: List) {
        let (is_numbered, count, place) = (!numbers.is_empty(), items.len(), self.place());
        if count < 2 || (is_links && !is_numbered && place != Place::UnderTitle) {
            return;
        }
        let context = self.context(None, "");
        // A die in a heading is used up by the first table under it.
        let mut near = if is_numbered && !is_links {
            Context { asked_earlier: Vec::new(), ..context.clone() }
        } else {
            context.nearest()
        };
        near.headings.retain(|_| is_numbered || place != Place::AfterTable);
        let grid = column(span, items.iter().cloned());
        let counts_up = numbers.iter().zip(1..).all(|(number, place)| *number == place);
        let keyed = |die: &Die| {
            let totals = numbering::totals(die, count)?;
            let mut sorted = numbers.clone();
            sorted.sort_unstable();
            let keys = if counts_up { totals } else { (sorted == totals).then(|| numbers.clone())? };
            Some(under(die, Grid { rows: numbering::numbered(keys, items.iter().cloned()), ..grid.clone() }))
        };
        let fitted = with_own_keys(grid.clone(), &near)
            .or_else(|| near.kept_dice.iter().chain(near.dice()).find_map(keyed));
        let missed = lists::missed_die(count, is_numbered, &near, place)
            .filter(|_| !is_links && (is_numbered || lists::nearly_fits(count, &near)));
        match (fitted, missed) {
            // It may as well be a row of buttons under the title of a post.
            (Some(grid), _) if is_links && !is_numbered => {
                self.parts.push(Part { is_incidental: true, ..Part::new(grid, context) })
            }
            (Some(grid), _) => self.add(Part::new(grid, context)),
            (None, Some(die)) => {
                let message = match numbering::totals(die, count) {
                    Some(_) => format!("the numbers of this list do not fit `{}`", die.dice),
                    None => format!("this list has {count} items, which does not fit `{}`", die.dice),
                };
                let fault = unreadable(message, span)
                    .hint("give it one item for each roll, or change the die above it");
                self.add(Part::new(Grid::faulty(span, fault), context));
            }
            (None, None) if is_numbered && counts_up && !is_links => {
                let origin = Origin::List { is_rolled: true };
                self.parts.push(Part { origin, is_incidental: true, ..Part::new(grid, context) });
                self.prose.clear();
            }
            (None, None) => {}
        }
    }

    /// Blogs often number their lines by hand.
    fn keyed_lines(&mut self, lines: Vec<TextLine>) {
        let span = Span::new(lines[0].cell.span.start, lines[lines.len() - 1].cell.span.end);
        let context = self.context(None, "");
        let near = context.nearest();
        let text = lines.iter().map(|line| line.cell.text()).collect::<Vec<&str>>().join("\n");
        let run = near.meant_die().and_then(|die| {
            run_together::grid(&text, Some(die), span, |bytes| {
                Cell::plain(within(span, bytes.clone()), text[bytes].trim())
            })
        });
        let misfit = || {
            let die =
                lists::missed_die(lines.len(), true, &near, self.place()).filter(|_| lines.len() > 2)?;
            let fault =
                unreadable(format!("these lines do not have one key for each roll of `{}`", die.dice), span);
            Some(Grid::faulty(span, fault.hint("put each result on a line of its own, after its number")))
        };
        match run
            .or_else(|| with_own_keys(column(span, lines.iter().map(|line| line.cell.clone())), &near))
            .or_else(misfit)
        {
            Some(grid) => self.add(Part::new(grid, context)),
            None => self.prose.extend(lines),
        }
    }

    /// The lines of a paragraph as a list, if there is one for each roll of the die in the title straight above.
    fn broken_paragraph(&self, first: &TextLine, later: &VecDeque<Block>) -> Option<List> {
        const MOST_LINES: usize = 1000;
        let is_next_row =
            |block: &&Block| matches!(block, Block::Line(line) if line.is_joined && !has_key(line));
        if !later.front().is_some_and(|next| is_next_row(&next))
            || self.place() != Place::UnderTitle
            || title(first, false).is_some()
        {
            return None;
        }
        let count = later.iter().take(MOST_LINES).take_while(is_next_row).count();
        numbering::totals(self.context(None, "").own_die()?, count + 1).filter(|_| count > 1)?;
        let cell = |block: &Block| if let Block::Line(line) = block { Some(line.cell.clone()) } else { None };
        let items: Vec<Cell> =
            [first.cell.clone()].into_iter().chain(later.iter().take(count).filter_map(cell)).collect();
        Some(List {
            span: Span::new(first.cell.span.start, items[count].span.end),
            items,
            numbers: Vec::new(),
            is_links: false,
        })
    }

    /// It may be a title with all its rows after it.
    fn line(&mut self, line: TextLine, later: &mut VecDeque<Block>) {
        let (text, span) = (line.cell.text(), line.cell.span);
        let parted =
            run_together::after_title(text).map(|start| text.split_at(start)).map(|(above, rows)| {
                let part = |text: &str, is_joined| TextLine {
                    cell: Cell::plain(span, text.trim()),
                    is_bold: false,
                    is_joined,
                };
                (part(above, line.is_joined), part(rows, true))
            });
        match parted.filter(|(above, _)| title(above, false).is_some()) {
            Some((above, rows)) => {
                later.push_front(Block::Line(rows));
                self.prose.push(above);
            }
            None => self.prose.push(line),
        }
    }
}
