//! Downloading and publishing guests. Nothing else touches the network, and no event comes here.

mod credentials;
mod http;
mod layout;
mod registry;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub use layout::Component;
use registry::Registry;

use crate::digest::Digest;
use crate::guest::{Address, SIZE_LIMIT};

/// For a whole transfer, however steadily it trickles.
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// The component with this pin; with none, whichever the address names now.
pub fn download(address: &Address, pin: Option<Digest>, home: &Path) -> Result<Vec<u8>> {
    let transfer = async {
        let bytes = if address.is_registry() {
            Registry::of(address, home)?.pull(pin).await?
        } else {
            http::read(http::client(address.url())?.get(address.url().clone()), SIZE_LIMIT).await?
        };
        if let Some(pin) = pin {
            let digest = Digest::of(&bytes);
            ensure!(digest == pin, "it does not match its pin: its sha256 is {digest}, and the pin is {pin}");
        }
        Ok(bytes)
    };
    complete(transfer).with_context(|| format!("cannot fetch {address}"))
}

/// Returns an address that names this upload for good, wherever its tag moves.
pub fn publish(component: &Component<'_>, address: &Address, home: &Path) -> Result<String> {
    let transfer = async { Registry::of(address, home)?.push(component).await };
    complete(transfer).with_context(|| format!("cannot push to {address}"))
}

fn complete<T>(transfer: impl Future<Output = Result<T>>) -> Result<T> {
    // It fails only if an earlier transfer has installed it.
    #[expect(deprecated, reason = "ring has no post-quantum key exchange; the pin vouches for what is downloaded")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(within(TIME_LIMIT, transfer))
}

async fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    let finished = tokio::time::timeout(limit, work).await;
    finished.ok().with_context(|| format!("it took longer than the limit of {} s", limit.as_secs()))?
}
