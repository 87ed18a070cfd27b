//! `--for hour=0..23`: the same odds for each item of a collection.

use crate::cli::entry::binding;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::words::Subject;
use std::str::FromStr;
use tablescript::present::{excerpt, thousands};
use tablescript::{Engine, Method, OddsOptions, Value, View, editor};

const MOST_ITEMS: usize = 1_000;

#[derive(Clone)]
pub struct Each {
    pub name: String,
    collection: String,
}

impl FromStr for Each {
    type Err = String;

    fn from_str(text: &str) -> Result<Each, String> {
        let (name, collection) = binding(text.trim_end())
            .ok_or("it must be a name, `=` and a collection, such as `hour=0..23`")?;
        Ok(Each { name: name.to_owned(), collection: collection.trim().to_owned() })
    }
}

/// Every way to take an item from each, with an entry that gives the subject's result when the names are bound to those.
pub fn cases(all: &[Each], subjects: &[Subject], engine: &mut Engine) -> Outcome<Vec<(Vec<Value>, Subject)>> {
    let names: Vec<&str> = all.iter().map(|each| each.name.as_str()).collect();
    let entry = match subjects {
        [Subject::Entry(entry)] => entry.clone(),
        [Subject::Table(table)]
            if table.parameters.len() == names.len()
                && table.parameters.iter().all(|own| names.contains(&own.as_str())) =>
        {
            format!("{}({})", table.name, table.parameters.join(", "))
        }
        _ => {
            let hint = format!("give one that uses `{}`, such as `meet({})`", names[0], names.join(", "));
            return Err(Failure::usage("`--for` goes with exactly one expression", hint));
        }
    };
    if editor::defined_name(&entry).is_some() && !entry.trim_end().trim_end_matches(';').contains(';') {
        return Err(Failure::new("a definition has no odds", "give an expression"));
    }
    let case = |items: Vec<(Value, usize)>| {
        let definitions = all.iter().zip(&items).map(|(Each { name, collection }, (_, position))| {
            format!("{name} := ({collection})[{position}];\n")
        });
        let entry = Subject::Entry(definitions.chain([entry.clone()]).collect());
        (items.into_iter().map(|(item, _)| item).collect(), entry)
    };
    Ok(combinations(all, engine)?.into_iter().map(case).collect())
}

/// Every way to take an item from each, with their positions.
pub fn combinations(all: &[Each], engine: &mut Engine) -> Outcome<Vec<Vec<(Value, usize)>>> {
    let names: Vec<&str> = all.iter().map(|each| each.name.as_str()).collect();
    if let Some(name) =
        (1..names.len()).find(|&index| names[..index].contains(&names[index])).map(|index| names[index])
    {
        return Err(Failure::usage(
            format!("`--for` is given twice for `{name}`"),
            "put all its items in one collection",
        ));
    }
    let mut cases = vec![Vec::new()];
    for each in all {
        let items = each.items(engine)?;
        if cases.len() * items.len() > MOST_ITEMS {
            let message = format!("these make more cases than the limit of {}", thousands(MOST_ITEMS as u64));
            return Err(Failure::new(message, "give `--for` fewer items"));
        }
        let longer = cases.iter().flat_map(|earlier: &Vec<_>| {
            items.iter().cloned().zip(1..).map(move |item| [&earlier[..], &[item]].concat())
        });
        cases = longer.collect();
    }
    Ok(cases)
}

pub fn label(items: &[Value]) -> String {
    items.iter().map(Value::to_string).collect::<Vec<String>>().join(", ")
}

impl Each {
    /// The collection is worked out again for each item, so it must owe nothing to chance.
    fn items(&self, engine: &mut Engine) -> Outcome<Vec<Value>> {
        let refusal = |why: &str| {
            let hint =
                format!("write it as in `--for {0}=0..23`, or `--for '{0}=<\"fen\", \"hill\">'`", self.name);
            Failure::new(format!("`{}` {why}", excerpt(&self.collection)), hint)
        };
        let not_collection = || refusal("is not a collection with something in it");
        let whole = engine.prepare(&self.collection)?.ok_or_else(not_collection)?;
        let first = engine.batch(&whole).next().transpose()?;
        if first
            .is_some_and(|value| matches!(value.view(), View::Text(_) | View::Number(_) | View::Record(_)))
        {
            return Err(not_collection());
        }
        let start = format!("streams:take(({}), {})", self.collection, MOST_ITEMS + 1);
        let start = engine.prepare(&start)?.ok_or_else(not_collection)?;
        let mut options = OddsOptions::default();
        options.method = Method::Exact;
        let odds = engine.odds(&start, options)?;
        let ([only], []) = (&odds.outcomes[..], &odds.failures[..]) else {
            return Err(if odds.outcomes.is_empty() {
                not_collection()
            } else {
                refusal("depends on chance")
            });
        };
        match engine.spell_out(&only.value)?.view() {
            View::List(items) if items.len() > MOST_ITEMS => {
                Err(refusal(&format!("has more items than the limit of {}", thousands(MOST_ITEMS as u64))))
            }
            View::List(items) if !items.is_empty() => Ok(items),
            _ => Err(not_collection()),
        }
    }
}
