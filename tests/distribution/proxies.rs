//! Which proxy is used, and how its name is found. No name here is ever asked of a name server.

use std::io::{Read, Write};
use std::net::TcpListener;

use super::server::Server;
use super::was_refused;
use crate::support::{Fixture, Run};

const REMOTE: &str = "https://web.invalid/a.wasm";

fn add(fixture: &Fixture, address: &str, variables: &[(&str, &str)], cause: &str) {
    was_refused(fixture, &Run::of(fixture.command(&["add", address]).envs(variables.iter().copied()), ""), cause);
}

#[test]
fn the_proxy_is_used_for_every_host_but_this_machine() {
    let (fixture, proxy, server) = (Fixture::new(), Server::start(), Server::start());
    let local = [format!("http://{}/a.wasm", server.host), format!("oci://{}/a:1", server.host)];
    let url = format!("http://ann:hunter2@{}", proxy.host);
    let variables = [("HTTPS_PROXY", &*url), ("HTTP_PROXY", &url), ("ALL_PROXY", "not an address")];
    for address in [REMOTE, "oci://registry.invalid/a:1", &local[0], &local[1]] {
        add(&fixture, address, &variables, "cannot fetch");
    }
    assert_eq!(proxy.site().requests, ["CONNECT web.invalid:443", "CONNECT registry.invalid:443"]);
    assert_eq!(server.site().requests, ["GET /a.wasm", "GET /v2/", "GET /v2/a/manifests/1"]);
    add(&fixture, REMOTE, &[("ALL_PROXY", "gopher://ann:hunter2@localhost")], "ALL_PROXY is not a proxy's address");
}

#[test]
fn a_socks_proxy_gets_the_name_and_carries_tls() {
    let (fixture, listener) = (Fixture::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("socks5h://localhost:{}", listener.local_addr().unwrap().port());
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let (stream, _) = listener.accept().unwrap();
        let read = |count: u8| {
            let mut bytes = vec![0; count.into()];
            (&stream).read_exact(&mut bytes).unwrap();
            bytes
        };
        read(read(2)[1]);
        (&stream).write_all(&[5, 0]).unwrap();
        let target = read(read(5)[4] + 2);
        (&stream).write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        sender.send((target, read(2))).unwrap();
    });
    add(&fixture, REMOTE, &[("ALL_PROXY", &url)], "cannot fetch");
    let (target, first_bytes) = receiver.try_recv().unwrap();
    assert_eq!(target, [&b"web.invalid"[..], &443_u16.to_be_bytes()].concat());
    assert_eq!(first_bytes, [22, 3], "a TLS handshake starts so");
}

/// Only the system's resolver takes `127.1` for an address, and it needs no name server for that.
#[cfg(unix)]
#[test]
fn a_name_is_resolved_by_the_system() {
    let (fixture, proxy) = (Fixture::new(), Server::start());
    let url = format!("http://{}", proxy.host.replace("127.0.0.1", "127.1"));
    add(&fixture, REMOTE, &[("https_proxy", &url), ("PATH", "")], "cannot fetch");
    assert_eq!(proxy.site().requests, ["CONNECT web.invalid:443"]);
}
