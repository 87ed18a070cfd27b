//! Foundry's JSON and YAML, through to rolls, odds and export.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tablescript_fuzz::use_foundry(bytes));
