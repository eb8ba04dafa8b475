//! Finds the files that the inputs of a batch stand for, on all threads.

use std::ffi::OsString;
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Message;
use crate::Format;
use crate::files::paths::resolve;

/// A file to translate.
pub(super) struct Found {
    pub(super) path: PathBuf,
    pub(super) resolved: PathBuf,
    /// The path of its outputs, up to their extensions.
    pub(super) stem: PathBuf,
}

pub(super) enum Finding {
    File(Found),
    /// A folder that has been searched.
    Folder(PathBuf),
    Failure(Message),
}

/// In an order that depends on neither file system nor threads.
type Findings = Vec<Finding>;

/// Each given file, and the `.spv` files at any depth of each given folder.
pub(super) fn find(given: &[PathBuf], out_dir: &Path) -> Findings {
    let earlier_outputs = resolve(out_dir);
    let find_one = |path: &PathBuf| {
        let (path, resolved) = (path.clone(), resolve(path));
        if !path.is_dir() {
            let stem = out_dir.join(path.file_stem().unwrap_or_default());
            return vec![Finding::File(Found {
                path,
                resolved,
                stem,
            })];
        }
        let folder = Folder {
            path,
            resolved,
            outputs: out_dir.to_owned(),
            parent: None,
        };
        match folder.walk(&earlier_outputs) {
            found if found.iter().all(|it| matches!(it, Finding::Folder(_))) => {
                let failure = Message::error(&folder.path, "the folder holds no .spv files");
                vec![Finding::Failure(failure)]
            }
            found => found,
        }
    };
    given.par_iter().flat_map_iter(find_one).collect()
}

struct Folder<'a> {
    path: PathBuf,
    resolved: PathBuf,
    /// Where the outputs of its files go.
    outputs: PathBuf,
    parent: Option<&'a Folder<'a>>,
}

struct Entry {
    name: OsString,
    kind: FileType,
}

impl Folder<'_> {
    fn walk(&self, skipped: &Path) -> Findings {
        match self.entries() {
            Ok(entries) => {
                let visit = |entry| self.visit(entry, skipped);
                let mut findings = vec![Finding::Folder(self.path.clone())];
                findings.par_extend(entries.par_iter().flat_map_iter(visit));
                findings
            }
            Err(error) => {
                let cause = format_args!("cannot read: {error}");
                vec![Finding::Failure(Message::error(&self.path, cause))]
            }
        }
    }

    fn entries(&self) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            entries.push(Entry { name, kind });
        }
        entries.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        Ok(entries)
    }

    fn visit(&self, entry: &Entry, skipped: &Path) -> Findings {
        let path = self.path.join(&entry.name);
        // Only a link needs the file system's help to be resolved.
        let (resolved, kind) = match entry.kind.is_symlink() {
            true => {
                let target = fs::metadata(&path).ok();
                (resolve(&path), target.map(|file| file.file_type()))
            }
            false => (self.resolved.join(&entry.name), Some(entry.kind)),
        };
        if kind.is_some_and(|kind| kind.is_dir()) {
            if resolved == skipped || self.is_within(&resolved) {
                return Vec::new();
            }
            let folder = Folder {
                path,
                resolved,
                outputs: self.outputs.join(&entry.name),
                parent: Some(self),
            };
            return folder.walk(skipped);
        }
        // A dangling link with a shader's name is kept, so that reading it reports the fault.
        let is_shader = Format::of_path(&path) == Some(Format::Spirv);
        if !is_shader || kind.is_some_and(|kind| !kind.is_file()) {
            return Vec::new();
        }
        let stem = self.outputs.join(path.file_stem().unwrap_or_default());
        vec![Finding::File(Found {
            path,
            resolved,
            stem,
        })]
    }

    /// Whether the walk has come here through that folder, so that a link to it is a loop.
    fn is_within(&self, resolved: &Path) -> bool {
        let mut above = std::iter::successors(Some(self), |folder| folder.parent);
        above.any(|folder| folder.resolved == resolved)
    }
}
