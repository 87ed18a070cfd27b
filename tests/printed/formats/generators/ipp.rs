//! Inspiration Pad Pro.

use super::odds;
use crate::support::{Document, assert_all, check, run_among};

const TABLES: &str = "Table: Pet\ncat\nowl\n\nTable: Gem\n2:jet\nopal\n\nTable: Elf Names\nAel\n\n\
    Table: Size\nType: Dictionary\nDefault: big\nelf:slim\nhill dwarf:stout\n\n\
    Table: Arms\nRoll: 1d20\n1-3:club\n5-20:pike\n\nTable: Pair\n{$2} {$1}\n\nTable: Fresh\nShuffle: Gem\n\\z\n";

/// The odds of a first table with these lines.
fn first(lines: &str) -> String {
    odds(&mut Document::file("t.ipt", format!("Table: Main\n{lines}\n{TABLES}")), "main()")
}

#[test]
fn tables_are_weighted_or_looked_up() {
    assert_all(
        first,
        &[
            ("; note\n3:a // note\n# note\nb &\nc\nNote: d", "Note: d=1/5 a=3/5 b c=1/5"),
            ("Roll: 2d2\nDefault: calm\n2-3:a\n3:b", "a=3/4 calm=1/4"),
            ("1–50:a\n76-00:b", "=1/4 a=1/2 b=1/4"),
            ("Set: n={1d2}\nRoll: {$n}+1\n2:a{n}\n3:b", "a1=1/2 b=1/2"),
            ("Deck: persistent\na", "!not supported"),
        ],
    );
}

#[test]
fn calls_roll_pick_and_draw() {
    assert_all(
        first,
        &[
            ("[@2 PET >> sort >> implode \" & \" >> proper]", "Cat & Cat=1/4 Cat & Owl=1/2 Owl & Owl=1/4"),
            ("[@0 Pet][|a|b|]", "=1/3 a=1/3 b=1/3"),
            (
                "[#2 Gem] [#ELF Size] [#orc Size] [#\"hill dwarf\" Size] [#4 Arms]/[#9 Arms]",
                "opal slim big stout /pike=1",
            ),
            ("[#Pet]1\n[#Pet]2", "cat1=1/2 owl2=1/2"),
            ("[!3 Gem >> implode][!Gem]", "jet, opal=2/3 opal, jet=1/3"),
            ("[!x==2 Gem][@Fresh][!Gem]", "jet=2/3 opal=1/3"),
            ("Set: f=Elf\nSet: n=2\n[@{f} Names] [@{n} Elf Names]", "Ael AelAel=1"),
            ("Set: f=Orc\n[@{f} Names]", "!no table `Orc Names`"),
            ("[@Pair with [@Pair with a, b], c]{$1}", "c b a=1"),
            ("[@Pet >> reverse]", "!filter `reverse`"),
            ("[@Ghost]", "!ghost"),
        ],
    );
}

#[test]
fn text_has_sums_variables_conditions_and_escapes() {
    assert_all(
        first,
        &[
            ("{(1d2+1)*10} {2^3-7/2}", "20 4.5=1/2 30 4.5=1/2"),
            (
                "Set: a={1d2}\nDefine: b={1d2}\n{a}{$A}[when]{b}={b}[do]s[end]",
                "11=1/4 11s=1/4 22=1/4 22s=1/4",
            ),
            ("{n==2}{n=n+1}{{n}d1}{unset}", "33=1"),
            ("[when]10>9[do][when not]{x}[do]a[else]b[end][else]c[end]", "a=1"),
            ("\\a [@Pet]\\n\\[<b>x</b>&amp;<name>\\]", "a cat\n[x&<name>]=1/2 an owl\n[x&<name>]=1/2"),
            ("Set: x=big cat\n[when]{x} = \"big cat\"[do]a[end]", "a=1"),
            ("{max(1,2)}", "!function `max"),
            ("{date}", "!built-in variable"),
            ("[@Pet", "!never closed"),
            (&format!("{}{}", "[|".repeat(50), "]".repeat(50)), "!limit of 40"),
            (&format!("{{{}1{}}}", "(".repeat(50), ")".repeat(50)), "!limit of 40"),
        ],
    );
}

#[test]
fn each_roll_starts_afresh() {
    let mut file = Document::file(
        "t.rdm",
        "Prompt: Who {Al|Bo}\nSet: n=1\nTable: Main\n{prompt1}{n=n+1}[!Card]\nTable: Card\nace",
    );
    assert_eq!(file.value(r#""{main} {main}""#), "Al2ace Al2ace");
    assert_eq!(file.names(), ["main", "card"]);
}

#[test]
fn used_files_are_searched_for_and_share_the_roll() {
    let files = [
        ("mine/t.ipt", "Use: sea\\FISH.ipt\nTable: Main\n[!Fish][!Fish] [@{$bait}] {$n}\nTable: Other\nx"),
        ("Common/Sea/Fish.ipt", "Use: elsewhere\\bait.ipt\nSet: n={n+1}\nTable: Fish\neel"),
        ("Common/Bait.ipt", "Use: sea/fish.ipt\nSet: bait=Worm\nTable: Worm\nlug"),
    ];
    assert_eq!(run_among(&files, &["roll", "mine/t.ipt"]), (0, "eel lug 1\n".to_owned(), String::new()));
}

#[test]
fn a_text_file_is_told_by_its_commands() {
    assert_eq!(
        Document::file("t.txt", "Table: Main\nsalt [@Fish]\nTable: Fish\neel").value("main()"),
        "salt eel"
    );
}

#[test]
fn check_points_at_the_row() {
    let found = check("t.ipt", "Table: Main\n1-2:{abs(1)}\nlost\n3:[!Ghost]\nEndTable:\nSet: x=[@Wraith]");
    assert_eq!(found.iter().map(|fault| fault.line.unwrap()).collect::<Vec<_>>(), [2, 3, 4, 6]);
}

#[test]
fn a_shared_page_lists_only_the_authors_tables() {
    let (mut engine, mut loader) = (tablescript::Engine::new(), tablescript::MemoryLoader::default());
    loader.put("t.ipt", Some(b"Table: Main\n[!Gem]\nTable: Gem\njet\nopal".to_vec()));
    engine.set_loader(loader);
    engine.load_files(["t.ipt"]).unwrap();
    assert_eq!(engine.share("\"CONTENTS\"", &["t.ipt".into()], &[]).unwrap().lines(), ["t.ipt: main, gem"]);
}

#[test]
fn a_missing_file_is_an_error_only_where_it_is_needed() {
    let text = "Use: sea\\lost.ipt\nUse: bait.ipt\nSet: n=2\nTable: Fine\n{n} [!Worm]\nTable: Call\n[@Fish]\nTable: Held\n{$tide}";
    let files = [("t.ipt", text), ("bait.ipt", "Table: Worm\nlug")];
    assert_eq!(run_among(&files, &["roll", "t.ipt"]), (0, "2 lug\n".to_owned(), String::new()));
    for arguments in [&["roll", "t.ipt", "call"][..], &["roll", "t.ipt", "held"], &["check", "t.ipt"]] {
        let (status, out, told) = run_among(&files, arguments);
        assert!(status == 1 && (out + &told).contains("lost.ipt"), "{arguments:?}: {told}");
    }
    let (mut engine, mut loader) = (tablescript::Engine::new(), tablescript::MemoryLoader::default());
    files.iter().for_each(|(name, text)| loader.put(name, Some(text.as_bytes().to_vec())));
    engine.set_loader(loader);
    engine.load_files(["t.ipt"]).unwrap();
    let page = engine.share("\"CONTENTS\"", &["t.ipt".into()], &["fine".to_owned()]).unwrap();
    assert_eq!(page.lines(), ["bait.ipt: worm", "t.ipt: fine"]);
    let found = check("t.ipt", "Use: lost.ipt\nTable: Main\nx");
    assert_eq!(found.iter().map(|fault| &*fault.text).collect::<Vec<&str>>(), ["cannot find `lost.ipt`"]);
}
