//! Stands in for the reader in a build without the `proto` feature.

use super::options::ProtoOptions;
use crate::{
    base::error::{Error, Result},
    model::Definition,
};

#[derive(Debug)]
pub enum ProtoFile {}

impl ProtoFile {
    pub fn parse(name: &str, _: &str) -> Result<Self> {
        Err(Error::needs_feature(name, "proto"))
    }

    pub fn has_messages(&self) -> bool {
        match *self {}
    }
}

pub fn read(_: &[ProtoFile], _: &ProtoOptions) -> Result<Vec<Definition>> {
    Ok(Vec::new())
}
