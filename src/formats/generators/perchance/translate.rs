//! A table for each list, and for each value that is more than plain words.

use super::blocks::Value;
use super::expression;
use super::outline::{Id, Kind, Node, Outline, ROOT, is_name};
use super::runtime::{Numbers, helper};
use super::template::{self, Habits, Part, Weight};
use super::{Fault, Reading};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::formats::generators::code::{self, call, either, joined};
use crate::formats::generators::lists::{Gives, IS_OUTERMOST, List, Names, Pick, Row};
use crate::source::{SourceFile, Span};

/// A line as it was read.
pub struct Line {
    pub parts: Reading<Vec<Part>>,
    pub weight: Reading<Weight>,
}

/// A line as code.
pub struct Translated {
    /// An item's own text, or a value's.
    pub row: Row,
    pub weight: Result<String, Diagnostic>,
    /// For `name = [block]`, the block's value, which may be a list.
    pub held: Option<Gives>,
}

pub struct Translator<'t> {
    pub outline: &'t Outline<'t>,
    pub lines: &'t [Line],
    pub habits: Habits,
    /// The name of each node's table, if it has one.
    pub names: Vec<Option<String>>,
    pub numbers: Numbers,
    /// The line that is being translated.
    pub here: Id,
}

pub fn lists(outline: &Outline, file: &SourceFile) -> Vec<List> {
    let mut habits = Habits::default();
    let lines: Vec<Line> = outline.nodes.iter().map(|node| read(node, &mut habits)).collect();
    let (names, numbers) = (names(outline, &lines), Numbers::default());
    let mut translator = Translator { outline, lines: &lines, habits, names, numbers, here: ROOT };
    let translated: Vec<Translated> = (0..lines.len()).map(|id| translator.line(id)).collect();
    let mut lists: Vec<List> =
        (0..lines.len()).flat_map(|id| translator.tables(id, &translated)).flatten().collect();
    if translator.habits.has_loose_article {
        lists.iter_mut().filter(|list| !list.name.starts_with('_')).for_each(refuse_loose_articles);
    }
    translator.add_runtime(&mut lists, &translated, file.span(0..0));
    lists
}

const NO_AGREEMENT: &str = "`{a}` needs a word after it, and `{s}` a number before it in the same item";

/// An `{a}` may be left open for the list that rolled this one, but not at the end of the roll.
fn refuse_loose_articles(list: &mut List) {
    list.may_remember = true;
    for row in &mut list.rows {
        if let Gives::Code(code) = &mut row.gives {
            *code = or_error(&helper("finished", &[&format!("({code})"), IS_OUTERMOST]), NO_AGREEMENT);
        }
    }
}

fn read(node: &Node, habits: &mut Habits) -> Line {
    let (parts, weight) = match node.kind {
        Kind::Item(weight) => (template::parse_whole(node.name, 0, habits), weight),
        Kind::Value(words) => (template::parse_whole(words, 0, habits), None),
        Kind::Function => (Err(Fault::function(node.name)), None),
    };
    Line { parts, weight: template::weight(weight, 0, habits) }
}

pub fn plain_words(line: &Line) -> Option<&str> {
    match line.parts.as_deref() {
        Ok([]) => Some(""),
        Ok([Part::Text(words)]) => Some(words),
        _ => None,
    }
}

/// A sub-list is called after the lists that it is in. The file's own lists have the first choice of names.
fn names(outline: &Outline, lines: &[Line]) -> Vec<Option<String>> {
    let (mut names, mut given) = (vec![None; lines.len()], Names::default());
    let mut order: Vec<Id> = (1..lines.len()).collect();
    order.sort_by_key(|&id| (outline.nodes[id].parent != ROOT, outline.nodes[id].name == "$output"));
    for id in order {
        let node = &outline.nodes[id];
        let is_output = node.name == "$output" && node.parent != ROOT;
        let has_table = match node.kind {
            Kind::Item(_) => !node.items.is_empty() || outline.output(id).is_some() || node.fault.is_some(),
            Kind::Value(_) => !is_output && node.import().is_none() && plain_words(&lines[id]).is_none(),
            Kind::Function => false,
        };
        names[id] = has_table.then(|| given.give(&title(outline, id)));
    }
    names
}

fn title(outline: &Outline, id: Id) -> String {
    let name = |id: Id| &outline.nodes[id].name[..outline.nodes[id].name.floor_char_boundary(40)];
    let mut path: Vec<&str> = outline.lineage(id).map(name).collect();
    path.reverse();
    path.join(".")
}

/// The table of the items of a list that has an `$output`.
pub fn bare_name(list: Id) -> String {
    format!("_list{list}")
}

impl Translator<'_> {
    fn line(&mut self, id: Id) -> Translated {
        self.here = id;
        let (Line { parts, weight }, node) = (&self.lines[id], &self.outline.nodes[id]);
        let gives = |code: Reading<String>| {
            code.map_or_else(|fault| Gives::Refused(fault.at(node.span)), Gives::Code)
        };
        let written = if let Kind::Value(words) = node.kind { words } else { node.name }.to_owned();
        let said = match (plain_words(&self.lines[id]), parts) {
            (Some(words), _) => Gives::Text(words.to_owned()),
            (None, Ok(parts)) => gives(self.sentence(self.without_outer_breaks(parts))),
            (None, Err(fault)) => gives(Err(fault.clone())),
        };
        let held = match (node.kind, parts.as_deref()) {
            (Kind::Value(_), Ok([Part::Block(expr, source)])) => Some(gives(self.held(expr, source))),
            _ => None,
        };
        let weight = weight.as_ref().map_err(Fault::clone).and_then(|weight| self.weight(weight));
        Translated {
            row: Row { span: node.span, written, gives: said },
            weight: weight.map_err(|fault| fault.at(node.span)),
            held,
        }
    }

    /// Nothing comes before or after the generator's own output.
    fn without_outer_breaks<'p>(&self, mut parts: &'p [Part]) -> &'p [Part] {
        let top = self.outline.lineage(self.here).last().unwrap_or(ROOT);
        if self.outline.nodes[top].name.trim_start_matches('$') == "output"
            && self.outline.output(top).is_none()
        {
            if let [Part::Break, rest @ ..] = parts {
                parts = rest;
            }
            if let [rest @ .., Part::Break] = parts {
                parts = rest;
            }
        }
        parts
    }

    /// The table that goes by the node's name, and that of any items which its `$output` stands in for.
    fn tables(&self, id: Id, translated: &[Translated]) -> [Option<List>; 2] {
        let (node, Some(name)) = (&self.outline.nodes[id], &self.names[id]) else { return [None, None] };
        let (title, span) = (title(self.outline, id), Span::new(node.span.start, node.end));
        let of_one_row =
            |row: Id| List::new(&title, name, span, Pick::Equal, vec![translated[row].row.clone()]);
        let of_items = |name: &str| {
            let items = node.items.iter().map(|&item| &translated[item]);
            let pick = match items.clone().map(|item| item.weight.clone()).collect::<Result<Vec<String>, _>>()
            {
                _ if let Some(fault) = &node.fault => Pick::Refused((**fault).clone()),
                Ok(weights) if weights.iter().all(|weight| weight == "1") => Pick::Equal,
                weights => weights.map_or_else(Pick::Refused, Pick::Weighted),
            };
            let rows = items.map(|item| item.row.clone()).collect();
            List { warnings: self.lost_items(id), ..List::new(&title, name, span, pick, rows) }
        };
        match (node.kind, self.outline.output(id)) {
            (Kind::Item(_), Some(output)) if node.fault.is_none() => {
                [Some(of_one_row(output)), (!node.items.is_empty()).then(|| of_items(&bare_name(id)))]
            }
            (Kind::Item(_), _) => [Some(of_items(name)), None],
            _ => [Some(of_one_row(id)), None],
        }
    }

    /// A sentence with an `=` in it is a property, in Perchance too.
    fn lost_items(&self, list: Id) -> Vec<Diagnostic> {
        let fields = self.outline.nodes[list].fields.iter().map(|&id| &self.outline.nodes[id]);
        let warning = |field: &Node| {
            Diagnostic::warning(
                Code::BrokenCell,
                "this line never comes up, since its `=` makes it a property",
            )
            .at(field.span)
            .hint("write `\\=` to make it an item")
        };
        fields
            .filter(|field| !is_name(field.name) && field.name.contains(['<', '?', '"']))
            .map(warning)
            .collect()
    }

    fn weight(&mut self, weight: &Weight) -> Reading<String> {
        let value = match weight {
            Weight::Fixed(number) => return Ok(number.clone()),
            Weight::Varying(parts) => match &parts[..] {
                [Part::Block(expr, source)] => self.value(expr, source)?,
                parts => Value::Text(self.sentence(parts)?),
            },
        };
        let number = self.number(value);
        Ok(or_error(
            &number,
            "this item's weight is not a number; it may use a variable that has not been set",
        ))
    }

    /// Code for the finished text.
    pub fn sentence(&mut self, parts: &[Part]) -> Reading<String> {
        let may_wait = self.habits.has_loose_article;
        let mut has_marks =
            may_wait && parts.iter().any(|part| matches!(part, Part::Block(..) | Part::Choice(_)));
        let words = self.words(parts, &mut has_marks)?;
        Ok(if has_marks {
            or_error(&helper("agree", &[&words, &may_wait.to_string()]), NO_AGREEMENT)
        } else {
            words
        })
    }

    fn words(&mut self, parts: &[Part], has_marks: &mut bool) -> Reading<String> {
        parts.iter().map(|part| self.part(part, has_marks)).collect::<Reading<_>>().map(joined)
    }

    fn part(&mut self, part: &Part, has_marks: &mut bool) -> Reading<String> {
        Ok(match part {
            Part::Text(words) => code::text(words),
            Part::Break => code::text("\n"),
            Part::Block(expr, source) => self.block(expr, source)?,
            Part::Unseen(parts) => format!("(_unseen := {}; \"\")", self.words(parts, &mut false)?),
            Part::Numbers(low, high) => format!("math:random({low}..{high})"),
            Part::Letters(low, high) => {
                code::one_of((*low..=*high).map(|letter| format!("\"{letter}\"")).collect())
            }
            Part::Mark(mark) => {
                *has_marks = true;
                code::text(&mark.to_string())
            }
            Part::Choice(options) => {
                let rows = options.iter().map(|(parts, weight)| {
                    Ok(format!("({}) : ({})", self.weight(weight)?, self.words(parts, has_marks)?))
                });
                let rows = rows.collect::<Reading<Vec<String>>>()?.join(" ");
                code::part("choice", &format!("(table ({rows}))"))
            }
        })
    }

    /// What a value's name gives when it is read.
    pub fn named(&self, id: Id) -> Reading<Value> {
        let (node, line) = (&self.outline.nodes[id], &self.lines[id]);
        Ok(match (node.kind, plain_words(line), &line.parts) {
            (Kind::Item(_), ..)
                if node.parent == ROOT && node.end == node.span.end && node.fault.is_none() =>
            {
                return Err(Fault::new(
                    format!("the list `{}` has no items", excerpt(node.name)),
                    "indent some under it",
                ));
            }
            (Kind::Item(_), ..) => Value::Node(id),
            (_, _, Err(fault)) if self.names[id].is_none() => return Err(fault.clone()),
            (_, Some(word @ ("true" | "false")), _) => Value::Truth(word.to_owned()),
            (_, Some(words), _) if is_number(words) => Value::Number(format!("({words})")),
            (_, Some(words), _) => Value::Text(code::text(words)),
            (_, _, Ok(parts)) if matches!(parts[..], [Part::Block(..)]) => Value::Held(id),
            _ => Value::Node(id),
        })
    }

    /// A roll on the node's table.
    pub fn rolled(&self, id: Id) -> Option<String> {
        self.names[id].as_deref().map(|name| format!("core:text({})", call(name)))
    }
}

/// Whether it would be written just so if it were one.
fn is_number(words: &str) -> bool {
    let digits = words.strip_prefix('-').unwrap_or(words);
    expression::number(digits).is_some_and(|number| number == digits)
        && !(digits.contains('.') && digits.ends_with('0'))
}

/// The shared code gives nothing when it fails, so that the error can be at the row that used it.
pub fn or_error(value: &str, message: &str) -> String {
    let error = format!("core:error({})", code::text(message));
    format!("(_given := {value}; {})", either("core:type-of(_given) = \"nothing\"", &error, "_given"))
}
