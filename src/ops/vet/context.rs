//! Which namespaces, policies and parameters each object meets in its cluster.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde_json::Value;

use super::{inputs::Inputs, options::VetOptions};
use crate::{
    base::{error::Result, threads},
    manifests::{self, Entry, Objects, Reading, Role},
    model::{Definition, Gvk},
    read,
    render::Rendering,
    server::{self, Cluster},
    vet::{Catalog, Identity},
};

/// The objects of `--context`.
pub struct Context(Vec<manifests::Manifest>);

impl Context {
    pub fn read(options: &VetOptions) -> Result<Self> {
        let Objects { manifests, unreadable } = Objects::read(&options.context, Reading::ObjectsAsApplied, |_| false)?;
        unreadable.into_iter().next().map_or(Ok(Self(manifests)), |first| Err(first.into_error("vet --context -")))
    }

    pub fn crds(&self) -> Result<Vec<Definition>> {
        threads::map(&self.0, |one| read::crd_versions_of(&one.file, &one.value)).into_iter().flatten().collect()
    }
}

/// An object that takes part in admission, with the rendering that it is in.
struct Member<'m> {
    object: &'m Value,
    rendering: Option<&'m Rendering>,
}

pub struct Clusters {
    /// For the objects that are in no rendering.
    loose: Cluster,
    by_family: BTreeMap<usize, Cluster>,
}

impl Clusters {
    pub fn new(
        inputs: &mut Inputs,
        charts: &[Rendering],
        context: &Context,
        catalog: &Catalog,
        options: &VetOptions,
    ) -> Self {
        let renderings = Vec::from_iter(inputs.repository.iter().flat_map(|one| &one.outcome.renderings).chain(charts));
        let rendered = || {
            renderings.iter().flat_map(|rendering| {
                rendering.objects.iter().map(|one| Member { object: &one.value, rendering: Some(rendering) })
            })
        };
        let given = || context.0.iter().map(|one| &one.value);
        let kinds =
            server::parameter_kinds(inputs.admission.iter().chain(given()).chain(rendered().map(|one| one.object)));
        let is_parameter = |gvk: &Gvk| kinds.iter().any(|kind| (&kind.group, &kind.kind) == (&gvk.group, &gvk.kind));
        let counts = |object: &Value| {
            Gvk::of(object).is_some_and(|gvk| server::is_part_of_admission(&gvk) || is_parameter(&gvk))
        };

        // Only the policies say which kinds are parameters, so these take one more pass.
        let words = Vec::from_iter(kinds.iter().map(|kind| kind.kind.as_str()));
        let listed = inputs.repository.as_ref().map(|repository| &repository.outcome.listed);
        let loose_files = inputs
            .files
            .iter_mut()
            .filter(|file| !words.is_empty() && listed.is_none_or(|all| !all.contains(&file.canonical_path())));
        let keep = |entry: Entry| {
            matches!(&entry.role, Role::Object(gvk) if is_parameter(gvk)).then_some(entry.document.value)
        };
        let parameters = threads::map(loose_files, |file| {
            manifests::scan(file, &words, |entries| entries.into_iter().filter_map(keep).collect())
        });

        let loose =
            inputs.admission.iter().chain(parameters.iter().flatten()).map(|object| Member { object, rendering: None });
        let members = Vec::from_iter(loose.chain(rendered().filter(|one| counts(one.object))));
        let cluster = |rendering: Option<&Rendering>| {
            let mut objects: IndexMap<_, _> =
                given().filter(|one| counts(one)).map(|one| (Identity::of(one), one)).collect();
            objects.extend(seen_from(rendering, &members));
            Cluster::new(&Vec::from_iter(objects.into_values()), options.pod_security, catalog.evaluator(), &|gvk| {
                catalog.kind(gvk)
            })
        };
        let firsts: BTreeMap<usize, &Rendering> =
            renderings.iter().map(|rendering| (rendering.family, *rendering)).collect();
        let has_own = |family: &usize| {
            members.iter().any(|one| one.rendering.is_some_and(|its| its.family == *family))
                || firsts[family].is_whole_cluster
        };
        let by_family = threads::map(firsts.iter().filter(|(family, _)| has_own(family)), |(family, first)| {
            (*family, cluster(Some(first)))
        });
        Self { loose: cluster(None), by_family: by_family.into_iter().collect() }
    }

    pub fn of(&self, rendering: Option<&Rendering>) -> &Cluster {
        rendering.and_then(|rendering| self.by_family.get(&rendering.family)).unwrap_or(&self.loose)
    }
}

/// Its own family's objects, and those of the rest of the repository unless they are for another cluster or disagree.
fn seen_from<'m>(rendering: Option<&Rendering>, members: &[Member<'m>]) -> Vec<(Option<Identity>, &'m Value)> {
    let mut candidates: IndexMap<Option<Identity>, Vec<&Member>> = IndexMap::new();
    let both = |member: &Member<'m>| rendering.zip(member.rendering);
    let is_own = |member: &Member<'m>| both(member).is_some_and(|(ours, theirs)| ours.family == theirs.family);
    let is_elsewhere = |member: &Member<'m>| {
        !is_own(member) && both(member).is_some_and(|(ours, theirs)| ours.is_whole_cluster && theirs.is_whole_cluster)
    };
    members
        .iter()
        .filter(|member| !is_elsewhere(member))
        .for_each(|member| candidates.entry(Identity::of(member.object)).or_default().push(member));
    let choose = |(identity, all): (Option<Identity>, Vec<&Member<'m>>)| {
        let agreed = all.first().filter(|first| all.iter().all(|one| one.object == first.object));
        Some((identity, all.iter().rfind(|one| is_own(one)).or(agreed)?.object))
    };
    candidates.into_iter().filter_map(choose).collect()
}
