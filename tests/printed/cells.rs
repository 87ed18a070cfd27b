//! What a row gives, and where its faults are shown.

use crate::support::{Document, assert_all};

fn with_cell(cell: &str) -> Document {
    Document::notes(&format!("T d1|R / 1|{cell}\n# Beast\nT d1|R / 1|owl"))
}

#[test]
fn a_cell_is_text_a_number_or_the_value_of_its_code() {
    assert_all(
        |cell| with_cell(cell).value("<notes()>"),
        &[
            ("**Old** [well](w.md) &amp; ==rope== ~~frayed~~", "<\"Old well & rope frayed\">"),
            ("a<b and c>d, x == y, 2^3^4", "<\"a<b and c>d, x == y, 2^3^4\">"),
            ("claws (d6)", "<\"claws (d6)\">"),
            ("", "<\"\">"),
            ("2.50", "<2.5>"),
            ("１２", "<12>"),
            ("+1", "<\"+1\">"),
            ("007", "<\"007\">"),
            ("{<1, 2>}", "<<1, 2>>"),
            ("{a(beast)}, [[3d1]] and `dice: 2d1`", "<\"an owl, 3 and 2\">"),
        ],
    );
}

#[test]
fn bare_dice_roll_on_request_in_any_spelling() {
    let rolled = |cell: &str| -> String {
        let mut notes: Document = with_cell(cell);
        notes.0.set_roll_dice(true);
        notes.0.supply_rolls([1, 3, 4]);
        notes.value("notes")
    };
    assert_all(
        rolled,
        &[
            ("2d4 + 1 geese", "8 (2d4 + 1) geese"),
            ("Gänse: 2W6", "Gänse: 7 (2W6)"),
            ("ещё 2к6 гусей", "ещё 7 (2к6) гусей"),
            ("鴨が２Ｄ６羽", "鴨が7 (２Ｄ６)羽"),
        ],
    );
}

#[test]
fn several_result_columns_give_a_record() {
    let mut notes = Document::notes("T d2|Hit Points||Name / 1|4|x|imp / 2|9||ogre");
    assert_eq!(notes.value("notes[2].hit-points + 1"), "10");
    assert_eq!(notes.value("<notes[1].column-2, notes[2].column-2>"), "<\"x\", \"\">");
}

#[test]
fn a_broken_cell_fails_only_its_own_row_and_is_pointed_at() {
    let mut notes = Document::notes("T d4|R / 1|fine / 2|{1 +} / 3|{1 div 0} / 4|{open");
    assert_eq!(notes.value("notes[1]"), "fine");
    for (total, line) in [(2, "4:"), (3, "5:"), (4, "6:")] {
        assert!(notes.error(&format!("notes[{total}]")).starts_with(line), "{total}");
    }
}

#[test]
fn code_and_printed_tables_call_each_other() {
    let mut notes = Document::notes(
        "# Purse\nT d2|R / 1|{coins(3)} / 2|{purse(except -> 2)} again\n\
         ```\ncoins(n) :> \"{n} coins\";\nloot() :> \"<{purse[2]}>\";\n```",
    );
    assert_eq!(notes.value("loot()"), "<3 coins again>");
}

#[test]
fn a_string_does_not_gain_the_margin_of_its_quote() {
    assert_eq!(Document::notes("> ```\n> verse := \"one\n> two\";\n> ```").value("verse"), "one\ntwo");
}
