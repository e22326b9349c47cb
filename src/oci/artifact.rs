//! An OCI artifact of one layer. Its bytes depend on what it is given alone.

use std::collections::HashMap;

use oci_spec::image::{ANNOTATION_TITLE, Descriptor, ImageManifestBuilder, MediaType, SCHEMA_VERSION, Sha256Digest};

use crate::base::{
    error::{ErrorKind, Result},
    text,
};

/// Some registries refuse a config of no bytes.
pub const CONFIG: &[u8] = b"{}";

#[derive(Debug)]
pub struct Artifact {
    pub layer: Vec<u8>,
    pub manifest: Vec<u8>,
}

impl Artifact {
    pub fn new(title: &str, layer: Vec<u8>, is_gzip: bool, annotations: HashMap<String, String>) -> Result<Self> {
        let media_type = if is_gzip { MediaType::ImageLayerGzip } else { MediaType::ImageLayer };
        let manifest = || -> oci_spec::Result<_> {
            let describe = |media_type, bytes: &[u8]| {
                let digest = text::sha256_hex(bytes).parse::<Sha256Digest>();
                digest.map(|digest| Descriptor::new(media_type, bytes.len() as u64, digest))
            };
            let mut descriptor = describe(media_type.clone(), &layer)?;
            descriptor.set_annotations(Some([(ANNOTATION_TITLE.to_owned(), title.to_owned())].into()));
            let manifest = ImageManifestBuilder::default()
                .schema_version(SCHEMA_VERSION)
                .media_type(MediaType::ImageManifest)
                .artifact_type(media_type.clone())
                .config(describe(MediaType::EmptyJSON, CONFIG)?)
                .layers([descriptor])
                .annotations(annotations);
            let mut manifest = serde_json::to_value(manifest.build()?)?;
            // They come from a hash map, and the digest depends on their order.
            manifest["annotations"].sort_all_objects();
            Ok(manifest.to_string().into())
        };
        let manifest = manifest().map_err(|e| ErrorKind::Usage.error(title, &e, "check kcl.mod").caused_by(e))?;
        Ok(Self { layer, manifest })
    }
}

pub fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", text::sha256_hex(bytes))
}
