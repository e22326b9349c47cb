//! A module's archive as an OCI artifact of one layer. The same archive always gives the same manifest.

use super::manifest::{Annotations, Descriptor, Manifest, media_type};

/// The artifact's config blob. It is an empty object, since some registries refuse a blob of no bytes.
pub const CONFIG: &[u8] = b"{}";

/// The annotation from which clients take the name of a layer's file.
const TITLE: &str = "org.opencontainers.image.title";

#[derive(Debug)]
pub struct Artifact {
    pub layer: Vec<u8>,
    pub manifest: Vec<u8>,
}

impl Artifact {
    pub fn new(file_name: &str, layer: Vec<u8>, is_gzip: bool, annotations: Annotations) -> Self {
        let layer_type = if is_gzip { media_type::GZIP_LAYER } else { media_type::TAR_LAYER };
        let title = Annotations::from([(TITLE.to_owned(), file_name.to_owned())]);
        let manifest = Manifest {
            schema_version: 2,
            media_type: Some(media_type::MANIFEST.to_owned()),
            artifact_type: Some(layer_type.to_owned()),
            config: Descriptor::of(media_type::EMPTY_CONFIG, CONFIG),
            layers: vec![Descriptor { annotations: Some(title), ..Descriptor::of(layer_type, &layer) }],
            annotations: Some(annotations),
        };
        Self { layer, manifest: serde_json::json!(manifest).to_string().into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Other bytes would give every published module another digest.
    #[test]
    fn the_bytes_of_a_manifest_are_fixed() {
        let annotations = [("b", "2"), ("a", "1")].map(|(key, value)| (key.to_owned(), value.to_owned()));
        let artifact = Artifact::new("m_1.0.0.tar", b"{}".into(), false, annotations.into());
        let blob = r#""digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","size":2"#;
        let expected = [
            r#"{"schemaVersion":2,"mediaType":"application/vnd.oci.image.manifest.v1+json","#,
            r#""artifactType":"application/vnd.oci.image.layer.v1.tar","#,
            r#""config":{"mediaType":"application/vnd.oci.empty.v1+json","#,
            blob,
            r#"},"layers":[{"mediaType":"application/vnd.oci.image.layer.v1.tar","#,
            blob,
            r#","annotations":{"org.opencontainers.image.title":"m_1.0.0.tar"}}],"annotations":{"a":"1","b":"2"}}"#,
        ];
        assert_eq!(String::from_utf8_lossy(&artifact.manifest), expected.concat());
    }
}
