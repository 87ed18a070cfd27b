use super::{CRYPT, engine_with};
use crate::support::assert_all;

/// Each fault's code and line, with its run of choices.
fn faults_in(files: &[(&str, &str)], path: &str) -> String {
    let brief = |fault: &tablescript::Message| {
        let run = fault
            .render(false)
            .lines()
            .find_map(|line| line.split_once("choose: "))
            .map(|(_, run)| format!(" after {run}"));
        format!("{} {}{}", fault.code, fault.line.unwrap(), run.unwrap_or_default())
    };
    engine_with(files).check([path]).iter().map(brief).collect::<Vec<String>>().join("; ")
}

#[test]
fn each_fault_comes_with_the_shortest_run_that_shows_it() {
    let with = |change: &str| {
        let (old, new) = change.split_once(" => ").unwrap();
        faults_in(&[("b.md", &CRYPT.replace(old, new))], "b.md")
    };
    assert_all(
        with,
        &[
            ("Gold => Silver", ""),
            ("key}\n\n[[#Gate]] => key}\n\n[[#Gat]]", "dead-link 16 after Search the shed"),
            ("Dark. => Dark.\n\n## Attic\n\n[[#Loft]]\n\n## Loft\n\nDust.", "unreached 32"),
            ("{gain brass key} => {gain bras key}", "never-gained 9"),
            ("{else} It claws => {else} {if brass key} It claws", "no-way-on 18 after Fight it"),
            ("key}\n\n[[#Gate]] => key}\n\n[[#Shed|Stay]]", "no-way-out 12 after Search the shed"),
            ("A key. => A key. {luck := 1}\n\n{if luck > 0} Lucky.", ""),
            ("It falls. => It falls {luck := 1}.", ""),
            ("Gold! => {if hp = 4} {loot := 1}\n\n{loot} gold!", "unset 28 after Fight it → Fight it"),
        ],
    );
    let unwinnable = "---\ngold: 1\n---\n# A\n\n- [[#B|On]]\n\n# B\n\n- {if gold > 1} [[#C|Pay]]\n- [[#D|Leave]]\n\n# C (win)\n\n# D\n";
    assert_eq!(faults_in(&[("b.md", unwinnable)], "b.md"), "unreached 13 after On");
}

#[test]
fn a_note_of_a_folder_is_checked_as_part_of_its_book() {
    let files = [
        ("b/start.md", "{foe := 2}\n\n- [[hall|Go in]]\n- [[out|Leave]] {gain fear}"),
        ("b/hall.md", "{foe} rats.\n\n- {if fear} [[out|Run]]\n- [[celar|Go down]]\n- [[start|Go back]]"),
        ("b/out.md", "# Out (win)"),
    ];
    for path in ["b", "b/hall.md"] {
        assert_eq!(faults_in(&files, path), "dead-link 4 after Go in");
    }
}

#[test]
fn notes_that_only_link_to_one_another_are_no_game() {
    let files = [
        ("v/Town.md", "The [[Inn]] is run by [[Ada]], who owes [[Nobody yet]].\n\n- [[Inn]]\n- [[Ada]]"),
        ("v/Inn.md", "See [[#Rooms]] and [[#Cellar]].\n\n## Rooms\n\nTwo.\n\n## Yard\n\n[[Town]]"),
        ("v/Ada.md", "`x += 1`\n\n[[Town]]"),
    ];
    assert_eq!(faults_in(&files, "v"), "");
}

#[test]
fn a_manual_that_links_to_a_book_is_no_game() {
    let guide = format!(
        "# Guide\n\n{}See [the crypt](crypt.md) and [terms](#terms).\n\n## Terms\n\nSome.\n\n## More\n\nMore.\n",
        "Words. ".repeat(200)
    );
    assert_eq!(
        faults_in(&[("v/guide.md", &guide), ("v/crypt.md", CRYPT), ("v/a.md", "[Guide](guide.md)")], "v"),
        ""
    );
}

#[test]
fn a_book_whose_links_name_headings_with_no_hash_is_checked() {
    let page = "# Gate\n\n- [[Vault|In]]\n- [[Shd|Aside]]\n\n# Vault (win)\n";
    assert_eq!(faults_in(&[("b.md", page)], "b.md"), "dead-link 4");
}

#[test]
fn the_faults_of_a_notes_neighbours_are_not_its_own() {
    let files = [
        ("inn.md", "---\nhour: 3\n---\n{if hour > 2} See [[Well]].\n"),
        ("other.md", "```tablescript\nbroken := (;\n```\n"),
    ];
    assert_eq!(faults_in(&files, "inn.md"), "");
    assert_eq!(faults_in(&files, "."), "unfinished 2");
}

#[test]
fn a_page_of_moves_with_a_clock_needs_no_link() {
    let page =
        "---\nflood: 0\n---\n## Wade\n\nYou wade. {flood += 1}\n\n## Tide\n\n{when flood >= 2} The sea.\n";
    for path in ["game.md", "."] {
        assert_eq!(faults_in(&[("game.md", page)], path), "");
        assert_eq!(faults_in(&[("game.md", &page.replace("You wade.", "{2d6 +}"))], path), "syntax 6");
    }
}
