//! Reads files and standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Message;
use super::paths::is_standard_stream;
use crate::{Shader, Workspace};

const MAX_SHADER_BYTES: usize = 64 << 20;

/// Most shaders fit, so asking for a file's size would cost more than it saves.
const USUAL_BYTES: usize = 16 << 10;

pub(crate) fn read_shader(path: &Path, workspace: &mut Workspace) -> Result<Shader, Message> {
    let bytes = read(path, MAX_SHADER_BYTES)?;
    (workspace.read(&bytes)).map_err(|refusal| Message::error(path, refusal))
}

/// The content of a file. The limit keeps an endless stream from filling memory.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Message> {
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    let most = limit as u64 + 1;
    let read = match is_standard_stream(path) {
        true => io::stdin().take(most).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
    };
    let cause = match read {
        Ok(length) if length <= limit => return Ok(bytes),
        Ok(_) => format!("the file passes the limit of {} MiB", limit >> 20),
        Err(error) => format!("cannot read: {error}"),
    };
    Err(Message::error(path, cause))
}
