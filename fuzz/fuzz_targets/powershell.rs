#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tenter_fuzz::powershell(bytes));
