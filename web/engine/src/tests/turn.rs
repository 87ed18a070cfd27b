use super::{plain, subject};
use crate::Session;
use serde_json::{Value as Json, json};

const GAME: &str = "---\ngrit: 100\nsupply: 4\nland: fen\n---\n\
## Wade\n\n| d6 + grit | R |\n|-|-|\n| 100 or less | sink |\n| 101+ | cross {supply -= 1} |\n\n\
## Look\n\n- {if land = \"fen\"} reeds\n- {if land = \"hill\"} {Stone}\n\n## Stone\n\n- flint\n\n\
## Camp\n\nDusk.\n\n- [[#Fire|Light a fire]] {supply -= 2}\n- [[#Dark|Lie still]]\n\n## Fire\n\nWarm.\n\n## Dark\n\nCold.\n";

struct Table {
    session: Session,
    campaign: Json,
}

impl Table {
    fn with(files: &[(&str, &str)]) -> Table {
        Table { session: Session::with(files), campaign: json!("") }
    }

    fn answering(&mut self, action: Json, answers: &[&str]) -> Json {
        let turn = self.session.ask(json!({
            "op": "turn", "action": action, "campaign": self.campaign, "date": "2030-01-02", "time": "20:00",
            "seed": "1", "answers": answers,
        }));
        self.campaign = turn["campaign"].clone();
        turn
    }

    fn turn(&mut self, action: Json) -> Json {
        self.answering(action, &[])
    }

    fn subject(&mut self, file: &str, title: &str, arguments: &[&str]) -> Json {
        let tables = self.session.ask(json!({ "op": "tables", "words": "" }));
        let is_it = |table: &&Json| table["file"] == file && table["title"] == title;
        let table = tables.as_array().unwrap().iter().find(is_it).unwrap_or_else(|| panic!("{tables}"));
        json!({ "entry": table["entry"], "identity": table["identity"], "arguments": arguments })
    }
}

fn words(turn: &Json) -> String {
    turn["result"]["lines"][0]["runs"][0][0].as_str().unwrap_or_else(|| panic!("{turn}")).to_owned()
}

#[test]
fn a_name_in_a_header_starts_from_its_property_as_that_stands() {
    let mut table = Table::with(&[("game.md", GAME)]);
    let asked = json!({ "op": "parameters", "subjects": [table.subject("game.md", "Wade", &[])] });
    assert_eq!(table.session.ask(asked.clone())[0][0]["default"], "100");
    table.turn(json!({ "do": "change", "name": "grit", "how": "take", "value": "7" }));
    assert_eq!(table.session.ask(asked)[0][0]["default"], "93");
}

#[test]
fn a_setting_holds_for_one_roll_and_is_not_kept() {
    let mut table = Table::with(&[("game.md", GAME)]);
    let (usual, hilly) = (table.subject("game.md", "Look", &[]), table.subject("game.md", "Look", &["hill"]));
    let fields = table.session.ask(json!({ "op": "parameters", "subjects": [usual] }));
    assert_eq!([&fields[0][0]["name"], &fields[0][0]["choices"]], [&json!("land"), &json!(["fen", "hill"])]);
    assert_eq!(words(&table.turn(json!({ "do": "roll", "subject": hilly }))), "flint");
    assert_eq!(words(&table.turn(json!({ "do": "roll", "subject": usual }))), "reeds");
    assert!(!table.campaign.as_str().unwrap().contains("hill"));
}

#[test]
fn a_move_changes_nothing_until_its_question_is_answered_whatever_else_has_its_name() {
    let mut table = Table::with(&[("game.md", GAME), ("other.md", "## Camp\n\n- {tent|hut}\n")]);
    let camp = json!({ "do": "roll", "subject": table.subject("game.md", "Camp", &[]) });
    let asking = table.turn(camp.clone());
    assert_eq!(asking["question"][2]["options"][0][1], "Light a fire", "{asking}");
    assert_eq!(asking["trackers"][1]["value"], json!({ "number": "4" }));
    let done = table.answering(camp, &["1"]);
    assert_eq!((words(&done).as_str(), &done["trackers"][1]["value"]), ("Warm.", &json!({ "number": "2" })));
}

#[test]
fn moves_are_the_headings_that_nothing_else_leads_to_and_a_book_has_none() {
    let book = "---\nhp: 3\n---\n# Gate\n\n- [[#End|Go on]] {hp -= 1}\n- [[#Gate|Wait]]\n\n## End (win)\n";
    let mut table = Table::with(&[("book.md", book), ("game.md", GAME)]);
    let names =
        |all: &Json, key: &str| Json::from_iter(all.as_array().unwrap().iter().map(|one| one[key].clone()));
    assert_eq!(names(&table.session.ask(json!({ "op": "moves" })), "title"), json!(["Wade", "Look", "Camp"]));
    let trackers = &table.turn(json!({ "do": "nothing" }))["trackers"];
    assert_eq!(names(trackers, "name"), json!(["grit", "supply", "land"]));
}

#[test]
fn one_direction_is_carried_out_at_a_time() {
    let note = "## Beasts\n\n| d2 | R |\n|-|-|\n| 1-2 | 2d1000 rats, 3d1000 fleas. Roll on Sky. Roll on Nothing. |\n\n\
                ## Sky\n\n| d2 | R |\n|-|-|\n| 1-2 | fog |\n";
    let mut table = Table::with(&[("wild.md", note)]);
    let rolled = table.turn(json!({ "do": "roll", "subject": subject("beasts") }));
    assert_eq!(rolled["result"]["directions"], json!(["2d1000", "3d1000", "Roll on Sky"]));
    let first = words(&table.turn(json!({ "do": "carryOut", "words": "3d1000" })));
    let rest = first.strip_prefix("2d1000").filter(|rest| !rest.contains("3d1000")).unwrap();
    let second = table.turn(json!({ "do": "carryOut", "words": "2d1000" }));
    assert_eq!(words(&second).trim_start_matches(char::is_numeric), rest);
    assert_eq!(second["result"]["directions"], json!(["Roll on Sky"]));
}

#[test]
fn a_page_is_logged_as_it_reads() {
    let mut table = Table::with(&[("hall.md", "---\nhour: 3\n---\n# Hall\n\nIt is **{hour}**.\n")]);
    let page = json!({ "entry": "hall.md", "identity": "page:hall.md", "arguments": ["5"] });
    table.turn(json!({ "do": "roll", "subject": page }));
    assert!(table.campaign.as_str().unwrap().ends_with(": **Hall**<br>It is **5**.\n"), "{}", table.campaign);
    let after = table.turn(json!({ "do": "roll", "subject": subject("hour") }));
    assert_eq!(after["result"]["lines"], plain("3"));
}

#[test]
fn a_slip_in_a_page_that_has_been_rolled_stops_only_that_page() {
    let text = |code: &str| format!("It is {{f()}}.\n\n```tablescript\nf() :> {code}\n```\n");
    let mut table = Table::with(&[("hall.md", &text("1")), ("sky.tbl", "sky() :> \"fog\"")]);
    let page = json!({ "entry": "hall.md", "identity": "page:hall.md", "arguments": [] });
    assert_eq!(
        table.turn(json!({ "do": "roll", "subject": page }))["result"]["page"]["markdown"],
        "It is 1.\n"
    );
    table.session.put("hall.md", Some(text("(1 +").into_bytes()));
    table.session.put("sky.tbl", Some(b"sky() :> \"rain\"".to_vec()));
    table.session.load(false);
    assert_eq!(words(&table.turn(json!({ "do": "roll", "subject": subject("sky") }))), "rain");
    let refusal = table.session.refusal(json!({ "op": "roll", "subject": page, "seed": "1" }));
    assert!(refusal.contains("never closed"), "{refusal}");
}
