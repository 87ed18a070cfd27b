//! What lasts from one entry to the next: campaigns, decks and moves.

mod campaigns;
mod decks;
pub mod play;
mod solo;
