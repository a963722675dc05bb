//! For `tests/growth`: bindings for the WIT as a later tenter might have it, with one more method and a later version.

use std::fs;
use std::path::Path;

pub fn write_bindings(out: &Path) -> Result<(), Box<dyn std::error::Error>> {
    // A packaged crate has neither the WIT beside it nor that test.
    let Ok(wit) = fs::read_to_string("../wit/hook.wit") else { return Ok(()) };
    println!("cargo::rerun-if-changed=../wit/hook.wit");
    let (_, body) =
        wit.split_once("package tenter:hook@0.1.").and_then(|(_, it)| it.split_once(';')).unwrap_or_default();
    let body = body.replace("resource event {", "resource event { added-later: func() -> string;");
    let world = "world every-role { include guard-guest; export validator; export context-injector; }";
    let wit = format!("package tenter:hook@0.1.999;{body}{world}");
    let bindings = format!("wasmtime::component::bindgen!({{ inline: {wit:?}, world: \"every-role\" }});");
    Ok(fs::write(out.join("grown.rs"), bindings)?)
}
