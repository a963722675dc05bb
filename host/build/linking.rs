//! How the binary is linked.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The libraries that Rust's standard library names, and the archives that stand for each.
const STAND_INS: [(&str, &[&str]); 3] =
    [("gcc_s", &["libgcc_eh.a", "libgcc.a"]), ("c", &["libc.a", "libgcc_eh.a", "libgcc.a"]), ("m", &["libm.a"])];

pub fn configure(out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=TENTER_LINK_DYNAMIC");
    let is = |variable: &str, value: &str| env::var(variable).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_OS", "windows") {
        // A guest's stack and the shell parser's both lie on the main thread, to which Windows gives only 1 or 2 MB.
        let option = if is("CARGO_CFG_TARGET_ENV", "msvc") { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}8388608");
    }
    let is_native_glibc = is("CARGO_CFG_TARGET_OS", "linux")
        && is("CARGO_CFG_TARGET_ENV", "gnu")
        && env::var("HOST") == env::var("TARGET");
    let is_static_already = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is_native_glibc && !is_static_already && env::var_os("TENTER_LINK_DYNAMIC").is_none() && links_statically(out)? {
        println!("cargo::rustc-link-arg-bins=-static");
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-arg-bins=-L{}", out.display());
    }
    Ok(())
}

/// Loading shared libraries and relocating this binary take longer than `/bin/true`'s whole run. The usual cure,
/// `+crt-static`, is a flag that a crate cannot set for `cargo install`, so linker scripts by the names of the shared
/// libraries lead to the static ones instead. False if this system lacks those.
fn links_statically(out: &Path) -> io::Result<bool> {
    for (library, archives) in STAND_INS {
        let Some(archives) = archives.iter().map(|name| archive(name)).collect::<Option<Vec<_>>>() else {
            return Ok(false);
        };
        let quoted: Vec<_> = archives.iter().map(|path| format!("\"{}\"", path.display())).collect();
        fs::write(out.join(format!("lib{library}.so")), format!("GROUP({})\n", quoted.join(" ")))?;
    }
    // Since glibc 2.34 these are part of libc, and only their empty archives remain.
    let is_merged =
        |name: &str| archive(name).and_then(|path| path.metadata().ok()).is_some_and(|file| file.len() < 100);
    Ok(is_merged("libpthread.a") && is_merged("libdl.a"))
}

fn archive(name: &str) -> Option<PathBuf> {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or_else(|| "cc".into());
    let output = Command::new(linker).arg(format!("-print-file-name={name}")).output().ok()?;
    Some(PathBuf::from(String::from_utf8(output.stdout).ok()?.trim()))
        .filter(|path| path.is_absolute() && path.exists())
}
