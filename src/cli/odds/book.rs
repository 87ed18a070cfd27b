//! The odds of a gamebook's endings, at random and at best.

use super::{Format, Request, each, report_failures};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::{Channel, Console, style};
use clap::{Args, ValueEnum};
use tablescript::present::{Report, visible};
use tablescript::{Advice, Book, BookOdds, BookOptions, Engine, Method, Value};

#[derive(Args)]
pub struct Options {
    /// For a gamebook: give the odds only for a player who picks at random, or for one who plays best
    #[arg(long, ignore_case = true)]
    play: Option<Player>,
    /// For a gamebook: give the walkthrough too
    #[arg(short, long)]
    verbose: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Player {
    Random,
    Best,
}

const TITLES: [&str; 2] = ["random play", "best play"];

impl Options {
    pub fn are_given(&self) -> bool {
        self.play.is_some() || self.verbose
    }

    pub fn answer(
        &self,
        request: &Request,
        book: &Book,
        settings: Vec<(String, Value)>,
        engine: &mut Engine,
        console: &Console,
    ) -> Outcome {
        let mut options = BookOptions::default();
        (options.skips_random, options.skips_best) =
            (self.play == Some(Player::Best), self.play == Some(Player::Random) && !self.verbose);
        (options.method, options.wants_advice) = (request.method(), self.verbose);
        if request.rows || self.verbose && !request.each.is_empty() {
            return Err(Failure::usage(
                "a gamebook's odds take neither `--rows`, nor `-v` with `--for`",
                "for the walkthrough from another start, use `--arg hp=6`",
            ));
        }
        let (cases, mut by_player, mut advice) =
            (each::combinations(&request.each, engine)?, [Vec::new(), Vec::new()], Vec::new());
        for items in &cases {
            let names = request.each.iter().map(|each| each.name.clone());
            options.settings = settings
                .iter()
                .cloned()
                .chain(names.zip(items.iter().map(|(item, _)| item.clone())))
                .collect();
            let odds = engine.book_odds(book, &options);
            console.end_task(engine);
            let BookOdds { random, best, advice: own, .. } = odds?;
            by_player
                .iter_mut()
                .zip([random, best.filter(|_| self.play != Some(Player::Random))])
                .for_each(|(all, odds)| all.extend(odds));
            advice = own;
        }
        let why_not = match options.method {
            _ if by_player[1].len() == cases.len() || self.play == Some(Player::Random) => None,
            _ if !book.can_be_won() => {
                Some(("no ending is marked `(win)`", "put `(win)` in the heading of each ending to play for"))
            }
            Method::Sample(_) => Some(("it cannot be found by sampling", "leave out `--samples`")),
            _ => Some((
                "the game has too many states",
                "use `--exact`, which counts for far longer, or give each tracker a limit",
            )),
        };
        if let Some((why, hint)) = why_not.filter(|_| self.play == Some(Player::Best)) {
            return Err(Failure::new(format!("there are no odds for best play: {why}"), hint));
        }
        let players = TITLES.into_iter().zip(by_player).filter(|(_, all)| all.len() == cases.len());
        let outcome = match request.each.is_empty() {
            true => {
                let reports: Vec<Report> = players
                    .flat_map(|(title, all)| {
                        all.into_iter().map(|odds| Report { title: title.to_owned(), odds })
                    })
                    .collect();
                console.write(&request.render(&reports, engine, console))?;
                self.walkthrough(request, &advice, console)?;
                report_failures(&reports[..1], console)
            }
            false => {
                let mut players: Vec<_> = players.collect();
                // A chart or a sheet has room for one player.
                players.drain(
                    ..if matches!(request.format, Format::Svg | Format::Csv) { players.len() - 1 } else { 0 },
                );
                let mut outcome = Ok(());
                for (index, (title, all)) in players.into_iter().enumerate() {
                    match request.format {
                        Format::Text => console.write_line(
                            Channel::Output,
                            style::STRONG,
                            &format!("{}{title}", "\n".repeat(index)),
                        )?,
                        Format::Markdown => {
                            console.write(&format!("{}**{title}**\n\n", "\n".repeat(index)))?
                        }
                        _ => {}
                    }
                    let swept = vec![each::Swept { title: title.to_owned(), odds: all }];
                    outcome = outcome.and(request.show_each(swept, &cases, engine, console));
                }
                outcome
            }
        };
        why_not.inspect(|(why, hint)| {
            console.note(&format!("There are no odds for best play: {why}. To get them, {hint}."))
        });
        outcome
    }

    fn walkthrough(&self, request: &Request, advice: &[Advice], console: &Console) -> Outcome {
        let channel = if matches!(request.format, Format::Text) { Channel::Output } else { Channel::Errors };
        if !advice.is_empty() {
            console.write_line(channel, style::STRONG, "\nwalkthrough")?;
        }
        for Advice { section, rules, .. } in advice {
            let name = console.palette(channel).paint(style::NAME, &visible(section)).into_owned();
            let lines: String = rules
                .iter()
                .map(|rule| format!("{}{}\n", if rules.len() > 1 { "  " } else { " " }, visible(rule)))
                .collect();
            console
                .write_to(channel, &format!("{name}:{}{lines}", if rules.len() > 1 { "\n" } else { "" }))?;
        }
        Ok(())
    }
}
