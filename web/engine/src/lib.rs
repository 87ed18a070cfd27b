//! The engine as a worker calls it: each request and reply is JSON. `web/src/engine/protocol.ts` has their types.

#[cfg(feature = "workbench")]
mod bench;
mod host;
mod markdown;
mod results;

use host::Screen;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tablescript::{Engine, Error, ErrorKind, Expression, MemoryLoader};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub struct Session {
    engine: Engine,
    files: MemoryLoader,
    screen: Screen,
    #[cfg(feature = "workbench")]
    bench: bench::Bench,
}

/// What to roll: an entry, or a table or function with what was typed for its parameters.
#[derive(Deserialize)]
struct Subject {
    entry: String,
    place: Option<(String, usize)>,
    #[serde(default)]
    arguments: Vec<String>,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Load {
        paths: Vec<String>,
        roll_dice: bool,
        follow: bool,
        seed: String,
    },
    Parameters {
        entries: Vec<String>,
    },
    Roll {
        subject: Subject,
        seed: Option<String>,
    },
    Run {
        path: String,
        seed: String,
        answers: Vec<String>,
    },
    Fill {
        path: String,
        seed: String,
    },
    #[cfg(feature = "workbench")]
    #[serde(untagged)]
    Bench(bench::Request),
}

impl Subject {
    /// What was typed in a field is a number or text, and never code.
    fn entry(&self) -> String {
        let literal = |typed: &String| match typed.trim().parse::<f64>() {
            Ok(number) if number.is_finite() => number.to_string(),
            _ if matches!(typed.as_str(), "true" | "false") => typed.clone(),
            _ => format!("{:?}", tablescript::Value::from(typed.as_str())),
        };
        let arguments: Vec<String> = self.arguments.iter().map(literal).collect();
        if arguments.is_empty() {
            self.entry.clone()
        } else {
            format!("{}({})", self.entry, arguments.join(", "))
        }
    }
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Session {
        let (mut engine, files, screen) = (Engine::new(), MemoryLoader::default(), Screen::default());
        engine.set_loader(files.clone());
        engine.set_host(screen.clone());
        engine.set_keeps_readings(true);
        Session {
            #[cfg(feature = "workbench")]
            bench: bench::Bench::new(files.clone()),
            engine,
            files,
            screen,
        }
    }

    /// Adds or replaces a file or, with no bytes, removes it.
    pub fn put(&mut self, path: &str, bytes: Option<Vec<u8>>) {
        self.files.put(path, bytes);
    }

    pub fn request(&mut self, request: &str) -> String {
        self.screen.begin(Vec::new());
        let reply = match serde_json::from_str(request).map(|request| self.answer(request)) {
            Ok(Ok(value)) => json!({ "value": value }),
            Ok(Err(error)) => json!({ "error": results::error(&error) }),
            Err(malformed) => json!({ "error": malformed.to_string() }),
        };
        reply.to_string()
    }
}

impl Default for Session {
    fn default() -> Session {
        Session::new()
    }
}

impl Session {
    fn answer(&mut self, request: Request) -> Result<Json, Error> {
        match request {
            Request::Load { paths, roll_dice, follow, seed } => {
                self.engine.set_seed(&seed);
                self.engine.set_roll_dice(roll_dice);
                self.engine.set_follow(follow);
                self.engine.load_files(paths)?;
                self.engine.refresh()?;
                Ok(self.warnings())
            }
            Request::Parameters { entries } => {
                Ok(entries.iter().map(|entry| results::parameters(&self.engine.parameters(entry))).collect())
            }
            Request::Roll { subject, seed } => {
                seed.inspect(|seed| self.engine.set_seed(seed));
                let value = self
                    .prepare(&subject)?
                    .and_then(|expression| self.engine.batch(&expression).next())
                    .transpose()?;
                Ok(self.shown(value, Vec::new()))
            }
            Request::Run { path, seed, answers } => {
                self.engine.set_seed(&seed);
                self.screen.begin(answers);
                let stopped = self.engine.run_file(path).err();
                let error = stopped
                    .filter(|error| !matches!(error.kind(), ErrorKind::InputEnded | ErrorKind::Exit(_)));
                Ok(self.screen.game(error.as_ref().map(results::error)))
            }
            Request::Fill { path, seed } => {
                self.engine.set_seed(&seed);
                let page = self.engine.fill(path)?;
                Ok(json!({ "markdown": page, "nodes": markdown::nodes(&page), "warnings": self.warnings() }))
            }
            #[cfg(feature = "workbench")]
            Request::Bench(request) => self.answer_bench(request),
        }
    }

    fn prepare(&mut self, subject: &Subject) -> Result<Option<Expression>, Error> {
        match subject.place.as_ref().filter(|_| subject.arguments.is_empty()) {
            Some((path, line)) => self
                .engine
                .table_at(path, *line)
                .and_then(|table| self.engine.prepare_table(&table))
                .map(Some),
            None => self.engine.prepare(&subject.entry()),
        }
    }

    fn shown(&mut self, value: Option<tablescript::Value>, parts: Vec<tablescript::Part>) -> Json {
        let printed = self.screen.printed();
        let value =
            value.filter(|value| printed.is_empty() || !matches!(value.view(), tablescript::View::Nothing));
        let lines = value.as_ref().map_or_else(Vec::new, results::lines);
        json!({ "lines": lines, "printed": printed, "parts": results::parts(&parts), "warnings": self.warnings() })
    }

    fn warnings(&mut self) -> Json {
        self.engine
            .take_warnings()
            .iter()
            .map(ToString::to_string)
            .chain(self.screen.take_warnings())
            .collect()
    }
}
