//! Whether anything shows that a first row of words is a header.
//!
//! It is one if it has words such as `Name`, `Monster` or the file's own name, or stands out from the rows, as
//! by its capitals.

use super::{SAMPLE, Shape, is_shaped_like, is_title, shape};
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::printed::grid::{Grid, is_key_row};
use crate::printed::notation::header::Header;
use crate::source::slug;
use rustc_hash::FxHashSet;

/// Words for a kind of thing, which head a column far more often than they are a result.
const KINDS: &str = "ability action activity adjective age alignment ancestry animal answer appearance area armor armour \
    aspect attitude attribute author background behavior behaviour biome bond building category cause character city \
    class climate clue color colour column comment complication condition consequence content cost country creature \
    culture curse damage danger date deity demeanor descriptor detail difficulty direction disposition district domain \
    drink duration effect element encounter enemy environment event example expression faction faith family feature \
    female find first flaw focus foe food forename gender genre goal group habitat hazard hook id ideal ingredient job \
    key kind label landmark language last level location loot male mannerism material meaning monster mood motivation \
    motive name note noun npc object occupation option origin outcome owner person personality place plant plot potion \
    prefix price profession prompt property purpose quality quest question quirk race rank rarity reaction region \
    relationship religion reward role room rumor rumour school season secret settlement sex shape shop size skill \
    smell sound source species spell status style subject suffix surname symbol tag tavern terrain theme thing tier \
    time title topic town trade trait trap treasure trinket twist type use verb weapon weather what when where who why \
    word \
    art beruf beschreibung ergebnis farbe gegenstand nachname ort typ vorname \
    couleur lieu métier nom objet prénom résultat \
    apellido descripción lugar nombre objeto oficio resultado tipo nome luogo naam namn navn nazwa имя название тип 名前 名称";

/// A warning for a first row that is taken for the header, though it may well be a result.
/// `names` are those of its file and sheet.
pub fn about_header(grid: &Grid, names: &[&str]) -> Option<Diagnostic> {
    let title = slug(grid.title(0));
    let singular = |slug: &str| format!("-{}-", slug.replace("s-", "-").trim_end_matches('s'));
    let is_named_so = |name: &&str| {
        let name = singular(&slug(name));
        name.contains(&singular(&title)) || name.contains(&singular(&format!("{title}e")))
    };
    let is_sure = grid.header.fields[0].is_blank()
        || grid.header.fields.iter().any(is_title)
        || Header::read(grid.title(0)).is_rolled()
        || names.iter().any(is_named_so)
        || names_kinds(grid)
        || (grid.width() > 1 && is_unlike_rows(grid));
    if is_sure {
        return None;
    }
    let message = format!("`{}` is taken for the header, so it is never rolled", excerpt(grid.title(0)));
    let hint = match grid.width() {
        1 => "if it is a result, add a line such as `Result` above it",
        _ => "if it is a result, add a header above it; if not, call one of its columns `Name` or `Result`",
    };
    Some(Diagnostic::warning(Code::AssumedHeader, message).at(grid.header.span).hint(hint))
}

/// Whether the first column, or most of them, has a kind of thing over cells that are not. `Sword,Weapon` is a row.
fn names_kinds(grid: &Grid) -> bool {
    let kinds: FxHashSet<&str> = KINDS.split_whitespace().collect();
    let is_kind = |text: &str| {
        let name = slug(text);
        let last = name.rsplit('-').find(|word| word.parse::<u32>().is_err()).unwrap_or_default();
        let singulars = [last, last.trim_end_matches('s'), &last.replace("ies", "y")];
        let is_letter = grid.width() > 1 && name.len() == 1;
        is_letter || singulars.iter().any(|word| kinds.contains(word) && name.split('-').count() <= 2)
    };
    let heads = |column: &usize| {
        let below = || grid.column(*column).take(SAMPLE);
        is_kind(grid.title(*column))
            && below().filter(|cell| is_kind(cell.text())).count() * 3 <= below().count()
    };
    heads(&0) || (0..grid.width()).filter(heads).count() * 2 > grid.width()
}

fn is_unlike_rows(grid: &Grid) -> bool {
    let stands_out = |column: usize| {
        let title = grid.title(column);
        let below: Vec<&str> = grid
            .column(column)
            .take(SAMPLE)
            .map(|cell| cell.text())
            .filter(|text| text.starts_with(char::is_alphabetic))
            .collect();
        title.starts_with(char::is_alphabetic)
            && below.len() > 1
            && below.iter().all(|text| case(text) != case(title))
    };
    let has_amount = grid.header.fields.iter().any(|cell| shape(cell) == Shape::Amount);
    is_key_row(&grid.header.fields[1..])
        || (!has_amount && is_shaped_like(&grid.header, &grid.rows) == Some(false))
        || (0..grid.width()).any(stands_out)
}

/// Whether it starts with a capital, and whether it has any small letters.
fn case(text: &str) -> (bool, bool) {
    (text.starts_with(char::is_uppercase), text.contains(char::is_lowercase))
}
