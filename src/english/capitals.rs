//! Capital letters. Nothing here lowers one, so "McCoy" survives.

use super::listed;

const MINOR_WORDS: &str =
    "a an and as at but by for from in into nor o' of on onto or per the to upon via vs with";
const SHORT_WORDS: &str = "ace age air ale ant ape arm art ash awl axe bee cry die dry eel egg elf elk elm emu end \
    eye fee fly foe hoe hue ice imp ink inn ivy oak oar odd oil old one orb orc ore owl ox pie rue sea shy sky \
    sly spy tea toe two urn";
/// Pairs of consonants that can start a word.
const ONSETS: &str = "bl br ch cl cr dj dr dw fj fl fr gh gl gn gr kh kl kn kr ll mn ph pl pr ps pt qu rh sc sh sk \
    sl sm sn sp sq st sv sw th tr ts tw wh wr";

/// Whether a word in capitals is spelt out, like "NPC", rather than shouted, like "ORC".
pub(super) fn is_initialism(word: &str) -> bool {
    if !word.bytes().all(|letter| letter.is_ascii_uppercase()) || listed(SHORT_WORDS, word) {
        return false;
    }
    let vowels: Vec<bool> = word.bytes().map(|letter| b"AEIOUY".contains(&letter)).collect();
    match vowels[..] {
        [false, true, false] => false,
        [false, false, _, _, ..] => !vowels.contains(&true) || !listed(ONSETS, &word[..2]),
        _ => word.len() <= 3,
    }
}

/// Raises the first letter, past any quotes or markup. Text that starts with a number is left alone.
pub fn capitalize(text: &str) -> String {
    let Some((start, first)) = text.char_indices().find(|(_, first)| first.is_alphanumeric()) else {
        return text.to_owned();
    };
    // A letter that stands for two raises only the first: "ﬂail" gives "Flail".
    let mut upper = first.to_uppercase();
    let mut result: String = text[..start].to_owned();
    result.extend(upper.next());
    result.extend(upper.flat_map(char::to_lowercase));
    result + &text[start + first.len_utf8()..]
}

/// Dice such as `d6` and `d%`, which are written in lower case.
fn is_die(word: &str) -> bool {
    word.strip_prefix('d').is_some_and(|sides| sides.starts_with(|c: char| c.is_ascii_digit() || c == '%'))
}

/// Capitalizes each word but the minor ones, unless they start or end a line or a clause.
pub fn title(text: &str) -> String {
    let is_break = |c: char| -> bool { c.is_whitespace() || "-–—/".contains(c) };
    let mut result: String = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let pieces: Vec<&str> = line.split_inclusive(is_break).collect();
        let last: Option<usize> = pieces.iter().rposition(|piece| piece.contains(char::is_alphanumeric));
        let mut starts_clause: bool = true;
        for (position, piece) in pieces.into_iter().enumerate() {
            let word: &str = piece.trim_end_matches(is_break);
            let is_inner: bool = !starts_clause && Some(position) != last;
            let is_minor: bool = listed(MINOR_WORDS, word.trim_end_matches(','));
            if (is_inner && is_minor) || is_die(word.trim_start_matches('(')) {
                result += piece;
            } else {
                result += &capitalize(piece);
            }
            starts_clause = word.ends_with([':', '.', '!', '?'])
                || (starts_clause && !word.contains(char::is_alphanumeric));
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_letter_is_raised() {
        let cases: [(&str, &str); 5] = [
            ("élan of McCoy", "Élan of McCoy"),
            ("\"run!\"", "\"Run!\""),
            ("3 wolves", "3 wolves"),
            ("ﬂail", "Flail"),
            ("", ""),
        ];
        for (text, expected) in cases {
            assert_eq!(capitalize(text), expected);
        }
    }

    #[test]
    fn titles_skip_minor_words() {
        let cases: [(&str, &str); 5] = [
            ("the tomb of the serpent's king", "The Tomb of the Serpent's King"),
            ("one-eyed man-at-arms of McCoy", "One-Eyed Man-at-Arms of McCoy"),
            ("doom: a thing to die for", "Doom: A Thing to Die For"),
            ("the 3rd  d6 NPC\nthe end", "The 3rd  d6 NPC\nThe End"),
            ("", ""),
        ];
        for (text, expected) in cases {
            assert_eq!(title(text), expected);
        }
    }
}
