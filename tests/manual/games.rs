//! Both games can be won and lost by a player who sees only the screen.

use crate::folder::Folder;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::rc::Rc;
use tablescript::Host;

struct Player<F> {
    screen: Rc<RefCell<String>>,
    answer: F,
}

impl<F: FnMut(&str) -> String> Host for Player<F> {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.screen.borrow_mut().push_str(text);
        Ok(())
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.write(prompt)?;
        assert!(self.screen.borrow().len() < 100_000, "the game does not end:\n{}", self.screen.borrow());
        let answer = (self.answer)(&self.screen.borrow());
        self.write(&format!("{answer}\n"))?;
        Ok(Some(answer))
    }
}

/// Plays to the end, answering from all that the screen has shown, and gives that screen.
fn play(game: &str, seed: u32, answer: impl FnMut(&str) -> String + 'static) -> String {
    let (folder, screen) = (Folder::new(), Rc::new(RefCell::new(String::new())));
    let mut engine = folder.engine(&seed.to_string());
    engine.set_host(Player { screen: screen.clone(), answer });
    engine.run_file(format!("examples/{game}.md")).unwrap_or_else(|error| panic!("{error}"));
    screen.take()
}

/// The numbers on the line where `mark` last appears, from the mark on.
fn numbers_after(mark: &str, screen: &str) -> Vec<u32> {
    let line = screen.rsplit_once(mark).unwrap().1.lines().next().unwrap().replace(',', "");
    line.split([' ', '.']).filter_map(|word| word.parse().ok()).collect()
}

/// One battle of Gunner, with `aim` given the elevation that would hit dead on.
fn battle(seed: u32, mut aim: impl FnMut(f64) -> f64 + 'static) -> String {
    play("gunner", seed, move |screen| {
        if screen.contains("Another battle?") {
            return "no".to_owned();
        }
        let (longest, distance) = (numbers_after("reaches", screen)[0], numbers_after("Target:", screen)[0]);
        format!("{:.3}", aim((f64::from(distance) / f64::from(longest)).asin().to_degrees() / 2.0))
    })
}

#[test]
fn gunner_is_won_by_the_low_arc_and_by_the_high() {
    for seed in 0..5 {
        for screen in [battle(seed, |exact| exact), battle(seed, |exact| 90.0 - exact)] {
            assert!(screen.contains("Victory, with 3 shells."), "{screen}");
        }
    }
}

#[test]
fn gunner_is_lost_after_five_shells_short_or_over() {
    for (error, report) in [(-1.0, "Short by"), (1.0, "Over by")] {
        let screen = battle(1, move |exact| exact + error);
        assert_eq!(screen.matches(report).count(), 5, "{screen}");
        assert!(screen.contains("Your gun is lost."), "{screen}");
    }
}

#[test]
fn gunner_refuses_a_wild_angle_without_spending_a_shell() {
    let mut wild = [0.0, 90.0].into_iter();
    let screen = battle(1, move |exact| wild.next().unwrap_or(exact));
    assert_eq!(screen.matches("only from 1 to 89").count(), 2, "{screen}");
    assert!(screen.contains("Victory, with 3 shells."), "{screen}");
}

/// Wanders, and shoots down some tunnel whenever the wumpus can be smelt.
fn hunt(seed: u32) -> String {
    let mut whim = seed;
    play("wumpus", seed, move |screen| {
        let here = screen.rsplit_once("You are in cave").unwrap().1;
        if here.contains("which cave?") {
            whim = whim.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            numbers_after("lead to", here)[(whim >> 16) as usize % 3].to_string()
        } else {
            if here.contains("smells") { "s" } else { "m" }.to_owned()
        }
    })
}

#[test]
fn every_hunt_ends_one_way_and_each_way_happens() {
    let screens: Vec<String> = (0..60).map(hunt).collect();
    for screen in &screens {
        assert_eq!(screen.matches("You win!").count() + screen.matches("You lose.").count(), 1, "{screen}");

        if screen.contains("The floor is not there") {
            let last_cave = screen.rsplit_once("You are in cave").unwrap().1;
            assert!(last_cave.contains("draught") || last_cave.contains("Giant bats"), "{screen}");
        }
    }
    for event in ["You win!", "The floor is not there", "Heavy feet", "Giant bats"] {
        assert!(screens.iter().any(|screen| screen.contains(event)), "no hunt had `{event}`");
    }
}

#[test]
fn every_tunnel_leads_back() {
    let folder = Folder::new();
    let listing = folder.output("tablescript roll examples/wumpus.md 'tunnels @ 1..20' --format json");
    let tunnels: Vec<BTreeSet<u32>> = serde_json::from_str(&listing).unwrap();
    let map: BTreeMap<u32, BTreeSet<u32>> = (1..).zip(tunnels).collect();
    assert_eq!(map.len(), 20);
    for (cave, neighbours) in &map {
        assert_eq!(neighbours.len(), 3, "cave {cave}");
        assert!(neighbours.iter().all(|other| map[other].contains(cave)), "cave {cave}");
    }
}

#[test]
fn the_gamebook_can_end_in_each_way_and_rewards_thought() {
    let folder = Folder::new();
    let mut engine = folder.engine("1");
    let book = engine.book("examples/lighthouse.md").unwrap().unwrap();
    let odds = engine.book_odds(&book, &Default::default()).unwrap();
    let [random, best] = [odds.random.unwrap(), odds.best.unwrap()];
    let won = |odds: &tablescript::Odds| {
        let wins = odds
            .outcomes
            .iter()
            .filter(|ending| ["Light", "Two keepers"].contains(&&*ending.value.to_string()));
        wins.map(|ending| ending.probability.to_f64()).sum::<f64>()
    };
    assert!(random.samples.is_none() && random.failures.is_empty() && random.outcomes.len() == 4);
    assert!(won(&random) < 0.25 && (0.8..1.0).contains(&won(&best)));
}
