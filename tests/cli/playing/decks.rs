//! Which table a dealt row belongs to.

use crate::support::Folder;

fn loot(heading: &str, rows: &str) -> String {
    format!(
        "## {heading}\n\n| Find |\n|-|\n{}\n",
        rows.split(' ').map(|row| format!("| {row} |\n")).collect::<String>()
    )
}

/// The first row that is still in the deck.
fn deal(folder: &Folder, table: &str) -> String {
    folder.run(&format!("roll {table} --deal --campaign c.md --rolls 1")).out
}

#[test]
fn tables_of_one_name_have_a_deck_each() {
    let folder =
        Folder::new().with("a.md", &loot("Loot", "axe bow").repeat(2)).with("b.md", &loot("Loot", "axe bow"));
    let dealt = ["a.md:3", "a.md:10", "b.md", "a.md:10"].map(|table| deal(&folder, table));
    assert_eq!(dealt, ["axe\n", "axe\n", "axe\n", "bow\n"]);
    folder.pipe(":reshuffle b:loot", "repl a.md b.md --campaign c.md");
    assert_eq!(["b.md", "a.md:3"].map(|table| deal(&folder, table)), ["axe\n", "bow\n"]);
}

#[test]
fn a_row_stays_out_whatever_happens_to_its_table() {
    let (table, other) = (loot("Loot", "axe bow"), loot("Loot", "cup die"));
    for (file, text, place) in [
        ("a.md", format!("{other}{table}"), "a.md:10"),
        ("a.md", format!("{other}{}", loot("Loot", "axe bow net")), "a.md:10"),
        ("a.md", loot("Booty", "axe bow"), "a.md"),
        ("old/b.md", table.clone(), "old/b.md"),
    ] {
        let folder = Folder::new().with("a.md", &table);
        assert_eq!(deal(&folder, "a.md"), "axe\n");
        std::fs::remove_file(folder.path("a.md")).unwrap();
        folder.write(file, &text);
        assert_eq!(deal(&folder, place), "bow\n", "{text}");
    }
}

#[test]
fn a_campaign_finds_its_tables_from_any_folder() {
    let folder =
        Folder::new().with("notes/a.md", &loot("Loot", "axe bow")).with("a.md", &loot("Loot", "axe bow"));
    deal(&folder, "notes/a.md");
    let mut command = folder.command("roll a.md --deal --campaign ../c.md --rolls 1");
    command.current_dir(folder.path("notes"));
    assert_eq!(crate::support::finish(command, "").out, "bow\n");
}

#[test]
fn both_formats_of_dealt_row_open() {
    let folder = Folder::new().with("a.md", &(loot("Loot", "cup die") + &loot("Loot", "axe bow net")));
    folder.write("c.md", include_str!("../fixtures/campaign-2.md"));
    assert_eq!(deal(&folder, "a.md:10"), "net\n");
}

#[test]
fn a_deck_follows_what_happens_between_deals() {
    let entries = "table t :> <<a b a c>>\n:deal t\n:deal t\n:undo\n:deal t\ntable t :> <<d b a>>\n:deal t\n:reshuffle t\n:deal t";
    assert_eq!(Folder::new().pipe(entries, "repl --rolls=1,3,1,1,3").out, "a\nc\nb\nd\na\n");
}
