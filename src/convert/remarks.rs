//! What the user should know about a conversion, gathered so that each thing is said once.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::{
    base::{
        text::{self, count},
        warning::{Warning, WarningKind},
    },
    known::Table,
    model::{Gvk, Model},
};

#[derive(Debug, Default)]
pub struct Remarks {
    /// How many objects of each kind became plain dicts.
    pub(super) untyped: BTreeMap<Gvk, usize>,
    /// For each group and kind that a CRD among the objects defines, its file.
    crd_files: BTreeMap<(String, String), String>,
    pub(super) secrets: usize,
    /// One of the fields that a module will fill in, with the kind that has it.
    pub(super) added_default: Option<(String, String)>,
    /// The files that have a document which is no object.
    pub(super) other_documents: BTreeSet<String>,
    pub kustomize_files: BTreeSet<String>,
}

impl Remarks {
    pub(super) fn note_crd(&mut self, crd: &Value, file: &str) {
        if let Some((group, kind)) = crd["spec"]["group"].as_str().zip(crd["spec"]["names"]["kind"].as_str()) {
            self.crd_files.insert((group.to_owned(), kind.to_owned()), file.to_owned());
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other.untyped.into_iter().for_each(|(gvk, objects)| *self.untyped.entry(gvk).or_default() += objects);
        self.crd_files.extend(other.crd_files);
        self.secrets += other.secrets;
        self.added_default = self.added_default.take().or(other.added_default);
        self.other_documents.extend(other.other_documents);
        self.kustomize_files.extend(other.kustomize_files);
    }

    /// `model` has the kinds of the modules.
    pub fn warnings(&self, model: &Model) -> Vec<Warning> {
        let listed = |files: &BTreeSet<String>| (!files.is_empty()).then(|| text::some_of(&Vec::from_iter(files), 5));
        let mut unconverted = Vec::from_iter(self.untyped.iter().map(|(gvk, objects)| {
            format!(
                "no module has {gvk}, so the code has {} for it; {}",
                count(*objects, "plain dict"),
                self.source(gvk, model)
            )
        }));
        unconverted.extend(listed(&self.other_documents).map(|files| {
            format!("documents without an apiVersion and a kind were left out of {files}; --schema NAME converts them")
        }));
        unconverted.extend(listed(&self.kustomize_files).map(|files| {
            format!("{files} had no effect; to apply them, run `kustomize build DIR | kcl-export convert -`")
        }));
        let mut warnings = Vec::from_iter(unconverted.into_iter().map(|text| WarningKind::Unconverted.warning(text)));
        warnings.extend((self.secrets > 0).then(|| {
            let secrets = count(self.secrets, "Secret");
            WarningKind::Secret
                .warning(format!("the values of {secrets} now stand in the code; take care where you keep it"))
        }));
        warnings.extend(self.added_default.iter().map(|(kind, field)| {
            WarningKind::Assumed.warning(format!(
                "the program will also print the module's defaults, such as `{field}` in {kind}; \
                 generate the module with --omit-defaults to leave them to the server"
            ))
        }));
        warnings
    }

    /// Advice on where to get a module for a kind.
    fn source(&self, gvk: &Gvk, model: &Model) -> String {
        let kinds = model.kinds();
        let versions = kinds.keys().filter(|known| (&known.group, &known.kind) == (&gvk.group, &gvk.kind));
        if let Some(known) = versions.max_by_key(|known| known.priority()) {
            return format!("the modules have it in {}, so move to that or add an older source", known.api_version());
        }
        let table = Table::built_in();
        let source = match (self.crd_files.get(&(gvk.group.clone(), gvk.kind.clone())), table.owner(gvk)) {
            (Some(file), _) => format!("its CRD in {file}"),
            (_, Some(name)) if table.missing_owner(gvk, kinds.into_keys()).is_some() => {
                return format!("run `kcl-export add {name}`");
            }
            (_, Some(name)) => format!("a release of {name} that serves it"),
            _ => format!("the CRDs of {}", gvk.group),
        };
        format!("make a module from {source}, with `kcl-export add` or `generate`")
    }
}
