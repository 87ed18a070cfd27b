//! Standard output and error: closed pipes, flushing and colour.

use crate::support::{Folder, finish, run};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::new().with("loop.tbl", "again() :> (print(d6); again()); again()");
    for arguments in [
        "run loop.tbl",
        "roll d6 -n 1000000000",
        "roll d6 -n 1000000000 --format csv",
        "odds 200d6 --format csv",
    ] {
        let mut child = folder
            .command(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("it starts");
        child.stdout.take().expect("a pipe").read_exact(&mut [0]).expect("some output");
        let ended = child.wait_with_output().expect("it ends");
        assert_eq!(
            (ended.status.code(), &*String::from_utf8_lossy(&ended.stderr)),
            (Some(0), ""),
            "{arguments}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").expect("a device that is always full");
    let folder = Folder::new();
    let ended = folder.command("roll d6").stdout(full).output().expect("it ends");
    assert_eq!(ended.status.code(), Some(1));
    assert!(!ended.stderr.is_empty());
}

#[test]
fn output_is_flushed_before_an_error() {
    let folder = Folder::new().with("game.tbl", "print(\"first\"); error(\"second\")");
    let log = std::fs::File::create(folder.path("log")).expect("a file");
    let status = folder.command("run game.tbl").stdout(log.try_clone().expect("a copy")).stderr(log).status();
    assert_eq!(status.expect("it ends").code(), Some(1));
    assert!(std::fs::read_to_string(folder.path("log")).expect("a file").starts_with("first\nerror: second"));
}

#[test]
fn output_is_flushed_before_waiting_for_input() {
    let folder = Folder::new().with("echo.tbl", "print(input-string()); input-string()");
    for arguments in ["roll", "run echo.tbl"] {
        let mut child = folder
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("it starts");
        let (mut input, mut output) =
            (child.stdin.take().expect("a pipe"), BufReader::new(child.stdout.take().expect("a pipe")));
        let mut line = String::new();
        writeln!(input, "42").and_then(|()| output.read_line(&mut line)).expect("an answer");
        assert_eq!(line, "42\n");
        writeln!(input).expect("it is still reading");
        drop(input);
        assert!(child.wait().expect("it ends").success());
    }
}

#[test]
fn colour_is_off_on_a_pipe_unless_asked_for() {
    for option in ["-C", "--color", "--color=always", "--color=yes", "-C=force"] {
        assert!(run(&format!("roll {option} d6")).output().contains('\x1b'), "{option}");
    }
    for word in ["auto", "tty", "if-tty", "never", "no", "none"] {
        run(&format!("roll --color={word} d1")).prints("d1 1\n");
    }
    run("roll --color=pink d1").complains(2, &["pink"]);
}

#[test]
fn errors_follow_the_colour_option() {
    assert!(run("roll -C oops").err.contains('\x1b'));
    assert!(!run("roll oops").err.contains('\x1b'));
}

#[test]
fn asking_for_colour_outranks_no_color() {
    let folder = Folder::new();
    let mut command = folder.command("roll --color=always d6");
    command.env("NO_COLOR", "1");
    assert!(finish(command, "").output().contains('\x1b'));
}

#[test]
fn data_is_never_coloured() {
    for format in ["json", "csv", "markdown"] {
        for command in ["roll d6", "odds d6", "list wilds.tbl"] {
            assert!(
                !run(&format!("{command} -C --format {format}")).output().contains('\x1b'),
                "{command} {format}"
            );
        }
    }
}
