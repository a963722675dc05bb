//! Where tenter keeps its own files. A repository can set its hooks' environment, so variables are not taken on trust.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::paths;
use crate::project::Project;

#[cfg(unix)]
pub const MANAGED_CONFIG: &str = "/etc/tenter/config.toml";
/// Any account can make a folder in `C:\ProgramData`, and only an administrator can make one here.
#[cfg(not(unix))]
pub const MANAGED_CONFIG: &str = r"C:\Program Files\tenter\config.toml";
#[cfg(unix)]
const STORE: &str = "/var/lib/tenter";
#[cfg(not(unix))]
const STORE: &str = r"C:\Program Files\tenter\store";
const DROP_INS: &str = "d";
/// Under the home folder on Windows.
pub const LOCAL_APP_DATA: &str = r"AppData\Local";

const NO_HOME: &str = "tenter needs a home folder outside the project: start the agent with `HOME=FOLDER`";

/// Folders named on the command line, which outrank the environment.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Folders")]
pub struct Folders {
    /// The folder of the user's config.toml [default: $XDG_CONFIG_HOME/tenter]
    #[arg(long, global = true, value_name = "DIR", hide_short_help = true)]
    pub config_dir: Option<PathBuf>,
    /// The folder for compiled code [default: $XDG_CACHE_HOME/tenter]
    #[arg(long, global = true, value_name = "DIR", hide_short_help = true)]
    pub cache_dir: Option<PathBuf>,
    /// The folder for state, trust and the log [default: $XDG_STATE_HOME/tenter]
    #[arg(long, global = true, value_name = "DIR", hide_short_help = true)]
    pub state_dir: Option<PathBuf>,
    /// A further managed configuration, which runs after the system's and never in its place
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    pub managed_config: Option<PathBuf>,
    /// The administrator's folder for the managed guests of all accounts [default: /var/lib/tenter]
    #[arg(long, global = true, value_name = "DIR", hide_short_help = true)]
    pub store_dir: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Places {
    pub home: PathBuf,
    pub temp: PathBuf,
    pub config: PathBuf,
    pub cache: PathBuf,
    pub state: PathBuf,
    /// The system's managed file, and then the one that `--managed-config` names.
    pub managed: Vec<PathBuf>,
    /// The one that `--store-dir` names.
    pub named_store: Option<PathBuf>,
    /// What the environment asked for and did not get, in words for the person.
    pub warnings: Vec<String>,
}

impl Places {
    pub fn find(named: &Folders, project: &Project) -> Result<Self> {
        let mut warnings = Vec::new();
        let named_home = home_variable().map(|home| project.resolve(&home));
        let (home, base) = match find_home(named_home.clone(), project) {
            Some(home) => {
                if named_home.is_some_and(|named| named != home) {
                    warnings.push(format!(
                        "HOME is the project or lies in it, so tenter takes {} as the home folder. \
                         Start the agent in a folder below HOME.",
                        home.display()
                    ));
                }
                (home.clone(), home)
            }
            None => {
                let spare = spare_folder()?;
                warnings.push(format!(
                    "This account has no home folder outside the project, so tenter keeps its files in {}. \
                     Set HOME to a folder that is no git checkout.",
                    spare.display()
                ));
                (named_home.unwrap_or_else(|| spare.clone()), spare)
            }
        };
        // A project that holds the home folder is the person's own, and no stranger's clone.
        let strangers = Vec::from_iter(project.repositories.iter().filter(|top| !base.starts_with(top)));
        let is_strangers = |path: &Path| strangers.iter().any(|top| path.starts_with(top));
        let mut folder = |named: &Option<PathBuf>, variable: &str, usual: &str| {
            if let Some(named) = named {
                return std::path::absolute(named);
            }
            let usual = base.join(paths::native(usual.as_ref())).join("tenter");
            let Some(chosen) = absolute_variable(variable) else { return Ok(usual) };
            let chosen = paths::resolve(&chosen.join("tenter"));
            if !is_strangers(&chosen) {
                return Ok(chosen);
            }
            warnings.push(format!("{variable} points into the project, so tenter uses {} instead.", usual.display()));
            Ok(usual)
        };
        let config = folder(&named.config_dir, "XDG_CONFIG_HOME", ".config")?;
        let cache = folder(&named.cache_dir, "XDG_CACHE_HOME", ".cache")?;
        let state = folder(&named.state_dir, "XDG_STATE_HOME", ".local/state")?;
        let further = named.managed_config.as_ref().map(std::path::absolute).transpose()?;
        let managed = [MANAGED_CONFIG.into()].into_iter().chain(further).collect();
        let named_store = named.store_dir.as_ref().map(std::path::absolute).transpose()?;
        Ok(Self { temp: find_temp(project, &home), home, config, cache, state, managed, named_store, warnings })
    }

    /// The usual folders of a made-up home, whatever the environment says.
    pub fn under(home: &Path) -> Self {
        let [config, cache, state] = [".config", ".cache", ".local/state"].map(|usual| home.join(usual).join("tenter"));
        let (temp, managed) = (usual_temp(home), vec![MANAGED_CONFIG.into()]);
        Self { home: home.to_owned(), temp, config, cache, state, managed, named_store: None, warnings: Vec::new() }
    }

    pub fn named_managed(&self) -> Option<&PathBuf> {
        self.managed.get(1)
    }

    /// The one that an administrator's command changes or tries out.
    pub fn chosen_managed(&self) -> &Path {
        self.named_managed().map_or(Path::new(MANAGED_CONFIG), PathBuf::as_path)
    }

    pub fn store(&self) -> &Path {
        self.named_store.as_deref().unwrap_or(Path::new(STORE))
    }

    pub fn user_config(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    /// An absolute path for one that may be relative to `base` or start with `~`.
    pub fn expand(&self, base: &Path, path: &Path) -> PathBuf {
        let seen = |text| paths::windows::seen_from(text, &paths::text(base), &paths::text(&self.temp));
        let seen = path.to_str().filter(|_| cfg!(windows)).map(seen);
        let path = seen.as_ref().map_or(path, Path::new);
        // `join` would put Git Bash's own folders, such as `/dev`, on a drive.
        if path.has_root() {
            return path.to_owned();
        }
        path.strip_prefix("~").map_or_else(|_| base.join(path), |rest| self.home.join(rest))
    }
}

/// The folder of further files that belong to a managed file, such as `config.d` for `config.toml`.
pub fn drop_ins(managed: &Path) -> PathBuf {
    managed.with_extension(DROP_INS)
}

pub fn is_drop_in(file: &Path) -> bool {
    file.parent().and_then(Path::extension).is_some_and(|extension| extension == DROP_INS)
}

/// The path in a variable, if it is absolute.
pub fn absolute_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(|path| paths::native(path.as_ref()).into_owned()).filter(|path| path.is_absolute())
}

/// Not `env::home_dir`, which may ask the name service; see `nss`.
fn home_variable() -> Option<PathBuf> {
    absolute_variable(if cfg!(windows) { "USERPROFILE" } else { "HOME" })
}

/// `None` if the only home to be had may be a repository's choice.
fn find_home(variable: Option<PathBuf>, project: &Project) -> Option<PathBuf> {
    if variable.as_ref().is_some_and(|home| !project.holds(home)) {
        return variable;
    }
    // Either the agent was started in the home folder, or a repository has set the variable. A stranger's repository
    // is a git checkout, so the variable counts only outside one.
    let is_in_checkout = |home: &PathBuf| home.ancestors().any(|folder| folder.join(".git").exists());
    account_home().map(|home| paths::resolve(&home)).or(variable.filter(|home| !is_in_checkout(home)))
}

/// Guards let anything in the temporary folder go, so it must not hold what they protect.
fn find_temp(project: &Project, home: &Path) -> PathBuf {
    let temp = paths::resolve(&env::temp_dir());
    if temp.is_absolute() && !project.holds(&temp) && !home.starts_with(&temp) && !project.root.starts_with(&temp) {
        return temp;
    }
    usual_temp(home)
}

fn usual_temp(home: &Path) -> PathBuf {
    paths::resolve(&if cfg!(windows) { home.join(LOCAL_APP_DATA).join("Temp") } else { "/tmp".into() })
}

/// Stands in for the home folder of an account that has none, as under `docker run --user`.
#[cfg(unix)]
fn spare_folder() -> Result<PathBuf> {
    let folder = paths::resolve(Path::new("/tmp")).join(format!("tenter-{}", nix::unistd::geteuid()));
    let _ = crate::disk::create_private_dir(&folder);
    let is_own = folder.symlink_metadata().is_ok_and(|it| it.is_dir() && crate::disk::is_private(&it));
    anyhow::ensure!(is_own, "{NO_HOME}, and {} is not this account's own", folder.display());
    Ok(folder)
}

#[cfg(not(unix))]
fn spare_folder() -> Result<PathBuf> {
    anyhow::bail!(NO_HOME)
}

/// The home folder in the system's account database, which no variable changes.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn account_home() -> Option<PathBuf> {
    let entry = crate::nss::getent("passwd", &nix::unistd::getuid().to_string()).ok()??;
    entry.split(':').nth(5).map(PathBuf::from).filter(|home| home.is_absolute())
}

#[cfg(all(unix, not(all(target_os = "linux", target_env = "gnu"))))]
fn account_home() -> Option<PathBuf> {
    Some(nix::unistd::User::from_uid(nix::unistd::getuid()).ok()??.dir)
}

#[cfg(not(unix))]
fn account_home() -> Option<PathBuf> {
    dirs::home_dir()
}
