//! The proxy variables, as curl reads them. ureq's own reading puts `ALL_PROXY` before `HTTPS_PROXY`, and knows
//! neither subdomains nor networks in `NO_PROXY`.

use std::net::IpAddr;

use anyhow::{Context, Result};
use ureq::Proxy;
use url::Url;

use tenter_core::guest::is_loopback;

/// None for this machine, which a proxy would take for its own. Every other host is reached by HTTPS.
pub fn for_url(url: &Url) -> Result<Option<Proxy>> {
    let host = url.host_str().unwrap_or_default();
    if is_loopback(url) || first_set(&["NO_PROXY", "no_proxy"]).is_some_and(|(_, list)| is_listed(host, &list)) {
        return Ok(None);
    }
    let Some((name, value)) = first_set(&["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"]) else {
        return Ok(None);
    };
    // The value is not quoted, since it may hold a password.
    let fault = || format!("{name} is not a proxy's address, such as http://HOST:PORT or socks5h://HOST:PORT");
    Proxy::new(value.trim()).ok().with_context(fault).map(Some)
}

fn first_set(names: &[&'static str]) -> Option<(&'static str, String)> {
    names.iter().find_map(|name| Some((*name, std::env::var(name).ok().filter(|value| !value.trim().is_empty())?)))
}

fn is_listed(host: &str, list: &str) -> bool {
    let host = host.trim_matches(['[', ']', '.']);
    list.to_lowercase().split(',').map(str::trim).any(|entry| match host.parse() {
        _ if entry == "*" => true,
        Ok(ip) => is_in_network(ip, entry),
        Err(_) => {
            let domain = entry.trim_matches(['*', '.']);
            host.strip_suffix(domain).is_some_and(|front| front.is_empty() || front.ends_with('.'))
        }
    })
}

/// The network is an address, perhaps with the length of a prefix.
fn is_in_network(ip: IpAddr, network: &str) -> bool {
    let (start, length) = network.split_once('/').unwrap_or((network, "128"));
    let shared_bits = match (ip, start.trim_matches(['[', ']']).parse()) {
        (IpAddr::V4(ip), Ok(IpAddr::V4(start))) => (ip.to_bits() ^ start.to_bits()).leading_zeros(),
        (IpAddr::V6(ip), Ok(IpAddr::V6(start))) => (ip.to_bits() ^ start.to_bits()).leading_zeros(),
        _ => return false,
    };
    let width = if ip.is_ipv4() { 32 } else { 128 };
    length.parse().is_ok_and(|length: u32| shared_bits >= length.min(width))
}

#[cfg(test)]
mod tests {
    use super::is_listed;

    #[test]
    fn no_proxy_lists_domains_addresses_and_networks() {
        let list = "Corp.example, .lab.example,*.dev.example,,10.0.0.0/8,192.0.2.7,fd00::/8";
        for host in
            ["corp.example", "a.corp.example", "lab.example", "a.dev.example", "10.2.3.4", "192.0.2.7", "[fd12::1]"]
        {
            assert!(is_listed(host, list), "{host}");
        }
        for host in ["notcorp.example", "corp.example.org", "11.0.0.1", "192.0.2.6", "[fe80::1]"] {
            assert!(!is_listed(host, list) && is_listed(host, "*"), "{host}");
        }
    }
}
