//! A roll table as the JSON that Foundry imports.

use super::{formula, html};
use crate::dice::{Dice, Step};
use md5::{Digest, Md5};
use serde::Serialize;

const ALWAYS: &str = "text and whole numbers are always JSON";

/// The largest whole number that JavaScript holds exactly.
pub const LARGEST: i64 = (1 << 53) - 1;

/// It leaves alone any table that an earlier run made. An id comes from all that was exported, so an edit makes new ones.
const MAKE_TABLES: &str =
    "const tables = this.flags.tablescript.tables.filter(table => !game.tables.has(table._id));
await RollTable.createDocuments(foundry.utils.deepClone(tables), {keepId: true});
ui.notifications.info(`Made ${tables.length} roll tables.`);";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Table<'t> {
    #[serde(rename = "_id", skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    name: &'t str,
    formula: &'t str,
    replacement: bool,
    display_roll: bool,
    results: &'t [Entry],
}

/// Versions up to 12 read `text`, and later ones `description`.
#[derive(Serialize)]
pub struct Entry {
    pub range: [i64; 2],
    pub weight: i64,
    drawn: bool,
    text: String,
    description: String,
    /// The place of the table that it rolls, among those that are written together.
    #[serde(skip)]
    table: Option<usize>,
    #[serde(flatten)]
    link: Option<Link>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Link {
    r#type: &'static str,
    name: String,
    document_collection: &'static str,
    document_id: String,
    document_uuid: String,
}

impl Entry {
    pub fn new(range: [i64; 2], weight: i64, html: Html) -> Entry {
        Entry {
            range,
            weight,
            drawn: false,
            text: html.0.clone(),
            description: html.0,
            table: None,
            link: None,
        }
    }

    pub fn link(range: [i64; 2], weight: i64, table: usize) -> Entry {
        Entry { table: Some(table), ..Entry::new(range, weight, Html::default()) }
    }
}

pub fn json(name: &str, formula: &str, results: &[Entry]) -> String {
    let table = Table { id: None, name, formula, replacement: true, display_roll: true, results };
    serde_json::to_string_pretty(&table).expect(ALWAYS) + "\n"
}

/// Import Data gives a table a new id, which would break the links to it. So these go in a macro that makes them all.
/// Each has a name, a formula and results, and the first that a reader meets is the last.
pub fn linked_json(mut tables: Vec<(String, String, Vec<Entry>)>) -> String {
    let all = Md5::digest(
        serde_json::to_string(&tables).expect(ALWAYS)
            + &format!(
                "{:?}",
                tables
                    .iter()
                    .flat_map(|table| &table.2)
                    .map(|entry| entry.table)
                    .collect::<Vec<Option<usize>>>()
            ),
    );
    let id = |table: usize| {
        all[..6].iter().map(|byte| format!("{byte:02x}")).collect::<String>() + &format!("{table:04x}")
    };
    let names: Vec<String> = tables.iter().map(|table| table.0.clone()).collect();
    for entry in tables.iter_mut().flat_map(|table| &mut table.2) {
        let Some(table) = entry.table else { continue };
        let (name, document_id, document_uuid) =
            (names[table].clone(), id(table), format!("RollTable.{}", id(table)));
        entry.text = html::escape(&name);
        entry.link = Some(Link {
            r#type: "document",
            name,
            document_collection: "RollTable",
            document_id,
            document_uuid,
        });
    }
    let written = tables.iter().enumerate().rev().map(|(table, (name, formula, results))| Table {
        id: Some(id(table)),
        name,
        formula,
        replacement: true,
        display_roll: true,
        results,
    });
    let whole = serde_json::json!({
    "name": format!("Make {}", names.last().map_or("", String::as_str)),
    "type": "script",
    "command": MAKE_TABLES,
    "flags": {"tablescript": {"tables": written.collect::<Vec<Table<'_>>>()}},
    });
    serde_json::to_string_pretty(&whole).expect(ALWAYS) + "\n"
}

/// The text of one result.
#[derive(Clone, Default)]
pub struct Html(String);

impl Html {
    pub fn push_text(&mut self, text: &str) {
        // Parted, so that two pieces cannot make a roll, a label or a link between them.
        let is_risky = !self.0.is_empty() && text.starts_with(['[', ']', '{']) || self.0.ends_with('@');
        self.0.extend([if is_risky { "<wbr>" } else { "" }, &html::escape(text)]);
    }

    /// Without the spaces and line breaks at its ends, if anything is left.
    pub fn trimmed(self) -> Option<Html> {
        let inside = self.0.trim().trim_start_matches("<br>").trim_end_matches("<br>").trim();
        (!inside.is_empty()).then(|| Html(inside.to_owned()))
    }

    /// `None` if Foundry has no such dice.
    pub fn push_roll(&mut self, dice: &Dice) -> Option<()> {
        let is_risky = self.0.ends_with(|last: char| last == '[' || last.is_ascii_alphabetic());
        self.0 += &format!("{}[[{}]]", if is_risky { "<wbr>" } else { "" }, formula_of(dice)?);
        Some(())
    }
}

/// The dice as Foundry writes them, if they are plain enough to mean the same there.
pub fn formula_of(dice: &Dice) -> Option<String> {
    let (ours, mut written) = (dice.to_string(), String::new());
    for (at, letter) in ours.char_indices() {
        let follows_number = ours[..at].ends_with(|last: char| last.is_ascii_digit());
        match letter {
            'd' if !follows_number => written += "1d",
            'h' | 'l' if follows_number => written.extend(['k', letter]),
            'x' => written.push('*'),
            '%' => written += "100",
            _ => written.push(letter),
        }
    }
    let is_whole = !dice.shape.steps().contains(&Step::Div) && !written.contains('/');
    formula::parse(&written).filter(|_| is_whole).map(|_| written)
}
