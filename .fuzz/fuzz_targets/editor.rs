//! Every question that an editor asks.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tablescript_fuzz::use_in_editor(bytes));
