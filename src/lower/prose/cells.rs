//! One cell of a printed table, or one stretch of prose.

use crate::code::{Body, Function, Medium, Name, Node, Operand, Part, Signature, Word};
use crate::diagnostic::Code;
use crate::lower::expr::number;
use crate::lower::function::Header;
use crate::lower::scope::Lowerer;
use crate::lower::{FollowUp, Options};
use crate::number::Number;
use crate::printed::cell::{self, Syntax, inline::LinkLabels};
use crate::printed::{self, Cell, Content, Piece, Stretch, markup};
use crate::source::{SourceFile, Span};
use crate::syntax::{self, Input};
use crate::text::Text;
use std::rc::Rc;

/// A cell with no code or link in it, which needs nothing from outside.
pub fn plain(cell: &Cell, options: &Options, roll_dice: bool, file: Option<&SourceFile>) -> Node {
    if let Content::Number(value) = &*cell.content() {
        return as_written(cell, value);
    }
    let marks = file.map(|file| markup(file.slice(cell.span), cell.text(), file)).unwrap_or_default();
    if roll_dice {
        let words = with_marks(
            rolled_prose(cell.text(), options, cell.span, file).into_iter().map(Word::from).collect(),
            cell.text(),
            marks,
        );
        return Node::Template(words.into_iter().map(|word| word.into_part(cell.span)).collect(), cell.span);
    }
    if marks.is_empty() {
        return Node::Text(Text::new(cell.text()));
    }
    let mut reading = cell.text().to_owned();
    marks.into_iter().rev().for_each(|(at, mark)| reading.insert_str(at, &mark));
    Node::Text(Text::with_reading(cell.text(), &reading))
}

/// A true minus sign marks a modifier, which shows as it is written.
fn as_written(cell: &Cell, value: &Number) -> Node {
    let text = cell.text().starts_with('−').then(|| Text::new(cell.text()));
    text.filter(|text| text.modifier().as_ref() == Some(value)).map_or_else(|| number(value), Node::Text)
}

impl Lowerer<'_> {
    /// Code that gives what a hole in a page's prose stands for, by itself.
    pub fn hole(&mut self, hole: &Cell) -> Rc<Function> {
        self.thunk(None, hole.span, |lowerer| {
            lowerer.naming(hole.text(), |lowerer| lowerer.cell(hole, false))
        })
    }

    /// Code that gives a function, which takes a value for each of `names` and gives the passage as text.
    pub fn passage(&mut self, stretches: &[Stretch], names: &[Name]) -> Rc<Function> {
        let span = stretches.iter().map(|stretch| stretch.words.span).reduce(Span::to).unwrap_or(Span::NONE);
        let signature =
            Signature { parameters: names.to_vec(), required: names.len(), ..Signature::default() };
        let header = Header { name: None, span, signature: Some(Rc::new(signature)), own: None };
        self.thunk(None, span, |lowerer| {
            Node::Closure(lowerer.in_function(header, |lowerer| {
                names.iter().for_each(|name| _ = lowerer.declare(name.clone(), Span::NONE));
                (Vec::new(), Body::Node(lowerer.section(stretches, span)))
            }))
        })
    }

    pub(in crate::lower) fn cell(&mut self, cell: &Cell, roll_dice: bool) -> Node {
        self.content(cell, &cell.content(), roll_dice)
    }

    /// The tests that a row starts with are its table's concern. A hole by itself gives its value, and not only text.
    pub(in crate::lower) fn content(&mut self, cell: &Cell, content: &Content, roll_dice: bool) -> Node {
        let pieces = match content {
            Content::Number(value) => return as_written(cell, value),
            Content::Broken(error) => return self.fail(error.clone()),
            Content::Text if roll_dice && let Some(again) = self.plain_reroll(cell.text(), cell.span) => {
                return again;
            }
            Content::Text => &[][..],
            Content::Pieces(pieces) if pieces.is_empty() => return Node::Text(Text::new("")),
            Content::Pieces(pieces) => pieces,
        };
        let mut words = self.marked_words(cell, pieces, roll_dice);
        let tests = words.iter().take_while(|word| {
            matches!(word, Word::Test { .. }) || matches!(word, Word::Text(text) if text.trim().is_empty())
        });
        if let Some(last) = tests
            .enumerate()
            .filter(|(_, word)| matches!(word, Word::Test { .. }))
            .last()
            .map(|(index, _)| index)
        {
            words.drain(..=last);
            if let Some(Word::Text(text)) = words.first_mut() {
                *text = text.trim_start().into();
            }
        }
        words.retain(|word| !matches!(word, Word::Text(text) if text.is_empty()));
        match words.pop() {
            Some(Word::Hole(only)) if words.is_empty() && !matches!(pieces, [] | [Piece::Text(_)]) => {
                only.node
            }
            last => self.compose(words.into_iter().chain(last).collect(), Medium::Text, cell.span),
        }
    }

    /// With the emphasis and links of its source.
    pub(super) fn marked_words(&mut self, cell: &Cell, pieces: &[Piece], roll_dice: bool) -> Vec<Word> {
        if pieces.len() == cell.pieces().len()
            && let Some(words) = self.linked_words(cell, roll_dice)
        {
            return words;
        }
        let file = self.outer.sources().file(cell.span);
        let marks = file.map(|file| markup(file.slice(cell.span), cell.text(), file)).unwrap_or_default();
        with_marks(self.cell_words(cell, pieces, roll_dice), cell.text(), marks)
    }

    /// The words of a choice in a cell.
    pub(super) fn markdown_words(&mut self, written: &str, span: Span) -> Vec<Word> {
        let (inside, labels) = (written.trim(), LinkLabels::default());
        let Some(file) = self
            .outer
            .sources()
            .file(span)
            .filter(|_| !inside.is_empty() && !inside.contains(['{', '}', '\n']))
        else {
            return vec![Word::Text(written.into())];
        };
        let read = cell::read_at(file, inside, 0, Syntax::Markdown(&labels));
        let words =
            with_marks(vec![Word::Text(read.text().into())], read.text(), markup(inside, read.text(), file));
        let [before, after] =
            [&written[..written.len() - written.trim_start().len()], &written[written.trim_end().len()..]];
        [Word::Text(before.into())].into_iter().chain(words).chain([Word::Text(after.into())]).collect()
    }

    pub(super) fn cell_words(&mut self, cell: &Cell, pieces: &[Piece], roll_dice: bool) -> Vec<Word> {
        let hole = |node: Node, span: Span| Word::Hole(Operand { node, span });
        let whole = match &*cell.content() {
            Content::Broken(error) if pieces.is_empty() => {
                return vec![hole(self.fail(error.clone()), cell.span)];
            }
            _ => pieces.is_empty().then(|| Piece::Text(cell.text().to_owned())),
        };
        let mut words = Vec::new();
        for piece in pieces.iter().chain(&whole) {
            match piece {
                Piece::Code { code, start } => words.push(self.hole_word(code, *start, cell.span)),
                Piece::Link(link) => words.push(hole(self.link(link), link.span)),
                Piece::Reference(reference) => {
                    words.push(hole(self.reference(reference, roll_dice), reference.span))
                }
                Piece::NoteOrDie(name) if self.outer.has_note(name) => {
                    words.push(Word::Text(name.as_str().into()))
                }
                Piece::NoteOrDie(die) => words.push(Word::Hole(self.cell_code(die, 0, cell.span))),
                Piece::Text(text) if roll_dice => {
                    words.extend(self.prose(text, cell.span).into_iter().map(Word::from))
                }
                Piece::Text(text) => words.push(Word::Text(text.as_str().into())),
                Piece::List(list) => {
                    words.push(hole(self.roll_in_place(&cell.text().into(), list), cell.span))
                }
                Piece::Section(stretches) => words.push(hole(self.section(stretches, cell.span), cell.span)),
            }
        }
        words
    }

    pub(super) fn hole_word(&mut self, code: &str, start: u32, cell: Span) -> Word {
        let is_scene =
            |book: &&crate::lower::InBook| book.ways.set_aside.contains(&start) && self.setting.is_in_scene;
        if self.book.as_ref().filter(is_scene).is_some() {
            return Word::Definition { node: Node::Nothing, new_slot: None };
        }
        let span = if start == 0 { cell } else { Span::new(start, start + code.len() as u32) };
        let (known, was_markdown) =
            (self.faults.len(), std::mem::replace(&mut self.setting.is_markdown, true));
        let outer_cell = std::mem::replace(&mut self.setting.cell, cell);
        let word = match syntax::parse_hole(code, start) {
            Ok(expr) => self.word(&expr),
            Err(mut error) => {
                error.span = if start == 0 { cell } else { error.span };
                let error = if error.code == Code::BrokenCell { error } else { error.code(Code::Syntax) };
                Word::Hole(Operand {
                    node: self
                        .fail(error.note("`{…}` is worked out; write `\\{` for a brace that is just text")),
                    span,
                })
            }
        };
        (self.setting.is_markdown, self.setting.cell) = (was_markdown, outer_cell);
        // In code that a reader has made up, later errors may only echo the first.
        if let (0, Some(first)) = (start, self.faults[known..].iter().position(|fault| fault.is_error())) {
            self.faults.truncate(known + first + 1);
        }
        // A cell's errors wait for its row, so none may be left out of its code.
        match (self.faults[known..].iter().find(|problem| problem.is_error()), word) {
            (Some(error), Word::Test { is_else, .. }) => {
                Word::Test { is_else, test: Some(Operand { node: Node::Fail(error.clone()), span }), span }
            }
            (Some(error), _) => Word::Hole(Operand { node: Node::Fail(error.clone()), span }),
            (None, Word::Hole(hole)) => Word::Hole(Operand { span, ..hole }),
            (None, word) => word,
        }
    }

    /// Code that another tool's notation, or a header, stands for.
    pub(in crate::lower) fn cell_code(&mut self, code: &str, start: u32, cell: Span) -> Operand {
        let (span, known) =
            (if start == 0 { cell } else { Span::new(start, start + code.len() as u32) }, self.faults.len());
        let node = match syntax::parse(Input::plain(code, start)) {
            Ok(statements) => self.rolled(&syntax::sequence(statements, span)),
            Err(mut error) => {
                error.span = if start == 0 { cell } else { error.span };
                self.fail(error.code(Code::Syntax))
            }
        };
        let error = self.faults[known..].iter().find(|problem| problem.is_error());
        Operand { node: error.map_or(node, |error| Node::Fail(error.clone())), span }
    }
}

/// `marks` stand at bytes of `text`, which has the holes as they are written.
pub(super) fn with_marks(words: Vec<Word>, text: &str, marks: Vec<(usize, String)>) -> Vec<Word> {
    if marks.is_empty() {
        return words;
    }
    let (mut marks, mut marked, mut done) = (marks.into_iter().peekable(), Vec::new(), 0);
    for word in words {
        // Rolled dice and followed directions add words that the cell does not have.
        let found = if let Word::Text(words) = &word {
            text[done..].find(&**words).map(|skipped| (skipped, words.len()))
        } else {
            None
        };
        let Some((skipped, length)) = found else {
            while let Some((_, mark)) = marks.next_if(|(at, _)| *at <= done) {
                marked.push(Word::Mark(mark));
            }
            if text[done..].starts_with('{') && !matches!(word, Word::Text(_)) {
                done += syntax::braces_length(&text[done..]).unwrap_or(0);
            }
            marked.push(word);
            continue;
        };
        done += skipped;
        let end = done + length;
        while let Some((at, mark)) = marks.next_if(|(at, _)| *at <= end) {
            marked.extend([Word::Text(text[done..at.max(done)].into()), Word::Mark(mark)]);
            done = at.max(done);
        }
        marked.push(Word::Text(text[done..end].into()));
        done = end;
    }
    marked.extend(marks.map(|(_, mark)| Word::Mark(mark)));
    marked
}

/// `2d4 wolves` as `{2d4} (2d4) wolves`.
pub fn rolled_prose(text: &str, options: &Options, cell: Span, file: Option<&SourceFile>) -> Vec<Part> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for (range, dice) in printed::dice_in_prose(text) {
        let Some(span) = options.place_of_roll(&text[range.clone()], cell, file) else { continue };
        parts.push(Part::Text(text[done..range.start].into()));
        parts.push(Part::Hole(Operand { node: crate::lower::dice::constant(&dice, span), span }));
        parts.extend(
            (options.follow_up == FollowUp::Nothing)
                .then(|| Part::Text(format!(" ({})", &text[range.clone()]).into())),
        );
        done = range.end;
    }
    parts.push(Part::Text(text[done..].into()));
    parts
}
