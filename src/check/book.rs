//! The faults of a gamebook, each with the shortest run of choices that shows it.

use crate::book::odds::{Point, Solver, States};
use crate::book::{Book, Likeness};
use crate::diagnostic::{Code, Diagnostic, excerpt, quoted_list};
use crate::eval::explore::USUAL_BUDGET;
use crate::eval::{Machine, Outcome};
use crate::formats::Ending;
use crate::source::Span;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// How far to look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// It must be done before the next key is pressed.
    Editor,
    Full,
}

/// For each state, the one before it on a shortest run, and any choice that was made there.
struct Runs {
    earlier: Vec<Option<(NodeIndex, Option<usize>)>>,
    /// By the length of their runs.
    order: Vec<NodeIndex>,
}

impl Runs {
    fn of(states: &States<'_>) -> Runs {
        let mut runs = Runs { earlier: vec![None; states.graph.node_count()], order: Vec::new() };
        let mut waiting = VecDeque::from([(NodeIndex::new(0), (NodeIndex::new(0), None))]);
        while let Some((state, earlier)) = waiting.pop_front() {
            if runs.earlier[state.index()].is_some() {
                continue;
            }
            runs.earlier[state.index()] = Some(earlier);
            runs.order.push(state);
            let edges: Vec<_> = states.graph.edges(state).collect();
            for edge in edges.into_iter().rev() {
                match states.point(state) {
                    Point::Menu(..) => {
                        waiting.push_back((edge.target(), (state, Some(*edge.weight() as usize))))
                    }
                    _ => waiting.push_front((edge.target(), (state, None))),
                }
            }
        }
        runs
    }

    fn explain(&self, book: &Book, fault: Diagnostic, state: Option<NodeIndex>) -> Diagnostic {
        let Some(mut state) = state else { return fault };
        let mut labels = Vec::new();
        while let Some((earlier, way)) = self.earlier[state.index()].filter(|_| state.index() > 0) {
            labels.extend(way.map(|way| excerpt(&book.ways[way].label)));
            state = earlier;
        }
        labels.reverse();
        fault.note(if labels.is_empty() {
            "play comes here before any choice".to_owned()
        } else {
            format!("to get here, choose: {}", labels.join(" → "))
        })
    }
}

/// Those that need no play. Each comes with its section.
fn written(book: &Book, place_of: &dyn Fn(Span) -> Option<usize>) -> Vec<(Diagnostic, Option<usize>)> {
    let (reached, is_whole) = (book.reached(), book.likeness >= Likeness::Story);
    let is_told = |fault: &&Diagnostic| {
        book.likeness != Likeness::Story
            || !fault.is_error()
            || book.variables.iter().any(|variable| variable.is_changed)
    };
    let mut found: Vec<Diagnostic> = book.faults.iter().filter(is_told).cloned().collect();
    found
        .extend(book.faults.iter().filter(|fault| !is_told(fault)).map(|fault| fault.clone().into_warning()));
    let offered: FxHashSet<usize> = book
        .sections
        .iter()
        .filter(|section| !section.is_apart)
        .flat_map(|section| section.ways.iter().copied())
        .collect();
    let dead = book
        .ways
        .iter()
        .enumerate()
        .filter(|(way, _)| offered.contains(way))
        .filter_map(|(_, way)| way.to.clone().err());
    found
        .extend(dead.map(|fault| if book.likeness == Likeness::Game { fault } else { fault.into_warning() }));
    let linked: FxHashSet<usize> =
        (0..reached.len()).flat_map(|from| book.onward(from).filter(move |&to| to != from)).collect();
    let units: FxHashSet<_> = book
        .sections
        .iter()
        .zip(&reached)
        .filter(|(_, is_reached)| **is_reached)
        .map(|(section, _)| section.unit)
        .collect();
    let lost = book
        .sections
        .iter()
        .enumerate()
        .filter(|(index, section)| is_whole && !reached[*index] && !section.is_apart);
    let lost: Vec<_> = lost
        .filter(|(_, section)| {
            units.contains(&section.unit) || units.len() > 1 && !section.is_titled && !section.is_paperwork
        })
        .collect();
    // What only a lost section leads to is found with it.
    let has_first = lost.iter().any(|(index, _)| !linked.contains(index));
    for (_, section) in lost.into_iter().filter(|(index, section)| {
        !has_first || !linked.contains(index) || section.ending == Some(Ending::Win)
    }) {
        let warning =
            Diagnostic::warning(Code::Unreached, format!("nothing leads to `{}`", excerpt(&section.title)))
                .at(section.heading);
        found.push(warning.hint("link to it from a section that play can reach, or take it out"));
    }
    found
        .into_iter()
        .map(|fault| {
            let section = place_of(fault.span);
            (fault, section)
        })
        .collect()
}

pub fn check(
    machine: &mut Machine,
    book: &Book,
    effort: Effort,
    place_of: &dyn Fn(Span) -> Option<usize>,
) -> Outcome<Vec<Diagnostic>> {
    let written = written(book, place_of);
    if book.likeness < Likeness::Story {
        return Ok(written.into_iter().map(|(fault, _)| fault).collect());
    }
    let (mut states, (budget, most)) = (
        States::new(book),
        if effort == Effort::Full { (USUAL_BUDGET / 2, 1_500_000) } else { (USUAL_BUDGET / 100, 30_000) },
    );
    // What was found before any limit is still true.
    if let Err(stop) = machine.within_budget(budget, |machine| states.find(machine, &[], most))
        && stop.code() != Some(Code::Limit)
    {
        return Err(stop);
    }
    let mut entered = vec![false; book.sections.len()];
    states.points().for_each(|point| {
        if let Point::Enter(section) = point {
            entered[*section] = true
        }
    });
    let (reached, traps) = (book.reached(), traps(&states));
    let wins = (0..entered.len()).filter(|&index| {
        book.sections[index].ending == Some(Ending::Win) && reached[index] && !entered[index]
    });
    let wins: Vec<usize> = wins.filter(|_| states.is_whole() || effort == Effort::Full).collect();
    if written.is_empty() && states.failures.is_empty() && traps.is_empty() && wins.is_empty() {
        return Ok(Vec::new());
    }
    let (runs, mut found) = (Runs::of(&states), Vec::new());
    let mut first_visits = vec![None; entered.len()];
    for &state in &runs.order {
        match states.point(state) {
            Point::Enter(section) => _ = first_visits[*section].get_or_insert(state),
            Point::Failure(index)
                if let error = &states.failures[*index].error
                    && !written.iter().any(|(fault, _)| fault.span == error.span) =>
            {
                found.push(runs.explain(book, error.clone().into_warning(), Some(state)))
            }
            _ => {}
        }
    }
    found.extend(written.into_iter().map(|(fault, section)| {
        runs.explain(book, fault, section.and_then(|section| first_visits[section]))
    }));
    for (sections, members) in traps {
        let names = quoted_list(sections.iter().map(|&section| &book.sections[section].title));
        let warning = Diagnostic::warning(
            Code::NoWayOut,
            format!("play can go round {names} for ever, with no way out"),
        )
        .at(book.sections[sections[0]].heading);
        let first =
            runs.order.iter().copied().find(|state| members.contains(state)).or(first_visits[sections[0]]);
        found.push(runs.explain(
            book,
            warning.hint("add a choice that leaves the loop, or mark an ending with `(win)` or `(lose)`"),
            first,
        ));
    }
    for win in wins {
        let (section, near) = (
            &book.sections[win],
            (0..entered.len()).find(|&from| entered[from] && book.onward(from).any(|to| to == win)),
        );
        let (message, hint) = match states.is_whole() {
            true => (
                format!("no play can reach `{}`", excerpt(&section.title)),
                "look at what is tested on the way to it, and at what can be had by then",
            ),
            false => (
                format!(
                    "there are too many states to tell whether play can reach `{}`",
                    excerpt(&section.title)
                ),
                "test fewer trackers, or give each a limit",
            ),
        };
        let warning = Diagnostic::warning(Code::Unreached, message).at(section.heading).hint(hint);
        found.push(match near {
            Some(near) => runs.explain(
                book,
                warning.related(book.sections[near].heading, "play comes no nearer than this"),
                first_visits[near],
            ),
            None => warning,
        });
    }
    Ok(found)
}

/// The sections of a loop that play cannot leave, with its states if they are known.
type Trap = (Vec<usize>, FxHashSet<NodeIndex>);

fn traps(states: &States<'_>) -> Vec<Trap> {
    let (book, mut found): (&Book, Vec<Trap>) = (states.book, Vec::new());
    let mut add = |mut sections: Vec<usize>, members: &[NodeIndex]| {
        sections.sort_unstable();
        sections.dedup();
        match found.iter_mut().find(|(known, _)| known.contains(&sections[0])) {
            Some((_, known)) => known.extend(members),
            None => found.push((sections, members.iter().copied().collect())),
        }
    };
    if states.may_have_trap() {
        let solver = Solver::new(states);
        for members in solver.loops.iter().filter(|members| solver.is_trap(members)) {
            let sections = members.iter().filter_map(|&state| {
                if let Point::Enter(section) = states.point(state) { Some(*section) } else { None }
            });
            add(sections.collect(), members);
        }
    }
    // A count that rises in a loop makes states without end, but the links alone may show that there is no way out.
    let edges =
        (0..book.sections.len()).flat_map(|from| book.onward(from).map(move |to| (from as u32, to as u32)));
    let (links, reached) = (petgraph::graph::DiGraph::<(), ()>::from_edges(edges), book.reached());
    for members in petgraph::algo::kosaraju_scc(&links)
        .into_iter()
        .filter(|members| !states.is_whole() && reached[members[0].index()])
    {
        let stays = |section: &NodeIndex| {
            book.sections[section.index()].ending.is_none()
                && links.neighbors(*section).all(|next| members.contains(&next))
        };
        if members.iter().all(stays) && links.neighbors(members[0]).next().is_some() {
            add(members.iter().map(|section| section.index()).collect(), &[]);
        }
    }
    found
}
