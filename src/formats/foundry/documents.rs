//! Finding roll tables at any depth, as in an adventure or an exported folder.

use crate::formats::data::tree::Node;
use crate::source::Span;

/// A roll table, with its values as they were written.
pub struct RollTable {
    node: Node,
    pub span: Span,
}

impl RollTable {
    pub fn id(&self) -> Option<&str> {
        self.node.get("_id").filter(|id| !id.is_null()).map(Node::text)
    }

    pub fn name(&self) -> &str {
        self.node["name"].text()
    }

    pub fn formula(&self) -> &str {
        self.node["formula"].text().trim()
    }

    pub fn formula_span(&self) -> Span {
        self.node.get("formula").unwrap_or(&self.node["name"]).span
    }

    pub fn results(&self) -> &[Node] {
        self.node["results"].items()
    }

    fn any_result_has(&self, keys: &[&str]) -> bool {
        self.results().iter().any(|result| keys.iter().any(|key| result.get(key).is_some()))
    }

    /// The report of a survey or a test run has a name and results too.
    fn is_table(&self) -> bool {
        !self.formula().is_empty()
            || self.any_result_has(&["range", "text", "weight", "description", "documentUuid"])
            || self.node.get("displayRoll").is_some()
    }

    /// Whether it is some other roller's, with dice or rolls that Foundry would not heed.
    pub fn is_home_made(&self) -> bool {
        let is_id = |result: &Node| {
            result.text().len() == 16 && result.text().bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let has = |keys: &[&str]| keys.iter().any(|key| self.node.get(key).is_some());
        let has_other_rolls = || self.any_result_has(&["min", "max", "roll"]);
        if has(&["_id", "displayRoll"]) {
            return false;
        }
        match self.results().first() {
            Some(first) if !first.is_map() => !is_id(first),
            Some(first) if has(&["formula"]) && first["range"].is_list() => false,
            _ if has(&["formula"]) && self.formula().is_empty() => has_other_rolls(),
            Some(_) => {
                has(&["formula", "dice", "die"])
                    || has_other_rolls()
                    || (self.any_result_has(&["range"]) && !self.any_result_has(&["weight"]))
            }
            None => false,
        }
    }
}

pub fn find(root: &Node) -> Vec<RollTable> {
    let mut found = Vec::new();
    add(root, false, &mut found);
    found
}

fn add(node: &Node, is_inside: bool, found: &mut Vec<RollTable>) {
    let (name, results) = (&node["name"], &node["results"]);
    if name.is_null() || !results.is_list() {
        let inner = node.children().filter(|inner| inner.is_list() || inner.is_map());
        return inner.for_each(|inner| add(inner, is_inside || node.is_map(), found));
    }
    let span = Span::new(name.span.start.min(results.span.start), name.span.end.max(results.span.end));
    let table = RollTable { node: node.clone(), span };
    // Much that is no table has a name and results, somewhere inside a large file.
    let has_ranges = || results.items().iter().any(|result| result["range"].is_list());
    if table.is_table() && !node["$$deleted"].is_true() && (!is_inside || has_ranges()) {
        found.push(table);
    }
}
