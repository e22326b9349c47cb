//! The fields of an [OCI image manifest] that kcl-export writes or reads.
//!
//! A manifest is named by the digest of its bytes. Reordering the fields of these structs would therefore change the
//! digest of every published module.
//!
//! [OCI image manifest]: https://github.com/opencontainers/image-spec/blob/main/manifest.md

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::text;

/// The media types that kcl-export sends or asks for.
pub mod media_type {
    pub const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
    pub const DOCKER_MANIFEST: &str = "application/vnd.docker.distribution.manifest.v2+json";
    pub const INDEX: &str = "application/vnd.oci.image.index.v1+json";
    pub const EMPTY_CONFIG: &str = "application/vnd.oci.empty.v1+json";
    pub const TAR_LAYER: &str = "application/vnd.oci.image.layer.v1.tar";
    pub const GZIP_LAYER: &str = "application/vnd.oci.image.layer.v1.tar+gzip";
}

/// Sorted, so that equal annotations give equal bytes.
pub type Annotations = BTreeMap<String, String>;

/// Lists the blobs of an artifact. An OCI or a Docker manifest parses as this, and an index does not.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub schema_version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub media_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artifact_type: Option<String>,
    pub config: Descriptor,
    pub layers: Vec<Descriptor>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<Annotations>,
}

/// Refers to one blob.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Descriptor {
    pub media_type: String,
    pub digest: String,
    pub size: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<Annotations>,
}

impl Manifest {
    /// `None` unless the bytes are a manifest whose digests are all well-formed.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let manifest: Self = serde_json::from_slice(bytes).ok()?;
        // A digest becomes part of a URL, so the registry must not get to write a path there.
        let is_well_formed = manifest.layers.iter().chain([&manifest.config]).all(|blob| is_digest(&blob.digest));
        is_well_formed.then_some(manifest)
    }
}

impl Descriptor {
    pub fn of(media_type: &str, blob: &[u8]) -> Self {
        Self { media_type: media_type.to_owned(), digest: digest(blob), size: blob.len() as u64, annotations: None }
    }
}

/// The name under which a registry stores a blob or a manifest.
pub fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", text::sha256_hex(bytes))
}

/// Whether the text is `ALGORITHM:ENCODED`, by the grammar in
/// <https://github.com/opencontainers/image-spec/blob/main/descriptor.md#digests>.
fn is_digest(text: &str) -> bool {
    let Some((algorithm, encoded)) = text.split_once(':') else { return false };
    let consists_of = |part: &str, is_allowed: fn(u8) -> bool| !part.is_empty() && part.bytes().all(is_allowed);
    let hex_length = match algorithm {
        "sha256" => 64,
        "sha384" => 96,
        "sha512" => 128,
        _ => {
            let mut components = algorithm.split(['+', '.', '_', '-']);
            return components.all(|part| consists_of(part, |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9')))
                && consists_of(encoded, |byte| byte.is_ascii_alphanumeric() || b"=_-".contains(&byte));
        }
    };
    encoded.len() == hex_length && consists_of(encoded, |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn with_layer(digest: &str) -> Option<Manifest> {
        let config = Descriptor::of(media_type::EMPTY_CONFIG, b"{}");
        let layer = json!({"mediaType": media_type::TAR_LAYER, "digest": digest, "size": 1, "urls": []});
        Manifest::parse(json!({"schemaVersion": 2, "config": config, "layers": [layer]}).to_string().as_bytes())
    }

    #[test]
    fn a_manifest_needs_well_formed_digests() {
        for good in [&digest(b"a"), "multihash+base58:QmRZxt2b1FVZPNqd8hsiykDL3TdBDeTSPX9Kv46HmX4Gx8"] {
            assert!(with_layer(good).is_some(), "{good}");
        }
        for bad in ["", "sha256", "sha256:abc", "a:", ":a", "../../tags/list", "../a:b", "a:b/../c", "a:b?c"] {
            assert!(with_layer(bad).is_none(), "{bad}");
        }
    }

    #[test]
    fn an_index_is_no_manifest() {
        assert!(Manifest::parse(br#"{"schemaVersion": 2, "manifests": []}"#).is_none());
    }
}
