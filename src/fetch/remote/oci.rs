//! `oci://HOST/PATH:TAG`: a chart or a KCL module in a registry.

use super::{
    license::CHART_LICENSE,
    upstream::{Upstream, newest},
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        text,
    },
    fetch::content::{self, Content, Details, Revision},
    oci::{
        manifest::{Descriptor, Manifest, digest},
        reference::Reference,
        registry::Registry,
    },
};

pub struct OciRepository<'s> {
    pub reference: &'s Reference,
    pub registry: Registry,
}

impl Upstream for OciRepository<'_> {
    fn resolve(&self) -> Result<Revision> {
        let tag = match &self.reference.tag {
            Some(tag) => Some(tag.clone()),
            None => newest(&self.versions()?),
        };
        let manifest = tag.as_deref().map(|tag| self.registry.manifest(tag)).transpose();
        let Some(manifest) = manifest.map_err(|failure| self.registry.explain(failure))?.flatten() else {
            let (tag, tags) = (tag.unwrap_or("that is a stable version".into()), self.versions()?);
            let advice = format!("check the path and the tag; {}", text::likest(&tag, tags.iter().map(String::as_str)));
            return Err(ErrorKind::Usage.error(self.reference, format!("the repository has no tag {tag}"), advice));
        };
        Ok(Revision { version: tag.map(|tag| tag.replace('_', "+")), digest: Some(digest(&manifest)), commit: None })
    }

    fn download(&self, revision: &Revision) -> Result<(Content, Details)> {
        let wanted = revision
            .digest
            .as_deref()
            .filter(|text| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b':'))
            .unwrap_or("none");
        let manifest = self.registry.manifest(wanted).map_err(|failure| self.registry.explain(failure))?;
        let manifest = manifest.filter(|bytes| digest(bytes) == wanted).ok_or_else(|| {
            ErrorKind::Conflict.error(
                self.reference,
                format!("the registry no longer has {wanted}"),
                "run `kcl-export update` to take what the tag holds now",
            )
        })?;
        let manifest = Manifest::parse(&manifest);
        // A signed Helm chart has a second layer, which holds its provenance file.
        let is_archive = |layer: &&Descriptor| layer.media_type.contains("tar");
        let layer = manifest.iter().flat_map(|manifest| &manifest.layers).find(is_archive).ok_or_else(|| {
            ErrorKind::Definition.error(
                self.reference,
                "is neither a Helm chart nor a KCL module",
                "check the reference",
            )
        })?;
        let archive = self.registry.blob(layer).map_err(|failure| self.registry.explain(failure))?;
        let stated = |key: &str| manifest.as_ref()?.annotations.as_ref()?.get(key).cloned();
        let details = Details {
            created: stated("org.opencontainers.image.created").as_deref().and_then(content::timestamp),
            license: stated("org.opencontainers.image.licenses").or_else(|| stated(CHART_LICENSE)),
            unread: Vec::new(),
        };
        Ok((Content::File(archive), details))
    }

    fn versions(&self) -> Result<Vec<String>> {
        self.registry.tags().map_err(|failure| self.registry.explain(failure))
    }
}
