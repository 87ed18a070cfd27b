//! Datasworn.

use crate::support::{Document, run_among};
use serde_json::{Value, json};

/// Each row has one face of the die.
fn oracle(id: &str, rows: &[Value]) -> Value {
    let row = |(index, row): (usize, &Value)| {
        let mut row = if row.is_string() { json!({"text": row}) } else { row.clone() };
        row["roll"] = json!({"min": index + 1, "max": index + 1});
        row
    };
    let rows: Vec<Value> = rows.iter().enumerate().map(row).collect();
    json!({"_id": format!("oracle_rollable:sea/{id}"), "dice": format!("1d{}", rows.len()), "rows": rows})
}

fn asking(text: &str, roll: Value) -> Value {
    let mut whole =
        json!({"oracle": null, "dice": null, "auto": true, "duplicates": "reroll", "number_of_rolls": 1});
    whole.as_object_mut().unwrap().extend(roll.as_object().unwrap().clone());
    json!({"text": text, "oracle_rolls": [whole]})
}

/// Every result with its chance, in order, with `/` for a line break.
fn odds(oracles: &[Value], entry: &str) -> String {
    let mut document = Document::file("d.json", json!(oracles).to_string());
    let pairs = document
        .value(&format!(r#"string-join(";", map((p) :> "{{p[1]}}={{p[2]}}", distribution(() :> {entry})))"#));
    let mut pairs: Vec<String> = pairs.split(';').map(|pair| pair.replace('\n', "/")).collect();
    pairs.sort();
    pairs.join(" ")
}

#[test]
fn rolling_twice_gives_other_rows_by_their_chances() {
    let mut omen = oracle(
        "omen",
        &[json!("a"), json!("b"), json!("c"), asking("Roll twice", json!({"number_of_rolls": 2}))],
    );
    omen["dice"] = json!("1d6");
    omen["rows"][2]["roll"]["max"] = json!(5);
    omen["rows"][3]["roll"] = json!({"min": 6, "max": 6});
    assert_eq!(odds(&[omen], "omen[6]"), "a/b=0.05 a/c=0.15 b/a=0.05 b/c=0.15 c/a=0.3 c/b=0.3");
}

#[test]
fn a_further_roll_may_have_its_own_dice() {
    let bird = oracle("bird", &[json!("a"), json!("b"), json!("c"), json!("d")]);
    let roll = json!({"oracle": "oracle_rollable:sea/bird", "dice": "2d2", "duplicates": "keep"});
    let omen = oracle("omen", &[asking("__Wings__", roll)]);
    assert_eq!(odds(&[omen, bird], "omen()"), "Wings/b=0.25 Wings/c=0.5 Wings/d=0.25");
}

#[test]
fn a_second_text_makes_a_record() {
    let mut ship = oracle("ship", &[json!({"text": "Cog", "text2": "*slow*"})]);
    ship["column_labels"] = json!({"text": "Class", "text2": "Pace"});
    let template = json!({"text": "{{text>oracle_rollable:sea/ship}} is {{text2>oracle_rollable:sea/ship}}"});
    let rows =
        [json!({"text": "x", "template": template}), asking("", json!({"oracle": "sea/oracles/ship"}))];
    let mut document = Document::file("d.json", json!([ship, oracle("omen", &rows)]).to_string());
    assert_eq!(document.value("ship().pace"), "slow");
    assert_eq!(document.value("omen[1]"), "Cog is slow");
    assert_eq!(document.value("omen[2]"), "Cog: slow");
}

#[test]
fn ids_lead_across_files_or_to_an_error() {
    let roll = |count: usize| json!({"oracle": "oracle_rollable:sea/far/bird", "number_of_rolls": count});
    let omen =
        oracle("omen", &[asking("[Bird](id:x)", roll(1)), asking("[Bird](id:x)", roll(2))]).to_string();
    let bird = oracle("far/bird", &[json!("tern"), json!("tern")]).to_string();
    let files = [("v/a.json", omen.as_str()), ("v/b.json", &bird)];
    assert_eq!(run_among(&files, &["roll", "v/", "omen[1]"]).1.trim_end(), "tern");
    assert_eq!(run_among(&files, &["roll", "v/", "omen[2]"]).1.trim_end(), "tern\ntern");
    assert!(Document::file("a.json", omen).error("omen[1]").contains("sea/far/bird` is not loaded"));
}

#[test]
fn what_cannot_be_rolled_is_named() {
    let rows = [json!("{{table>x}}"), asking("", json!({"number_of_rolls": 101})), json!("{fog}")];
    let mut document = Document::file("d.json", oracle("omen", &rows).to_string());
    assert!(document.error("omen[1]").contains("`{{table>x}}` is not supported"));
    assert!(document.error("omen[2]").contains("from 1 to 100"));
    assert_eq!(document.value("omen[3]"), "{fog}");
}

#[test]
fn an_authors_file_needs_no_ids_or_dice() {
    let source = "_id: sea\ndatasworn_version: '0.0.10'\noracles:\n  coast:\n    contents:
      omen: {rows: [{min: 1, max: 100, text: x, template: {text: '{{text:sea/oracles/coast/bird}}!'}}]}
      bird: {rows: [{min: 1, max: 100, text: Tern}, {text: Never}]}\n";
    assert_eq!(Document::file("d.yaml", source).value("coast-omen()"), "Tern!");
}
