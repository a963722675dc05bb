//! Guests in an OCI registry.

use std::fs;

use serde_json::{Value, json};

use super::server::{LOGIN, Server, response};
use super::{DENIES, config, refused, sha256, stored, unique_guard};
use crate::support::{Fixture, assert_has};

#[test]
fn a_push_has_the_standard_layout_and_is_found_by_tag_by_digest_and_after_its_tag_moves() {
    let (author, server, guest) = (Fixture::new(), Server::start(), unique_guard());
    author.write("far/far.wasm", &guest);
    let tagged = format!("oci://{}/team/far:1.0", server.host);
    let said = author.run(&["push", "far", &tagged]).exits(0).stdout.clone();

    let read = |path: &str| -> Value {
        serde_json::from_slice(&server.site().files[&format!("/v2/team/far/{path}")]).unwrap()
    };
    let (manifest, digest) = (read("manifests/1.0"), format!("sha256:{}", sha256(&guest)));
    assert_eq!(manifest["config"]["mediaType"], "application/vnd.wasm.config.v0+json");
    let title = json!({ "org.opencontainers.image.title": "far.wasm" });
    let layer = json!({ "mediaType": "application/wasm", "digest": digest, "size": guest.len(), "annotations": title });
    assert_eq!(manifest["layers"], json!([layer]));
    let about = read(&format!("blobs/{}", manifest["config"]["digest"].as_str().unwrap()));
    assert_eq!(json!([about["architecture"], about["os"], about["layerDigests"]]), json!(["wasm", "wasip2", [digest]]));
    assert_has(&about["component"]["exports"].to_string(), &["tenter:hook/guard@0.1."]);

    let user = Fixture::new();
    for address in [said.split_whitespace().last().unwrap(), &tagged] {
        user.run(&["add", address, "--set", DENIES]).exits(0);
        assert_has(&config(&user), &["[guests.far]", address, &sha256(&guest)]);
    }

    server.offer("/v2/team/far/manifests/1.0", "moved");
    let clone = Fixture::new();
    clone.project_config(&config(&user));
    fs::remove_file(stored(&clone, &guest)).unwrap();
    clone.run(&["fetch"]).exits(0);
    clone.shell("ls").is("deny").because("from afar");
}

#[test]
fn dockers_credentials_are_used_and_never_shown() {
    let (fixture, server) = (Fixture::new(), Server::start());
    server.site().is_private = true;
    fixture.install("guard-puppet", "far.wasm");
    let address = format!("oci://{}/far", server.host);
    let saved = |auth: &str| format!("\u{feff}{}\r\n", json!({ "auths": { &server.host: { "auth": auth } } }));
    let file = fixture.home.join(".docker/config.json");
    for (content, cause) in [
        ("{}".into(), "has no password for it"),
        (saved("YW5uOmh1bnRlcjM="), "refused the credentials"),
        ("{ hunter2".into(), "config.json"),
    ] {
        fixture.write(&file, content);
        refused(&fixture, &["push", "far.wasm", &address], cause);
        refused(&fixture, &["add", &address], cause);
    }
    fixture.write(&file, saved(LOGIN));
    fixture.run(&["push", "far.wasm", &address]).exits(0);
    fixture.run(&["add", &address]).exits(0);
    assert!(!config(&fixture).contains(LOGIN) && !config(&fixture).contains("hunter2"));
}

#[test]
fn what_is_no_guest_or_not_what_was_named_is_refused() {
    let (fixture, server, digest) = (Fixture::new(), Server::start(), format!("sha256:{}", sha256(b"real")));
    let manifest = |media_type: &str| {
        let part = json!({ "mediaType": media_type, "digest": digest, "size": 4 });
        json!({ "schemaVersion": 2, "config": part, "layers": [part] }).to_string()
    };
    server.offer(&format!("/v2/a/blobs/{digest}"), "fake");
    server.offer(&format!("/v2/a/manifests/{digest}"), manifest("application/wasm"));
    server.offer("/v2/a/manifests/swapped", manifest("application/wasm"));
    server.offer("/v2/a/manifests/image", manifest("application/vnd.oci.image.layer.v1.tar"));
    server.offer("/v2/a/manifests/huge", vec![b' '; 5 << 20]);
    let address = |name: &str| format!("oci://{}/{name}", server.host);
    for (name, cause) in [
        ("a:swapped", "does not match the sha256"),
        (&format!("a@{digest}"), "does not match the digest in the address"),
        ("a:image", "not a Wasm artifact"),
        ("a:huge", "limit of 4 MB"),
        ("a:absent", "has no a/manifests/absent"),
        ("Upper:1", "lower-case"),
    ] {
        refused(&fixture, &["add", &address(name)], cause);
    }
    fixture.write("notes.txt", "private");
    refused(&fixture, &["push", "notes.txt", &address("a:1")], "not a WebAssembly file");
    assert!(server.site().requests.iter().all(|request| request.starts_with("GET ")));
}

#[test]
fn an_upload_goes_wherever_its_location_says_and_outlasts_a_busy_registry() {
    let (fixture, server) = (Fixture::new(), Server::start());
    fixture.install("guard-puppet", "far.wasm");
    let push = ["push", "far.wasm", &format!("oci://{}/far", server.host)];
    for (location, target) in [
        ("7?state=a%3D".into(), "/v2/far/blobs/uploads/7?state=a%3D&digest=sha256%3A"),
        ("../7".into(), "/v2/far/blobs/7?digest="),
        ("?state=1".into(), "/v2/far/blobs/uploads/?state=1&digest="),
        (format!("//{}/7", server.host), "/7?digest="),
    ] {
        server.answer_once("POST", 429, "retry-after: 0");
        server.answer_once("POST", 202, &format!("location: {location}"));
        server.answer_once("PUT", 503, "retry-after: 0");
        fixture.run(&push).exits(0);
        let requests = std::mem::take(&mut server.site().requests);
        assert!(requests[3].starts_with(&format!("PUT {target}")) && requests[4] == requests[3], "{requests:?}");
    }
    for (header, cause) in [
        ("x: y", "no valid Location"),
        ("location: http://[", "no valid Location"),
        ("location: http://store.invalid/7", "plain HTTP"),
    ] {
        server.answer_once("POST", 202, header);
        refused(&fixture, &push, cause);
    }
    server.site().once.push(("PUT", response(400, "", br#"{"errors":[{"message":"over quota"}]}"#)));
    refused(&fixture, &push, "over quota");
}
