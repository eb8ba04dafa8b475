//! Writes outputs so that no reader sees half a file, and a failed run changes none.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use super::drafts::DraftFile;
use super::paths::{descriptor, is_standard_stream, resolve};
use super::{Message, Severity};

const STANDARD_OUTPUT: u32 = 1;
const STANDARD_ERROR: u32 = 2;

/// Where an output goes, and what is there now.
pub(crate) struct Destination {
    given: PathBuf,
    /// The open file that it stands for. That is written to and never replaced, whatever it is.
    descriptor: Option<u32>,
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
            descriptor: match is_standard_stream(&given) {
                true => Some(STANDARD_OUTPUT),
                false if is_link || given.starts_with("/dev") => descriptor(&given),
                false => None,
            },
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

    /// The number of the open file that it stands for, such as 1 for standard output.
    #[cfg(feature = "cli")]
    pub(crate) fn descriptor(&self) -> Option<u32> {
        self.descriptor
    }

    /// Whether a file may be there. A path through `..` can reach one once its folders are made.
    pub(crate) fn may_exist(&self) -> bool {
        let goes_up = |part| part == Component::ParentDir;
        self.existing.is_ok() || self.file().components().any(goes_up)
    }

    fn holds(&self, content: &[u8]) -> bool {
        let may_be_equal = |file: &Metadata| file.is_file() && file.len() == content.len() as u64;
        self.descriptor.is_none()
            && self.existing.as_ref().is_ok_and(may_be_equal)
            && fs::read(self.file()).is_ok_and(|present| present == content)
    }

    fn draft(&self, content: &[u8]) -> io::Result<Draft> {
        let open =
            |options: &mut OpenOptions| Ok(Draft::Stream(Box::new(options.open(&self.given)?)));
        // What would only fail at the rename must fail here, before any other file is replaced.
        match (self.descriptor, &self.existing) {
            (Some(STANDARD_OUTPUT), _) => return Ok(Draft::Stream(Box::new(io::stdout()))),
            (Some(STANDARD_ERROR), _) => return Ok(Draft::Stream(Box::new(io::stderr()))),
            (Some(_), _) => return open(File::options().append(true)),
            (_, Ok(file)) if !file.is_file() => return open(File::options().write(true)),
            (_, Err(error)) if error.kind() != ErrorKind::NotFound => {
                return Err(io::Error::new(error.kind(), error.to_string()));
            }
            (_, Err(_)) if !ends_with_a_name(self.file()) => {
                return Err(ErrorKind::IsADirectory.into());
            }
            _ => {}
        }
        let draft = DraftFile::new_in(self.file().parent().unwrap_or(Path::new("")))?;
        draft.as_file().write_all(content)?;
        if let Ok(file) = &self.existing {
            draft.as_file().set_permissions(file.permissions())?;
        }
        Ok(Draft::Beside(draft))
    }

    fn failure(&self, error: &io::Error) -> Message {
        match is_standard_stream(&self.given) {
            true => {
                let text = format_args!("cannot write to standard output: {error}");
                Message::new(Severity::Error, None, text)
            }
            false => Message::error(&self.given, format_args!("cannot write: {error}")),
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

/// How an output will reach its destination.
enum Draft {
    /// The whole content, in a file that will take the destination's place.
    Beside(DraftFile),
    /// An open file, a device or a pipe, which must be written to and not replaced.
    Stream(Box<dyn Write>),
}

/// An output that has not yet changed its destination.
struct Pending<'a> {
    destination: &'a Destination,
    content: &'a [u8],
    draft: Draft,
}

impl<'a> Pending<'a> {
    fn new(destination: &'a Destination, content: &'a [u8]) -> Result<Self, Message> {
        let draft = destination.draft(content);
        Ok(Self {
            destination,
            content,
            draft: draft.map_err(|error| destination.failure(&error))?,
        })
    }

    fn commit(self) -> Result<(), Message> {
        let written = match self.draft {
            Draft::Beside(draft) => draft.rename_to(self.destination.file()),
            Draft::Stream(mut stream) => {
                stream.write_all(self.content).and_then(|()| stream.flush())
            }
        };
        let is_printed = self.destination.descriptor == Some(STANDARD_OUTPUT);
        match written {
            // A reader that has seen enough, such as `head`, is no failure.
            Err(error) if is_printed && error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.map_err(|error| self.destination.failure(&error)),
        }
    }
}

/// Streams go first: writing to one can still fail, and then no file must have been replaced.
fn commit_all(mut outputs: Vec<Pending<'_>>) -> Result<(), Message> {
    outputs.sort_by_key(|output| matches!(output.draft, Draft::Beside(_)));
    outputs.into_iter().try_for_each(Pending::commit)
}

/// Writes each content to its destination. No file is replaced until all are complete, and with
/// `keep_unchanged` none that holds its content already.
pub(crate) fn write_all<'a>(
    outputs: impl IntoIterator<Item = (&'a Destination, &'a [u8])>,
    keep_unchanged: bool,
) -> Result<(), Message> {
    let outputs = outputs.into_iter();
    let changed =
        outputs.filter(|(destination, content)| !(keep_unchanged && destination.holds(content)));
    let pending = changed.map(|(destination, content)| Pending::new(destination, content));
    commit_all(pending.collect::<Result<_, _>>()?)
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
            draft: Draft::Stream(Box::new(File::open(stream.file()).unwrap())),
        };
        let outputs = vec![Pending::new(&file, b"later").unwrap(), read_only];
        assert!(commit_all(outputs).is_err());
        assert_eq!(fs::read_to_string(file.file()).unwrap(), "earlier");
    }
}
