//! The best choices as a few rules for each section, the first that fits being the one to follow.

use super::solver::Policy;
use super::states::{Point, States};
use crate::value::Value;
use indexmap::{IndexMap, IndexSet};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use std::collections::VecDeque;

const MOST_RULES: usize = 8;
const MOST_TESTS: usize = 3;
/// Of the values that one variable takes at one section.
const MOST_TRIED: usize = 40;

/// What the best player does at one section.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// The section's name.
    pub section: String,
    /// Each choice with when to take it, such as `Flee, if hp ≤ 3`. The first that fits is the best.
    pub rules: Vec<String>,
}

struct Case<'c> {
    offered: &'c [usize],
    best: &'c [usize],
    values: Vec<(usize, &'c Value)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Test {
    AtMost(usize, i64),
    AtLeast(usize, i64),
    Is(usize, String),
}

impl Test {
    fn holds(&self, case: &Case<'_>) -> bool {
        let (Test::AtMost(variable, _) | Test::AtLeast(variable, _) | Test::Is(variable, _)) = self;
        match (self, case.values.iter().find(|(own, _)| own == variable).map(|(_, value)| *value)) {
            (Test::AtMost(_, most), Some(Value::Int(value))) => value <= most,
            (Test::AtLeast(_, least), Some(Value::Int(value))) => value >= least,
            (Test::Is(_, words), Some(value)) => !matches!(value, Value::Int(_)) && value.words() == *words,
            _ => false,
        }
    }

    fn in_words(&self, states: &States<'_>) -> String {
        let (Test::AtMost(variable, _) | Test::AtLeast(variable, _) | Test::Is(variable, _)) = self;
        let name = &states.book.variables[*variable].name;
        let label = name.replace('-', " ");
        match self {
            Test::AtMost(_, most) => format!("{label} ≤ {most}"),
            Test::AtLeast(_, least) => format!("{label} ≥ {least}"),
            Test::Is(_, truth) if let Some(once) = name.strip_prefix(crate::code::ONCE) => {
                format!(
                    "`{}` has {}happened",
                    once.replace('-', " "),
                    if truth == "true" { "" } else { "not " }
                )
            }
            Test::Is(_, truth) if truth == "true" => format!("you have {label}"),
            Test::Is(_, truth) if truth == "false" => format!("you have no {label}"),
            Test::Is(_, words) => format!("{label} is {words}"),
        }
    }
}

/// For each section that best play can come to and where the choice matters, in the order that it may first do so.
pub fn advice(states: &States<'_>, policy: &Policy) -> Vec<Advice> {
    let (mut seen, mut waiting) =
        (vec![false; states.graph.node_count()], VecDeque::from([NodeIndex::new(0)]));
    let mut cases: IndexMap<usize, Vec<Case<'_>>> = IndexMap::new();
    while let Some(state) = waiting.pop_front() {
        let pick = policy.get(&state);
        if let (Point::Menu(section, offered), Some(pick)) =
            (states.point(state), pick.filter(|pick| pick.matters))
        {
            let values =
                states.values_in(state).filter(|(variable, _)| states.book.variables[*variable].is_read);
            cases.entry(*section).or_default().push(Case {
                offered,
                best: &pick.equals,
                values: values.collect(),
            });
        }
        let followed = states
            .graph
            .edges(state)
            .filter(|edge| pick.is_none_or(|pick| pick.equals.contains(&(*edge.weight() as usize))));
        waiting.extend(
            followed
                .map(|edge| edge.target())
                .filter(|next| !std::mem::replace(&mut seen[next.index()], true)),
        );
    }
    let advice = |(section, cases): (usize, Vec<Case<'_>>)| Advice {
        section: states.book.sections[section].title.clone(),
        rules: rules(states, section, &cases),
    };
    cases.into_iter().map(advice).collect()
}

fn rules(states: &States<'_>, section: usize, cases: &[Case<'_>]) -> Vec<String> {
    let (mut left, mut rules): (Vec<&Case<'_>>, Vec<String>) = (cases.iter().collect(), Vec::new());
    let tests = tests_for(cases);
    while !left.is_empty() {
        let found = states.book.sections[section]
            .ways
            .iter()
            .filter_map(|&way| Some((way, narrowed(way, &left, &tests)?)));
        let best = found
            .min_by_key(|(_, (tests, covered))| (!tests.is_empty(), std::cmp::Reverse(*covered)))
            .filter(|_| rules.len() < MOST_RULES);
        let Some((way, (tests, _))) = best else {
            let varies = |&&(variable, value): &&(usize, &Value)| {
                left.iter().any(|case| {
                    case.values.iter().any(|(own, other)| *own == variable && other.words() != value.words())
                })
            };
            let names: Vec<String> = left[0]
                .values
                .iter()
                .filter(varies)
                .map(|(variable, _)| states.book.variables[*variable].name.replace('-', " "))
                .collect();
            rules.push(format!(
                "{}it depends on {}",
                if rules.is_empty() { "" } else { "otherwise " },
                names.join(", ")
            ));
            break;
        };
        left.retain(|case| !(case.offered.contains(&way) && tests.iter().all(|test| test.holds(case))));
        let mut conditions: Vec<String> = tests.iter().map(|test| test.in_words(states)).collect();
        conditions.extend((conditions.is_empty() && !left.is_empty()).then(|| "it is offered".to_owned()));
        rules.push(match (&states.book.ways[way].label, conditions.join(" and ")) {
            (label, none) if none.is_empty() => {
                format!("{}{label}", if rules.is_empty() { "" } else { "otherwise " })
            }
            (label, conditions) => format!("{label}, if {conditions}"),
        });
    }
    rules
}

fn tests_for(cases: &[Case<'_>]) -> Vec<Test> {
    let mut by_variable: IndexMap<usize, IndexSet<Test>> = IndexMap::new();
    for &(variable, value) in cases.iter().flat_map(|case| &case.values) {
        let tests = by_variable.entry(variable).or_default();
        match value {
            _ if tests.len() >= 2 * MOST_TRIED => {}
            Value::Int(value) => {
                tests.extend([Test::AtMost(variable, *value), Test::AtLeast(variable, *value)])
            }
            _ => _ = tests.insert(Test::Is(variable, value.words())),
        }
    }
    by_variable.into_values().flatten().collect()
}

/// Tests under which a way is always among the best, and how many of the cases they cover.
fn narrowed<'t>(way: usize, cases: &[&Case<'_>], tests: &'t [Test]) -> Option<(Vec<&'t Test>, usize)> {
    let mut fitting: Vec<&Case<'_>> =
        cases.iter().copied().filter(|case| case.offered.contains(&way)).collect();
    let mut chosen = Vec::new();
    while fitting.iter().any(|case| !case.best.contains(&way)) {
        let score = |test: &&Test| {
            let passing = fitting.iter().filter(|case| test.holds(case));
            let (right, all) =
                (passing.clone().filter(|case| case.best.contains(&way)).count(), passing.count());
            // A broad test that is nearly right beats a narrow one that is quite right.
            if right == 0 || all == fitting.len() { 0 } else { (right * 1_000_000) / (all + 2) + 1 }
        };
        let test = tests
            .iter()
            .map(|test| (score(&test), test))
            .max_by_key(|(score, _)| *score)
            .filter(|(score, _)| *score > 0 && chosen.len() < MOST_TESTS)?
            .1;
        fitting.retain(|case| test.holds(case));
        chosen.push(test);
    }
    (!fitting.is_empty()).then_some((chosen, fitting.len()))
}
