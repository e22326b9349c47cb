//! A chart as Helm validates values by it: each schema on its own, after all values have been merged.
//!
//! See `coalesce.go` and `jsonschema.go` in <https://github.com/helm/helm/tree/main/pkg/chart/common/util>.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    Definition, DefinitionId, Dependency,
    values::{layered, merged, without_nulls},
};
use crate::base::path::FieldPath;

#[derive(Debug)]
pub struct Chart {
    /// Those of all its `values.schema.json` files.
    pub definitions: BTreeMap<DefinitionId, Definition>,
    pub top: ChartValues,
}

/// What one chart or subchart says about its values.
#[derive(Debug)]
pub struct ChartValues {
    /// Its `values.yaml`.
    pub defaults: Value,
    /// The root of its schema.
    pub schema: Option<DefinitionId>,
    pub subcharts: Vec<(Dependency, ChartValues)>,
}

/// The values that one schema validates.
pub struct Section<'c> {
    pub path: FieldPath<'static>,
    pub schema: &'c DefinitionId,
    pub values: Value,
}

/// Releases of Helm differ on whether the nulls in a chart's own `values.yaml` stay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OwnNulls {
    Kept,
    Dropped,
}

/// One merging of the user's values with a chart's.
struct Merge<'c, 'v> {
    own_nulls: OwnNulls,
    /// The values with every subchart on, which decide which ones are. `None` while those are being worked out.
    switches: Option<&'v Value>,
    sections: Vec<Section<'c>>,
}

impl ChartValues {
    /// A section for each chart that is switched on and has a schema, and all values as they are merged.
    pub fn sections(&self, given: &Value, own_nulls: OwnNulls) -> (Vec<Section<'_>>, Value) {
        let top = FieldPath::default();
        let all_on = Merge { own_nulls, switches: None, sections: Vec::new() }.coalesce(self, given, &top);
        let mut merge = Merge { own_nulls, switches: Some(&all_on), sections: Vec::new() };
        let values = merge.coalesce(self, given, &top);
        (merge.sections, values)
    }

    /// Its defaults with what it imports from these subcharts. Its own count for more.
    fn with_imports<'s>(&self, subcharts: impl Iterator<Item = &'s (Dependency, Self)>) -> Value {
        subcharts.fold(self.defaults.clone(), |own, (dependency, subchart)| {
            let theirs = subchart.with_imports(subchart.subcharts.iter());
            let theirs = own.get(dependency.key()).map(|above| layered(&theirs, above)).unwrap_or(theirs);
            dependency.imported(&theirs).iter().fold(own, |own, imported| layered(imported, &own))
        })
    }
}

impl<'c> Merge<'c, '_> {
    fn coalesce(&mut self, chart: &'c ChartValues, given: &Value, path: &FieldPath<'static>) -> Value {
        let is_on = |(dependency, _): &&(Dependency, ChartValues)| {
            self.switches.is_none_or(|all| {
                let here = path.0.iter().fold(all, |values, step| &values[step.name().unwrap_or_default()]);
                dependency.is_enabled(std::slice::from_ref(here), std::slice::from_ref(&all["tags"]))
            })
        };
        let subcharts = Vec::from_iter(chart.subcharts.iter().filter(is_on));
        let defaults = chart.with_imports(subcharts.iter().copied());
        let own = if self.own_nulls == OwnNulls::Kept { defaults.clone() } else { without_nulls(&defaults) };
        let mut values = merged(&own, given);
        if !values.is_object() {
            return values;
        }
        for (dependency, subchart) in subcharts {
            let key = dependency.key();
            // Nulls are handed down, to remove the subchart's own defaults.
            let layers = [&defaults[key], &given[key]].into_iter().filter(|layer| !layer.is_null());
            let mut section = layers.fold(json!({}), |all, layer| layered(&all, layer));
            if section.is_object() {
                let globals = [&section["global"], &values["global"]].into_iter().filter(|layer| layer.is_object());
                section["global"] = globals.fold(json!({}), |all, layer| layered(&all, layer));
            }
            values[key] = self.coalesce(subchart, &section, &path.child(key.to_owned()));
        }
        self.sections.extend(chart.schema.iter().map(|schema| Section {
            path: path.clone(),
            schema,
            values: values.clone(),
        }));
        values
    }
}
