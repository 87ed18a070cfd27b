//! The evaluator's short cuts are off while it traces or keeps a tape, and that must not change what a seed gives.

use super::holds;
use super::programs::{Program, program};
use crate::support::world::World;

#[test]
fn tracing_changes_no_result() {
    holds(300, |random| {
        let Program { definitions, expression } = program(random);
        let results = |tracing: bool| -> Vec<Option<String>> {
            let mut engine = World::default().engine();
            engine.set_tracing(tracing);
            engine.set_max_steps(Some(50_000));
            engine.load_source("generated.tbl", &definitions).expect("it loads");
            let expression = engine.prepare(&expression).expect("it is valid").expect("an expression");
            let results = engine.batch(&expression).take(8).map(|result| Some(result.ok()?.to_string()));
            results.take_while(Option::is_some).collect()
        };
        let (plain, traced) = (results(false), results(true));
        match plain == traced {
            true => Ok(!plain.is_empty()),
            false => Err(format!("{definitions}{expression}\ngives {plain:?}, but traced {traced:?}")),
        }
    });
}

#[test]
fn playing_changes_no_result_and_every_part_can_be_rerolled() {
    holds(300, |random| {
        let Program { definitions, expression } = program(random);
        let [mut plain, mut played] = [false, true].map(|keeps_readings| {
            let mut engine = World::default().engine();
            engine.set_keeps_readings(keeps_readings);
            engine.set_max_steps(Some(50_000));
            engine.load_source("generated.tbl", &definitions).expect("it loads");
            engine
        });
        let results =
            [plain.eval(&expression), played.play(&expression)].map(|result| format!("{:?}", result.ok()));
        if results[0] != results[1] {
            return Err(format!("{definitions}{expression}\ngives {results:?}"));
        }
        for number in 1..=played.parts().map_or(0, |parts| parts.len()).min(4) {
            match played.reroll(&number.to_string()) {
                Ok(_) => _ = played.undo().expect("a reroll is a turn"),
                Err(error) if error.to_string().contains("has changed") => {
                    return Err(format!("{definitions}{expression}\n{error}"));
                }
                Err(_) => {}
            }
        }
        Ok(results[0] != "None")
    });
}
