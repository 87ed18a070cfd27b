//! Quicker forms of the commonest arithmetic, tests and weights, which hold while a name is a machine integer.

use super::{Arithmetic, Comparison, Node, Operand, Pair, Test, Within};

impl Node {
    pub fn arithmetic(operator: Arithmetic, pair: Pair) -> Node {
        let offset: Option<(usize, i64)> = match (&pair.left.node, operator, &pair.right.node) {
            (&Node::Local(slot), Arithmetic::Add, &Node::Int(by))
            | (&Node::Int(by), Arithmetic::Add, &Node::Local(slot)) => Some((slot, by)),
            (&Node::Local(slot), Arithmetic::Subtract, &Node::Int(less)) => {
                less.checked_neg().map(|by| (slot, by))
            }
            _ => None,
        };
        let whole = Node::Arithmetic(operator, Box::new(pair));
        match offset {
            Some((slot, by)) => Node::Offset { slot, by, whole: Box::new(whole) },
            None => whole,
        }
    }
}

impl From<Operand> for Test {
    fn from(whole: Operand) -> Test {
        Test { shortcut: within(&whole.node), whole }
    }
}

fn within(test: &Node) -> Option<Within> {
    let Node::Compare(comparison, pair) = test else { return None };
    let (&Node::Local(slot), &Node::Int(constant)) = (&pair.left.node, &pair.right.node) else { return None };
    let (below, above) = (constant.checked_sub(1)?, constant.checked_add(1)?);
    let (low, high): (i64, i64) = match comparison {
        Comparison::Less => (i64::MIN, below),
        Comparison::LessOrEqual => (i64::MIN, constant),
        Comparison::Equal => (constant, constant),
        Comparison::NotEqual => (above, below),
        Comparison::GreaterOrEqual => (constant, i64::MAX),
        Comparison::Greater => (above, i64::MAX),
    };
    Some(Within { slot, low, width: high.wrapping_sub(low) as u64 })
}

impl Within {
    #[inline(always)]
    pub fn holds(self, integer: i64) -> bool {
        integer.wrapping_sub(self.low) as u64 <= self.width
    }
}

/// A few weights, each a small constant or a local name plus one.
#[derive(Debug)]
pub struct SimpleWeights {
    /// The running sums of the constant ones. Places past the last row hold their total.
    sums: [i16; SimpleWeights::MOST],
    /// For each of the rest, its name's slot, what is added to that, and the running count of the rows that have it.
    varying: Vec<(usize, i64, [i16; SimpleWeights::MOST])>,
}

impl SimpleWeights {
    const MOST: usize = 8;
    /// So that no sum overflows.
    const LIMIT: i64 = 1 << 12;

    pub fn of(weights: &[Operand]) -> Option<Box<SimpleWeights>> {
        let mut simple = SimpleWeights { sums: [0; Self::MOST], varying: Vec::new() };
        for (row, weight) in Some(weights).filter(|weights| weights.len() <= Self::MOST)?.iter().enumerate() {
            let (slot, by) = match weight.node {
                Node::Int(small @ 0..Self::LIMIT) => {
                    simple.sums[row..].iter_mut().for_each(|sum| *sum += small as i16);
                    continue;
                }
                Node::Local(slot) => (slot, 0),
                Node::Offset { slot, by, .. } => (slot, by),
                _ => return None,
            };
            if simple.varying.last().is_none_or(|last| (last.0, last.1) != (slot, by)) {
                simple.varying.push((slot, by, [0; Self::MOST]));
            }
            simple.varying.last_mut()?.2[row..].iter_mut().for_each(|count| *count += 1);
        }
        Some(Box::new(simple))
    }

    /// The running sums, if each name holds a machine integer that gives a small weight.
    #[inline(always)]
    pub fn sums(&self, local: impl Fn(usize) -> Option<i64>) -> Option<[i16; SimpleWeights::MOST]> {
        let mut sums = self.sums;
        for (slot, by, counts) in &self.varying {
            let weight @ 0..Self::LIMIT = local(*slot)?.checked_add(*by)? else { return None };
            for place in 0..Self::MOST {
                sums[place] += weight as i16 * counts[place];
            }
        }
        Some(sums)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Span;

    #[test]
    fn a_shortcut_agrees_with_its_comparison() {
        use Comparison::*;
        let edges = [i64::MIN, i64::MIN + 1, -2, -1, 0, 1, 2, i64::MAX - 1, i64::MAX];
        let operand = |node| Operand { node, span: Span::NONE };
        for constant in &edges[1..8] {
            let comparisons = [
                (Less, i64::lt as fn(&i64, &i64) -> bool),
                (LessOrEqual, i64::le),
                (Equal, i64::eq),
                (NotEqual, i64::ne),
                (GreaterOrEqual, i64::ge),
                (Greater, i64::gt),
            ];
            for (comparison, expected) in comparisons {
                let pair = Pair {
                    left: operand(Node::Local(0)),
                    right: operand(Node::Int(*constant)),
                    span: Span::NONE,
                };
                let shortcut = within(&Node::Compare(comparison, Box::new(pair))).unwrap();
                for value in edges {
                    assert_eq!(
                        shortcut.holds(value),
                        expected(&value, constant),
                        "{value} {comparison:?} {constant}"
                    );
                }
            }
        }
    }
}
