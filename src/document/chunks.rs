//! Takes a stream in pieces that end between documents, so that memory follows the largest document.

use std::{io::Read, sync::Arc};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{
    input::not_text,
    stream::{Part, is_boundary},
};
use crate::base::{
    error::{AtPath, ErrorKind, Result},
    limits,
};

/// Enough documents to keep all cores busy.
const CHUNK_BYTES: u64 = 2 * limits::MIB;

/// What becomes of bytes that are not UTF-8.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BadBytes {
    Refused,
    /// By U+FFFD, as kubectl does.
    Replaced,
}

/// UTF-8, or UTF-16 with a byte order mark.
pub fn each_chunk(file: &Arc<str>, reader: impl Read, bad_bytes: BadBytes, mut each: impl FnMut(Part)) -> Result<()> {
    let mut reader = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
    let mut bytes = Vec::new();
    let mut line = 1;
    let mut offset = 0;
    loop {
        let searched = bytes.len();
        let is_last =
            reader.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes).at((**file).as_ref())? < CHUNK_BYTES as usize;
        let boundary = || (searched..bytes.len()).rfind(|at| bytes[*at] == b'\n' && is_boundary(&bytes, *at));
        let end = if is_last { bytes.len() } else { boundary().map_or(0, |at| at + 1) };
        let whole = encoding_rs::UTF_8.decode_without_bom_handling(&bytes[..end]).0;
        let valid = if bad_bytes == BadBytes::Refused {
            encoding_rs::Encoding::utf8_valid_up_to(&bytes[..end])
        } else {
            whole.len()
        };
        let text = whole[..valid].split('\0').next().unwrap_or_default();
        let part = Part { file, text, line, column: 1, offset };
        if text.len() < whole.len() {
            return Err(not_text(part.position_at(text.len())));
        } else if bytes.len() as u64 > limits::INPUT_BYTES {
            let cause =
                format!("starts a document that is larger than the limit of {} MiB", limits::INPUT_BYTES / limits::MIB);
            return Err(ErrorKind::Limit.error_at(part.position(1, 1), cause, "split it into several documents"));
        }
        each(part);
        line += text.bytes().filter(|byte| *byte == b'\n').count();
        offset += text.len();
        if is_last {
            return Ok(());
        }
        bytes.drain(..end);
    }
}
