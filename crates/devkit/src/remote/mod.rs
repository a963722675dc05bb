//! Downloading and publishing guests. Nothing else touches the network, and no event comes here.

mod credentials;
mod http;
mod layout;
mod proxy;
mod reference;
mod registry;
mod resolver;
mod session;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use ureq::http::Method;

use http::{Client, Request};
pub use layout::Component;

use tenter_core::digest::Digest;
use tenter_core::guest::{Address, SIZE_LIMIT};

/// The component with this pin; with none, whichever the address names now.
pub fn download(address: &Address, pin: Option<Digest>, home: &Path) -> Result<Vec<u8>> {
    let transfer = || {
        let bytes = if address.is_registry() { registry::pull(address, pin, home)? } else { get(address)? };
        if let Some(pin) = pin {
            let digest = Digest::of(&bytes);
            ensure!(digest == pin, "it does not match its pin: its sha256 is {digest}, and the pin is {pin}");
        }
        Ok(bytes)
    };
    transfer().with_context(|| format!("cannot fetch {address}"))
}

/// Returns an address that names this upload for good, wherever its tag moves.
pub fn publish(component: &Component<'_>, address: &Address, home: &Path) -> Result<String> {
    registry::push(component, address, home).with_context(|| format!("cannot push to {address}"))
}

fn get(address: &Address) -> Result<Vec<u8>> {
    let response = Client::new(address.url()).send(Request::new(Method::GET, address.url().clone()))?;
    ensure!(response.status().is_success(), "the server answered {}", response.status());
    response.read(SIZE_LIMIT)
}
