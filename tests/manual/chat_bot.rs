//! The example of embedding answers as a room would want.

#[expect(dead_code, reason = "its `main` is not called here")]
#[path = "../../examples/chat_bot.rs"]
mod bot;

fn reply(message: &str) -> String {
    bot::reply(message).expect("an answer")
}

#[test]
fn it_shows_the_dice_behind_a_total() {
    assert_eq!(reply("!roll 3d1 + 2"), "5 [1, 1, 1]");
}

#[test]
fn it_gives_the_odds_of_its_table() {
    let expected = "a handful of copper: 60.0%\na silver ring: 30.0%\na humming sword: 10.0%";
    assert_eq!(reply("!odds loot"), expected);
    assert!(reply("!odds d100").starts_with("that has 100 outcomes"));
}

#[test]
fn it_ignores_ordinary_chat() {
    assert_eq!(bot::reply("who has the rope?"), None);
}

#[test]
fn it_refuses_endless_loops_and_files() {
    assert!(reply("!roll spin() :> spin(); spin()").contains("steps"));
    assert!(reply(r#"!roll uses "examples/notebook.md"; weather"#).starts_with("sorry: "));
}

#[test]
fn one_message_cannot_change_the_next() {
    assert_eq!(reply(r#"!roll table loot :> <"a kingdom">; loot()"#), "a kingdom");
    assert!(!reply("!odds loot").contains("kingdom"));
}
