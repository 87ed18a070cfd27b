//! The program in a Markdown file.

use super::blocks::Fence;
use crate::diagnostic::Code;
use crate::diagnostic::{Diagnostic, excerpt};
use crate::source::SourceFile;
use std::ops::Range;

const TAGS: [&str; 3] = ["tablescript", "tbl", "dallycot"];

#[derive(Clone, Debug, Default)]
pub struct Tangled {
    /// The file with all that is not code blanked, so that spans need no mapping.
    pub text: String,
    pub blocks: Vec<CodeBlock>,
    /// The first fence that is never closed. It is an error whatever its tag, since it swallows later blocks.
    pub unclosed: Option<Diagnostic>,
    /// The fences that are not code, but whose tags nearly say so.
    pub misspelt: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct CodeBlock {
    /// The lines between the fences.
    pub bytes: Range<usize>,
    pub tagged: bool,
}

/// Gathers the fenced blocks that are code.
pub(super) fn tangle(file: &SourceFile, fences: &[Fence]) -> Tangled {
    let source = file.text.as_str();
    let unclosed = fences.iter().find(|fence| !fence.is_closed).map(|fence| unclosed(file, fence));
    let mut code = Tangled { unclosed, ..Tangled::default() };
    // Past an unclosed fence, there is no telling which marks open a block and which close one.
    for fence in fences.iter().take_while(|fence| fence.is_closed) {
        let tag = fence.info.split([' ', '\t', ',']).next().unwrap_or("");
        let tagged = TAGS.iter().any(|ours| tag.eq_ignore_ascii_case(ours));
        if !tagged && !fence.info.is_empty() {
            if tag.len() < 20 && strsim::osa_distance(&tag.to_lowercase(), TAGS[0]) <= 2
                || fence.info.eq_ignore_ascii_case("table script")
            {
                let warning = Diagnostic::warning(
                    Code::MisspeltFence,
                    format!("this block is tagged `{}`, so it is not run", excerpt(&fence.info)),
                );
                code.misspelt.push(
                    warning
                        .at(file.span(fence.opening.clone()))
                        .hint("tag it `tablescript`, or `text` if it is not code")
                        .replacing(&fence.info, TAGS[0]),
                );
            }
            continue;
        }
        let bytes = fence.inside(source);
        blank_up_to(&mut code.text, source, bytes.start, ' ');
        for piece in &fence.code {
            // The lexer drops a `\r` even in a string, which must not gain a quote's or list's margin.
            blank_up_to(&mut code.text, source, piece.start, '\r');
            code.text.push_str(source.get(code.text.len()..piece.end).unwrap_or(""));
        }
        code.blocks.push(CodeBlock { bytes, tagged });
    }
    if !code.blocks.is_empty() {
        blank_up_to(&mut code.text, source, source.len(), ' ');
    }
    code
}

fn blank_up_to(code: &mut String, source: &str, end: usize, blank: char) {
    let skipped: &[u8] = source.as_bytes().get(code.len()..end).unwrap_or(&[]);
    code.extend(skipped.iter().map(|&byte| if byte == b'\n' { '\n' } else { blank }));
}

fn unclosed(file: &SourceFile, fence: &Fence) -> Diagnostic {
    let opening: &str = file.text[fence.opening.clone()].trim_start();
    let marks: String = opening.chars().take_while(|mark| matches!(mark, '`' | '~')).collect();
    Diagnostic::error("this code block is never closed")
        .code(Code::UnclosedFence)
        .at(file.span(fence.opening.clone()))
        .hint(format!("after its last line, add a line with only {}", excerpt(&marks)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    fn tangled(text: &str) -> Result<Tangled, Diagnostic> {
        let file = Sources::default().add("t.md", text.to_owned()).unwrap();
        let code = crate::document::skim_markdown(&file, "t").code;
        code.unclosed.clone().map_or(Ok(code), Err)
    }

    fn words(text: &str) -> String {
        let code = tangled(text).unwrap();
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
            assert_eq!(tangled(text).unwrap_err().code, Code::UnclosedFence, "{text}");
        }
        assert_eq!(tangled("```\n```").unwrap().blocks.len(), 1);
        assert!(tangled("prose").unwrap().blocks.is_empty());
    }
}
