//! The `project` guest.

use std::fs;

use crate::support::payload::event;
use crate::support::{Envelope, Fixture};

fn start(settings: &str, files: &[(&str, &str)]) -> Envelope {
    let fixture = Fixture::new();
    fixture.project_config(&format!("[guests.project]\n{settings}"));
    for (path, text) in files {
        fixture.write(path, text);
    }
    fixture.hook(&event("SessionStart"))
}

#[test]
fn each_stack_gets_the_commands_that_its_files_name() {
    let scripts = "\u{FEFF}{\"scripts\": {\"test\": \"vitest\", \"lint\": \"eslint\"}}\r\n";
    let cases: &[(&[(&str, &str)], &str)] = &[
        (
            &[("Cargo.toml", "[workspace]"), ("crates/a/Cargo.toml", "")],
            "Rust: test `cargo test --workspace`, lint `cargo clippy --workspace`, build `cargo build --workspace`",
        ),
        (&[("package.json", scripts), ("bun.lock", "")], "Node (bun): test `bun run test`, lint `bun run lint`"),
        (&[("package.json", r#"{"scripts": {"test": "echo no test specified"}}"#)], "Node (npm)"),
        (&[("pyproject.toml", "# ruff\n[tool.pytest]"), ("uv.lock", "")], "Python: test `uv run pytest`"),
        (&[("api/go.mod", "")], "Go in api/: test `go test ./...`, lint `go vet ./...`, build `go build ./...`"),
        (
            &[("pom.xml", ""), ("mvnw", ""), ("a/pom.xml", "")],
            "JVM (Maven): test `./mvnw test`, build `./mvnw package`",
        ),
        (&[("build.gradle.kts", "")], "JVM (Gradle): test `gradle test`, lint `gradle check`, build `gradle build`"),
        (
            &[("Shop.sln", ""), ("src/Shop/Shop.csproj", "")],
            ".NET (C#, F# or VB): test `dotnet test`, lint `dotnet format --verify-no-changes`, build `dotnet build`",
        ),
        (&[("composer.json", r#"{"require-dev": {"pestphp/pest": "3"}}"#)], "PHP: test `vendor/bin/pest`"),
        (&[("Gemfile", "gem 'rspec'\ngem 'rubocop'")], "Ruby: test `bundle exec rspec`, lint `bundle exec rubocop`"),
        (&[("Makefile", "lint := a\ntest: all\r\n\trun")], "make: test `make test`"),
        (
            &[
                ("pnpm-workspace.yaml", "packages:\n  - 'web/parts/**'"),
                ("web/parts/ui/package.json", scripts),
                ("node_modules/package.json", scripts),
                ("deep/in/the/tree/go.mod", ""),
            ],
            "Node (pnpm) in web/parts/ui/: test `pnpm test`, lint `pnpm run lint`",
        ),
    ];
    for (files, line) in cases {
        assert_eq!(start("", files).context(), format!("This project's stack and commands:\n- {line}"));
    }
    start("", &[("README.md", "")]).is_silent();
}

#[test]
fn state_files_are_given_and_a_malformed_file_is_named() {
    let files = [("TASKS.md", "- Überweisung\r\n"), ("state/a.json", "{,"), ("package.json", "{"), ("go.mod", "")];
    start("settings.files = ['TASKS.md', 'state/*.json', 'missing.md']", &files)
        .tells_model("State file TASKS.md:\n- Überweisung")
        .tells_model("`state/a.json` is not valid JSON")
        .tells_model("package.json: EOF")
        .tells_model("go test");
    start("settings.files = '/etc/hosts'", &[]).tells_user("setting `files`");
}

#[test]
fn starter_files_need_trust_and_never_replace_a_file() {
    let fixture = Fixture::new();
    fixture.project_config("[guests.project]\nsettings.scaffold = true");
    let rules = fixture.write(".tenter/rules.md", "Mine.");
    fixture.hook(&event("SessionStart")).tells_model("`.tenter/context.json` was not created; `tenter trust`");
    assert!(!fixture.path(".tenter/context.json").exists());

    fixture.trust();
    fixture.hook(&event("SessionStart")).is_silent();
    assert_eq!(fs::read_to_string(&rules).unwrap(), "Mine.");
    fs::remove_file(&rules).unwrap();
    fixture.hook(&event("SessionStart")).tells_model("State file .tenter/context.json:\n{");
    assert!(rules.exists());
}
