//! What some books have in place of headings: `<h2>`, an anchor that starts a line, or a number in bold.

use crate::formats::{Page, number_in};
use crate::printed::cell::inline;
use std::ops::Range;

pub struct Signpost {
    pub title: String,
    /// It is empty for an anchor, which shows nothing.
    pub heading: Range<usize>,
}

fn title_of(line: &str) -> Option<String> {
    let line = line.trim();
    if let Some(rest) =
        line.strip_prefix("<h").filter(|rest| rest.starts_with(|digit| ('1'..='6').contains(&digit)))
    {
        let (inside, after) = rest.split_once('>')?.1.split_once("</h")?;
        return (after.len() == "2>".len()).then(|| inline::plain(inside).trim().to_owned());
    }
    let inside = line.strip_prefix("**")?.strip_suffix("**")?;
    let is_only_number = inside.trim_matches(['§', '.', ' ']).chars().all(|digit| digit.is_ascii_digit());
    number_in(inside).filter(|_| is_only_number).map(|_| inside.to_owned())
}

/// `anchors` are in order, each with the end of its tag. None of them stands above a heading.
pub fn signposts(page: &Page, anchors: &[(String, usize)]) -> Vec<Signpost> {
    let (mut found, mut start): (Vec<Signpost>, usize) = (Vec::new(), page.start());
    // An anchor that comes straight after a heading is that heading's.
    let mut is_under_heading = false;
    for line in page.visible_text()[start..].split_inclusive('\n') {
        let bytes = start..start + line.len();
        start = bytes.end;
        let section =
            page.sections[..page.sections.partition_point(|one| one.heading.start <= bytes.start)].last();
        let anchor = anchors.get(anchors.partition_point(|(_, end)| *end <= bytes.start));
        if section.is_some_and(|section| section.heading.contains(&bytes.start)) {
            is_under_heading = true;
        } else if let Some(title) = title_of(line) {
            let above = found.pop_if(|last| {
                last.heading.is_empty()
                    && inline::plain(&page.visible_text()[last.heading.start..bytes.start]).trim().is_empty()
            });
            found.push(Signpost {
                title,
                heading: above.map_or(bytes.start, |above| above.heading.start)..bytes.end,
            });
            is_under_heading = true;
        } else if !line.trim().is_empty() {
            let own =
                anchor.filter(|(_, end)| *end <= bytes.end && line.starts_with('<') && !is_under_heading);
            found.extend(
                own.map(|(name, _)| Signpost { title: name.clone(), heading: bytes.start..bytes.start }),
            );
            is_under_heading = false;
        }
    }
    found
}
