//! C guests: clang, over generated bindings and vendored helpers.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use super::bindings::{self, ROLES, World};
use super::{Folder, Language, names, tool};
use tenter_core::text;

pub const C: Language = Language { name: "c", aliases: &[], marker: FLAGS, vendored: || Ok(names::c()), build };

/// One flag a line, as clangd reads it.
const FLAGS: &str = "compile_flags.txt";
/// With the stack first in memory, an overflow traps instead of overwriting data.
const DEFAULT_FLAGS: [&str; 4] = ["-Os", "-Wl,--strip-debug", "-Wl,--stack-first", "-Wl,-z,stack-size=1048576"];

/// Compilers that are not on the `PATH`: wasi-sdk's, and Homebrew's.
const COMPILERS: [&str; 3] =
    ["/opt/wasi-sdk/bin/clang", "/opt/homebrew/opt/llvm/bin/clang", "/usr/local/opt/llvm/bin/clang"];
/// Where Homebrew, Arch and Fedora put wasi-libc. Debian's clang and wasi-sdk's find their own.
const SYSROOTS: [&str; 4] = [
    "/opt/homebrew/share/wasi-sysroot",
    "/usr/local/share/wasi-sysroot",
    "/usr/share/wasi-sysroot",
    "/usr/wasm32-wasi",
];
/// The target's name, and the one that older libraries have.
const TARGETS: [&str; 2] = ["wasm32-wasip1", "wasm32-wasi"];
/// By the system's package manager.
const INSTALL: [(&str, &str); 3] = [
    ("apt-get", "sudo apt-get install clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32"),
    ("pacman", "sudo pacman -S clang lld wasi-libc wasi-compiler-rt"),
    ("brew", "brew install llvm lld wasi-libc wasi-runtimes"),
];
const INSTALL_SDK: &str = "unpack https://github.com/WebAssembly/wasi-sdk/releases and set WASI_SDK_PATH to its folder";

fn build(folder: &Folder) -> Result<Vec<u8>> {
    let flags = fs::read_to_string(folder.path.join(FLAGS)).with_context(|| format!("cannot read {FLAGS}"))?;
    let flags = Vec::from_iter(text::without_bom(&flags).lines().map(str::trim).filter(|it| !it.is_empty()));
    let has = |role: &&str| flags.contains(&&*format!("-DTENTER_{}", role.to_uppercase()));
    let roles = Vec::from_iter(ROLES.into_iter().filter(has));
    ensure!(
        !roles.is_empty(),
        "{FLAGS} names no role; add a line with -DTENTER_GUARD, -DTENTER_VALIDATOR, -DTENTER_INJECTOR or \
         -DTENTER_FILTER"
    );
    generate_bindings(folder, &roles)?;

    let scratch = tempfile::tempdir()?;
    let module = scratch.path().join("module.wasm");
    let mut clang = find_clang(&module)?;
    clang.current_dir(&folder.path).args(DEFAULT_FLAGS);
    for part in [".", "tenter", "tenter/bindings"] {
        clang.args(sources(folder, part)?);
    }
    tool::run(clang.arg("tenter/bindings/hook_component_type.o").args(flags))?;
    Ok(fs::read(&module)?)
}

fn generate_bindings(folder: &Folder, roles: &[&str]) -> Result<()> {
    let world = World::of(folder, &bindings::worlds(folder, roles, ["tenter/interests.c", "tenter/details.c"]))?;
    // So that a function is `debug_print`, not `tenter_hook_debug_print`.
    let rename = world.interfaces().into_iter().map(|(full, short)| (full, short.replace('-', "_"))).collect();
    world.generate(wit_bindgen_c::Opts { rename, ..Default::default() }.build(), folder)
}

/// Sorted and relative, so that the same source gives the same bytes anywhere.
fn sources(folder: &Folder, part: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.path.join(part).read_dir()? {
        let name = entry?.file_name();
        if name.to_str().is_some_and(|name| name.ends_with(".c") && !name.starts_with('.')) {
            files.push(Path::new(part).join(name));
        }
    }
    files.sort();
    Ok(files)
}

/// A command that links `module`. A clang may lack the target, the linker or a library, so each is tried out.
fn find_clang(module: &Path) -> Result<Command> {
    let sysroots = SYSROOTS.iter().filter(|path| Path::new(path).is_dir()).map(Some).chain([None]);
    let compilers = compilers()?;
    for compiler in &compilers {
        for (sysroot, target) in sysroots.clone().flat_map(|sysroot| TARGETS.map(|target| (sysroot, target))) {
            let command = || {
                let mut clang = Command::new(compiler);
                clang.arg(format!("--target={target}")).args(sysroot.map(|path| format!("--sysroot={path}")));
                clang.args(["-mexec-model=reactor", "-o"]).arg(module);
                clang
            };
            if command().args(["-include", "stdio.h", "-x", "c", "-"]).output().is_ok_and(|it| it.status.success()) {
                return Ok(command());
            }
        }
    }
    let problem = match compilers.first() {
        Some(compiler) => format!("{} cannot build for WASI", compiler.display()),
        None => "`clang` is not on the PATH".to_owned(),
    };
    match INSTALL.iter().find(|(manager, _)| which::which(manager).is_ok()) {
        Some((_, install)) => bail!("{problem}; install what it takes with: {install}\nOr {INSTALL_SDK}."),
        None => bail!("{problem}; {INSTALL_SDK}"),
    }
}

fn compilers() -> Result<Vec<PathBuf>> {
    if let Some(sdk) = env::var_os("WASI_SDK_PATH").filter(|path| !path.is_empty()) {
        let clang = std::path::absolute(sdk)?.join("bin/clang");
        return Ok(vec![which::which(&clang).with_context(|| format!("WASI_SDK_PATH has no {}", clang.display()))?]);
    }
    let versioned = (14..=40).rev().map(|version| format!("clang-{version}"));
    let names = ["clang".to_owned()].into_iter().chain(versioned).chain(COMPILERS.map(String::from));
    Ok(names.filter_map(|name| which::which(name).ok()).collect())
}
