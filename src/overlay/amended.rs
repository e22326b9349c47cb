//! The second stage of a model, and the only way to it.

use std::ops::Deref;

use super::{
    built_in,
    file::{Occasion, Overlay},
};
use crate::{
    base::{error::Result, threads},
    model::{Model, Release, Stated},
};

/// A model with the server's rules, and then the user's overlays.
#[derive(Debug)]
pub struct Amended(Model);

/// What is added to stated models.
#[derive(Default)]
pub struct Amendments {
    pub overlays: Vec<Overlay>,
    /// Whether only finished objects are judged.
    pub is_complete: bool,
    /// Leaves out the rules that came with a feature gate. They refuse only what had no effect before, and so are no change.
    pub skips_gated: bool,
}

impl Amendments {
    /// Each model gets the built-in rules of its release. An entry of an overlay must match in at least one model.
    pub fn apply(&self, models: Vec<(Stated, Option<Release>)>) -> Result<Vec<Amended>> {
        let with_rules = |(Stated(mut model), release)| {
            let occasion = Occasion { release, is_complete: self.is_complete, skips_gated: self.skips_gated };
            built_in::amend(&mut model, occasion)?;
            model.release = release.or(model.release);
            Ok((model, occasion))
        };
        let mut models = threads::try_map(models, with_rules)?;
        for overlay in &self.overlays {
            overlay.amend(&mut models)?;
        }
        Ok(models.into_iter().map(|(model, _)| Amended(model)).collect())
    }

    pub fn apply_to_one(&self, model: Stated, release: Option<Release>) -> Result<Amended> {
        Ok(self.apply(vec![(model, release)])?.swap_remove(0))
    }
}

impl Amended {
    /// The same as a source for others, as a module's snapshot is. It notes that its definitions have their rules.
    pub fn restated(self) -> Stated {
        let Self(mut model) = self;
        model.amended = model.definitions.keys().cloned().collect();
        Stated(model)
    }
}

impl Deref for Amended {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.0
    }
}
