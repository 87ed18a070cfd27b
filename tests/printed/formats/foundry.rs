//! Reading Foundry's roll tables.

use crate::support::{Document, assert_all, run_among};
use serde_json::{Value, json};

/// From such as `1d4: 1-3=rain 4-4=snow`.
fn table(name: &str, outline: &str) -> Value {
    let (formula, results) = outline.split_once(": ").unwrap();
    let result = |written: &str| {
        let (range, text) = written.split_once('=').unwrap();
        json!({"text": text, "range": range.split('-').map(|end| end.parse().unwrap()).collect::<Vec<i64>>()})
    };
    json!({"_id": format!("id-{name}"), "name": name, "formula": formula, "results": results.split(' ').map(result).collect::<Vec<_>>()})
}

fn summary(table: &Value) -> String {
    Document::file("t.json", table.to_string()).summary()
}

#[test]
fn a_total_gives_every_result_that_holds_it_or_is_rolled_again() {
    assert_all(
        |outline| summary(&table("Tide", outline)),
        &[
            ("2d6: 2-6=a 7-12=b", "a=5/12 b=7/12"),
            ("1d6: 1-1=a 3-4=b 9-9=c", "a=1/3 b=2/3 c=0"),
            ("1d6 + 2: 1-4=a 5-5=b", "a=2/3 b=1/3"),
            ("1d4: 2-4=a 1-2=b", "b=1/4 a\nb=1/4 a=1/2"),
            ("d66: 1-11=a 12-66=b", "a=1/6 b=5/6"),
            ("2d2kh: 1-1=a 2-2=b", "a=1/4 b=3/4"),
            ("1: 1-1=a 1-1=b", "a\nb=1"),
            ("1d6: 7-9=a", "!no roll of `1d6`"),
            ("1d6x6: 1-9=a", "!not supported"),
            ("1d6 + @str: 1-9=a", "!not supported"),
        ],
    );
}

#[test]
fn weights_count_only_with_no_formula_and_drawn_results_are_out() {
    let results = json!([
        {"text": "a", "weight": 3, "range": [1, 1]},
        {"text": "b", "range": [2, 2]},
        {"text": "c", "range": [3, 3], "drawn": true},
    ]);
    assert_eq!(summary(&json!({"name": "T", "formula": "", "results": results})), "a=3/4 b=1/4");
    assert_eq!(summary(&json!({"name": "T", "formula": "1d3", "results": results})), "a=1/2 b=1/2");
    assert!(
        summary(&json!({"name": "T", "formula": "1d3", "results": ["xa9izJan6O5r4yz1"]}))
            .contains("only the ids")
    );
}

#[test]
fn text_is_html_and_never_code() {
    let roll = |html: &str| {
        let table =
            json!({"name": "Tide", "formula": "1", "results": [{"description": html, "range": [1, 1]}]});
        let rolled = Document::file("t.json", table.to_string()).0.eval("tide");
        rolled.map_or_else(|error| format!("!{error}"), |value| value.unwrap().to_string())
    };
    assert_all(
        roll,
        &[
            ("<p><b>Salt</b> &amp; *tar*</p>\n<p>{2d4} <name></p>", "Salt & *tar*\n{2d4} <name>"),
            ("[[3d1]] or [[/r 2d1#note]] or [[1d4HD]]", "3 or 2 or [[1d4HD]]"),
            ("[[/r 2d4]]{some} [[/save con 15]]", "some save con 15"),
            ("[[2d1]]{gp} and [[1d4HD]]{x}", "gp: 2 and [[1d4HD]]{x}"),
            ("[[/selfroll 1d1]] [[/publicroll 2d1]] [[/BROLL 3d1]] [[/rest long]]", "1 2 3 rest long"),
            ("@UUID[Actor.abc]{Meg} is &amp;Reference[prone]\u{1b}", "Meg is prone"),
            ("[[1d4 + @mod]]", "!cannot be rolled here"),
        ],
    );
}

#[test]
fn a_link_is_followed_by_id_and_then_by_name() {
    let fish = table("Fish", "1d1: 1-1=eel").to_string();
    let roll = |link: Value| {
        let mut result = json!({"type": 1, "range": [1, 1]});
        result.as_object_mut().unwrap().extend(link.as_object().unwrap().clone());
        let tide = json!({"name": "Tide", "formula": "1", "results": [result]}).to_string();
        let (_, output, told) =
            run_among(&[("v/a.json", &tide), ("v/b.json", &fish)], &["roll", "v/", "tide"]);
        (
            output.trim_end().to_owned(),
            told.contains("is not loaded") || told.contains("does not say whether"),
        )
    };
    let eel = ("eel".to_owned(), false);
    assert_eq!(roll(json!({"text": "old", "collection": "world.tables", "resultId": "id-Fish"})), eel);
    assert_eq!(roll(json!({"name": "old", "documentUuid": "Compendium.a.b.RollTable.id-Fish"})), eel);
    assert_eq!(roll(json!({"text": "Fish", "documentCollection": "RollTable", "documentId": "x"})), eel);
    assert_eq!(
        roll(json!({"text": "Fish", "documentCollection": "Item", "documentId": "x"})),
        ("Fish".into(), false)
    );
    assert_eq!(
        roll(json!({"text": "Fowl", "collection": "RollTable", "resultId": "x"})),
        ("Fowl".into(), true)
    );
    let in_pack = |kind: Value, text: &str, pack: &str, id: &str| {
        roll(json!({"type": kind, "text": text, "documentCollection": pack, "documentId": id}))
    };
    assert_eq!(in_pack(json!("pack"), "Fish", "sea.tables", "x"), eel);
    assert_eq!(in_pack(json!(2), "Fish", "sea.catches", "x"), ("Fish".into(), true));
    assert_eq!(in_pack(json!(2), "Fish", "sea.catches", "id-Fish"), eel);
    assert_eq!(in_pack(json!(2), "old", "sea.items", "id-Fish"), eel);
    assert_eq!(in_pack(json!(2), "Fowl", "sea.roll-tables", "x"), ("Fowl".into(), true));
    for (text, pack) in
        [("Fish", "sea.items"), ("Fish", "sea.monsters"), ("Net", "sea.catches"), ("Tide", "sea.catches")]
    {
        assert_eq!(in_pack(json!("pack"), text, pack, "x"), (text.into(), false));
    }
}

#[test]
fn tables_are_found_inside_other_documents() {
    let others =
        json!([{"name": "Meg", "results": 3}, {"name": "Poll", "results": [{"text": "yes"}], "img": null}]);
    let adventure =
        json!({"_id": "w", "name": "Wreck", "actors": others, "tables": [table("Tide", "1d2: 1-1=a 2-2=b")]});
    assert_eq!(summary(&adventure), "a=1/2 b=1/2");
    assert_eq!(summary(&json!({"folders": [{"items": {"7": table("Fish", "1: 1-1=eel")}}]})), "eel=1");
    let database = format!("{}\n{adventure}\n", adventure.to_string().replace("Tide", "Old"));
    assert_eq!(Document::file("t.db", database).names(), ["tide"]);
}

#[test]
fn every_kind_of_file_is_read() {
    let lines = [table("A", "1: 1-1=old"), table("B", "1: 1-1=gone"), table("A", "1: 1-1=new")]
        .map(|line| line.to_string());
    let database = format!("{}\n{{\"$$deleted\": true, \"_id\": \"id-B\"}}\n", lines.join("\n"));
    assert_eq!(Document::file("t.db", database).summary(), "new=1");
    let yaml = "name: Tide\nformula: 1d1\nresults:\n  - name: No\n    description: >-\n      far\n      off\n    range: [1, 1]\n";
    assert_eq!(Document::file("t.yml", yaml).summary(), "No: far off=1");
    let list = format!("[{}]", lines[0].replace("old", "\\ud83d\\udc1f\na"));
    assert_eq!(Document::file("t.json", list).summary(), "🐟 a=1");
    assert!(
        run_among(&[("t.json", &lines[0][..lines[0].len() - 3])], &["roll", "t.json"])
            .2
            .contains("not valid JSON")
    );
    assert!(run_among(&[("pack/MANIFEST-000002", "")], &["list", "pack"]).2.contains("fvtt package unpack"));
}
