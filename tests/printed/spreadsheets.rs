//! `.csv` and `.tsv` files.

use crate::support::{Document, assert_all};

#[track_caller]
fn assert_sheets(cases: &[(&str, &str)]) {
    assert_all(|text| Document::file("finds.csv", text).summary(), cases);
}

#[test]
fn separators_titles_and_notes_change_nothing() {
    let sheets: [&str; 8] = [
        "d4,Find\n1,a\n2-4,b\n",
        "d4\tFind\n1\ta\n2-4\tb",
        "d4|Find\n1|a\n2-4|b\n",
        "Finds;\n;\nW4;Fund\n1;a\n2-4;b\n;\n",
        "Roll,1,2-4\nFind,a,b\n",
        "Find;Weight\na;0,5\nb;1,5\n",
        "About,Odds of it\nFind,Weight\na,1\nb,3\n",
        "\"Total\",\"Find\"\n\"1\",\"a\"\n\"2-4\",\"b\"\n",
    ];
    assert_sheets(&sheets.map(|sheet| (sheet, "a=1/4 b=3/4")));
}

#[test]
fn rows_without_keys_are_equally_likely_whatever_marks_they_hold() {
    assert_sheets(&[
        ("Name,Trade\nIda,cooper\nOla,dyer", "Ida | cooper=1/2 Ola | dyer=1/2"),
        ("Find\nawl\n1,000 nails\nsaw\nadze", "awl=1/4 1,000 nails=1/4 saw=1/4 adze=1/4"),
        ("Find\nawl, bent\nsaw;dull", "awl, bent=1/2 saw;dull=1/2"),
    ]);
}

#[test]
fn a_decimal_comma_is_a_decimal_point() {
    let mut finds = Document::file("finds.csv", "d2;Preis\n1;1,50\n2;1.200");
    assert_eq!(finds.value("finds[1] * 2"), "3");
    assert!(finds.error("finds[2] * 2").contains("1.200"));
}

#[test]
fn what_a_spreadsheet_damaged_is_named() {
    assert_sheets(&[
        ("d6,Find\n2-Jan,a\n6-Mar,b", "!`2-Jan` is a date"),
        ("k6;Wynik\n02.sty;a\n3-6;b", "!`02.sty` is a date"),
        ("d6,Find\n1-6,a\nTotal,6", "!`Total`"),
    ]);
    let mut finds = Document::file("finds.csv", "Weight,Find\n\"1,200\",a\n3,b");
    assert!(finds.error("finds").starts_with("2: `1,200` cannot be read as a weight"));
}
