//! Every `console` block shows what the program really prints.

use crate::folder::Folder;
use crate::pages::{self, Fence, Page};
use std::fs;

const PROMPT: &str = "🎲 ";

/// The block as it would read if its commands were typed now.
fn replay(fence: &Fence<'_>, folder: &Folder) -> String {
    let seed = fence.setting("seed").map_or(String::new(), |seed| format!(" --seed {seed}"));
    let run = |command: &str, input: &str| -> String {
        let ran = folder.run(&format!("{command}{seed}"), input);
        assert_ne!(ran.succeeded, fence.has_flag("fails"), "{}: `{command}`\n{}", fence.place, ran.output);
        ran.output.lines().map(|line| format!("{}\n", line.trim_end())).collect()
    };
    let (mut command, mut typed, mut shown) = ("", String::new(), 0);
    let mut transcript = String::new();
    for line in fence.body.lines() {
        if let Some(next) = line.strip_prefix("$ ") {
            (command, typed, shown) = (next, String::new(), 0);
        } else if let Some(entry) = line.strip_prefix(PROMPT) {
            typed += &format!("{entry}\n");
        } else {
            continue;
        }
        // Running the session again, one entry longer, tells which output belongs to that entry.
        let output = run(command, &typed);
        transcript += &format!("{line}\n{}", &output[shown..]);
        shown = output.len();
    }
    transcript
}

/// Describes each block of the page that is out of date, or rewrites it.
fn stale_blocks(page: &Page) -> Vec<String> {
    let folder = Folder::new();
    let mut stale: Vec<(Fence<'_>, String)> = Vec::new();
    for fence in page.fences() {
        if !folder.supply(&fence) && fence.language() == "console" {
            let actual = replay(&fence, &folder);
            stale.extend((actual != fence.body).then_some((fence, actual)));
        }
    }
    if pages::updating() && !stale.is_empty() {
        let mut text = page.text.clone();
        for (fence, actual) in stale.drain(..).rev() {
            text.replace_range(fence.bytes, &actual);
        }
        fs::write(page.path(), text).unwrap();
    }
    let describe = |(fence, actual): &(Fence<'_>, String)| {
        format!("{} shows\n{}\nbut the program gives\n{actual}", fence.place, fence.body)
    };
    stale.iter().map(describe).collect()
}

#[test]
fn console_blocks_show_real_output() {
    let stale: Vec<String> = pages::all().iter().flat_map(stale_blocks).collect();
    assert!(
        stale.is_empty(),
        "{}\nIf the program is right, run again with UPDATE_MANUAL=1.",
        stale.join("\n")
    );
}
