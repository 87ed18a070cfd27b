//! A small language for random tables, dice and text games, with exact odds.
//!
//! An [`Engine`] holds definitions and rolls them. It never exits the process or touches the terminal,
//! and it reads no file until it is given a [`Loader`].
//!
//! ```
//! use tablescript::{Engine, OddsOptions};
//!
//! let mut engine = Engine::new();
//! engine.set_seed("hex 0412");
//! engine.load_source("night.tbl", r#"table beast(hour) :> ( (3) : "rat" (hour >= 20) : "owl" )"#)?;
//!
//! let beast = engine.call("beast", [22.into()])?;
//! assert!(matches!(beast.as_str(), Some("rat" | "owl")));
//!
//! let at_night = engine.prepare("beast(22)")?.expect("an expression");
//! let odds = engine.odds(&at_night, OddsOptions::default())?;
//! assert_eq!(odds.outcomes[1].value.as_str(), Some("owl"));
//! assert_eq!(odds.outcomes[1].probability.fraction(), "1/4");
//! # Ok::<(), tablescript::Error>(())
//! ```
#![warn(missing_docs)]
#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

// Each module imports only from those in the groups above it.
mod library;
mod source;
mod stack;

mod diagnostic;

mod chance;
mod number;
mod text;

mod dice;
mod english;

mod printed;
mod syntax;

mod formats;

mod code;

mod lower;
mod value;

mod eval;
mod workspace;

mod natives;
mod odds;

mod book;

mod check;

mod engine;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingPage;

pub use diagnostic::{Remedy, Severity};
pub use dice::DieAction;
pub use engine::{
    Advice, Batch, Book, BookOdds, BookOptions, CampaignEdit, Chance, Engine, Error, ErrorKind, Expression,
    Interrupter, Message, Method, Number, Odds, OddsOptions, Parameter, Part, Related, SavedGame, TableInfo,
    Value, View,
};
pub use engine::{BookMap, Draft, MapArrow, MapSection};
pub use engine::{Move, Setting, Tracker};
pub use engine::{analysis, editor, present, share};
pub use eval::{Change, Ending, Event, Host, Passage, Progress, Question, Run, Wants};
pub use formats::Format;
pub use source::{Decoded, Encoding};
pub use workspace::{FileLoader, Listing, Loader, MemoryLoader};
