//! One schema for a chart's values, with those of its subcharts under their names.

use std::path::Path;

use serde_json::{Value, json};

use super::{
    infer::{MARK, infer},
    relax::{Relaxer, demands, or_null},
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        warning::Warning,
    },
    document::{Input, Loader, Yaml},
    model::{
        ANY, Chart, ChartValues, Constraint, Definition, DefinitionId, Dependency, Dialect, Extra, Model, NameSource,
        Notation, Object, RootStatus, Schema, Title, Types, values::merged,
    },
    read::{chart::Charts, draft::Formats, inventory::Inventory, json_schema, openapi::Spec},
};

const SCHEMA_FILE: &str = "values.schema.json";

/// A chart as one that holds it uses it.
struct Node {
    /// Its own `values.yaml`.
    defaults: Value,
    /// The same with what the charts around and inside it supply.
    supplied: Value,
    /// The id of its schema's root.
    root: Option<DefinitionId>,
    subcharts: Vec<(Dependency, Node)>,
}

impl Node {
    fn stated(&self) -> ChartValues {
        let subcharts = self.subcharts.iter().map(|(dependency, node)| (dependency.clone(), node.stated())).collect();
        ChartValues { defaults: self.defaults.clone(), schema: self.root.clone(), subcharts }
    }
}

pub fn read(mut charts: Charts, place: &Path, name: &str, loader: &dyn Loader) -> Result<Inventory> {
    let (Some((folder, chart)), true) = (charts.outermost.pop_first(), charts.outermost.is_empty()) else {
        return Err(ErrorKind::Usage.error(
            place.display(),
            "is not one Helm chart",
            "with --values, pass a chart's folder, its archive or its address",
        ));
    };
    let (mut specs, mut warnings): (_, Vec<Warning>) = (Vec::new(), std::mem::take(&mut charts.warnings));
    let top = gather(&charts, folder, &Value::Null, &mut specs, loader)?;
    let read = json_schema::read(specs, Formats::AsInHelm, loader, &mut warnings)?;
    let mut model =
        Model { definitions: read.into_iter().map(|one| (one.id.clone(), one)).collect(), ..Model::default() };
    let values = Definition {
        id: name.into(),
        origin: folder.display().to_string().into(),
        name_source: NameSource::Root,
        dialect: Dialect::JsonSchema,
        notation: Notation::Values,
        gvk: None,
        scope: None,
        plural: None,
        status: RootStatus::Unknown,
        is_record: true,
        is_open: true,
        subtypes: Vec::new(),
        schema: schema(&top, &model, false),
    };
    let exact = Chart { definitions: model.definitions.clone(), top: top.stated() };
    let charts = Vec::from_iter((!exact.definitions.is_empty()).then(|| (name.into(), exact.into())));
    // Most of what the schemas define has been written out in the values.
    let mut custom = vec![values];
    let mut next = 0;
    while let Some(one) = custom.get(next) {
        let mut reached = Vec::new();
        one.schema.visit_references(&mut |id| reached.extend(model.definitions.remove(id)));
        custom.extend(reached.into_iter().map(|one| inside(one, name)));
        next += 1;
    }
    custom.iter_mut().for_each(|one| keep_defaults_out(&mut one.schema));
    Ok(Inventory {
        custom,
        charts,
        warnings,
        title: chart.name.map(Title::Chart),
        version: chart.version,
        ..Inventory::default()
    })
}

/// Definitions go beside the values, whatever dots their names have.
fn inside(definition: Definition, root: &str) -> Definition {
    let name = heck::ToUpperCamelCase::to_upper_camel_case(&*definition.id);
    let name = if name == root { format!("{name}Definition") } else { name };
    let name_source =
        if definition.name_source.is_public() { NameSource::Inner { name } } else { definition.name_source };
    Definition { name_source, ..definition }
}

/// `above` is what the charts around it supply.
fn gather(
    charts: &Charts,
    folder: &Path,
    above: &Value,
    specs: &mut Vec<(Spec, Option<String>)>,
    loader: &dyn Loader,
) -> Result<Node> {
    let own = Some(charts.supplied(folder)?).filter(Value::is_object).unwrap_or(json!({}));
    let mut supplied = if above.is_object() { merged(&own, above) } else { own.clone() };
    let root = charts.file(&folder.join(SCHEMA_FILE)).map(|input: &Input| {
        let id = format!("Chart{}Schema", specs.len());
        if let Some((_, Some(known))) = specs.iter().find(|(spec, _)| spec.name == input.name) {
            return Ok(known.as_str().into());
        }
        Spec::load(input, loader, Yaml::V1_2).map(|spec| specs.push((spec, Some(id.clone())))).map(|()| id.into())
    });
    let (root, mut subcharts) = (root.transpose()?, Vec::new());
    for (dependency, folder) in charts.uses(folder)? {
        let node = gather(charts, folder, &supplied[dependency.key()], specs, loader)?;
        // The chart's own schema sees what its subcharts supply, and what it imports from them.
        supplied = dependency.imported(&node.supplied).iter().fold(supplied, |own, imported| merged(imported, &own));
        supplied[dependency.key()] = node.supplied.clone();
        subcharts.push((dependency, node));
    }
    Ok(Node { defaults: own, supplied, root, subcharts })
}

fn schema(node: &Node, model: &Model, is_optional: bool) -> Schema {
    let stated = node.root.as_ref().and_then(|id| model.definitions.get(id)).map(|root| root.schema.clone());
    let inferred = || {
        let mut supplied = node.supplied.clone();
        supplied
            .as_object_mut()
            .into_iter()
            .for_each(|all| all.retain(|key, _| !node.subcharts.iter().any(|(one, _)| one.key() == key)));
        Schema { description: Some(MARK.into()), ..infer("", &supplied) }
    };
    let mut own = Relaxer { model, is_optional }.relax(&stated.unwrap_or_else(inferred), &node.supplied);
    own.types &= Types::OBJECT;
    let (mut more, mut global) = (Object::default(), Vec::new());
    for (dependency, subchart) in &node.subcharts {
        let (key, can_be_off) = (dependency.key(), is_optional || dependency.can_be_off());
        let [mut section, mut whole] =
            [can_be_off, is_optional].map(|is_optional| schema(subchart, model, is_optional));
        let mut stated = Vec::new();
        take_global(&mut section, &mut Vec::new());
        if take_global(&mut whole, &mut stated) || stated.iter().any(demands) {
            let reason = format!("what {key} requires of global may also be given to {key} alone");
            // On the whole, since it also holds for values that have no `global`.
            own.constraints.push(Constraint::Unsupported { keyword: "required".into(), reason: reason.into() });
        }
        // An inferred type would bind the other charts too.
        let lenient = Relaxer { model, is_optional: true };
        global.extend(
            stated.iter().filter(|_| subchart.root.is_some()).map(|one| or_null(lenient.relax(one, &json!({})))),
        );
        if section != whole {
            section.constraints.push(unless_off(dependency, whole, &subchart.supplied));
        }
        more.required.extend(demands(&section).then(|| key.to_owned()));
        more.properties.insert(key.to_owned(), or_null(section));
    }
    if !node.subcharts.is_empty() {
        let constraints = Vec::from_iter((!global.is_empty()).then_some(Constraint::AllOf(global)));
        more.properties.insert(
            "global".into(),
            Schema { description: Some("For the chart and all its subcharts.".into()), constraints, ..ANY.clone() },
        );
    }
    // Helm also judges a subchart's section by this chart's schema.
    own.edit_object(|object| {
        object.required.extend(more.required);
        for (key, section) in more.properties {
            match object.properties.get_mut(&key) {
                Some(field) if section.says_nothing() => {
                    field.description = field.description.take().or(section.description)
                }
                Some(field) if !field.says_nothing() => field.constraints.push(Constraint::AllOf(vec![section])),
                _ => drop(object.properties.insert(key, section)),
            }
        }
        if object.properties.is_empty() && object.extra == Extra::Unstated && node.root.is_none() {
            object.extra = Extra::Anything;
        }
    });
    own
}

/// Moves what a subchart says of `global`, which the charts around it fill, to `found`. Returns whether it was required.
fn take_global(schema: &mut Schema, found: &mut Vec<Schema>) -> bool {
    let mut was_required = false;
    if schema.inline().is_some() {
        schema.edit_object(|object| {
            was_required = object.required.remove("global");
            found.extend(object.properties.get_mut("global").map(|field| std::mem::replace(field, ANY.clone())));
        });
    }
    let parts = schema
        .constraints
        .iter_mut()
        .filter(|one| matches!(one, Constraint::AllOf(_)))
        .flat_map(Constraint::subschemas_mut);
    parts.fold(was_required, |any, part| take_global(part, found) | any)
}

/// Helm does not look at the values of a subchart that is switched off.
fn unless_off(dependency: &Dependency, whole: Schema, supplied: &Value) -> Constraint {
    let Some(switch) = dependency.own_switch() else {
        let reason = "a subchart that other values switch on and off is not held to what it requires";
        return Constraint::Unsupported { keyword: "required".into(), reason: reason.into() };
    };
    let is_off_by_default = supplied[switch] == false;
    let flipped = Object {
        properties: [(switch.to_owned(), ANY.clone().with(Constraint::Enum(vec![is_off_by_default.into()])))].into(),
        required: [switch.to_owned()].into(),
        ..Object::default()
    };
    let [then, otherwise] = if is_off_by_default { [whole, ANY.clone()] } else { [ANY.clone(), whole] };
    Constraint::Conditional([Schema::object(flipped), then, otherwise].into())
}

/// A default in the output would take the place of what the chart supplies.
fn keep_defaults_out(schema: &mut Schema) {
    schema.default_is_implicit = schema.default.is_some();
    schema.edit_parts(&mut keep_defaults_out);
    schema.constraints.iter_mut().flat_map(Constraint::subschemas_mut).for_each(keep_defaults_out);
}
