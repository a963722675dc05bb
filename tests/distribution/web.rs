//! Guests at a web address, and what holds for every remote guest.

use std::fs;
use std::time::{Duration, SystemTime};

use super::server::{Server, response};
use super::{DENIES, config, refused, sha256, stored, unique_guard};
use crate::support::{Fixture, assert_has};

#[test]
fn a_guest_is_fetched_once_and_a_changed_byte_is_refused_until_it_is_fetched_again() {
    let (fixture, server, guest) = (Fixture::new(), Server::start(), unique_guard());
    let address = server.offer("/v1/far.wasm", guest.clone());
    fixture.run(&["add", &address, "--set", DENIES]).exits(0);
    assert_has(&config(&fixture), &["[guests.far]", &address, &format!("sha256 = \"{}\"", sha256(&guest))]);
    fixture.shell("ls").is("deny").because("from afar");
    assert_has(&fixture.run(&["fetch"]).exits(0).stdout, &["far: already have"]);

    let mut changed = guest.clone();
    *changed.last_mut().unwrap() ^= 1;
    fs::write(stored(&fixture, &guest), changed).unwrap();
    fixture.shell("ls").is("deny").because("does not match its pin").because("tenter fetch");
    assert_eq!(server.site().requests, ["GET /v1/far.wasm"]);

    assert_has(&fixture.run(&["fetch"]).exits(0).stdout, &["far: fetched"]);
    fixture.shell("ls").is("deny").because("from afar");
}

#[test]
fn a_guest_that_is_not_fetched_fails_as_its_table_says_and_asks_no_server() {
    let (fixture, server, guest) = (Fixture::new(), Server::start(), unique_guard());
    let (pin, address) = (sha256(&guest), server.offer("/far.wasm", guest));
    for (line, decision) in [("", "deny"), ("on-error = 'ask'", "ask")] {
        fixture.user_config(&format!("[guests.far]\nsource = '{address}'\nsha256 = '{pin}'\n{line}"));
        fixture.shell("ls").is(decision).because("has not been fetched; run `tenter fetch`");
    }
    assert_has(&fixture.run(&["install", "--harness", "claude"]).exits(0).stderr, &["far", "tenter fetch"]);
    assert!(server.site().requests.is_empty());
}

#[test]
fn fetch_gives_a_missing_pin_to_paste_and_stores_nothing_that_is_not_pinned() {
    let (fixture, server, guest) = (Fixture::new(), Server::start(), unique_guard());
    let source = format!("source = '{}'", server.offer("/far.wasm", guest.clone()));
    fixture.project_config(&format!("[guests.a]\n{source}\n[guests.b]\n{source}\nsha256 = '{}'", sha256(b"other")));
    fixture.shell("ls").is("deny").because("needs a `sha256`");
    let line = format!("\nsha256 = \"{}\"\n", sha256(&guest));
    assert_has(&fixture.run(&["fetch"]).exits(1).stderr, &[&line, "b: cannot fetch", "does not match its pin"]);
    assert!(!stored(&fixture, &guest).exists() && !stored(&fixture, b"other").exists());
}

#[test]
fn an_address_that_is_unsafe_or_may_hold_a_credential_is_refused_and_not_quoted() {
    let (fixture, server) = (Fixture::new(), Server::start());
    let host = &server.host;
    for (address, cause) in [
        (format!("http://ann:hunter2@{host}/a.wasm"), "user name or password"),
        (format!("oci://hunter2@{host}/a:1"), "user name or password"),
        (format!("http://{host}/a.wasm?token=hunter2"), "may hold a token"),
        (format!("ftp://ann:hunter2@{host}/a.wasm"), "an address is"),
        (format!("oci://{host}"), "an address is"),
        ("http://localhost.invalid/a.wasm".into(), "plain HTTP"),
    ] {
        refused(&fixture, &["add", &address], cause);
        refused(&fixture, &["push", "a.wasm", &address], cause);
    }
    assert!(server.site().requests.is_empty());
}

#[test]
fn a_bad_download_names_its_cause() {
    let (fixture, server) = (Fixture::new(), Server::start());
    let redirect = |to: &str| response(302, &format!("location: {to}\r\n"), b"");
    for (answer, cause) in [
        (response(200, "", b"<html>"), "not a WebAssembly file"),
        (redirect("/gone?signature=hunter2"), "404"),
        (redirect("/a.wasm"), "too many redirects"),
        (redirect("http://guests.invalid/a.wasm"), "redirects to plain HTTP"),
        (b"HTTP/1.1 200 -\r\ncontent-length: 9\r\n\r\n\0asm".to_vec(), "cannot fetch"),
        (b"HTTP/1.1 200 -\r\ncontent-length: 999999999999\r\n\r\n".to_vec(), "limit of 100 MB"),
        ([b"HTTP/1.1 200 -\r\n\r\n".to_vec(), vec![0; 101 << 20]].concat(), "limit of 100 MB"),
    ] {
        server.site().raw.insert("/a.wasm".into(), answer);
        refused(&fixture, &["add", &format!("http://{}/a.wasm", server.host)], cause);
    }
    let expected = format!("sha256={}", sha256(b"other"));
    refused(&fixture, &["add", &server.offer("/b.wasm", "b"), "--set", &expected], "does not match its pin");
}

#[test]
fn a_busy_server_is_asked_again_when_it_says() {
    let (fixture, server) = (Fixture::new(), Server::start());
    let address = server.offer("/far.wasm", unique_guard());
    server.answer_once("GET", 503, "x: y");
    server.answer_once("GET", 429, "retry-after: 3");
    server.answer_once("GET", 503, "retry-after: Thu, 01 Jan 2015 00:00:00 GMT");
    fixture.run(&["add", &address]).exits(0);
    let times = server.site().times.clone();
    assert!(times.len() == 4 && times[2] - times[1] >= Duration::from_secs(3), "{times:?}");
}

#[test]
fn a_server_that_stays_busy_or_asks_for_a_long_wait_is_given_up() {
    let (fixture, server) = (Fixture::new(), Server::start());
    let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
    for (wait, cause, tries) in [
        ("0", "answered 429 Too Many Requests", 4),
        ("3600", "a wait of 3600 s", 1),
        ("18446744073709551615", "asks for a wait", 1),
        (&tomorrow, "asks for a wait", 1),
    ] {
        server.site().raw.insert("/a.wasm".into(), response(429, &format!("retry-after: {wait}\r\n"), b""));
        refused(&fixture, &["add", &format!("http://{}/a.wasm", server.host)], cause);
        assert_eq!(std::mem::take(&mut server.site().requests).len(), tries);
    }
}
