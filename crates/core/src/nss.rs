//! glibc's name services, asked through the system's `getent`. Asked directly, glibc loads the modules that
//! `nsswitch.conf` names, and that crashes a statically linked program.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

/// `PATH` is not searched, since a repository may have a say in it.
const PLACES: [&str; 2] = ["/usr/bin/getent", "/bin/getent"];
const KEY_NOT_FOUND: i32 = 2;

/// What `getent` prints for this key; none if the key is not found.
pub fn getent(database: &str, key: &str) -> io::Result<Option<String>> {
    let Some(program) = PLACES.into_iter().find(|place| Path::new(place).exists()) else {
        let message = "there is no `getent` in /usr/bin or /bin; install your system's package of it, such as libc-bin";
        return Err(io::Error::new(io::ErrorKind::NotFound, message));
    };
    let output = Command::new(program).args([database, "--", key]).env_clear().stdin(Stdio::null()).output()?;
    match output.status.code() {
        Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).into_owned())),
        Some(KEY_NOT_FOUND) => Ok(None),
        _ => Err(io::Error::other(format!("`{program} {database}` failed with {}", output.status))),
    }
}

#[cfg(test)]
mod tests {
    use super::getent;

    #[test]
    fn a_key_is_found_or_not_and_is_never_an_option() {
        assert!(getent("passwd", "0").unwrap().unwrap().contains(":0:"));
        assert_eq!(getent("passwd", "--help").unwrap(), None);
        assert!(getent("no-such-database", "0").unwrap_err().to_string().contains("failed"));
    }
}
