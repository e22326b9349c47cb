//! `publish` of all a project's modules.

use std::collections::BTreeSet;

use super::{entry::Entry, file::FILE, root::Project};
use crate::{
    base::error::{ErrorKind, Result},
    io::variable,
    oci::{credentials::PASSWORD_VARIABLE, reference::Reference},
    ops::{
        pack::{Compression, Package},
        publish::{Publication, PublishOptions},
    },
};

/// A module's name in the project, and what came of publishing it.
type Published = (String, Result<(Package, Publication)>);

impl Project {
    /// Publishes the folder of each module that has a `registry`, in the file's order. One that fails stops no other.
    pub fn publish(&self, compression: Compression, options: &PublishOptions) -> Result<Vec<Published>> {
        let state = self.open()?;
        let chosen: Vec<(&Entry, &String)> =
            state.entries.iter().filter_map(|entry| Some((entry, entry.registry.as_ref()?))).collect();
        if chosen.is_empty() {
            return Err(ErrorKind::Usage.error(
                FILE,
                "gives no module a registry",
                "add registry = \"oci://HOST/PATH\" to a module, or to [defaults]",
            ));
        }
        let hosts: BTreeSet<String> =
            chosen.iter().filter_map(|(_, registry)| Some(Reference::parse(registry).ok()?.host)).collect();
        if hosts.len() > 1 && (options.password.is_some() || variable(PASSWORD_VARIABLE).is_some()) {
            let cause = format!("names no host, and would go to all of {}", Vec::from_iter(hosts).join(", "));
            return Err(ErrorKind::Login.error(
                "the password",
                cause,
                "store a login for each, as `docker login` does, or publish the modules one by one",
            ));
        }
        let publish = |entry: &Entry, registry: &str| {
            let (plain_http, ca_file) =
                (options.plain_http || entry.plain_http, options.ca_file.clone().or(entry.ca_file.clone()));
            let package = Package::read(entry.folder(), compression)?;
            package
                .publish(registry, &PublishOptions { plain_http, ca_file, ..options.clone() })
                .map(|publication| (package, publication))
        };
        Ok(chosen.into_iter().map(|(entry, registry)| (entry.key.clone(), publish(entry, registry))).collect())
    }
}
