//! Printing, input, events, and the ways that a host stops a script.

use super::{fails, gives};
use crate::support::world::World;
use std::io;
use std::sync::mpsc;
use tablescript::{Engine, ErrorKind, Host, Progress, Severity};

const ENDLESS: &str = "spin(n) :> spin(n + 1); spin(0)";

fn kind(engine: &mut Engine, entry: &str) -> ErrorKind {
    engine.eval(entry).expect_err(entry).kind()
}

#[test]
fn a_new_engine_drops_output_has_no_input_and_refuses_files() {
    let mut engine = Engine::new();
    assert_eq!(gives(&mut engine, "print(1); 2"), "2");
    assert_eq!(kind(&mut engine, "input()"), ErrorKind::InputEnded);
    let folder = tempfile::tempdir().expect("a folder");
    let path = folder.path().join("private.tbl");
    std::fs::write(&path, "x := 1;").expect("it is written");
    assert!(engine.load_files([&path]).is_err());
    assert!(engine.eval(&format!("uses {:?}; x", path.display().to_string())).is_err());
    engine.set_loader(tablescript::FileLoader);
    assert_eq!(gives(&mut engine, &format!("uses {:?}; x", path.display().to_string())), "1");
}

#[test]
fn exit_ends_the_script_and_not_the_host() {
    let mut engine = Engine::new();
    assert_eq!(kind(&mut engine, "exit(3)"), ErrorKind::Exit(3));
    assert_eq!(gives(&mut engine, "1"), "1");
}

#[test]
fn arguments_can_be_changed() {
    let mut engine = Engine::new();
    assert_eq!(gives(&mut engine, "args"), "<>");
    engine.set_arguments(vec!["a".to_owned(), "2".to_owned()]);
    assert_eq!(gives(&mut engine, "args"), r#"<"a", "2">"#);
}

#[test]
fn a_message_has_its_parts() {
    let error = Engine::new().run_source("game.tbl", "gold := 1;\nprint(glod);").expect_err("a misspelling");
    let [message] = error.messages() else { panic!("{error}") };
    assert_eq!(
        (error.kind(), message.severity, message.code),
        (ErrorKind::Script, Severity::Error, "unknown-name")
    );
    assert_eq!((message.file.as_deref(), message.line, message.column), (Some("game.tbl"), Some(2), Some(7)));
    assert!(
        message.text.contains("`glod`") && message.hint.as_ref().is_some_and(|hint| hint.contains("`gold`"))
    );
}

#[test]
fn events_tell_of_each_die_and_row_when_tracing() {
    let world = World::default();
    let mut engine = world.engine();
    let tables = "table size :> <<big small>>;\ntable foe on 2d4r1h1! :> (\n  (2..) : \"{size} rat\"\n);";
    engine.load_source("foes.tbl", tables).expect("it loads");
    gives(&mut engine, "foe");
    assert_eq!(world.take_events(), [""; 0]);

    engine.set_tracing(true);
    engine.supply_rolls([1, 4, 2, 3, 2]);
    assert_eq!(gives(&mut engine, "foe"), "\"small rat\"");
    assert_eq!(
        world.take_events(),
        [
            "roll d4 1",
            "reroll d4 4",
            "roll d4 2",
            "drop d4 2",
            "roll d4 3!",
            "foe 7 row 1 {size} rat at foes.tbl:3",
            "  size 2 row 2 small at foes.tbl:1",
        ]
    );
}

#[test]
fn the_step_limit_is_for_each_entry() {
    let mut engine = Engine::new();
    engine.set_max_steps(Some(5_000));
    assert!(fails(&mut engine, ENDLESS).contains("5000 steps"));
    assert!(fails(&mut engine, "sum(times(1_000_000, d6))").contains("5000 steps"));
    for _ in 0..100 {
        assert_eq!(gives(&mut engine, "sum({ # } @ 1..100)"), "5050");
    }
    engine.set_max_steps(None);
    assert_eq!(gives(&mut engine, "length({ # } @ 1..10_000)"), "10000");
}

#[test]
fn another_thread_can_interrupt() {
    struct Announcer(mpsc::Sender<()>);
    impl Host for Announcer {
        fn write(&mut self, _: &str) -> io::Result<()> {
            self.0.send(()).map_err(io::Error::other)
        }
    }
    let (started, waiting) = mpsc::channel();
    let mut engine = Engine::new();
    engine.set_host(Announcer(started));
    let interrupter = engine.interrupter();
    let thread = std::thread::spawn(move || waiting.recv().map(|()| interrupter.interrupt()));
    assert_eq!(kind(&mut engine, &format!("print(); {ENDLESS}")), ErrorKind::Interrupted);
    assert_eq!(thread.join().ok(), Some(Ok(())));
    assert_eq!(gives(&mut engine, "length({ # } @ 1..100_000)"), "100000");
}

#[test]
fn an_interruption_can_be_taken_back() {
    let mut engine = Engine::new();
    engine.interrupter().interrupt();
    assert!(engine.interrupter().clear());
    assert!(!engine.interrupter().clear());
    assert_eq!(gives(&mut engine, "length({ # } @ 1..100_000)"), "100000");
}

#[test]
fn a_host_can_stop_a_script() {
    struct Refuser;
    impl Host for Refuser {
        fn write(&mut self, _: &str) -> io::Result<()> {
            Err(io::ErrorKind::BrokenPipe.into())
        }
        fn read_line(&mut self, _: &str) -> io::Result<Option<String>> {
            Err(io::ErrorKind::Interrupted.into())
        }
        fn progress(&mut self, _: Progress) -> Result<(), String> {
            Err("your turn is over".to_owned())
        }
    }
    let mut engine = Engine::new();
    engine.set_host(Refuser);
    assert_eq!(kind(&mut engine, "print(1)"), ErrorKind::Io(io::ErrorKind::BrokenPipe));
    assert_eq!(kind(&mut engine, "input()"), ErrorKind::Interrupted);
    assert_eq!(fails(&mut engine, ENDLESS), "your turn is over");
}
