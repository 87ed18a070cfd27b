//! Frees local definitions that refer to each other, which counting references cannot.
//!
//! Every cycle is tied through a deferred name. Now and then, everything that those names reach is
//! listed, and whatever is referred to only from within the list is cut loose.

use crate::value::{Deferred, Holder, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::{Rc, Weak};

const FEWEST_BETWEEN_SEARCHES: usize = 512;

#[derive(Default)]
pub struct Knots {
    watched: Vec<Weak<Deferred>>,
    /// A stream can go on referring to itself after its name has gone, so the name is kept until a search.
    pinned: Vec<Rc<Deferred>>,
    next_search: usize,
}

/// By address.
type Graph = IndexMap<usize, Reached, FxBuildHasher>;

struct Reached {
    holder: Holder,
    /// References to it from the rest of the list.
    inside: usize,
    holds: Vec<usize>,
    alive: bool,
}

impl Knots {
    pub fn watch(&mut self, cell: &Rc<Deferred>) {
        self.watched.push(Rc::downgrade(cell));
    }

    pub fn pin(&mut self, cell: Rc<Deferred>) {
        self.pinned.push(cell);
    }

    pub fn untie_if_due(&mut self) {
        if self.watched.len() >= self.next_search.max(FEWEST_BETWEEN_SEARCHES) {
            self.untie();
        }
    }

    fn untie(&mut self) {
        let mut graph = reach(self.watched.iter().filter_map(Weak::upgrade));
        let pinned: Vec<Weak<Deferred>> = self.pinned.drain(..).map(|cell| Rc::downgrade(&cell)).collect();
        // The graph itself holds one reference to each.
        let held_outside = |node: &Reached| -> bool {
            node.holder.allocation().is_some_and(|(_, count)| count > node.inside + 1)
        };
        let mut waiting: Vec<usize> = (0..graph.len()).filter(|&index| held_outside(&graph[index])).collect();
        let mut alive_size = 0;
        while let Some(index) = waiting.pop() {
            if !std::mem::replace(&mut graph[index].alive, true) {
                alive_size += graph[index].holder.size();
                waiting.append(&mut graph[index].holds);
            }
        }
        for node in graph.values().filter(|node| !node.alive) {
            match &node.holder {
                Holder::Value(Value::Deferred(cell)) => drop(cell.binding.take()),
                Holder::Value(Value::Stream(cell)) => drop(cell.link.take()),
                _ => {}
            }
        }
        drop(graph);
        self.pinned.extend(pinned.iter().filter_map(Weak::upgrade));
        self.watched.retain(|cell| cell.strong_count() > 0);
        // Searching less often as more stays alive keeps the total cost linear.
        self.next_search = 2 * self.watched.len() + alive_size / 8;
    }
}

impl Drop for Knots {
    fn drop(&mut self) {
        self.untie();
    }
}

fn add(graph: &mut Graph, holder: Holder) -> usize {
    let entry = graph.entry(holder.allocation().map_or(0, |(address, _)| address));
    let index = entry.index();
    entry.or_insert(Reached { holder, inside: 0, holds: Vec::new(), alive: false });
    index
}

fn reach(cells: impl Iterator<Item = Rc<Deferred>>) -> Graph {
    let mut graph = Graph::default();
    for cell in cells {
        add(&mut graph, Holder::Value(Value::Deferred(cell)));
    }
    let (mut next, mut held) = (0, Vec::new());
    while next < graph.len() {
        graph[next].holder.push_held(&mut held);
        for holder in held.drain(..) {
            let index = add(&mut graph, holder);
            graph[index].inside += 1;
            graph[next].holds.push(index);
        }
        next += 1;
    }
    graph
}
