//! Starting a program apart from this process, and ending it together with all that it has started.

use std::process::Command;

/// Gives the command a process group of its own, and none of this process's streams but those that it is handed.
pub fn set_apart(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        static ONCE: std::sync::Once = std::sync::Once::new();
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
        ONCE.call_once(keep_streams_private);
    }
}

/// On Windows a child inherits every handle that this process has inherited, and a harness waits until all who hold its
/// pipes have closed them. So each stream gives way to a copy that is not inherited.
#[cfg(windows)]
fn keep_streams_private() {
    use filedescriptor::{FileDescriptor, StdioDescriptor};
    use std::io::{stderr, stdin, stdout};

    drop(FileDescriptor::redirect_stdio(&stdin(), StdioDescriptor::Stdin));
    drop(FileDescriptor::redirect_stdio(&stdout(), StdioDescriptor::Stdout));
    drop(FileDescriptor::redirect_stdio(&stderr(), StdioDescriptor::Stderr));
}

/// Makes this process the parent of each descendant whose own parent ends, where the system can do that.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_child_subreaper(true);
}

/// `leader` was [set apart](set_apart). Its group is asked first, so that it can remove its lock files.
#[cfg(unix)]
pub fn end_all(leader: u32) {
    use nix::sys::signal::{Signal, kill, killpg};
    use nix::sys::wait::waitpid;
    use std::time::{Duration, Instant};

    const GRACE: Duration = Duration::from_millis(250);
    const GENERATIONS: usize = 100;

    let (group, asked) = (nix::unistd::Pid::from_raw(leader as i32), Instant::now());
    let _ = killpg(group, Signal::SIGTERM);
    while killpg(group, None).is_ok() && asked.elapsed() < GRACE {
        std::thread::sleep(Duration::from_millis(5));
    }
    let _ = killpg(group, Signal::SIGKILL);
    // Test runners put each test into a group of its own. Ending a child makes its children ours.
    for children in std::iter::repeat_with(children).take(GENERATIONS).take_while(|children| !children.is_empty()) {
        for child in children {
            let _ = kill(child, Signal::SIGKILL).and_then(|()| waitpid(child, None));
        }
    }
}

/// None are found on a system without `/proc`.
#[cfg(unix)]
fn children() -> Vec<nix::unistd::Pid> {
    let own = std::process::id().to_string();
    let child = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        // The parent is the second field after the name, which may hold anything.
        let status = String::from_utf8_lossy(&std::fs::read(entry.path().join("stat")).ok()?).into_owned();
        (status.rsplit_once(')')?.1.split_whitespace().nth(1)? == own).then(|| nix::unistd::Pid::from_raw(id))
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}

#[cfg(windows)]
pub fn end_all(leader: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).output();
}
