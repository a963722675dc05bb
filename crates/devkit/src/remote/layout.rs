//! What lies in a registry. A guest has the CNCF's Wasm OCI artifact layout: a manifest, a configuration and one
//! layer, which is the component. A policy has its text as the first layer, and then a layer for each of its guests.

use std::collections::BTreeMap;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use tenter_core::digest::Digest;
use tenter_runtime::signing::Signature;

pub const MANIFEST_TYPE: &str = "application/vnd.oci.image.manifest.v1+json";
pub const INDEX_TYPE: &str = "application/vnd.oci.image.index.v1+json";
const GUEST_CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
const GUEST_TYPE: &str = "application/wasm";
const POLICY_CONFIG_TYPE: &str = "application/vnd.tenter.policy.config.v1+json";
const POLICY_TYPE: &str = "application/vnd.tenter.policy.v1+toml";

const TITLE: &str = "org.opencontainers.image.title";
const VERSION: &str = "org.opencontainers.image.version";
const SOURCE: &str = "org.opencontainers.image.source";
const LICENCE: &str = "org.opencontainers.image.licenses";
/// As in cosign's own artifacts, it is a signature of the layer that it stands on.
const SIGNATURE: &str = "dev.cosignproject.cosign/signature";

/// One file to upload.
pub struct Part {
    pub name: String,
    pub bytes: Vec<u8>,
    pub signature: Option<Signature>,
}

pub enum Upload {
    Guest { component: Part, imports: Vec<String>, exports: Vec<String> },
    Policy { text: Part, guests: Vec<Part> },
}

/// What the publisher says of an artifact. Only `cosign sign` covers it with a signature.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub version: Option<String>,
    pub source: Option<String>,
    pub licence: Option<String>,
}

impl Upload {
    /// Each with its media type.
    pub fn parts(&self) -> Vec<(&'static str, &Part)> {
        match self {
            Self::Guest { component, .. } => vec![(GUEST_TYPE, component)],
            Self::Policy { text, guests } => {
                [(POLICY_TYPE, text)].into_iter().chain(guests.iter().map(|guest| (GUEST_TYPE, guest))).collect()
            }
        }
    }

    pub(super) fn config(&self) -> String {
        let created = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let config = match self {
            Self::Guest { component, imports, exports } => json!({
                "created": created,
                "architecture": "wasm",
                "os": "wasip2",
                "layerDigests": [digest_of(&component.bytes)],
                "component": { "imports": imports, "exports": exports },
            }),
            Self::Policy { .. } => json!({ "created": created }),
        };
        config.to_string()
    }

    pub(super) fn manifest(&self, config: &str, Labels { version, source, licence }: &Labels) -> String {
        let mut layers = Vec::new();
        for (media_type, Part { name, bytes, signature }) in self.parts() {
            let mut layer = descriptor(media_type, bytes);
            layer["annotations"] = json!({ TITLE: name });
            if let Some(signature) = signature {
                layer["annotations"][SIGNATURE] = json!(signature.value);
            }
            layers.push(layer);
        }
        let config_type = if matches!(self, Self::Guest { .. }) { GUEST_CONFIG_TYPE } else { POLICY_CONFIG_TYPE };
        let config = descriptor(config_type, config.as_bytes());
        let labels = [(VERSION, version), (SOURCE, source), (LICENCE, licence)];
        let labels = BTreeMap::from_iter(labels.into_iter().filter_map(|(key, value)| Some((key, value.as_ref()?))));
        let manifest = json!({
            "schemaVersion": 2, "mediaType": MANIFEST_TYPE, "config": config, "layers": layers, "annotations": labels,
        });
        manifest.to_string()
    }
}

/// A manifest, or an index of manifests.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub layers: Vec<Descriptor>,
    pub manifests: Vec<Descriptor>,
    annotations: Option<BTreeMap<String, String>>,
    #[serde(skip)]
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Descriptor {
    pub media_type: String,
    digest: String,
    annotations: Option<BTreeMap<String, String>>,
}

impl Descriptor {
    pub fn digest(&self) -> Result<Digest> {
        self.digest.parse().map_err(anyhow::Error::msg)
    }

    pub fn signature(&self) -> Option<&str> {
        Some(self.annotations.as_ref()?.get(SIGNATURE)?)
    }
}

impl Manifest {
    const OTHER: &str = "it is not a Wasm artifact, which has one application/wasm layer, nor a policy of tenter's";

    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        let manifest = serde_json::from_slice(&bytes).ok().context(Self::OTHER)?;
        Ok(Self { text: String::from_utf8(bytes)?, ..manifest })
    }

    /// The digest of the policy's text, or else of the one component.
    pub fn main_part(&self) -> Result<Digest> {
        let of_type = |wanted| Vec::from_iter(self.layers.iter().filter(|layer| layer.media_type == wanted));
        match (&of_type(POLICY_TYPE)[..], &of_type(GUEST_TYPE)[..]) {
            ([layer], _) | ([], [layer]) => layer.digest(),
            _ => bail!(Self::OTHER),
        }
    }

    pub fn layer(&self, digest: Digest) -> Option<&Descriptor> {
        self.layers.iter().find(|layer| layer.digest().is_ok_and(|own| own == digest))
    }

    pub fn holds_policy(&self, digest: Digest) -> bool {
        self.layer(digest).is_some_and(|layer| layer.media_type == POLICY_TYPE)
    }

    pub fn labels(&self) -> Labels {
        let [version, source, licence] =
            [VERSION, SOURCE, LICENCE].map(|key| self.annotations.as_ref()?.get(key).cloned());
        Labels { version, source, licence }
    }
}

/// The further tag under which a signed file's manifest is found by the file's pin, wherever its own tag has moved.
pub fn tag_of_signed(file: Digest) -> String {
    format!("sha256-{file}.signed")
}

/// As a registry writes it.
pub fn digest_of(bytes: &[u8]) -> String {
    format!("sha256:{}", Digest::of(bytes))
}

fn descriptor(media_type: &str, bytes: &[u8]) -> Value {
    json!({ "mediaType": media_type, "digest": digest_of(bytes), "size": bytes.len() })
}
