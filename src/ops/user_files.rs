//! `diff --manifests`: what an upgrade means for the user's own files, as far as `migrate` can tell.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{
    api::Api,
    installed::is_kcl,
    migrate::read_recipes,
    programs::{self, Modules, Program},
};
use crate::{
    base::{error::Result, text},
    diff::{Comparison, Impact, Judged, ObjectImpact, Prospect},
    document::Yaml,
    manifests::{Objects, Reading},
    migrate::{Effect, Extent, MigrationNote, Mover, Recipes, Verdict},
    model::{Gvk, Model, Notation, Stated},
};

const CAN_MIGRATE: &str = "`kcl-export migrate` does that";

pub struct UserFiles {
    objects: Objects,
    programs: Vec<Vec<Program>>,
    recipes: Recipes,
}

impl UserFiles {
    pub fn read(paths: &[PathBuf], steps: &[PathBuf], sides: &[&Stated]) -> Result<Self> {
        // A chart's values, or a JSON Schema, say what every document is.
        let reading = match sides[0].root().filter(|_| sides.iter().all(|side| side.kinds().is_empty())) {
            Some(root) if root.notation == Notation::Values => Reading::WholeDocuments(Yaml::Kubectl),
            Some(_) => Reading::WholeDocuments(Yaml::V1_2),
            None => Reading::Objects,
        };
        let programs = programs::find(paths)?;
        let has_programs =
            |path: &Path| programs.iter().flatten().any(|(name, _)| path.is_dir() && Path::new(name).starts_with(path));
        let paths = Vec::from_iter(paths.iter().filter(|path| path.is_dir() || !is_kcl(path)).cloned());
        let objects = Objects::read(&paths, reading, has_programs)?;
        Ok(Self { objects, programs, recipes: read_recipes(steps)? })
    }

    /// Runs one comparison with the objects, and adds the findings in the programs.
    pub fn judge(
        &self,
        apis: [&Api; 2],
        [old, new]: [&Model; 2],
        compare: impl Fn(Option<&Judged>) -> Comparison,
    ) -> Result<Comparison> {
        let mover = Mover::new(old, new, &self.recipes);
        let mut comparison =
            compare(Some(&Judged { objects: &self.objects, prospect: &|gvk, value| prospect(&mover, gvk, value) }));
        if let Some(manifests) = comparison.manifests.as_mut().filter(|_| !self.programs.is_empty()) {
            let outcomes = programs::migrate(&self.programs, &mover, &Modules::of(apis[0])?, &Modules::of(apis[1])?);
            manifests.programs = outcomes.len();
            manifests.findings.extend(outcomes.into_iter().flat_map(|outcome| outcome.notes).map(impact));
        }
        Ok(comparison)
    }
}

fn prospect(mover: &Mover, gvk: &Gvk, value: &Value) -> Option<Prospect> {
    let target = mover.route(gvk)?.ok().map(|route| route.to.api_version());
    Some(match (mover.plan(gvk, value, Extent::Whole), target) {
        (Verdict::Planned(plan), _) => {
            Prospect { message: format!("was removed, and {}", plan.summary(gvk)), advice: CAN_MIGRATE.to_owned() }
        }
        (Verdict::Left(obstacle), Some(target)) => {
            let subject = if obstacle.path.is_empty() { "it".to_owned() } else { obstacle.path.to_string() };
            Prospect {
                message: format!("was removed; use {target}, but {subject} {}", obstacle.reason),
                advice: obstacle.advice,
            }
        }
        (Verdict::Left(obstacle), None) => Prospect { message: obstacle.reason, advice: obstacle.advice },
        (Verdict::Unknown, _) => return None,
    })
}

fn impact(note: MigrationNote) -> ObjectImpact {
    let MigrationNote { effect, file, line, kind, name, path, message, advice, .. } = note;
    let change_id = text::one_word(format!("{}{kind}.{path}", ObjectImpact::PROGRAM).trim_end_matches('.'));
    ObjectImpact {
        id: text::one_word(&format!("{change_id}@{file}")),
        change_id,
        impact: if effect == Effect::Warning { Impact::Warning } else { Impact::Breaking },
        advice: advice.or((effect == Effect::Changed).then(|| CAN_MIGRATE.to_owned())),
        file,
        line,
        kind,
        name,
        path,
        message,
    }
}
