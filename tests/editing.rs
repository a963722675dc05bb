//! `init`, `add`, `remove`, `override`, `list` and `completions`.

use std::fs;

use crate::support::{Fixture, assert_has, payload, puppet};

const FORCE_PUSH: &str = "git push --force";

fn config(fixture: &Fixture) -> String {
    fixture.text(".tenter/config.toml")
}

#[test]
fn init_starts_a_project_and_never_overwrites_one() {
    let fixture = Fixture::new();
    fixture.run(&["init"]).exits(0);
    assert_eq!(fixture.text(".tenter/.gitignore"), "config.local.toml\n");
    fixture.shell("ls").is_silent();
    fixture.shell(FORCE_PUSH).is("ask");

    fixture.project_config("# mine\n");
    assert_has(&fixture.run(&["init"]).exits(0).stdout, &["already exists"]);
    assert_eq!(config(&fixture), "# mine\n");
}

#[test]
fn what_a_person_writes_through_tenter_needs_no_trust() {
    let fixture = Fixture::new();
    fixture.run(&["init"]).exits(0);
    fixture.run(&["override", "careful.force-push", "pass"]).exits(0);
    fixture.run(&["add", "freeze", "--set", "boundary=src/api"]).exits(0);
    fixture.shell(FORCE_PUSH).is_silent();
    fixture.shell("touch README.md").is("deny");
    let tables = "format = 1\n\n[guests.careful]\noverride.force-push = \"pass\"\n\n[guests.freeze]\nsettings.boundary = \"src/api\"\n";
    assert!(config(&fixture).ends_with(tables), "{}", config(&fixture));

    fixture.run(&["override", "careful.force-push", "default"]).exits(0);
    fixture.shell(FORCE_PUSH).is("ask");
    fixture.run(&["remove", "careful"]).exits(0);
    fixture.shell(FORCE_PUSH).is_silent();
    fixture.run(&["add", "careful"]).exits(0);
    fixture.shell(FORCE_PUSH).is("ask");
}

#[test]
fn an_edit_does_not_trust_the_rest_of_a_strangers_file() {
    let fixture = Fixture::new();
    fixture.project_config("[guests.secrets]\nenabled = false\n");
    assert_has(&fixture.run(&["override", "careful.force-push", "pass"]).exits(0).stdout, &["not trusted"]);
    fixture.shell(FORCE_PUSH).is("pass");
    fixture.hook(&payload::read(".env")).is("deny");

    // Nor the rest of a stranger's table.
    fixture.run(&["override", "secrets.env-file", "ask"]).exits(0);
    fixture.hook(&payload::read(".env")).is("deny");

    // And a later change to the person's own table ends its trust.
    fixture.project_config(&config(&fixture).replace("force-push", "stash-drop"));
    fixture.shell("git stash drop").is("ask");
}

#[test]
fn edits_keep_comments_line_endings_and_every_style_of_table() {
    let styles = [
        "# top\n[guests.careful] # why\n# above\noverride = { stash-drop = \"deny\" } # beside\n# end\n",
        "# top\nguests.careful.override.stash-drop = \"deny\" # beside\n# end\n",
        "# top\nguests = { careful = { override = { stash-drop = \"deny\" } } } # beside\n# end\n",
        "# top\n[guests.careful.override]\nstash-drop = \"deny\" # beside\n\n[shell]\n# end\n",
        "\u{feff}# top\r\n[guests.careful]\r\noverride.stash-drop = \"deny\" # beside\r\n# end\r\n",
    ];
    for before in styles {
        let fixture = Fixture::new();
        fixture.project_config(before);
        fixture.run(&["override", "careful.force-push", "pass"]).exits(0);
        fixture.run(&["add", "freeze", "--set", r#"boundary=["src", "dócs 2"]"#]).exits(0);
        let after = config(&fixture);
        assert_has(&after, &["# top", "# beside", "# end"]);
        assert_eq!(after.starts_with('\u{feff}'), before.starts_with('\u{feff}'));
        assert_eq!(after.matches("\r\n").count(), if before.contains('\r') { after.lines().count() } else { 0 });
        fixture.shell(FORCE_PUSH).is("pass");
        fixture.shell("git stash drop").is("deny");
        fixture.shell("touch 'dócs 2/a'").is("pass");
        fixture.shell("touch b").is("deny");
    }
}

#[test]
fn a_mistake_is_named_and_changes_nothing() {
    let fixture = Fixture::new();
    fixture.run(&["init"]).exits(0);
    fixture.write("notes.wasm", "not a component");
    fixture.install("puppet", "careful.wasm");
    let before = config(&fixture);
    let mistakes: [(&[&str], &str); 10] = [
        (&["add", "freez"], "did you mean `freeze`"),
        (&["add", "freeze", "--set", "boundry=src"], "boundry"),
        (&["add", "freeze", "--set", "boundary=[src]"], "not valid TOML"),
        (&["add", "freeze", "--set", "on-error=denny"], "did you mean `deny`"),
        (&["add", "absent.wasm"], "is missing"),
        (&["add", "notes.wasm"], "not a WebAssembly file"),
        (&["add", "careful.wasm"], "--name"),
        (&["override", "careful.forcepush", "pass"], "did you mean `force-push`"),
        (&["override", "careful.force-push", "maybe"], "not one of"),
        (&["remove", "nobody"], "no guest named"),
    ];
    for (args, cause) in mistakes {
        assert_has(&fixture.run(args).exits(2).stderr, &[cause]);
        assert_eq!(config(&fixture), before, "{args:?}");
    }
    fixture.project_config("[guests.careful\n");
    assert_has(&fixture.run(&["add", "freeze"]).exits(2).stderr, &["config.toml:1"]);
}

#[test]
fn a_component_from_elsewhere_is_copied_pinned_and_granted_only_its_reads() {
    let fixture = Fixture::new();
    let file = fixture.install("guard-puppet", fixture.home.join("My guard.wasm"));
    let asks = ["--set", "reads=['LICENSE']", "--set", "wants=['approve']", "--set", "guard.say=[{kind='allow'}]"];
    let add = [&["add", file.to_str().unwrap()], &asks[..]].concat();
    assert_has(&fixture.run(&add).exits(0).stdout, &["reads LICENSE", "NOT granted"]);
    let expected = [
        "[guests.My-guard]",
        "source = \"guests/My-guard.wasm\"",
        "sha256 = ",
        "roles = [\"guard\"]",
        "grant.read = [\"LICENSE\"]",
    ];
    assert_has(&config(&fixture), &expected);
    fixture.shell("ls").is("pass");

    fixture.run(&[&add[..], &["--yes"]].concat()).exits(0);
    fs::remove_file(file).unwrap();
    fixture.shell("ls").is("allow");
}

#[test]
fn a_component_in_the_project_stays_where_it_is_and_its_absence_follows_its_role() {
    let fixture = Fixture::new();
    let file = fixture.install("injector-puppet", "tools/hello.wasm");
    fixture.run(&["add", "tools/hello.wasm"]).exits(0);
    assert_has(&config(&fixture), &["source = \"../tools/hello.wasm\""]);
    fs::remove_file(file).unwrap();
    fixture.shell("ls").is("pass");
}

#[test]
fn remove_takes_the_table_and_leaves_the_comments() {
    let fixture = Fixture::new();
    fixture.project_config(&format!(
        "# About this file.\n{}\n[guests.careful]\n",
        puppet("a", "settings.guard.say = [{}]")
    ));
    fixture.shell("ls").is("deny");
    fixture.run(&["remove", "a"]).exits(0);
    assert_eq!(config(&fixture), "# About this file.\n\n[guests.careful]\n");
    fixture.shell("ls").is_silent();
}

#[test]
fn an_override_is_refused_when_a_higher_layer_would_still_object() {
    let fixture = Fixture::new();
    fixture.user_config("[guests.careful]\n");
    let run = fixture.run(&["override", "careful.force-push", "pass", "--scope", "local"]);
    assert_has(&run.exits(2).stderr, &["no effect", "user"]);
    fixture.shell(FORCE_PUSH).is("ask");
}

#[test]
fn list_says_where_each_guest_comes_from() {
    let fixture = Fixture::new();
    fixture.user_config("\n[guests.careful]\noverride.force-push = 'deny'\n[guests.tamper]\nenabled = false\n");
    fixture.project_config(&puppet("a", "grant = { read = ['src/**'], rewrite = true }"));
    let shown = [
        "careful  (user, ",
        "config.toml:2",
        "force-push = deny",
        "secrets  (default)",
        "switched off",
        "not trusted",
        "reads src/**",
    ];
    assert_has(&fixture.run(&["list"]).exits(0).stdout, &shown);
    assert_has(&fixture.run(&["list", "careful"]).exits(0).stdout, &["rule stash-drop: "]);

    let listed = fixture.run(&["list", "--json", "a"]).json();
    assert_eq!(
        (&listed["guests"][0]["layer"], &listed["guests"][0]["grant"]["rewrite"]),
        (&"project".into(), &false.into())
    );
    fixture.local_config("nonsense = 1");
    assert_has(&fixture.run(&["list"]).exits(1).stdout, &["config.local.toml:1"]);
}

#[test]
fn completions_cover_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(&Fixture::new().run(&["completions", shell]).exits(0).stdout, &["override", "approve"]);
    }
}
