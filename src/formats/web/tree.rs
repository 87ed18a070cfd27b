//! The elements of a page, less those that are not shown or are only for finding one's way.

use crate::diagnostic::Diagnostic;
use crate::printed::cell::inline::{BLOCK_TAGS, LINE_TAGS, html_tokens};
use crate::source::{SourceFile, Span};
use html5gum::{StartTag, Token};

/// It bounds the stack, and the search for the element that a tag closes.
const DEEPEST: usize = 200;

#[rustfmt::skip]
const OTHER_BLOCKS: [&str; 19] = [
    "address", "caption", "center", "dd", "dl", "dt", "fieldset", "figcaption", "footer", "form", "header", "legend",
    "main", "menu", "nav", "pre", "td", "tfoot", "th",
];
#[rustfmt::skip]
const EMPTY: [&str; 15] = [
    "area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr",
];
/// What is in them is not HTML.
const RAW: [&str; 8] = ["script", "style", "title", "textarea", "noscript", "iframe", "noembed", "noframes"];
#[rustfmt::skip]
const UNSEEN: [&str; 12] =
    ["nav", "menu", "template", "select", "datalist", "svg", "canvas", "audio", "video", "object", "dialog", "annotation"];
const UNSEEN_ROLES: [&str; 6] = ["navigation", "menu", "menubar", "search", "tooltip", "contentinfo"];
/// Style sheets are not read, but these mean the same nearly everywhere.
#[rustfmt::skip]
const UNSEEN_CLASSES: [&str; 9] = [
    "hidden", "d-none", "sr-only", "visually-hidden", "screen-reader-text", "headerlink", "mw-editsection", "navbox", "navbar",
];

const FOLDS: [&str; 7] =
    ["tab", "tabcontent", "tabbertab", "collapse", "collapsible", "accordion", "spoiler"];

pub enum Node {
    Text(String, Span),
    Element(Element),
}

pub struct Element {
    pub name: String,
    tag: StartTag<usize>,
    pub span: Span,
    pub children: Vec<Node>,
}

impl Element {
    fn new(tag: StartTag<usize>, span: Span) -> Element {
        Element { name: String::from_utf8_lossy(&tag.name).into_owned(), tag, span, children: Vec::new() }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.tag.attributes.get(name.as_bytes()).and_then(|value| str::from_utf8(value).ok())
    }

    pub fn number(&self, name: &str) -> Option<i32> {
        self.attribute(name)?.trim().parse().ok()
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.children
            .iter()
            .filter_map(|node| if let Node::Element(element) = node { Some(element) } else { None })
    }

    /// Whether anything in it, at any depth, fits.
    pub fn holds(&self, fits: &impl Fn(&Element) -> bool) -> bool {
        self.elements().any(|inner| fits(inner) || inner.holds(fits))
    }

    pub fn has_style(&self, declarations: &[&str]) -> bool {
        self.attribute("style").is_some_and(|style| {
            let style = style.to_ascii_lowercase().replace(char::is_whitespace, "");
            style.split(';').any(|own| declarations.contains(&own.trim_end_matches("!important")))
        })
    }

    pub fn heading_level(&self) -> Option<usize> {
        heading_level(&self.name)
    }

    pub fn has_class(&self, classes: &[&str]) -> bool {
        self.attribute("class")
            .is_some_and(|own| own.split_whitespace().any(|class| classes.contains(&class)))
    }

    fn is_unseen(&self) -> bool {
        let has_role = |roles: &[&str]| self.attribute("role").is_some_and(|role| roles.contains(&role));
        let is_hidden = || {
            self.attribute("hidden").is_some_and(|value| value != "until-found")
                || self.has_style(&["display:none", "visibility:hidden"])
                || self.has_class(&UNSEEN_CLASSES)
        };
        let names = || ["id", "class"].into_iter().filter_map(|name| self.attribute(name));
        // A tab or a fold opens at a click, and `hidden md:block` is shown on a wide screen.
        let can_be_shown = || {
            has_role(&["tabpanel"])
                || is_block(&self.name)
                    && names().flat_map(|name| name.split([' ', '-', '_'])).any(|word| FOLDS.contains(&word))
                || names().any(|name| {
                    name.contains(":block")
                        || name.contains(":table")
                        || name.contains("d-md-")
                        || name.contains("d-lg-")
                })
        };
        UNSEEN.contains(&self.name.as_str())
            || !self.tag.attributes.is_empty() && (has_role(&UNSEEN_ROLES) || is_hidden() && !can_be_shown())
    }
}

fn heading_level(name: &str) -> Option<usize> {
    name.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
}

pub fn is_block(name: &str) -> bool {
    BLOCK_TAGS.contains(&name) || LINE_TAGS.contains(&name) || OTHER_BLOCKS.contains(&name)
}

/// The elements that are open, outermost first. The first stands for the page.
struct Open(Vec<Element>);

pub fn read(file: &SourceFile) -> Result<Element, Diagnostic> {
    let mut open = Open(vec![Element::new(StartTag::default(), file.span(0..file.text.len()))]);
    let mut resumed = Some(0);
    while let Some(base) = resumed.take() {
        let mut done = base;
        for token in html_tokens(&file.text[base..]) {
            let span = |bytes: html5gum::Span| file.span(base + bytes.start..base + bytes.end);
            match token {
                Token::String(text) => {
                    open.add(Node::Text(String::from_utf8_lossy(&text).into_owned(), span(text.span)))
                }
                Token::StartTag(tag) => {
                    done = base + tag.span.end;
                    let span = span(tag.span);
                    let element = Element::new(tag, span);
                    if RAW.contains(&element.name.as_str())
                        && !(element.tag.self_closing && element.name != "script")
                    {
                        resumed = closing_tag(&file.text, done, &element.name);
                        break;
                    }
                    open.start(element)?;
                }
                Token::EndTag(tag) => open.end(&String::from_utf8_lossy(&tag.name), span(tag.span)),
                _ => {}
            }
        }
        resumed = resumed.filter(|_| done > base);
    }
    open.close(1, file.span(0..file.text.len()).end);
    Ok(open.0.remove(0))
}

fn closing_tag(text: &str, from: usize, name: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut closers = memchr::memmem::find_iter(bytes.get(from..)?, "</").map(|at| from + at);
    closers.find(|at| {
        bytes.get(at + 2..at + 2 + name.len()).is_some_and(|own| own.eq_ignore_ascii_case(name.as_bytes()))
    })
}

impl Open {
    fn add(&mut self, node: Node) {
        self.0.last_mut().expect("the page stays open").children.push(node);
    }

    /// Closes the element at this depth, and all inside it.
    fn close(&mut self, depth: usize, end: u32) {
        while let Some(mut element) = (self.0.len() > depth).then(|| self.0.pop()).flatten() {
            element.span.end = end;
            if !element.is_unseen() {
                self.add(Node::Element(element));
            }
        }
    }

    /// The depth of the innermost element that `is_sought`, unless one that `is_barrier` is nearer.
    fn find(&self, is_sought: impl Fn(&str) -> bool, is_barrier: impl Fn(&str) -> bool) -> Option<usize> {
        let depth = self.0.iter().rposition(|open| is_sought(&open.name) || is_barrier(&open.name))?;
        is_sought(&self.0[depth].name).then_some(depth)
    }

    fn start(&mut self, element: Element) -> Result<(), Diagnostic> {
        let name = element.name.as_str();
        // Many closing tags may be left out.
        let (ended, barriers): (&[&[&str]], &[&str]) = match name {
            "html" | "head" | "body" => return Ok(()),
            "td" | "th" => (&[&["td", "th", "caption", "colgroup"]], &["table"]),
            "tr" => (&[&["td", "th", "caption", "colgroup"], &["tr"]], &["table"]),
            "thead" | "tbody" | "tfoot" => {
                (&[&["td", "th", "caption", "colgroup"], &["tr"], &["thead", "tbody", "tfoot"]], &["table"])
            }
            "table" => (&[&["table"], &["p"]], &["td", "th", "caption"]),
            "li" => (&[&["li"]], &["ol", "ul", "menu", "table"]),
            "dt" | "dd" => (&[&["dt", "dd"]], &["dl", "table"]),
            "option" => (&[&["option"]], &["select"]),
            _ if heading_level(name).is_some() => {
                (&[&["p", "h1", "h2", "h3", "h4", "h5", "h6"]], &["table", "li"])
            }
            _ if name != "br" && is_block(name) => (&[&["p"]], &["table", "li"]),
            _ => (&[], &[]),
        };
        for names in ended {
            if let Some(depth) = self.find(|open| names.contains(&open), |open| barriers.contains(&open)) {
                self.close(depth, element.span.start);
            }
        }
        let is_empty = EMPTY.contains(&name) || (element.tag.self_closing && !is_block(name));
        // Old pages open a `<font>` on every line, and close none.
        if !is_empty && self.0.len() > DEEPEST / 2 && !is_block(name) && !element.is_unseen() {
            return Ok(());
        }
        if self.0.len() > DEEPEST {
            let error = Diagnostic::limit("this page's elements are nested deeper than the limit of 200");
            return Err(error
                .at(element.span)
                .hint("close the elements above, or copy the tables into a `.txt` file"));
        }
        let end = element.span.end;
        self.0.push(element);
        if is_empty {
            self.close(self.0.len() - 1, end);
        }
        Ok(())
    }

    fn end(&mut self, name: &str, span: Span) {
        let is_own = |open: &str| open == name || heading_level(name).and(heading_level(open)).is_some();
        let is_barrier = |open: &str| open == "table" || (name == "li" && ["ol", "ul"].contains(&open));
        // A stray `</b>` or `</font>` ends no row or item.
        let is_style = !is_block(name) && !UNSEEN.contains(&name);
        let is_item = |open: &str| is_style && ["li", "td", "th", "tr", "ol", "ul"].contains(&open);
        if let Some(depth) = self.find(is_own, |open| is_barrier(open) || is_item(open)) {
            self.close(depth, span.end);
        }
    }
}
