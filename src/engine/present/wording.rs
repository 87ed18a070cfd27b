//! The text of one row, with its holes and code put into words.

use super::marks::{foreign, plain, spaced};
use crate::english::{capitalize, with_article, with_each_pronoun};
use crate::syntax::ast::{Argument, Arithmetic, Binary, Expr, How, Kind, Part, Row, Statement, Table, Unary};
use crate::syntax::{braces_length, parse_hole};

const DEEPEST: usize = 24;
const MOST_ALTERNATIVES: usize = 5;
/// These only change how a word is written.
const SPELLINGS: [&str; 12] = [
    "capitalize",
    "title",
    "upper",
    "lower",
    "trim",
    "plural",
    "text",
    "thousands",
    "number-words",
    "signed",
    "and-list",
    "or-list",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Brief,
    /// With every alternative and argument.
    Full,
}

enum Piece {
    Words(String),
    /// What stands for something that is rolled.
    Hole(String),
    /// Alternatives, which need no brackets if they end the row.
    Choice(String),
    /// Dice and numbers, which need none if they are the whole of it.
    Sum(String),
    Article {
        is_capital: bool,
    },
    /// It is told only if the row does nothing else.
    Change(String),
}

/// It has a line for each line of the row that has words.
pub fn row(text: &str, detail: Detail) -> String {
    // A blank row comes in quotes.
    let text = if text.trim_matches('"').trim().is_empty() { "" } else { text };
    let translated = text.strip_prefix("{`").and_then(|rest| rest.strip_suffix("`}")).map(foreign);
    let (mut pieces, mut rest) = (Vec::new(), translated.as_deref().unwrap_or(text));
    while let Some((at, length)) = rest.find('{').and_then(|at| Some((at, braces_length(&rest[at..])?))) {
        pieces.push(Piece::Words(plain(&rest[..at], detail)));
        pieces.extend(hole(&rest[at..at + length], detail));
        rest = &rest[at + length..];
    }
    pieces.push(Piece::Words(plain(rest, detail)));
    let words = joined(&pieces);
    let lines = words.lines().map(|line| line.split_whitespace().collect::<Vec<&str>>().join(" "));
    let lines: Vec<String> = lines.filter(|line| !line.is_empty()).collect();
    let changes = pieces
        .iter()
        .filter_map(|piece| if let Piece::Change(words) = piece { Some(&**words) } else { None });
    let labels = [lines.join("\n"), changes.collect::<Vec<&str>>().join(", ")];
    labels.into_iter().find(|label| !label.is_empty()).unwrap_or_else(|| "(nothing)".to_owned())
}

fn hole(braced: &str, detail: Detail) -> Vec<Piece> {
    let inside = &braced[1..braced.len() - 1];
    // A section has its tables for holes.
    if inside.starts_with('|') && inside.contains('\n') {
        return vec![Piece::Hole("Table".to_owned())];
    }
    let read = |code: &str| Some(Wording { code, detail, depth: 0 }.of(&parse_hole(code, 1).ok()?));
    // An item of a collection that is a record has only its own braces.
    let as_record = || inside.contains(':').then(|| read(braced)).flatten();
    read(inside).or_else(as_record).unwrap_or_else(|| vec![Piece::Words(braced.to_owned())])
}

fn joined(pieces: &[Piece]) -> String {
    let is_silent = |piece: &&Piece| match piece {
        Piece::Words(words) => words.trim().is_empty(),
        piece => matches!(piece, Piece::Change(_)),
    };
    let spoken = pieces.iter().filter(|piece| !is_silent(piece)).count();
    let choices = pieces.iter().filter(|piece| matches!(piece, Piece::Choice(_))).count();
    let mut text = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let next = || pieces[index + 1..].iter().find(|piece| !is_silent(piece));
        match piece {
            Piece::Words(words) => text += words,
            Piece::Sum(words) if spoken == 1 => text += words,
            Piece::Choice(words)
                if choices == 1 && next().is_none() && !text.ends_with(char::is_alphanumeric) =>
            {
                text += words
            }
            Piece::Hole(words) | Piece::Choice(words) | Piece::Sum(words) => text += &format!("‹{words}›"),
            Piece::Article { is_capital } => {
                let is_an = matches!(next(), Some(Piece::Words(words)) if with_article(words.trim()).starts_with("an "));
                text.extend([if *is_capital { "A" } else { "a" }, if is_an { "n" } else { "" }]);
            }
            Piece::Change(_) => {}
        }
    }
    text
}

#[derive(Clone, Copy)]
struct Wording<'c> {
    /// Spans count from 1 in this.
    code: &'c str,
    detail: Detail,
    depth: usize,
}

impl Wording<'_> {
    fn of(self, expr: &Expr) -> Vec<Piece> {
        let inner = Wording { depth: self.depth + 1, ..self };
        let piece = match &expr.kind {
            _ if self.depth > DEEPEST => Piece::Words("…".to_owned()),
            Kind::Nothing => return Vec::new(),
            Kind::Text(words) => Piece::Words(plain(words, self.detail)),
            Kind::Bool(_) | Kind::Number(_) | Kind::Padded(_) | Kind::Dice(_) => {
                Piece::Words(self.written(expr))
            }
            Kind::Template(parts) => {
                let pieces = parts.iter().flat_map(|part| match part {
                    Part::Text(words) => vec![Piece::Words(plain(words, self.detail))],
                    Part::Hole(hole) => inner.of(hole),
                });
                return pieces.collect();
            }
            Kind::Name(name) => match &**name {
                "else" => return Vec::new(),
                "a" | "an" | "A" | "An" => Piece::Article { is_capital: name.starts_with('A') },
                "s" => Piece::Words("(s)".to_owned()),
                _ if with_each_pronoun(name).is_some() => Piece::Words(name.to_string()),
                _ => Piece::Hole(capitalize(&spaced(name))),
            },
            Kind::Block(statements) => match &statements[..] {
                // A range, such as `2-5`.
                [Statement::Define(range, _), _] if range.span.is_none() => {
                    let (sign, rest) = range.name.split_at(usize::from(range.name.starts_with('-')));
                    Piece::Words(format!(
                        "{sign}{}",
                        rest.replacen(if rest.contains("..") { ".." } else { "-" }, "–", 1)
                    ))
                }
                [.., Statement::Expr(last)] => return inner.of(last),
                _ => return Vec::new(),
            },
            Kind::Change(name, how, _) => Piece::Change(match how {
                How::Gain => format!("gain {}", spaced(&name.name)),
                How::Lose => format!("lose {}", spaced(&name.name)),
                How::Add => format!("more {}", spaced(&name.name)),
                How::Take => format!("less {}", spaced(&name.name)),
                How::Set => format!("{} changes", spaced(&name.name)),
            }),
            Kind::Choice(rows) | Kind::Conditions(rows) => inner.among(results(rows)),
            Kind::Roll(table) => match &**table {
                Table::Weighted(rows) | Table::Lookup(_, rows) => inner.among(results(rows)),
                Table::Equal(items) => return inner.picked(items),
            },
            Kind::Call(callee, arguments) => return inner.call(callee, arguments),
            Kind::Field(owner, field) => {
                Piece::Hole(format!("{} {}", inner.bare(owner), spaced(&field.name)))
            }
            Kind::Vector(items) | Kind::Stream(items) | Kind::Set(items) => {
                Piece::Words(items.iter().map(|item| inner.whole(item)).collect::<Vec<String>>().join(", "))
            }
            Kind::Record(fields) => {
                let fields = fields.iter().map(|(key, value)| match value.kind {
                    Kind::Text(_) | Kind::Template(_) => inner.whole(value),
                    _ => format!("{} {}", spaced(&key.name), inner.whole(value)),
                });
                Piece::Words(fields.collect::<Vec<String>>().join(", "))
            }
            Kind::Binary(Binary::Prepend | Binary::Append | Binary::Join | Binary::Unite, left, right) => {
                return inner.of(left).into_iter().chain(inner.of(right)).collect();
            }
            Kind::Binary(Binary::Arithmetic(sign), left, right) if *sign != Arithmetic::Modulo => {
                let sign = match sign {
                    Arithmetic::Add => "+",
                    Arithmetic::Subtract => "−",
                    Arithmetic::Multiply => "×",
                    Arithmetic::Divide => "÷",
                    _ => "to the power",
                };
                Piece::Sum(format!("{} {sign} {}", inner.operand(left), inner.operand(right)))
            }
            Kind::Unary(Unary::Negate, operand) => Piece::Sum(format!("−{}", inner.operand(operand))),
            Kind::ComputedDice { .. } => Piece::Sum(self.written(expr)),
            Kind::Range(Some(low), Some(high)) => {
                Piece::Sum(format!("{}–{}", inner.bare(low), inner.bare(high)))
            }
            Kind::Binary(Binary::Index, items, _) => return inner.picked(items),
            Kind::Compare(..)
            | Kind::Unary(Unary::Not, _)
            | Kind::Binary(Binary::And | Binary::Or | Binary::In, ..) => {
                Piece::Choice("true / false".to_owned())
            }
            _ => {
                Piece::Hole(first_name(expr).map_or_else(|| "…".to_owned(), |name| capitalize(&spaced(name))))
            }
        };
        vec![piece]
    }

    fn call(self, callee: &Expr, arguments: &[Argument]) -> Vec<Piece> {
        let name =
            if let Kind::Name(name) = &callee.kind { name.rsplit(':').next().unwrap_or(name) } else { "" };
        let given: Vec<&Expr> = arguments.iter().map(|argument| &argument.value).collect();
        let after =
            |words: String, thing: &Expr| [Piece::Words(words)].into_iter().chain(self.of(thing)).collect();
        match (name, &given[..]) {
            ("if" | "else" | "when", _) => Vec::new(),
            ("pick", [items]) => self.picked(items),
            ("a" | "an", [thing]) => {
                let article = [Piece::Article { is_capital: false }, Piece::Words(" ".to_owned())];
                article.into_iter().chain(self.of(thing)).collect()
            }
            ("counted", [count, thing]) => after(format!("{} ", self.count(count)), thing),
            ("times", [count, thing]) | ("draw", [thing, count]) => {
                after(format!("{} × ", self.count(count)), thing)
            }
            (_, [thing, ..]) if SPELLINGS.contains(&name) => self.of(thing),
            _ => {
                let told = given.iter().filter(|argument| self.detail == Detail::Full || has_text(argument));
                let told: Vec<String> = told.map(|argument| self.bare(argument)).collect();
                let title = if name.is_empty() { self.bare(callee) } else { capitalize(&spaced(name)) };
                vec![Piece::Hole(if told.is_empty() {
                    title
                } else {
                    format!("{title}: {}", told.join(", "))
                })]
            }
        }
    }

    fn picked(self, items: &Expr) -> Vec<Piece> {
        match &items.bare().kind {
            Kind::Vector(items) | Kind::Stream(items) | Kind::Set(items) => {
                vec![self.among(items.iter().collect())]
            }
            _ => self.of(items),
        }
    }

    fn among(self, alternatives: Vec<&Expr>) -> Piece {
        let is_cut = self.detail == Detail::Brief && alternatives.len() > MOST_ALTERNATIVES;
        let shown = alternatives.iter().take(if is_cut { MOST_ALTERNATIVES - 1 } else { usize::MAX });
        let words = shown.map(|alternative| self.whole(alternative).trim().to_owned());
        let words = words.map(|words| if words.is_empty() { "nothing".to_owned() } else { words });
        Piece::Choice(words.chain(is_cut.then(|| "…".to_owned())).collect::<Vec<String>>().join(" / "))
    }

    fn whole(self, expr: &Expr) -> String {
        joined(&self.of(expr))
    }

    /// For the inside of a placeholder, which needs no brackets of its own.
    fn bare(self, expr: &Expr) -> String {
        match &self.of(expr)[..] {
            [Piece::Hole(words)] => words.clone(),
            pieces => joined(pieces),
        }
    }

    fn count(self, expr: &Expr) -> String {
        match &self.of(expr)[..] {
            [Piece::Sum(words) | Piece::Choice(words)] => format!("‹{words}›"),
            pieces => joined(pieces),
        }
    }

    fn operand(self, expr: &Expr) -> String {
        match &expr.kind {
            Kind::Name(name) => spaced(name),
            Kind::Block(_) => format!("({})", self.bare(expr)),
            _ => self.bare(expr),
        }
    }

    fn written(self, expr: &Expr) -> String {
        let bytes = (expr.span.start as usize).checked_sub(1).map(|start| start..expr.span.end as usize - 1);
        bytes.and_then(|bytes| self.code.get(bytes)).unwrap_or("…").replace('_', ",")
    }
}

fn results(rows: &[Row]) -> Vec<&Expr> {
    rows.iter().map(|row| &row.result).collect()
}

fn has_text(expr: &Expr) -> bool {
    let mut has_text = false;
    expr.walk(&mut |inner| {
        has_text |= matches!(inner.kind, Kind::Text(_) | Kind::Template(_));
        !has_text
    });
    has_text
}

fn first_name(expr: &Expr) -> Option<&str> {
    let mut names = Vec::new();
    expr.walk(&mut |inner| {
        names.extend(if let Kind::Name(name) = &inner.kind {
            Some((inner.span.start, &**name))
        } else {
            None
        });
        true
    });
    names.into_iter().min().map(|(_, name)| name)
}
