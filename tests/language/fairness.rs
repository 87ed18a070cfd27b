//! Chi-square tests of the seeded generator's draws, against weights that are worked out here.

use crate::support::world::World;
use std::collections::BTreeMap;

const ROLLS: usize = 30_000;

fn chi_square<T: ToString>(entry: &str, weights: impl IntoIterator<Item = (T, u32)>) -> (f64, f64) {
    let mut engine = World::default().engine();
    let expression = engine.prepare(entry).expect("it is valid").expect("an expression");
    let mut cells: BTreeMap<String, (f64, f64)> = BTreeMap::new();
    for (result, weight) in weights {
        cells.entry(result.to_string()).or_default().0 += f64::from(weight);
    }
    for result in engine.batch(&expression).take(ROLLS) {
        let result = result.expect("it rolls").to_string();
        cells.get_mut(&result).unwrap_or_else(|| panic!("{entry} gave {result}")).1 += 1.0;
    }
    let per_weight = ROLLS as f64 / cells.values().map(|(weight, _)| weight).sum::<f64>();
    let terms =
        cells.values().map(|(weight, seen)| (seen - weight * per_weight).powi(2) / (weight * per_weight));
    // The value that a fair draw passes once in 10,000 times, by Wilson and Hilferty's approximation.
    let freedom = (cells.len() - 1) as f64;
    let spread = 2.0 / (9.0 * freedom);
    (terms.sum(), freedom * (1.0 - spread + 3.72 * spread.sqrt()).powi(3))
}

#[track_caller]
fn assert_fair<T: ToString>(entry: &str, weights: impl IntoIterator<Item = (T, u32)>) {
    let (statistic, limit) = chi_square(entry, weights);
    assert!(statistic < limit, "{entry}: chi-square is {statistic}, above {limit}");
}

fn equally<T>(results: impl IntoIterator<Item = T>) -> impl Iterator<Item = (T, u32)> {
    results.into_iter().map(|result| (result, 1))
}

/// Every way for some d6 to fall, each sorted.
fn throws(dice: u32) -> impl Iterator<Item = Vec<u32>> {
    (0..6u32.pow(dice)).map(move |way| {
        let mut faces: Vec<u32> = (0..dice).map(|die| way / 6u32.pow(die) % 6 + 1).collect();
        faces.sort();
        faces
    })
}

#[test]
fn the_test_notices_a_slight_bias() {
    let (statistic, limit) = chi_square("table ( (53) : 1 (47) : 2 )", equally([1, 2]));
    assert!(statistic > limit);
}

#[test]
fn single_dice() {
    assert_fair("d6", equally(1..=6));
    assert_fair("d20", equally(1..=20));
    assert_fair("d%", equally(1..=100));
    assert_fair("z7", equally(0..7));
    assert_fair("dF", equally(-1..=1));
}

#[test]
fn dice_so_large_that_a_remainder_would_be_biased() {
    assert_fair("ceil(1d(3 * 2^61) / 2^61)", equally(1..=3));
    assert_fair("1d(3 * 2^61) mod 3", equally(0..3));
    assert_fair("ceil(random(1..3 * 2^62) / 2^62)", equally(1..=3));
    assert_fair("ceil(random(1..3 * 2^100) / 2^100)", equally(1..=3));
}

#[test]
fn dice_are_independent() {
    assert_fair("d6x10 + d6", equally((1..=6).flat_map(|tens| (1..=6).map(move |units| tens * 10 + units))));
    assert_fair("3d6", equally(throws(3).map(|faces| faces.iter().sum::<u32>())));
}

#[test]
fn modified_dice() {
    assert_fair("4d6h3", equally(throws(4).map(|faces| faces[1..].iter().sum::<u32>())));
    assert_fair("3d6m", equally(throws(3).map(|faces| faces[1])));
    assert_fair("4d6cs>4", equally(throws(4).map(|faces| faces.iter().filter(|&&face| face > 4).count())));
    assert_fair("d6r2", equally(3..=6));
    assert_fair("d4ro1", [(1, 1), (2, 5), (3, 5), (4, 5)]);
    assert_fair("min(d3!, 7)", [(1, 3), (2, 3), (4, 1), (5, 1), (7, 1)]);
}

#[test]
fn weighted_tables() {
    assert_fair("table ( (5) : 1 (0) : 2 (1) : 3 (14) : 4 )", [(1, 5), (3, 1), (4, 14)]);
    assert_fair("table ( (1 / 2) : 1 (1 / 3) : 2 (0.2) : 3 )", [(1, 15), (2, 10), (3, 6)]);
    assert_fair("table ( (10^30) : 1 (2 * 10^30) : 2 )", [(1, 1), (2, 2)]);
    assert_fair("table t(hour) :> ( (3) : 1 (2 + 4 * (hour >= 20)) : 2 ); t(22)", [(1, 3), (2, 6)]);
}

#[test]
fn lookup_tables() {
    let table = "table t(n) on 2d6 + n :> ( (2..5) : 1 (6..8) : 2 (9..12) : 3 );";
    assert_fair(&format!("{table} t(0)"), [(1, 10), (2, 16), (3, 10)]);
    assert_fair(&format!("{table} t(2)"), [(1, 3), (2, 12), (3, 21)]);
    assert_fair(&format!("{table} t(0, except -> 7)"), equally(1..=3));
}

#[test]
fn equal_tables() {
    assert_fair("table t :> <1, 2, 3, 4, 5>; t()", equally(1..=5));
    assert_fair("table t :> 1..11; t()", equally(1..=11));
    assert_fair("table t :> 1..11; t(where -> even?)", equally([2, 4, 6, 8, 10]));
}

#[test]
fn the_librarys_draws() {
    assert_fair("pick(<1, 2, 2>)", [(1, 1), (2, 2)]);
    assert_fair("chance(0.15)", [(true, 15), (false, 85)]);
    assert_fair("random(5)", equally(0..5));
    assert_fair("string-join(\"\", shuffle(1..3))", equally([123, 132, 213, 231, 312, 321]));
    assert_fair("table t :> ( (3) : 1 (1) : 2 (1) : 3 ); draw(t, 2)[2]", [(1, 6), (2, 7), (3, 7)]);
    assert_fair("with-seed(random(10^15), d6)", equally(1..=6));
}
