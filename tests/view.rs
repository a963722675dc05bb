//! What a guest sees of the project's files.

use std::fs;

use crate::support::{Fixture, payload, reporter};

const EVERYTHING: &str = "grant.read = ['**']";

/// A project in which each file holds its own path.
fn project(files: &str) -> Fixture {
    let fixture = Fixture::new();
    for path in files.split_whitespace() {
        fixture.write(path, path);
    }
    fixture
}

fn seen(fixture: &Fixture, grant: &str, step: &str) -> String {
    fixture.user_config(&reporter("a", &format!("{{ {step} }}"), grant));
    fixture.hook(&payload::event("SessionStart")).context().to_owned()
}

#[test]
fn a_guest_reads_what_it_is_granted_and_no_more() {
    let fixture = project("LICENSE a.md docs/b.md src/é.rs src-old/c.rs .env .env.example keys/server.PEM");
    fs::File::create(fixture.path("large")).unwrap().set_len(17 << 20).unwrap();
    let cases = [
        ("", "LICENSE", "error: not-granted"),
        ("settings.reads = ['**']", "LICENSE", "error: not-granted"),
        ("grant.read = ['LICENSE']", "./LICENSE", "LICENSE"),
        ("grant.read = ['*.md']", "a.md", "a.md"),
        ("grant.read = ['*.md']", "docs/b.md", "error: not-granted"),
        ("grant.read = ['src/**']", "src/é.rs", "src/é.rs"),
        ("grant.read = ['src/']", "src/é.rs", "src/é.rs"),
        ("grant.read = ['src/**']", "src-old/c.rs", "error: not-granted"),
        ("grant.read = ['src/**']", "src/absent", "error: not-found"),
        (EVERYTHING, "src", "error: unreadable"),
        (EVERYTHING, "large", "error: too-large"),
        (EVERYTHING, ".env", "error: not-granted"),
        (EVERYTHING, ".env.example", ".env.example"),
        (EVERYTHING, "keys/server.PEM", "error: not-granted"),
        (EVERYTHING, ".git/HEAD", "error: not-granted"),
        ("grant.read = ['.env']", ".env", "error: not-granted"),
        ("grant.secrets = true", ".env", "error: not-granted"),
        ("grant = { read = ['**'], secrets = true }", ".env", ".env"),
        ("grant = { read = ['**'], secrets = true }", ".git/HEAD", "ref: refs/heads/main"),
    ];
    for (grant, path, expected) in cases {
        assert_eq!(seen(&fixture, grant, &format!("read = '{path}'")), expected, "{path} with {grant}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_to_a_granted_file() {
    let fixture = project("AGENTS.md .env");
    fixture.link("CLAUDE.md", "AGENTS.md");
    fixture.link("absolute.md", fixture.path("AGENTS.md"));
    fixture.link("innocent.md", ".env");
    fixture.link("loop.md", "loop.md");
    let cases = [
        ("read = 'CLAUDE.md'", "AGENTS.md"),
        ("read = 'absolute.md'", "AGENTS.md"),
        ("read = 'innocent.md'", "error: not-granted"),
        ("read = 'loop.md'", "error: unreadable"),
        ("find = '*.md'", r#"["AGENTS.md","CLAUDE.md","absolute.md"]"#),
    ];
    for (step, expected) in cases {
        assert_eq!(seen(&fixture, EVERYTHING, step), expected, "{step}");
    }
}

#[test]
fn find_gives_granted_files_and_skips_what_git_ignores_unless_it_is_named() {
    let fixture =
        project("b.md a.md x.log keep.log .env docs/c.md docs/draft.md docs/deep/d.md build/e.md build/sub/f.md");
    fixture.write(".gitignore", "\u{feff}build/\r\n*.log\r\n!keep.log\r\n");
    fixture.write("docs/.gitignore", "draft.md\n");
    let cases = [
        (EVERYTHING, "*.md", "a.md b.md"),
        (EVERYTHING, "**/*.md", "a.md b.md docs/c.md docs/deep/d.md"),
        (EVERYTHING, "*", ".gitignore a.md b.md keep.log"),
        (EVERYTHING, "{docs,build}/*.md", "docs/c.md"),
        (EVERYTHING, "x.log", "x.log"),
        (EVERYTHING, "build/**", "build/e.md build/sub/f.md"),
        (EVERYTHING, "docs/*.md", "docs/c.md docs/draft.md"),
        (EVERYTHING, ".git/*", ""),
        (EVERYTHING, "absent/**", ""),
        ("grant.read = ['docs/deep/**']", "**", "docs/deep/d.md"),
        ("", "**", ""),
    ];
    for (grant, glob, expected) in cases {
        let found: Vec<String> = serde_json::from_str(&seen(&fixture, grant, &format!("find = '{glob}'"))).unwrap();
        assert_eq!(found.join(" "), expected, "{glob} with {grant}");
    }
}

#[test]
fn a_fingerprint_changes_with_the_files_that_it_covers_and_no_others() {
    let fixture = project("src/a.rs src/b.rs");
    fixture.write(".gitignore", "*.o\n");
    let fingerprint = || seen(&fixture, EVERYTHING, "fingerprint = ['src/**', '!**/*.md']");
    let changes: [(&dyn Fn(), _); 7] = [
        (&|| drop(fixture.write("other.rs", "")), false),
        (&|| drop(fixture.write("src/a.o", "")), false),
        (&|| drop(fixture.write("src/notes.md", "")), false),
        (&|| drop(fixture.write("src/new.rs", "")), true),
        (&|| drop(fixture.write("src/a.rs", "the same")), true),
        (&|| fs::rename(fixture.path("src/b.rs"), fixture.path("src/c.rs")).unwrap(), true),
        (&|| fs::remove_file(fixture.path("src/c.rs")).unwrap(), true),
    ];
    for (index, (change, matters)) in changes.into_iter().enumerate() {
        let before = fingerprint();
        change();
        assert_eq!(fingerprint() != before, matters, "change {index}");
    }
}
