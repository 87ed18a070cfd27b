//! The chance of each ending, one loop of states at a time, and the choices that make winning likeliest.

use super::equations::{Equation, Scale, Share, solve};
use super::states::{Point, States};
use crate::eval::{Machine, Outcome};
use crate::formats::Ending;
use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_ratio::RBig;
use petgraph::Direction::Incoming;
use petgraph::graph::{EdgeIndex, EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

static ONE: UBig = UBig::ONE;

pub struct Solver<'s> {
    pub states: &'s States<'s>,
    /// States that can all reach one another. Each comes after those that it leads to.
    pub loops: Vec<Vec<NodeIndex>>,
    /// For each state, its loop and its place in that.
    places: Vec<(u32, u32)>,
}

/// What the best player does at one menu.
pub struct Pick {
    pub edge: EdgeIndex,
    /// The ways that do as well, its own among them.
    pub equals: Vec<usize>,
    /// Some way does worse.
    pub matters: bool,
}

pub type Policy = FxHashMap<NodeIndex, Pick>;

pub struct Ends {
    /// Each end with its weight. With no state, play goes round for ever.
    pub weights: Vec<(Option<NodeIndex>, UBig)>,
    pub total: UBig,
}

impl<'s> Solver<'s> {
    pub fn new(states: &'s States<'s>) -> Solver<'s> {
        let (loops, mut places) =
            (petgraph::algo::kosaraju_scc(&states.graph), vec![(0, 0); states.graph.node_count()]);
        for (number, members) in (0..).zip(&loops) {
            (0..).zip(members).for_each(|(place, state)| places[state.index()] = (number, place));
        }
        Solver { states, loops, places }
    }

    fn is_menu(&self, state: NodeIndex) -> bool {
        matches!(self.states.point(state), Point::Menu(..))
    }

    /// The place of an edge's target, if it stays in its loop.
    fn inside(&self, edge: EdgeReference<'_, u32>) -> Option<usize> {
        let (from, to) = (self.places[edge.source().index()], self.places[edge.target().index()]);
        (from.0 == to.0).then_some(to.1 as usize)
    }

    /// Whether play that comes to these states never leaves them, nor ends.
    pub fn is_trap(&self, members: &[NodeIndex]) -> bool {
        let stays =
            |&state: &NodeIndex| self.states.graph.edges(state).all(|edge| self.inside(edge).is_some());
        members.iter().all(stays) && self.states.graph.edges(members[0]).next().is_some()
    }

    /// The edges that play may follow from a state, with their weights.
    fn followed(
        &self,
        state: NodeIndex,
        picked: Option<EdgeIndex>,
    ) -> impl Iterator<Item = (EdgeReference<'s, u32>, &'s UBig)> + Clone {
        let (states, is_menu) = (self.states, self.is_menu(state));
        let edges =
            states.graph.edges(state).filter(move |edge| picked.is_none_or(|picked| edge.id() == picked));
        edges.map(move |edge| (edge, if is_menu { &ONE } else { &states.weights[*edge.weight() as usize] }))
    }

    /// With no policy, each choice is as likely as another.
    pub fn ends(&self, machine: &mut Machine, policy: Option<&Policy>) -> Outcome<Ends> {
        let followed =
            |state: NodeIndex| self.followed(state, policy.and_then(|policy| Some(policy.get(&state)?.edge)));
        let total = |state: NodeIndex| followed(state).map(|(_, weight)| weight).sum::<UBig>();
        let (mut scale, mut arrived) = (Scale::default(), vec![Share::default(); self.places.len()]);
        let mut ended: Vec<(Option<NodeIndex>, Share)> = vec![(None, Share::default())];
        arrived[0] = Share::CERTAIN;
        for members in self.loops.iter().rev() {
            if members.iter().all(|state| arrived[state.index()].is_zero()) {
                continue;
            }
            let mut take = |state: NodeIndex, scale: &Scale| {
                std::mem::take(scale.units(&mut std::mem::take(&mut arrived[state.index()])))
            };
            // For each state, how often it is come to, over the total of its weights.
            let visits = match members[..] {
                [end] if self.states.graph.edges(end).next().is_none() => {
                    ended.push((Some(end), std::mem::take(&mut arrived[end.index()])));
                    continue;
                }
                _ if self.is_trap(members) => {
                    members.iter().for_each(|&state| *scale.units(&mut ended[0].1) += take(state, &scale));
                    continue;
                }
                [only] => {
                    let leaving = followed(only)
                        .filter(|(edge, _)| edge.target() != only)
                        .map(|(_, weight)| weight)
                        .sum();
                    let units = take(only, &scale);
                    vec![scale.divided(units, &leaving)]
                }
                _ => {
                    let equation = |&state: &NodeIndex| Equation {
                        total: total(state).into(),
                        given: take(state, &scale).into(),
                        ..Equation::default()
                    };
                    let mut all: Vec<Equation> = members.iter().map(equation).collect();
                    for (from, &state) in members.iter().enumerate() {
                        for (to, weight) in
                            followed(state).filter_map(|(edge, weight)| Some((self.inside(edge)?, weight)))
                        {
                            *all[to].others.entry(from).or_default() += RBig::from(weight.clone());
                        }
                    }
                    scale.shares(solve(machine, all)?)
                }
            };
            for (&state, mut visits) in members.iter().zip(visits) {
                let units = &*scale.units(&mut visits);
                machine.spend(2 + units.bit_len() as u64 / 512)?;
                for (edge, weight) in followed(state).filter(|(edge, _)| self.inside(*edge).is_none()) {
                    *scale.units(&mut arrived[edge.target().index()]) += units * weight;
                }
            }
        }
        let weights = ended
            .into_iter()
            .filter(|(_, share)| !share.is_zero())
            .map(|(end, mut share)| (end, scale.units(&mut share).clone()));
        Ok(Ends { weights: weights.collect(), total: scale.whole() })
    }

    pub fn best_policy(&self, machine: &mut Machine) -> Outcome<Policy> {
        let (mut scale, mut policy) = (Scale::default(), Policy::default());
        // For each state, the chance of winning from it.
        let mut worth = vec![Share::default(); self.places.len()];
        for members in &self.loops {
            let leaving = members
                .iter()
                .flat_map(|&state| self.states.graph.edges(state))
                .filter(|edge| self.inside(*edge).is_none());
            let size = leaving
                .map(|edge| scale.units(&mut worth[edge.target().index()]).bit_len() as u64)
                .sum::<u64>();
            machine.spend(2 + size / 512)?;
            let shares = match members[..] {
                [only] if let Point::End(section) = self.states.point(only) => {
                    vec![if self.states.book.sections[*section].ending == Some(Ending::Win) {
                        Share::CERTAIN
                    } else {
                        Share::default()
                    }]
                }
                [only] if self.states.graph.edges(only).next().is_none() => continue,
                _ if self.is_trap(members) => continue,
                [only] if self.is_menu(only) => {
                    let pick = self.pick(only, None, &|edge| worth[edge.target().index()].units());
                    let (_, to) = self.states.graph.edge_endpoints(pick.edge).expect("it is an edge");
                    policy.insert(only, pick);
                    vec![worth[to.index()].clone()]
                }
                [only] => {
                    let leaving = self.followed(only, None).filter(|(edge, _)| edge.target() != only);
                    let units = leaving
                        .clone()
                        .map(|(edge, weight)| worth[edge.target().index()].units() * weight)
                        .sum();
                    vec![scale.divided(units, &leaving.map(|(_, weight)| weight).sum())]
                }
                _ => self
                    .best_in_loop(machine, members, &worth, &mut policy)
                    .map(|values| scale.shares(values))?,
            };
            members.iter().zip(shares).for_each(|(state, share)| worth[state.index()] = share);
        }
        Ok(policy)
    }

    /// `standing` is kept unless another way is better. Otherwise the first of the best is taken, but a dead link last.
    fn pick<'v, V: Ord + 'v>(
        &self,
        menu: NodeIndex,
        standing: Option<EdgeIndex>,
        worth: &dyn Fn(EdgeReference<'s, u32>) -> &'v V,
    ) -> Pick {
        let (edges, ways) = (self.states.graph.edges(menu), &self.states.book.ways);
        let rank = |edge: &EdgeReference<'s, u32>| {
            (
                worth(*edge),
                Some(edge.id()) == standing,
                ways[*edge.weight() as usize].to.is_ok(),
                std::cmp::Reverse(edge.id()),
            )
        };
        let best = edges.clone().max_by_key(rank).expect("a menu has a way");
        // A way that stays in the loop may be as good only because the player can come back and choose again.
        let equals = edges.clone().filter(|edge| {
            edge.id() == best.id() || worth(*edge) == worth(best) && self.inside(*edge).is_none()
        });
        let equals: Vec<usize> = equals.map(|edge| *edge.weight() as usize).collect();
        Pick { edge: best.id(), matters: equals.len() < edges.count(), equals }
    }

    /// Starts from choices that are sure to leave the loop, and changes one only for a better, so that stays true.
    fn best_in_loop(
        &self,
        machine: &mut Machine,
        members: &[NodeIndex],
        worth: &[Share],
        policy: &mut Policy,
    ) -> Outcome<Vec<RBig>> {
        let graph = &self.states.graph;
        let mut picked: Vec<Option<EdgeIndex>> = vec![None; members.len()];
        let exits =
            members.iter().flat_map(|&state| graph.edges(state)).filter(|edge| self.inside(*edge).is_none());
        let mut exits: Vec<EdgeReference<'s, u32>> = exits.collect();
        exits.sort_by_key(|edge| std::cmp::Reverse((worth[edge.target().index()].units(), !matches!(self.states.point(edge.target()), Point::Take(way) if self.states.book.ways[*way].to.is_err()))));
        let beyond: FxHashMap<NodeIndex, RBig> = exits
            .iter()
            .map(|edge| (edge.target(), worth[edge.target().index()].units().clone().into()))
            .collect();
        // Every state can reach the best exit.
        let mut waiting: VecDeque<EdgeReference<'s, u32>> = exits.into_iter().take(1).collect();
        while let Some(edge) = waiting.pop_front() {
            let own = &mut picked[self.places[edge.source().index()].1 as usize];
            if own.is_none() {
                *own = Some(edge.id());
                waiting.extend(
                    graph.edges_directed(edge.source(), Incoming).filter(|edge| self.inside(*edge).is_some()),
                );
            }
        }
        loop {
            let equation = |(&state, picked): (&NodeIndex, &Option<EdgeIndex>)| {
                let mut equation = Equation::default();
                for (edge, weight) in self.followed(state, picked.filter(|_| self.is_menu(state))) {
                    let weight = RBig::from(weight.clone());
                    equation.total += &weight;
                    match self.inside(edge) {
                        Some(other) => *equation.others.entry(other).or_default() += weight,
                        None => equation.given += weight * &beyond[&edge.target()],
                    }
                }
                equation
            };
            let values = solve(machine, members.iter().zip(&picked).map(equation).collect())?;
            let mut is_settled = true;
            for (&menu, picked) in members.iter().zip(&mut picked).filter(|(state, _)| self.is_menu(**state))
            {
                let pick = self.pick(menu, *picked, &|edge| {
                    self.inside(edge).map_or_else(|| &beyond[&edge.target()], |other| &values[other])
                });
                is_settled &= picked.replace(pick.edge) == Some(pick.edge);
                policy.insert(menu, pick);
            }
            if is_settled {
                return Ok(values);
            }
        }
    }
}
