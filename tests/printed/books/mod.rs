//! Trackers and gamebooks.

mod check;
mod drafts;
mod play;
mod solver;
mod trackers;

use tablescript::{BookOdds, BookOptions, Engine, MemoryLoader, Odds};

const CRYPT: &str = "---\nhp: 4\n---\n# Gate\n\nYou have {hp} health.\n\n- {once} [[#Shed|Search the shed]]\n\
    - {if brass key} [[#Vault|Unlock the door]]\n- [Fight it](#fight)\n\n## Shed\n\nA key. {gain brass key}\n\n[[#Gate]]\n\n\
    ## Fight\n\n{if d6 >= 4} It falls. [[#Vault]]\n\n{else} It claws you. {hp -= d4} [[#Gate]]\n\n## Vault (win)\n\nGold!\n\n\
    ## Death (lose)\n\n{when hp <= 0} Dark.\n";

fn engine_with(files: &[(&str, &str)]) -> Engine {
    let (mut engine, mut loader) = (Engine::new(), MemoryLoader::default());
    files.iter().for_each(|(path, text)| loader.put(path, Some(text.as_bytes().to_vec())));
    engine.set_loader(loader);
    engine.set_seed("1");
    engine
}

fn solve(page: &str, options: &BookOptions) -> BookOdds {
    let mut engine = engine_with(&[("b.md", page)]);
    let book = engine.book("b.md").unwrap().expect(page);
    engine.book_odds(&book, options).unwrap()
}

/// In the order of their text.
fn listed(odds: &Odds) -> String {
    let mut found: Vec<String> =
        odds.outcomes.iter().map(|one| format!("{}={}", one.value, one.probability.fraction())).collect();
    found.sort();
    found
        .extend(odds.failures.iter().map(|(error, chance)| format!("!{}={}", error.code, chance.fraction())));
    found.join("; ")
}
