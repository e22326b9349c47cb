//! What every command that reads sources has in common.

use super::output;
use crate::{
    error::Result,
    model::{Filter, Model},
    progress::Progress,
    source::{self, LoadOptions, Operand, ProtoOptions},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Proto files")]
pub struct Sources {
    /// The API group of a proto package and of those below it
    #[arg(long, value_name = "PACKAGE=GROUP", value_parser = assignment)]
    proto_group: Vec<(String, String)>,
    /// A field that Go embeds, so that its own fields stand in its place
    #[arg(long, value_name = "MESSAGE.FIELD")]
    proto_inline: Vec<String>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(package, group)| (package.into(), group.into())).ok_or("write PACKAGE=GROUP")
}

impl Sources {
    /// Also returns how many warnings there were.
    pub fn load(&self, operands: &[Operand], filter: &Filter) -> Result<(Model, usize)> {
        let proto = ProtoOptions { groups: self.proto_group.clone(), inlined: self.proto_inline.clone() };
        let loaded =
            source::load(operands, &LoadOptions { proto, filter: filter.clone(), progress: Progress::OnTerminal })?;
        loaded.warnings.iter().for_each(|warning| output::warning(warning));
        Ok((loaded.model, loaded.warnings.len()))
    }
}
