//! What tenter is timed beside. Each hook gets the dangerous command, and has to refuse it.

use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Context, Result};

use super::timing::Case;
use crate::stage::{DANGEROUS, Stage, shell, succeed};

pub const TRUE: &str = "`/bin/true`";
pub const BASH: &str = "One pattern in bash + jq";
pub const PYTHON: &str = "One pattern in Python";
pub const NODE: &str = "One pattern in Node";
pub const SAFETY_NET: &str = "`cc-safety-net`";

const SAFETY_NET_PACKAGE: &str = "cc-safety-net@2.4.5";
const DENIES: &str = r#""deny""#;

pub fn all(stage: &Stage) -> Result<Vec<Case>> {
    let rival = |name, program: &str, args: &[&OsStr], expected| -> Result<Case> {
        let payload = stage.payload("rivals", shell(DANGEROUS))?;
        let mut case = Case::new(name, stage.command("rivals", program)?, payload, expected);
        case.command.args(args);
        Ok(case)
    };
    let script = |name: &str| stage.checkout.join("xtask/rivals").join(name).into_os_string();
    let node = real_path("node", ["-p", "process.execPath"])?;
    let python = real_path("python3", ["-c", "import sys; print(sys.executable)"])?;

    let packages = stage.scratch.join("packages");
    let mut npm = Command::new("npm");
    npm.args(["install", "--ignore-scripts", "--no-audit", SAFETY_NET_PACKAGE, "--prefix"]).arg(&packages);
    succeed(npm.arg("--cache").arg(stage.scratch.join("npm")))?;
    let safety_net = packages.join("node_modules/cc-safety-net/dist/bin/cc-safety-net.js").into_os_string();
    Ok(vec![
        rival(TRUE, "true", &[], "")?,
        rival(BASH, "bash", &[&script("guard.sh")], DENIES)?,
        rival(PYTHON, &python, &[&script("guard.py")], DENIES)?,
        rival(NODE, &node, &[&script("guard.js")], DENIES)?,
        rival(SAFETY_NET, &node, &[&safety_net, "hook".as_ref(), "--coding-cli".as_ref()], DENIES)?,
    ])
}

/// A version manager's shim would add its own start-up, so the interpreter is asked where it really is.
fn real_path(program: &str, question: [&str; 2]) -> Result<String> {
    let found = Command::new(program).args(question).output().with_context(|| format!("no `{program}`"))?;
    Ok(str::from_utf8(&found.stdout)?.trim_end().to_owned())
}
