//! `tablescript list`

use crate::support::{Folder, assert_has, run, squeezed};
use serde_json::json;

#[test]
fn each_table_has_its_name_parameters_die_rows_and_place() {
    let expected = [
        "table die rows place",
        "beast equal 2 wilds.tbl:1",
        "meet(hour, land) d6 + (hour >= 20) 2 wilds.tbl:2",
        "coin weighted 2 wilds.tbl:6",
    ];
    assert_eq!(squeezed(&run("list wilds.tbl").output()), expected);
}

#[test]
fn json_has_an_object_for_each_table() {
    let lines = run("list --format json wilds.tbl").json();
    let meet = json!({
        "name": "meet", "file": "wilds.tbl", "line": 2, "dice": "d6 + (hour >= 20)", "rows": 2, "parameters": ["hour", "land"]
    });
    let coin =
        json!({"name": "coin", "file": "wilds.tbl", "line": 6, "dice": null, "rows": 2, "parameters": []});
    assert_eq!(lines[1..], [meet, coin]);
}

#[test]
fn a_folder_is_listed_in_order_without_what_its_files_import() {
    let folder = Folder::new()
        .with("notes/b.tbl", "uses \"../wilds.tbl\"; table second :> <beast>;")
        .with("notes/a.md", "## First\n\n| d2 | Item |\n|-|-|\n| 1 | x |\n| 2 | y |\n");
    let names: Vec<_> =
        folder.run("list notes --format json").json().iter().map(|table| table["name"].clone()).collect();
    assert_eq!(names, ["first", "second"]);
}

#[test]
fn data_tables_are_listed_only_with_all() {
    let folder = Folder::new().with("shop.md", "## Prices\n\n| Item | Cost |\n|-|-|\n| rope | 2 |\n");
    assert!(!folder.run("list shop.md wilds.tbl").out.contains("prices"));
    assert_has(&folder.run("list --all shop.md").output(), &["prices", "shop.md:3"]);
}

#[test]
fn a_broken_or_missing_file_is_an_error() {
    Folder::new().with("bad.tbl", "table t :> <").run("list bad.tbl").complains(1, &["bad.tbl:1"]);
    run("list lost.tbl").complains(1, &["lost.tbl"]);
    run("list").complains(2, &["list"]);
}
