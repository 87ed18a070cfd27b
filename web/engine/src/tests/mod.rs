//! Each request, as JSON in and out, since that is what a page relies on.

#[cfg(feature = "workbench")]
mod bench;
mod game;
#[cfg(feature = "workbench")]
mod turn;

use crate::Session;
use serde_json::{Value as Json, json};

const ENCOUNTERS: &str = include_str!("../../../../examples/encounters.tbl");

impl Session {
    fn with(files: &[(&str, &str)]) -> Session {
        let mut session = Session::start();
        files.iter().for_each(|(path, text)| session.put(path, Some(text.as_bytes().to_vec())));
        session.load(false);
        session
    }

    fn load(&mut self, roll_dice: bool) {
        self.ask(
            json!({ "op": "load", "paths": ["."], "rollDice": roll_dice, "follow": false, "seed": "1" }),
        );
    }

    fn reply(&mut self, request: &Json, op: &Json) -> Json {
        let reply: Json = serde_json::from_str(&self.request(&request.to_string())).unwrap();
        assert_eq!(&reply["op"], op, "{reply}");
        reply["value"].clone()
    }

    fn ask(&mut self, request: Json) -> Json {
        self.reply(&request, &request["op"])
    }

    fn refusal(&mut self, request: Json) -> String {
        self.reply(&request, &json!("error")).as_str().unwrap().to_owned()
    }

    fn roll(&mut self, entry: &str, arguments: &[&str]) -> Json {
        let subject = json!({ "entry": entry, "identity": null, "arguments": arguments });
        self.ask(json!({ "op": "roll", "subject": subject, "seed": "7" }))["lines"].clone()
    }
}

fn subject(entry: &str) -> Json {
    json!({ "entry": entry, "identity": null, "arguments": [] })
}

fn plain(text: &str) -> Json {
    json!([{ "label": null, "runs": [[text, false]] }])
}

#[test]
fn a_record_has_a_line_for_each_field() {
    let mut session =
        Session::with(&[("t.md", "## Inn\n\n| d1 | Sign | Ale |\n|-|-|-|\n| 1 | the **Eel** | sour |\n")]);
    let expected = json!([
        { "label": "Sign", "runs": [["the ", false], ["Eel", true]] },
        { "label": "Ale", "runs": [["sour", false]] },
    ]);
    assert_eq!(session.roll("inn", &[]), expected);
}

#[test]
fn a_field_holds_a_number_or_text_and_never_code() {
    let mut session = Session::with(&[("f.tbl", "same(x) :> x; is-seven(x) :> x = 7;")]);
    for typed in ["007", "d6", "{1 + 1}", "\") + (\"", "123456789012345678901234567890"] {
        assert_eq!(session.roll("same", &[typed]), plain(typed));
    }
    assert_eq!(session.roll("is-seven", &[" 7 "]), plain("true"));
}

#[test]
fn parameters_come_with_their_defaults() {
    let mut session = Session::with(&[("f.tbl", "f(a, b = 2) :> a + b;")]);
    let found = session.ask(json!({ "op": "parameters", "subjects": [subject("f"), subject("d6")] }));
    let b = json!({ "name": "b", "isOptional": true, "default": "2", "choices": [], "hasNoOtherChoice": false, "ends": null });
    assert_eq!((&found[0][0]["name"], &found[0][1], &found[1]), (&json!("a"), &b, &json!([])));
}

#[test]
fn a_filled_page_has_only_our_tags() {
    let mut session = Session::with(&[("p.md", "3. {1 + 1} <img>%%secret%%\n")]);
    let nodes = session.ask(json!({ "op": "fill", "path": "p.md", "seed": "1" }))["nodes"].clone();
    let (list, item) = (json!({ "open": "ol", "start": 3 }), json!({ "open": "li", "start": null }));
    assert_eq!(nodes, json!([list, item, "2 ", "<img>", null, null]));
}

#[test]
fn a_filled_page_hides_what_is_not_for_its_reader() {
    let page = "---\nplot: SECRET\n---\n\n<!--\nSECRET\n\nSECRET\n-->\n\n- [x] {1} ~~ale~~ <!-- SECRET --> %% SECRET %%\n";
    let filled = Session::with(&[("p.md", page)]).ask(json!({ "op": "fill", "path": "p.md", "seed": "1" }));
    let nodes = filled["nodes"].to_string();
    assert!(!nodes.contains("SECRET") && nodes.contains('☑') && nodes.contains(r#""open":"s""#), "{nodes}");
}

#[test]
fn a_failed_request_leaves_the_session_working() {
    let mut session = Session::with(&[("f.tbl", "two := 2;")]);
    assert!(!session.refusal(json!({ "op": "dance" })).is_empty());
    assert!(
        session.refusal(json!({ "op": "roll", "subject": subject("tow"), "seed": null })).contains("`tow`")
    );
    assert_eq!(session.roll("two", &[]), plain("2"));
}

#[test]
fn a_blank_takes_its_default_or_is_asked_for() {
    let mut session = Session::with(&[("f.tbl", r#"f(x, y = x + 1, z = 5, w = 0) :> "{x} {y} {z} {w}";"#)]);
    assert_eq!(session.roll("f", &["1", "", " ", "9"]), plain("1 2 5 9"));
    assert_eq!(session.roll("f", &["1", "7", "", "9"]), plain("1 7 5 9"));
    assert_eq!(session.refusal(json!({ "op": "roll", "subject": subject("f"), "seed": null })), "Fill in x.");
}

#[test]
fn a_slider_reaches_what_a_table_tells_apart() {
    let code = "table stage(age) on age :> ((1..17): 1 (18..90): 2); old(age) :> stage(age); shout(word) :> upper(word);";
    let note = "## Luck\n\n| d100 + luck | R |\n|-|-|\n| 1-99 | a |\n| 100+ | b |\n\n\
                ## Deep\n\n| Weight (depth) | R |\n|-|-|\n| 1 | a |\n| {depth > 300} | b |\n";
    let mut session = Session::with(&[("f.tbl", code), ("n.md", note), ("e.tbl", ENCOUNTERS)]);
    let cases = [
        ("old", json!([[1, 90]])),
        ("shout", json!([null])),
        ("luck", json!([[-100, 100]])),
        ("deep", json!([[0, 301]])),
        ("scene", json!([[0, 23], null, [-12, 12]])),
    ];
    for (name, ends) in cases {
        let found = session.ask(json!({ "op": "parameters", "subjects": [subject(name)] }));
        let found: Json = found[0].as_array().unwrap().iter().map(|own| own["ends"].clone()).collect();
        assert_eq!(found, ends, "{name}");
    }
}

#[test]
fn a_slip_is_one_plain_line() {
    let mut session = Session::with(&[("f.tbl", "\nf() :> 1 / 0;")]);
    let mut refusal =
        |entry: &str| session.refusal(json!({ "op": "roll", "subject": subject(entry), "seed": null }));
    assert!(refusal("f()").ends_with("(f.tbl, line 2)"));
    assert!(refusal("{hp: 1}.ac").contains("its fields are `hp`"));
    for slip in ["2d6 +", "nosuch", "pick(<>)"].map(refusal) {
        assert!(!slip.contains(['\n', '^']) && !slip.contains(", line "), "{slip}");
    }
}
