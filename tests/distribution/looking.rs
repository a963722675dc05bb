//! `inspect` and `test` on a remote guest that is not added.

use super::server::Server;
use super::{refused, sha256, stored, unique_guard};
use crate::support::{Fixture, assert_has};

#[test]
fn a_remote_guest_is_inspected_and_tested_and_not_kept() {
    let (fixture, server, guest) = (Fixture::new(), Server::start(), unique_guard());
    let (web, registry) = (server.offer("/v1/far.wasm", guest.clone()), format!("oci://{}/team/far:1", server.host));
    fixture.write("mine.wasm", &guest);
    fixture.run(&["push", "mine.wasm", &registry]).exits(0);
    let case = "[[case]]\nname = 'a'\ncommand = 'ls'\nsettings.guard.say = [{ rule = 'no' }]\nrules = ['far.no']";
    fixture.write("cases.toml", case);
    for address in [&web, &registry] {
        assert_has(&fixture.run(&["inspect", address]).exits(0).stdout, &[address, "roles    guard", &sha256(&guest)]);
        assert_eq!(fixture.run(&["inspect", "--json", address]).exits(0).json()["source"], **address);
        assert_has(&fixture.run(&["test", "--guest", address]).exits(0).stdout, &[address, "1 passed"]);
    }
    assert!(!stored(&fixture, &guest).exists() && !fixture.path(".tenter").exists());
}

#[test]
fn an_address_with_no_guest_is_named() {
    let (fixture, server) = (Fixture::new(), Server::start());
    let page = server.offer("/page.wasm", "<html>");
    refused(&fixture, &["inspect", &page], "not a WebAssembly file");
    for absent in [page.replace("page", "absent"), format!("oci://{}/absent:1", server.host)] {
        refused(&fixture, &["inspect", &absent], &format!("cannot fetch {absent}"));
        refused(&fixture, &["test", "--guest", &absent], &format!("cannot fetch {absent}"));
    }
}
