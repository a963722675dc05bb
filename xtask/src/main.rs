//! Developer commands: `cargo xtask COMMAND`.

mod bench;
mod bundles;
mod dist;
mod guests;
mod layout;
mod release;
mod rule_table;
mod stage;
mod toolchain;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

const USAGE: &str = "usage:
  cargo xtask guests [--check] [NAME...]
      Builds the standard guests and the test guests, or those named. With --check, fails if a committed one is stale.
  cargo xtask bench [--calls=FILE] [BINARY]
      Times tenter beside other hooks, or on the recorded calls in FILE. By default, the binary that `layout` makes.
  cargo xtask bench --packages [BINARY]
      Packs that binary, installs it with uv and with npm, and times each beside the binary itself.
  cargo xtask layout
      Makes the release build, traces a few hooks with Valgrind, and links it again in that order. Prints its path.
  cargo xtask dist [--out=FOLDER] [TARGET[=BINARY]...]
      Builds the release binaries, or those named, and packs them in target/dist. A BINARY is packed as it is.";

fn main() -> ExitCode {
    match run(&Vec::from_iter(std::env::args().skip(1))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &[String]) -> Result<()> {
    // Read at run time, since checkouts that share a target folder share this binary.
    let package = std::env::var_os("CARGO_MANIFEST_DIR").context("run this through `cargo xtask`")?;
    let root = Path::new(&package).parent().context("xtask lies in no checkout")?;
    let (options, words): (Vec<&str>, Vec<&str>) = args.iter().map(String::as_str).partition(|it| it.starts_with('-'));
    match (&words[..], &options[..]) {
        (["guests", names @ ..], []) => guests::update(root, names),
        (["guests", names @ ..], ["--check"]) => guests::check(root, names),
        (["bench", binary @ ..], []) if binary.len() <= 1 => bench::run(root, binary.first().copied(), None),
        (["bench", binary @ ..], [option]) if binary.len() <= 1 && option.starts_with("--calls=") => {
            bench::run(root, binary.first().copied(), option.strip_prefix("--calls="))
        }
        (["bench", binary @ ..], ["--packages"]) if binary.len() <= 1 => {
            bench::run_packages(root, binary.first().copied())
        }
        (["layout"], []) => layout::build(root).map(|binary| println!("{}", binary.display())),
        (["dist", targets @ ..], []) => dist::run(root, targets, None),
        (["dist", targets @ ..], [option]) if option.starts_with("--out=") => {
            dist::run(root, targets, option.strip_prefix("--out="))
        }
        _ => bail!(USAGE),
    }
}
