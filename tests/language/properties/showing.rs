//! A value that is shown can be typed back in.

use super::{Random, holds};
use crate::support::world::{World, result_of};

const NUMBERS: [&str; 9] = ["0", "7", "-3", "0.125", "1 / 3", "-22 / 7", "2^80", "1e-30", "-1 / 2^70"];
const LETTERS: [&str; 18] = [
    "a",
    " ",
    "é",
    "e\\u{301}",
    "🎲",
    "\\n",
    "\\r",
    "\\t",
    "\\\"",
    "\\\\",
    "\\{",
    "\\}",
    "\\x00",
    "\\x1b",
    "\\u{200b}",
    "//",
    "(*",
    ">>",
];
const KEYS: [&str; 12] = ["a", "hit points", "x-1", "ok?", "d6", "dF", "2", "and", "_", "a:b", "a-", "größe"];

fn string(random: &mut Random) -> String {
    format!("\"{}\"", random.several(0, 4, "", |random| random.pick(&LETTERS).to_owned()))
}

fn value(random: &mut Random, depth: usize) -> String {
    let items = |random: &mut Random| random.several(0, 3, ", ", |random| value(random, depth - 1));
    match random.below(if depth == 0 { 4 } else { 9 }) {
        0 => random.pick(&["()", "true", "false", "[]"]).to_owned(),
        1 => random.pick(&NUMBERS).to_owned(),
        2 => string(random),
        3 => format!("({}..{})", random.pick(&["-2", "1 / 3", "0.5"]), random.pick(&["", "1", "7 / 3"])),
        4 | 5 => format!("build-vector({})", items(random)),
        // A stream or range that is the last item of a stream reads back as its rest.
        6 => format!("list-cons(build-list({}), <0>)", items(random)),
        7 => format!("build-set({})", items(random)),
        _ => {
            let first = random.below(KEYS.len());
            let keys = KEYS.iter().skip(first).step_by(5);
            let fields: Vec<String> =
                keys.map(|key| format!("\"{key}\": {}", value(random, depth - 1))).collect();
            format!("{{{}}}", fields.join(", "))
        }
    }
}

/// A lone vector of plain words, `<<1>>`, reads back as a word list.
fn looks_like_a_word_list(shown: &str) -> bool {
    shown.match_indices("<<").any(|(start, _)| {
        let rest = shown[start..].trim_start_matches('<');
        rest.find(|letter| "<>,;\"()[]{}|#".contains(letter)).is_some_and(|end| rest[end..].starts_with(">>"))
    })
}

#[test]
fn a_shown_value_reads_back_as_itself() {
    holds(2_000, |random| {
        let (source, mut engine) = (value(random, 3), World::default().engine());
        let Ok(shown) = result_of(&mut engine, &source) else { return Ok(false) };
        if looks_like_a_word_list(&shown) {
            return Ok(false);
        }
        let again =
            result_of(&mut engine, &shown).map_err(|error| format!("{source} shows as {shown}\n{error}"))?;
        if again != shown {
            return Err(format!("{source} shows as {shown}, which reads back as {again}"));
        }
        match result_of(&mut engine, &format!("({source}) = ({shown})")).as_deref() {
            Ok("false") => Err(format!("{source} is not equal to {shown}")),
            compared => Ok(compared.is_ok()),
        }
    });
}

#[test]
fn a_kept_value_reads_back_from_a_campaign() {
    holds(1_000, |random| {
        let source = random
            .pick(&["V", "build-vector(build-vector(V))", "build-list(1, V, [])"])
            .replace('V', &value(random, 3));
        let (mut engine, mut later, mut page) =
            (World::default().engine(), World::default().engine(), String::new());
        engine.read_campaign("c.md", String::new()).expect("it is empty");
        let Ok(Some(shown)) = engine.play(&source) else { return Ok(false) };
        engine.keep("x").map_err(|error| format!("{source}\n{error}"))?;
        let write = |edit: tablescript::CampaignEdit<'_>| {
            page = edit.text.to_owned();
            true
        };
        engine.write_campaign("2026-03-13", "19:04", write).expect("it is written");
        later.read_campaign("c.md", page.clone()).map_err(|error| format!("{source}\n{error}"))?;
        match later.eval("x") {
            Ok(Some(again)) if format!("{again:?}") == format!("{shown:?}") => Ok(true),
            again => Err(format!("{shown:?} reads back as {again:?} from\n{page}")),
        }
    });
}
