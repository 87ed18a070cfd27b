use super::plain;
use crate::Session;
use serde_json::{Value as Json, json};

const GAME: &str = r#"print("Hello."); way := choose("Way?", <<north south>>); n := input("Coins? ");
    print("{way} {n} {10 / n}"); print(input-string("Last words? "))"#;
const AT_COINS: &str = "tablescript saved game 2\nseed: \"5\"\nrolled: 00000000\n\n\"Way? (1 north, 2 south) \" -> \"2\" rolled 00000000\n";

fn session() -> Session {
    Session::with(&[("g.tbl", GAME), ("t.md", "## Pack\n\n| d1 | R |\n|-|-|\n| 1 | 2d1 wolves |\n")])
}

fn play(start: Json, answers: &[&str]) -> Json {
    json!({ "op": "play", "path": "g.tbl", "start": start, "takesBack": false, "answers": answers })
}

fn saved(text: &str) -> Json {
    json!({ "saved": { "name": "my.game", "text": text } })
}

#[test]
fn a_new_game_is_saved_as_the_program_saves_it() {
    let game = session().ask(play(json!({ "seed": "5" }), &["2"]));
    assert_eq!((&game["saved"], &game["answered"]), (&json!(AT_COINS), &json!(1)));
    assert_eq!(game["question"], json!({ "text": "Coins? ", "wants": "number", "options": [] }));
}

#[test]
fn a_saved_game_is_told_from_its_start() {
    let game = session().ask(play(saved(AT_COINS), &["5"]));
    let exchanges = json!([
        { "printed": "Hello.\n", "passages": [], "question": "Way?", "answer": "south" },
        { "printed": "", "passages": [], "question": "Coins? ", "answer": "5" },
    ]);
    assert_eq!((&game["exchanges"], &game["printed"]), (&exchanges, &json!("south 5 2\n")));
}

#[test]
fn an_answer_that_will_not_do_is_not_saved() {
    assert_eq!(session().ask(play(saved(AT_COINS), &["many"]))["saved"], AT_COINS);
}

#[test]
fn an_answer_that_ends_in_an_error_can_be_taken_back() {
    let mut session = session();
    let failed = session.ask(play(saved(AT_COINS), &["0"]));
    assert!(failed["error"].as_str().unwrap().contains("zero"), "{failed}");
    let mut undo = play(saved(failed["saved"].as_str().unwrap()), &[]);
    undo["takesBack"] = json!(true);
    assert_eq!(session.ask(undo)["saved"], AT_COINS);
}

#[test]
fn a_page_has_a_button_to_undo_so_the_word_is_an_answer() {
    assert_eq!(session().ask(play(saved(AT_COINS), &["5", ":undo"]))["printed"], ":undo\n");
}

#[test]
fn a_save_that_does_not_fit_is_refused() {
    for (text, why) in [
        (AT_COINS.replace("game 2", "game 3"), "my.game, line 1: this game is saved in format 3"),
        (AT_COINS.replace("rolled 0", "rolled 1"), "`my.game` is left as it is"),
        (AT_COINS.replace("Way?", "Door?"), "question 1 was `Door?"),
        (AT_COINS.replace("\"2\"", "\"west\""), "no longer takes the answer `west`"),
        ("# Notes".to_owned(), "not a saved game"),
    ] {
        let refusal = session().refusal(play(saved(&text), &[]));
        assert!(refusal.contains(why) && !refusal.contains("another name"), "{refusal}");
    }
}

#[test]
fn the_settings_of_a_game_are_saved_with_it_and_go_no_further() {
    let mut session = session();
    session.load(true);
    let begun = session.ask(play(json!({ "seed": "5" }), &[]))["saved"].clone();
    assert_eq!(begun, "tablescript saved game 2\nseed: \"5\"\nroll-dice: true\nrolled: 00000000\n\n");
    session.load(false);
    assert_eq!(session.ask(play(saved(begun.as_str().unwrap()), &[]))["saved"], begun);
    assert_eq!(session.roll("pack", &[]), plain("2d1 wolves"));
}
