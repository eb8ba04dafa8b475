//! The files that outputs depend on, in the syntax that Make and Ninja read.

use std::path::Path;

use super::failure::Failure;
use crate::files::paths::is_standard_stream;

#[derive(Default)]
pub(super) struct Depfile(Vec<u8>);

impl Depfile {
    /// Adds a rule, which says that `target` is made from `sources`.
    pub(super) fn add<'p>(
        &mut self,
        target: &Path,
        sources: impl IntoIterator<Item = &'p Path>,
    ) -> Result<(), Failure> {
        self.push(target)?;
        self.0.push(b':');
        for source in sources.into_iter().filter(|path| !is_standard_stream(path)) {
            self.0.push(b' ');
            self.push(source)?;
        }
        self.0.push(b'\n');
        Ok(())
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn push(&mut self, path: &Path) -> Result<(), Failure> {
        for &byte in path.as_os_str().as_encoded_bytes() {
            match byte {
                b'\\' if cfg!(windows) => self.0.push(b'/'),
                b':' if cfg!(windows) => self.0.push(byte),
                // Make and Ninja have no common spelling for these.
                b'\n' | b'\r' | b'\t' | b'\\' => {
                    return Err(Failure::refused(format_args!(
                        "a depfile cannot name {path:?}, which holds a line break, tab or backslash"
                    )));
                }
                b' ' | b'#' | b':' => self.0.extend([b'\\', byte]),
                b'$' => self.0.extend(b"$$"),
                _ => self.0.push(byte),
            }
        }
        Ok(())
    }
}
