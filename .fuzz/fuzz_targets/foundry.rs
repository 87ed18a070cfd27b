//! JSON and YAML of every kind, through to rolls, odds and export.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tablescript_fuzz::use_foundry(bytes));
