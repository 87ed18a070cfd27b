//! Links between the notes of a vault, and filling in a page.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tablescript_fuzz::use_vault(bytes));
