//! `--campaign`

use crate::playing::play::INN;
use crate::support::{Folder, assert_has, finish};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const FORMAT_1: &str = include_str!("../fixtures/campaign-1.md");
const REPL: &str = "repl inn.tbl --campaign c.md";

fn inn() -> Folder {
    Folder::new().with("inn.tbl", INN)
}

fn page(folder: &Folder) -> String {
    fs::read_to_string(folder.path("c.md")).unwrap()
}

fn log(folder: &Folder) -> Vec<String> {
    page(folder).lines().filter_map(|line| Some(line.strip_prefix("- ")?[6..].to_owned())).collect()
}

#[test]
fn format_1_opens_whole_and_is_edited_in_place() {
    let folder = inn().with("c.md", FORMAT_1);
    let out =
        folder.pipe("bob.pack[1][1] + hp\nmood\n:deal name\nhp := hp - 2", &format!("{REPL} --rolls=2,1"));
    assert_eq!(out.complains(0, &["0 left"]), "8\nwary\nBo\n");
    let expected = FORMAT_1.replace("hp := 7", "hp := 5").replace("campaign 1", "campaign 2");
    let expected = expected.replace("\"Cy\"\n", "\"Cy\"\nname: \"Bo\" from inn.tbl#name\n");
    assert!(page(&folder).starts_with(&expected), "{}", page(&folder));
    assert_eq!(log(&folder)[2..], ["*mood*: wary", "*deal name*: Bo", "*hp := hp - 2*: 5"]);
}

#[test]
fn a_page_that_cannot_be_read_is_left_alone() {
    for (old, new, parts) in [
        ("campaign 1", "campaign 3", ["c.md:5", "update"]),
        ("hp := 7;", "hp := 7 +;", ["c.md:11", "hp"]),
        ("hp := 7;", "bob := 7;", ["c.md:11", "twice"]),
        ("wary>>;\n```", "wary>>;", ["c.md:9", "never closed"]),
        ("\"Cy\"", "Cy", ["c.md:19", "dealt row"]),
        ("## Log", "```tablescript-kept\n```", ["c.md:22", "two"]),
    ] {
        let text = FORMAT_1.replace(old, new);
        let folder = inn().with("c.md", &text);
        assert_eq!(folder.pipe("d6", REPL).complains(1, &parts), "");
        assert_eq!(page(&folder), text);
    }
    inn().run("roll d6 --campaign inn.tbl").complains(2, &["Markdown page"]);
}

#[test]
fn rolled_names_are_kept_as_values_and_the_rest_as_typed() {
    let folder = inn();
    let entries = "hp := d12\nfull := 12\nhurt() :> full - hp\nwho() :> name()\nuses \"wilds.tbl\"";
    folder.pipe(entries, &format!("{REPL} --rolls=9")).prints("");
    assert_has(&page(&folder), &["hp := 9; // rolled from d12\nfull := 12;\nhurt() :> full - hp;\n"]);
    // Without its file, only `who` fails.
    folder.run("roll --campaign c.md 'hurt()' coin --rolls=1").prints("3\nheads\n");
    folder.run("roll --campaign c.md 'who()'").complains(1, &["c.md:", "name"]);
    folder.write("p.md", "Left: {hp}, {<\"a saw\", \"a mace\">}.\n");
    folder.run("fill p.md --campaign c.md").prints("Left: 9, a saw, a mace.\n");
    assert_eq!(log(&folder).last().unwrap(), "*fill p.md*: 9; a saw, a mace");
    folder.run("fill p.md --campaign c.md -o c.md").complains(1, &["replace the campaign"]);
}

#[test]
fn dice_written_by_hand_are_rolled_once() {
    let folder = inn()
        .with("c.md", &FORMAT_1.replace("hp := 7;", "hp := d100;").replace("wary>>;", "wary>> // no end"));
    folder.pipe("hp\nx := 1", &format!("{REPL} --rolls=42")).prints("42\n");
    folder.pipe("hp + x", REPL).prints("43\n");
}

#[test]
fn what_cannot_be_stored_is_refused_by_name() {
    let folder = inn().with("c.md", FORMAT_1);
    for entry in
        ["hp := (n := roll(d6); { # + n })", "hp := map({ # + 1 }, 1..)", "hp := times(400000, d100)"]
    {
        folder.pipe(entry, REPL).complains(1, &["`hp` cannot be kept"]);
        assert_eq!(page(&folder), FORMAT_1);
    }
}

#[test]
fn the_users_bytes_stay_in_any_encoding() {
    let utf16: Vec<u8> = "\u{feff}# Café\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for prose in
        [&b"# Caf\xe9\r\n\r\n```\nopen  fence"[..], b"\xef\xbb\xbf# A\rB\r", &utf16, b"## 2026\n- mine"]
    {
        let folder = inn();
        fs::write(folder.path("c.md"), prose).unwrap();
        folder.pipe("\"é\"\n:keep x\n1\n:deal name", REPL).complains(0, &[]);
        assert!(fs::read(folder.path("c.md")).unwrap().starts_with(prose), "{prose:?}");
        assert_eq!(folder.pipe("x\n:deal name", REPL).complains(0, &["1 left"]).lines().next(), Some("é"));
    }
}

#[test]
fn the_log_is_text_for_people_and_no_table() {
    let folder = inn().with("sky.md", "| d1 | Sky |\n|-|-|\n| 1 | Cold, **d1 x 5 <i>sleet</i>** <then> |\n");
    folder
        .pipe(
            "sky\n\"with {<\"a\", \"b\">}\"\nprint(\"x\\n# y\")\n2\n:undo",
            "repl sky.md --roll-dice --campaign c.md",
        )
        .output();
    assert_eq!(log(&folder)[0], "*sky*: Cold, **5 (d1 x 5) sleet** &lt;then&gt;");
    assert!(log(&folder)[1].ends_with(": with a, b") && log(&folder)[2].ends_with(": x<br>\\# y"));
    assert_eq!(log(&folder).len(), 3);
    assert!(!folder.run("list --all .").output().contains("c.md"));
    folder.run("roll d6 -n 250 --campaign c.md").output();
    assert_eq!(
        (log(&folder).len(), &*log(&folder)[3]),
        (104, "*d6*: 150 results that are not listed, and then")
    );
}

#[test]
fn editing_a_table_keeps_what_was_dealt() {
    let folder = inn().with("c.md", FORMAT_1);
    folder.write("inn.tbl", "table name :> <<Di Cy Ann>>");
    assert_eq!(folder.pipe(":deal name", REPL).complains(0, &["0 left"]), "Di\n");
    folder.run("roll --campaign c.md ':reshuffle name'").prints("");
    assert!(page(&folder).contains("```tablescript-dealt\n```"));
}

#[test]
fn an_edit_made_between_entries_is_used_and_kept() {
    let folder = inn().with("c.md", FORMAT_1);
    let mut child = folder.command(REPL).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |entries: &str| {
        writeln!(input, "{entries}").unwrap();
        output.next().unwrap().unwrap()
    };
    assert_eq!(ask("hp"), "7");
    folder.write("c.md", &(page(&folder).replace("hp := 7", "hp := 20") + "\nThey fled."));
    assert_eq!(ask("hp := hp + 1\nhp"), "21");
    fs::remove_file(folder.path("c.md")).unwrap();
    assert_eq!(ask("hp + 1"), "22");
    drop(input);
    assert!(child.wait().unwrap().success());
    assert_has(&page(&folder), &["hp := 21;", "\nThey fled.\n\n- ", "// he owes us"]);
}

#[test]
fn programs_that_race_lose_nothing() {
    let folder = Folder::new().with("inn.tbl", "table card :> 1..60");
    let outputs: Vec<String> = std::thread::scope(|threads| {
        let entries = "n := n + 1\n:deal card\n\"r\"\n".repeat(20);
        folder.pipe("n := 0", REPL).output();
        let runs = [(); 3].map(|()| {
            let (command, entries) = (folder.command(REPL), entries.clone());
            threads.spawn(move || finish(command, &entries).complains(0, &[]))
        });
        runs.map(|run| run.join().unwrap()).into()
    });
    let mut cards: Vec<u32> = outputs.concat().lines().filter_map(|line| line.parse().ok()).collect();
    cards.sort();
    assert_eq!(cards, (1..=60).collect::<Vec<u32>>());
    assert_eq!(log(&folder).len(), 180);
    folder.pipe("n", REPL).prints("60\n");
}

#[test]
fn a_kill_loses_at_most_one_entry() {
    let folder = inn().with("c.md", FORMAT_1);
    for round in 0..12 {
        let mut child = folder.command(REPL).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, mut output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        writeln!(input, "hp := hp + 1; hp").unwrap();
        let shown: u32 = output.next().unwrap().unwrap().parse().unwrap();
        input.write_all("hp := hp + 1\n".repeat(200).as_bytes()).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(round * 700));
        child.kill().unwrap();
        child.wait().unwrap();
        let logged: u32 = log(&folder).last().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
        let kept: u32 = folder.pipe("hp", REPL).output().trim().parse().unwrap();
        assert!(kept == logged && kept >= shown, "shown {shown}, logged {logged}, kept {kept}");
        assert!(page(&folder).starts_with("# The Marches\n\nWe meet on Fridays.\n"));
    }
}

#[test]
fn a_file_past_the_limit_is_refused_and_left_alone() {
    let folder = Folder::new().with("game.tbl", "input(\"?\")");
    for arguments in ["roll d6 --campaign huge.md", "run game.tbl --save huge.md", "fill huge.md"] {
        std::fs::File::create(folder.path("huge.md")).unwrap().set_len(257 << 20).unwrap();
        let refused = folder.run(arguments);
        assert!(refused.code == Some(1) && refused.err.contains("256 MiB"), "{arguments}: {refused:?}");
        assert_eq!(folder.path("huge.md").metadata().unwrap().len(), 257 << 20);
    }
}

#[test]
fn kept_dice_keep_their_number_and_can_be_rolled() {
    let folder = inn();
    let uses = r#""{axe.damage} {roll(axe.damage)} {bag[2]["a b"]} {roll(bag[2]["a b"])}""#;
    let entries =
        format!("axe := {{damage: d8 + 1}}\n<1, {{\"a b\": d6}}>\n:keep bag\naxe := 0\n:undo\n{uses}");
    let out = folder.pipe(&entries, &format!("{REPL} --rolls=4,3,7,6")).output();
    assert!(out.ends_with("5 8 3 6\n"), "{out}");
    assert_has(&page(&folder), &["axe := {damage: 5}; // rolled from damage: d8+1\n"]);
    folder.write("c.md", &page(&folder).replace("damage: 5}", "damage: 20}"));
    let entries = format!("axe := {{damage: axe.damage, name: \"Ivy\"}}\naxe := 1 div 0\n{uses}");
    assert_eq!(
        folder.pipe(&format!("{uses}\n{entries}"), &format!("{REPL} --rolls=1,2")).out.lines().next(),
        Some("20 2 3 2")
    );
    folder.run("roll --campaign c.md 'roll(axe.damage)' -n 2 --rolls=2,7").prints("3\n8\n");
    folder.pipe("axe := 3\nbag := 4", REPL).output();
    assert_has(&page(&folder), &["axe := 3;\nbag := 4;\n```"]);
}

#[test]
fn a_kept_value_is_the_same_next_time() {
    for value in [
        "1..3",
        "1..",
        "<1/3, -2/7, 0.5>",
        "[1, [2], 3..4]",
        "<| 1 | \"a\" |>",
        "\"a; // rolled from d6\"",
        "()",
    ] {
        let folder = inn();
        let shown = folder.pipe(&format!("{value}\n:keep x\nx\ny := 1"), REPL).output();
        assert_eq!(folder.pipe("x\nx", REPL).output(), shown, "{value}");
    }
}

#[test]
fn a_legacy_encoding_takes_any_letter() {
    let (folder, prose) = (inn().with("w.tbl", "table 龍 :> <<→ ←>>"), b"# Caf\xe9 \\u{2192} \\u{E9}\r\n");
    fs::write(folder.path("c.md"), prose).unwrap();
    let repl = "repl w.tbl --campaign c.md --rolls=1";
    folder.pipe("путь := \"é → \\\\→\"\ntable w :> <<ж>>\n:deal 龍\n\"ю\"\n:undo", repl).complains(0, &[]);
    let bytes = fs::read(folder.path("c.md")).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    assert!(
        bytes.starts_with(prose) && text.contains(": &#8594;\r\n") && !text.contains("&#1102;"),
        "{text}"
    );
    assert_eq!(folder.pipe("путь\nw\n:deal 龍", repl).complains(0, &["0 left"]), "é → \\→\nж\n←\n");
}

#[test]
fn what_is_only_quoted_is_the_users_text() {
    let blocks = "```tablescript-kept\nhp := 99;\n```\n```tablescript-dealt\nnonsense\n```\n";
    let mark = "<!-- tablescript campaign 9 -->\n";
    for prose in [
        format!("````text\n{mark}{blocks}````\n"),
        format!("~~~\n{mark}{blocks}~~~\n"),
        format!("Mine %%\n{mark}{blocks}%%\n"),
        format!("<!--\n{blocks}-->\n"),
        format!("---\nnote: |\n  {mark}---\n"),
        "%% left open\n".to_owned(),
        "````\nleft open\n".to_owned(),
    ] {
        let folder = inn().with("c.md", &prose);
        folder.pipe("hp := 7\nodd := \"%% -->\"\n:deal name", REPL).complains(0, &["2 left"]);
        assert!(page(&folder).starts_with(&prose), "{}", page(&folder));
        assert!(folder.pipe("hp\n:deal name", REPL).complains(0, &["1 left"]).starts_with("7\n"), "{prose}");
    }
}

#[test]
fn a_file_loaded_later_does_not_drop_what_is_kept() {
    let folder = inn().with("n.tbl", "gold := 0; purse() :> gold");
    let out = folder.pipe("gold := 50\n:load n.tbl\ngold + purse()", REPL);
    assert_eq!(out.complains(0, &["keeps its own `gold`"]), "100\n");
    folder.pipe("gold := 50\n:load n.tbl", "repl").complains(0, &["replaces the `gold`"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_is_refused_leaves_nothing_behind() {
    let folder = Folder::new();
    let mut command = std::process::Command::new("sh");
    command.args(["-c", "ulimit -f 1; exec \"$0\" repl --no-history", env!("CARGO_BIN_EXE_tablescript")]);
    command.current_dir(folder.path(""));
    finish(command, &format!("x := \"{}\"\n:save a.tbl", "a".repeat(5000))).complains(1, &["cannot write"]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1, "only the folder's own file");
}

#[test]
fn what_is_kept_wins_in_a_filled_page() {
    let code = "uses \"party.tbl\"; ns:shop := \"shop.tbl\"; gold := 0";
    let folder = inn()
        .with("party.tbl", "hp := 1")
        .with("shop.tbl", "gold := 3; price() :> gold")
        .with("n.md", &format!("```tablescript\n{code}\n```\n\n{{gold}} {{hp}} {{shop:price()}}\n"));
    folder.pipe("gold := 50\nhp := 9", REPL).output();
    assert_eq!(folder.run("fill n.md --campaign c.md").output().trim(), "50 9 3");
}

#[test]
fn a_kept_value_with_a_table_s_name_leaves_the_table_alone() {
    let folder = inn();
    folder.pipe("name := \"Zed\"\n", "repl --campaign c.md").output();
    let finished =
        folder.pipe("name\nbill().host\nmy-name := name\nmy-name\n", &format!("{REPL} --rolls=1,1,2"));
    assert_eq!(finished.out, "Ann\nBo\nZed\n");
    assert_has(&finished.err, &["`my-name := name`"]);
    assert_has(&page(&folder), &["\nname := \"Zed\";"]);
}
