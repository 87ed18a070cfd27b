//! Web pages, through to rolls and odds.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tablescript_fuzz::use_document("input.html", bytes));
