//! Messages to definitions.

use indexmap::IndexMap;
use prost_types::{
    DescriptorProto, EnumDescriptorProto, FieldDescriptorProto,
    field_descriptor_proto::{Label, Type},
};

use super::{conventions, file::ProtoFile, options::ProtoOptions};
use crate::{
    base::error::{Error, ErrorKind, Result},
    model::{
        Constraint, Definition, Dialect, Extra, Format, Gvk, NameSource, Notation, OBJECT_META, Object, RootStatus,
        Schema, Types,
    },
    read::{kubernetes, supplied},
};

// Field numbers in `descriptor.proto`, by which comments and lines are found.
const IMPORTS: i32 = 3;
const MESSAGES: i32 = 4;
const FIELDS: i32 = 2;
const NESTED: i32 = 3;

const META: &str = "k8s.io.apimachinery.pkg.apis.meta.v1";
const META_KINDS: [&str; 5] = ["APIGroup", "APIGroupList", "APIResourceList", "APIVersions", "Status"];
const MOST_EMBEDDING: usize = 8;

struct Message<'p> {
    file: &'p ProtoFile,
    descriptor: &'p DescriptorProto,
    full_name: String,
    path: Vec<i32>,
}

pub fn read(files: &[ProtoFile], options: &ProtoOptions) -> Result<Vec<Definition>> {
    if files.is_empty() { Ok(Vec::new()) } else { Messages::new(files, options)?.definitions() }
}

struct Messages<'p> {
    messages: IndexMap<String, Message<'p>>,
    enums: IndexMap<String, &'p EnumDescriptorProto>,
    supplied: Vec<Definition>,
    options: &'p ProtoOptions,
}

impl Message<'_> {
    fn inner_path(&self, section: i32, index: usize) -> Vec<i32> {
        [&self.path[..], &[section, index as i32]].concat()
    }

    /// The parser makes such a message for each `map<K, V>`.
    fn is_map_entry(&self) -> bool {
        let is_marked =
            |options: &prost_types::MessageOptions| options.map_entry() || !options.uninterpreted_option.is_empty();
        self.descriptor.name().ends_with("Entry")
            && self.path.len() > 2
            && self.descriptor.options.as_ref().is_some_and(is_marked)
    }

    /// The swagger has a free-form object in its place.
    fn is_empty(&self) -> bool {
        self.descriptor.field.is_empty()
    }

    /// A Go slice with a name, such as ExtraValue.
    fn is_list_wrapper(&self) -> bool {
        matches!(&self.descriptor.field[..], [only] if only.name() == "items" && only.label() == Label::Repeated)
            && self.file.comment(&self.path).has(&["protobuf.nullable"])
    }
}

impl<'p> Messages<'p> {
    pub fn new(files: &'p [ProtoFile], options: &'p ProtoOptions) -> Result<Self> {
        let mut all =
            Self { messages: IndexMap::new(), enums: IndexMap::new(), supplied: supplied::definitions()?, options };
        for file in files {
            let top = &file.descriptor;
            all.declare(file, top.package(), &[MESSAGES], &top.message_type, &top.enum_type)?;
        }
        for stated in &options.inlined {
            let mut fields =
                all.messages.values().flat_map(|one| one.descriptor.field.iter().map(move |field| (one, field)));
            if !fields
                .any(|(one, field)| format!(".{}.{}", one.full_name, field.name()).ends_with(&format!(".{stated}")))
            {
                return Err(ErrorKind::Usage.error(
                    format!("--proto-inline {stated}"),
                    "names no field",
                    "write Message.field as the proto spells it",
                ));
            }
        }
        Ok(all)
    }

    fn declare(
        &mut self,
        file: &'p ProtoFile,
        scope: &str,
        path: &[i32],
        messages: &'p [DescriptorProto],
        enums: &'p [EnumDescriptorProto],
    ) -> Result<()> {
        let qualified = |name: &str| format!("{scope}.{name}").trim_start_matches('.').to_owned();
        self.enums.extend(enums.iter().map(|one| (qualified(one.name()), one)));
        for (index, descriptor) in messages.iter().enumerate() {
            let (full_name, path) = (qualified(descriptor.name()), [path, &[index as i32]].concat());
            self.declare(
                file,
                &full_name,
                &[&path[..], &[NESTED]].concat(),
                &descriptor.nested_type,
                &descriptor.enum_type,
            )?;
            if let Some(first) = self.messages.get(&full_name).filter(|first| first.descriptor != descriptor) {
                let cause = format!("defines {full_name} differently from {}", first.file.place(&first.path));
                return Err(ErrorKind::Definition.error(file.place(&path), cause, "pass only one of the two"));
            }
            self.messages.entry(full_name.clone()).or_insert(Message { file, descriptor, full_name, path });
        }
        Ok(())
    }

    pub fn definitions(&self) -> Result<Vec<Definition>> {
        let has_json_form =
            |message: &Message| kubernetes::json_form(&conventions::definition_id(&message.full_name)).is_some();
        let records =
            self.messages.values().filter(|one| !one.is_map_entry() && !one.is_list_wrapper() && !has_json_form(one));
        records.map(|message| self.definition(message)).collect()
    }

    fn definition(&self, message: &Message) -> Result<Definition> {
        let object = self.object(message, 0)?;
        let gvk = self.gvk(message, &object)?;
        let is_record = !message.is_empty();
        let mut schema = if is_record { Schema::object(object) } else { Schema::of(Types::OBJECT) };
        message.file.comment(&message.path).apply(&mut schema);
        if let Some(gvk) = &gvk {
            kubernetes::make_kind(&mut schema, gvk, RootStatus::Unknown);
        } else if message.full_name.strip_prefix(META) == Some(".DeleteOptions") {
            // It is a kind in every group, so neither value is a constant.
            schema.edit_object(add_type_meta);
        }
        Ok(Definition {
            is_open: false,
            subtypes: Vec::new(),
            id: conventions::definition_id(&message.full_name).into(),
            origin: message.file.name.clone(),
            name_source: NameSource::Dotted { name: None },
            dialect: Dialect::BuiltIn,
            notation: Notation::Proto,
            gvk,
            scope: None,
            plural: None,
            status: RootStatus::Unknown,
            is_record,
            schema,
        })
    }

    fn gvk(&self, message: &Message, object: &Object) -> Result<Option<Gvk>> {
        let (package, kind) = (message.file.descriptor.package(), message.descriptor.name());
        if package == META {
            return Ok(META_KINDS.contains(&kind).then(|| Gvk::new("v1", kind)));
        }
        let metadata = object.properties.get("metadata").and_then(Schema::reference);
        let has_metadata = metadata.is_some_and(|id| **id == *OBJECT_META || id.ends_with(".meta.v1.ListMeta"));
        // Other people's templates go by any name, but no list holds them.
        let list = self.messages.get(&format!("{}List", message.full_name));
        let has_list =
            list.is_some_and(|list| list.descriptor.field.iter().any(|one| one.type_name().ends_with("ListMeta")));
        if !(has_metadata || has_list || conventions::is_review(kind, object))
            || conventions::is_template(kind)
            || !has_list && !package.starts_with("k8s.io.") && self.is_field_type(message)
        {
            return Ok(None);
        }
        let group = conventions::group(package, self.options).ok_or_else(|| {
            let cause = format!("{kind} is a kind, but a proto file does not state its API group");
            ErrorKind::Definition.error(
                message.file.place(&message.path),
                cause,
                format!("pass --proto-group {package}=GROUP"),
            )
        })?;
        Ok(Some(Gvk { group, version: package.rsplit('.').next().unwrap_or_default().into(), kind: kind.into() }))
    }

    fn is_field_type(&self, message: &Message) -> bool {
        let uses =
            |user: &Message| user.descriptor.field.iter().any(|field| self.resolve(user, field) == message.full_name);
        self.messages.values().any(uses)
    }

    fn object(&self, message: &Message, depth: usize) -> Result<Object> {
        let (package, name) = (message.file.descriptor.package(), message.descriptor.name());
        let mut object = Object { extra: Extra::Pruned, ..Object::default() };
        for (index, field) in message.descriptor.field.iter().enumerate() {
            let path = message.inner_path(FIELDS, index);
            if conventions::is_embedded(package, name, field.name(), field.type_name(), self.options) {
                self.embed(message, index, depth, &mut object)?;
                continue;
            }
            let (comment, key) = (message.file.comment(&path), conventions::json_name(package, name, field.name()));
            let mut schema = self.field(message, index, depth)?;
            comment.apply(&mut schema);
            if comment.is_required() && field.oneof_index.is_none() {
                object.required.insert(key.clone());
            }
            object.properties.insert(key, schema);
        }
        Ok(object)
    }

    fn embed(&self, message: &Message, index: usize, depth: usize, object: &mut Object) -> Result<()> {
        let target = self.resolve(message, &message.descriptor.field[index]);
        match self.messages.get(&target) {
            _ if target.ends_with(".TypeMeta") => add_type_meta(object),
            Some(inner) if depth < MOST_EMBEDDING => {
                let inner = self.object(inner, depth + 1)?;
                object.properties.extend(inner.properties);
                object.required.extend(inner.required);
            }
            _ => {
                self.field(message, index, depth)?;
                let place = message.file.place(&message.inner_path(FIELDS, index));
                return Err(ErrorKind::Definition.error(
                    place,
                    "this field cannot be inlined",
                    "name a field whose type is another message",
                ));
            }
        }
        Ok(())
    }

    fn field(&self, message: &Message, index: usize, depth: usize) -> Result<Schema> {
        let field = message.descriptor.field.get(index).ok_or_else(|| self.unknown(message, index, "a map's value"))?;
        let formatted = |types, format| Schema::of(types).with(Constraint::Format(format));
        let one = match field.r#type() {
            _ if field.type_name.is_some() => {
                let target = self.resolve(message, field);
                match self.messages.get(&target).filter(|_| depth < MOST_EMBEDDING) {
                    Some(entry) if entry.is_map_entry() => return self.field(entry, 1, depth + 1).map(Schema::map),
                    Some(wrapper) if wrapper.is_list_wrapper() => self.field(wrapper, 0, depth + 1)?,
                    found => self.named(&target, found).ok_or_else(|| self.unknown(message, index, &target))?,
                }
            }
            Type::Bool => Schema::of(Types::BOOLEAN),
            Type::String => Schema::of(Types::STRING),
            Type::Bytes => formatted(Types::STRING, Format::GoBytes),
            Type::Double | Type::Float => Schema::of(Types::NUMBER),
            Type::Int32 | Type::Sint32 | Type::Sfixed32 => formatted(Types::INTEGER, Format::Int32),
            _ => Schema::of(Types::INTEGER),
        };
        Ok(if field.label() == Label::Repeated { Schema::list(one) } else { one })
    }

    fn named(&self, full_name: &str, message: Option<&Message>) -> Option<Schema> {
        if let Some(found) = self.enums.get(full_name) {
            let names = found.value.iter().map(|value| value.name().into());
            let values = names.chain(found.value.iter().map(|value| value.number().into())).collect();
            return Some(Schema::of(Types::INT_OR_STRING).with(Constraint::Enum(values)));
        }
        let id = conventions::definition_id(full_name);
        let is_known = message.is_some() || self.supplied.iter().any(|one| *one.id == id);
        kubernetes::json_form(&id)
            .or_else(|| message.is_some_and(Message::is_empty).then(|| Schema::of(Types::OBJECT)))
            .or_else(|| is_known.then(|| Schema::named(id.into())))
    }

    /// The full name of a field's type, looked for from the innermost scope outwards.
    fn resolve(&self, message: &Message, field: &FieldDescriptorProto) -> String {
        let name = field.type_name();
        let scopes = std::iter::successors(Some(message.full_name.as_str()), |scope| Some(scope.rsplit_once('.')?.0));
        let mut candidates = scopes.map(|scope| format!("{scope}.{name}"));
        let found = candidates.find(|one| self.messages.contains_key(one) || self.enums.contains_key(one));
        found.unwrap_or_else(|| name.trim_start_matches('.').to_owned())
    }

    fn unknown(&self, message: &Message, index: usize, name: &str) -> Error {
        let (file, field) = (message.file, message.file.place(&message.inner_path(FIELDS, index)));
        let provides = |import: &String| {
            import
                .rsplit_once('/')
                .is_some_and(|(folder, _)| name.starts_with(&(folder.replace('/', ".").replace('-', "_") + ".")))
        };
        match file.descriptor.dependency.iter().enumerate().find(|(_, import)| provides(import)) {
            Some((index, import)) => {
                let cause = format!("the import {import:?} is not among the inputs, and {field} needs {name} from it");
                ErrorKind::Definition.error(
                    file.place(&[IMPORTS, index as i32]),
                    cause,
                    "add that file, or pass a folder that holds both",
                )
            }
            None => ErrorKind::Definition.error(
                field,
                format!("no input defines {name}"),
                "add the file that this one imports it from",
            ),
        }
    }
}

fn add_type_meta(object: &mut Object) {
    object.properties.extend(["apiVersion", "kind"].map(|name| (name.to_owned(), Schema::of(Types::STRING))));
}
