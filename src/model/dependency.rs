//! A chart's entry for one of its subcharts.

use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Dependency {
    pub name: String,
    alias: Option<String>,
    condition: Option<String>,
    tags: Option<Vec<String>>,
    #[serde(rename = "import-values")]
    import_values: Option<Vec<Value>>,
}

impl Dependency {
    /// For a subchart that `Chart.yaml` does not list.
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    /// What its values stand under.
    pub fn key(&self) -> &str {
        self.alias.as_deref().unwrap_or(&self.name)
    }

    /// What `import-values` takes from its values, each at its place among those of the chart around it.
    pub fn imported(&self, values: &Value) -> Vec<Value> {
        let import = |entry: &Value| {
            let (child, parent) = match entry {
                Value::String(name) => (format!("exports.{name}"), ""),
                _ => (entry["child"].as_str()?.to_owned(), entry["parent"].as_str()?),
            };
            let found =
                child.split('.').try_fold(values, |value, key| value.get(key)).filter(|found| found.is_object())?;
            Some(
                parent
                    .rsplit('.')
                    .filter(|key| !key.is_empty())
                    .fold(found.clone(), |inner, key| serde_json::json!({key: inner})),
            )
        };
        self.import_values.iter().flatten().filter_map(import).collect()
    }

    pub fn can_be_off(&self) -> bool {
        self.condition.is_some() || self.tags.is_some()
    }

    /// The one of its own values that alone switches it, such as `enabled`.
    pub fn own_switch(&self) -> Option<&str> {
        let name = self.condition.as_deref()?.strip_prefix(self.key())?.strip_prefix('.')?;
        (!name.contains(['.', ',']) && self.tags.is_none()).then_some(name)
    }

    /// Of `values` and `tags`, the first layer that says something wins.
    pub fn is_enabled(&self, values: &[Value], tags: &[Value]) -> bool {
        let switch = |layers: &[Value], path: &[&str]| {
            layers.iter().find_map(|layer| path.iter().fold(layer, |value, key| &value[key]).as_bool())
        };
        let mut conditions = self.condition.iter().flat_map(|all| all.split(','));
        let by_condition = conditions.find_map(|path| switch(values, &Vec::from_iter(path.trim().split('.'))));
        by_condition.or(self.tags.iter().flatten().filter_map(|tag| switch(tags, &[tag])).max()).unwrap_or(true)
    }
}
