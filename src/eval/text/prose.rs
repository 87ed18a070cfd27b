//! Putting prose together: which lines are there, and the articles and plurals that depend on what was rolled.

use crate::code::{Branch, Fielded, Function, Medium, Node, Operand, Prose, ProseLine, Word};
use crate::diagnostic::{Diagnostic, excerpt, quoted_list};
use crate::english;
use crate::eval::{Frame, Machine, Outcome};
use crate::source::slug;
use crate::text::{LINE_MARK, Text, check_length, markdown_text};
use crate::value::{Record, Value};
use smallvec::SmallVec;
use std::rc::Rc;

/// The text so far, and its reading or, for a page, its Markdown.
struct Sheet {
    sides: [String; 2],
    has_reading: bool,
    medium: Medium,
    /// Where each stands on both sides, and whether it has a capital.
    articles: SmallVec<[([usize; 2], bool); 2]>,
}

impl Sheet {
    fn place(&self) -> [usize; 2] {
        [self.sides[0].len(), self.sides[1].len()]
    }

    fn cut_to(&mut self, place: [usize; 2]) {
        self.sides.iter_mut().zip(place).for_each(|(side, length)| side.truncate(length));
    }

    fn push(&mut self, words: &str) {
        self.sides[0] += words;
        self.push_reading(words);
    }

    fn push_reading(&mut self, words: &str) {
        if self.has_reading {
            self.sides[1] += words;
        }
    }

    fn break_line(&mut self) {
        self.push_reading(if self.medium == Medium::Section { LINE_MARK } else { "" });
        self.push("\n");
    }

    /// `hole` is where the words before it start, if they are a hole's, and so a phrase with a head noun of its own.
    fn make_plural(&mut self, hole: Option<[usize; 2]>) {
        let [text, reading] = &mut self.sides;
        let near = &text[text.ceil_char_boundary(text.len().saturating_sub(1_000))..];
        let mut words = near
            .rsplit(|letter: char| !letter.is_alphanumeric() && !",.".contains(letter))
            .map(|word| word.trim_matches([',', '.']));
        let is_one = |word: &str| word == "1" || word.eq_ignore_ascii_case("one");
        if words
            .find(|word| is_one(word) || word.starts_with(|first: char| first.is_ascii_digit()))
            .is_some_and(is_one)
        {
            return;
        }
        let end = text.trim_end_matches(|letter: char| !letter.is_alphabetic()).len();
        let start = hole
            .map_or_else(|| text[..end].trim_end_matches(char::is_alphabetic).len(), |hole| hole[0].min(end));
        let (single, plural) = (text[start..end].to_owned(), english::plural(&text[start..end]));
        text.replace_range(start..end, &plural);
        // In `[[Wolf]]`, the word is a note's name too.
        match (reading.rfind(&single), hole) {
            (Some(at), _) if reading[..at].ends_with("[[") => {
                reading.insert_str(at + single.len(), &format!("|{plural}"))
            }
            (Some(at), _) if !reading[at..].contains("]]") || reading[..at].ends_with('|') => {
                reading.replace_range(at..at + single.len(), &plural)
            }
            (_, Some(hole)) if self.has_reading => {
                reading.truncate(hole[1]);
                *reading += &if self.medium == Medium::Page {
                    markdown_text(&text[start..])
                } else {
                    text[start..].to_owned()
                };
            }
            _ => {}
        }
    }

    fn finish(mut self) -> Value {
        for ([at, in_reading], is_capital) in std::mem::take(&mut self.articles).into_iter().rev() {
            let rest = &self.sides[0][at..];
            let next = rest[..rest.floor_char_boundary(32)].trim_start();
            let article = &english::with_article(next)[..];
            let article = article.strip_suffix(next).unwrap_or_default().trim_end();
            let (spaces, article) = (
                if article.is_empty() { rest.len() - rest.trim_start_matches(' ').len() } else { 0 },
                article,
            );
            for (side, at) in
                self.sides.iter_mut().zip([at, in_reading]).take(1 + usize::from(self.has_reading))
            {
                let spaces = spaces.min(side[at..].len() - side[at..].trim_start_matches(' ').len());
                side.replace_range(at..at + spaces, article);
                if let Some(first) = side[at..].chars().next().filter(|_| is_capital) {
                    side.replace_range(at..at + first.len_utf8(), &first.to_uppercase().to_string());
                }
            }
        }
        let [text, reading] = self.sides;
        Value::Text(match self.medium {
            Medium::Page => Text::new(reading.trim_start_matches('\n')),
            _ if self.has_reading => Text::with_reading(&text, &reading),
            _ => Text::new(text.as_str()),
        })
    }
}

impl Machine<'_> {
    #[inline(never)]
    pub(in crate::eval) fn prose(&mut self, prose: &Prose, frame: &Frame<'_>) -> Outcome<Value> {
        let kept_readings = self.keeps_readings;
        self.keeps_readings |= prose.medium == Medium::Page;
        let text = self.write_lines(prose, frame);
        self.keeps_readings = kept_readings;
        text
    }

    /// If `is_on`, the sections that `work` plays give the paragraphs that apply, with their holes unfilled.
    pub fn outlining<T>(&mut self, is_on: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.outline_depth, is_on.then_some(self.depth + 1));
        let result = work(self);
        self.outline_depth = outer;
        result
    }

    pub(in crate::eval) fn outlines_here(&self) -> bool {
        self.outline_depth == Some(self.depth)
    }

    fn write_lines(&mut self, prose: &Prose, frame: &Frame<'_>) -> Outcome<Value> {
        let (Prose { lines, medium, span }, mut index) = (prose, 0);
        let has_reading = *medium == Medium::Page || (self.keeps_readings && !self.is_trial());
        let mut sheet = Sheet {
            sides: [String::with_capacity(128), String::new()],
            has_reading,
            medium: *medium,
            articles: SmallVec::new(),
        };
        // Whether each guard, or one before it in its chain, has held.
        let mut has_held: Vec<bool> = Vec::new();
        // Where the last line with words ended, while lines after it have been dropped.
        let (mut written, mut has_dropped) = (sheet.place(), false);
        while let Some(line) = lines.get(index) {
            // A paragraph is finished, but nothing after it happens.
            if self.visit.is_some()
                && (line.is_blank() || line.is_item() || line.guard.is_some())
                && self.is_diverted()
            {
                has_dropped = true;
                break;
            }
            if let Some(guard) = &line.guard {
                has_held.resize(index + 1, false);
                let is_settled = guard.follows.is_some_and(|earlier| has_held[earlier]);
                let holds =
                    !is_settled && guard.test.as_ref().map_or(Ok(true), |test| self.test(test, frame))?;
                has_held[index] = is_settled || holds;
                if !holds {
                    guard.unmade.iter().for_each(|slot| self.stack[frame.base + slot] = Value::Nothing);
                    (index, has_dropped) = (guard.end, true);
                    continue;
                }
            }
            index += 1;
            let (start, is_blank) = (sheet.place(), line.is_blank());
            if is_blank && has_dropped && (start[0] == 0 || start[0] > written[0] + 1) {
                continue;
            }
            sheet.push(&line.margin);
            self.write_words(line, &mut sheet, frame)?;
            let is_spoken = |word: &Word| {
                matches!(word, Word::Article { .. })
                    || matches!(word, Word::Text(words) if !words.trim().is_empty())
            };
            let is_unwritten = || sheet.sides[0][start[0] + line.margin.len()..].trim().is_empty();
            if !line.words.is_empty() && is_unwritten() && !line.words.iter().any(is_spoken) {
                sheet.cut_to(start);
                has_dropped = true;
                continue;
            }
            if !is_blank {
                (written, has_dropped) = (sheet.place(), false);
            }
            if index < lines.len() {
                sheet.break_line();
            }
            check_length(sheet.sides[0].len().max(sheet.sides[1].len())).map_err(|error| error.at(*span))?;
        }
        if has_dropped {
            sheet.cut_to(written);
            sheet.push(if *medium == Medium::Page && written[0] > 0 { "\n" } else { "" });
        }
        self.spend_on_bytes(sheet.sides[0].len()).map(|()| sheet.finish())
    }

    fn write_words(&mut self, line: &ProseLine, sheet: &mut Sheet, frame: &Frame<'_>) -> Outcome<()> {
        let mut last_hole = None;
        for word in &line.words {
            let start = sheet.place();
            match word {
                Word::Text(words) => sheet.push(words),
                Word::Mark(mark) => sheet.push_reading(mark),
                Word::Hole(hole) if sheet.medium == Medium::Section && self.outlines_here() => {
                    // It may change what a later paragraph tests.
                    self.value(&hole.node, frame).map_err(|stop| stop.at(hole.span))?;
                    let written = self.definitions.sources().slice(hole.span);
                    match crate::syntax::braces_length(written) {
                        Some(length) if written.starts_with('{') && length == written.len() => {
                            sheet.push(written)
                        }
                        _ => sheet.push(&format!("{{{written}}}")),
                    }
                }
                Word::Hole(hole) => {
                    self.write_hole(hole, line, sheet, frame).map_err(|stop| stop.at(hole.span))?
                }
                Word::Definition { node, .. } => drop(self.eval(node, frame)?),
                Word::Article { is_capital, .. } => sheet.articles.push((start, *is_capital)),
                Word::Plural(_) => sheet.make_plural(last_hole),
                Word::Printed(statements) => {
                    sheet.push(self.printed_by(statements)?.strip_suffix('\n').unwrap_or_default())
                }
                Word::Test { .. } => unreachable!("a test is a guard, or an error"),
            }
            last_hole = matches!(word, Word::Hole(_)).then_some(start);
        }
        Ok(())
    }

    /// It ends in a line break, unless it is empty.
    fn printed_by(&mut self, statements: &[Rc<Function>]) -> Outcome<String> {
        let run =
            |machine: &mut Machine| statements.iter().try_for_each(|code| machine.run_thunk(code).map(drop));
        let ((), printed) = self.keeping_print(run)?;
        Ok(if printed.ends_with('\n') { printed } else { printed + "\n" })
    }

    fn keeping_print<T>(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Outcome<(T, String)> {
        let outer = self.outside.page.replace(String::new());
        let result = work(self);
        let printed = std::mem::replace(&mut self.outside.page, outer).unwrap_or_default();
        Ok((
            result?,
            printed.replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), ""),
        ))
    }

    fn write_hole(
        &mut self,
        hole: &Operand,
        line: &ProseLine,
        sheet: &mut Sheet,
        frame: &Frame<'_>,
    ) -> Outcome<()> {
        let value = match sheet.medium {
            Medium::Page => match self.keeping_print(|machine| machine.value(&hole.node, frame))? {
                (Value::Nothing, printed) if printed.is_empty() => {
                    let error = Diagnostic::error("this gives nothing to put in the page");
                    return Err(error.hint("write `\"\"` where it is meant to be blank").into());
                }
                (Value::Nothing, printed) => {
                    sheet.push(&printed);
                    return Ok(());
                }
                (value, printed) => {
                    sheet.push(&printed);
                    self.check_showable(&value)?;
                    self.freeze(value, true).inspect(|value| self.filled.push(value.clone()))?
                }
            },
            _ => self.value(&hole.node, frame)?,
        };
        let is_spoken = |word: &&Word| {
            !matches!(word, Word::Text(text) if text.trim().is_empty())
                && !matches!(word, Word::Definition { .. })
        };
        if !(value.is_collection() && line.is_item() && line.words.iter().filter(is_spoken).count() == 1) {
            return self.write_value(&value, line, sheet);
        }
        let Value::Vector(items) = self.freeze(value.clone(), true)? else {
            return self.write_value(&value, line, sheet);
        };
        let digits = line.margin.trim_matches(|mark: char| !mark.is_ascii_digit());
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                sheet.break_line();
                sheet.push(&match digits.parse::<usize>() {
                    Ok(first) => line.margin.replacen(digits, &first.saturating_add(index).to_string(), 1),
                    Err(_) => line.margin.clone(),
                });
            }
            self.write_value(item, line, sheet)?;
        }
        Ok(())
    }

    fn write_value(&mut self, value: &Value, line: &ProseLine, sheet: &mut Sheet) -> Outcome<()> {
        let text = self.text_of(value)?;
        check_length(sheet.sides[0].len() + text.bytes())?;
        let indent = || "\n".to_owned() + &line.margin.replace(|mark: char| !matches!(mark, '>' | '\t'), " ");
        match sheet.medium {
            Medium::Page => {
                sheet.sides[0] += text.as_str();
                let line_break = if line.is_one_line() { "<br>".to_owned() } else { indent() };
                let markdown = value.markdown(&line_break).replace(
                    &(line_break.clone() + "\n"),
                    &(line_break.trim_end_matches(' ').to_owned() + "\n"),
                );
                // A link's bar would end a cell.
                let markdown = if line.margin.contains('|') {
                    markdown.replace("\\|", "|").replace('|', "\\|")
                } else {
                    markdown
                };
                push_as_text(
                    &mut sheet.sides[1],
                    &markdown,
                    text.fields().is_some() && line.margin.is_empty(),
                );
            }
            _ if line.is_item() && text.as_str().contains('\n') => {
                sheet.sides[0] += &text.as_str().replace('\n', &indent());
                sheet.push_reading(&value.in_words().replace('\n', &indent()));
            }
            _ => {
                sheet.sides[0] += text.as_str();
                sheet.sides[1].extend(sheet.has_reading.then(|| value.in_words()));
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(in crate::eval) fn fielded(
        &mut self,
        Fielded { text, names, slots }: &Fielded,
        frame: &Frame<'_>,
    ) -> Outcome<Value> {
        let value = self.eval(&text.node, frame)?;
        let text = self.text_of(&value).map_err(|stop| stop.at(text.span))?;
        let field = |slot: &usize| match self.stack[frame.base + slot].clone() {
            same @ (Value::Text(_)
            | Value::Int(_)
            | Value::Closure(_)
            | Value::Derived(_)
            | Value::Stream(_)) => Ok(same),
            other => self.freeze(other, false),
        };
        let fields = Record::value(names.clone(), slots.iter().map(field).collect::<Outcome<_>>()?);
        Ok(Value::Text(Text::with_fields(text, fields)))
    }

    /// A row of several columns is known by its first.
    #[inline(never)]
    pub(in crate::eval) fn arm<'n>(
        &mut self,
        Branch { key, arms, subject }: &'n Branch,
        frame: &Frame<'_>,
    ) -> Outcome<&'n Node> {
        let given = match self.value(&key.node, frame)? {
            Value::Record(row) => row.values().next().cloned().unwrap_or_default(),
            other => other,
        };
        let given = self.text_of(&given).map_err(|stop| stop.at(key.span))?;
        let given = given.as_str();
        let found = arms.iter().find(|(label, _)| label.eq_ignore_ascii_case(given));
        let found = found.or_else(|| {
            Some(slug(given))
                .filter(|given| !given.is_empty())
                .and_then(|given| arms.iter().find(|(label, _)| slug(label) == given))
        });
        Ok(found.map(|(_, node)| node).ok_or_else(|| {
            Diagnostic::error(format!("{subject} has nothing for \"{}\"", excerpt(given)))
                .at(key.span)
                .hint(format!("it has {}", quoted_list(arms.iter().map(|(label, _)| &**label))))
        })?)
    }
}

/// At the start of a line, `- a` or `1. a` would open a list, which only a section may mean to.
fn push_as_text(page: &mut String, text: &str, is_section: bool) {
    let starts_line =
        page.trim_end_matches([' ', '>', '-', '*']).chars().next_back().is_none_or(|last| last == '\n');
    let (number, rest) =
        text.split_at(text.len() - text.trim_start_matches(|digit: char| digit.is_ascii_digit()).len());
    let marks: &[&str] = if number.is_empty() { &["- ", "+ ", "--", "=="] } else { &[". ", ") "] };
    let opens_block = starts_line && !is_section && marks.iter().any(|mark| rest.starts_with(mark));
    page.extend([number, if opens_block { "\\" } else { "" }, rest]);
}
