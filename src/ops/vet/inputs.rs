//! The first pass over the files: which are vetted, what they define, and what they deploy.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde_json::Value;

use super::options::VetOptions;
use crate::{
    base::{
        error::{Error, Result},
        path::FieldPath,
        threads,
    },
    document::Written,
    io::files,
    manifests::{self, Entry, Exclusions, ManifestFile, ManifestFiles, Purpose, Role},
    model::{Definition, Gvk},
    read,
    render::{self, Deployed, HelmRelease, Outcome, Rendering, Workspace},
    server,
};

const CRD: &str = "CustomResourceDefinition";

pub struct Inputs {
    pub files: Vec<ManifestFile>,
    /// How many files were left out.
    pub excluded: usize,
    /// The folders that have a kustomization, as they were given.
    pub kustomized: HashSet<PathBuf>,
    /// The versions of the CRDs in the files, each with the index of its file.
    crds: Vec<(usize, Result<Definition>)>,
    /// The namespaces, policies and their like that are in no rendering.
    pub admission: Vec<Value>,
    /// `None` if there is nothing to render, and nothing for Flux or Argo CD.
    pub repository: Option<Repository>,
}

pub struct Repository {
    pub workspace: Workspace,
    /// The instructions for Flux and Argo CD as the files have them, and what holds their variables.
    pub written: Vec<Deployed>,
    /// The canonical paths of the files.
    pub paths: Vec<PathBuf>,
    pub is_rendered: bool,
    pub outcome: Outcome,
    /// The folders that have a kustomization.
    kustomized: Vec<PathBuf>,
}

enum Found {
    Version(Box<Result<Definition, Error>>),
    Written(Written),
    Admission(Value),
}

impl Inputs {
    pub fn read(paths: &[PathBuf], options: &VetOptions) -> Result<Self> {
        let mut exclusions = Exclusions::default();
        exclusions.add(&options.project_excludes.1, &options.project_excludes.0)?;
        for folder in paths.iter().map(PathBuf::as_path).filter(|path| path.is_dir()).chain([Path::new(".")]) {
            exclusions.add(&options.exclude, folder)?;
        }
        let mut files = ManifestFiles::find(paths)?.files;
        let context = Vec::from_iter(options.context.iter().map(|path| files::resolved(path)));
        files.retain(|file| {
            context.is_empty()
                || file.is_piped()
                || !context.iter().any(|path| files::resolved(&file.path).starts_with(path))
        });
        let all = files.len();
        files.retain(|file| exclusions.is_empty() || !exclusions.covers(&files::resolved(&file.path)));

        // CRDs are read in a pass of their own, since a CRD may come after its objects.
        let (mut crds, mut written, mut admission) = (Vec::new(), Vec::new(), Vec::new());
        for (index, found) in threads::map(&mut files, |file| scan(file, options.render)).into_iter().enumerate() {
            for one in found {
                match one {
                    Found::Version(version) => crds.push((index, *version)),
                    Found::Admission(object) => admission.push((index, object)),
                    Found::Written(object) => written.push(Deployed::from(object)),
                }
            }
        }
        let kustomizations = files.iter().filter(|file| file.purpose == Purpose::Kustomization);
        let kustomized: HashSet<PathBuf> =
            kustomizations.filter_map(|file| Some(file.path.parent()?.to_owned())).collect();
        let mut repository = None;
        if options.render || written.iter().any(Deployed::installs_charts) {
            let workspace =
                Workspace::new(paths, &files, exclusions, &Vec::from_iter(written.iter().map(|one| &one.value)));
            let paths = Vec::from_iter(files.iter().filter(|file| !file.is_piped()).map(ManifestFile::canonical_path));
            let render = || render::render_kustomizations(&workspace, &paths, &written, options.load.offline);
            let outcome = options.render.then(render).transpose()?.unwrap_or_default();
            let kustomized = kustomized.iter().map(|folder| files::resolved(folder)).collect();
            repository =
                Some(Repository { workspace, written, paths, is_rendered: options.render, outcome, kustomized });
        }
        let is_loose = |index: &usize| {
            repository.as_ref().is_none_or(|one| !one.outcome.listed.contains(&files[*index].canonical_path()))
        };
        let admission = admission.into_iter().filter(|(index, _)| is_loose(index)).map(|(_, object)| object).collect();
        Ok(Self { excluded: all - files.len(), files, kustomized, crds, admission, repository })
    }

    /// Those of kustomize and Flux.
    pub fn renderings(&self) -> impl Iterator<Item = &Rendering> {
        self.repository.iter().flat_map(|repository| &repository.outcome.renderings)
    }

    /// Those of a file that has been built are taken from the rendering, which has the patches.
    pub fn crds(&self, charts: &[Rendering]) -> Vec<(String, Result<Definition>)> {
        let is_built = |index: usize| {
            self.repository.as_ref().is_some_and(|one| one.outcome.built.contains(&self.files[index].canonical_path()))
        };
        let in_files = self.crds.iter().filter(|(index, _)| !is_built(*index));
        let mut all =
            Vec::from_iter(in_files.map(|(index, version)| (self.files[*index].name.to_string(), version.clone())));
        if let Some(repository) = &self.repository {
            let objects = repository.outcome.renderings.iter().chain(charts).flat_map(|rendering| &rendering.objects);
            let versions = threads::map(objects.filter(|one| one.value["kind"] == CRD), |crd| {
                let file = crd.place(&repository.workspace, &FieldPath::of(["kind"])).file().clone();
                Vec::from_iter(
                    read::crd_versions_of(&file, &crd.value).into_iter().map(|version| (file.to_string(), version)),
                )
            });
            all.extend(versions.into_iter().flatten());
        }
        all
    }

    pub fn is_excluded(&self, file: &str) -> bool {
        let exclusions = self.repository.as_ref().map(|repository| &repository.workspace.exclusions);
        exclusions
            .is_some_and(|exclusions| !exclusions.is_empty() && exclusions.covers(&files::resolved(file.as_ref())))
    }
}

impl Repository {
    pub fn releases(&self) -> Vec<HelmRelease<'_>> {
        let file = |object: &Deployed| {
            files::resolved(Path::new(&**object.place(&self.workspace, &FieldPath::default()).file()))
        };
        let is_loose = |object: &Deployed| object.installs_charts() && !self.outcome.listed.contains(&file(object));
        let mut releases = render::releases(&self.workspace, &self.outcome.renderings, &self.written, is_loose);
        for release in releases.iter_mut().filter(|release| release.rendering.is_none()) {
            let file = file(release.object);
            release.may_be_patched = self.kustomized.iter().any(|folder| file.starts_with(folder));
        }
        releases
    }
}

fn scan(file: &mut ManifestFile, is_rendered: bool) -> Vec<Found> {
    let holds_variables =
        |gvk: &Gvk| is_rendered && gvk.group.is_empty() && ["ConfigMap", "Secret"].contains(&&*gvk.kind);
    let only_for_rendering = ["Kustomization", "ConfigMap", "Secret"].into_iter().filter(|_| is_rendered);
    let words = Vec::from_iter([CRD].into_iter().chain(render::WORDS).chain(server::WORDS).chain(only_for_rendering));
    manifests::scan(file, &words, |entries| {
        let versions = entries
            .iter()
            .flat_map(|entry| read::crd_versions(&entry.document))
            .map(|one| Found::Version(Box::new(one)));
        let mut found = Vec::from_iter(versions);
        let of_admission = entries
            .iter()
            .filter(|entry| matches!(&entry.role, Role::Object(gvk) if server::is_part_of_admission(gvk)));
        found.extend(of_admission.map(|entry| Found::Admission(entry.document.value.clone())));
        let is_kept = |entry: &Entry| matches!(&entry.role, Role::Object(gvk) if render::is_instruction(gvk) || holds_variables(gvk));
        found.extend(
            Written::all(entries.into_iter().filter(is_kept).map(|entry| entry.document))
                .into_iter()
                .map(Found::Written),
        );
        found
    })
}
