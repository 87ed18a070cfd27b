//! Inline Markdown to plain text.

use super::hole::length_through;
use crate::printed::notation::keys::SUPERSCRIPTS;
use html5gum::{DefaultEmitter, Token, Tokenizer};
use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashSet;

/// Tags that only style their text. Any other word in angle brackets is kept, as in `<name>`.
pub const STYLE_TAGS: [&str; 25] = [
    "a", "abbr", "b", "big", "center", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd", "mark",
    "nobr", "s", "small", "span", "strike", "strong", "sub", "tt", "u", "wbr",
];
pub const LINE_TAGS: [&str; 6] = ["br", "p", "div", "li", "ul", "ol"];

#[rustfmt::skip]
pub const BLOCK_TAGS: [&str; 18] = [
    "article", "aside", "blockquote", "details", "figure", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "section",
    "summary", "table", "tbody", "thead", "tr",
];

/// All Markdown is parsed with these.
pub const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_WIKILINKS);

/// Stands for each byte of a comment inside a line. It is both a space, which is trimmed, and a control, which is dropped.
pub const HIDDEN: char = '\u{b}';

/// Stands for a star that is not emphasis. Unicode assigns it to nothing.
const TIMES: &str = "\u{fdd1}";

/// The labels that a file gives link targets to, in lower case.
pub type LinkLabels = FxHashSet<String>;

pub fn link_labels(text: &str) -> LinkLabels {
    let label = |line: &str| -> Option<String> {
        Some(line.trim_start().strip_prefix('[')?.split_once("]:")?.0.to_lowercase())
    };
    if text.contains("]:") { text.lines().filter_map(label).collect() } else { LinkLabels::default() }
}

pub fn plain(markdown: &str) -> String {
    plain_with_links(markdown, &LinkLabels::default())
}

/// The words of one line, without emphasis, link targets or footnote references.
pub fn plain_with_links(markdown: &str, labels: &LinkLabels) -> String {
    if !markdown.contains(['*', '_', '[', '<', '&', '`', '\\', '~', '=', '^', HIDDEN]) {
        return markdown.trim().to_owned();
    }
    let guarded: String = guard(&without_extensions(&markdown.replace(HIDDEN, "")));
    let links = |link: BrokenLink<'_>| -> Option<(CowStr<'_>, CowStr<'_>)> {
        labels.contains(&link.reference.to_lowercase()).then(|| ("".into(), "".into()))
    };
    let mut text: String = String::with_capacity(guarded.len());
    let mut raised: bool = false;
    let mut events = Parser::new_with_broken_link_callback(&guarded, OPTIONS, Some(links)).into_offset_iter();
    while let Some((event, bytes)) = events.next() {
        match event {
            // What Obsidian strikes out has gone already, and a cell's links are holes.
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                text.extend(guarded[bytes].chars().take_while(|&mark| mark == '~'))
            }
            Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, .. }) => {
                text.push_str(&guarded[bytes]);
                events.find(|(event, _)| *event == Event::End(TagEnd::Link));
            }
            // Raised digits stay raised, or the footnote in `3<sup>1</sup>` would make it 31.
            Event::Text(words) if raised => text.extend(words.chars().map(superscript)),
            Event::Text(words) | Event::Code(words) => text.push_str(&words),
            Event::InlineHtml(tag) => match tag_name(&tag).as_str() {
                "sup" => raised = !tag.starts_with("</"),
                "br" => text.push('\n'),
                name if LINE_TAGS.contains(&name) => {
                    text.truncate(text.trim_end().len());
                    text.push('\n');
                }
                // The `<b and c>` of `a<b and c>d` is no tag.
                name if STYLE_TAGS.contains(&name)
                    && (tag.contains('=')
                        || tag.trim_end_matches(['>', '/', ' ']).len() <= name.len() + 2) => {}
                _ if tag.starts_with("<!--") => {}
                _ => text.push_str(&tag),
            },
            _ => {}
        }
    }
    let lines: Vec<&str> = text.strip_prefix('.').unwrap_or(&text).trim().lines().map(str::trim).collect();
    lines.join("\n").replace(TIMES, "*")
}

/// Rewrites what Obsidian and pandoc add to Markdown: `==marked==`, `~~struck~~`, `3^1^` and `^[a note]`.
fn without_extensions(markdown: &str) -> String {
    let mut plain: String = String::with_capacity(markdown.len());
    let mut rest: &str = markdown;
    while let Some(at) = rest.find(['=', '~', '^']) {
        plain.push_str(&rest[..at]);
        rest = &rest[at..];
        let between = |opener: &str, closer: &str| -> Option<(&str, usize)> {
            let after: &str = rest.strip_prefix(opener)?;
            let inside: &str = &after[..length_through(after, closer)? - closer.len()];
            (!inside.is_empty() && inside.trim() == inside)
                .then(|| (inside, opener.len() + inside.len() + closer.len()))
        };
        let is_in_word: bool = plain.ends_with(char::is_alphanumeric);
        let is_footnote = |digits: &str, length: usize| -> bool {
            digits.bytes().all(|byte| byte.is_ascii_digit())
                && !rest[length..].starts_with(char::is_alphanumeric)
        };
        let (shown, length): (String, usize) = if let Some((words, length)) =
            between("==", "==").or(between("~~", "~~")).filter(|_| !is_in_word)
        {
            (words.to_owned(), length)
        } else if let Some((_, length)) = between("^[", "]") {
            (String::new(), length)
        } else if let Some((digits, length)) =
            between("^", "^").filter(|&(digits, length)| is_footnote(digits, length))
        {
            (digits.chars().map(superscript).collect(), length)
        } else {
            (rest[..1].to_owned(), 1)
        };
        plain.push_str(&shown);
        rest = &rest[length..];
    }
    plain + rest
}

/// Starts the line with a full stop, so that `1.` or `#` opens no block. Also drops footnote
/// references, and hides the stars of `2*3*4`, which are not emphasis.
fn guard(markdown: &str) -> String {
    let mut guarded: String = String::from(". ");
    let mut rest: &str = markdown;
    while let Some(at) = rest.find(['*', '[']) {
        guarded.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some(length) = footnote_length(rest) {
            rest = &rest[length..];
            continue;
        }
        let is_product: bool = rest.starts_with('*')
            && guarded.ends_with(|before: char| before.is_ascii_digit())
            && rest[1..].starts_with(|after: char| after.is_ascii_digit());
        guarded.push_str(if is_product { TIMES } else { &rest[..1] });
        rest = &rest[1..];
    }
    guarded + rest
}

fn footnote_length(text: &str) -> Option<usize> {
    let label: &str = text.strip_prefix("[^")?;
    let end: usize =
        label.find(|letter: char| !letter.is_alphanumeric() && letter != '-' && letter != '_')?;
    (end > 0 && label[end..].starts_with(']')).then_some(end + 3)
}

pub fn superscript(letter: char) -> char {
    letter.to_digit(10).map_or(letter, |digit| SUPERSCRIPTS[digit as usize])
}

/// The name in the opening or closing tag that `tag` starts with, in lower case.
pub fn tag_name(tag: &str) -> String {
    let name: &str = tag.strip_prefix("</").or(tag.strip_prefix('<')).unwrap_or("");
    name.chars().take_while(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

/// The tokenizer is large, so that every use of it must be this one.
pub fn html_tokens(html: &str) -> impl Iterator<Item = Token<usize>> {
    Tokenizer::new_with_emitter(html, DefaultEmitter::<usize>::new_with_span()).flatten()
}
