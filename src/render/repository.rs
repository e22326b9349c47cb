//! Decides what to build, and follows Flux's Kustomizations from one build to the next.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use foldhash::{HashMap, HashSet};
use serde_json::json;

use super::{
    build::{Build, Product},
    flux::FluxKustomization,
    object::{Deployed, Rendering},
    outcome::{Outcome, Trouble},
    sources::{KUSTOMIZE, Locality, Sources},
    tree::{Tree, kustomization_in},
    workspace::Workspace,
};
use crate::{
    base::{
        error::Result,
        path::{FieldPath, Segment},
        text, threads,
    },
    io::{files, kustomize::Reach},
};

/// Kustomizations can make new ones without end, by adding a prefix to their own names.
const DEEPEST_CHAIN: usize = 20;

/// What nothing else may turn out to deploy.
struct Start {
    /// A Flux Kustomization as it is written. `None` for a kustomization of kustomize.
    deployer: Option<Deployed>,
    /// Where it is written.
    file: PathBuf,
    /// The files that building it reads.
    reads: HashSet<PathBuf>,
}

struct Job {
    build: Build,
    deployer: Option<Deployed>,
    family: usize,
    depth: usize,
}

struct Walk<'w> {
    sources: Sources<'w>,
    is_offline: bool,
    outcome: Outcome,
    /// For each rendering, the Flux Kustomization that made it.
    deployers: Vec<Option<Deployed>>,
    /// Each Flux Kustomization that a cluster would have, with its family.
    met: Vec<(Deployed, usize)>,
    /// The families that start from a Kustomization which deploys itself, and so are all that their cluster has.
    bootstrapped: HashSet<usize>,
}

/// `files` are the canonical paths of the vetted files, and `written` their instructions, ConfigMaps and Secrets.
pub fn render_kustomizations(
    workspace: &Workspace,
    files: &[PathBuf],
    written: &[Deployed],
    is_offline: bool,
) -> Result<Outcome> {
    let sources = Sources { workspace, instructions: written };
    let mut walk = Walk {
        sources,
        is_offline,
        outcome: Outcome::default(),
        deployers: Vec::new(),
        met: Vec::new(),
        bootstrapped: HashSet::default(),
    };
    let (mut starts, listed) = walk.starts(files);
    let has_flux = starts.iter().any(|start| start.deployer.is_some());
    let mut families = 0..;
    loop {
        starts.retain(|start| !walk.outcome.listed.contains(&start.file));
        let mut jobs = Vec::new();
        let due = take_due(&mut starts, &listed);
        if due.is_empty() {
            break;
        }
        for (start, family) in due.into_iter().zip(&mut families) {
            if start.deployer.is_some() && start.reads.contains(&start.file) {
                walk.bootstrapped.insert(family);
            }
            jobs.extend(match start.deployer {
                Some(deployer) => walk.follow(deployer, family, 0),
                None => {
                    Some(Job { build: plain_build(workspace, &start.file, has_flux), deployer: None, family, depth: 0 })
                }
            });
        }
        while !jobs.is_empty() {
            jobs = walk.run(jobs)?;
        }
    }
    walk.substitute_all();
    walk.check_dependencies();
    walk.outcome.listed.extend(listed);
    Ok(walk.outcome)
}

/// Takes out the starts that no other can lead to.
fn take_due(starts: &mut Vec<Start>, listed: &HashSet<PathBuf>) -> Vec<Start> {
    let deploys_itself = |start: &Start| start.deployer.is_some() && start.reads.contains(&start.file);
    // A Flux Kustomization in a base is followed as its overlays leave it.
    let is_eligible =
        |start: &Start| start.deployer.is_none() || deploys_itself(start) || !listed.contains(&start.file);
    let is_claimed = |start: &Start| {
        let mut others = starts.iter().filter(|other| other.deployer.is_some() && !std::ptr::eq(*other, start));
        others.any(|other| {
            other.reads.contains(&start.file) && !(deploys_itself(start) && start.reads.contains(&other.file))
        })
    };
    let mut is_due = Vec::from_iter(starts.iter().map(|start| is_eligible(start) && !is_claimed(start)));
    if !is_due.contains(&true) {
        // What claims them has turned out not to be deployed, or they claim each other.
        let first = starts.iter().position(is_eligible);
        first.into_iter().for_each(|first| is_due[first] = true);
    }
    let mut is_due = is_due.into_iter();
    starts.extract_if(.., |_| is_due.next() == Some(true)).collect()
}

/// Flux lets a kustomization read any file of its repository, so those in a repository for Flux may rely on that.
fn plain_build(workspace: &Workspace, file: &Path, has_flux: bool) -> Build {
    let resources = Vec::from_iter(file.parent().map(Path::to_owned));
    Build {
        name: resources.iter().map(|folder| workspace.shown(folder)).collect(),
        tree: Arc::new(Tree::of(workspace, &resources)),
        resources,
        components: Vec::new(),
        settings: json!({}),
        top: workspace.line_of(file, 1),
        reach: if has_flux { Reach::Anywhere } else { Reach::OwnFolder },
    }
}

impl Walk<'_> {
    /// Also returns all files that some kustomization lists.
    fn starts(&self, files: &[PathBuf]) -> (Vec<Start>, HashSet<PathBuf>) {
        let workspace = self.sources.workspace;
        let is_kustomization = |file: &&PathBuf| file.parent().and_then(kustomization_in).as_ref() == Some(file);
        let trees = threads::map(files.iter().filter(is_kustomization), |file| {
            (file, Tree::of(workspace, &Vec::from_iter(file.parent().map(Path::to_owned))))
        });
        let used: HashSet<&PathBuf> =
            trees.iter().flat_map(|(own, tree)| tree.files.iter().filter(move |file| file != own)).collect();
        let mut starts = Vec::new();
        let by_name: HashMap<Arc<str>, &PathBuf> = files.iter().map(|file| (workspace.name(file), file)).collect();
        for deployer in self.sources.instructions.iter().filter(|one| one.is(KUSTOMIZE, "Kustomization")) {
            let Some(file) = by_name.get(deployer.place(workspace, &FieldPath::default()).file()) else { continue };
            let kustomization = FluxKustomization(deployer);
            let folder = kustomization.folder(&self.sources).ok();
            let reads =
                folder.map(|folder| Tree::of(workspace, &kustomization.resources(&self.sources, &folder)).files);
            starts.push(Start {
                deployer: Some(deployer.clone()),
                file: (*file).clone(),
                reads: reads.unwrap_or_default(),
            });
        }
        for (file, tree) in &trees {
            let top = tree.layers.last();
            // Flux's own Kustomization may be in a file with kustomize's name.
            let is_buildable = top.is_some_and(|top| {
                !top.is_component() && !Deployed::from(top.settings.clone()).is(KUSTOMIZE, "Kustomization")
            });
            let is_in_circle = || {
                trees
                    .iter()
                    .any(|(other, theirs)| other > file && tree.files.contains(*other) && theirs.files.contains(*file))
            };
            if is_buildable && (!used.contains(file) || is_in_circle()) {
                starts.push(Start { deployer: None, file: (*file).clone(), reads: HashSet::default() });
            }
        }
        let is_for_flux = |tree: &Tree| tree.layers.last().is_some_and(|top| top.settings.value.get("spec").is_some());
        (starts, trees.into_iter().filter(|(_, tree)| !is_for_flux(tree)).flat_map(|(_, tree)| tree.files).collect())
    }

    /// Runs the jobs, and returns those that their Flux Kustomizations call for.
    fn run(&mut self, jobs: Vec<Job>) -> Result<Vec<Job>> {
        let (workspace, is_offline) = (self.sources.workspace, self.is_offline);
        let products = threads::map_few_at_a_time(&jobs, |job| job.build.run(workspace, is_offline));
        let (first, mut depths, mut next) = (self.deployers.len(), Vec::new(), Vec::new());
        for (Job { build, deployer, family, depth }, product) in jobs.into_iter().zip(products) {
            self.outcome.listed.extend(build.tree.files.iter().cloned());
            let product = product?;
            // The first Kustomization of a cluster may patch itself, and the patched one is what runs.
            if let (Product::Objects(objects), Some(own), 0) = (&product, &deployer, depth)
                && let Some(patched) = patched_self(own, objects)
            {
                self.met.retain(|(_, other)| *other != family);
                next.extend(self.follow(patched.clone(), family, 1));
                continue;
            }
            match product {
                Product::Obstacles(obstacles) => self.outcome.obstacles.extend(obstacles),
                Product::Unreadable(unreadable) => self.outcome.unreadable.extend(unreadable),
                Product::Objects(objects) => {
                    self.outcome.built.extend(build.tree.files.iter().cloned());
                    let may_have_variables = deployer.as_ref().is_none_or(|one| FluxKustomization(one).has_variables());
                    let own = if deployer.is_some() {
                        build.name.clone()
                    } else {
                        build.resources.iter().map(|folder| files::relative(&workspace.root, folder)).collect()
                    };
                    let first = self.outcome.renderings.iter().find(|rendering| rendering.family == family);
                    let label = first.map_or(own.clone(), |first| format!("{}: {own}", first.label));
                    let is_whole_cluster = self.bootstrapped.contains(&family);
                    self.outcome.renderings.push(Rendering {
                        name: build.name,
                        label,
                        objects,
                        family,
                        is_whole_cluster,
                        may_have_variables,
                    });
                    self.deployers.push(deployer);
                    depths.push(depth);
                }
            }
        }
        for (index, depth) in (first..).zip(depths).filter(|(_, depth)| *depth < DEEPEST_CHAIN) {
            let rendering = &self.outcome.renderings[index];
            let children = rendering.objects.iter().filter(|one| one.is(KUSTOMIZE, "Kustomization"));
            let (family, children) =
                (rendering.family, Vec::from_iter(children.map(|child| self.substituted(index, child))));
            next.extend(children.into_iter().filter_map(|child| self.follow(child, family, depth + 1)));
        }
        Ok(next)
    }

    fn follow(&mut self, deployer: Deployed, family: usize, depth: usize) -> Option<Job> {
        if self
            .met
            .iter()
            .any(|(known, other)| *other == family && known.is_called(deployer.name(), deployer.namespace()))
        {
            return None;
        }
        self.met.push((deployer.clone(), family));
        let kustomization = FluxKustomization(&deployer);
        let folder =
            kustomization.folder(&self.sources).map_err(|obstacle| self.outcome.obstacles.push(obstacle)).ok()?;
        let build = kustomization.build(&self.sources, &folder);
        Some(Job { build, deployer: Some(deployer), family, depth })
    }

    /// An object of a rendering, with its variables replaced as far as the renderings so far define them.
    fn substituted(&self, rendering: usize, object: &Deployed) -> Deployed {
        let mut object = object.clone();
        if let Some(deployer) = &self.deployers[rendering] {
            let family = self.outcome.renderings[rendering].family;
            let find = |kind: &str, name: &str| self.settings_called(kind, name, deployer.namespace(), family);
            FluxKustomization(deployer).substitute(self.sources.workspace, &mut object, &find);
        }
        object
    }

    /// The ConfigMap or Secret that this cluster has. Failing that, it is the only one that the files have.
    fn settings_called(&self, kind: &str, name: &str, namespace: Option<&str>, family: usize) -> Option<&Deployed> {
        let is_it = |one: &&Deployed| one.is("", kind) && one.is_called(name, namespace);
        let relatives = self.outcome.renderings.iter().filter(|rendering| rendering.family == family);
        relatives.flat_map(|rendering| &rendering.objects).find(is_it).or_else(|| {
            let mut written =
                self.sources.instructions.iter().filter(is_it).filter(|_| !self.bootstrapped.contains(&family));
            written.next().filter(|_| written.next().is_none())
        })
    }

    fn substitute_all(&mut self) {
        let with_variables = (0..self.deployers.len())
            .filter(|index| self.deployers[*index].as_ref().is_some_and(|one| FluxKustomization(one).has_variables()));
        let substituted = threads::map(with_variables, |index| {
            (
                index,
                Vec::from_iter(
                    self.outcome.renderings[index].objects.iter().map(|object| self.substituted(index, object)),
                ),
            )
        });
        for (index, objects) in substituted {
            self.outcome.renderings[index].objects = objects;
        }
    }

    fn check_dependencies(&mut self) {
        let workspace = self.sources.workspace;
        let built: HashSet<Arc<str>> = self.outcome.built.iter().map(|file| workspace.name(file)).collect();
        let all_written = self.sources.instructions.iter().filter(|one| one.is(KUSTOMIZE, "Kustomization"));
        let unbuilt = Vec::from_iter(
            all_written.filter(|one| !built.contains(one.place(workspace, &FieldPath::default()).file())),
        );
        let is_local = |one: &Deployed| self.sources.locality(&one.value["spec"]["sourceRef"]) == Locality::Here;
        for (dependent, family) in self.met.iter().filter(|(one, _)| is_local(one)) {
            let is_whole = self.bootstrapped.contains(family);
            let may_share_cluster = |other: &usize| other == family || !is_whole || !self.bootstrapped.contains(other);
            let neighbours = self.met.iter().filter(|(_, other)| may_share_cluster(other)).map(|(one, _)| one);
            let neighbours = Vec::from_iter(neighbours.chain(unbuilt.iter().copied()));
            for (index, entry) in dependent.value["spec"]["dependsOn"].as_array().into_iter().flatten().enumerate() {
                let (name, namespace) =
                    (entry["name"].as_str().unwrap_or_default(), entry["namespace"].as_str().or(dependent.namespace()));
                if neighbours.iter().any(|one| one.is_called(name, namespace)) {
                    continue;
                }
                let near = text::nearest(
                    name,
                    neighbours.iter().map(|one| one.name()).filter(|other| *other != dependent.name()),
                );
                // Another repository, or a part of this one that is not vetted, may define it.
                let sees_all =
                    (is_whole || workspace.is_whole) && (near.is_some() || neighbours.iter().all(|one| is_local(one)));
                let trouble = if sees_all && !entry.to_string().contains("${") {
                    Trouble::MissingDependency
                } else {
                    Trouble::NotJudged
                };
                let advice = match near {
                    Some(same) if same == name => "state the namespace that it is in".to_owned(),
                    Some(near) => format!("did you mean {near}?"),
                    None => "add that Kustomization, or take it out of dependsOn".to_owned(),
                };
                let path = FieldPath::of(["spec", "dependsOn"]).child(Segment::Index(index)).child("name");
                let message = format!("it depends on the Kustomization {name}, which is not among the files");
                self.outcome.obstacles.push(trouble.at(
                    dependent.place(workspace, &path),
                    &FluxKustomization(dependent).title(),
                    message,
                    advice,
                ));
            }
        }
    }
}

fn patched_self<'o>(own: &Deployed, objects: &'o [Deployed]) -> Option<&'o Deployed> {
    objects.iter().find(|one| {
        one.is(KUSTOMIZE, "Kustomization")
            && one.is_called(own.name(), own.namespace())
            && one.value["spec"] != own.value["spec"]
    })
}
