//! Two objects that are one to a server.

use std::hash::BuildHasher;

use foldhash::{HashMap, quality::FixedState};
use serde_json::Value;

use super::finding::{Finding, Subject};
use crate::{
    base::{error::Position, path::FieldPath},
    model::Gvk,
};

/// A hash of an object's group, kind, namespace and name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity(u64);

impl Identity {
    /// `None` for an object without a name, which the server makes up.
    pub fn of(object: &Value) -> Option<Self> {
        let (metadata, api_version) = (&object["metadata"], object["apiVersion"].as_str()?);
        let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
        let namespace = metadata["namespace"].as_str().unwrap_or_default();
        Some(Self(FixedState::default().hash_one((
            group,
            object["kind"].as_str()?,
            namespace,
            metadata["name"].as_str()?,
        ))))
    }
}

/// An object that was met. It is small, since one is kept for each.
pub struct Sighting {
    identity: Identity,
    /// Its `apiVersion`, kind, namespace and name, one a line.
    words: Box<str>,
    position: Position,
}

/// The objects that are applied together.
#[derive(Default)]
pub struct Sightings {
    /// The first of each identity, and whether it has had its warning.
    known: HashMap<Identity, (Sighting, bool)>,
}

impl Sighting {
    pub fn of(gvk: &Gvk, object: &Value, position: Position) -> Option<Self> {
        let (name, namespace) =
            (object["metadata"]["name"].as_str()?, object["metadata"]["namespace"].as_str().unwrap_or_default());
        let identity = Identity::of(object)?;
        let words = [object["apiVersion"].as_str()?, &gvk.kind, namespace, name].join("\n").into();
        Some(Self { identity, words, position })
    }

    fn subject(&self) -> Subject {
        let mut words = self.words.splitn(4, '\n');
        let [api_version, kind, namespace, name] = [(); 4].map(|()| words.next().unwrap_or_default());
        let namespace = Some(namespace).filter(|namespace| !namespace.is_empty());
        Subject::object(
            &Gvk::new(api_version, kind),
            &serde_json::json!({"metadata": {"namespace": namespace, "name": name}}),
        )
    }
}

impl Sightings {
    /// Returns a warning for the second object of an identity.
    pub(super) fn add(&mut self, sighting: Sighting) -> Option<Finding> {
        let Some((first, is_reported)) = self.known.get_mut(&sighting.identity) else {
            self.known.insert(sighting.identity, (sighting, false));
            return None;
        };
        if std::mem::replace(is_reported, true) {
            return None;
        }
        let message = format!("is also the name of the object at {}:{}", first.position.file, first.position.line);
        let finding = sighting.subject().warning("duplicate-object", &FieldPath::of(["metadata", "name"]), message);
        Some(
            Finding { position: Some(sighting.position), ..finding }
                .advising("only the last one takes effect, so rename or remove one"),
        )
    }

    /// The same for all objects of another file.
    pub fn absorb(&mut self, other: Self) -> Vec<Finding> {
        let mut sightings = Vec::from_iter(other.known.into_values().map(|(sighting, _)| sighting));
        sightings.sort_by_key(|sighting| (sighting.position.line, sighting.identity));
        sightings.into_iter().filter_map(|sighting| self.add(sighting)).collect()
    }
}
