//! `new`, `build` and `add FOLDER`, as far as they need no toolchain. The CI step of each language builds for real.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::support::{Fixture, Run, assert_has, files_under, repository};

const WIT: &str = "mine/wit/hook.wit";
const RETIRED: &str = "mine/vendor/tenter-sdk/src/global_options.rs";

/// With nothing on the `PATH` but the project's `bin`.
fn run_with_own_tools(fixture: &Fixture, args: &[&str]) -> Run {
    Run::of(fixture.command(args).env("PATH", fixture.path("bin")), "")
}

#[test]
fn a_new_project_has_its_name_its_role_and_its_cases() {
    let fixture = Fixture::with_own_cache();
    for role in ["guard", "validator", "injector"] {
        let folder = format!("my hooks/a-{role}");
        fixture.run(&["new", &folder, "--lang", "Rust", "--role", role]).exits(0);
        let file = |name| fixture.text(format!("{folder}/{name}"));
        assert_has(&file("Cargo.toml"), &[&format!("name = \"a-{role}\"")]);
        assert_has(&file("README.md"), &[&format!("A tenter {role} in Rust")]);
        assert_has(&file("src/lib.rs"), &[&format!("export!({role} = ")]);
        assert_has(&file(".gitignore"), &["/target/"]);
        let cases = repository().join(format!("crates/devkit/templates/shared/{role}/cases.toml"));
        assert_eq!(file("cases.toml"), fs::read_to_string(cases).unwrap());
    }
}

#[test]
fn new_refuses_a_name_that_a_toolchain_would() {
    let fixture = Fixture::with_own_cache();
    for name in ["My-Guard", "my guard", "1st", "a--b", "a-", "a.b", "gärd", "a\"b", "$(a)", &"a".repeat(65)] {
        assert_has(&fixture.run(&["new", name]).exits(2).stderr, &["cannot name a guest", "no-force-push"]);
        assert!(!fixture.path(name).exists(), "{name}");
    }
}

#[test]
fn new_takes_an_empty_folder_and_overwrites_nothing() {
    let fixture = Fixture::with_own_cache();
    for (name, file) in [("folder", "folder/README.md"), ("file", "file")] {
        fixture.write(file, "mine");
        assert_has(&fixture.run(&["new", name]).exits(2).stderr, &["already exists"]);
        assert_eq!(fixture.text(file), "mine");
        assert!(!fixture.path(name).join("Cargo.toml").exists());
    }
    Run::of(fixture.command(&["new", "."]).current_dir(fixture.folder("empty")), "").exits(0);
    assert_has(&fixture.text("empty/Cargo.toml"), &["name = \"empty\""]);
}

#[test]
fn build_says_what_is_missing() {
    let fixture = Fixture::with_own_cache();
    fixture.run(&["new", "mine"]).exits(0);
    fixture.folder("empty");
    for (args, expected) in [
        (["build", "absent"], ["absent", "is not a folder"]),
        (["build", "empty"], ["Cargo.toml", "`tenter new`"]),
        (["add", "./empty"], ["Cargo.toml", "`tenter new`"]),
        (["build", "mine"], ["`cargo` is not on the PATH", "rustup"]),
        (["add", "./mine"], ["`cargo` is not on the PATH", "rustup"]),
    ] {
        assert_has(&run_with_own_tools(&fixture, &args).exits(2).stderr, &expected);
    }
}

#[test]
fn build_puts_back_missing_vendored_files_and_keeps_changed_ones() {
    let fixture = Fixture::with_own_cache();
    fixture.write("mine/Cargo.toml", "");
    fixture.write("mine/vendor/tenter-sdk/src/lib.rs", "changed");
    run_with_own_tools(&fixture, &["build", "mine"]).exits(2);
    assert_has(&fixture.text("mine/wit/hook.wit"), &["package tenter:hook@"]);
    assert_has(&fixture.text("mine/vendor/tenter-sdk/macros/Cargo.toml"), &["proc-macro"]);
    assert_eq!(fixture.text("mine/vendor/tenter-sdk/src/lib.rs"), "changed");
}

/// A Rust project with two of the first release's files, of which the SDK has one no longer.
fn earlier_project(line_ending: &str) -> Fixture {
    let fixture = Fixture::with_own_cache();
    fixture.write("mine/Cargo.toml", "");
    for (source, path) in
        [("crates/devkit/released/hook-0.1.0.wit", WIT), ("tests/languages/released/global_options.rs.txt", RETIRED)]
    {
        let text = fs::read_to_string(repository().join(source)).unwrap();
        fixture.write(path, text.replace('\n', line_ending));
    }
    fixture
}

#[test]
fn build_replaces_an_earlier_releases_copies_whole() {
    for (line_ending, missing) in [("\n", None), ("\r\n", None), ("\n", Some(WIT)), ("\n", Some(RETIRED))] {
        let fixture = earlier_project(line_ending);
        if let Some(missing) = missing {
            fs::remove_file(fixture.path(missing)).unwrap();
        }
        fixture.write("mine/vendor/tenter-sdk/notes.md", "mine");
        assert_has(&run_with_own_tools(&fixture, &["build", "mine"]).exits(2).stderr, &["Replacing an earlier"]);
        assert_eq!(fixture.text(WIT), fs::read_to_string(repository().join("wit/hook.wit")).unwrap());
        assert!(!fixture.path(RETIRED).exists());
        assert_has(&fixture.text("mine/vendor/tenter-catalogue/Cargo.toml"), &["tenter-catalogue"]);
        assert_eq!(fixture.text("mine/vendor/tenter-sdk/notes.md"), "mine");
        assert!(!run_with_own_tools(&fixture, &["build", "mine"]).stderr.contains("release's"));
    }
}

#[test]
fn build_leaves_an_earlier_releases_copies_alone_if_one_has_changes() {
    for changed in [WIT, RETIRED, "mine/vendor/tenter-sdk/src/lib.rs"] {
        let fixture = earlier_project("\n");
        fixture.write(changed, "changed");
        let before = contents(&fixture, "mine/vendor");
        let said = ["stay as they are", changed.rsplit('/').next().unwrap()];
        assert_has(&run_with_own_tools(&fixture, &["build", "mine"]).exits(2).stderr, &said);
        assert_eq!(contents(&fixture, "mine/vendor"), before);
        assert_has(&fixture.text(WIT), &[if changed == WIT { "changed" } else { "tenter:hook@0.1.0;" }]);
    }
}

#[test]
fn build_gives_changed_earlier_helpers_the_interface_of_their_release() {
    let fixture = earlier_project("\n");
    fixture.write("mine/vendor/tenter-sdk/src/lib.rs", "changed");
    fs::remove_file(fixture.path(WIT)).unwrap();
    run_with_own_tools(&fixture, &["build", "mine"]).exits(2);
    assert_has(&fixture.text(WIT), &["package tenter:hook@0.1.0;"]);
}

#[test]
fn build_adds_nothing_to_a_later_releases_copies() {
    let fixture = Fixture::with_own_cache();
    fixture.write("mine/Cargo.toml", "");
    fixture.write(WIT, "package tenter:hook@0.1.999;");
    assert_has(&run_with_own_tools(&fixture, &["build", "mine"]).exits(2).stderr, &["stay as they are"]);
    assert_eq!(fixture.text(WIT), "package tenter:hook@0.1.999;");
    assert!(!fixture.path("mine/vendor").exists());
}

#[cfg(unix)]
#[test]
fn build_replaces_no_copy_behind_a_link() {
    let fixture = earlier_project("\n");
    fs::rename(fixture.path("mine/vendor"), fixture.path("shared")).unwrap();
    fixture.link("mine/vendor", fixture.path("shared"));
    let before = contents(&fixture, "shared");
    assert_has(&run_with_own_tools(&fixture, &["build", "mine"]).exits(2).stderr, &["stay as they are"]);
    assert_eq!(contents(&fixture, "shared"), before);
}

fn contents(fixture: &Fixture, folder: &str) -> BTreeMap<PathBuf, String> {
    files_under(&fixture.path(folder)).into_iter().map(|file| (file.clone(), fixture.text(file))).collect()
}

#[test]
fn add_uses_the_component_in_a_folder() {
    for typed in ["mine", "./mine", "mine/"] {
        let fixture = Fixture::new();
        fixture.install("guard-puppet", "mine/mine.wasm");
        run_with_own_tools(&fixture, &["add", typed]).exits(0);
        assert_has(&fixture.text(".tenter/config.toml"), &["[guests.mine]", "\"../mine/mine.wasm\""]);
    }
}

#[cfg(unix)]
#[test]
fn a_failed_build_names_its_cause_and_keeps_the_last_component() {
    let fixture = Fixture::with_own_cache();
    fixture.write("mine/Cargo.toml", "");
    fixture.write("mine/mine.wasm", "the last one");
    fixture.write("mine/cut-short.wasm", b"\0asm\x01\0\0\0\x01");
    for (rustc, cargo, expected) in [
        ("echo /absent", "", "rustup target add wasm32-unknown-unknown"),
        ("echo /", "echo 'expected a semicolon' >&2; exit 101", "expected a semicolon"),
        ("echo /", r#"echo '{"filenames":["libmine.rlib"]}'"#, "cdylib"),
        ("echo /", r#"echo "{\"filenames\":[\"$PWD/cut-short.wasm\"]}""#, "cannot make a component"),
    ] {
        fixture.script("bin/rustc", rustc);
        fixture.script("bin/cargo", cargo);
        assert_has(&run_with_own_tools(&fixture, &["build", "mine"]).exits(2).stderr, &[expected]);
        assert_eq!(fixture.text("mine/mine.wasm"), "the last one");
    }
}

/// How often the fake tools have been told to install, after one more build. That fails later, for want of a component.
#[cfg(unix)]
fn installations(fixture: &Fixture) -> usize {
    run_with_own_tools(fixture, &["build", "mine"]).exits(2);
    fixture.text("mine/calls").lines().filter(|call| call.contains("install")).count()
}

#[cfg(unix)]
#[test]
fn python_packages_are_installed_again_when_their_list_changes() {
    let fixture = Fixture::with_own_cache();
    fixture.run(&["new", "mine", "--lang", "python"]).exits(0);
    for program in ["python", "pip", "componentize-py"] {
        fixture.script(format!("mine/.venv/bin/{program}"), r#"echo "$*" >>calls; [ ! -e broken ]"#);
    }
    assert_eq!([installations(&fixture), installations(&fixture)], [1, 1]);
    fixture.write("mine/requirements.txt", "idna\n");
    let broken = fixture.write("mine/broken", "");
    assert_eq!(installations(&fixture), 2);
    fs::remove_file(broken).unwrap();
    assert_eq!([installations(&fixture), installations(&fixture)], [3, 3]);
    assert_has(&fixture.text("mine/calls"), &["-r requirements.txt componentize-py=="]);
    fixture.write("mine/requirements.txt", "-r ../shared.txt\n");
    assert_eq!([installations(&fixture), installations(&fixture)], [4, 5]);
}

#[cfg(unix)]
#[test]
fn a_packer_on_the_path_serves_only_a_python_guest_without_packages() {
    let fixture = Fixture::with_own_cache();
    fixture.run(&["new", "mine", "--lang", "python"]).exits(0);
    fixture.script("bin/componentize-py", "exit 7");
    assert_has(&run_with_own_tools(&fixture, &["build", "mine"]).exits(2).stderr, &["`componentize-py` failed"]);
    fixture.write("mine/requirements.txt", fixture.text("mine/requirements.txt") + "idna\n");
    assert_has(&run_with_own_tools(&fixture, &["build", "mine"]).exits(2).stderr, &["Installing", "`python3` is not"]);
}

#[cfg(unix)]
#[test]
fn npm_packages_are_installed_again_when_their_list_changes() {
    let fixture = Fixture::with_own_cache();
    fixture.run(&["new", "mine", "--lang", "js"]).exits(0);
    let listed: serde_json::Value = serde_json::from_str(&fixture.text("mine/package.json")).unwrap();
    for name in listed["devDependencies"].as_object().unwrap().keys() {
        fixture.folder(format!("mine/node_modules/{name}"));
    }
    fixture.script("bin/node", "");
    fixture.script("bin/npm", r#"echo "$*" >>calls"#);
    assert_eq!([installations(&fixture), installations(&fixture)], [1, 1]);
    assert!(!fixture.text("mine/calls").contains("--no-save"));
    fixture.write("mine/package.json", r#"{ "dependencies": { "semver": "7" } }"#);
    assert_eq!([installations(&fixture), installations(&fixture)], [2, 2]);
    assert_has(&fixture.text("mine/calls"), &["--no-save", " esbuild@"]);
    fixture.write("mine/package-lock.json", "{}");
    assert_eq!(installations(&fixture), 3);
}

#[cfg(unix)]
#[test]
fn the_builders_folders_are_renamed_and_the_authors_own_flags_stay() {
    let fixture = Fixture::with_own_cache();
    fixture.write("mine/Cargo.toml", "");
    fixture.write("mine/.cargo/config.toml", "build.rustflags = '--cfg filed'");
    let library = fixture.folder("rustlib/wasm/lib");
    fixture.folder("rustlib/src/rust");
    fixture.script("bin/rustc", &format!("[ $1 = -vV ] && echo 'commit-hash: abc' || echo '{}'", library.display()));
    let metadata = r#"{"workspace_root":"/mine","packages":[{"manifest_path":"/ann/index/a-1/Cargo.toml"}]}"#;
    fixture.script("bin/cargo", &format!("echo '{metadata}'; echo \"$* $CARGO_ENCODED_RUSTFLAGS\" >call"));
    let renamed = ["--remap-path-prefix=/ann/index=/crates", "rustlib/src/rust=/rustc/abc"];

    run_with_own_tools(&fixture, &["build", "mine"]).exits(2);
    assert_has(&fixture.text("mine/call"), &[&renamed[..], &["\"--cfg\", \"filed\""]].concat());
    let mut command = fixture.command(&["build", "mine"]);
    Run::of(command.env("PATH", fixture.path("bin")).env("RUSTFLAGS", "--cfg typed"), "").exits(2);
    assert_has(&fixture.text("mine/call"), &[&renamed[..], &["--cfg\x1ftyped\x1f"]].concat());
}
