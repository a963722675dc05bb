//! The CNCF's Wasm OCI artifact layout: a manifest, a configuration and one layer, which is the component.

use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use tenter_core::digest::Digest;

pub const MANIFEST_TYPE: &str = "application/vnd.oci.image.manifest.v1+json";
pub const INDEX_TYPE: &str = "application/vnd.oci.image.index.v1+json";
const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
const LAYER_TYPE: &str = "application/wasm";

pub struct Component<'a> {
    pub file_name: &'a str,
    pub bytes: &'a [u8],
    pub imports: &'a [String],
    pub exports: &'a [String],
}

impl Component<'_> {
    pub fn config(&self) -> String {
        let config = json!({
            "created": humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            "architecture": "wasm",
            "os": "wasip2",
            "layerDigests": [digest_of(self.bytes)],
            "component": { "imports": self.imports, "exports": self.exports },
        });
        config.to_string()
    }

    pub fn manifest(&self, config: &str) -> String {
        let mut layer = descriptor(LAYER_TYPE, self.bytes);
        layer["annotations"] = json!({ "org.opencontainers.image.title": self.file_name });
        let config = descriptor(CONFIG_TYPE, config.as_bytes());
        json!({ "schemaVersion": 2, "mediaType": MANIFEST_TYPE, "config": config, "layers": [layer] }).to_string()
    }
}

#[derive(Deserialize)]
struct Manifest {
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    media_type: String,
    digest: String,
}

/// The digest of the component that a manifest names.
pub fn component_in(manifest: &[u8]) -> Result<Digest> {
    const OTHER: &str = "it is not a Wasm artifact, which has one application/wasm layer";
    let manifest: Manifest = serde_json::from_slice(manifest).ok().context(OTHER)?;
    let layers: Vec<_> = manifest.layers.iter().filter(|layer| layer.media_type == LAYER_TYPE).collect();
    let [layer] = layers[..] else { bail!(OTHER) };
    layer.digest.parse().map_err(anyhow::Error::msg)
}

/// As a registry writes it.
pub fn digest_of(bytes: &[u8]) -> String {
    format!("sha256:{}", Digest::of(bytes))
}

fn descriptor(media_type: &str, bytes: &[u8]) -> Value {
    json!({ "mediaType": media_type, "digest": digest_of(bytes), "size": bytes.len() })
}
