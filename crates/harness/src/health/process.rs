//! Running a command that may hang or print without end.

use std::io::{Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use tenter_core::disk::MEGABYTE;

const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command, input: &str) -> Result<Output> {
    run_within(command, input, TIMEOUT)
}

/// Through files, so that a process that it leaves behind cannot hold a pipe open.
pub fn run_within(command: &mut Command, input: &str, timeout: Duration) -> Result<Output> {
    let (mut stdin, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let mut child = command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let started = Instant::now();
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if started.elapsed() < timeout => std::thread::sleep(Duration::from_millis(5)),
            None => {
                child.kill()?;
                child.wait()?;
                bail!("it did not answer within {} s", timeout.as_secs());
            }
        }
    };
    let read = |mut file: std::fs::File| -> Result<String> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(MEGABYTE).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok(Output { status, stdout: read(stdout)?, stderr: read(stderr)? })
}
