//! From words to lines, each with the test that it stands under.

use crate::code::{Guard, Medium, Node, Operand, Part, Prose, ProseLine, Word};
use crate::diagnostic::{Code, Diagnostic};
use crate::lower::scope::Lowerer;
use crate::source::Span;
use crate::text::Text;

impl Lowerer<'_> {
    /// Most text needs no more than a template.
    pub(super) fn compose(&mut self, mut words: Vec<Word>, medium: Medium, span: Span) -> Node {
        close_up(&mut words);
        let has_lines = words.iter().any(|word| matches!(word, Word::Text(text) if text.contains('\n')));
        let is_simple = |word: &Word| match word {
            Word::Text(_) | Word::Mark(_) | Word::Hole(_) => true,
            word => matches!(word, Word::Definition { .. }) && !has_lines,
        };
        let is_list = matches!(words.first(), Some(Word::Text(text)) if margin_length(text) > 0);
        let is_laid_out = medium == Medium::Page || (medium == Medium::Section && (has_lines || is_list));
        if !is_laid_out && words.iter().all(is_simple) {
            return self.simple(words, span);
        }
        self.refuse_lone_agreement(&mut words);
        let mut lines = into_lines(words);
        let openings: Vec<Option<(bool, Span)>> =
            lines.iter_mut().map(|line| self.take_guard(line)).collect();
        // The guards that an `{else}` could follow, outermost first.
        let mut open: Vec<usize> = Vec::new();
        let mut last_written = vec![0; lines.len() + 1];
        (0..lines.len()).for_each(|at| {
            last_written[at + 1] = if lines[at].is_blank() { last_written[at] } else { at + 1 }
        });
        for (index, (is_else, span)) in
            openings.into_iter().enumerate().filter_map(|(index, opening)| Some((index, opening?)))
        {
            let (end, mut before) = (guard_end(&lines, index), None);
            let end_of = |line: usize| lines[line].guard.as_ref().map_or(0, |guard| guard.end);
            while let Some(closed) = open.pop_if(|&mut earlier| end_of(earlier) <= index) {
                before = Some(closed).filter(|&closed| end_of(closed) >= last_written[index]);
            }
            open.push(index);
            let made = lines[index..end].iter().flat_map(|line| &line.words);
            let unmade = made
                .filter_map(
                    |word| if let Word::Definition { new_slot, .. } = word { *new_slot } else { None },
                )
                .collect();
            let Some(guard) = &mut lines[index].guard else { continue };
            (guard.end, guard.unmade, guard.follows) = (end, unmade, before.filter(|_| is_else));
            if is_else && before.is_none() {
                guard.test = Some(Operand { node: self.fail(lone_else(span)), span });
            }
        }
        Node::Prose(Box::new(Prose { lines, medium, span }))
    }

    fn simple(&mut self, words: Vec<Word>, span: Span) -> Node {
        if !words.iter().any(|word| matches!(word, Word::Hole(_) | Word::Definition { .. })) {
            let (mut text, mut reading) = (String::new(), String::new());
            for word in &words {
                match word {
                    Word::Text(words) => {
                        [&mut text, &mut reading].into_iter().for_each(|side| side.push_str(words))
                    }
                    Word::Mark(mark) => reading += mark,
                    _ => {}
                }
            }
            return Node::Text(Text::with_reading(&text, &reading));
        }
        let parts: Box<[Part]> = words.into_iter().map(|word| word.into_part(span)).collect();
        self.warn_of_records_in_text(&parts);
        Node::Template(parts, span)
    }

    /// Each sees only the words of its own text, and would otherwise be wrong in silence.
    fn refuse_lone_agreement(&mut self, words: &mut [Word]) {
        let has_words = |word: &Word| {
            matches!(word, Word::Hole(_))
                || matches!(word, Word::Text(text) if text.contains(char::is_alphanumeric))
        };
        let (first, last) = (words.iter().position(has_words), words.iter().rposition(has_words));
        for (index, word) in words.iter_mut().enumerate() {
            let (span, message, hint) = match *word {
                Word::Article { span, .. } if last.is_none_or(|last| last < index) => (
                    span,
                    "this article has no words after it",
                    "put it in the same text as its words, as in `{a} {owl|hare}`",
                ),
                Word::Plural(span) if first.is_none_or(|first| first > index) => (
                    span,
                    "this `{s}` has no word before it",
                    "put it straight after its word, as in `{d4} wolf{s}`",
                ),
                _ => continue,
            };
            *word = self.misplaced(message, hint, span);
        }
    }

    fn misplaced(&mut self, message: &str, hint: &str, span: Span) -> Word {
        Word::Hole(Operand {
            node: self.fail(Diagnostic::error(message).code(Code::BrokenCell).at(span).hint(hint)),
            span,
        })
    }

    /// Makes a guard of the tests that open a line, and says whether it starts with `{else}`.
    fn take_guard(&mut self, line: &mut ProseLine) -> Option<(bool, Span)> {
        let (mut opening, mut guard_test) = (None, None);
        for word in std::mem::take(&mut line.words) {
            let is_at_start = line.words.iter().all(|word| matches!(word, Word::Mark(_)));
            match word {
                Word::Test { is_else, test, span }
                    if is_at_start && guard_test.is_none() && !(is_else && opening.is_some()) =>
                {
                    (opening, guard_test) = (opening.or(Some((is_else, span))), test)
                }
                Word::Test { span, .. } => line.words.push(self.misplaced(
                    "a test goes at the start of a paragraph, list item or row",
                    "start a new line with it; for two tests, write `{if one and other}`",
                    span,
                )),
                word => line.words.push(word),
            }
        }
        line.guard = opening.map(|_| Guard { test: guard_test, follows: None, end: 0, unmade: Vec::new() });
        opening
    }
}

pub(super) fn lone_else(span: Span) -> Diagnostic {
    Diagnostic::error("this `{else}` has no `{if …}` before it")
        .code(Code::BrokenCell)
        .at(span)
        .hint("put it straight after what it is the other case of")
}

/// Joins texts, and takes away the space after a hole that prints nothing, where it would be one too many.
fn close_up(words: &mut Vec<Word>) {
    let (mut closed, mut text) = (Vec::with_capacity(words.len()), String::new());
    let (mut is_after_space, mut trims) = (true, false);
    for word in words.drain(..) {
        if let Word::Text(more) = &word {
            let more = if trims { more.trim_start_matches([' ', '\u{a0}']) } else { more };
            (is_after_space, trims) = (
                if more.is_empty() { is_after_space } else { more.ends_with([' ', '\n']) },
                trims && more.is_empty(),
            );
            text += more;
            continue;
        }
        // What was set aside has left only its place.
        if let Word::Definition { node: Node::Nothing, .. } = word {
            trims = is_after_space;
            continue;
        }
        closed.extend((!text.is_empty()).then(|| Word::Text(std::mem::take(&mut text).into())));
        match word {
            Word::Definition { .. } | Word::Test { .. } => trims = is_after_space,
            Word::Mark(_) => {}
            _ => (is_after_space, trims) = (false, false),
        }
        closed.push(word);
    }
    closed.extend((!text.is_empty()).then(|| Word::Text(text.into())));
    trim_line_ends(&mut closed);
    *words = closed;
}

/// Takes away the space before holes that print nothing and end their line.
fn trim_line_ends(words: &mut [Word]) {
    let (mut is_at_end, mut has_hole) = (true, false);
    for (index, word) in words.iter_mut().enumerate().rev() {
        match word {
            Word::Definition { .. } => has_hole = true,
            Word::Text(text) => {
                let starts_line = text.starts_with('\n');
                // A margin must keep its space.
                let last_line = text.rsplit('\n').next().unwrap_or_default();
                let is_margin =
                    (index == 0 || text.contains('\n')) && margin_length(last_line) == last_line.len();
                if is_at_end && has_hole && !is_margin {
                    *text = text.trim_end_matches([' ', '\u{a0}']).into();
                }
                (is_at_end, has_hole) = (starts_line, false);
            }
            _ => (is_at_end, has_hole) = (false, false),
        }
    }
}

fn into_lines(words: Vec<Word>) -> Vec<ProseLine> {
    let mut lines = vec![ProseLine::default()];
    for word in words {
        let Word::Text(text) = &word else {
            lines.last_mut().into_iter().zip([word]).for_each(|(line, word)| line.words.push(word));
            continue;
        };
        for (index, mut text) in text.split('\n').enumerate() {
            lines.extend((index > 0).then(ProseLine::default));
            let Some(line) = lines.last_mut() else { continue };
            if line.words.is_empty() {
                let margin;
                (margin, text) = text.split_at(margin_length(text));
                line.margin = margin.to_owned();
            }
            line.words.extend((!text.is_empty()).then(|| Word::Text(text.into())));
        }
    }
    lines
}

fn margin_length(line: &str) -> usize {
    let inside = line.trim_start_matches([' ', '\t', '>']);
    let marked = match inside.trim_start_matches(|digit: char| digit.is_ascii_digit()) {
        rest if rest.len() < inside.len() => rest.strip_prefix(['.', ')']),
        rest if rest.starts_with('#') => Some(rest.trim_start_matches('#')),
        rest => rest.strip_prefix(['-', '*', '+']),
    };
    let unticked = |rest| ["[ ]", "[x]"].iter().find_map(|tick| str::trim_start(rest).strip_prefix(tick));
    let rest = marked
        .filter(|rest| rest.starts_with(' '))
        .map(|rest| unticked(rest).unwrap_or(rest))
        .or(inside.strip_prefix('|'));
    line.len() - rest.map_or(inside, |rest| rest.trim_start_matches(' ')).len()
}

/// A test governs its paragraph, its row, or its item with all that is set under that.
fn guard_end(lines: &[ProseLine], index: usize) -> usize {
    let indent =
        |line: &ProseLine| line.margin.len() - line.margin.trim_start_matches([' ', '\t', '>']).len();
    let (own, mut end) = (&lines[index], index + 1);
    for (at, line) in lines.iter().enumerate().skip(index + 1).take_while(|_| !own.is_one_line()) {
        let carries_on = at == end && line.guard.is_none() && !line.is_item() && !line.is_one_line();
        match line.is_blank() {
            true => {}
            false if carries_on || (own.is_item() && indent(line) > indent(own)) => end = at + 1,
            false => break,
        }
    }
    end
}
