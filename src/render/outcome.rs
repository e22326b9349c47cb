//! What rendering came to.

use std::path::PathBuf;

use foldhash::HashSet;

use super::object::Rendering;
use crate::{document::Excerpt, manifests::Unreadable};

#[derive(Default)]
pub struct Outcome {
    pub renderings: Vec<Rendering>,
    pub obstacles: Vec<Obstacle>,
    /// Files that a kustomization lists and that do not parse.
    pub unreadable: Vec<Unreadable>,
    /// The files that are part of a kustomization, and so are not judged on their own.
    pub listed: HashSet<PathBuf>,
    /// Those of them whose objects are in a rendering.
    pub built: HashSet<PathBuf>,
}

/// What stands in the way of deploying or judging something.
#[derive(Clone)]
pub struct Obstacle {
    pub trouble: Trouble,
    pub place: Excerpt,
    /// What it kept from being rendered.
    pub rendering: String,
    pub message: String,
    pub advice: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Trouble {
    /// kustomize or Helm fails.
    Build,
    MissingPath,
    MissingDependency,
    /// The deployer may well succeed, but we cannot tell.
    NotJudged,
}

impl Trouble {
    pub fn at(
        self,
        place: Excerpt,
        rendering: &str,
        message: impl Into<String>,
        advice: impl Into<String>,
    ) -> Obstacle {
        Obstacle {
            trouble: self,
            place,
            rendering: rendering.to_owned(),
            message: message.into(),
            advice: advice.into(),
        }
    }
}
