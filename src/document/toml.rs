//! TOML, and the `format` key of the files that we store in it.

use serde::de::DeserializeOwned;
use toml_edit::Document;

use super::decode;
use crate::base::error::{Error, ErrorKind, Position, Result};

/// `format` is the latest that is known.
pub fn parse(name: &str, text: &str, format: i64, advice: &str) -> Result<Document<String>> {
    let document =
        Document::parse(text.to_owned()).map_err(|error| fault(name, text, error.span(), error.message(), advice))?;
    match document.get("format").map(|stated| (stated.as_integer(), stated.span())) {
        Some((Some(later), span)) if later > format => {
            Err(fault(name, text, span, &format!("has format {later}, from a later release"), "upgrade kcl-export"))
        }
        Some((None | Some(..1), span)) => {
            Err(fault(name, text, span, "is no version of the format", &format!("write format = {format}")))
        }
        _ => Ok(document),
    }
}

pub fn read_stored<T: DeserializeOwned>(name: &str, bytes: &[u8], format: i64, advice: &str) -> Result<T> {
    let text = decode(name, bytes)?;
    toml_edit::de::from_document(parse(name, &text, format, advice)?)
        .map_err(|error| fault(name, &text, error.span(), error.message(), advice))
}

pub fn fault(name: &str, text: &str, span: Option<std::ops::Range<usize>>, cause: &str, advice: &str) -> Error {
    ErrorKind::Syntax.error_at(Position::of_offset(name, text, span.map_or(0, |span| span.start)), cause, advice)
}
