//! A CRD's names, versions and subresources. The simpler rules on these are in `overlay/rules/apiextensions.yaml`.

use serde_json::Value;

use super::{rules, structure};
use crate::{
    evaluate::Evaluator,
    server::remark::{At, Level, Remark, items},
};

const APPROVAL: &str = "api-approved.kubernetes.io";
const MOST_SELECTABLE_FIELDS: usize = 8;
const COLUMN_FORMATS: [&str; 9] = ["", "int32", "int64", "float", "double", "byte", "date", "date-time", "password"];
const NOT_BESIDE_STATUS: [&str; 11] = [
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "enum",
    "default",
    "minProperties",
    "maxProperties",
    "x-kubernetes-embedded-resource",
    "x-kubernetes-map-type",
    "$schema",
];

/// What the old CRD also has is let stand, as the server does with the rules that it has added over time.
pub fn judge_crd(evaluator: Evaluator, crd: &Value, old: Option<&Value>) -> Vec<Remark> {
    let mut remarks = of_crd(evaluator, &At::top(crd));
    if let Some(old) = old.filter(|_| !remarks.is_empty()) {
        let before = of_crd(evaluator, &At::top(old));
        let is_new = |remark: &Remark| {
            remark.path.find(crd) != remark.path.find(old) || !before.iter().any(|one| one.path == remark.path)
        };
        remarks.retain(|remark| remark.check != "cost" && remark.mark.is_none() || is_new(remark));
    }
    remarks
}

fn of_crd(evaluator: Evaluator, crd: &At) -> Vec<Remark> {
    let (spec, mut remarks) = (crd.field("spec"), Vec::new());
    let names = spec.field("names");
    for name in ["kind", "listKind"].iter().filter_map(|key| names.get(&[key])).filter(|name| !name.text().is_empty()) {
        let text = name.text();
        let is_label = text.len() < 64
            && text.starts_with(char::is_alphabetic)
            && !text.ends_with('-')
            && text.chars().all(|one| one == '-' || one.is_ascii_alphanumeric());
        remarks.extend(
            (!is_label)
                .then(|| refusal(&name, "must be up to 63 letters, digits and inner dashes, with a letter first")),
        );
    }
    remarks.extend(
        names
            .get(&["listKind"])
            .filter(|list| *list.value == names.value["kind"])
            .map(|list| refusal(&list, "must differ from kind")),
    );

    let group = spec.field("group").text();
    let approval = crd.field("metadata").field("annotations").field(APPROVAL);
    let is_protected =
        ["k8s.io", "kubernetes.io"].iter().any(|domain| group == *domain || group.ends_with(&format!(".{domain}")));
    if is_protected
        && !approval.text().starts_with("unapproved")
        && !url::Url::parse(approval.text()).is_ok_and(|url| url.has_host())
    {
        remarks.push(
            refusal(
                &approval,
                "must be the URL of the approval, or start with unapproved, since the group belongs to Kubernetes",
            )
            .marked("approval"),
        );
    }
    remarks.extend(of_conversion(&spec.field("conversion")));
    let mut schemas: Vec<&Value> = Vec::new();
    for version in spec.items(&["versions"]) {
        remarks.extend(of_version(&version));
        // Versions often share one schema, and its faults need be told only once.
        if let Some(schema) =
            version.get(&["schema", "openAPIV3Schema"]).filter(|schema| !schemas.contains(&schema.value))
        {
            schemas.push(schema.value);
            let of_structure = structure::judge(&schema);
            let is_sound = of_structure.iter().all(|remark| remark.level != Level::Refusal);
            remarks.extend(of_structure);
            remarks.extend(is_sound.then(|| rules::judge(evaluator, &schema)).into_iter().flatten());
        }
    }
    remarks
}

fn refusal(at: &At, message: &str) -> Remark {
    at.remark(Level::Refusal, "definition", message)
}

fn of_conversion(conversion: &At) -> Option<Remark> {
    let (webhook, is_needed) = (conversion.field("webhook"), conversion.value["strategy"] == "Webhook");
    let (client, versions) = (webhook.field("clientConfig"), webhook.field("conversionReviewVersions"));
    if !is_needed {
        return (!client.value.is_null() || !items(versions.value).is_empty())
            .then(|| refusal(&webhook, "needs the strategy Webhook"));
    } else if client.value["url"].is_null() == client.value["service"].is_null() {
        return Some(refusal(&client, "exactly one of url and service must be set"));
    } else if let Some(url) =
        client.get(&["url"]).filter(|url| !url.text().starts_with("https://") || url.text().contains(['?', '#']))
    {
        return Some(refusal(&url, "must be an https URL without a query or a fragment"));
    } else if !items(versions.value).iter().any(|one| one == "v1" || one == "v1beta1") {
        return Some(refusal(&versions, "must hold v1 or v1beta1"));
    }
    client
        .get(&["caBundle"])
        .filter(|bundle| !bundle.text().is_empty())
        .map(|bundle| bundle.unjudged("it must hold certificates"))
}

fn of_version(version: &At) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let schema = version.field("schema").field("openAPIV3Schema");
    if let Some(warning) = version.get(&["deprecationWarning"]) {
        let is_fit = version.value["deprecated"] == true
            && (1..=256).contains(&warning.text().len())
            && !warning.text().contains(char::is_control);
        remarks.extend(
            (!is_fit)
                .then(|| refusal(&warning, "must be one line of up to 256 bytes, in a version that is deprecated")),
        );
    }
    for column in version.items(&["additionalPrinterColumns"]) {
        remarks.extend(
            column
                .get(&["jsonPath"])
                .filter(|path| !path.text().starts_with('.'))
                .map(|path| refusal(&path, "must start with a dot")),
        );
        remarks.extend(
            column
                .get(&["format"])
                .filter(|format| !COLUMN_FORMATS.contains(&format.text()))
                .map(|format| refusal(&format, "is no format of a column")),
        );
    }
    if version.get(&["subresources", "status"]).is_some() {
        let stated = NOT_BESIDE_STATUS
            .iter()
            .filter_map(|keyword| schema.get(&[keyword]))
            .filter(|at| *at.value != false && at.value.as_array().is_none_or(|all| !all.is_empty()));
        remarks
            .extend(stated.map(|at| refusal(&at, "must not be at the root of a kind that has the status subresource")));
    }
    for (key, starts) in [
        ("specReplicasPath", &[".spec."][..]),
        ("statusReplicasPath", &[".status."]),
        ("labelSelectorPath", &[".spec.", ".status."]),
    ] {
        let path = version
            .get(&["subresources", "scale", key])
            .filter(|path| !(path.text().is_empty() && key == "labelSelectorPath"));
        let misplaced = path.filter(|path| !starts.iter().any(|start| path.text().starts_with(start)));
        remarks.extend(misplaced.map(|path| refusal(&path, &format!("must start with {}", starts.join(" or ")))));
    }
    let selectable = Vec::from_iter(version.items(&["selectableFields"]).map(|one| one.field("jsonPath")));
    for (index, path) in selectable.iter().enumerate() {
        let target = structure::field_at(schema.value, path.text())
            .filter(|_| !path.text().starts_with(".metadata") && !path.text().contains('['));
        let is_scalar =
            target.is_some_and(|field| ["string", "boolean", "integer"].iter().any(|name| field["type"] == *name));
        if !is_scalar {
            remarks.push(refusal(path, "must lead to a string, boolean or integer outside metadata"));
        } else if index >= MOST_SELECTABLE_FIELDS
            || selectable[..index].iter().any(|earlier| earlier.value == path.value)
        {
            remarks.push(refusal(path, "must be one of at most 8 different fields"));
        }
    }
    remarks
}
