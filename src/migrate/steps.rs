//! The format in which the steps from one version of a kind to another are written. `docs/guides/migrate.md` describes it.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::{
    base::{
        error::{ErrorKind, Result},
        path::{FieldPath, Segment},
    },
    cel,
    document::{self, Keep},
    model::{ANY, Constraint, Gvk, Rule, Schema},
};

const FORMAT: u64 = 1;
const ADVICE: &str = "see the format in docs/guides/migrate.md";

/// All that is known about how kinds changed. The user's come first.
#[derive(Debug, Default)]
pub struct Recipes(Vec<Recipe>);

/// The steps from some versions of some kinds to others.
#[derive(Debug)]
pub struct Recipe {
    kinds: Vec<String>,
    from: Vec<String>,
    to: Vec<String>,
    new_kind: Option<String>,
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub struct Step {
    /// The mappings that it is applied to. Its other paths start there.
    pub at: Vec<FieldPath<'static>>,
    pub condition: Option<Condition>,
    pub action: Action,
}

#[derive(Debug)]
pub struct Condition {
    pub text: String,
    /// Accepts the values for which the condition holds.
    pub schema: Schema,
}

#[derive(Debug)]
pub enum Action {
    Move {
        from: FieldPath<'static>,
        to: FieldPath<'static>,
    },
    Copy {
        from: FieldPath<'static>,
        to: FieldPath<'static>,
    },
    Set {
        path: FieldPath<'static>,
        value: Value,
    },
    /// Sets it only if it is absent.
    Default {
        path: FieldPath<'static>,
        value: Value,
        is_for_patches: bool,
    },
    Remove(FieldPath<'static>),
    Leave {
        reason: String,
        advice: String,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenFile {
    #[serde(rename = "format")]
    _format: u64,
    migrations: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRecipe {
    kinds: Vec<String>,
    from: Vec<String>,
    #[serde(default)]
    to: Vec<String>,
    new_kind: Option<String>,
    #[serde(default)]
    steps: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenStep {
    at: Option<String>,
    when: Option<String>,
    r#move: Option<String>,
    copy: Option<String>,
    set: Option<String>,
    default: Option<String>,
    remove: Option<String>,
    leave: Option<String>,
    to: Option<String>,
    value: Option<Value>,
    advice: Option<String>,
    #[serde(default)]
    in_patches: bool,
}

impl Recipes {
    /// Adds those of Kubernetes' own kinds, which count only where the user's say nothing.
    pub fn add_built_in(&mut self) -> Result<()> {
        self.add("the built-in steps", include_str!("kubernetes.yaml"))
    }

    pub fn add(&mut self, name: &str, text: &str) -> Result<()> {
        let name: Arc<str> = name.into();
        let documents = document::parse_all(&name, text, Keep::Lists)?;
        let [document] = &documents[..] else {
            return Err(ErrorKind::Definition.error(name, "is not one document", ADVICE));
        };
        if document.value["format"] != FORMAT {
            let advice = format!("start it with `format: {FORMAT}`, or upgrade kcl-export");
            return Err(ErrorKind::Definition.error(name, format!("is no file of steps of format {FORMAT}"), advice));
        }
        let error =
            |path: &FieldPath, cause: String| ErrorKind::Definition.error_at(document.locate(path), cause, ADVICE);
        let file =
            WrittenFile::deserialize(&document.value).map_err(|why| error(&FieldPath::default(), why.to_string()))?;
        for (index, recipe) in file.migrations.iter().enumerate() {
            let path = FieldPath::of(["migrations"]).child(Segment::Index(index));
            let WrittenRecipe { kinds, from, to, new_kind, steps } =
                WrittenRecipe::deserialize(recipe).map_err(|why| error(&path, why.to_string()))?;
            let read = |(index, step)| {
                Step::read(step).map_err(|why| error(&path.child("steps").child(Segment::Index(index)), why))
            };
            let steps = steps.iter().enumerate().map(read).collect::<Result<_>>()?;
            self.0.push(Recipe { kinds, from, to, new_kind, steps });
        }
        Ok(())
    }

    pub fn starting_at(&self, gvk: &Gvk) -> Vec<&Recipe> {
        let of_kind = self.0.iter().filter(|recipe| recipe.kinds.contains(&gvk.kind));
        of_kind.filter(|recipe| recipe.from.contains(&gvk.api_version())).collect()
    }
}

impl Recipe {
    /// What it can turn an object of this kind into, the best first.
    pub fn targets(&self, from: &Gvk) -> Vec<Gvk> {
        self.to.iter().map(|api_version| Gvk::new(api_version, self.new_kind.as_ref().unwrap_or(&from.kind))).collect()
    }
}

impl Step {
    fn read(value: &Value) -> Result<Self, String> {
        let written = WrittenStep::deserialize(value).map_err(|why| why.to_string())?;
        let path = |text: &str| FieldPath::parse(text).ok_or(format!("{text} is no path like spec.ports[].name"));
        let field = |text: &str| match path(text)? {
            path if !path.is_empty() && path.0.iter().all(|segment| segment.name().is_some()) => Ok(path),
            _ => Err(format!("{text} must name one field; put lists and maps in `at`")),
        };
        let to = || match path(written.to.as_deref().ok_or("the step needs `to`")?)? {
            to if to.0.last().is_some_and(|last| last.name().is_some()) && !to.0.contains(&Segment::Values) => Ok(to),
            _ => Err("`to` must end in a field, and have no {}".to_owned()),
        };
        let value = || written.value.clone().ok_or("the step needs `value`");
        let action =
            match (&written.r#move, &written.copy, &written.set, &written.default, &written.remove, &written.leave) {
                (Some(from), None, None, None, None, None) => Action::Move { from: field(from)?, to: to()? },
                (None, Some(from), None, None, None, None) => Action::Copy { from: field(from)?, to: to()? },
                (None, None, Some(path), None, None, None) => Action::Set { path: field(path)?, value: value()? },
                (None, None, None, Some(path), None, None) => {
                    Action::Default { path: field(path)?, value: value()?, is_for_patches: written.in_patches }
                }
                (None, None, None, None, Some(path), None) => Action::Remove(field(path)?),
                (None, None, None, None, None, Some(reason)) => Action::Leave {
                    reason: reason.clone(),
                    advice: written.advice.clone().ok_or("the step needs `advice`")?,
                },
                _ => return Err("a step needs exactly one of move, copy, set, default, remove and leave".to_owned()),
            };
        let at = written.at.as_deref().unwrap_or(".").split(", ").map(path).collect::<Result<_, _>>()?;
        Ok(Self { at, condition: written.when.map(Condition::read).transpose()?, action })
    }
}

impl Condition {
    fn read(text: String) -> Result<Self, String> {
        cel::parse(&text).map_err(|why| format!("`when` cannot be read: {why}"))?;
        let rule = Rule { rule: text.clone(), ..Rule::default() };
        Ok(Self { text, schema: ANY.clone().with(Constraint::Rule(rule.into())) })
    }
}
