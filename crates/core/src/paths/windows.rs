//! The many ways to write one path on Windows, brought to one. It is all text, so it is tested on every system.

/// What may stand before a drive or a share, in lower case. Longer ones come first.
const VERBATIM: [(&str, &str); 5] = [("//?/unc/", "//"), ("//./unc/", "//"), ("//?/", ""), ("//./", ""), ("/??/", "")];
/// The folders in which a drive is a folder named by its letter: Cygwin's, WSL's and Git Bash's.
const MOUNTS: [&str; 3] = ["/cygdrive/", "/mnt/", "/"];
/// Every machine shares its drives with itself, as in `\\localhost\C$`.
const OWN_SHARES: [&str; 2] = ["//localhost/", "//127.0.0.1/"];
/// These are Git Bash's own, and on no drive that the path tells.
const GIT_BASH_FOLDERS: [&str; 8] = ["bin", "dev", "etc", "mingw64", "proc", "tmp", "usr", "var"];

/// Whether it starts at the root of a drive, as `C:/` does.
pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// With `/`, with a capital drive letter, and without what Windows drops from a name.
pub fn plain(path: &str) -> String {
    let path = path.replace('\\', "/");
    let unwrapped = VERBATIM.iter().find_map(|(start, stays)| Some(format!("{stays}{}", after(&path, start)?)));
    let path = unwrapped.unwrap_or(path);
    let (drive, rest) = match split_drive(&path) {
        Some((letter, rest)) => (format!("{}:/", letter.to_ascii_uppercase()), rest),
        None => (String::new(), path.as_str()),
    };
    drive + &Vec::from_iter(rest.split('/').map(name)).join("/")
}

/// The [plain] path that a shell or a tool means, when it is at `cwd`. Git Bash shows `temp` as `/tmp`.
pub fn seen_from(path: &str, cwd: &str, temp: &str) -> String {
    // `C:name` counts from the working directory on that drive.
    let is_on_own_drive = has_drive(cwd) && !has_drive(path) && path.len() > 2;
    let path = plain(is_on_own_drive.then(|| after(path, &cwd[..2])).flatten().unwrap_or(path));
    if path.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case("nul")) {
        return "/dev/null".into();
    }
    let Some(rest) = path.strip_prefix('/').filter(|rest| !rest.starts_with('/')) else { return path };
    match rest.split('/').next().unwrap_or_default() {
        "tmp" => format!("{temp}{}", &rest["tmp".len()..]),
        top if has_drive(cwd) && !GIT_BASH_FOLDERS.contains(&top) => format!("{}{path}", &cwd[..2]),
        _ => path,
    }
}

fn after<'a>(path: &'a str, start: &str) -> Option<&'a str> {
    path.split_at_checked(start.len()).filter(|(own, _)| own.eq_ignore_ascii_case(start)).map(|(_, rest)| rest)
}

/// The drive's letter, and the way from its root.
fn split_drive(path: &str) -> Option<(char, &str)> {
    let starts =
        [("", ":"), ("/", ":")].into_iter().chain(MOUNTS.map(|it| (it, ""))).chain(OWN_SHARES.map(|it| (it, "$")));
    starts.into_iter().find_map(|(start, mark)| {
        let path = after(path, start)?;
        let letter = path.chars().next().filter(char::is_ascii_alphabetic)?;
        let rest = path[1..].strip_prefix(mark)?;
        rest.strip_prefix('/').or(rest.is_empty().then_some("")).map(|rest| (letter, rest))
    })
}

/// `.env.`, `.env ` and `.env::$DATA` all open `.env`. Any other stream is a part of its file too.
fn name(written: &str) -> &str {
    let file = match written.split_once(':') {
        // A colon also follows a drive's letter, and stands in `$env:NAME` and `${NAME:-word}`.
        Some((file, _)) if file.len() > 1 && !file.contains(['$', '`']) => file,
        _ => written,
    };
    Some(file.trim_end_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(path: &str) -> String {
        seen_from(path, "D:/work", "C:/Temp")
    }

    #[test]
    fn every_spelling_of_a_file_is_one_path() {
        for spelling in [
            r"C:\Users\a\.env",
            "c:/Users/a/.env",
            "/c/Users/a/.env",
            "/C:/Users/a/.env",
            "/cygdrive/c/Users/a/.env",
            "/mnt/c/Users/a/.env",
            r"\\?\c:\Users\a\.env",
            r"\\.\C:\Users\a\.env",
            r"\\LocalHost\c$\Users\a\.env",
            r"\\?\UNC\127.0.0.1\C$\Users\a\.env",
            r"C:\Users.\a\.env . ",
            r"C:\Users::$INDEX_ALLOCATION\a\.env::$DATA",
            r"C:\Users\a\.env:notes",
        ] {
            assert_eq!(seen(spelling), "C:/Users/a/.env", "{spelling}");
        }
    }

    #[test]
    fn a_path_with_no_drive_counts_from_where_the_shell_is() {
        for (written, meant) in [
            (r"\Users\a", "D:/Users/a"),
            ("/", "D:/"),
            ("/c", "C:/"),
            ("c:", "C:/"),
            (r"d:src\a", "src/a"),
            ("/tmp", "C:/Temp"),
            ("/tmp/a", "C:/Temp/a"),
            ("/tmpfs", "D:/tmpfs"),
            ("NUL", "/dev/null"),
            (r"\\.\nul", "/dev/null"),
            (r"\\?\UNC\server\share\a", "//server/share/a"),
        ] {
            assert_eq!(seen(written), meant, "{written}");
        }
        for kept in ["/dev/null", "/etc/gitconfig", "../a/./b", "src/", "$env:X/a", "${X:-a}/b", "e:a", "null", "é", ""]
        {
            assert_eq!(seen(kept), kept);
        }
    }

    #[test]
    fn a_plain_path_stays_as_it_is() {
        let (mut random, pieces) = (fastrand::Rng::with_seed(1), ["/", "\\", "ab", "é", ".", "..", " ", ":", "$"]);
        for _ in 0..5000 {
            let path = String::from_iter((0..random.usize(..8)).map(|_| random.choice(pieces).unwrap()));
            let once = plain(&format!("/c/{path}"));
            assert!(once.starts_with("C:/") && plain(&once) == once, "{path:?}");
        }
    }
}
