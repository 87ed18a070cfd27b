use super::{CRYPT, engine_with};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use tablescript::{Host, Passage, SavedGame};

/// What was shown, with italics in stars and bold in capitals.
struct Player(Rc<RefCell<String>>, VecDeque<String>);

impl Host for Player {
    fn write(&mut self, text: &str) -> io::Result<()> {
        *self.0.borrow_mut() += text;
        Ok(())
    }

    fn show(&mut self, passage: &Passage) -> io::Result<()> {
        let mut passage = passage.clone();
        for run in &mut passage.runs {
            run.text = if run.is_bold {
                run.text.to_uppercase()
            } else if run.is_italic {
                format!("*{}*", run.text)
            } else {
                run.text.clone()
            };
        }
        self.write(&passage.to_string())
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.write(&format!("{}\n", prompt.trim_start_matches("What do you do? ").trim()))?;
        Ok(self.1.pop_front())
    }
}

/// The lines that are shown, on one line.
fn played(files: &[(&str, &str)], path: &str, answers: &str, rolls: &[i128]) -> String {
    let (mut engine, shown, mut game) =
        (engine_with(files), Rc::<RefCell<String>>::default(), SavedGame::new("1"));
    engine.set_host(Player(shown.clone(), answers.split_whitespace().map(str::to_owned).collect()));
    game.rolls = rolls.to_vec();
    let error =
        engine.run_game(path, game, |_| Ok(())).err().map(|error| format!("!{}", error.messages()[0].code));
    shown
        .take()
        .lines()
        .filter(|line| !line.is_empty())
        .chain(error.as_deref())
        .collect::<Vec<&str>>()
        .join(" / ")
}

fn page(text: &str, answers: &str) -> String {
    played(&[("b.md", text)], "b.md", answers, &[])
}

#[test]
fn a_game_shows_its_changes_and_its_trackers() {
    assert_eq!(
        played(&[("b.md", CRYPT)], "b.md", "shed fight :undo unlock", &[1, 3]),
        "Gate / You have 4 health. / [hp 4] / (1 Search the shed, 2 Fight it) / Shed / A key. / (gained brass key) / \
         Gate / You have 4 health. / [hp 4 · brass key] / (1 Unlock the door, 2 Fight it) / Fight / It claws you. / (hp 4 → 1) / \
         Gate / You have 1 health. / [hp 1 · brass key] / (1 Unlock the door, 2 Fight it) / Shed / A key. / (gained brass key) / \
         Gate / You have 4 health. / [hp 4 · brass key] / (1 Unlock the door, 2 Fight it) / Vault / Gold! / [hp 4 · brass key] / \
         The end. You win."
    );
}

#[test]
fn a_link_is_a_choice_wherever_it_stands() {
    const ENDS: &str = "\n\n## Left hall {#l}\n\nL.\n\n<a name=\"r\"></a>\n## 12\n\nR.\n";
    for (start, shown) in [
        ("Go [*left*](#l) or **[right](#r)**.", "Go *left* or RIGHT. / (1 left, 2 right)"),
        ("> [Left](#left-hall)\n> [Right](#12)", "(1 Left, 2 Right)"),
        ("Well?\n[[#Left hall]]\n[[#12|Pay {1 + 1}]]", "Well? / (1 Left hall, 2 Pay 2)"),
        (
            "1. Open it. [[#Left hall]]\n2. <a href=\"#r\">Run</a> for {2 * 3} miles",
            "(1 Open it., 2 Run for 6 miles)",
        ),
        (
            "[Left][a], [web](https://example.com), ![pic](a.png) or [right][b]\n\n[a]: #l\n[b]: #R",
            "Left, web, pic or right / (1 Left, 2 right)",
        ),
        (
            "| Way | Cost |\n|-|-|\n| [Left](#l) | 1 |\n| [Right](#r) | 2 |",
            "Way · Cost / Left · 1 / Right · 2 / (1 Left, 2 Right)",
        ),
        (
            "```\n /\\_/\\ }\n```\n\n### Now\n\n[Left](#l) | [Right](#r)",
            " /\\_/\\ } / NOW / (1 Left, 2 Right)",
        ),
    ] {
        assert_eq!(
            page(&format!("# Start\n\n{start}{ENDS}"), "2"),
            format!("Start / {shown} / 12 / R. / The end.")
        );
    }
    let numbered = "Rules.\n\n## 1\n\nTo knock, turn to **§3**. Or go to 2.\n\n## 2\n\nTurn to 3.\n\n## 3\n\nTo begin again, turn to 1.\n";
    assert!(page(numbered, "2").ends_with(
        "(1 To knock, turn to §3, 2 Or go to 2) / 2 / Turn to 3. / 3 / To begin again, turn to 1. / The end."
    ));
}

#[test]
fn a_heading_in_single_brackets_is_a_link_as_in_pandoc() {
    const ENDS: &str = "\n\n## First\n\nL.\n\n## Second (win)\n\nR.\n";
    for (start, shown) in [
        ("- [first]\n- [Second][]\n\nAnd [sic].", "And [sic]. / (1 first, 2 Second) / "),
        ("Go [left][first] or [*right*][Second].", "Go left or *right*. / (1 left, 2 right) / "),
        ("`[first]`, \\[first] or row[first]. [Second]", "[first], [first] or row[first]. / "),
        ("Go [first].\n\n[first]: #second", "Go first. / (1 first) / "),
    ] {
        let answer = if shown.contains("2 ") { "2" } else { "1" };
        let played = page(&format!("# Start\n\n{start}{ENDS}"), answer);
        assert_eq!(played, format!("Start / {shown}Second / R. / The end. You win."));
    }
}

#[test]
fn the_words_at_the_top_open_the_book() {
    const REST: &str = "## Gate\n\n- {if lamp} [[#Hall|In]]\n- [[#Gate|Wait]]\n\n## Hall (win)\n";
    for (top, shown) in [
        ("Dusk. {gain lamp}", "Dusk. / (gained lamp) / Gate / [lamp] / (1 In, 2 Wait) / Gate / "),
        ("# Tale\n\nDusk.", "Tale / Dusk. / Gate / (1 Wait)"),
        ("# Tale\n\n%% Mine. %%", "Gate / "),
        ("## Plans\n\nMine.", "Gate / "),
    ] {
        let played = page(&format!("{top}\n\n{REST}"), "wait");
        assert!(played.starts_with(shown), "{played}");
    }
    let book = format!("# Tale\n\nDusk. {{gain lamp}} %% SECRET %%\n\n## Plans\n\nSECRET\n\n{REST}");
    assert_eq!(super::listed(&super::solve(&book, &Default::default()).random.unwrap()), "Hall=1");
    let mut engine = engine_with(&[("b.md", &book)]);
    engine.load_files(["b.md"]).unwrap();
    let page = engine.share("\"CONTENTS\"", &["b.md".into()], &[]).unwrap();
    assert!(page.html.contains("Dusk") && !page.html.contains("SECRET"), "{}", page.html);
}

#[test]
fn the_dice_of_a_change_or_a_test_do_not_roll_the_choices_below() {
    let book =
        |lead: &str| format!("---\ngold: 0\n---\n# A\n\n{lead}\n\n- [[#B|On]]\n- [[#C|Off]]\n\n# B\n\n# C\n");
    for lead in ["A purse. {gold += (d2 - 1) * 2}", "{gold -= d2}", "Foes. {foe := d2}", "{if d2 = 1} Rain."]
    {
        assert!(page(&book(lead), "1").contains("(1 On, 2 Off)"), "{lead}");
    }
    assert!(!page(&book("{gold += d6} Roll d2:"), "1").contains("2 Off"));
}

#[test]
fn contents_and_tables_are_no_choices() {
    let tables = "# Notes\n\n- [Fish](#fish)\n- [Birds](#birds)\n\n## Fish\n\nEels.\n\n## Birds\n\nOwls.\n";
    assert!(engine_with(&[("b.md", tables)]).book("b.md").unwrap().is_none());
    let book = "## Contents\n\n- [End](#end)\n\n## Start\n\nSee [[#Loot]]: {Loot}, {Name}.\n\n- [[#End|On]]\n\n### Name\n\n- Ada\n\n\
        ## Loot\n\n| d1 | R |\n|-|-|\n| 1 | gold |\n\n## End\n";
    assert_eq!(page(book, "1"), "Start / See Loot: gold, Ada. / (1 On) / End / The end.");
}

#[test]
fn a_folder_starts_at_the_note_that_leads_to_the_rest() {
    let files = [
        ("b/Attic.md", "Dust. {hp -= 2} [[Hall]]"),
        ("b/Hall.md", "# A hall\n\n- [Up](Attic.html)\n- [Down](deep/cellar.md)"),
        ("b/deep/cellar.md", "[[Attic|Climb]] {gain wet feet}\n\n[Lost](../nowhere.md)"),
        ("b/index.md", "---\nhp: 2\n---\n[[Hall]]"),
        ("b/Fall (lose).md", "{when hp <= 0} Down you go."),
    ];
    for start in ["b", "b/index.md"] {
        let shown = played(&files, start, "down lost climb", &[]);
        assert!(
            shown.starts_with(
                "A HALL / [hp 2] / (1 Up, 2 Down) / [hp 2] / (1 Climb, 2 Lost) / That leads nowhere"
            ),
            "{shown}"
        );
        assert!(shown.ends_with("(gained wet feet) / Dust. / (hp 2 → 0) / Down you go. / [hp 0 · wet feet] / The end. You lose."), "{shown}");
    }
}

#[test]
fn a_change_sends_play_on_at_once_and_only_once() {
    let book = "---\nhp: 1\ngold: 0\n---\n# A\n\nOuch. {hp -= 1} Oh.\n\nBetter. {hp += 5} [[#B]]\n\n# B\n\n# C\n\n{when hp <= 0} {gold += 1} [[#D]]\n\n\
        # D\n\n{hp -= 1} {r := 7} [[#E]]\n\n# E\n\n{r} {hp}";
    assert_eq!(
        page(book, ""),
        "A / Ouch. Oh. / (hp 1 → 0) / C / (gold 0 → 1) / D / (hp 0 → -1) / E / 7 -1 / [hp -1 · gold 1] / The end."
    );
}

#[test]
fn rows_and_choices_in_holes_offer_only_what_comes_up() {
    let book = "# A\n\n| d2 | R |\n|-|-|\n| 1 | Slip. [[#A]] |\n| 2 | *Safe*. [[#B]] |\n\n# B\n\n{Back. [[#A]]|On. [[#C]]}\n\n# C\n\n{Meeting}\n\n\
        # Meeting\n\n- A wolf: [[#D|run]]\n\n# D\n";
    let shown = played(&[("b.md", book)], "b.md", "1", &[1, 2, 2]);
    assert_eq!(shown, "A / Slip. / A / *Safe*. / B / On. / C / A wolf: run / (1 run) / D / The end.");
}

#[test]
fn play_that_cannot_go_on_is_an_error() {
    assert_eq!(page("# A\n\n- {if 1 > 2} [[#B|On]]\n\n# B\n", ""), "!no-way-on");
    assert_eq!(page("# A\n\n{n} [[#B]]\n\n# B\n\n{n := 1}", ""), "!unset");
    assert_eq!(page("# A\n\nOn. [[#Bee]]\n\n# B\n", ""), "A / On. / !dead-link");
    assert!(page("# A\n\n[[#B]]\n\n# B\n\n[[#A]]", "").ends_with("!limit"));
}

#[test]
fn a_shared_page_holds_only_what_play_can_reach() {
    let book = format!("{CRYPT}\n%% SECRET %% {{Mood}} [[#SECRET loot|loot]]\n\n## Plans\n\nSECRET {{Plot}} [[#Gate]]\n\n## Mood\n\n- grim\n\n## Plot\n\n- SECRET\n\n\
        ## SECRET loot\n\n| d1 | R |\n|-|-|\n| 1 | SECRET |\n").replace("hp: 4", "hp: 4\nvillain: SECRET");
    let mut engine = engine_with(&[("b.md", &book)]);
    engine.load_files(["b.md"]).unwrap();
    let page = engine.share("\"CONTENTS\"", &["b.md".into()], &[]).unwrap();
    assert!(page.html.contains("grim") && !page.html.contains("SECRET"), "{}", page.html);
    assert_eq!(page.lines(), ["b.md: Gate, Shed, Fight, Vault, Death, hp, mood"]);
}

#[test]
fn the_map_keeps_text_as_text() {
    let mut engine = engine_with(&[("b.md", &CRYPT.replace("Fight it", "Say \"a|b\" <c>"))]);
    let book = engine.book("b.md").unwrap().unwrap();
    let map = engine.export_mermaid(&book);
    for line in [
        "s0 -->|\"Say #34;a#124;b#34; #60;c#62;\"| s2",
        "s1 --> s0",
        "s3([\"Vault\"]):::win",
        "when0{{\"when hp #60;#61; 0\"}} -.-> s4",
    ] {
        assert!(map.contains(line), "{map}");
    }
}

#[test]
fn an_anchor_or_a_bold_number_does_for_a_heading() {
    for (text, shown) in [
        (
            "# Top\n[N](#n) or [S](#s).\n\n---\n<a name=\"n\"></a>\nCold.\n\n<a id=\"s\"></a>Warm.\n",
            "Top / N or S. / (1 N, 2 S) / Cold. / The end.",
        ),
        (
            "[N](#n) or [S](#south).\n\n<h2 id=\"n\">North</h2>\n\nCold.\n\n<h2>South</h2>\n\nWarm.\n",
            "N or S. / (1 N, 2 S) / North / Cold. / The end.",
        ),
        (
            "# Top\n\n**1**\n\nTurn to 2, or proceed to 3.\n\n**2**\n\nCold.\n\n**3**\n\nWarm.\n",
            "1 / Turn to 2, or proceed to 3. / (1 Turn to 2, 2 or proceed to 3) / 2 / Cold. / The end.",
        ),
    ] {
        assert_eq!(page(text, "1"), shown);
    }
    let within =
        "# A\n\n[On](#b)\n\n# B\n\nDark.\n\n<a id=\"ask\"></a>\nWell?\n\n- [Go](#c)\n- [Wait](#ask)\n\n# C\n";
    assert_eq!(page(within, "1 1"), "A / (1 On) / B / Dark. / Well? / (1 Go, 2 Wait) / C / The end.");
}

#[test]
fn a_name_in_double_brackets_is_a_heading_if_it_is_no_note() {
    const PAGE: &str = "# A\n\n- [[Hall]]\n- [[Pit|Jump]]\n\n# Hall {\"dim\": true}\n\nHere.\n\n# Pit\n";
    assert_eq!(page(PAGE, "1"), "A / (1 Hall, 2 Jump) / Hall / Here. / The end.");
    let files = [("b.md", PAGE), ("Hall.md", "There.")];
    assert_eq!(played(&files, "b.md", "1", &[]), "A / (1 Hall, 2 Jump) / There. / The end.");
}

#[test]
fn the_marks_of_callouts_tasks_and_html_are_not_read_out() {
    let text = "# A\n\n> [!note]- Hall\n> Dark.\n\n> [!TIP]\n> Run.\n\n<details><summary>Hint</summary>\n\nLeft.\n\n\
        </details>\n\n[^1]: By the way.\n\n- [ ] [[#B|Run]]\n- [ ] [[#B|Hide]]\n\n# B\n";
    assert_eq!(
        page(text, "1"),
        "A / Hall / Dark. / Run. / Hint / Left. / By the way. / (1 Run, 2 Hide) / B / The end."
    );
}

#[test]
fn a_draft_or_a_misspelt_link_does_not_move_the_start() {
    for (start, draft) in
        [("Go. [[hall|In]]", "Draft. [[start]]"), ("Go. [[hal|In]] [[out|Out]]", "Draft. [[hall]]")]
    {
        let files = [
            ("v/start.md", start),
            ("v/hall.md", "[[start|Back]] [[out|Out]]"),
            ("v/out.md", "Out."),
            ("v/draft.md", draft),
        ];
        assert!(played(&files, "v", "", &[]).starts_with("Go."), "{start}");
    }
}
