//! The commands that work on the last result, and on decks.

use super::Session;
use crate::cli::entry::unquoted;
use crate::cli::failure::{Failure, Outcome, name_of};
use crate::cli::terminal::{Channel, style};
use crate::cli::user_file;
use std::path::Path;
use tablescript::present::{counted, excerpt, padding, shorten, visible, words};
use tablescript::{Engine, Error};
use unicode_width::UnicodeWidthStr;

const DEEPEST_INDENT: usize = 10;
const MOST_UNFOLDED: usize = 10;
const WIDEST_NAME: usize = 40;

pub fn keep(session: &mut Session, name: &str) -> Outcome {
    session.roller.engine.keep(name)?;
    let until = if session.campaign.is_some() {
        "in the campaign"
    } else {
        "until you leave; `--campaign FILE` keeps it for good"
    };
    session.roller.console.tip(&format!("Kept as `{}` {until}.", excerpt(name)));
    Ok(())
}

/// Where there are many, those inside others are left until their holder is asked for.
pub fn parts(session: &mut Session, holder: &str) -> Outcome {
    let (engine, console) = (&mut session.roller.engine, &session.roller.console);
    let is_kept = engine.kept_definition(holder).is_some() && engine.part_position(holder).is_err();
    let (parts, holder) = if is_kept { (engine.kept_parts(holder)?, "") } else { (engine.parts()?, holder) };
    let inside =
        |index: usize| parts[index + 1..].iter().take_while(|part| part.depth > parts[index].depth).count();
    let (mut shown, depth): (Vec<usize>, usize) = match unquoted(holder) {
        "" => ((0..parts.len()).collect(), 0),
        holder => {
            engine.part_position(holder).map(|at| ((at..=at + inside(at)).collect(), parts[at].depth + 1))?
        }
    };
    let is_folded = shown.len() > MOST_UNFOLDED && !is_kept;
    shown.retain(|&index| !is_folded || parts[index].depth <= depth);
    let indented = |&index: &usize| {
        "  ".repeat(parts[index].depth.min(DEEPEST_INDENT)) + &shorten(&parts[index].name, WIDEST_NAME)
    };
    let names: Vec<String> = shown.iter().map(indented).collect();
    let (digits, widest) =
        (parts.len().to_string().len(), names.iter().map(|name| name.width()).max().unwrap_or(0));
    let room = console.width().unwrap_or(120).saturating_sub(digits + widest + 5).max(30);
    for (&index, name) in shown.iter().zip(&names) {
        let (gap, name) = (padding(name, widest), console.palette(Channel::Output).paint(style::NAME, name));
        let hidden = if is_folded && parts[index].depth == depth { inside(index) } else { 0 };
        let more = if hidden > 0 { format!("  (+{hidden})") } else { String::new() };
        let words = shorten(
            &words(&parts[index].value).split_whitespace().collect::<Vec<&str>>().join(" "),
            room - more.len(),
        );
        console.write(&format!("{:>digits$}  {name}{gap}  {words}{more}\n", index + 1))?;
    }
    if let Some(folded) =
        shown.iter().find(|&&index| is_folded && parts[index].depth == depth && inside(index) > 0)
    {
        console.tip(&format!("`:parts {0}` opens part {0}.", folded + 1));
    }
    Ok(())
}

pub fn status(session: &mut Session, _: &str) -> Outcome {
    let (status, console) = (session.roller.engine.status()?, &session.roller.console);
    if status.is_empty() {
        console.tip(
            "Nothing is kept yet. `chaos := 5` starts a tracker, and so does a property of a loaded page.",
        );
    }
    let width = console.width().map_or(usize::MAX, |width| width.saturating_sub(1));
    Ok(status
        .iter()
        .try_for_each(|line| console.write(&(shorten(&line.replace('\n', " "), width) + "\n")))?)
}

pub fn journal(
    session: &mut Session,
    text: &str,
    add: fn(&mut Engine, &str) -> Result<String, Error>,
) -> Outcome {
    let filled = add(&mut session.roller.engine, text)?;
    if filled != text && !filled.is_empty() {
        session.roller.console.write(&(visible(&filled) + "\n"))?;
    }
    if session.campaign.is_none() {
        session
            .roller
            .console
            .warn("this is written nowhere, since there is no campaign; start with `--campaign FILE`");
    }
    session.roller.tell_changes(true)
}

pub fn write(session: &mut Session, path: &Path) -> Outcome {
    let text = session.roller.engine.last_in_markdown()?;
    if path.exists() {
        let message = format!("`{}` is there already", name_of(path));
        return Err(Failure::new(message, "write to a new file, so that nothing is lost"));
    }
    user_file::write(path, &text, &session.roller.engine)?;
    session.roller.console.tip(&format!("Wrote `{}`.", name_of(path)));
    Ok(())
}

pub fn deal(session: &mut Session, table: &str) -> Outcome {
    session.subject(table).and_then(|subject| session.roller.deal(&subject, 1))
}

pub fn reshuffle(session: &mut Session, table: &str) -> Outcome {
    let rows = session.roller.engine.reshuffle(unquoted(table))?;
    session.roller.console.tip(&format!("Put {} back.", counted(rows, "row")));
    Ok(())
}

pub fn undo(session: &mut Session, _: &str) -> Outcome {
    let entry = session.roller.engine.undo()?;
    session.roller.forget_caption();
    session.roller.console.tip(&format!("Took back `{}`.", excerpt(&entry)));
    Ok(())
}
