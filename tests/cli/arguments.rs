//! Argument files, `@FILE`.

use crate::support::{Folder, run};

#[test]
fn a_file_holds_options_files_and_expressions() {
    let folder = Folder::new().with("night", "# Tonight\n--rolls 2,4,1,5\n\nwilds.tbl\nbeast\n3d6 + 1\n");
    folder.run("roll @night").prints("boar\n3d6+1 11\n");
}

#[test]
fn it_stands_where_it_is_named() {
    let folder = Folder::new().with("middle", "2d1 3d1\r\n@inner\r\n").with("inner", "\u{feff}4d1");
    folder.run("roll -r d1 @middle 5d1").prints("1\n2\n3\n4\n5\n");
}

#[test]
fn an_entry_may_take_several_lines() {
    let folder = Folder::new().with("entries", "table t :> (\n  (1) : \"two words\"\n)\nt\n\"{t}!\"\n");
    folder.run("roll @entries").prints("two words\ntwo words!\n");
}

#[test]
fn odds_takes_one_too() {
    Folder::new()
        .with("dice", "--format json\nd2\n")
        .run("odds @dice")
        .prints(&run("odds --format json d2").output());
}

#[test]
fn a_missing_or_circular_file_is_bad_usage() {
    run("roll @lost").complains(2, &["lost"]);
    Folder::new().with("circle", "@circle").run("roll @circle").complains(2, &["circle"]);
}

#[test]
fn an_argument_needs_no_quotes() {
    let folder = Folder::new().with("t.tbl", "say(hour, land = \"hill\", luck = 0) :> <hour, land, luck>");
    folder.run("roll t.tbl say --arg land=salt-marsh --arg hour=-2.5").prints("<-2.5, \"salt-marsh\", 0>\n");
    folder.run("roll t.tbl say --arg hour=0412 --arg luck=true").prints("<\"0412\", \"hill\", true>\n");
    folder.run("roll t.tbl say --arg hour=+.5 --arg land=--5 --arg luck=é").prints("<0.5, \"--5\", \"é\">\n");
    folder.run("roll t.tbl 'say(3, where)' --arg where=fen").prints("<3, \"fen\", 0>\n");
    let mistyped = folder.run("roll t.tbl say --arg hour=1 --arg lnad=fen");
    assert!(
        mistyped.code == Some(2) && mistyped.out.is_empty() && mistyped.err.contains("`lnad`"),
        "{mistyped:?}"
    );
}

#[test]
fn an_options_value_is_no_file_or_command_wherever_it_stands() {
    let expected = run("roll --seed=@roll -n2 d1000").output();
    for arguments in ["roll --seed @roll -n 2 d1000", "-s @roll -n 2 roll d1000", "-n 2 roll d1000 -s @roll"]
    {
        run(arguments).prints(&expected);
    }
}
