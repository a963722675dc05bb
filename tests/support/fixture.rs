//! A home folder and a git project of one test's own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Once};

use serde_json::Value;
use tempfile::TempDir;

use super::{Envelope, Run, guest, payload};

const PUPPETS: [&str; 6] =
    ["filter-puppet", "puppet", "guard-puppet", "validator-puppet", "injector-puppet", "wasi-puppet"];

/// The root of tenter's own repository.
pub fn repository() -> &'static Path {
    static ROOT: LazyLock<PathBuf> = LazyLock::new(|| from_cargo(env!("CARGO_MANIFEST_DIR")));
    ROOT.parent().unwrap()
}

/// The binary that is tested.
pub fn program() -> PathBuf {
    from_cargo(env!("CARGO_BIN_EXE_tenter"))
}

/// A path that was compiled in on Linux has no drive yet under wine.
fn from_cargo(path: &str) -> PathBuf {
    std::path::absolute(path).unwrap()
}

/// The folder of one harness's captured payloads.
pub fn payloads_of(harness: &str) -> PathBuf {
    repository().join("crates/harness/harnesses").join(harness).join("payloads")
}

pub struct Fixture {
    /// Has a space and an accent in its name.
    pub home: PathBuf,
    /// `project` in the home folder. Commands run here.
    pub project: PathBuf,
    /// `$XDG_CACHE_HOME`.
    pub cache: PathBuf,
    _folder: TempDir,
}

impl Fixture {
    /// Shares compiled code with all other tests, since a debug build compiles slowly.
    pub fn new() -> Self {
        static WARM: Once = Once::new();
        let sharing =
            || Self { cache: from_cargo(env!("CARGO_TARGET_TMPDIR")).join("cache"), ..Self::with_own_cache() };
        WARM.call_once(|| sharing().compile_everything());
        sharing()
    }

    /// Its cache starts empty.
    pub fn with_own_cache() -> Self {
        // Not under `target`, where tenter would find this repository above the fixture.
        let folder = tempfile::Builder::new().prefix("tenter-test-").tempdir().unwrap();
        let home = dunce::canonicalize(folder.path()).unwrap().join("Zoé home");
        let fixture = Self { project: home.join("project"), cache: home.join(".cache"), home, _folder: folder };
        fixture.write(".git/HEAD", "ref: refs/heads/main\n");
        fixture
    }

    /// Its project is a copy of one of `examples/`.
    pub fn of_example(name: &str) -> Self {
        let (fixture, source) = (Self::new(), repository().join("examples").join(name));
        for file in super::files_under(&source) {
            fixture.write(file.strip_prefix(&source).unwrap(), fs::read(&file).unwrap());
        }
        fixture
    }

    /// On a busy machine one event's time may not be enough, so each try goes on from where the last one stopped.
    fn compile_everything(&self) {
        self.user_config(&PUPPETS.map(|name| guest(name, name, "")).concat());
        let is_warm = || self.run(&["check", "ls"]).code == Some(0);
        if !(0..PUPPETS.len() + 4).any(|_| is_warm()) {
            self.run(&["check", "ls"]).exits(0);
        }
    }

    /// A relative path counts from the project, here and in the methods below.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.project.join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn text(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// In tenter's folder for state, trust and the log.
    pub fn stored(&self, path: impl AsRef<Path>) -> PathBuf {
        self.home.join(".local/state/tenter").join(path)
    }

    pub fn cached(&self, extension: &str) -> Vec<PathBuf> {
        super::files_under(&self.cache)
            .into_iter()
            .filter(|file| file.extension() == Some(extension.as_ref()))
            .collect()
    }

    pub fn user_config(&self, toml: &str) -> PathBuf {
        self.config(self.home.join(".config/tenter/config.toml"), toml)
    }

    /// It is not trusted until [`Self::trust`].
    pub fn project_config(&self, toml: &str) -> PathBuf {
        self.config(".tenter/config.toml", toml)
    }

    pub fn local_config(&self, toml: &str) -> PathBuf {
        self.config(".tenter/config.local.toml", toml)
    }

    /// Also puts beside the file each test guest that it names, as in `source = "puppet.wasm"`.
    pub fn config(&self, path: impl AsRef<Path>, toml: &str) -> PathBuf {
        let path = self.write(path, toml);
        for name in PUPPETS.into_iter().filter(|name| toml.contains(&format!("\"{name}.wasm\""))) {
            self.install(name, path.with_file_name(format!("{name}.wasm")));
        }
        path
    }

    /// Copies a guest from `tests/guests/built`.
    pub fn install(&self, name: &str, path: impl AsRef<Path>) -> PathBuf {
        self.write(path, fs::read(repository().join(format!("tests/guests/built/{name}.wasm"))).unwrap())
    }

    #[track_caller]
    pub fn trust(&self) {
        self.run(&["trust", "--yes"]).exits(0);
    }

    /// The binary, with no variables but the fixture's. Change it as needed and pass it to [`Run::of`].
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(program());
        command.args(args).current_dir(&self.project).env_clear();
        // Windows needs the first two, and a coverage run the last.
        let kept = ["SYSTEMROOT", "PATHEXT", "LLVM_PROFILE_FILE"];
        command.envs(kept.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.env("HOME", &self.home).env("USERPROFILE", &self.home).env("XDG_CACHE_HOME", &self.cache);
        command.env("XDG_CONFIG_HOME", self.home.join(".config")).env("XDG_STATE_HOME", self.home.join(".local/state"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.pipe(args, "")
    }

    pub fn pipe(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        Run::of(&mut self.command(args), input)
    }

    #[track_caller]
    pub fn hook(&self, payload: &Value) -> Envelope {
        self.pipe(&["hook"], payload.to_string()).envelope()
    }

    /// The answer to a shell call. The command is never run.
    #[track_caller]
    pub fn shell(&self, command: &str) -> Envelope {
        self.hook(&payload::shell(command))
    }

    /// A payload from a harness's folder, such as `claude/Stop`, moved from `/home/dev` to this fixture.
    pub fn captured(&self, name: &str) -> Value {
        let (harness, name) = name.split_once('/').unwrap();
        let text = fs::read_to_string(payloads_of(harness).join(format!("{name}.json"))).unwrap();
        serde_json::from_str(&self.moved_here(&text)).unwrap()
    }

    /// JSON with this fixture's home in place of `/home/dev`.
    pub fn moved_here(&self, json: &str) -> String {
        // With slashes, since a backslash would need two escapes where the JSON holds more JSON.
        let home = tenter_core::paths::text(&self.home);
        json.replace("/home/dev", Value::from(home).to_string().trim_matches('"'))
    }
}
