//! The overlays that are part of the program: what the API server's Go code demands.

use std::sync::{LazyLock, OnceLock};

use super::{
    amendment::{Amendment, Effect, Shapes},
    file::{Occasion, Overlay, apply},
};
use crate::{
    base::{
        error::Result,
        path::{FieldPath, Segment},
        threads,
    },
    model::{Constraint, Definition, Model, NameSource, OBJECT_META, Object, Release, Schema},
};

pub const OLDEST: Release = Release(28);
pub const NEWEST: Release = Release(36);

/// A file of `rules/`, which is parsed when it is first needed.
struct RuleFile {
    name: &'static str,
    text: &'static str,
    parsed: OnceLock<Result<Overlay>>,
}

impl RuleFile {
    fn overlay(&self) -> Result<&Overlay> {
        self.parsed.get_or_init(|| Overlay::parse(self.name, self.text)).as_ref().map_err(Clone::clone)
    }
}

macro_rules! rules {
    ($($name:literal),+) => {
        [$(RuleFile {
            name: concat!("the built-in ", $name, ".yaml"),
            text: include_str!(concat!("rules/", $name, ".yaml")),
            parsed: OnceLock::new(),
        }),+]
    };
}

static SHAPES: LazyLock<Result<Shapes>> = LazyLock::new(|| {
    let [RuleFile { name, text, .. }] = rules!["shapes"];
    Ok(Overlay::read(name, text, &Shapes::default())?.shapes)
});

static METADATA: [RuleFile; 1] = rules!["meta"];

static GROUPS: [RuleFile; 21] = rules![
    "admissionregistration",
    "apiextensions",
    "apiregistration",
    "apps",
    "autoscaling",
    "batch",
    "certificates",
    "coordination",
    "core",
    "discovery",
    "flowcontrol",
    "networking",
    "node",
    "pods",
    "policy",
    "rbac",
    "resource",
    "scheduling",
    "storage",
    "volumes",
    "zones"
];

impl Overlay {
    /// A user's own.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Self::read(name, text, SHAPES.as_ref().map_err(Clone::clone)?)
    }
}

/// Starts to parse the rules on another core, which is idle while a release's one large document is parsed.
pub fn prepare() {
    // A fault is kept, and `amend` reports it.
    rayon::spawn(|| METADATA.iter().chain(&GROUPS).for_each(|file| drop(file.overlay())));
}

/// Whether the model has built-in kinds that this release leaves without rules.
pub fn lacks_rules(model: &Model, release: Option<Release>) -> bool {
    release < Some(OLDEST) && model.has_built_in_kinds()
}

/// Custom resources get the rules on metadata in any release.
pub fn amend(model: &mut Model, occasion: Occasion) -> Result<()> {
    let is_known = occasion.release >= Some(OLDEST);
    let has_custom = model.definitions.values().any(|one| one.dialect.is_custom_resource());
    let groups = GROUPS.iter().filter(|_| is_known && model.has_built_in_kinds());
    let files = METADATA.iter().filter(|_| is_known || has_custom).chain(groups);
    let overlays: Vec<&Overlay> = threads::try_map(files, RuleFile::overlay)?;
    let is_bound = |one: &Definition| {
        is_known
            || one.dialect.is_custom_resource()
            || one.name_source == NameSource::Supplied && *one.id == *OBJECT_META
    };
    for (overlay, entry) in
        overlays.iter().flat_map(|overlay| overlay.entries.iter().map(move |entry| (overlay, entry)))
    {
        let mut targets = Vec::new();
        for id in entry.subjects.split(", ").flat_map(|subject| overlay.subjects(model, subject)) {
            if model.definitions.get(&id).is_some_and(is_bound) {
                targets.push((id, FieldPath::default()));
            } else if *id == *OBJECT_META {
                let custom = overlay.subjects(model, "custom resources").into_iter();
                targets.extend(custom.map(|id| (id, FieldPath::of(["metadata"]))));
            }
        }
        targets.retain(|(id, _)| !model.amended.contains(id));
        let holds = |one: &&Amendment| {
            occasion.takes(one)
                && (occasion.is_complete || !one.needs_whole)
                && !(occasion.release > Some(NEWEST) && is_closed_enum(one))
        };
        for (id, start) in &targets {
            for (path, amendment) in
                entry.paths.iter().flat_map(|path| entry.amendments.iter().filter(holds).map(move |one| (path, one)))
            {
                // Releases differ in their fields. A test finds the paths that match in none.
                let _ = apply(model, id, &start.join(path), amendment, occasion);
            }
        }
    }
    amend_embedded_resources(model, occasion)
}

/// No path of an overlay can name these, since they may be anywhere in a custom resource.
fn amend_embedded_resources(model: &mut Model, occasion: Occasion) -> Result<()> {
    fn gather(schema: &Schema, path: FieldPath<'static>, found: &mut Vec<FieldPath<'static>>) {
        let object = schema.inline();
        let fields =
            object.into_iter().flat_map(|object| &object.properties).map(|(name, field)| (name.clone().into(), field));
        let elements = schema.items.as_deref().or(object.and_then(Object::values)).map(|each| (Segment::Values, each));
        let holders = fields
            .chain(elements)
            .filter(|(_, inner)| inner.embedded || inner.members.is_some() || inner.items.is_some());
        holders.for_each(|(step, inner)| gather(inner, path.child(step), found));
        found.extend((schema.embedded && !path.is_empty()).then_some(path));
    }
    let custom =
        model.definitions.values().filter(|one| one.dialect.is_custom_resource() && !model.amended.contains(&one.id));
    let places = threads::map(custom, |definition| {
        let mut paths = Vec::new();
        gather(&definition.schema, FieldPath::default(), &mut paths);
        (definition.id.clone(), paths)
    });
    for (id, path) in places.iter().flat_map(|(id, paths)| paths.iter().map(move |path| (id, path))) {
        for amendment in SHAPES.as_ref().map_err(Clone::clone)?.get("embedded-resource").into_iter().flatten() {
            let _ = apply(model, id, path, amendment, occasion);
        }
    }
    Ok(())
}

/// A later release may have more values.
fn is_closed_enum(amendment: &Amendment) -> bool {
    matches!(&amendment.effect, Effect::Add(patch) if patch.constraints.iter().any(|one| matches!(one, Constraint::Enum(_))))
}
