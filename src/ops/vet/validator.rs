//! Vetting values that are in memory.

use std::fmt;

use serde_json::Value;

use super::{definitions::catalog, options::VetOptions};
use crate::{
    base::{error::Result, threads},
    manifests::Unreadable,
    model::Definition,
    ops::api::Api,
    vet::{Catalog, Finding, Judge},
};

/// Judges values in memory. It is made once, and any number of threads can share it. The work runs on
/// the library's own threads, whose stacks have room for deep values.
///
/// ```
/// use kcl_export::{Api, Validator, VetOptions};
///
/// let api = Api::parse("api", "definitions: {Order: {properties: {size: {minimum: 1}}}}")?;
/// let validator = Validator::new(&api, &VetOptions::default())?;
/// let findings = validator.vet_as("Order", &serde_json::json!({"size": 0}))?;
/// assert_eq!((&*findings[0].path, &*findings[0].message), ("size", "must be at least 1, got 0"));
/// # Ok::<(), kcl_export::Error>(())
/// ```
pub struct Validator(Catalog);

impl Validator {
    /// Of the options, it takes `kubernetes_version` and `overlay`. Rules are compiled when they are first needed.
    pub fn new(api: &Api, options: &VetOptions) -> Result<Self> {
        threads::on_pool(|| Ok(Self(catalog(api.model.clone(), options, &mut Vec::new())?)))
    }

    /// Every fault of an object, which finds its schema by `apiVersion` and `kind`. What was not judged is a warning.
    pub fn vet(&self, object: &Value) -> Vec<Finding> {
        // `new` has run on the pool, so it has started. If not, the object must still not pass.
        self.judge_on_pool(None, object)
            .unwrap_or_else(|error| vec![Finding::unreadable("not-judged", Unreadable::new("", &error))])
    }

    /// The same for a value of the schema with this name.
    pub fn vet_as(&self, schema: &str, value: &Value) -> Result<Vec<Finding>> {
        self.judge_on_pool(Some(self.0.named(schema)?), value)
    }

    /// Copying, judging and freeing a value all recurse, and the caller's stack may be too small for a deep value.
    fn judge_on_pool(&self, schema: Option<&Definition>, value: &Value) -> Result<Vec<Finding>> {
        let judge = Judge { schema, expects_objects: true, lists_unjudged: true, ..Judge::new(&self.0) };
        threads::on_pool(|| Ok(judge.value(value.clone())))
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator").finish_non_exhaustive()
    }
}
