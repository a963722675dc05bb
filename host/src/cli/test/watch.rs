//! `tenter test --watch`. It polls, which works alike on every system and in a container's shared folder.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::Request;
use crate::cli::build;
use crate::cli::output::{self, say, warn};
use tenter_devkit::authoring::cases::Inputs;

const PAUSE: Duration = Duration::from_millis(200);

/// Each file's size and time.
type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

/// It ends when it is interrupted, or when nobody reads its output any longer.
pub fn main(request: &Request<'_>) -> Result<ExitCode> {
    let mut built_from = None;
    loop {
        let inputs = Inputs::find(&request.path, request.source(), &request.cwd, &request.workspace()?);
        // Each stamp is taken before its file is read, so that an edit during a build or a run is not missed.
        let sources = stamps(inputs.sources(), request);
        let is_stale = inputs.needs_build() || built_from.as_ref().is_some_and(|earlier| *earlier != sources);
        let built = match &inputs.folder {
            Some(folder) if is_stale => build::build(folder, request.folders),
            _ => Ok(()),
        };
        if built.is_ok() {
            built_from = Some(sources.clone());
        }
        let seen = (sources, stamps(inputs.files(), request));
        if let Err(error) = built.map_err(|fault| request.note_fault(fault)).and_then(|()| request.run()) {
            warn(format!("error: {error:#}"));
        }
        say!("Waiting for a change; Ctrl-C ends this.\n");
        if output::has_failed() {
            return output::exit(true);
        }
        wait_for_change(&seen, || (stamps(inputs.sources(), request), stamps(inputs.files(), request)));
    }
}

/// An editor or a checkout writes in several steps, so the files must also have come to rest.
fn wait_for_change<T: PartialEq>(seen: &T, look: impl Fn() -> T) {
    let mut last = look();
    loop {
        thread::sleep(PAUSE);
        let now = look();
        if now != *seen && now == last {
            return;
        }
        last = now;
    }
}

fn stamps(files: Vec<PathBuf>, request: &Request<'_>) -> Stamps {
    let stamp = |path: PathBuf| path.metadata().ok().map(|it| (path, (it.len(), it.modified().ok())));
    files.into_iter().filter(|path| Some(path) != request.junit.as_ref()).filter_map(stamp).collect()
}
