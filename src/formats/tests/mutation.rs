//! Damaged input gives well-formed tables, and never a panic.

use super::*;
use crate::source::sheets::SHEET;

const SAMPLES: [&str; 21] = [
    "**d2 Tolls**\n\nSome prose.\n\n1. a\n\nMore of it.\n\n2. é\n\nAnd more. \n\n^a\n\nA tale.\n\n^b\n\nx\ny ^c\n",
    "Roll d6 and add your luck.\n\nNat 1 = a\n\nOn a 2-5, b\n\n6- c\n\n- D1. a\n- b\n\n  d2 Hats\n- c\n  - é\n- d\n^id\n",
    "Roll for each column.\n\n|Die|A|B|\n|-|-|-|\n|Roll|C|C|\n|1|a|b|\n|2|c|d|\n\nRoll d2.\n\n||⚀|⚁|\n|-|-|-|\n|A|a|b|\n|B|c|d|\n",
    r#"{"name":"é","formula":"2d4","results":[{"text":"<p>[[d4]]é @A[b]{c}","range":[2,5]},{"type":1,"name":"x","range":[4,7]}]}"#,
    "Title\n\nMin,Max,R,,Chance,S\n1,3,é,,70%,a\n\n4,6,b,,30%,b\n\nHats\na\n",
    "d4 Smells:\n1. é\n2-3:{a}\n4) b\n",
    "d4 Smells\n3 é\n1\nrot and\nmould\n4. c\n2 d\n\n• a\n• b\n^id\n\n-\u{a0}a\n-\u{a0}b\n\n2. x\n1. y\n",
    "|A|\n|-|\n|`dice: 2d[[N#^a]]\\|xy` %%é%% ![[p.png]]|\n|[[D12]] [[/r 1d6x6[é]]]{é} `dice: [a](N.md#^a)`|\n^a\n",
    "Roll 2d6 and use the lowest.\n\n|d2|d2|R|\n|-|-|-|\n|1|1|a|\n||2|b|\n|2|—|c|\n|||d|\n<!--\n|3|1|e|\n-->\n3|1|f|g\n",
    "## K6. Hall\n|1d2;1d2|R|\n|-|-|\n|1;1-2|a|\n|2;1|b|\n\n|d66|1|2-6|\n|-|-|-|\n|1-3|a|b|\n|4-6|c|d|\n",
    "# A\n\nSome prose.\n\n|d12|R|S|\n|-|-|-|\n|1|a||\n|2|b||\n|3|c|x|\n|4-5|d||\n|6|e||\n|7|f||\n\n\n|d12|R|S|\n|-|-|-|\n|8|g||\n\n^id\n",
    "```\n\n|Hat|R|\n|-|-|\n|1|a|\n|2|b|\n|3|c|\n|4|d|\n|5|e|\n\n```\n\n|1|R|\n|-|-|\n|2|a|\n|3|b|\n|4|c|\n|5|d|\n|6|e|\nB\n===\n",
    "+---+---+\n|d2 |R  |\n+===+===+\n|1  |é  |\n|   |{a}|\n+---+---+\n|2  |b  |\n+---+---+\n",
    "  ------\n  d2 R\n  -- ---\n  1  é\n     ==b==\n\n  2  龍^1^\n  ------\n\nd2  R\n--- --\n1-2 a\n",
    "Roll 1W6 ± luck/2:\n\n1-2. a\nb\n\n**3-5:** c\n\\page\n6\td\n",
    "---\na: b\n---\n# Sea (2d6) {#x}\n**Fish**\n|d4|R|d4|R|\n|-|-|-|-|\n|1|{a}|3|é|\n|2|[[1d4]]|4-00|`dice: d6`|\n^id\n",
    "> Roll d2:\n> 1. a\n> 2. b\n>    - 1: c\n>    - 2: d\n\n```tbl\nx\n```\n",
    "<table id=a><caption>d2</caption><tr><th>d2<th colspan=2>R<tr><td>1<td rowspan=2>a<td>b<tr><td>2<td>c</table>\n",
    "|||\n|-|-|\n|1-3|4|\n|a|b|\n|5|6|\n|c|d|\n\nDay (d2)|Night (d2)|R\n-|-|-\n1|2|a\nd4|B|\n1+|--|b\n: Sky\n",
    "Loot;\nWeight (hour);R\n0,5;\"a \"\"{b}\"\"\"\n{hour};c\n",
    "d66,R,Roll,S\n11-36,a,1,b\n41-66,c,2,d\n",
];
const INSERTS: [&str; 28] = [
    "%%",
    "\u{a0}",
    "|",
    "\n",
    "\n\n",
    "{",
    "}",
    "\"",
    "`",
    "```",
    "\\",
    "é",
    "—",
    "\u{fdd0}",
    "0",
    "-",
    "> ",
    "\t",
    "    ",
    "<",
    "[[",
    "**",
    ",",
    "d6",
    "999999999999999",
    "<td>",
    "# ",
    "\u{3000}",
];

fn assert_well_formed(table: &PrintedTable) {
    let keys: Vec<usize> = match &table.kind {
        Kind::Dice(columns) | Kind::Joint(columns) => {
            columns.iter().map(|column| column.keys.len()).collect()
        }
        Kind::Weighted { weights, .. } => vec![weights.len()],
        Kind::Data { keys: Some(keys), .. } => vec![keys.len()],
        _ => Vec::new(),
    };
    assert!(keys.iter().all(|&count| count == table.rows.len()));
    assert!(!table.results.is_empty() && table.span.start <= table.span.end);
    assert!(table.rows.iter().all(|row| row.fields.len() == table.columns.len()));
}

#[test]
fn mutated_input_never_panics() {
    let mut state: u64 = 1;
    let mut below = |bound: usize| -> usize {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for round in 0..8000 {
        let mut text: String = SAMPLES[round % SAMPLES.len()].to_owned();
        for _ in 0..=below(8) {
            let start: usize = text.floor_char_boundary(below(text.len() + 1));
            let end: usize = text.floor_char_boundary(start + below(4));
            text.replace_range(start..end, if below(4) == 0 { "" } else { INSERTS[below(INSERTS.len())] });
        }
        let outcome = std::panic::catch_unwind(|| {
            let sheet = format!("{SHEET}Sheet\n{}", text.replace([',', '|'], "\t"));
            for name in ["n.md", "n.txt", "n.json", "n.csv", "n.xlsx", "n.html"] {
                let source = file(name, if name == "n.xlsx" { &sheet } else { &text });
                let document = crate::formats::read(&source, Depth::Skim);
                assert_eq!(document.outlines, crate::formats::read(&source, Depth::Check).outlines);
                assert_eq!(document.outlines.len(), document.tables(&source).len());
                document.tables(&source).iter().for_each(|table| assert_well_formed(table));
                let gaps = document.page(&source).map(|page| page.gaps(&[])).unwrap_or_default();
                assert!(gaps.windows(2).all(|pair| pair[0].bytes.end <= pair[1].bytes.start));
            }
        });
        assert!(outcome.is_ok(), "{text:?}");
    }
}
