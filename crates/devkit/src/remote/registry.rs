//! Pulling from and pushing to one repository of an OCI registry.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use ureq::http::header::{ACCEPT, CONTENT_TYPE};
use ureq::http::{Method, StatusCode};
use url::Url;

use super::http::{Request, Response};
use super::layout::{self, Component, INDEX_TYPE, MANIFEST_TYPE};
use super::reference::Reference;
use super::session::Session;
use tenter_core::digest::Digest;
use tenter_core::disk::MEGABYTE;
use tenter_core::guest::{Address, SIZE_LIMIT};
use tenter_core::text;

const MANIFEST_LIMIT: u64 = 4 * MEGABYTE;

/// A pinned component is asked for by its own digest, so it is still found after its tag has moved.
pub fn pull(address: &Address, pin: Option<Digest>, home: &Path) -> Result<Vec<u8>> {
    let reference = Reference::of(address.url())?;
    let mut repository = Repository { session: Session::open(&reference, "pull", home)?, reference };
    let digest = match pin {
        Some(pin) => pin,
        None => layout::component_in(&repository.manifest()?)?,
    };
    let bytes = repository.get(&format!("blobs/sha256:{digest}"), SIZE_LIMIT)?;
    ensure!(Digest::of(&bytes) == digest, "what the registry sent does not match the sha256 {digest}");
    Ok(bytes)
}

pub fn push(component: &Component<'_>, address: &Address, home: &Path) -> Result<String> {
    let reference = Reference::of(address.url())?;
    ensure!(reference.digest.is_none(), "give a tag to push to, and no digest");
    let url = reference.url(&format!("manifests/{}", reference.tag))?;
    let config = component.config();
    let manifest = component.manifest(&config).into_bytes();
    let permanent = format!("oci://{}/{}@{}", reference.registry, reference.repository, layout::digest_of(&manifest));

    let mut repository = Repository { session: Session::open(&reference, "pull,push", home)?, reference };
    repository.upload(component.bytes)?;
    repository.upload(config.as_bytes())?;
    repository.put(url, MANIFEST_TYPE, &manifest)?;
    Ok(permanent)
}

struct Repository {
    reference: Reference,
    session: Session,
}

impl Repository {
    fn manifest(&mut self) -> Result<Vec<u8>> {
        let path = format!("manifests/{}", self.reference.digest.as_ref().unwrap_or(&self.reference.tag));
        let manifest = self.get(&path, MANIFEST_LIMIT)?;
        let is_as_named = self.reference.digest.as_ref().is_none_or(|digest| *digest == layout::digest_of(&manifest));
        ensure!(is_as_named, "the manifest that the registry sent does not match the digest in the address");
        Ok(manifest)
    }

    fn get(&mut self, path: &str, limit: u64) -> Result<Vec<u8>> {
        let accepted = format!("{MANIFEST_TYPE}, {INDEX_TYPE}, */*");
        let request = Request::new(Method::GET, self.reference.url(path)?);
        let response = self.session.send(&Request { header: Some((ACCEPT, &accepted)), ..request })?;
        let status = response.status();
        ensure!(status != StatusCode::NOT_FOUND, "the registry has no {}/{path}", self.reference.repository);
        ensure!(status.is_success(), "the registry answered {status}");
        response.read(limit)
    }

    fn upload(&mut self, blob: &[u8]) -> Result<()> {
        let start = Request::new(Method::POST, self.reference.url("blobs/uploads/")?);
        let mut url = accepted(self.session.send(&start)?)?.location()?;
        url.query_pairs_mut().append_pair("digest", &layout::digest_of(blob));
        self.put(url, "application/octet-stream", blob)
    }

    fn put(&mut self, url: Url, media_type: &str, body: &[u8]) -> Result<()> {
        let request = Request { header: Some((CONTENT_TYPE, media_type)), body, ..Request::new(Method::PUT, url) };
        accepted(self.session.send(&request)?).map(drop)
    }
}

/// A registry says why it rejects an upload. What a store behind it says may quote a signed address.
fn accepted(response: Response) -> Result<Response> {
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let answer: serde_json::Value =
        serde_json::from_slice(&response.read(MEGABYTE).unwrap_or_default()).unwrap_or_default();
    match answer.get("errors") {
        Some(errors) => bail!("the registry answered {}: {}", status.as_u16(), text::clip(&errors.to_string(), 500)),
        None => bail!("the registry answered {status}"),
    }
}
