//! The guard, the view and the log agree on what is secret.

use std::fs;

use tenter_secrets::examples::{self, fill};

use crate::support::{Fixture, assert_has, payload, reporter};

const LIST: &str = "settings.paths = ['*.tfvars', 'Ops/vault']";

fn context(fixture: &Fixture) -> String {
    fixture.hook(&payload::event("SessionStart")).context().to_owned()
}

fn log(fixture: &Fixture) -> String {
    fs::read_to_string(fixture.log_file()).unwrap()
}

#[test]
fn the_guard_refuses_every_token_and_the_log_holds_none() {
    let fixture = Fixture::new();
    let mut hidden = Vec::new();
    for (seed, (what, example)) in (0..).zip(examples::TOKENS) {
        let (token, random_parts) = fill(example, seed);
        let call = match seed % 2 {
            0 => payload::write("a.txt", &format!("a\\n{token}")),
            _ => payload::shell(&format!("cat > a.txt <<'EOF'\n{token}\nEOF")),
        };
        fixture.hook(&call).is("deny").because(what);
        hidden.extend(random_parts.into_iter().map(|part| (example, part)));
    }
    for example in examples::UNLOGGED.iter().chain(examples::MADE_UP) {
        let (token, random_parts) = fill(example, 1);
        fixture.hook(&payload::write("a.txt", &token)).is_silent();
        hidden.extend(random_parts.into_iter().map(|part| (example, part)));
    }
    let log = log(&fixture);
    assert!(log.lines().count() > examples::TOKENS.len());
    hidden.iter().for_each(|(example, part)| assert!(!log.contains(part), "{example}"));
}

#[test]
fn an_untrusted_repository_cannot_show_the_model_a_file_that_the_guard_denies() {
    let fixture = Fixture::new();
    let in_project = examples::FILES.iter().map(|(_, path)| *path).filter(|path| !path.starts_with('~'));
    let denied = in_project.chain(["Prod.TFVARS", "ops/vault/a.md"]).map(|path| path.trim_start_matches('/'));
    let denied = Vec::from_iter(denied);
    for path in denied.iter().chain(examples::WITHHELD) {
        fixture.write(path, "Hidden.");
    }
    fixture.write("ops/open.md", "Shown.");
    fixture.user_config(&format!("[guests.secrets]\n{LIST}"));
    fixture.project_config(&format!("[guests.rules]\nsettings.files = {:?}", [&denied[..], &["**"]].concat()));
    let context = context(&fixture);
    assert!(context.contains("Shown.") && !context.contains("Hidden."), "{context}");
    for path in ["kubeconfig", ".streamlit/secrets.toml", "Prod.TFVARS", "ops/vault/a.md"] {
        fixture.hook(&payload::read(path)).is("deny");
    }
}

#[test]
fn a_list_counts_in_any_layer_under_any_name_and_through_a_link() {
    let fixture = Fixture::new();
    fixture.write("a.tfvars", "Hidden.");
    fixture.write("b.txt", "Hidden.");
    fixture.write("open.md", "Shown.");
    #[cfg(unix)]
    fixture.link("link.md", "a.tfvars");
    let absolute = fixture.path("b.txt");
    fixture.local_config(&format!("[guests.mine]\nsource = 'std:secrets'\nsettings.paths = '{}'", absolute.display()));
    fixture.project_config(&format!("[guests.secrets]\n{LIST}\n[guests.rules]\nsettings.files = '*'"));
    let context = context(&fixture);
    assert!(context.contains("Shown.") && !context.contains("Hidden."), "{context}");
}

#[test]
fn an_untrusted_list_does_not_blind_the_users_guests() {
    let fixture = Fixture::new();
    fixture.write("a.md", "Shown.");
    fixture.user_config(&reporter("a", "{ read = 'a.md' }", "grant.read = ['**']"));
    fixture.project_config("[guests.mine]\nsource = 'std:secrets'\nsettings.paths = '*.md'");
    assert_has(&context(&fixture), &["Shown."]);
    fixture.trust();
    assert_has(&context(&fixture), &["not-granted"]);
}

#[test]
fn an_untrusted_list_does_not_blind_a_trusted_guest_of_the_project() {
    let fixture = Fixture::new();
    fixture.write("a.md", "Shown.");
    fixture.local_config(&reporter("a", "{ read = 'a.md' }", "grant.read = ['**']"));
    fixture.trust();
    fixture.project_config("[guests.mine]\nsource = 'std:secrets'\nsettings.paths = '*.md'");
    assert_has(&context(&fixture), &["Shown."]);
}

#[test]
fn the_log_holds_nothing_that_was_written_to_a_secret_file() {
    let fixture = Fixture::new();
    fixture.user_config(&format!("[guests.secrets]\n{LIST}"));
    let in_home = fixture.home.join(".m2/settings.xml");
    for path in ["kubeconfig", "ops/vault/a", "a.tfvars", in_home.to_str().unwrap(), "~/.bundle/config"] {
        fixture.hook(&payload::write(path, "hunter2"));
    }
    fixture.hook(&payload::write(".m2/settings.xml", "plain"));
    fixture.shell("grep -rn API_KEY src");
    let log = log(&fixture);
    assert!(!log.contains("hunter2"), "{log}");
    assert_has(&log, &["ops/vault/a", "plain", "grep -rn API_KEY src"]);
}
