//! Where tenter keeps its own files. A repository can set its hooks' environment, so variables are not taken on trust.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::paths;
use crate::project::Project;

#[cfg(unix)]
pub const MANAGED_CONFIG: &str = "/etc/tenter/config.toml";
#[cfg(not(unix))]
pub const MANAGED_CONFIG: &str = r"C:\ProgramData\tenter\config.toml";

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
}

#[derive(Clone, Debug)]
pub struct Places {
    pub home: PathBuf,
    pub temp: PathBuf,
    pub config: PathBuf,
    pub cache: PathBuf,
    pub state: PathBuf,
    pub managed: Vec<PathBuf>,
}

impl Places {
    pub fn find(named: &Folders, project: &Project) -> Result<Self> {
        let outside = |path: PathBuf| {
            path.is_absolute().then(|| paths::resolve(&path)).filter(|resolved| !project.holds(resolved))
        };
        let home = env::home_dir().and_then(outside).or_else(account_home);
        let home = home.context("cannot find a home folder outside the project; set HOME")?;
        let folder = |named: &Option<PathBuf>, variable: &str, usual: &str| match named {
            Some(named) => std::path::absolute(named),
            None => {
                let chosen = env::var_os(variable).and_then(|base| outside(Path::new(&base).join("tenter")));
                Ok(chosen.unwrap_or_else(|| home.join(usual).join("tenter")))
            }
        };
        // Guards let anything in the temporary folder go, so it must not hold what they protect.
        let temp = outside(env::temp_dir()).filter(|temp| !home.starts_with(temp) && !project.root.starts_with(temp));
        let further = named.managed_config.as_ref().map(std::path::absolute).transpose()?;
        Ok(Self {
            temp: temp.unwrap_or_else(|| paths::resolve(Path::new("/tmp"))),
            config: folder(&named.config_dir, "XDG_CONFIG_HOME", ".config")?,
            cache: folder(&named.cache_dir, "XDG_CACHE_HOME", ".cache")?,
            state: folder(&named.state_dir, "XDG_STATE_HOME", ".local/state")?,
            managed: [MANAGED_CONFIG.into()].into_iter().chain(further).collect(),
            home,
        })
    }

    /// The usual folders of a made-up home, whatever the environment says.
    pub fn under(home: &Path) -> Self {
        let [config, cache, state] = [".config", ".cache", ".local/state"].map(|usual| home.join(usual).join("tenter"));
        let (temp, managed) = (paths::resolve(Path::new("/tmp")), vec![MANAGED_CONFIG.into()]);
        Self { home: home.to_owned(), temp, config, cache, state, managed }
    }

    pub fn user_config(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    /// An absolute path for one that may be relative to `base` or start with `~`.
    pub fn expand(&self, base: &Path, path: &Path) -> PathBuf {
        path.strip_prefix("~").map_or_else(|_| base.join(path), |rest| self.home.join(rest))
    }
}

/// The home folder in the system's account database, which no variable changes.
#[cfg(unix)]
fn account_home() -> Option<PathBuf> {
    let account = nix::unistd::User::from_uid(nix::unistd::getuid()).ok()??;
    Some(paths::resolve(&account.dir))
}

#[cfg(not(unix))]
fn account_home() -> Option<PathBuf> {
    dirs::home_dir()
}
