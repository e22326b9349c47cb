//! The extensions that say what a definition is and where it belongs.

use serde_json::Value;

use crate::{
    model::{Gvk, NameSource},
    read::fault::{Fault, Result},
};

/// Its one group, version and kind. Types such as DeleteOptions have dozens, which says nothing.
pub fn gvk(definition: &Value) -> Option<Gvk> {
    let stated = definition.get("x-kubernetes-group-version-kind")?;
    let [only] = stated.as_array().map_or(std::slice::from_ref(stated), Vec::as_slice) else { return None };
    let part = |key: &str| only[key].as_str().map(str::to_owned);
    Some(Gvk { group: part("group").unwrap_or_default(), version: part("version")?, kind: part("kind")? })
}

pub fn name_source(definition: &Value) -> Result<NameSource> {
    let name = definition["x-kcl-name"].as_str().filter(|name| !name.is_empty()).map(str::to_owned);
    let Some(stated) = definition.get("x-kcl-type") else { return Ok(NameSource::Dotted { name }) };
    let malformed = |cause: &str| {
        let advice = "write x-kcl-type: {type: Order, import: {package: shop.sales.v1.order, alias: order}}";
        Fault::new(cause, advice).under("x-kcl-type")
    };
    let text = |value: &Value, key: &str| match value.as_str() {
        Some(text) if !text.is_empty() => Ok(text.to_owned()),
        _ => Err(malformed(&format!("{key} is missing, empty or no string"))),
    };
    let (name, package) = (text(&stated["type"], "type")?, text(&stated["import"]["package"], "import.package")?);
    let mut package: Vec<String> = package.split('.').map(str::to_owned).collect();
    if package.iter().any(|segment| segment.is_empty() || segment.contains(['/', '\\'])) {
        return Err(malformed("import.package is not names joined by single dots"));
    }
    let last = package.pop().unwrap_or_default();
    let file = match &stated["import"]["alias"] {
        Value::Null => last,
        alias if alias == "" => last,
        alias => text(alias, "import.alias")?,
    };
    if file.contains(['/', '\\']) {
        return Err(malformed("import.alias is a path, where a file's name belongs"));
    }
    Ok(NameSource::Stated { package, file, name })
}
