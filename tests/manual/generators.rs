//! Each example that makes things keeps the promise at the top of its file.

use crate::folder::Folder;
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};

fn json_lines(command: &str) -> Vec<Json> {
    let output = Folder::new().output(&format!("tablescript {command} --format json"));
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The exact probability of each outcome, as a fraction.
fn odds(arguments: &str) -> BTreeMap<String, String> {
    let report = json_lines(&format!("odds {arguments}")).remove(0);
    assert_eq!(report["exact"], true);
    let text = |json: &Json| json.as_str().map_or(json.to_string(), str::to_owned);
    report["outcomes"].as_array().unwrap().iter().map(|one| (text(&one["value"]), text(&one["p"]))).collect()
}

#[test]
fn wisps_haunt_only_the_swamp_and_only_by_night() {
    let wisp = |place: &str| {
        odds(&format!("examples/encounters.tbl 'encounter({place})'")).remove("a will-o'-the-wisp")
    };
    assert_eq!(wisp(r#"23, "swamp""#).as_deref(), Some("4/15"));
    assert_eq!(wisp(r#"12, "swamp""#), None);
    assert_eq!(wisp(r#"23, "forest""#), None);
}

#[test]
fn an_impossible_hour_or_terrain_is_never_an_encounter() {
    let folder = Folder::new();
    for (place, complaint) in [(r#"25, "road""#, "from 0 to 23"), (r#"23, "swmap""#, "did you mean `swamp`?")]
    {
        let ran =
            folder.run(&format!("tablescript roll examples/encounters.tbl 'encounter({place})' -s 1"), "");
        assert!(!ran.succeeded && ran.output.contains(complaint), "{}", ran.output);
    }
}

/// The worth in silver of each line of a hoard, the total being the last.
fn hoard(folder: &Folder, level: u32, seed: u32) -> Vec<u64> {
    let listing = folder.output(&format!("tablescript run examples/treasure.tbl {level} --seed {seed}"));
    let worth = |line: &str| -> Option<u64> {
        let gold: f64 = line.strip_suffix(" gp")?.rsplit(' ').next()?.replace(',', "").parse().unwrap();
        Some((gold * 10.0).round() as u64)
    };
    listing.lines().filter_map(worth).collect()
}

#[test]
fn a_hoard_adds_up_and_grows_with_the_level() {
    let folder = Folder::new();
    for seed in 0..5 {
        let totals = [1, 8, 20].map(|level| {
            let mut lines = hoard(&folder, level, seed);
            let total = lines.pop().unwrap();
            assert!(lines.len() >= 4, "two kinds of coin, a gem and some jewellery");
            assert_eq!(lines.iter().sum::<u64>(), total);
            total
        });
        assert!(totals.is_sorted(), "{totals:?}");
    }
}

#[test]
fn magic_shifts_the_mix_of_characters() {
    let wizards = |magic: u32| odds(&format!("examples/characters.tbl 'calling({magic})'")).remove("wizard");
    assert_eq!([wizards(0), wizards(1), wizards(4)], [None, Some("2/23".into()), Some("4/7".into())]);
}

#[test]
fn a_wizards_best_score_is_intelligence() {
    let characters = json_lines("roll examples/characters.tbl 'character(4)' -n 100 --seed 1");
    let wizards: Vec<&Json> = characters.iter().filter(|one| one["calling"] == "wizard").collect();
    assert!(wizards.len() > 30);
    for wizard in wizards {
        let words = wizard["scores"].as_str().unwrap().split([' ', ',']);
        let scores: Vec<u32> = words.filter_map(|word| word.parse().ok()).collect();
        assert_eq!(scores.iter().max(), Some(&scores[3]), "{wizard}");
    }
}

#[test]
fn arms_keep_the_rule_of_tincture() {
    let is_metal = |word: &str| match word {
        "or" | "argent" => Some(true),
        "gules" | "azure" | "sable" | "vert" | "purpure" => Some(false),
        _ => None,
    };
    let mut layered = 0;
    for arms in json_lines("roll examples/heraldry.tbl arms -n 2000 --seed 1") {
        let blazon = arms.as_str().unwrap().to_lowercase();
        let (field, rest) = blazon.split_once(", ").unwrap();
        for phrase in rest.split(", ") {
            // In "on a fess or three keys sable", the keys lie on the fess. All else lies on the field.
            let mut ground = is_metal(field).unwrap();
            let tinctures: Vec<bool> = phrase.split(' ').filter_map(is_metal).collect();
            assert!(!tinctures.is_empty(), "{blazon}");
            for tincture in tinctures {
                assert_ne!(tincture, ground, "{blazon}");
                if phrase.starts_with("on ") {
                    (ground, layered) = (tincture, layered + 1);
                }
            }
        }
    }
    assert!(layered > 500);
}

#[test]
fn two_hundred_townsfolk_fill_a_spreadsheet() {
    let command = "tablescript roll examples/npcs.tbl npc -n 200 --unique=name --format csv --seed 1";
    let output = Folder::new().output(command);
    let mut sheet = csv::Reader::from_reader(output.as_bytes());
    assert_eq!(
        sheet.headers().unwrap(),
        vec!["name", "age", "trade", "look", "manner", "wants", "purse (sp)"]
    );
    let rows: Vec<csv::StringRecord> = sheet.records().map(Result::unwrap).collect();
    assert_eq!(rows.iter().map(|row| &row[0]).collect::<BTreeSet<&str>>().len(), 200);
    for row in &rows {
        assert!(row.iter().all(|cell| !cell.is_empty()), "{row:?}");
        assert!(&row[3] != "freckles" || row[1].parse::<u32>().unwrap() < 25, "{row:?}");
    }
}

#[test]
fn hexes_stay_the_same_while_days_differ() {
    let folder = Folder::new();
    let day =
        |seed: u32| folder.output(&format!("tablescript run examples/hexcrawl.tbl 0412 0707 -s {seed}"));
    let days: BTreeSet<String> = (0..10).map(day).collect();
    let hexes: BTreeSet<&str> =
        days.iter().flat_map(|day| day.lines()).filter(|line| line.contains("Hex ")).collect();
    assert!(days.len() > 5, "{days:#?}");
    assert_eq!(hexes.len(), 2, "{hexes:#?}");
}

#[test]
fn every_table_in_the_notebook_rolls_as_printed() {
    let tables = json_lines("list examples/notebook.md");
    let names: Vec<&str> = tables.iter().map(|table| table["name"].as_str().unwrap()).collect();
    assert_eq!(
        names,
        ["weather", "rumours", "inn-sign", "market-stalls", "in-the-street", "pockets", "catch-of-the-day"]
    );
    for (table, result, chance) in [
        ("weather", "Grey and dry", "4/9"),
        ("rumours", "The miller pays in coins that are always wet.", "1/8"),
        ("inn-sign", "World's End", "1/12"),
        ("market-stalls().wares", "Maps", "1/6"),
        (r#"in-the-street("night")"#, "A cutpurse", "1/3"),
        ("pockets", "7 copper pieces", "1/20"),
        ("catch-of-the-day", "Eel", "3/19"),
    ] {
        assert_eq!(odds(&format!("examples/notebook.md '{table}'"))[result], chance, "{table}");
    }
}
