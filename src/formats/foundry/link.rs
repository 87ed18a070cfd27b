//! A result that stands for another document, which may be a table.
//!
//! A link that does not say what it leads to is sought by name only if its compendium is named for tables, or
//! it has a table's picture. If it could lead to either an item or a loaded table, it gives its name with a
//! warning.

use super::first_of;
use crate::diagnostic::{Code, Diagnostic, excerpt};
use crate::formats::data::tree::Node;
use crate::printed::table::{Cell, Reference};
use crate::source::{Span, slug};

/// The picture that Foundry gives a table, and so a link to one.
const TABLE_PICTURE: &str = "icons/svg/d20-grey.svg";

/// How the words in a compendium's name start, if it holds tables or if it holds something else.
const TABLE_PACKS: [&str; 4] = ["table", "rolltable", "tabell", "tabla"];
#[rustfmt::skip]
const OTHER_PACKS: [&str; 22] = [
    "actor", "armor", "armour", "bestiar", "class", "creature", "equipment", "feat", "gear", "hero", "item", "journal",
    "macro", "monster", "npc", "playlist", "rule", "scene", "spell", "talent", "tradegood", "weapon",
];

/// It is given a name to be sought by only if it may be a table. `own_table` is the name of the one that it is in.
pub fn reference(result: &Node, name: &str, otherwise: Cell, span: Span, own_table: &str) -> Reference {
    let uuid = first_of(result, &["documentUuid", "documentId", "resultId"]);
    let is_table = leads_to_table(result, uuid);
    // An item is often named as the table that gives it is.
    let is_sought = is_table.unwrap_or(name != own_table);
    Reference {
        id: uuid.rsplit('.').next().unwrap_or_default().to_owned(),
        name: if is_sought { name.to_owned() } else { String::new() },
        is_table: is_table == Some(true),
        otherwise,
        span,
    }
}

impl Reference {
    /// Whether only its name leads to a table, though it may be that of an item. `leads` says whether a link does.
    pub fn is_guess(&self, leads: impl FnOnce(&Reference) -> bool) -> bool {
        let (id, otherwise) = (self.id.clone(), self.otherwise.clone());
        !self.is_table && !leads(&Reference { id, name: String::new(), otherwise, ..*self })
    }

    /// The warning for such a link, which is not followed.
    pub fn doubt(&self) -> Diagnostic {
        let message = format!(
            "only the name `{}` is given, since this link does not say whether it leads to the table of that name",
            excerpt(&self.name)
        );
        Diagnostic::warning(Code::DeadLink, message)
            .at(self.span)
            .hint("set its `documentCollection` to `RollTable` if it does, or to `Item` if not")
    }
}

/// `None` if nothing shows. Before version 13, a link into a compendium names that, and not the kind of document.
fn leads_to_table(result: &Node, uuid: &str) -> Option<bool> {
    let collection = first_of(result, &["documentCollection", "collection"]);
    let pack = match uuid.split('.').collect::<Vec<&str>>()[..] {
        ["Compendium", _, pack, _] => pack,
        [.., kind, _] => return Some(kind == "RollTable" || uuid.contains("RollTable.")),
        _ => match collection.split_once('.') {
            Some((_, pack)) => pack,
            None => return Some(collection == "RollTable"),
        },
    };
    let pack = slug(pack);
    let has =
        |starts: &[&str]| pack.split('-').any(|word| starts.iter().any(|start| word.starts_with(start)));
    if has(&TABLE_PACKS) || pack.ends_with("tables") || result["img"].text() == TABLE_PICTURE {
        return Some(true);
    }
    has(&OTHER_PACKS).then_some(false)
}
