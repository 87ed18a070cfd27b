//! A page as a run of headings, lines, lists and grids.

use super::tree::{Element, Node, is_block};
use super::words::{Style, Words, within};
use crate::formats::markdown::html::{Written, lay_out};
use crate::printed::grid::Grid;
use crate::printed::notation::header::Header;
use crate::printed::notation::keys;
use crate::printed::table::Cell;
use crate::source::Span;
use std::mem::take;

/// Browsers allow no more.
const WIDEST_CELL: i32 = 1000;

/// Classes that blogs and wikis give a title that is no heading.
const PAGE_TITLES: [&str; 3] = ["page-title", "post-title", "entry-title"];

pub enum Block {
    /// The headings between these two stand over nothing outside them.
    AsideStart,
    AsideEnd,
    Heading(usize, String),
    Line(TextLine),
    List(List),
    Table {
        grid: Grid,
        caption: Option<String>,
    },
}

pub struct TextLine {
    pub cell: Cell,
    pub is_bold: bool,
    /// Only a `<br>` parts it from the line above.
    pub is_joined: bool,
}

pub struct List {
    pub span: Span,
    pub items: Vec<Cell>,
    /// Those that a browser shows, or none for bullets.
    pub numbers: Vec<i64>,
    /// Every item is only a link, as in a menu.
    pub is_links: bool,
}

#[derive(Default)]
struct Flow {
    blocks: Vec<Block>,
    line: Words,
    is_joined: bool,
}

pub fn of(page: &Element) -> Vec<Block> {
    let mut flow = Flow::default();
    flow.add_children(page, Style::default());
    flow.end_line(false);
    flow.blocks
}

impl Flow {
    fn end_line(&mut self, is_break: bool) {
        let words = take(&mut self.line);
        if let Some(span) = words.span {
            let line =
                TextLine { cell: words.cell(span), is_bold: words.is_bold(), is_joined: self.is_joined };
            self.blocks.push(Block::Line(line));
        }
        self.is_joined = is_break && words.span.is_some();
    }

    fn add_children(&mut self, element: &Element, style: Style) {
        for node in &element.children {
            match node {
                Node::Text(text, span) if style.keeps_lines => {
                    let mut start = 0;
                    for line in text.split_inclusive('\n') {
                        self.line.write(line, within(*span, start..start + line.len()), style);
                        start += line.len();
                        if line.ends_with('\n') {
                            self.end_line(true);
                        }
                    }
                }
                Node::Text(text, span) => self.line.write(text, *span, style),
                Node::Element(inner) if inner.name == "br" => self.end_line(true),
                Node::Element(inner) if is_block(&inner.name) => {
                    self.end_line(false);
                    if !self.add_whole(inner) {
                        let is_aside = ["aside", "footer"].contains(&inner.name.as_str())
                            || inner.has_class(&["sidebar", "side-bar"]);
                        self.blocks.extend(is_aside.then_some(Block::AsideStart));
                        self.add_children(inner, style.inside(inner));
                        self.end_line(false);
                        self.blocks.extend(is_aside.then_some(Block::AsideEnd));
                    }
                }
                Node::Element(inner) => self.add_children(inner, style.inside(inner)),
            }
        }
    }

    /// Says whether the element is a block of its own, and not only a box for others.
    fn add_whole(&mut self, element: &Element) -> bool {
        let is_page_title = || element.has_class(&PAGE_TITLES).then_some(1);
        let blocks = match (element.name.as_str(), element.heading_level().or_else(is_page_title)) {
            ("table", _) => table(element),
            ("ol" | "ul", _) => list(element).map(|list| vec![Block::List(list)]),
            (_, Some(level)) if !element.holds(&is_structure) => {
                Some(vec![Block::Heading(level, title(element))])
            }
            _ => None,
        };
        blocks.map(|blocks| self.blocks.extend(blocks)).is_some()
    }
}

fn title(element: &Element) -> String {
    Words::of(element).cell(element.span).text().replace('\n', " ")
}

fn is_structure(element: &Element) -> bool {
    ["table", "ol", "ul"].contains(&element.name.as_str()) || element.heading_level().is_some()
}

/// The elements of these names in `parent`, through any that only wrap them.
fn gather<'e>(parent: &'e Element, names: &[&str], found: &mut Vec<&'e Element>) {
    for inner in parent.elements() {
        if names.contains(&inner.name.as_str()) {
            found.push(inner);
        } else if !is_structure(inner) {
            gather(inner, names, found);
        }
    }
}

fn gathered<'e>(parent: &'e Element, names: &[&str]) -> Vec<&'e Element> {
    let mut found = Vec::new();
    gather(parent, names, &mut found);
    found
}

/// `None` if it is an outline, whose items hold the page's tables and lists.
fn list(element: &Element) -> Option<List> {
    let items = gathered(element, &["li", "ol", "ul"]);
    let is_numbered = element.name == "ol";
    let holds_tables =
        |inner: &Element| inner.name == "table" || inner.name == "ol" || inner.heading_level().is_some();
    let count = items.iter().filter(|item| item.name == "li").count();
    let outlined = items.iter().filter(|item| holds_tables(item) || item.holds(&holds_tables)).count();
    if count == 0 || (outlined > 0 && (count == 1 || (!is_numbered && outlined * 2 >= count))) {
        return None;
    }
    let is_reversed = element.attribute("reversed").is_some();
    let mut next = element.number("start").map_or(if is_reversed { count as i64 } else { 1 }, i64::from);
    let mut list = List { span: element.span, items: Vec::new(), numbers: Vec::new(), is_links: true };
    for item in items {
        let words = Words::of(item);
        list.is_links &= words.is_link();
        match list.items.last_mut() {
            // Editors put an inner list after its item, and not in it.
            Some(above) if item.name != "li" && above.text().len() < 10_000 => {
                *above = above.joined("\n", &words.cell(item.span))
            }
            _ => {
                next = item.number("value").map_or(next, i64::from);
                list.items.push(words.result(item.span));
                list.numbers.extend(is_numbered.then_some(next));
                next += if is_reversed { -1 } else { 1 };
            }
        }
    }
    Some(list)
}

struct Row<'e> {
    cells: Vec<&'e Element>,
    is_header: bool,
    /// How many rows of its group there are from it on. No cell reaches past them.
    room: usize,
}

fn rows(table: &Element) -> Vec<Row<'_>> {
    let mut groups = gathered(table, &["tr", "thead", "tbody", "tfoot"]);
    groups.sort_by_key(|group| i8::from(group.name == "tfoot") - i8::from(group.name == "thead"));
    let mut rows = Vec::new();
    for run in groups.chunk_by(|above, below| above.name == "tr" && below.name == "tr") {
        let group = run[0].name.as_str();
        let own = if group == "tr" { run.to_vec() } else { gathered(run[0], &["tr"]) };
        for (index, row) in own.iter().enumerate() {
            let cells = gathered(row, &["td", "th"]);
            // A footer is a note or the header again, unless it has a key.
            if group != "tfoot" || cells.len() > 1 && starts_with_key(&cells) {
                rows.push(Row { cells, is_header: group == "thead", room: own.len() - index });
            }
        }
    }
    rows
}

fn starts_with_key(cells: &[&Element]) -> bool {
    let first = cells.first().filter(|cell| !cell.holds(&is_structure));
    first.and_then(|cell| keys::parse(&Words::of(cell).text)).is_some_and(|key| key.first().is_some())
}

/// `None` if it only lays the page out.
fn table(element: &Element) -> Option<Vec<Block>> {
    let rows = rows(element);
    let is_keyed = || {
        rows.iter().filter(|row| row.cells.len() > 1 && starts_with_key(&row.cells)).count() * 2 >= rows.len()
    };
    let is_box = |row: &Row| {
        let holds_page = |inner: &Element| {
            is_structure(inner) && (inner.name != "ul" || rows[0].cells.iter().all(|cell| cell.name == "td"))
        };
        row.cells.iter().any(|cell| cell.holds(&holds_page))
    };
    let is_for_layout =
        || matches!(element.attribute("role"), Some("presentation" | "none")) || rows.iter().any(is_box);
    if rows.len() < 2 || (!is_keyed() && is_for_layout()) {
        return None;
    }
    let mut is_links = true;
    let mut written: Vec<Vec<Written>> = Vec::new();
    for row in &rows {
        let words: Vec<Words> = row.cells.iter().map(|cell| Words::of(cell)).collect();
        let is_title = |words: &Words| words.is_bold() || Header::read(&words.text).is_only_rolled();
        let is_header = row.is_header
            || (written.is_empty() && words.iter().all(is_title) && !starts_with_key(&row.cells));
        is_links &= written.is_empty() || words.iter().all(Words::is_link);
        // Beside a result in words, a picture is only an ornament.
        let needs_picture = !is_header
            && !written.is_empty()
            && words.iter().filter(|words| !words.text.is_empty()).count() < 2;
        let cell = |(cell, words): (&&Element, Words)| Written {
            cell: if needs_picture { words.result(cell.span) } else { words.cell(cell.span) },
            is_header: is_header || cell.name == "th",
            columns: cell.number("colspan").unwrap_or(1).clamp(1, WIDEST_CELL) as usize,
            rows: match cell.number("rowspan").unwrap_or(1) {
                0 => row.room,
                rows => row.room.min(rows.max(1) as usize),
            },
        };
        written.push(row.cells.iter().zip(words).map(cell).collect());
    }
    let caption = element.elements().find(|inner| inner.name == "caption").map(title);
    // A row that is one cell, above a header, is the title of the rows below.
    let is_title = |pair: &[Vec<Written>]| {
        matches!(pair[0][..], [Written { rows: 1, .. }])
            && pair[1].len() > 1
            && pair[1].iter().all(|cell| cell.is_header)
    };
    let titles: Vec<usize> = (0..written.len() - 2).filter(|&row| is_title(&written[row..])).collect();
    let mut sections = Vec::new();
    let mut end = element.span.end;
    for &row in titles.iter().rev() {
        let mut rows = written.split_off(row);
        let title = rows.remove(0).remove(0).cell;
        let span = Span::new(if row == 0 { element.span.start } else { title.span.start }, end);
        let own =
            caption.clone().filter(|_| titles == [0]).unwrap_or_else(|| title.text().replace('\n', " "));
        sections.push((rows, span, Some(own)));
        end = span.start;
    }
    sections.extend((written.len() > 1).then_some((written, Span::new(element.span.start, end), caption)));
    let block = |(rows, span, caption): (Vec<Vec<Written>>, Span, Option<String>)| {
        let grid = lay_out(rows, span).unwrap_or_else(|fault| Grid::faulty(span, fault));
        let is_menu = is_links && !Header::read(grid.title(0)).is_rolled();
        (!is_menu).then(|| Block::Table { grid, caption: caption.filter(|caption| !caption.is_empty()) })
    };
    Some(sections.into_iter().rev().filter_map(block).collect())
        .filter(|blocks: &Vec<Block>| !blocks.is_empty())
}
