//! The text of elements, as a browser shows it. Nothing in it is code.

use super::tree::{Element, Node, is_block};
use crate::diagnostic::{Code, Diagnostic};
use crate::printed::cell::inline::superscript;
use crate::printed::table::{Cell, Content};
use crate::source::Span;
use std::ops::Range;

#[derive(Clone, Copy, Default)]
pub struct Style {
    is_bold: bool,
    is_link: bool,
    is_raised: bool,
    pub keeps_lines: bool,
}

impl Style {
    pub fn inside(self, element: &Element) -> Style {
        let name = element.name.as_str();
        let is_bold =
            ["b", "strong"].contains(&name) || element.has_style(&["font-weight:bold", "font-weight:700"]);
        Style {
            is_bold: (self.is_bold || is_bold)
                && !element.has_style(&["font-weight:normal", "font-weight:400"]),
            is_link: self.is_link || (name == "a" && element.attribute("href").is_some()),
            is_raised: self.is_raised || name == "sup",
            keeps_lines: self.keeps_lines || name == "pre",
        }
    }
}

#[derive(Default)]
pub struct Words {
    pub text: String,
    pub span: Option<Span>,
    /// The space or line break that is due if more is written.
    gap: Option<char>,
    has_light: bool,
    has_unlinked: bool,
    /// What stands for its first picture, if it has one.
    picture: Option<String>,
}

impl Words {
    pub fn of(element: &Element) -> Words {
        let mut words = Words::default();
        words.add_children(element, Style::default().inside(element));
        words
    }

    pub fn is_bold(&self) -> bool {
        !self.has_light
    }

    pub fn is_link(&self) -> bool {
        !self.has_unlinked
    }

    pub fn write(&mut self, text: &str, span: Span, style: Style) {
        for letter in text.chars().filter(|letter| !matches!(letter, '\u{ad}' | '\u{200b}' | '\u{feff}')) {
            if letter.is_whitespace() {
                self.gap =
                    if letter == '\n' && style.keeps_lines { Some('\n') } else { self.gap.or(Some(' ')) };
                continue;
            }
            let gap = self.gap.take().filter(|_| !self.text.is_empty());
            // Raised digits stay raised, or a footnote would make 3 into 31.
            self.text.extend(gap.into_iter().chain([if style.is_raised {
                superscript(letter)
            } else {
                letter
            }]));
            if !(self.has_light && self.has_unlinked) && letter.is_alphanumeric() {
                self.has_light |= !style.is_bold;
                self.has_unlinked |= !style.is_link;
            }
            self.span = Some(Span::new(self.span.map_or(span.start, |own| own.start), span.end));
        }
    }

    pub fn add(&mut self, element: &Element, style: Style) {
        let gap = match element.name.as_str() {
            "td" | "th" => Some(' '),
            name => is_block(name).then_some('\n'),
        };
        if element.name == "img" && self.picture.is_none() {
            self.picture = Some(element.attribute("alt").unwrap_or("").trim().to_owned());
        }
        self.part(gap);
        self.add_children(element, style.inside(element));
        self.part(gap);
    }

    fn part(&mut self, gap: Option<char>) {
        if self.gap != Some('\n') {
            self.gap = gap.or(self.gap);
        }
    }

    fn add_children(&mut self, element: &Element, style: Style) {
        let mut number = i64::from(element.number("start").unwrap_or(1));
        for node in &element.children {
            match node {
                Node::Text(text, span) => self.write(text, *span, style),
                // The numbers of a list inside a result say what to roll for each of its items.
                Node::Element(item) if element.name == "ol" && item.name == "li" => {
                    number = item.number("value").map_or(number, i64::from);
                    self.part(Some('\n'));
                    self.write(
                        &format!("{number}. {}", Words::of(item).text),
                        item.span,
                        Style { keeps_lines: true, ..style },
                    );
                    number += 1;
                }
                Node::Element(inner) => self.add(inner, style),
            }
        }
    }

    /// `whole` is where it is said to be if it has no text.
    pub fn cell(&self, whole: Span) -> Cell {
        let alt = self.picture.as_deref().filter(|_| self.text.is_empty());
        Cell::plain(self.span.unwrap_or(whole), alt.unwrap_or(&self.text))
    }

    /// The same, but a picture that nothing stands for is an error.
    pub fn result(&self, whole: Span) -> Cell {
        if !self.text.is_empty() || self.picture.as_deref() != Some("") {
            return self.cell(whole);
        }
        let error = Diagnostic::error("this result is a picture, with no text").code(Code::BrokenCell);
        Cell::plain(whole, "(picture)")
            .meaning(Content::Broken(error.at(whole).hint("write what it shows in its `alt`")))
    }
}

/// About where some bytes of a text are, given where it all is. Tags and entities make its source longer.
pub fn within(whole: Span, bytes: Range<usize>) -> Span {
    let place = |at: usize| whole.start.saturating_add(at as u32).min(whole.end);
    Span::new(place(bytes.start), place(bytes.end))
}
