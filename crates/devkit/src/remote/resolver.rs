//! The addresses of a server or a proxy.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::mpsc;
use std::{io, thread};

use ureq::Error;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{self, ResolvedSocketAddrs};
use ureq::unversioned::transport::NextTimeout;

/// As many as `ResolvedSocketAddrs` holds.
const ADDRESS_LIMIT: usize = 16;

#[derive(Debug)]
pub struct Resolver;

impl resolver::Resolver for Resolver {
    fn resolve(&self, uri: &Uri, _: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let port = uri.port_u16().unwrap_or(match uri.scheme_str() {
            Some("https") => 443,
            Some(scheme) if scheme.starts_with("socks") => 1080,
            _ => 80,
        });
        // A look-up cannot be interrupted, so a slow one is left to end with the process.
        let (name, (sender, receiver)) = (host.to_owned(), mpsc::channel());
        thread::Builder::new().spawn(move || sender.send(addresses_of(&name)).is_ok())?;
        let found = receiver.recv_timeout(*timeout.after).map_err(|_| Error::Timeout(timeout.reason))?;
        let found = found.map_err(|error| io::Error::other(format!("cannot look up {host}: {error}")))?;
        if found.is_empty() {
            return Err(io::Error::other(format!("no address was found for {host}")).into());
        }
        let mut addresses = self.empty();
        found.into_iter().take(ADDRESS_LIMIT).for_each(|ip| addresses.push(SocketAddr::new(ip, port)));
        Ok(addresses)
    }
}

fn addresses_of(host: &str) -> io::Result<Vec<IpAddr>> {
    if host.eq_ignore_ascii_case("localhost") {
        return Ok(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]);
    }
    host.parse().map_or_else(|_| ask_the_system(host), |ip| Ok(vec![ip]))
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn ask_the_system(host: &str) -> io::Result<Vec<IpAddr>> {
    let lines = tenter_core::nss::getent("ahosts", host)?.unwrap_or_default();
    let mut found = Vec::from_iter(lines.lines().filter_map(|line| line.split_whitespace().next()?.parse().ok()));
    // Each address has one line for each type of socket.
    found.dedup();
    Ok(found)
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn ask_the_system(host: &str) -> io::Result<Vec<IpAddr>> {
    Ok(std::net::ToSocketAddrs::to_socket_addrs(&(host, 0))?.map(|address| address.ip()).collect())
}
