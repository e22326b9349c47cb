//! `publish` of a project's modules.

use std::collections::BTreeSet;

use super::{
    entry::{Entry, Pinning, Pins},
    file::FILE,
    root::Project,
    sync,
    versions::Versions,
};
use crate::{
    base::{
        error::{AtPath, ErrorKind, Result},
        range::Range,
        text, threads,
    },
    fetch::Release,
    io::variable,
    oci::{credentials::PASSWORD_VARIABLE, reference::Reference, series::Series},
    ops::{
        api::LoadOptions,
        generate::{Module, WriteMode},
        pack::{Compression, Package},
        publication::{Publication, PublishOptions},
        publish::Changes,
        repository::Repository,
    },
};

type Outcome = Result<(Package, Publication)>;

/// One module on its way to its registry.
struct Job<'j> {
    entry: &'j Entry,
    registry: &'j str,
    compression: Compression,
    options: PublishOptions,
    load: LoadOptions,
}

impl Project {
    /// Publishes each module that has a `registry`, in the file's order, and returns each outcome with the module's
    /// name. One that fails stops no other. A folder that [`sync`](Self::sync) would change is refused.
    pub fn publish(&self, compression: Compression, options: &PublishOptions) -> Result<Vec<(String, Outcome)>> {
        let mut all = Vec::new();
        self.publish_each(compression, options, |key, outcome| all.push((key.to_owned(), outcome))).map(|()| all)
    }

    /// The same, with each outcome handed over at once, so that only one package is in memory at a time.
    pub(crate) fn publish_each(
        &self,
        compression: Compression,
        options: &PublishOptions,
        mut each: impl FnMut(&str, Outcome),
    ) -> Result<()> {
        let state = self.open()?;
        let range = options.releases.as_deref().map(str::parse::<Range>).transpose();
        let range = range.map_err(|cause| ErrorKind::Usage.error("--releases", cause, "quote it for the shell"))?;
        let chosen = with_registries(&state.chosen(&options.modules)?, options)?;
        for (entry, registry) in chosen {
            let (plain_http, ca_file) =
                (options.plain_http || entry.plain_http, options.ca_file.clone().or(entry.ca_file.clone()));
            let load = LoadOptions { plain_http, ca_file: ca_file.clone(), ..LoadOptions::default() };
            let job = Job {
                entry,
                registry,
                compression,
                load,
                options: PublishOptions { plain_http, ca_file, ..options.clone() },
            };
            match range.as_ref().map(|range| job.lacking(range)) {
                None => each(&entry.key, job.folder(state.lock.pins(&entry.key))),
                Some(Err(error)) => each(&entry.key, Err(error)),
                Some(Ok(releases)) => {
                    for Release { tag, .. } in releases {
                        each(&entry.key, job.release(&tag).map_err(|error| error.within(&tag)));
                    }
                }
            }
        }
        Ok(())
    }
}

fn with_registries<'e>(entries: &[&'e Entry], options: &PublishOptions) -> Result<Vec<(&'e Entry, &'e str)>> {
    let registry = |entry: &'e Entry| entry.registry.as_deref().filter(|_| !entry.vet_only);
    let chosen = Vec::from_iter(entries.iter().filter_map(|entry| Some((*entry, registry(entry)?))));
    let advice = "add registry = \"oci://HOST/PATH\" to a module, or to [defaults]";
    if let Some(entry) = entries.iter().find(|entry| !options.modules.is_empty() && registry(entry).is_none()) {
        return Err(ErrorKind::Usage.error(&entry.key, "has no registry, or is only for vetting", advice));
    } else if chosen.is_empty() {
        return Err(ErrorKind::Usage.error(FILE, "gives no module a registry", advice));
    }
    let hosts =
        BTreeSet::from_iter(chosen.iter().filter_map(|(_, registry)| Some(Reference::parse(registry).ok()?.host)));
    if hosts.len() > 1 && (options.password.is_some() || variable(PASSWORD_VARIABLE).is_some()) {
        let cause = format!("names no host, and would go to all of {}", Vec::from_iter(hosts).join(", "));
        let advice = "store a login for each, as `docker login` does, or publish the modules one by one";
        return Err(ErrorKind::Login.error("the password", cause, advice));
    }
    Ok(chosen)
}

impl Job<'_> {
    /// Publishes the module's folder, if it is what the project file and the lock say.
    fn folder(&self, locked: &Pins) -> Outcome {
        let entry = self.entry;
        let (synced, pins) = threads::on_pool(|| {
            let (api, pins) = entry.load(&self.load, Pinning::Keep(locked))?;
            Ok((sync::write(entry, &api, &Module::generate(&api, &entry.options)?, WriteMode::Check)?, pins))
        })?;
        let stale = Vec::from_iter(synced.changes.changed.iter().map(|(_, path)| path));
        let what = match &stale[..] {
            [] if pins == *locked => return self.send(Package::read(entry.folder(), self.compression)?),
            [] => "its pins".to_owned(),
            files => text::some_of(files, 5),
        };
        let cause = format!("is out of date, and was not published: `sync` would change {what}");
        Err(ErrorKind::Conflict.error(entry.folder().display(), cause, format!("run `kcl-export sync {}`", entry.key)))
    }

    /// The upstream releases in the range, and in the module's own, that the registry does not have.
    fn lacking(&self, range: &Range) -> Result<Vec<Release>> {
        let mut releases = Versions::of(self.entry, &self.load)?.releases(Some(range), "")?;
        if releases.is_empty() {
            return Err(ErrorKind::Usage.error(
                "upstream",
                format!("has no stable release in {range}"),
                "check the range",
            ));
        }
        let tags = Repository::connect(Reference::parse(self.registry)?, &self.options, &mut Vec::new())?.tags()?;
        let (published, own) = (Series::of(&tags), self.entry.range.as_ref());
        releases
            .retain(|release| !published.has(&release.version) && own.is_none_or(|own| own.contains(&release.version)));
        releases.dedup_by_key(|release| release.version.rank());
        Ok(releases)
    }

    /// Generates and publishes one upstream release. The module's folder and its pins stay as they are.
    fn release(&self, tag: &str) -> Outcome {
        let mut entry = Entry { sources: Versions::of(self.entry, &self.load)?.at(tag)?, ..self.entry.clone() };
        entry.options.module_version = None;
        let scratch = tempfile::tempdir().at(&std::env::temp_dir())?;
        let (api, _) = threads::on_pool(|| entry.load(&self.load, Pinning::Replace(&Pins::new())))?;
        Module::generate(&api, &entry.options)?.write(&scratch)?;
        let (package, mut publication) = self.send(Package::read(&scratch, self.compression)?)?;
        publication.diagnostics.extend_from_slice(api.diagnostics());
        Ok((package, publication))
    }

    fn send(&self, package: Package) -> Outcome {
        package.publish_as(self.registry, &self.options, Changes::Included).map(|publication| (package, publication))
    }
}
