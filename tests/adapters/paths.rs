//! A tool is judged by the file that it opens, which need not be the one that its input spells.

use serde_json::json;

use super::agent::Harness::{Claude, Gemini, Hermes};
use super::tools::{FROZEN, SECRET, expect, frozen_to_src};
use crate::support::Fixture;

const CONFIG: Option<&str> = Some("[tamper.config]");

#[test]
fn claude_codes_grep_splits_its_glob_and_trims_its_path() {
    let fixture = Fixture::new();
    let claude = Claude.at(&fixture);
    for (key, value, refusal) in [
        ("glob", ".env,*.txt", SECRET),
        ("glob", "*.txt .env,x", SECRET),
        ("glob", "*.txt\u{feff}.env", SECRET),
        ("glob", "*.{a,b},.env", SECRET),
        ("glob", "{a,.env", SECRET),
        ("glob", "!*.md,.env", SECRET),
        ("glob", "{api/.env,x}", SECRET),
        ("glob", "*.{ts,tsx},*.md", None),
        ("glob", "{src,tests}/**/*.{ts,tsx}", None),
        ("glob", "*.md,!.env", None),
        ("glob", "{a,b}/{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}", Some("too many alternatives")),
        ("path", " .env\n", SECRET),
        ("path", "\u{feff}.env", SECRET),
        ("path", " src ", None),
    ] {
        expect(&claude, &claude.tool("Grep", json!({ "pattern": "KEY", key: value })), refusal);
    }
}

#[test]
fn geminis_replace_is_judged_by_the_file_that_it_finds() {
    let fixture = frozen_to_src();
    for file in ["src/api/routes.py", "docs/guide.md", "src/same.md", "same.md", ".tenter/config%2Etoml"] {
        fixture.write(file, "a");
    }
    let gemini = Gemini.at(&fixture);
    for (path, old, refusal) in [
        ("config.toml", "a", CONFIG),
        ("nter/config.toml", "a", CONFIG),
        ("@config.toml", "a", CONFIG),
        (".tenter/config%252Etoml", "a", CONFIG),
        ("config%2Etoml", "a", CONFIG),
        ("routes.py", "a", None),
        ("api/routes.py", "a", None),
        ("guide.md", "a", Some("`docs/guide.md`")),
        ("same.md", "a", FROZEN),
        ("routes.py", "", FROZEN),
        ("src/missing.py", "a", None),
    ] {
        let input = json!({ "file_path": path, "old_string": old, "new_string": "b" });
        expect(&gemini, &gemini.tool("replace", input), refusal);
    }
}

#[test]
fn a_search_that_is_cut_short_counts_every_file_of_that_name() {
    let fixture = Fixture::new();
    for number in 0..2000 {
        fixture.folder(format!("many/{number}"));
    }
    let gemini = Gemini.at(&fixture);
    let replace = |path| gemini.tool("replace", json!({ "file_path": path, "old_string": "a", "new_string": "b" }));
    expect(&gemini, &replace("config.toml"), CONFIG);
    expect(&gemini, &replace("routes.py"), None);
}

#[test]
fn geminis_file_tools_strip_and_decode_a_path() {
    let fixture = frozen_to_src();
    fixture.write("@types/a.ts", "");
    let gemini = Gemini.at(&fixture);
    for path in ["@.env", "@/.env", "%2Eenv", ".e\0nv", "src%2F..%2F.env"] {
        expect(&gemini, &gemini.read(path), SECRET);
    }
    for (path, refusal) in [
        ("@.tenter/config.toml", CONFIG),
        ("%2etenter/config.toml", CONFIG),
        ("src/%2E%2E/a", FROZEN),
        ("@src/a", None),
        ("src/100%/%2E%2E/%2E%2E/a", None),
        ("@types/b.ts", Some("`@types/b.ts`")),
        ("~/../.tenter/config.toml", CONFIG),
    ] {
        expect(&gemini, &gemini.write(path, "a"), refusal);
    }
    expect(&gemini, &gemini.tool("grep_search", json!({ "pattern": "KEY", "dir_path": "%2Eenv" })), SECRET);
    for pattern in ["api\\.env", ".en[v]", "{api/.env,x}"] {
        expect(&gemini, &gemini.tool("read_many_files", json!({ "include": [pattern] })), SECRET);
    }
}

#[test]
#[cfg(unix)]
fn a_step_back_from_a_link_is_taken_by_the_text_where_the_harness_does_so() {
    let fixture = Fixture::new();
    fixture.link("link", fixture.folder("a/b"));
    fixture.link("notes", fixture.write(".env", ""));
    let [claude, gemini] = [Claude, Gemini].map(|harness| harness.at(&fixture));
    expect(&claude, &claude.tool("Grep", json!({ "pattern": "KEY", "path": "link/../notes" })), SECRET);
    expect(&gemini, &gemini.read("link/../notes"), SECRET);
}

#[test]
fn a_key_that_the_tool_ignores_does_not_hide_the_one_that_it_uses() {
    let fixture = frozen_to_src();
    for (harness, tool, input, refusal) in [
        (Hermes, "read_file", json!({ "file_path": "README.md", "path": ".env" }), SECRET),
        (Hermes, "write_file", json!({ "file_path": "src/a", "path": "a", "content": "" }), FROZEN),
        (Hermes, "search_files", json!({ "pattern": "KEY", "glob": "*.md", "file_glob": ".env" }), SECRET),
        (Gemini, "grep_search", json!({ "pattern": "KEY", "path": "src", "dir_path": ".env" }), SECRET),
    ] {
        let agent = harness.at(&fixture);
        expect(&agent, &agent.tool(tool, input), refusal);
    }
}
