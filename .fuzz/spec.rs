//! Any bytes as a source: an error or a module, never a panic.

#![no_main]

use kcl_export::{Api, Module, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Api::parse("input", bytes).and_then(|api| Module::generate(&api, &Options::default()));
});
