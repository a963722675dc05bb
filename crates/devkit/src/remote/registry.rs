//! Pulling from and pushing to one repository of an OCI registry.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ureq::http::header::{ACCEPT, CONTENT_TYPE};
use ureq::http::{Method, StatusCode};
use url::Url;

use super::http::{Request, Response};
use super::layout::{self, INDEX_TYPE, Labels, MANIFEST_TYPE, Manifest, Upload};
use super::reference::Reference;
use super::session::Session;
use super::{Download, Wanted, signatures};
use tenter_core::digest::Digest;
use tenter_core::disk::MEGABYTE;
use tenter_core::guest::{Address, SIZE_LIMIT};
use tenter_core::text;

pub const MANIFEST_LIMIT: u64 = 4 * MEGABYTE;

/// A pinned file is asked for by its own digest, so it is still found after its tag has moved.
pub fn pull(address: &Address, Wanted { pin, signatures }: Wanted, home: &Path) -> Result<Download> {
    let reference = Reference::of(address.url())?;
    let mut repository = Repository { session: Session::open(&reference, "pull", home)?, reference };
    let (digest, manifests) = match pin {
        Some(pin) if signatures => (pin, repository.manifests_with(pin)?),
        Some(pin) => (pin, Vec::new()),
        None => {
            let name = repository.own_name();
            let manifest =
                repository.manifest(&name)?.with_context(|| repository.lacks(&format!("manifests/{name}")))?;
            (manifest.main_part()?, vec![manifest])
        }
    };
    let mut download = Download::of(repository.blob(digest, SIZE_LIMIT)?);
    for manifest in &manifests {
        download.labels = manifest.labels();
        if signatures {
            download.signatures.extend(signatures::in_registry(&mut repository, manifest, digest)?);
        }
    }
    // Without a manifest, whatever is no component is taken for a policy, and must then parse as one.
    download.is_policy = manifests.first().map_or(!download.bytes.starts_with(b"\0asm"), |it| it.holds_policy(digest));
    Ok(download)
}

pub fn push(upload: &Upload, labels: &Labels, address: &Address, home: &Path) -> Result<String> {
    let reference = Reference::of(address.url())?;
    ensure!(reference.digest.is_none(), "give a tag to push to, and no digest");
    let config = upload.config();
    let manifest = upload.manifest(&config, labels).into_bytes();
    let permanent = format!("oci://{}/{}@{}", reference.registry, reference.repository, layout::digest_of(&manifest));

    let mut repository = Repository { session: Session::open(&reference, "pull,push", home)?, reference };
    repository.upload(config.as_bytes())?;
    let mut tags = Vec::new();
    for (_, part) in upload.parts() {
        repository.upload(&part.bytes)?;
        tags.extend(part.signature.as_ref().map(|_| layout::tag_of_signed(Digest::of(&part.bytes))));
    }
    repository.put(
        repository.reference.url(&format!("manifests/{}", repository.own_name()))?,
        MANIFEST_TYPE,
        &manifest,
    )?;
    for tag in tags {
        let moved = repository.put(repository.reference.url(&format!("manifests/{tag}"))?, MANIFEST_TYPE, &manifest);
        // A registry whose tags never move refuses this for a file that was pushed before.
        if moved.is_err() && repository.manifest(&tag)?.is_none() {
            moved?;
        }
    }
    Ok(permanent)
}

pub struct Repository {
    reference: Reference,
    session: Session,
}

impl Repository {
    /// The digest or the tag in the address.
    fn own_name(&self) -> String {
        self.reference.digest.clone().unwrap_or_else(|| self.reference.tag.clone())
    }

    /// Those that may hold the signature of this file.
    fn manifests_with(&mut self, file: Digest) -> Result<Vec<Manifest>> {
        let mut manifests = Vec::new();
        for name in [self.own_name(), layout::tag_of_signed(file)] {
            manifests.extend(self.manifest(&name)?.filter(|manifest| manifest.layer(file).is_some()));
        }
        manifests.dedup_by(|one, next| one.text == next.text);
        Ok(manifests)
    }

    /// `name` is a tag or a digest.
    pub fn manifest(&mut self, name: &str) -> Result<Option<Manifest>> {
        let Some(bytes) = self.get(&format!("manifests/{name}"), MANIFEST_LIMIT)? else { return Ok(None) };
        let is_as_named = !name.starts_with("sha256:") || name == layout::digest_of(&bytes);
        ensure!(is_as_named, "the manifest that the registry sent does not match the digest in the address");
        Manifest::parse(bytes).map(Some)
    }

    pub fn blob(&mut self, digest: Digest, limit: u64) -> Result<Vec<u8>> {
        let path = format!("blobs/sha256:{digest}");
        let bytes = self.get(&path, limit)?.with_context(|| self.lacks(&path))?;
        ensure!(Digest::of(&bytes) == digest, "what the registry sent does not match the sha256 {digest}");
        Ok(bytes)
    }

    /// `None` if the registry has no such thing.
    pub fn get(&mut self, path: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let accepted = format!("{MANIFEST_TYPE}, {INDEX_TYPE}, */*");
        let request = Request::new(Method::GET, self.reference.url(path)?);
        let response = self.session.send(&Request { header: Some((ACCEPT, &accepted)), ..request })?;
        let status = response.status();
        if status == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        ensure!(status.is_success(), "the registry answered {status}");
        response.read(limit).map(Some)
    }

    fn lacks(&self, path: &str) -> String {
        format!("the registry has no {}/{path}", self.reference.repository)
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
