//! The evaluator's short cuts are off while it traces, and that must not change what a seed gives.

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
