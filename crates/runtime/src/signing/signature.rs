//! The forms in which cosign leaves a signature, and where tenter finds and keeps them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use tenter_core::cache::Cache;
use tenter_core::digest::Digest;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::{stored, text};

/// Added to a file's name, each gives a place for its signature.
pub const FILE_ENDINGS: [&str; 3] = ["sigstore.json", "sig", "bundle"];
const FORMAT: u32 = 1;
const ENVELOPE_TYPE: &str = "application/vnd.in-toto+json";
/// Any other statement, such as a scan's result, says something of an artifact without approving of it.
const SIGNING_PREDICATE: &str = "https://sigstore.dev/cosign/sign/v1";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    /// In base64.
    pub value: String,
    /// `cosign sign-blob` signs the bytes themselves, and then there is none.
    pub statement: Option<Statement>,
}

/// What `cosign sign` signs. It names a registry's manifest, which names the signed files in turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Statement {
    text: String,
    /// It is in-toto's statement in a DSSE envelope, as cosign 3 writes. If not, it is cosign 2's payload.
    is_enveloped: bool,
    manifest: String,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    format: u32,
    signatures: Vec<Signature>,
}

impl Signature {
    pub fn of_bytes(value: &str) -> Self {
        Self { value: value.trim().to_owned(), statement: None }
    }

    /// From a file of `cosign sign-blob`: a bundle of either generation, or the bare signature.
    pub fn parse(file: &str) -> Result<Self> {
        let file = text::without_bom(file);
        let bundle: Value = serde_json::from_str(file).unwrap_or_default();
        let value = bundle["messageSignature"]["signature"].as_str().or(bundle["base64Signature"].as_str());
        let signature = Self::of_bytes(value.unwrap_or(file));
        signature.decoded().context("it holds no signature of `cosign sign-blob`")?;
        Ok(signature)
    }

    pub fn of_payload(value: &str, payload: String, manifest: &str) -> Self {
        let statement = Statement { text: payload, is_enveloped: false, manifest: manifest.to_owned() };
        Self { statement: Some(statement), ..Self::of_bytes(value) }
    }

    /// From the bundle that `cosign sign` attaches to a manifest.
    pub fn of_envelope(bundle: &[u8], manifest: &str) -> Option<Self> {
        let envelope = serde_json::from_slice::<Value>(bundle).ok()?.get_mut("dsseEnvelope")?.take();
        let text = String::from_utf8(BASE64_STANDARD.decode(envelope["payload"].as_str()?).ok()?).ok()?;
        let statement = Statement { text, is_enveloped: true, manifest: manifest.to_owned() };
        Some(Self { statement: Some(statement), ..Self::of_bytes(envelope["signatures"][0]["sig"].as_str()?) })
    }

    pub fn read(file: &Path) -> Result<Self> {
        let read = || Self::parse(&disk::read_text(file, MEGABYTE)?.context("it is missing")?);
        read().with_context(|| file.display().to_string())
    }

    /// The files that may hold this file's signature, whether or not they exist.
    pub fn places_beside(file: &Path) -> [PathBuf; 3] {
        FILE_ENDINGS.map(|ending| file.with_added_extension(ending))
    }

    pub fn beside(file: &Path) -> Result<Vec<Self>> {
        Self::places_beside(file).iter().filter(|place| place.exists()).map(|place| Self::read(place)).collect()
    }

    /// Those that came with a download. `None` if none were looked for.
    pub fn kept(digest: Digest, cache: &Cache) -> Option<Vec<Self>> {
        let json = disk::read(&cache.downloaded(&kept_name(digest)), 64 * MEGABYTE).ok()??;
        stored::parse::<Kept>(&json, FORMAT).ok().map(|kept| kept.signatures)
    }

    pub fn keep(signatures: &[Self], digest: Digest, cache: &Cache) -> Result<()> {
        let json = serde_json::to_vec(&Kept { format: FORMAT, signatures: signatures.to_vec() })?;
        cache.keep_download(&kept_name(digest), &json)
    }

    pub(super) fn decoded(&self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(&self.value).ok().filter(|value| !value.is_empty())
    }

    /// What a key must have signed for this to vouch for these bytes. `None` if it is about something else.
    pub(super) fn message_for<'a>(&'a self, bytes: &'a [u8]) -> Option<Cow<'a, [u8]>> {
        let Some(statement) = &self.statement else { return Some(bytes.into()) };
        let Statement { text, is_enveloped, .. } = statement;
        statement.covers(Digest::of(bytes)).then(|| match is_enveloped {
            true => format!("DSSEv1 {} {ENVELOPE_TYPE} {} {text}", ENVELOPE_TYPE.len(), text.len()).into_bytes().into(),
            false => text.as_bytes().into(),
        })
    }
}

impl Statement {
    fn covers(&self, file: Digest) -> bool {
        let [said, manifest] =
            [&self.text, &self.manifest].map(|it| serde_json::from_str::<Value>(it).unwrap_or_default());
        let is = |named: &Value, digest| named.as_str().is_some_and(|named| named.parse() == Ok(digest));
        let subject = match self.is_enveloped {
            true if said["predicateType"] != SIGNING_PREDICATE => return false,
            true => &said["subject"][0]["digest"]["sha256"],
            false => &said["critical"]["image"]["docker-manifest-digest"],
        };
        let mut layers = manifest["layers"].as_array().into_iter().flatten();
        is(subject, Digest::of(&self.manifest)) && layers.any(|layer| is(&layer["digest"], file))
    }
}

fn kept_name(digest: Digest) -> String {
    format!("signatures/{digest}.json")
}
