//! Writing tables for Foundry.

use crate::support::{Document, run_among};
use serde_json::Value;
use std::collections::BTreeMap;
use tablescript::OddsOptions;

fn export(document: &mut Document, entry: &str) -> Result<String, String> {
    let expression = document.0.prepare(entry).unwrap().unwrap();
    document.0.export_foundry(&expression, "Out").map_err(|error| error.to_string())
}

fn odds(document: &mut Document, entry: &str) -> BTreeMap<String, String> {
    let expression = document.0.prepare(entry).unwrap().unwrap();
    let odds = document.0.odds(&expression, OddsOptions::default()).unwrap();
    assert!(odds.samples.is_none() && odds.failures.is_empty());
    odds.outcomes.iter().map(|chance| (chance.value.to_string(), chance.probability.fraction())).collect()
}

/// Such as `2d6: 2-6/15=rain`, with the range, weight and text of each result.
fn outline(json: &str) -> String {
    let table: Value = serde_json::from_str(json).unwrap();
    let show = |result: &Value| {
        assert_eq!(result["text"], result["description"]);
        format!(
            "{}-{}/{}={}",
            result["range"][0],
            result["range"][1],
            result["weight"],
            result["text"].as_str().unwrap()
        )
    };
    let results: Vec<String> = table["results"].as_array().unwrap().iter().map(show).collect();
    format!("{}: {}", table["formula"].as_str().unwrap(), results.join(" "))
}

#[test]
fn a_plain_table_keeps_its_formula_and_keys() {
    for (notes, entry, expected) in [
        ("T 2d6|R / 6-|{2d4} crows / 7+|a < b", "notes", "2d6: 2-6/15=[[2d4]] crows 7-12/21=a &lt; b"),
        ("T d4 + luck|R / 1-3|a / 4|b", "notes(2)", "1d4+2: 3-3/1=a 4-6/3=b"),
        ("T d66|R / 11-16|a / 21-66|b", "notes", "1d6*10+1d6: 11-20/6=a 21-66/30=b"),
        (
            "T d4|R|S / 1, 4|a|1 / 2-3|b|{d2}",
            "notes",
            "1d4: 1-1/1=R: a<br>S: 1 2-3/2=R: b<br>S: [[1d2]] 4-4/1=R: a<br>S: 1",
        ),
        ("T Weight (hour)|R / 2|a / {hour}|b", "notes(4)", "1d3: 1-2/2=b 3-3/1=a"),
    ] {
        assert_eq!(outline(&export(&mut Document::notes(notes), entry).unwrap()), expected);
    }
}

#[test]
fn what_cannot_be_exact_is_refused() {
    let mut notes = Document::notes("T d4|R / 1-3|a");
    for (entry, words) in
        [("notes", "no row for 4"), ("d6!", "never end"), ("d20000", "10,000"), ("30d6", "more sides")]
    {
        assert!(export(&mut notes, entry).unwrap_err().contains(words), "{entry}");
    }
    assert_eq!(run_among(&[], &["export", "d4", "d6"]).0, 2);
}

#[test]
fn an_exported_table_reads_back_with_the_same_odds() {
    const DICE: [&str; 8] = ["d6", "2d4", "d8 + hour", "3d4h2", "2d6l", "d6x10 + d6", "2dF + 3", "d4 * d2"];
    const PIECES: [&str; 16] = [
        "rain",
        " é ",
        "<b>",
        "&amp;",
        "[[1d4]]",
        "[",
        "]",
        "@Item",
        "&Rule[x]",
        "\\{y}",
        "*",
        "{d4}",
        "{2d2 + 1}",
        "{pet}",
        "{(n := d2; n + n)}",
        "a\\nb",
    ];
    let mut state: u64 = 7;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for _ in 0..400 {
        let (is_keyed, rows) = (below(3) > 0, 1 + below(4));
        let mut script = "table pet :> <\"cat\", \"dog\">; table t(hour)".to_owned();
        script +=
            &if is_keyed { format!(" on {} :> (", DICE[below(DICE.len())]) } else { " :> (".to_owned() };
        for row in 0..=rows {
            let text: String = (0..=below(3)).map(|_| PIECES[below(PIECES.len())]).collect();
            let chance = match (is_keyed, row == rows) {
                (true, true) => String::new(),
                (true, false) => format!("{0}..{0} + {1}", below(12), below(4)),
                (false, _) => format!("{} + hour / {}", 1 + below(3), 1 + below(5)),
            };
            script += &format!(" ({chance}) : \"x{text}x\"");
        }
        let (mut source, entry) = (Document::file("t.tbl", script.clone() + ")"), format!("t({})", below(4)));
        let json = export(&mut source, &entry).unwrap();
        assert_eq!(
            odds(&mut Document::file("out.json", &json), "out"),
            odds(&mut source, &entry),
            "{script}\n{json}"
        );
        let table: Value = serde_json::from_str(&json).unwrap();
        let follows = |pair: &[Value]| pair[0]["range"][1].as_i64().unwrap() + 1 == pair[1]["range"][0];
        assert!(table["results"].as_array().unwrap().windows(2).all(follows), "{json}");
    }
}

const WORDS: &str =
    "table beast :> <<wolf boar hare crow toad>>; table mood :> (1..7); table place :> (11..16);
table pair :> ((2) : \"{beast} {mood}\" (1) : \"{d3} {plural(beast)}\");";

fn linked(script: &str, entry: &str) -> Result<(String, usize), String> {
    let mut document = Document::file("t.tbl", format!("{WORDS}\n{script}"));
    let expression = document.0.prepare(entry).unwrap().unwrap();
    document.0.export_foundry_linked(&expression, "Out").map_err(|error| error.to_string())
}

/// Foundry puts each piece on a line of its own.
fn without_spaces(odds: BTreeMap<String, String>) -> BTreeMap<String, String> {
    odds.into_iter().map(|(text, chance)| (text.replace(char::is_whitespace, ""), chance)).collect()
}

#[test]
fn linked_tables_read_back_with_the_same_odds() {
    for (script, entry, is_linked) in [
        ("table t :> <\"{pair} at {place}.\", \"nobody\">", "t", true),
        (
            "table t(hour) on d6 + hour :> ((..3) : \"{2d2} <b> {pair}, {place}\" (4..) : pair())",
            "t(1)",
            true,
        ),
        ("t() :> \"who: {pair}\\nat: {place}\"", "t", true),
        ("table t :> <\"({pair}) {place}{beast}\">", "t", true),
        ("table t :> <\"{beast} {mood}\">", "t", false),
        // Each of these ties one piece to another.
        ("table t :> <\"{b := beast}{b} {pair} {b}\">", "t", false),
        ("b := beast(); table t :> <\"{b} {pair} {b}\">", "t", false),
        ("n := d4; table u :> <n>; table t :> <\"{n} {pair} {u}\">", "t", false),
        ("table t(n = d4) :> <\"{n} {pair} {n}\">", "t", false),
        ("n := 0; table u :> <\"x{n += 1}\", \"y\">; table t :> <\"{u} {pair} {place} {n}\">", "t", false),
    ] {
        let (json, tables) = linked(script, entry).unwrap();
        assert_eq!(tables > 1, is_linked, "{script}");
        let expected = odds(&mut Document::file("t.tbl", format!("{WORDS}\n{script}")), entry);
        let found = odds(&mut Document::file("all.json", &json), "out");
        assert_eq!(without_spaces(found), without_spaces(expected), "{script}\n{json}");
    }
}

#[test]
fn a_macro_holds_every_table_that_is_linked_to() {
    let (json, count) = linked("table t :> <\"{pair} {pair} {pair} {place}\">", "t").unwrap();
    let whole: Value = serde_json::from_str(&json).unwrap();
    let tables = whole["flags"]["tablescript"]["tables"].as_array().unwrap();
    assert!(whole["type"] == "script" && tables.len() == count && tables[0]["name"] == "Out");
    let links: Vec<&Value> =
        tables[0]["results"].as_array().unwrap().iter().map(|result| &result["documentId"]).collect();
    assert_eq!(links.len(), 4);
    for link in links {
        assert!(link.as_str().unwrap().len() == 16 && tables.iter().any(|table| table["_id"] == *link));
    }
}

#[test]
fn what_cannot_be_linked_or_listed_is_refused() {
    for script in [
        "table t :> <\"{pair}\", \"{t} {t}\">",
        "table t :> <\"{b := beast}{b} {pair} {pair} {pair} {pair} {b}\">",
    ] {
        assert!(linked(script, "t").unwrap_err().contains("cannot be made into one table"), "{script}");
    }
}
