//! The HTML of a result, with the rolls and links that Foundry finds in its text.

use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::printed::cell::hole::length_through;
use crate::printed::cell::inline::{BLOCK_TAGS, LINE_TAGS, STYLE_TAGS, html_tokens};
use crate::printed::cell::links::in_double_brackets;
use crate::printed::notation::foreign::{self, Tool};
use crate::printed::table::{Cell, Content, Piece};
use crate::source::Span;
use html5gum::{StartTag, Token};

/// A result as it is being put together.
#[derive(Default)]
struct Reading {
    pieces: Vec<Piece>,
    /// With its rolls as written.
    shown: String,
    /// The spaces and line breaks that are due if anything more is written.
    gap: String,
    fault: Option<Diagnostic>,
}

pub fn read(html: &str, span: Span) -> Cell {
    // Most results are one paragraph of words.
    let words = html.strip_prefix("<p>").and_then(|rest| rest.strip_suffix("</p>")).unwrap_or(html);
    if !words.bytes().any(|byte| matches!(byte, b'<' | b'&' | b'[' | 0..b' ')) {
        return Cell::plain(span, words.trim_matches(' '));
    }
    let mut reading = Reading::default();
    // How many sections are open, from a secret one inwards. Foundry keeps those out of its chat too.
    let mut secret: usize = 0;
    for token in html_tokens(html) {
        let (name, bytes) = match token {
            Token::StartTag(tag) if tag.name == b"section" && (secret > 0 || is_secret(&tag)) => {
                secret += 1;
                continue;
            }
            _ if secret > 0 => {
                secret -= usize::from(matches!(token, Token::EndTag(tag) if tag.name == b"section"));
                continue;
            }
            Token::String(text) => {
                reading.enrich(&String::from_utf8_lossy(&text));
                continue;
            }
            Token::StartTag(tag) => (tag.name, tag.span),
            Token::EndTag(tag) => (tag.name, tag.span),
            _ => continue,
        };
        match &*String::from_utf8_lossy(&name) {
            "br" => reading.gap = reading.gap.replace(' ', "") + "\n",
            name if LINE_TAGS.contains(&name) || BLOCK_TAGS.contains(&name) => reading.gap = "\n".to_owned(),
            "td" | "th" => reading.words(" "),
            name if STYLE_TAGS.contains(&name) || name == "sup" => {}
            // As in Markdown, the `<name>` of a blank to fill in is kept.
            _ => reading.words(html.get(bytes.start..bytes.end).unwrap_or_default()),
        }
    }
    let cell = Cell::plain(span, &reading.shown);
    match reading.fault {
        Some(fault) => cell.meaning(Content::Broken(fault.at(span))),
        None if matches!(reading.pieces[..], [] | [Piece::Text(_)]) => cell,
        None => cell.meaning(Content::Pieces(reading.pieces)),
    }
}

fn is_secret(section: &StartTag<usize>) -> bool {
    let classes = section
        .attributes
        .get(&b"class"[..])
        .map(|classes| String::from_utf8_lossy(classes))
        .unwrap_or_default();
    let has = |class: &str| classes.split_whitespace().any(|own| own == class);
    has("secret") && !has("revealed")
}

impl Reading {
    fn words(&mut self, text: &str) {
        for (index, line) in text.split(['\n', '\r']).enumerate() {
            let bare = line.trim_matches([' ', '\t']);
            let margin = if index > 0 {
                " "
            } else {
                &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
            };
            if self.gap.is_empty() {
                self.gap = margin.to_owned();
            }
            if !bare.is_empty() {
                self.push(Piece::Text(Cell::plain(Span::NONE, bare).text().to_owned()), bare);
                self.gap = line[line.trim_end_matches([' ', '\t']).len()..].to_owned();
            }
        }
    }

    fn push(&mut self, piece: Piece, shown: &str) {
        let gap = if self.shown.is_empty() { String::new() } else { self.gap.clone() };
        self.gap.clear();
        self.shown.extend([&gap, shown]);
        for piece in [Piece::Text(gap), piece] {
            match (self.pieces.last_mut(), piece) {
                (Some(Piece::Text(text)), Piece::Text(more)) => *text += &more,
                (_, Piece::Text(more)) if more.is_empty() => {}
                (_, piece) => self.pieces.push(piece),
            }
        }
    }

    /// Like Foundry, this looks at one stretch between tags at a time.
    fn enrich(&mut self, text: &str) {
        let (mut done, mut at) = (0, 0);
        while let Some(skipped) = text[at..].find(['[', '@', '&']) {
            at += skipped;
            let Some((inside, length)) = bracketed(&text[at..]) else {
                at += 1;
                continue;
            };
            let (written, after) = text[at..].split_at(length);
            let label = after
                .starts_with('{')
                .then(|| length_through(after, "}"))
                .flatten()
                .map(|end| &after[1..end - 1]);
            // A roll with a command is a button, which shows only its label. One without is rolled at once.
            let is_immediate = written.starts_with('[') && !inside.starts_with('/');
            let meaning = match label {
                _ if is_immediate => inline_roll(inside),
                Some(label) => Some(Ok(Piece::Text(label.to_owned()))),
                None if written.starts_with('[') => inline_roll(inside),
                None => Some(Ok(Piece::Text(inside.to_owned()))),
            };
            if let Some(meaning) = meaning {
                self.words(&text[done..at]);
                done = at + length + label.map_or(0, |label| label.len() + 2);
                if let Some(label) = label.filter(|label| is_immediate && !label.is_empty()) {
                    self.words(&format!("{label}: "));
                }
                match meaning {
                    Ok(Piece::Text(words)) => self.words(&words),
                    Ok(roll) => self.push(roll, written),
                    Err(why) => {
                        self.words(written);
                        self.fault.get_or_insert(unsupported(written, &why));
                    }
                }
            }
            at = done.max(at + length);
        }
        self.words(&text[done..]);
    }
}

/// What is inside the `[[…]]`, `@Word[…]` or `&Word[…]` that `text` starts with, and the length of the whole.
fn bracketed(text: &str) -> Option<(&str, usize)> {
    if text.starts_with("[[") {
        return in_double_brackets(text);
    }
    let word = text[1..].bytes().take(40).take_while(u8::is_ascii_alphabetic).count();
    let length = (word > 0 && !text.starts_with('[') && text[1 + word..].starts_with('['))
        .then(|| length_through(text, "]"))??;
    Some((&text[word + 2..length - 1], length))
}

/// `None` if it is no formula, and so stays as it is written.
fn inline_roll(inside: &str) -> Option<Result<Piece, String>> {
    let command = foreign::after_roll_command(inside);
    if let (None, Some(words)) = (command, inside.strip_prefix('/')) {
        return Some(Ok(Piece::Text(words.to_owned())));
    }
    let formula = command.unwrap_or(inside).split('#').next()?;
    match foreign::to_code(formula, Tool::Foundry) {
        Ok(code) => Some(Ok(Piece::Code { code, start: 0 })),
        Err(why) if command.is_some() || formula.contains(['@', '{']) || why != foreign::NO_FORMULA => {
            Some(Err(why))
        }
        Err(_) => None,
    }
}

fn unsupported(written: &str, why: &str) -> Diagnostic {
    Diagnostic::error(format!("`{}` cannot be rolled here: {why}", excerpt(written)))
        .code(Code::BrokenCell)
        .hint("write it with only dice, numbers and arithmetic, as in `[[2d4 + 3]]`")
}

/// HTML that shows `text` as it is. An empty tag keeps Foundry from finding a roll or a link in it.
pub fn escape(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    let (mut last, has_signs) = (' ', text.contains(['@', '&']));
    for letter in text.chars() {
        let may_be_found = letter == '[' && (last == '[' || (last.is_ascii_alphabetic() && has_signs));
        html += if may_be_found { "<wbr>" } else { "" };
        match letter {
            '<' => html += "&lt;",
            '>' => html += "&gt;",
            '&' => html += "&amp;",
            '\n' => html += "<br>",
            _ => html.push(letter),
        }
        last = letter;
    }
    html
}
