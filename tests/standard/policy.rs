//! `policy`: rules without code.

use serde_json::json;

use crate::support::payload::{self, with};
use crate::support::{Fixture, no_default_guards};

pub fn with_rules(rules: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.user_config(&format!("{}[guests.policy]\nsettings.rules = [{rules}]\n", no_default_guards()));
    fixture
}

#[test]
fn a_command_rule_matches_every_spelling_and_no_data() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        (
            "command = 'git push --force'",
            &["git -C x push -f", "sudo git push origin -uf", "bash -c 'git push --force'", "git push origin +main"],
            &["git commit -m 'git push --force'", "git push --force-with-lease", "git stash push -f", "git push -o -f"],
        ),
        ("command = 'git commit --no-verify'", &["git commit -anm x"], &["git commit -m -n", "git commit -mnew"]),
        ("command = 'sudo'", &["sudo apt install a", "ls | sudo -u a tee b"], &["echo sudo", "apt install sudo"]),
        ("command = 'uv run pytest -x'", &["uv sync && uv run pytest -vx"], &["pytest -x", "uv run pytest"]),
        ("command = 'docker rm'", &["sudo docker rm a"], &["docker exec a rm b", "docker exec a sh -c 'rm b'"]),
        ("command = 'npx', rewrite = 'pnpm dlx'", &["npx tsc"], &["pnpm dlx tsc"]),
        ("command = 'rm -rf'", &["rm -f -R a", "/bin/rm --recursive --force a"], &["rm -r a", "rm -- -rf"]),
        (
            "command = 'kubectl delete -n prod*'",
            &["kubectl --namespace=prod-1 delete pod a"],
            &["kubectl delete -n dev a"],
        ),
        (
            "program = 'git', subcommand = 'push', args = 'main', unless-flags = '--dry-run'",
            &["git push origin main"],
            &["git push -n origin main", "git push origin topic"],
        ),
        ("program = 'ship', flags = '--prod', same-flags = [['-p', '--prod']]", &["./ship -vp"], &["ship -v"]),
        ("command = 'git commit', branch = 'ma*'", &["git commit"], &["git status"]),
        ("command = 'git commit', branch = ['**', '!main']", &[], &["git commit"]),
        (
            "path = 'db/migrations'",
            &["touch db/migrations/1.sql", "rm -r db"],
            &["cat db/migrations/1.sql", "rm -r out"],
        ),
        ("path = ['*.lock', '!x.lock']", &["echo > a/b.lock"], &["echo > x.lock", "rm -r out"]),
        ("path = '~/notes', access = 'read'", &["cat ~/notes/a"], &["cat notes/a"]),
        ("command = ['git', '!git status', '!git log']", &["git push"], &["git status -s", "git -C a log", "ls"]),
        ("program = 'git', subcommand = ['!status']", &["git push"], &["git status"]),
        ("program = ['*', '!ls']", &["cat a"], &["ls"]),
        ("command = 'git push', flags = ['-f', '!-u']", &["git push --force"], &["git push -uf", "git push"]),
        ("command = 'git push', args = '!topic-*'", &["git push origin main"], &["git push origin topic-1"]),
        ("kind = ['shell', '!read']", &["ls"], &[]),
        ("path = 'a', access = '!read'", &["rm a", "touch a"], &["cat a"]),
        ("command = 'aws ... delete-*'", &["aws --region a ec2 delete-vpc"], &["aws ec2 describe-vpcs"]),
        (
            r"program = 'curl', args-regex = ['^http:', '!//localhost\b']",
            &["curl -s http://example.com", "curl --url http://example.com"],
            &["curl https://example.com", "curl http://localhost/a"],
        ),
        (
            "program = 'psql', text = 'VACUUM'",
            &["psql -c 'VACUUM FULL'", "echo VACUUM | psql"],
            &["psql -c 'SELECT 1'"],
        ),
        (
            "command = 'make', env = 'STAGE=prod*'",
            &["STAGE=production make", "env STAGE=prod make"],
            &["STAGE=dev make"],
        ),
        ("effect = 'network'", &["curl example.com", "git fetch"], &["git status", "cat a"]),
        ("effect = ['write', '!network']", &["touch a"], &["curl -o a example.com", "cat a"]),
        ("command = 'git reset --hard'", &["Git reset --har", "fish -c 'git reset --hard'"], &["git reset --soft"]),
        ("command = 'npm install'", &["npm i a"], &["npm info install"]),
        ("content = 'TODO'", &["echo TODO > a.rs"], &["echo done > a.rs", "grep TODO a.rs"]),
    ];
    for (rule, denied, passed) in cases {
        let fixture = with_rules(&format!("{{ {rule} }}"));
        for command in *denied {
            fixture.shell(command).is("deny").because("[policy.rule-1]");
        }
        passed.iter().for_each(|command| fixture.shell(command).is_silent());
    }
}

#[test]
fn tools_agents_and_prompts_are_matched() {
    let fixture = with_rules(
        "{ tool = '^mcp__db__', agent = 'fixer$', verdict = 'ask' }, { prompt = '(?i)deploy', message = 'Not today.' }, \
         { path = 'src', content = 'dbg!', verdict = 'warn', message = 'Remove it.' }",
    );
    let call = payload::tool("mcp__db__query", json!({}));
    fixture.hook(&call).is_silent();
    fixture.hook(&with(call, json!({ "agent_id": "a", "agent_type": "plug:fixer" }))).is("ask");
    fixture.hook(&payload::prompt("Deploy it")).is("block").because("Not today.");
    fixture.hook(&payload::prompt("<task-notification>deploy")).is_silent();
    fixture.hook(&payload::write("src/a.rs", "dbg!(1)")).is("pass").tells_model("Remove it.");
    fixture.hook(&payload::write("a.rs", "dbg!(1)")).is_silent();
}

#[test]
fn an_allow_must_cover_the_whole_call() {
    let fixture =
        with_rules("{ command = ['git log', 'mkdir'], verdict = 'allow' }, { path = 'docs', verdict = 'allow' }");
    for command in ["git log -3", "cd src && git log 2>/dev/null", "mkdir a"] {
        fixture.shell(command).is("allow");
    }
    let others =
        ["git log; make", "git log > a", "sudo git log", "git -c core.pager=x log", "PAGER=x git log", "./git log"];
    for command in others.into_iter().chain(["git log $(make)", "make > docs/a", "git log; eval \"$X\""]) {
        fixture.shell(command).is_silent();
    }
    fixture.hook(&payload::write("docs/a.md", "")).is("allow");
    fixture.hook(&payload::write("a.md", "")).is_silent();
}

#[test]
fn an_allow_carries_only_the_writes_that_it_names() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("command = 'sed -n'", &["sed -n 1p a"], &["sed -n -i 1p README.md", "sed -ni 1p a", "sed -n 'w b' a"]),
        (
            "command = ['git diff', 'git log -w']",
            &["git diff --stat"],
            &["git diff --output=F", "git log -w --output F"],
        ),
        (
            "command = ['sort', 'uniq -i', 'find']",
            &["sort a | uniq -i"],
            &["sort -o b a", "uniq -i a b", "find . -delete"],
        ),
        (
            "command = ['git', 'eslint']",
            &["git status", "eslint ."],
            &["git checkout .", "git reset --hard", "eslint --fix"],
        ),
        ("command = ['mkdir', 'cargo fmt', 'rm']", &["mkdir -p a/b", "cargo fmt --all", "rm -f a"], &["mkdir a > b"]),
        ("command = ['sed -n', 'sed -i', 'eslint --fix']", &["sed -n --in-place 1p a", "eslint src --fix"], &[]),
        ("program = 'prettier', flags = '--write'", &["prettier --write a.js"], &[]),
        ("command = 'rsync'", &["rsync a b"], &["rsync --remove-source-files a b"]),
        ("command = 'git stash show'", &["git stash show -p"], &["git stash show -p --output=README.md"]),
        ("command = 'git apply --check'", &["git apply --check x.patch"], &["git apply --check --apply x.patch"]),
        ("command = 'uniq a b'", &["uniq a b"], &[]),
        ("command = 'sed', path = 'docs'", &["sed -i 1d docs/a"], &["sed -i 1d docs/a README.md"]),
    ];
    for (rule, allowed, others) in cases {
        let fixture = with_rules(&format!("{{ {rule}, verdict = 'allow' }}"));
        allowed.iter().for_each(|command| _ = fixture.shell(command).is("allow"));
        others.iter().for_each(|command| fixture.shell(command).is_silent());
    }
}

/// The limit on time is out of the way, so that only a count of steps can end a search.
fn with_unhurried_rules(rules: &str) -> Fixture {
    let fixture = Fixture::new();
    let table = format!("[guests.policy]\nlimits.time-ms = 15000\nsettings.rules = [{rules}]\n");
    fixture.user_config(&(no_default_guards() + &table));
    fixture
}

#[test]
fn a_long_line_is_searched_to_its_end() {
    let fixture = with_unhurried_rules(
        "{ content = '.*TODO.*', verdict = 'warn', message = 'Finish it.' }, { content = '(?i)(.*)*fixme' }",
    );
    let line = "word, é ".repeat(110_000);
    fixture.hook(&payload::write("a.js", &line)).is_silent();
    let answer = fixture.hook(&payload::write("a.js", &format!("{line}\nTODO")));
    assert!(!answer.is("pass").tells_model("Finish it.").context().contains("too long"));
}

#[test]
fn look_ahead_that_finds_nothing_denies_nothing() {
    let fixture = with_unhurried_rules("{ content = '(?=.*password)(?=.*admin)' }");
    let clean = ("x = foo(bar) + baz; ".repeat(5) + "\n").repeat(10_000) + "password\nadmin\n";
    fixture.hook(&payload::write("a.py", &clean)).is_silent();
    fixture.hook(&payload::write("a.py", &(clean + "admin = password"))).is("deny").because("This project's policy");
}

#[test]
fn a_regex_that_cannot_finish_is_named_and_gives_no_more_than_its_own_verdict() {
    let write = payload::write("a.txt", &format!("{}!", "a".repeat(60)));
    let slow = |verdict: &str| format!("{{ name = 'slow', content = '^(a|a?)+\\1$', verdict = '{verdict}' }}");
    let judge = |rules: String| with_unhurried_rules(&rules).hook(&write);
    judge(slow("warn") + ", { content = '(?<!a)b' }").is("pass").tells_model("policy.slow").tells_model("too long");
    judge(slow("warn") + ", { content = '(?<=a)!' }").is("deny").because("[policy.rule-2] This project's policy");
    judge(slow("ask")).is("ask").because("[policy.slow]").because("too long");
    judge(slow("deny")).is("deny").because("[policy.slow]").because("too long");
    judge(slow("allow")).is_silent();
}

#[test]
fn a_rewrite_keeps_data_intact_or_refuses() {
    let fixture = with_rules(
        "{ command = 'npm install', rewrite = 'pnpm add' }, { command = 'pytest', rewrite = 'uv run pytest' }, \
         { command = 'git push --force', rewrite = 'git push --force-with-lease' }, \
         { command = 'cargo test', rewrite = 'cargo test --locked' }",
    );
    for (command, expected) in [
        (
            "echo 'é; npm install' && npm install \"a b\" # npm install",
            "echo 'é; npm install' && pnpm add \"a b\" # npm install",
        ),
        ("echo npm install; A=1 sudo npm install 2>&1", "echo npm install; A=1 sudo pnpm add 2>&1"),
        ("git -C x push -f origin", "git -C x push --force-with-lease origin"),
        ("pytest -q && cargo test a", "uv run pytest -q && cargo test --locked a"),
        ("npm install; cat <<E\nnpm install\nE", "pnpm add; cat <<E\nnpm install\nE"),
    ] {
        let answer = fixture.shell(command);
        assert_eq!(answer.is("pass").json["hookSpecificOutput"]["updatedInput"]["command"], expected);
    }
    for command in ["bash -c 'npm install'", "cat <<E\nnpm install\nE\nnpm install", "git push -uf"] {
        fixture.shell(command).is("deny").because("cannot safely rewrite");
    }
    for command in ["uv run pytest", "cargo test --locked", "echo npm install"] {
        fixture.shell(command).is_silent();
    }
}

#[test]
fn rules_are_overridden_by_name_and_need_no_trust_to_tighten() {
    let fixture = Fixture::new();
    fixture.project_config(
        "[guests.policy]\noverride = { pushes = 'ask', rule-2 = 'pass' }\n\
         settings.rules = [{ name = 'pushes', command = 'git push' }, { command = 'make' }]",
    );
    assert_eq!(fixture.shell("git push").is("ask").message(), "");
    fixture.shell("make").is_silent();
}

#[test]
fn a_bad_rule_is_named() {
    for (rules, cause) in [
        ("{ comand = 'a' }", "unknown field `comand`"),
        ("{ message = 'a' }", "no condition"),
        ("{ command = 'a | b' }", "is not one command"),
        ("{ content = '(' }", "not a valid regex"),
        ("{ program = 'a', flags = 'force' }", "lacks its dashes"),
        ("{ command = 'a', verdict = 'rewrite' }", "need each other"),
        ("{ prompt = 'a', path = 'b' }", "`prompt` goes only with"),
        ("{ name = 'a', path = 'b' }, { name = 'a', path = 'c' }", "two rules are named `a`"),
    ] {
        with_rules(rules).shell("ls").because(cause);
    }
}

#[test]
fn a_when_pattern_does_not_backtrack() {
    let fixture = Fixture::new();
    fixture.user_config("[guests.policy]\nwhen.agents = '^(a|a?)+$'\nsettings.rules = [{ command = 'ls' }]");
    let by = |agent: String| with(payload::shell("ls"), json!({ "agent_id": "1", "agent_type": agent }));
    fixture.hook(&by("a".repeat(64))).is("deny").because("[policy.rule-1]");
    fixture.hook(&by("a".repeat(64) + "!")).is_silent();
}
