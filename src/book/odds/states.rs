//! Every state that a game can be in, and the chances and choices that lead from one to another.
//!
//! A state is a point in the book with the values that can still be read from there. The evaluator is run only once for
//! each point and each set of values that the point itself reads.

use crate::book::Book;
use crate::book::deeds::{Dealings, Variables};
use crate::book::play::{Next, Settings};
use crate::eval::explore::{Signal, state_of};
use crate::eval::{Fault, Machine, Outcome};
use crate::source::Span;
use crate::value::Value;
use dashu_int::UBig;
use indexmap::{IndexMap, IndexSet};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::rc::Rc;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Point {
    Begin,
    Enter(usize),
    Take(usize),
    /// A section, and the ways that it is offering.
    Menu(usize, Box<[usize]>),
    End(usize),
    /// By its position among the failures.
    Failure(usize),
    /// Past the last result that endless dice were followed to.
    Unlisted,
}

/// A variable that has no value of its own is 0. Any other is its position among the values, from 1.
type Held = u32;
type Changes = Box<[(usize, Held)]>;

/// An outcome of one point: the next, its weight, and the variables that it leaves changed.
struct Passing {
    next: u32,
    weight: u32,
    changed: Changes,
}

type Key = SmallVec<[Held; 6]>;

/// The states of one point are kept together, since they are found together.
#[derive(Default)]
struct AtPoint {
    /// The variables that can still be read from it.
    live: Rc<[usize]>,
    /// By the values of those.
    states: IndexMap<Key, NodeIndex, FxBuildHasher>,
    /// By the values that it reads itself.
    outcomes: FxHashMap<Key, Rc<[Passing]>>,
}

pub struct States<'b> {
    pub book: &'b Book,
    points: IndexMap<Point, AtPoint, FxBuildHasher>,
    /// A state has its point's position, and its own among that point's. From a menu, an edge has its way. From any
    /// other point, it has the position of its weight.
    pub graph: DiGraph<(u32, u32), u32>,
    pub weights: IndexSet<UBig, FxBuildHasher>,
    pub failures: IndexMap<(Span, String), Fault>,
    values: IndexMap<Vec<u8>, Value, FxBuildHasher>,
    /// The states before this one have all their edges.
    pub finished: usize,
    /// By section.
    live: Vec<Variables>,
    /// Room for the state that is being sought.
    key: Vec<Held>,
}

/// For each section, the variables whose values on coming to it may be read before they are set again.
fn liveness(book: &Book) -> Vec<Variables> {
    let mut live = vec![Variables::new(); book.sections.len()];
    let mut users: Vec<Vec<usize>> = vec![Vec::new(); live.len()];
    (0..live.len()).for_each(|section| book.onward(section).for_each(|next| users[next].push(section)));
    let mut waiting: IndexSet<usize> = (0..live.len()).collect();
    while let Some(index) = waiting.pop() {
        let section = &book.sections[index];
        let after = section.ways.iter().flat_map(|&way| live_on(book, way, &live)).collect();
        let now = live_before(&section.dealings, &after, &live);
        if now != live[index] {
            live[index] = now;
            waiting.extend(&users[index]);
        }
    }
    live
}

fn live_on(book: &Book, way: usize, live: &[Variables]) -> Variables {
    let way = &book.ways[way];
    way.to.as_ref().map_or(Variables::new(), |&to| live_before(&way.dealings, &live[to], live))
}

fn live_before(dealings: &Dealings, after: &Variables, live: &[Variables]) -> Variables {
    let elsewhere = dealings.diversions.iter().flat_map(|&section| &live[section]);
    after.difference(&dealings.replaced).chain(&dealings.inputs).chain(elsewhere).copied().collect()
}

impl<'b> States<'b> {
    pub fn new(book: &'b Book) -> States<'b> {
        let (points, graph, weights, failures, values) = Default::default();
        States {
            book,
            points,
            graph,
            weights,
            failures,
            values,
            finished: 0,
            live: liveness(book),
            key: Vec::new(),
        }
    }

    pub fn point(&self, state: NodeIndex) -> &Point {
        self.points.get_index(self.graph[state].0 as usize).expect("a state has a point").0
    }

    /// Those that can still be read, and have been set.
    pub fn values_in(&self, state: NodeIndex) -> impl Iterator<Item = (usize, &Value)> {
        let held = self.held_in(state);
        held.filter_map(|(variable, held)| Some((variable, &self.values[(held as usize).checked_sub(1)?])))
    }

    fn held_in(&self, state: NodeIndex) -> impl Iterator<Item = (usize, Held)> {
        let (point, position) = self.graph[state];
        let AtPoint { live, states, .. } = &self.points[point as usize];
        live.iter()
            .copied()
            .zip(states.get_index(position as usize).expect("a point has its states").0.iter().copied())
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.points.keys()
    }

    /// Whether some state may lead to no end. It is quicker to ask than to find the loops.
    pub fn may_have_trap(&self) -> bool {
        const SWEEPS: usize = 12;
        let (edges, mut can_end) = (self.graph.raw_edges(), vec![true; self.graph.node_count()]);
        edges.iter().for_each(|edge| can_end[edge.source().index()] = false);
        // Most edges lead onward, so a few passes from the far end settle them all.
        (0..SWEEPS).all(|_| {
            edges
                .iter()
                .rev()
                .for_each(|edge| can_end[edge.source().index()] |= can_end[edge.target().index()]);
            can_end.contains(&false)
        })
    }

    pub fn is_whole(&self) -> bool {
        self.finished == self.graph.node_count()
    }

    /// Finds states, nearest first, until there are no more or there are `most`.
    pub fn find(&mut self, machine: &mut Machine, settings: &Settings, most: usize) -> Outcome<()> {
        let mut held: Vec<Held> = vec![0; self.book.variables.len()];
        let begin = self.number(Point::Begin);
        self.state(begin, &held, &[]);
        // A count with no limit is told by its values, long before the states run out.
        let most_values = if most > super::USUAL_STATES { usize::MAX } else { super::USUAL_VALUES };
        while !self.is_whole() && self.graph.node_count() < most && self.values.len() <= most_values {
            let from = NodeIndex::new(self.finished);
            let number = self.graph[from].0 as usize;
            machine.spend(2 + self.points[number].live.len() as u64 / 4)?;
            self.held_in(from).for_each(|(variable, value)| held[variable] = value);
            let dealings = match self.point(from) {
                Point::Enter(section) => Some(&self.book.sections[*section].dealings),
                Point::Take(way) => Some(&self.book.ways[*way].dealings),
                _ => None,
            };
            let mut read = Key::new();
            dealings
                .into_iter()
                .for_each(|dealings| dealings.inputs.iter().for_each(|&variable| read.push(held[variable])));
            let passings = match self.points[number].outcomes.get(&read) {
                Some(passings) => passings.clone(),
                None => {
                    let passings =
                        self.passings(machine, &self.point(from).clone(), dealings, &held, settings)?;
                    self.points[number].outcomes.entry(read).or_insert(passings).clone()
                }
            };
            for Passing { next, weight, changed } in passings.iter() {
                let to = self.state(*next, &held, changed);
                self.graph.add_edge(from, to, *weight);
            }
            self.points[number].live.iter().for_each(|&variable| held[variable] = 0);
            self.finished += 1;
        }
        Ok(())
    }

    fn state(&mut self, point: u32, held: &[Held], changed: &[(usize, Held)]) -> NodeIndex {
        let now = |&variable: &usize| {
            changed.iter().find(|(own, _)| *own == variable).map_or(held[variable], |(_, value)| *value)
        };
        let AtPoint { live, states, .. } = &mut self.points[point as usize];
        self.key.clear();
        for variable in live.iter() {
            self.key.push(now(variable));
        }
        states.get(&self.key[..]).copied().unwrap_or_else(|| {
            let state = self.graph.add_node((point, states.len() as u32));
            states.insert(Key::from_slice(&self.key), state);
            state
        })
    }

    fn number(&mut self, point: Point) -> u32 {
        let point = match point {
            Point::Take(way)
                if let (Ok(to), None) = (&self.book.ways[way].to, &self.book.ways[way].effects) =>
            {
                Point::Enter(*to)
            }
            point => point,
        };
        if let Some(known) = self.points.get_index_of(&point) {
            return known as u32;
        }
        let live = match &point {
            Point::Enter(section) => self.live[*section].clone(),
            Point::Take(way) => live_on(self.book, *way, &self.live),
            Point::Menu(_, ways) => {
                ways.iter().flat_map(|&way| live_on(self.book, way, &self.live)).collect()
            }
            _ => Variables::new(),
        };
        self.points.insert_full(point, AtPoint { live: live.into_iter().collect(), ..AtPoint::default() }).0
            as u32
    }

    fn passings(
        &mut self,
        machine: &mut Machine,
        point: &Point,
        dealings: Option<&Dealings>,
        held: &[Held],
        settings: &Settings,
    ) -> Outcome<Rc<[Passing]>> {
        let unchanged = |next: u32, weight: u32| Passing { next, weight, changed: [].into() };
        match point {
            Point::Menu(_, ways) => {
                return Ok(ways
                    .iter()
                    .map(|&way| unchanged(self.number(Point::Take(way)), way as u32))
                    .collect());
            }
            Point::End(_) | Point::Failure(_) | Point::Unlisted => return Ok(Rc::new([])),
            Point::Begin | Point::Enter(_) | Point::Take(_) => machine.spend(100)?,
        }
        let (book, mut outcomes): (&Book, IndexSet<(u32, Changes)>) = (self.book, IndexSet::new());
        let explored = machine.explore(&mut |machine| {
            for &variable in dealings
                .into_iter()
                .flat_map(|dealings| &dealings.inputs)
                .filter(|&&variable| held[variable] > 0)
            {
                machine.track(book.variables[variable].id, self.values[held[variable] as usize - 1].clone());
            }
            let next = match *point {
                Point::Enter(section) => book.enter(machine, section)?.next,
                Point::Take(way) => book.take(machine, way)?.next,
                _ => book.begin(machine, settings).map(|()| Next::Enter(book.start))?,
            };
            let next = self.number(match (next, point) {
                (Next::Enter(section), _) => Point::Enter(section),
                (Next::Take(way), _) => Point::Take(way),
                (Next::End(section), _) => Point::End(section),
                (Next::Choose(offers), Point::Enter(section)) => {
                    Point::Menu(*section, offers.into_iter().map(|(way, _)| way).collect())
                }
                (Next::Choose(_), _) => unreachable!("only a section offers choices"),
            });
            let mut changed = Vec::new();
            for &variable in self.points[next as usize]
                .live
                .clone()
                .iter()
                .filter(|variable| dealings.is_none_or(|dealings| dealings.outputs.contains(variable)))
            {
                if let Some(value) = machine.trackers.get(&book.variables[variable].id) {
                    changed.push((variable, self.held(variable, value)?));
                }
            }
            machine.spend(10 + changed.len() as u64)?;
            Ok(Value::count(outcomes.insert_full((next, changed.into())).0))
        })?;
        let mut passings = Vec::new();
        for (outcome, weight) in explored.outcomes {
            let (next, changed) = outcomes[outcome.into_int().unwrap_or_default() as usize].clone();
            passings.push(Passing { next, weight: self.weights.insert_full(weight).0 as u32, changed });
        }
        let failures = explored.failures.into_iter().map(|(fault, weight)| {
            (
                Point::Failure(
                    self.failures.insert_full((fault.error.span, fault.error.message.clone()), fault).0,
                ),
                weight,
            )
        });
        let unlisted = Some((Point::Unlisted, explored.remainder)).filter(|(_, weight)| !weight.is_zero());
        for (end, weight) in failures.chain(unlisted).collect::<Vec<(Point, UBig)>>() {
            passings.push(unchanged(self.number(end), self.weights.insert_full(weight).0 as u32));
        }
        Ok(passings.into())
    }

    /// A value that is only ever printed stands for all that the variable could hold.
    fn held(&mut self, variable: usize, value: &Value) -> Outcome<Held> {
        let own = &self.book.variables[variable];
        let is_idle = !own.is_read && (value.is_number() || !own.is_stepped);
        let key = if is_idle { Some(vec![b'?', u8::from(value.is_number())]) } else { state_of(value) };
        self.check_room(value)?;
        let entry = self.values.entry(key.ok_or(Signal::OverBudget)?);
        let held = entry.index() as Held + 1;
        entry.or_insert_with(|| value.clone());
        Ok(held)
    }

    /// A list that grows in a loop makes new states without end, each larger than the last.
    fn check_room(&self, value: &Value) -> Outcome<()> {
        const LONGEST_LIST: usize = 200;
        if matches!(value, Value::Vector(items) if items.len() > LONGEST_LIST) {
            Err(Signal::OverBudget.into())
        } else {
            Ok(())
        }
    }
}
