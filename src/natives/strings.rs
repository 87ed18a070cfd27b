//! `strings`: cutting, joining and wording text.

use crate::diagnostic::{Diagnostic, excerpt};
use crate::english;
use crate::eval::{Arguments, Machine, Native, Outcome, known_length};
use crate::number::Number;
use crate::text::{Text, check_length};
use crate::value::{MAX_ITEMS, Value, check_items};
use dashu_int::UBig;
use md5::{Digest, Md5};
use std::rc::Rc;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub fn find(name: &str) -> Option<Native> {
    Some(match name {
        "string-contains?" => |machine, given| test(machine, given, |text, part| text.contains(part)),
        "starts-with?" => |machine, given| test(machine, given, |text, part| text.starts_with(part)),
        "ends-with?" => |machine, given| test(machine, given, |text, part| text.ends_with(part)),
        "string-split" => split,
        "string-take" => take,
        "string-drop" => |machine, given| {
            let text = given.text(machine, 0)?;
            let count = position(machine, given, &given.values[1], 0)?;
            Ok(Value::Text(text.skip(count)))
        },
        "string-join" => |machine, given| {
            let separator = given.text(machine, 0)?;
            let parts = texts(machine, given, 1, separator.bytes())?;
            checked(parts.join(separator.as_str()))
        },
        "string-multiply" => |machine, given| {
            let (text, count) = (given.text(machine, 0)?, given.count(machine, 1)?);
            repeated(machine, text.as_str(), count).map(Value::text)
        },
        "number-string" => |machine, given| {
            checked(given.number(machine, 0)?.in_base(given.integer(machine, 1, 2..=36)? as u32)?)
        },
        "N" => |machine, given| {
            let (number, digits) = (given.number(machine, 0)?, given.integer(machine, 1, 1..=1_000_000)?);
            machine.spend(digits as u64).and_then(|()| checked(number.significant_text(digits as u32)))
        },
        "hash" => |machine, given| {
            Ok(Number::from(UBig::from_be_bytes(&Md5::digest(given.text(machine, 0)?.as_str()))).into())
        },
        "upper" => |machine, given| reworded(machine, given, str::to_uppercase),
        "lower" => |machine, given| reworded(machine, given, str::to_lowercase),
        "capitalize" => |machine, given| reworded(machine, given, english::capitalize),
        "title" => |machine, given| checked(english::title(phrase(machine, given)?.as_str())),
        "trim" => |machine, given| reworded(machine, given, |text| text.trim().to_owned()),
        "replace" => replace,
        "pad-left" => |machine, given| padded(machine, given, |text, padding| padding + text),
        "pad-right" => |machine, given| padded(machine, given, |text, padding| text.to_owned() + &padding),
        "wrap" => |machine, given| {
            checked(english::wrap(
                given.text(machine, 0)?.as_str(),
                given.integer(machine, 1, 1..=1_000_000_000)? as usize,
            ))
        },
        "parse-number" => parse_number,
        "a" => |machine, given| noun(machine, given, english::with_article),
        "plural" => |machine, given| match given.number(machine, 1)? {
            Number::Small(1 | -1) => noun(machine, given, str::to_owned),
            _ => noun(machine, given, english::plural),
        },
        "and-list" => |machine, given| checked(english::join_list(&texts(machine, given, 0, 2)?, "and")),
        "or-list" => |machine, given| checked(english::join_list(&texts(machine, given, 0, 2)?, "or")),
        "thousands" => |machine, given| checked(english::thousands(&given.number(machine, 0)?)),
        "ordinal" => |machine, given| checked(english::ordinal(&given.number(machine, 0)?)?),
        "number-words" => |machine, given| checked(english::number_words(&given.number(machine, 0)?)?),
        "roman" => |machine, given| checked(english::roman(&given.number(machine, 0)?)?),
        _ => return None,
    })
}

fn checked(text: String) -> Outcome<Value> {
    check_length(text.len())?;
    Ok(Value::text(text))
}

fn test(machine: &mut Machine, given: &Arguments<'_>, holds: fn(&str, &str) -> bool) -> Outcome<Value> {
    Ok(Value::from(holds(given.text(machine, 0)?.as_str(), given.text(machine, 1)?.as_str())))
}

fn reworded(machine: &mut Machine, given: &Arguments<'_>, change: fn(&str) -> String) -> Outcome<Value> {
    checked(change(given.text(machine, 0)?.as_str()))
}

/// The first argument, for work that looks at each word and cannot be interrupted.
fn phrase(machine: &mut Machine, given: &Arguments<'_>) -> Outcome<Rc<Text>> {
    const LONGEST: usize = 1 << 20;
    let text = given.text(machine, 0)?;
    if text.bytes() > LONGEST {
        return Err(
            Diagnostic::limit(format!("this text passes the limit of 1 MiB for `{}`", given.name())).into()
        );
    }
    machine.spend(10 + text.bytes() as u64 / 4).map(|()| text)
}

fn noun(machine: &mut Machine, given: &Arguments<'_>, change: fn(&str) -> String) -> Outcome<Value> {
    match phrase(machine, given)?.as_str() {
        blank if blank.trim().is_empty() => Err(given.wrong(0, "a word")),
        words => checked(change(words)),
    }
}

/// Each item as text, refused as soon as they would be too long with `between` bytes after each.
fn texts(
    machine: &mut Machine,
    given: &mut Arguments<'_>,
    index: usize,
    between: usize,
) -> Outcome<Vec<String>> {
    let (items, mut texts, mut bytes) = (given.items(index)?, Vec::new(), 0);
    known_length(&items)?;
    machine.walk(items, |machine, item| {
        let text: String = machine.text_of(&item)?.as_str().to_owned();
        bytes += text.len() + if texts.is_empty() { 0 } else { between };
        check_length(bytes)?;
        machine.spend_on_bytes(text.len() + between)?;
        texts.push(text);
        Ok(())
    })?;
    Ok(texts)
}

fn repeated(machine: &mut Machine, text: &str, count: usize) -> Outcome<String> {
    let bytes = text.len().saturating_mul(count);
    check_length(bytes)?;
    machine.spend_on_bytes(bytes)?;
    Ok(if bytes == 0 { String::new() } else { text.repeat(count) })
}

fn padded(machine: &mut Machine, given: &Arguments<'_>, join: fn(&str, String) -> String) -> Outcome<Value> {
    let (text, width, fill) = (given.text(machine, 0)?, given.count(machine, 1)?, given.text(machine, 2)?);
    if fill.characters() != 1 {
        return Err(given.wrong(2, "one character"));
    }
    let missing = match given.values[3].as_bool().ok_or_else(|| given.wrong(3, "true or false"))? {
        true => width.saturating_sub(text.as_str().width()) / fill.as_str().width().max(1),
        false => width.saturating_sub(text.characters()),
    };
    checked(join(text.as_str(), repeated(machine, fill.as_str(), missing)?))
}

/// A count or position of characters, with any fraction cut off.
fn position(machine: &mut Machine, given: &Arguments<'_>, value: &Value, least: i64) -> Outcome<usize> {
    match machine
        .number_if_any(value)?
        .map(|number| number.trunc())
        .filter(|number| *number >= Number::Small(least))
    {
        Some(number) => {
            Ok(number.small().and_then(|small| usize::try_from(small).ok()).unwrap_or(usize::MAX))
        }
        None => Err(given.wrong(1, &format!("numbers from {least} up"))),
    }
}

fn take(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let text = given.text(machine, 0)?;
    let (first, last) = match &given.values[1] {
        Value::Vector(ends) if matches!(ends.len(), 1 | 2) => {
            let ends =
                ends.iter().map(|end| position(machine, given, end, 1)).collect::<Outcome<Vec<usize>>>()?;
            if text.character(ends[0] - 1).is_none() {
                let error = Diagnostic::error(format!(
                    "there is no character {} in this string, whose length is {}",
                    ends[0],
                    text.characters()
                ));
                return Err(error.hint("positions start at 1").into());
            }
            (ends[0], ends[ends.len() - 1])
        }
        count if count.is_number() => (1, position(machine, given, count, 0)?),
        _ => return Err(given.wrong(1, "a count, `<position>` or `<first, last>`")),
    };
    Ok(Value::text(text.as_str().get(text.offset(first - 1)..text.offset(last)).unwrap_or("")))
}

fn split(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let text = given.text(machine, 0)?;
    let separator =
        if matches!(given.values[1], Value::Nothing) { None } else { Some(given.text(machine, 1)?) };
    let limit = if matches!(given.values[2], Value::Nothing) {
        usize::MAX
    } else {
        given.integer(machine, 2, 1..=MAX_ITEMS as i64)? as usize
    };
    let whole = text.as_str();
    let pieces: Box<dyn Iterator<Item = &str>> = match separator.as_ref().map(|separator| separator.as_str())
    {
        None => Box::new(whole.split_whitespace()),
        Some("") => Box::new(whole.graphemes(true)),
        Some(separator) => Box::new(whole.split(separator)),
    };
    let mut parts: Vec<&str> = Vec::new();
    for piece in pieces.take(limit) {
        machine.spend(2)?;
        check_items(parts.len() + 1)?;
        // The last part that the limit allows is all that is left.
        parts.push(if parts.len() + 1 == limit {
            &whole[piece.as_ptr().addr() - whole.as_ptr().addr()..]
        } else {
            piece
        });
    }
    Ok(Value::vector(parts.into_iter().map(Value::text)))
}

fn replace(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let (text, old, new) = (given.text(machine, 0)?, given.text(machine, 1)?, given.text(machine, 2)?);
    if old.bytes() == 0 {
        return Err(given.wrong(1, "some text"));
    }
    let count = text.as_str().matches(old.as_str()).count();
    let bytes = (text.bytes() - count * old.bytes()).saturating_add(count.saturating_mul(new.bytes()));
    check_length(bytes)?;
    machine.spend_on_bytes(bytes)?;
    Ok(Value::text(text.as_str().replace(old.as_str(), new.as_str())))
}

fn parse_number(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let text = given.text(machine, 0)?;
    let number = Number::parse(text.as_str().trim());
    if !matches!(number, Ok(Some(_)))
        && !matches!(given.values[1], Value::Closure(ref unset) if unset.code.name() == "error")
    {
        return Ok(given.take(1));
    }
    let number = number?.ok_or_else(|| {
        Diagnostic::error(format!("`{}` is not a number", excerpt(text.as_str()))).hint(
            "`parse-number` reads `12`, `-0.5` and `1/3`; take out commas and units first with `replace`, or give `default -> 0`",
        )
    })?;
    machine.spend_on_number(&number).map(|()| number.into())
}
