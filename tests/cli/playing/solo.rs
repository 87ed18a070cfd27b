//! Playing alone: trackers, moves, kept parts and the journal.

use crate::support::{Folder, assert_has, squeezed};
use std::fs;

const SHEET: &str = "---
grit: 2
stress: 0
threads: [find the bell, pay Ada]
---
## Face danger

{r := d6 + grit}

{if r >= 6} You find {loot}.

{else} You falter. {stress += 1}

## Rest

The light goes.

- [[#Sleep|Sleep]]
- [[#Watch|Keep watch]] {stress += 4}

## Sleep

You dream.

## Watch

Nothing comes to the [[Old Well]].

## Bargain

{if d6 + charm >= 5} They agree.

{else} They laugh.

## Break

{when stress >= 9} You crack. {stress := 0}

## Climb

| 2d6 + grit | Result |
|---|---|
| 6 or less | You slip. {stress += 2} |
| 7+ | Up you go. |

## Loot

| d2 | Loot |
|---|---|
| 1 | 2d4 coins |
| 2 | a comb |
";
const REPL: &str = "repl n.md --campaign c.md";

fn sheet() -> Folder {
    Folder::new().with("n.md", SHEET)
}

fn log(folder: &Folder) -> Vec<String> {
    let page = fs::read_to_string(folder.path("c.md")).unwrap();
    page.lines()
        .filter_map(|line| {
            line.strip_prefix("- ")
                .map(|line| &line[6..])
                .or(line.strip_prefix("###").filter(|rest| rest.starts_with('#')))
        })
        .map(str::to_owned)
        .collect()
}

fn now(folder: &Folder, expression: &str) -> String {
    folder.run(&format!("roll n.md --campaign c.md '{expression}'")).complains(0, &[]).trim().to_owned()
}

#[test]
fn trackers_start_from_the_sheet_and_last_in_the_campaign() {
    let folder = sheet();
    let entries = "stress += 3\ngain rope\nchaos := 5\nchaos -= 1\nchaos -= 3\n:undo";
    folder.pipe(entries, REPL).complains(0, &[]);
    let status = folder.pipe(":status", REPL).complains(0, &[]);
    assert_has(&status, &["grit 2", "stress 3", "chaos 4", "rope", "find the bell, pay Ada"]);
    assert_eq!(fs::read_to_string(folder.path("n.md")).unwrap(), SHEET);
}

#[test]
fn a_list_of_threads_rolls_by_its_name() {
    let folder = sheet();
    assert_eq!(folder.pipe("threads", &format!("{REPL} --rolls=2")).complains(0, &[]), "pay Ada\n");
    folder.pipe("foes := <\"wolf\">\nfoes += \"bear\"", REPL).complains(0, &[]);
    assert_eq!(folder.pipe("foes", &format!("{REPL} --rolls=2")).complains(0, &[]), "bear\n");
    let plain = Folder::new().pipe("ages := <7, 9>\nages\nAges", "repl --rolls=2");
    assert_eq!(plain.complains(0, &[]), "<7, 9>\n9\n");
}

#[test]
fn a_move_is_one_entry() {
    let folder = sheet();
    let out = folder.pipe("Rest\nwatch\nFace danger\n:undo", &format!("{REPL} --rolls=1")).complains(0, &[]);
    assert_has(&out, &["The light goes.", "Nothing comes", "You falter."]);
    assert!(!out.contains("dream") && !out.contains("You find"), "{out}");
    assert_eq!(
        log(&folder),
        ["*Rest*: The light goes. → Keep watch. Nothing comes to the [[Old Well]]. (stress 0 → 4)"]
    );
    assert_eq!(now(&folder, "stress"), "4");
    folder.pipe("Rest\n2\n:undo", REPL).complains(0, &[]);
    assert_eq!(now(&folder, "stress"), "4");
}

#[test]
fn a_move_that_is_broken_off_changes_nothing() {
    let folder = sheet().with("m.md", "## Haggle\n\n{stress += 1}\n\n- [[#Yes|Agree]]\n- [[#No|Refuse]]\n\n## Yes\n\nDone.\n\n## No\n\nGone.\n");
    assert_ne!(folder.pipe("Haggle", "repl n.md m.md --campaign c.md").code, Some(0));
    assert_eq!(now(&folder, "stress"), "0");
}

#[test]
fn a_move_asks_for_a_name_that_it_lacks() {
    let out = sheet().pipe("Bargain\n3\nBargain\n0", "repl n.md --rolls=2,2").complains(0, &[]);
    assert_has(&out, &["charm", "They agree.", "They laugh."]);
    sheet().run("roll n.md bargain").complains(1, &["charm"]);
}

#[test]
fn a_clock_strikes_when_an_entry_fills_it() {
    let folder = sheet();
    assert!(!folder.pipe("stress += 8", REPL).complains(0, &[]).contains("crack"));
    assert_has(
        &folder.pipe("climb", &format!("{REPL} --rolls=1,1")).complains(0, &[]),
        &["You slip.", "You crack."],
    );
    assert_eq!(now(&folder, "stress"), "0");
}

#[test]
fn the_odds_of_a_move_take_the_campaign_and_leave_it() {
    let folder = sheet();
    folder.pipe("grit += 2", REPL).complains(0, &[]);
    let before = fs::read(folder.path("c.md")).unwrap();
    let odds =
        |more: &str| squeezed(&folder.run(&format!("odds n.md face-danger {more}")).output())[2..].to_vec();
    assert_eq!(odds("--rows --campaign c.md"), ["You find {loot}. 83.33% 5/6", "You falter. 16.67% 1/6"]);
    assert_eq!(
        odds(""),
        ["You falter. 50.00% 1/2", "You find 2d4 coins. 25.00% 1/4", "You find a comb. 25.00% 1/4"]
    );
    assert_eq!(fs::read(folder.path("c.md")).unwrap(), before);
    folder.run("odds n.md face-danger --campaign none.md").complains(1, &["none.md"]);
    assert!(!folder.path("none.md").exists());
}

#[test]
fn a_modifier_shows_as_written_and_counts() {
    let folder = Folder::new().with("b.md", "## Bonus\n\n| d2 | R |\n|---|---|\n| 1 | +20 |\n| 2 | −1 |\n");
    folder
        .run("roll b.md bonus bonus 'bonus() + 1' 'bonus() * 3' 'bonus() > 19' --rolls=1,2,1,2,1")
        .prints("+20\n−1\n21\n-3\ntrue\n");
}

#[test]
fn follow_carries_out_the_last_result_alone() {
    let folder = sheet();
    let out = folder.pipe("loot\n:follow\nloot", "repl n.md --rolls=1,3,4,1").complains(0, &[]);
    assert_eq!(out, "2d4 coins\n7 coins\n2d4 coins\n");
    folder.pipe("loot\n:follow", "repl n.md --rolls=2").complains(1, &["no dice or directions"]);
}

#[test]
fn the_odds_of_rolling_twice_are_counted() {
    let folder = Folder::new()
        .with("s.md", "## Sky\n\n| d6 | R |\n|---|---|\n| 1-3 | sun |\n| 4-5 | rain |\n| 6 | Roll twice |\n");
    let odds = &folder.run("odds s.md sky --follow --format json").json()[0];
    assert_eq!((&odds["outcomes"][0]["p"], &odds["outcomes"][1]["p"]), (&"1/2".into(), &"1/3".into()));
    assert!(odds["exact"] == true && odds["remainder"] != "0", "{}", odds["remainder"]);
}

#[test]
fn a_kept_value_has_its_parts_next_week() {
    let tables = "table name :> <<Ada Bo>>; table quirk :> <<hums winks>>;\nnpc() :> (q := quirk(); {name: name(), quirk: q, sign: upper(q)})";
    let folder = Folder::new().with("n.md", "").with("t.tbl", tables);
    let repl = "repl t.tbl --campaign c.md";
    folder.pipe("npc\n:keep bob", &format!("{repl} --rolls=1,2")).complains(0, &[]);
    folder.pipe(":reroll bob.quirk", &format!("{repl} --rolls=2")).complains(0, &[]);
    assert_eq!(now(&folder, "\"{bob.name} {bob.quirk} {bob.sign}\""), "Bo winks WINKS");

    folder.write("t.tbl", &tables.replace("Ada Bo", "Ada Cy"));
    folder.pipe(":reroll bob.quirk", repl).complains(1, &["left as it is"]);
    assert_eq!(now(&folder, "\"{bob.name} {bob.quirk}\""), "Bo winks");
}

#[test]
fn the_log_reads_as_a_story() {
    let folder = sheet();
    let entries = ":scene Midnight\n:note I wait {1 + 1} hours by the [[Old Well]].\nclimb\nstress += 1\n:note Never mind.\n:undo";
    folder.pipe(entries, &format!("{REPL} --rolls=1,2")).complains(0, &[]);
    let story = [
        "# Midnight",
        "I wait 2 hours by the [[Old Well]].",
        "*climb*: You slip. (+2 for grit, stress 0 → 2)",
        "stress 2 → 3",
    ];
    assert_eq!(log(&folder), story);
}

#[test]
fn a_note_cannot_hide_or_break_the_campaign() {
    let folder = sheet();
    folder
        .pipe(":scene 100%% <!-- sure\n:note ```tablescript-kept\n:note %% <!--\nstress += 1", REPL)
        .complains(0, &[]);
    folder.pipe("stress += 1", REPL).complains(0, &[]);
    assert_eq!(now(&folder, "stress"), "2");
}

#[test]
fn a_move_ends_where_none_of_its_links_applies() {
    let page = "## Strike\n\n{if d6 > 3} A hit.\n\n{else} A miss. [[#Price]]\n\n## Price\n\nIt hurts. {stress += 1}\n";
    let folder = sheet().with("m.md", page);
    folder.pipe("Strike\nStrike", "repl n.md m.md --campaign c.md --rolls=6,1").complains(0, &[]);
    assert_eq!(log(&folder), ["*Strike*: A hit.", "*Strike*: A miss. It hurts. (stress 0 → 1)"]);
    folder.write("m.md", &format!("---\nstress: 0\n---\n{page}"));
    folder.run("check --strict m.md").complains(0, &[]);
}

#[test]
fn a_header_says_so_when_its_name_has_no_value() {
    let folder = sheet().with("n.md", &SHEET.replace("grit: 2\n", ""));
    folder.pipe("climb", &format!("{REPL} --rolls=6,6")).complains(0, &[]);
    assert_eq!(log(&folder), ["*climb*: Up you go. (+0 for grit)"]);
}

#[test]
fn a_change_leaves_no_space_and_is_no_batch() {
    let out = sheet().run("roll n.md '\"[{climb}]\"' --rolls=1,1").complains(0, &["stress 0 → 2"]);
    assert_eq!(out, "[You slip.]\n");
    sheet().run("roll n.md 'stress += 1' -n 2").complains(1, &["starts afresh"]);
}
