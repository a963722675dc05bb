//! Downloading and publishing guests and policies. Nothing else touches the network, and no event comes here.

mod credentials;
mod http;
mod layout;
mod proxy;
mod reference;
mod registry;
mod resolver;
mod session;
mod signatures;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use ureq::http::Method;

use http::{Client, Request};
pub use layout::{Labels, Part, Upload};

use tenter_core::digest::Digest;
use tenter_core::guest::{Address, SIZE_LIMIT};
use tenter_runtime::signing::Signature;

#[derive(Clone, Copy, Default)]
pub struct Wanted {
    /// With none, whatever the address names now.
    pub pin: Option<Digest>,
    /// Looking for them takes further requests.
    pub signatures: bool,
}

pub struct Download {
    pub bytes: Vec<u8>,
    pub is_policy: bool,
    pub signatures: Vec<Signature>,
    pub labels: Labels,
}

impl Download {
    fn of(bytes: Vec<u8>) -> Self {
        Self { bytes, is_policy: false, signatures: Vec::new(), labels: Labels::default() }
    }
}

pub fn download(address: &Address, wanted: Wanted, home: &Path) -> Result<Download> {
    let transfer = || {
        let download =
            if address.is_registry() { registry::pull(address, wanted, home)? } else { get(address, wanted)? };
        if let Some(pin) = wanted.pin {
            let digest = Digest::of(&download.bytes);
            ensure!(digest == pin, "it does not match its pin: its sha256 is {digest}, and the pin is {pin}");
        }
        Ok(download)
    };
    transfer().with_context(|| format!("cannot fetch {address}"))
}

/// Returns an address that names this upload for good, wherever its tag moves.
pub fn publish(upload: &Upload, labels: &Labels, address: &Address, home: &Path) -> Result<String> {
    registry::push(upload, labels, address, home).with_context(|| format!("cannot push to {address}"))
}

fn get(address: &Address, wanted: Wanted) -> Result<Download> {
    let response = Client::new(address.url()).send(Request::new(Method::GET, address.url().clone()))?;
    ensure!(response.status().is_success(), "the server answered {}", response.status());
    let mut download = Download::of(response.read(SIZE_LIMIT)?);
    if wanted.signatures {
        download.signatures = signatures::on_server(address)?;
    }
    Ok(download)
}
