//! What goes into a shared page. Every word that must stay out of one starts with `zz`.

use serde_json::{Value, json};
use tablescript::{Engine, MemoryLoader};

fn engine(files: impl Iterator<Item = (String, Vec<u8>)>, folder: &str) -> Engine {
    let (mut engine, mut loader) = (Engine::new(), MemoryLoader::default());
    files.for_each(|(path, bytes)| loader.put(format!("{folder}/{path}"), Some(bytes)));
    engine.set_loader(loader);
    engine.set_keeps_readings(true);
    engine.load_files([folder]).unwrap();
    engine
}

fn source(files: &[(&str, &str)]) -> Engine {
    engine(files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())), "home/ada")
}

fn share(files: &[(&str, &str)], entries: &[&str]) -> Result<Value, String> {
    let entries: Vec<String> = entries.iter().map(|entry| entry.to_string()).collect();
    let page = source(files).share("\"CONTENTS\"", &[format!("home/ada/{}", files[0].0).into()], &entries);
    let html = page.map_err(|error| error.to_string())?.html;
    assert!(
        !html.contains('<') && !html.contains("home/ada") && !html.to_lowercase().contains("zz"),
        "{html}"
    );
    Ok(serde_json::from_str(&html).unwrap())
}

/// Shares the first file, and checks that the page does just what the files do.
#[track_caller]
fn assert_same(files: &[(&str, &str)], entries: &[&str], run: impl Fn(&mut Engine, &str) -> String) {
    let page = share(files, entries).unwrap();
    let held = page["files"].as_object().unwrap().iter();
    let mut copy = engine(held.map(|(path, text)| (path.clone(), text.as_str().unwrap().into())), "home/ada");
    let mut whole = source(files);
    for seed in 0..20 {
        let [left, right] = [&mut copy, &mut whole].map(|engine| {
            engine.set_seed(&seed.to_string());
            run(engine, &format!("home/ada/{}", files[0].0))
        });
        assert_eq!(left, right);
    }
}

#[track_caller]
fn assert_rolls_same(files: &[(&str, &str)], entries: &[&str]) {
    let roll =
        |engine: &mut Engine, entry: &str| format!("{:?}", engine.eval(entry).unwrap().unwrap().reading());
    assert_same(files, entries, |engine, _| entries.iter().map(|entry| roll(engine, entry)).collect());
}

const NOTE: &str = r#"---
villain: zzduke
---
# Zzplot

The zzmayor did it. <!-- zzhtml -->

## Rumours

The zzlead-in says: roll 2d2 and use the lowest.

| Roll | Rumour |
|---|---|
| 1 | **Wolves** at {place} %%zzcomment%% [[Zzlair|the den]] |
| 2 | `dice: [[n#^kit]]` for {price()} ![[zzmap.png]] |

## Zzheading

Table: Place

| Weight | R |
|---|---|
| {2} | the [mill](zzlink.md) |
| 1.5 | the ford |

## Zzgear

- rope
- lamp
^kit

## Zztraitors

| d2 | Zzname |
|---|---|
| 1-2 | zzbob |

```
uses "zzother.tbl"; uses "lib.tbl";
// zzremark
price() :> d6 (* zzinner *) + base; // zzafter
zzunused := "zztext";
print("zzstatement")
```
"#;

#[test]
fn a_page_holds_only_what_its_rolls_can_reach() {
    let files =
        [("n.md", NOTE), ("lib.tbl", "<base, _spare> := <3, 4>; zzf() :> 1"), ("zzother.tbl", "zzx := 1")];
    assert_rolls_same(&files, &["rumours"]);
    assert_rolls_same(&files, &["Place", "data(place)"]);
}

#[test]
fn so_it_is_in_every_format() {
    let foundry = r#"[{"name": "Tide", "description": "zzabout", "formula": "1d3", "flags": {"zzflag": 1}, "results": [
        {"text": "<p>[[1d4]] wrecks</p><section class=\"secret\"><section>zza</section>zzb</section>!", "range": [1, 1]},
        {"type": 1, "text": "Fish", "documentCollection": "RollTable", "documentId": "f1", "range": [2, 2]}]},
      {"_id": "f1", "name": "Catch", "results": [{"text": "eel", "weight": 2}, {"text": "zzdrawn", "drawn": true}]},
      {"name": "Zztable", "formula": "1", "results": [{"text": "zzrow", "range": [1, 1]}]}]"#;
    let files = [
        ("f.json", foundry),
        ("cost.csv", "Zztitle;\n\nWeight;Cost\n1;0,5\n2;7\n"),
        (
            "w.xlsx",
            "\u{fdd3}Gems\nd2\td2\tR\n1\t1\tjet\n\t2\topal\n2\t-\tjade\n\u{fdd3}Zzsheet\nd1\tR\n1\tzzcell\n",
        ),
        ("t.txt", "d2 Hat\n1 cap\n2 hood\n\nd2 Zzcoat\n1 zzc\n2 zzd\n"),
    ];
    assert_rolls_same(&files, &["tide", "cost() * 2", "gems", "hat"]);
}

#[test]
fn a_handout_is_held_as_it_will_be_shown() {
    let page = "---\na: zzfront\n---\n# Inn %%zzc%%\n\n> ```\n> n := d6; zzv := \"zzw\"; print(\"```{n}\") // zzr\n> ```\n\n\
                {n} hear {talk}.\n\n1. Knock\n2. Wait\n\n## Zztalk\n\n**Talk**\n\n1. rain\n2. war\n\n## Zzspare\n\nRoll a d2:\n\n- zza\n- zzb\n";
    assert_same(&[("n.md", page)], &[], |engine, path| {
        engine.fill(path).unwrap().replace("---\na: zzfront\n---\n", "")
    });
}

#[test]
fn a_handout_keeps_its_last_line() {
    for end in ["A {sky}.", "A {sky}.\n\nRoll a d6:\n", "A {sky}.\n\n**Signed**\n", "A {sky}.\n\n## Notes\n"]
    {
        let page = format!("## Sky\n\n| d2 | R |\n|-|-|\n| 1 | rain |\n| 2 | sun |\n\n## Inn\n\n{end}");
        assert_same(&[("n.md", &page)], &[], |engine, path| engine.fill(path).unwrap());
    }
}

#[test]
fn a_game_brings_the_passages_that_it_can_name() {
    let prose = "## Gate\n\nA *{beast}* wants {toll}\\\nof [5_0 \\{coins\\}](zzlink).\n\n1. Pay\n   - now\n2. Run\n\n\
                 | Zzcolumn |\n|-|\n| zzcell |\n\n## Room 2\n\nDust.\n\n## Zznotes for the gate\n\nZzsolution.\n\n";
    for code in [
        r#"show() :> passage("Gate", {toll: d4}); print(show())"#,
        r#"text-of(at) :> passage(at, {toll: 2}); show() :> <text-of("gate"), text-of("Room {1 + 1}")>; print(show())"#,
    ] {
        let book = format!("{prose}```\n{code}\n```\n");
        let files = [("g.md", &*book), ("b.tbl", "table beast :> <<rat bat>>"), ("zzc.tbl", "zzc := 1")];
        assert_eq!(share(&files, &[]).unwrap()["purpose"], json!("game"));
        assert_same(&files, &[], |engine, _| engine.eval("show()").unwrap().unwrap().to_string());
    }
}

#[test]
fn what_cannot_be_shared_is_refused() {
    let vast = format!("table t :> <\"{}\">", "x".repeat(2_000_000));
    for (name, text, entries, why) in [
        ("a.tbl", "x := 1", &[][..], "no table"),
        ("a.tbl", "x := 1", &["y"], "unknown name"),
        ("a.tbl", &vast, &[], "limit of 2 MB"),
        ("a.md", "A {nosuch}.", &[], "unknown name `nosuch`"),
        ("a.md", "# A\n\n{nosuch}\n\n```\nprint(passage(\"A\"))\n```\n", &[], "unknown name `nosuch`"),
    ] {
        assert!(share(&[(name, text)], entries).unwrap_err().contains(why), "{text}");
    }
    let mut engine = source(&[("b.tbl", "")]);
    let mut loader = MemoryLoader::default();
    loader.put("g.tbl", Some(b"print(nosuch)".to_vec()));
    engine.set_loader(loader);
    assert!(engine.share("", &["g.tbl".into()], &[]).unwrap_err().to_string().contains("nosuch"));
}

#[test]
fn a_page_that_can_only_fail_is_refused_at_the_place_in_its_file() {
    let table = "Words.\n\n## Loot\n\n| d2 | R |\n|-|-|\n| 1-2 | {nosuch} |\n";
    for (name, text, entries, place) in [
        ("a.md", table, &[][..], "a.md:7:"),
        ("a.md", table, &["loot"], "a.md:7:"),
        ("a.md", &format!("{table}\n## Inn\n\nA {{loot}}."), &[], "a.md:7:"),
        ("a.md", "%% a\nb %%\n\nA {d6 / 0}.", &[], "a.md:4:"),
        ("a.md", "A\n\n{input(\"Who?\")}.", &[], "the input ended"),
        ("a.tbl", "// a\n\nprint(d6 / 0); input(\"?\")", &[], "a.tbl:3:"),
        ("a.tbl", "// a\n\nf() :> nosuch; input(\"?\"); print(f())", &[], "a.tbl:3:"),
        ("a.tbl", "// a\n\nf(x) :> nosuch;", &["f"], "a.tbl:3:"),
        ("a.tbl", "// a\n\nf() :> d6 / 0;", &["d6", "f"], "a.tbl:3:"),
    ] {
        let refusal = share(&[(name, text)], entries).expect_err(text);
        assert!(refusal.contains(place), "{text}: {refusal}");
    }
    for text in ["print(1 / (d2 - 1))", "print(1 / input(\"?\"))", "spin() :> spin(); spin()", "exit(1)"] {
        assert_eq!(share(&[("a.tbl", text)], &[]).unwrap()["purpose"], "game");
    }
}

#[test]
fn a_table_that_can_only_fail_is_left_out_and_named() {
    let note =
        "## Loot\n\n| d1 | R |\n|-|-|\n| 1 | {zzsuch} |\n\n## Sky\n\n| d1 | R |\n|-|-|\n| 1 | rain |\n";
    let items = &share(&[("a.md", note)], &[]).unwrap()["items"];
    assert_eq!((&items[0]["title"], &items[0]["line"], &items[1]), (&json!("Sky"), &json!(9), &Value::Null));
    let page = source(&[("a.md", note)]).share("", &["home/ada".into()], &[]).unwrap();
    assert_eq!(page.lines()[1], "(Loot has no button, since it can only fail: unknown name `zzsuch`)");
}

#[test]
fn a_table_whose_column_must_be_chosen_is_not_taken_to_fail() {
    let note = "## Street\n\n| Day (d2) | Night (d2) | R |\n|-|-|-|\n| 1 | 2 | cart |\n| 2 | 1 | thief |\n";
    for entries in [&[][..], &["street"]] {
        assert_eq!(share(&[("a.md", note)], entries).unwrap()["items"][0]["entry"], "street");
    }
}

#[test]
fn trying_a_page_leaves_the_next_roll_alone() {
    let rolled = |shares: bool| {
        let mut engine = source(&[("a.tbl", "print(d6 / 0)")]);
        engine.set_seed("7");
        assert!(!shares || engine.share("", &["home/ada/a.tbl".into()], &[]).is_err());
        engine.eval("d1000000").unwrap().unwrap().to_string()
    };
    assert_eq!(rolled(true), rolled(false));
}

#[test]
fn a_whole_note_has_its_heading_for_a_title() {
    let table = "\n\n## NPC Names\n\n| d1 | R |\n|-|-|\n| 1 | Ada |\n";
    for (heading, entries, title) in [
        ("# The Fens of McRae %%zzc%%", &[][..], "The Fens of McRae"),
        ("# Zzplot", &["npc-names"], "My NPCs"),
        ("# Zzone\n\n# Zztwo", &[], "My NPCs"),
    ] {
        let page = share(&[("my-NPCs.md", &format!("{heading}{table}"))], entries).unwrap();
        assert_eq!((&page["title"], &page["items"][0]["title"]), (&json!(title), &json!("NPC Names")));
    }
}

#[test]
fn other_generators_keep_their_state_and_their_secrets() {
    let main = "Use: sea\\fish.ipt\nDefine: d={1d6}\nTable: Main\n[!2 Fish >> implode] {d} {n}\nTable: Secret\nzzhush";
    let fish = "Set: n={1d9}\nTable: Fish\neel\n2:cod\nTable: Other\nzzdeep";
    assert_rolls_same(&[("t.ipt", main), ("Common/Sea/Fish.ipt", fish)], &["main"]);
    let grammar = r##"{"origin": "[p:#pet#]#p.a# #p.s#", "pet": ["cat", "owl"], "secret": "zzhush"}"##;
    assert_rolls_same(&[("g.json", grammar)], &["origin"]);
}
