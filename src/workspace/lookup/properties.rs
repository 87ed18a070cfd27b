//! A page's properties as names. They are declared when one is first looked for, since most front matter is never meant so.

use super::names::{Meanings, Place};
use crate::code::GlobalId;
use crate::formats::Property;
use crate::number::Number;
use crate::source::Span;
use crate::syntax::ast::{Expr, Ident, Kind};
use crate::workspace::{Origin, Scope, UnitId, Workspace};
use serde_json::Value;

impl Workspace {
    /// A property yields to whatever its page has or imports, to what was typed, and to any table.
    pub(in crate::workspace) fn or_property(
        &mut self,
        place: Place<'_>,
        name: &str,
        others: Meanings,
    ) -> Meanings {
        let Scope::Unit(unit) = place.scope else { return others };
        let imports = || place.inner.iter().chain([&**self.imports_of(place.scope)]);
        let wins = |id: GlobalId| {
            (self.global(id).is_table() && !self.gives_way(id))
                || (self.global(id).unit())
                    .is_none_or(|home| home == unit || imports().any(|imports| self.reaches(imports, home)))
        };
        if others.iter().any(|&id| id.library_entry().is_none() && !self.is_section(id) && wins(id)) {
            return others;
        }
        self.declare_properties(unit);
        let own: Meanings = self.properties(unit).filter(|&id| &*self.global(id).name == name).collect();
        if own.is_empty() { others } else { own }
    }

    /// Those that have been declared.
    pub fn properties(&self, unit: UnitId) -> impl Iterator<Item = GlobalId> {
        self.unit(unit).properties.iter().flatten().map(|(id, _)| *id)
    }

    pub fn property_value(&self, id: GlobalId) -> Option<&Value> {
        let properties = self.unit(self.global(id).unit()?).properties.as_ref()?;
        properties.iter().find(|(own, _)| *own == id).map(|(_, value)| value)
    }

    pub(in crate::workspace) fn declare_properties(&mut self, id: UnitId) {
        if self.unit(id).properties.is_some() {
            return;
        }
        let (source, page) = (self.unit(id).source.clone(), self.unit(id).page().cloned());
        let declare = |Property { name, key, span, value }| {
            let origin = Origin::code(literal(&value, span), &source);
            (self.add_global(name.into(), key, Scope::Unit(id), origin), value)
        };
        let declared = page.iter().flat_map(|page| page.properties()).map(declare).collect();
        self.units[id.0].properties = Some(declared);
    }
}

fn literal(value: &Value, span: Span) -> Expr {
    let kind = match value {
        Value::Null => Kind::Nothing,
        Value::Bool(truth) => Kind::Bool(*truth),
        Value::Number(number) => match Number::parse(&number.to_string()) {
            Ok(Some(number)) => Kind::Number(number),
            _ => Kind::Text(number.to_string().into()),
        },
        Value::String(text) => Kind::Text(text.as_str().into()),
        Value::Array(items) => Kind::Vector(items.iter().map(|item| literal(item, span)).collect()),
        Value::Object(fields) => Kind::Record(
            fields
                .iter()
                .map(|(key, value)| (Ident { name: key.as_str().into(), span }, literal(value, span)))
                .collect(),
        ),
    };
    Expr { kind, span }
}
