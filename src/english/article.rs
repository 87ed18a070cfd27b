//! "A" or "an", by the sound that starts the text.

use super::capitals::is_initialism;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Beginnings that sound unlike their first letter. `in_definite` knows only whole words.
const VOWEL_SOUNDS: &str = "heir honest honor honour hour ygg ytt yv unid unign unill unim unin uniron \
    uniss unitem oner oneir euler";
const CONSONANT_SOUNDS: &str = "eu ewe onesie oneself oneness onetime ouija ubiq ufo ukul unanim unary uni \
    unidim unidir uran ure uri uro usa use usi usu ute uti uto uv";

fn longest_prefix(list: &str, word: &str) -> usize {
    list.split_ascii_whitespace().filter(|prefix| word.starts_with(prefix)).map(str::len).max().unwrap_or(0)
}

/// Eight, eighty, eleven and eighteen start with vowels, and so do their thousands and millions.
fn number_takes_an(text: &str) -> bool {
    let digits: usize = text.bytes().take_while(u8::is_ascii_digit).count();
    text.starts_with('8') || (digits % 3 == 2 && (text.starts_with("11") || text.starts_with("18")))
}

fn word_takes_an(word: &str) -> bool {
    if word.chars().count() == 1 || is_initialism(word) {
        return word.starts_with(|letter: char| "AEFHILMNORSX".contains(letter.to_ascii_uppercase()));
    }
    let word: String = word.to_lowercase();
    if matches!(word.as_str(), "hors" | "hp" | "mp" | "sp" | "xp") {
        return true;
    }
    // Only these letters have both kinds of sound, and the lists are slow to search.
    if !word.starts_with(['e', 'h', 'o', 'u', 'y']) {
        return word.starts_with(['a', 'i', 'æ', 'œ', 'ø']);
    }
    match (longest_prefix(VOWEL_SOUNDS, &word), longest_prefix(CONSONANT_SOUNDS, &word)) {
        (0, 0) => in_definite::is_an(&word) == in_definite::Is::An,
        (vowel, consonant) => vowel > consonant,
    }
}

fn takes_an(text: &str) -> bool {
    let Some(start) = text.find(char::is_alphanumeric) else { return false };
    let (before, text) = text.split_at(start);
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        // A sign or a point is spoken first: "a plus eight sword".
        return !before.ends_with(['+', '-', '−', '.', '#']) && number_takes_an(text);
    }
    // A word of plain letters has no accents to take off.
    let (plain, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    if rest.bytes().next().is_none_or(|next| next.is_ascii()) {
        return word_takes_an(plain);
    }
    let unaccented = text.nfd().filter(|&mark| !is_combining_mark(mark));
    let word: String = unaccented.take_while(|letter| letter.is_alphabetic()).collect();
    !word.is_empty() && word_takes_an(&word)
}

/// The article is always in lower case.
pub fn with_article(text: &str) -> String {
    let text = text.trim_start();
    let starts_with =
        |article: &&str| text.get(..article.len()).is_some_and(|start| start.eq_ignore_ascii_case(article));
    if ["a ", "an ", "the "].iter().any(starts_with) {
        return text.to_owned();
    }
    [if takes_an(text) { "an " } else { "a " }, text].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_article_follows_the_sound() {
        let phrases: &str = "an hour|an hourglass|a useful map|an 8-foot pole|an 11th|an 18,000 gp gem|a 110 gp gem|\
            a 1,800 gp gem|a ewe|a ewer|an NPC|a UFO|a one-eyed hag|an onerous task|an Orc|an ORC|a RAT|a SWORD|\
            an élan|an Æsir|an \"old\" map|a +1 sword|a +8 sword|a unicorn|an uninvited guest|an unidentified ring|\
            an urn|an usher|an X-ray|a U-turn|a d6|an heirloom|a horse|a yeti|an **elf**|a 龍|a ?|a ½ share|an imp|an axe|an xp award|a herd|\
            an herb|an ylem|a ñu|an ìsle|a Café|an E";
        for phrase in phrases.split('|') {
            assert_eq!(with_article(phrase.split_once(' ').unwrap().1), phrase);
        }
    }
}
