//! One repository of an OCI registry. oci-client logs in and uploads; downloads go through [`http`], since
//! oci-client reads a manifest of any size and follows any redirect.

use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};
use oci_client::client::{ClientConfig, ClientProtocol};
use oci_client::errors::OciDistributionError;
use oci_client::manifest::{OCI_IMAGE_INDEX_MEDIA_TYPE, OCI_IMAGE_MEDIA_TYPE};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference, RegistryOperation};
use reqwest::header::{ACCEPT, HeaderValue};
use reqwest::{StatusCode, Url};

use super::layout::{self, Component};
use super::{credentials, http, within};
use crate::digest::Digest;
use crate::disk::MEGABYTE;
use crate::guest::{Address, SIZE_LIMIT, is_loopback};
use crate::text;

const MANIFEST_LIMIT: u64 = 4 * MEGABYTE;

pub struct Registry {
    reference: Reference,
    /// Where the repository's manifests and blobs are.
    base: Url,
    auth: RegistryAuth,
    client: Client,
}

impl Registry {
    pub fn of(address: &Address, home: &Path) -> Result<Self> {
        let reference = reference(address.url())?;
        let mut config = ClientConfig {
            use_monolithic_push: true,
            connect_timeout: Some(http::PATIENCE),
            user_agent: http::USER_AGENT,
            ..ClientConfig::default()
        };
        let is_local = is_loopback(address.url());
        if is_local {
            config.protocol = ClientProtocol::Http;
            // A proxy that applies to no host is the only way to make oci-client ignore the proxy variables.
            config.http_proxy = Some("http://unused.invalid".into());
            config.no_proxy = Some("*,0.0.0.0/0,::/0".into());
        }
        let (scheme, host) = (if is_local { "http" } else { "https" }, reference.resolve_registry());
        let base = format!("{scheme}://{host}/v2/{}/", reference.repository()).parse()?;
        Ok(Self { base, auth: credentials::find(host, home)?, client: Client::try_from(config)?, reference })
    }

    /// A pinned component is asked for by its own digest, so it is still found after its tag has moved.
    pub async fn pull(&self, pin: Option<Digest>) -> Result<Vec<u8>> {
        let token = self.log_in(RegistryOperation::Pull).await?;
        let digest = match pin {
            Some(pin) => pin,
            None => layout::component_in(&self.manifest(token.as_deref()).await?)?,
        };
        let bytes = self.get(&format!("blobs/sha256:{digest}"), token.as_deref(), SIZE_LIMIT).await?;
        ensure!(Digest::of(&bytes) == digest, "what the registry sent does not match the sha256 {digest}");
        Ok(bytes)
    }

    pub async fn push(&self, component: &Component<'_>) -> Result<String> {
        let Self { reference, client, .. } = self;
        ensure!(reference.digest().is_none(), "give a tag to push to, and no digest");
        self.log_in(RegistryOperation::Push).await?;
        let config = component.config();
        for blob in [component.bytes, config.as_bytes()] {
            let digest = layout::digest_of(blob);
            client.push_blob(reference, blob.to_vec(), &digest).await.map_err(|error| self.explain(error))?;
        }
        let manifest = component.manifest(&config).into_bytes();
        let (digest, media_type) = (layout::digest_of(&manifest), HeaderValue::from_static(OCI_IMAGE_MEDIA_TYPE));
        client.push_manifest_raw(reference, manifest, media_type).await.map_err(|error| self.explain(error))?;
        Ok(format!("oci://{}/{}@{digest}", reference.registry(), reference.repository()))
    }

    /// The bearer token, if the registry uses them.
    async fn log_in(&self, operation: RegistryOperation) -> Result<Option<String>> {
        let attempt = self.client.auth(&self.reference, &self.auth, operation);
        within(http::PATIENCE, async { attempt.await.map_err(|error| self.explain(error)) }).await
    }

    async fn manifest(&self, token: Option<&str>) -> Result<Vec<u8>> {
        let version = self.reference.digest().or(self.reference.tag()).unwrap_or_default();
        let manifest = self.get(&format!("manifests/{version}"), token, MANIFEST_LIMIT).await?;
        let is_as_named = self.reference.digest().is_none_or(|digest| digest == layout::digest_of(&manifest));
        ensure!(is_as_named, "the manifest that the registry sent does not match the digest in the address");
        Ok(manifest)
    }

    async fn get(&self, path: &str, token: Option<&str>, limit: u64) -> Result<Vec<u8>> {
        let request = http::client(&self.base)?.get(self.base.join(path)?);
        let request = request.header(ACCEPT, format!("{OCI_IMAGE_MEDIA_TYPE}, {OCI_IMAGE_INDEX_MEDIA_TYPE}, */*"));
        let request = match (token, &self.auth) {
            (Some(token), _) => request.bearer_auth(token),
            (None, RegistryAuth::Basic(user, password)) => request.basic_auth(user, Some(password)),
            (None, _) => request,
        };
        http::read(request, limit).await.map_err(|error| match error.downcast_ref().and_then(reqwest::Error::status) {
            Some(StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => self.refusal(),
            Some(StatusCode::NOT_FOUND) => anyhow!("the registry has no {}/{path}", self.reference.repository()),
            _ => error,
        })
    }

    /// What a server says about a login is left out, since it may quote the credential.
    fn explain(&self, error: OciDistributionError) -> Error {
        match error {
            OciDistributionError::AuthenticationFailure(_)
            | OciDistributionError::RegistryTokenDecodeError(_)
            | OciDistributionError::UnauthorizedError { .. }
            | OciDistributionError::ServerError { code: 401 | 403, .. } => self.refusal(),
            OciDistributionError::RequestError(error) => error.without_url().into(),
            OciDistributionError::ServerError { code, message, .. } => {
                anyhow!("the registry answered {code}: {}", text::clip(&message, 500))
            }
            other => other.into(),
        }
    }

    fn refusal(&self) -> Error {
        let whom = match self.auth {
            RegistryAuth::Anonymous => "access, and Docker has no password for it",
            _ => "the credentials that Docker has for it",
        };
        anyhow!("the registry refused {whom}; check the name, or run `docker login {}`", self.reference.registry())
    }
}

/// The host is kept out of the parser, which takes one with no dot for a user of Docker's own registry.
fn reference(url: &Url) -> Result<Reference> {
    let parsed = format!("localhost{}", url.path()).parse::<Reference>();
    let parsed = parsed.context("expected a lower-case NAME, then :TAG or @sha256:DIGEST")?;
    let (host, repository) = (url.authority().to_lowercase(), parsed.repository().to_owned());
    Ok(match parsed.digest() {
        Some(digest) => Reference::with_digest(host, repository, digest.to_owned()),
        None => Reference::with_tag(host, repository, parsed.tag().unwrap_or("latest").to_owned()),
    })
}
