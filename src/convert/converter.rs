//! Converts the documents that were parsed together.

use serde_json::Value;

use super::{
    builder::{Builder, Root},
    clean,
    modules::{Constructor, Constructors},
    records::{self, Record},
    remarks::Remarks,
    stanza::{Stanza, Subject},
};
use crate::{
    document::{Part, Positions},
    evaluate::Evaluator,
    manifests::{Entry, Role},
    model::{Definition, Gvk},
};

#[derive(Clone, Copy)]
pub struct Converter<'c> {
    pub constructors: &'c Constructors,
    pub evaluator: Evaluator<'c>,
    pub definition_of: &'c (dyn Fn(&Gvk) -> Option<&'c Definition> + Sync),
    /// For documents of no known kind.
    pub schema: Option<&'c Definition>,
    pub cleans: bool,
}

impl<'c> Converter<'c> {
    /// Leaves in `entries` what the program will hold, so that it can be judged.
    pub fn convert(self, part: Part, entries: &mut Vec<Entry>) -> (Stanza<'c>, Remarks) {
        let mut remarks = Remarks::default();
        entries.retain(|entry| self.takes(entry, &mut remarks));
        let constructors = Vec::from_iter(entries.iter_mut().map(|entry| self.prepare(entry, &mut remarks)));

        // Each of several JSON documents has a text of its own, and JSON has neither comments nor anchors.
        let is_one_text = entries.iter().all(|entry| std::ptr::eq(entry.document.part.text, part.text));
        let positions = (is_one_text && part.text.contains(['#', '&'])).then(|| Positions::of(part));
        let mut builder = Builder::new(positions.as_ref().map(Positions::comments).unwrap_or_default());
        for (index, (Entry { document, .. }, constructor)) in entries.iter().zip(constructors).enumerate() {
            builder.add(Root {
                value: &document.value,
                node: positions.as_ref().and_then(|positions| positions.node(&document.path)),
                subject: subject(&document.value, constructor),
                constructor,
                is_last: index + 1 == entries.len(),
            });
        }
        (builder.finish(), remarks)
    }

    fn takes(self, entry: &Entry, remarks: &mut Remarks) -> bool {
        let left_out = match entry.role {
            Role::Kustomization => &mut remarks.kustomize_files,
            Role::Other if self.schema.is_none() => &mut remarks.other_documents,
            _ => return true,
        };
        left_out.insert(entry.document.part.file.to_string());
        false
    }

    /// Makes a document's value what the program is to say, and returns its constructor.
    fn prepare(self, Entry { document, role }: &mut Entry, remarks: &mut Remarks) -> Option<&'c Constructor> {
        let value = &mut document.value;
        let gvk = if let Role::Object(gvk) = &*role { Some(gvk) } else { None };
        let (constructor, definition) = match (gvk.and_then(|gvk| self.constructors.kind(gvk)), gvk, self.schema) {
            (Some(constructor), Some(gvk), _) => (Some(constructor), (self.definition_of)(gvk)),
            (_, Some(gvk), None) => {
                *remarks.untyped.entry(gvk.clone()).or_default() += 1;
                (None, None)
            }
            (.., schema) => (self.constructors.named.as_ref().filter(|_| value.is_object()), schema),
        };
        if let Some(gvk) = gvk {
            let has_values =
                ["data", "stringData"].iter().any(|key| value[key].as_object().is_some_and(|all| !all.is_empty()));
            remarks.secrets += usize::from(gvk.is_secret() && has_values);
            if gvk.is_crd() {
                remarks.note_crd(value, document.part.file);
            }
            if self.cleans {
                clean::drop_bookkeeping(value, definition);
            }
        }
        let constructor = constructor?;
        if let Some(definition) = definition {
            if self.cleans {
                clean::drop_defaults(value, definition, self.evaluator);
            }
            let added = self.settle_defaults(value, definition).filter(|_| !constructor.omits_defaults);
            remarks.added_default =
                remarks.added_default.take().or(added.map(|field| (constructor.schema.clone(), field)));
        }
        Some(constructor)
    }

    /// Drops each null that stands for the default of a required field, since KCL would refuse `None` there.
    /// Returns the name of a field that the module will fill in.
    fn settle_defaults(self, value: &mut Value, definition: &Definition) -> Option<String> {
        let mut added = None;
        records::each(self.evaluator.model, &definition.schema, value, &mut |Record { object, fields, .. }| {
            let defaulted =
                object.properties.iter().filter(|(_, one)| one.default.is_some() && !one.default_is_implicit);
            for (name, field) in defaulted {
                let is_refused = object.required.contains(name) && !field.nullable && definition.dialect.prunes();
                if is_refused && fields.get(name).is_some_and(Value::is_null) {
                    fields.shift_remove(name);
                }
                if added.is_none() && !fields.contains_key(name) {
                    added = Some(name.clone());
                }
            }
        });
        added
    }
}

fn subject(value: &Value, constructor: Option<&Constructor>) -> Subject {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let metadata = &value["metadata"];
    let schema = constructor.filter(|one| !one.is_kind).map(|one| one.schema.as_str());
    Subject::Object {
        kind: schema.or(value["kind"].as_str()).unwrap_or("document").to_owned(),
        namespace: text(&metadata["namespace"]),
        name: text(metadata.get("name").unwrap_or(&metadata["generateName"])),
    }
}
