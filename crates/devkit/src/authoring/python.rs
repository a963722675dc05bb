//! Python guests: componentize-py, from the project's own virtual environment or the `PATH`.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::bindings::{self, FILTER, ROLES};
use super::installed::Installed;
use super::tool::{self, Tool};
use super::{Folder, Language, global_options, names, vendored};
use tenter_core::text;

pub const PYTHON: Language = Language {
    name: "python",
    aliases: &["py"],
    marker: "guest.py",
    vendored: || Ok(global_options::python().into_iter().chain(names::python()).collect()),
    build,
};

const INTERPRETER: Tool = if cfg!(windows) {
    Tool { program: "python", install: "winget install Python.Python.3.13" }
} else if cfg!(target_os = "macos") {
    Tool { program: "python3", install: "brew install python" }
} else {
    Tool { program: "python3", install: "sudo apt install python3 python3-venv" }
};
const COMPONENTIZE: Tool = Tool { program: "componentize-py", install: "pipx install componentize-py==0.25.1" };
const REQUIREMENTS: &str = "requirements.txt";
const PINNED: &str = include_str!("../../templates/python/vendored/requirements.txt");

fn build(folder: &Folder) -> Result<Vec<u8>> {
    let source = fs::read_to_string(folder.path.join(PYTHON.marker)).context("cannot read guest.py")?;
    let defines = |role: &&str| {
        // Python has a `filter` of its own, and so may a guest from before there were filters.
        let start = format!("def {}(", if *role == FILTER { "output_filter" } else { role });
        text::without_bom(&source).lines().any(|line| line.starts_with(&start))
    };
    let roles = Vec::from_iter(ROLES.into_iter().filter(defines));
    ensure!(
        !roles.is_empty(),
        "guest.py has no `def guard(`, `def validator(`, `def injector(` or `def output_filter(`"
    );

    let scratch = tempfile::tempdir()?;
    let component = scratch.path().join("guest.wasm");
    // componentize-py can merge worlds itself, but panics when they share a resource.
    let wit = scratch.path().join("guest.wit");
    let worlds = bindings::worlds(folder, &roles, ["tenter/interest.py", "tenter/details.py"]);
    let includes = String::from_iter(worlds.iter().flat_map(|world| ["include ", world, "; "]));
    fs::write(
        &wit,
        format!("{}\nworld guest {{ {includes}}}\n", fs::read_to_string(folder.path.join(vendored::INTERFACE))?),
    )?;

    let mut command = componentize(folder)?;
    command.args(["--quiet", "--world", "guest", "--wit-path"]).arg(wit);
    eprintln!("Packing guest.py with a Python interpreter.");
    tool::run(command.args(["componentize", "tenter.component", "--output"]).arg(&component))?;
    Ok(fs::read(component)?)
}

fn componentize(folder: &Folder) -> Result<Command> {
    let environment = folder.path.join(".venv");
    let listed = fs::read_to_string(folder.path.join(REQUIREMENTS)).context("cannot read requirements.txt")?;
    let lines = text::without_bom(&listed).lines().map(str::trim);
    let required = Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with('#')));
    if !environment.exists()
        && required.iter().all(|line| line.starts_with(COMPONENTIZE.program))
        && let Ok(command) = COMPONENTIZE.command(&folder.path)
    {
        return Ok(command);
    }
    let programs = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    let python = |arguments: &[&str]| {
        let mut python = Command::new(programs.join("python"));
        python.current_dir(&folder.path).env("VIRTUAL_ENV", &environment).args(arguments);
        python
    };
    let has = |program| which::which(programs.join(program)).is_ok();
    let installed = Installed::of(folder, &[REQUIREMENTS], ".venv");
    // Such a line names another list or a folder, which can change while this list does not.
    let leads_elsewhere = required.iter().any(|line| line.starts_with(['-', '.', '/']));
    if leads_elsewhere || !installed.is_current() || !has(COMPONENTIZE.program) {
        eprintln!("Installing the packages of {REQUIREMENTS} into .venv.");
        if !has("python") || !has("pip") {
            tool::run(INTERPRETER.command(&folder.path)?.args(["-m", "venv", ".venv"]))
                .with_context(|| format!("cannot make a virtual environment; try: {}", INTERPRETER.install))?;
        }
        let mut pip = python(&["-m", "pip", "install", "--disable-pip-version-check", "-r", REQUIREMENTS]);
        // An author may have written the list before the first build, and with only the guest's own packages.
        pip.args((!listed.contains(COMPONENTIZE.program)).then_some(PINNED.trim()));
        installed.renew(|| tool::run(&mut pip).map(drop))?;
    }
    // Its own script names the interpreter by an absolute path, which is wrong once the folder has been moved.
    Ok(python(&["-I", "-c", "import sys, componentize_py; sys.exit(componentize_py.script())"]))
}
