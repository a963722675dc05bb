//! Downloads of bounded size.

use std::time::Duration;

use anyhow::{Result, ensure};
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Url};

use crate::disk::MEGABYTE;
use crate::guest::is_loopback;

/// How long a server may stay silent.
pub const PATIENCE: Duration = Duration::from_secs(30);
pub const USER_AGENT: &str = concat!("tenter/", env!("CARGO_PKG_VERSION"));

/// It uses the proxy variables, except for this machine, which a proxy would take for its own.
pub fn client(origin: &Url) -> Result<Client> {
    let is_local = is_loopback(origin);
    let redirects = Policy::custom(move |attempt| {
        if attempt.url().scheme() == "https" || is_local && is_loopback(attempt.url()) {
            Policy::default().redirect(attempt)
        } else {
            attempt.error("the server redirects to plain HTTP")
        }
    });
    let builder = Client::builder().user_agent(USER_AGENT).redirect(redirects);
    let builder = builder.connect_timeout(PATIENCE).read_timeout(PATIENCE);
    Ok(if is_local { builder.no_proxy() } else { builder }.build()?)
}

/// Errors leave the URL out: after a redirect it is often a signed one.
pub async fn read(request: RequestBuilder, limit: u64) -> Result<Vec<u8>> {
    let response = request.send().await.and_then(reqwest::Response::error_for_status);
    let mut response = response.map_err(reqwest::Error::without_url)?;
    let check = |size: u64| {
        ensure!(size <= limit, "it is larger than the limit of {} MB", limit / MEGABYTE);
        Ok(())
    };
    check(response.content_length().unwrap_or_default())?;
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
        check((bytes.len() + chunk.len()) as u64)?;
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}
