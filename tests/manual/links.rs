//! Links between pages lead somewhere.

use crate::pages::{self, Page};
use pulldown_cmark::{Event, Tag};

fn links(page: &Page) -> Vec<String> {
    let target = |event: Event<'_>| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url.to_string()),
        _ => None,
    };
    page.markdown().filter_map(target).filter(|link| !link.contains("://")).collect()
}

/// The names that code hosts give to the headings.
fn anchors(markdown: &str) -> Vec<String> {
    let anchor = |heading: &str| -> String {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&letter| letter.is_alphanumeric() || letter == '-').collect()
    };
    markdown.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn resolves(link: &str, page: &Page) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() { page.path() } else { page.path().with_file_name(file) };
    let has_anchor = |text: String| anchors(&text).iter().any(|known| known == anchor);
    if anchor.is_empty() { path.exists() } else { std::fs::read_to_string(path).is_ok_and(has_anchor) }
}

#[test]
fn every_link_resolves() {
    let mut broken: Vec<String> = Vec::new();
    for page in pages::all() {
        let dead = links(&page).into_iter().filter(|link| !resolves(link, &page));
        broken.extend(dead.map(|link| format!("{}: {link}", page.name)));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_to_every_page_and_example() {
    let linked = links(&Page::read("README.md"));
    for name in pages::files_in("docs").into_iter().chain(pages::files_in("examples")) {
        let is_for_readers = name.ends_with(".md") || name.starts_with("examples/");
        assert!(!is_for_readers || linked.contains(&name), "the README does not link to {name}");
    }
}
