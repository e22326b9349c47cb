//! `--include` and `--exclude`: choosing kinds, and keeping what they reach.

use std::collections::BTreeSet;

use globset::{Glob, GlobMatcher};

use super::{Definition, DefinitionId, Gvk, Model};
use crate::base::{
    error::{ErrorKind, Result},
    text,
    warning::{Warning, WarningKind},
};

#[derive(Debug, Clone, Default)]
pub struct Filter {
    include: Vec<GlobMatcher>,
    exclude: Vec<GlobMatcher>,
}

impl Filter {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self> {
        let compile = |pattern: &String| {
            let advice = "write a glob over group/version/Kind, such as 'apps/v1/*'";
            Glob::new(pattern)
                .map(|glob| glob.compile_matcher())
                .map_err(|e| ErrorKind::Usage.error(pattern, e.kind(), advice))
        };
        Ok(Self {
            include: include.iter().map(compile).collect::<Result<_>>()?,
            exclude: exclude.iter().map(compile).collect::<Result<_>>()?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty()
    }

    /// The chosen kinds, or the chosen definitions of a spec without kinds.
    pub fn chosen<'m>(&self, model: &'m Model) -> impl Iterator<Item = &'m Definition> {
        candidates(model).filter(|(_, names)| self.takes_any(names)).map(|(definition, _)| definition)
    }

    pub fn takes(&self, gvk: &Gvk) -> bool {
        self.takes_any(&spellings(gvk))
    }

    /// Whether no kind of a group's version can be chosen, whatever its name.
    pub fn excludes_all_of(&self, api_version: &str) -> bool {
        let is_elsewhere = |glob: &GlobMatcher| {
            let fixed = glob.glob().glob().split(['*', '?', '[', '{', '\\']).next().unwrap_or_default();
            let own = format!("{api_version}/");
            fixed.contains('/') && api_version.contains('/') && !fixed.starts_with(&own) && !own.starts_with(fixed)
        };
        self.exclude.iter().any(|glob| glob.is_match(format!("{api_version}/\0")))
            || !self.include.is_empty() && self.include.iter().all(is_elsewhere)
    }

    fn takes_any(&self, names: &[String]) -> bool {
        let hit = |globs: &[GlobMatcher]| globs.iter().any(|glob| names.iter().any(|name| glob.is_match(name)));
        (self.include.is_empty() || hit(&self.include)) && !hit(&self.exclude)
    }

    /// Fails if nothing in any of the models is chosen. Warns of each pattern that matches nothing.
    pub fn check(&self, models: &[&Model]) -> Result<Vec<Warning>> {
        if self.is_empty() {
            return Ok(Vec::new());
        }
        let read = models.iter().flat_map(|model| candidates(model)).map(|(_, names)| names);
        let all: Vec<Vec<String>> = read.chain(models.iter().flat_map(|model| &model.unread).map(spellings)).collect();
        if !all.iter().any(|names| self.takes_any(names)) {
            let known: Vec<&String> = all.iter().filter_map(|names| names.first()).collect();
            let advice = format!("write globs that match some of: {}", text::some_of(&known, 6));
            return Err(ErrorKind::Usage.error("--include and --exclude", "leave nothing", advice));
        }
        let is_idle = |glob: &&GlobMatcher| !all.iter().flatten().any(|name| glob.is_match(name));
        let idle = self.include.iter().chain(&self.exclude).filter(is_idle);
        Ok(idle
            .map(|glob| WarningKind::Unused.warning(format!("the pattern {:?} matches no kind", glob.glob().glob())))
            .collect())
    }

    /// Keeps the chosen kinds and the definitions that they reach.
    pub fn apply(&self, model: &mut Model) {
        if self.is_empty() {
            return;
        }
        let mut pending: Vec<&DefinitionId> = self.chosen(model).map(|definition| &definition.id).collect();
        let mut kept = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if let (true, Some(definition)) = (kept.insert(id.clone()), model.definitions.get(id)) {
                definition.schema.visit_references(&mut |next| pending.push(next));
                pending.extend(&definition.subtypes);
            }
        }
        model.definitions.retain(|id, _| kept.contains(id));
    }
}

/// What patterns choose among: the kinds, or in a spec without kinds the definitions.
fn candidates(model: &Model) -> impl Iterator<Item = (&Definition, Vec<String>)> {
    let has_kinds = model.definitions.values().any(|definition| definition.kind().is_some());
    model.definitions.values().filter_map(move |definition| match definition.kind() {
        Some(gvk) => Some((definition, spellings(gvk))),
        None => {
            (!has_kinds && definition.name_source.is_public()).then(|| (definition, vec![definition.id.to_string()]))
        }
    })
}

fn spellings(gvk: &Gvk) -> Vec<String> {
    let core = gvk.group.is_empty().then(|| format!("core/{gvk}"));
    [gvk.to_string(), gvk.kind.clone()].into_iter().chain(core).collect()
}
