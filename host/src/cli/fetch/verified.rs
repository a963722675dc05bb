//! A download that is kept only if the ceiling accepts its place and its signature.

use anyhow::{Context, Result};

use tenter_core::config::{Ceiling, Layer};
use tenter_core::digest::Digest;
use tenter_core::guest::{Address, Artifact, Source};
use tenter_devkit::remote::{self, Download, Wanted};
use tenter_runtime::managed;
use tenter_runtime::signing::{Signature, Signers};
use tenter_runtime::workspace::Workspace;

pub struct Fetcher<'a> {
    pub workspace: &'a Workspace,
    pub ceiling: &'a Ceiling,
    /// That of the table which names the download.
    pub layer: Layer,
}

impl Fetcher<'_> {
    /// A forbidden place is not even contacted.
    pub fn download(&self, address: &Address, pin: Option<Digest>) -> Result<Download> {
        let Workspace { cache, places, .. } = self.workspace;
        self.ceiling.check_source(&Source::Remote(address.clone()), self.layer)?;
        let signers = Signers::of(self.ceiling)?;
        let download = remote::download(address, Wanted { pin, signatures: signers.are_demanded() }, &places.home)?;
        let digest = Digest::of(&download.bytes);
        if let Err(error) = signers.verify(&download.bytes, &download.signatures) {
            // An event can then tell a guest that was refused from one that has yet to be fetched.
            if Signature::kept(digest, cache).is_none() {
                Signature::keep(&[], digest, cache)?;
            }
            return Err(error).with_context(|| format!("{address} is refused"));
        }
        Ok(download)
    }

    pub fn keep(&self, Download { bytes, is_policy, signatures, .. }: &Download) -> Result<Digest> {
        let (cache, digest) = (&self.workspace.cache, Digest::of(bytes));
        if !signatures.is_empty() {
            Signature::keep(signatures, digest, cache)?;
        }
        if *is_policy {
            managed::keep_policy(bytes, cache)?;
        } else {
            Artifact::store(bytes, cache)?;
        }
        Ok(digest)
    }

    /// Whether the signatures that were kept with an earlier download still hold.
    pub fn accepts(&self, bytes: &[u8]) -> bool {
        let signatures = Signature::kept(Digest::of(bytes), &self.workspace.cache).unwrap_or_default();
        Signers::of(self.ceiling).is_ok_and(|signers| signers.verify(bytes, &signatures).is_ok())
    }
}
