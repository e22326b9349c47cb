//! Whether a schema is structural: <https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definitions/#specifying-a-structural-schema>

use serde_json::{Value, json};

use crate::{
    base::path::{FieldPath, Segment},
    evaluate::re2,
    server::remark::{At, Level, Remark, items},
};

pub const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_TYPE: &str = "x-kubernetes-map-type";
pub const RULES: &str = "x-kubernetes-validations";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
const PRESERVES: &str = "x-kubernetes-preserve-unknown-fields";

const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];
const UNSUPPORTED: [&str; 8] =
    ["$ref", "$schema", "id", "additionalItems", "patternProperties", "definitions", "dependencies", "uniqueItems"];
const NOT_IN_ARMS: [&str; 13] = [
    "type",
    "additionalProperties",
    "default",
    "title",
    "description",
    "nullable",
    PRESERVES,
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
    RULES,
];
/// Without dashes, which the server ignores.
const STRING_FORMATS: [&str; 26] = [
    "bsonobjectid",
    "uri",
    "email",
    "hostname",
    "ipv4",
    "ipv6",
    "cidr",
    "mac",
    "uuid",
    "uuid3",
    "uuid4",
    "uuid5",
    "isbn",
    "isbn10",
    "isbn13",
    "creditcard",
    "ssn",
    "hexcolor",
    "rgbcolor",
    "byte",
    "password",
    "date",
    "duration",
    "datetime",
    "k8sshortname",
    "k8slongname",
];

#[derive(Default)]
struct Faults(Vec<Remark>);

pub fn judge(root: &At) -> Vec<Remark> {
    let mut faults = Faults::default();
    faults.refuse_if(
        root.value["type"] != "object" && (is_set(&root.value["type"]) || !is_set(&root.value[PRESERVES])),
        root,
        "type",
        "must be object at the root",
    );
    ["nullable", "additionalProperties"]
        .iter()
        .for_each(|key| faults.refuse_if(is_set(&root.value[key]), root, key, "must not be set at the root"));
    if let Some(metadata) = root.get(&["properties", "metadata"]) {
        let is_name = |key: &String| key == "name" || key == "generateName";
        let extra = metadata.entries(&[]).filter(|(key, at)| {
            is_set(at.value)
                && *key != "type"
                && !(*key == "properties" && at.value.as_object().is_some_and(|all| all.keys().all(is_name)))
        });
        extra.for_each(|(key, _)| {
            faults.refuse_if(
                key != "example" && key != "externalDocs",
                &metadata,
                key,
                "may only restrict name and generateName",
            )
        });
    }
    for field in ["apiVersion", "kind", "metadata"].iter().filter_map(|name| root.get(&["properties", name])) {
        field
            .entries(&["properties"])
            .map(|(_, inner)| inner)
            .chain([field.clone()])
            .for_each(|at| faults.refuse_if(at.value.get("default").is_some(), &at, "default", "must not be set here"));
    }
    root.value.as_object().into_iter().for_each(|_| faults.structure(root));
    arms(root).for_each(|arm| faults.completeness(&arm, root.value));
    faults.resource(root);
    faults.0
}

/// The schemas of its fields, items or values.
pub fn children<'v>(schema: &At<'v>) -> impl Iterator<Item = At<'v>> + use<'v> {
    let inner = [schema.get(&["items"]), schema.get(&["additionalProperties"])].into_iter().flatten();
    schema.entries(&["properties"]).map(|(_, field)| field).chain(inner).filter(|child| child.value.is_object())
}

/// Whether a path in a CRD leads into the schema of a list's items or of a map's values. Go reads those with a decoder
/// of their own, which drops an unknown keyword even under strict validation.
pub fn is_read_leniently(path: &FieldPath) -> bool {
    let mut steps = path.0.iter().filter_map(Segment::name).skip_while(|name| *name != "openAPIV3Schema");
    while let Some(keyword) = steps.next() {
        match keyword {
            "items" | "additionalProperties" => return true,
            // The next step is the name of a field, which may be spelled like a keyword.
            "properties" => drop(steps.next()),
            _ => {}
        }
    }
    false
}

/// The schema at a path such as `.spec.size` or `.labels['a.b']`.
pub fn field_at<'v>(schema: &'v Value, path: &str) -> Option<&'v Value> {
    let step = |schema: &'v Value, step: &Segment| {
        schema["properties"].get(step.name()?).or(schema.get("additionalProperties").filter(|values| **values != false))
    };
    FieldPath::parse(path)
        .filter(|parsed| path.starts_with(['.', '[']) && !parsed.is_empty())?
        .0
        .iter()
        .try_fold(schema, step)
}

/// Go cannot tell most empty values from absent ones.
fn is_set(value: &Value) -> bool {
    !(value.is_null()
        || *value == false
        || *value == ""
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(|all| all.is_empty()))
}

fn arms<'v>(schema: &At<'v>) -> impl Iterator<Item = At<'v>> + use<'v> {
    let lists = ["allOf", "anyOf", "oneOf"].map(|keyword| schema.items(&[keyword]));
    lists.into_iter().flatten().chain(schema.get(&["not"]))
}

impl Faults {
    fn refuse_if(&mut self, is_broken: bool, schema: &At, keyword: &str, message: &str) {
        self.0.extend(is_broken.then(|| schema.field(keyword).remark(Level::Refusal, "structural", message)));
    }

    fn structure(&mut self, schema: &At) {
        let value = schema.value;
        let (is_embedded, preserves, is_either) =
            (is_set(&value[EMBEDDED]), is_set(&value[PRESERVES]), is_set(&value[INT_OR_STRING]));
        let is_known = TYPES.iter().any(|name| value["type"] == *name);
        self.refuse_if(
            is_set(&value["type"]) && !is_known,
            schema,
            "type",
            "must be object, array, string, integer, number or boolean",
        );
        let is_root = schema.path.0.last().and_then(Segment::name) == Some("openAPIV3Schema");
        self.refuse_if(!is_set(&value["type"]) && !preserves && !is_either && !is_root, schema, "type", "must be set");
        self.refuse_if(value["type"] == "array" && value["items"].is_null(), schema, "items", "must be set");
        self.refuse_if(value[PRESERVES] == false, schema, PRESERVES, "must be true or absent");
        self.refuse_if(
            is_either && (preserves || is_embedded),
            schema,
            INT_OR_STRING,
            "must not be set on a value that is an object",
        );
        let is_map = !value["additionalProperties"].is_null();
        self.refuse_if(
            is_map && value["additionalProperties"] != true && is_set(&value["properties"]),
            schema,
            "additionalProperties",
            "must not be set beside properties",
        );
        if is_embedded {
            self.refuse_if(
                value["type"] != "object" || is_map,
                schema,
                EMBEDDED,
                "needs an object without additionalProperties",
            );
            self.refuse_if(
                !preserves && !is_set(&value["properties"]),
                schema,
                EMBEDDED,
                &format!("needs properties or {PRESERVES}"),
            );
            self.resource(schema);
        }
        if let Some(sort) = value[MAP_TYPE].as_str() {
            self.refuse_if(
                value["type"] != "object" || !["atomic", "granular"].contains(&sort),
                schema,
                MAP_TYPE,
                "must be atomic or granular, on an object",
            );
        }
        self.list(schema);
        self.keywords(schema);
        self.format(schema);
        let either = json!([{"type": "integer"}, {"type": "string"}]);
        let is_either_arm =
            |arm: &At| value["anyOf"] == either && arm.path.0[schema.path.0.len()].name() == Some("anyOf");
        for (index, arm) in arms(schema).enumerate().filter(|(_, arm)| !is_either_arm(arm)) {
            self.arm(&arm, index == 0 && value["allOf"][0]["anyOf"] == either);
        }
        children(schema).for_each(|child| self.structure(&child));
    }

    fn resource(&mut self, schema: &At) {
        for (name, wanted) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
            schema.get(&["properties", name]).iter().for_each(|field| {
                self.refuse_if(field.value["type"] != wanted, field, "type", &format!("must be {wanted}"))
            });
        }
    }

    /// What holds for any schema, also inside `oneOf` and its like.
    fn keywords(&mut self, schema: &At) {
        UNSUPPORTED.iter().for_each(|keyword| {
            self.refuse_if(is_set(&schema.value[keyword]), schema, keyword, "is not supported in a CRD")
        });
        self.refuse_if(schema.value["dependencies"] == json!({}), schema, "dependencies", "is not supported in a CRD");
        self.refuse_if(schema.value["items"].is_array(), schema, "items", "must be one schema, and not a list");
        if let Some(fault) = schema.value["pattern"].as_str().and_then(re2::syntax_fault) {
            self.refuse_if(true, schema, "pattern", &format!("must be a pattern of RE2: {fault}"));
        }
    }

    fn format(&mut self, schema: &At) {
        let Some(format) = schema.get(&["format"]).filter(|format| !format.text().is_empty()) else { return };
        let known: &[&str] = match schema.value["type"].as_str() {
            Some("integer") => &["int32", "int64"],
            Some("number") => &["float", "double"],
            Some("string") => &STRING_FORMATS,
            _ => return,
        };
        let warning = format.remark(
            Level::Warning,
            "server-warning",
            format!("is not known to the server, and has no effect, got {}", format.value),
        );
        self.0.extend((!known.contains(&&*format.text().replace('-', ""))).then_some(warning));
    }

    /// `is_either` says that its `anyOf` spells out an integer or a string, which is the one place where an arm has a type.
    fn arm(&mut self, arm: &At, is_either: bool) {
        let is_stated = |keyword: &str| {
            is_set(&arm.value[keyword])
                || ["default", "additionalProperties"].contains(&keyword) && !arm.value[keyword].is_null()
        };
        NOT_IN_ARMS.iter().for_each(|keyword| {
            self.refuse_if(is_stated(keyword), arm, keyword, "must not be set inside allOf, anyOf, oneOf or not")
        });
        self.refuse_if(
            arm.value["properties"].get("metadata").is_some(),
            arm,
            "properties",
            "must not hold metadata inside allOf, anyOf, oneOf or not",
        );
        self.keywords(arm);
        let inner = arms(arm).filter(|inner| !is_either || inner.path.0[arm.path.0.len()].name() != Some("anyOf"));
        inner.chain(children(arm)).for_each(|inner| self.arm(&inner, false));
    }

    /// The server asks this only of the arms at the root.
    fn completeness(&mut self, arm: &At, declared: &Value) {
        let fields = arm.entries(&["properties"]).map(|(name, field)| (field, &declared["properties"][name]));
        for (inner, declared) in fields.chain(arm.get(&["items"]).map(|each| (each, &declared["items"]))) {
            if declared.is_null() {
                self.0.push(inner.remark(
                    Level::Refusal,
                    "structural",
                    "must also be declared outside allOf, anyOf, oneOf and not",
                ));
            } else {
                self.completeness(&inner, declared);
            }
        }
        arms(arm).for_each(|inner| self.completeness(&inner, declared));
    }

    fn list(&mut self, schema: &At) {
        let (value, keys) = (schema.value, items(&schema.value[LIST_KEYS]));
        self.refuse_if(
            (value[LIST_TYPE] == "map") == keys.is_empty(),
            schema,
            LIST_KEYS,
            "must be set if the list's type is map, and only then",
        );
        let Some(sort) = value[LIST_TYPE].as_str() else { return };
        self.refuse_if(
            value["type"] != "array" || !["atomic", "set", "map"].contains(&sort),
            schema,
            LIST_TYPE,
            "must be atomic, set or map, on an array",
        );
        let Some(item) = schema.get(&["items"]).filter(|_| sort != "atomic") else { return };
        self.refuse_if(
            item.value["nullable"] == true,
            &item,
            "nullable",
            "must not be set on the items of a set or map",
        );
        match (sort, item.value["type"].as_str()) {
            ("set", Some("object")) => self.refuse_if(
                item.value[MAP_TYPE] != "atomic",
                &item,
                MAP_TYPE,
                "must be atomic on the items of a set",
            ),
            ("set", Some("array")) => self.refuse_if(
                is_set(&item.value[LIST_TYPE]) && item.value[LIST_TYPE] != "atomic",
                &item,
                LIST_TYPE,
                "must be atomic on the items of a set",
            ),
            ("map", item_type) => self.refuse_if(
                item_type != Some("object"),
                &item,
                "type",
                "must be object, since the list's type is map",
            ),
            _ => {}
        }
        for (index, key) in keys.iter().enumerate().filter(|_| item.value["type"] == "object") {
            let field = &item.value["properties"][key.as_str().unwrap_or_default()];
            let is_scalar =
                field.is_object() && field["type"] != "object" && field["type"] != "array" && field["nullable"] != true;
            let is_always_there = items(&item.value["required"]).contains(key) || !field["default"].is_null();
            let message = format!(
                "must name once each a scalar field of the items that is required or has a default, and {key} is none"
            );
            self.refuse_if(!is_scalar || !is_always_there || keys[..index].contains(key), schema, LIST_KEYS, &message);
        }
    }
}
