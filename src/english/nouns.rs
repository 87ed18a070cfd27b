//! The plural of one noun in lower case.

const UNCHANGED: &str = "aircraft ammo ammunition barracks bison bourgeois carp cattle chainmail chaos chassis clergy \
    clothing cod corps cp debris dice drow duergar elk ep equipment fey footwear furniture gear gentry githyanki \
    githzerai gold gp grouse haddock halibut hp information jewellery jewelry kenku kin kitsune livestock loot \
    luggage mackerel magi manna merrow moose oni platinum police poultry pp ronin sahuagin salmon samurai shrimp \
    sidhe silver sp squid svirfneblin swine tengu trout undead dead vermin xp yokai kinsfolk dragonkin";
const UNCHANGED_ENDINGS: &str = "deer sheep fish folk spawn born forged offspring craft ware";

const IRREGULAR: &str = "alga:algae alumnus:alumni antenna:antennae appendix:appendices \
    automaton:automata axis:axes bacterium:bacteria cactus:cacti cherub:cherubim codex:codices criterion:criteria \
    cyclops:cyclopes datum:data die:dice djinni:djinn djinn:djinn efreeti:efreet erinys:erinyes fez:fezzes focus:foci \
    fungus:fungi genus:genera helix:helices homunculus:homunculi incubus:incubi jinni:jinn larva:larvae locus:loci \
    louse:lice magus:magi archmagus:archmagi matrix:matrices nebula:nebulae nucleus:nuclei ox:oxen muskox:muskoxen \
    pegasus:pegasi phenomenon:phenomena pupa:pupae quiz:quizzes radius:radii sarcophagus:sarcophagi \
    seraph:seraphim simulacrum:simulacra stimulus:stimuli stratum:strata succubus:succubi colossus:colossi \
    vertebra:vertebrae vertex:vertices vortex:vortices tumulus:tumuli woodlouse:woodlice \
    mongoose:mongooses distaff:distaffs lowlife:lowlifes tenderfoot:tenderfoots tableau:tableaux \
    chateau:chateaux brethren:brethren";

/// Endings that change in compounds too: "werewolves", "quarterstaves".
const IRREGULAR_ENDINGS: &str = "calf:calves child:children dwarf:dwarves elf:elves foot:feet goose:geese half:halves \
    hoof:hooves knife:knives leaf:leaves life:lives loaf:loaves man:men mouse:mice person:people scarf:scarves \
    sheaf:sheaves staff:staves thief:thieves tooth:teeth wharf:wharves wife:wives wolf:wolves";

/// These only look like compounds of "man".
const NOT_MEN: &str =
    "ataman brahman caiman cayman doberman dolman dragoman firman german hetman norman ottoman roman";
const NOT_MEN_ENDINGS: &str = "human shaman talisman";
/// These only look like the plural of one.
const SINGULAR_MEN: &str =
    "abdomen acumen albumen amen bitumen dolmen hymen lumen omen ramen regimen specimen stamen";

const SINGULAR_IN_S: &str = "acropolis aegis alias amaryllis atlas bias cannabis canvas catoblepas chrysalis cosmos \
    dais gas glacis haggis ibis iris kris lens mantis marquis megalopolis metropolis necropolis ouroboros pancreas \
    pelvis portcullis proboscis rhinoceros thermos trellis yes";
const PLURAL_IN_US: &str = "bayous bureaus caribous emus gnus gurus haikus menus plateaus tofus tutus";
const HARD_CH: &str = "czech epoch eunuch loch mech moloch stomach tech triptych diptych";
/// The "arch" of these is soft, unlike that of "monarch".
const SOFT_ARCH: &str = "arch larch march countermarch outmarch parch starch search research";
const TAKES_OES: &str = "buffalo cargo desperado domino echo embargo grotto mango mosquito motto potato tomato \
    tornado torpedo veto volcano";

/// A search of the whole list rules out most nouns far sooner than going through its words.
fn listed(list: &str, noun: &str) -> bool {
    list.contains(noun) && super::listed(list, noun)
}

fn ends_with_any(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|ending| word.ends_with(ending))
}

fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split_ascii_whitespace().filter_map(|pair| pair.split_once(':'))
}

/// Each `one:many` that no rule gives, parted by spaces. Some are endings.
#[cfg(feature = "generators")]
pub fn irregular_nouns() -> String {
    format!("{IRREGULAR} {IRREGULAR_ENDINGS}")
}

fn irregular(noun: &str) -> Option<String> {
    if IRREGULAR.contains(noun)
        && let Some((_, many)) = pairs(IRREGULAR).find(|&(one, many)| noun == one || noun == many)
    {
        return Some(many.to_owned());
    }
    if listed(UNCHANGED, noun) || ends_with_any(UNCHANGED_ENDINGS, noun) {
        return Some(noun.to_owned());
    }
    let looks_like_man: bool = listed(NOT_MEN, noun) || ends_with_any(NOT_MEN_ENDINGS, noun);
    if looks_like_man || listed(SINGULAR_MEN, noun) || noun == "pumice" {
        return Some(format!("{noun}s"));
    }
    pairs(IRREGULAR_ENDINGS).find_map(|(one, many)| {
        let stem: &str = noun.strip_suffix(one).or_else(|| noun.strip_suffix(many))?;
        Some(format!("{stem}{many}"))
    })
}

fn takes_es(noun: &str) -> bool {
    let hard_ch: bool = listed(HARD_CH, noun) || (noun.ends_with("arch") && !listed(SOFT_ARCH, noun));
    ends_with_any("ss sh x z hero", noun)
        || (noun.ends_with("ch") && !hard_ch)
        || (noun.ends_with("us") && !listed(PLURAL_IN_US, noun))
        || listed(SINGULAR_IN_S, noun)
        || listed(TAKES_OES, noun)
}

/// A noun that is plural already comes back as it is.
pub(super) fn plural_noun(noun: &str) -> String {
    if let Some(many) = irregular(noun) {
        return many;
    }
    if let Some(stem) = noun.strip_suffix("sis") {
        return format!("{stem}ses");
    }
    if let Some(stem) = noun.strip_suffix('y')
        && (stem.ends_with("qu")
            || stem.ends_with(|last: char| last.is_alphabetic() && !"aeiou".contains(last)))
    {
        return format!("{stem}ies");
    }
    match takes_es(noun) {
        true => format!("{noun}es"),
        false if noun.ends_with('s') => noun.to_owned(),
        false => format!("{noun}s"),
    }
}
