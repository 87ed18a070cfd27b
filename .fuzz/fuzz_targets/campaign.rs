//! Reading a campaign, and writing to it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tablescript_fuzz::use_campaign(bytes));
