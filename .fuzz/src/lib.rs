//! What the fuzz targets share.

use std::io;
use std::path::Path;
use tablescript::{Engine, Loader, OddsOptions};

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
    }
}
