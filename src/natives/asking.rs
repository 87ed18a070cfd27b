//! Asking the player, or whatever `with-answers` has put in their place.

use super::dice::roll_afresh;
use crate::diagnostic::Diagnostic;
use crate::eval::{Arguments, Fault, Machine, Outcome, Question, Reason, Stop, Wants};
use crate::number::Number;
use crate::source::nfc;
use crate::value::Value;
use unicode_segmentation::UnicodeSegmentation;

const KEY_NAMES: [&str; 6] = ["up", "down", "left", "right", "enter", "escape"];

/// Asks until `read` makes sense of the answer. Its error is what the player is told.
fn ask_until<T>(
    machine: &mut Machine,
    [text, prompt]: [&str; 2],
    wants: Wants<'_>,
    read: impl Fn(&str) -> Result<T, String>,
) -> Outcome<T> {
    let mut question = Question { text, prompt, wants, is_repeat: false, allows_undo: false };
    loop {
        match read(&machine.ask(&question)?) {
            Ok(answer) => return Ok(answer),
            Err(help) => machine.spend(10).and_then(|()| machine.print(&[Value::text(help)], Some('\n')))?,
        }
        question.is_repeat = true;
    }
}

fn ask(
    machine: &mut Machine,
    [text, prompt, help]: [&str; 3],
    wants: Wants<'_>,
    read: impl Fn(&str) -> Option<Value>,
) -> Outcome<Value> {
    ask_until(machine, [text, prompt], wants, |answer| read(answer).ok_or_else(|| help.to_owned()))
}

fn unfit(answer: &Value, question: &Value, wanted: &str) -> Stop {
    let error =
        Diagnostic::error(format!("the player answered {} with {}", question.brief(), answer.described()));
    error.hint(format!("the answer must be {wanted}")).into()
}

/// A question with no options. A player's answer is read as if it had been typed.
fn ask_freely(
    machine: &mut Machine,
    given: &Arguments<'_>,
    wants: Wants<'_>,
    read: impl Fn(&str) -> Option<Value>,
) -> Outcome<Value> {
    let prompt = given.text(machine, 0)?;
    let question = Value::Text(prompt.clone());
    let Some(answer) = machine.ask_player(&question, Value::vector([])).transpose()? else {
        return ask(
            machine,
            [prompt.as_str(), prompt.as_str(), "Please type a number, such as 12, 2.5 or 1/3."],
            wants,
            read,
        );
    };
    let typed =
        (answer.is_number() || answer.as_str().is_some()).then(|| machine.text_of(&answer)).transpose()?;
    let wanted = if wants == Wants::Number { "a number" } else { "a string" };
    typed.and_then(|typed| read(typed.as_str())).ok_or_else(|| unfit(&answer, &question, wanted))
}

pub fn number(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    ask_freely(machine, given, Wants::Number, |answer| Some(Number::parse(answer.trim()).ok()??.into()))
}

pub fn text(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    ask_freely(machine, given, Wants::Text, |answer| Some(Value::text(answer)))
}

/// Where there are no keys to press, a line stands for one.
pub fn key(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    ask_freely(machine, given, Wants::Key, |answer| {
        let named = KEY_NAMES.into_iter().find(|name| name.eq_ignore_ascii_case(answer.trim()));
        let first = answer.trim().graphemes(true).next().or(answer.graphemes(true).next());
        Some(Value::text(named.or(first).unwrap_or("enter")))
    })
}

pub fn confirm(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let text = given.text(machine, 0)?;
    let question = Value::Text(text.clone());
    if let Some(answer) =
        machine.ask_player(&question, Value::vector([Value::True, Value::False])).transpose()?
    {
        return answer.as_bool().map(Value::from).ok_or_else(|| unfit(&answer, &question, "true or false"));
    }
    let prompt = format!("{} (y/n) ", text.as_str().trim_end());
    ask(machine, [text.as_str(), &prompt, "Please type y or n."], Wants::YesOrNo, |answer| {
        match answer.trim().to_lowercase().as_str() {
            "y" | "yes" => Some(Value::True),
            "n" | "no" => Some(Value::False),
            _ => None,
        }
    })
}

pub fn choose(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let (text, options) = (given.text(machine, 0)?, given.all_items(machine, 1)?);
    let label = (!matches!(given.values[2], Value::Nothing)).then(|| given.function(2)).transpose()?;
    let mut labels: Vec<(Value, String)> = Vec::new();
    for option in &options {
        let label =
            label.as_ref().map_or(Ok(option.clone()), |label| machine.call(label, [option.clone()]))?;
        labels.push((label.clone(), machine.text_of(&label)?.as_str().to_owned()));
    }
    if options.is_empty() {
        return Err(Diagnostic::error("`choose` is given nothing to choose from")
            .hint("test the options first with `?s`")
            .into());
    }
    let (question, all) = (Value::Text(text.clone()), Value::vector(options.iter().cloned()));
    if let Some(answer) = machine.ask_player(&question, all.clone()).transpose()? {
        let same = machine.position_of_same(&options, &answer)?;
        return same
            .map(|index| options[index].clone())
            .ok_or_else(|| unfit(&answer, &question, &format!("one of the options, `{}`", all.brief())));
    }
    ask_among(machine, text.as_str(), &labels, |_| None).map(|index| options[index].clone())
}

/// The position of the label that the player picks. `refusal` says why one cannot be taken, and then they are asked again.
pub fn ask_among(
    machine: &mut Machine,
    text: &str,
    labels: &[(Value, String)],
    refusal: impl Fn(usize) -> Option<String>,
) -> Outcome<usize> {
    // Beside options that are numbers, a position could be taken for one of them.
    let by_position = !labels.iter().any(|(label, _)| label.is_number());
    let menu = (1..).zip(labels).map(|(position, (_, text)): (usize, _)| {
        (if by_position { position.to_string() } else { text.clone() }, text.clone())
    });
    let menu: Vec<(String, String)> = menu.collect();
    let listed = menu
        .iter()
        .map(|(position, text)| if by_position { format!("{position} {text}") } else { text.clone() });
    let prompt = format!("{} ({}) ", text.trim_end(), listed.collect::<Vec<String>>().join(", "));
    let help = match by_position {
        true => "Please type a choice's number, or enough of its name to tell it apart.",
        false => "Please type one of the choices.",
    };
    ask_until(machine, [text, &prompt], Wants::Choice(&menu), |answer| {
        let index = chosen(labels, answer.trim(), by_position).ok_or(help)?;
        refusal(index).map_or(Ok(index), Err)
    })
}

fn chosen(labels: &[(Value, String)], answer: &str, by_position: bool) -> Option<usize> {
    let fold = |text: &str| -> String { nfc(text).to_lowercase() };
    let (number, typed) = (Number::parse(answer).ok().flatten(), fold(answer));
    let exact = labels.iter().position(|(label, text)| {
        if label.is_number() { label.known_number() == number } else { fold(text) == typed }
    });
    let at_position =
        number.as_ref().and_then(|number| usize::try_from(number.small()?).ok()?.checked_sub(1));
    let only = |fits: &dyn Fn(&str) -> bool| {
        let mut fitting = (0..labels.len()).filter(|&index| {
            !labels[index].0.is_number() && !typed.is_empty() && fits(&fold(&labels[index].1))
        });
        fitting.next().filter(|_| fitting.next().is_none())
    };
    // A number that is no position is more likely a slip than the `20` of "Pay 20 gold".
    let has_words = |text: &str, is_whole: bool| {
        let starts = text.unicode_word_indices().filter_map(|(start, _)| text[start..].strip_prefix(&typed));
        number.is_none()
            && starts.into_iter().any(|after| !is_whole || !after.starts_with(char::is_alphanumeric))
    };
    (exact.or(at_position.filter(|&index| by_position && index < labels.len())))
        .or_else(|| only(&|text| text.starts_with(&typed)))
        .or_else(|| only(&|text| has_words(text, true)))
        .or_else(|| only(&|text| has_words(text, false)))
}

pub fn with_answers(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let (player, game) = (given.function(0)?, super::tables::rollable(given, 1)?);
    machine.players.push(player);
    // A stream would ask its questions after the player had gone.
    let result = roll_afresh(machine, &game).and_then(|result| match result {
        Value::Stream(_) => machine.force_for_showing(&result).map(|()| result),
        _ => Ok(result),
    });
    machine.players.pop();
    result.or_else(|stop| match *stop.0 {
        Reason::Error(Fault { exit: Some(code), .. }) => Ok(Value::Int(code.into())),
        _ => Err(stop),
    })
}

pub fn exit(machine: &mut Machine, given: &mut Arguments<'_>) -> Outcome<Value> {
    let code = given.integer(machine, 0, 0..=255)? as u8;
    // As a fault, it is an ending that the odds can count.
    if !machine.players.is_empty() {
        let mut fault = Fault::from(Diagnostic::error(format!("this calls `exit({code})`")));
        fault.exit = Some(code);
        return Err(Reason::Error(fault).into());
    }
    match machine.is_trial() {
        true => Err(Diagnostic::error("this calls `exit`, so it has no result").into()),
        false => Err(Reason::Exit(code).into()),
    }
}
