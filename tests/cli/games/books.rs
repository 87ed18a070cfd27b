//! Gamebooks under `run`, `odds` and `export`.

use crate::support::{Folder, assert_has, squeezed};

/// The ledge is fatal 2 times in 4 with 3 health, and the stair only with 1.
const WELL: &str = "---\nhp: 3\n---\n# Well\n\nYou have {hp}.\n\n- [[#Floor|Take the \"ledge\"]] {hp -= d4}\n\
    - [[#Floor|Take the stair]] {hp -= 1}\n\n## Floor (win)\n\n## Fall (lose)\n\n{when hp <= 0} Down.\n";

fn well() -> Folder {
    Folder::new().with("well.md", WELL)
}

fn odds(options: &str) -> Vec<String> {
    squeezed(&well().run(&format!("odds well.md {options}")).output())
}

#[test]
fn odds_are_given_for_the_player_and_the_start_that_are_asked_for() {
    let heading = "result chance exactly";
    assert_eq!(odds("--play random"), ["random play", heading, "Floor 75.00% 3/4", "Fall 25.00% 1/4"]);
    assert_eq!(odds("--play best"), ["best play", heading, "Floor 100.00% 1"]);
    assert_eq!(odds("--play best --arg hp=1"), ["best play", heading, "Fall 100.00% 1"]);
    assert_eq!(
        odds("--play random --for hp=3..4"),
        ["random play", "hp 3 4", "Floor 75.00% 87.50%", "Fall 25.00% 12.50%"]
    );
    assert_eq!(odds("-v")[5..], ["walkthrough", "Well: Take the stair"]);
    well().run("odds well.md --arg hq=1").complains(1, &["no use for `hq`", "did you mean `hp`"]);
}

#[test]
fn json_has_a_line_for_each_player_and_no_walkthrough() {
    let lines = well().run("odds well.md --format json").json();
    let brief = |line: &serde_json::Value| format!("{} {}", line["expression"], line["outcomes"][0]["p"]);
    assert_eq!(
        lines.iter().map(brief).collect::<Vec<String>>(),
        [r#""random play" "3/4""#, r#""best play" "1""#]
    );
    let output = well().run("odds well.md --format json -v").complains(0, &["Well: Take the stair"]);
    assert_eq!(output.lines().count(), 2);
}

#[test]
fn a_property_is_set_for_a_game() {
    let output = well().pipe("stair\n", "run well.md --arg hp=1").output();
    assert_has(&output, &["You have 1.", "hp 1 → 0", "Down.", "You lose."]);
}

#[test]
fn a_folder_of_notes_is_played_from_its_start() {
    let folder = Folder::new()
        .with("tale/start.md", "A door.\n\n- [Open it](rooms/hall.md) {gain nerve}\n- [[Home|Leave]]\n")
        .with("tale/rooms/hall.md", "{if nerve} You go through. [[Home]]\n")
        .with("tale/Home.md", "Supper.\n");
    assert_has(
        &folder.pipe("1\n", "run tale").output(),
        &["A door.", "You go through.", "Supper.", "The end."],
    );
}

#[test]
fn the_map_has_each_section_choice_and_ending() {
    let parts = [
        "```mermaid\nflowchart TD\n",
        "s1([\"Floor\"]):::win",
        "s0 -->|\"Take the #34;ledge#34;<br>Take the stair\"| s1",
        "when0{{\"when hp #60;#61; 0\"}} -.-> s2",
    ];
    assert_has(&well().run("export --format mermaid well.md").output(), &parts);
}

#[test]
fn no_chart_is_larger_than_mermaid_allows() {
    for (label, count) in [("On".to_owned(), 600), ("=".repeat(60), 190)] {
        let section = |index| format!("# S{index}\n\n- [A{label}](#s{})\n\n", index + 1);
        let book = (0..count).map(section).collect::<String>() + &format!("# S{count}\n");
        let map = Folder::new().with("b.md", &book).run("export --format mermaid b.md").output();
        assert_eq!(map.matches("-->").count(), count);
        assert!(
            map.split("```mermaid").all(|chart| chart.len() <= 50_000 && chart.matches("-->").count() <= 500)
        );
    }
}
