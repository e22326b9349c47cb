//! Reads every kind of source into the model. This is where input I/O happens.

mod chart;
mod cluster;
mod combine;
mod crd;
mod document;
mod findings;
mod http;
mod keywords;
mod kubernetes;
mod list;
pub mod manifests;
mod openapi;
mod operand;
mod proto;
mod release;

pub use operand::Operand;
pub use proto::ProtoOptions;

use findings::Findings;
use rayon::prelude::*;

use crate::{
    error::Result,
    files,
    model::{Filter, Model, Title},
    progress::Progress,
};

#[derive(Debug, Default)]
pub struct LoadOptions {
    pub proto: ProtoOptions,
    /// A fault in a kind that it leaves out is no error.
    pub filter: Filter,
    pub progress: Progress,
}

#[derive(Debug, Clone)]
pub struct Loaded {
    pub model: Model,
    /// Each names definitions that exist but could not be read.
    pub warnings: Vec<String>,
}

pub fn load(operands: &[Operand], options: &LoadOptions) -> Result<Loaded> {
    // Files share the cores. The other sources wait on a server or a pipe, and take turns.
    let read_local = |operand: &Operand| matches!(operand, Operand::Path(_)).then(|| read(operand, options.progress));
    let local: Vec<Option<Result<Findings>>> = operands.par_iter().map(read_local).collect();
    let mut findings = Findings::default();
    for (operand, found) in operands.iter().zip(local) {
        let found = found.unwrap_or_else(|| read(operand, options.progress))?;
        found.require_something(operand)?;
        findings.absorb(found);
    }
    let mut loaded = findings.into_model(options)?;
    if loaded.model.title.is_none() {
        loaded.model.title = operands.first().and_then(Operand::stem).map(Title::Document);
    }
    Ok(loaded)
}

/// Reads one source that is already in memory.
pub fn parse(name: &str, bytes: &[u8]) -> Result<Loaded> {
    let findings = Findings::of(&document::Input::named(name), bytes)?;
    findings.require_something(&name)?;
    findings.into_model(&LoadOptions::default())
}

fn read(operand: &Operand, progress: Progress) -> Result<Findings> {
    match operand {
        Operand::Stdin => Findings::of(&document::Input::named(operand), &files::read_stdin()?),
        Operand::Path(path) if path.is_dir() => chart::read_folder(path, progress),
        Operand::Path(path) => Findings::with_progress(&document::Input::file(path), &files::read(path)?, progress),
        Operand::Url(url) => Findings::of(&document::Input::url(url), &http::get(url, progress)?),
        Operand::Release(release) => release::read(release, progress),
        Operand::Cluster(context) => cluster::read(context.as_deref(), progress),
    }
}
