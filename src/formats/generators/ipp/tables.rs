//! One table as lists: itself, and hidden ones through which its rows are picked and drawn.

use super::super::code::{self, either, recall, remember, text};
use super::super::lists::{Gives, List, Pick, Row};
use super::file::{Line, Setting, Table};
use super::keys::{Taken, Totals, numbered};
use super::text::{Coded, Place, variable_key};
use super::{Known, scan};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::dice;
use crate::printed::table::unreadable;

/// Gives a function, from a title and the files already tried to a handle, or else to those files.
pub const DIRECTORY: &str = "_directory";

/// Gives a function of `"roll"`, `"pick"` or `"draw"`, and a key. A draw gives a vector of one result or none.
pub fn handle(name: &str) -> String {
    format!("_handle-{name}")
}

fn deck_key(title: &str) -> String {
    text(&format!("!{}", title.to_lowercase()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Weighted,
    Lookup,
    Dictionary,
}

/// A row, with what stands before its colon.
struct Entry<'t> {
    line: &'t Line,
    key: &'t str,
    totals: Totals,
    /// A lookup's row has as much as it has totals.
    weight: String,
    text: &'t str,
}

fn kind(table: &Table) -> Result<Kind, Diagnostic> {
    if let Some(line) = &table.refused {
        return Err(unreadable(format!("`{}` is not supported", excerpt(&line.text)), line.span)
            .hint("take this line out"));
    }
    let mut keys = table.rows.iter().filter_map(|row| numbered(&row.text));
    match table.kind.as_ref().map(|line| (line.text.to_ascii_lowercase(), line)) {
        Some((word, _)) if word == "dictionary" => Ok(Kind::Dictionary),
        Some((word, _)) if word == "lookup" => Ok(Kind::Lookup),
        Some((word, line)) if word != "weighted" => {
            Err(unreadable(format!("`{}` is not a type of table", excerpt(&line.text)), line.span)
                .hint("write `Weighted`, `Lookup` or `Dictionary`, or `Type\\:` for a row"))
        }
        _ if keys.any(|(_, is_range, _)| is_range || table.roll.is_some()) => Ok(Kind::Lookup),
        _ => Ok(Kind::Weighted),
    }
}

/// There is none if it lacks the key that it needs.
fn entry(line: &Line, kind: Kind) -> Option<Entry<'_>> {
    let whole = Entry { line, key: "", totals: (0, 0), weight: "1".to_owned(), text: &line.text };
    let keyed = scan::split_once(&line.text, ":").map(|(key, text)| (key.trim(), text.trim_start()));
    match kind {
        Kind::Dictionary => keyed.map(|(key, text)| Entry { key, text, ..whole }),
        Kind::Lookup => numbered(&line.text).map(|(totals, _, text)| Entry {
            totals,
            text,
            weight: (totals.1 - totals.0 + 1).max(0).to_string(),
            ..whole
        }),
        Kind::Weighted => {
            let weight = |key: &str| {
                key.parse::<f64>().ok().filter(|_| {
                    key.len() < 16 && key.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
                })
            };
            Some(match keyed.and_then(|(key, text)| Some((weight(key)?, text))) {
                Some((weight, text)) => Entry { weight: weight.to_string(), text, ..whole },
                None => whole,
            })
        }
    }
}

/// Code that carries out these lines in order.
pub fn settings<'l>(lines: impl Iterator<Item = &'l (Setting, Line)>, known: &Known) -> Coded {
    let step = |(setting, line): &(Setting, Line)| {
        let place = known.place(line.span);
        let assignment =
            line.text.split_once('=').map(|(name, value)| (name.trim().trim_start_matches('$'), value));
        match (setting, assignment) {
            (Setting::Shuffle, _) => Ok(remember(&deck_key(&line.text), "<>")),
            (_, None) => {
                place.refuse("this line gives its variable no value", "write it as in `Set: gold=10`")
            }
            (Setting::Set, Some((name, value))) => {
                Ok(remember(&variable_key(name), &code::part(name, &place.text(value.trim())?)))
            }
            (Setting::Define, Some((name, value))) => {
                Ok(remember(&variable_key(name), &format!("() :> {}", place.text(value.trim())?)))
            }
        }
    };
    Ok(lines.map(step).collect::<Result<Vec<String>, _>>()?.join("; "))
}

pub fn lists(table: &Table, name: &str, known: &Known) -> (List, Vec<List>) {
    known.reaches_out.set(false);
    let (mut own, hidden) = read(table, name, known).unwrap_or_else(|fault| {
        let failing = format!("(_how, _key) :> {}", code::call(name));
        (
            List::new(&table.title, name, table.span, Pick::Refused(fault), Vec::new()),
            vec![List::hidden(&handle(name), table.span, failing)],
        )
    });
    own.may_remember = known.reaches_out.get();
    let hidden = hidden.into_iter().map(|list| List { may_remember: own.may_remember, ..list }).collect();
    (own, hidden)
}

fn read(table: &Table, name: &str, known: &Known) -> Result<(List, Vec<List>), Diagnostic> {
    let (kind, mut entries, mut warnings) = (kind(table)?, Vec::new(), Vec::new());
    for line in &table.rows {
        match entry(line, kind).filter(|entry| entry.totals.0 <= entry.totals.1) {
            Some(entry) => entries.push(entry),
            None => warnings.push(keyless(line, kind)),
        }
    }
    let row = |line: &Line, text: &str, row: Option<usize>| Row {
        span: line.span,
        written: text.to_owned(),
        gives: Place { row, ..known.place(line.span) }.row(text),
    };
    let mut rows: Vec<Row> =
        entries.iter().zip(1..).map(|(entry, at)| row(entry.line, entry.text, Some(at))).collect();
    let nothing = Line { text: String::new(), span: table.span };
    let default = table.default.as_ref().unwrap_or(&nothing);
    rows.push(row(default, &default.text, None));

    // A draw from a table that shuffles itself must not put its rows back.
    let sets = settings(table.settings.iter().filter(|(setting, _)| *setting != Setting::Shuffle), known)?;
    let mut hidden = vec![
        List::new("", &format!("_rows-{name}"), table.span, Pick::Equal, rows.clone()),
        List::hidden(&handle(name), table.span, handle_code(table, name, kind, &entries, &sets)),
    ];
    let mut before = settings(table.settings.iter(), known)?;
    if !before.is_empty() && entries.len() > 1 {
        let name = format!("_before-{name}");
        hidden.push(List::hidden(&name, table.span, std::mem::replace(&mut before, code::call(&name))));
    }
    let pick = match kind {
        Kind::Dictionary => Pick::Never(format!(
            "it is a dictionary, whose rows are picked as in `[#key {}]`",
            excerpt(&table.title)
        )),
        Kind::Lookup if !entries.is_empty() => {
            lookup(table, &entries, &std::mem::take(&mut before), known, &mut rows)?
        }
        _ if entries.iter().all(|entry| entry.weight == "0") => {
            rows.drain(..entries.len());
            Pick::Equal
        }
        _ => {
            rows.pop();
            let weights: Vec<String> = entries.iter().map(|entry| entry.weight.clone()).collect();
            if weights.iter().all(|weight| weight == "1") { Pick::Equal } else { Pick::Weighted(weights) }
        }
    };
    for row in rows.iter_mut().filter(|_| !before.is_empty()) {
        match &row.gives {
            Gives::Text(words) => row.gives = Gives::Code(format!("{before}; {}", text(words))),
            Gives::Code(code) => row.gives = Gives::Code(format!("{before}; {code}")),
            Gives::Refused(_) => {}
        }
    }
    Ok((List { warnings, ..List::new(&table.title, name, table.span, pick, rows) }, hidden))
}

fn keyless(line: &Line, kind: Kind) -> Diagnostic {
    let (what, hint) = match kind {
        Kind::Dictionary => ("key", "start it as in `elf:`"),
        _ => ("rising numbers", "start it as in `3:` or `4-6:`"),
    };
    Diagnostic::warning(Code::Unreached, format!("this row has no {what}, so it never comes up"))
        .at(line.span)
        .hint(hint)
}

/// The last of `rows` is for a miss, and is taken out if there can be none.
fn lookup(
    table: &Table,
    entries: &[Entry],
    before: &str,
    known: &Known,
    rows: &mut Vec<Row>,
) -> Result<Pick, Diagnostic> {
    let top = entries.iter().map(|entry| entry.totals.1).max().unwrap_or(1).max(1);
    let roll = table.roll.clone().unwrap_or(Line { text: format!("1d{top}"), span: table.span });
    let total = known.place(roll.span).whole_number(&roll.text)?;
    let mut taken = Taken::default();
    let mut keys: Vec<_> = entries.iter().map(|entry| taken.claim(entry.totals)).collect();
    match taken.claim(bounds(&roll.text).unwrap_or((i64::MIN, i64::MAX))) {
        misses if misses.is_empty() => _ = rows.pop(),
        misses => keys.push(misses),
    }
    Ok(Pick::Keyed {
        die: roll.text,
        total: if before.is_empty() { total } else { format!("({before}; {total})") },
        keys,
    })
}

/// The lowest and highest totals of plain dice.
fn bounds(roll: &str) -> Option<Totals> {
    let roll = roll.trim_matches(['{', '}', '!']).to_ascii_lowercase();
    match roll.split_once('d').map(|(count, sides)| (count.parse::<i32>(), sides.parse::<i32>())) {
        Some((Ok(count), Ok(sides))) => Some((count.into(), i64::from(count) * i64::from(sides))),
        _ => {
            let dice = dice::parse(&roll).ok().filter(|_| !roll.contains('/'))?;
            dice.min().ok()??.small().zip(dice.max().ok()??.small())
        }
    }
}

fn handle_code(table: &Table, name: &str, kind: Kind, entries: &[Entry], sets: &str) -> String {
    let miss = entries.len() + 1;
    let first_that = |fits: &dyn Fn(&Entry) -> String| match entries {
        [] => miss.to_string(),
        _ => format!(
            "({} ( ) : {miss})",
            entries
                .iter()
                .zip(1..)
                .map(|(entry, at)| format!("({}) : {at} ", fits(entry)))
                .collect::<String>()
        ),
    };
    let number = "_n := math:floor(strings:parse-number(strings:trim(core:text(_key))))";
    let position = match kind {
        Kind::Weighted => {
            format!("({number}; {})", either(&format!("1 <= _n <= {miss}"), "_n", &miss.to_string()))
        }
        Kind::Lookup => format!(
            "({number}; {})",
            first_that(&|entry| format!("{} <= _n <= {}", entry.totals.0, entry.totals.1))
        ),
        Kind::Dictionary => format!(
            "(_word := strings:lower(strings:trim(core:text(_key))); {})",
            first_that(&|entry| format!("_word = {}", text(&entry.key.to_lowercase())))
        ),
    };
    let deck = deck_key(&table.title);
    let cards: String = entries
        .iter()
        .zip(1..)
        .map(|(entry, at)| format!("({} * (not ({at} in _out))) : {at} ", entry.weight))
        .collect();
    let drawn = either(
        "_card = 0",
        "false",
        &format!("{}; _row(_card)", remember(&deck, "streams:sort(_out <:: _card)")),
    );
    // The draw has the table's name, so that it is a part which can be rerolled.
    let draw = format!(
        "(_out := {}; {name} := (_card := (table ({cards} (0) : 0 ( ) : 0)); {drawn}); {})",
        recall(&deck, "<>"),
        either(&format!("core:type-of({name}) = \"boolean\""), "<>", &format!("<({name})>"))
    );
    let sets = if sets.is_empty() { String::new() } else { format!("{sets}; ") };
    format!(
        "(_how, _key) :> (_row(_at) :> ({sets}_rows-{name}(at -> _at)); ((_how = \"pick\") : _row({position}) (_how = \"draw\") : {draw} ( ) : {}))",
        code::call(name)
    )
}
