//! Lists and plain lines as tables.

use crate::support::assert_read;

#[test]
fn a_list_as_long_as_its_die_has_a_row_for_each_item() {
    let lists: [&str; 6] = [
        "## Smells (d3)\n1. a\n2. b\n3. c",
        "Roll 1d3:\n\n- a\n- b\n- c",
        "**d3 Smells**\n1. a\n1. b\n1. c",
        "## Smells (d3)\n1\\. a\n2\\. b\n3\\. c",
        "## Smells (d3)\n1. a\n2. b\n\n\\page\n\n3. c",
        "## におい（1D3）\n１. a\n２. b\n３. c",
    ];
    assert_read(&lists.map(|list| (list, "a=1/3 b=1/3 c=1/3")));
}

#[test]
fn items_and_lines_may_bring_their_own_keys() {
    let lists: [&str; 5] = [
        "## Smells (d6)\n- 1 a\n- 2-5 b\n- 6 c",
        "## Smells (d6)\n1. a\n2-5. b\n6. c",
        "Roll d6:\n\n**1:** a\n\n**2–5:** b\n\n**6:** c\n\nThen rest.",
        "d6\tSmell\n1\ta\n2-5\tb\n6\tc",
        "Roll d6:\n- 1 or less: a\n- 2-5: b\n- 6+: c",
    ];
    assert_read(&lists.map(|list| (list, "a=1/6 b=2/3 c=1/6")));
    assert_read(&[("## Kit (d2)\n- 1 lamp\n- 2 ropes", "1 lamp=1/2 2 ropes=1/2")]);
}

#[test]
fn a_list_that_just_misses_its_die_is_named() {
    assert_read(&[
        ("## Smells (d4)\nIn the cellar.\n\n1. a\n2. b\n3. c", "!3 items"),
        ("Roll d4:\n1. a\n2. b\n3. c\n4. d\n5. e", "!5 items"),
        ("## Smells (d2)\n4. a\n5. b", "!starts at 4"),
    ]);
}

#[test]
fn ordinary_prose_is_no_table() {
    let prose: [&str; 4] = [
        "Roll d20 to attack, and then:\n1. aim\n2. strike\n3. duck",
        "## Travel (d6)\n1 horse is enough.\n6 are too many.",
        "## Years\n1990: founded\n2000: sacked",
        "The bite deals 1d2 damage:\n1. bleed\n2. heal",
    ];
    assert_read(&prose.map(|prose| (prose, "")));
}
