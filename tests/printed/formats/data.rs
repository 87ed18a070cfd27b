//! Plain JSON and YAML.

use crate::support::{Document, assert_all, check, run_among};

fn json(text: &str) -> String {
    Document::file("t.json", text).summary()
}

/// The first message's line and text.
fn fault(name: &str, text: &str) -> String {
    let messages = check(name, text);
    messages.first().map(|first| format!("{}: {}", first.line.unwrap_or(0), first.text)).unwrap_or_default()
}

#[test]
fn rows_have_rolls_weights_or_neither() {
    assert_all(
        json,
        &[
            (r#"["a", "b"]"#, "a=1/2 b=1/2"),
            (r#"["1-3: a", "4: b"]"#, "a=3/4 b=1/4"),
            (r#"{"4": "b", "1-3": "a", "note": "x"}"#, "a=3/4 b=1/4"),
            (r#"{"0": "a", "1": "b", "2": "c"}"#, "a=1/3 b=1/3 c=1/3"),
            (r#"[{"roll": "01-75", "text": "a"}, {"roll": "76-00", "text": "b"}]"#, "a=3/4 b=1/4"),
            (r#"[{"range": [1, 3], "id": 7, "text": "a"}, {"range": [4, 4], "text": "b"}]"#, "a=3/4 b=1/4"),
            (r#"[{"roll": [1, 2, 3, 5], "text": "a"}, {"roll": [4, 6], "text": "b"}]"#, "a=2/3 b=1/3"),
            (r#"[{"Max": 3, "text": "a"}, {"Max": 4, "text": "b"}]"#, "a=3/4 b=1/4"),
            (r#"[{"d4": "1-3", "text": "a"}, {"d4": 4, "text": "b"}]"#, "a=3/4 b=1/4"),
            (r#"[{"weight": 3, "text": "a"}, "b"]"#, "a=3/4 b=1/4"),
            (r#"[{"chance": 0.75, "text": "a"}, {"chance": 0.25, "text": "b"}]"#, "a=3/4 b=1/4"),
            (r#"[{"min": 1.0, "max": 3.0, "t": "a"}, {"min": 4.0, "max": 4.0, "t": "b"}]"#, "a=3/4 b=1/4"),
            (r#"[{"min": "x", "max": 3, "t": "a"}, {"min": 4, "max": 4, "t": "b"}]"#, "!`x to 3`"),
            (r#"[[1, 3, "a"], [4, 4, "b"]]"#, "a=3/4 b=1/4"),
            (r#"{"weights": {"a": 3, "b": 1}}"#, "a=3/4 b=1/4"),
            (r#"[{"roll": 1, "t": "a"}, {"roll": "two", "t": "b"}, {"roll": 3, "t": "c"}]"#, "!`two`"),
        ],
    );
    assert_eq!(Document::file("t.yaml", "- 1-3: No\n- 4: Off\n").summary(), "No=3/4 Off=1/4");
    assert_eq!(Document::file("t.yaml", "birds: {a: 3, b: 1}").rows("birds"), "a=3/4 b=1/4");
}

#[test]
fn dice_are_heeded_or_refused() {
    assert_all(
        json,
        &[
            (r#"{"dice": "2d2", "items": ["a", "b", "c"]}"#, "a=1/4 b=1/2 c=1/4"),
            (r#"{"num_dice": 2, "die_size": 2, "table": {"2-3": "a", "4": "b"}}"#, "a=3/4 b=1/4"),
            (
                r#"{"dice": "2d2", "x": {"2-3": "a", "4": "b"}, "y": ["a", "b", "c"]}"#,
                "a=3/4 b=1/4 & a=1/4 b=1/2 c=1/4",
            ),
            (
                r#"{"name": "T", "die": "2d2", "results": [{"text": "a"}, {"text": "b"}, {"text": "c"}]}"#,
                "a=1/4 b=1/2 c=1/4",
            ),
            (r#"{"dice": "2d6", "items": ["a", "b"]}"#, "!does not fit `2d6`"),
            (r#"{"die": "d2", "rows": [{"range": {"elf": [1, 2]}, "t": "a"}]}"#, "!cannot be read as rolls"),
            (r#"{"dice": "cards", "items": ["a", "b"]}"#, "!cannot be read as dice"),
            (r#"{"dice": "2d6", "items": [{"weight": 2, "text": "a"}]}"#, "!both weights and the dice"),
        ],
    );
    assert!(
        fault("t.json", r#"{"dice": "2d6", "x": ["a", "b"], "y": ["c", "d"]}"#).contains("equally likely")
    );
}

#[test]
fn counts_are_not_taken_for_rolls() {
    let packs = r#"[{"name": "wolf", "min": 1, "max": 4}, {"name": "bat", "min": 2, "max": 8}]"#;
    assert_eq!(Document::file("t.json", packs).value("t[2].max"), "8");
    let weighted =
        r#"[{"name": "wolf", "min": 1, "max": 1, "weight": 3}, {"name": "bat", "min": 2, "max": 2}]"#;
    assert_eq!(Document::file("t.json", weighted).value("t[3].name"), "wolf");
}

#[test]
fn a_table_is_named_by_its_key_or_its_name() {
    let text = r#"{"elf": {"given": ["a", "b"]}, "orc": {"given": ["c", "d"]}, "tags": ["x", "y"],
        "tables": [{"id": "tide_7", "name": "Sea State", "entries": ["calm"]}]}"#;
    let mut document = Document::file("t.json", text);
    assert_eq!(document.names(), ["elf-given", "orc-given", "sea-state"]);
    assert_eq!(document.value("tide-7()"), "calm");
}

#[test]
fn a_table_inside_a_record_has_the_records_name() {
    let spells = r#"[{"name": "Jolt", "table": {"1-3": "a", "4": "b"}}, {"name": "Mend"}, {"name": "Hush"}]"#;
    assert_eq!(Document::file("t.json", spells).rows("jolt"), "a=3/4 b=1/4");
}

#[test]
fn a_named_files_table_wins_over_the_library() {
    let files = [("t.json", r#"{"last": ["Orr", "Orr"]}"#)];
    assert_eq!(run_among(&files, &["roll", "t.json", "length(times(2, last))"]).1, "2\n");
}

#[test]
fn a_row_may_roll_further() {
    let text = r#"{"first": ["{{ Last_Name }} has {2d1} <b>cats</b> {0}"], "Last_Name": ["Orr"], "lost": ["{{nobody}}"],
        "deep": {"1-4": {"1-2": "inner"}}}"#;
    let mut document = Document::file("t.json", text);
    assert_eq!(document.value("first()"), "Orr has 2 cats {0}");
    assert_eq!(document.value("deep()"), "inner");
    assert!(document.error("lost()").contains("unknown name `nobody`"));
}

#[test]
fn slips_of_syntax_are_borne_or_shown_at_their_place() {
    assert_eq!(json("// Birds\n[\"a\", /* two */ \"b // c\",]"), "a=1/2 b // c=1/2");
    assert_eq!(json("{birds: ['a', 'b']}"), "a=1/2 b=1/2");
    let merged =
        "_base: &base {weight: 3}\nbirds:\n  - {<<: *base, text: a}\n  - {<<: *base, text: b, weight: 1}\n";
    assert_eq!(Document::file("t.yml", merged).summary(), "a=3/4 b=1/4");
    assert!(fault("t.json", "[\n\"é\\n\",\n\"b\" \"c\"]").starts_with("3: this is not valid JSON"));
    assert!(fault("t.yaml", "a:\n  - b\n - c\n").starts_with("3: this is not valid YAML"));
    let late = "[{\"roll\": 1, \"t\": \"é\\u00e9\\\"\"},\n{\"roll\": 2, \"t\": -1.5e3},\n{\"roll\": \"x\", \"t\": null}]";
    assert!(fault("t.json", late).starts_with("3: `x` cannot be read"), "{}", fault("t.json", late));
}

#[test]
fn size_and_depth_have_limits() {
    let nested = |depth: usize| format!("{}\"a\"{}", r#"{"1-2": "#.repeat(depth), "}".repeat(depth));
    assert_eq!(Document::file("t.json", nested(100)).value("t()"), "a");
    assert!(fault("t.json", &nested(101)).contains("limit of 100 deep"));
    assert!(fault("t.json", &"[".repeat(100_000)).contains("limit of 100 deep"));
    assert!(fault("t.yaml", &"- ".repeat(100_000)).contains("limit of 100 deep"));
    let chain = |item: &dyn Fn(usize) -> String, count: usize| -> String {
        (1..count)
            .fold("k0: &k0 [x]\n".to_owned(), |text, n| format!("{text}k{n}: &k{n} [{}]\n", item(n - 1)))
    };
    assert!(fault("t.yaml", &chain(&|n| format!("*k{n}, ").repeat(9), 20)).contains("aliases repeat"));
    assert!(fault("t.yaml", &chain(&|n| format!("*k{n}"), 200)).contains("limit of 100 deep"));
    assert!(fault("t.yaml", "a: &a [*a]").contains("not valid YAML"));
    assert!(fault("t.json", &format!("[{}0]", "0,".repeat(10_000_000))).contains("10,000,000 values"));
    assert!(fault("t.json", &format!("[{}[]]", r#"["a"],"#.repeat(100_001))).contains("100,000 tables"));
}

#[test]
fn a_folder_keeps_its_meaning_beside_data() {
    let note = "## Fish\n\n| d1 | R |\n|---|---|\n| 1 | eel {length(<7>)} |\n\n## Birds\n\n- tern\n";
    let files = [
        ("v/n.md", note),
        ("v/sea.json", r#"{"fish": ["cod", "cod"], "birds": ["auk"], "length": ["x"], "meal": ["{fish}"]}"#),
        ("v/package.json", r#"{"workspaces": ["one", "two"]}"#),
        ("v/tsconfig.base.json", r#"{"lib": ["dom", "esnext"]}"#),
        ("v/ci.yml", "on: [push, fork]\njobs: {}\n"),
        ("v/goblin.json", r#"{"_id": "g", "system": {"languages": ["one", "two"]}}"#),
        ("v/language.json", r#"{"brackets": [["(", ")"], ["[", "]"]], "paths": ["a.js", "src/*"]}"#),
        ("v/broken.json", "{\"a\": ["),
    ];
    let roll = |name: &str| run_among(&files, &["roll", "v/", name]);
    for (name, result) in
        [("fish", "eel 1"), ("birds", "tern"), ("sea-fish", "cod"), ("meal", "cod"), ("length(<2, 3>)", "2")]
    {
        assert_eq!(roll(name), (0, format!("{result}\n"), String::new()));
    }
    let (_, listed, told) = run_among(&files, &["list", "--all", "v/"]);
    assert_eq!(told, "");
    assert!(
        listed
            .lines()
            .skip(1)
            .all(|line| !line.contains("v/") || line.contains("n.md") || line.contains("sea.json")),
        "{listed}"
    );
}

#[test]
fn the_fields_of_a_record_are_one_row() {
    let yaml = |text: &str| Document::file("t.yaml", text).summary();
    let spells = "Zap, 1d6=1/3 Hush=1/3 Burn, 2d4=1/3";
    assert_all(
        yaml,
        &[
            ("- [Zap, 1d6]\n- [Hush, '']\n- [Burn, 2d4]\n", spells),
            (
                "{dice: 2d2, rows: [[a, b, c, 1], [d, e, f, 2], [g, h, i, 3]]}",
                "a, b, c, 1=1/4 d, e, f, 2=1/2 g, h, i, 3=1/4",
            ),
            ("- A: [fire, 1d6]\n- B: [air, ~]\n- C: [ice, 2]\n", "A: fire, 1d6=1/3 B: air=1/3 C: ice, 2=1/3"),
            ("A: [x, 3, p]\nB: [y, 4, q]\nC: [z, 5, r]\n", "A: x, 3, p=1/3 B: y, 4, q=1/3 C: z, 5, r=1/3"),
            ("1-2: [x, 3]\n3: [y, 4]\n4: [z, 5]\n", "x, 3=1/2 y, 4=1/4 z, 5=1/4"),
            (
                "meta: {headers: [Name, Look, Rule]}\nmood:\n- A: [p, q]\n- B: [r, s]\n",
                "A: p, q=1/2 B: r, s=1/2",
            ),
            ("entries:\n- {name: Monk, note: poor, kit: [bowl, robe]}\n", "Monk | poor | bowl, robe=1"),
            // Tables are often of one length, and may have a row in common.
            (
                "- fen: [none, eel]\n- hill: [none, elk]\n- sea: [none, cod]\n",
                "none=1/2 eel=1/2 & none=1/2 elk=1/2 & none=1/2 cod=1/2",
            ),
            ("columns: [Name, Job]\nall: {name: [a, b], job: [c, d]}\n", "a=1/2 b=1/2 & c=1/2 d=1/2"),
        ],
    );
}

#[test]
fn the_lists_of_settings_and_of_a_tables_notes_are_not_listed() {
    let files = [
        ("v/lint.json", r#"{"strict": true, "rules": ["quotes", "semi", "eqeqeq"]}"#),
        ("v/build.yml", "steps:\n- make all --quiet\n- make test\nout: dist/app.js\n"),
        ("v/tool.json", r#"{"watch": false, "options": ["fast", "small"]}"#),
        ("v/colours.json", r#"{"captures": {"1": {"name": "sign.begin"}, "2": {"name": "sign.end"}}}"#),
        ("v/map.json", r#"{"rows": ["...##...", "..####.."]}"#),
        ("v/fog.json", r#"{"name": "Fog", "hidden": false, "rows": ["thin", "thick"], "notes": ["x", "y"]}"#),
        (
            "v/art.json",
            r#"[{"name": "Urn", "url": "https://example.org/urn", "rare": true}, {"name": "Rug"}]"#,
        ),
    ];
    let listed = run_among(&files, &["list", "v/"]).1;
    let names: Vec<&str> = listed.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["art", "fog"]);
    assert_eq!(run_among(&files, &["roll", "--rolls=2", "v/lint.json", "rules"]).1, "semi\n");
}
