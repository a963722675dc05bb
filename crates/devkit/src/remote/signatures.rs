//! Finding the signatures of a download. Whether they hold is for the caller to check.

use anyhow::Result;
use ureq::http::Method;

use super::http::{Client, Request};
use super::layout::Manifest;
use super::registry::{MANIFEST_LIMIT, Repository};
use tenter_core::digest::Digest;
use tenter_core::disk::MEGABYTE;
use tenter_core::guest::Address;
use tenter_runtime::signing::{FILE_ENDINGS, Signature};

const BUNDLE_TYPE: &str = "application/vnd.dev.sigstore.bundle";
/// Each costs a request or two, and a registry can list any number.
const ATTACHED_LIMIT: usize = 32;

/// The one that `tenter push` put on the file's layer, and those that `cosign sign` attached to the manifest.
pub fn in_registry(repository: &mut Repository, manifest: &Manifest, file: Digest) -> Result<Vec<Signature>> {
    let mut found = Vec::from_iter(manifest.layer(file).and_then(|layer| layer.signature()).map(Signature::of_bytes));
    let subject = Digest::of(&manifest.text);
    // cosign 2 keeps them under a tag.
    let attached = repository.manifest(&format!("sha256-{subject}.sig"))?.unwrap_or_default();
    for layer in attached.layers.iter().take(ATTACHED_LIMIT) {
        if let Some(value) = layer.signature() {
            let payload = String::from_utf8(repository.blob(layer.digest()?, MEGABYTE)?)?;
            found.push(Signature::of_payload(value, payload, &manifest.text));
        }
    }
    // cosign 3 makes them referrers, which a registry lists by itself or else under another tag.
    let referrers = match repository.get(&format!("referrers/sha256:{subject}"), MANIFEST_LIMIT) {
        Ok(Some(index)) => Manifest::parse(index)?,
        _ => repository.manifest(&format!("sha256-{subject}"))?.unwrap_or_default(),
    };
    for referrer in referrers.manifests.iter().take(ATTACHED_LIMIT) {
        let attached = repository.manifest(&format!("sha256:{}", referrer.digest()?))?.unwrap_or_default();
        if let Some(bundle) = attached.layers.iter().find(|layer| layer.media_type.starts_with(BUNDLE_TYPE)) {
            found.extend(Signature::of_envelope(&repository.blob(bundle.digest()?, MANIFEST_LIMIT)?, &manifest.text));
        }
    }
    Ok(found)
}

/// Servers answer a missing file in many ways, also with a page that says so.
pub fn on_server(address: &Address) -> Result<Vec<Signature>> {
    let mut found = Vec::new();
    for ending in FILE_ENDINGS {
        let response =
            Client::new(address.url()).send(Request::new(Method::GET, format!("{address}.{ending}").parse()?))?;
        if response.status().is_success() {
            found.extend(Signature::parse(&String::from_utf8_lossy(&response.read(MEGABYTE)?)).ok());
        }
    }
    Ok(found)
}
