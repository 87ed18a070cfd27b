//! `cli`: printing, and asking the player.

use super::asking;
use crate::eval::Native;
use crate::value::Value;

pub fn find(name: &str) -> Option<Native> {
    Some(match name {
        "print" => |machine, given| machine.print(&given.values, Some('\n')).map(|()| Value::Nothing),
        "write" => |machine, given| machine.print(&given.values, None).map(|()| Value::Nothing),
        "emit" => |machine, given| {
            let code = given.integer(machine, 0, 0..=0x10_ffff)? as u32;
            let letter = char::from_u32(code).ok_or_else(|| given.wrong(0, "the code of a character"))?;
            machine.print(&[], Some(letter)).map(|()| Value::Nothing)
        },
        "clear-screen" => |machine, _| machine.clear_screen().map(|()| Value::Nothing),
        "input" => asking::number,
        "input-string" => asking::text,
        "input-key" => asking::key,
        "confirm" => asking::confirm,
        "choose" => asking::choose,
        "with-answers" => asking::with_answers,
        "passage" => |machine, given| {
            let heading = given.text(machine, 0)?;
            let Value::Record(fields) = &given.values[1] else { return Err(given.wrong(1, "a record")) };
            machine.passage(given.site, heading.as_str(), fields)
        },
        "args" => |machine, _| {
            Ok(Value::vector(
                machine.memory.script_arguments().iter().map(|argument| Value::text(argument.as_str())),
            ))
        },
        "exit" => asking::exit,
        _ => return None,
    })
}
