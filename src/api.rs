//! The library's handle on loaded definitions.

use std::ffi::OsStr;

use crate::{
    error::Result,
    runtime,
    source::{self, LoadOptions, Loaded, Operand},
};

/// API definitions, read from any of the supported sources.
#[derive(Debug, Clone)]
pub struct Api(pub(crate) Loaded);

impl Api {
    /// Reads sources named as on the command line: files, folders, URLs, `k8s:1.36` or `cluster:`.
    pub fn load<S: AsRef<OsStr>>(sources: impl IntoIterator<Item = S>) -> Result<Self> {
        let operands = Operand::parse_all(sources)?;
        runtime::on_pool(|| source::load(&operands, &LoadOptions::default())).map(Self)
    }

    /// Reads one source that is already in memory. Errors call it `name`.
    pub fn parse(name: &str, contents: impl AsRef<[u8]>) -> Result<Self> {
        let contents = contents.as_ref();
        runtime::on_pool(|| source::parse(name, contents)).map(Self)
    }

    /// What the sources hold but could not be read, such as an aggregated API that is down.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.warnings.iter().map(String::as_str)
    }
}
