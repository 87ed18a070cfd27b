//! Reading a saved game, and resuming it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tablescript_fuzz::use_saved_game(bytes));
