//! The system's name service, asked through `getent`.

use std::io;
use std::process::Command;

pub fn getent(database: &str, key: &str) -> io::Result<Option<String>> {
    let output = Command::new("/usr/bin/getent").env_clear().args([database, "--", key]).output()?;
    Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned()))
}
