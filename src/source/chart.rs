//! Folders and archives, and the Helm charts among their files.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    io::{self, Read},
    path::{Path, PathBuf},
};

use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use serde::Deserialize;

use super::{document::Input, findings::Findings, proto};
use crate::{
    error::{Error, Result},
    files, limits,
    model::Title,
    progress::Progress,
    text,
};

const CHART_FILE: &str = "Chart.yaml";

/// A CRD that is a Go template, so only Helm can produce it.
#[derive(Debug)]
pub struct Unrendered {
    source: String,
    file: String,
}

impl Unrendered {
    fn describe(source: &str, all: &[Self]) -> (String, String) {
        let files: Vec<&str> = all.iter().filter(|one| one.source == source).map(|one| one.file.as_str()).collect();
        let cause = format!("has CRDs in Helm templates, which only Helm can render: {}", text::some_of(&files, 3));
        let plain = source.chars().all(|c| c.is_alphanumeric() || "/._-:".contains(c));
        let chart = if plain { source.to_owned() } else { format!("'{}'", source.replace('\'', r"'\''")) };
        (cause, format!("helm template --include-crds {chart} | kcl-export generate -"))
    }

    pub fn error(&self, all: &[Self]) -> Error {
        let (cause, advice) = Self::describe(&self.source, all);
        Error::new(&self.source, cause, advice)
    }

    pub fn warnings(all: &[Self]) -> Vec<String> {
        let sources: BTreeSet<&str> = all.iter().map(|one| one.source.as_str()).collect();
        let warning = |source| {
            let (cause, advice) = Self::describe(source, all);
            format!("{source}: {cause}\n  try: {advice}")
        };
        sources.into_iter().map(warning).collect()
    }
}

/// Replaces a syntax error with its real cause when the text is a template.
pub fn explain(error: Error, name: &str, text: &str) -> Error {
    if !(is_template(text) && mentions_crd(text)) {
        return error;
    }
    let advice = "helm template --include-crds CHART | kcl-export generate -";
    Error::new(name, "is a Helm template, which only Helm can render", advice)
}

pub fn is_template(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with("{{") || line.contains(": {{"))
}

fn mentions_crd(text: &str) -> bool {
    let is_kind = |line: &str| line.trim_start_matches([' ', '"']).starts_with("kind");
    text.lines().any(|line| is_kind(line) && line.contains("CustomResourceDefinition"))
}

pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// A file in a folder, or in an archive, where its bytes have been read already.
struct Member {
    path: PathBuf,
    bytes: Option<Vec<u8>>,
}

impl Member {
    fn read(&self) -> Result<Cow<'_, [u8]>> {
        self.bytes.as_deref().map_or_else(|| files::read(&self.path).map(Cow::Owned), |bytes| Ok(bytes.into()))
    }

    fn input(&self) -> Input {
        if self.bytes.is_some() { Input::named(self.path.display()) } else { Input::file(&self.path) }
    }
}

pub fn read_folder(folder: &Path, progress: Progress) -> Result<Findings> {
    let members = files::walk(folder)?.into_iter().map(|path| Member { path, bytes: None }).collect();
    read_members(&without_go_fixtures(folder, members), None, progress)
}

/// Protos lie all over a Go tree, so users pass the whole of it. Its `testdata` holds specs that are broken on purpose.
fn without_go_fixtures(root: &Path, mut members: Vec<Member>) -> Vec<Member> {
    let is_fixture = |member: &Member| {
        member.path.strip_prefix(root).is_ok_and(|inside| inside.iter().any(|part| part == "testdata"))
    };
    if members.iter().any(|member| member.path.ends_with("generated.proto") && !is_fixture(member)) {
        members.retain(|member| !is_fixture(member));
    }
    members
}

pub fn read_archive(name: &str, bytes: &[u8]) -> Result<Findings> {
    let (mut members, mut budget) = (Vec::new(), limits::ARCHIVE_BYTES);
    unpack(Path::new(name), bytes, 1, &mut budget, &mut members)?;
    members.sort_by(|a, b| a.path.cmp(&b.path));
    read_members(&without_go_fixtures(Path::new(name), members), Some(name), Progress::Hidden)
}

/// Archives inside the archive, which subcharts are, share its budget.
fn unpack(name: &Path, bytes: &[u8], depth: usize, budget: &mut u64, members: &mut Vec<Member>) -> Result<()> {
    let past_limit = || {
        let (size, depth) = (limits::ARCHIVE_BYTES / limits::MIB, limits::ARCHIVE_DEPTH);
        let cause = format!("expands past the limit of {size} MiB or {depth} nested archives");
        Error::new(name.display(), cause, "unpack it and pass the folder")
    };
    let allowed = *budget;
    let mut archive = tar::Archive::new(MultiGzDecoder::new(bytes).take(allowed));
    let mut read = || -> io::Result<Option<Vec<Member>>> {
        let mut found = Vec::new();
        for entry in archive.entries()? {
            let mut entry = entry?;
            if entry.size() > allowed {
                return Ok(None);
            }
            let inner = entry
                .path()?
                .components()
                .filter(|part| matches!(part, std::path::Component::Normal(_)))
                .collect::<PathBuf>();
            if entry.header().entry_type().is_file() && !inner.iter().any(|part| files::is_clutter(part.as_ref())) {
                let mut bytes = Vec::new();
                entry.read_to_end(&mut bytes)?;
                found.push(Member { path: name.join(inner), bytes: Some(bytes) });
            }
        }
        Ok(Some(found))
    };
    let found = read();
    *budget = archive.into_inner().limit();
    let found = match found {
        _ if *budget == 0 || depth > limits::ARCHIVE_DEPTH => return Err(past_limit()),
        Ok(found) => found.ok_or_else(past_limit)?,
        Err(error) => {
            let cause = format!("is not a readable .tgz archive: {}", text::shortened(&error.to_string(), 60));
            return Err(Error::new(name.display(), cause, "fetch it again, or unpack it and pass what it holds"));
        }
    };
    for member in found {
        match &member.bytes {
            Some(bytes) if is_archive(bytes) && is_chart_name(&member.path) => {
                unpack(&member.path, bytes, depth + 1, budget, members)?;
            }
            _ => members.push(member),
        }
    }
    Ok(())
}

fn is_chart_name(path: &Path) -> bool {
    files::has_extension(path, &["tgz"]) || path.to_string_lossy().ends_with(".tar.gz")
}

fn read_members(members: &[Member], archive: Option<&str>, progress: Progress) -> Result<Findings> {
    let is_chart_file = |member: &&Member| member.path.file_name().is_some_and(|name| name == CHART_FILE);
    let charts: BTreeMap<&Path, &Member> =
        members.iter().filter(is_chart_file).filter_map(|member| Some((member.path.parent()?, member))).collect();
    let bar = progress.items("Reading", members.len());
    let read = |member: &Member| {
        bar.inc(1);
        let mut around = member.path.ancestors().filter(|folder| charts.contains_key(folder));
        let nearest = around.next();
        let outermost = around.last().or(nearest).or(member.path.parent()).unwrap_or(&member.path);
        read_member(member, nearest, &archive.map_or_else(|| outermost.display().to_string(), str::to_owned))
    };
    let mut findings = Findings::gather(members.par_iter().map(read).collect())?;
    let mut outermost = charts.iter().filter(|(root, _)| !root.ancestors().skip(1).any(|up| charts.contains_key(up)));
    if let (Some((_, chart)), None) = (outermost.next(), outermost.next()) {
        let about = About::read(chart)?;
        findings.title = about.name.map(Title::Chart);
        findings.version = about.app_version;
    }
    Ok(findings)
}

fn read_member(member: &Member, chart: Option<&Path>, source: &str) -> Result<Findings> {
    let path = &member.path;
    if files::has_extension(path, &["md", "html", "go", "k", "png", "jpg", "svg", "zip"]) {
        return Ok(Findings::skipping("other file"));
    }
    let (bytes, input) = (member.read()?, member.input());
    if is_archive(&bytes) && is_chart_name(path) {
        return read_archive(&input.name, &bytes);
    }
    let holds_sources = chart.is_none_or(|root| path.starts_with(root.join("crds")));
    let must_parse = holds_sources && files::has_extension(path, &["yaml", "yml", "json", "proto"]);
    let text = files::decode(&input.name, &bytes).unwrap_or_default();
    let might_be_source = || {
        let words = ["CustomResourceDefinition", "swagger", "openapi", "definitions"];
        holds_sources && (words.iter().any(|word| text.contains(word)) || proto::looks_like(&text))
    };
    if !(must_parse || mentions_crd(&text) || might_be_source()) {
        return Ok(Findings::skipping(if chart.is_some() { "other file of a chart" } else { "other file" }));
    }
    let unrendered = || {
        let file = path.strip_prefix(source).unwrap_or(path).display().to_string();
        Ok(Findings { unrendered: vec![Unrendered { source: source.into(), file }], ..Findings::default() })
    };
    let is_rendered = chart.is_some_and(|root| path.starts_with(root.join("templates")));
    if is_rendered && text.contains("{{") {
        return unrendered();
    }
    match Findings::of(&input, &bytes) {
        Err(_) if is_template(&text) && mentions_crd(&text) => unrendered(),
        Err(_) if is_template(&text) => Ok(Findings::skipping("template")),
        Err(_) if !must_parse && !looks_like_document(&text) => Ok(Findings::skipping("other file")),
        read => read,
    }
}

/// Tells a broken source without an extension from a script that mentions one.
fn looks_like_document(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let starts = ["{", "---", "apiVersion:", "kind:", "swagger:", "openapi:", "definitions:"];
    first.is_some_and(|line| starts.iter().any(|start| line.starts_with(start))) || proto::looks_like(text)
}

/// Typed, so that `appVersion: 1.10` is not read as a number.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct About {
    name: Option<String>,
    app_version: Option<String>,
}

impl About {
    fn read(chart: &Member) -> Result<Self> {
        let name = chart.input().name;
        let advice = "fix the chart, or pass its crds/ folder";
        serde_saphyr::from_str(&files::decode(&name, &chart.read()?)?).map_err(|e| Error::new(&name, e, advice))
    }
}
