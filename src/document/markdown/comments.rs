//! Obsidian's `%%comments%%`, which are the author's own.

use pulldown_cmark::{Event, Parser, Tag};

const MARK: &str = "%%";

/// The note with nothing but line ends left inside its comments, so that it reads as before and its lines keep their numbers.
pub fn with_empty_comments(text: &str) -> String {
    let is_code = |event: &Event<'_>| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let mut code = Parser::new(text)
        .into_offset_iter()
        .filter(|(event, _)| is_code(event))
        .map(|(_, bytes)| bytes)
        .peekable();
    let (mut kept, mut done, mut at) = (String::new(), 0, 0);
    while let Some(start) = text[at..].find(MARK).map(|skipped| at + skipped) {
        while code.next_if(|bytes| bytes.end <= start).is_some() {}
        at = start + MARK.len();
        if code.peek().is_none_or(|bytes| bytes.start > start) {
            // One that is never closed hides the rest of the note.
            let end = text[at..].find(MARK).map_or(text.len(), |length| at + length);
            kept.extend([&text[done..at], " "].into_iter().chain(text[at..end].matches('\n')));
            (done, at) = (end, text.len().min(end + MARK.len()));
        }
    }
    kept + &text[done..]
}
