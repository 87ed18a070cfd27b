//! Checks of results and errors.

use super::format::Check;
use crate::support::enumerate::IMPOSSIBLE_ROLL;
use crate::support::world::{own_words, result_of};
use tablescript::{Engine, Error};

/// Names are stored in a different way in each place, and tracing takes a slower path, yet all must agree.
#[derive(Clone, Copy, Debug)]
enum Place {
    Entry,
    InsideFunction,
    TracedFile,
}

fn places(check: &Check) -> &'static [Place] {
    let imports =
        ["uses \"", "ns:"].iter().any(|word| (check.definitions.clone() + &check.code).contains(word));
    if imports || check.script.is_some() || check.code.starts_with("#!") {
        &[Place::Entry]
    } else {
        &[Place::Entry, Place::InsideFunction, Place::TracedFile]
    }
}

fn evaluate(engine: &mut Engine, check: &Check, place: Place) -> Result<String, Error> {
    let Check { definitions, code, .. } = check;
    match (&check.script, place) {
        (Some(path), _) => engine.run_file(path).map(|()| String::new()),
        (None, Place::Entry) => result_of(engine, &format!("{definitions}{code}")),
        (None, Place::InsideFunction) => {
            result_of(engine, &format!("whole-check() :> (\n{definitions}{code}\n); whole-check()"))
        }
        (None, Place::TracedFile) => {
            engine.set_tracing(true);
            engine.load_source("definitions.tbl", definitions)?;
            result_of(engine, code)
        }
    }
}

pub fn gives(check: &Check, expected: &str) -> Result<(), String> {
    for &place in places(check) {
        let (world, mut engine) = check.set_up();
        let result = evaluate(&mut engine, check, place)
            .map_err(|error| format!("  expected {expected}\n  {place:?} failed with {error}"))?;
        let found = world.take_screen() + &result;
        if found != expected {
            return Err(format!("  expected {expected}\n  {place:?} gave {found}"));
        }
        if engine.unused_rolls().len() > 1 || world.unused_answers() > 0 {
            return Err(format!("  {place:?} left rolls or answers unused"));
        }
    }
    Ok(())
}

pub fn fails(check: &Check, parts: &[String]) -> Result<(), String> {
    let (world, mut engine) = check.set_up();
    let report = match evaluate(&mut engine, check, Place::Entry) {
        Ok(result) => return Err(format!("  expected an error\n  gave {}{result}", world.take_screen())),
        Err(error) => own_words(&error.to_string()),
    };
    if report.contains(&IMPOSSIBLE_ROLL.to_string()) {
        return Err("  made a draw that the check does not supply".to_owned());
    }
    match parts.iter().find(|part| !report.contains(part.as_str())) {
        Some(missing) => Err(format!("  expected {missing} in\n{report}")),
        None => Ok(()),
    }
}
