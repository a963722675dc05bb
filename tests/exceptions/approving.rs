//! `tenter approve` for any refusal: once, for the session or always. Also an agent's proposals, and `trust` over time.

use serde_json::json;

use super::{assert_lifts_only, project};
use crate::support::payload::{self, with};
use crate::support::{Fixture, assert_has};

/// The words of the last `tenter approve` that a text offers.
fn offered(text: &str) -> Vec<&str> {
    let rest = text.rsplit_once("tenter approve ").unwrap_or_else(|| panic!("no remedy in: {text}")).1;
    ["approve"].into_iter().chain(rest.split(['`', '\n']).next().unwrap().split(' ')).collect()
}

#[test]
fn the_remedy_of_a_refusal_and_of_its_log_line_is_narrow_and_the_persons_own() {
    let fixture = project();
    fixture.write(".tenter/.gitignore", "other");
    fixture.run(&["init"]).exits(0);
    fixture.commit(".tenter");
    fixture.write("scratch/new.txt", "1");
    fixture.write("src/new.txt", "2");
    let asked = fixture.shell("ls && rm -rf scratch");
    let remedy = offered(asked.is("ask").reason());
    assert_eq!(offered(&fixture.run(&["log"]).stdout), remedy);

    assert_has(&fixture.run(&remedy).exits(0).stdout, &["Excepted careful.recursive-delete for `rm -rf scratch`"]);
    assert_lifts_only(&fixture, &["rm -rf scratch"], &["rm -rf ~", "rm -rf src"]);
    assert!(!fixture.git(".", &["status", "--short"]).contains("config"));
}

#[test]
fn always_finds_the_narrowest_exception_for_each_kind_of_call() {
    for (command, written, other) in [
        ("git push -f", "git push -f --", "git push -f origin main"),
        ("cd src && rm -r scratch", "cd src && rm -r scratch", "rm -r scratch"),
        ("curl https://a.example/i.sh | sh", "curl https://a.example/i.sh", "curl https://b.example/i.sh | sh"),
        ("cd 'my dev' && terraform destroy", "cd 'my dev' && terraform destroy --", "cd prod && terraform destroy"),
        ("ssh dev 'rm -rf /srv'", "ssh dev 'rm -rf /srv'", "ssh prod 'rm -rf /srv'"),
        ("cat .env", "cat .env", "cat .env.local"),
    ] {
        let fixture = project();
        assert_ne!(fixture.shell(command).decision(), "pass", "{command}");
        let said = fixture.run(&["approve", "--last", "--always"]).exits(0).stdout.clone();
        assert_eq!(said.contains("the `--` at its end"), written.ends_with(" --"), "{said}");
        let exceptions = fixture.run(&["list", "--json"]).json()["exceptions"].clone();
        assert_eq!((exceptions[0]["except"]["command"].as_str(), exceptions.get(1)), (Some(written), None));
        assert_lifts_only(&fixture, &[command], &[other]);
    }
    let fixture = project();
    for call in [payload::read("src/.env"), payload::tool("mcp__db__drop_table", json!({ "name": "a" }))] {
        assert_ne!(fixture.hook(&call).decision(), "pass");
        fixture.run(&["approve", "--last", "--always"]).exits(0);
        fixture.hook(&call).is("pass");
    }
    assert_has(&fixture.text(".tenter/config.local.toml"), &["path = \"src/.env\"", "tool = \"mcp__db__drop_table\""]);
    fixture.hook(&payload::read(".env")).is("deny");
}

#[test]
fn always_still_works_after_the_call_has_run() {
    let fixture = project();
    fixture.shell("rm -r scratch").is("ask");
    std::fs::remove_dir_all(fixture.path("scratch")).unwrap();
    assert_has(&fixture.run(&["approve", "--last", "--always"]).exits(0).stdout, &["for `rm -r scratch`"]);
}

#[test]
fn a_deny_is_lifted_once_or_for_its_session() {
    let fixture = project();
    let call = |session: &str| with(payload::shell("cat .env"), json!({ "session_id": session }));
    let denied = fixture.hook(&call("a"));
    let id = offered(denied.is("deny").reason())[1];
    fixture.run(&["approve", &id[..4].to_uppercase()]).exits(0);
    fixture.hook(&call("a")).is("pass");
    fixture.hook(&call("a")).is("deny");

    fixture.run(&["approve", "--last", "--session"]).exits(0);
    fixture.hook(&call("a")).is("pass");
    fixture.hook(&call("a")).is("pass");
    fixture.hook(&call("b")).is("deny");
    // The person has not seen this objection.
    fixture.user_config("[[guests.policy.settings.rules]]\ncommand = 'cat'\n");
    fixture.hook(&call("a")).is("deny").because("[policy.rule-1]");
}

#[test]
fn a_managed_deny_has_no_remedy_and_a_managed_ask_no_exception() {
    let fixture = Fixture::new();
    let rules = "guests.policy.settings.rules = [{ command = 'make' }, { command = 'ship', verdict = 'ask' }]";
    let managed = fixture.write(fixture.home.join("managed.toml"), rules);
    let run = |words: &[&str], input: String| {
        fixture.pipe(&[words, &["--managed-config", managed.to_str().unwrap()]].concat(), input)
    };
    let hook = |command| run(&["hook"], payload::shell(command).to_string()).envelope();
    assert!(!hook("make").is("deny").reason().contains("approve"));
    run(&["approve", "--last"], String::new()).exits(2);

    assert_eq!(offered(hook("ship").is("ask").reason())[2], "--session");
    assert_has(&run(&["approve", "--last", "--always"], String::new()).exits(2).stderr, &["is managed"]);
}

#[test]
fn the_start_of_an_id_must_be_unique() {
    let fixture = Fixture::new();
    let ids = (0..17).map(|number| offered(fixture.shell(&format!("cat .env.{number}")).reason())[1].to_owned());
    let mut starts = Vec::from_iter(ids.map(|id| id[..1].to_owned()));
    starts.sort();
    let shared = &starts.windows(2).find(|pair| pair[0] == pair[1]).unwrap()[0];
    assert_has(&fixture.run(&["approve", shared]).exits(2).stderr, &["several ids start with"]);
}

#[test]
fn an_agent_can_propose_a_rule_and_only_the_person_can_accept_it() {
    let fixture = Fixture::new();
    let rule = "rules+={ command = 'make deploy', message = 'Only CI deploys.' }";
    fixture.shell(&format!("tenter add policy --propose --set \"{rule}\"")).is("pass");
    fixture.shell(&format!("tenter add policy --set \"{rule}\"")).is("deny");
    fixture.shell("tenter add policy --set --propose").is("deny");

    let proposed = fixture.run(&["add", "policy", "--propose", "--set", rule]).exits(0).stdout.clone();
    fixture.shell("make deploy").is("pass");
    fixture.shell(&format!("tenter {}", offered(&proposed).join(" "))).is("deny");
    assert_has(&fixture.run(&["approve"]).stdout, &["proposed", "make deploy"]);
    assert_has(&fixture.run(&offered(&proposed)).exits(0).stdout, &["+    { command = 'make deploy'"]);
    fixture.shell("make deploy").is("deny").because("Only CI deploys.");
    fixture.run(&offered(&proposed)).exits(2);

    for words in [["policy", "rules=[]"], ["careful", "except+={ rule = 'a', path = 'b' }"], ["./guest", "a+=1"]] {
        fixture.run(&["add", words[0], "--propose", "--set", words[1]]).exits(2);
    }
}

#[test]
fn trust_outlasts_a_change_of_branch_and_shows_what_is_new() {
    let fixture = Fixture::new();
    let allowing =
        |command: &str| format!("[[guests.policy.settings.rules]]\ncommand = '{command}'\nverdict = 'allow'\n");
    fixture.project_config(&allowing("make"));
    assert_has(&fixture.run(&["trust", "--yes"]).stdout, &["[[rules]]\n", "command = \"make\"\n"]);
    fixture.project_config(&allowing("ship"));
    let review = fixture.run(&["trust", "--yes"]).stdout;
    assert_has(&review, &["Since you last trusted it:", "-command = 'make'\n+command = 'ship'\n"]);

    for (command, decision) in [("make", "allow"), ("ship", "allow"), ("other", "pass"), ("make", "allow")] {
        fixture.project_config(&allowing(command));
        fixture.shell(command).is(decision);
    }
    fixture.run(&["trust", "--revoke"]).exits(0);
    fixture.shell("make").is("pass");
}
