//! Tokens and passwords: where they come from, where they go, and what is said when that fails.

use serde_json::json;

use super::server::{LOGIN, Server, response};
use super::{refused, sha256, unique_guard};
use crate::support::Fixture;

/// A person, and a registry that holds a guest at the returned address.
fn published() -> (Fixture, Server, String) {
    let (fixture, server, guest) = (Fixture::new(), Server::start(), unique_guard());
    let digest = format!("sha256:{}", sha256(&guest));
    let manifest = json!({ "layers": [{ "mediaType": "application/wasm", "digest": digest }] });
    server.offer("/v2/far/manifests/latest", manifest.to_string());
    fixture.write("far.wasm", &guest);
    server.offer(&format!("/v2/far/blobs/{digest}"), guest);
    let address = format!("oci://{}/far", server.host);
    (fixture, server, address)
}

fn docker_config(fixture: &Fixture, content: &str) {
    fixture.write(fixture.home.join(".docker/config.json"), content);
}

fn log_in(fixture: &Fixture, server: &Server) {
    docker_config(fixture, &json!({ "auths": { &server.host: { "auth": LOGIN } } }).to_string());
}

#[test]
fn a_challenge_counts_from_any_request_with_its_own_scope() {
    let (fixture, server, address) = published();
    server.offer("/issue", r#"{"access_token":"fresh"}"#);
    let challenge = format!(
        "www-authenticate: Basic realm=\"a\", bearer realm=\"http://{}/issue\",service=\"s\",scope=\"a:b:c,d e\"",
        server.host
    );
    for (request, command) in [
        ("GET /v2/far/manifests", &["add", &address][..]),
        ("GET /v2/far/blobs", &["add", &address]),
        ("POST", &["push", "far.wasm", &address]),
        ("PUT /v2/far/manifests", &["push", "far.wasm", &address]),
    ] {
        server.answer_once(request, 401, &challenge);
        fixture.run(command).exits(0);
        let site = server.site();
        let at = site.requests.iter().rposition(|it| it.starts_with("GET /issue")).unwrap();
        assert_eq!(site.requests[at], "GET /issue?service=s&scope=a%3Ab%3Ac%2Cd&scope=e");
        assert!(site.requests[at + 1].starts_with(request), "{:?}", site.requests);
        assert_eq!(site.authorizations[at + 1], "Bearer fresh");
    }
}

#[test]
fn a_token_servers_failure_is_not_blamed_on_the_password() {
    let (fixture, server, address) = published();
    server.site().is_private = true;
    for (answer, cause) in [
        (response(500, "", b"hunter2"), "token server at 127.0.0.1 failed: it answered 500"),
        (response(200, "", b"<html>hunter2"), "token server at 127.0.0.1 failed: its answer holds no token"),
        (Vec::new(), "token server at 127.0.0.1 failed"),
    ] {
        server.site().once.push(("GET /token", answer));
        refused(&fixture, &["add", &address], cause);
    }
    log_in(&fixture, &server);
    server.answer_once("GET /v2/", 401, "www-authenticate: Bearer realm=\"http://tokens.invalid/\"");
    refused(&fixture, &["add", &address], "token server uses plain HTTP");
    server.answer_once("GET /token", 503, "retry-after: 0");
    fixture.run(&["add", &address]).exits(0);
    assert!(server.site().requests.contains(&"GET /token?scope=repository%3Afar%3Apull".into()));
}

#[test]
fn a_public_guest_needs_no_usable_credentials_and_a_private_one_names_the_fault() {
    let (fixture, server, address) = published();
    let cases = [
        (String::new(), "has no password for it"),
        ("\u{feff} \r\n".into(), "has no password for it"),
        ("{ hunter2".into(), "config.json cannot be used"),
        (json!({ "credsStore": "not-installed" }).to_string(), "helper that it names cannot be run"),
        (json!({ "auths": { &server.host: { "identitytoken": "hunter2" } } }).to_string(), "an identity token"),
    ];
    server.site().is_private = true;
    for (content, cause) in &cases {
        docker_config(&fixture, content);
        refused(&fixture, &["add", &address], cause);
    }
    server.site().is_private = false;
    for (content, _) in &cases {
        docker_config(&fixture, content);
        fixture.run(&["add", &address]).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_helper_that_fails_is_told_from_one_that_has_no_entry() {
    use std::os::unix::fs::symlink;

    use super::was_refused;
    use crate::support::Run;

    let (fixture, server, address) = published();
    server.site().is_private = true;
    docker_config(&fixture, r#"{"credsStore":"vault"}"#);
    // The helper is the shell, which takes its argument `get` for a script.
    symlink("/bin/sh", fixture.home.join("docker-credential-vault")).unwrap();
    let add = |script: &str| {
        fixture.write("get", format!("read -r host; {script}"));
        Run::of(fixture.command(&["add", &address]).env("PATH", &fixture.home), "")
    };
    was_refused(&fixture, &add("echo locked hunter2; exit 1"), "docker-credential-vault get` shows why");
    was_refused(&fixture, &add("echo hunter2"), "gave no valid answer");
    was_refused(&fixture, &add("echo credentials not found in native keychain; exit 1"), "has no password for it");
    add(r#"echo '{"Username":"ann","Secret":"hunter2"}'"#).exits(0);
}

#[test]
fn credentials_stay_with_the_registry() {
    let ((fixture, server, address), other) = (published(), Server::start());
    log_in(&fixture, &server);
    server.site().is_private = true;
    let elsewhere = format!("location: http://{}/x", other.host);

    server.answer_once("GET /v2/far/blobs", 307, &elsewhere);
    other.answer_once("GET /x", 401, &format!("www-authenticate: Bearer realm=\"http://{}/token\"", other.host));
    refused(&fixture, &["add", &address], "answered 401");
    server.answer_once("GET /token", 302, &elsewhere);
    refused(&fixture, &["add", &address], "token server");
    server.answer_once("POST", 202, &elsewhere);
    server.answer_once("PUT", 307, &elsewhere);
    fixture.run(&["push", "far.wasm", &address]).exits(0);
    assert_eq!(other.site().authorizations, ["", "", "", ""]);
}
