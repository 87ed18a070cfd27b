use super::{plain, subject};
use crate::Session;
use serde_json::{Value as Json, json};

const NOTE: &str = "## Guests\n\n| d3 | Who |\n|-|-|\n| 1-2 | a cooper |\n| 3 | a nun |\n";

fn turn(session: &mut Session, action: Json, campaign: &Json) -> Json {
    session.ask(json!({ "op": "turn", "action": action, "campaign": campaign, "date": "2030-01-02", "time": "20:00", "seed": "1", "answers": [] }))
}

#[test]
fn files_are_sorted_into_tables_and_scripts() {
    let mut session = Session::with(&[("inn.md", NOTE), ("g.tbl", "print(1)")]);
    assert_eq!(session.ask(json!({ "op": "formats", "paths": ["a.csv", "map.png"] })), json!([true, false]));
    assert_eq!(session.ask(json!({ "op": "scripts" })), json!([{ "path": "g.tbl", "purpose": "game" }]));
    let guests = json!({
        "title": "Guests", "entry": "guests", "identity": "inn.md#guests@10db5be6", "file": "inn.md", "line": 3, "dice": "d3", "fault": null,
        "isPlain": false, "isSection": false,
    });
    assert_eq!(session.ask(json!({ "op": "tables", "words": "nun" })), json!([guests]));
    assert_eq!(session.ask(json!({ "op": "tables", "words": "dragon" })), json!([]));
}

#[test]
fn a_campaign_carries_a_kept_value_to_another_session() {
    let mut session = Session::with(&[("inn.md", NOTE)]);
    let rolled = turn(&mut session, json!({ "do": "roll", "subject": subject("d1 + 4") }), &json!(""));
    assert_eq!(rolled["result"]["lines"], plain("5"));
    let kept = turn(&mut session, json!({ "do": "keep", "name": "hp" }), &rolled["campaign"]);
    let later = turn(&mut Session::with(&[("inn.md", NOTE)]), json!({ "do": "nothing" }), &kept["campaign"]);
    assert_eq!(later["kept"], json!([{ "name": "hp", "lines": plain("5"), "isNumber": true }]));
}

#[test]
fn dealing_counts_down() {
    let (mut session, mut campaign) = (Session::with(&[("inn.md", NOTE)]), json!(""));
    for left in [1, 0] {
        let dealt = turn(&mut session, json!({ "do": "deal", "subject": subject("guests") }), &campaign);
        assert_eq!(dealt["left"], left);
        campaign = dealt["campaign"].clone();
    }
}

#[test]
fn a_chart_has_the_terminals_figures_and_folds_as_it_does() {
    let mut session = Session::with(&[("inn.md", NOTE)]);
    let mut bars = |entry: &str| -> Vec<String> {
        let chart = session.ask(json!({ "op": "odds", "subject": subject(entry) }));
        let words =
            |bar: &Json| format!("{} {}", bar["label"].as_str().unwrap(), bar["percent"].as_str().unwrap());
        chart["bars"].as_array().unwrap().iter().map(words).collect()
    };
    assert_eq!(bars("guests"), ["a cooper 66.67%", "a nun 33.33%"]);
    assert_eq!(bars("d1000")[1], "50..99 5.00%");
}

#[test]
fn tokens_are_placed_in_utf_16() {
    let mut session = Session::with(&[("f.tbl", "f() :> \"🎲\" + d6 + nope;")]);
    let analysis = session.ask(json!({ "op": "analyze", "path": "f.tbl", "refresh": false }));
    assert!(analysis["tokens"].as_array().unwrap().contains(&json!([14, 16, "dice"])), "{analysis}");
    assert_eq!(analysis["messages"][0]["from"], json!([1, 19]));
}

#[test]
fn a_shared_page_holds_only_its_own_file() {
    let mut session = Session::with(&[("inn.md", NOTE), ("plot.md", "## Plot\n\n1. SECRET\n2. twist\n")]);
    let page = session.ask(json!({ "op": "share", "template": "\"CONTENTS\"", "path": "inn.md" }));
    let html = page["html"].as_str().unwrap();
    assert!(html.contains("a cooper") && !html.contains("SECRET"), "{html}");
    assert_eq!(page["files"], json!(["inn.md: guests"]));
}

#[test]
fn tables_with_one_name_each_have_their_own_parameters_and_roll() {
    for paths in [["a.tbl", "b.tbl"], ["a/t.tbl", "b/t.tbl"]] {
        let texts =
            [r#"table loot(x) :> ((1): "a{x}" (0): "");"#, r#"table loot(y) :> ((1): "b{y}" (0): "");"#];
        let mut session = Session::with(&[(paths[0], texts[0]), (paths[1], texts[1])]);
        let tables = session.ask(json!({ "op": "tables", "words": "" }));
        let subjects =
            [0, 1].map(|at| json!({ "entry": tables[at]["entry"], "identity": tables[at]["identity"], "arguments": ["7"] }));
        let found = session.ask(json!({ "op": "parameters", "subjects": subjects }));
        assert_eq!([&found[0][0]["name"], &found[1][0]["name"]], ["x", "y"], "{tables}");
        for (subject, result) in subjects.iter().zip(["a7", "b7"]) {
            assert_eq!(
                session.ask(json!({ "op": "roll", "subject": subject, "seed": "1" }))["lines"],
                plain(result)
            );
        }
    }
}

#[test]
fn an_identity_that_fits_no_table_is_not_rolled_by_name() {
    let gone = json!({ "entry": "guests", "identity": "gone.md#guests@10db5be6", "arguments": [] });
    let refusal =
        Session::with(&[("inn.md", NOTE)]).refusal(json!({ "op": "roll", "subject": gone, "seed": "1" }));
    assert!(refusal.contains("`guests` is no longer there"), "{refusal}");
}

#[test]
fn a_deck_is_counted_in_another_session_without_being_dealt_from() {
    let guests = json!({ "entry": "guests", "identity": "inn.md#guests@10db5be6", "arguments": [] });
    let mut campaign = json!("");
    for left in [Json::Null, json!(1), json!(0)] {
        let mut session = Session::with(&[("inn.md", NOTE)]);
        let counted = turn(&mut session, json!({ "do": "count", "subject": guests }), &campaign);
        assert_eq!((&counted["left"], &counted["result"]), (&left, &Json::Null));
        if left != 0 {
            let deal = json!({ "do": "deal", "subject": guests });
            campaign = turn(&mut session, deal, &counted["campaign"])["campaign"].clone();
        }
    }
}

#[test]
fn undo_brings_back_a_removed_value_and_says_which_result_is_last() {
    let (mut session, mut campaign) = (Session::with(&[("inn.md", NOTE)]), json!(""));
    let mut act = |action: Json| {
        let taken = turn(&mut session, action, &campaign);
        campaign = taken["campaign"].clone();
        taken
    };
    let first = act(json!({ "do": "roll", "subject": subject("5") }));
    act(json!({ "do": "keep", "name": "hp" }));
    let removed = act(json!({ "do": "forget", "name": "hp" }));
    assert!(!removed["campaign"].as_str().unwrap().contains("hp :="), "{removed}");
    assert_eq!(act(json!({ "do": "undo" }))["kept"][0]["lines"], plain("5"));
    assert_ne!(act(json!({ "do": "roll", "subject": subject("5") }))["number"], first["number"]);
    assert_eq!(act(json!({ "do": "undo" }))["number"], first["number"]);
}

#[test]
fn a_gap_is_one_bar() {
    let mut session = Session::with(&[("t.tbl", "table t on d200 :> ((1..79): 1 (81..90): 2);")]);
    let bars = session.ask(json!({ "op": "odds", "subject": subject("t") }))["bars"].clone();
    assert_eq!(bars[2]["label"], "the table `t` has no row for 80, 91 to 200");
    assert_eq!((&bars[2]["percent"], &bars[3]), (&json!("55.50%"), &Json::Null));
}

#[test]
fn search_ignores_accents_and_titles_keep_their_capitals() {
    let table = "| d1 | R |\n|-|-|\n| 1 | Bjørn's épée |\n\n";
    let mut session = Session::with(&[("n.md", &format!("## NPC Bêtes\n\n{table}or\n\n{table}"))]);
    for words in ["betes", "bêtes", "EPEE", "bjorn", "épèe"] {
        let found = session.ask(json!({ "op": "tables", "words": words }));
        assert_eq!([&found[0]["title"], &found[1]["title"]], ["NPC Bêtes", "NPC Bêtes 2"], "{words}");
    }
}

#[test]
fn a_value_that_was_kept_under_a_tables_name_does_not_stand_in_for_it() {
    let note = "## Weather\n\n| d1 | R |\n|-|-|\n| 1 | rain |\n\n## Day\n\n| d1 | R |\n|-|-|\n| 1 | in {weather} |\n";
    let mut session = Session::with(&[("a.md", note)]);
    let old = json!("<!-- tablescript campaign 1 -->\n\n```tablescript-kept\nweather := \"snow\";\n```\n");
    let kept = turn(&mut session, json!({ "do": "nothing" }), &old);
    assert_eq!(kept["kept"], json!([{ "name": "weather", "lines": plain("snow"), "isNumber": false }]));
    let tables = session.ask(json!({ "op": "tables", "words": "" }));
    let table = |at: usize| json!({ "entry": tables[at]["entry"], "identity": tables[at]["identity"], "arguments": [] });
    let mut campaign = old;
    for (action, at, field, expected) in [
        ("roll", 0, "/result/lines", plain("rain")),
        ("roll", 1, "/result/lines", plain("in rain")),
        ("deal", 0, "/result/lines", plain("rain")),
        ("count", 0, "/left", json!(0)),
        ("reshuffle", 0, "/note", json!("Put back: 1.")),
    ] {
        let taken = turn(&mut session, json!({ "do": action, "subject": table(at) }), &campaign);
        assert_eq!(taken.pointer(field), Some(&expected), "{taken}");
        campaign = taken["campaign"].clone();
    }
}

#[test]
fn a_shared_page_finds_its_tables_by_identity() {
    let page = Session::with(&[("inn.md", NOTE)])
        .ask(json!({ "op": "share", "template": "\"CONTENTS\"", "path": "inn.md" }));
    let contents: Json = serde_json::from_str(page["html"].as_str().unwrap()).unwrap();
    let mut shared = Session::with(&[("inn.md", contents["files"]["inn.md"].as_str().unwrap())]);
    let subject = json!({ "entry": "guests", "identity": contents["items"][0]["identity"], "arguments": [] });
    let lines = shared.ask(json!({ "op": "roll", "subject": subject, "seed": "1" }))["lines"].clone();
    assert!([plain("a cooper"), plain("a nun")].contains(&lines), "{lines}");
}

#[test]
fn a_turn_says_what_it_changed() {
    let mut session = Session::with(&[("a.md", "---\nchaos: 5\n---\n")]);
    let change =
        json!({ "do": "roll", "subject": { "entry": "chaos += 1", "identity": null, "arguments": [] } });
    assert_eq!(turn(&mut session, change, &json!(""))["note"], "chaos 5 → 6");
}
