//! What the fuzz targets share.

use std::io;
use std::path::Path;
use tablescript::analysis::Analyzer;
use tablescript::{Engine, Loader, MemoryLoader, OddsOptions, SavedGame};

const MOST_STEPS: u64 = 20_000;

/// Gives the same bytes for every file.
struct Bytes(Vec<u8>);

impl Loader for Bytes {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        if path.file_stem().is_some_and(|stem| stem == "input") {
            Ok(self.0.clone())
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    }
}

/// An engine with a fixed seed and a step limit, to which any file called `input` holds `bytes`.
pub fn engine(bytes: &[u8]) -> Engine {
    let mut engine = Engine::new();
    engine.set_seed("fuzz");
    engine.set_max_steps(Some(MOST_STEPS));
    engine.set_loader(Bytes(bytes.to_vec()));
    engine
}

/// Checks a document, then lists, rolls and counts its tables.
pub fn use_document(name: &str, bytes: &[u8]) {
    engine(bytes).check([name]);
    let mut engine: Engine = engine(bytes);
    engine.set_roll_dice(bytes.len().is_multiple_of(2));
    engine.set_tracing(true);
    if engine.load_files([name]).is_err() {
        return;
    }
    for table in engine.tables().iter().take(4) {
        let expression = engine.prepare_table(table).expect("a listed table is loaded");
        engine.batch(&expression).take(3).for_each(drop);
        let _ = engine.odds(&expression, OddsOptions::default());
        let _ = engine.eval(&format!("data({})", table.name));
        let _ = engine.table_at(name, table.line);
        let _ = engine.export_foundry_linked(&expression, "exported");
    }
}

pub fn use_foundry(bytes: &[u8]) {
    use_document(
        if bytes.starts_with(b"{") || bytes.starts_with(b"[") { "input.json" } else { "input.yml" },
        bytes,
    );
}

/// Each line is a rule, so that the fuzzer need not find JSON first.
pub fn use_tracery(bytes: &[u8]) {
    let text =
        String::from_utf8_lossy(bytes).replace(|letter: char| letter.is_control() && letter != '\n', " ");
    let quoted = |rule: &str| rule.replace('\\', "\\\\").replace('"', "\\\"");
    let rules = ["origin", "a", "b"].iter().zip(text.lines());
    let rules: Vec<String> =
        rules.map(|(key, rule)| format!("\"{key}\": [\"{}\", \"x\"]", quoted(rule))).collect();
    use_document("input.json", format!("{{{}}}", rules.join(",")).as_bytes());
}

/// The library takes a workbook as the text that it becomes, in which this mark starts each sheet.
pub fn use_sheets(bytes: &[u8]) {
    use_document("input.xlsx", &["\u{fdd3}".as_bytes(), bytes].concat());
}

/// Up to three notes, parted by form feeds.
fn vault(bytes: &[u8]) -> MemoryLoader {
    let mut notes = MemoryLoader::default();
    for (name, text) in ["v/a.md", "v/b.md", "v/in/c.md"].into_iter().zip(bytes.split(|&byte| byte == 12)) {
        notes.put(name, Some(text.to_vec()));
    }
    notes
}

pub fn use_vault(bytes: &[u8]) {
    let mut engine = engine(&[]);
    engine.set_loader(vault(bytes));
    engine.set_follow(bytes.len().is_multiple_of(2));
    if engine.load_files(["v"]).is_ok() {
        for table in engine.tables().iter().take(3) {
            let expression = engine.prepare_table(table).expect("a listed table is loaded");
            let _ = engine.play_prepared(&expression);
            let _ = engine.deal(&expression);
        }
        let _ = engine.fill("v/a.md");
    }
}

/// Whatever is written to a campaign must read back.
pub fn use_campaign(bytes: &[u8]) {
    let (mut playing, mut written) = (engine(&[]), None);
    if playing.read_campaign("campaign.md", String::from_utf8_lossy(bytes).into()).is_err() {
        return;
    }
    for entry in ["hp := 3", "table mood :> <<calm wary>>", "bob", "mood"] {
        let _ = playing.play(entry);
    }
    if let Ok(Some(mood)) = playing.prepare("mood") {
        let _ = playing.deal(&mood);
    }
    let _ =
        playing.write_campaign("2026-03-14", "19:04", |edit| written.replace(edit.text.to_owned()).is_none());
    if let Some(text) = written {
        let mut later = engine(&[]);
        later.read_campaign("campaign.md", text).expect("it reads back");
        assert_eq!(later.eval("hp").expect("it was kept").expect("a value").to_string(), "3");
    }
}

pub fn use_saved_game(bytes: &[u8]) {
    if let Ok(game) = SavedGame::read("save.txt", &String::from_utf8_lossy(bytes)) {
        let again = SavedGame::read("save.txt", &game.to_string()).expect("it reads back");
        assert_eq!(again.to_string(), game.to_string());
        let script = br#"print(d6, input("Gold?"), choose("Way?", <<north south>>), confirm("Sure?"), args)"#;
        let _ = engine(script).run_game("input.tbl", game, |_| Ok(()));
    }
}

pub fn use_in_editor(bytes: &[u8]) {
    let mut analyzer = Analyzer::new(vault(bytes));
    let Ok(analysis) = analyzer.add_folder("v").and_then(|()| analyzer.analyze("v/a.md")) else { return };
    let text = analysis.text;
    assert!(analyzer.tokens("v/a.md").unwrap().into_iter().all(|(bytes, _)| text.get(bytes).is_some()));
    let _ = (analyzer.rows("v/a.md", 0..text.len()), analyzer.rollable("v/a.md"), analyzer.symbols("v/a.md"));
    for offset in (1..=4).map(|quarter| text.floor_char_boundary(text.len() * quarter / 4)) {
        let _ = (analyzer.about("v/a.md", offset), analyzer.completions("v/a.md", offset, 10));
        let _ = analyzer.references("v/a.md", offset, true);
    }
}
