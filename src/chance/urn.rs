//! Drawing without putting back.

/// Weighted items that keep their order as they are taken out, so that a supplied roll counts
/// among what is left. A Fenwick tree makes each removal logarithmic.
#[derive(Debug)]
pub struct Urn {
    /// Entry `i` sums the `i & -i` weights that end at item `i`, counting from 1.
    sums: Vec<u64>,
    total: u64,
}

fn lowest_bit(index: usize) -> usize {
    index & index.wrapping_neg()
}

impl Urn {
    /// The weights must total less than 2^64.
    pub fn new(weights: impl IntoIterator<Item = u64>) -> Urn {
        let mut sums: Vec<u64> = std::iter::once(0).chain(weights).collect();
        let total = sums.iter().sum();
        for index in 1..sums.len() {
            let sum = sums[index];
            if let Some(parent) = sums.get_mut(index + lowest_bit(index)) {
                *parent += sum;
            }
        }
        Urn { sums, total }
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// The first item, from 0, whose running sum reaches `roll`, which is from 1 to the total.
    pub fn find(&self, mut roll: u64) -> usize {
        let mut before = 0;
        for shift in (0..=self.sums.len().ilog2()).rev() {
            if let Some(&sum) = self.sums.get(before + (1 << shift)).filter(|&&sum| sum < roll) {
                roll -= sum;
                before += 1 << shift;
            }
        }
        before
    }

    /// Takes out `item`, whose weight is `weight`.
    pub fn remove(&mut self, item: usize, weight: u64) {
        self.total -= weight;
        let mut index = item + 1;
        while let Some(sum) = self.sums.get_mut(index) {
            *sum -= weight;
            index += lowest_bit(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rolls_count_among_what_is_left() {
        let mut urn = Urn::new([2, 0, 1, 3, 1]);
        let found = |urn: &Urn| (1..=urn.total()).map(|roll| urn.find(roll)).collect::<Vec<_>>();
        assert_eq!(found(&urn), [0, 0, 2, 3, 3, 3, 4]);
        urn.remove(3, 3);
        assert_eq!(found(&urn), [0, 0, 2, 4]);
    }
}
