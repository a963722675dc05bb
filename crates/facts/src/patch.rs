//! The files of a patch in the `*** Begin Patch` format.
//!
//! Codex and Hermes each forgive different slips. Any line that either would take for a header is one here, and
//! other lines (a here-document's markers, say) are passed over, so that no file that gets changed is missed.

use crate::{Access, FileUse, Word, Writing};
use tenter_core::text::without_bom;

enum Header<'a> {
    Add(&'a str),
    Update(&'a str),
    Delete(&'a str),
    MoveTo(&'a str),
    Move(&'a str, &'a str),
}

/// Fails if the text names no file. A move is a delete and a write.
pub fn files(text: &str) -> Result<Vec<FileUse>, String> {
    let name = |path: &str| Word::literal(path.trim());
    let file = |access, path: &str| FileUse::new(access, name(path));
    let mut files: Vec<FileUse> = Vec::new();
    let mut added = String::new();
    let mut updating = false;
    for line in without_bom(text).lines() {
        // Within an update, an indented line is context, whatever it says.
        let Some(header) = header(if updating { line } else { line.trim_start() }) else {
            added.extend(line.strip_prefix('+').into_iter().flat_map(|line| [line, "\n"]));
            continue;
        };
        if !matches!(header, Header::MoveTo(_)) {
            attach(&mut added, &mut files);
        }
        match header {
            Header::Add(path) => files.push(FileUse { writing: Writing::Replaces, ..file(Access::Write, path) }),
            Header::Update(path) => files.push(file(Access::Write, path)),
            Header::Delete(path) => files.push(file(Access::Delete, path)),
            Header::Move(from, to) => files.extend(FileUse::moved(name(from), name(to))),
            Header::MoveTo(path) => match files.pop_if(|_| updating) {
                Some(source) => files.extend(FileUse::moved(source.path, name(path))),
                None => files.push(file(Access::Write, path)),
            },
        }
        updating = matches!(header, Header::Update(_) | Header::MoveTo(_));
    }
    attach(&mut added, &mut files);
    files.retain(|file| !file.path.text.is_empty());
    if files.is_empty() {
        return Err("the patch has no `*** Add File:`, `*** Update File:` or `*** Delete File:` line".into());
    }
    Ok(files)
}

fn header(line: &str) -> Option<Header<'_>> {
    let (label, path) = line.strip_prefix("***")?.split_once(':')?;
    match label.split_whitespace().collect::<Vec<_>>()[..] {
        ["Add", "File"] => Some(Header::Add(path)),
        ["Update", "File"] => Some(Header::Update(path)),
        ["Delete", "File"] => Some(Header::Delete(path)),
        ["Move", "to"] => Some(Header::MoveTo(path)),
        ["Move", "File"] => path.split_once("->").map(|(from, to)| Header::Move(from, to)),
        _ => None,
    }
}

/// Gives the lines added since the last header to the file that it named.
fn attach(added: &mut String, files: &mut [FileUse]) {
    let added = std::mem::take(added);
    if let Some(file) = files.last_mut().filter(|file| file.access == Access::Write && !added.is_empty()) {
        file.new_text = Some(added.into());
    }
}

#[cfg(test)]
mod tests {
    use super::files;

    fn summary(patch: &str) -> String {
        let files = files(patch).unwrap().into_iter();
        let lines =
            files.map(|file| format!("{:?} {} {}", file.access, file.path.text, file.new_text.unwrap_or_default()));
        lines.map(|line| line.trim_end().to_owned()).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn finds_each_file_however_the_patch_is_wrapped() {
        let cases = [
            ("*** Add File: a b.txt\n+one\n+two\n*** Delete File: é", "Write a b.txt one\ntwo; Delete é"),
            ("*** Update File: a\n@@\n kept\n-old\n+new\n*** End of File", "Write a new"),
            ("*** Update File: a\n*** Move to: b\n@@\n+new\n*** Delete File: c", "Delete a; Write b new; Delete c"),
            ("*** Move File: a -> b", "Delete a; Write b"),
            ("***Update  File:a \n+x", "Write a x"),
            ("  *** Delete File: a\n\t*** Add File: b", "Delete a; Write b"),
            ("*** Update File: a\n *** Delete File: b\n+*** Delete File: c", "Write a *** Delete File: c"),
        ];
        for (body, expected) in cases {
            let patch = format!("*** Begin Patch\n{body}\n*** End Patch\n");
            let forms =
                [patch.replace('\n', "\r\n"), format!("<<'EOF'\n{patch}EOF\n"), format!("\u{feff}{body}"), patch];
            for form in forms {
                assert_eq!(summary(&form), expected, "{form}");
            }
        }
    }

    #[test]
    fn refuses_text_that_names_no_file() {
        for text in ["", "hello", "*** Begin Patch\n*** End Patch", "*** Add File: \n+x", "--- a/x\n+++ b/x"] {
            assert!(files(text).is_err(), "{text}");
        }
    }
}
