//! The pinned compiler. Any other version gives other bytes.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

const VERSION: &str = "1.96.0";
pub const TARGET: &str = "wasm32-unknown-unknown";

pub struct Toolchain {
    sysroot: PathBuf,
    commit: String,
}

impl Toolchain {
    /// The toolchain in the folder `TENTER_GUEST_RUST`, else the one on the `PATH`.
    pub fn find() -> Result<Self> {
        let rustc = env::var_os("TENTER_GUEST_RUST").map_or("rustc".into(), |it| Path::new(&it).join("bin/rustc"));
        Self::of(&rustc).map_err(|cause| {
            anyhow::anyhow!(
                "guests are built with Rust {VERSION} and its {TARGET} target, but {cause:#}\n\
                 hint: micromamba create -y -p DIR -c conda-forge rust={VERSION} rust-std-{TARGET}={VERSION}\n      \
                 then set TENTER_GUEST_RUST to DIR"
            )
        })
    }

    fn of(rustc: &Path) -> Result<Self> {
        let about = output(Command::new(rustc).arg("-vV"))?;
        let field = |name| about.lines().find_map(|line| line.strip_prefix(name)).unwrap_or("unknown");
        ensure!(field("release: ") == VERSION, "`{}` is {}", rustc.display(), field("release: "));
        let sysroot = PathBuf::from(output(Command::new(rustc).args(["--print", "sysroot"]))?.trim_end());
        ensure!(sysroot.join("lib/rustlib").join(TARGET).is_dir(), "{} lacks that target", sysroot.display());
        Ok(Self { sysroot, commit: field("commit-hash: ").into() })
    }

    /// Cargo, without the caller's variables that would change what it builds.
    pub fn cargo(&self, workspace: &Path) -> Command {
        let mut cargo = Command::new(self.sysroot.join("bin/cargo"));
        let steering = ["CARGO_PROFILE_", "CARGO_BUILD_", "CARGO_TARGET_WASM", "CARGO_INCREMENTAL", "RUSTC"];
        for (name, _) in env::vars_os() {
            if steering.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                cargo.env_remove(name);
            }
        }
        cargo.current_dir(workspace).env("RUSTC", self.sysroot.join("bin/rustc"));
        cargo
    }

    /// Where the standard library's source lies if it is installed, and what panic messages call it if it is not.
    pub fn library_source(&self) -> (PathBuf, String) {
        (self.sysroot.join("lib/rustlib/src/rust"), format!("/rustc/{}", self.commit))
    }
}

/// Runs a program and returns what it prints. Its errors go to the terminal.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("`{program}` does not start"))?;
    ensure!(output.status.success(), "`{program}` failed");
    Ok(String::from_utf8(output.stdout)?)
}
