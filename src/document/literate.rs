//! The program in a Markdown file.

use super::blocks::{self, Fence};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::source::SourceFile;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use std::ops::Range;

const TAGS: [&str; 3] = ["tablescript", "tbl", "dallycot"];

#[derive(Clone, Debug)]
pub struct Code {
    /// The file with all that is not code blanked, so that spans need no mapping.
    pub text: String,
    pub blocks: Vec<CodeBlock>,
}

#[derive(Clone, Debug)]
pub struct CodeBlock {
    /// The lines between the fences.
    pub bytes: Range<usize>,
    pub tagged: bool,
}

/// Finds the fenced blocks that are code. An unclosed fence is an error whatever its tag, since it
/// swallows the blocks after it.
pub fn tangle(file: &SourceFile) -> Result<Code, Diagnostic> {
    let source: &str = &file.text;
    let mut code = Code { text: String::with_capacity(source.len()), blocks: Vec::new() };
    let mut open: Option<(Fence, Option<CodeBlock>)> = None;
    for (event, bytes) in blocks::events(source) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let fence = Fence::new(source, &bytes);
                let tag: &str = info.split([' ', '\t', ',']).next().unwrap_or("");
                let tagged: bool = TAGS.iter().any(|ours| tag.eq_ignore_ascii_case(ours));
                let block = CodeBlock { bytes: fence.code_end..fence.code_end, tagged };
                open = Some((fence, (tagged || info.is_empty()).then_some(block)));
            }
            Event::Text(_) => {
                let Some((fence, block)) = &mut open else { continue };
                fence.code_end = fence.code_end.max(bytes.end);
                if let Some(block) = block {
                    blank_up_to(&mut code.text, source, block.bytes.start, ' ');
                    // The lexer drops a `\r` even in a string, which must not gain a quote's or list's margin.
                    blank_up_to(&mut code.text, source, bytes.start, '\r');
                    code.text.push_str(source.get(code.text.len()..bytes.end).unwrap_or(""));
                    block.bytes.end = fence.code_end;
                }
            }
            Event::End(TagEnd::CodeBlock) => match open.take() {
                Some((fence, _)) if !fence.is_closed(source) => return Err(unclosed(file, &fence)),
                Some((_, block)) => code.blocks.extend(block),
                None => {}
            },
            _ => {}
        }
    }
    blank_up_to(&mut code.text, source, source.len(), ' ');
    Ok(code)
}

fn blank_up_to(code: &mut String, source: &str, end: usize, blank: char) {
    let skipped: &[u8] = source.as_bytes().get(code.len()..end).unwrap_or(&[]);
    code.extend(skipped.iter().map(|&byte| if byte == b'\n' { '\n' } else { blank }));
}

fn unclosed(file: &SourceFile, fence: &Fence) -> Diagnostic {
    let opening: &str = file.text[fence.opening.clone()].trim_start();
    let marks: String = opening.chars().take_while(|mark| matches!(mark, '`' | '~')).collect();
    Diagnostic::error("this code block is never closed")
        .code("unclosed-fence")
        .at(file.span(fence.opening.clone()))
        .hint(format!("after its last line, add a line with only {}", excerpt(&marks)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    fn tangled(text: &str) -> Result<Code, Diagnostic> {
        tangle(&Sources::default().add("t.md", text.to_owned()).unwrap())
    }

    fn words(text: &str) -> String {
        let code: Code = tangled(text).unwrap();
        assert_eq!(code.text.len(), text.len());
        code.text.split_whitespace().collect::<Vec<&str>>().join(" ")
    }

    #[test]
    fn only_untagged_and_our_own_fences_are_code() {
        let text = "é\n\n```\na\n```\n\n    no\n\n```json\nno\n```\n~~~TBL x=1\nb\n~~~\n\
                    ````md\n```\nno\n```\n````\n";
        assert_eq!(words(text), "a b");
        let tagged: Vec<bool> = tangled(text).unwrap().blocks.iter().map(|block| block.tagged).collect();
        assert_eq!(tagged, [false, true]);
    }

    #[test]
    fn quote_and_list_markers_are_blanked_in_place() {
        let text = "> ```\n> a\n>\tb\n> ```\n\n- ```\n  c\n  ```";
        assert_eq!(words(text), "a b c");
        assert_eq!(tangled(text).unwrap().text.find('c'), text.find('c'));
    }

    #[test]
    fn front_matter_is_skipped_but_rules_are_not() {
        assert_eq!(words("---\nnote: |\n  ```\n---\n```\na\n```\n"), "a");
        assert_eq!(words("---\n```\na := 1\n```\n---\n"), "a := 1");
    }

    #[test]
    fn an_unclosed_fence_is_an_error() {
        for text in ["```", "```\na\n", "````\na\n```\n", "> ```\n> a\n\nb", "```json\n~~~\n"] {
            assert_eq!(tangled(text).unwrap_err().code, "unclosed-fence", "{text}");
        }
        assert_eq!(tangled("```\n```").unwrap().blocks.len(), 1);
        assert!(tangled("prose").unwrap().blocks.is_empty());
    }
}
