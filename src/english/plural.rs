//! The plural of a phrase: finding its head noun and keeping its case.

use super::capitals::is_initialism;
use super::listed;
use super::nouns::plural_noun;
use std::ops::Range;

/// Words that start a description of the noun before them.
const LINKS: &str = "about above across against among around at atop behind below beneath beside between by de du \
    for from in inside into near of on over that through to under upon which who whose with within without worth";
/// The same, but only as words of their own with more to come.
const VERBS: &str = "bearing called carrying containing depicting guarding named wearing wielding";
/// Verbs in "goblin riding a wolf", but not in "leather riding boot".
const VERBS_OR_MODIFIERS: &str = "dragging eating fighting holding hunting leading pulling riding selling";
/// Words that may stand between a noun and its link: "chest full of gold".
const PARTICIPLES: &str = "asleep bound built caught cut drawn full held hidden hung inlaid lost made set sewn \
    stolen stuck worn woven written fleeing hanging hiding looking lurking lying searching sitting sleeping \
    standing waiting";
const NOUNS_IN_ED: &str =
    "bed shed sled hundred woodshed watershed deathbed riverbed seabed flowerbed biped quadruped";
/// Adjectives that follow their noun: "knights errant".
const TRAILING_ADJECTIVES: &str = "apparent elect errant incarnate laureate martial presumptive";
const TAKES_GENERAL: &str = "attorney governor inspector secretary surgeon";
/// Compounds that take their plural at the end in spite of a link.
const FIXED_COMPOUNDS: [&str; 6] = [
    "jack-in-the-box",
    "lean-to",
    "will-o'-the-wisp",
    "will-of-the-wisp",
    "free-for-all",
    "good-for-nothing",
];

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c)
}

/// The text before any aside or bonus: "torch (lit)", "sword +1", "sword, rusty".
fn before_asides(text: &str) -> &str {
    let mut seen_letter: bool = false;
    let mut depth: usize = 0;
    for (at, c) in text.char_indices() {
        let next: Option<char> = text[at + c.len_utf8()..].chars().next();
        let starts_aside: bool = match c {
            '(' | '[' | ':' | ';' | '—' | '\n' | '+' => true,
            '-' | '–' | '−' => text[..at].ends_with(' '),
            ',' => !next.is_some_and(|next| next.is_ascii_digit()) && !lists_adjectives(&text[..at]),
            _ => false,
        };
        if starts_aside && seen_letter {
            return &text[..at];
        }
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => seen_letter |= depth == 0 && c.is_alphabetic(),
        }
    }
    text
}

/// Whether a comma after `text` parts adjectives, as in "old, rusty sword".
fn lists_adjectives(text: &str) -> bool {
    const ADJECTIVES: &str = "ancient angry big black blue bright broken brown cold damp dark dirty dusty empty fat \
        fine golden gray great green grey heavy huge hungry large little long narrow old ornate pale red rusty \
        sharp shiny short small strange tall thick thin tiny ugly wet white wooden worn young";
    let word: &str = text.rsplit(|c| !is_word_character(c)).next().unwrap_or(text);
    listed(ADJECTIVES, word) || is_participle_in_ed(word) || word.ends_with("ous")
}

fn starts_with_determiner(text: &str) -> bool {
    let word: &str = text.split_whitespace().next().unwrap_or("");
    listed("a an the her his its their some two three", word)
        || word.starts_with(|c: char| c.is_ascii_digit())
}

fn is_participle_in_ed(word: &str) -> bool {
    let word: String = word.to_ascii_lowercase();
    word.ends_with("ed") && !word.ends_with("eed") && !listed(NOUNS_IN_ED, &word)
}

/// The runs of letters and digits that start with a letter.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut start: usize = 0;
    let mut found: Vec<Range<usize>> = Vec::new();
    for piece in text.split_inclusive(|c| !is_word_character(c)) {
        let word: &str = piece.trim_end_matches(|c| !is_word_character(c));
        let is_possessive: bool = word.eq_ignore_ascii_case("s") && text[..start].ends_with(['\'', '’']);
        if word.starts_with(char::is_alphabetic) && !is_possessive {
            found.push(start..start + word.len());
        }
        start += piece.len();
    }
    found
}

/// Where the head noun is: the last word before the first thing that describes it from behind.
fn head_noun(text: &str) -> Option<Range<usize>> {
    let text: &str = before_asides(text);
    let spans: Vec<Range<usize>> = words(text);
    let word = |position: usize| -> &str { &text[spans[position].clone()] };
    let is_hyphenated = |position: usize| -> bool { text[..spans[position].start].ends_with('-') };
    let has_more = |position: usize| -> bool { !text[spans[position].end..].trim_start().is_empty() };

    // A hyphenated link does not count yet: "hand-to-hand weapon".
    let link: Option<usize> = (1..spans.len()).find(|&position| {
        let stands_alone: bool = !is_hyphenated(position) && text[spans[position].end..].starts_with(' ');
        let is_verb: bool = listed(VERBS, word(position))
            || (listed(VERBS_OR_MODIFIERS, word(position))
                && starts_with_determiner(&text[spans[position].end..]));
        let verb_follows_noun: bool = is_verb && !lists_adjectives(word(position - 1));
        stands_alone && has_more(position) && (listed(LINKS, word(position)) || verb_follows_noun)
    });
    let mut head: usize = link.unwrap_or(spans.len()).checked_sub(1)?;
    if head > 0 {
        let is_participle: bool = is_participle_in_ed(word(head))
            || (listed(PARTICIPLES, word(head))
                && (word(head) != "set" || link.is_some_and(|link| word(link) == "with")));
        let is_general: bool = listed("general", word(head)) && listed(TAKES_GENERAL, word(head - 1));
        let is_numbering: bool = ["II", "III", "IV", "V"].contains(&word(head));
        if (link.is_some() && is_participle && !is_hyphenated(head))
            || is_general
            || is_numbering
            || listed(TRAILING_ADJECTIVES, word(head))
        {
            head -= 1;
        }
    }

    let first: usize = (1..=head).rev().find(|&position| !is_hyphenated(position)).unwrap_or(0);
    let compound: &str = &text[spans[first].start..spans[head].end];
    if !FIXED_COMPOUNDS.iter().any(|fixed| fixed.eq_ignore_ascii_case(compound)) {
        // "Men-at-arms" and "passers-by", but "stand-ins".
        let inner_link: Option<usize> = (first + 1..=head).find(|&position| {
            listed(LINKS, word(position))
                && (position < head || word(position - 1).trim_end_matches('s').ends_with("er"))
        });
        head = inner_link.map_or(head, |link| link - 1);
    }
    Some(spans[head].clone())
}

/// The plural of `noun`, with the letters that do not change in their own case.
fn plural_in_same_case(noun: &str) -> String {
    let has_digit: bool = noun.contains(|c: char| c.is_ascii_digit());
    if listed("cp ep gp hp pp sp xp", noun) {
        return noun.to_owned();
    }
    if has_digit || is_initialism(noun) {
        return if noun.ends_with('s') { noun.to_owned() } else { format!("{noun}s") };
    }
    if noun.strip_suffix('s').is_some_and(|stem| stem.len() > 1 && is_initialism(stem)) {
        return noun.to_owned();
    }
    // Lowering only ASCII keeps the two spellings aligned byte for byte.
    let lower: String = noun.to_ascii_lowercase();
    let many: String = plural_noun(&lower);
    let kept: usize =
        lower.chars().zip(many.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
    let is_shouted: bool = noun.contains(char::is_uppercase) && !noun.contains(char::is_lowercase);
    let ending: String = if is_shouted { many[kept..].to_ascii_uppercase() } else { many[kept..].to_owned() };
    noun[..kept].to_owned() + &ending
}

/// A leading "a" or "an" is dropped. Text with no word in it, or that is plural already, is unchanged.
pub fn plural(text: &str) -> String {
    let text: &str = match text.split_once(' ') {
        Some(("a" | "an", rest)) if rest.contains(char::is_alphabetic) => rest,
        _ => text,
    };
    match head_noun(text) {
        Some(head) => format!(
            "{}{}{}",
            &text[..head.start],
            plural_in_same_case(&text[head.clone()]),
            &text[head.end..]
        ),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Also checks that each plural is left as it is.
    fn check(cases: &str) {
        for case in cases.split('|') {
            let (one, many) = case.split_once('>').unwrap_or((case, case));
            assert_eq!(plural(one), many);
            assert_eq!(plural(many), many);
        }
    }

    #[test]
    fn nouns_of_fantasy_games() {
        check(
            "wolf>wolves|werewolf>werewolves|shaman>shamans|guardsman>guardsmen|human>humans|talisman>talismans|\
            ruby>rubies|key>keys|torch>torches|lich>liches|monarch>monarchs|arch>arches|deer|lizardfolk|boots|\
            quarterstaff>quarterstaves|cyclops>cyclopes|ox>oxen|fox>foxes|omen>omens|die>dice|hero>heroes|\
            oasis>oases|portcullis>portcullises|yeti>yetis|succubus>succubi|walrus>walruses|chief>chiefs|\
            blouse>blouses|mongoose>mongooses|axe>axes|goblin>goblins|princess>princesses|épée>épées|d6>d6s||?",
        );
    }

    #[test]
    fn case_is_kept() {
        check("Dwarf>Dwarves|NPC>NPCs|WOLF>WOLVES|ORC>ORCS|McCoy>McCoys|Giant Mouse>Giant Mice|İmp>İmps");
    }

    #[test]
    fn the_head_noun_changes() {
        check(
            "potion of healing>potions of healing|man-at-arms>men-at-arms|torch (lit)>torches (lit)|\
            sword +1>swords +1|+1 sword>+1 swords|sword, rusty>swords, rusty|old, rusty sword>old, rusty swords|\
            half-elf>half-elves|will-o'-the-wisp>will-o'-the-wisps|passer-by>passers-by|knight errant>knights errant|\
            hand-to-hand weapon>hand-to-hand weapons|chest filled with gold>chests filled with gold|\
            goblin riding a wolf>goblins riding a wolf|fur riding boot>fur riding boots|dragon's tooth>dragon's teeth|\
            1,000 gp gem>1,000 gp gems|gem worth 50 gp>gems worth 50 gp|**elf**>**elves**|a wolf>wolves|\
            fine set of tools>fine sets of tools|ring set with opals>rings set with opals|(rare) gem>(rare) gems",
        );
    }
}
