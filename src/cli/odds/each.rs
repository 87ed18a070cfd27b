//! `--for hour=0..23`: the same odds for each item of a collection.

use crate::cli::entry::binding;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::words::Subject;
use std::str::FromStr;
use tablescript::present::{self, Point, Series, Sweep, excerpt, thousands};
use tablescript::{Engine, Method, Odds, OddsOptions, Value, View};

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

/// An item of each collection, with its position.
pub type Case = Vec<(Value, usize)>;

/// The odds of one expression in every case.
pub struct Swept {
    pub title: String,
    pub odds: Vec<Odds>,
}

/// Works out the subject's odds with the names bound to the items of each case in turn.
pub fn sweep(
    all: &[Each],
    cases: &[Case],
    subject: &Subject,
    engine: &mut Engine,
    mut work_out: impl FnMut(&Subject, &mut Engine) -> Outcome<Option<Odds>>,
) -> Outcome<Swept> {
    let no_odds = || Failure::new("a definition has no odds", "give an expression");
    let properties = properties(engine);
    let entry = match (call(all, &subject.title(), engine), subject) {
        (Some(call), _) => Some(call),
        (None, Subject::Entry(entry)) if present::is_expression(entry) => Some(entry.clone()),
        (None, Subject::Entry(_)) => return Err(no_odds()),
        (None, Subject::Table(table)) => match all.iter().find(|each| !properties.contains(&each.name)) {
            Some(Each { name, .. }) => {
                let hint = format!("give an expression that uses it, such as `meet({name})`");
                return Err(Failure::usage(
                    format!("the table `{}` does not take `{name}`", table.name),
                    hint,
                ));
            }
            None => None,
        },
    };
    // The tables of a page read its property, and would not see a name that is only the entry's.
    let is_for_all =
        |name: &String| properties.contains(name) || entry.as_ref().is_none_or(|own| !own.contains(name));
    let mut odds = Vec::new();
    for case in cases {
        let definitions = |are_for_all: bool| -> String {
            let own = all.iter().zip(case).filter(|(each, _)| is_for_all(&each.name) == are_for_all);
            own.map(|(Each { name, collection }, (_, position))| {
                format!("{name} := ({collection})[{position}];\n")
            })
            .collect()
        };
        let bound = entry.as_ref().map(|entry| Subject::Entry(definitions(false) + entry));
        let found = engine.with_definitions(&definitions(true), |engine| {
            work_out(bound.as_ref().unwrap_or(subject), engine)
        });
        odds.push(found??.ok_or_else(no_odds)?);
    }
    Ok(Swept { title: subject.title(), odds })
}

fn properties(engine: &mut Engine) -> Vec<String> {
    engine.files().into_iter().flat_map(|page| engine.properties(page).unwrap_or_default()).collect()
}

/// A name that nothing has, and that changes nothing, is misspelt. Its level odds would look like an answer.
pub fn refuse_idle_names(all: &[Each], cases: &[Case], swept: &[Swept], engine: &mut Engine) -> Outcome {
    let mut known = properties(engine);
    known.extend(engine.names());
    known.extend(swept.iter().flat_map(|own| engine.parameters(&own.title)).map(|parameter| parameter.name));
    let is_known = |name: &String| known.contains(name) || swept.iter().any(|own| own.title.contains(name));
    for (axis, Each { name, .. }) in all.iter().enumerate().filter(|(_, each)| !is_known(&each.name)) {
        let stride = cases.iter().take_while(|case| case[axis].1 == 1).count();
        let is_level = |Swept { odds, .. }: &Swept| {
            let mut later = (0..cases.len()).filter(|&case| cases[case][axis].1 > 1);
            later.all(|case| {
                format!("{:?}", odds[case].outcomes) == format!("{:?}", odds[case - stride].outcomes)
            })
        };
        if !engine.files().is_empty() && stride < cases.len() && swept.iter().all(is_level) {
            let hint =
                "give `--for` a name that the expression uses, a table's parameter, or a page's property";
            return Err(Failure::usage(format!("nothing here takes `{name}`"), hint));
        }
    }
    Ok(())
}

/// A table that is only named is given the names that it takes.
fn call(all: &[Each], table: &str, engine: &mut Engine) -> Option<String> {
    let is_given = |name: &str| all.iter().any(|each| each.name == name);
    let mut parameters = engine.parameters(table);
    parameters.iter().find(|parameter| is_given(&parameter.name))?;
    while parameters.pop_if(|last| last.is_optional && !is_given(&last.name)).is_some() {}
    let arguments =
        parameters.into_iter().map(|own| own.default.filter(|_| !is_given(&own.name)).unwrap_or(own.name));
    Some(format!("{table}({})", arguments.collect::<Vec<String>>().join(", ")))
}

/// The first name runs across. Each expression has a series for each way to take the items of the others.
pub fn across(all: &[Each], cases: &[Case], swept: &[Swept], options: OddsOptions) -> (Sweep, Vec<Value>) {
    let ways = cases.iter().take_while(|case| case[0].1 == 1).count();
    let items: Vec<Value> = cases.iter().step_by(ways).map(|case| case[0].0.clone()).collect();
    let series = swept.iter().flat_map(|Swept { title, odds }| {
        (0..ways).map(move |way| {
            let others = all
                .iter()
                .zip(&cases[way])
                .skip(1)
                .map(|(each, (item, _))| format!("{} = {item}", each.name));
            Series {
                title: title.clone(),
                case: others.collect::<Vec<String>>().join(", "),
                points: odds[way..].iter().step_by(ways).map(|odds| Point::of(odds, options)).collect(),
            }
        })
    });
    let (name, texts) = (all[0].name.clone(), items.iter().map(Value::to_string).collect());
    (Sweep { name, items: texts, series: series.collect() }, items)
}

/// Every way to take an item from each.
pub fn combinations(all: &[Each], engine: &mut Engine) -> Outcome<Vec<Case>> {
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

pub fn label(case: &Case) -> String {
    case.iter().map(|(item, _)| item.to_string()).collect::<Vec<String>>().join(", ")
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
