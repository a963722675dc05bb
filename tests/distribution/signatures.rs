//! Guests under a ceiling that names signers.

use std::fs;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::server::Server;
use super::signer::Signer;
use super::{DENIES, config, sha256, stored, unique_guard, was_refused};
use crate::support::{Fixture, Team, assert_has, payload};

const UNSIGNED: &str = "it is not signed";
const ALTERED: &str = "its signature does not verify";

fn demanding(signer: &Signer) -> Team {
    let team = Team::new("ceiling.signers = ['cosign.pub']");
    team.fixture.write(team.beside("cosign.pub"), signer.public_key());
    team
}

#[test]
fn push_carries_the_signature_and_the_labels_and_add_checks_them() {
    let (signer, server, guest, author) = (Signer::new(), Server::start(), unique_guard(), Fixture::new());
    let (team, address) = (demanding(&signer), format!("oci://{}/team/far:1", server.host));
    let (file, push) = (author.write("far/far.wasm", &guest), ["push", "far", &address]);
    assert_has(&author.run(&push).exits(0).stdout, &["with no signature"]);
    was_refused(&team.fixture, &team.run(&["add", &address]), UNSIGNED);
    for wrong in [Signer::new().sign(&guest), signer.sign("an earlier build")] {
        author.write("far/far.wasm.sig", wrong);
        author.run(&push).exits(0);
        was_refused(&team.fixture, &team.run(&["add", &address]), ALTERED);
    }
    assert!(!stored(&team.fixture, &guest).exists());

    signer.sign_beside(&file);
    author.write("far/package.json", r#"{ "license": "MIT" }"#);
    author.run(&[&push[..], &["--version", "1.2\x1b[2J", "--source", "https://example.com/far"]].concat()).exits(0);
    let manifest: Value = serde_json::from_slice(&server.site().files["/v2/team/far/manifests/1"]).unwrap();
    assert_eq!(manifest["annotations"]["org.opencontainers.image.licenses"], "MIT");
    let said = team.run(&["add", &address, "--set", DENIES]).exits(0).stdout.clone();
    assert_has(&said, &["version 1.2", "source https://example.com/far, licence MIT", "signature is verified"]);
    assert!(!said.contains('\x1b'));
    team.shell("ls").is("deny").because("from afar");

    // The pin finds the signature after the tag has moved on.
    author.write("far/far.wasm", unique_guard());
    author.run(&push).exits(0);
    let clone = team.colleague(Fixture::with_own_cache());
    clone.fixture.project_config(&config(&team.fixture));
    clone.run(&["fetch"]).exits(0);
    assert_has(&clone.run(&["list", "far"]).exits(0).stdout, &["from afar"]);
}

#[test]
fn a_refused_guest_never_runs_and_locks_nobody_out() {
    let (signer, server, guest) = (Signer::new(), Server::start(), unique_guard());
    let (team, address) = (demanding(&signer), server.offer("/far.wasm", guest.clone()));
    let table = format!("[guests.far]\nsource = '{address}'\nsha256 = '{}'\nsettings.{DENIES}", sha256(&guest));
    team.fixture.project_config(&table);
    team.run(&["trust", "--yes"]).exits(0);
    assert_has(&team.run(&["fetch"]).exits(1).stderr, &[UNSIGNED]);
    team.shell("ls").is_silent();
    team.hook(&payload::event("SessionStart")).tells_user("found no signature");

    // Fetching it without the managed file does not get it past the ceiling.
    team.fixture.run(&["fetch"]).exits(0);
    team.shell("ls").is_silent();

    let bundle = json!({ "messageSignature": { "signature": signer.sign(&guest) } });
    server.offer("/far.wasm.sigstore.json", bundle.to_string());
    server.offer("/far.wasm.sig", "<html>Not found</html>");
    team.run(&["fetch"]).exits(0);
    team.shell("ls").is("deny").because("from afar");

    fs::write(team.beside("cosign.pub"), Signer::new().public_key()).unwrap();
    team.shell("ls").is_silent();
    team.hook(&payload::event("SessionStart")).tells_user(ALTERED);
}

#[test]
fn a_guest_that_is_a_file_needs_a_signature_beside_it_however_that_was_saved() {
    let (signer, guest) = (Signer::new(), unique_guard());
    let team = demanding(&signer);
    let keys = format!("\u{feff}{}\n{}", Signer::new().public_key(), signer.public_key());
    team.fixture.write(team.beside("cosign.pub"), keys.replace('\n', "\r\n"));
    let file = team.fixture.write(team.fixture.home.join("far.wasm"), &guest);
    let add = ["add", file.to_str().unwrap(), "--set", DENIES];
    was_refused(&team.fixture, &team.run(&add), UNSIGNED);
    team.fixture.write(file.with_added_extension("bundle"), "{}");
    was_refused(&team.fixture, &team.run(&add), "holds no signature");

    let bundle = json!({ "base64Signature": signer.sign(&guest) });
    team.fixture.write(file.with_added_extension("bundle"), format!("\u{feff}{bundle}\r\n"));
    team.run(&add).exits(0);
    team.shell("ls").is("deny").because("from afar");
    team.shell("rm .tenter/guests/far.wasm.bundle").because("[tamper.");

    team.fixture.project_config(&format!("[guests.far]\nsource = 'guests/far.wasm'\nsettings.{DENIES}"));
    team.fixture.write(".tenter/guests/far.wasm", unique_guard());
    team.run(&["trust", "--yes"]).exits(0);
    team.shell("ls").is_silent();
    assert_has(&team.run(&["list", "far"]).exits(1).stdout, &[ALTERED]);
}

#[test]
fn a_signature_in_the_registry_counts_only_if_it_approves_of_this_very_manifest() {
    let (signer, server) = (Signer::new(), Server::start());
    let (team, address) = (demanding(&signer), format!("oci://{}/far:1", server.host));
    team.fixture.write("far.wasm", unique_guard());
    team.fixture.run(&["push", "far.wasm", &address]).exits(0);
    let subject = sha256(&server.site().files["/v2/far/manifests/1"]);
    let put = |kind: &str, body: String| {
        server.offer(&format!("/v2/far/{kind}/sha256:{}", sha256(&body)), body.clone());
        format!("sha256:{}", sha256(&body))
    };
    let attach = |about: &str, predicate: &str| {
        let statement =
            json!({ "subject": [{ "digest": { "sha256": about } }], "predicateType": predicate }).to_string();
        let signature = signer.sign(format!("DSSEv1 28 application/vnd.in-toto+json {} {statement}", statement.len()));
        let envelope = json!({ "payload": BASE64_STANDARD.encode(statement), "signatures": [{ "sig": signature }] });
        let bundle = put("blobs", json!({ "dsseEnvelope": envelope }).to_string());
        let layer = json!({ "mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json", "digest": bundle });
        let referrer = json!({ "mediaType": "", "digest": put("manifests", json!({ "layers": [layer] }).to_string()) });
        server.offer(&format!("/v2/far/referrers/sha256:{subject}"), json!({ "manifests": [referrer] }).to_string());
    };
    let signing = "https://sigstore.dev/cosign/sign/v1";
    for (about, predicate) in [(&sha256("another"), signing), (&subject, "https://example.com/scan-result")] {
        attach(about, predicate);
        was_refused(&team.fixture, &team.run(&["add", &address]), ALTERED);
    }
    attach(&subject, signing);
    team.run(&["add", &address]).exits(0);
}

#[test]
fn a_forbidden_place_is_not_contacted() {
    let (server, team) = (Server::start(), Team::new("ceiling.sources = ['oci://corp.example/*']"));
    let address = server.offer("/far.wasm", unique_guard());
    was_refused(&team.fixture, &team.run(&["add", &address]), "does not permit");
    team.fixture.project_config(&format!("[guests.far]\nsource = '{address}'\nsha256 = '{}'", sha256("")));
    assert_has(&team.run(&["fetch"]).exits(1).stderr, &["does not permit"]);
    team.shell("ls").is_silent();
    assert!(server.site().requests.is_empty());
}

#[test]
fn a_withdrawn_key_stops_a_clones_guest_although_it_also_signed_a_managed_one() {
    let (old, new, server, guest) = (Signer::new(), Signer::new(), Server::start(), unique_guard());
    let address = server.offer("/far.wasm", guest.clone());
    server.offer("/far.wasm.sig", old.sign(&guest));
    let table = format!("[guests.far]\nsource = '{address}'\nsha256 = '{}'\n", sha256(&guest));
    let team = Team::new(&format!("ceiling.signers = ['old.pub', 'new.pub']\n{table}"));
    team.fixture.write(team.beside("old.pub"), old.public_key());
    team.fixture.write(team.beside("new.pub"), new.public_key());
    team.fixture.project_config(&format!("{table}settings.{DENIES}"));
    team.run(&["fetch"]).exits(0);
    fs::remove_file(team.beside("new.pub")).unwrap();
    team.shell("ls").is("deny").because("from afar");

    team.fixture.write(team.beside("new.pub"), new.public_key());
    team.update(&format!("ceiling.signers = ['new.pub']\n{table}"));
    team.shell("ls").is_silent();
}
