use super::{CRYPT, listed, solve};
use rand::{RngExt, SeedableRng};
use std::collections::HashMap;
use tablescript::{BookOptions, Method, Odds};

fn both(page: &str) -> String {
    let odds = solve(page, &BookOptions::default());
    [odds.random, odds.best].iter().flatten().map(listed).collect::<Vec<String>>().join(" | ")
}

#[test]
fn loops_are_solved_exactly() {
    assert_eq!(both(CRYPT), "Death=2801/16384; Vault=13583/16384 | Vault=1");
    let maze =
        "# A\n- [[#A|Wait]]\n- [[#B|In]]\n- [[#Lost|Astray]]\n- [[#W|Out]]\n# B\n[[#B|On]]\n# W (win)\n";
    assert_eq!(both(maze), "(goes on for ever)=1/3; W=1/3; !dead-link=1/3 | W=1");
}

#[test]
fn what_is_only_printed_makes_no_states() {
    let flavour = "{a|b|c|d}".repeat(30);
    let book = format!(
        "---\nscore: 0\n---\n# A\n{flavour} {{score += d6}} {{who := d100}}\n- [[#A|Again]]\n- [[#B|Stop]]\n# B (win)\n{{who}} {{score}}"
    );
    assert_eq!(both(&book), "B=1 | B=1");
}

#[test]
fn what_the_code_rolls_once_holds_for_the_whole_game() {
    let book = "# A\n{if luck = 1} [[#W]]\n\n{else} [[#B]]\n# B\n{if lucky()} [[#W]]\n\n{else} [[#L]]\n# W (win)\n# L\n```\nluck := d2; lucky() :> luck = 1\n```";
    assert_eq!(both(book), "L=1/2; W=1/2 | L=1/2; W=1/2");
}

#[test]
fn too_many_states_give_an_estimate_and_no_best_play() {
    let book = "---\npack: []\n---\n# A\n{pack += 1}\n- [[#A|Again]]\n- [[#B|Stop]]\n# B\n{if length(pack) = 1} [[#W]]\n\n{else} [[#L]]\n# W (win)\n# L\n";
    let odds = solve(book, &BookOptions::default());
    assert!(odds.best.is_none());
    assert!(
        (chance(odds.random.as_ref().unwrap(), "W") - 0.5).abs() < 2.0 * odds.random.unwrap().margin.unwrap()
    );
}

#[test]
fn a_count_with_no_limit_gives_an_estimate() {
    let book = "---\ngold: 0\n---\n# A\n{gold += 1}\n- [[#A|Again]]\n- [[#B|Stop]]\n# B\n{if gold = 1} [[#W]]\n\n{else} [[#L]]\n# W (win)\n# L\n";
    let odds = solve(book, &BookOptions::default());
    assert!(odds.best.is_none() && odds.random.unwrap().margin.is_some());
}

#[test]
fn the_walkthrough_says_on_what_a_choice_depends() {
    let book = "---\nhp: 0\n---\n# A\n{hp += d6} [[#B]]\n# B\n- [[#C|Fight]]\n- [[#D|Sneak]]\n# C\n{if d6 <= hp} [[#W]]\n\n{else} [[#L]]\n\
        # D\n{if d5 <= 3} [[#W]]\n\n{else} [[#L]]\n# W (win)\n# L\n";
    let mut options = BookOptions::default();
    options.wants_advice = true;
    assert_eq!(solve(book, &options).advice[0].rules, ["Fight, if hp ≥ 4", "otherwise Sneak"]);
    assert_eq!(
        solve(CRYPT, &options).advice[0].rules,
        ["Search the shed, if it is offered", "otherwise Unlock the door"]
    );
    options.settings.push(("hp".to_owned(), 5.into()));
    assert_eq!(listed(&solve(book, &options).best.unwrap()), "W=1");
}

fn chance(odds: &Odds, ending: &str) -> f64 {
    odds.outcomes
        .iter()
        .find(|one| one.value.to_string() == ending)
        .map_or(0.0, |one| one.probability.to_f64())
}

/// A choice, as a plain solver sees it. The last section is the win.
#[derive(Clone, Copy)]
struct Way {
    to: usize,
    needs_key: bool,
    gives_key: bool,
    /// It costs `d2 - 1` health, or else gives one up to 3.
    hurts: bool,
    heals: bool,
}

const SECTIONS: usize = 5;

fn written(book: &[Vec<Way>]) -> String {
    let way = |way: &Way| {
        let parts = [
            (way.gives_key, "{gain key}"),
            (way.hurts, "{hp -= d2 - 1}"),
            (way.heals, "{hp := min(3, hp + 1)}"),
        ];
        let changes: String = parts.iter().filter(|(is_made, _)| *is_made).map(|(_, hole)| *hole).collect();
        format!("- {} [[#S{}|Go]] {changes}\n", if way.needs_key { "{if key}" } else { "" }, way.to)
    };
    let sections: String = book
        .iter()
        .enumerate()
        .map(|(at, ways)| format!("# S{at}\n{}", ways.iter().map(way).collect::<String>()))
        .collect();
    format!("---\nhp: 2\n---\n{sections}# S{SECTIONS} (win)\n# Dead\n{{when hp = 0}} Dead.\n")
}

/// The chance of winning, by going round until it settles.
fn plainly(book: &[Vec<Way>], is_best: bool) -> f64 {
    let mut worth: HashMap<(usize, i32, bool), f64> = HashMap::new();
    for _ in 0..600 {
        for (at, hp, key) in
            (0..SECTIONS).flat_map(|at| (1..=3).flat_map(move |hp| [(at, hp, false), (at, hp, true)]))
        {
            let after = |way: &Way, hp: i32| match hp {
                0 => 0.0,
                _ if way.to == SECTIONS => 1.0,
                _ => *worth
                    .get(&(way.to, if way.heals { 3.min(hp + 1) } else { hp }, key || way.gives_key))
                    .unwrap_or(&0.0),
            };
            let open = book[at].iter().filter(|way| key || !way.needs_key);
            let each: Vec<f64> =
                open.map(|way| (after(way, hp) + after(way, hp - i32::from(way.hurts))) / 2.0).collect();
            let value = if is_best {
                each.iter().copied().fold(0.0, f64::max)
            } else {
                each.iter().sum::<f64>() / each.len() as f64
            };
            worth.insert((at, hp, key), value);
        }
    }
    worth[&(0, 2, false)]
}

#[test]
fn the_solver_agrees_with_a_plain_one_and_with_sampled_play() {
    let mut dice = rand_pcg::Pcg64::seed_from_u64(26);
    let mut doubtful = 0;
    for round in 0..60 {
        let mut way = |at: usize, index: usize| Way {
            to: if index == 0 { at + 1 } else { dice.random_range(0..=SECTIONS.min(at + 2)) },
            needs_key: index > 0 && dice.random_bool(0.4),
            gives_key: dice.random_bool(0.2),
            hurts: dice.random_bool(0.7),
            heals: dice.random_bool(0.15),
        };
        let book: Vec<Vec<Way>> =
            (0..SECTIONS).map(|at| (0..2 + at % 2).map(|index| way(at, index)).collect()).collect();
        let (page, mut options) = (written(&book), BookOptions::default());
        let odds = solve(&page, &options);
        let [random, best] = [odds.random, odds.best].map(|odds| chance(&odds.unwrap(), "S5"));
        assert!(
            (random - plainly(&book, false)).abs() < 1e-6 && (best - plainly(&book, true)).abs() < 1e-6,
            "{random} {best}\n{page}"
        );
        doubtful += usize::from(0.0 < best && best < 1.0);
        if round % 10 == 0 && random > 0.0 {
            options.method = Method::Sample(400);
            assert!((chance(&solve(&page, &options).random.unwrap(), "S5") - random).abs() < 0.1, "{page}");
        }
    }
    assert!(doubtful > 15);
}
