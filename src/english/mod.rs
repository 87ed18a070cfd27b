//! English for generated text: articles, plurals, pronouns, capitals, lists, numerals and line breaks.

mod article;
mod capitals;
mod layout;
mod nouns;
mod numerals;
mod plural;
mod pronouns;

pub use article::with_article;
pub use capitals::{capitalize, title};
pub use layout::{join_list, wrap};
#[cfg(feature = "generators")]
pub use nouns::irregular_nouns;
pub use numerals::{number_words, ordinal, roman, thousands};
pub use plural::plural;
pub use pronouns::{PRONOUNS, with_each_pronoun};

/// Whether `word`, in any case, is among the space-separated words of `list`.
fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry.eq_ignore_ascii_case(word))
}
