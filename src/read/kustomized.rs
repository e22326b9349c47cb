//! A folder of definitions that is a kustomization: which of its files count, and what it lists that is not there.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use crate::{
    base::{error::Result, file_path::without_dots},
    document::{
        self, Input, Loader, Location,
        kustomization::{self, FILE_NAMES, Use},
    },
};

/// A patch that mentions none of these cannot change a schema. Most only add a webhook or an annotation.
const SCHEMA_WORDS: [&str; 8] =
    ["versions", "validation", "names:", "/names", "scope", "/group", "preserveUnknownFields: true", "$patch"];

#[derive(Default)]
pub struct Kustomized {
    /// The files that it takes objects from, also through other kustomizations and from outside the folder.
    pub resources: BTreeMap<PathBuf, Input>,
    pub patches: BTreeSet<PathBuf>,
    /// Whether a patch may change a schema, so that only kustomize can tell what comes out.
    pub patches_schemas: bool,
    /// The resources that are remote or missing, as they are written.
    pub unread: Vec<String>,
    visited: BTreeSet<PathBuf>,
}

/// The files of a source.
pub struct Files<'f> {
    pub inside: &'f BTreeMap<&'f Path, &'f Input>,
    pub loader: &'f dyn Loader,
}

impl Kustomized {
    /// `None` if the folder has no kustomization of its own.
    pub fn of(root: &Path, files: &Files) -> Result<Option<Self>> {
        let Some(top) = FILE_NAMES.iter().find_map(|name| files.inside.get(&*root.join(name))) else { return Ok(None) };
        let inside =
            BTreeMap::from_iter(files.inside.iter().map(|(path, input)| (without_dots(path), (*path, *input))));
        // A download holds only its own folder, and must not lead to the files of this machine.
        let is_on_disk = top.bytes.is_none();
        let find = |path: &Path| match inside.get(&without_dots(path)) {
            Some((path, input)) => Some((path.to_path_buf(), (*input).clone())),
            None if is_on_disk => {
                let real = files.loader.canonical(&Location::File(path.to_owned()))?;
                Some((
                    without_dots(path),
                    Input { location: Some(real), ..Input::at(Location::File(without_dots(path))) },
                ))
            }
            None => None,
        };
        let mut found = Self::default();
        found.visit(root, &find, files.loader)?;
        Ok(Some(found))
    }

    /// Returns whether the folder has a kustomization.
    fn visit(
        &mut self,
        folder: &Path,
        find: &dyn Fn(&Path) -> Option<(PathBuf, Input)>,
        loader: &dyn Loader,
    ) -> Result<bool> {
        let text_of = |input: &Input| -> Result<String> {
            Ok(document::decode(&input.name, &input.bytes(loader)?)?.into_owned())
        };
        let Some((path, input)) = FILE_NAMES.iter().find_map(|name| find(&folder.join(name))) else { return Ok(false) };
        if !self.visited.insert(path) {
            return Ok(true);
        }
        let listed = document::parse_first(&input.name, &text_of(&input)?)?;
        let references = kustomization::references(&listed).into_iter();
        for resource in
            references.filter(|one| matches!(one.used_as, Use::Resource | Use::Component)).map(|one| one.name)
        {
            let path = without_dots(&folder.join(resource));
            if let Some((path, input)) = find(&path) {
                self.resources.insert(path, input);
            } else if kustomization::is_remote(resource) || !self.visit(&path, find, loader)? {
                self.unread.push(resource.to_owned());
            }
        }
        for patch in kustomization::patches(&listed) {
            let text = if patch.is_inline {
                patch.text.to_owned()
            } else {
                let Some((path, input)) = find(&folder.join(patch.text)) else { continue };
                self.patches.insert(path);
                text_of(&input)?
            };
            self.patches_schemas |= SCHEMA_WORDS.iter().any(|word| text.contains(word));
        }
        Ok(true)
    }
}
