//! Reads shaders from files and from standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use orchil::Shader;

use crate::failure::Failure;
use crate::paths::is_standard_stream;

/// Keeps an endless stream from filling memory.
const MAX_BYTES: u64 = 64 << 20;

/// Most shaders fit, so asking for a file's size would cost more than it saves.
const USUAL_BYTES: usize = 16 << 10;

pub(crate) fn read_shader(path: &Path) -> Result<Shader, Failure> {
    let bytes = match is_standard_stream(path) {
        true => read_bytes(io::stdin()),
        false => File::open(path).and_then(read_bytes),
    };
    let bytes = bytes.map_err(|error| Failure::file(path, format_args!("cannot read: {error}")))?;
    if bytes.len() as u64 > MAX_BYTES {
        let cause = format_args!("the file passes the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Failure::file(path, cause));
    }
    Shader::read(&bytes).map_err(|error| Failure::file(path, error))
}

fn read_bytes(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
