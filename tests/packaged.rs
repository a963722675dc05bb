//! `install` and `doctor`, with the binary where a package manager puts it. `.ci/release` runs the real managers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Fixture, Run, assert_has};

const USER: &str = "install --harness claude --scope user";
const COPY: &str = ".local/bin/tenter";
const NPX: &str = ".npm/_npx/1f/node_modules/tenter/bin/tenter.exe";
const NPX_LINK: &str = ".npm/_npx/1f/node_modules/.bin/tenter";

/// Puts the binary at this path below the home folder.
fn place(fixture: &Fixture, path: &str) -> PathBuf {
    let (built, placed) = (env!("CARGO_BIN_EXE_tenter"), fixture.home.join(path));
    fixture.folder(placed.parent().unwrap());
    // A file that this process has open for writing could not be run while another test starts a child.
    if fs::hard_link(built, &placed).is_err() {
        assert!(Command::new("cp").arg(built).arg(&placed).status().unwrap().success());
    }
    placed
}

fn place_with_link(fixture: &Fixture, path: &str, link: &str) -> PathBuf {
    fixture.link(fixture.home.join(link), place(fixture, path));
    fixture.home.join(link)
}

/// Runs `program`, with the folders of `on_path` at the start of PATH.
fn run(fixture: &Fixture, program: &Path, on_path: &[&Path], args: &str) -> Run {
    let folders = on_path.iter().map(|file| file.parent().unwrap().to_owned()).chain([fixture.path_without_tenter()]);
    let (usual, mut command) = (fixture.command(&[]), Command::new(program));
    command.env_clear().envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.env("PATH", std::env::join_paths(folders).unwrap()).current_dir(&fixture.project);
    Run::of(command.args(args.split(' ')), "")
}

#[track_caller]
fn assert_wires(fixture: &Fixture, program: &Path) {
    let settings = fixture.settings(fixture.home.join(".claude/settings.json"));
    let command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    assert!(command.starts_with(&format!("'{}' hook ", program.display())), "{command}");
}

#[test]
fn from_a_cache_the_binary_is_copied_and_the_wiring_outlasts_the_cache() {
    let by_npx = |fixture: &Fixture| (place_with_link(fixture, NPX, NPX_LINK), ".npm");
    let by_uvx = |fixture: &Fixture| {
        fixture.write(fixture.home.join("uv/CACHEDIR.TAG"), "");
        fixture.write(fixture.home.join("uv/archive-v0/x/pyvenv.cfg"), "");
        (place(fixture, "uv/archive-v0/x/bin/tenter"), "uv")
    };
    for start in [by_npx, by_uvx] {
        let fixture = Fixture::new();
        let ((program, cache), copy) = (start(&fixture), fixture.home.join(COPY));
        let tried = run(&fixture, &program, &[&program], &format!("{USER} --dry-run"));
        assert_has(&tried.exits(0).stdout, &["would become a copy"]);
        assert!(!copy.exists());

        assert_has(&run(&fixture, &program, &[&program], USER).exits(0).stdout, &["/.local/bin/tenter is now a copy"]);
        assert_has(&run(&fixture, &program, &[&program], USER).exits(0).stdout, &["has been replaced", "already"]);
        assert_wires(&fixture, &copy);
        fs::remove_dir_all(fixture.home.join(cache)).unwrap();
        assert_has(&run(&fixture, &copy, &[], "doctor").exits(0).stdout, &["refused a forbidden call"]);
    }
}

#[test]
fn a_managers_link_is_wired_whether_or_not_it_is_on_path() {
    for (path, link) in [
        ("brew/Cellar/tenter/0.1.0/bin/tenter", "brew/bin/tenter"),
        ("node/lib/node_modules/tenter/bin/tenter.exe", "node/bin/tenter"),
        (".local/share/uv/tools/tenter/bin/tenter", COPY),
    ] {
        let fixture = Fixture::new();
        let link = place_with_link(&fixture, path, link);
        for on_path in [vec![link.as_path()], vec![]] {
            let installed = run(&fixture, &fixture.home.join(path), &on_path, USER);
            assert!(!installed.exits(0).stdout.contains("will not last"), "{installed}");
            assert_wires(&fixture, &link);
        }
    }
}

#[test]
fn a_link_that_serves_one_shell_is_not_wired() {
    let fixture = Fixture::new();
    let link = place_with_link(&fixture, "node/lib/node_modules/tenter/bin/tenter.exe", "node/bin/tenter");
    fixture.link(fixture.home.join("fnm_multishells/7"), fixture.home.join("node"));
    let found = fixture.home.join("fnm_multishells/7/bin/tenter");
    run(&fixture, &found, &[&found], USER).exits(0);
    assert_wires(&fixture, &link);
}

#[test]
fn a_managers_link_is_not_replaced_by_the_copy() {
    let fixture = Fixture::new();
    let (link, program) = (place_with_link(&fixture, "tools/tenter", COPY), place(&fixture, NPX));
    assert_has(&run(&fixture, &program, &[], USER).exits(0).stdout, &["a package manager keeps it"]);
    assert!(link.is_symlink());
    assert_wires(&fixture, &link);
}

#[test]
fn project_wiring_from_a_cache_names_the_folder_that_path_lacks() {
    let fixture = Fixture::new();
    let (program, copy) = (place_with_link(&fixture, NPX, NPX_LINK), fixture.home.join(COPY));
    let said = ["for this command only", "/.local/bin at the start of PATH"];
    assert_has(&run(&fixture, &program, &[&program], "install --harness claude").exits(0).stdout, &said);
    assert_has(&run(&fixture, &program, &[&program], "doctor").exits(1).stdout, &said);
    run(&fixture, &program, &[&program, &copy], "doctor").exits(0);
}

#[test]
fn managed_wiring_is_refused_from_a_cache() {
    let fixture = Fixture::new();
    let refused = run(&fixture, &place(&fixture, NPX), &[], "install --harness claude --scope managed");
    assert_has(&refused.exits(2).stderr, &["will not last", "system folder"]);
    assert!(refused.stdout.is_empty() && !fixture.home.join(COPY).exists(), "{refused}");
}

#[test]
fn a_script_on_path_is_a_problem_only_if_it_starts_node() {
    let fixture = Fixture::new();
    let program = place(&fixture, "pnpm/node_modules/tenter-linux-x64/tenter");
    let launcher = fixture.home.join("pnpm/tenter");
    fixture.script(&launcher, r#"exec node launcher.js "$@""#);
    let install = || run(&fixture, &program, &[&launcher], "install --harness claude");
    assert_has(&install().exits(0).stdout, &["pnpm/tenter starts Node", "/.local/bin at the start of PATH"]);

    fixture.script(&launcher, &format!(r#"exec '{}' "$@""#, program.display()));
    assert!(!install().exits(0).stdout.contains("starts Node"));
}
