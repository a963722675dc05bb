//! A trusted clone, and the user's own file, stay under the ceiling.

use super::levels;
use crate::support::{Team, assert_has, guard, payload};

fn trusting(managed: &str, project: &str) -> Team {
    let team = Team::new(managed);
    team.fixture.project_config(project);
    team.run(&["trust", "--yes"]).exits(0);
    team
}

#[test]
fn no_lower_layer_approves_or_rewrites_and_the_managed_one_still_does() {
    let allows = guard("lax", "{ kind = 'allow' }", "grant.approve = true");
    let by_override = guard("lax", "{ kind = 'ask' }", "grant.approve = true\noverride.puppet = 'allow'");
    let rewrites = guard("lax", "{ kind = 'rewrite', command = 'pwd' }", "grant.rewrite = true");
    for (table, power) in [(&allows, "approve"), (&by_override, "approve"), (&rewrites, "rewrite")] {
        let team = trusting("", table);
        let uncapped = team.shell("ls").json;
        assert_ne!(uncapped, serde_json::json!({}));

        team.update(&format!("ceiling.forbid = '{power}'"));
        team.fixture.user_config(table);
        team.fixture.local_config(&format!("# Mine.\n{table}"));
        assert_has(&team.run(&["trust", "--yes"]).exits(0).stdout, &["managed ceiling forbids"]);
        team.shell("ls").is_silent();
        team.hook(&payload::event("SessionStart")).tells_user(&format!("lax does not get `grant.{power}`"));
        assert_eq!(levels(&team, "over-ceiling"), ["note"; 3]);
        assert!(levels(&team, "untrusted-project").is_empty());
        assert_has(&team.run(&["list"]).exits(0).stdout, &["managed ceiling forbids", "forbid = ["]);

        team.update(&format!("ceiling.forbid = '{power}'\n{table}"));
        assert_eq!(team.shell("ls").json, uncapped);
    }
}

#[test]
fn add_refuses_what_the_ceiling_would_take_away() {
    let team = Team::new("ceiling.forbid = ['approve']");
    assert_has(&team.run(&["add", "auto-approve"]).exits(2).stderr, &["managed ceiling forbids"]);
    assert!(!team.fixture.path(".tenter").exists());
    team.fixture.install("guard-puppet", "own.wasm");
    let offered = team.run(&["add", "./own.wasm", "--set", "wants=['approve', 'rewrite']", "--yes"]);
    assert_has(&offered.exits(0).stdout, &["does not get `grant.approve`", "may REWRITE"]);
    assert!(!team.fixture.text(".tenter/config.toml").contains("approve = true"));
    team.run(&["add", "auto-approve", "--scope", "managed"]).exits(0);
}

#[cfg(unix)]
#[test]
fn forbidden_actions_do_not_run_and_a_script_loses_its_grant() {
    let action = |name: &str, more: &str| {
        format!("[actions.{name}]\nwhen.events = ['prompt']\nrun = ['/bin/sh', '-c', ': > {name}']\n{more}\n")
    };
    for (power, is_confined_kept) in [("actions", false), ("unconfined-actions", true)] {
        let managed = format!("ceiling.forbid = ['{power}']\n{}", action("managed", ""));
        let team = trusting(&managed, &(action("free", "") + &action("confined", "confine = true")));
        team.fixture.user_config(&action("own", ""));
        team.hook(&payload::prompt("go"));
        assert_eq!(["managed", "free", "own"].map(|name| team.fixture.path(name).exists()), [true, false, false]);
        assert_eq!(team.run(&["list", "confined"]).code == Some(0), is_confined_kept);
        team.hook(&payload::event("SessionStart")).tells_user("actions.free").tells_user("managed ceiling");
    }

    let answer = r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}"#;
    let script = format!(
        "[actions.lax]\nwhen.events = ['pre-tool']\nprotocol = 'claude'\ngrant.approve = true\nrun = ['/bin/echo', '{answer}']"
    );
    let team = trusting("", &script);
    team.shell("ls").is("allow");
    team.update("ceiling.forbid = ['approve']");
    team.shell("ls").is_silent();
}

#[test]
fn a_pause_is_refused_has_no_effect_and_is_never_offered() {
    let team = Team::new("");
    team.run(&["pause"]).exits(0);
    team.shell("cat .env").is_silent();
    team.update("ceiling.forbid = ['pause']");
    team.shell("cat .env").is("deny");
    assert_has(&team.run(&["pause"]).exits(2).stderr, &["forbids pausing"]);
    for broken in ["broken", "[guests.gone]\nsource = 'gone.wasm'"] {
        team.fixture.user_config(broken);
        assert!(!team.shell("touch a").because("tenter doctor").reason().contains("pause"));
    }
}

#[test]
fn a_guest_from_another_place_is_left_out_and_takes_no_default_guard_with_it() {
    let team = trusting("ceiling.sources = ['oci://corp.example/*']", &guard("secrets", "{ message = 'mine' }", ""));
    team.shell("ls").is_silent();
    team.shell("cat .env").is("deny").because("secrets.env-file");
    team.hook(&payload::event("SessionStart")).tells_user("does not permit a guest from");
    assert_eq!(levels(&team, "over-ceiling"), ["note"]);
    let outside = team.fixture.install("guard-puppet", team.fixture.home.join("permitted/far.wasm"));
    let add = ["add", outside.to_str().unwrap(), "--set", "guard.say=[{message='from afar'}]"];
    assert_has(&team.run(&add).exits(2).stderr, &["oci://corp.example/*"]);

    let permitted = format!("ceiling.sources = '{}'", outside.with_file_name("*").display());
    team.update(&permitted);
    team.run(&add).exits(0);
    team.shell("ls").is("deny").because("from afar");
    // Each managed file's list holds by itself.
    team.fixture.write(team.beside("config.d/stricter.toml"), "ceiling.sources = []");
    team.shell("ls").is_silent();
}

#[test]
fn only_a_managed_file_has_a_ceiling_or_includes() {
    let team = Team::new("ceiling.forbid = ['pause']");
    let include = format!("includes.a = {{ source = 'oci://localhost/a', sha256 = '{}' }}", "0".repeat(64));
    for table in ["ceiling.forbid = []", &include] {
        team.fixture.user_config(table);
        assert_has(&team.run(&["list"]).exits(1).stdout, &["only for a managed file"]);
        team.run(&["pause"]).exits(2);
    }
}

#[cfg(unix)]
#[test]
fn a_permitted_folder_may_be_a_link_and_no_link_leads_out_of_it() {
    let team = Team::new("");
    let (real, link) = (team.fixture.home.join("real"), team.fixture.home.join("guests"));
    team.fixture.install("guard-puppet", real.join("far.wasm"));
    team.fixture.link(&link, &real);
    team.fixture.link(real.join("out.wasm"), team.fixture.install("guard-puppet", "own.wasm"));
    team.update(&format!("ceiling.sources = '{}/*'", link.display()));
    team.run(&["add", link.join("far.wasm").to_str().unwrap()]).exits(0);
    assert_has(&team.run(&["add", link.join("out.wasm").to_str().unwrap()]).exits(2).stderr, &["project/own.wasm"]);
}
