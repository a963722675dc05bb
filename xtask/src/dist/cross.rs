//! Building for other systems: with Zig as the linker for arm64, and with MinGW for Windows.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use super::{ARM_LINUX, MACOS, WINDOWS, frameworks};
use crate::release;

const EMULATOR: &str = "qemu-aarch64";
const HINT: &str = "hint: in bash, `source .ci/tools.sh; use_dist_tools` installs the tools and sets the variables";
/// The wheel's tag in `packaging/targets.py` promises the same.
const OLDEST_MACOS: &str = "11.0";

#[derive(Clone)]
pub struct Cross<'a> {
    checkout: &'a Path,
    /// The folder of the compiler's programs.
    programs: PathBuf,
    /// Apart from the checkout's own builds, which another compiler makes.
    output: PathBuf,
}

impl<'a> Cross<'a> {
    pub fn find(checkout: &'a Path) -> Result<Self> {
        let rust = env::var_os("TENTER_CROSS_RUST").with_context(|| format!("TENTER_CROSS_RUST is not set\n{HINT}"))?;
        for program in ["cargo-zigbuild", "x86_64-w64-mingw32-gcc", EMULATOR] {
            which::which(program).ok().with_context(|| format!("`{program}` is not on PATH\n{HINT}"))?;
        }
        let output = release::target_folder(checkout).join("cross");
        fs::create_dir_all(&output)?;
        Ok(Self { checkout, programs: Path::new(&rust).join("bin"), output: output.canonicalize()? })
    }

    /// Returns the binary, which carries the guests' `code` if that is given.
    pub fn build(&self, target: &str, code: Option<&Path>) -> Result<PathBuf> {
        let own_cargo = self.programs.join("cargo");
        let program = if target == WINDOWS { own_cargo.as_path() } else { Path::new("cargo-zigbuild") };
        let mut cargo = release::cargo(program, self.checkout);
        let path = env::var_os("PATH").unwrap_or_default();
        cargo.env("PATH", env::join_paths([self.programs.clone()].into_iter().chain(env::split_paths(&path)))?);
        cargo.env("CARGO", &own_cargo).env("CARGO_TARGET_DIR", &self.output);
        cargo.env("RUSTC_BOOTSTRAP", "1").env("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS).args(["--target", target]);
        // The pinned compiler comes with no standard library for the other two.
        match target {
            MACOS => {
                let stubs = self.output.join("frameworks");
                frameworks::write_stubs(self.checkout, &stubs)?;
                cargo.arg("--").arg(format!("-Clink-arg=-F{}", stubs.display()))
            }
            ARM_LINUX => cargo.args(["-Zbuild-std", "--", "-Clink-self-contained=no"]),
            _ => cargo.args(["-Zbuild-std", "--"]),
        };
        if let Some(code) = code {
            release::carry(&mut cargo, code);
        }
        release::run(&mut cargo)?;
        Ok(self.output.join(target).join("release").join(if target == WINDOWS { "tenter.exe" } else { "tenter" }))
    }
}

pub fn emulated(binary: &Path) -> Command {
    let mut qemu = Command::new(EMULATOR);
    // The default processor authenticates pointers, which is slow to emulate.
    qemu.args(["-cpu", "cortex-a72"]).arg(binary);
    qemu
}
