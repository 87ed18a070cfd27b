//! The engine as a worker calls it. Each request and reply is JSON, of the types in `../protocol`.

// Outside a browser it is only tested, so that building the program does not wait for it.
#![cfg(any(target_family = "wasm", test))]

#[cfg(feature = "workbench")]
mod bench;
#[cfg(feature = "workbench")]
mod book;
#[cfg(feature = "workbench")]
mod chart;
mod game;
mod host;
mod markdown;
mod results;
#[cfg(feature = "workbench")]
mod settings;
#[cfg(feature = "workbench")]
mod standing;
mod subject;
#[cfg(test)]
mod tests;
#[cfg(feature = "workbench")]
mod turn;

use host::Screen;
use tablescript::{Engine, Error, MemoryLoader, SavedGame, Value, View};
use tablescript_web_protocol::{Reply, Request, Rolled};

/// Why a request failed, as the page will show it.
struct Refusal(String);

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal(results::error(&error))
    }
}

#[cfg_attr(target_family = "wasm", wasm_bindgen::prelude::wasm_bindgen)]
pub struct Session {
    engine: Engine,
    files: MemoryLoader,
    screen: Screen,
    /// The page's own settings, with which a new game begins.
    new_game: SavedGame,
    #[cfg(feature = "workbench")]
    bench: bench::Bench,
}

#[cfg_attr(target_family = "wasm", wasm_bindgen::prelude::wasm_bindgen)]
impl Session {
    pub fn start() -> Session {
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
            new_game: SavedGame::default(),
        }
    }

    /// Adds or replaces a file or, with no bytes, removes it.
    pub fn put(&mut self, path: &str, bytes: Option<Vec<u8>>) {
        self.files.put(path, bytes);
    }

    pub fn request(&mut self, request: &str) -> String {
        self.screen.begin(Vec::new());
        let reply = match serde_json::from_str(request) {
            Ok(request) => self.answer(request).unwrap_or_else(|Refusal(why)| Reply::Error(why)),
            Err(malformed) => Reply::Error(malformed.to_string()),
        };
        #[cfg(feature = "workbench")]
        self.engine.suppose(Vec::new());
        serde_json::to_string(&reply).expect("a reply has no map, so it can be written")
    }
}

impl Session {
    fn answer(&mut self, request: Request) -> Result<Reply, Refusal> {
        Ok(match request {
            Request::Load { paths, roll_dice, follow, seed } => {
                self.engine.set_seed(&seed);
                (self.new_game.roll_dice, self.new_game.follow) = (roll_dice, follow);
                self.apply_settings();
                self.engine.load_files(paths)?;
                self.engine.refresh()?;
                Reply::Load(self.warnings())
            }
            Request::Parameters { subjects } => Reply::Parameters(self.parameters(&subjects)),
            Request::Roll { subject, seed } => {
                seed.inspect(|seed| self.engine.set_seed(seed));
                let value = self
                    .prepare(&subject)?
                    .and_then(|expression| self.engine.batch(&expression).next())
                    .transpose()?;
                Reply::Roll(self.shown(value))
            }
            Request::Play { path, start, takes_back, answers } => {
                self.play(&path, start, takes_back, answers).map_or_else(Reply::Error, Reply::Play)
            }
            Request::Fill { path, seed } => {
                self.engine.set_seed(&seed);
                let markdown = self.engine.fill(path)?;
                Reply::Fill(markdown::filled(&markdown, self.warnings()))
            }
            #[cfg(feature = "workbench")]
            Request::Bench(request) => Reply::Bench(self.answer_bench(request)?),
        })
    }

    fn apply_settings(&mut self) {
        self.engine.set_roll_dice(self.new_game.roll_dice);
        self.engine.set_follow(self.new_game.follow);
        self.engine.set_arguments(Vec::new());
        self.engine.supply_rolls([]);
    }

    fn shown(&mut self, value: Option<Value>) -> Rolled {
        let printed = self.screen.printed();
        let value = value.filter(|value| printed.is_empty() || !matches!(value.view(), View::Nothing));
        let lines = value.as_ref().map_or_else(Vec::new, results::lines);
        Rolled { lines, printed, warnings: self.warnings() }
    }

    fn warnings(&mut self) -> Vec<String> {
        self.engine.take_warnings().iter().map(results::message).chain(self.screen.take_warnings()).collect()
    }
}
