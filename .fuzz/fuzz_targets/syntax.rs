//! The lexer, the parser, name resolution and `check`.
#![no_main]

use tablescript::editor;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tablescript_fuzz::engine(bytes).check(["input.tbl"]);
    let Ok(code) = str::from_utf8(bytes) else { return };
    editor::is_unfinished(code);
    editor::is_dice(code);
    let mut done: usize = 0;
    for (range, _) in editor::highlight(code) {
        assert!(range.start >= done && code.get(range.clone()).is_some(), "{range:?} cannot be coloured");
        done = range.end;
    }
});
