use crate::{Access, Project, Touch, glob, path};

const DEVICES: [&str; 14] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/stdin",
    "/dev/stdout",
    "/dev/stderr",
    "/dev/tty",
    "/dev/pts",
    "/dev/fd",
    "/dev/shm",
    "/dev/tcp",
    "/dev/udp",
    "/dev/clipboard",
    "/proc/self/fd",
];

/// Places where a write changes nothing that anyone keeps: temporary folders, and devices such as `/dev/null`.
#[derive(Clone, Debug)]
pub struct Scratch {
    temps: Vec<String>,
    /// The project and the home folder, which are no scratch even if they lie in a temporary folder.
    kept: Vec<String>,
}

impl Scratch {
    /// Those of this machine.
    pub fn of(project: &Project) -> Self {
        let mut kept = project.place("home");
        kept.push(project.root());
        Self { temps: project.place("temp"), kept }
    }

    /// Whether the touch stays within them.
    pub fn holds(&self, touch: &Touch) -> bool {
        // `/dev/stdout` is a link, so it is known by its name.
        let is_device =
            DEVICES.iter().any(|it| path::is_inside(&touch.as_named, it) || path::is_inside(&touch.path, it));
        let is_free = |temp: &String| {
            path::is_inside(&touch.path, temp)
                && !self.kept.iter().any(|kept| kept != temp && path::is_inside(kept, temp) && reaches(touch, kept))
        };
        touch.relative.is_none() && (is_device || self.temps.iter().any(is_free))
    }
}

/// Whether the touch is in the folder, or takes the folder with it. Unpacking into a parent does neither.
fn reaches(touch: &Touch, folder: &str) -> bool {
    let names = |path| touch.path == path || (touch.glob && glob::matches(&touch.path, path));
    path::is_inside(&touch.path, folder) || (touch.access == Access::Delete && path::ancestors(folder).any(names))
}
