//! What a project's sources come from: git repositories and a chart repository, all on this machine.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use super::{Project, http, registry::shell, widget_up_to};

/// The time of every commit.
pub const COMMITTED: &str = "2026-01-02T03:04:05Z";

/// Runs git in a repository.
pub fn git(project: &Project, repository: &str, arguments: &str) -> String {
    let identity = "-c user.name=t -c user.email=t@example.com";
    shell(project, &format!("GIT_COMMITTER_DATE=2026-01-02T04:04:05+01:00 git {identity} -C {repository} {arguments}"))
}

/// Commits all that is in a repository's folder, sets a tag there, and returns the commit.
pub fn tag(project: &Project, repository: &str, tag: &str) -> String {
    for step in ["init -q", "add .", &format!("commit -q --allow-empty -m {tag}"), &format!("tag -f -a -m {tag} {tag}")]
    {
        git(project, repository, step);
    }
    git(project, repository, "rev-parse HEAD").trim().to_owned()
}

/// Releases a Widget in the repository `upstream`.
pub fn release(project: &Project, name: &str, maximum: u32) -> String {
    project.write("upstream/config/crd/widget.json", widget_up_to(maximum));
    tag(project, "upstream", name)
}

pub fn git_source(project: &Project, tag: &str) -> String {
    format!("git+file://{}@{tag}//config/crd", project.path("upstream").display())
}

/// Packs a chart into `repository`, with an index.
pub fn package(project: &Project, version: &str, maximum: u32) {
    project.write("chart/Chart.yaml", format!("apiVersion: v2\nname: operator\nversion: {version}\nappVersion: 9.9.9"));
    project.write("chart/crds/widget.json", widget_up_to(maximum));
    shell(project, "helm package chart -d repository; helm repo index repository");
}

pub fn serve_folder(folder: &Path) -> (String, Arc<AtomicUsize>) {
    let (folder, requests) = (folder.to_owned(), Arc::new(AtomicUsize::new(0)));
    let counter = requests.clone();
    let address = http::serve(move |request| {
        counter.fetch_add(1, Ordering::SeqCst);
        std::fs::read(folder.join(&request.path[1..]))
            .map_or(http::response(404, &[], ""), |bytes| http::response(200, &[], bytes))
    });
    (address, requests)
}
