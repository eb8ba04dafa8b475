//! Writes outputs so that no reader sees half a file, and a failed run changes none.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use orchil::Output;
use orchil::reflection::Reflection;
use tempfile::NamedTempFile;

use crate::failure::Failure;
use crate::paths::{is_standard_stream, resolve};

/// Where an output goes, and what is there now.
pub(crate) struct Destination {
    given: PathBuf,
    /// What a symbolic link names. That is replaced, and the link stays.
    link_target: Option<PathBuf>,
    existing: io::Result<Metadata>,
}

impl Destination {
    pub(crate) fn new(given: PathBuf) -> Self {
        let existing = match is_standard_stream(&given) {
            true => Err(ErrorKind::NotFound.into()),
            false => fs::symlink_metadata(&given),
        };
        let is_link = existing.as_ref().is_ok_and(Metadata::is_symlink);
        Self {
            link_target: is_link.then(|| link_target(&given)),
            existing: match is_link {
                true => fs::metadata(&given),
                false => existing,
            },
            given,
        }
    }

    pub(crate) fn given(&self) -> &Path {
        &self.given
    }

    /// The file that is made or replaced.
    pub(crate) fn file(&self) -> &Path {
        self.link_target.as_deref().unwrap_or(&self.given)
    }

    /// Whether a file may be there. A path through `..` can reach one once its folders are made.
    pub(crate) fn may_exist(&self) -> bool {
        let goes_up = |part| part == Component::ParentDir;
        self.existing.is_ok() || self.file().components().any(goes_up)
    }

    fn draft(&self, content: &[u8]) -> io::Result<Draft> {
        if is_standard_stream(&self.given) {
            return Ok(Draft::StandardOutput);
        }
        // What would only fail at the rename must fail here, before any other file is replaced.
        match &self.existing {
            Ok(file) if !file.is_file() => {
                return Ok(Draft::Device(
                    File::options().write(true).open(&self.given)?,
                ));
            }
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(io::Error::new(error.kind(), error.to_string()));
            }
            Err(_) if !ends_with_a_name(self.file()) => return Err(ErrorKind::IsADirectory.into()),
            _ => {}
        }
        let mut draft = new_file_in(self.file().parent().unwrap_or(Path::new("")))?;
        draft.as_file_mut().write_all(content)?;
        if let Ok(file) = &self.existing {
            draft.as_file().set_permissions(file.permissions())?;
        }
        Ok(Draft::Beside(draft))
    }

    fn failure(&self, error: &io::Error) -> Failure {
        match is_standard_stream(&self.given) {
            true => Failure::Refused(format!("cannot write to standard output: {error}")),
            false => Failure::file(&self.given, format_args!("cannot write: {error}")),
        }
    }
}

/// False for `new/` or `new/.`, which can only be folders.
fn ends_with_a_name(path: &Path) -> bool {
    let spelling = path.as_os_str().as_encoded_bytes();
    (path.file_name()).is_some_and(|name| spelling.ends_with(name.as_encoded_bytes()))
}

/// The file that a link names, which need not exist yet.
fn link_target(link: &Path) -> PathBuf {
    let is_dangling = fs::metadata(link).is_err_and(|error| error.kind() == ErrorKind::NotFound);
    match fs::read_link(link) {
        Ok(next) if is_dangling => link_target(&link.with_file_name(next)),
        Ok(_) => resolve(link),
        Err(_) => link.to_owned(),
    }
}

/// A temporary file in a folder, which is made if it is missing.
fn new_file_in(folder: &Path) -> io::Result<NamedTempFile> {
    // Unlike `tempfile_in`, this gives it the permissions of any new file.
    let create = || {
        let mut builder = tempfile::Builder::new();
        (builder.prefix(".orchil")).make_in(folder, |path| File::create_new(path))
    };
    match create() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder)?;
            create()
        }
        created => created,
    }
}

/// How an output will reach its destination.
enum Draft {
    /// The whole content, in a file that will take the destination's place.
    Beside(NamedTempFile),
    /// A device or pipe, such as `/dev/null`, which must be written to and not replaced.
    Device(File),
    StandardOutput,
}

/// An output that has not yet changed its destination.
struct Pending<'a> {
    destination: &'a Destination,
    content: &'a [u8],
    draft: Draft,
}

impl<'a> Pending<'a> {
    fn new(destination: &'a Destination, content: &'a [u8]) -> Result<Self, Failure> {
        let draft = destination.draft(content);
        Ok(Self {
            destination,
            content,
            draft: draft.map_err(|error| destination.failure(&error))?,
        })
    }

    fn commit(self) -> Result<(), Failure> {
        let written = match self.draft {
            Draft::Beside(draft) => {
                let renamed = draft.persist(self.destination.file());
                renamed.map(drop).map_err(io::Error::from)
            }
            Draft::Device(mut device) => device.write_all(self.content),
            Draft::StandardOutput => print(self.content),
        };
        written.map_err(|error| self.destination.failure(&error))
    }
}

/// Streams go first: writing to one can still fail, and then no file must have been replaced.
fn commit_all(mut outputs: Vec<Pending<'_>>) -> Result<(), Failure> {
    outputs.sort_by_key(|output| matches!(output.draft, Draft::Beside(_)));
    outputs.into_iter().try_for_each(Pending::commit)
}

/// A reader that has seen enough, such as `head`, is no failure.
fn print(content: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(content).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        printed => printed,
    }
}

pub(crate) fn write(destination: &Destination, content: &[u8]) -> Result<(), Failure> {
    Pending::new(destination, content)?.commit()
}

/// Writes the code and its reflection. No file is replaced until both are complete.
pub(crate) fn write_translation(
    output: &Output,
    code: &Destination,
    reflection: Option<&Destination>,
) -> Result<(), Failure> {
    let json = output.reflection.as_ref().map(Reflection::to_json);
    match reflection.zip(json) {
        None => write(code, &output.code),
        Some((reflection, json)) => commit_all(vec![
            Pending::new(code, &output.code)?,
            Pending::new(reflection, json.as_bytes())?,
        ]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_stays_when_a_stream_cannot_be_written() {
        let folder = tempfile::tempdir().unwrap();
        let [file, stream] = ["file", "stream"].map(|name| {
            let path = folder.path().join(name);
            fs::write(&path, "earlier").unwrap();
            Destination::new(path)
        });
        let read_only = Pending {
            destination: &stream,
            content: b"later",
            draft: Draft::Device(File::open(stream.file()).unwrap()),
        };
        let outputs = vec![Pending::new(&file, b"later").unwrap(), read_only];
        assert!(commit_all(outputs).is_err());
        assert_eq!(fs::read_to_string(file.file()).unwrap(), "earlier");
    }
}
