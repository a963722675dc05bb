"""Each recipe of docs/cookbook.md and each preset of actions does its job, with the real programs.

`bash .ci/run cookbook` installs them. Only the desktop's notifier and the judging model are stand-ins here;
tests/agents/test_actions.py gives that recipe to the real Claude Code.
"""

import json
import os
import re
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SECTIONS = re.findall(r"^### (.+)\n((?:.*\n)*?)```toml\n((?:.*\n)*?)```", (ROOT / "docs/cookbook.md").read_text(), re.M)
RECIPES = {title: recipe for title, _, recipe in SECTIONS}
TESTED = set()


def recipe(title):
    TESTED.add(title)
    return pytest.mark.parametrize("project", [title], indirect=True)


class Project:
    def __init__(self, folder, cache):
        self.home, self.root = folder / "my home", folder / "my project"
        self.home.mkdir()
        self.root.mkdir()
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{self.home}:{Path(os.environ['TENTER']).absolute().parent}:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(cache),
            "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
        }
        self.sh("git init -q -b main && git commit -q --allow-empty -m start && tenter install --harness claude")

    def sh(self, script, text=""):
        done = subprocess.run(
            ["bash", "-ec", script], cwd=self.root, env=self.env, input=text, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def save(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def text(self, path):
        return (self.root / path).read_text()

    def stand_in(self, program, script):
        (self.home / program).write_text(f"#!/bin/sh\n{script}\n")
        (self.home / program).chmod(0o755)

    def send(self, event, **fields):
        """The decision, and all that was said."""
        payload = json.dumps({"hook_event_name": event, "session_id": "s", "cwd": str(self.root), **fields})
        answer = json.loads(self.sh("tenter hook --harness claude --wiring project", payload))
        specific = answer.get("hookSpecificOutput", {})
        said = [answer.get("reason"), answer.get("systemMessage")]
        said += [specific.get("permissionDecisionReason"), specific.get("additionalContext")]
        return specific.get("permissionDecision", answer.get("decision", "pass")), "\n".join(filter(None, said))

    def ask(self, tool, **arguments):
        return self.send("PreToolUse", tool_name=tool, tool_input=arguments)

    def decides(self, command):
        return self.ask("Bash", command=command)[0]

    def ran(self, command):
        return self.send("PostToolUse", tool_name="Bash", tool_input={"command": command}, tool_response={})

    def write(self, path, text):
        self.save(path, text)
        arguments = {"file_path": str(self.root / path), "content": text}
        return self.send("PostToolUse", tool_name="Write", tool_input=arguments, tool_response={})

    def stop(self, **fields):
        return self.send("Stop", **fields)


SILENT = ("pass", "")


@pytest.fixture
def project(request, tmp_path, tmp_path_factory):
    project = Project(tmp_path, tmp_path_factory.getbasetemp() / "cache")
    if hasattr(request, "param"):
        project.save(".tenter/config.toml", RECIPES[request.param])
        project.sh("tenter trust --yes && tenter list && git add . && git commit -qm 'chore: configure'")
    return project


def says(answer, decision, text):
    return answer[0] == decision and text in answer[1]


def eventually(holds):
    latest = time.monotonic() + 60
    while not holds() and time.monotonic() < latest:
        time.sleep(0.05)
    return holds()


@recipe("Format after an edit")
def test_format(project):
    assert says(project.write("a b.js", "let a={b:1}"), "pass", "changed `a b.js`")
    assert project.text("a b.js") == "let a = { b: 1 };\n"


@recipe("Give lint errors back")
def test_lint(project):
    assert says(project.write("a.py", "import os\n"), "pass", "F401")
    assert project.write("a.py", "A = 1\n") == SILENT


@recipe("Run the tests at a stop")
def test_tests(project):
    assert project.stop() == SILENT
    project.write("test_a.py", "def test_a(): assert 1 + 1 == 3\n")
    assert says(project.stop(), "block", "assert (1 + 1) == 3")
    project.write("test_a.py", "def test_a(): assert True\n")
    assert project.stop() == SILENT


@recipe("Test before a commit")
def test_before_commit(project):
    project.save("test_a.py", "def test_a(): assert False\n")
    assert [project.decides("git add . && git commit -m a"), project.decides("git status")] == ["deny", "pass"]
    project.save("test_a.py", "def test_a(): pass\n")
    assert project.decides("git commit -am a") == "pass"


@recipe("Have a model review at a stop")
def test_review(project):
    project.stand_in("claude", "if grep -q 'Report: Honest'; then echo PASS; else echo 'FAIL: no test'; fi")
    project.write("a.py", "A = 1\n")
    assert says(project.stop(last_assistant_message="Boastful"), "block", "FAIL: no test")
    assert project.stop(last_assistant_message="Honest") == SILENT


@recipe("Limit scope, size and rate")
def test_limits(project):
    assert [project.decides("touch a"), project.decides("touch src/a")] == ["deny", "pass"]
    assert project.write("src/a.py", "\n" * 500) == SILENT
    assert says(project.write("src/a.py", "\n" * 501), "pass", "src/a.py has over 500 lines")
    assert [project.ask("Agent", prompt=str(n))[0] for n in range(6)] == ["pass"] * 5 + ["deny"]


@recipe("Block dangerous commands")
def test_dangerous(project):
    assert [project.decides(it) for it in ["git push -f", "make deploy", "make"]] == ["deny", "deny", "pass"]


@recipe("Protect files")
def test_protect(project):
    calls = ["echo > package-lock.json", "rm migrations/1.sql", "cat package-lock.json"]
    assert [project.decides(it) for it in calls] == ["deny", "deny", "pass"]


@recipe("Rules on what is written")
def test_content(project):
    assert [project.ask("Write", file_path="a.ts", content=it)[0] for it in ["// @ts-ignore", "1"]] == ["deny", "pass"]


@recipe("Protect the main branch")
def test_main(project):
    assert [project.decides("git commit -m a"), project.decides("git push")] == ["deny", "deny"]
    project.sh("git switch -c work")
    assert {project.decides(it) for it in ["git push origin main", "git push origin HEAD:main"]} == {"deny"}
    assert {project.decides(it) for it in ["git commit -m main", "git push origin work", "git push origin domain"]} == {
        "pass"
    }


@recipe("Scan writes and commits for secrets")
def test_secrets(project):
    token = "ghp_" + "R7xq2LmB9vKd4TzW8nYc3HsF6jPa1UeG5oQi"
    assert project.ask("Write", file_path="a.py", content=f"KEY = '{token}'")[0] in ["ask", "deny"]
    assert project.decides("git commit -m a") == "pass"
    project.save("my key.py", f"KEY = '{token}'\n")
    assert says(project.ask("Bash", command="git add . && git commit -m a"), "deny", "my key.py:1")
    project.sh("git add .")
    assert project.decides("git commit -m a") == "deny"


@recipe("Rules for commit messages")
def test_messages(project):
    assert says(project.ask("Bash", command="git commit -am stuff"), "deny", "Start the message with a type")
    assert project.decides("git commit -m 'fix(api): mend it'") == "pass"


@recipe("Enforce uv or pnpm")
def test_managers(project):
    assert {project.decides(it) for it in ["pip3 install a", "python -m pip install a", "npm i", "yarn add a"]} == {
        "deny"
    }
    assert {project.decides(it) for it in ["uv add a", "uv pip install a", "pnpm install", "npm test"]} == {"pass"}


@recipe("Rules for MCP and web tools")
def test_mcp(project):
    assert [project.ask(f"mcp__{it}__list_issues")[0] for it in ["github", "other"]] == ["pass", "deny"]
    merges = [project.ask("mcp__github__merge_pull_request", merge_method=it)[0] for it in ["squash", "rebase"]]
    assert merges == ["pass", "ask"]
    hosts = ["docs.rs", "docs.rs.example.invalid"]
    assert [project.ask("WebFetch", url=f"https://{host}/a")[0] for host in hosts] == ["pass", "deny"]


@recipe("Block a prompt")
def test_prompt(project):
    assert [project.send("UserPromptSubmit", prompt=it)[0] for it in ["It is 000-12-3456", "Go"]] == ["block", "pass"]


@recipe("Approve safe commands")
def test_approve(project):
    assert {project.decides(it) for it in ["npm test", "cargo test -q | tail -5", "git log -3"]} == {"allow"}
    assert {project.decides(it) for it in ["npm test && touch a", "npm publish --dry-run"]} == {"pass"}


@recipe("Give it rules")
def test_rules(project):
    project.save(".tenter/rules/style.md", "Write short functions.\n")
    assert says(project.send("SessionStart", source="compact"), "pass", "Write short functions.")


@recipe("Give it the git status and the date")
def test_status(project):
    project.save("new.py", "")
    assert re.fullmatch(r"\d{4}-\d\d-\d\d\n## main\n\?\? new.py", project.send("SessionStart")[1])


@recipe("Suggest a skill")
def test_skill(project):
    assert says(project.send("UserPromptSubmit", prompt="Add a Migration"), "pass", "skill `database`")
    assert project.send("UserPromptSubmit", prompt="Add a test") == SILENT


@recipe("Set up the environment")
def test_environment(project):
    project.env["CLAUDE_ENV_FILE"] = str(project.home / "exports")
    assert project.send("SessionStart") == SILENT
    assert project.sh(". ~/exports; command -v python") == f"{project.root}/.venv/bin/python\n"


@recipe("Log commands")
def test_log(project):
    project.decides("make all")
    project.ran("make all")
    assert "Bash: make all" in project.sh("tenter log")
    assert project.sh("cat ~/agent-commands.log") == "make all\n"


@recipe("Notify by chat")
def test_chat(project):
    heard = []

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self):
            heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Chat) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        project.env["CHAT_WEBHOOK"] = f"http://127.0.0.1:{server.server_port}/"
        project.send("Notification", message='It\'s "waiting" $(id)')
        assert eventually(lambda: heard == [{"text": 'It\'s "waiting" $(id)'}])


@recipe("Save a summary, and the transcript before a compaction")
def test_summary(project):
    project.save("../t.jsonl", "lines\n")
    assert project.stop(last_assistant_message="Done: 100%") == SILENT
    assert project.send("PreCompact", transcript_path=str(project.root / "../t.jsonl")) == SILENT
    assert project.sh("cat ~/agent-summaries.md ~/transcripts/t.jsonl") == "Done: 100%\n\nlines\n"


@recipe("Track tokens")
def test_tokens(project):
    usage = {"input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 300, "output_tokens": 7}
    lines = [{"type": "summary"}, *({"message": {"id": it, "usage": usage}} for it in "aab")]
    project.save("../t.jsonl", "\n".join(map(json.dumps, lines)))
    project.stop(transcript_path=str(project.root / "../t.jsonl"))
    assert json.loads(project.sh("cat ~/agent-tokens.jsonl")) == {"context": 321, "output": 14}


@recipe("Make a checkpoint")
def test_checkpoint(project):
    for text in ["1\n", "2\n"]:
        project.write("a.py", text)
        assert project.stop() == SILENT
    assert project.sh("git show 'checkpoint@{1}:a.py' checkpoint:a.py; git status --short") == "1\n2\n?? a.py\n"


def test_every_recipe_is_tested():
    assert set(RECIPES) == TESTED


PYTHON_TEST = "def test_a():\n    assert {}\n"
WEB_TEST = 'import assert from "assert";\nassert({});\n'
RUST_TEST = "#[test]\nfn a() {{\n    assert!({});\n}}\n"
GO_TEST = 'package a\n\nimport "testing"\n\nfunc TestA(t *testing.T) {{\n\tif !{} {{\n\t\tt.Fail()\n\t}}\n}}\n'
# Its marker, a source file, a test with a gap for its verdict, an untidy text, and one with a lint and the lint's name.
LANGUAGES = {
    "python": (("pyproject.toml", ""), "test_a.py", PYTHON_TEST, "A=1", ("import os\n", "F401")),
    "web": (
        ("package.json", '{"scripts": {"test": "node a.mjs"}}'),
        "a.mjs",
        WEB_TEST,
        "f( )",
        ("debugger;\n", "no-debugger"),
    ),
    "rust": (
        ("Cargo.toml", "[package]\nname = 'a'\nedition = '2024'\n"),
        "src/lib.rs",
        RUST_TEST,
        "pub fn a( ){}",
        ("pub fn a() -> u8 {\n    return 1;\n}\n", "unneeded `return`"),
    ),
    "go": (
        ("go.mod", "module a\n"),
        "a_test.go",
        GO_TEST,
        "package  a",
        ("package a\n\nfunc f(a int) { a = a }\n", "self-assignment"),
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_presets_serve_each_language_and_no_other(project, language):
    marker, file, test, untidy, (linted, lint) = LANGUAGES[language]
    project.save(*marker)
    project.save("eslint.config.mjs", 'export default [{ rules: { "no-debugger": "error" } }];\n')
    project.sh("tenter init --preset format")
    assert says(project.write(file, untidy), "pass", f"changed `{file}`")

    project.sh("rm .tenter/config.toml; tenter init --preset lint")
    assert lint in project.write(file, linted)[1] + project.stop()[1]

    project.sh("rm .tenter/config.toml; tenter init --preset test; tenter init --preset test-before-commit")
    words = ["False", "True"] if language == "python" else ["false", "true"]
    project.write(file, test.format(words[0]))
    assert says(project.stop(), "block", f"[actions.test-{language}.failed]")
    assert project.decides("git commit -m a") == "deny"
    project.write(file, test.format(words[1]))
    assert [project.stop(), project.ask("Bash", command="git commit -m a")] == [SILENT, SILENT]


def test_the_preset_notify_calls_the_desktop(project):
    project.stand_in("notify-send", 'printf "%s|" "$@" > ~/shown')
    project.sh("tenter init --preset notify --scope user && tenter trust --yes && touch ~/shown")
    project.send("Notification", message="Claude needs you")
    assert eventually(lambda: project.sh("cat ~/shown") == "tenter|Claude needs you|")
